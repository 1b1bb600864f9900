mod found;

use std::io;
use std::path::PathBuf;

use aggro_recorder::format::Output;
use aggro_recorder::source::Scenario;
use aggro_replayer::hunt::{Case, FaultCode, Judge, scenario_of, shrink};
use aggro_replayer::input::Kind;
use anyhow::{Context, Result, bail};

pub(super) use self::found::{Files, Found};
use crate::args::{Destination, Reporting};
use crate::input::Input;
use crate::{Answer, interrupt, output};

const EXAMPLES: &str = "\
Examples:
  aggro shrink playtest.aggro --code flapping -o small.toml
  aggro shrink game.jsonl --with ./my-ai -o small.toml
  aggro shrink failing.toml -o small.toml";

/// Make the smallest scenario that shows the same fault
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The recording, trace or scenario
    file: PathBuf,
    /// The fault to keep [default: a failed expectation, else a broken rule, else any finding]
    #[arg(long, value_name = "CODE")]
    code: Option<FaultCode>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let codes = args.code.map_or_else(|| FaultCode::all().collect(), |code| vec![code]);
    let judge = Judge { decider: args.input.with.decider(), codes };
    let (case, inputs) = args.case(&judge)?;
    // A path that cannot be written is refused before the work, and not after it.
    drop(args.destination.create(&inputs)?);

    interrupt::catch(crate::harness::stop_running)?;
    let spinner = output::spinner(format!("shrinking {}", case.fault.code));
    let shrunk = shrink(&case, &judge, &interrupt::has_come)?;
    drop(spinner);
    if !shrunk.repeats && !interrupt::has_come() {
        bail!("a second run does not show the fault, so the AI is not deterministic; give it a fixed seed");
    }
    let files = Files { scenario: args.destination.output.clone(), recording: None };
    let found = Found::save(&shrunk, Some(&files), args.destination.replace, &inputs, &args.input.with)?;
    output::report(&found, args.reporting)?;
    Ok(if shrunk.is_minimal { Answer::Yes } else { Answer::CannotTell })
}

impl Args {
    /// The fault to keep with a scenario that shows it, and the files that were read.
    fn case(&self, judge: &Judge) -> Result<(Case, Vec<PathBuf>)> {
        let name = self.file.display();
        let nothing = || match self.code {
            Some(code) => format!("{name} has no `{code}` to keep; `aggro check` lists its findings"),
            None => format!("{name} has no finding and no failed expectation, so there is nothing to keep"),
        };
        if Kind::of(&self.file) == Kind::Scenario {
            let scenario =
                Scenario::load(&self.file, &judge.decider.admitted_by(self.input.opener().overrides))?;
            scenario.warnings().iter().for_each(output::warn);
            return Ok((gravest(judge.cases(&scenario)?).with_context(nothing)?, scenario.files().to_vec()));
        }

        let opened = self.input.load_as_logged(&self.file)?;
        let recorded = judge.findings(&opened.timeline)?;
        let scenario = scenario_of(&opened.timeline, &judge.decider).with_context(|| name.to_string())?;
        // The scenario leaves out what has no command, so it may have faults that the recording has not.
        let is_recorded =
            |case: &Case| case.fault.actor.is_none() || recorded.iter().any(|it| it.code == case.fault.code);
        let runs_on_the_trace =
            || judge.decider.redecide(&opened.timeline, Output::stream(io::sink())).is_ok();
        match (gravest(judge.cases(&scenario)?.into_iter().filter(is_recorded)), recorded.first()) {
            (Some(Case { fault, .. }), _) if fault.actor.is_none() && runs_on_the_trace() => bail!(
                "the harness runs on {name}, but not on the same fight as a scenario, where actors go by name and amounts are whole: {}{}",
                fault.message,
                fault.stderr.map_or_else(String::new, |stderr| format!("\n{stderr}")),
            ),
            (Some(case), _) => Ok((case, self.input.files(&opened))),
            (None, None) => bail!(nothing()),
            (None, Some(fault)) if judge.decider.is_own() => bail!(
                "{name} has `{}`, but the harness does not repeat it on the same facts; `aggro replay --with` shows where they part",
                fault.code
            ),
            (None, Some(fault)) => bail!(
                "{name} has `{}`, but aggro's own rules do not repeat it; if your own AI decided, name it with --with",
                fault.code
            ),
        }
    }
}

fn gravest(cases: impl IntoIterator<Item = Case>) -> Option<Case> {
    let rank = |case: &Case| {
        (matches!(case.fault.code, FaultCode::Finding(_)), case.fault.code.is_provokable(), case.fault.time)
    };
    cases.into_iter().min_by_key(rank)
}
