//! Walking, as a formula of a leg's start and the battle clock.
//!
//! Legs are measured in micrometres. A chaser starts a new one on every tick, and would lose speed
//! at high tick rates if each began from a position rounded to the millimetre.

use serde::{Deserialize, Serialize};

use super::{ActorId, World};
use crate::event::Leg;
use crate::number::mul_div;
use crate::{BattleTick, Position};

const MICRO_PER_MILLI: i64 = 1000;

type Micrometres = [i64; 3];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Walk {
    pub(super) leg: Leg,
    from: Micrometres,
    length: i64,
    began: BattleTick,
}

impl Walk {
    pub(super) fn is_sound(&self) -> bool {
        let limit = Position::LIMIT.thousandths() * MICRO_PER_MILLI;
        self.from.iter().all(|coordinate| (-limit..=limit).contains(coordinate))
            && self.length == length(self.from, micrometres(self.leg.to))
            && self.leg.head_start >= 0
    }

    fn after(&self, walked: i64) -> Micrometres {
        let to = micrometres(self.leg.to);
        if walked >= self.length {
            return to;
        }
        if walked == 0 {
            return self.from;
        }
        std::array::from_fn(|axis| self.from[axis] + mul_div(to[axis] - self.from[axis], walked, self.length))
    }

    /// The position, rounded toward the start of the leg.
    fn position_after(&self, walked: i64) -> Position {
        if walked >= self.length {
            return self.leg.to;
        }
        let exact = self.after(walked);
        Position::from_millimetres(std::array::from_fn(|axis| {
            let start = self.from[axis] / MICRO_PER_MILLI;
            start + (exact[axis] - start * MICRO_PER_MILLI) / MICRO_PER_MILLI
        }))
    }
}

impl World {
    /// Starts a leg from exactly where the actor is. One whose position is unknown stays put.
    pub(super) fn start_walk(&mut self, id: ActorId, leg: Leg) {
        let actor = self.actor(id);
        let exact = actor.walk.as_ref().map(|walk| walk.after(self.walked(id, walk)));
        let Some(from) = exact.or(actor.position.map(micrometres)) else { return };
        let walk = Walk { leg, from, length: length(from, micrometres(leg.to)), began: self.battle_tick() };
        if self.state.actors[id.index()].walk.replace(walk).is_none() {
            self.index.walkers.insert(id);
        }
        self.follow_walk(id);
    }

    pub(super) fn stop_walk(&mut self, id: ActorId) {
        if self.state.actors[id.index()].walk.take().is_some() {
            self.index.walkers.remove(id);
        }
    }

    /// Moves a walker to where it is now. A patrol waits at its corner for the next leg.
    pub(super) fn follow_walk(&mut self, id: ActorId) {
        let Some(walk) = &self.actor(id).walk else { return };
        let walked = self.walked(id, walk);
        let (position, done) =
            (walk.position_after(walked), walked >= walk.length && walk.leg.waypoint.is_none());
        self.move_body(id, position);
        if done {
            self.stop_walk(id);
        }
    }

    /// The micrometres that a patrol would have gone past the end of its leg, once it is there.
    pub(crate) fn overshoot(&self, id: ActorId) -> Option<i64> {
        let walk = self.actor(id).walk.as_ref().filter(|walk| walk.leg.waypoint.is_some())?;
        Some(self.walked(id, walk) - walk.length).filter(|&overshoot| overshoot >= 0)
    }

    fn walked(&self, id: ActorId, walk: &Walk) -> i64 {
        let per_second = self.actor(id).spec.speed.thousandths().max(0).saturating_mul(MICRO_PER_MILLI);
        let ticks = self.battle_tick().since(walk.began);
        mul_div(per_second, ticks.into(), self.rules().tick_rate.per_second().into())
            .saturating_add(walk.leg.head_start)
    }
}

/// In micrometres.
pub(crate) fn leg_length(from: Position, to: Position) -> i64 {
    length(micrometres(from), micrometres(to))
}

fn micrometres(position: Position) -> Micrometres {
    position.millimetres().map(|coordinate| coordinate * MICRO_PER_MILLI)
}

fn length(from: Micrometres, to: Micrometres) -> i64 {
    let squared: u128 = (0..3).map(|axis| u128::from(from[axis].abs_diff(to[axis])).pow(2)).sum();
    u64::try_from(squared).map_or_else(|_| squared.isqrt() as i64, |narrow| narrow.isqrt() as i64)
}
