//! What a recording has shown of one actor's life, and so what the actor can be judged on.

use aggro_core::event::{Cause, Logged, Switch};
use aggro_core::{Actor, ActorId, Authority, BattleTick, Event, Name, World};

use super::leaf::has_word;
use crate::diagnose::follow::Details;
use crate::rules::Habits;

/// An actor's labels and skills after this many are not remembered.
const MAX_NAMES: usize = 64;
const SWING_WORDS: &[&str] = &["melee", "swing", "auto", "attack", "普攻", "攻击", "近战"];
const EFFECT_WORDS: &[&str] = &[
    "dot", "tick", "poison", "burn", "bleed", "ignite", "thorn", "reflect", "aura", "毒", "灼烧", "燃烧",
    "流血",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    /// Whether the game logged a switch that was no mere swing: with its cause, or to nobody.
    pub(super) has_stated_switch: bool,
    pub(super) has_struck: bool,
    pub(super) has_been_placed: bool,
    /// Each skill that it has cast, and when it last did.
    skills: Vec<(Name, BattleTick)>,
    /// The labels of the blows that came first after a switch. They are its ordinary attacks.
    swings: Vec<Name>,
    is_new_target: bool,
}

/// Damage, a heal or a cast of an actor's, other than a known tick of an effect.
#[derive(Clone, Copy)]
pub(super) struct Act<'a> {
    pub(super) kind: ActKind,
    pub(super) on: Option<ActorId>,
    /// Its label, or its skill.
    pub(super) label: Option<&'a Name>,
    /// Whether the actor surely did it just now. If not, it may be a tick of poison or the effect of a cast.
    pub(super) is_deed: bool,
    /// Whether the actor's AI chose it, and not a scenario's command.
    pub(super) is_chosen: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActKind {
    Blow,
    Heal,
    Cast,
}

impl Act<'_> {
    /// Who does `event`, if it may be an act.
    pub(super) fn doer(event: &Event) -> Option<ActorId> {
        match *event {
            Event::Damage { source, .. } | Event::Heal { source, .. } => source,
            Event::Cast { actor, .. } => Some(actor),
            _ => None,
        }
    }
}

impl Evidence {
    /// `event` as an act of its [`doer`](Act::doer), whose evidence this is.
    pub(super) fn act<'a>(
        &mut self,
        event: &'a Event,
        details: Details<'_>,
        world: &World,
        habits: &Habits,
    ) -> Option<Act<'a>> {
        let (kind, on, label, leaf) = match *event {
            Event::Damage { target, ref label, .. } => (ActKind::Blow, Some(target), label.as_ref(), None),
            Event::Heal { target, ref label, .. } => (ActKind::Heal, Some(target), label.as_ref(), None),
            Event::Cast { target, ref skill, leaf, .. } => (ActKind::Cast, target, Some(skill), leaf),
            _ => return None,
        };
        if details.has(|detail| matches!(detail, Logged::Periodic)) {
            return None;
        }
        if kind == ActKind::Blow {
            self.has_struck = true;
            let is_first =
                on == world.actor(Act::doer(event)?).target() && std::mem::take(&mut self.is_new_target);
            if let Some(label) = label
                .filter(|label| is_first && self.swings.len() < MAX_NAMES && !self.swings.contains(label))
            {
                self.swings.push(label.clone());
            }
        }
        let is_swing = |label: &Name| {
            !has_word(label, EFFECT_WORDS) && (self.swings.contains(label) || has_word(label, SWING_WORDS))
        };
        let is_own_deed =
            |label: &Name| self.last_cast(label).is_none() && (habits.marks_periodic || is_swing(label));
        let is_deed = kind == ActKind::Cast || label.is_none_or(is_own_deed);
        let is_commanded = world.rules().authority == Authority::Aggro && leaf.is_none();
        Some(Act { kind, on, label, is_deed, is_chosen: !is_commanded && !habits.is_scripted })
    }

    /// The detectors have heard `event`, which concerns `actor`.
    pub(super) fn note(&mut self, event: &Event, details: Details<'_>, world: &World, actor: &Actor) {
        match *event {
            Event::Switch(Switch { owner, to, cause, inferred, .. }) if owner == actor.id() => {
                let is_stated = (cause.is_some() && !inferred) || details.has_own_cause();
                self.has_stated_switch |= is_stated || (to.is_none() && cause != Some(Cause::Reset));
                self.is_new_target = true;
            }
            Event::Place { .. } => self.has_been_placed = true,
            Event::Cast { actor: caster, ref skill, .. } if caster == actor.id() => {
                match self.skills.iter().position(|(known, _)| known == skill) {
                    Some(place) => self.skills[place].1 = world.battle_tick(),
                    None if self.skills.len() < MAX_NAMES => {
                        self.skills.push((skill.clone(), world.battle_tick()));
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// When the actor last began to cast `skill`.
    pub(super) fn last_cast(&self, skill: &Name) -> Option<BattleTick> {
        self.skills.iter().find(|(known, _)| known == skill).map(|&(_, time)| time)
    }
}
