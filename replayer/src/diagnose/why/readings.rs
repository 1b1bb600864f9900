//! What each node of a tree read, as a clause. Rolls and picks come from the node's note, so no dice are rolled.

use std::fmt;

use aggro_core::event::Refusal;
use aggro_core::tree::{Condition, NodeId, NodeKind, NodeResult, Operand, Task, ThreatShare, Whom};
use aggro_core::world::{NodeNote, TreeState};
use aggro_core::{Actor, BattleTick, Milli, Name, Value, World};

use crate::describe::{Figure, Plain, clause, counted, refusal_phrase};
use crate::diagnose::words::{Words, distance, name};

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
    let read = match (&*kind, result) {
        (NodeKind::RunOnce { .. }, _) if decided_alone => note.map(|note| one_run(world, note)),
        (NodeKind::Cooldown(time), NodeResult::Failure) if decided_alone => {
            Some(format!("its cooldown of {time}s ends at {}", when(BattleTick(note?.number? as u32))))
        }
        (NodeKind::Chance { probability, .. }, NodeResult::Failure) if decided_alone => {
            roll(world, note?, *probability)
        }
        (
            NodeKind::Switch(_)
            | NodeKind::IfElse { .. }
            | NodeKind::Chance { .. }
            | NodeKind::RandomBranch(_),
            _,
        ) => choice(world, actor, state, node),
        (NodeKind::Condition(condition), NodeResult::Success | NodeResult::Failure) => {
            (condition.holds(world, actor) == (result == NodeResult::Success))
                .then(|| reading(world, actor, condition))?
        }
        (NodeKind::Timeout(limit), NodeResult::Failure)
            if state.results.get(NodeId(node.0 + 1)) != NodeResult::Failure =>
        {
            Some(format!("its {limit}s ran out"))
        }
        (NodeKind::Task(task), NodeResult::Failure) => failure(world, actor, task),
        (NodeKind::Task(task), NodeResult::Running) => waiting(world, actor, task),
        _ => None,
    };
    // After a failure the note may be of an earlier try, unless the leaf is a condition, which always asks.
    let is_fresh = result == NodeResult::Running || matches!(*kind, NodeKind::Condition(_));
    match note.and_then(|note| note.whom.as_ref()).filter(|_| is_fresh) {
        Some(whom) => read.map(|read| format!("it picked {}; {read}", Plain(whom))),
        None => read,
    }
}

/// Why a branch on the path ticked the child that it did, where its children's results do not show it.
pub(super) fn choice(world: &World, actor: &Actor, state: &TreeState, id: NodeId) -> Option<String> {
    let tree = world.tree(state.tree);
    let was_ticked = |child| !matches!(state.results.get(child), NodeResult::Idle | NodeResult::Halted);
    let place = tree.children(id).position(was_ticked)?;
    match &*tree.kind_for(id, world, actor).ok()? {
        // The key may have changed since.
        NodeKind::Switch(cases) if cases.choice(world, actor) == place => {
            let Operand::Key(key) = &cases.variable else { return None };
            let case =
                if place < cases.values.len() { format!("case_{}", place + 1) } else { "no case".to_owned() };
            Some(format!("{}, which matches {case}", held(world, actor, key)))
        }
        NodeKind::Chance { probability, .. } => roll(world, actor.node_note(state.tree, id)?, *probability),
        NodeKind::RandomBranch(weights) => {
            let total: u64 = weights.iter().copied().map(u64::from).sum();
            let drawn = tree.node(tree.children(id).nth(place)?).name();
            Some(format!(
                "it drew {}, which has a chance of {} in {total}",
                Plain(drawn),
                weights.get(place)?
            ))
        }
        NodeKind::IfElse { .. } if place > 0 => {
            let result = if place == 1 { "succeeded" } else { "failed" };
            Some(format!("its condition {result} when it started; a WhileDoElse would ask again"))
        }
        _ => None,
    }
}

/// What became of the child of a `RunOnce`.
pub(super) fn one_run(world: &World, note: &NodeNote) -> String {
    let result = if note.number == Some(1) { "succeeded" } else { "failed" };
    let ago = world.rules().tick_rate.duration_of(world.battle_tick().since(note.at));
    format!("its one run {result} {ago}s ago")
}

