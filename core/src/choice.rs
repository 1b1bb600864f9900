//! Who may be chosen as a target, who is forced, and what a challenger needs.
//!
//! Targeting, its shortcuts, and everything that explains a choice read these rules from here.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | **owner** | An actor that has a threat table, and so chooses a target. |
//! | **source** | An actor on an owner's table. One beyond `forget_distance` is **forgotten**, and drops off. |
//! | **valid** | A source that is within `reach`, is not hidden from the owner, and is hostile now. |
//! | **eligible** | A valid source that is not suppressed. If every valid source is suppressed, all are eligible. |
//! | **score** | What the owner's selector compares: threat, distance or hit points. |
//! | **challenger** | An eligible source that is not the target. |
//! | **mark** | The score that a challenger needs to take the target. |
//!
//! # The order of choice
//!
//! 1. The newest **fixate** whose holder is valid forces the target.
//! 2. Otherwise the newest **taunt** does. A taunt ends as soon as its source is not valid.
//! 3. Otherwise the **selector** chooses among the eligible sources. A built-in one does this:
//!    1. If the target is not eligible, or there is none, the best score wins.
//!    2. If it is, a challenger must be better than it and at its mark. The best of those wins.
//!    3. Ties go to whoever has been on the table longest.

use crate::space::Squared;
use crate::world::{Entry, HeldAura, Part};
use crate::{Actor, ActorId, Candidate, Candidates, Measure, Milli, Selector, ThreatSettings, Tick, World};

/// Whether a source can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Validity {
    /// It can.
    Valid,
    /// It has been hidden since this tick.
    Hidden(Tick),
    /// It is beyond the owner's `reach`.
    OutOfReach,
    /// It is no longer hostile to the owner.
    Allied,
}

/// What decides an owner's target, whatever anyone's score.
#[derive(Clone, Copy, Debug)]
pub enum Force<'w> {
    /// The owner has cast this fixate on that actor.
    Fixate(&'w Actor, &'w HeldAura),
    /// This taunt is running.
    Taunt(&'w Part),
}

impl Force<'_> {
    /// The actor that must be the target.
    pub fn source(self) -> ActorId {
        match self {
            Self::Fixate(holder, _) => holder.id(),
            Self::Taunt(taunt) => taunt.source,
        }
    }
}

/// How a source stands in its owner's choice of target.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contender<'w> {
    /// The source.
    pub source: &'w Actor,
    /// Its entry on the owner's table.
    pub entry: Entry<'w>,
    /// How far it is from the owner, if known.
    pub distance: Option<Milli>,
    /// Whether it can be chosen.
    pub validity: Validity,
    /// Whether it is valid, but is passed over because it is suppressed and another valid source is not.
    pub is_passed_over: bool,
    /// Its threat, distance or hit points: whichever the owner's selector compares.
    pub score: Milli,
    /// The score at which it overtakes the target. None for the target itself, while the target is
    /// not valid or is passed over, and under a user's own selector.
    pub mark: Option<Milli>,
}

/// One owner's choice of target, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'w, 's> {
    world: &'w World,
    owner: &'w Actor,
    settings: &'s ThreatSettings,
}

impl<'w> Choice<'w, 'w> {
    /// The choice of `owner`, under its own settings.
    #[inline]
    pub fn new(world: &'w World, owner: &'w Actor) -> Self {
        Self { world, owner, settings: owner.settings() }
    }
}

