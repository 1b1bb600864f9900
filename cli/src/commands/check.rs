use std::path::{Path, PathBuf};

use aggro_replayer::describe::Table;
use aggro_replayer::diagnose::{CheckReport, Code, Limits, check, find_cures};
use anyhow::{Context, Result};

use crate::args::Reporting;
use crate::batch::FileKind;
use crate::{Answer, output, recording};

const EXAMPLES: &str = "\
Examples:
  aggro check fight.aggro
  aggro check fight.aggro --limit stuck_time=30 --allow flapping --allow stuck:Turret

Exit status: 0 no findings; 1 findings; 2 a file cannot be read.";

/// Find faults in the AI's behaviour
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub(crate) struct Args {
    /// Recordings, or folders to search for .aggro files
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Change a limit, as in stuck_time=30; may be repeated. --help lists them
    #[arg(long, value_name = "KEY=VALUE")]
    limit: Vec<String>,
    /// Leave out the findings of a code, for one actor or all; may be repeated
    #[arg(long, value_name = "CODE[:ACTOR]")]
    allow: Vec<String>,
    /// Do not run the fight again to find the margin that cures flapping
    #[arg(long)]
    no_cure: bool,
    #[command(flatten)]
    reporting: Reporting,
}

fn long_help() -> String {
    let (mut codes, mut limits) = (Table::new("<<"), Table::new("<><"));
    Code::ALL.iter().for_each(|code| codes.row([code.as_str(), code.meaning()]));
    Limits::default().entries().iter().for_each(|(key, value, help)| limits.row([key, value.as_str(), help]));
    format!("Codes:\n{codes:2}\nLimits:\n{limits:2}\n{EXAMPLES}")
}

impl Args {
    fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        for limit in &self.limit {
            let (key, value) =
                limit.split_once('=').context("--limit takes KEY=VALUE, as in stuck_time=30")?;
            limits.set(key.trim(), value.trim()).context("--limit")?;
        }
        for allowance in &self.allow {
            let (codes, actor) = allowance
                .split_once(':')
                .map_or((allowance.as_str(), None), |(codes, actor)| (codes, Some(actor)));
            for code in codes.split(',') {
                limits.allow(code.trim().parse().context("--allow")?, actor);
            }
        }
        Ok(limits)
    }

    fn check(&self, file: &Path, limits: &Limits) -> Result<CheckReport> {
        let timeline = recording::open(file)?;
        let report = check(&timeline, limits, output::scan_progress(timeline.size()));
        let mut report = report.with_context(|| file.display().to_string())?;
        recording::warn_of_losses(file, &timeline, &report.integrity);
        if !self.no_cure {
            find_cures(&timeline, limits, &mut report);
        }
        Ok(report)
    }
}

/// A file that cannot be read does not keep the others from being checked.
pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (limits, mut answer) = (args.limits()?, Answer::Yes);
    for file in &FileKind::RECORDING.find(&args.paths)? {
        answer = answer.max(match args.check(file, &limits) {
            Ok(report) => {
                output::report(&report, args.reporting)?;
                if report.findings.is_empty() { Answer::Yes } else { Answer::No }
            }
            Err(error) => {
                output::error(&error);
                Answer::CannotTell
            }
        });
    }
    Ok(answer)
}
