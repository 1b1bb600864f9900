//! What each node with children does.

use super::{Outcome, Run, first_child};
use crate::tree::Status::{self, Failure, Running, Success};
use crate::tree::{NodeId, NodeKind, NodeResult};
use crate::{Milli, Seconds};

/// How a pass over the children of a sequence or a fallback ended.
pub(super) struct Pass {
    pub(super) outcome: Outcome,
    /// The child that decided, if one did.
    decider: Option<NodeId>,
    /// Whether every child before that was skipped.
    all_skipped: bool,
}

/// The children of a parallel node, counted by how far they have come.
struct Tally {
    children: u32,
    /// Those that have succeeded, or failed, since the node started.
    successes: u32,
    failures: u32,
    /// Those that were skipped on this tick. They are tried again on the next.
    skips: u32,
}

impl Run<'_> {
    pub(super) fn branch(&mut self, id: NodeId, kind: &NodeKind) -> Outcome {
        let child = first_child(id);
        match *kind {
            NodeKind::Series { goes_on, reactive: true } => self.series(id, child, goes_on, true).outcome,
            NodeKind::Series { goes_on, reactive: false } => {
                self.resume(id, self.running_child(id).unwrap_or(child), goes_on).outcome
            }
            NodeKind::SequenceWithMemory => self.sequence_with_memory(id),
            NodeKind::Parallel { successes, failures } => {
                self.parallel(id, successes.into(), failures.into())
            }
            NodeKind::ParallelAll { failures } => self.side_by_side(id, |tally| {
                let is_done = tally.successes + tally.failures + tally.skips == tally.children;
                (is_done && tally.skips < tally.children)
                    .then_some(Status::of(tally.failures < failures.into()))
            }),
            NodeKind::IfElse { reactive } => self.if_else(id, reactive),
            NodeKind::Switch(ref cases) => {
                self.tick(self.tree.children(id).nth(cases.choice_by(self.keys()))?)
            }
            NodeKind::Map { success, failure } => Some(match self.tick(child)? {
                Success => success,
                Failure => failure,
                Running => Running,
            }),
            NodeKind::Loop { goes_on, rounds: Some(0) } => self.without_child(id, Some(goes_on)),
            NodeKind::Loop { goes_on, rounds } => self.go_round(id, goes_on, rounds),
            NodeKind::KeepRunning => Some(if self.tick(child) == Some(Failure) { Failure } else { Running }),
            NodeKind::RunOnce { then_skip } => self.run_once(id, then_skip),
            NodeKind::Chance { probability, retry_after } => self.chance(id, probability, retry_after),
            NodeKind::RandomBranch(ref weights) => {
                let child = self.running_child(id).or_else(|| self.draw(id, weights))?;
                self.tick(child)
            }
            NodeKind::Cooldown(time) => self.cooldown(id, time),
            NodeKind::Timeout(limit) if limit > Seconds::ZERO && self.has_passed(id, limit) => {
                self.without_child(id, Some(Failure))
            }
            NodeKind::Delay(delay) if !self.has_passed(id, delay) => self.without_child(id, Some(Running)),
            NodeKind::Timeout(_) | NodeKind::Delay(_) => self.tick(child),
            NodeKind::Condition(_) | NodeKind::Task(_) | NodeKind::ReadsKeys | NodeKind::Opaque => {
                unreachable!("`tick` takes leaves and reads keys, and a fight refuses opaque nodes")
            }
        }
    }

    /// A decorator that decides alone ends the path, unless a leaf was ticked before it.
    fn without_child(&mut self, id: NodeId, outcome: Outcome) -> Outcome {
        self.last_leaf.get_or_insert(id);
        outcome
    }

    /// The child that was running on the last tick.
    fn running_child(&self, id: NodeId) -> Option<NodeId> {
        self.previous.is_running(id).then_some(())?;
        self.tree.children(id).find(|&child| self.previous.is_running(child))
    }

    /// Ticks the children of `id`, from `child` on, until one decides. If all are skipped, so is the node.
    #[inline]
    pub(super) fn series(
        &mut self,
        id: NodeId,
        mut child: NodeId,
        goes_on: Status,
        mut all_skipped: bool,
    ) -> Pass {
        while child < self.tree.node(id).end {
            match self.tick(child) {
                Some(status) if status == goes_on => all_skipped = false,
                None => {}
                outcome => return Pass { outcome, decider: Some(child), all_skipped },
            }
            child = self.tree.node(child).end;
        }
        Pass { outcome: (!all_skipped).then_some(goes_on), decider: None, all_skipped }
    }

    /// A series that starts at `child`, and so must remember whether those before it were skipped.
    fn resume(&mut self, id: NodeId, child: NodeId, goes_on: Status) -> Pass {
        let skipped_so_far = !self.take_skips(id).is_empty();
        let pass = self.series(id, child, goes_on, skipped_so_far || child == first_child(id));
        if pass.outcome == Some(Running) && pass.all_skipped && pass.decider != Some(first_child(id)) {
            self.memory().leaf_state(id).push(1);
        }
        pass
    }

    /// What a running node stored about its skipped children. A tree that skips nothing stores nothing.
    fn take_skips(&mut self, id: NodeId) -> Vec<u8> {
        let skips = self.mind.take_state(id);
        if self.previous.is_running(id) { skips } else { Vec::new() }
    }

    /// Its note is the place of the child at which it stopped.
    fn sequence_with_memory(&mut self, id: NodeId) -> Outcome {
        let (children, stopped_at) = (self.tree.children(id), self.note_of(id).and_then(|note| note.number));
        let start = stopped_at.and_then(|place| children.clone().nth(place as usize));
        let pass = self.resume(id, start.unwrap_or(first_child(id)), Success);
        let place = (0..).zip(children).skip(1).find(|&(_, child)| Some(child) == pass.decider);
        let place = place.map(|(place, _)| place);
        if place != stopped_at {
            self.note(id, place, None);
        }
        pass.outcome
    }

    fn parallel(&mut self, id: NodeId, successes_needed: u32, failures_allowed: u32) -> Outcome {
        let spec = self.tree.node(id).spec();
        // "All of them" leaves out the children that are skipped. A fixed count does not.
        let counts_back = || spec.port("success_count").is_none_or(|count| count.trim().starts_with('-'));
        self.side_by_side(id, |&Tally { children, successes, failures, skips }| {
            let excused = if skips > 0 && counts_back() { skips } else { 0 };
            let succeeded = successes.saturating_add(excused) >= successes_needed;
            let failed = failures >= failures_allowed || children - failures < successes_needed;
            (succeeded || failed).then_some(Status::of(succeeded))
        })
    }

    /// Ticks each unfinished child, until `decide` gives the node's result.
    fn side_by_side(&mut self, id: NodeId, decide: impl Fn(&Tally) -> Option<Status>) -> Outcome {
        let (children, previous) = (self.tree.children(id).enumerate(), self.previous);
        let mut skipped = self.take_skips(id);
        let has_finished = |skipped: &[u8], (place, child): (usize, NodeId)| {
            previous.is_running(id) && !previous.is_running(child) && skipped.get(place) != Some(&1)
        };
        let finished = children.clone().filter(|&child| has_finished(&skipped, child)).count() as u32;
        let successes = (*self.counter(id, 0)).min(finished);
        let mut tally = Tally {
            children: children.clone().count() as u32,
            successes,
            failures: finished - successes,
            skips: 0,
        };
        for (place, child) in children {
            if has_finished(&skipped, (place, child)) {
                continue;
            }
            let outcome = self.tick(child);
            match outcome {
                Some(Success) => tally.successes += 1,
                Some(Failure) => tally.failures += 1,
                Some(Running) => {}
                None => {
                    tally.skips += 1;
                    skipped.resize(tally.children as usize, 0);
                }
            }
            if let Some(mark) = skipped.get_mut(place) {
                *mark = outcome.is_none().into();
            }
            if let Some(status) = decide(&tally) {
                self.halt_below(id);
                return Some(status);
            }
        }
        *self.memory().counter(id) = tally.successes;
        if !skipped.is_empty() {
            *self.memory().leaf_state(id) = skipped;
        }
        (tally.skips < tally.children).then_some(Running)
    }

    fn halt_below(&mut self, id: NodeId) {
        for node in self.tree.subtree(id) {
            if self.results.is_running(node) {
                self.results.set(node, NodeResult::Halted);
            }
        }
    }

    fn if_else(&mut self, id: NodeId, reactive: bool) -> Outcome {
        let condition = first_child(id);
        let branch = match self.running_child(id) {
            Some(branch) if !reactive && branch != condition => Some(branch),
            _ => match self.tick(condition)? {
                Running => return Some(Running),
                Success => self.tree.children(id).nth(1),
                Failure => self.tree.children(id).nth(2),
            },
        };
        branch.map_or(Some(Failure), |branch| self.tick(branch))
    }

    fn go_round(&mut self, id: NodeId, goes_on: Status, rounds: Option<u32>) -> Outcome {
        let done = *self.counter(id, 0);
        let status = self.tick(first_child(id))?;
        if status != goes_on {
            return Some(status);
        }
        *self.memory().counter(id) = done.saturating_add(1);
        Some(if rounds.is_some_and(|rounds| done >= rounds - 1) { goes_on } else { Running })
    }

    /// Its note is 1 once its child has succeeded, and 0 once that has failed.
    fn run_once(&mut self, id: NodeId, then_skip: bool) -> Outcome {
        if let Some(note) = self.note_of(id) {
            return self.without_child(id, (!then_skip).then_some(Status::of(note.number == Some(1))));
        }
        let status = self.tick(first_child(id))?;
        if status != Running {
            self.note(id, Some((status == Success).into()), None);
        }
        Some(status)
    }

    /// Its note is its last roll, in thousandths.
    fn chance(&mut self, id: NodeId, probability: Milli, retry_after: Seconds) -> Outcome {
        if !self.previous.is_running(id) {
            let (now, rate) = (self.world.battle_tick(), self.world.rules().tick_rate);
            let is_bad = |roll: i64| roll >= probability.thousandths();
            let recent = self.note_of(id).filter(|note| now.since(note.at) < rate.ticks_in(retry_after));
            let roll =
                recent.and_then(|note| note.number).filter(|&roll| is_bad(roll)).unwrap_or_else(|| {
                    let roll = self.dice().below(1000).cast_signed();
                    self.note(id, Some(roll), None);
                    roll
                });
            if is_bad(roll) {
                return self.without_child(id, Some(Failure));
            }
        }
        self.tick(first_child(id))
    }

    /// Draws a child. The node's note is its place.
    fn draw(&mut self, id: NodeId, weights: &[u32]) -> Option<NodeId> {
        let roll = self.dice().below(weights.iter().copied().map(u64::from).sum());
        let mut below = 0;
        let place = weights.iter().position(|&weight| {
            below += u64::from(weight);
            roll < below
        })?;
        self.note(id, Some(place as i64), None);
        self.tree.children(id).nth(place)
    }

    /// Its note is the battle tick at which it is ready.
    fn cooldown(&mut self, id: NodeId, time: Seconds) -> Outcome {
        let now = i64::from(self.world.battle_tick().0);
        if self.note_of(id).is_some_and(|note| note.number > Some(now)) {
            return self.without_child(id, Some(Failure));
        }
        let status = self.tick(first_child(id))?;
        if status == Success {
            self.note(id, Some(now + i64::from(self.world.rules().tick_rate.ticks_in(time))), None);
        }
        Some(status)
    }
}
