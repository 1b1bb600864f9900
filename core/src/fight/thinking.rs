//! Step 4: every tree that is due ticks.

use super::Fight;
use crate::event::{Refusal, TreeTick};
use crate::tree::run::Run;
use crate::tree::{NodeId, NodeResults, Status, TreeId};

use crate::{ActorId, Event, Name, Value};

impl Fight {
    pub(super) fn tick_trees(&mut self) {
        let nothing_running = NodeResults::default();
        for id in self.ids() {
            let profile = &self.profiles[id.index()];
            let Some(tree) = profile.tree else { continue };
            let actor = self.world.actor(id);
            if actor.is_present() && (self.world.is_due(actor) || self.private.minds[id.index()].woken) {
                let lighter = profile.off_screen_tree.filter(|_| actor.is_off_screen());
                self.tick_tree(id, lighter.unwrap_or(tree), &nothing_running);
            }
        }
    }

    #[inline]
    fn tick_tree(&mut self, id: ActorId, tree: TreeId, nothing_running: &NodeResults) {
        if self.world.actor(id).tree().is_some_and(|last| last.tree != tree) {
            self.halt_tree(id);
        }
        let (world, mind) = (&self.world, &mut self.private.minds[id.index()]);
        let actor = world.actor(id);
        let last = actor.tree().filter(|last| last.tree == tree);
        let leaf = Run {
            world,
            skills: &self.skills,
            extensions: &self.extensions,
            tree: world.tree(tree),
            actor,
            first_skill: self.profiles[id.index()].first_skill,
            previous: last.map_or(nothing_running, |last| &last.results),
            mind,
            results: self.scratch.results.tally(world.tree(tree).nodes().len()),
            intents: &mut self.scratch.intents,
            last_leaf: None,
        }
        .tick_tree();
        mind.woken = false;
        if let Some(memory) = &mut mind.memory {
            memory.answers.clear();
        }

        let far = actor.target().is_none() && !world.has_enemy_within(actor, world.rules().ai.far_distance);
        let repeats = last.is_some_and(|last| {
            last.leaf == Some(leaf) && last.far == far && last.results == self.scratch.results
        });
        if !(repeats && world.is_due(actor)) {
            let results = self.scratch.results.clone();
            self.emit(Event::TreeTicked(TreeTick {
                actor: id,
                tree,
                leaf: Some(leaf),
                far,
                results,
                new_path: false,
            }));
            self.end_orphaned_work(id);
        }
    }

    /// Halts whatever is running, so that the tree starts over when it next can.
    pub(super) fn halt_tree(&mut self, id: ActorId) {
        self.wake(id);
        if let Some(memory) =
            self.private.minds[id.index()].memory.as_mut().filter(|_| self.world.flow().is_over())
        {
            memory.answers.clear();
        }
        let Some(last) = self.world.actor(id).tree().filter(|last| last.leaf.is_some()) else { return };
        let mut results = NodeResults::default();
        results.tally(self.world.tree(last.tree).nodes().len()).halt_passed_over(&last.results);
        self.emit(Event::TreeTicked(TreeTick {
            actor: id,
            tree: last.tree,
            leaf: None,
            far: last.far,
            results,
            new_path: false,
        }));
        self.end_orphaned_work(id);
    }

    /// Ends the cast and the walk of leaves that no longer run.
    #[inline(always)]
    fn end_orphaned_work(&mut self, id: ActorId) {
        let actor = self.world.actor(id);
        if actor.leg().is_none() && actor.cast().is_none() {
            return;
        }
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
        if self.world.blackboard(self.world.actor(actor)).get(key) != value {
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
