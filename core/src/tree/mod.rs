//! Behaviour trees are flat, shared and immutable.
//!
//! A tree is a table of nodes, parents first, so a node's subtree is the run of nodes after it.
//! Nodes mean what they mean in BehaviorTree.CPP 4. Leaves only state intents.

mod catalog;
mod compile;
mod condition;
mod keys;
mod kind;
mod opening;
mod ports;
mod results;
pub(crate) mod run;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub use catalog::{CATALOG, NodeModel, PortModel};
pub use compile::TreeError;
#[doc(hidden)]
pub use condition::ThreatShare;
pub use condition::{Condition, Whom};
#[doc(hidden)]
pub use keys::{Operand, key_read_by};
#[doc(hidden)]
pub use kind::Cases;
pub use kind::{NodeKind, Task};
pub use results::{NodeResult, NodeResults, Status};

use self::keys::Keys;
use self::opening::Opening;
use crate::{Actor, Name, World};

/// A tree's place among a world's trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TreeId(pub u16);

/// A node's place in its tree. The root is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NodeId(pub u16);

impl NodeId {
    /// The root.
    pub const ROOT: Self = Self(0);

    /// Returns the node's index in [`Tree::nodes`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

keywords! {
    /// What sort of node it is.
    #[non_exhaustive]
    pub enum Category {
        /// It has one or more children.
        Control = (0, "Control"),
        /// It has one child.
        Decorator = (1, "Decorator"),
        /// Its one child is the root of another tree.
        SubTree = (2, "SubTree"),
        /// A leaf that only reads.
        Condition = (3, "Condition"),
        /// A leaf that acts.
        Action = (4, "Action"),
    }
}

impl Category {
    /// Whether such a node has no children.
    pub const fn is_leaf(self) -> bool {
        matches!(self, Self::Condition | Self::Action)
    }
}

/// A node as it is written and stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeSpec {
    /// Its XML tag, or its `ID` in the `<Action ID="…"/>` form.
    pub tag: Name,
    /// Its `name` attribute.
    pub name: Option<Name>,
    /// How many ancestors it has.
    pub depth: u16,
    /// A leaf of the game's is declared to be of this category.
    pub declared: Option<Category>,
    /// Its other attributes.
    pub ports: Vec<(Name, Name)>,
    /// Whether it is the game's [`declared`](Self::declared) leaf even if its tag is one of aggro's, such as `Attack`.
    #[serde(default, skip_serializing_if = "crate::feature::is_default")]
    pub overrides: bool,
}

impl NodeSpec {
    /// A node with no name and no ports.
    pub fn new(tag: impl Into<Name>, depth: u16) -> Self {
        Self { tag: tag.into(), name: None, depth, declared: None, ports: Vec::new(), overrides: false }
    }

    /// Which of aggro's nodes it is, if any.
    #[doc(hidden)]
    pub fn model(&self) -> Option<&'static NodeModel> {
        NodeModel::find(&self.tag)
            .filter(|model| self.declared.is_none() || (model.is_base && !self.overrides))
    }

    /// The text of the attribute `port`.
    pub fn port(&self, port: &str) -> Option<&Name> {
        self.ports.iter().find(|(name, _)| name == port).map(|(_, text)| text)
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    kind: NodeKind,
    parent: Option<NodeId>,
    /// One past its last descendant.
    end: NodeId,
    /// Whether what it does may depend on a key or a pick.
    varies: bool,
    spec: Box<NodeSpec>,
}

impl Node {
    /// What it is called: its `name`, else its tag.
    pub fn name(&self) -> &Name {
        self.spec.name.as_ref().unwrap_or(&self.spec.tag)
    }

    /// Returns what the node does.
    pub fn kind(&self) -> &NodeKind {
        &self.kind
    }

    /// Its parent, unless it is the root.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// It as it was written.
    pub fn spec(&self) -> &NodeSpec {
        &self.spec
    }
}

