//! Frame times become ticks.

use std::time::Duration;

use aggro_core::TickRate;
use serde::{Deserialize, Serialize};

/// Nanoseconds times the tick rate, so that a tick is a whole number of them at any rate.
const UNITS_PER_TICK: u32 = 1_000_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clock {
    /// The time that has passed, and that no tick has used yet.
    owed: u32,
}

impl Default for Clock {
    /// Tick 0 is at time 0, and so is owed from the start.
    fn default() -> Self {
        Self { owed: UNITS_PER_TICK }
    }
}

impl Clock {
    pub(super) fn ticks_due(&mut self, frame: Duration, rate: TickRate, max_catch_up: Duration) -> u128 {
        let (units, tick) =
            (|time: Duration| time.as_nanos() * u128::from(rate.per_second()), UNITS_PER_TICK.into());
        let owed = u128::from(self.owed) + units(frame).min(units(max_catch_up).max(tick));
        self.owed = (owed % tick) as u32;
        owed / tick
    }
}
