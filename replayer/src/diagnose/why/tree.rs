//! Why a tree runs the node that it runs: what turned each higher branch away.

use std::fmt;

use aggro_core::tree::{Condition, NodeId, NodeKind, NodeResult, Operand, Status, Task, Tree, Whom};
use aggro_core::world::{Schedule, TreeState};
use aggro_core::{Actor, BattleTick, Name, Seconds, Value, World};
use serde::Serialize;

use crate::describe::{Figure, Plain, clause, path_text, refusal_phrase};
use crate::diagnose::words::{Words, distance, name};
use crate::situation::Situation;

/// An actor's tree, as of its latest tick.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeExplanation {
    /// The tree's name.
    pub tree: Name,
    /// From the root to the last leaf ticked. Empty once the whole tree is halted.
    pub path: Vec<Name>,
    /// That leaf's result.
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
    /// That node's place in the tree.
    pub node: NodeId,
    /// That node's result. It is `idle` if the branch was not tried.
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

        // A switch, and a decorator that ran its child, have no branch to turn away. They say what they read.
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

/// Why a branch on the path ticked the child that it did, where its children's results do not show it.
fn choice(world: &World, actor: &Actor, state: &TreeState, id: NodeId) -> Option<String> {
    let tree = world.tree(state.tree);
    let was_ticked = |child| !matches!(state.results.get(child), NodeResult::Idle | NodeResult::Halted);
    let place = tree.children(id).position(was_ticked)?;
    match tree.node(id).kind() {
        // The key may have changed since.
        NodeKind::Switch(cases) if cases.choice(world, actor) == place => {
            let Operand::Key(key) = &cases.variable else { return None };
            let case =
                if place < cases.values.len() { format!("case_{}", place + 1) } else { "no case".to_owned() };
            Some(format!("{}, which matches {case}", held(world, actor, key)))
        }
        NodeKind::IfElse { .. } if place > 0 => {
            let result = if place == 1 { "succeeded" } else { "failed" };
            Some(format!("its condition {result} when it started; a WhileDoElse would ask again"))
        }
        _ => None,
    }
}

