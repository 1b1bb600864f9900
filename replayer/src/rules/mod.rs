//! What a recording's rules are, and how that is known.
//!
//! Each rule is **declared**, **shown** or **unknown**: see [`Basis`]. In aggro's own recordings every
//! rule is declared, so code that reads a [`Rulebook`] needs no special case for a trace.
//!
//! A trace's rules are learned in one pass (`learn`), which keeps a bounded sample of what it sees.
//! Each observation then votes for the values that it allows (`consensus`). A rule is shown if at
//! least three observations, and three quarters of all, agree on a narrow range.
//!
//! ```
//! use aggro_core::Milli;
//! use aggro_recorder::import::import_in_memory;
//! use aggro_replayer::timeline::Timeline;
//!
//! let line = |time| format!(
//!     r#"{{"time": {time}, "kind": "threat", "owner": "Ogre", "source": "Tank", "after": {}}}"#,
//!     500 - 7 * time,
//! );
//! let mut trace = Timeline::from_bytes(import_in_memory(&[0, 1, 2, 3].map(line).join("\n"))?)?;
//!
//! let known = trace.known_rules();
//! let world = trace.world_at(trace.last_tick())?;
//! let rules = known.of(world, world.named("Ogre").ok_or("no Ogre")?);
//! assert_eq!((rules.decay(), rules.has_margin()), (Some(Milli::whole(7)), false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod accounts;
mod amounts;
mod book;
mod consensus;
mod learn;
mod margins;
mod report;
mod sheet;
mod swings;
mod timing;

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_core::{Actor, Milli, Name, Seconds, ThreatSettings, World};
use serde::Serialize;

use self::accounts::Deed;
use self::amounts::Rates;
pub use self::book::Rulebook;
pub(crate) use self::consensus::milli;
use self::learn::Learner;
use self::margins::Margin;
pub use self::report::Fit;
use self::sheet::Sheet;
use crate::diagnose::follow::follow;
use crate::timeline::Timeline;

/// How a rule is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The game said so, or aggro ran the fight.
    Declared,
    /// The trace keeps to it as a habit.
    Shown,
    /// The trace cannot tell.
    Unknown,
}

/// What is known of the rules of one recording. [`Timeline::known_rules`] gives it.
///
/// The default has learned nothing, so it knows only what a world declares. It displays as one line.
#[derive(Clone, Debug, Default)]
pub struct KnownRules {
    /// What a trace declares anywhere, and what it shows. A recording whose settings all hold has none.
    fight: Option<Sheet>,
    actors: BTreeMap<Name, Sheet>,
    pub(crate) habits: Habits,
    /// How many bytes of a trace they were learned from.
    size: u64,
}

/// What a recording tells beside its rules. Where it never logs a thing, silence proves nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    pub(crate) logs_damage: bool,
    /// Whether it logs damage that an AI deals.
    pub(crate) logs_blows: bool,
    /// Whether it logs where an AI goes.
    pub(crate) logs_moves: bool,
    pub(crate) logs_threat: bool,
    pub(crate) logs_switches: bool,
    /// Whether it tells ticks of effects from blows.
    pub(crate) marks_periodic: bool,
    /// Whether a scenario, and not the game's AI, dealt its damage and cast its skills.
    pub(crate) is_scripted: bool,
    /// How late the AI may be without being at fault.
    pub(crate) latency: Seconds,
    /// The most threat that an entry lost by itself in a second.
    pub(crate) steepest_fall: Milli,
    rates: Rates,
    /// The largest margin that its switches agree with.
    widest_margin: Option<Margin>,
}

impl KnownRules {
    /// A recording that cannot be read to its end teaches nothing. Whoever reads it next gets the error.
    pub(crate) fn learn(timeline: &Timeline) -> Self {
        let rules = &timeline.setup().rules;
        if rules.declared.is_none() {
            let logs_all = !rules.is_release_1_trace();
            let (logs_damage, logs_blows, logs_moves, logs_switches) =
                (logs_all, logs_all, logs_all, logs_all);
            let habits = Habits {
                logs_damage,
                logs_blows,
                logs_moves,
                logs_switches,
                marks_periodic: true,
                ..Habits::default()
            };
            return Self { habits, ..Self::default() };
        }
        let ticks = timeline.first_tick()..=timeline.last_tick();
        let learner = follow(timeline, ticks, &mut (), Learner::default()).map(|(learner, _)| learner);
        let mut known = learner.unwrap_or_default().into_rules();
        known.habits.is_scripted = crate::decider::is_scripted(&timeline.header().tags);
        Self { size: timeline.size(), ..known }
    }

    /// Whether they can be kept for the same recording, now that it has grown to `timeline`.
    ///
    /// A long trace that is being written is read again only when it is a quarter longer, or each refresh would cost more than the last.
    pub(crate) fn still_serve(&self, timeline: &Timeline) -> bool {
        const LONG: u64 = 1 << 18;
        self.size > LONG && timeline.size() < self.size + self.size / 4 && !timeline.is_closed()
    }

    /// The rules that `actor` follows. What is declared by now comes before what was learned.
    pub fn of(&self, world: &World, actor: &Actor) -> Rulebook {
        let Some(declared) = world.declared(Some(actor)) else { return Rulebook::declared(actor) };
        let sheets = self.actors.get(actor.name()).into_iter().chain(&self.fight);
        Rulebook::of_trace(&declared, sheets.fold(declared.clone(), |known, sheet| known.over(&sheet.rules)))
    }

    /// Whether a report need say nothing of the rules, because all of them are the recording's own settings.
    pub fn are_all_declared(&self) -> bool {
        self.fight.is_none()
    }

    /// `settings`, with the fight's declared and shown rules in their place.
    pub fn over(&self, settings: &ThreatSettings) -> ThreatSettings {
        self.fight.as_ref().map_or_else(|| settings.clone(), |fight| fight.rules.threat.over(settings))
    }

    /// The threat that a point of such a deed by `source` should earn on the table of `owner`, if that is known.
    pub(crate) fn rate(
        &self,
        world: &World,
        [owner, source]: [&Actor; 2],
        deed: Deed,
        label: Option<&Name>,
    ) -> Option<f64> {
        let habit = |label| self.habits.rates.of(source.name(), deed, label);
        let declared = world.declared(Some(owner)).and_then(|rules| deed.known_factor(&rules));
        let own = || self.of(world, source).threat_factor().map_or(1.0, Milli::to_f64);
        let by_rule = declared.map(|factor| factor.to_f64() * own());
        label.and_then(|label| habit(Some(label))).or(by_rule).or_else(|| habit(None))
    }

    /// The settings of `rules` with the largest margin that it may have, unless nothing bounds that.
    pub(crate) fn widest_margin(&self, rules: &Rulebook) -> Option<ThreatSettings> {
        let mut settings = rules.settings().clone();
        let (has_threshold, has_ratio) = (
            rules.knows(|known| known.threat.switch_threshold),
            rules.knows(|known| known.threat.switch_ratio),
        );
        let guess = Margin { ratio: Milli::ONE, threshold: ThreatSettings::default().switch_threshold };
        let widest = self.habits.widest_margin.or((has_threshold || has_ratio).then_some(guess))?;
        if !has_threshold {
            settings.switch_threshold = widest.threshold;
        }
        if !has_ratio {
            settings.switch_ratio = widest.ratio;
        }
        Some(settings)
    }
}

/// So many of a world's ticks, in seconds.
pub(crate) fn seconds(world: &World, ticks: u32) -> f64 {
    Duration::from(world.rules().tick_rate.duration_of(ticks)).as_secs_f64()
}
