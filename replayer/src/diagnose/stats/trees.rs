//! Ticks and results for each node, and time for each leaf.
//!
//! A tick on schedule that repeats the last has no event, so the repeats between two events are
//! worked out from the schedule. A trace has no schedule: its ticks are its lines.

use std::cmp::Reverse;
use std::sync::Arc;

use aggro_core::event::TreeTick;
use aggro_core::tree::{Node, NodeId, NodeResults, Tree};
use aggro_core::world::Schedule;
use aggro_core::{Actor, Authority, BattleTick, Event, Flow, Name, Rules, Seconds, World};
use serde::Serialize;

use crate::diagnose::{is_trace, total_time};

/// One tree's figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeStats {
    /// Its name.
    pub tree: Name,
    /// How often it ticked.
    pub ticks: u64,
    /// Its nodes, parents first.
    pub nodes: Vec<NodeStats>,
    /// The path of each highest node that was never ticked. None for a trace, which knows only
    /// the nodes that it reached.
    pub never_reached: Option<Vec<Vec<Name>>>,
}

/// One node's figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NodeStats {
    /// Its name.
    pub name: Name,
    /// How many ancestors it has.
    pub depth: u16,
    /// How often it was ticked: the sum of the next three.
    pub ticks: u64,
    /// How often it succeeded.
    pub success: u64,
    /// How often it failed.
    pub failure: u64,
    /// How often it ran on.
    pub running: u64,
    /// How often it was halted.
    pub halted: u64,
    /// For how long paths ended at it, summed over actors.
    pub time_as_leaf: Seconds,
}

#[derive(Default)]
pub(super) struct Trees {
    all: Vec<Counts>,
    /// For each slot. None for an actor that is not selected.
    counted: Vec<Option<Counted>>,
    /// The first battle tick whose trees have not ticked.
    horizon: BattleTick,
}

/// Up to when an actor is counted.
#[derive(Clone, Copy)]
struct Counted {
    time: BattleTick,
    /// The first battle tick on which its tree may have ticked uncounted.
    ticks: BattleTick,
}

struct Counts {
    tree: Arc<Tree>,
    nodes: Vec<NodeCounts>,
}

#[derive(Clone, Copy, Default)]
struct NodeCounts {
    /// In the order of a block's masks: success, failure, running, halted.
    results: [u64; 4],
    time: u64,
}

impl Trees {
    pub(super) fn resume(&mut self, world: &World, only: Option<&Name>) {
        self.horizon = world.battle_tick();
        self.counted = world.actors().iter().map(|actor| Counted::start(world, actor.name(), only)).collect();
    }

    pub(super) fn decided(&mut self, world: &World) {
        self.horizon = world.battle_tick().after((world.flow() == Flow::Battle).into());
    }

    pub(super) fn event(&mut self, event: &Event, world: &World, only: Option<&Name>) {
        match event {
            Event::Spawn { actor, spec } => {
                let counted = Counted::start(world, &spec.name, only);
                match world.actors().get(actor.index()) {
                    Some(former) => {
                        self.catch_up(world, former);
                        self.counted[actor.index()] = counted;
                    }
                    None => self.counted.push(counted),
                }
            }
            Event::OffScreen { actor, .. } | Event::Life { actor, .. } => {
                self.catch_up(world, world.actor(*actor));
            }
            Event::TreeDefined { id, .. } if usize::from(id.0) < world.trees().len() => self.suspend(world),
            Event::Tuned(_) => self.suspend(world),
            Event::TreeTicked(tick) => self.count_tick(world, tick),
            _ => {}
        }
    }

    pub(super) fn suspend(&mut self, world: &World) {
        world.actors().iter().for_each(|actor| self.catch_up(world, actor));
    }

    fn count_tick(&mut self, world: &World, tick: &TreeTick) {
        self.catch_up(world, world.actor(tick.actor));
        if let Some(counted) = &mut self.counted[tick.actor.index()] {
            counted.ticks = counted.ticks.max(world.battle_tick().after(tick.leaf.is_some().into()));
            self.counts(&world.trees()[usize::from(tick.tree.0)]).add(&tick.results, 1);
        }
    }

    /// Counts what the actor's tree has repeated since it was last counted.
    fn catch_up(&mut self, world: &World, actor: &Actor) {
        let now = Counted { time: world.battle_tick(), ticks: self.horizon.max(world.battle_tick()) };
        let Some(counted) = &mut self.counted[actor.id().index()] else { return };
        let then = std::mem::replace(counted, Counted { ticks: now.ticks.max(counted.ticks), ..now });
        let Some((state, leaf)) = actor.tree().and_then(|state| Some((state, state.leaf?))) else { return };
        let counts = self.counts(&world.trees()[usize::from(state.tree.0)]);
        // A trace's last path stands after its actor has gone.
        if !is_trace(world) || actor.is_active() {
            counts.nodes[leaf.index()].time += u64::from(now.time.since(then.time));
        }
        if !is_trace(world) {
            counts.add(
                &state.results,
                scheduled_before(world, actor, now.ticks)
                    .saturating_sub(scheduled_before(world, actor, then.ticks)),
            );
        }
    }

