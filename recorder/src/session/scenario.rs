use aggro_core::{Fight, SetupError};

use super::Session;
use crate::format::{Memory, Options, Output, WriteError};
use crate::source::Scenario;

/// Why a scenario was not recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// Its fight cannot start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The recording cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Runs a scenario to its end, and records it.
///
/// ```no_run
/// use aggro_recorder::format::{Options, Output};
/// use aggro_recorder::session::record;
/// use aggro_recorder::source::{Overrides, Scenario};
///
/// let scenario = Scenario::load("fight.toml", &Overrides::default())?;
/// record(&scenario, Output::create("fight.aggro")?, &Options::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn record(scenario: &Scenario, output: Output, options: &Options) -> Result<(), RecordError> {
    let mut session = Session::new(Fight::new(scenario.setup().clone())?, output, options)?;
    let mut script = scenario.script();
    while scenario.goes_on(session.fight()) {
        session.step(script.due(session.fight().next_tick()))?;
    }
    Ok(session.finish()?)
}

/// Runs a scenario to its end, and returns the bytes of its recording.
pub fn record_in_memory(scenario: &Scenario) -> Result<Vec<u8>, RecordError> {
    let memory = Memory::default();
    record(scenario, memory.output(), &Options::default())?;
    Ok(memory.bytes())
}
