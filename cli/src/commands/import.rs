use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use aggro_recorder::format::Output;
use aggro_recorder::import::limits::MAX_BAD_LINES;
use aggro_recorder::import::{BadLine, ImportError, OnBadLine, Options, Summary, TraceTime, import};
use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use crate::args::{Destination, Reporting, Settings, has_ending};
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
    /// The trace's time or date that becomes 0 [default: 0 if it starts within a minute, else its first]
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    start: Option<TraceTime>,
    /// Leave out the lines that cannot be read, and count them
    #[arg(long)]
    skip_bad_lines: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (name, trace) = open(&args.trace)?;
    let settings = args.settings.files();
    let inputs: Vec<_> = [&args.trace].into_iter().chain(&settings).map(PathBuf::as_path).collect();
    let (file, path) = (args.destination.create(&inputs)?, args.destination.output.as_path());

    let summary =
        import(trace, Output::file(file.handle()?, path), &args.options()).map_err(|error| match error {
            ImportError::BadLines(lines) => args.refusal(&name, &lines),
            ImportError::Settings(error) => error.into(),
            ImportError::Write(error) => anyhow!(error).context(format!("cannot write {}", path.display())),
            other => anyhow!(other).context(name.clone()),
        })?;
    file.commit()?;

    summary
        .first_skipped
        .iter()
        .for_each(|bad| output::warn(format!("{name}: skipped {}", Plain(&bad.to_string()))));
    summary.warnings.iter().for_each(|warning| output::warn(format!("{name}: {warning}")));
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
    let is_toml = has_ending(path, "toml");
    ensure!(!is_toml, "{name} is TOML, and a trace is JSON Lines; `aggro record` runs a scenario");
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let is_recording = path.is_file() && Timeline::open(path).is_ok();
    ensure!(!is_recording, "{name} is a recording already; `aggro view` opens it");
    let progress =
        output::file_progress(file.metadata().with_context(|| format!("cannot read {name}"))?.len());
    Ok((name, Box::new(progress.wrap_read(file))))
}

impl Args {
    fn options(&self) -> Options {
        let mut options = Options::default();
        let stem = self.trace.file_stem().filter(|&stem| stem != "-");
        options.name = stem.unwrap_or_default().to_string_lossy().into_owned();
        (options.overrides, options.start) = (self.settings.overrides(), self.start);
        options.on_bad_line = if self.skip_bad_lines { OnBadLine::Skip } else { OnBadLine::Refuse };
        options
    }

    fn refusal(&self, name: &str, lines: &[BadLine]) -> anyhow::Error {
        let errors: Vec<_> = lines.iter().map(|bad| format!("{name}: {}", Plain(&bad.to_string()))).collect();
        let more = if lines.len() == MAX_BAD_LINES { "there may be more; " } else { "" };
        let note = if self.skip_bad_lines {
            "no line can be read"
        } else {
            "--skip-bad-lines leaves such lines out"
        };
        anyhow!("{}\nnote: {more}{note}", errors.join("\nerror: "))
    }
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
