//! Who is an owner in a trace, which must be known before its first actor spawns under our rules.

use aggro_core::{Actor, ActorSpec, Measure, Milli, Name};
use rustc_hash::FxHashSet;

use super::EstimateError;
use crate::diagnose::ScanError;
use crate::rules::Rulebook;
use crate::survey::{Scope, Survey};
use crate::timeline::Timeline;

pub(super) struct Roles {
    /// Those with a logged table or target, and those who are taunted.
    owners: FxHashSet<Name>,
    owners_teams: FxHashSet<Name>,
    pub(super) has_positions: bool,
}

impl Roles {
    pub(super) fn of(trace: &Timeline) -> Result<Self, EstimateError> {
        let survey =
            match Survey::of(trace, trace.first_tick()..=trace.last_tick(), Scope::default(), &mut ()) {
                Ok((survey, integrity)) if integrity.gaps.is_empty() => survey,
                Err(ScanError::Read(error)) => return Err(error.into()),
                _ => return Err(EstimateError::Incomplete),
            };
        let owners = || survey.histories().filter(|it| it.has_target || it.was_taunted || it.has_threat());
        Ok(Self {
            owners: owners().map(|owner| owner.name.clone()).collect(),
            owners_teams: owners().filter_map(|owner| owner.team.clone()).collect(),
            has_positions: !survey.lacks_positions,
        })
    }

    /// `actor` as our rules need it: with a team, hit points and a position.
    pub(super) fn complete(&self, actor: &Actor, rules: &Rulebook) -> ActorSpec {
        let (logged, is_owner) = (actor.spec(), self.is_owner(actor.spec()));
        // With no team given, an owner counts whoever strikes it as an enemy, and the rest are allies.
        let team = logged.team.clone().unwrap_or_else(|| {
            if is_owner { format!("(side of {})", logged.name).into() } else { "(others)".into() }
        });
        let mut spec = ActorSpec::new(&logged.name, team);
        spec.hp = Some(actor.max_hp().unwrap_or(1).max(1));
        spec.position = Some(actor.position().filter(|_| self.has_positions).unwrap_or_default());
        (spec.threat, spec.threat_factor) =
            (logged.threat.clone(), rules.threat_factor().unwrap_or(Milli::ONE));
        spec.selector = is_owner.then(|| rules.measure().unwrap_or(Measure::Threat).as_str().into());
        spec
    }

    /// An owner's team mates are owners too, though they may die before they choose. If the trace
    /// shows no owner at all, everyone is one.
    fn is_owner(&self, spec: &ActorSpec) -> bool {
        self.owners.is_empty()
            || self.owners.contains(&spec.name)
            || spec.team.as_ref().is_some_and(|team| self.owners_teams.contains(team))
    }
}
