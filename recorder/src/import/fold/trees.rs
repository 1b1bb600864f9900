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
use crate::import::fields::{Fields, Read, shortened};
use crate::import::json::Json;
use crate::import::limits::MAX_PATH_NODES;
use crate::import::values::FromField;
use crate::source::limits::{MAX_NODES_IN_ALL, MAX_TREES};

#[derive(Default)]
pub(super) struct Trees {
    /// The latest definition of each tree, by its name and its root's.
    latest: FxHashMap<(Name, Name), TreeId>,
    /// The names of the trees that `tree` lines gave, by their root's, oldest first.
    declared: FxHashMap<Name, Vec<Name>>,
}

/// Under their own names as tags, a game's nodes would be taken for aggro's.
fn node(tag: &str, name: &Name, depth: u16) -> NodeSpec {
    let mut node = NodeSpec::new(tag, depth);
    node.name = Some(name.clone());
    node
}

/// The nodes of `tree` with those of `path` that it lacks, if it lacks any.
fn grown(tree: Option<&Tree>, path: &[Name]) -> Option<Vec<NodeSpec>> {
    let (mut nodes, mut shown, mut place) = (Vec::new(), 0, 0);
    if let Some(tree) = tree {
        let reach = |length| Some((length, *ends_of(tree, &path[..length]).last()?));
        let (length, parent) = (1..=path.len()).rev().find_map(reach).unwrap_or((1, NodeId::ROOT));
        if length == path.len() {
            return None;
        }
        nodes.extend(tree.nodes().iter().map(|node| node.spec().clone()));
        (shown, place) = (length, parent.index() + tree.subtree(parent).count());
    }
    let lacking = (0..=u16::MAX).zip(path).skip(shown);
    nodes.splice(place..place, lacking.map(|(depth, name)| node(Tree::SEEN_NODE, name, depth)));
    Some(nodes)
}

/// The nodes at which `path` can end. Siblings may share a name, so there can be several.
pub(super) fn ends_of(tree: &Tree, path: &[Name]) -> Vec<NodeId> {
    fn descend(tree: &Tree, node: NodeId, rest: &[Name], ends: &mut Vec<NodeId>) {
        let [name, rest @ ..] = rest else { return ends.push(node) };
        for child in tree.children(node).filter(|&child| tree.node(child).name() == name) {
            descend(tree, child, rest, ends);
        }
    }

    let mut ends = Vec::new();
    descend(tree, NodeId::ROOT, path.get(1..).unwrap_or_default(), &mut ends);
    ends
}

impl Fold {
    /// The name of the tree that `path` is on, where the game does not give it: one that was declared with
    /// that root, or else the root's own.
    pub(super) fn tree_name_for(&self, path: &[Name], current: Option<TreeId>) -> Name {
        let declared = self.trees.declared.get(&path[0]).map_or(&[][..], Vec::as_slice);
        let fit = |name: &&Name| {
            let tree = self.world.tree(self.trees.latest[&((*name).clone(), path[0].clone())]);
            (!ends_of(tree, path).is_empty(), current.is_some_and(|id| self.world.tree(id).name() == *name))
        };
        declared.iter().max_by_key(fit).unwrap_or(&path[0]).clone()
    }

    /// The tree called `name`, grown to have `paths`. They all start at `root`.
    pub(super) fn tree_with<'p>(
        &mut self,
        name: &Name,
        root: &Name,
        paths: impl Iterator<Item = &'p [Name]>,
    ) -> Read<TreeId> {
        let known = self.trees.latest.get(&(name.clone(), root.clone())).copied();
        let mut larger = None;
        for path in paths {
            let Some(nodes) = grown(larger.as_ref().or(known.map(|id| self.world.tree(id))), path) else {
                continue;
            };
            if nodes.iter().filter(|node| node.tag == Tree::SEEN_NODE).count() > MAX_PATH_NODES {
                let name = shortened(name);
                return Err(format!(
                    "paths show over {MAX_PATH_NODES} nodes of `{name}`; leave changing values out of their names"
                ));
            }
            larger = Some(Tree::observed(name, nodes).map_err(|error| error.message)?);
        }
        let Some(tree) = larger else { return known.ok_or_else(|| "the path is empty".to_owned()) };
        let (id, tree) = self.admit_tree(tree)?;
        self.emit(Event::TreeDefined { id, tree });
        Ok(id)
    }

    pub(super) fn tree(&mut self, fields: &Fields) -> Read<()> {
        // Aggro's export calls it `name`.
        let key =
            if fields.peek("tree").is_none() && fields.peek("name").is_some() { "name" } else { "tree" };
        let name: Name = fields.need(key)?;
        let tree = Tree::observed(&name, fields.need("nodes")?).map_err(|error| error.message)?;
        let (id, tree) = self.admit_tree(tree)?;
        let names = self.trees.declared.entry(tree.node(NodeId::ROOT).name().clone()).or_default();
        names.retain(|other| *other != name);
        names.push(name);
        self.emit_line(Event::TreeDefined { id, tree }, fields);
        Ok(())
    }

    /// Makes `tree` the latest definition of its name and root, which the caller is to emit.
    fn admit_tree(&mut self, tree: Tree) -> Read<(TreeId, Arc<Tree>)> {
        let key = (tree.name().clone(), tree.node(NodeId::ROOT).name().clone());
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
        let kept = self.trees.latest.values().copied().chain(self.slots.trees_of_retired());
        let used: FxHashSet<_> = of_actors.chain(of_events).chain(kept).collect();
        (0..u16::MAX).map(TreeId).find(|id| !used.contains(id))
    }
}

impl FromField for NodeSpec {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let members = value.members();
        let depth = members.depth().ok_or("expected a `depth`")?;
        Ok(node("DeclaredNode", &members.need("name")?, depth))
    }
}
