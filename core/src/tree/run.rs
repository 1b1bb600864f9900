//! One tick of one actor's tree.
//!
//! A node is ticked at most once a tick, and a running node is ticked on every tick unless it is
//! passed over. So the last tick's results are most of a tree's memory: a node that was not running
//! starts afresh, a sequence resumes at the child that was, and whatever was running and is not
//! ticked now has been halted. No node needs code of its own to halt another.

use super::opening::Opening;
use super::{NodeId, NodeKind, NodeResult, NodeResults, Status, Task, Tree, Whom};
use crate::event::Refusal;
use crate::fight::{Memory, Mind, SkillBook, SkillId};
use crate::{
    Action, Actor, ActorId, BattleTick, Extensions, LeafContext, Milli, Name, Position, Seconds, Targets,
    Value, World,
};

/// `KeepDistance` aims this much too far, so that rounding cannot leave it just short.
const RETREAT_MARGIN: Milli = Milli::from_thousandths(10);

/// What a leaf wants done once every tree has ticked.
#[derive(Debug)]
pub(crate) struct Intent {
    pub(crate) actor: ActorId,
    pub(crate) leaf: NodeId,
    pub(crate) deed: Deed,
}

#[derive(Debug)]
pub(crate) enum Deed {
    Walk(Position),
    Patrol,
    Cast(SkillId, Option<ActorId>),
    FailCast(SkillId, Refusal),
    Set(Name, Value),
    Act(Box<(Action, Targets)>),
}

pub(crate) struct Run<'a> {
    pub(crate) world: &'a World,
    pub(crate) skills: &'a SkillBook,
    pub(crate) extensions: &'a Extensions,
    pub(crate) tree: &'a Tree,
    pub(crate) actor: &'a Actor,
    pub(crate) first_skill: SkillId,
    pub(crate) previous: &'a NodeResults,
    pub(crate) mind: &'a mut Mind,
    pub(crate) results: &'a mut NodeResults,
    pub(crate) intents: &'a mut Vec<Intent>,
    pub(crate) last_leaf: Option<NodeId>,
}

