//! Finds the owners that need not choose a target, which on most ticks is nearly all.
//!
//! An owner is **settled** if its choice would change nothing. Its target's mark and range are
//! checked on every tick, because under a ratio decay alone can cause a switch. Its other sources
//! are measured only when their [`Leeway`] has run out. In doubt an owner is not settled, and a
//! debug build has every owner choose, to prove that the settled ones need not have.

use super::mind::Minds;
use super::profile::{Chooser, Profile};
use super::targeting::idle_state;
use super::{Fight, Mind, SkillBook};
use crate::event::State;
use crate::world::{Leeway, Level};
use crate::{Actor, ActorId, BattleTick, Choice, Measure, Position, World};

/// What an actor's last checks found. It only saves work, and so is no state.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// While it lasts, the scores alone decide.
    pub(super) sources_valid: Leeway,
    /// The level of the target's entry, which saves a look at the table's rows.
    pub(super) target_level: Option<Level>,
    /// Before this, no cast of its own lands and nothing on its table ends.
    pub(super) quiet_until: BattleTick,
}

impl Fight {
    /// Lists the owners that are not settled, in order.
    pub(super) fn list_unsettled(&mut self, unsettled: &mut Vec<ActorId>) {
        let (world, Minds { all, awake }) = (&self.world, &mut self.private.minds);
        for &id in &*awake {
            let profile = &self.profiles[id.index()];
            let check = Check { world, skills: &self.skills, owner: world.actor(id), profile };
            if profile.chooser.is_some() && !check.is_settled(&mut all[id.index()]) {
                unsettled.push(id);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Check<'a> {
    world: &'a World,
    skills: &'a SkillBook,
    owner: &'a Actor,
    profile: &'a Profile,
}

impl Check<'_> {
    #[inline]
    fn is_settled(self, mind: &mut Mind) -> bool {
        let Some(here) = self.owner.position() else { return false };
        if mind.has_news() || (self.profile.has_leash && !self.is_within_leash(here)) {
            return false;
        }
        let Some(target) = self.owner.target() else { return self.stays_idle() };
        if !(self.keeps_lead(target, &mut mind.notes) && self.keeps_state(here, target)) {
            return false;
        }
        if !self.world.is_within(mind.notes.sources_valid) {
            let Some(room) = Choice::new(self.world, self.owner).room_to_move() else { return false };
            mind.notes.sources_valid = self.world.leeway(room);
        }
        true
    }

    fn is_within_leash(self, here: Position) -> bool {
        let spec = self.owner.spec();
        !self.owner.is_returning()
            && spec.leash.zip(spec.position).is_none_or(|(leash, home)| here.is_within(leash, home))
    }

    fn stays_idle(self) -> bool {
        self.owner.source_count() == 0
            && self.owner.spec().sight.is_none()
            && self.owner.chosen_state() == idle_state(self.owner)
    }

    /// Whether threat alone decides, and nobody is near the mark.
    #[inline]
    fn keeps_lead(self, target: ActorId, notes: &mut Notes) -> bool {
        let table = self.world.table(self.owner);
        notes.target_level = notes.target_level.or_else(|| table.level_of(target));
        let Some((held, top)) = notes.target_level.map(|level| table.regular_beside_top(level)) else {
            return false;
        };
        self.profile.chooser == Some(Chooser::BuiltIn(Measure::Threat))
            && table.parts().is_empty()
            && Choice::new(self.world, self.owner).is_safe_lead(held, top)
    }

    #[inline]
    fn keeps_state(self, here: Position, target: ActorId) -> bool {
        let Some(there) = self.world.actor(target).position() else { return false };
        let (distance, skill) = (here.squared_distance(there), self.skills.get(self.profile.first_skill));
        if self.owner.in_range() {
            distance <= skill.range_with_slack
        } else {
            distance > skill.range && self.owner.chosen_state() == State::Chase
        }
    }
}