    fn counts(&mut self, tree: &Arc<Tree>) -> &mut Counts {
        let known = self.all.iter().rposition(|counts| Arc::ptr_eq(&counts.tree, tree));
        let place = known.unwrap_or_else(|| {
            self.all.push(Counts {
                tree: Arc::clone(tree),
                nodes: vec![NodeCounts::default(); tree.nodes().len()],
            });
            self.all.len() - 1
        });
        &mut self.all[place]
    }

    /// A trace's tree grows as it goes, and a gap brings new copies: those of one name are one.
    /// A tree that tuning has changed has other nodes, so each of its versions has figures of its own.
    pub(super) fn into_stats(mut self, rules: &Rules) -> Vec<TreeStats> {
        let is_trace = rules.authority == Authority::Trace;
        self.all.sort_by_key(|counts| {
            (counts.tree.name().clone(), is_trace.then_some(Reverse(counts.nodes.len())))
        });
        let versions = self
            .all
            .chunk_by_mut(|a, b| if is_trace { a.tree.name() == b.tree.name() } else { a.tree == b.tree });
        let merge = |versions: &mut [Counts]| {
            let (fullest, others) = versions.split_first_mut()?;
            others.iter().for_each(|other| fullest.absorb(other));
            Some(fullest.stats(rules))
        };
        versions.filter_map(merge).collect()
    }
}

impl Counted {
    fn start(world: &World, name: &Name, only: Option<&Name>) -> Option<Self> {
        only.is_none_or(|only| only == name)
            .then(|| Self { time: world.battle_tick(), ticks: world.battle_tick() })
    }
}

/// On how many of the battle ticks before `end` the present schedule of `actor` has its tree due.
fn scheduled_before(world: &World, actor: &Actor, end: BattleTick) -> u64 {
    let rules = world.rules();
    let (interval, offset) = match actor.schedule() {
        Schedule::Near => (rules.ai.interval, 0),
        _ => (rules.ai.far_interval, actor.id().index() as u64),
    };
    (u64::from(end.0) + offset).div_ceil(rules.tick_rate.ticks_in(interval).max(1).into())
}

impl Counts {
    fn add(&mut self, results: &NodeResults, times: u64) {
        for (nodes, masks) in self.nodes.chunks_mut(64).zip(results.blocks()).filter(|_| times > 0) {
            for (result, mut mask) in masks.iter().copied().enumerate() {
                while let Some(node) = nodes.get_mut(mask.trailing_zeros() as usize) {
                    node.results[result] += times;
                    mask &= mask - 1;
                }
            }
        }
    }

    fn absorb(&mut self, other: &Self) {
        let is_same = self.tree == other.tree;
        let mut places = Vec::<Option<NodeId>>::with_capacity(other.nodes.len());
        for ((id, node), counts) in other.tree.iter().zip(&other.nodes) {
            let namesake = |parent: NodeId| {
                self.tree
                    .children(places[parent.index()]?)
                    .find(|&child| self.tree.node(child).name() == node.name())
            };
            let place = if is_same { Some(id) } else { node.parent().map_or(Some(NodeId::ROOT), namesake) };
            places.push(place);
            if let Some(sum) = place.map(|place| &mut self.nodes[place.index()]) {
                sum.results = std::array::from_fn(|result| sum.results[result] + counts.results[result]);
                sum.time += counts.time;
            }
        }
    }

    fn stats(&self, rules: &Rules) -> TreeStats {
        let describe = |((_, node), counts): ((NodeId, &Node), &NodeCounts)| {
            let [success, failure, running, halted] = counts.results;
            NodeStats {
                name: node.name().clone(),
                depth: node.spec().depth,
                ticks: success + failure + running,
                success,
                failure,
                running,
                halted,
                time_as_leaf: total_time(counts.time, rules.tick_rate),
            }
        };
        let nodes: Vec<_> = self.tree.iter().zip(&self.nodes).map(describe).collect();
        let never_reached = (rules.authority != Authority::Trace).then(|| never_reached(&nodes));
        TreeStats { tree: self.tree.name().clone(), ticks: nodes[0].ticks, nodes, never_reached }
    }
}

/// The path of each highest node that was never ticked.
pub(super) fn never_reached(nodes: &[NodeStats]) -> Vec<Vec<Name>> {
    let (mut paths, mut path) = (Vec::new(), Vec::<&NodeStats>::new());
    for node in nodes {
        path.truncate(node.depth.into());
        let is_highest = node.ticks == 0 && path.last().is_none_or(|parent| parent.ticks > 0);
        path.push(node);
        paths.extend(is_highest.then(|| path.iter().map(|node| node.name.clone()).collect()));
    }
    paths
}
