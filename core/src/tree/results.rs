use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::NodeId;

keywords! {
    /// What a node answers when it is ticked.
    pub enum Status {
        /// It is done.
        Success = (0, "success"),
        /// It cannot be done.
        Failure = (1, "failure"),
        /// It needs more ticks.
        Running = (2, "running"),
    }
}

impl Status {
    pub(crate) const fn of(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

keywords! {
    /// What became of a node on its tree's latest tick.
    pub enum NodeResult {
        /// It was ticked, and succeeded.
        Success = (0, "success"),
        /// It was ticked, and failed.
        Failure = (1, "failure"),
        /// It was ticked, and runs on.
        Running = (2, "running"),
        /// It was running, and its parent passed it over.
        Halted = (3, "halted"),
        /// It was not ticked.
        Idle = (4, "idle"),
    }
}

impl From<Status> for NodeResult {
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Running,
        }
    }
}

const RUNNING: usize = NodeResult::Running as usize;
const HALTED: usize = NodeResult::Halted as usize;

/// The result of every node of a tree on one tick. Up to 64 nodes need no allocation.
// Each block holds 64 nodes as four bit masks: success, failure, running and halted.
#[derive(Debug, Default, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NodeResults(SmallVec<[[u64; 4]; 1]>);

impl NodeResults {
    /// Results for a tree of `nodes` nodes, all idle.
    #[doc(hidden)]
    pub fn idle(nodes: usize) -> Self {
        Self(SmallVec::from_elem([0; 4], nodes.div_ceil(64)))
    }

    /// Results from their [`blocks`](Self::blocks).
    #[doc(hidden)]
    pub fn from_blocks(blocks: impl IntoIterator<Item = [u64; 4]>) -> Self {
        Self(blocks.into_iter().collect())
    }

    /// The bit masks, as recordings store them. Node `n` is bit `n % 64` of block `n / 64`.
    #[doc(hidden)]
    pub fn blocks(&self) -> &[[u64; 4]] {
        &self.0
    }

    /// The result of `node`.
    pub fn get(&self, node: NodeId) -> NodeResult {
        let (block, bit) = locate(node);
        let mask = self.0.get(block).and_then(|masks| masks.iter().position(|mask| mask & bit != 0));
        mask.map_or(NodeResult::Idle, |mask| NodeResult::ALL[mask])
    }

    /// Gives `node` a result, unless it is past the tree's last block.
    #[doc(hidden)]
    pub fn set(&mut self, node: NodeId, result: NodeResult) {
        let (block, bit) = locate(node);
        for (index, mask) in self.0.get_mut(block).into_iter().flatten().enumerate() {
            *mask = if index == result as usize { *mask | bit } else { *mask & !bit };
        }
    }

    /// Makes these the idle results of a tree of `nodes` nodes, keeping their memory, to be filled in.
    #[inline(always)]
    pub(crate) fn tally(&mut self, nodes: usize) -> Tally<'_> {
        match &mut self.0[..] {
            [block] if nodes <= 64 => *block = [0; 4],
            _ => self.clear_for(nodes),
        }
        Tally(&mut self.0)
    }

    #[inline(never)]
    fn copy_blocks(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    fn clear_for(&mut self, nodes: usize) {
        self.0.clear();
        self.0.resize(nodes.div_ceil(64), [0; 4]);
    }

    #[inline]
    pub(crate) fn is_running(&self, node: NodeId) -> bool {
        let (block, bit) = locate(node);
        self.0.get(block).is_some_and(|masks| masks[RUNNING] & bit != 0)
    }
}

/// By hand, because comparing slices makes a call that costs more than the comparison.
impl PartialEq for NodeResults {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let differing =
            |(a, b): (&[u64; 4], &[u64; 4])| (0..4).fold(0, |bits, mask| bits | (a[mask] ^ b[mask]));
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|blocks| differing(blocks) == 0)
    }
}

impl Hash for NodeResults {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// The results of a tick that is under way.
pub(crate) struct Tally<'a>(&'a mut [[u64; 4]]);

impl Tally<'_> {
    /// Each node is recorded at most once.
    #[inline]
    pub(super) fn record(&mut self, node: NodeId, status: Status) {
        let (block, bit) = locate(node);
        self.0[block][status as usize] |= bit;
    }

    /// Records many of the first 64 nodes at once.
    #[inline]
    pub(super) fn record_all(&mut self, [succeeded, failed]: [u64; 2], running: u64) {
        let masks = &mut self.0[0];
        *masks = [masks[0] | succeeded, masks[1] | failed, masks[RUNNING] | running, masks[HALTED]];
    }

    pub(super) fn halt_if_running(&mut self, node: NodeId) {
        let (block, bit) = locate(node);
        let masks = &mut self.0[block];
        masks[HALTED] |= masks[RUNNING] & bit;
        masks[RUNNING] &= !bit;
    }

    /// Halts every node that was running in `previous` and is idle here.
    #[inline]
    pub(crate) fn halt_passed_over(&mut self, previous: &NodeResults) {
        for (masks, previous) in self.0.iter_mut().zip(&previous.0) {
            masks[HALTED] |= previous[RUNNING] & !(masks[0] | masks[1] | masks[RUNNING]);
        }
    }
}

impl Clone for NodeResults {
    #[inline]
    fn clone(&self) -> Self {
        match self.0[..] {
            [block] => Self(SmallVec::from_buf([block])),
            _ => Self(SmallVec::from_slice(&self.0)),
        }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        match (&mut self.0[..], &source.0[..]) {
            ([block], [from]) => *block = *from,
            _ => self.copy_blocks(source),
        }
    }
}

#[inline]
fn locate(node: NodeId) -> (usize, u64) {
    (node.index() / 64, 1 << (node.0 % 64))
}
