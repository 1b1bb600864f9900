use std::borrow::Cow;
use std::fmt;
use std::io::BufWriter;
use std::path::PathBuf;

use aggro_core::{Seconds, Tick};
use aggro_recorder::format::{ReadError, RecoverError, recover};
use aggro_replayer::describe::{Clock, Plain, counted};
use anyhow::{Context, Error, Result};
use serde::Serialize;

use super::info::Stretch;
use crate::args::{Destination, Reporting};
use crate::input::Input;
use crate::{Answer, output};

/// Write a sound copy of a cut or damaged recording, and say what was lost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro recover crashed.aggro -o recovered.aggro")]
pub(crate) struct Args {
    /// The recording, which is left as it is
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let in_file = || args.file.display().to_string();
    let reader = args.input.reader(&args.file)?;
    let last_tick = reader.last_tick().ok_or(ReadError::Empty).with_context(in_file)?;
    let (copy, path) = (args.destination.create(&[&args.file])?, &args.destination.output);
    let integrity = recover(&reader, BufWriter::new(copy.handle()?)).map_err(|error| match error {
        RecoverError::Read(error) => Error::new(error).context(in_file()),
        RecoverError::Write(error) => Error::new(error).context(format!("cannot write {}", path.display())),
    })?;
    copy.commit()?;

    let rate = reader.header().setup.rules.tick_rate;
    let report = Report {
        file: path.to_string_lossy(),
        closed: integrity.closed,
        damaged: integrity.damaged,
        gaps: Stretch::of_gaps(&integrity, rate),
        last_tick,
        end: rate.time_of(last_tick),
        duration: rate.duration_of(last_tick.since(reader.first_tick())),
        events: integrity.events,
    };
    output::report(&report, args.reporting)?;
    Ok(Answer::Yes)
}

#[derive(Serialize)]
struct Report<'a> {
    file: Cow<'a, str>,
    closed: bool,
    damaged: bool,
    gaps: Vec<Stretch>,
    last_tick: Tick,
    #[serde(skip)]
    end: Seconds,
    duration: Seconds,
    events: u64,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = Clock(self.end);
        writeln!(f, "Recovered {} up to {end} in {}", counted(self.events, "event"), Plain(&self.file))?;
        self.gaps.iter().try_for_each(|gap| writeln!(f, "Lost {gap}, which stays a gap"))?;
        match self {
            Self { closed: false, .. } => {
                writeln!(f, "Lost anything after {end} (tick {}), where it was cut", self.last_tick)
            }
            _ if !self.gaps.is_empty() => Ok(()),
            Self { damaged: true, .. } => writeln!(f, "It was damaged, but no tick was lost"),
            _ => writeln!(f, "It was sound, and nothing was lost"),
        }
    }
}
