//! Flags that several commands share, so that each is the same everywhere.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_core::{Seconds, Tick};
use aggro_recorder::source::{Encoding, Overrides};
use aggro_replayer::describe::{Clock, parse_time};
use aggro_replayer::diagnose::Selection;
use aggro_replayer::shell::argument;
use aggro_replayer::timeline::Timeline;
use anyhow::{Result, ensure};

use crate::output::NewFile;

/// `--at` or `--tick`.
#[derive(clap::Args)]
#[group(multiple = false)]
pub(crate) struct When {
    /// The moment, in seconds: 12.4, 12.4s or 1:02.5
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_negative_numbers = true)]
    at: Option<Seconds>,
    /// The moment, as a tick
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    tick: Option<u32>,
}

impl When {
    /// The tick that was asked for, if one was.
    pub(crate) fn tick(&self, timeline: &Timeline) -> Option<Tick> {
        self.at.map(|time| timeline.tick_rate().tick_at(time)).or(self.tick.map(Tick))
    }

    /// The tick that was asked for, else the last. It is an error if the recording does not reach it.
    pub(crate) fn tick_or_last(&self, timeline: &Timeline) -> Result<Tick> {
        let tick = self.tick(timeline).unwrap_or(timeline.last_tick());
        ensure_covered(timeline, tick, timeline.first_tick()..=timeline.last_tick())?;
        Ok(tick)
    }
}

/// `--actor`, `--from` and `--to`.
#[derive(clap::Args)]
pub(crate) struct Narrowing {
    /// Only what concerns this actor
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    #[command(flatten)]
    period: Period,
}

impl Narrowing {
    pub(crate) fn selection(&self, timeline: &Timeline) -> Result<Selection> {
        let mut selection = Selection::default();
        (selection.ticks, selection.actor) = (Some(self.period.ticks(timeline)?), self.actor.clone());
        Ok(selection)
    }
}

/// `--from` and `--to`.
#[derive(clap::Args)]
pub(crate) struct Period {
    /// Start at this time
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_negative_numbers = true)]
    from: Option<Seconds>,
    /// End at this time, which is included
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_negative_numbers = true)]
    to: Option<Seconds>,
}

impl Period {
    /// The ticks that were asked for and that the recording has. It is an error if there are none.
    pub(crate) fn ticks(&self, timeline: &Timeline) -> Result<RangeInclusive<Tick>> {
        let (rate, first, last) = (timeline.tick_rate(), timeline.first_tick(), timeline.last_tick());
        ensure!(
            self.from.zip(self.to).is_none_or(|(from, to)| from <= to),
            "--from is after --to; swap them"
        );
        let from = self.from.map_or(first, |time| rate.tick_at(time));
        let to = self.to.map_or(last, |time| rate.tick_at(time));
        ensure_covered(timeline, from, Tick(0)..=last)?;
        ensure_covered(timeline, to, first..=Tick(u32::MAX))?;
        Ok(from.max(first)..=to.min(last))
    }
}

fn ensure_covered(timeline: &Timeline, tick: Tick, allowed: RangeInclusive<Tick>) -> Result<()> {
    let time = |tick| Clock(timeline.tick_rate().time_of(tick));
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    ensure!(
        allowed.contains(&tick),
        "{} runs from {} to {} (ticks {first} to {last}), and has no {} (tick {tick})",
        timeline.path().unwrap_or(Path::new("the recording")).display(),
        time(first),
        time(last),
        time(tick),
    );
    Ok(())
}

/// `--config` and `--set`.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Settings {
    /// A TOML or JSON file of settings, in aggro's spelling or Unity's
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Change one value, as in threat.switch_threshold=40 or actors.Tank.hp=900; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
    #[command(flatten)]
    pub(crate) text: Text,
}

/// `--encoding`.
#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Text {
    /// The encoding of files that are not UTF-8 or UTF-16, such as big5, shift_jis or windows-1252 [default: gbk]
    #[arg(long, value_name = "NAME")]
    pub(crate) encoding: Option<Encoding>,
}

impl Settings {
    /// The files that these may read: the config, and any that a value names, such as a tree's.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let words =
            self.set.iter().flat_map(|assignment| assignment.split(['=', ',', '[', ']', '"', '\'', '#']));
        self.config
            .iter()
            .cloned()
            .chain(words.map(|word| word.trim().into()))
            .filter(|path: &PathBuf| path.is_file())
            .collect()
    }

    pub(crate) fn overrides(&self) -> Overrides {
        let encoded = self.text.encoding.into_iter().fold(Overrides::default(), Overrides::encoding);
        let configured = self.config.iter().fold(encoded, Overrides::config_file);
        self.set.iter().fold(configured, Overrides::set)
    }
}

/// `--seed`.
#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Seed {
    /// Roll amounts from this seed, in place of the fight's own
    #[arg(long = "seed", id = "seed", value_name = "N", allow_negative_numbers = true)]
    pub(crate) value: Option<u64>,
}

impl Seed {
    pub(crate) fn over(self, overrides: Overrides) -> Overrides {
        self.value.into_iter().fold(overrides, Overrides::seed)
    }
}

/// An `-o` that must be given, and `--force`.
#[derive(clap::Args)]
pub(crate) struct Destination {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) replace: Replace,
}

impl Destination {
    pub(crate) fn create(&self, inputs: &[impl AsRef<Path>]) -> Result<NewFile> {
        NewFile::create(&self.output, self.replace, inputs)
    }
}

/// An `-o` that may be left out, and `--force`.
#[derive(clap::Args)]
pub(crate) struct OptionalDestination {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
}

impl OptionalDestination {
    pub(crate) fn create(&self, inputs: &[impl AsRef<Path>]) -> Result<Option<NewFile>> {
        self.output
            .clone()
            .map(|output| Destination { output, replace: self.replace }.create(inputs))
            .transpose()
    }
}

/// `--force`.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Replace {
    /// Replace an output file that exists
    #[arg(long)]
    pub(crate) force: bool,
}

/// `--json`.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Reporting {
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

/// Whether `path` has this extension, in any letter case.
pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// A flag with its value, as it is added to a suggested command.
pub(crate) fn flag(name: &str, value: impl std::fmt::Display) -> String {
    format!(" --{name} {}", argument(&value.to_string()))
}

pub(crate) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let time = parse_time(text).ok().filter(|&time| time >= Seconds::from_millis(1));
    time.map(Duration::from).ok_or("expected a time of at least 0.001 seconds, such as 30 or 10:00")
}