impl Run<'_> {
    /// Ticks the tree from the end of its opening, into `results`, and returns where its path ends.
    pub(crate) fn tick_from(mut self, opening: &Opening) -> NodeId {
        self.results.start(opening.finished);
        self.last_leaf = opening.last_leaf;
        let first = NodeId(opening.first);
        match self.tick(first) {
            Status::Running => self.results.record_running(opening.ancestors),
            status => self.go_on_above(first, status),
        }
        self.last_leaf.unwrap_or(NodeId::ROOT)
    }

    /// Finishes the tick of the reactive branches above a node that has finished.
    fn go_on_above(&mut self, mut id: NodeId, mut status: Status) {
        while let Some(parent) = self.tree.node(id).parent() {
            if matches!(*self.tree.node(parent).kind(), NodeKind::Series { goes_on, .. } if goes_on == status)
            {
                status = self.series(parent, self.tree.node(id).end, status);
            }
            self.results.record(parent, status);
            id = parent;
        }
    }

    fn tick(&mut self, id: NodeId) -> Status {
        let status = match self.tree.node(id).kind() {
            NodeKind::Task(task) => {
                self.last_leaf = Some(id);
                self.task(id, task)
            }
            kind => self.branch_or_condition(id, kind),
        };
        self.results.record(id, status);
        status
    }

    /// Ticks the children of `id`, from `child` on, until one decides.
    fn series(&mut self, id: NodeId, mut child: NodeId, goes_on: Status) -> Status {
        while child < self.tree.node(id).end {
            let status = self.tick(child);
            if status != goes_on {
                return status;
            }
            child = self.tree.node(child).end;
        }
        goes_on
    }

    fn branch_or_condition(&mut self, id: NodeId, kind: &NodeKind) -> Status {
        let child = NodeId(id.0 + 1);
        match *kind {
            NodeKind::Condition(ref condition) => {
                self.last_leaf = Some(id);
                self.users_leaf(id).unwrap_or_else(|| Status::of(condition.holds(self.world, self.actor)))
            }
            NodeKind::Series { goes_on, reactive } => {
                let resumes = !reactive && self.previous.is_running(id);
                let running =
                    resumes.then(|| self.tree.children(id).find(|&child| self.previous.is_running(child)));
                self.series(id, running.flatten().unwrap_or(child), goes_on)
            }
            NodeKind::Parallel { successes, failures } => {
                self.parallel(id, successes.into(), failures.into())
            }
            NodeKind::Map { success, failure } => match self.tick(child) {
                Status::Success => success,
                Status::Failure => failure,
                Status::Running => Status::Running,
            },
            NodeKind::Loop { goes_on, rounds: Some(0) } => self.without_child(id, goes_on),
            NodeKind::Loop { goes_on, rounds } => {
                let done = *self.counter(id, 0);
                let status = self.tick(child);
                if status != goes_on {
                    return status;
                }
                *self.memory().counter(id) = done.saturating_add(1);
                if rounds.is_some_and(|rounds| done >= rounds - 1) { goes_on } else { Status::Running }
            }
            NodeKind::Timeout(limit) if limit > Seconds::ZERO && self.has_passed(id, limit) => {
                self.without_child(id, Status::Failure)
            }
            NodeKind::Delay(delay) if !self.has_passed(id, delay) => self.without_child(id, Status::Running),
            NodeKind::Timeout(_) | NodeKind::Delay(_) => self.tick(child),
            NodeKind::Task(_) | NodeKind::Opaque => {
                unreachable!("`tick` takes tasks, and a fight refuses opaque nodes")
            }
        }
    }

    /// A decorator that decides alone ends the path, unless a leaf was ticked before it.
    fn without_child(&mut self, id: NodeId, status: Status) -> Status {
        self.last_leaf.get_or_insert(id);
        status
    }

    fn parallel(&mut self, id: NodeId, successes_needed: u32, failures_allowed: u32) -> Status {
        let (children, previous) = (self.tree.children(id), self.previous);
        let finished = |child: &NodeId| previous.is_running(id) && !previous.is_running(*child);
        let count = children.clone().count() as u32;
        let mut successes = *self.counter(id, 0);
        let mut failures = (children.clone().filter(finished).count() as u32).saturating_sub(successes);
        for child in children.filter(|child| !finished(child)) {
            match self.tick(child) {
                Status::Success => successes = successes.saturating_add(1),
                Status::Failure => failures += 1,
                Status::Running => {}
            }
            let succeeded = successes >= successes_needed;
            if succeeded || failures >= failures_allowed || count - failures < successes_needed {
                for node in self.tree.subtree(id) {
                    if self.results.is_running(node) {
                        self.results.set(node, NodeResult::Halted);
                    }
                }
                return Status::of(succeeded);
            }
        }
        *self.memory().counter(id) = successes;
        Status::Running
    }

    fn task(&mut self, id: NodeId, task: &Task) -> Status {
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
            Task::Host(name) => {
                self.users_leaf(id).or_else(|| self.mind.answer(name)).unwrap_or(Status::Running)
            }
        }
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

    fn fail_cast(&mut self, id: NodeId, skill: SkillId, refusal: Refusal) -> Status {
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
    fn users_leaf(&mut self, id: NodeId) -> Option<Status> {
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

    /// Whether `time` has passed since the node started.
    fn has_passed(&mut self, id: NodeId, time: Seconds) -> bool {
        let now = self.world.battle_tick();
        let started = BattleTick(*self.counter(id, now.0));
        now.since(started) >= self.world.rules().tick_rate.ticks_in(time)
    }

    /// The node's one number, which is `at_start` on the tick that the node starts.
    fn counter(&mut self, id: NodeId, at_start: u32) -> &mut u32 {
        let starting = !self.previous.is_running(id);
        let counter = self.memory().counter(id);
        if starting {
            *counter = at_start;
        }
        counter
    }

    fn memory(&mut self) -> &mut Memory {
        self.mind.memory()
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
