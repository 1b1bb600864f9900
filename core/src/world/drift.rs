//! A bound on how far anyone has moved, so that a distance with room to spare need not be measured
//! on every tick.
//!
//! **Drift** grows on each tick by the longest walk, and then by the longest way that any one actor is
//! moved. Nobody has gone farther than it has grown, so no distance has changed by more than twice that.

use super::{ActorId, World};
use crate::Milli;

/// In millimetres.
#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    total: u64,
    after_walks: u64,
    /// For each actor, what the total would be if it alone had been moved on the latest tick that it was.
    by_actor: Vec<u64>,
}

/// The drift up to which some distances are sure to hold. The default has run out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Leeway(u64);

impl Drift {
    /// Farther than any leeway.
    pub(super) const OUT_OF_SIGHT: u64 = 1 << 32;

    /// Starts a tick, on which the walker that goes farthest has gone `longest`.
    pub(super) fn note_walks(&mut self, longest: u64) {
        self.total = self.total.saturating_add(longest);
        self.after_walks = self.total;
    }

    #[inline]
    pub(super) fn note_move(&mut self, id: ActorId, millimetres: u64) {
        if self.by_actor.len() <= id.index() {
            self.by_actor.resize(id.index() + 1, 0);
        }
        let own = &mut self.by_actor[id.index()];
        *own = self.after_walks.max(*own).saturating_add(millimetres);
        self.total = self.total.max(*own);
    }
}

impl World {
    /// It lasts while no distance can have grown by `room`, and nobody has hidden.
    pub(crate) fn leeway(&self, room: Milli) -> Leeway {
        let room = u64::try_from(room.thousandths()).unwrap_or(0).min(Drift::OUT_OF_SIGHT);
        Leeway(self.index.drift.after_walks.saturating_add(room / 2))
    }

    #[inline]
    pub(crate) fn is_within(&self, leeway: Leeway) -> bool {
        self.index.drift.total < leeway.0
    }
}
