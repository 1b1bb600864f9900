//! An actor's spec with its names looked up and its times in ticks, and the checks that this needs.

use std::collections::BTreeSet;

use super::{Fight, SkillId};
use crate::tree::{Condition, NodeKind, Task, TreeId};
use crate::{Action, Actor, ActorSpec, Authority, Measure, Milli, Name, SettingError, World};

/// Why a [`Setup`](crate::Setup) cannot run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Two actors, trees, skills, auras or picks have one name.
    #[error("two {kind}s are called `{name}`; rename one")]
    #[non_exhaustive]
    Duplicate {
        /// `actor`, `tree`, `skill`, `aura` or `pick`.
        kind: &'static str,
        /// The name.
        name: Name,
    },
    /// An actor, or its tree, needs a selector, a tree or a skill that the fight does not have.
    #[error("{actor} needs the {kind} `{name}`, which the fight does not have")]
    #[non_exhaustive]
    Missing {
        /// The actor.
        actor: Name,
        /// `selector`, `tree`, `skill` or `tree node`.
        kind: &'static str,
        /// The name of what is missing.
        name: Name,
    },
    /// An actor has no team, no position, or no hit points.
    #[error("{0} needs a team, a position and at least 1 hit point")]
    Incomplete(Name),
    /// A setting is out of its range.
    #[error("the setting `{key}` is {value}; {error}")]
    #[non_exhaustive]
    Setting {
        /// Its key.
        key: &'static str,
        /// Its value.
        value: String,
        /// What it should be.
        error: SettingError,
    },
    /// There are more actors or trees than a fight can hold.
    #[error("a fight can have {} actors and {} trees", World::MAX_ACTORS, u16::MAX)]
    TooLarge,
    /// It changes what cannot change in the middle of a fight.
    #[error("`tick_rate` and `authority` cannot change in the middle of a fight; keep them as they were")]
    Fixed,
    /// The state that it goes on from is damaged.
    #[error("the state that the fight starts from is damaged, or needs a newer aggro")]
    BadStart,
    /// It is the setup of a trace.
    #[error("a trace has no commands to run")]
    Trace,
    /// An actor is its own master.
    #[error("{0} is its own master; name another actor, or none")]
    OwnMaster(Name),
    /// There are more groups of allies than a fight can hold.
    #[error("a fight can have {} groups of allies", crate::Rules::MAX_ALLIANCES)]
    TooManyAllies,
}

/// Every tick reads all of them, so it is kept small.
#[derive(Debug)]
pub(super) struct Profile {
    pub(super) chooser: Option<Chooser>,
    pub(super) tree: Option<TreeId>,
    pub(super) off_screen_tree: Option<TreeId>,
    pub(super) first_skill: SkillId,
    /// Those that it lists, and those that its trees name.
    pub(super) skills: Box<[SkillId]>,
    pub(super) flinch_ticks: u32,
    pub(super) flinch_cooldown_ticks: u32,
    pub(super) threat_factor: Milli,
    pub(super) has_leash: bool,
    pub(super) is_grounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chooser {
    BuiltIn(Measure),
    /// The selector that its spec names.
    Users,
}

impl Profile {
    /// The tree that `actor`, whose profile this is, runs now.
    #[inline]
    pub(super) fn tree_of(&self, actor: &Actor) -> Option<TreeId> {
        self.tree.map(|tree| self.off_screen_tree.filter(|_| actor.is_off_screen()).unwrap_or(tree))
    }
}

impl Fight {
    /// Whether an actor could spawn as `spec`, and if not, why.
    pub fn check_actor(&self, spec: &ActorSpec) -> Result<(), SetupError> {
        self.profile_of(spec).map(drop)
    }

