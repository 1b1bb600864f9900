mod allow;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use aggro_replayer::describe::{Plain, Table, counted};
use aggro_replayer::diagnose::{CheckReport, CheckTotals, Code, Limits, ScanError, check};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};

use self::allow::Allowance;
use crate::args::Reporting;
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Showing, Status};
use crate::input::{self, Input};
use crate::output::{Html, Page};
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro check fight.aggro
  aggro check fight.toml --set threat.switch_threshold=0
  aggro check fight.aggro --limit stuck_time=30 --allow flapping --allow \"stuck:Turret*\"
  aggro check playtests --junit findings.xml --html findings.html

Exit status:
  0  no findings
  1  findings
  2  a file cannot be read";

/// Find faults in the AI's behaviour
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub(crate) struct Args {
    /// Recordings, scenarios or traces, or folders to search for them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Change a limit, as in stuck_time=30; may be repeated. --help lists them
    #[arg(long, value_name = "KEY=VALUE")]
    limit: Vec<String>,
    /// Leave out the findings of a code, for one actor or all; * stands for any text; may be repeated
    #[arg(long, value_name = "CODE[:ACTOR]")]
    allow: Vec<String>,
    /// Do not run the fight again to find the margin that cures flapping
    #[arg(long)]
    no_cure: bool,
    /// Add up the findings of all the files [default for a folder, without --json]
    #[arg(long, conflicts_with = "each")]
    totals: bool,
    /// List the findings of each file, also for a folder
    #[arg(long)]
    each: bool,
    #[command(flatten)]
    html: Html,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    reporting: Reporting,
}

const CORPUS: Corpus = Corpus {
    command: "check",
    files: FileKind::RECORDING,
    words: ["with no findings", "with findings", "unknown", "skipped"],
};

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
        Ok(limits)
    }

    fn check(
        &self,
        timeline: &Timeline,
        limits: &Limits,
        progress: &mut Progress<'_>,
    ) -> Result<CheckReport, ScanError> {
        let reached = |bytes: u64| {
            progress.reached((bytes * 100 / timeline.size().max(1)) as u32, 100);
            ControlFlow::Continue(())
        };
        let mut report = check(timeline, limits, reached)?;
        if !self.no_cure {
            report.find_cures_by(timeline, limits, &self.input.with.decider());
        }
        Ok(report)
    }

    /// The recordings with findings come first, because only so many get charts.
    fn finish_page(
        &self,
        mut page: Page,
        mut reports: Vec<(&PathBuf, CheckReport)>,
        totals: &str,
    ) -> Result<()> {
        reports.sort_by_key(|(_, report)| report.findings.is_empty());
        let faulty = reports.partition_point(|(_, report)| !report.findings.is_empty());
        let note =
            format!("{}: {faulty} with findings\n{totals}", counted(reports.len() as u64, "recording"));
        for (file, report) in reports {
            let name = file.display().to_string();
            let timeline = self.input.reopen(file).context(name.clone())?;
            page.report
                .add(&format!("{name}: {}", report.headline()), &timeline, report.findings)
                .context(name)?;
        }
        page.finish(note)
    }
}

/// A file that cannot be read does not keep the others from being checked.
pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (limits, files) = (args.limits()?, args.batch.find(&CORPUS, &args.paths)?);
    let allowances = args.allow.iter().map(|text| Allowance::parse(text)).collect::<Result<Vec<_>>>()?;
    let is_folder = files.len() > 1 && args.paths.iter().any(|path| path.is_dir());
    let adds_up = args.totals || (is_folder && !args.each && !args.reporting.json);
    let page = args.html.start(
        "Findings",
        args.batch.replace,
        &[files.clone(), args.input.settings.files()].concat(),
    )?;
    let with_limits = |timeline: Timeline| {
        let mut limits = limits.clone();
        allowances.iter().for_each(|allowance| allowance.grant(&timeline, &mut limits));
        (timeline, limits)
    };

    let kept = Mutex::new(Vec::new());
    let check_file = |file: &Path, progress: &mut Progress<'_>| {
        let checked = args.input.open(file).map(with_limits).and_then(|(timeline, limits)| {
            let report =
                args.check(&timeline, &limits, progress).with_context(|| file.display().to_string())?;
            input::warn_of_losses(file, &timeline, &report.integrity);
            Ok(report)
        });
        let case = match checked {
            Ok(report) => {
                let status = if report.findings.is_empty() { Status::Passed } else { Status::Failed };
                let case = Case::new(status, report.headline(), &report)?;
                let is_needed = adds_up || page.is_some();
                kept.lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(is_needed.then(|| (file.to_owned(), report)));
                case
            }
            Err(error) => Case::unusable(&error, &CheckReport::unreadable(file, format!("{error:#}")))?,
        };
        Ok(case.shown(if adds_up { Showing::Nothing } else { Showing::Alone }))
    };
    let answer =
        args.batch.run(&CORPUS, &files, || args.input.settings.files(), args.reporting, check_file)?;

    let mut kept = kept.into_inner().unwrap_or_else(PoisonError::into_inner);
    kept.sort_by(|(_, a), (_, b)| a.file.cmp(&b.file));
    let (checked, reports): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
    let totals = CheckTotals::of(&reports, |file| args.input.reopen(file.as_ref()).ok().map(with_limits));
    if adds_up {
        output::report(&totals, args.reporting)?;
    }
    if let Some(page) = page {
        let read: HashSet<_> = checked.iter().collect();
        let unread = files.iter().filter(|file| !read.contains(file));
        let unread: String =
            unread.map(|file| format!("{} cannot be read.\n", Plain(&file.to_string_lossy()))).collect();
        args.finish_page(page, checked.iter().zip(reports).collect(), &format!("{unread}{totals}"))?;
    }
    allowances.into_iter().for_each(Allowance::warn_if_unused);
    Ok(answer)
}
