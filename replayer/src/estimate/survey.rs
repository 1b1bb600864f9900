//! What must be known of a whole trace before its first actor can spawn under our rules.

use aggro_core::event::{Switch, ThreatChange};
use aggro_core::{Actor, ActorSpec, Event, Measure, Name, World};
use rustc_hash::FxHashSet;

use super::EstimateError;
use crate::timeline::{Item, Timeline};

#[derive(Default)]
pub(super) struct Survey {
    /// Those with a logged table or target, and those who are taunted.
    owners: FxHashSet<Name>,
    owners_teams: FxHashSet<Name>,
    fights_without_position: bool,
}

impl Survey {
    pub(super) fn of(trace: &Timeline) -> Result<Self, EstimateError> {
        let (mut survey, mut cursor) = (Self::default(), trace.cursor(..)?);
        while let Some(item) = cursor.next()? {
            match item {
                Item::Step(step) => step.events.iter().for_each(|event| survey.note(event, step.world)),
                Item::Keyframe(_) => {}
                Item::Gap(_) => return Err(EstimateError::Incomplete),
            }
        }
        Ok(survey)
    }

    pub(super) fn has_positions(&self) -> bool {
        !self.fights_without_position
    }

    /// `actor` as our rules need it: with a team, hit points and a position.
    pub(super) fn complete(&self, actor: &Actor) -> ActorSpec {
        let (logged, is_owner) = (actor.spec(), self.is_owner(actor.spec()));
        // With no team given, an owner counts whoever strikes it as an enemy, and the rest are allies.
        let team = logged.team.clone().unwrap_or_else(|| {
            if is_owner { format!("(side of {})", logged.name).into() } else { "(others)".into() }
        });
        let mut spec = ActorSpec::new(&logged.name, team);
        spec.hp = Some(actor.max_hp().unwrap_or(1).max(1));
        spec.position = Some(actor.position().filter(|_| self.has_positions()).unwrap_or_default());
        spec.threat_factor = logged.threat_factor;
        spec.selector = is_owner.then(|| Measure::of(logged).unwrap_or(Measure::Threat).as_str().into());
        spec
    }

    /// An owner's team mates are owners too, though they may die before they choose. If the trace
    /// shows no owner at all, everyone is one.
    fn is_owner(&self, spec: &ActorSpec) -> bool {
        self.owners.is_empty()
            || self.owners.contains(&spec.name)
            || spec.team.as_ref().is_some_and(|team| self.owners_teams.contains(team))
    }

    fn note(&mut self, event: &Event, world: &World) {
        match *event {
            Event::Threat(ThreatChange { owner, .. })
            | Event::Switch(Switch { owner, .. })
            | Event::Taunt { target: owner, ignored: None, .. } => {
                let owner = world.actor(owner).spec();
                self.owners.insert(owner.name.clone());
                self.owners_teams.extend(owner.team.clone());
            }
            Event::Damage { .. } | Event::Heal { .. } | Event::Control { .. } => {}
            _ => return,
        }
        self.fights_without_position |= event.actor_ids().any(|id| world.actor(id).position().is_none());
    }
}
