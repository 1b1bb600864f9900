//! What each check of an `expect` entry asks of the ticks that it spans.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use aggro_core::event::Cause;
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, Event, Milli, Name, Tick, TickRate, World};
use aggro_recorder::source::{Check, Expectation};

use super::Unmet;
use crate::describe::Clock;
use crate::diagnose::Explanation;
use crate::timeline::{SeekError, Timeline};

const CENTIMETRE: Milli = Milli::from_thousandths(10);

/// The checks of some entries, over the ticks of one fight.
pub(in crate::compare) struct Watcher<'a> {
    /// The last is the next to start.
    waiting: Vec<Watch<'a>>,
    active: Vec<Watch<'a>>,
    unmet: Vec<Unmet>,
    now: (Tick, TickRate),
    /// Whether the fight ended on the last tick seen, as one that ends by itself does.
    has_just_ended: bool,
}

impl<'a> Watcher<'a> {
    pub(in crate::compare) fn new(expectations: &'a [Expectation]) -> Self {
        let watches = expectations.iter().enumerate().flat_map(|(place, entry)| {
            entry.checks.iter().filter(|check| !matches!(check, Check::NoFinding(_))).map(move |check| {
                Watch { place, entry, check, count: 0, causes: Vec::new(), retired: OnceCell::new() }
            })
        });
        let mut waiting: Vec<_> = watches.collect();
        waiting.sort_by_key(|watch| watch.entry.from);
        waiting.reverse();
        Self {
            waiting,
            active: Vec::new(),
            unmet: Vec::new(),
            now: Default::default(),
            has_just_ended: false,
        }
    }

    /// The tick before which no check needs to see any.
    pub(super) fn first_wanted(&self) -> Option<Tick> {
        self.active.first().or(self.waiting.last()).map(|watch| watch.entry.from)
    }

    /// Finds in `timeline` the actors that the checks need at the tick of `world`, and that it has retired.
    pub(super) fn recall(&mut self, timeline: &Timeline, world: &World) -> Result<(), SeekError> {
        let due = self.waiting.iter_mut().rev().take_while(|watch| watch.entry.from <= world.tick());
        for watch in self.active.iter_mut().chain(due) {
            let name = &watch.entry.actor;
            if world.id_of(name).is_some() {
                watch.retired.take();
            } else if watch.retired.get().is_none() {
                watch.retired = timeline.retired(name, world.tick())?.into();
            }
        }
        Ok(())
    }

    /// Takes a tick's events, and the world after them.
    pub(in crate::compare) fn observe(&mut self, events: &[Event], world: &World) {
        let tick = world.tick();
        self.now = (tick, world.rules().tick_rate);
        self.has_just_ended =
            world.flow().is_over() && events.iter().any(|event| matches!(event, Event::Flow(_)));
        self.active.extend(std::iter::from_fn(|| self.waiting.pop_if(|watch| watch.entry.from <= tick)));
        self.active.retain_mut(|watch| match watch.fault(events, world) {
            Some(found) => {
                self.unmet
                    .push(Unmet { explanation: watch.explanation(world), ..watch.unmet(found, self.now) });
                false
            }
            None => tick < watch.entry.to,
        });
    }

    /// The checks that failed, in the order of their entries. `findings` are the failures of `no_finding`,
    /// which no single tick shows.
    pub(in crate::compare) fn finish(mut self, findings: Vec<Unmet>) -> Vec<Unmet> {
        self.unmet.extend(findings);
        // A stretch that is under way ends with the fight.
        for watch in self.active.extract_if(.., |_| self.has_just_ended) {
            self.unmet.extend(watch.fault_in_all().map(|found| watch.unmet(found, self.now)));
        }
        let too_late = self.active.iter().chain(self.waiting.iter().rev());
        self.unmet
            .extend(too_late.map(|watch| watch.unmet("that the fight ends too soon".to_owned(), self.now)));
        self.unmet.sort_by_key(|unmet| unmet.entry);
        self.unmet
    }
}

/// A check whose stretch of ticks is under way.
struct Watch<'a> {
    place: usize,
    entry: &'a Expectation,
    check: &'a Check,
    /// The actor's switches, rejections or landed casts so far, whichever the check is about.
    count: i64,
    /// A trace may leave a switch's cause unknown.
    causes: Vec<Option<Cause>>,
    /// While the actor has no slot: what it was, if a trace has retired it. That takes a scan to learn.
    retired: OnceCell<Option<Arc<Actor>>>,
}

