//! What the rules remember of each actor: its **mind**. It is part of the private state.

use std::ops::{Index, IndexMut};

use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::dice::OwnDice;
use super::settled::Notes;
use crate::feature::is_default;
use crate::tree::{NodeId, Status};
use crate::{Actor, ActorId, Name, Tick};

/// One mind for each actor. Most are blank between ticks, and are not stored.
#[derive(Debug, Default)]
pub(super) struct Minds {
    pub(super) all: Vec<Mind>,
    /// The actors that a tick visits, in order: all but the corpses at rest, whose minds are blank.
    pub(super) awake: Vec<ActorId>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mind {
    /// Whether its tree is due whatever its schedule.
    pub(super) woken: bool,
    pub(super) news: News,
    pub(super) memory: Option<Box<Memory>>,
    #[serde(skip)]
    pub(super) notes: Notes,
}

/// What has happened since an owner last chose its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct News {
    pub(super) reset: bool,
    pub(super) target_died: bool,
    pub(super) target_left: bool,
    pub(super) target_forgotten: bool,
    pub(super) target_taunt_ended: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Who has taunted since the last choice of target.
    pub(super) taunters: Vec<ActorId>,
    /// Who has come out of hiding since then, and when.
    pub(super) revealed: Vec<(ActorId, Tick)>,
    /// Whose entries changed after the last choice, on its own tick.
    pub(super) changed_late: Vec<ActorId>,
    pub(super) answers: Vec<(Name, Status)>,
    counters: Vec<(NodeId, u32)>,
    leaf_states: Vec<(NodeId, Vec<u8>)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) opt_in: OwnOptIn,
}

/// One actor's private state of features. Add fields at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct OwnOptIn {
    /// Whether a fixate forced its target at its last choice.
    pub(super) was_fixated: bool,
    /// Whether it has answered a call for help, and has no target yet.
    pub(super) is_helping: bool,
    /// How often its own dice have rolled, for each [`Roller`].
    rolls: [u64; 2],
}

/// What an actor rolls for. The two roll apart, so that recorded commands roll the same whatever trees do.
#[derive(Clone, Copy)]
pub(crate) enum Roller {
    Command,
    SkillOrTree,
}

impl Mind {
    pub(crate) fn memory(&mut self) -> &mut Memory {
        self.memory.get_or_insert_default()
    }

    /// Takes the bytes that a node has stored. Unlike [`Memory::leaf_state`], it adds no entry to the state.
    #[inline]
    pub(crate) fn take_state(&mut self, node: NodeId) -> Vec<u8> {
        let stored =
            self.memory.as_mut().and_then(|memory| memory.leaf_states.iter_mut().find(|it| it.0 == node));
        stored.map(|(_, bytes)| std::mem::take(bytes)).unwrap_or_default()
    }

    pub(super) fn opt_in(&self) -> OwnOptIn {
        self.memory.as_ref().map(|memory| memory.opt_in).unwrap_or_default()
    }

    /// The own dice of `actor`, whose mind this is. Each life has new ones.
    pub(crate) fn dice(&mut self, seed: u64, actor: &Actor, roller: Roller) -> OwnDice<'_> {
        let stream = u64::from(actor.spawned().0) << 1 | roller as u64;
        OwnDice::new(seed, actor.name(), stream, &mut self.memory().opt_in.rolls[roller as usize])
    }

    /// The latest answer for a `Host` leaf since its tree last ticked.
    pub(crate) fn answer(&self, leaf: &Name) -> Option<Status> {
        self.memory.as_ref()?.answers.iter().rfind(|(name, _)| name == leaf).map(|&(_, status)| status)
    }

    /// Whether anything has happened since its last choice of target that the next should know.
    #[inline]
    pub(super) fn has_news(&self) -> bool {
        self.news != News::default() || self.memory.as_deref().is_some_and(Memory::has_news)
    }

    pub(super) fn forget_news(&mut self) {
        self.news = News::default();
        if let Some(memory) = &mut self.memory {
            memory.taunters.clear();
            memory.revealed.clear();
            memory.changed_late.clear();
        }
    }

    /// Forgets all that it holds for the nodes of its tree.
    pub(super) fn forget_tree(&mut self) {
        if let Some(memory) = &mut self.memory {
            memory.answers.clear();
            memory.counters.clear();
            memory.leaf_states.clear();
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        !self.woken && self.news == News::default() && self.memory.as_deref().is_none_or(Memory::is_blank)
    }
}

impl Memory {
    pub(crate) fn counter(&mut self, node: NodeId) -> &mut u32 {
        slot(&mut self.counters, node)
    }

    pub(crate) fn leaf_state(&mut self, node: NodeId) -> &mut Vec<u8> {
        slot(&mut self.leaf_states, node)
    }

    fn has_news(&self) -> bool {
        !(self.taunters.is_empty() && self.revealed.is_empty() && self.changed_late.is_empty())
            || self.opt_in.was_fixated
            || self.opt_in.is_helping
    }

    fn is_blank(&self) -> bool {
        !self.has_news()
            && is_default(&self.opt_in)
            && self.answers.is_empty()
            && self.counters.is_empty()
            && self.leaf_states.is_empty()
    }
}

fn slot<T: Default>(by_node: &mut Vec<(NodeId, T)>, node: NodeId) -> &mut T {
    let place = by_node.binary_search_by_key(&node, |(node, _)| *node).unwrap_or_else(|place| {
        by_node.insert(place, (node, T::default()));
        place
    });
    &mut by_node[place].1
}

impl Minds {
    /// Adds blank minds until there are `count`.
    pub(super) fn grow_to(&mut self, count: usize) {
        self.awake.extend((self.all.len()..count).filter_map(ActorId::from_index));
        self.all.resize_with(count.max(self.all.len()), Mind::default);
    }
}

impl Index<ActorId> for Minds {
    type Output = Mind;

    #[inline]
    fn index(&self, id: ActorId) -> &Mind {
        &self.all[id.index()]
    }
}

impl IndexMut<ActorId> for Minds {
    #[inline]
    fn index_mut(&mut self, id: ActorId) -> &mut Mind {
        &mut self.all[id.index()]
    }
}

impl Serialize for Minds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = || self.awake.iter().filter(|&&id| !self[id].is_blank());
        let count = stored().count();
        let mut sequence = serializer.serialize_seq(Some(count))?;
        for &id in stored().take(count) {
            let Mind { woken, news, memory, .. } = &self[id];
            // A buffer that is merely allocated is no state, and must not show in the hash.
            let memory = memory.as_deref().filter(|memory| !memory.is_blank());
            sequence.serialize_element(&(id, (woken, news, memory)))?;
        }
        sequence.end()
    }
}

impl<'de> Deserialize<'de> for Minds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut minds = Self::default();
        for (id, mind) in Vec::<(ActorId, Mind)>::deserialize(deserializer)? {
            minds.grow_to(id.index() + 1);
            minds[id] = mind;
        }
        Ok(minds)
    }
}
