//! Step 4: every tree that is due ticks.

use super::Fight;
use crate::event::{Refusal, TreeTick};
use crate::tree::run::{Deed, Intent, Run};
use crate::tree::{NodeId, NodeKind, NodeResults, Status, Task, TreeId};
use crate::{ActorId, Event, Name, Value};

impl Fight {
    pub(super) fn tick_trees(&mut self) {
        for place in 0..self.private.minds.awake.len() {
            let id = self.private.minds.awake[place];
            let actor = self.world.actor(id);
            let Some(tree) = self.profiles[id.index()].tree_of(actor) else { continue };
            let on_schedule = self.world.is_due(actor);
            if actor.is_present() && (on_schedule || self.private.minds[id].woken) {
                if actor.tree().is_some_and(|last| last.tree != tree) {
                    self.halt_tree(id);
                }
                self.tick_tree(id, tree, on_schedule);
            } else if self.world.rules().ai.chase_every_tick {
                self.steer(id);
            }
        }
    }

    /// Turns a running `Chase` toward whom it chases, between the ticks of its tree.
    #[inline(never)]
    fn steer(&mut self, id: ActorId) {
        let actor = self.world.actor(id);
        let Some(state) = actor.tree() else { return };
        let tree = self.world.tree(state.tree);
        for leaf in tree.subtree(NodeId::ROOT).filter(|&node| state.results.is_running(node)) {
            if let Ok(NodeKind::Task(Task::Chase(whom))) = tree.kind_for(leaf, &self.world, actor).as_deref()
                && let Some(there) = whom.resolve(&self.world, actor).and_then(crate::Actor::position)
            {
                self.scratch.intents.push(Intent { actor: id, leaf, deed: Deed::Walk(there) });
            }
        }
    }

    #[inline]
    fn tick_tree(&mut self, id: ActorId, tree_id: TreeId, on_schedule: bool) {
        let (world, actor, tree) = (&self.world, self.world.actor(id), self.world.tree(tree_id));
        let first_skill = self.profiles[id.index()].first_skill;
        let last = actor.tree().filter(|last| last.tree == tree_id);
        let previous = last.map_or(&NodeResults::NONE, |last| &last.results);
        let mind = &mut self.private.minds[id];

        let opening = tree.opening(actor, world.battle_tick());
        let is_cooling_down = || self.skills.get(first_skill).is_cooling_down(world, actor);
        let (leaf, mut results) = opening.wait(is_cooling_down).unwrap_or_else(|| {
            let (skills, extensions, intents) = (&self.skills, &self.extensions, &mut self.scratch.intents);
            let mut results = self.scratch.spare_results.take_for(tree.nodes().len());
            let leaf = Run {
                world,
                skills,
                extensions,
                tree,
                tree_id,
                actor,
                seed: self.setup.seed,
                first_skill,
                previous,
                mind,
                results: &mut results,
                intents,
                events: &mut self.scratch.tree_events,
                last_leaf: None,
            }
            .tick_from(opening);
            (leaf, results)
        });
        results.halt_passed_over(previous);
        mind.woken = false;
        if let Some(memory) = &mut mind.memory {
            memory.answers.clear();
        }

        let far = actor.target().is_none() && !world.has_enemy_within(actor, world.rules().ai.far_distance);
        let repeats =
            last.is_some_and(|last| last.leaf == Some(leaf) && last.far == far && last.results == results);
        if !self.scratch.tree_events.is_empty() {
            self.emit_tree_events();
        }
        if !(repeats && on_schedule) {
            self.tell_tree_tick(TreeTick {
                actor: id,
                tree: tree_id,
                leaf: Some(leaf),
                far,
                results,
                new_path: false,
            });
        } else if !results.is_inline() {
            self.scratch.spare_results = results;
        }
    }

    #[cold]
    fn emit_tree_events(&mut self) {
        let mut events = std::mem::take(&mut self.scratch.tree_events);
        events.drain(..).for_each(|event| self.emit(event));
        self.scratch.tree_events = events;
    }

    /// Halts whatever is running, so that the tree starts over when it next can.
    pub(super) fn halt_tree(&mut self, id: ActorId) {
        self.wake(id);
        if let Some(memory) = self.private.minds[id].memory.as_mut().filter(|_| self.world.flow().is_over()) {
            memory.answers.clear();
        }
        let Some(last) = self.world.actor(id).tree().filter(|last| last.leaf.is_some()) else { return };
        let mut results = NodeResults::idle(self.world.tree(last.tree).nodes().len());
        results.halt_passed_over(&last.results);
        let (tree, far) = (last.tree, last.far);
        self.tell_tree_tick(TreeTick { actor: id, tree, leaf: None, far, results, new_path: false });
    }

    #[inline(always)]
    fn tell_tree_tick(&mut self, tick: TreeTick) {
        let id = tick.actor;
        self.emit(Event::TreeTicked(tick));
        let actor = self.world.actor(id);
        if actor.leg().is_some() || actor.cast().is_some() {
            self.end_orphaned_work(id);
        }
    }

    /// Ends the cast and the walk of leaves that no longer run.
    fn end_orphaned_work(&mut self, id: ActorId) {
        let actor = self.world.actor(id);
        let is_orphan = |leaf: Option<NodeId>| {
            leaf.zip(actor.tree()).is_some_and(|(leaf, tree)| !tree.results.is_running(leaf))
        };
        let stops = actor.leg().is_some_and(|leg| is_orphan(leg.leaf));
        if actor.cast().is_some_and(|cast| is_orphan(cast.leaf)) {
            self.interrupt_cast(
                id,
                if actor.is_hit(self.world.battle_tick()) { Refusal::Hit } else { Refusal::Halted },
            );
        }
        if stops {
            self.emit(Event::Stop { actor: id });
        }
    }

    pub(super) fn set_key(&mut self, actor: ActorId, key: &Name, value: Option<Value>) {
        if self.world.blackboard(self.world.actor(actor)).read(key) != value {
            self.emit(Event::Set { actor, key: key.clone(), value });
        }
    }

    pub(super) fn take_answer(&mut self, id: ActorId, leaf: &Name, status: Status) {
        if self.profiles[id.index()].tree.is_some() {
            let answers = &mut self.mind(id).memory().answers;
            answers.retain(|(name, _)| name != leaf);
            answers.push((leaf.clone(), status));
            self.wake(id);
        }
    }
}
