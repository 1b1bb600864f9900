//! Users' own selectors and tree leaves.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::tree::run::{Deed, Intent};
use crate::tree::{NodeId, NodeSpec, Status};
use crate::{Action, Actor, Name, Position, Selector, Targets, World};

/// A tree leaf of your own. A tree uses it by declaring its tag in `<TreeNodesModel>`.
///
/// It must be a pure function of its state and its context: no clock, no global, no hash-map order.
///
/// ```
/// use aggro_core::tree::Status;
/// use aggro_core::{Action, Extensions, Leaf, LeafContext, Targets};
///
/// /// Winds up for three ticks, then hurts every enemy within 5 m.
/// struct Stomp;
///
/// impl Leaf for Stomp {
///     type State = u8;
///
///     fn tick(&self, ticks: &mut u8, context: &mut LeafContext<'_>) -> Status {
///         *ticks += 1;
///         if *ticks < 3 {
///             return Status::Running;
///         }
///         context.act(Action::damage(30), Targets::Radius(aggro_core::Milli::whole(5)));
///         Status::Success
///     }
/// }
///
/// let extensions = Extensions::default().with_leaf("Stomp", Stomp);
/// ```
pub trait Leaf: Send + Sync + 'static {
    /// What it remembers while it runs. It starts as the default, and is stored between ticks in
    /// serialized form, so that no snapshot can miss it.
    type State: Default + Serialize + DeserializeOwned;

    /// One tick of the leaf.
    fn tick(&self, state: &mut Self::State, context: &mut LeafContext<'_>) -> Status;
}

/// What a [`Leaf`] sees, and where it states its intents. Those are carried out after all trees
/// have ticked.
#[derive(Debug)]
pub struct LeafContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) actor: &'a Actor,
    pub(crate) node: NodeId,
    pub(crate) spec: &'a NodeSpec,
    pub(crate) intents: &'a mut Vec<Intent>,
}

impl<'a> LeafContext<'a> {
    /// The world as the tree ticks.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Whose tree it is.
    pub fn actor(&self) -> &'a Actor {
        self.actor
    }

    /// The text of one of the node's attributes.
    pub fn port(&self, name: &str) -> Option<&'a str> {
        self.spec.port(name).map(Name::as_str)
    }

    /// Has the actor walk to `position`, for as long as this leaf runs.
    pub fn walk_to(&mut self, position: Position) {
        self.intend(Deed::Walk(position));
    }

    /// Has the actor give a command.
    pub fn act(&mut self, action: Action, targets: Targets) {
        self.intend(Deed::Act(Box::new((action, targets))));
    }

    fn intend(&mut self, deed: Deed) {
        self.intents.push(Intent { actor: self.actor.id(), leaf: self.node, deed });
    }
}

/// A [`Leaf`] with its state in serialized form, which is empty at its start.
pub(crate) trait StoredLeaf: Send + Sync {
    fn tick(&self, stored: &mut Vec<u8>, context: &mut LeafContext<'_>) -> Status;
}

impl<L: Leaf> StoredLeaf for L {
    fn tick(&self, stored: &mut Vec<u8>, context: &mut LeafContext<'_>) -> Status {
        // State that does not survive serde makes the leaf fail, on every run alike.
        let state = if stored.is_empty() { Ok(L::State::default()) } else { rmp_serde::from_slice(stored) };
        let Ok(mut state) = state else { return Status::Failure };
        let status = Leaf::tick(self, &mut state, context);
        stored.clear();
        rmp_serde::encode::write_named(stored, &state).map_or(Status::Failure, |()| status)
    }
}

/// Your own selectors and leaves, by the names under which actors and trees use them.
///
/// A fight that was recorded with some needs the same to be replayed.
#[derive(Clone, Default)]
pub struct Extensions {
    selectors: BTreeMap<Name, Arc<dyn Selector>>,
    leaves: BTreeMap<Name, Arc<dyn StoredLeaf>>,
}

impl Extensions {
    /// Adds a selector. A built-in one of the same name wins.
    #[must_use]
    pub fn with_selector(mut self, name: impl Into<Name>, selector: impl Selector) -> Self {
        self.selectors.insert(name.into(), Arc::new(selector));
        self
    }

    /// Adds a leaf, for the nodes that have this tag. A built-in one of the same tag wins.
    #[must_use]
    pub fn with_leaf(mut self, tag: impl Into<Name>, leaf: impl Leaf) -> Self {
        self.leaves.insert(tag.into(), Arc::new(leaf));
        self
    }

    /// The names of the selectors, in order.
    pub fn selector_names(&self) -> impl Iterator<Item = &Name> {
        self.selectors.keys()
    }

    /// The tags of the leaves, in order.
    pub fn leaf_tags(&self) -> impl Iterator<Item = &Name> {
        self.leaves.keys()
    }

    /// Only those whose name or tag is among `names`: the ones that a recording was made with.
    #[must_use]
    #[doc(hidden)]
    pub fn only(mut self, names: &[Name]) -> Self {
        self.selectors.retain(|name, _| names.contains(name));
        self.leaves.retain(|tag, _| names.contains(tag));
        self
    }

    pub(crate) fn selector(&self, name: &Name) -> Option<&Arc<dyn Selector>> {
        self.selectors.get(name)
    }

    pub(crate) fn leaf(&self, tag: &Name) -> Option<&Arc<dyn StoredLeaf>> {
        self.leaves.get(tag)
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.selector_names()).entries(self.leaf_tags()).finish()
    }
}
