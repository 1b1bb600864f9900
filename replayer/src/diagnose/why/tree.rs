//! Why a tree runs the node that it runs: what turned each higher branch away.

use std::fmt;

use aggro_core::tree::{NodeId, NodeKind, NodeResult, Status, Task, Tree};
use aggro_core::world::{Schedule, TreeState};
use aggro_core::{Actor, Name, Seconds, World};
use serde::Serialize;

use super::readings::{choice, node_note, one_run};
use crate::describe::{Plain, clause, path_text};
use crate::diagnose::words::{Words, name};
use crate::situation::Situation;

/// An actor's tree, as of its latest tick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeExplanation {
    /// The tree's name.
    pub tree: Name,
    /// From the root to the last leaf ticked. Empty once the whole tree is halted.
    pub path: Vec<Name>,
    /// The leaf had this result.
    pub status: NodeResult,
    /// When the path last changed.
    pub since: Seconds,
    /// All of that as a sentence.
    pub message: String,
    /// The branches that come before the path, highest first.
    pub turned_away: Vec<TurnedAway>,
    /// Whether the actor has died or left since that tick.
    #[serde(skip)]
    pub(super) is_past: bool,
}

/// A branch that had priority, and did not run. It displays as one line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TurnedAway {
    /// The branch.
    pub branch: Name,
    /// The node in it that decided.
    pub leaf: Name,
    /// This is the node's place in the tree.
    pub node: NodeId,
    /// The node had this result. It is `idle` if the branch was not tried.
    pub status: NodeResult,
    /// What the node read, as a clause.
    pub read: Option<String>,
}

impl fmt::Display for TurnedAway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.branch != self.leaf {
            write!(f, "{}: ", Plain(&self.branch))?;
        }
        let verb = match self.status {
            NodeResult::Success => "succeeded",
            NodeResult::Failure => "failed",
            NodeResult::Idle => "was not tried",
            NodeResult::Running | NodeResult::Halted => "was halted",
        };
        write!(f, "{} {verb}", Plain(&self.leaf))?;
        self.read.iter().try_for_each(|read| write!(f, ": {read}"))
    }
}

impl TreeExplanation {
    pub(super) fn of(situation: &Situation<'_>) -> Option<Self> {
        let (world, actor) = (situation.world, situation.owner);
        let state = actor.tree()?;
        let tree = world.tree(state.tree);
        let ids = state.leaf.map_or_else(Vec::new, |leaf| tree.path_to(leaf));
        let path: Vec<_> = ids.iter().map(|&id| tree.node(id).name().clone()).collect();
        let status = state.leaf.map_or(NodeResult::Halted, |leaf| state.results.get(leaf));

        let joined = path_text(&path);
        let (who, since) = (name(actor), world.clock(state.path_since));
        let note = clause(": ", state.leaf.and_then(|leaf| node_note(world, actor, leaf)));
        let is_past = is_past(situation, state);
        let mut message = match status {
            _ if path.is_empty() => format!("{who}'s tree is halted, since {since}."),
            _ if is_past => format!("{who}'s tree last ran {}, from {since}.", Plain(&joined)),
            NodeResult::Running => format!("{who} runs {}, since {since}{note}.", Plain(&joined)),
            _ => format!("{who}'s tree ends at {} in {status}, since {since}{note}.", Plain(&joined)),
        };
        if actor.schedule() != Schedule::Near && situation.is_complete() && !path.is_empty() && !is_past {
            let why = if actor.is_off_screen() { "it is off screen" } else { "no enemy is near" };
            message += &format!(" It ticks only every {}s, as {why}.", world.rules().ai.far_interval);
        }

        // A switch, or a node that rolled, has no branch to turn away. It says what it read.
        for &id in ids.iter().rev().skip(1).rev().filter(|_| !is_past) {
            if let Some(read) = choice(world, actor, state, id) {
                message += &format!(" {}: {read}.", Plain(tree.node(id).name()));
            }
        }

        let earlier = |pair: &[NodeId]| passed_over(tree, state, pair[0], pair[1]);
        let mut turned_away: Vec<_> = ids
            .windows(2)
            .flat_map(earlier)
            .map(|branch| TurnedAway::of(world, actor, state, branch))
            .collect();
        if is_past {
            // What a node read is told in the present tense.
            turned_away.iter_mut().for_each(|branch| branch.read = None);
        }
        let since = world.rules().tick_rate.time_of(state.path_since);
        Some(Self { tree: tree.name().clone(), path, status, since, message, turned_away, is_past })
    }
}

