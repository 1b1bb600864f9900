use std::io::BufWriter;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use aggro_replayer::describe::{Table, UnknownActor, counted};
use aggro_replayer::diagnose::{CheckReport, CheckTotals, Code, Limits, ScanError, check, resolve_actor};
use aggro_replayer::export::Report;
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};

use crate::args::Reporting;
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Showing, Status};
use crate::input::{self, Input};
use crate::output::NewFile;
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro check fight.aggro
  aggro check fight.toml --set threat.switch_threshold=0
  aggro check fight.aggro --limit stuck_time=30 --allow flapping --allow \"stuck:Turret*\"
  aggro check playtests --junit findings.xml --html report.html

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
    /// Also write a report on the files and their findings, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
}

/// One `--allow`.
struct Allowance {
    codes: Vec<Code>,
    actor: Option<String>,
    /// Whether any recording so far has had the actor.
    is_met: AtomicBool,
    /// What the most helpful of the others had to say.
    miss: Mutex<Option<UnknownActor>>,
}

impl Allowance {
    fn parse(text: &str) -> Result<Self> {
        let (codes, actor) =
            text.split_once([':', '：']).map_or((text, None), |(codes, actor)| (codes, Some(actor)));
        let codes =
            codes.split([',', '，']).map(|code| Code::matching(code.trim())).collect::<Result<Vec<_>, _>>();
        let (codes, actor) = (codes.context("--allow")?.concat(), actor.map(str::to_owned));
        Ok(Self { codes, actor, is_met: false.into(), miss: Mutex::default() })
    }

    /// Adds it to the limits for one recording, with the actor as that spells it.
    fn grant(&self, timeline: &Timeline, limits: &mut Limits) {
        let spelled = |asked: &str| {
            if asked.contains(['*', '?']) { Ok(asked.into()) } else { resolve_actor(timeline, asked) }
        };
        match self.actor.as_deref().map(spelled).transpose() {
            Ok(actor) => {
                self.is_met.store(true, Ordering::Relaxed);
                self.codes.iter().for_each(|&code| limits.allow(code, actor.as_deref()));
            }
            Err(ScanError::UnknownActor(miss)) => {
                let mut kept = self.miss.lock().unwrap_or_else(PoisonError::into_inner);
                *kept = kept.take().filter(|earlier| earlier.nearest().is_some()).or(Some(miss));
            }
            // The check itself says why the recording cannot be read.
            Err(_) => {}
        }
    }
}

/// A file that cannot be read does not keep the others from being checked.
pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (limits, files) = (args.limits()?, args.batch.find(&CORPUS, &args.paths)?);
    let allowances = args.allow.iter().map(|text| Allowance::parse(text)).collect::<Result<Vec<_>>>()?;
    let is_folder = files.len() > 1 && args.paths.iter().any(|path| path.is_dir());
    let adds_up = args.totals || (is_folder && !args.each && !args.reporting.json);
    let open = |file: &Path| {
        let (timeline, mut limits) = (args.input.open(file)?, limits.clone());
        allowances.iter().for_each(|allowance| allowance.grant(&timeline, &mut limits));
        anyhow::Ok((timeline, limits))
    };

    let create = |path| {
        NewFile::create(path, args.batch.replace, &[files.clone(), args.input.settings.files()].concat())
    };
    let page_file = args.html.as_deref().map(create).transpose()?;
    let needs_totals = adds_up || page_file.is_some();

    let reports = Mutex::new(Vec::new());
    let answer = args.batch.run(
        &CORPUS,
        &files,
        || args.input.settings.files(),
        args.reporting,
        |file, progress| {
            let checked = open(file).and_then(|(timeline, limits)| {
                let report =
                    args.check(&timeline, &limits, progress).with_context(|| file.display().to_string())?;
                input::warn_of_losses(file, &timeline, &report.integrity);
                Ok(report)
            });
            let case = match checked {
                Ok(report) => {
                    let status = if report.findings.is_empty() { Status::Passed } else { Status::Failed };
                    let case = Case::new(status, report.headline(), &report)?;
                    reports
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .extend(needs_totals.then_some(report));
                    case
                }
                Err(error) => Case::unusable(&error, &CheckReport::unreadable(file, format!("{error:#}")))?,
            };
            Ok(case.shown(if adds_up { Showing::Nothing } else { Showing::Alone }))
        },
    )?;

    if needs_totals {
        let mut reports = reports.into_inner().unwrap_or_else(PoisonError::into_inner);
        reports.sort_by(|a, b| a.file.cmp(&b.file));
        let totals = CheckTotals::of(&reports, |file| open(file.as_ref()).ok());
        if adds_up {
            output::report(&totals, args.reporting)?;
        }
        if let Some(file) = page_file {
            let page = page(&args.input, files.len(), &totals, reports)?;
            page.write(BufWriter::new(file.handle()?)).context("cannot write the HTML report")?;
            file.commit()?;
        }
    }
    // No error: it hid no finding, and another day's recordings may well have the actor.
    for allowance in allowances.into_iter().filter(|allowance| !allowance.is_met.load(Ordering::Relaxed)) {
        if let Ok(Some(miss)) = allowance.miss.into_inner() {
            output::warn(format!("an --allow applied to no recording: {miss}"));
        }
    }
    Ok(answer)
}

/// The HTML report on `files` files, of which `reports` could be read. Those with findings come first.
fn page(input: &Input, files: usize, totals: &CheckTotals, mut reports: Vec<CheckReport>) -> Result<Report> {
    let (mut page, unread) =
        (Report::new(format!("Findings in {}", counted(files as u64, "recording"))), files - reports.len());
    page.note(totals.to_string());
    if unread > 0 {
        page.note(format!("{} could not be read.", counted(unread as u64, "file")));
    }
    reports.sort_by_key(|report| report.findings.is_empty());
    for report in reports {
        let file = report.file.unwrap_or_default();
        page.add(&file, &input.open(file.as_ref())?, report.findings).with_context(|| file.clone())?;
    }
    Ok(page)
}
