//! Laying `--set` and its kin over a recording, whose actors may spawn by command.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aggro_core::{Action, ActorSpec, Authority, Command, Event, Name, Setup};
use aggro_recorder::source::{Overrides, Problem, SourceError};

use crate::timeline::{Item, ReadError, Timeline};

/// How many other actors are kept in mind, to suggest for a mistyped name.
const MAX_OTHERS: usize = 1000;

/// Makes the [`Plan`]s of one recording.
#[derive(Clone, Debug)]
pub struct Planner {
    /// The recorded setup, with the `respawned` actors that it lacks at the end of its roster.
    setup: Arc<Setup>,
    roster: usize,
    /// The actors that an assignment may mean, and that a command spawns.
    respawned: Vec<Name>,
    /// Some of the actors that the setup lacks, and that no assignment means.
    others: Arc<[ActorSpec]>,
}

/// A changed setup, and the same change for the actors that commands spawn.
#[derive(Clone, Debug)]
pub struct Plan {
    planner: Planner,
    overrides: Overrides,
    setup: Setup,
    has_kinds: bool,
}

impl Planner {
    /// `assignments` are the `KEY=VALUE` texts that the plans will be made of.
    pub fn new(timeline: &Timeline, assignments: &[String]) -> Result<Self, ReadError> {
        let (mut setup, mut respawned) = (timeline.starting_setup()?, Vec::new());
        // A change to a trace starts from the rules that the trace declares or shows.
        setup.rules.threat = timeline.known_rules().over(&setup.rules.threat);
        let mut others = BTreeMap::new();
        let roster = setup.actors.len();
        let keys = assignments.iter().map(|assignment| assignment.to_lowercase());
        let keys: Vec<_> = keys.filter(|key| key.trim_start().starts_with("actors")).collect();
        let mut cursor = timeline.cursor(..)?;
        while !keys.is_empty()
            && let Some(item) = cursor.next()?
        {
            let Item::Step(step) = item else { continue };
            for event in step.events {
                let Some(spec) = spawned(event, setup.rules.authority) else { continue };
                let is_listed = || setup.actors.iter().any(|actor| actor.name == spec.name);
                if !keys.iter().any(|key| key.contains(&spec.name.to_lowercase())) {
                    if others.len() < MAX_OTHERS && !is_listed() {
                        others.entry(spec.name.clone()).or_insert_with(|| ActorSpec::clone(&spec));
                    }
                } else if !respawned.contains(&spec.name) {
                    respawned.push(spec.name.clone());
                    if !is_listed() {
                        setup.actors.push(Arc::unwrap_or_clone(spec));
                    }
                }
            }
        }
        Ok(Self { setup: Arc::new(setup), roster, respawned, others: others.into_values().collect() })
    }

    /// Checks a change, and gives its warnings too.
    pub fn plan(&self, overrides: Overrides) -> Result<(Plan, Vec<Problem>), SourceError> {
        let mut setup = Setup::clone(&self.setup);
        let warnings =
            overrides.apply(&mut setup).map_err(|error| self.fuller_error(&overrides).unwrap_or(error))?;
        let latecomers = &self.setup.actors[self.roster..];
        setup.actors.retain(|actor| latecomers.iter().all(|latecomer| latecomer.name != actor.name));
        // A game starts with nobody. The `actors` of its config are kinds, which no spawn records.
        let lists_actors = || {
            let mut empty = Setup::clone(&self.setup);
            empty.actors.clear();
            overrides.apply(&mut empty).is_ok() && !empty.actors.is_empty()
        };
        let is_game = setup.rules.authority == Authority::Game && (self.roster == 0 || setup.start.is_some());
        let has_kinds = is_game && lists_actors();
        if has_kinds {
            setup.actors = self.setup.actors[..self.roster].to_vec();
        }
        Ok((Plan { planner: self.clone(), overrides, setup, has_kinds }, warnings))
    }

    /// The error among all the actors, which can suggest any of their names.
    fn fuller_error(&self, overrides: &Overrides) -> Option<SourceError> {
        let mut setup = Setup::clone(&self.setup);
        setup.actors.extend_from_slice(&self.others);
        overrides.apply(&mut setup).err()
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

    /// Whether the change lists a game's kinds of actor, which were left out.
    pub fn has_kinds(&self) -> bool {
        self.has_kinds
    }

    /// Changes a spawn or a tuning as the setup was changed. Each keeps what the change does not name.
    pub(crate) fn edit(&self, command: &mut Command) -> Result<(), SourceError> {
        if let Action::Tune(tuning) = &mut command.action {
            // The change may name what the tuning leaves alone, and that may need more of the same.
            let (tuning, fight) = (Arc::make_mut(tuning), &self.planner.setup);
            let actors = Loan::of(&mut tuning.actors, &fight.actors, |actor| &actor.name);
            let trees = Loan::of(&mut tuning.trees, &fight.trees, |tree| tree.name());
            let skills = Loan::of(&mut tuning.skills, &fight.skills, |skill| &skill.name);
            let auras = Loan::of(&mut tuning.auras, &fight.auras, |aura| &aura.name);
            let picks = Loan::of(&mut tuning.rules.picks, &fight.rules.picks, |pick| &pick.name);
            self.overrides.apply(tuning)?;
            actors.take_back(&mut tuning.actors);
            trees.take_back(&mut tuning.trees);
            skills.take_back(&mut tuning.skills);
            auras.take_back(&mut tuning.auras);
            picks.take_back(&mut tuning.rules.picks);
        }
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

/// The items that a list has borrowed from another.
struct Loan<T> {
    lent: BTreeSet<Name>,
    name: fn(&T) -> &Name,
}

impl<T: Clone> Loan<T> {
    /// Adds to `list` each item of `lender` whose name it lacks.
    fn of(list: &mut Vec<T>, lender: &[T], name: fn(&T) -> &Name) -> Self {
        let (own, start) = (list.iter().map(name).cloned().collect::<BTreeSet<_>>(), list.len());
        list.extend(lender.iter().filter(|item| !own.contains(name(item))).cloned());
        Self { lent: list[start..].iter().map(name).cloned().collect(), name }
    }

    fn take_back(self, list: &mut Vec<T>) {
        list.retain(|item| !self.lent.contains((self.name)(item)));
    }
}
