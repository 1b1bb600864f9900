//! A tick of the guard's tree, in a guard that stands and attacks.

use std::hint::black_box;

use aggro_core::tree::NodeResult;
use anyhow::{Result, ensure};
use serde_json::json;

use crate::Bench;
use crate::crowd::{self, Crowd, TICK_RATE, scenario_of};
use crate::measure::{medians, time, timed};
use crate::report::Target;
use crate::simulation::members;

/// What the peers' conditions read, and their actions count.
#[derive(Default)]
struct Guard {
    is_dead: bool,
    is_hit: bool,
    has_target: bool,
    in_range: bool,
    attack_ticks: u32,
}

impl Guard {
    fn attacking() -> Self {
        black_box(Self { has_target: true, in_range: true, ..Self::default() })
    }
}

pub fn against_peers(bench: &mut Bench) -> Result<()> {
    let crowd = Crowd { players: 1, ..Crowd::new(bench.scaled(1000), bench.scaled(100)) };
    let [ours, bonsai, bhv] = medians(bench.rounds(), || Ok([aggro(crowd)?, bonsai(crowd)?, bhv(crowd)?]))?;
    let per_tick = |seconds| time(seconds / crowd.enemy_ticks());
    let what = "A tick of the guard's tree, with its trace";
    bench.report.ratio(
        what,
        &per_tick(ours),
        &format!("bonsai-bt: {}", per_tick(bonsai)),
        bonsai / ours,
        Target::AtLeast(6.0),
    );
    bench.report.ratio(
        what,
        &per_tick(ours),
        &format!("bhv, not reactive: {}", per_tick(bhv)),
        bhv / ours,
        Target::None,
    );
    Ok(())
}

/// What trees add to a fight, their scheduling included. The one attack is on tick 0.
fn aggro(crowd: Crowd) -> Result<f64> {
    let mut json = crowd.json();
    json["threat"] = json!({ "decay_per_second": 0 });
    json["skills"] =
        json!({ "attack": { "range": 2, "cooldown": 1000, "effects": [{ "do": "damage", "amount": 1 }] } });
    json["commands"].as_array_mut().into_iter().flatten().for_each(|command| command["until"] = 0.into());
    let (with_trees, fight) = crowd::run(&scenario_of(&json)?, |_| {})?;
    for state in fight.world().actors().iter().filter_map(|guard| guard.tree()) {
        let leaf = state
            .leaf
            .map(|leaf| (fight.world().tree(state.tree).node(leaf).name().as_str(), state.results.get(leaf)));
        ensure!(leaf == Some(("Attack", NodeResult::Running)), "a guard is at {leaf:?}");
    }
    for guard in members(&mut json, "keep").filter_map(|guard| guard.as_object_mut()) {
        guard.remove("tree");
        guard.insert("selector".into(), "highest_threat".into());
    }
    Ok(with_trees - crowd::run(&scenario_of(&json)?, |_| {})?.0)
}

/// Ticks each guard's own tree on every tick.
fn tick_all<T>(crowd: Crowd, build: impl Fn() -> T, tick: impl Fn(&mut T, &mut Guard)) -> Result<f64> {
    let mut guards: Vec<_> = (0..crowd.guards).map(|_| (build(), Guard::attacking())).collect();
    let ticks = crowd.seconds * TICK_RATE;
    let (seconds, ()) = timed(|| {
        (0..ticks).for_each(|_| guards.iter_mut().for_each(|(tree, guard)| tick(tree, guard)));
        Ok(())
    })?;
    ensure!(
        guards.iter().all(|(_, guard)| guard.attack_ticks == ticks),
        "a peer's guard missed a tick of its attack"
    );
    Ok(seconds)
}

fn bonsai(crowd: Crowd) -> Result<f64> {
    use bonsai_bt::Behavior::{Action, Select, Sequence};
    use bonsai_bt::{BT, Event, Status, UpdateArgs};

    #[derive(Clone)]
    enum Leaf {
        If(fn(&Guard) -> bool),
        Attack,
        Other,
    }
    let branch = |leaves: &[Leaf]| Sequence(leaves.iter().cloned().map(Action).collect()).memory(false);
    let tree = Select(vec![
        branch(&[Leaf::If(|guard| guard.is_dead), Leaf::Other]),
        branch(&[Leaf::If(|guard| guard.is_hit), Leaf::Other]),
        branch(&[Leaf::If(|guard| guard.has_target), Leaf::If(|guard| guard.in_range), Leaf::Attack]),
        branch(&[Leaf::If(|guard| guard.has_target), Leaf::Other]),
        Action(Leaf::Other),
    ])
    .memory(false);
    let update: Event = UpdateArgs { dt: 0.05 }.into();
    tick_all(
        crowd,
        || BT::new(tree.clone(), ()),
        |tree, guard| {
            tree.tick(&update, &mut |args, ()| match args.action {
                Leaf::If(holds) => (if holds(guard) { Status::Success } else { Status::Failure }, args.dt),
                Leaf::Attack => {
                    guard.attack_ticks += 1;
                    bonsai_bt::RUNNING
                }
                Leaf::Other => bonsai_bt::RUNNING,
            });
        },
    )
}

/// Its actions finish at once, or it would resume at them and never look at its conditions again.
fn bhv(crowd: Crowd) -> Result<f64> {
    use bhv::{Bhv, action, cond, sel, seq};

    let build = || {
        let other = || action(|_: &mut Guard| {});
        let has_target = || cond(|guard: &Guard| guard.has_target);
        sel! {
            seq! { cond(|guard: &Guard| guard.is_dead), other() },
            seq! { cond(|guard: &Guard| guard.is_hit), other() },
            seq! { has_target(), cond(|guard: &Guard| guard.in_range), action(|guard: &mut Guard| guard.attack_ticks += 1) },
            seq! { has_target(), other() },
            other(),
        }
    };
    tick_all(crowd, build, |tree, guard| {
        tree.update(guard);
    })
}
