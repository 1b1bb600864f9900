//! Who is an owner in a trace, which must be known before its first actor spawns under our rules.

use aggro_core::event::{Switch, ThreatChange};
use aggro_core::{Actor, ActorSpec, Event, Measure, Milli, Name, World};
use aggro_recorder::archive::Archive;
use rustc_hash::FxHashSet;

use super::EstimateError;
use crate::diagnose::ScanError;
use crate::diagnose::follow::{Observer, follow};
use crate::rules::Rulebook;
use crate::timeline::Timeline;

/// An owner is one with a logged table or target, or one who is taunted.
#[derive(Default)]
pub(super) struct Roles {
    owners: Archive<()>,
    owners_teams: FxHashSet<Name>,
    /// For each slot, the last of the owners that had it.
    last_in_slot: Vec<Option<Name>>,
    /// Whether someone fought whose position is not known.
    lacks_positions: bool,
}

impl Observer for Roles {
    fn resume(&mut self, world: &World) {
        let is_engaged = |actor: &&Actor| world.table(actor).entries().len() > 0 || actor.target().is_some();
        world.actors().iter().filter(is_engaged).for_each(|owner| self.add_owner(owner));
    }

    fn event(&mut self, event: &Event, world: &World) {
        match *event {
            Event::Threat(ThreatChange { owner, .. })
            | Event::Switch(Switch { owner, .. })
            | Event::Taunt { target: owner, ignored: None, .. } => self.add_owner(world.actor(owner)),
            Event::Damage { .. } | Event::Heal { .. } | Event::Control { .. } => {}
            _ => return,
        }
        self.lacks_positions |= event.actor_ids().any(|id| world.actor(id).position().is_none());
    }
}

impl Roles {
    pub(super) fn of(trace: &Timeline) -> Result<Self, EstimateError> {
        match follow(trace, trace.first_tick()..=trace.last_tick(), &mut (), Self::default()) {
            Ok((roles, integrity)) if integrity.gaps.is_empty() => Ok(roles),
            Err(ScanError::Read(error)) => Err(error.into()),
            _ => Err(EstimateError::Incomplete),
        }
    }

    pub(super) fn has_positions(&self) -> bool {
        !self.lacks_positions
    }

    fn add_owner(&mut self, owner: &Actor) {
        let slot = owner.id().index();
        self.last_in_slot.resize(self.last_in_slot.len().max(slot + 1), None);
        let is_new = self.last_in_slot[slot].replace(owner.name().clone()).as_ref() != Some(owner.name());
        if is_new && !self.owners.contains(owner.name()) {
            self.owners.put(&[owner.name()], &());
            self.owners_teams.extend(owner.team().cloned());
        }
    }

    /// `actor` as our rules need it: with a team, hit points and a position.
    pub(super) fn complete(&mut self, actor: &Actor, rules: &Rulebook) -> ActorSpec {
        let (logged, is_owner) = (actor.spec(), self.is_owner(actor.spec()));
        // With no team given, an owner counts whoever strikes it as an enemy, and the rest are allies.
        let team = logged.team.clone().unwrap_or_else(|| {
            if is_owner { format!("(side of {})", logged.name).into() } else { "(others)".into() }
        });
        let mut spec = ActorSpec::new(&logged.name, team);
        spec.hp = Some(actor.max_hp().unwrap_or(1).max(1));
        spec.position = Some(actor.position().filter(|_| self.has_positions()).unwrap_or_default());
        (spec.threat, spec.threat_factor) =
            (logged.threat.clone(), rules.threat_factor().unwrap_or(Milli::ONE));
        spec.selector = is_owner.then(|| rules.measure().unwrap_or(Measure::Threat).as_str().into());
        spec
    }

    /// An owner's team mates are owners too, though they may die before they choose. If the trace
    /// shows no owner at all, everyone is one.
    fn is_owner(&mut self, spec: &ActorSpec) -> bool {
        self.last_in_slot.is_empty()
            || spec.team.as_ref().is_some_and(|team| self.owners_teams.contains(team))
            || self.owners.contains(&spec.name)
    }
}
