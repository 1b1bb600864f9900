//! A fight in one value, to go on from later: for saved games, and for fights that start in the middle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Fight, RestoreError, SetupError};
use crate::{Extensions, Setup, World};

/// Everything that a fight is between two ticks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The setup under which it ran.
    pub setup: Arc<Setup>,
    /// Its world.
    pub world: World,
    /// Its [`private_state`](Fight::private_state).
    pub private_state: Vec<u8>,
}

impl Checkpoint {
    /// A setup whose fight goes on from here. Its actors are those of the world, so that a change
    /// to it can name them.
    pub fn into_setup(self) -> Setup {
        let mut setup = Setup::clone(&self.setup).in_force_in(&self.world);
        let actors =
            self.world.actors().iter().filter(|actor| actor.presence() != crate::world::Presence::Despawned);
        setup.actors = actors.map(|actor| actor.spec().as_ref().clone()).collect();
        Setup { start: Some(Arc::new(self)), ..setup }
    }
}

impl Fight {
    /// A copy of the fight as it is now.
    #[doc(hidden)]
    pub fn checkpoint(&self) -> Checkpoint {
        let (setup, world) = (Arc::clone(&self.setup), self.world.clone());
        Checkpoint { setup, world, private_state: self.private_state() }
    }

    /// The fight that goes on from `checkpoint`.
    #[doc(hidden)]
    pub fn resume(checkpoint: Checkpoint, extensions: Extensions) -> Result<Self, RestoreError> {
        let Checkpoint { setup, world, private_state } = checkpoint;
        Self::restore(Arc::unwrap_or_clone(setup), extensions, world, &private_state)
    }

    /// The fight that goes on from `start`, with whatever `setup` changes already in force.
    pub(super) fn start_from(
        start: &Checkpoint,
        setup: &Setup,
        extensions: Extensions,
    ) -> Result<Self, SetupError> {
        let mut fight = Self::resume(start.clone(), extensions).map_err(|error| match error {
            RestoreError::Setup(error) => error,
            RestoreError::Mismatch => SetupError::BadStart,
        })?;
        if fight.setup.seed != setup.seed {
            Arc::make_mut(&mut fight.setup).seed = setup.seed;
            fight.private.reseed(setup.seed);
        }
        fight.tune(setup)?;
        // The actors of a game's config are kinds, and the game spawns those itself.
        for spec in &setup.actors {
            if fight.owns_bodies() && fight.world.id_of(&spec.name).is_none() {
                fight.spawn(&Arc::new(spec.clone())).map_err(|_| SetupError::TooLarge)?;
            }
        }
        fight.step.events.clear();
        Ok(fight)
    }
}
