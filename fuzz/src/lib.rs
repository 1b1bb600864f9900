//! What the fuzz targets share. `fuzz/run` runs one of them.
//!
//! A reader may refuse its input. It may not panic or stall, and nor may anything that uses what it read.

pub mod frames;
pub mod read;

use std::hint::black_box;

use aggro_core::{Fight, Tick};
use aggro_recorder::source::{Scenario, SourceError};

/// What was read, unless it was refused. A refusal must say why.
pub fn accepted<T>(result: Result<T, SourceError>) -> Option<T> {
    result.map_err(|error| assert!(!error.problems().is_empty() && !error.to_string().is_empty())).ok()
}

/// Runs the first ticks of a scenario, unless it was refused.
pub fn run(result: Result<Scenario, SourceError>) {
    let Some(scenario) = accepted(result) else { return };
    scenario.warnings().iter().for_each(|warning| drop(black_box(warning.to_string())));
    let mut fight = Fight::new(scenario.setup().clone()).expect("a scenario that was read can start");
    let mut script = scenario.script();
    for tick in 0..=scenario.last_tick().0.min(20) {
        fight.step(script.due(Tick(tick)));
    }
}
