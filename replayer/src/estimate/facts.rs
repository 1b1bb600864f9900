//! A trace's facts as commands.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use aggro_core::event::{AuraEnd, Cause, LifeChange, Logged, Switch, ThreatReason};
use aggro_core::{Action, ActorId, Amount, Command, Event, Flow, Milli, Name, Seconds, Tick, World};
use aggro_recorder::source::SourceError;

use super::auras::Auras;
use super::roles::Roles;
use crate::compare::Plan;
use crate::diagnose::follow::Details;
use crate::rules::{KnownRules, milli};

/// How long the dead stay in the fight. Every actor in it costs time on every tick.
const CORPSE_TIME: Seconds = Seconds::from_millis(10_000);

pub(super) struct Facts {
    roles: Roles,
    auras: Auras,
    known: Arc<KnownRules>,
    /// The commands of the next tick.
    commands: Vec<Command>,
    walkers: BTreeSet<ActorId>,
    /// When each is to despawn, soonest first.
    corpses: VecDeque<(Tick, Name)>,
}

impl Facts {
    pub(super) fn new(roles: Roles, auras: Auras, known: Arc<KnownRules>) -> Self {
        Self { roles, auras, known, commands: Vec::new(), walkers: BTreeSet::new(), corpses: VecDeque::new() }
    }

    pub(super) fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Adds the facts among one tick's `events`, after which the trace's world is `game`.
    pub(super) fn add(
        &mut self,
        events: &[Event],
        game: &World,
        plan: Option<&Plan>,
    ) -> Result<(), SourceError> {
        for (place, event) in events.iter().enumerate().filter(|&(place, _)| !Logged::restores(events, place))
        {
            let mut command = self.command_for(event, Details::of(&events[place..]), game);
            if let Some((plan, command)) = plan.zip(command.as_mut()) {
                plan.edit(command)?;
            }
            self.commands.extend(command);
            match *event {
                // A fight that is over refuses spawns, which a game makes as it loads the next.
                Event::Flow(flow) if flow.is_over() => {
                    self.commands.push(Command::anonymous(Action::Flow(Flow::Paused)));
                }
                Event::Place { actor, .. } | Event::Walk { actor, .. } if self.roles.has_positions() => {
                    self.walkers.insert(actor);
                }
                Event::AuraEnded { holder, ref aura, reason: AuraEnd::Dispelled, .. } => {
                    let dispel = |aura: &Name| {
                        Command::new(game.actor(holder).name(), Action::Dispel { aura: aura.clone() })
                    };
                    self.commands.extend(self.auras.names_of(aura).map(dispel));
                }
                _ => {}
            }
        }
        self.walkers.retain(|&id| {
            let actor = game.actor(id);
            self.commands
                .extend(actor.position().map(|position| Command::new(actor.name(), Action::Place(position))));
            actor.leg().is_some()
        });
        Ok(())
    }

    /// Starts on the tick after the one that left our world as `ours`.
    pub(super) fn start_next_tick(&mut self, ours: &World) {
        let wait = ours.rules().tick_rate.ticks_in(CORPSE_TIME);
        let deaths = self.commands.drain(..).filter(|command| command.action == Action::Kill);
        self.corpses.extend(deaths.filter_map(|death| Some((ours.tick().after(wait), death.actor?))));
        while self.corpses.front().is_some_and(|&(due, _)| due <= ours.tick()) {
            let corpse = self.corpses.pop_front().and_then(|(_, name)| ours.named(name));
            let corpse =
                corpse.filter(|actor| actor.is_dead() && actor.life_changed().after(wait) <= ours.tick());
            self.commands.extend(corpse.map(|actor| Command::new(actor.name(), Action::Despawn)));
        }
    }