/// A behaviour tree, with its subtrees expanded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredTree", into = "StoredTree")]
pub struct Tree {
    name: Name,
    nodes: Vec<Node>,
    /// One for each case of the senses.
    openings: [Opening; 16],
}

impl Tree {
    /// The most nodes in a tree.
    pub const MAX_NODES: usize = 10_000;
    /// The most ancestors of a node.
    pub const MAX_DEPTH: u16 = 100;

    /// Builds a tree from its nodes, parents first. The error lists every fault.
    pub fn new(name: impl Into<Name>, nodes: Vec<NodeSpec>) -> Result<Self, Vec<TreeError>> {
        let (nodes, errors) = compile::compile(nodes).map_err(|error| vec![error])?;
        if errors.is_empty() { Ok(Self::of(name.into(), nodes)) } else { Err(errors) }
    }

    /// Builds a tree to look at, from a trace or a later release. Only its shape is checked: a node
    /// that cannot be understood is [`NodeKind::Opaque`].
    #[doc(hidden)]
    pub fn observed(name: impl Into<Name>, nodes: Vec<NodeSpec>) -> Result<Self, TreeError> {
        Ok(Self::of(name.into(), compile::compile(nodes)?.0))
    }

    fn of(name: Name, nodes: Vec<Node>) -> Self {
        let mut tree = Self { name, nodes, openings: Default::default() };
        tree.openings = std::array::from_fn(|senses| Opening::of(&tree, senses));
        tree
    }

    /// Its name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Its nodes, parents first. There is at least one.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Its nodes with their ids, parents first.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    /// The node with this id.
    ///
    /// # Panics
    /// If the id is from another tree, and past the end of this one.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// What a node of the tree that `actor` runs does for it now: with each `{key}` read from its
    /// blackboard, and a pick replaced by whom the node last picked. It rolls no dice.
    ///
    /// The error says which key is not set, or holds what the attribute does not take. The node then fails.
    #[doc(hidden)]
    pub fn kind_for(&self, id: NodeId, world: &World, actor: &Actor) -> Result<Cow<'_, NodeKind>, TreeError> {
        if !self.node(id).varies {
            return Ok(Cow::Borrowed(self.node(id).kind()));
        }
        let mut kind = self.kind_with(id, Keys::of(world, actor))?;
        let picked = actor.tree().and_then(|state| actor.node_note(state.tree, id)?.whom.as_ref());
        if let Some((pick, picked)) = kind.pick(world.rules()).zip(picked) {
            kind.fill_in(pick, picked);
        }
        Ok(Cow::Owned(kind))
    }

    fn kind_with(&self, id: NodeId, keys: Keys<'_>) -> Result<NodeKind, TreeError> {
        match self.node(id).kind() {
            NodeKind::ReadsKeys => compile::with_keys(self, id, keys),
            kind => Ok(kind.clone()),
        }
    }

    /// A node's children, in order.
    #[inline]
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let end = self.node(id).end;
        let mut next = NodeId(id.0 + 1);
        std::iter::from_fn(move || {
            (next < end).then(|| {
                let child = next;
                next = self.node(child).end;
                child
            })
        })
    }

    /// A node and everything below it, parents first.
    pub fn subtree(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (id.0..self.node(id).end.0).map(NodeId)
    }

    /// The nodes from the root to `id`.
    pub fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<_> = std::iter::successors(Some(id), |&id| self.node(id).parent).collect();
        path.reverse();
        path
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTree {
    name: Name,
    nodes: Vec<NodeSpec>,
}

impl From<Tree> for StoredTree {
    fn from(tree: Tree) -> Self {
        Self { name: tree.name, nodes: tree.nodes.into_iter().map(|node| *node.spec).collect() }
    }
}

impl TryFrom<StoredTree> for Tree {
    type Error = TreeError;

    fn try_from(stored: StoredTree) -> Result<Self, TreeError> {
        Self::observed(stored.name, stored.nodes)
    }
}
