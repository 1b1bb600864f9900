//! From a document to the core's types.
//!
//! A reading function reports each fault and goes on; it gives `None` only after a fault, and when
//! it has no value to give. Names are checked last, since one may be used before it is defined.

mod actor;
mod command;
mod encounter;
mod expect;
mod expect_file;
mod fields;
mod names;
mod scenario;
mod slips;
mod values;

use aggro_core::{Measure, Name, Setup, Skill};

pub(super) use self::fields::{Field, Fields};
use self::names::{Lookalikes, Names};
pub(super) use self::slips::Keys;
use self::slips::Uses;
use super::Overrides;
use super::report::{Report, Span};
use super::tree::Library;

/// The state of reading one scenario.
#[derive(Debug)]
pub(super) struct Reader {
    pub(super) report: Report,
    library: Library,
    actors: Names,
    skills: Names,
    auras: Names,
    /// Each with its `@`.
    picks: Vec<String>,
    trees: Names,
    /// The names of the nodes of every tree in use.
    nodes: Names,
    named_by_trees: Vec<(Name, Span)>,
    actor_lookalikes: Lookalikes,
    team_lookalikes: Lookalikes,
    has_pets: bool,
    teams: Uses,
    /// The teams that `allies` and auras name, which no actor need have.
    named_teams: Uses,
    keys: Keys,
    selectors: Vec<Name>,
    seed: Option<u64>,
    is_live: bool,
    has_own_ai: bool,
}

impl Reader {
    pub(super) fn new(report: Report, overrides: &Overrides) -> Self {
        let built_in = Measure::ALL.iter().map(|measure| measure.as_str().into());
        Self {
            report,
            library: Library::default(),
            actors: Names::new("actor"),
            skills: Names::new("skill"),
            auras: Names::new("aura"),
            picks: Vec::new(),
            trees: Names::new("tree"),
            nodes: Names::new("node"),
            named_by_trees: Vec::new(),
            actor_lookalikes: Lookalikes::default(),
            team_lookalikes: Lookalikes::default(),
            has_pets: false,
            teams: Uses::default(),
            named_teams: Uses::default(),
            keys: Keys::default(),
            selectors: built_in.chain(overrides.selectors.iter().cloned()).collect(),
            seed: overrides.seed,
            is_live: overrides.is_live,
            has_own_ai: overrides.has_own_ai,
        }
    }

    /// A reader of commands for a fight that has begun, and can take no new tree or skill.
    pub(super) fn live(setup: &Setup) -> Self {
        let mut reader = Self::new(Report::default(), &Overrides::default().live());
        reader.library = Library::closed();
        reader.allow_selectors_of(setup);
        for tree in &setup.trees {
            reader.trees.define(tree.name());
        }
        for aura in &setup.auras {
            reader.auras.define(&aura.name);
        }
        for skill in setup.skills.iter().chain([&Skill::attack()]) {
            reader.skills.define(&skill.name);
        }
        reader
    }

    fn allow_selectors_of(&mut self, setup: &Setup) {
        for selector in setup.actors.iter().filter_map(|actor| actor.selector.as_ref()) {
            if !self.selectors.contains(selector) {
                self.selectors.push(selector.clone());
            }
        }
    }
}
