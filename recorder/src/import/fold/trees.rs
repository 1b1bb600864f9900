//! The trees that a trace shows.
//!
//! Actors share a tree by its name and its root. A tree that grows is defined again under an id
//! that nobody is on, so every other actor keeps the tree that its last path was on.

use std::sync::Arc;

use aggro_core::event::TreeTick;
use aggro_core::tree::{NodeId, NodeSpec, Tree, TreeId};
use aggro_core::{Event, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fold;
use crate::import::fields::{Read, shortened};
use crate::import::limits::MAX_PATH_NODES;
use crate::source::limits::{MAX_NODES_IN_ALL, MAX_TREES};

/// Under their own names as tags, a game's nodes would be taken for aggro's.
const TAG: &str = "Node";

#[derive(Default)]
pub(super) struct Trees {
    /// The latest definition of each tree, by its name and its root's.
    latest: FxHashMap<(Name, Name), TreeId>,
}

pub(super) fn node(name: &Name, depth: u16) -> NodeSpec {
    let mut node = NodeSpec::new(TAG, depth);
    node.name = Some(name.clone());
    node
}

/// The nodes at which `path` can end. Siblings may share a name, so there can be several.
pub(super) fn ends_of(tree: &Tree, path: &[Name]) -> Vec<NodeId> {
    path.iter().skip(1).fold(vec![NodeId::ROOT], |parents, name| {
        let children = parents.into_iter().flat_map(|parent| tree.children(parent));
        children.filter(|&child| tree.node(child).name() == name).collect()
    })
}

impl Fold {
    /// The tree called `name`, grown to have `path`, which is not empty.
    pub(super) fn tree_with(&mut self, name: &Name, path: &[Name]) -> Read<TreeId> {
        let known = self.trees.latest.get(&(name.clone(), path[0].clone())).copied();
        let (mut nodes, mut shown, mut place) = (Vec::new(), 0, 0);
        if let Some(id) = known {
            let tree = self.world.tree(id);
            let reach = |length| Some((length, *ends_of(tree, &path[..length]).last()?));
            let (length, parent) = (1..=path.len()).rev().find_map(reach).unwrap_or((1, NodeId::ROOT));
            if length == path.len() {
                return Ok(id);
            }
            nodes.extend(tree.nodes().iter().map(|node| node.spec().clone()));
            (shown, place) = (length, parent.index() + tree.subtree(parent).count());
        }
        nodes.splice(
            place..place,
            (0..=u16::MAX).zip(path).skip(shown).map(|(depth, name)| node(name, depth)),
        );
        if nodes.len() > MAX_PATH_NODES {
            let name = shortened(name);
            return Err(format!(
                "paths show over {MAX_PATH_NODES} nodes of `{name}`; leave changing values out of their names"
            ));
        }
        let (id, tree) = self.admit_tree(name, nodes)?;
        self.emit(Event::TreeDefined { id, tree });
        Ok(id)
    }

    /// Makes these nodes the latest definition of their tree, which the caller is to emit.
    pub(super) fn admit_tree(&mut self, name: &Name, nodes: Vec<NodeSpec>) -> Read<(TreeId, Arc<Tree>)> {
        let tree = Tree::observed(name, nodes).map_err(|error| error.message)?;
        let key = (name.clone(), tree.node(NodeId::ROOT).name().clone());
        let others = || {
            self.trees.latest.iter().filter(|&(other, _)| *other != key).map(|(_, &id)| self.world.tree(id))
        };
        let nodes = others().chain([&tree]).map(|tree| tree.nodes().len()).sum::<usize>();
        let has_room = others().count() < MAX_TREES && nodes <= MAX_NODES_IN_ALL;
        let id = self.free_tree_id().filter(|_| has_room).ok_or_else(|| {
            format!("the trace has over {MAX_TREES} trees or {MAX_NODES_IN_ALL} nodes; start each path at its tree's root")
        })?;
        self.trees.latest.insert(key, id);
        Ok((id, Arc::new(tree)))
    }

    /// An id that neither an actor nor an event of this tick needs.
    fn free_tree_id(&self) -> Option<TreeId> {
        let of_actors = self.world.actors().iter().filter_map(|actor| Some(actor.tree()?.tree));
        let of_events = self.step.events.iter().filter_map(|event| match *event {
            Event::TreeTicked(TreeTick { tree: id, .. }) | Event::TreeDefined { id, .. } => Some(id),
            _ => None,
        });
        let used: FxHashSet<_> =
            of_actors.chain(of_events).chain(self.trees.latest.values().copied()).collect();
        (0..u16::MAX).map(TreeId).find(|id| !used.contains(id))
    }
}
