use std::cmp::Ordering;
use std::fmt;

use super::keys::Keys;
use crate::{Actor, ActorId, Choice, Measure, Milli, Name, Value, World};

/// Whom a leaf means.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Whom {
    /// The actor whose tree it is.
    Myself,
    /// Its target.
    Target,
    /// The living ally with the smallest share of its hit points, within the actor's
    /// `forget_distance`. That may be the actor itself.
    WeakestAlly,
    /// The nearest living enemy that is not hidden from the actor, within its `forget_distance`.
    NearestEnemy,
    /// The actor of this name. For a pet, `master` is its master. `@name` is whom that pick finds.
    Named(Name),
    /// Someone else's target.
    TargetOf(Box<Whom>),
}

impl Whom {
    pub(super) fn from_attribute(text: &str) -> Option<Self> {
        match text.strip_suffix(".target") {
            Some(owner) => Self::one_word(owner).map(|owner| Self::TargetOf(Box::new(owner))),
            None => Self::one_word(text),
        }
    }

    fn one_word(word: &str) -> Option<Self> {
        Some(match word {
            "" => return None,
            "self" => Self::Myself,
            "target" => Self::Target,
            "weakest_ally" => Self::WeakestAlly,
            "nearest_enemy" => Self::NearestEnemy,
            name => Self::Named(name.into()),
        })
    }

    pub(super) fn name_mut(&mut self) -> Option<&mut Name> {
        match self {
            Self::Named(name) => Some(name),
            Self::TargetOf(owner) => owner.name_mut(),
            Self::Myself | Self::Target | Self::WeakestAlly | Self::NearestEnemy => None,
        }
    }

    /// Who that is, for a leaf of `me`. One who has left the fight is nobody.
    #[inline]
    pub fn resolve<'w>(&self, world: &'w World, me: &'w Actor) -> Option<&'w Actor> {
        match self {
            Self::Myself => Some(me),
            Self::Target => me.target().map(|id| world.actor(id)).filter(|target| target.is_present()),
            _ => self.other(world, me).map(|id| world.actor(id)),
        }
    }

    fn other(&self, world: &World, me: &Actor) -> Option<ActorId> {
        let awareness = me.settings().forget_distance;
        match self {
            Self::Myself => Some(me.id()),
            Self::Target => me.target(),
            Self::WeakestAlly => world.weakest_ally(me, awareness),
            Self::NearestEnemy => world.nearest_enemy(me, awareness),
            Self::Named(name) => {
                world.id_of(me.spec().master.as_ref().filter(|_| name == "master").unwrap_or(name))
            }
            Self::TargetOf(owner) => owner.resolve(world, me)?.target(),
        }
        .filter(|&id| world.actor(id).is_present())
    }
}

impl fmt::Display for Whom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Myself => f.write_str("self"),
            Self::Target => f.write_str("target"),
            Self::WeakestAlly => f.write_str("weakest_ally"),
            Self::NearestEnemy => f.write_str("nearest_enemy"),
            Self::Named(name) => f.write_str(name),
            Self::TargetOf(owner) => write!(f, "{owner}.target"),
        }
    }
}

/// What a condition leaf asks. One about nobody fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// The actor is dead.
    IsDead(Whom),
    /// The actor is flinching or under a control effect.
    IsHit(Whom),
    /// The actor has a target.
    HasTarget(Whom),
    /// The target is within range of the first skill.
    InRange,
    /// The actor is in the middle of a cast.
    IsCasting(Whom),
    /// The actor lives, with less than a share of its hit points.
    HpBelow {
        /// The actor.
        who: Whom,
        /// The limit is this percentage of its full hit points, from 0 to 100.
        percent: Milli,
    },
    /// The actor is near.
    Within {
        /// The actor.
        who: Whom,
        /// The limit is this many metres.
        distance: Milli,
    },
    /// One actor's target is another.
    IsTargeting {
        /// The one.
        who: Whom,
        /// The other.
        whom: Whom,
    },
    /// A blackboard key holds a value.
    KeyEquals {
        /// The key.
        key: Name,
        /// The value.
        value: Value,
    },
    /// The skill of this name is off its cooldown.
    SkillReady(Name),
    /// A condition of the game's: the blackboard key of this name is true.
    Flag(Name),
    /// The actor is in the middle of a cast of one skill.
    #[non_exhaustive]
    IsCastingSkill {
        /// The actor.
        who: Whom,
        /// The skill.
        skill: Name,
    },
    /// The actor holds an aura.
    #[non_exhaustive]
    HasAura {
        /// The actor.
        who: Whom,
        /// The aura.
        aura: Name,
        /// The least number of stacks.
        stacks: u32,
    },
    /// The actor has more than a share of the threat that takes an owner's target.
    #[non_exhaustive]
    ThreatAbove {
        /// The actor.
        who: Whom,
        /// The owner.
        owner: Whom,
        /// The share, where the target itself has 100.
        percent: Milli,
    },
    /// A blackboard key holds a number that is above, or below, a value.
    #[non_exhaustive]
    KeyCompares {
        /// The key.
        key: Name,
        /// How its number must compare with the value.
        order: Ordering,
        /// The value.
        value: Milli,
    },
}

