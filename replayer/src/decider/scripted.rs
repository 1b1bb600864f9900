//! A scenario as facts for a user's AI.
//!
//! The core runs the scenario without deciding anything: it keeps hit points, walks, casts and auras.
//! What takes effect is told in the words of a trace.

use std::collections::BTreeMap;
use std::io;

use aggro_core::event::LifeChange;
use aggro_core::{
    Action, Actor, ActorId, Command, Event, Fight, Flow, Measure, Milli, Name, Position, Seconds, Step,
    ThreatSettings, World,
};
use aggro_recorder::import::{self, TraceTime};
use aggro_recorder::source::{Overrides, Scenario};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::facts::{FactsWriter, Role, SCRIPTED_TAG};
use super::{Facts, RunError};
use crate::describe::EventView;
use crate::diagnose::follow::Details;

pub(super) fn facts(scenario: &Scenario, tags: &BTreeMap<String, String>) -> Result<Facts, RunError> {
    let (setup, mut script) = (scenario.setup(), scenario.script());
    let mut fight = Fight::new(setup.clone())?.without_decisions();
    let mut teller = Teller::new(fight.world().clone())?;
    while scenario.goes_on(&fight) {
        teller.tick(fight.step(script.due(fight.next_tick())))?;
    }

    let mut options = import::Options::default();
    options.overrides = Overrides::default().set(format!("tick_rate={}", setup.rules.tick_rate.per_second()));
    (options.name, options.start, options.tags) =
        (setup.name.clone(), Some(TraceTime::default()), tags.clone());
    options.tags.insert(SCRIPTED_TAG.0.to_owned(), SCRIPTED_TAG.1.to_owned());
    Ok(teller.facts.finish(options)?)
}

/// Tells a fight's events as facts.
struct Teller {
    facts: FactsWriter,
    /// The world as of the last event told, since a tick can hold an actor's death and its next life.
    world: World,
    /// Where each actor was last said to be.
    positions: FxHashMap<ActorId, Position>,
    /// The rules of the whole fight, and of each actor that has had others.
    rules: Value,
    own_rules: FxHashMap<Name, Value>,
}

impl Teller {
    fn new(world: World) -> io::Result<Self> {
        let rules = rules(&world, &world.rules().threat, None);
        let (positions, own_rules) = Default::default();
        let mut teller =
            Self { facts: FactsWriter::new(), world, positions, rules: rules.clone(), own_rules };
        teller.tell("rules", rules)?;
        for place in 0..teller.world.actors().len() {
            // A scenario that starts in mid-fight has actors already.
            teller.tell_life(teller.world.actors()[place].id())?;
        }
        Ok(teller)
    }

    fn tick(&mut self, step: &Step) -> io::Result<()> {
        let (walkers, before) =
            (self.world.actors().iter().filter(|actor| actor.leg().is_some()), self.world.battle_tick());
        let walkers: Vec<_> = walkers.map(Actor::id).collect();
        self.world.advance_to(step.tick);
        let has_stood_still = self.world.flow() != Flow::Battle && self.world.battle_tick() == before;
        walkers.into_iter().try_for_each(|walker| self.tell_position(walker))?;
        for (place, event) in step.events.iter().enumerate() {
            self.world.apply(&mut event.clone()).map_err(io::Error::other)?;
            self.tell_event(event, Details::of(&step.events[place..]))?;
        }
        let dt = if has_stood_still { Seconds::ZERO } else { self.world.rules().tick_rate.duration_of(1) };
        self.tell("think", json!({ "dt": dt }))
    }

    fn tell_event(&mut self, event: &Event, details: Details<'_>) -> io::Result<()> {
        match *event {
            Event::Spawn { actor, .. }
            | Event::Life { actor, change: LifeChange::Revive | LifeChange::Join } => self.tell_life(actor),
            Event::Life { actor, change: LifeChange::Despawn } => {
                self.tell("leave", json!({ "actor": self.world.actor(actor).name() }))
            }
            Event::Place { actor, .. } | Event::Walk { actor, .. } | Event::Stop { actor } => {
                self.tell_position(actor)
            }
            Event::Command(ref command) => self.tell_command(command),
            Event::Tuned(_) => self.tell_changed_rules(),
            // These took no effect, or are what aggro's rules made of the facts.
            Event::Taunt { ignored: Some(_), .. }
            | Event::CastFailed { .. }
            | Event::Foreign { .. }
            | Event::Threat(_)
            | Event::Gain { .. }
            | Event::Picked { .. }
            | Event::NodeNoted { .. }
            | Event::Switch(_)
            | Event::State { .. }
            | Event::Leash { .. }
            | Event::TreeDefined { .. }
            | Event::TreeTicked(_) => Ok(()),
            _ => {
                let view = EventView::new(event, &self.world);
                let (kind, mut fields) = (view.kind().to_owned(), json!(view));
                if let Some(fields) = fields.as_object_mut() {
                    // A flinch is how aggro's trees take a hit.
                    fields.retain(|key, _| !["tick", "time", "kind", "flinch"].contains(&key.as_str()));
                    fields.extend(details.fields());
                }
                self.tell(&kind, fields)
            }
        }
    }