impl Watch<'_> {
    /// What is found instead, if the tick that has just run makes the check fail.
    fn fault(&mut self, events: &[Event], world: &World) -> Option<String> {
        let actor = world.id_of(&self.entry.actor).map(|id| world.actor(id));
        let is_over = world.tick() == self.entry.to;
        let switches = events.iter().filter_map(|event| match event {
            Event::Switch(switch) if Some(switch.owner) == actor.map(Actor::id) => Some(switch.cause),
            _ => None,
        });
        match self.check {
            Check::Switch(wanted) => {
                for cause in switches {
                    if !self.causes.contains(&cause) {
                        self.causes.push(cause);
                    }
                }
                // Where no switch is wanted, the first is already a failure.
                return self.fault_in_all().filter(|_| is_over || wanted.is_none());
            }
            Check::Switches(_) => self.count += switches.count() as i64,
            Check::Rejected(_) => {
                let is_refused = |event: &&Event| match event {
                    Event::Rejected { actor: Some(refused), .. } => *refused == self.entry.actor,
                    _ => false,
                };
                self.count += events.iter().filter(is_refused).count() as i64;
            }
            Check::CastsLanded(skill, _) => {
                let landed = events.iter().filter_map(|event| landed_cast(event, world));
                let own = landed.filter(|&cast| actor.is_some_and(|actor| cast == (actor.id(), skill)));
                self.count += own.count() as i64;
            }
            check => {
                // An entry with no time is about all of a latecomer's life.
                let is_due = is_over || self.entry.from > Tick(0);
                return match actor.or_else(|| self.retired.get()?.as_deref()) {
                    Some(actor) => other_state(check, world, actor),
                    None => is_due.then(|| "that it has not spawned".to_owned()),
                };
            }
        }
        is_over.then(|| self.fault_in_all())?
    }

    /// What is found instead, if the check is about its stretch as a whole, and fails should that end now.
    fn fault_in_all(&self) -> Option<String> {
        match self.check {
            Check::Switch(wanted) => {
                let fails =
                    wanted.map_or(!self.causes.is_empty(), |wanted| !self.causes.contains(&Some(wanted)));
                let words =
                    self.causes.iter().map(|cause| cause.map_or("a switch of another cause", Cause::as_str));
                fails.then(|| {
                    if self.causes.is_empty() {
                        "no switch".to_owned()
                    } else {
                        Vec::from_iter(words).join(", ")
                    }
                })
            }
            Check::Switches(bounds) | Check::Rejected(bounds) | Check::CastsLanded(_, bounds) => {
                (!bounds.contains(Milli::whole(self.count))).then(|| self.count.to_string())
            }
            _ => None,
        }
    }

    fn explanation(&self, world: &World) -> Option<Explanation> {
        let owner = world.named(self.entry.actor.clone()).filter(|actor| actor.is_owner());
        let hoped_for = match self.check {
            Check::Target(Some(target)) => world.named(target.clone()),
            _ => None,
        };
        owner.map(|owner| {
            let explanation = Explanation::of(world, owner);
            hoped_for.into_iter().fold(explanation, |explanation, other| explanation.or_why_not(world, other))
        })
    }

    fn unmet(&self, found: String, (tick, rate): (Tick, TickRate)) -> Unmet {
        let (field, expected) = wish(self.check);
        Unmet {
            entry: self.place,
            line: self.entry.line,
            actor: self.entry.actor.clone(),
            tick,
            time: rate.time_of(tick),
            field,
            expected,
            found,
            explanation: None,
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
        Check::Aura(aura, bounds) => {
            let stacks = actor.stacks(aura);
            (!bounds.contains(Milli::whole(stacks.into()))).then(|| stacks.to_string())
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
        Check::Switch(_)
        | Check::Switches(_)
        | Check::Rejected(_)
        | Check::CastsLanded(..)
        | Check::NoFinding(_) => None,
    }
}

/// The key of a check, and what it asks for.
fn wish(check: &Check) -> (String, String) {
    let (field, expected) = match check {
        Check::Threat(source, bounds) => return (format!("threat.{source}"), bounds.to_string()),
        Check::Aura(aura, bounds) => return (format!("auras.{aura}"), bounds.to_string()),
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
        Check::NoFinding(code) => ("no_finding", code.to_string()),
        Check::Rejected(bounds) => ("rejected", bounds.to_string()),
    };
    (field.to_owned(), expected)
}

/// An entry in a few words: `Guard's target: Tank, at 12s`.
pub(in crate::compare) fn wish_text(entry: &Expectation, rate: TickRate) -> String {
    let checks: Vec<_> =
        entry.checks.iter().map(wish).map(|(field, expected)| format!("{field}: {expected}")).collect();
    let [from, to] = [entry.from, entry.to].map(|tick| Clock(rate.time_of(tick)));
    let when = if entry.from == entry.to { format!("at {from}") } else { format!("from {from} to {to}") };
    format!("{}'s {}, {when}", entry.actor, checks.join(", "))
}

fn or_none(value: Option<impl fmt::Display>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}