fn roll(world: &World, note: &NodeNote, probability: Milli) -> Option<String> {
    let (roll, ago) = (Milli::from_thousandths(note.number?), world.battle_tick().since(note.at));
    let ago = clause(" ", (ago > 0).then(|| format!("{}s ago", world.rules().tick_rate.duration_of(ago))));
    Some(format!("it rolled {roll}{ago}; it asks for under {probability}"))
}

/// Whether it still names a pick, which means that the pick found nobody.
fn is_pick(world: &World, whom: &Whom) -> bool {
    match whom {
        Whom::Named(name) => world.rules().pick(name).is_some(),
        Whom::TargetOf(owner) => is_pick(world, owner),
        _ => false,
    }
}

fn first_skill(actor: &Actor) -> Name {
    actor.spec().skills.first().cloned().unwrap_or_else(|| "attack".into())
}

fn failure(world: &World, actor: &Actor, task: &Task) -> Option<String> {
    let (skill, refusal) = match task {
        Task::Attack => (&first_skill(actor), actor.cast_failure(&first_skill(actor))?),
        Task::Cast { skill, on } if is_pick(world, on) && actor.ready_at(skill) <= world.battle_tick() => {
            return Some(nobody(on));
        }
        Task::Cast { skill, .. } => (skill, actor.cast_failure(skill).or(actor.interrupted())?),
        Task::Chase(whom) | Task::KeepDistance { from: whom, .. } => return Some(nobody(whom)),
        Task::Write { value: Some(Operand::Key(key)), .. } => {
            return Some(format!("{} is not set", Plain(key)));
        }
        Task::Host(_) => return Some("the game answered so".to_owned()),
        _ => return None,
    };
    let is_waiting = refusal == Refusal::Cooldown && actor.ready_at(skill) > world.battle_tick();
    Some(if is_waiting { readiness(world, actor, skill) } else { refusal_phrase(refusal).to_owned() })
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
        Condition::Within { who, distance: limit } => about(who, &|other| {
            let [away, _] = Figure::compared([distance(me, other)?, *limit]);
            Some(format!("{} is {away} m away; it asks for {limit} m or less", name(other)))
        }),
        Condition::HasAura { who, aura, stacks, .. } => is(who, &|actor| {
            format!(
                "has {} of {}; it asks for {stacks}",
                counted(actor.stacks(aura).into(), "stack"),
                Plain(aura)
            )
        }),
        Condition::ThreatAbove { who, owner, percent, .. } => about(owner, &|owner| {
            about(who, &|source| {
                Some(format!("{}; it asks for over {percent}%", threat_share(world, owner, source)))
            })
        }),
        Condition::KeyEquals { key: name, value } => key(name, value),
        Condition::KeyCompares { key: name, order, value, .. } => {
            key(name, &format_args!("{} {value}", if order.is_gt() { "more than" } else { "less than" }))
        }
        Condition::Flag(name) => key(name, &Value::Bool(true)),
        Condition::SkillReady(skill) => Some(readiness(world, me, skill)),
        _ => None,
    }
}

fn threat_share(world: &World, owner: &Actor, source: &Actor) -> String {
    let (whose, who) = (name(owner), name(source));
    match ThreatShare::of(world, owner, source) {
        Some(_) if owner.target() == Some(source.id()) => {
            format!("{who} is {whose}'s target, which counts as 100%")
        }
        Some(share) => {
            let (threat, needed) = (Figure(share.threat), Figure(share.needed));
            format!(
                "{who} has {threat} of the {needed} threat that takes {whose}'s target, {}%",
                share.percent()
            )
        }
        None if world.table(owner).entry(source.id()).is_none() => format!("{who} is not on {whose}'s table"),
        None => format!("{whose} has no target by threat"),
    }
}

fn held(world: &World, actor: &Actor, key: &Name) -> String {
    let value =
        world.blackboard(actor).get(key).map_or_else(|| "not set".to_owned(), |value| value.to_string());
    Plain(&format!("{key} is {value}")).to_string()
}

fn how_far(me: &Actor, other: &Actor) -> Option<String> {
    Some(format!("{} is {} m away", name(other), Figure(distance(me, other)?).rounded()))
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