    /// The commands that only the AI can carry out.
    fn tell_command(&mut self, command: &Command) -> io::Result<()> {
        let (source, target) = (&command.actor, command.targets.names().first());
        match command.action {
            Action::Threat { amount, duration } => {
                let mut fields = json!({ "source": source, "target": target, "amount": amount });
                duration.into_iter().for_each(|duration| fields["duration"] = json!(duration));
                self.tell("add_threat", fields)
            }
            Action::ScaleThreat { factor } => {
                self.tell("scale_threat", json!({ "source": source, "target": target, "factor": factor }))
            }
            Action::Wipe => self.tell("wipe", json!({ "actor": source })),
            _ => Ok(()),
        }
    }

    /// A `spawn` makes an actor new, so whatever a revived or returning one has kept is told again.
    fn tell_life(&mut self, id: ActorId) -> io::Result<()> {
        let (world, actor) = (&self.world, self.world.actor(id));
        let (name, spec) = (actor.name(), actor.spec());
        let mut spawn =
            json!({ "actor": name, "team": spec.team, "hp": actor.max_hp(), "position": actor.position() });
        if actor.is_owner() {
            (spawn["owner"], spawn["selector"]) = (true.into(), selector(world, Some(actor)).into());
        }
        if spec.threat_factor != Milli::ONE {
            spawn["threat_factor"] = json!(spec.threat_factor);
        }
        let mut lines = vec![("spawn", spawn)];
        lines.extend(
            changed_rules(&mut self.own_rules, &self.rules, world, actor).map(|rules| ("rules", rules)),
        );
        if actor.is_dead() {
            lines.push(("death", json!({ "actor": name })));
        } else if actor.hp() != actor.max_hp() {
            lines.push(("hp", json!({ "actor": name, "hp": actor.hp() })));
        }
        if actor.hidden_since().is_some() {
            lines.push(("hide", json!({ "actor": name })));
        } else if actor.spawned() < world.tick() {
            let unseeing = world.actors().iter().filter(|owner| actor.hidden_from(owner).is_some());
            lines.extend(unseeing.map(|owner| ("hide", json!({ "actor": name, "target": owner.name() }))));
        }
        lines.extend((!actor.is_present()).then(|| ("leave", json!({ "actor": name }))));

        self.positions.extend(actor.position().map(|position| (id, position)));
        lines.into_iter().try_for_each(|(kind, fields)| self.tell(kind, fields))
    }

    fn tell_changed_rules(&mut self) -> io::Result<()> {
        self.rules = rules(&self.world, &self.world.rules().threat, None);
        self.tell("rules", self.rules.clone())?;
        let own = |actor| changed_rules(&mut self.own_rules, &self.rules, &self.world, actor);
        let lines: Vec<_> = self.world.actors().iter().filter_map(own).collect();
        lines.into_iter().try_for_each(|line| self.tell("rules", line))
    }

    fn tell_position(&mut self, id: ActorId) -> io::Result<()> {
        let actor = self.world.actor(id);
        match actor.position().filter(|&position| self.positions.insert(id, position) != Some(position)) {
            Some(position) => self.tell("place", json!({ "actor": actor.name(), "position": position })),
            None => Ok(()),
        }
    }

    fn tell(&mut self, kind: &str, fields: Value) -> io::Result<()> {
        let time = json!(self.world.rules().tick_rate.time_of(self.world.tick()));
        let line = joined(json!({ "time": time, "kind": kind }), fields);
        // A rejection is recorded for the designer, and is nothing that the AI could have seen.
        let role = if kind == "rejected" { Role::Withheld } else { Role::Fact };
        self.facts.push(role, &time.to_string(), &line.to_string())
    }
}

/// An actor's own `rules` line, if its rules are not those that it was `told`, or else those of `all`.
fn changed_rules(
    told: &mut FxHashMap<Name, Value>,
    all: &Value,
    world: &World,
    actor: &Actor,
) -> Option<Value> {
    let rules = rules(world, actor.settings(), Some(actor));
    (rules != *told.get(actor.name()).unwrap_or(all)).then(|| {
        told.insert(actor.name().clone(), rules.clone());
        joined(json!({ "actor": actor.name() }), rules)
    })
}

/// The fields of a `rules` line. It is always whole, so that a harness need not keep the earlier ones.
fn rules(world: &World, settings: &ThreatSettings, actor: Option<&Actor>) -> Value {
    let threat = settings.entries().into_iter().map(|(key, text)| (key, text.parse().unwrap_or(Value::Null)));
    let own = world.declared(None).unwrap_or_default();
    let interval = world.rules().ai.interval.max(world.rules().tick_rate.duration_of(1));
    let others = json!({
        "selector": selector(world, actor),
        "think_interval": own.think_interval.unwrap_or(interval),
        "taunt_forces": own.taunt_forces.unwrap_or(true),
        "threat_factor": actor.map_or(Milli::ONE, |actor| actor.spec().threat_factor),
    });
    joined(threat.collect(), others)
}

/// The selector that the user's AI has declared takes the place of the usual one.
fn selector<'w>(world: &'w World, actor: Option<&'w Actor>) -> &'w str {
    let usual = Measure::Threat.as_str();
    let own = actor.and_then(|actor| actor.spec().selector.as_deref()).filter(|&own| own != usual);
    own.or_else(|| world.rules().declared.as_ref()?.selector.as_deref()).unwrap_or(usual)
}

fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}
