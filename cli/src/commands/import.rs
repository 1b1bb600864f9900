use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use aggro_recorder::format::Output;
use aggro_recorder::import::{ImportError, Summary, import};
use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::input::{Kind, Opener};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use crate::args::{Destination, Reporting, Settings};
use crate::input::{self, TraceFormat};
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro import trace.jsonl -o fight.aggro
  aggro import trace.jsonl -o fight.aggro --config threat.json --set threat.decay_per_second=0
  gzip -dc trace.jsonl.gz | aggro import - -o fight.aggro --skip-bad-lines";

/// Make a recording from a game's JSON Lines trace
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The trace; - is standard input
    trace: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    format: TraceFormat,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (name, trace) = open(&args.trace)?;
    let inputs = [vec![args.trace.clone()], args.settings.files()].concat();
    let (file, path) = (args.destination.create(&inputs)?, args.destination.output.as_path());

    let opener = Opener { trace: args.format.options(), ..args.settings.overrides().into() };
    let imported = import(trace, Output::file(file.handle()?, path), &opener.import_options(&args.trace));
    let summary = imported.map_err(|error| match error {
        ImportError::Write(error) => anyhow!(error).context(format!("cannot write {}", path.display())),
        other => args.format.refusal(&name, other),
    })?;
    file.commit()?;

    input::warn_of_import(&name, &summary);
    output::report(&Report { file: path.to_string_lossy(), summary }, args.reporting)?;
    Ok(Answer::Yes)
}

/// What messages call the trace, and its bytes.
fn open(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "standard input is a terminal; pipe a trace in, or name its file"
        );
        return Ok(("standard input".to_owned(), Box::new(io::stdin().lock())));
    }
    let name = path.display().to_string();
    ensure!(!path.is_dir(), "{name} is a folder; name a trace in it");
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        Kind::of(path) != Kind::Scenario,
        "{name} is a scenario, and a trace is JSON Lines; `aggro record` runs it"
    );
    ensure!(Timeline::open(path).is_err(), "{name} is a recording already; `aggro view` opens it");
    Ok((name, Box::new(input::with_progress(file))))
}

#[derive(Serialize)]
struct Report<'a> {
    file: Cow<'a, str>,
    #[serde(flatten)]
    summary: Summary,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { lines, actors, duration, start, skipped_lines, .. } = self.summary;
        let (lines, actors) = (counted(lines, "line"), counted(actors, "actor"));
        write!(f, "Imported {}, {lines} and {actors} into {}", Clock(duration), Plain(&self.file))?;
        if skipped_lines > 0 {
            write!(f, "; skipped {}", counted(skipped_lines, "bad line"))?;
        }
        start.map_or(Ok(()), |start| write!(f, "\nIts time 0 is the trace's {start}"))
    }
}
