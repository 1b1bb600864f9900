//! Lives, and what their ends imply.
//!
//! One who dies or leaves loses its table and its target, and drops off every table. Whatever of
//! that the game does not log is added at the end of the tick. Others' targets are left alone: one
//! that stays on a corpse is a fault to be found.

use std::sync::Arc;

use aggro_core::event::{Cause, LifeChange, Logged, Switch, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::world::{Entry, Presence};
use aggro_core::{ActorId, ActorSpec, Event, Flow, Name};

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::values::{Mention, Quantity};

impl Fold {
    pub(super) fn spawn(&mut self, fields: &Fields) -> Read<()> {
        let (mention, given) = (fields.need::<Mention>("actor")?, fields.get::<Mention>("name")?);
        let former = self.find(&mention);
        let mut spec = ActorSpec::unknown(self.name_for(&mention, given.as_ref(), former));
        spec.team = fields.get("team")?;
        spec.position = fields.get("position")?;
        spec.tree = fields.get_if_ours("tree");
        spec.selector = fields.get_if_ours("selector");
        spec.speed = fields.get_if_ours("speed").map_or(spec.speed, |Quantity(speed)| speed);
        spec.threat_factor =
            fields.get_if_ours("threat_factor").map_or(spec.threat_factor, |Quantity(factor)| factor);
        spec.hp = fields.get("hp")?.map(|Quantity(hp)| self.whole(hp));
        spec.master = fields.get_if_ours("master").map(|master| self.name_of(master));
        spec.leash = fields.get_if_ours("leash").map(|Quantity(leash)| leash);

        // An actor that was mentioned by its id before it had a name is the one that gets the name.
        let is_new_name = self.world.id_of(&spec.name).is_none();
        let is_nameless = |&former: &ActorId| {
            self.roster.game_id(former).is_none()
                && self.world.actor(former).presence() != Presence::Despawned
        };
        let nameless = former.filter(|former| is_new_name && is_nameless(former));
        let actor = nameless.map_or_else(|| self.slot_for(&spec.name), Ok)?;
        if let Some(former) = former.filter(|&former| former != actor) {
            // A pooled id has come back under another name.
            self.emit(Event::Life { actor: former, change: LifeChange::Despawn });
            self.departed.push(former);
        }
        if nameless.is_some() || !is_new_name {
            spec.team = spec.team.or_else(|| self.world.actor(actor).spec().team.clone());
            self.withdraw(actor);
            self.drop_target(actor);
        }
        self.roster.enrol(&self.world, actor, &spec.name);
        if nameless.is_some() {
            self.roster.count_as_known();
        }
        if spec.name != mention.0 {
            self.roster.bind(&mention.0, actor);
        }
        spec.game_id = match self.roster.game_id(actor) {
            Some(bound) => {
                fields.set_aside("game_id");
                Some(bound.clone())
            }
            // Aggro's export calls actors by name, and gives the id beside that.
            None => fields.get_if_ours("game_id"),
        };
        self.emit_line(Event::Spawn { actor, spec: Arc::new(spec) }, fields);
        if is_new_name {
            self.declare_given(actor);
        }
        Ok(())
    }

    /// A second `Wolf`, with the id 18, is `Wolf #18`.
    fn name_for(&mut self, mention: &Mention, given: Option<&Mention>, former: Option<ActorId>) -> Name {
        let former_name = former.map(|former| self.world.actor(former).name());
        let Some(Mention(given)) = given else { return former_name.unwrap_or(&mention.0).clone() };
        let mut is_anothers = |name: &Name| {
            // The holder of the name may have been retired.
            self.find(&Mention(name.clone()));
            self.world
                .id_of(name)
                .is_some_and(|holder| Some(holder) != former && self.roster.game_id(holder).is_some())
        };
        let mut name = given.clone();
        while is_anothers(&name) {
            name = format!("{name} #{}", mention.0).into();
        }
        name
    }

    pub(super) fn death(&mut self, fields: &Fields) -> Read<()> {
        self.end_life(fields, LifeChange::Death)
    }

    pub(super) fn leave(&mut self, fields: &Fields) -> Read<()> {
        self.end_life(fields, LifeChange::Leave)
    }

    pub(super) fn despawn(&mut self, fields: &Fields) -> Read<()> {
        self.end_life(fields, LifeChange::Despawn)
    }

    pub(super) fn revive(&mut self, fields: &Fields) -> Read<()> {
        self.resume_life(fields, LifeChange::Revive)
    }

    pub(super) fn join(&mut self, fields: &Fields) -> Read<()> {
        self.resume_life(fields, LifeChange::Join)
    }

    pub(super) fn reset(&mut self, fields: &Fields) -> Read<()> {
        let owner = self.actor(&fields.need("actor")?)?;
        let mut kept = serde_json::Map::new();
        kept.insert("actor".to_owned(), self.world.actor(owner).name().as_str().into());
        let kept = serde_json::Value::Object(kept).to_string().into();
        let event = Event::Foreign { kind: Some("reset".into()), fields: kept };
        self.emit_detailed(event, [Logged::Reset { actor: owner }], fields);
        self.clear_table(owner);
        self.reset.insert(owner);
        Ok(())
    }

    pub(super) fn flow(&mut self, fields: &Fields) -> Read<()> {
        let flow: Flow = fields.need("state")?;
        let ends_fight = flow.is_over() && !self.world.flow().is_over();
        self.emit_line(Event::Flow(flow), fields);
        if ends_fight {
            let owners = self.world.actors().iter().filter(|actor| actor.is_owner());
            self.reset.extend(owners.map(aggro_core::Actor::id));
        }
        Ok(())
    }

    /// Adds what this tick's deaths, leavings and resets imply, and the game has not logged.
    pub(super) fn settle_departures(&mut self) {
        if self.world.flow() != Flow::Paused {
            let is_gone = |&owner: &ActorId| !self.world.actor(owner).is_active();
            self.reset.extend(std::mem::take(&mut self.lingering).into_iter().filter(is_gone));
        }
        for actor in std::mem::take(&mut self.departed) {
            if self.world.actor(actor).is_active() {
                continue;
            }
            self.withdraw(actor);
            self.slots.note_departure(actor, self.tick());
            // A game that logs its ticks and its causes, as aggro does, drops the target on its next tick.
            let last = self.world.actor(actor).last_switch().map(|last| &last.switch);
            if self.has_own_ticks && last.is_some_and(|last| last.cause.is_some() && !last.inferred) {
                self.lingering.push(actor);
            } else {
                self.reset.insert(actor);
            }
        }
        for owner in std::mem::take(&mut self.reset) {
            if self.world.flow().is_over() {
                self.clear_table(owner);
            }
            self.drop_target(owner);
        }
    }

    fn end_life(&mut self, fields: &Fields, change: LifeChange) -> Read<()> {
        let actor = self.actor(&fields.need("actor")?)?;
        self.emit_line(Event::Life { actor, change }, fields);
        self.departed.push(actor);
        Ok(())
    }

    fn resume_life(&mut self, fields: &Fields, change: LifeChange) -> Read<()> {
        let actor = self.actor(&fields.need("actor")?)?;
        if !self.world.actor(actor).is_active() {
            self.withdraw(actor);
        }
        self.emit_line(Event::Life { actor, change }, fields);
        Ok(())
    }

    /// Ends an actor's auras, empties its table, and takes it off the others'.
    fn withdraw(&mut self, actor: ActorId) {
        self.emit_all(self.world.auras_lost_with(actor));
        self.clear_table(actor);
        let reason = if self.world.actor(actor).is_dead() { ThreatReason::Died } else { ThreatReason::Left };
        while let Some(&owner) = self.world.listed_by(actor).first() {
            self.emit(Event::Threat(ThreatChange::new(owner, actor, reason, ThreatOp::Remove)));
        }
    }

    fn clear_table(&mut self, owner: ActorId) {
        let sources: Vec<_> =
            self.world.table(self.world.actor(owner)).entries().map(Entry::source).collect();
        for source in sources {
            self.emit(Event::Threat(ThreatChange::new(owner, source, ThreatReason::Reset, ThreatOp::Remove)));
        }
    }

    fn drop_target(&mut self, owner: ActorId) {
        let Some(from) = self.world.actor(owner).target() else { return };
        let (from, cause) = (Some(from), Some(Cause::Reset));
        self.emit(Event::Switch(Switch {
            owner,
            from,
            to: None,
            cause,
            inferred: true,
            comparison: None,
            tip: None,
        }));
    }
}
