//! What each action leaf does.

use super::{Deed, Intent, Run};
use crate::event::Refusal;
use crate::fight::SkillId;
use crate::tree::{NodeId, Status, Task, Whom};
use crate::{Actor, Event, LeafContext, Milli, Name, Position, Value};

/// `KeepDistance` aims this much too far, so that rounding cannot leave it just short.
const RETREAT_MARGIN: Milli = Milli::from_thousandths(10);

impl Run<'_> {
    pub(super) fn task(&mut self, id: NodeId, task: &Task) -> Status {
        match task {
            Task::Always(status) => *status,
            Task::Die | Task::Flinch => Status::Running,
            Task::Attack => self.attack(id),
            Task::Chase(whom) => self.chase(id, whom).unwrap_or(Status::Failure),
            Task::Patrol => self.patrol(id),
            Task::Cast { skill, on } => self.cast(id, skill, on),
            Task::KeepDistance { from, distance } => {
                self.keep_distance(id, from, *distance).unwrap_or(Status::Failure)
            }
            Task::Wait(time) if self.has_passed(id, *time) => Status::Success,
            Task::Wait(_) => Status::Running,
            Task::SetKey { key, value } => {
                self.intend(id, Deed::Set(key.clone(), value.clone()));
                Status::Success
            }
            Task::Write { key, value: None } => self.write(key, None),
            Task::Write { key, value: Some(operand) } => match self.keys().value_of(operand) {
                None => Status::Failure,
                value => self.write(key, value),
            },
            Task::Host(name) => {
                self.users_leaf(id).or_else(|| self.mind.answer(name)).unwrap_or(Status::Running)
            }
        }
    }

    fn write(&mut self, key: &Name, value: Option<Value>) -> Status {
        if self.keys().get(key) != value {
            self.events.push(Event::Set { actor: self.actor.id(), key: key.clone(), value });
        }
        Status::Success
    }

    fn attack(&mut self, id: NodeId) -> Status {
        let (actor, skill) = (self.actor, self.skills.get(self.first_skill));
        let refusal = match actor.target() {
            None => Refusal::NoTarget,
            _ if actor.cast().is_some() => return Status::Running,
            Some(target) if !skill.reaches(actor, self.world.actor(target)) => Refusal::Range,
            target => {
                if !skill.is_cooling_down(self.world, actor) {
                    self.intend(id, Deed::Cast(self.first_skill, target));
                }
                return Status::Running;
            }
        };
        self.fail_cast(id, self.first_skill, refusal)
    }

    fn cast(&mut self, id: NodeId, name: &Name, on: &Whom) -> Status {
        let actor = self.actor;
        if self.previous.is_running(id) {
            return match actor.cast() {
                Some(cast) if cast.leaf == Some(id) => Status::Running,
                _ => {
                    Status::of(!actor.is_dead() && actor.interrupted().or(actor.cast_failure(name)).is_none())
                }
            };
        }
        let Some(skill_id) = self.skills.id_of(name) else { return Status::Failure };
        let (skill, target) = (self.skills.get(skill_id), on.resolve(self.world, actor).map(Actor::id));
        if let Err(refusal) = skill.check(self.world, actor, target) {
            return self.fail_cast(id, skill_id, refusal);
        }
        self.intend(id, Deed::Cast(skill_id, target));
        if skill.cast_ticks == 0 { Status::Success } else { Status::Running }
    }

    pub(super) fn fail_cast(&mut self, id: NodeId, skill: SkillId, refusal: Refusal) -> Status {
        self.intend(id, Deed::FailCast(skill, refusal));
        Status::Failure
    }

    fn chase(&mut self, id: NodeId, whom: &Whom) -> Option<Status> {
        let there = whom.resolve(self.world, self.actor)?.position()?;
        Some(self.walk_to(id, there))
    }

    fn keep_distance(&mut self, id: NodeId, from: &Whom, distance: Milli) -> Option<Status> {
        let (here, there) = (self.actor.position()?, from.resolve(self.world, self.actor)?.position()?);
        let short_by = distance - here.distance(there);
        if short_by <= Milli::ZERO {
            return Some(Status::Success);
        }
        Some(self.walk_to(id, here.away_from(there, short_by + RETREAT_MARGIN)))
    }

    fn patrol(&mut self, id: NodeId) -> Status {
        let spec = self.actor.spec();
        let Some(&first) = spec.patrol.first() else {
            return self.walk_to(id, spec.position.unwrap_or_default());
        };
        if self.actor.leg().is_some_and(|leg| leg.leaf == Some(id)) {
            Status::Running
        } else if spec.patrol.iter().all(|&waypoint| waypoint == first) {
            self.walk_to(id, first)
        } else {
            self.intend(id, Deed::Patrol);
            Status::Running
        }
    }

    fn walk_to(&mut self, id: NodeId, there: Position) -> Status {
        if self.actor.needs_leg(id, there) {
            self.intend(id, Deed::Walk(there));
        }
        Status::Running
    }

    /// Ticks the user's own leaf for this node, if there is one.
    pub(super) fn users_leaf(&mut self, id: NodeId) -> Option<Status> {
        let spec = self.tree.node(id).spec();
        let leaf = spec.declared.and(self.extensions.leaf(&spec.tag))?;
        let state = self.mind.memory().leaf_state(id);
        if !self.previous.is_running(id) {
            state.clear();
        }
        let mut context =
            LeafContext { world: self.world, actor: self.actor, node: id, spec, intents: self.intents };
        Some(leaf.tick(state, &mut context))
    }

    fn intend(&mut self, leaf: NodeId, deed: Deed) {
        self.intents.push(Intent { actor: self.actor.id(), leaf, deed });
    }
}

impl Actor {
    /// Whether it is neither at `there`, nor on its way there for this leaf.
    pub(crate) fn needs_leg(&self, leaf: NodeId, there: Position) -> bool {
        match self.leg() {
            Some(leg) if leg.leaf == Some(leaf) => leg.to != there,
            _ => self.position() != Some(there),
        }
    }
}
