//! How a trace is read, and what is said of its bad lines.

use std::fs::File;
use std::io::Read;

use aggro_recorder::import::limits::MAX_BAD_LINES;
use aggro_recorder::import::{
    self, ImportError, LengthUnit, Mapping, OnBadLine, Summary, TimeUnit, TraceTime,
};
use aggro_replayer::describe::Plain;
use anyhow::{Error, anyhow};

use crate::args::flag;
use crate::output;

const HEADING: &str = "Options for a trace";

/// The flags that say how a trace is written.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct TraceFormat {
    /// The trace's time or date that becomes 0 [default: 0 if it starts within a minute, else its first]
    #[arg(help_heading = HEADING, long, value_name = "TIME", allow_negative_numbers = true)]
    start: Option<TraceTime>,
    /// Leave out the lines of a trace that cannot be read, and count them
    #[arg(help_heading = HEADING, long)]
    skip_bad_lines: bool,
    /// The unit of a trace's times and durations: s, ms, us, ns, or its seconds, as 1/60 [default: s]
    #[arg(help_heading = HEADING, long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The unit of a trace's positions and distances: m, cm, mm, ft, yd, or its metres, as 0.5 [default: m]
    #[arg(help_heading = HEADING, long, value_name = "UNIT")]
    length_unit: Option<LengthUnit>,
    /// Read only the lines of a log that have this text, each from its JSON object on
    #[arg(help_heading = HEADING, long, value_name = "TEXT", allow_hyphen_values = true)]
    prefix: Option<String>,
    /// Where a trace has a field, as in time=@t, source=attacker.id, *=fields or kind:damage=Hit
    #[arg(help_heading = HEADING, long, value_name = "OURS=THEIRS", value_delimiter = ',')]
    map: Vec<Mapping>,
}

impl TraceFormat {
    pub(crate) fn options(&self) -> import::Options {
        let mut options = import::Options::default();
        (options.start, options.time_unit, options.length_unit) =
            (self.start, self.time_unit, self.length_unit);
        (options.prefix, options.mappings) = (self.prefix.clone(), self.map.clone());
        options.on_bad_line = if self.skip_bad_lines { OnBadLine::Skip } else { OnBadLine::Refuse };
        options
    }

    pub(super) fn flags(&self) -> impl Iterator<Item = String> {
        let skip = self.skip_bad_lines.then(|| " --skip-bad-lines".to_owned());
        let single = [
            self.start.map(|start| flag("start", start)),
            self.time_unit.map(|unit| flag("time-unit", unit)),
            self.length_unit.map(|unit| flag("length-unit", unit)),
            self.prefix.as_ref().map(|prefix| flag("prefix", prefix)),
            skip,
        ];
        single.into_iter().flatten().chain(self.map.iter().map(|mapping| flag("map", mapping)))
    }

    /// Says why the trace called `name` was not imported, and the way out.
    pub(crate) fn refusal(&self, name: &str, error: ImportError) -> Error {
        let lines = match error {
            ImportError::BadLines(lines) => lines,
            ImportError::Settings(error) => return error.into(),
            other => return anyhow!(other).context(name.to_owned()),
        };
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

/// Shows a bar while a long file is read.
pub(crate) fn with_progress(file: File) -> impl Read {
    output::file_progress(file.metadata().map_or(0, |metadata| metadata.len())).wrap_read(file)
}

pub(crate) fn warn_of_import(name: &str, summary: &Summary) {
    let skipped = summary.first_skipped.iter().map(|bad| format!("skipped {}", Plain(&bad.to_string())));
    skipped
        .chain(summary.warnings.iter().cloned())
        .for_each(|warning| output::warn(format!("{name}: {warning}")));
}
