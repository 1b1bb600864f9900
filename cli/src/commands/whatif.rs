mod trace;

use std::path::{Path, PathBuf};

use aggro_core::Authority;
use aggro_recorder::format::Output;
use aggro_recorder::source::Overrides;
use aggro_replayer::compare::{Plan, Planner, WhatIf};
use aggro_replayer::timeline::{Obstacle, Timeline};
use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::args::{OptionalDestination, Reporting};
use crate::input::{self, Input};
use crate::output::NewFile;
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro whatif fight.aggro --set threat.switch_threshold=40 -o tuned.aggro
  aggro whatif fight.aggro --set threat.switch_threshold=0,10,25,50
  aggro whatif fight.aggro --set actors.Guard.tree=trees/new.xml
  aggro whatif imported.aggro --set actors.Tank.threat_factor=1,3,5

Values with commas between them are tried in turn; with several such lists, every combination is.
On an imported trace, it shows how far aggro's rules would agree with the game's targets.";

/// The most combinations of values in one run.
const MAX_CHANGES: usize = 1000;

/// Run a recording's commands under other settings or another tree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    destination: OptionalDestination,
    #[command(flatten)]
    reporting: Reporting,
}

/// One thing to try.
struct Change {
    label: String,
    plan: Plan,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opened = args.input.unchanged().load(&args.file)?;
    let (inputs, timeline) = (args.input.files(&opened), opened.timeline);
    let in_file = || args.file.display().to_string();
    input::warn_of_losses(&args.file, &timeline, &timeline.verify().with_context(in_file)?);

    let changes = args.changes(&timeline)?;
    ensure!(
        args.destination.output.is_none() || changes.len() == 1,
        "-o saves a single result; give each --set one value"
    );
    let saved = args.destination.create(&inputs)?;

    if is_trace(&timeline) {
        output::report(&trace::estimate(&timeline, changes, saved).with_context(in_file)?, args.reporting)?;
    } else {
        let report = simulate(&timeline, changes, saved, args.destination.output.as_deref());
        output::report(&report.with_context(in_file)?, args.reporting)?;
    }
    Ok(Answer::Yes)
}

fn is_trace(timeline: &Timeline) -> bool {
    timeline.setup().rules.authority == Authority::Trace
}

fn simulate(
    timeline: &Timeline,
    changes: Vec<Change>,
    saved: Option<NewFile>,
    kept_at: Option<&Path>,
) -> Result<WhatIf> {
    match timeline.obstacle() {
        Some(obstacle @ Obstacle::OtherRules { .. }) => {
            output::warn(format!("{obstacle}, so not all that changes need come from your settings"));
        }
        Some(obstacle) => bail!("{obstacle}"),
        None => {}
    }
    let mut report = WhatIf::new(timeline)?;
    let length = timeline.tick_rate().time_of(timeline.last_tick()).nanos() / 1_000_000;
    let bar = output::progress(length * changes.len() as u64);
    for (Change { label, plan }, done) in changes.into_iter().zip(0..) {
        let mut draft = NamedTempFile::new().context("cannot make a temporary file")?;
        let output = Output::file(draft.reopen()?, draft.path());
        report.record(&plan, output, |time| bar.set_position(done * length + time.nanos() / 1_000_000))?;
        report.add(label, &Timeline::open(draft.path())?, kept_at)?;
        if let Some(file) = &saved {
            std::io::copy(&mut draft, &mut file.handle()?).context("cannot save the result")?;
        }
    }
    saved.map_or(Ok(()), NewFile::commit)?;
    Ok(report)
}

impl Args {
    /// Every combination of the values given, each already checked against the setup.
    fn changes(&self, timeline: &Timeline) -> Result<Vec<Change>> {
        let mut common = Overrides::default();
        let mut words = Vec::new();
        if let Some(config) = &self.input.settings.config {
            common = common.config_file(config);
            words.push(config.display().to_string());
        }
        if let Some(seed) = self.input.seed.value {
            common = common.seed(seed);
            words.push(format!("seed={seed}"));
        }
        ensure!(
            !(words.is_empty() && self.input.settings.set.is_empty()) || is_trace(timeline),
            "say what to change, as in --set threat.switch_threshold=40"
        );

        let mut combinations = vec![(words, common)];
        for assignment in &self.input.settings.set {
            let choices = alternatives(assignment);
            ensure!(
                combinations.len() * choices.len() <= MAX_CHANGES,
                "that is over {MAX_CHANGES} combinations; try fewer values"
            );
            let extended = combinations.iter().flat_map(|(words, overrides)| {
                choices.iter().map(move |choice| {
                    ([&words[..], std::slice::from_ref(choice)].concat(), overrides.clone().set(choice))
                })
            });
            combinations = extended.collect();
        }
        let planner = Planner::new(timeline, &self.input.settings.set)
            .with_context(|| self.file.display().to_string())?;
        let change = |(words, overrides): (Vec<String>, Overrides)| {
            let (plan, warnings) = planner.plan(overrides)?;
            warnings.iter().for_each(output::warn);
            Ok(Change { label: words.join(" "), plan })
        };
        let changes = combinations.into_iter().map(change).collect::<Result<Vec<_>>>()?;
        if changes.iter().any(|change| change.plan.has_kinds()) {
            output::warn(
                "the config's `actors` are left out, since a game's recording does not say who is of which kind; change an actor by its name, as in --set actors.Tank.hp=900",
            );
        }
        Ok(changes)
    }
}

/// `KEY=A,B` as `KEY=A` and `KEY=B`. A comma inside brackets or quotes belongs to its value.
fn alternatives(assignment: &str) -> Vec<String> {
    let Some((key, values)) = assignment.split_once('=') else { return vec![assignment.to_owned()] };
    let (mut depth, mut quote, mut previous) = (0_usize, None, ',');
    let values = values.split(|c| {
        let starts_a_value = matches!(previous, ',' | '[' | '{' | '=');
        previous = if c == ' ' { previous } else { c };
        match (c, quote) {
            ('"' | '\'', None) if starts_a_value => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('[' | '{', None) => depth += 1,
            (']' | '}', None) => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(c, ',' | '，') && depth == 0 && quote.is_none()
    });
    values.map(|value| format!("{key}={}", value.trim())).collect()
}

#[cfg(test)]
mod tests {
    use super::alternatives;

    #[test]
    fn only_commas_between_values_split() {
        assert_eq!(alternatives("a.b=0, 10,25"), ["a.b=0", "a.b=10", "a.b=25"]);
        assert_eq!(alternatives("p=[1,2],[[3,4],[5,6]]"), ["p=[1,2]", "p=[[3,4],[5,6]]"]);
        assert_eq!(alternatives("team=\"a,b\",king's,c"), ["team=\"a,b\"", "team=king's", "team=c"]);
    }
}