    fn command_for(&mut self, event: &Event, details: Details<'_>, game: &World) -> Option<Command> {
        let name = |id: ActorId| game.actor(id).name();
        let by = |actor: Option<ActorId>, action| match actor {
            Some(actor) => Command::new(name(actor), action),
            None => Command::anonymous(action),
        };
        let duration = |ticks| game.rules().tick_rate.duration_of(ticks);
        let factor = || details.number("threat_factor").filter(|&it| it >= 0.0).map_or(Milli::ONE, milli);
        let rules = |id| self.known.of(game, game.actor(id));
        let (actor, action, target) = match *event {
            Event::Spawn { actor, .. } | Event::Life { actor, change: LifeChange::Revive } => {
                return Some(Command::spawn(self.roles.complete(game.actor(actor), &rules(actor))));
            }
            Event::Life { actor, change } => (Some(actor), life_action(change)?, None),
            Event::Hp { actor, hp } if hp > 0 => (Some(actor), Action::SetHp(hp), None),
            Event::Damage { source, target, amount, ref label, .. } => (
                source,
                Action::Damage {
                    amount: Amount::exactly(amount),
                    threat_factor: factor(),
                    label: label.clone(),
                },
                Some(target),
            ),
            Event::Heal { source, target, amount, ref label, .. } => (
                source,
                Action::Heal {
                    amount: Amount::exactly(amount),
                    threat_factor: factor(),
                    label: label.clone(),
                },
                Some(target),
            ),
            Event::Control { source, target, span } => {
                (Some(source), Action::Control { duration: duration(span.ticks()) }, Some(target))
            }
            Event::Taunt { source, target, until, ignored: None }
                if rules(target).taunt_forces() != Some(false) =>
            {
                // A taunt of the usual length follows the setting, so that it can be tried out.
                let (owner, ticks) = (game.actor(target), until.since(game.battle_tick()));
                let usual = rules(target).taunt_duration().unwrap_or(owner.settings().taunt_duration);
                let is_assumed =
                    game.taunts(owner).any(|taunt| taunt.source == source && game.is_assumed(owner, taunt));
                let is_usual = is_assumed || ticks == game.rules().tick_rate.ticks_in(usual);
                (Some(source), Action::Taunt { duration: (!is_usual).then(|| duration(ticks)) }, Some(target))
            }
            // Where a taunt only adds threat, nothing but the logged line says how much.
            Event::Threat(ref change)
                if change.reason == ThreatReason::Taunt
                    && rules(change.owner).taunt_forces() == Some(false) =>
            {
                (
                    Some(change.source),
                    Action::Threat { amount: change.ledger.delta(), duration: None },
                    Some(change.owner),
                )
            }
            Event::Aura { holder, caster, ref aura, until, .. } => {
                let duration = until.map(|until| duration(until.since(game.battle_tick())));
                (
                    Some(caster),
                    Action::Aura { aura: self.auras.name_of(aura)?.clone(), duration },
                    Some(holder),
                )
            }
            Event::Transfer { source, target, share } => {
                (Some(source), Action::Transfer { share }, Some(target))
            }
            Event::Hidden { actor, from, hidden } => {
                (Some(actor), if hidden { Action::Hide } else { Action::Reveal }, from)
            }
            Event::Switch(Switch { owner, cause: Some(Cause::Reset), .. })
                if game.actor(owner).is_active() =>
            {
                (Some(owner), Action::Wipe, None)
            }
            Event::Foreign { kind: Some(ref kind), ref fields } if kind == "reset" => {
                let fields: serde_json::Value = serde_json::from_str(fields).ok()?;
                return Some(Command::new(fields["actor"].as_str()?, Action::Wipe));
            }
            Event::Flow(flow) => (None, Action::Flow(flow), None),
            Event::Mark { actor, ref label } => (actor, Action::Mark(label.clone()), None),
            _ => return None,
        };
        Some(target.into_iter().fold(by(actor, action), |command, target| command.on(name(target))))
    }
}

fn life_action(change: LifeChange) -> Option<Action> {
    match change {
        LifeChange::Death => Some(Action::Kill),
        LifeChange::Leave => Some(Action::Leave),
        LifeChange::Join => Some(Action::Join),
        LifeChange::Despawn => Some(Action::Despawn),
        _ => None,
    }
}
