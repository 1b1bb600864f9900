//! Starting in the middle of a recording: to cut a clip from it, or to run its fight on from there.

use std::ops::RangeInclusive;

use aggro_core::{Authority, Checkpoint, Event, Extensions, Fight, Setup, Tick};
use aggro_recorder::format::{Output, Snapshot, WriteError, Writer};

use super::{Item, Obstacle, ReadError, SeekError, Timeline};

/// Why a stretch of a recording cannot become a recording of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClipError {
    /// Some of the stretch is outside the recording, or lost.
    #[error(transparent)]
    Seek(#[from] SeekError),
    /// The stretch ends before it starts.
    #[error("the clip ends before it starts")]
    Empty,
    /// The recording holds what only a newer build knows, which a copy would lose.
    #[error("{0}")]
    TooNew(Obstacle),
    /// The clip cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl From<ReadError> for ClipError {
    fn from(error: ReadError) -> Self {
        Self::Seek(error.into())
    }
}

impl Timeline {
    /// Writes `ticks` as a whole recording, with their times kept. It replays if this one does.
    ///
    /// Returns the clip's first tick. To start at the very tick, the fight is run again from the
    /// keyframe before it. If that cannot be done, as with selectors or leaves that `extensions`
    /// lacks, the clip starts at that keyframe.
    ///
    /// ```
    /// use aggro_core::{Extensions, Tick};
    /// use aggro_recorder::format::Memory;
    /// use aggro_recorder::{session, source::Scenario};
    /// use aggro_replayer::timeline::Timeline;
    ///
    /// let scenario = Scenario::parse(r#"duration = 10
    ///     actors = [{ name = "Guard", team = "keep", tree = "guard" }]"#)?;
    /// let whole = Timeline::from_bytes(session::record_in_memory(&scenario)?)?;
    /// let memory = Memory::default();
    /// whole.clip(Tick(40)..=Tick(60), &Extensions::default(), memory.output())?;
    /// assert_eq!(Timeline::from_bytes(memory.bytes())?.first_tick(), Tick(40));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clip(
        &self,
        ticks: RangeInclusive<Tick>,
        extensions: &Extensions,
        output: Output,
    ) -> Result<Tick, ClipError> {
        let (first, last) = ticks.into_inner();
        self.check(first).and(self.check(last))?;
        if last < first {
            return Err(ClipError::Empty);
        }
        if let Some(what) = &self.header().unknown_setup {
            return Err(ClipError::TooNew(Obstacle::UnknownSetup(what.clone())));
        }
        if let Some(gap) = self.verify()?.gaps.into_iter().find(|gap| gap.first <= last && gap.last >= first)
        {
            return Err(SeekError::Gap(gap).into());
        }
        let start = self.snapshot_before(first, extensions)?;
        let first = start.as_ref().map_or(Tick(0), |start| start.world.tick().after(1));
        let mut header = self.header().clone();
        header.recovered = false;
        Writer::copy::<ClipError>(output, header, start, self.cursor(first..=last)?, last.after(1))?;
        Ok(first)
    }

    /// The setup whose fight goes on with the recording's first tick, which need not be tick 0.
    ///
    /// A trace that starts late has no state to go on from, and gives its header's setup.
    #[doc(hidden)]
    pub fn starting_setup(&self) -> Result<Setup, ReadError> {
        let setup = self.setup().clone();
        Ok(match self.keyframe_before(self.first_tick())? {
            Some(Snapshot { world, private_state: Some(private_state), .. }) => {
                Checkpoint { setup: setup.into(), world, private_state }.into_setup()
            }
            _ => setup,
        })
    }

    /// The state after the tick before `tick`, or else the nearest earlier one that is known in full.
    /// The state before tick 0 is none.
    fn snapshot_before(&self, tick: Tick, extensions: &Extensions) -> Result<Option<Snapshot>, ReadError> {
        if tick == Tick(0) {
            return Ok(None);
        }
        let recorded = self.cursor(tick..tick)?.world().clone();
        if self.setup().rules.authority == Authority::Trace {
            return Ok(Some(Snapshot::of_trace(recorded)));
        }
        let keyframe = self.keyframe_before(tick)?;
        let fight = self.run_until(tick, keyframe.clone(), extensions)?;
        Ok(fight.filter(|fight| *fight.world() == recorded).map_or(keyframe, |fight| Snapshot::of(&fight)))
    }

    /// The fight before `end`, if running the commands since `start` gives what was recorded.
    fn run_until(
        &self,
        end: Tick,
        start: Option<Snapshot>,
        extensions: &Extensions,
    ) -> Result<Option<Fight>, ReadError> {
        let extensions = extensions.clone().only(&self.header().extensions);
        let fight = match start {
            None => Fight::with_extensions(self.setup().clone(), extensions).ok(),
            Some(Snapshot { world, private_state, .. }) => private_state
                .and_then(|state| Fight::restore(self.setup().clone(), extensions, world, &state).ok()),
        };
        let Some(mut fight) = fight.filter(|_| self.obstacle().is_none()) else { return Ok(None) };
        let mut cursor = self.cursor(fight.next_tick()..end)?;
        while fight.next_tick() < end {
            let Ok(step) = cursor.run_to(fight.next_tick())? else { return Ok(None) };
            let commands: Vec<_> = (step.events.iter())
                .filter_map(
                    |event| if let Event::Command(command) = event { Some(command.clone()) } else { None },
                )
                .collect();
            if fight.step(&commands).events != step.events || step.hash != Some(fight.state_hash()) {
                return Ok(None);
            }
        }
        Ok(Some(fight))
    }

    /// The last keyframe before `tick`.
    fn keyframe_before(&self, tick: Tick) -> Result<Option<Snapshot>, ReadError> {
        let Some(start) = self.reader.last_start_by(tick)? else { return Ok(None) };
        match self.cursor(start..=start)?.next()? {
            Some(Item::Keyframe(keyframe)) => keyframe.load().map(Some),
            _ => Ok(None),
        }
    }
}
