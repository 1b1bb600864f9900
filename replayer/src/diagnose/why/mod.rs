//! Why an actor has the target that it has, and runs the node that it runs.
//!
//! Nearly all of the answer is in the [`World`]. The recording adds what became of recent taunts and
//! casts, and the world that the tree saw when it last ticked.

mod auras;
mod not;
mod pick;
mod readings;
mod recent;
mod scores;
mod standing;
mod target;
mod taunts;
mod text;
mod tree;

use aggro_core::event::Cause;
use aggro_core::{Actor, Measure, Name, Seconds, Tick, World};
use serde::Serialize;

pub use self::not::WhyNot;
pub use self::pick::{PickExplanation, WeighedCandidate};
pub use self::readings::node_note;
use self::recent::Recent;
pub use self::scores::ScoreExplanation;
pub use self::standing::{Footing, Share, Standing};
pub use self::taunts::TauntFate;
pub use self::tree::{TreeExplanation, TurnedAway};
use super::casts::LostCast;
use super::{Death, ScanError};
use crate::describe::UnknownActor;
use crate::situation::Situation;
use crate::timeline::{SeekError, Timeline};

/// Why an actor does what it does at one tick. It displays as the text of `aggro why`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The tick.
    pub tick: Tick,
    /// Its time.
    pub time: Seconds,
    /// This actor is explained.
    pub actor: Name,
    /// Its target.
    pub target: Option<Name>,
    /// When its target last changed.
    pub since: Option<Seconds>,
    /// The cause of that change, if it is one of aggro's.
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// The cause as a word: aggro's, or the game's own as its trace logged it. In JSON, `cause`.
    #[serde(rename = "cause")]
    pub cause_word: Option<Name>,
    /// Whether the cause is a guess, as in a trace.
    pub inferred: bool,
    /// The enemy that it is really acting on, if that is not its target.
    pub acting_on: Option<Name>,
    /// Its target and since when, as a sentence; or that it is dead or has left.
    pub message: String,
    /// Why the target is kept and who is closest, as a sentence. In JSON it is only among the `reasons`.
    #[serde(skip)]
    pub gist: String,
    /// The last switch with its numbers, the gist, and whatever else bears on the target.
    pub reasons: Vec<String>,
    /// What scores and marks are. None under a user's own selector. In JSON, `selector`.
    #[serde(rename = "selector")]
    pub measure: Option<Measure>,
    /// Its table: the target, then the others from best to worst. Empty if a trace logs no threat.
    pub contenders: Vec<Standing>,
    /// What its utility AI last compared, for each sort of choice that a trace logs.
    pub scores: Vec<ScoreExplanation>,
    /// The latest pick that it acted on, with its candidates.
    pub pick: Option<PickExplanation>,
    /// Its tree, once that has ticked.
    pub tree: Option<TreeExplanation>,
    /// Why the target is not another actor, if that was asked.
    pub why_not: Option<WhyNot>,
    /// The last minute's taunts on it or by it, oldest first.
    pub taunts: Vec<TauntFate>,
    /// The latest cast that it lost in the last minute, unless that skill has landed since.
    pub lost_cast: Option<LostCast>,
    /// What killed it, if it is dead.
    pub death: Option<Death>,
    /// What the rules of a trace were taken to be, as a sentence. None if they are all declared.
    pub rules: Option<String>,
}

