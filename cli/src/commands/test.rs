use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::compare::{Unmet, meets_expectations, unmet_expectations};
use aggro_replayer::describe::{Plain, counted};
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::Answer;
use crate::args::{Reporting, Seed, Settings};
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Status};

const EXAMPLES: &str = "\
Examples:
  aggro test fight.toml
  aggro test scenarios --junit tests.xml --shard 2/8
  aggro test fight.toml --runs 200

Exit status:
  0  all pass
  1  an expectation fails
  2  a scenario cannot run, or there is nothing to check";

const SCENARIOS: Corpus = Corpus {
    command: "test",
    files: FileKind::SCENARIO,
    words: ["passed", "failed", "could not run", "with no expectations"],
};

/// How many failing seeds the text names, and how many failures it explains.
const SEEDS_NAMED: usize = 20;
const FAILURES_EXPLAINED: usize = 3;

/// Run scenarios, and check their `expect` entries
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenarios, or folders to search for them
    #[arg(required = true, value_name = "SCENARIO|DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    seed: Seed,
    /// Try this many seeds, counting up from the first, and name those that fail
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let overrides = args.seed.over(args.settings.overrides());
    let files = args.batch.find(&SCENARIOS, &args.paths)?;
    let files_read = |path: &PathBuf| {
        Scenario::load(path, &overrides)
            .map_or_else(|error| error.files().to_vec(), |scenario| scenario.files().to_vec())
    };
    let other_inputs = || files.iter().flat_map(files_read).chain(args.settings.files()).collect();
    args.batch.run(&SCENARIOS, &files, other_inputs, args.reporting, |path, progress| {
        let mut report = Report { file: path.display().to_string(), runs: args.runs, ..Report::default() };
        match report.fill(path, &overrides, progress) {
            Ok(warnings) => {
                let status = match report.verdict {
                    Verdict::Passed => Status::Passed,
                    Verdict::Failed => Status::Failed,
                    Verdict::Unknown => Status::Unknown,
                    Verdict::Skipped => Status::Skipped,
                };
                let mut case = Case::new(status, report.summary(), &report)?;
                case.warnings = warnings;
                Ok(case)
            }
            Err(error) => Case::unusable(&error, &Report { reason: Some(format!("{error:#}")), ..report }),
        }
    })
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Passed,
    Failed,
    #[default]
    Unknown,
    Skipped,
}

#[derive(Default, Serialize)]
struct Report {
    file: String,
    verdict: Verdict,
    /// Why it could not run.
    reason: Option<String>,
    expectations: usize,
    runs: u32,
    failed_seeds: Vec<u64>,
    /// Those of the first seed that fails.
    failures: Vec<Unmet>,
}

impl Report {
    /// Runs the scenario under each seed, and gives its warnings.
    fn fill(
        &mut self,
        path: &Path,
        overrides: &Overrides,
        progress: &mut Progress<'_>,
    ) -> Result<Vec<String>> {
        let scenario = Scenario::load(path, overrides)?;
        let warnings = scenario.warnings().iter().map(ToString::to_string).collect();
        self.expectations = scenario.expectations().len();
        if self.expectations == 0 {
            self.verdict = Verdict::Skipped;
            return Ok(warnings);
        }

        let seed_of = |run: u32| scenario.setup().seed.wrapping_add(run.into());
        let seeded = |seed| scenario.clone().with_seed(seed);
        let in_file = || path.display().to_string();
        let tally = Mutex::new((0, progress));
        let fails = (0..self.runs).into_par_iter().map(|run| {
            let fails = !meets_expectations(&seeded(seed_of(run))).with_context(in_file)?;
            if let Ok((done, progress)) = tally.lock().as_deref_mut() {
                *done += 1;
                progress.reached(*done, self.runs);
            }
            Ok(fails)
        });
        let fails = fails.collect::<Result<Vec<_>>>()?;
        self.failed_seeds =
            (0..self.runs).zip(fails).filter(|(_, fails)| *fails).map(|(run, _)| seed_of(run)).collect();
        // Run again, so that only one seed's explanations are ever kept.
        if let Some(&seed) = self.failed_seeds.first() {
            self.failures = unmet_expectations(&seeded(seed)).with_context(in_file)?;
        }
        self.verdict = if self.failures.is_empty() { Verdict::Passed } else { Verdict::Failed };
        Ok(warnings)
    }

    fn summary(&self) -> String {
        let (expectations, seeds) =
            (counted(self.expectations as u64, "expectation"), counted(self.runs.into(), "seed"));
        match self.verdict {
            Verdict::Passed if self.runs > 1 => format!("passed: {expectations}, with each of {seeds}"),
            Verdict::Passed => format!("passed: {expectations}"),
            Verdict::Failed if self.runs > 1 => {
                let named: Vec<_> = self.failed_seeds.iter().take(SEEDS_NAMED).map(u64::to_string).collect();
                let more = if self.failed_seeds.len() > SEEDS_NAMED {
                    " and more; --json lists them all"
                } else {
                    ""
                };
                format!("failed with {} of {seeds}: {}{more}", self.failed_seeds.len(), named.join(", "))
            }
            Verdict::Failed => {
                format!(
                    "failed: {} of {expectations}",
                    self.failures.chunk_by(|one, next| one.entry == next.entry).count()
                )
            }
            Verdict::Unknown => "could not run".to_owned(),
            Verdict::Skipped => "skipped: it has no `expect` entries".to_owned(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        if let Some(seed) = self.failed_seeds.first().filter(|_| self.runs > 1) {
            writeln!(f, "\nWith --seed {seed}:")?;
        }
        let mut explained = Vec::new();
        for unmet in &self.failures {
            writeln!(f, "\n{}:{}: {unmet}", Plain(&self.file), unmet.line)?;
            let moment = (&unmet.actor, unmet.tick);
            if let Some(explanation) = &unmet.explanation
                && explained.len() < FAILURES_EXPLAINED
                && !explained.contains(&moment)
            {
                explained.push(moment);
                for line in explanation.to_string().lines() {
                    writeln!(f, "{}", format!("    {line}").trim_end())?;
                }
            }
        }
        Ok(())
    }
}
