use std::path::{Path, PathBuf};

use aggro_replayer::describe::{Table, UnknownActor};
use aggro_replayer::diagnose::{CheckReport, Code, Limits, ScanError, check, find_cures, resolve_actor};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};

use crate::args::Reporting;
use crate::batch::FileKind;
use crate::input::{self, Input};
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro check fight.aggro
  aggro check fight.toml --set threat.switch_threshold=0
  aggro check fight.aggro --limit stuck_time=30 --allow flapping --allow stuck:Turret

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
    /// Leave out the findings of a code, for one actor or all; may be repeated
    #[arg(long, value_name = "CODE[:ACTOR]")]
    allow: Vec<String>,
    /// Do not run the fight again to find the margin that cures flapping
    #[arg(long)]
    no_cure: bool,
    #[command(flatten)]
    input: Input,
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
        Ok(limits)
    }

    fn check(&self, file: &Path, limits: &Limits, allowances: &mut [Allowance]) -> Result<CheckReport> {
        let (timeline, mut limits) = (self.input.open(file)?, limits.clone());
        allowances.iter_mut().for_each(|allowance| allowance.grant(&timeline, &mut limits));
        let report = check(&timeline, &limits, output::scan_progress(timeline.size()));
        let mut report = report.with_context(|| file.display().to_string())?;
        input::warn_of_losses(file, &timeline, &report.integrity);
        if !self.no_cure {
            find_cures(&timeline, &limits, &mut report);
        }
        Ok(report)
    }
}

/// One `--allow`.
struct Allowance {
    codes: Vec<Code>,
    actor: Option<String>,
    /// Whether any recording so far has had the actor.
    is_met: bool,
    /// What the most helpful of the others had to say.
    miss: Option<UnknownActor>,
}

impl Allowance {
    fn parse(text: &str) -> Result<Self> {
        let (codes, actor) =
            text.split_once([':', '：']).map_or((text, None), |(codes, actor)| (codes, Some(actor)));
        let codes = codes.split([',', '，']).map(|code| code.trim().parse()).collect::<Result<_, _>>();
        Ok(Self {
            codes: codes.context("--allow")?,
            actor: actor.map(str::to_owned),
            is_met: false,
            miss: None,
        })
    }

    /// Adds it to the limits for one recording, with the actor as that spells it.
    fn grant(&mut self, timeline: &Timeline, limits: &mut Limits) {
        let actor = match self.actor.as_deref().map(|asked| resolve_actor(timeline, asked)).transpose() {
            Ok(actor) => actor,
            Err(ScanError::UnknownActor(miss)) => {
                self.miss = self.miss.take().filter(|earlier| earlier.nearest().is_some()).or(Some(miss));
                return;
            }
            // The check itself says why the recording cannot be read.
            Err(_) => return,
        };
        self.is_met = true;
        self.codes.iter().for_each(|&code| limits.allow(code, actor.as_deref()));
    }
}

/// A file that cannot be read does not keep the others from being checked.
pub(crate) fn run(args: &Args) -> Result<Answer> {
    let (limits, mut answer) = (args.limits()?, Answer::Yes);
    let mut allowances = args.allow.iter().map(|text| Allowance::parse(text)).collect::<Result<Vec<_>>>()?;
    for file in &FileKind::RECORDING.find(&args.paths)? {
        answer = answer.max(match args.check(file, &limits, &mut allowances) {
            Ok(report) => {
                output::report(&report, args.reporting)?;
                if report.findings.is_empty() { Answer::Yes } else { Answer::No }
            }
            Err(error) => {
                output::error(&error);
                if args.reporting.json {
                    output::json(&CheckReport::unreadable(file, format!("{error:#}")))?;
                }
                Answer::CannotTell
            }
        });
    }
    // No error: it hid no finding, and another day's recordings may well have the actor.
    for miss in allowances.iter().filter(|allowance| !allowance.is_met).flat_map(|allowance| &allowance.miss)
    {
        output::warn(format!("an --allow applied to no recording: {miss}"));
    }
    Ok(answer)
}
