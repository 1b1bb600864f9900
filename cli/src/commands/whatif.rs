mod changes;
mod trace;

use std::path::PathBuf;

use aggro_core::Authority;
use aggro_recorder::format::Output;
use aggro_replayer::compare::{Goal, HowOften, WhatIf};
use aggro_replayer::input::Opened;
use aggro_replayer::timeline::{Obstacle, Timeline};
use anyhow::{Context, Error, Result, bail, ensure};
use tempfile::NamedTempFile;

use self::changes::Change;
use crate::args::{OptionalDestination, Reporting};
use crate::input::{self, Input};
use crate::output::NewFile;
use crate::{Answer, output, runs};

const EXAMPLES: &str = "\
Examples:
  aggro whatif fight.aggro --set threat.switch_threshold=40 -o tuned.aggro
  aggro whatif fight.aggro --set threat.switch_threshold=0,10,25,50
  aggro whatif fight.aggro --set actors.Guard.tree=trees/new.xml
  aggro whatif fight.toml --set threat.heal_factor=0.1,0.3,0.5 --runs 200 --lives Priest
  aggro whatif imported.aggro --set actors.Tank.threat_factor=1,3,5

Values with commas between them are tried in turn; with several such lists, every combination is.
On an imported trace, it shows how far aggro's rules would agree with the game's targets.";

/// Run a fight with other settings or another tree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    /// Run each setting with this many seeds, and say how often things happen
    #[arg(long, value_name = "N", value_parser = runs::parse_count(), conflicts_with = "output")]
    runs: Option<u32>,
    /// Name the settings under which each expectation holds at this rate
    #[arg(long, value_name = "RATE", value_parser = runs::parse_rate, default_value = "95%", requires = "runs")]
    min_rate: f64,
    /// Name the settings under which this actor survives at that rate instead; may be repeated
    #[arg(long, value_name = "NAME", requires = "runs")]
    lives: Vec<String>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    destination: OptionalDestination,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opened = args.input.unchanged().load_as_logged(&args.file)?;
    let (timeline, in_file) = (&opened.timeline, || args.file.display().to_string());
    input::warn_of_losses(&args.file, timeline, &timeline.verify().with_context(in_file)?);
    let is_trace = args.check_file(&opened).with_context(in_file)?;

    let mut changes = args.changes(&opened)?;
    changes.retain(|change| is_trace || !change.label.is_empty());
    if let Some(runs) = args.runs {
        output::report(&args.how_often(&opened, &changes, runs).with_context(in_file)?, args.reporting)?;
        return Ok(Answer::Yes);
    }
    ensure!(!changes.is_empty(), "say what to change, as in --set threat.switch_threshold=40");
    ensure!(
        args.destination.output.is_none() || changes.len() == 1,
        "-o saves a single result; give each --set one value"
    );
    let saved = args.destination.create(&args.input.files(&opened))?;
    if is_trace {
        output::report(&trace::estimate(timeline, changes, saved).with_context(in_file)?, args.reporting)?;
    } else {
        output::report(&args.once(timeline, changes, saved).with_context(in_file)?, args.reporting)?;
    }
    Ok(Answer::Yes)
}

impl Args {
    /// Refuses a fight that cannot be run as is asked. Tells whether it is a game's trace.
    fn check_file(&self, opened: &Opened) -> Result<bool> {
        if opened.scenario.is_some() {
            return Ok(false);
        }
        ensure!(
            !self.input.with.is_given(),
            "`whatif --with` needs a scenario; `aggro replay --with` runs your AI on the facts of a trace"
        );
        let is_trace = opened.timeline.setup().rules.authority == Authority::Trace;
        ensure!(
            !is_trace || self.runs.is_none(),
            "a trace has no dice to roll again; --runs needs a scenario"
        );
        match opened.timeline.obstacle().filter(|_| !is_trace) {
            Some(obstacle @ Obstacle::OtherRules { .. }) => {
                output::warn(format!("{obstacle}, so not all that changes need come from your settings"));
            }
            Some(obstacle) => bail!("{obstacle}"),
            None => {}
        }
        Ok(is_trace)
    }

    fn once(&self, timeline: &Timeline, changes: Vec<Change>, saved: Option<NewFile>) -> Result<WhatIf> {
        let (mut report, bar) = (WhatIf::new(timeline)?, output::progress(changes.len() as u64));
        for Change { label, trial } in bar.wrap_iter(changes.into_iter()) {
            let mut draft = NamedTempFile::new().context("cannot make a temporary file")?;
            trial.record(Output::file(draft.reopen()?, draft.path()))?;
            report.add(label, &trial, &Timeline::open(draft.path())?, self.destination.output.as_deref())?;
            if let Some(file) = &saved {
                std::io::copy(&mut draft, &mut file.handle()?).context("cannot save the result")?;
            }
        }
        saved.map_or(Ok(()), NewFile::commit)?;
        Ok(report)
    }

    fn how_often(&self, opened: &Opened, changes: &[Change], runs: u32) -> Result<HowOften> {
        let look_up = |asked: &String| Ok(opened.timeline.look_up(asked, opened.timeline.first_tick())?.0);
        let goal =
            Goal { rate: self.min_rate, survivors: self.lives.iter().map(look_up).collect::<Result<_>>()? };
        let bar = output::progress(u64::from(runs) * (changes.len() as u64 + 1));
        let rates = |trial: &_| runs::rates(trial, runs, || bar.inc(1));

        let unchanged = self.trials(opened, vec![self.unchanged()])?.remove(0);
        let mut report = HowOften::new(&unchanged, &rates(&unchanged)?, goal).map_err(Error::msg)?;
        for Change { label, trial } in changes {
            report.add(label.clone(), trial, &rates(trial)?);
        }
        Ok(report)
    }
}
