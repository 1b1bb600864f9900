//! What a selector sees. `choice.rs` says when one is asked, and what the built-in ones do.

use crate::space::Squared;
use crate::world::Entry;
use crate::{Actor, ActorId, ActorSpec, Milli, World};

/// A rule for choosing a target. Register your own with [`Extensions`](crate::Extensions).
///
/// It sees only sources that can be chosen, and is not asked while a fixate or a taunt forces the target.
/// It must be a pure function of what it is shown: no clock, no global, no hash-map order.
pub trait Selector: Send + Sync + 'static {
    /// The target from now on. One that is not among the candidates counts as none.
    fn choose(&self, candidates: &Candidates<'_>) -> Option<ActorId>;
}

/// What a [`Selector`] chooses from.
#[derive(Clone, Copy, Debug)]
pub struct Candidates<'a> {
    pub(crate) world: &'a World,
    pub(crate) owner: &'a Actor,
    pub(crate) valid: &'a [Candidate],
    pub(crate) current: Option<ActorId>,
}

impl<'a> Candidates<'a> {
    /// The valid sources, longest on the table first. Suppressed ones are left out unless there are no others.
    pub fn all(&self) -> &'a [Candidate] {
        self.valid
    }

    /// The current target, if it is one of those.
    #[inline]
    pub fn current(&self) -> Option<&'a Candidate> {
        let target = self.current?;
        self.valid.iter().find(|candidate| candidate.id == target)
    }

    /// This owner is choosing.
    pub fn owner(&self) -> &'a Actor {
        self.owner
    }

    /// This is the world in which it chooses.
    pub fn world(&self) -> &'a World {
        self.world
    }
}

/// A source that can be chosen.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    id: ActorId,
    pub(crate) threat: Milli,
    pub(crate) squared_distance: Squared,
    hp: i64,
}

impl Candidate {
    #[inline]
    pub(crate) fn new(owner: &Actor, source: &Actor, entry: Entry<'_>) -> Self {
        let (threat, hp) = (entry.threat(), source.hp().unwrap_or_default());
        Self { id: source.id(), threat, squared_distance: owner.squared_distance(source), hp }
    }

    /// This is the candidate's id.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// Its threat, temporary parts included.
    pub fn threat(&self) -> Milli {
        self.threat
    }

    /// How far it is from the owner, rounded down to a thousandth.
    pub fn distance(&self) -> Milli {
        self.squared_distance.root()
    }

    /// Its hit points.
    pub fn hp(&self) -> i64 {
        self.hp
    }
}

keywords! {
    /// What a built-in selector compares. Its word is the selector's name.
    #[non_exhaustive]
    pub enum Measure {
        /// More threat is better.
        Threat = (0, "highest_threat"),
        /// Nearer is better.
        Distance = (1, "nearest"),
        /// Fewer hit points are better.
        Hp = (2, "lowest_hp"),
    }
}

impl Measure {
    /// The measure of an owner's selector, unless that is a user's own.
    pub fn of(owner: &ActorSpec) -> Option<Self> {
        owner.selector.as_deref().map_or(Some(Self::Threat), Self::from_word)
    }
}
