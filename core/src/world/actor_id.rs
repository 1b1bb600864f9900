use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::World;

/// An actor's slot in a [`World`].
///
/// A despawned actor's slot is used again, so know an actor across time by its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct ActorId(NonZeroU32);

impl ActorId {
    /// The id of the slot at `index`, if that is below [`World::MAX_ACTORS`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < World::MAX_ACTORS).then(|| Self(NonZeroU32::MIN.saturating_add(index as u32)))
    }

    /// The ids of a world that has `count` actors.
    #[inline]
    pub(crate) fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count as u32).map(|index| Self(NonZeroU32::MIN.saturating_add(index)))
    }

    /// Its place in [`World::actors`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

impl TryFrom<u32> for ActorId {
    type Error = &'static str;

    fn try_from(index: u32) -> Result<Self, Self::Error> {
        Self::from_index(index as usize).ok_or("an actor's id is past the limit")
    }
}

impl From<ActorId> for u32 {
    fn from(id: ActorId) -> Self {
        id.index() as u32
    }
}
