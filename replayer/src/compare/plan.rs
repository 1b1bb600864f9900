//! Laying `--set` and its kin over a recording, whose actors may spawn by command.

use std::sync::Arc;

use aggro_core::{Action, ActorSpec, Authority, Command, Event, Name, Setup};
use aggro_recorder::source::{Overrides, Problem, SourceError};

use crate::timeline::{Item, ReadError, Timeline};

/// Makes the [`Plan`]s of one recording.
#[derive(Clone, Debug)]
pub struct Planner {
    /// The recorded setup, with the `respawned` actors that it lacks at the end of its roster.
    setup: Arc<Setup>,
    roster: usize,
    /// The actors that an assignment may mean, and that a command spawns.
    respawned: Vec<Name>,
}

/// A changed setup, and the same change for the actors that commands spawn.
#[derive(Clone, Debug)]
pub struct Plan {
    planner: Planner,
    overrides: Overrides,
    setup: Setup,
}

impl Planner {
    /// `assignments` are the `KEY=VALUE` texts that the plans will be made of.
    pub fn new(timeline: &Timeline, assignments: &[String]) -> Result<Self, ReadError> {
        let (mut setup, mut respawned) = (timeline.setup().clone(), Vec::new());
        let roster = setup.actors.len();
        let keys = assignments.iter().map(|assignment| assignment.to_lowercase());
        let keys: Vec<_> = keys.filter(|key| key.trim_start().starts_with("actors")).collect();
        let mut cursor = timeline.cursor(..)?;
        while !keys.is_empty()
            && let Some(item) = cursor.next()?
        {
            let Item::Step(step) = item else { continue };
            for event in step.events {
                if let Some(spec) = spawned(event, timeline.setup().rules.authority)
                    && !respawned.contains(&spec.name)
                    && keys.iter().any(|key| key.contains(&spec.name.to_lowercase()))
                {
                    respawned.push(spec.name.clone());
                    if setup.actors.iter().all(|actor| actor.name != spec.name) {
                        setup.actors.push(Arc::unwrap_or_clone(spec));
                    }
                }
            }
        }
        Ok(Self { setup: Arc::new(setup), roster, respawned })
    }

    /// Checks a change, and gives its warnings too.
    pub fn plan(&self, overrides: Overrides) -> Result<(Plan, Vec<Problem>), SourceError> {
        let mut setup = Setup::clone(&self.setup);
        let warnings = overrides.apply(&mut setup)?;
        let latecomers = &self.setup.actors[self.roster..];
        setup.actors.retain(|actor| latecomers.iter().all(|latecomer| latecomer.name != actor.name));
        Ok((Plan { planner: self.clone(), overrides, setup }, warnings))
    }
}

/// The actor that `event` brings in. A trace may leave out what a setup needs, so a bare actor of
/// that name stands in.
fn spawned(event: &Event, authority: Authority) -> Option<Arc<ActorSpec>> {
    match event {
        Event::Command(Command { action: Action::Spawn(spec), .. }) => Some(Arc::clone(spec)),
        Event::Spawn { spec, .. } if authority == Authority::Trace => {
            Some(Arc::new(ActorSpec::new(&spec.name, "unknown")))
        }
        _ => None,
    }
}

impl Plan {
    /// What the changed fight starts from.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Changes a spawn as the setup was changed. Each life keeps what the change does not name.
    pub(crate) fn edit(&self, command: &mut Command) -> Result<(), SourceError> {
        if let Action::Spawn(spec) = &mut command.action
            && self.planner.respawned.contains(&spec.name)
        {
            let mut setup = Setup::clone(&self.planner.setup);
            setup.actors.retain(|actor| actor.name != spec.name);
            setup.actors.push(ActorSpec::clone(spec));
            self.overrides.apply(&mut setup)?;
            if let Some(changed) = setup.actors.into_iter().find(|actor| actor.name == spec.name) {
                *spec = Arc::new(changed);
            }
        }
        Ok(())
    }
}
