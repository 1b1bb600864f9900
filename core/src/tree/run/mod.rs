//! One tick of one actor's tree.
//!
//! A node is ticked at most once a tick, and a running node is ticked on every tick unless it is
//! passed over. So the last tick's results are most of a tree's memory: a node that was not running
//! starts afresh, a sequence resumes at the child that was, and whatever was running and is not
//! ticked now has been halted. No node needs code of its own to halt another.
//!
//! What a node must remember while it is not running, such as a cooldown, is a **note** in the
//! world. An event changes it, so an explanation can read it without running anything.

mod branches;
mod leaves;
mod picks;

use super::keys::Keys;
use super::opening::Opening;
use super::{NodeId, NodeKind, NodeResults, Status, Tree, TreeId};
use crate::event::Refusal;
use crate::fight::{Memory, Mind, OwnDice, Roller, SkillBook, SkillId};
use crate::world::NodeNote;
use crate::{
    Action, Actor, ActorId, BattleTick, Event, Extensions, Name, Position, Seconds, Targets, Value, World,
};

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
    pub(crate) tree_id: TreeId,
    pub(crate) actor: &'a Actor,
    pub(crate) seed: u64,
    pub(crate) first_skill: SkillId,
    pub(crate) previous: &'a NodeResults,
    pub(crate) mind: &'a mut Mind,
    pub(crate) results: &'a mut NodeResults,
    pub(crate) intents: &'a mut Vec<Intent>,
    /// What happens as soon as this tree has ticked: its notes, and the keys that it wrote at once.
    pub(crate) events: &'a mut Vec<Event>,
    pub(crate) last_leaf: Option<NodeId>,
}

/// A node's result. With none it was **skipped**, and its parent goes on as if it were not there.
type Outcome = Option<Status>;

impl<'a> Run<'a> {
    /// Ticks the tree from the end of its opening, into `results`, and returns where its path ends.
    pub(crate) fn tick_from(mut self, opening: &Opening) -> NodeId {
        self.results.start(opening.finished);
        self.last_leaf = opening.last_leaf;
        let first = NodeId(opening.first);
        match self.tick(first) {
            Some(Status::Running) => self.results.record_running(opening.ancestors),
            outcome => self.go_on_above(first, outcome),
        }
        self.last_leaf.unwrap_or(NodeId::ROOT)
    }

    /// Finishes the tick of the reactive branches above a node that has finished.
    fn go_on_above(&mut self, mut id: NodeId, mut outcome: Outcome) {
        while let Some(parent) = self.tree.node(id).parent() {
            if let NodeKind::Series { goes_on, .. } = *self.tree.node(parent).kind()
                && outcome.is_none_or(|status| status == goes_on)
            {
                let all_skipped = outcome.is_none() && id == first_child(parent);
                outcome = self.series(parent, self.tree.node(id).end, goes_on, all_skipped).outcome;
            }
            self.record(parent, outcome);
            id = parent;
        }
    }

    fn tick(&mut self, id: NodeId) -> Outcome {
        let node = self.tree.node(id);
        let outcome = if node.varies { self.tick_varying(id) } else { self.tick_as(id, node.kind()) };
        self.record(id, outcome);
        outcome
    }

    #[inline(always)]
    fn tick_as(&mut self, id: NodeId, kind: &NodeKind) -> Outcome {
        match kind {
            NodeKind::Task(task) => {
                self.last_leaf = Some(id);
                Some(self.task(id, task))
            }
            NodeKind::Condition(condition) => {
                self.last_leaf = Some(id);
                self.users_leaf(id).or_else(|| Some(Status::of(condition.holds_with(self.keys()))))
            }
            kind => self.branch(id, kind),
        }
    }

    /// Ticks a node that has `{key}` in an attribute, or that may name a pick.
    #[cold]
    fn tick_varying(&mut self, id: NodeId) -> Outcome {
        let Ok(mut kind) = self.tree.kind_with(id, self.keys()) else { return self.fail(id) };
        match kind.pick(self.world.rules()) {
            Some(pick) => self.tick_on_pick(id, kind, pick),
            None => self.tick_as(id, &kind),
        }
    }

    /// Fails a node that cannot even be tried. The path ends there.
    fn fail(&mut self, id: NodeId) -> Outcome {
        self.last_leaf = Some(id);
        Some(Status::Failure)
    }

    #[inline]
    fn record(&mut self, id: NodeId, outcome: Outcome) {
        if let Some(status) = outcome {
            self.results.record(id, status);
        }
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

    fn dice(&mut self) -> OwnDice<'_> {
        self.mind.dice(self.seed, self.actor, Roller::SkillOrTree)
    }

    fn keys(&self) -> Keys<'_> {
        Keys { world: self.world, actor: self.actor, pending: self.events }
    }

    fn note_of(&self, id: NodeId) -> Option<&'a NodeNote> {
        self.actor.node_note(self.tree_id, id)
    }

    /// Replaces what the node remembers, once the tick is over. With nothing to remember, it forgets.
    fn note(&mut self, node: NodeId, number: Option<i64>, whom: Option<ActorId>) {
        self.events.push(Event::NodeNoted { actor: self.actor.id(), tree: self.tree_id, node, number, whom });
    }
}

fn first_child(id: NodeId) -> NodeId {
    NodeId(id.0 + 1)
}
