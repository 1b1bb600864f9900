use std::fmt;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use aggro_core::{Seconds, Tick};
use aggro_recorder::format::{Parts, ReadError, Reader, RecoverError, numbered, recover};
use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::input::Kind;
use anyhow::{Context, Error, Result};
use serde::Serialize;

use super::info::Stretch;
use crate::args::{Destination, Reporting};
use crate::input::Input;
use crate::output::NewFile;
use crate::{Answer, output};

/// Repair a cut or damaged recording, and say what was lost
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  aggro recover crashed.aggro -o recovered.aggro

If the file holds more recordings, they are saved as recovered-2.aggro and so on.")]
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
    let (recordings, unread_bytes) = if Kind::of(&args.file) == Kind::Recording {
        let parts = Parts::open(&args.file).with_context(|| args.file.display().to_string())?;
        (parts.recordings, parts.unread_bytes)
    } else {
        (vec![args.input.reader(&args.file)?], 0)
    };
    let save = |(number, reader)| args.save(reader, &numbered(&args.destination.output, number));
    // No copy takes its name before all are written, so that an error leaves none.
    let (files, copies): (Vec<_>, Vec<_>) = (1..).zip(&recordings).map(save).collect::<Result<_>>()?;
    files.into_iter().try_for_each(NewFile::commit)?;

    let mut copies = copies.into_iter();
    let first = copies.next().ok_or(ReadError::Empty)?;
    output::report(&Report { first, others: copies.collect(), unread_bytes }, args.reporting)?;
    Ok(Answer::Yes)
}

impl Args {
    fn save(&self, reader: &Reader, path: &Path) -> Result<(NewFile, Saved)> {
        let in_file = || self.file.display().to_string();
        let last_tick = reader.last_tick().ok_or(ReadError::Empty).with_context(in_file)?;
        let file = NewFile::create(path, self.destination.replace, &[&self.file])?;
        let integrity = recover(reader, BufWriter::new(file.handle()?)).map_err(|error| match error {
            RecoverError::Read(error) => Error::new(error).context(in_file()),
            RecoverError::Write(error) => {
                Error::new(error).context(format!("cannot write {}", path.display()))
            }
        })?;
        let rate = reader.header().setup.rules.tick_rate;
        let saved = Saved {
            file: path.to_string_lossy().into_owned(),
            closed: integrity.closed,
            damaged: integrity.damaged,
            lost_header: reader.has_lost_header(),
            gaps: Stretch::of_gaps(&integrity, rate),
            last_tick,
            end: rate.time_of(last_tick),
            duration: rate.duration_of(last_tick.since(reader.first_tick())),
            events: integrity.events,
        };
        Ok((file, saved))
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    first: Saved,
    others: Vec<Saved>,
    unread_bytes: u64,
}

/// One recording of the file, and its copy.
#[derive(Serialize)]
struct Saved {
    file: String,
    closed: bool,
    damaged: bool,
    lost_header: bool,
    gaps: Vec<Stretch>,
    last_tick: Tick,
    #[serde(skip)]
    end: Seconds,
    duration: Seconds,
    events: u64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first, others, unread_bytes } = self;
        if !others.is_empty() {
            writeln!(f, "The file holds {} recordings", 1 + others.len())?;
        }
        [first].into_iter().chain(others).try_for_each(|saved| write!(f, "{saved}"))?;
        if *unread_bytes > 0 {
            let bytes = counted(*unread_bytes, "byte");
            return writeln!(f, "Lost {bytes} that cannot be read, and may have been another recording");
        }
        match first {
            _ if !others.is_empty() || first.has_losses() => Ok(()),
            Saved { damaged: true, .. } => writeln!(f, "It was damaged, but no tick was lost"),
            _ => writeln!(f, "It was sound, and nothing was lost"),
        }
    }
}

impl Saved {
    fn has_losses(&self) -> bool {
        !self.closed || self.lost_header || !self.gaps.is_empty()
    }
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = Clock(self.end);
        writeln!(f, "Recovered {} up to {end} in {}", counted(self.events, "event"), Plain(&self.file))?;
        if self.lost_header {
            writeln!(f, "Lost its header, so it can be viewed but not replayed")?;
        }
        self.gaps.iter().try_for_each(|gap| writeln!(f, "Lost {gap}, which stays a gap"))?;
        if !self.closed {
            writeln!(f, "Lost anything after {end} (tick {}), where it was cut", self.last_tick)?;
        }
        Ok(())
    }
}
