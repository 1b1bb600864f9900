//! A scenario's `expect` entries, checked as its fight runs.

use std::fmt;

use aggro_core::event::Cause;
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, Event, Fight, Milli, Name, Seconds, SetupError, Tick, World};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Bounds, Check, Expectation, Scenario};
use serde::Serialize;

use crate::describe::{Clock, Plain};
use crate::diagnose::{Explanation, explain};
use crate::timeline::Timeline;

/// Each takes a scan of the minute before it.
const EXPLAINED_IN_FULL: usize = 20;
const CENTIMETRE: Milli = Milli::from_thousandths(10);

/// One check of an `expect` entry that did not hold, at the first moment that it did not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unmet {
    /// The entry's place among the scenario's, from 0.
    pub entry: usize,
    /// The entry's line in the scenario.
    pub line: usize,
    /// Whom it is about.
    pub actor: Name,
    /// When it failed.
    pub tick: Tick,
    /// The same, in seconds.
    pub time: Seconds,
    /// The entry's key: `target`, `threat.Tank`.
    pub field: String,
    /// What it asks for.
    pub expected: String,
    /// What was there.
    pub found: String,
    /// Why the actor stood as it did, if it is an owner. Past the 20th, it has no taunts or lost cast.
    pub explanation: Option<Explanation>,
}

/// One line, without the explanation.
impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actor, tick, time, field, expected, found, .. } = self;
        let text = format!(
            "{actor}'s {field} at {} (tick {tick}): expected {expected}, found {found}",
            Clock(*time)
        );
        Plain(&text).fmt(f)
    }
}

/// Runs a scenario, and gives the checks that fail, in the order of their entries.
pub fn unmet_expectations(scenario: &Scenario) -> Result<Vec<Unmet>, SetupError> {
    let mut unmet = watch(scenario)?;
    let mut explained =
        unmet.iter_mut().filter_map(|unmet| unmet.explanation.as_mut()).take(EXPLAINED_IN_FULL).peekable();
    // What led up to a moment is in a recording alone. Should none be had, the moment's own facts stand.
    let recording =
        explained.peek().and_then(|_| Timeline::from_bytes(record_in_memory(scenario).ok()?).ok());
    if let Some(mut timeline) = recording {
        for brief in explained {
            let not = brief.why_not.as_ref().map(|not| not.actor.as_str());
            if let Ok(full) = explain(&mut timeline, brief.tick, &brief.actor, not) {
                *brief = full;
            }
        }
    }
    Ok(unmet)
}

/// Whether [`unmet_expectations`] would give none, at less cost.
#[doc(hidden)]
pub fn meets_expectations(scenario: &Scenario) -> Result<bool, SetupError> {
    watch(scenario).map(|unmet| unmet.is_empty())
}

fn watch(scenario: &Scenario) -> Result<Vec<Unmet>, SetupError> {
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone())?, scenario.script());
    let entries = scenario.expectations().iter().enumerate();
    let watches = entries.flat_map(|(place, entry)| {
        entry.checks.iter().map(move |check| Watch { place, entry, check, count: 0, causes: Vec::new() })
    });
    let mut waiting: Vec<_> = watches.collect();
    waiting.sort_by_key(|watch| watch.entry.from);
    let mut waiting = waiting.into_iter().peekable();

    let (mut active, mut unmet) = (Vec::new(), Vec::new());
    for tick in (0..=scenario.last_tick().0).map(Tick) {
        fight.step(script.due(tick));
        active.extend(std::iter::from_fn(|| waiting.next_if(|watch| watch.entry.from <= tick)));
        active.retain_mut(|watch| match watch.fault(&fight) {
            Some(found) => {
                unmet.push(watch.unmet(found, fight.world()));
                false
            }
            None => tick < watch.entry.to,
        });
    }
    let world = fight.world();
    let too_late = active.into_iter().chain(waiting);
    unmet.extend(too_late.map(|watch| Unmet {
        explanation: None,
        ..watch.unmet("that the fight ends too soon".to_owned(), world)
    }));
    unmet.sort_by_key(|unmet| unmet.entry);
    Ok(unmet)
}

/// A check whose stretch of ticks is under way.
struct Watch<'a> {
    place: usize,
    entry: &'a Expectation,
    check: &'a Check,
    /// The actor's switches, rejections or landed casts so far, whichever the check is about.
    count: i64,
    causes: Vec<Cause>,
}

