//! Why an actor has the target that it has, and runs the node that it runs.
//!
//! Nearly all of the answer is in the [`World`]. The recording adds what became of recent taunts and
//! casts, and the world that the tree saw when it last ticked.

mod not;
mod standing;
mod taunts;
mod text;
mod tree;

use aggro_core::event::Cause;
use aggro_core::{Actor, Event, Flow, Measure, Name, Seconds, Tick, World};
use serde::Serialize;

pub use self::not::WhyNot;
pub use self::standing::{Footing, Share, Standing};
pub use self::taunts::TauntFate;
use self::taunts::TauntLog;
pub use self::tree::{TreeExplanation, TurnedAway, node_note};
use super::ScanError;
use super::casts::{CastLog, LostCast};
use super::follow::{Observer, follow};
use super::words::{Words, how_gone, name};
use crate::describe::{Plain, SwitchSentence, UnknownActor, score};
use crate::situation::Situation;
use crate::timeline::{SeekError, Timeline};

/// How far back taunts are listed.
const RECENT: Seconds = Seconds::from_millis(60_000);

/// Why an actor does what it does at one tick. It displays as the text of `aggro why`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The tick.
    pub tick: Tick,
    /// Its time.
    pub time: Seconds,
    /// Who is explained.
    pub actor: Name,
    /// Its target.
    pub target: Option<Name>,
    /// When its target last changed.
    pub since: Option<Seconds>,
    /// The cause of that change.
    pub cause: Option<Cause>,
    /// Whether the cause is a guess, as in a trace.
    pub inferred: bool,
    /// Its target and since when, as a sentence.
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
    /// Its tree, once that has ticked.
    pub tree: Option<TreeExplanation>,
    /// Why the target is not another actor, if that was asked.
    pub why_not: Option<WhyNot>,
    /// The last minute's taunts on it or by it, oldest first.
    pub taunts: Vec<TauntFate>,
    /// The latest cast that it lost in the last minute, unless that skill has landed since.
    pub lost_cast: Option<LostCast>,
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
    let world = &timeline.world_at(tick)?.clone();
    let find = |name| timeline.find_in(world, name);
    let (actor, other) = (find(actor)?, not.map(find).transpose()?);

    let rules = world.rules();
    let before = |time| Tick(tick.0.saturating_sub(rules.tick_rate.ticks_in(time)));
    let recent = Recent {
        actor: actor.name(),
        taunts: TauntLog::new(actor.name(), timeline.setup()),
        casts: CastLog::default(),
        tree_from: before(rules.ai.interval.max(rules.ai.far_interval)),
        tree: None,
    };
    let (mut recent, _) =
        follow(timeline, before(RECENT).max(timeline.first_tick())..=tick, &mut (), recent)?;

    let situation = Situation::of(world, actor, &timeline.known_rules());
    let mut explanation = Explanation::in_situation(&situation).with_rates(&situation, &mut timeline.clone());
    explanation.taunts = recent.taunts.into_fates(&situation, other.map(Actor::name));
    explanation.lost_cast = recent.casts.take_latest(world.battle_tick());
    if let Some((seen, tree)) =
        recent.tree.zip(explanation.tree.as_mut()).filter(|(seen, tree)| seen.path == tree.path)
    {
        tree.turned_away = seen.turned_away;
    }
    explanation.why_not = other.map(|other| WhyNot::of(&explanation, &situation, other));
    Ok(explanation)
}

struct Recent<'a> {
    actor: &'a Name,
    taunts: TauntLog<'a>,
    casts: CastLog,
    /// The tree's latest tick is no earlier, unless the fight is paused.
    tree_from: Tick,
    tree: Option<TreeExplanation>,
}

impl Observer for Recent<'_> {
    fn wakes(&self) -> Option<Tick> {
        Some(self.tree_from)
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.taunts.event(event, world);
        if let Some(actor) = world.named(self.actor) {
            self.casts.event(event, world, actor);
        }
    }

    fn decided(&mut self, world: &World) {
        if world.tick() >= self.tree_from
            && let Some(actor) = world.named(self.actor).filter(|actor| world.tree_ticked(actor))
        {
            self.tree = TreeExplanation::of(world, actor);
        }
    }
}