/// Why a child of a fallback has no result, though a later child has.
fn not_tried(world: &World, actor: &Actor, state: &TreeState, id: NodeId) -> Option<String> {
    let tree = world.tree(state.tree);
    let parent = tree.node(tree.node(id).parent()?).kind();
    let is_spent = |id| {
        let skips = matches!(tree.node(id).kind(), NodeKind::RunOnce { then_skip: true, .. });
        skips && actor.node_note(state.tree, id).is_some()
    };
    match parent {
        _ if is_spent(id) => node_note(world, actor, id),
        NodeKind::Series { reactive: true, .. } if tree.subtree(id).any(is_spent) => {
            Some("a RunOnce in it has had its one run, so it is skipped".to_owned())
        }
        _ if tree.subtree(id).any(is_spent) => None,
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

/// What a node of the tree of `actor` read or waits for, as a clause: `Boss has 58% of its hp`.
///
/// There is none for a node that was not ticked, or a condition that would now answer otherwise.
pub fn node_note(world: &World, actor: &Actor, node: NodeId) -> Option<String> {
    let state = actor.tree()?;
    let (tree, result) = (world.tree(state.tree), state.results.get(node));
    tree.nodes().get(node.index())?;
    let kind = match tree.kind_for(node, world, actor) {
        Ok(kind) => kind,
        Err(error) => return (result == NodeResult::Failure).then(|| Plain(&error.message).to_string()),
    };
    let note = actor.node_note(state.tree, node);
    let when = |tick| world.clock(world.tick_when(tick));
    let decided_alone =
        matches!(state.results.get(NodeId(node.0 + 1)), NodeResult::Idle | NodeResult::Halted);
    match (&*kind, result) {
        (NodeKind::RunOnce { .. }, _) if decided_alone => note.map(|_| "it has had its one run".to_owned()),
        (NodeKind::Cooldown(time), NodeResult::Failure) if decided_alone => {
            Some(format!("its cooldown of {time}s ends at {}", when(BattleTick(note?.number? as u32))))
        }
        (NodeKind::Switch(_) | NodeKind::IfElse { .. }, _) => choice(world, actor, state, node),
        (NodeKind::Condition(condition), NodeResult::Success | NodeResult::Failure) => {
            (condition.holds(world, actor) == (result == NodeResult::Success))
                .then(|| reading(world, actor, condition))?
        }
        (NodeKind::Timeout(limit), NodeResult::Failure)
            if state.results.get(NodeId(node.0 + 1)) != NodeResult::Failure =>
        {
            Some(format!("its {limit}s ran out"))
        }
        (NodeKind::Task(task), NodeResult::Failure) => failure(actor, task),
        (NodeKind::Task(task), NodeResult::Running) => waiting(world, actor, task),
        _ => None,
    }
}

fn first_skill(actor: &Actor) -> Name {
    actor.spec().skills.first().cloned().unwrap_or_else(|| "attack".into())
}

fn failure(actor: &Actor, task: &Task) -> Option<String> {
    let refusal = match task {
        Task::Attack => actor.cast_failure(&first_skill(actor)),
        Task::Cast { skill, .. } => actor.cast_failure(skill).or(actor.interrupted()),
        Task::Chase(whom) | Task::KeepDistance { from: whom, .. } => return Some(nobody(whom)),
        Task::Write { value: Some(Operand::Key(key)), .. } => {
            return Some(format!("{} is not set", Plain(key)));
        }
        Task::Host(_) => return Some("the game answered so".to_owned()),
        _ => None,
    };
    refusal.map(|refusal| refusal_phrase(refusal).to_owned())
}

fn waiting(world: &World, actor: &Actor, task: &Task) -> Option<String> {
    let when = |end| world.clock(world.tick_when(end));
    match (task, actor.cast()) {
        (Task::Attack | Task::Cast { .. }, Some(cast)) => {
            Some(format!("{} lands at {}", Plain(&cast.skill), when(cast.span.until)))
        }
        (Task::Attack, None) => Some(readiness(world, actor, &first_skill(actor))),
        (Task::Flinch, _) if actor.is_hit(world.battle_tick()) => {
            Some(format!("it is hit until {}", when(actor.hit_span().until)))
        }
        (Task::Chase(whom) | Task::KeepDistance { from: whom, .. }, _) => {
            how_far(actor, whom.resolve(world, actor)?)
        }
        (Task::Host(_), _) => Some("the game has not ended it".to_owned()),
        _ => None,
    }
}

fn reading(world: &World, me: &Actor, condition: &Condition) -> Option<String> {
    let about = |whom: &Whom, say: &dyn Fn(&Actor) -> Option<String>| {
        whom.resolve(world, me).map_or_else(|| Some(nobody(whom)), say)
    };
    let is = |whom, state: &dyn Fn(&Actor) -> String| {
        about(whom, &|actor| Some(format!("{} {}", name(actor), state(actor))))
    };
    let target_of = |actor: &Actor| {
        actor.target().map_or_else(|| "has no target".to_owned(), |id| format!("targets {}", world.name(id)))
    };
    let key = |key: &Name, wanted: &dyn fmt::Display| {
        Some(format!("{}; it asks for {}", held(world, me, key), Plain(&wanted.to_string())))
    };
    match condition {
        Condition::IsDead(whom) => {
            is(whom, &|actor| if actor.is_dead() { "is dead" } else { "is alive" }.to_owned())
        }
        Condition::IsHit(whom) => is(whom, &|actor| match actor.hit_span().until {
            until if actor.is_hit(world.battle_tick()) => {
                format!("is hit until {}", world.clock(world.tick_when(until)))
            }
            _ => "is not hit".to_owned(),
        }),
        Condition::HasTarget(who) | Condition::IsTargeting { who, .. } => is(who, &target_of),
        Condition::InRange => about(&Whom::Target, &|target| {
            let side = if me.in_range() { "within" } else { "beyond" };
            Some(format!("{}, {side} the range of {}", how_far(me, target)?, Plain(&first_skill(me))))
        }),
        Condition::IsCasting(whom) | Condition::IsCastingSkill { who: whom, .. } => is(whom, &|actor| {
            actor.cast().map_or_else(
                || "is not casting".to_owned(),
                |cast| format!("is casting {}", Plain(&cast.skill)),
            )
        }),
        Condition::HpBelow { who, percent } => about(who, &|actor| {
            let (hp, full) = (actor.hp()?, actor.max_hp()?);
            let share = (i128::from(hp) * 100).checked_div(full.into())?;
            Some(format!(
                "{} has {} of {} hp, {share}%; it asks for under {percent}%",
                name(actor),
                Figure::whole(hp),
                Figure::whole(full)
            ))
        }),
        Condition::Within { who, distance } => {
            about(who, &|other| Some(format!("{}; it asks for {distance} m or less", how_far(me, other)?)))
        }
        Condition::KeyEquals { key: name, value } => key(name, value),
        Condition::KeyCompares { key: name, order, value, .. } => {
            key(name, &format_args!("{} {value}", if order.is_gt() { "more than" } else { "less than" }))
        }
        Condition::Flag(name) => key(name, &Value::Bool(true)),
        Condition::SkillReady(skill) => Some(readiness(world, me, skill)),
        _ => None,
    }
}

fn held(world: &World, actor: &Actor, key: &Name) -> String {
    let value =
        world.blackboard(actor).get(key).map_or_else(|| "not set".to_owned(), |value| value.to_string());
    Plain(&format!("{key} is {value}")).to_string()
}

fn how_far(me: &Actor, other: &Actor) -> Option<String> {
    Some(format!("{} is {} m away", name(other), distance(me, other)?))
}

fn readiness(world: &World, actor: &Actor, skill: &Name) -> String {
    match actor.ready_at(skill) {
        ready if ready > world.battle_tick() => {
            format!("{} is ready at {}", Plain(skill), world.clock(world.tick_when(ready)))
        }
        _ => format!("{} is ready", Plain(skill)),
    }
}

fn nobody(whom: &Whom) -> String {
    format!("{} is nobody", Plain(&whom.to_string()))
}
