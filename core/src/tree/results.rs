use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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

/// The results of 64 nodes, as four bit masks: success, failure, running and halted.
pub(super) type Block = [u64; 4];

/// The result of every node of a tree on one tick. Up to 64 nodes need no allocation.
#[derive(Clone, Debug, Default, Eq)]
pub struct NodeResults {
    first: Block,
    /// With none, the usual case, a copy or a comparison is a few instructions.
    rest: Option<Box<[Block]>>,
}

impl NodeResults {
    /// Those of a tree that has never ticked.
    pub(crate) const NONE: Self = Self { first: [0; 4], rest: None };

    /// Results for a tree of `nodes` nodes, all idle.
    #[doc(hidden)]
    pub fn idle(nodes: usize) -> Self {
        Self::from_blocks(std::iter::repeat_n([0; 4], nodes.div_ceil(64)))
    }

    /// Results from their [`blocks`](Self::blocks).
    #[doc(hidden)]
    pub fn from_blocks(blocks: impl IntoIterator<Item = [u64; 4]>) -> Self {
        let mut blocks = blocks.into_iter();
        let first = blocks.next().unwrap_or_default();
        Self { first, rest: Some(blocks.collect::<Box<[_]>>()).filter(|rest| !rest.is_empty()) }
    }

    /// The bit masks, as recordings store them. Node `n` is bit `n % 64` of block `n / 64`.
    #[doc(hidden)]
    pub fn blocks(&self) -> impl Iterator<Item = &[u64; 4]> {
        std::iter::once(&self.first).chain(self.rest())
    }

    /// The result of `node`.
    #[inline]
    pub fn get(&self, node: NodeId) -> NodeResult {
        let mask = self.block(node).and_then(|masks| masks.iter().position(|mask| mask & bit(node) != 0));
        mask.map_or(NodeResult::Idle, |mask| NodeResult::ALL[mask])
    }

    /// Gives `node` a result, unless it is past the tree's last block.
    #[doc(hidden)]
    pub fn set(&mut self, node: NodeId, result: NodeResult) {
        for (index, mask) in self.block_mut(node).into_iter().flatten().enumerate() {
            *mask = if index == result as usize { *mask | bit(node) } else { *mask & !bit(node) };
        }
    }

    #[inline]
    pub(super) const fn of_block(first: Block) -> Self {
        Self { first, rest: None }
    }

    #[inline]
    pub(crate) fn is_inline(&self) -> bool {
        self.rest.is_none()
    }

    /// Whether they are as many as a tree of `nodes` nodes has.
    #[inline]
    pub(crate) fn fit(&self, nodes: usize) -> bool {
        1 + self.rest().len() == nodes.div_ceil(64)
    }

    #[inline]
    pub(crate) fn is_running(&self, node: NodeId) -> bool {
        self.block(node).is_some_and(|masks| masks[RUNNING] & bit(node) != 0)
    }

    /// Whether `node` has the same result in both.
    #[inline(always)]
    pub(crate) fn agree_on(&self, node: NodeId, other: &Self) -> bool {
        if node.index() < 64 {
            differing(&self.first, &other.first) & bit(node) == 0
        } else {
            self.get(node) == other.get(node)
        }
    }

    /// Idle results for a tree of `nodes` nodes, in the memory of these if they need some and it fits.
    #[inline]
    pub(crate) fn take_for(&mut self, nodes: usize) -> Self {
        if nodes <= 64 { Self::NONE } else { self.take_cleared(nodes) }
    }

    #[cold]
    fn take_cleared(&mut self, nodes: usize) -> Self {
        if !self.fit(nodes) {
            return Self::idle(nodes);
        }
        self.rest.iter_mut().for_each(|rest| rest.fill([0; 4]));
        Self { first: [0; 4], rest: self.rest.take() }
    }

    /// Starts a tick, with `first` as the results so far.
    #[inline]
    pub(super) fn start(&mut self, first: Block) {
        self.first = first;
    }

    /// Each node is recorded at most once a tick.
    #[inline]
    pub(super) fn record(&mut self, node: NodeId, status: Status) {
        if let Some(masks) = self.block_mut(node) {
            masks[status as usize] |= bit(node);
        }
    }

    /// Records that many of the first 64 nodes are running.
    #[inline]
    pub(super) fn record_running(&mut self, nodes: u64) {
        self.first[RUNNING] |= nodes;
    }

    /// Halts every node that was running in `previous` and is idle here.
    #[inline]
    pub(crate) fn halt_passed_over(&mut self, previous: &Self) {
        let halt = |masks: &mut Block, previous: &Block| {
            masks[HALTED] |= previous[RUNNING] & !(masks[0] | masks[1] | masks[RUNNING]);
        };
        halt(&mut self.first, &previous.first);
        if let Some(rest) = &mut self.rest {
            rest.iter_mut().zip(previous.rest()).for_each(|(masks, previous)| halt(masks, previous));
        }
    }

    #[inline]
    fn rest(&self) -> &[Block] {
        self.rest.as_deref().unwrap_or_default()
    }

    #[inline]
    fn block(&self, node: NodeId) -> Option<&Block> {
        (node.index() / 64).checked_sub(1).map_or(Some(&self.first), |place| self.rest().get(place))
    }

    #[inline]
    fn block_mut(&mut self, node: NodeId) -> Option<&mut Block> {
        match (node.index() / 64).checked_sub(1) {
            None => Some(&mut self.first),
            Some(place) => self.rest.as_mut()?.get_mut(place),
        }
    }
}

/// The nodes whose results differ.
#[inline]
fn differing(one: &Block, other: &Block) -> u64 {
    (0..4).fold(0, |nodes, mask| nodes | (one[mask] ^ other[mask]))
}

#[inline]
fn bit(node: NodeId) -> u64 {
    1 << (node.0 % 64)
}

/// By hand, because a comparison of arrays takes the masks out of their registers.
impl PartialEq for NodeResults {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        differing(&self.first, &other.first) == 0 && self.rest == other.rest
    }
}

impl Hash for NodeResults {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.blocks().flatten().for_each(|&mask| state.write_u64(mask));
    }
}

impl Serialize for NodeResults {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.blocks())
    }
}

impl<'de> Deserialize<'de> for NodeResults {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_blocks)
    }
}