impl Explanation {
    /// Explains `actor` from the world alone, which is cheap enough for every frame.
    ///
    /// It has no taunts or lost cast, and leaves out what a condition read if that has changed its answer.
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
        let mut explanation = Self {
            tick: world.tick(),
            time: rate.time_of(world.tick()),
            actor: actor.name().clone(),
            target: situation.target().map(|target| target.name().clone()),
            since: last.map(|last| rate.time_of(last.tick)),
            cause: last.and_then(|last| last.switch.cause),
            inferred: last.is_some_and(|last| last.switch.inferred),
            message: headline(situation),
            gist: String::new(),
            reasons: Vec::new(),
            measure: situation.rules.measure(),
            contenders: Standing::all(situation),
            tree: TreeExplanation::of(world, actor),
            why_not: None,
            taunts: Vec::new(),
            lost_cast: None,
        };
        explanation.gist = match situation.target() {
            Some(target) => explanation.why_kept(situation, target),
            None => explanation.why_none(situation),
        };
        let switch = last
            .map(|last| format!("At {} {}", world.clock(last.tick), SwitchSentence::of_last(last, world)));
        let paused = (world.flow() == Flow::Paused)
            .then(|| "The fight is paused: nothing decays, expires or acts.".to_owned());
        let casting = actor.cast().and_then(|cast| {
            let victim = cast.target.filter(|&victim| {
                Some(victim) != actor.target() && world.actor(victim).is_hostile_to(actor)
            })?;
            let (began, lands) = (world.clock(cast.began), world.clock(world.tick_when(cast.span.until)));
            Some(format!(
                "Its {}, begun at {began}, still lands on {} at {lands}.",
                Plain(&cast.skill),
                world.name(victim)
            ))
        });
        explanation.reasons =
            [switch, Some(explanation.gist.clone()), casting, paused].into_iter().flatten().collect();
        explanation
    }

    fn why_kept(&self, situation: &Situation<'_>, target: &Actor) -> String {
        let (world, owner, held) = (situation.world, situation.owner, name(target));
        if !target.is_active() {
            return format!("{held} {}; {}.", how_gone(world, target), not::no_switch_yet(situation).1);
        }
        if let Some(forcing) = situation.forcing().filter(|forcing| forcing.source.id() == target.id()) {
            let until = world.clock(forcing.until);
            return format!("{held}'s taunt forces the target until {until}, whatever anyone's threat.");
        }
        if !situation.knows_threat() {
            return format!(
                "The trace logs no threat for {}, so how the others stand is unknown.",
                name(owner)
            );
        }
        if let (None, Some(selector)) = (self.measure, &owner.spec().selector) {
            return format!("The game's own selector, {}, chooses among the valid sources.", Plain(selector));
        }
        let holds = match self.contenders.iter().find(|standing| standing.source == *target.name()) {
            Some(standing) if standing.status == Footing::Target => {
                format!("{held} holds it at {}", score(self.measure, standing.score))
            }
            Some(standing) => format!("{held} is {}", standing.note),
            None => format!("{held} is not on the table"),
        };
        let challengers = self.contenders.iter().filter(|standing| standing.status == Footing::Challenger);
        match challengers.min_by_key(|standing| standing.short_by) {
            Some(closest) => format!("{holds}; closest is {}, {}.", Plain(&closest.source), closest.note),
            None => format!("{holds}, and nobody else can be chosen."),
        }
    }

    fn why_none(&self, situation: &Situation<'_>) -> String {
        let (world, owner) = (situation.world, situation.owner);
        let can_be_chosen =
            |standing: &&Standing| matches!(standing.status, Footing::Challenger | Footing::LockedOut);
        let departure = world.table(owner).departures().last();
        match (not::out_of_the_fight(situation), self.contenders.iter().find(can_be_chosen), departure) {
            (Some((_, reason)), ..) => format!("{reason}."),
            (None, Some(_), _) if self.measure.is_none() && situation.is_complete() => {
                "The game's own selector chose nobody.".to_owned()
            }
            (None, Some(best), _) => {
                format!("{} can be chosen; {}.", Plain(&best.source), not::no_switch_yet(situation).1)
            }
            _ if !self.contenders.is_empty() => "Nobody on its table can be chosen.".to_owned(),
            (None, None, Some(departure)) => {
                format!("Its table is empty: {}.", not::departed(situation, departure).1)
            }
            _ if !situation.knows_threat() => format!("The trace logs no threat for {}.", name(owner)),
            _ => "Its table is empty: nobody has gained threat on it.".to_owned(),
        }
    }
}

fn headline(situation: &Situation<'_>) -> String {
    let (world, actor) = (situation.world, situation.owner);
    let since =
        actor.last_switch().map_or_else(String::new, |last| format!(", since {}", world.clock(last.tick)));
    match actor.target() {
        Some(target) => format!("{}'s target is {}{since}.", name(actor), world.name(target)),
        None if !situation.knows_target() => {
            format!("The trace has not told {}'s target.", name(actor))
        }
        None => format!("{} has no target{since}.", name(actor)),
    }
}
