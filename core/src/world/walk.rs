//! Walking, as a formula of a leg's start and the battle clock.
//!
//! Legs are measured in micrometres. A chaser starts a new one on every tick, and would lose speed
//! at high tick rates if each began from a position rounded to the millimetre.

use serde::{Deserialize, Serialize};

use super::{ActorId, World};
use crate::event::Leg;
use crate::number::{mul_div, square_root};
use crate::{BattleTick, Milli, Position, TickRate};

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

    /// How far an actor of this `speed` has walked by `now`.
    #[inline(always)]
    fn walked(&self, speed: Milli, now: BattleTick, rate: TickRate) -> i64 {
        let per_second = speed.thousandths().max(0).saturating_mul(MICRO_PER_MILLI);
        let walked = mul_div(per_second, now.since(self.began).into(), rate.per_second().into());
        walked.saturating_add(self.leg.head_start)
    }

    /// How far along one axis it has come, before it arrives. None if the leg does not go along that axis.
    #[inline(always)]
    fn progress(&self, axis: usize, walked: i64) -> Option<i64> {
        let way = micrometres(self.leg.to)[axis] - self.from[axis];
        // Dividing is slow, and most walks are level.
        (way != 0).then(|| if walked > 0 { mul_div(way, walked, self.length) } else { 0 })
    }

    #[inline(always)]
    fn exact_place(&self, walked: i64) -> Micrometres {
        if walked >= self.length {
            return micrometres(self.leg.to);
        }
        let along = |axis| self.progress(axis, walked).unwrap_or(0);
        [self.from[0] + along(0), self.from[1] + along(1), self.from[2] + along(2)]
    }

    /// The position, rounded toward the start of the leg.
    #[inline(always)]
    fn position_after(&self, walked: i64) -> Position {
        if walked >= self.length {
            return self.leg.to;
        }
        Position::between_positions([
            self.rounded(0, walked),
            self.rounded(1, walked),
            self.rounded(2, walked),
        ])
    }

    #[inline(always)]
    fn rounded(&self, axis: usize, walked: i64) -> i64 {
        let Some(progress) = self.progress(axis, walked) else { return self.leg.to.millimetres()[axis] };
        let (start, rest) = (self.from[axis] / MICRO_PER_MILLI, self.from[axis] % MICRO_PER_MILLI);
        if walked > 0 { start + (rest + progress) / MICRO_PER_MILLI } else { start }
    }

    /// Whether it is over. A patrol waits at its corner for the next leg.
    fn is_done(&self, walked: i64) -> bool {
        walked >= self.length && self.leg.waypoint.is_none()
    }
}

impl World {
    /// Starts a leg from exactly where the actor is. One whose position is unknown stays put.
    #[inline(always)]
    pub(super) fn start_walk(&mut self, id: ActorId, leg: Leg) {
        let (now, rate) = (self.battle_tick(), self.rules().tick_rate);
        let actor = &mut self.state.actors[id.index()];
        let from = match (&actor.walk, actor.position) {
            (Some(walk), _) => walk.exact_place(walk.walked(actor.spec.speed, now, rate)),
            (None, Some(position)) => {
                self.index.walkers.insert(id);
                micrometres(position)
            }
            (None, None) => return,
        };
        let walk = Walk { leg, from, length: length(from, micrometres(leg.to)), began: now };
        let is_done = walk.is_done(leg.head_start);
        let position = (!self.index.walkers_lag).then(|| walk.position_after(leg.head_start));
        actor.walk = Some(walk);
        if let Some(position) = position {
            self.move_body(id, position);
        }
        if is_done {
            self.stop_walk(id);
        }
    }

    pub(super) fn stop_walk(&mut self, id: ActorId) {
        self.catch_up(id);
        if self.state.actors[id.index()].walk.take().is_some() {
            self.index.walkers.remove(id);
        }
    }

    /// Moves one walker to where it is now, if the walkers lag.
    pub(super) fn catch_up(&mut self, id: ActorId) {
        let actor = self.actor(id);
        if let Some(walk) = actor.walk.as_ref().filter(|_| self.index.walkers_lag) {
            let walked = walk.walked(actor.spec.speed, self.battle_tick(), self.rules().tick_rate);
            self.move_body(id, walk.position_after(walked));
        }
    }

    /// Moves every walker to where it is now.
    pub(super) fn follow_walks(&mut self) {
        if !std::mem::take(&mut self.index.walkers_lag) {
            return;
        }
        let (now, rate, mut longest) = (self.battle_tick(), self.rules().tick_rate, 0);
        let (actors, grid) = (&mut self.state.actors[..], &mut self.index.grid);
        let mut has_anyone_arrived = false;
        for id in &self.index.walkers.0 {
            let actor = &mut actors[id.index()];
            let Some(walk) = &actor.walk else { continue };
            let walked = walk.walked(actor.spec.speed, now, rate);
            let (position, is_done) = (walk.position_after(walked), walk.is_done(walked));
            longest = longest.max(grid.move_body(actor, position));
            has_anyone_arrived |= actor.walk.take_if(|_| is_done).is_some();
        }
        if has_anyone_arrived {
            self.index.walkers.0.retain(|id| actors[id.index()].walk.is_some());
        }
        self.index.drift.note_walks(longest);
    }

    /// The micrometres that a patrol would have gone past the end of its leg, once it is there.
    #[inline]
    pub(crate) fn overshoot(&self, id: ActorId) -> Option<i64> {
        let actor = self.actor(id);
        let walk = actor.walk.as_ref().filter(|walk| walk.leg.waypoint.is_some())?;
        let walked = walk.walked(actor.spec.speed, self.battle_tick(), self.rules().tick_rate);
        Some(walked - walk.length).filter(|&overshoot| overshoot >= 0)
    }
}

/// In micrometres.
pub(crate) fn leg_length(from: Position, to: Position) -> i64 {
    length(micrometres(from), micrometres(to))
}

#[inline]
fn micrometres(position: Position) -> Micrometres {
    position.millimetres().map(|coordinate| coordinate * MICRO_PER_MILLI)
}

#[inline(always)]
fn length(from: Micrometres, to: Micrometres) -> i64 {
    let [x, y, z] = [0, 1, 2].map(|axis| from[axis].abs_diff(to[axis]));
    // Up to 2 km along each axis, the sum of the squares fits 64 bits.
    if x | y | z < 1 << 31 {
        square_root(x * x + y * y + z * z) as i64
    } else {
        [x, y, z].map(|way| u128::from(way).pow(2)).iter().sum::<u128>().isqrt() as i64
    }
}