/// Whether the tree's latest tick came before the actor died or left.
fn is_past(situation: &Situation<'_>, state: &TreeState) -> bool {
    let (world, actor) = (situation.world, situation.owner);
    let is_dying =
        state.leaf.is_some_and(|leaf| *world.tree(state.tree).node(leaf).kind() == NodeKind::Task(Task::Die));
    // Under aggro's rules the tree of a dead actor ticks again on the next tick.
    let has_ticked_since = situation.is_complete() && actor.life_changed() < world.tick();
    !actor.is_active() && !is_dying && !has_ticked_since && state.path_since <= actor.life_changed()
}

/// The last node of a trace's `branch` that failed, unless the branch is known to have gone on.
fn logged_failure(tree: &Tree, state: &TreeState, branch: NodeId) -> Option<NodeId> {
    let may_have_failed = matches!(state.results.get(branch), NodeResult::Idle | NodeResult::Failure);
    tree.subtree(branch).filter(|&id| may_have_failed && state.results.get(id) == NodeResult::Failure).last()
}

/// The children of `parent` that could have kept `taken` from running.
fn passed_over(tree: &Tree, state: &TreeState, parent: NodeId, taken: NodeId) -> Vec<NodeId> {
    let earlier = tree.children(parent).take_while(|&child| child != taken);
    match tree.node(parent).kind() {
        NodeKind::Series { goes_on: Status::Failure, .. } => earlier.collect(),
        NodeKind::IfElse { .. } => {
            earlier.take(1).filter(|&child| state.results.get(child) == NodeResult::Failure).collect()
        }
        // A trace tells neither the kind of a node nor always its order, so every failure that it logged counts.
        NodeKind::Opaque => tree
            .children(parent)
            .filter(|&child| child != taken && logged_failure(tree, state, child).is_some())
            .collect(),
        _ => Vec::new(),
    }
}

/// Why a child of a fallback has no result, though a later child has.
fn not_tried(world: &World, actor: &Actor, state: &TreeState, id: NodeId) -> Option<String> {
    let tree = world.tree(state.tree);
    let parent = tree.node(tree.node(id).parent()?).kind();
    let spent = |id| {
        let skips = matches!(tree.node(id).kind(), NodeKind::RunOnce { then_skip: true, .. });
        actor.node_note(state.tree, id).filter(|_| skips)
    };
    match (parent, tree.subtree(id).find_map(spent)) {
        _ if spent(id).is_some() => node_note(world, actor, id),
        (NodeKind::Series { reactive: true, .. }, Some(note)) => {
            Some(format!("a RunOnce in it is skipped: {}", one_run(world, note)))
        }
        (_, Some(_)) => None,
        _ => Some("a Fallback resumes at its running child; a ReactiveFallback would ask again".to_owned()),
    }
}

impl TurnedAway {
    pub(in crate::diagnose) fn of(world: &World, actor: &Actor, state: &TreeState, branch: NodeId) -> Self {
        let tree = world.tree(state.tree);
        let has_finished =
            |&id: &NodeId| matches!(state.results.get(id), NodeResult::Success | NodeResult::Failure);
        let deciders =
            std::iter::successors(Some(branch), |&id| tree.children(id).filter(has_finished).last());
        // A trace may log the result of a condition, and none of the nodes above it.
        let is_opaque = *tree.node(branch).kind() == NodeKind::Opaque;
        let node =
            if is_opaque { logged_failure(tree, state, branch) } else { deciders.last() }.unwrap_or(branch);
        let status = state.results.get(node);
        let read = match status {
            NodeResult::Idle => not_tried(world, actor, state, node),
            _ => node_note(world, actor, node),
        };
        Self {
            branch: tree.node(branch).name().clone(),
            leaf: tree.node(node).name().clone(),
            node,
            status,
            read,
        }
    }
}
