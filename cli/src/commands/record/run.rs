//! Running the ticks of a scenario, and of any live commands.

use std::path::Path;
use std::time::Duration;

use aggro_core::Tick;
use aggro_recorder::format::WriteError;
use aggro_recorder::session::Session;
use aggro_recorder::source::{Scenario, Script};
use anyhow::Result;
use indicatif::ProgressBar;

use super::Report;
use super::live::LiveInput;
use super::strangers::Strangers;
use crate::{interrupt, output};

/// A fight that is being recorded.
pub(super) struct Run {
    pub(super) session: Session,
    pub(super) script: Script,
    /// Only with live commands: a scenario's names are checked when it is read.
    pub(super) strangers: Option<Strangers>,
    events: u64,
    progress: ProgressBar,
}

impl Run {
    pub(super) fn new(session: Session, scenario: &Scenario, live: Option<&LiveInput>) -> Self {
        let strangers = live.map(|live| Strangers::of(&live.name));
        Self { session, script: scenario.script(), strangers, events: 0, progress: ProgressBar::hidden() }
    }

    pub(super) fn complete<'a>(
        mut self,
        scenario: &Scenario,
        live: Option<LiveInput>,
        flush_interval: Duration,
        path: &'a Path,
    ) -> Result<Report<'a>> {
        let skipped_lines = live.map_or(Ok(0), |live| live.feed(&mut self, flush_interval));
        let skipped_lines = match skipped_lines {
            Ok(lines) => lines,
            // An error of the input leaves a closed file. After one of the disk, closing fails too.
            Err(error) => {
                self.session.finish().ok();
                return Err(error);
            }
        };
        self.progress = output::progress(scenario.last_tick().0.into());
        self.run_until(scenario.last_tick().after(1))?;
        if self.next_tick() == Tick(0) {
            self.step()?;
        }
        let world = self.session.fight().world();
        let report = Report {
            file: path.to_string_lossy(),
            last_tick: world.tick(),
            duration: world.rules().tick_rate.time_of(world.tick()),
            events: self.events,
            skipped_lines,
            interrupted: interrupt::has_come(),
        };
        self.session.finish()?;
        Ok(report)
    }

    pub(super) fn next_tick(&self) -> Tick {
        self.session.fight().next_tick()
    }

    /// Runs the ticks before `end`, unless it is interrupted.
    pub(super) fn run_until(&mut self, end: Tick) -> Result<(), WriteError> {
        while self.next_tick() < end && !self.session.fight().has_ended() && !interrupt::has_come() {
            self.step()?;
        }
        Ok(())
    }

    pub(super) fn step(&mut self) -> Result<(), WriteError> {
        let tick = self.next_tick();
        self.events += self.session.step(self.script.due(tick))?.events.len() as u64;
        for warning in
            self.strangers.iter_mut().flat_map(|strangers| strangers.warnings(self.session.fight()))
        {
            self.progress.suspend(|| output::warn(warning));
        }
        if tick.0.is_multiple_of(256) {
            self.progress.set_position(tick.0.into());
        }
        Ok(())
    }
}
