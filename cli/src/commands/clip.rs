use std::fmt;
use std::path::PathBuf;

use aggro_core::{Extensions, Seconds, Tick};
use aggro_recorder::format::Output;
use aggro_replayer::describe::{Clock, Plain};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::args::{Destination, Period, Reporting};
use crate::input::Input;
use crate::{Answer, output};

/// Save a part of a recording as a recording of its own
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  aggro clip raid.aggro --from 1:30 --to 2:00 -o wipe.aggro

A clip keeps its times, and replays if the original does. `whatif` and `export --format scenario` take it.")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    #[command(flatten)]
    period: Period,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Serialize)]
struct Report {
    file: String,
    first_tick: Tick,
    last_tick: Tick,
    from: Seconds,
    to: Seconds,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opened = args.input.load(&args.file)?;
    let (timeline, rate) = (&opened.timeline, opened.timeline.tick_rate());
    let ticks = args.period.ticks(timeline)?;
    let file = args.destination.create(&args.input.files(&opened))?;
    let output = Output::stream(file.handle()?);
    let clipped = timeline.clip(ticks.clone(), &Extensions::default(), output);
    let (first_tick, last_tick) = (clipped.with_context(|| args.file.display().to_string())?, *ticks.end());
    file.commit()?;

    let (from, to) = (rate.time_of(first_tick), rate.time_of(last_tick));
    if first_tick < *ticks.start() {
        output::warn(format_args!(
            "this program cannot run the fight again, so the clip starts at the keyframe at {}",
            Clock(from)
        ));
    }
    let file = args.destination.output.to_string_lossy().into_owned();
    output::report(&Report { file, first_tick, last_tick, from, to }, args.reporting)?;
    Ok(Answer::Yes)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, first_tick, last_tick, from, to } = self;
        writeln!(
            f,
            "Wrote {}: {} to {} (ticks {first_tick} to {last_tick})",
            Plain(file),
            Clock(*from),
            Clock(*to)
        )
    }
}
