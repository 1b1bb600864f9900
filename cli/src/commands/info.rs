use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use aggro_core::{Authority, Name, Seconds, Tick, TickRate};
use aggro_recorder::format::{Integrity, Reader};
use aggro_replayer::describe::{Clock, Figure, Table, counted};
use aggro_replayer::timeline::Obstacle;
use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serialize;

use crate::args::Reporting;
use crate::input::Input;
use crate::{Answer, output};

/// Describe a recording, and check it for damage
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro info fight.aggro --json")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let in_file = || args.file.display().to_string();
    let reader = args.input.reader(&args.file)?;
    let info = Info::new(&args.file, &reader, &reader.verify().with_context(in_file)?);
    if !info.complete {
        let way_out = if info.damaged || !info.closed { "; `aggro recover` writes a sound copy" } else { "" };
        output::warn(format!("{} is {}{way_out}", in_file(), info.condition()));
    }
    output::report(&info, args.reporting)?;
    Ok(Answer::Yes)
}

/// A run of ticks, with both ends included.
#[derive(Serialize)]
pub(super) struct Stretch {
    first_tick: Tick,
    last_tick: Tick,
    from: Seconds,
    to: Seconds,
}

impl Stretch {
    fn new(first_tick: Tick, last_tick: Tick, rate: TickRate) -> Self {
        Self { first_tick, last_tick, from: rate.time_of(first_tick), to: rate.time_of(last_tick) }
    }

    pub(super) fn of_gaps(integrity: &Integrity, rate: TickRate) -> Vec<Self> {
        integrity.gaps.iter().map(|gap| Self::new(gap.first, gap.last, rate)).collect()
    }
}

impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} to {} (ticks {} to {})",
            Clock(self.from),
            Clock(self.to),
            self.first_tick,
            self.last_tick
        )
    }
}

#[derive(Serialize)]
struct Info<'a> {
    file: Cow<'a, str>,
    name: &'a str,
    complete: bool,
    closed: bool,
    damaged: bool,
    recovered: bool,
    gaps: Vec<Stretch>,
    tick_rate: TickRate,
    first_tick: Tick,
    last_tick: Option<Tick>,
    duration: Option<Seconds>,
    events: u64,
    keyframes: u64,
    bytes: u64,
    authority: Authority,
    seed: u64,
    extensions: &'a [Name],
    cannot_replay: Option<String>,
    format_version: u32,
    oldest_reader: u32,
    rules_version: u32,
    build: &'a str,
    recorded_at: DateTime<Utc>,
    tags: &'a BTreeMap<String, String>,
}

impl<'a> Info<'a> {
    fn new(path: &'a Path, reader: &'a Reader, integrity: &Integrity) -> Self {
        let header = reader.header();
        let rate = header.setup.rules.tick_rate;
        Self {
            file: path.to_string_lossy(),
            name: &header.setup.name,
            complete: integrity.is_complete(),
            closed: integrity.closed,
            damaged: integrity.damaged,
            recovered: header.recovered,
            gaps: Stretch::of_gaps(integrity, rate),
            tick_rate: rate,
            first_tick: reader.first_tick(),
            last_tick: reader.last_tick(),
            duration: reader.last_tick().map(|last| rate.duration_of(last.since(reader.first_tick()))),
            events: integrity.events,
            keyframes: integrity.keyframes,
            bytes: reader.size(),
            authority: header.setup.rules.authority,
            seed: header.setup.seed,
            extensions: &header.extensions,
            cannot_replay: Obstacle::of(header).map(|obstacle| obstacle.to_string()),
            format_version: header.format_version,
            oldest_reader: header.oldest_reader,
            rules_version: header.rules_version,
            build: &header.build,
            recorded_at: header.recorded_at,
            tags: &header.tags,
        }
    }

    fn condition(&self) -> &'static str {
        match self {
            Self { damaged: true, closed: true, .. } => "damaged",
            Self { damaged: true, .. } => "damaged and cut",
            Self { closed: false, .. } => "cut, or still being written",
            Self { complete: false, .. } => "recovered, with gaps",
            Self { recovered: true, .. } => "complete, after recovery",
            _ => "complete",
        }
    }
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new("<<");
        let mut row = |label: &str, text: &dyn fmt::Display| table.row([label, &text.to_string()]);

        row("Fight", &self.name);
        row("Condition", &self.condition());
        match self.last_tick {
            Some(last) => row("Time", &Stretch::new(self.first_tick, last, self.tick_rate)),
            None => row("Time", &"none: it ends before its first tick"),
        }
        self.gaps.iter().for_each(|gap| row("Lost", gap));
        row("Tick rate", &format_args!("{} a second", self.tick_rate.per_second()));
        row("Events", &Figure::count(self.events));
        row("Authority", &self.authority);
        row("Seed", &self.seed);
        self.extensions.iter().for_each(|name| row("Extension", name));
        self.cannot_replay.iter().for_each(|reason| row("No replay", reason));
        self.tags.iter().for_each(|(key, value)| row("Tag", &format_args!("{key}={value}")));
        row("Versions", &format_args!("format {}, rules {}", self.format_version, self.rules_version));
        row(
            "Size",
            &format_args!("{}, with {}", counted(self.bytes, "byte"), counted(self.keyframes, "keyframe")),
        );
        let time = self.recorded_at.to_rfc3339_opts(SecondsFormat::Secs, true);
        row("Recorded", &format_args!("{time} by {}", self.build));
        table.fmt(f)
    }
}
