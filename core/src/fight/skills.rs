//! A fight's skills with their times in ticks, and when one can be cast.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::SetupError;
use super::profile::check_unique;
use crate::event::Refusal;
use crate::space::Squared;
use crate::{Actor, ActorId, Aim, Authority, Effect, Milli, Name, Setup, Skill, World};

/// How far beyond its range a skill still reaches, so that nobody flickers behind a walking target.
const RANGE_SLACK: Milli = Milli::from_thousandths(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SkillId(u32);

#[derive(Debug)]
pub(crate) struct SkillBook {
    skills: Vec<ReadySkill>,
    by_name: FxHashMap<Name, SkillId>,
    default_attack: SkillId,
}

#[derive(Debug)]
pub(crate) struct ReadySkill {
    pub(crate) name: Name,
    pub(crate) cast_ticks: u32,
    pub(super) cooldown_ticks: u32,
    pub(super) range: Squared,
    pub(super) range_with_slack: Squared,
    pub(super) threat_factor: Milli,
    pub(super) needs_target: bool,
    /// Whether it needs a target only for its auras, so that a command that names none casts it on the caster.
    pub(super) defaults_to_caster: bool,
    pub(super) interruptible: bool,
    pub(super) effects: Arc<[Effect]>,
}

impl SkillBook {
    pub(super) fn new(setup: &Setup) -> Result<Self, SetupError> {
        check_unique("skill", setup.skills.iter().map(|skill| &skill.name))?;
        let (attack, rate) = (Skill::attack(), setup.rules.tick_rate);
        let mut book = Self { skills: Vec::new(), by_name: FxHashMap::default(), default_attack: SkillId(0) };
        // A skill of the setup's that has the default's name comes later, and so takes the name.
        for (id, skill) in (0..).map(SkillId).zip([&attack].into_iter().chain(&setup.skills)) {
            book.by_name.insert(skill.name.clone(), id);
            let aims_an_aura =
                skill.effects.iter().any(|it| it.aim == Aim::CastTarget && it.action.defaults_to_self());
            book.skills.push(ReadySkill {
                name: skill.name.clone(),
                cast_ticks: rate.ticks_in(skill.cast_time),
                cooldown_ticks: rate.ticks_in(skill.cooldown),
                range: Squared::of(skill.range),
                range_with_slack: Squared::of(skill.range + RANGE_SLACK),
                threat_factor: skill.threat_factor,
                // A game carries out its own casts, so its skills list no effects, yet they have a range.
                needs_target: skill.needs_target()
                    || aims_an_aura
                    || (skill.effects.is_empty() && setup.rules.authority == Authority::Game),
                defaults_to_caster: aims_an_aura && !skill.needs_target(),
                interruptible: skill.interruptible,
                effects: skill.effects.as_slice().into(),
            });
        }
        book.default_attack = book.by_name[&attack.name];
        Ok(book)
    }

    pub(crate) fn id_of(&self, name: &Name) -> Option<SkillId> {
        self.by_name.get(name).copied()
    }

    #[inline]
    pub(crate) fn get(&self, id: SkillId) -> &ReadySkill {
        &self.skills[id.0 as usize]
    }

    pub(super) fn has(&self, id: SkillId) -> bool {
        (id.0 as usize) < self.skills.len()
    }

    pub(super) fn default_attack(&self) -> SkillId {
        self.default_attack
    }
}

impl ReadySkill {
    pub(crate) fn reaches(&self, caster: &Actor, target: &Actor) -> bool {
        caster.squared_distance(target) <= self.range_with_slack
    }

    #[inline]
    pub(crate) fn is_cooling_down(&self, world: &World, caster: &Actor) -> bool {
        caster.ready_at(&self.name) > world.battle_tick()
    }

    /// Whether a cast can begin now. A skill that needs no target does not mind where one is.
    pub(crate) fn check(
        &self,
        world: &World,
        caster: &Actor,
        target: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let target = target.map(|id| world.actor(id)).filter(|target| target.is_active());
        match target {
            _ if caster.is_dead() => Err(Refusal::Dead),
            _ if caster.is_stunned() => Err(Refusal::Stunned),
            _ if caster.cast().is_some() => Err(Refusal::Casting),
            _ if self.is_cooling_down(world, caster) => Err(Refusal::Cooldown),
            _ if !self.needs_target => Ok(()),
            None => Err(Refusal::NoTarget),
            Some(target) if !self.reaches(caster, target) => Err(Refusal::Range),
            Some(_) => Ok(()),
        }
    }
}
