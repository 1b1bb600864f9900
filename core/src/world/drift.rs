//! A bound on how far anyone has moved, so that a distance with room to spare need not be measured
//! on every tick.
//!
//! **Drift** grows on each tick by the longest way that any one actor goes on it. Nobody has moved
//! farther than it has grown, so no distance has changed by more than twice that.

use super::{ActorId, World};
use crate::Milli;

/// In millimetres.
#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    total: u64,
    before_this_tick: u64,
    /// For each actor, what the total would be if it alone had moved on its latest tick of moving.
    by_actor: Vec<u64>,
}

/// The drift up to which some distances are sure to hold. The default has run out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leeway(u64);

impl Drift {
    /// Farther than any leeway.
    pub(super) const OUT_OF_SIGHT: u64 = 1 << 32;

    pub(super) fn start_tick(&mut self) {
        self.before_this_tick = self.total;
    }

    pub(super) fn note_move(&mut self, id: ActorId, millimetres: u64) {
        if self.by_actor.len() <= id.index() {
            self.by_actor.resize(id.index() + 1, 0);
        }
        let own = &mut self.by_actor[id.index()];
        *own = self.before_this_tick.max(*own).saturating_add(millimetres);
        self.total = self.total.max(*own);
    }
}

impl World {
    /// It lasts while no distance can have grown by `room`, and nobody has hidden.
    pub(crate) fn leeway(&self, room: Milli) -> Leeway {
        let room = u64::try_from(room.thousandths()).unwrap_or(0).min(Drift::OUT_OF_SIGHT);
        Leeway(self.index.drift.before_this_tick.saturating_add(room / 2))
    }

    #[inline]
    pub(crate) fn is_within(&self, leeway: Leeway) -> bool {
        self.index.drift.total < leeway.0
    }
}