impl Watch<'_> {
    /// What is found instead, if the tick that has just run makes the check fail.
    fn fault(&mut self, fight: &Fight) -> Option<String> {
        let (world, step) = (fight.world(), fight.last_step());
        let actor = world.id_of(&self.entry.actor).map(|id| world.actor(id));
        let is_over = step.tick == self.entry.to;
        let switches = step.events.iter().filter_map(|event| match event {
            Event::Switch(switch) if Some(switch.owner) == actor.map(Actor::id) => switch.cause,
            _ => None,
        });
        match self.check {
            Check::Switch(wanted) => {
                for cause in switches {
                    if !self.causes.contains(&cause) {
                        self.causes.push(cause);
                    }
                }
                let fails = wanted
                    .map_or(!self.causes.is_empty(), |wanted| is_over && !self.causes.contains(&wanted));
                let words = || self.causes.iter().map(|cause| cause.as_str()).collect::<Vec<_>>().join(", ");
                fails.then(|| if self.causes.is_empty() { "no switch".to_owned() } else { words() })
            }
            Check::Switches(bounds) => self.tally(switches.count(), *bounds, step.tick),
            Check::Rejected(bounds) => {
                let is_refused = |event: &&Event| match event {
                    Event::Rejected { actor: Some(refused), .. } => *refused == self.entry.actor,
                    _ => false,
                };
                self.tally(step.events.iter().filter(is_refused).count(), *bounds, step.tick)
            }
            Check::CastsLanded(skill, bounds) => {
                let landed = step.events.iter().filter_map(|event| landed_cast(event, world));
                let own = landed.filter(|&cast| actor.is_some_and(|actor| cast == (actor.id(), skill)));
                self.tally(own.count(), *bounds, step.tick)
            }
            // An entry with no time is about all of a latecomer's life.
            _ if actor.is_none() => {
                (is_over || self.entry.from > Tick(0)).then(|| "that it has not spawned".to_owned())
            }
            check => other_state(check, world, actor?),
        }
    }

    /// Adds to the count, and gives it if the stretch ends with it out of bounds.
    fn tally(&mut self, more: usize, bounds: Bounds, tick: Tick) -> Option<String> {
        self.count += more as i64;
        (tick == self.entry.to && !bounds.contains(Milli::whole(self.count))).then(|| self.count.to_string())
    }

    fn unmet(&self, found: String, world: &World) -> Unmet {
        let (field, expected) = wish(self.check);
        let owner = world.named(self.entry.actor.clone()).filter(|actor| actor.is_owner());
        let hoped_for = match self.check {
            Check::Target(Some(target)) => world.named(target.clone()),
            _ => None,
        };
        let explanation = owner.map(|owner| {
            let explanation = Explanation::of(world, owner);
            hoped_for.into_iter().fold(explanation, |explanation, other| explanation.or_why_not(world, other))
        });
        let (tick, time) = (world.tick(), world.rules().tick_rate.time_of(world.tick()));
        Unmet {
            entry: self.place,
            line: self.entry.line,
            actor: self.entry.actor.clone(),
            tick,
            time,
            field,
            expected,
            found,
            explanation,
        }
    }
}

/// The caster and the skill, if this event of the world's latest tick lands a cast.
fn landed_cast<'e>(event: &'e Event, world: &World) -> Option<(ActorId, &'e Name)> {
    match event {
        Event::Cast { actor, skill, lands, .. } if *lands <= world.battle_tick() => Some((*actor, skill)),
        Event::CastEnded { actor, skill, interrupted: None } => Some((*actor, skill)),
        _ => None,
    }
}

/// What is found instead, if a check of the actor's state fails now.
fn other_state(check: &Check, world: &World, actor: &Actor) -> Option<String> {
    let target = actor.target().map(|id| world.actor(id).name());
    let tree = actor.tree().map(|state| (world.tree(state.tree), state));
    match check {
        Check::Target(wanted) => (wanted.as_ref() != target).then(|| or_none(target)),
        Check::NotTarget(unwanted) => (unwanted.as_ref() == target).then(|| or_none(target)),
        Check::Threat(source, bounds) => {
            let entry = world.id_of(source).and_then(|source| world.table(actor).entry(source));
            let threat = entry.map_or(Milli::ZERO, Entry::threat);
            (!bounds.contains(threat)).then(|| threat.to_string())
        }
        Check::Hp(bounds) => {
            (!actor.hp().is_some_and(|hp| bounds.contains(Milli::whole(hp)))).then(|| or_none(actor.hp()))
        }
        Check::State(wanted) => (*wanted != actor.state()).then(|| actor.state().to_string()),
        Check::Leaf(wanted) => {
            let leaf = tree.and_then(|(tree, state)| Some(tree.node(state.leaf?).name()));
            (wanted.as_ref() != leaf).then(|| or_none(leaf))
        }
        Check::Node(name, wanted) => {
            let named = tree.and_then(|(tree, state)| {
                tree.iter()
                    .filter(|(_, node)| node.name() == name)
                    .last()
                    .map(|(id, _)| state.results.get(id))
            });
            (named != Some(*wanted))
                .then(|| named.map_or_else(|| "no such node".to_owned(), |result| result.to_string()))
        }
        Check::Position(wanted) => {
            let found = actor.position().unwrap_or_default().coordinates();
            let is_near = wanted
                .iter()
                .zip(found)
                .all(|(&wanted, found)| wanted.max(found) - wanted.min(found) <= CENTIMETRE);
            (!is_near).then(|| format!("{:?}", &found[..wanted.len().min(found.len())]))
        }
        Check::Switch(_) | Check::Switches(_) | Check::Rejected(_) | Check::CastsLanded(..) => None,
    }
}

/// The key of a check, and what it asks for.
fn wish(check: &Check) -> (String, String) {
    let (field, expected) = match check {
        Check::Threat(source, bounds) => return (format!("threat.{source}"), bounds.to_string()),
        Check::Node(name, result) => return (format!("nodes.{name}"), result.to_string()),
        Check::CastsLanded(skill, bounds) => return (format!("casts_landed.{skill}"), bounds.to_string()),
        Check::Target(target) => ("target", or_none(target.as_ref())),
        Check::NotTarget(Some(target)) => ("target", format!("anyone but {target}")),
        Check::NotTarget(None) => ("target", "someone".to_owned()),
        Check::Hp(bounds) => ("hp", bounds.to_string()),
        Check::State(state) => ("state", state.to_string()),
        Check::Leaf(leaf) => ("leaf", or_none(leaf.as_ref())),
        Check::Position(position) => ("position", format!("{position:?}")),
        Check::Switch(cause) => ("switch", or_none(*cause)),
        Check::Switches(bounds) => ("switches", bounds.to_string()),
        Check::Rejected(bounds) => ("rejected", bounds.to_string()),
    };
    (field.to_owned(), expected)
}

fn or_none(value: Option<impl fmt::Display>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}
