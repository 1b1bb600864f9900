//! Choosing a target among the valid sources.
//!
//! The core keeps taunts and validity, so a selector sees only sources that can be chosen, and is
//! not asked while a taunt runs. The built-in selectors differ only in their [`Measure`]:
//!
//! 1. With no valid current target, the best score wins.
//! 2. With one, a challenger must be better than it, and at its **mark**. The best of those wins.
//! 3. Ties go to whoever has been on the table longest.

use crate::space::Squared;
use crate::world::Entry;
use crate::{Actor, ActorId, ActorSpec, Milli, ThreatSettings, World};

/// A rule for choosing a target. Register your own with [`Extensions`](crate::Extensions).
///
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
    /// The valid sources, longest on the table first.
    pub fn all(&self) -> &'a [Candidate] {
        self.valid
    }

    /// The current target, if it is valid.
    #[inline]
    pub fn current(&self) -> Option<&'a Candidate> {
        let target = self.current?;
        self.valid.iter().find(|candidate| candidate.id == target)
    }

    /// Who is choosing.
    pub fn owner(&self) -> &'a Actor {
        self.owner
    }

    /// Everything else.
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

    /// Who it is.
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

    /// How much `score` has yet to improve to be at `mark`; 0 or less once it is.
    pub fn shortfall(self, score: Milli, mark: Milli) -> Milli {
        if self == Self::Threat { mark - score } else { score - mark }
    }

    #[inline]
    fn is_better(self, score: Milli, than: Milli) -> bool {
        if self == Self::Threat { score > than } else { score < than }
    }

    #[inline]
    pub(crate) fn score(self, candidate: &Candidate) -> Milli {
        match self {
            Self::Threat => candidate.threat,
            Self::Distance => candidate.distance(),
            Self::Hp => Milli::whole(candidate.hp),
        }
    }

    /// The score at which `challenger` takes the target from `held`, if that is also better.
    #[inline]
    pub(crate) fn mark(self, held: &Candidate, challenger: &Candidate, settings: &ThreatSettings) -> Milli {
        match self {
            Self::Threat => {
                let far = challenger.squared_distance > Squared::of(settings.melee_range);
                let ratio = settings.switch_ratio_far.filter(|_| far).unwrap_or(settings.switch_ratio);
                threat_mark(held.threat, ratio, settings)
            }
            Self::Distance => self.score(held) - settings.switch_distance,
            Self::Hp => self.score(held) - settings.switch_hp,
        }
    }

    /// A mark that no challenger's is below, wherever it stands.
    pub(crate) fn lowest_threat_mark(held: Milli, settings: &ThreatSettings) -> Milli {
        let ratio =
            settings.switch_ratio_far.map_or(settings.switch_ratio, |far| far.min(settings.switch_ratio));
        threat_mark(held, ratio, settings)
    }

    pub(crate) fn overtakes(
        self,
        held: &Candidate,
        challenger: &Candidate,
        settings: &ThreatSettings,
    ) -> bool {
        let score = self.score(challenger);
        self.is_better(score, self.score(held))
            && !self.is_better(self.mark(held, challenger, settings), score)
    }
}

/// No margin protects a target with no threat.
#[inline]
fn threat_mark(held: Milli, ratio: Milli, settings: &ThreatSettings) -> Milli {
    if held == Milli::ZERO { held } else { (held.times(ratio) + settings.switch_threshold).max(held) }
}

impl Selector for Measure {
    #[inline]
    fn choose(&self, candidates: &Candidates<'_>) -> Option<ActorId> {
        let (held, settings) = (candidates.current(), candidates.owner.settings());
        let mut best = held.map(|held| (held.id, self.score(held)));
        for challenger in candidates.valid {
            let score = self.score(challenger);
            if best.is_none_or(|(_, best)| self.is_better(score, best))
                && held.is_none_or(|held| self.overtakes(held, challenger, settings))
            {
                best = Some((challenger.id, score));
            }
        }
        best.map(|(id, _)| id)
    }
}