    pub(super) fn check_setup(&self) -> Result<(), SetupError> {
        let setup = &self.setup;
        if setup.rules.authority == Authority::Trace {
            return Err(SetupError::Trace);
        }
        if setup.actors.len() > World::MAX_ACTORS || setup.trees.len() > u16::MAX.into() {
            return Err(SetupError::TooLarge);
        }
        if setup.rules.allies.len() > crate::Rules::MAX_ALLIANCES {
            return Err(SetupError::TooManyAllies);
        }
        check_unique("aura", setup.auras.iter().map(|aura| &aura.name))?;
        check_unique("pick", setup.rules.picks.iter().map(|pick| &pick.name))?;
        setup.rules.threat.check()?;
        setup.rules.ai.check()?;
        check_unique("actor", setup.actors.iter().map(|actor| &actor.name))?;
        check_unique("tree", setup.trees.iter().map(|tree| tree.name()))?;
        setup.actors.iter().try_for_each(|spec| self.check_actor(spec))?;
        for effect in setup.skills.iter().flat_map(|skill| &skill.effects) {
            if let Action::Spawn(spec) = &effect.action {
                self.check_actor(&spec.summoned_by(&ActorSpec::new("", ""), None))?;
            }
        }
        Ok(())
    }

    pub(super) fn profile_of(&self, spec: &ActorSpec) -> Result<Profile, SetupError> {
        if spec.team.is_none() || spec.position.is_none() || spec.hp < Some(1) {
            return Err(SetupError::Incomplete(spec.name.clone()));
        }
        if spec.master.as_ref() == Some(&spec.name) {
            return Err(SetupError::OwnMaster(spec.name.clone()));
        }
        spec.threat.check()?;
        let missing =
            |kind, name: &Name| SetupError::Missing { actor: spec.name.clone(), kind, name: name.clone() };
        let find_skill = |name: &Name| self.skills.id_of(name).ok_or_else(|| missing("skill", name));
        let find_tree = |name: &Name| {
            let place = self.setup.trees.iter().position(|tree| tree.name() == name);
            place.map(|place| TreeId(place as u16)).ok_or_else(|| missing("tree", name))
        };

        let chooser = match (Measure::of(spec), &spec.selector) {
            (_, None) if spec.tree.is_none() => None,
            (None, Some(name)) if self.extensions.selector(name).is_some() => Some(Chooser::Users),
            (None, Some(name)) => return Err(missing("selector", name)),
            (measure, _) => measure.map(Chooser::BuiltIn),
        };
        let tree = spec.tree.as_ref().map(find_tree).transpose()?;
        let off_screen_tree = spec.off_screen_tree.as_ref().map(find_tree).transpose()?;

        let mut skills = spec.skills.iter().map(find_skill).collect::<Result<Vec<_>, _>>()?;
        if skills.is_empty() {
            skills.push(self.skills.default_attack());
        }
        let trees = [tree, off_screen_tree].into_iter().flatten();
        for node in trees.flat_map(|id| self.setup.trees[usize::from(id.0)].nodes()) {
            match node.kind() {
                NodeKind::Task(Task::Cast { skill, .. })
                | NodeKind::Condition(Condition::SkillReady(skill)) => {
                    skills.push(find_skill(skill)?);
                }
                NodeKind::Opaque => return Err(missing("tree node", &node.spec().tag)),
                _ => {}
            }
        }

        let rate = self.setup.rules.tick_rate;
        Ok(Profile {
            chooser,
            tree,
            off_screen_tree,
            first_skill: skills[0],
            skills: skills.into(),
            flinch_ticks: rate.ticks_in(spec.flinch),
            flinch_cooldown_ticks: rate.ticks_in(spec.flinch_cooldown),
            threat_factor: spec.threat_factor,
            is_grounded: spec.grounded,
            has_leash: spec.leash.is_some(),
        })
    }
}

pub(super) fn check_unique<'a>(
    kind: &'static str,
    mut names: impl Iterator<Item = &'a Name>,
) -> Result<(), SetupError> {
    let mut seen = BTreeSet::new();
    names
        .find(|&name| !seen.insert(name))
        .map_or(Ok(()), |name| Err(SetupError::Duplicate { kind, name: name.clone() }))
}
