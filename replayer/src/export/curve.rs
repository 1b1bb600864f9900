//! The threat curve, as CSV.
//!
//! Every sample has a row for each owner and each source that it ever has, so that a spreadsheet
//! can pivot them. A trace has rows only for what it has told so far.

use std::io::{self, Write};

use aggro_core::{Name, Seconds, Tick, TickRate, World};

use super::Part;
use crate::describe::Plain;
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::{Progress, ScanError};
use crate::situation::Situation;
use crate::survey::{Scope, Survey};
use crate::timeline::Integrity;

pub(super) fn write(
    part: &Part<'_>,
    every: Seconds,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    // A first pass learns who will be on which table.
    let (survey, _) = Survey::of(part.timeline, part.ticks.clone(), Scope::default(), progress)?;
    let mut rows = csv::Writer::from_writer(out);
    rows.write_record(["time", "owner", "source", "threat", "is_target"]).map_err(write_error)?;

    let (rate, first) = (part.timeline.tick_rate(), *part.ticks.start());
    let samples = Samples { rate, start: rate.time_of(first), every };
    let curve = Curve { rows, survey, actor: part.actor.as_ref(), samples, next: first };
    let (mut curve, integrity) = follow(part.timeline, part.ticks.clone(), progress, curve)?;
    curve.rows.flush()?;
    Ok(integrity)
}

#[derive(Clone, Copy)]
struct Samples {
    rate: TickRate,
    start: Seconds,
    every: Seconds,
}

impl Samples {
    /// The first sample's tick after `tick`. Each is worked out from the start, so none drifts.
    fn after(self, tick: Tick) -> Tick {
        let (start, every) = (self.start.nanos(), self.every.nanos().max(1));
        let passed = self.rate.time_of(tick).nanos().saturating_sub(start) / every;
        self.rate.tick_at(Seconds::from_nanos(start.saturating_add(every.saturating_mul(passed + 1))))
    }
}

struct Curve<'a, W: Write> {
    rows: csv::Writer<W>,
    survey: Survey,
    actor: Option<&'a Name>,
    samples: Samples,
    next: Tick,
}

impl<W: Write> Observer for Curve<'_, W> {
    fn resume(&mut self, world: &World) {
        if self.next < world.tick() {
            self.next = self.samples.after(Tick(world.tick().0 - 1));
        }
    }

    fn wakes(&self) -> Option<Tick> {
        Some(self.next)
    }

    fn after(&mut self, world: &World) -> io::Result<()> {
        if world.tick() < self.next {
            return Ok(());
        }
        self.next = self.samples.after(world.tick());
        let time = self.samples.rate.time_of(world.tick()).to_string();
        let mut owners = world.actors().iter().filter(|owner| owner.is_present() && owner.is_owner());
        owners.try_for_each(|owner| self.write_table(&time, &Situation::declared(world, owner)))
    }
}

impl<W: Write> Curve<'_, W> {
    fn write_table(&mut self, time: &str, situation: &Situation<'_>) -> io::Result<()> {
        let owner = situation.owner;
        // A game stops logging the table of one who has died.
        if owner.is_dead() && !situation.is_complete() {
            return Ok(());
        }
        let Some(history) = self.survey.history(owner.name()) else { return Ok(()) };
        let is_selected =
            |source: &&Name| self.actor.is_none_or(|actor| actor == owner.name() || actor == *source);
        for source in history.contenders.iter().filter(is_selected) {
            let is_target = situation.target().is_some_and(|target| target.name() == source);
            let threat = situation.threat(source);
            if threat.is_some() || is_target {
                let threat = threat.map_or_else(String::new, |threat| threat.to_string());
                let row = [time, &cell(owner.name()), &cell(source), &threat, &is_target.to_string()];
                self.rows.write_record(row).map_err(write_error)?;
            }
        }
        Ok(())
    }
}

/// A name that a spreadsheet would take for a formula gets the apostrophe that marks text.
fn cell(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{}", if is_formula { "'" } else { "" }, Plain(name))
}

/// The `From` that `csv` offers would hide the kind, and with it a closed pipe.
fn write_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
