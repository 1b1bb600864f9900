//! Step 5: the intents are carried out, in actor order.

use super::{Fight, SkillId};
use crate::event::{Leg, Refusal};
use crate::tree::NodeResult;
use crate::tree::run::{Deed, Intent};
use crate::{ActorId, Event};

impl Fight {
    pub(super) fn carry_out_intents(&mut self) {
        self.acting = true;
        let mut intents = std::mem::take(&mut self.scratch.intents);
        intents.drain(..).for_each(|intent| self.carry_out(intent));
        self.scratch.intents = intents;
        self.acting = false;
    }

    fn carry_out(&mut self, Intent { actor: id, leaf, deed }: Intent) {
        let actor = self.world.actor(id);
        let result = actor.tree().filter(|tree| tree.leaf.is_some()).map(|tree| tree.results.get(leaf));
        // An actor killed meanwhile loses its intents, and so does a leaf halted since it stated one.
        if !actor.is_active() || result.is_none_or(|result| result == NodeResult::Halted) {
            return;
        }
        let may_walk = result == Some(NodeResult::Running) && self.owns_bodies() && !actor.is_returning();
        match deed {
            Deed::Walk(to) if may_walk => {
                let ground = actor.position().filter(|_| self.profiles[id.index()].is_grounded);
                let to = ground.map_or(to, |here| to.at_height_of(here));
                if actor.needs_leg(leaf, to) {
                    self.walk(id, to, Some(leaf));
                }
            }
            Deed::Patrol if may_walk => {
                let leg =
                    Leg { to: actor.spec().patrol[0], head_start: 0, leaf: Some(leaf), waypoint: Some(0) };
                self.emit(Event::Walk { actor: id, leg });
            }
            Deed::Walk(_) | Deed::Patrol => {}
            Deed::Cast(skill, target) => {
                if let Err(reason) = self.begin_cast(id, skill, target, Some(leaf)) {
                    self.tell_cast_failure(id, skill, reason);
                }
            }
            Deed::FailCast(skill, reason) => self.tell_cast_failure(id, skill, reason),
            Deed::Set(key, value) => self.set_key(id, &key, Some(value)),
            Deed::Act(order) => self.act(Some(&actor.name().clone()), &order.0, &order.1),
        }
    }

    fn tell_cast_failure(&mut self, actor: ActorId, skill: SkillId, reason: Refusal) {
        let skill = &self.skills.get(skill).name;
        if self.world.actor(actor).cast_failure(skill) != Some(reason) {
            self.emit(Event::CastFailed { actor, skill: skill.clone(), reason });
        }
    }
}
