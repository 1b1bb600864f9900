mod live;
mod run;
mod strangers;

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_core::{Fight, Seconds, Tick};
use aggro_recorder::format::{Memory, Options, Output};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::decider::Decider;
use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};
use serde::Serialize;

use self::live::LiveInput;
use self::run::Run;
use crate::args::{Destination, Reporting, Seed, Settings, parse_duration};
use crate::harness::With;
use crate::{Answer, interrupt, output};

const EXAMPLES: &str = "\
Examples:
  aggro record fight.toml -o fight.aggro
  aggro record fight.toml -o tuned.aggro --config threat.json --set threat.switch_threshold=40
  aggro record fight.toml -o mine.aggro --with ./my-ai
  my-game | aggro record arena.toml -o live.aggro --commands - --max-size 50MB";

/// Below this, a cap would leave room for little but the header.
const SMALLEST_CAP: u64 = 16_000;

/// Run a scenario, and record the fight
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("with", |with| with.conflicts_with_all(["commands", "max_size", "numbered", "sync"])))]
pub(crate) struct Args {
    /// The scenario, in TOML or JSON
    scenario: PathBuf,
    #[command(flatten)]
    destination: Destination,
    /// If the file exists, take the first free name of fight-2.aggro, fight-3.aggro and so on
    #[arg(long, conflicts_with = "force")]
    numbered: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    with: With,
    /// Also take commands as they come, as JSON Lines; - is standard input
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Keep a note in the recording's header; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_tag)]
    tag: Vec<(String, String)>,
    /// Keep the file under this size, such as 50MB, by dropping the start of the fight
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
    /// The most time, on the wall clock, that a crash can lose
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "0.25", allow_negative_numbers = true)]
    flush_interval: Duration,
    /// Wait for the disk at each flush, so that a power cut loses no more than a crash
    #[arg(long)]
    sync: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let decider = args.with.decider();
    let scenario = Scenario::load(&args.scenario, &decider.admitted_by(args.overrides()))?;
    scenario.warnings().iter().for_each(output::warn);
    if decider.is_own() {
        output::report(&args.record_own_ai(&scenario, &decider)?, args.reporting)?;
        return Ok(Answer::Yes);
    }
    let fight = Fight::new(scenario.setup().clone()).with_context(|| args.scenario.display().to_string())?;
    let inputs: Vec<_> = scenario.files().iter().chain(&args.commands).map(PathBuf::as_path).collect();
    let live = args
        .commands
        .as_deref()
        .map(|path| LiveInput::open(path, scenario.setup(), args.settings.text))
        .transpose()?;
    let wake = live.as_ref().map(LiveInput::waker);
    interrupt::catch(move || wake.iter().for_each(|wake| wake()))?;
    let (session, path) = args.start(fight, &inputs)?;
    let path = path.as_path();

    let run = Run::new(session, &scenario, live.as_ref());
    let report = run.complete(&scenario, live, args.flush_interval, path).with_context(|| {
        format!("cannot go on writing {}, which keeps the fight as far as it got", path.display())
    })?;
    if args.max_size.zip(path.metadata().ok()).is_some_and(|(cap, file)| file.len() > cap) {
        output::warn(format!(
            "{} is over --max-size, which is too small for a fight this large",
            path.display()
        ));
    }
    output::report(&report, args.reporting)?;
    // Ctrl+C is one way to end a live recording. A scenario that it cuts short has not been recorded.
    Ok(if report.interrupted && args.commands.is_none() { Answer::CannotTell } else { Answer::Yes })
}

impl Args {
    fn overrides(&self) -> Overrides {
        let overrides = self.seed.over(self.settings.overrides());
        if self.commands.is_some() { overrides.live() } else { overrides }
    }

    /// The decisions are whole only when the harness has ended, so the file appears then or not at all.
    fn record_own_ai(&self, scenario: &Scenario, decider: &Decider) -> Result<Report<'_>> {
        let file = self.destination.create(scenario.files())?;
        let memory = Memory::default();
        decider
            .record(scenario, memory.output(), &self.options())
            .with_context(|| self.scenario.display().to_string())?;
        let (bytes, path) = (memory.bytes(), &self.destination.output);
        file.write(&bytes)?;
        let timeline = Timeline::from_bytes(bytes)?;
        let (last_tick, events) = (timeline.last_tick(), timeline.verify()?.events);
        let duration = timeline.tick_rate().time_of(last_tick);
        Ok(Report {
            file: path.to_string_lossy(),
            last_tick,
            duration,
            events,
            skipped_lines: 0,
            interrupted: false,
        })
    }

    /// Creates the recording, and says where.
    fn start(&self, fight: Fight, inputs: &[&Path]) -> Result<(Session, PathBuf)> {
        let path = self.destination.output.as_path();
        let cannot_write = || format!("cannot write {}", path.display());
        let start = |output| Session::new(fight, output, &self.options()).with_context(cannot_write);
        if self.numbered {
            let output = Output::create_numbered(path).with_context(cannot_write)?;
            let taken = path.with_file_name(output.path().and_then(Path::file_name).unwrap_or_default());
            return Ok((start(output)?, taken));
        }
        // The file takes its name as soon as it has a header, so that a crash leaves it where it is looked for.
        let file = self.destination.create(inputs)?;
        let session = start(Output::file(file.handle()?, path))?;
        file.commit().map(|()| (session, path.to_owned()))
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.tags = self.tag.iter().cloned().collect();
        (options.flush_interval, options.sync, options.max_size) =
            (self.flush_interval, self.sync, self.max_size);
        options
    }
}

#[derive(Serialize)]
struct Report<'a> {
    file: Cow<'a, str>,
    last_tick: Tick,
    duration: Seconds,
    events: u64,
    skipped_lines: u64,
    interrupted: bool,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if self.interrupted { "Interrupted. Recorded" } else { "Recorded" };
        write!(
            f,
            "{start} {} and {} in {}",
            Clock(self.duration),
            counted(self.events, "event"),
            Plain(&self.file)
        )?;
        match self.skipped_lines {
            0 => Ok(()),
            lines => write!(f, "; skipped {}", counted(lines, "bad line")),
        }
    }
}

fn parse_tag(text: &str) -> Result<(String, String), &'static str> {
    let tag = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    tag.map(|(key, value)| (key.trim().to_owned(), value.to_owned()))
        .ok_or("expected KEY=VALUE, as in level=crypt")
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit.strip_suffix('b').unwrap_or(unit) {
        "" => 1,
        "k" => 1_000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "ki" => 1 << 10,
        "mi" => 1 << 20,
        "gi" => 1 << 30,
        _ => 0,
    };
    let bytes = number.trim().parse().map_or(0, |number: f64| (number * unit as f64) as u64);
    (bytes >= SMALLEST_CAP).then_some(bytes).ok_or("expected a size from 16kB, such as 500kB, 50MB or 1.5GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_either_kind_of_unit() {
        let sizes = ["20000", "16kB", "64 KiB", "50M", "1.5gib"].map(parse_size);
        assert_eq!(sizes, [20_000, 16_000, 65_536, 50_000_000, 3 << 29].map(Ok));
        for bad in ["", "50", "-1GB", "MB", "5 parsecs", "1,5GB", "inf"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