/// Why there is no explanation.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError {
    /// The recording does not have that tick.
    #[error(transparent)]
    Seek(#[from] SeekError),
    /// No actor has that name at that tick.
    #[error(transparent)]
    UnknownActor(#[from] UnknownActor),
    /// The ticks before it cannot be read.
    #[error(transparent)]
    Scan(#[from] ScanError),
}

/// Explains `actor` at `tick`, and with `not`, why its target is not that actor.
///
/// ```
/// use aggro_core::Tick;
/// use aggro_recorder::{session::record_in_memory, source::Scenario};
/// use aggro_replayer::{diagnose::explain, timeline::Timeline};
///
/// let scenario = Scenario::parse(r#"
///     duration = 1
///     actors = [
///       { name = "Guard", team = "keep", tree = "guard", hp = 900 },
///       { name = "Tank", team = "party" },
///       { name = "Rogue", team = "party" },
///     ]
///     commands = [
///       { at = 0, actor = "Tank", do = "damage", target = "Guard", amount = 100 },
///       { at = 0.5, actor = "Rogue", do = "damage", target = "Guard", amount = 111 },
///     ]
/// "#)?;
/// let mut timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
///
/// let why = explain(&mut timeline, Tick(10), "Guard", Some("Rogue"))?;
/// assert_eq!(why.message, "Guard's target is Tank, since 0s.");
/// assert!(why.why_not.is_some_and(|not| not.message.contains("12 short of its mark")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(
    timeline: &mut Timeline,
    tick: Tick,
    actor: &str,
    not: Option<&str>,
) -> Result<Explanation, ExplainError> {
    let mut world = timeline.world_at(tick)?.clone();
    not.into_iter().chain([actor]).try_for_each(|name| timeline.bring_back(&mut world, name))?;
    let world = &world;
    let find = |name| timeline.find_in(world, name);
    let (actor, other) = (find(actor)?, not.map(find).transpose()?);

    let known = timeline.known_rules();
    let situation = Situation::of(world, actor, &known);
    let mut explanation = Explanation::in_situation(&situation).with_rates(&situation, &mut timeline.clone());
    Recent::read(timeline, &known, &situation)?.add_to(&mut explanation, &situation, other);
    explanation.why_not = other.map(|other| WhyNot::of(&explanation, &situation, other));
    explanation.rules = (!known.are_all_declared()).then(|| known.to_string());
    explanation.death = Death::recap_of(timeline, actor)?;
    explanation.death.iter().for_each(|death| explanation.message.clone_from(&death.message));
    Ok(explanation)
}

impl Explanation {
    /// Explains `actor` from the world alone, which is cheap enough for every frame.
    ///
    /// It needs no recording, so it serves a live fight too. It has no taunts, lost cast or death
    /// recap, and leaves out what a condition read if that has changed its answer.
    pub fn of(world: &World, actor: &Actor) -> Self {
        Self::in_situation(&Situation::declared(world, actor))
    }

    /// Adds why the target is not `other`. `world` is the one that was explained.
    #[must_use]
    pub fn or_why_not(mut self, world: &World, other: &Actor) -> Self {
        let situation = world.named(&self.actor).map(|owner| Situation::declared(world, owner));
        self.why_not = situation.map(|situation| WhyNot::of(&self, &situation, other));
        self
    }

    /// Adds each contender's threat per second. See [`Situation::threat_per_second`].
    #[doc(hidden)]
    #[must_use]
    pub fn with_rates(mut self, situation: &Situation<'_>, earlier: &mut Timeline) -> Self {
        let rates = situation.threat_per_second(earlier);
        self.contenders
            .iter_mut()
            .for_each(|standing| standing.per_second = rates.get(&standing.source).copied());
        self
    }

    /// [`of`](Self::of), under the rules of the situation.
    #[doc(hidden)]
    pub fn in_situation(situation: &Situation<'_>) -> Self {
        let (world, actor) = (situation.world, situation.owner);
        let (rate, last) = (world.rules().tick_rate, actor.last_switch());
        let cause = last.and_then(|last| last.switch.cause);
        let mut explanation = Self {
            tick: world.tick(),
            time: rate.time_of(world.tick()),
            actor: actor.name().clone(),
            target: situation.target().map(|target| target.name().clone()),
            since: last.map(|last| rate.time_of(last.tick)),
            cause,
            cause_word: last
                .and_then(|last| last.own_cause.clone())
                .or(cause.map(|cause| cause.as_str().into())),
            inferred: last.is_some_and(|last| last.switch.inferred),
            acting_on: situation.acting_on().map(|victim| victim.name().clone()),
            message: target::headline(situation),
            gist: String::new(),
            reasons: Vec::new(),
            measure: situation.measure(),
            contenders: Standing::all(situation),
            scores: ScoreExplanation::all(situation),
            pick: PickExplanation::of(situation),
            tree: TreeExplanation::of(situation),
            why_not: None,
            taunts: Vec::new(),
            lost_cast: None,
            death: None,
            rules: None,
        };
        explanation.gist = target::gist(&explanation, situation);
        explanation.reasons = target::reasons(situation, &explanation.gist);
        explanation
    }

    fn target_scores(&self) -> Option<&ScoreExplanation> {
        self.scores.iter().find(|scores| scores.is_of_target())
    }
}
