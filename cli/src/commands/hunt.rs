mod search;

use std::fmt;
use std::fs;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_recorder::format::numbered;
use aggro_recorder::source::Scenario;
use aggro_replayer::describe::counted;
use aggro_replayer::diagnose::{Limits, check};
use aggro_replayer::hunt::{Fact, FaultCode, Ground, Hunt, Judge, Shrunk};
use anyhow::{Context, Result, ensure};
use serde::Serialize;

use self::search::Search;
use super::shrink::{Files, Found};
use crate::args::{Replace, Reporting, Settings, parse_duration};
use crate::batch::{Shard, thread_pool};
use crate::harness::With;
use crate::output::Html;
use crate::{Answer, interrupt, output};

const EXAMPLES: &str = "\
Examples:
  aggro hunt --with ./my-ai -o faults
  aggro hunt boss.toml --runs 5000 -o faults
  aggro hunt --with ./my-ai --config threat.json --facts damage,taunt,death --time 60
  aggro hunt --code flapping --set threat.switch_threshold=0";

/// A process takes much longer to start than aggro's rules take to run a fight.
const RUNS_WITH_A_HARNESS: u64 = 200;
const RUNS: u64 = 2000;

/// Play many fights against an AI, to find those that break it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scenario whose seed, timing and amounts are varied [default: fights are invented]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    with: With,
    /// The folder that gets a scenario and a recording of each fault [default: scenarios are printed]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
    #[command(flatten)]
    html: Html,
    /// How many fights to run, over all shards [default: 2000; with --with, 200; with --time, no limit]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Start no fight after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The seed of the hunt; the same seed gives the same fights
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// The kinds of fact to invent [default: all; with --with, those that nearly every game knows]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    facts: Vec<Fact>,
    /// Look only for this fault; may be repeated [default: all that players cannot cause in a correct AI]
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    code: Vec<FaultCode>,
    #[command(flatten)]
    settings: Settings,
    /// Run only one share of the fights, such as the second of eight: 2/8
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let hunt = args.hunt()?;
    if let Some(folder) = &args.output {
        ensure!(!folder.is_file(), "{} is a file; -o takes a folder here", folder.display());
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let inputs = match &hunt.ground {
        Ground::Scenario(scenario) | Ground::Invented(Some(scenario)) => scenario.files().to_vec(),
        Ground::Invented(None) => Vec::new(),
    };
    let mut page = args.html.start("Faults found by a hunt", args.replace, &inputs)?;
    let usual_runs = if args.with.is_given() { RUNS_WITH_A_HARNESS } else { RUNS };
    let runs = args.runs.map(NonZeroU64::get).or(args.time.is_none().then_some(usual_runs));
    interrupt::catch(crate::harness::stop_running)?;

    let mut search = Search::new(hunt, &args.with, runs, args.time, args.shard.unwrap_or(Shard::WHOLE));
    let (pool, mut faults) = (thread_pool(args.jobs)?, Vec::new());
    while let Some(round) = pool.install(|| search.next_round())? {
        for shrunk in round {
            let files = args.output.as_deref().map(|folder| args.free_names(folder, &shrunk, &faults));
            let found = Found::save(&shrunk, files.as_ref(), args.replace, &inputs, &args.with)?;
            if !args.reporting.json {
                search.suspend(|| output::text(&found).and_then(|()| output::text("")))?;
            }
            if let Some((page, recording)) = page.as_mut().zip(shrunk.recording.as_ref()) {
                let heading = format!("{}: {}", shrunk.fault.code, shrunk.fault.message);
                page.report.add(&heading, recording, check(recording, &Limits::default(), ())?.findings)?;
            }
            faults.push(found);
        }
    }
    let report =
        Report { runs: search.finish(), seed: args.seed, interrupted: interrupt::has_come(), faults };
    ensure!(
        report.runs > 0 || report.interrupted,
        "no fight was run; raise --runs or --time, or use fewer shards"
    );
    page.map(|page| page.finish(report.to_string())).transpose()?;
    output::report(&report, args.reporting)?;
    Ok(match report {
        Report { faults, .. } if !faults.is_empty() => Answer::No,
        Report { interrupted: true, .. } => Answer::CannotTell,
        _ => Answer::Yes,
    })
}

impl Args {
    fn hunt(&self) -> Result<Hunt> {
        let decider = self.with.decider();
        let overrides = decider.admitted_by(self.settings.overrides());
        let has_settings = self.settings.config.is_some() || !self.settings.set.is_empty();
        let ground = match &self.scenario {
            Some(path) => Ground::Scenario(Scenario::load(path, &overrides)?),
            None => Ground::Invented(
                has_settings.then(|| Scenario::parse_with("duration = 0", &overrides)).transpose()?,
            ),
        };
        if let Ground::Scenario(scenario) | Ground::Invented(Some(scenario)) = &ground {
            scenario.warnings().iter().for_each(output::warn);
        }
        let facts = match &self.facts[..] {
            [] if decider.is_own() => Fact::COMMON,
            [] => Fact::ALL,
            listed => listed,
        };
        let judge = Judge { decider, codes: self.code.clone() };
        Ok(Hunt { ground, facts: facts.to_vec(), seed: self.seed, judge })
    }

    /// A hunt may have run for hours, so a name that is taken gets a number, and is no error.
    fn free_names(&self, folder: &Path, shrunk: &Shrunk, earlier: &[Found]) -> Files {
        let mut number = 1;
        loop {
            let scenario = numbered(&folder.join(format!("{}.toml", shrunk.fault.code)), number);
            let recording = scenario.with_extension("aggro");
            let is_ours = earlier.iter().any(|found| found.is_saved_as(&scenario));
            if !is_ours && (self.replace.force || !(scenario.exists() || recording.exists())) {
                return Files { scenario, recording: Some(recording) };
            }
            number += 1;
        }
    }
}

#[derive(Serialize)]
struct Report {
    runs: u64,
    seed: u64,
    interrupted: bool,
    faults: Vec<Found>,
}

/// The faults were printed as they were found.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if self.interrupted { "Interrupted. " } else { "" };
        let faults = if self.faults.is_empty() {
            "no faults".to_owned()
        } else {
            counted(self.faults.len() as u64, "fault").to_string()
        };
        write!(f, "{start}{} with seed {}: {faults}", counted(self.runs, "fight"), self.seed)
    }
}
