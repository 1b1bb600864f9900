mod report;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use aggro_recorder::source::{Scenario, SourceError};
use aggro_replayer::compare::{Trial, expectations_of, explained, unmet_by, unmet_in};
use aggro_replayer::input::{Kind, Opener};
use anyhow::{Context, Error, Result, bail, ensure};

use self::report::Report;
use crate::args::Reporting;
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Status};
use crate::input::Input;
use crate::{Answer, runs};

const EXAMPLES: &str = "\
Examples:
  aggro test fight.toml
  aggro test scenarios --junit tests.xml --shard 2/8
  aggro test fight.toml --runs 200 --min-rate 95%
  aggro test fight.toml --with ./my-ai
  aggro test expected.toml game.jsonl

Exit status:
  0  all pass
  1  an expectation fails
  2  a scenario cannot run, or there is nothing to check";

const WORDS: [&str; 4] = ["passed", "failed", "could not run", "with no expectations"];
const SCENARIOS: Corpus = Corpus { command: "test", files: FileKind::SCENARIO, words: WORDS };
const RECORDINGS: Corpus = Corpus { command: "test", files: FileKind::RECORDING, words: WORDS };

/// Check `expect` entries against scenarios or recordings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenarios, or folders to search for them; or one file of `expect` entries, and recordings or traces
    #[arg(required = true, value_name = "SCENARIO|DIR")]
    paths: Vec<PathBuf>,
    /// Try this many seeds, counting up from the first, and say how often each expectation holds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = runs::parse_count())]
    runs: u32,
    /// Pass if each expectation holds in this share of the runs, such as 95% [default: 100%]
    #[arg(long, value_name = "RATE", value_parser = runs::parse_rate)]
    min_rate: Option<f64>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opener = args.input.opener();
    let (fights, scenarios): (Vec<_>, Vec<_>) = args.paths.iter().cloned().partition(|path| is_played(path));
    let (corpus, paths, expected_by) = match (&fights[..], &scenarios[..]) {
        ([], _) => (&SCENARIOS, &scenarios, None),
        (_, [file]) if !file.is_dir() => (&RECORDINGS, &fights, Some(file)),
        ([fight, ..], _) => bail!(
            "{} is a {}, so it needs one file of `expect` entries, as in `aggro test expected.toml game.jsonl`",
            fight.display(),
            if Kind::of(fight) == Kind::Trace { "trace" } else { "recording" },
        ),
    };
    ensure!(
        expected_by.is_none() || args.runs == 1,
        "--runs is for a scenario; a recording or a trace is one run"
    );

    let files = args.batch.find(corpus, paths)?;
    let files_read = |path: &PathBuf| {
        opener.scenario(path).as_ref().map_or_else(SourceError::files, Scenario::files).to_vec()
    };
    let other_inputs = || match expected_by {
        Some(file) => [vec![file.clone()], args.input.settings.files()].concat(),
        None => files.iter().flat_map(files_read).chain(args.input.settings.files()).collect(),
    };
    args.batch.run(corpus, &files, other_inputs, args.reporting, |path, progress| {
        let mut report = Report { file: path.display().to_string(), runs: args.runs, ..Report::default() };
        let warnings = match expected_by {
            Some(file) => args.test_played(path, file, &mut report).map(|()| Vec::new()),
            None => args.test_scenario(path, &opener, &mut report, progress),
        };
        match warnings {
            Ok(warnings) => Case::new(report.verdict, report.summary(), &report).map(|mut case| {
                case.warnings = warnings;
                case
            }),
            Err(error) => Case::unusable(&error, &Report { reason: Some(format!("{error:#}")), ..report }),
        }
    })
}

/// Whether it is a fight that has been played, and no scenario. Any other file is read as a scenario,
/// which says what is wrong with it.
fn is_played(path: &Path) -> bool {
    path.is_file() && Kind::of(path) != Kind::Scenario
}

impl Args {
    /// Runs a scenario under each seed, and gives its warnings.
    fn test_scenario(
        &self,
        path: &Path,
        opener: &Opener,
        report: &mut Report,
        progress: &mut Progress<'_>,
    ) -> Result<Vec<String>> {
        let (scenario, in_file) = (opener.scenario(path)?, || path.display().to_string());
        let warnings = scenario.warnings().iter().map(ToString::to_string).collect();
        report.expectations = scenario.expectations().len();
        if report.expectations == 0 {
            report.verdict = Status::Skipped;
            return Ok(warnings);
        }

        let (trial, tally) =
            (Trial::Scenario(Box::new(scenario.clone()), opener.decider.clone()), Mutex::new((0, progress)));
        let rates = runs::rates(&trial, self.runs, || {
            if let Ok((done, progress)) = tally.lock().as_deref_mut() {
                *done += 1;
                progress.reached(*done, self.runs);
            }
        });
        let rates = rates.with_context(in_file)?;
        (report.pass_rate, report.rates) = (Some(rates.passed().share()), rates.held(&trial));
        report.failed_seeds = rates.failed_runs().map(|run| trial.seed_of(run)).collect();
        // Run again, so that only one seed's explanations are ever kept.
        if let Some(&seed) = report.failed_seeds.first() {
            report.failures = unmet_by(&scenario.with_seed(seed), &opener.decider).with_context(in_file)?;
            ensure!(
                !report.failures.is_empty(),
                "{}: the AI is not deterministic: an expectation failed in one run, and held in another with the same facts",
                in_file()
            );
        }
        let is_often_enough =
            report.rates.iter().all(|held| held.rate.share() >= self.min_rate.unwrap_or(1.0));
        report.verdict = if is_often_enough { Status::Passed } else { Status::Failed };
        Ok(warnings)
    }

    /// Checks the entries of `file` against a recording or a trace.
    fn test_played(&self, path: &Path, file: &Path, report: &mut Report) -> Result<()> {
        report.expected_by = Some(file.display().to_string());
        let timeline = self.input.open_and_warn(path)?;
        let entries = expectations_of(file, &timeline).map_err(Error::from_boxed)?;
        let unmet = unmet_in(&entries, &timeline).with_context(|| path.display().to_string())?;
        (report.expectations, report.failures) = (entries.len(), explained(unmet, &timeline));
        report.verdict = match (&entries[..], &report.failures[..]) {
            ([], _) => bail!("{} has no `expect` entries", file.display()),
            (_, []) => Status::Passed,
            _ => Status::Failed,
        };
        Ok(())
    }
}
