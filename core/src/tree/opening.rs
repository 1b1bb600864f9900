//! How a tick begins, worked out in advance.
//!
//! Most trees open as the guard does: reactive branches, each behind conditions on the actor's own
//! four **senses**. That part of a tick depends on nothing else, so a tree keeps its outcome for
//! each of the sixteen cases, and a tick starts at the first node that needs more.

use super::results::Block;
use super::{Condition, NodeId, NodeKind, NodeResults, Status, Task, Tree, Whom};
use crate::{Actor, BattleTick};

/// The part of a tick that follows from the senses alone. It keeps to the first 64 nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Opening {
    /// The first node that must really be ticked. Its ancestors are all reactive.
    pub(super) first: u16,
    /// The results of the nodes before it.
    pub(super) finished: Block,
    pub(super) ancestors: u64,
    pub(super) last_leaf: Option<NodeId>,
    waits: Waits,
}

/// When an opening's first node does nothing but run, as on most ticks of a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Waits {
    #[default]
    Never,
    Always,
    ForCooldown,
}

const IN_RANGE: u32 = 3;

impl Tree {
    /// How a tick of `actor` begins at `now`.
    #[inline]
    pub(crate) fn opening(&self, actor: &Actor, now: BattleTick) -> &Opening {
        let senses = [actor.is_dead(), actor.is_hit(now), actor.target().is_some(), actor.in_range()];
        &self.openings[senses.into_iter().rfold(0, |bits, holds| bits << 1 | usize::from(holds))]
    }
}

impl Opening {
    /// `senses` says, from its lowest bit, whether the actor is dead, is hit, has a target and has it in range.
    pub(super) fn of(tree: &Tree, senses: usize) -> Self {
        let mut opening = Self::default();
        if opening.settle(tree, NodeId::ROOT, senses).is_some() {
            // The senses settle the whole tree, which is ticked from the root all the same.
            return Self::default();
        }
        opening.waits = match tree.node(NodeId(opening.first)).kind() {
            _ if tree.nodes().len() > 64 => Waits::Never,
            NodeKind::Task(Task::Die | Task::Flinch) => Waits::Always,
            NodeKind::Task(Task::Attack) if senses >> IN_RANGE & 1 == 1 => Waits::ForCooldown,
            _ => Waits::Never,
        };
        opening
    }

    /// The leaf and the results of the whole tick, if that only waits.
    #[inline]
    pub(crate) fn wait(&self, is_cooling_down: impl FnOnce() -> bool) -> Option<(NodeId, NodeResults)> {
        let waits = self.waits == Waits::Always || (self.waits == Waits::ForCooldown && is_cooling_down());
        let ([succeeded, failed, ..], running) = (self.finished, self.ancestors | 1 << (self.first % 64));
        waits.then(|| (NodeId(self.first), NodeResults::of_block([succeeded, failed, running, 0])))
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
        Condition::InRange => Some(IN_RANGE),
        _ => None,
    }
}
