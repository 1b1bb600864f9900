//! A fight that records itself.

mod scenario;

use std::path::Path;

use aggro_core::{Command, Fight, Step};

pub use self::scenario::{RecordError, record, record_in_memory};
use crate::format::{Dump, Options, Output, WriteError, Writer};

/// A [`Fight`] and its recording. The fight outlives any failure to write.
///
/// ```
/// use aggro_core::{Action, ActorSpec, Command, Fight, Setup};
/// use aggro_recorder::format::{Memory, Options};
/// use aggro_recorder::session::Session;
///
/// let mut setup = Setup::default();
/// setup.actors = vec![ActorSpec::new("Guard", "keep"), ActorSpec::new("Tank", "party")];
///
/// // `Output::create("fight.aggro")?` records to a file.
/// let memory = Memory::default();
/// let mut session = Session::new(Fight::new(setup)?, memory.output(), &Options::default())?;
/// session.step(&[Command::new("Tank", Action::damage(40)).on("Guard")])?;
/// assert_eq!(session.fight().world().named("Guard").and_then(|guard| guard.hp()), Some(60));
/// session.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Session {
    fight: Fight,
    recorder: Recorder,
}

#[derive(Debug)]
enum Recorder {
    Off,
    On(Writer),
    Failed(WriteError),
}

impl Session {
    /// Records `fight` from its next tick on.
    pub fn new(fight: Fight, output: Output, options: &Options) -> Result<Self, WriteError> {
        let mut session = Self::unrecorded(fight);
        session.record(output, options).map(|()| session)
    }

    pub(crate) fn record(&mut self, output: Output, options: &Options) -> Result<(), WriteError> {
        self.recorder = Recorder::On(Writer::for_fight(output, &self.fight, options)?);
        Ok(())
    }

    /// Runs `fight`, and records nothing.
    pub fn unrecorded(fight: Fight) -> Self {
        Self { fight, recorder: Recorder::Off }
    }

    /// The fight.
    pub fn fight(&self) -> &Fight {
        &self.fight
    }

    /// Whether ticks are being recorded.
    pub fn is_recording(&self) -> bool {
        matches!(self.recorder, Recorder::On(_))
    }

    /// Runs the next tick, and records it.
    ///
    /// # Errors
    /// Once, when recording fails. The tick has run all the same, and is the fight's
    /// [`last_step`](Fight::last_step). Later ticks run unrecorded.
    pub fn step(&mut self, commands: &[Command]) -> Result<&Step, WriteError> {
        self.fight.step(commands);
        if let Recorder::On(writer) = &mut self.recorder {
            let written = writer.write(self.fight.last_step(), Some(&self.fight));
            written.inspect_err(|error| self.recorder = Recorder::Failed(error.clone()))?;
        }
        Ok(self.fight.last_step())
    }

    /// Goes on with `fight` in place of its own. After an error, nothing has changed.
    pub(crate) fn roll_back(&mut self, fight: Fight) -> Result<(), WriteError> {
        match &mut self.recorder {
            Recorder::On(writer) if !writer.can_roll_back() => return Err(WriteError::CannotRollBack),
            Recorder::On(writer) => writer.roll_back(&fight),
            Recorder::Off | Recorder::Failed(_) => {}
        }
        self.fight = fight;
        Ok(())
    }

    /// Starts to write the ring to a file.
    pub(crate) fn dump(&mut self, path: &Path) -> Result<Dump, WriteError> {
        match &mut self.recorder {
            Recorder::Off => Err(WriteError::NothingToDump),
            Recorder::On(writer) => writer.dump(path),
            Recorder::Failed(error) => Err(error.clone()),
        }
    }

    /// Returns once every tick so far is written, or with the error that stopped the recording.
    pub fn flush(&mut self) -> Result<(), WriteError> {
        match &mut self.recorder {
            Recorder::Off => Ok(()),
            Recorder::On(writer) => {
                writer.flush().inspect_err(|error| self.recorder = Recorder::Failed(error.clone()))
            }
            Recorder::Failed(error) => Err(error.clone()),
        }
    }

    /// Closes the recording, or returns the error that stopped it.
    pub fn finish(self) -> Result<(), WriteError> {
        match self.recorder {
            Recorder::Off => Ok(()),
            Recorder::On(writer) => writer.finish(),
            Recorder::Failed(error) => Err(error),
        }
    }
}
