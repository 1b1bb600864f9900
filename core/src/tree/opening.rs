//! How a tick begins, worked out in advance.
//!
//! Most trees open as the guard does: reactive branches, each behind conditions on the actor's own
//! four **senses**. That part of a tick depends on nothing else, so a tree keeps its outcome for
//! each of the sixteen cases, and a tick starts at the first node that needs more.

use super::{Condition, NodeId, NodeKind, Status, Tree, Whom};
use crate::{Actor, BattleTick};

/// The part of a tick that follows from the senses alone. It keeps to the first 64 nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Opening {
    /// The first node that must really be ticked. Its ancestors are all reactive.
    pub(super) first: u16,
    /// The nodes that succeeded, and those that failed, before it.
    pub(super) finished: [u64; 2],
    pub(super) ancestors: u64,
    pub(super) last_leaf: Option<NodeId>,
}

/// Whether an actor is dead, is hit, has a target and has it in range, as bits from the lowest.
#[inline]
pub(super) fn senses(actor: &Actor, now: BattleTick) -> usize {
    let senses = [actor.is_dead(), actor.is_hit(now), actor.target().is_some(), actor.in_range()];
    senses.into_iter().rfold(0, |bits, holds| bits << 1 | usize::from(holds))
}

impl Opening {
    pub(super) fn of(tree: &Tree, senses: usize) -> Self {
        let mut opening = Self::default();
        // If the senses settle the whole tree, it is ticked from the root all the same.
        if opening.settle(tree, NodeId::ROOT, senses).is_some() { Self::default() } else { opening }
    }

    /// The node's result, if the senses settle it.
    fn settle(&mut self, tree: &Tree, id: NodeId, senses: usize) -> Option<Status> {
        self.first = id.0;
        let bit = 1_u64.checked_shl(id.0.into())?;
        let status = match tree.node(id).kind() {
            NodeKind::Condition(condition) => {
                let holds = senses >> sense_of(condition)? & 1 == 1;
                self.last_leaf = Some(id);
                Status::of(holds)
            }
            &NodeKind::Series { goes_on, reactive: true } => {
                self.ancestors |= bit;
                let mut results = tree.children(id).map(|child| self.settle(tree, child, senses));
                let status = results.find(|&status| status != Some(goes_on)).unwrap_or(Some(goes_on))?;
                self.ancestors &= !bit;
                status
            }
            _ => return None,
        };
        self.finished[status as usize] |= bit;
        Some(status)
    }
}

fn sense_of(condition: &Condition) -> Option<u32> {
    match condition {
        Condition::IsDead(Whom::Myself) => Some(0),
        Condition::IsHit(Whom::Myself) => Some(1),
        Condition::HasTarget(Whom::Myself) => Some(2),
        Condition::InRange => Some(3),
        _ => None,
    }
}
