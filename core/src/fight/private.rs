//! What a fight remembers beside its world.
//!
//! One encoding of it serves both snapshots and the state hash, so the two cannot disagree. It is
//! positional, so the state of a [`Feature`] goes in a last field, which is left out while it is unused.
//! A build that does not know that state then refuses the snapshot.

use std::collections::BTreeSet;
use std::io;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::casting::PendingEffect;
use super::dice::Dice;
use super::mind::Minds;
use super::{Fight, SetupError};
use crate::feature::is_default;
use crate::{ActorId, Extensions, Feature, Setup, World};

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
    pub(super) minds: Minds,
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
            minds: Minds::default(),
            opt_in: OptIn::default(),
        }
    }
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
            && private.minds.all.len() <= world.actors().len()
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
        fight.private.minds.grow_to(world.actors().len());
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
