//! What the nodes of an actor's trees remember while they are not running.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, World};
use crate::tree::{NodeId, TreeId};
use crate::{BattleTick, Name};

/// What one node remembers. It lasts until the actor spawns again, or the fight ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeNote {
    pub(super) tree: TreeId,
    node: NodeId,
    /// When it was noted.
    pub at: BattleTick,
    /// Its meaning depends on the node: a place among its children, a result, a time or a roll.
    pub number: Option<i64>,
    /// Whom the node picked.
    pub whom: Option<Name>,
}

impl Actor {
    /// What a node of one of its trees remembers.
    #[doc(hidden)]
    pub fn node_note(&self, tree: TreeId, node: NodeId) -> Option<&NodeNote> {
        self.place_of_note(tree, node).ok().map(|place| &self.details.notes[place])
    }

    fn place_of_note(&self, tree: TreeId, node: NodeId) -> Result<usize, usize> {
        self.details.notes.binary_search_by_key(&(tree, node), |note| (note.tree, note.node))
    }
}

impl World {
    #[cold]
    pub(super) fn note_node(
        &mut self,
        actor: ActorId,
        (tree, node): (TreeId, NodeId),
        number: Option<i64>,
        whom: Option<ActorId>,
    ) {
        // The actor is kept by name, because its slot may be used again.
        let whom = whom.map(|id| self.actor(id).name().clone());
        let is_kept = number.is_some() || whom.is_some();
        let note = is_kept.then_some(NodeNote { tree, node, at: self.battle_tick(), number, whom });
        let actor = &mut self.state.actors[actor.index()];
        let replaced =
            actor.place_of_note(tree, node).map_or_else(|place| place..place, |place| place..place + 1);
        actor.details.notes.splice(replaced, note);
    }
}