impl<'w> Choice<'w, '_> {
    /// The same choice under other settings, such as those that a trace has shown.
    pub fn under(self, settings: &ThreatSettings) -> Choice<'w, '_> {
        Choice { world: self.world, owner: self.owner, settings }
    }

    /// Whether `source` is too far away to stay on the table.
    #[inline]
    pub fn forgets(self, source: &Actor) -> bool {
        self.owner.squared_distance(source) > Squared::of(self.settings.forget_distance)
    }

    /// Whether `source` can be chosen. Of several reasons why not, it gives the one that a switch records.
    #[inline]
    pub fn validity(self, source: &Actor) -> Validity {
        if self.settings.reach.is_some_and(|reach| self.owner.squared_distance(source) > Squared::of(reach)) {
            Validity::OutOfReach
        } else if let Some(since) = source.hidden_from(self.owner) {
            Validity::Hidden(since)
        } else if self.world.has_made_peace(self.owner, source) {
            Validity::Allied
        } else {
            Validity::Valid
        }
    }

    /// Whether `source` can be chosen.
    #[inline]
    pub fn is_valid(self, source: &Actor) -> bool {
        self.validity(source) == Validity::Valid
    }

    /// Whether suppressed sources are passed over, because there is a valid one that is not suppressed.
    pub fn passes_over_suppressed(self) -> bool {
        let mut sources =
            self.world.table(self.owner).entries().map(|entry| self.world.actor(entry.source()));
        sources.any(|source| !source.is_suppressed() && self.is_valid(source))
    }

    /// Cuts the valid sources down to the eligible ones.
    #[inline]
    pub(crate) fn keep_eligible(self, valid: &mut Vec<Candidate>) {
        if self.world.has_auras() && self.passes_over_suppressed() {
            valid.retain(|candidate| !self.world.actor(candidate.id()).is_suppressed());
        }
    }

    /// The owner's fixates with their holders, oldest first. One whose holder is not valid waits.
    pub fn fixates(self) -> impl DoubleEndedIterator<Item = (&'w Actor, &'w HeldAura)> + use<'w> {
        self.world.bonds(self.owner).filter(|(_, held)| held.aura.fixate)
    }

    /// What forces the target, if anything does. A trace's taunts are not among these.
    #[inline]
    pub fn force(self) -> Option<Force<'w>> {
        let fixate = self.fixates().rfind(|(holder, _)| self.is_valid(holder));
        let taunt = || self.world.table(self.owner).forcing_taunt().map(Force::Taunt);
        fixate.map(|(holder, held)| Force::Fixate(holder, held)).or_else(taunt)
    }

    /// The score at which `challenger` takes the target from one whose score is `held`, if that is also better.
    pub fn mark(self, measure: Measure, held: Milli, challenger: &Actor) -> Milli {
        measure.mark(held, self.owner.squared_distance(challenger), self.settings)
    }

    /// How each source stands, longest on the table first. With no `measure` there are no marks.
    pub fn contenders(self, measure: Option<Measure>) -> Vec<Contender<'w>> {
        self.each_contender(measure).collect()
    }

    /// The same, without allocating.
    pub fn each_contender(self, measure: Option<Measure>) -> impl Iterator<Item = Contender<'w>> {
        let (table, passes_over) = (self.world.table(self.owner), self.passes_over_suppressed());
        let unmarked = move |entry: Entry<'w>| {
            let source = self.world.actor(entry.source());
            Contender {
                source,
                entry,
                distance: self
                    .owner
                    .position()
                    .zip(source.position())
                    .map(|(here, there)| here.distance(there)),
                validity: self.validity(source),
                is_passed_over: passes_over && source.is_suppressed() && self.is_valid(source),
                score: measure.unwrap_or(Measure::Threat).score(&Candidate::new(self.owner, source, entry)),
                mark: None,
            }
        };
        let target = self.owner.target().and_then(|target| table.entry(target)).map(unmarked);
        let held = target.filter(|target| target.validity == Validity::Valid && !target.is_passed_over);
        let marked = move |it: Contender<'w>| {
            let rival = held.filter(|held| held.source.id() != it.source.id());
            let mark = measure.zip(rival).map(|(measure, held)| self.mark(measure, held.score, it.source));
            Contender { mark, ..it }
        };
        table.entries().map(unmarked).map(marked)
    }

    /// How much any source's distance can grow while the scores alone still decide, if they do now.
    ///
    /// They do while there is no fixate and every source is eligible. Whatever else could change
    /// that must end the world's [`Leeway`](crate::world::Leeway).
    pub(crate) fn room_to_move(self) -> Option<Milli> {
        let mut farthest = Squared::default();
        for entry in self.world.table(self.owner).entries() {
            let source = self.world.actor(entry.source());
            if source.is_suppressed() || !self.is_valid(source) {
                return None;
            }
            farthest = farthest.max(self.owner.squared_distance(source));
        }
        let limit = self.settings.choosing_distance();
        (farthest <= Squared::of(limit) && self.fixates().next().is_none()).then(|| limit - farthest.root())
    }

    /// Whether a target with `held` threat is sure to stay when nobody has more than `top`, wherever they stand.
    #[inline]
    pub(crate) fn is_safe_lead(self, held: Milli, top: Milli) -> bool {
        let ThreatSettings { switch_ratio: near, switch_ratio_far: far, .. } = *self.settings;
        top <= held || top < threat_mark(held, far.map_or(near, |far| far.min(near)), self.settings)
    }
}

impl World {
    /// How each source stands with `owner`, longest on the table first.
    pub fn contenders<'w>(&'w self, owner: &'w Actor) -> Vec<Contender<'w>> {
        Choice::new(self, owner).contenders(Measure::of(owner.spec()))
    }
}

impl Measure {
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
            Self::Hp => Milli::whole(candidate.hp()),
        }
    }

    /// `distance` is the challenger's.
    #[inline]
    fn mark(self, held: Milli, distance: Squared, settings: &ThreatSettings) -> Milli {
        match self {
            Self::Threat => {
                let far = settings.switch_ratio_far.filter(|_| distance > Squared::of(settings.melee_range));
                threat_mark(held, far.unwrap_or(settings.switch_ratio), settings)
            }
            Self::Distance => held - settings.switch_distance,
            Self::Hp => held - settings.switch_hp,
        }
    }

    pub(crate) fn overtakes(
        self,
        held: &Candidate,
        challenger: &Candidate,
        settings: &ThreatSettings,
    ) -> bool {
        let (held, score) = (self.score(held), self.score(challenger));
        self.is_better(score, held)
            && !self.is_better(self.mark(held, challenger.squared_distance, settings), score)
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
        let mut best = held.map(|held| (held.id(), self.score(held)));
        for challenger in candidates.valid {
            let score = self.score(challenger);
            if best.is_none_or(|(_, best)| self.is_better(score, best))
                && held.is_none_or(|held| self.overtakes(held, challenger, settings))
            {
                best = Some((challenger.id(), score));
            }
        }
        best.map(|(id, _)| id)
    }
}
