//! A recording's commands, given to another fight.

use std::mem;
use std::ops::ControlFlow;

use aggro_core::{Authority, Command, Extensions, Fight, Name, RestoreError, SetupError, Tick, TickRate};
use aggro_recorder::format::{Options, Output, WriteError, Writer};
use aggro_recorder::source::SourceError;

use super::stream::{Extent, Side, Stream, commands};
use crate::describe::Plain;
use crate::timeline::{Cursor, Item, Obstacle, ReadError, StoredStep, Timeline};

/// Why a recording's commands cannot be run again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RerunError {
    /// It has none.
    #[error("{}", Obstacle::Trace)]
    Trace,
    /// It was recorded with selectors or leaves that were not supplied.
    #[error(
        "it needs the game's own selectors or leaves, which this program lacks: {}; replay it in a Rust test that supplies them",
        .0.iter().map(|name| format!("`{}`", Plain(name))).collect::<Vec<_>>().join(", ")
    )]
    Extensions(Vec<Name>),
    /// The commands before this tick are lost.
    #[error("it starts at tick {0}, and the fight that it was given starts at another tick")]
    LateStart(Tick),
    /// It starts in mid-fight, with no private state to go on from.
    #[error("it starts in mid-fight, and has no snapshot to go on from")]
    NoSnapshot,
    /// It has a command that this build does not know.
    #[error("it has a `{}` command, which needs a newer aggro", Plain(.0))]
    UnknownCommand(String),
    /// Its setup holds something that only a newer build knows, which this describes.
    #[error("{}", Obstacle::UnknownSetup(.0.clone()))]
    UnknownSetup(String),
    /// The change cannot be made.
    #[error(transparent)]
    Change(#[from] SourceError),
    /// The setup cannot run.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The first keyframe does not fit the setup.
    #[error(transparent)]
    Restore(#[from] RestoreError),
    /// The recording cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The new recording cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl RerunError {
    /// Refuses a tick that has lost a command to this build's age.
    pub(super) fn check_step(step: &StoredStep<'_>) -> Result<(), Self> {
        step.unknown_command.map_or(Ok(()), |command| Err(Self::UnknownCommand(command.to_owned())))
    }

    /// Refuses a recording that has lost part of its setup to this build's age.
    pub(super) fn check_setup(timeline: &Timeline) -> Result<(), Self> {
        timeline.header().unknown_setup.clone().map_or(Ok(()), |what| Err(Self::UnknownSetup(what)))
    }

    /// Refuses a trace, and a recording that needs more than `extensions`.
    pub(super) fn check(timeline: &Timeline, extensions: &Extensions) -> Result<(), Self> {
        if timeline.setup().rules.authority == Authority::Trace {
            return Err(Self::Trace);
        }
        Self::check_setup(timeline)?;
        let is_supplied = |name: &Name| {
            extensions.selector_names().chain(extensions.leaf_tags()).any(|known| known == name)
        };
        let lacking: Vec<_> =
            timeline.header().extensions.iter().filter(|name| !is_supplied(name)).cloned().collect();
        if lacking.is_empty() { Ok(()) } else { Err(Self::Extensions(lacking)) }
    }
}

/// Gives a recording's commands to `fight`, and shows it to `watch` after every tick.
///
/// It runs up to the recording's end or its first gap, or until `watch` breaks. Under another tick
/// rate each command keeps its time. Another rules version is not refused.
pub fn rerun(
    timeline: &Timeline,
    fight: Fight,
    mut watch: impl FnMut(&Fight) -> ControlFlow<()>,
) -> Result<(), RerunError> {
    let mut rerun = Rerun::whole(timeline, fight)?;
    while rerun.step(|_| Ok(()))? && watch(&rerun.fight).is_continue() {}
    Ok(())
}

/// [`rerun`], into a recording. `edit` may change each command on its way.
pub(super) fn record_rerun(
    timeline: &Timeline,
    fight: Fight,
    output: Output,
    options: &Options,
    edit: impl FnMut(&mut Command) -> Result<(), RerunError>,
) -> Result<(), RerunError> {
    let mut writer = Writer::for_fight(output, &fight, options)?;
    watch_rerun(timeline, fight, edit, |fight| Ok(writer.write(fight.last_step(), Some(fight))?))?;
    Ok(writer.finish()?)
}

/// [`rerun`], with an `edit`, and with a `watch` that can fail.
pub(super) fn watch_rerun(
    timeline: &Timeline,
    fight: Fight,
    mut edit: impl FnMut(&mut Command) -> Result<(), RerunError>,
    mut watch: impl FnMut(&Fight) -> Result<(), RerunError>,
) -> Result<(), RerunError> {
    let mut rerun = Rerun::whole(timeline, fight)?;
    while rerun.step(&mut edit)? {
        watch(&rerun.fight)?;
    }
    Ok(())
}

/// The ticks of a fight that is fed from a recording.
pub(super) struct Rerun {
    fight: Fight,
    /// The fight's last tick.
    last: Tick,
    cursor: Cursor,
    recorded_rate: TickRate,
    /// The commands that were read last, and the fight's tick on which they are due.
    ahead: Option<(Tick, Vec<Command>)>,
    /// Whether the tick that the fight has already run is yet to be shown.
    is_resumed: bool,
}

impl Rerun {
    /// From the fight's next tick to `last` of the recording.
    fn new(timeline: &Timeline, fight: Fight, last: Tick) -> Result<Self, ReadError> {
        let recorded_rate = timeline.tick_rate();
        Ok(Self {
            cursor: timeline.cursor(fight.next_tick()..=last)?,
            last: fight.setup().rules.tick_rate.tick_at(recorded_rate.time_of(last)),
            fight,
            recorded_rate,
            ahead: None,
            is_resumed: false,
        })
    }

    /// Over all of a recording, up to its first gap.
    fn whole(timeline: &Timeline, fight: Fight) -> Result<Self, RerunError> {
        RerunError::check(timeline, fight.extensions())?;
        if fight.next_tick() != timeline.first_tick() {
            return Err(RerunError::LateStart(timeline.first_tick()));
        }
        let last = Extent::of(timeline)?.last.ok_or(RerunError::NoSnapshot)?;
        Ok(Self::new(timeline, fight, last)?)
    }

    /// From the tick that the fight has just run.
    pub(super) fn resume(timeline: &Timeline, fight: Fight, last: Tick) -> Result<Self, ReadError> {
        Ok(Self { is_resumed: true, ..Self::new(timeline, fight, last)? })
    }

    /// Runs the next tick, if there is one.
    fn step(&mut self, edit: impl FnMut(&mut Command) -> Result<(), RerunError>) -> Result<bool, RerunError> {
        let tick = self.fight.next_tick();
        if tick > self.last {
            return Ok(false);
        }
        let mut due = Vec::new();
        loop {
            if self.ahead.is_none() {
                self.ahead = self.read_on()?;
            }
            let Some((_, commands)) = self.ahead.take_if(|(at, _)| *at <= tick) else { break };
            due.extend(commands);
        }
        due.iter_mut().try_for_each(edit)?;
        self.fight.step(&due);
        Ok(true)
    }

    fn read_on(&mut self) -> Result<Option<(Tick, Vec<Command>)>, RerunError> {
        while let Some(item) = self.cursor.next()? {
            if let Item::Step(step) = item {
                RerunError::check_step(&step)?;
                let due = self.fight.setup().rules.tick_rate.tick_at(self.recorded_rate.time_of(step.tick));
                return Ok(Some((due, commands(step.events).cloned().collect())));
            }
        }
        Ok(None)
    }
}

impl Stream for Rerun {
    fn advance(&mut self) -> Result<bool, RerunError> {
        Ok(mem::take(&mut self.is_resumed) || self.step(|_| Ok(()))?)
    }

    fn side(&self) -> Side<'_> {
        Side { events: &self.fight.last_step().events, world: self.fight.world() }
    }
}