/// How near a source is to taking an owner's target.
#[derive(Clone, Copy, Debug)]
pub struct ThreatShare {
    /// Its threat.
    pub threat: Milli,
    /// The threat that takes the target. For the target itself, that is its own.
    pub needed: Milli,
}

impl ThreatShare {
    /// There is none unless `owner` chooses by threat, and has both a target and `source` on its table.
    pub fn of(world: &World, owner: &Actor, source: &Actor) -> Option<Self> {
        let threat_of = |id| Some(world.table(owner).entry(id)?.threat());
        let target = owner.target().filter(|_| Measure::of(owner.spec()) == Some(Measure::Threat))?;
        let (threat, held) = (threat_of(source.id())?, threat_of(target)?);
        let mark = || Choice::new(world, owner).mark(Measure::Threat, held, source);
        Some(Self { threat, needed: if source.id() == target { held } else { mark() } })
    }

    /// The one as a percentage of the other, rounded down. If nothing is needed, it is 100.
    pub fn percent(self) -> Milli {
        let share =
            (i128::from(self.threat.thousandths()) * 100_000).checked_div(self.needed.thousandths().into());
        Milli::from_thousandths(share.unwrap_or(100_000).try_into().unwrap_or(i64::MAX))
    }
}

impl Condition {
    /// Whether it holds for a leaf of `me`.
    pub fn holds(&self, world: &World, me: &Actor) -> bool {
        self.holds_with(Keys::of(world, me))
    }

    pub(super) fn holds_with(&self, keys: Keys<'_>) -> bool {
        self.answer(keys) == Some(true)
    }

    /// None if it is about nobody, or about something unknown.
    fn answer(&self, keys: Keys<'_>) -> Option<bool> {
        let Keys { world, actor: me, .. } = keys;
        Some(match self {
            Self::IsDead(who) => who.resolve(world, me)?.is_dead(),
            Self::IsHit(who) => who.resolve(world, me)?.is_hit(world.battle_tick()),
            Self::HasTarget(who) => who.resolve(world, me)?.target().is_some(),
            Self::InRange => me.in_range(),
            Self::IsCasting(who) => who.resolve(world, me)?.cast().is_some(),
            Self::HpBelow { who, percent } => {
                let actor = who.resolve(world, me)?;
                let limit = i128::from(actor.max_hp()?) * i128::from(percent.thousandths());
                !actor.is_dead() && i128::from(actor.hp()?) * 100_000 < limit
            }
            Self::Within { who, distance } => {
                me.position()?.is_within(*distance, who.resolve(world, me)?.position()?)
            }
            Self::IsTargeting { who, whom } => {
                who.resolve(world, me)?.target()? == whom.resolve(world, me)?.id()
            }
            Self::KeyEquals { key, value } => keys.get(key)? == *value,
            Self::SkillReady(skill) => me.ready_at(skill) <= world.battle_tick(),
            Self::Flag(key) => keys.get(key)? == Value::Bool(true),
            Self::IsCastingSkill { who, skill } => who.resolve(world, me)?.cast()?.skill == *skill,
            Self::HasAura { who, aura, stacks } => who.resolve(world, me)?.stacks(aura) >= *stacks,
            Self::ThreatAbove { who, owner, percent } => {
                let share = ThreatShare::of(world, owner.resolve(world, me)?, who.resolve(world, me)?)?;
                share.percent() > *percent
            }
            Self::KeyCompares { key, order, value } => {
                matches!(keys.get(key)?, Value::Number(held) if held.cmp(value) == *order)
            }
        })
    }
}
