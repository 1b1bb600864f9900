//! Small phrases that explanations and findings share.

use aggro_core::{Actor, ActorId, BattleTick, Milli, Tick, World};

use crate::describe::{Clock, Plain};

/// Names and times as a world gives them.
pub(super) trait Words {
    fn name(&self, id: ActorId) -> Plain<'_>;
    fn clock(&self, tick: Tick) -> Clock;
    fn lasting(&self, ticks: u32) -> Clock;
    /// The tick on which the battle clock will read `end`, unless a pause comes first.
    fn tick_when(&self, end: BattleTick) -> Tick;
}

impl Words for World {
    fn name(&self, id: ActorId) -> Plain<'_> {
        name(self.actor(id))
    }

    fn clock(&self, tick: Tick) -> Clock {
        self.lasting(tick.0)
    }

    fn lasting(&self, ticks: u32) -> Clock {
        Clock(self.rules().tick_rate.duration_of(ticks))
    }

    fn tick_when(&self, end: BattleTick) -> Tick {
        self.tick().after(end.since(self.battle_tick()))
    }
}

pub(super) fn name(actor: &Actor) -> Plain<'_> {
    Plain(actor.name())
}

pub(super) fn distance(a: &Actor, b: &Actor) -> Option<Milli> {
    Some(a.position()?.distance(b.position()?))
}

/// `died at 10s` or `left at 10s`, for an actor that is not active.
pub(super) fn how_gone(world: &World, actor: &Actor) -> String {
    format!("{} at {}", if actor.is_present() { "died" } else { "left" }, world.clock(actor.life_changed()))
}
