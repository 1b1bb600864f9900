use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use aggro_recorder::format::Output;
use aggro_recorder::import::{ImportError, Summary, import, import_live};
use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::input::{Kind, Opener};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use crate::args::{Destination, Reporting, Settings};
use crate::input::{self, TraceFormat};
use crate::output::NewFile;
use crate::{Answer, interrupt, output};

const EXAMPLES: &str = "\
Examples:
  aggro import trace.jsonl -o fight.aggro
  aggro import trace.jsonl -o fight.aggro --config threat.json --set threat.decay_per_second=0
  aggro import Player.log -o fight.aggro --prefix AI: --time-unit ms
  gzip -dc trace.jsonl.gz | aggro import - -o fight.aggro --skip-bad-lines";

/// Make a recording from a game's JSON Lines trace
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The trace; - is standard input, which is written to the recording as it comes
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
    let is_piped = args.trace == Path::new("-");
    let name = if is_piped { "standard input".to_owned() } else { args.trace.display().to_string() };
    let trace = (!is_piped).then(|| open(&args.trace, &name)).transpose()?;
    ensure!(
        !is_piped || !io::stdin().is_terminal(),
        "standard input is a terminal; pipe a trace in, or name its file"
    );
    let inputs = [vec![args.trace.clone()], args.settings.files()].concat();
    let (file, path) = (args.destination.create(&inputs)?, args.destination.output.as_path());

    let opener = Opener { trace: args.format.options(), ..args.settings.overrides().into() };
    let (output, options) = (Output::file(file.handle()?, path), opener.import_options(&args.trace));
    let mut draft = Some(file);
    let imported = match trace {
        Some(trace) => import(input::with_progress(trace), output, &options),
        None => {
            import_live(io::stdin(), output, &options, || show_so_far(&mut draft).map_err(io::Error::other))
        }
    };
    let summary = imported.map_err(|error| {
        if draft.is_none() && matches!(error, ImportError::BadLines(_)) {
            output::note(format!(
                "{} has the lines before the first bad one.",
                Plain(&path.to_string_lossy())
            ));
        }
        match error {
            ImportError::Write(error) => anyhow!(error).context(format!("cannot write {}", path.display())),
            other => args.format.refusal(&name, other),
        }
    })?;
    draft.map_or(Ok(()), NewFile::commit)?;

    input::warn_of_import(&name, &summary);
    if interrupt::has_come() {
        output::warn(format!("{name}: interrupted; the recording has the lines up to then"));
    }
    output::report(&Report { file: path.to_string_lossy(), summary }, args.reporting)?;
    Ok(Answer::Yes)
}

/// Puts a recording that is still growing in its place. From then on Ctrl+C closes it.
fn show_so_far(draft: &mut Option<NewFile>) -> Result<ControlFlow<()>> {
    if let Some(file) = draft.take() {
        interrupt::catch(|| {})?;
        file.commit()?;
    }
    Ok(if interrupt::has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

fn open(path: &Path, name: &str) -> Result<File> {
    ensure!(!path.is_dir(), "{name} is a folder; name a trace in it");
    ensure!(
        Kind::of(path) != Kind::Scenario,
        "{name} is a scenario, and a trace is JSON Lines; `aggro record` runs it"
    );
    ensure!(Timeline::open(path).is_err(), "{name} is a recording already; `aggro view` opens it");
    File::open(path).with_context(|| format!("cannot read {name}"))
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
