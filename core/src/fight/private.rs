//! What a fight remembers beside its world.
//!
//! One encoding of it serves both snapshots and the state hash, so the two cannot disagree. It is
//! positional, so the state of a [`Feature`] goes in a last field, which is left out while it is unused.
//! A build that does not know that state then refuses the snapshot.

use std::collections::BTreeSet;
use std::io;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3Default;

use super::casting::PendingEffect;
use super::dice::{Dice, OwnDice};
use super::settled::Notes;
use super::{Fight, SetupError};
use crate::feature::is_default;
use crate::tree::{NodeId, Status};
use crate::{Actor, ActorId, Extensions, Feature, Name, Setup, Tick, World};

/// Why a fight cannot go on from a snapshot.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The setup, or an actor of the world, cannot run.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The snapshot is damaged, or from another fight or other rules.
    #[error("the snapshot does not belong to this setup")]
    Mismatch,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Private {
    /// Whether tick 0 has run, which a world at tick 0 does not show.
    pub(super) begun: bool,
    /// Commands and skills roll apart, so that recorded commands roll the same whatever trees do.
    pub(super) command_dice: Dice,
    pub(super) skill_dice: Dice,
    pub(super) effects: Vec<PendingEffect>,
    /// One for each actor. Most are blank between ticks, and are left out.
    #[serde(serialize_with = "store_minds", deserialize_with = "load_minds")]
    pub(super) minds: Vec<Mind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) opt_in: OptIn,
}

/// The private state of features. Add fields at its end.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct OptIn {
    /// The features that commands have used. A recording that has lost its start has no other sign of them.
    pub(super) commanded: BTreeSet<Feature>,
    /// Who has called for help since the last step 1, and against whom.
    pub(super) calls: Vec<(ActorId, ActorId)>,
    /// The actors whose latest cast came from `begin_cast`.
    pub(super) reported_casts: BTreeSet<ActorId>,
}

impl Private {
    /// Gives it the dice of a new fight with this seed.
    pub(super) fn reseed(&mut self, seed: u64) {
        let fresh = Self::new(seed);
        (self.command_dice, self.skill_dice) = (fresh.command_dice, fresh.skill_dice);
    }

    pub(super) fn new(seed: u64) -> Self {
        Self {
            begun: false,
            command_dice: Dice::new(seed, 0),
            skill_dice: Dice::new(seed, 1),
            effects: Vec::new(),
            minds: Vec::new(),
            opt_in: OptIn::default(),
        }
    }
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

    fn is_blank(&self) -> bool {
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

fn store_minds<S: Serializer>(minds: &[Mind], serializer: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeSeq;

    let stored = || (0_u32..).zip(minds).filter(|(_, mind)| !mind.is_blank());
    let count = stored().count();
    let mut sequence = serializer.serialize_seq(Some(count))?;
    for (slot, Mind { woken, news, memory, .. }) in stored().take(count) {
        // A buffer that is merely allocated is no state, and must not show in the hash.
        sequence.serialize_element(&(
            slot,
            (woken, news, memory.as_deref().filter(|memory| !memory.is_blank())),
        ))?;
    }
    sequence.end()
}

fn load_minds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Mind>, D::Error> {
    let mut minds = Vec::new();
    for (id, mind) in Vec::<(ActorId, Mind)>::deserialize(deserializer)? {
        minds.resize_with(minds.len().max(id.index() + 1), Mind::default);
        minds[id.index()] = mind;
    }
    Ok(minds)
}

impl Fight {
    /// What the fight remembers beside its [`world`](Self::world): its dice, effects under way,
    /// and the memory of its trees. The two together are a snapshot.
    pub fn private_state(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_private_state(&mut bytes);
        bytes
    }

    /// Appends the [`private_state`](Self::private_state) to a buffer that can be used again.
    #[doc(hidden)]
    pub fn write_private_state(&self, buffer: &mut Vec<u8>) {
        self.encode_private_state(buffer);
    }

    /// A hash of the [`private_state`](Self::private_state), the same on every machine.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = HashWriter(Xxh3Default::new());
        self.encode_private_state(&mut hasher);
        hasher.0.digest()
    }

    /// A hash of the actors, the clocks and the private state: of all that a tick can change but the setup.
    #[doc(hidden)]
    pub fn full_hash(&self) -> u64 {
        let (world, mut hasher) = (&self.world, HashWriter(Xxh3Default::new()));
        let state = (world.tick(), world.battle_tick(), world.flow(), world.actors(), &self.private);
        assert!(rmp_serde::encode::write(&mut hasher, &state).is_ok(), "plain data is written to memory");
        hasher.0.digest()
    }

    /// A fight that goes on from a snapshot, with the tick after the world's.
    pub fn restore(
        setup: Setup,
        extensions: Extensions,
        world: World,
        private_state: &[u8],
    ) -> Result<Self, RestoreError> {
        let mut fight = Self::with_extensions(setup.in_force_in(&world), extensions)?;
        let private: Private = rmp_serde::from_slice(private_state).map_err(|_| RestoreError::Mismatch)?;
        if !private.begun {
            return if world == fight.world { Ok(fight) } else { Err(RestoreError::Mismatch) };
        }
        let belongs = *world.rules() == fight.setup.rules
            && world.trees() == fight.setup.trees
            && private.minds.len() <= world.actors().len()
            && private
                .opt_in
                .calls
                .iter()
                .all(|&(caller, target)| caller.max(target).index() < world.actors().len())
            && private.effects.iter().all(|effect| effect.is_in(&fight.skills));
        if !belongs {
            return Err(RestoreError::Mismatch);
        }
        fight.profiles =
            world.actors().iter().map(|actor| fight.profile_of(actor.spec())).collect::<Result<_, _>>()?;
        fight.has_pets = world.actors().iter().any(|actor| actor.spec().master.is_some());
        fight.private = private;
        fight.private.minds.resize_with(world.actors().len(), Mind::default);
        fight.next_tick = world.tick().after(1);
        fight.world = world;
        Ok(fight)
    }

    fn encode_private_state(&self, writer: &mut impl io::Write) {
        let written = rmp_serde::encode::write(writer, &self.private);
        assert!(written.is_ok(), "plain data is written to memory");
    }
}

struct HashWriter(Xxh3Default);

impl io::Write for HashWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
