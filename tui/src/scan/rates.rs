//! The threat per second of each source on one actor's table. It takes a second seek, to an earlier tick.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use aggro_core::{Milli, Name, Tick, World};
use aggro_replayer::situation::Situation;
use aggro_replayer::timeline::Timeline;

/// A timeline that seeks a little behind the cursor, so that in playback it only steps forward.
#[derive(Clone)]
pub(crate) struct Earlier(Arc<Mutex<Timeline>>);

pub(crate) struct Rates {
    pub(crate) tick: Tick,
    pub(crate) per_second: HashMap<Name, Milli>,
}

impl Earlier {
    pub(crate) fn new(timeline: &Timeline) -> Self {
        Self(Arc::new(Mutex::new(timeline.clone())))
    }

    pub(crate) fn read(&self, world: &World, owner: &Name) -> Rates {
        let mut timeline = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rates =
            world.named(owner).map(|it| Situation::declared(world, it).threat_per_second(&mut timeline));
        Rates { tick: world.tick(), per_second: rates.into_iter().flatten().collect() }
    }
}
