use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use aggro_core::Seconds;
use aggro_replayer::describe::parse_time;
use aggro_replayer::export::{Format, export};
use anyhow::{Context, Result, bail, ensure};

use crate::args::{Narrowing, OptionalDestination};
use crate::input::{self, Input};
use crate::{Answer, output};

/// Excel reads a CSV file as UTF-8 only if it starts with this.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Write a fight as HTML, SVG, CSV, JSON Lines, text or a scenario
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro export fight.aggro --format text --actor Guard --from 10 --to 15
  aggro export fight.aggro --format svg -o fight.svg
  aggro export fight.aggro -o report.html

Without -o, it writes to standard output.")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    /// What to write [default: what the extension of -o says, else jsonl]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Kind>,
    /// For csv: the seconds between samples [default: 1]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_negative_numbers = true)]
    every: Option<Seconds>,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    destination: OptionalDestination,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// A JSON object for each event
    Jsonl,
    /// A line of text for each event
    Text,
    /// The threat curve
    Csv,
    /// A chart of threat, targets and switches
    Svg,
    /// A report to send: the summary, and charts that explain any moment
    Html,
    /// A scenario that records to the same events
    Scenario,
}

impl Kind {
    fn of_file(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "" | "jsonl" | "ndjson" | "json" => Self::Jsonl,
            "txt" | "log" => Self::Text,
            "csv" => Self::Csv,
            "svg" => Self::Svg,
            "html" | "htm" => Self::Html,
            "toml" => Self::Scenario,
            _ => bail!(
                "cannot tell a format from {}; pass --format jsonl, text, csv, svg, html or scenario",
                path.display()
            ),
        })
    }
}

impl Args {
    fn format(&self) -> Result<Format> {
        let of_file = || self.destination.output.as_deref().map_or(Ok(Kind::Jsonl), Kind::of_file);
        let kind = self.format.map_or_else(of_file, Ok)?;
        ensure!(self.every.is_none() || kind == Kind::Csv, "--every is for --format csv");
        ensure!(self.every != Some(Seconds::ZERO), "--every must be more than 0");
        Ok(match kind {
            Kind::Jsonl => Format::Jsonl,
            Kind::Text => Format::Text,
            Kind::Csv => Format::Csv { every: self.every.unwrap_or(Seconds::from_millis(1000)) },
            Kind::Svg => Format::Svg,
            Kind::Html => Format::Html,
            Kind::Scenario => Format::Scenario,
        })
    }
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let format = args.format()?;
    let opened = args.input.load(&args.file)?;
    let (inputs, timeline) = (args.input.files(&opened), opened.timeline);
    let selection = args.narrowing.selection(&timeline)?;
    let file = args.destination.create(&inputs)?;
    let mut out: Box<dyn Write> = match &file {
        Some(file) => Box::new(file.handle()?),
        None => Box::new(io::stdout().lock()),
    };
    if file.is_some() && matches!(format, Format::Csv { .. }) {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }

    let mut out = BufWriter::with_capacity(1 << 16, out);
    // A bar would tear the lines that go to the same terminal.
    let shares_terminal = file.is_none() && io::stdout().is_terminal();
    let progress = output::scan_progress(if shares_terminal { 0 } else { timeline.size() });
    let integrity = export(&timeline, format, &selection, &mut out, progress);
    let integrity = integrity.with_context(|| args.file.display().to_string())?;
    out.flush().context("cannot write the output")?;
    drop(out);
    file.map(output::NewFile::commit).transpose()?;
    input::warn_of_losses(&args.file, &timeline, &integrity);
    Ok(Answer::Yes)
}
