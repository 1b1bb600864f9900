//! From `--set` lists to the fights that they stand for.

use aggro_core::{Action, Extensions};
use aggro_recorder::source::Overrides;
use aggro_replayer::compare::{Planner, Trial};
use aggro_replayer::input::{Opened, Opener};
use anyhow::{Context, Result, ensure};

use super::Args;
use crate::output;

/// The most combinations of values in one run.
const MAX_CHANGES: usize = 1000;

/// One thing to try.
pub(super) struct Change {
    pub(super) label: String,
    pub(super) trial: Trial,
}

impl Args {
    /// Every combination of the values given, each already checked.
    pub(super) fn changes(&self, opened: &Opened) -> Result<Vec<Change>> {
        let (settings, mut common, mut words) = (&self.input.settings, self.unchanged(), Vec::new());
        if let Some(config) = &settings.config {
            common = common.config_file(config);
            words.push(config.display().to_string());
        }
        if let Some(seed) = self.input.seed.value.filter(|_| self.runs.is_none()) {
            common = common.seed(seed);
            words.push(format!("seed={seed}"));
        }
        let mut combinations = vec![(words, common)];
        for assignment in &settings.set {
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
        let (labels, overrides): (Vec<_>, Vec<_>) = combinations.into_iter().unzip();
        let changes = labels.into_iter().zip(self.trials(opened, overrides)?);
        Ok(changes.map(|(words, trial)| Change { label: words.join(" "), trial }).collect())
    }

    /// What the fight as it is gets too. With `--runs` that is the seed, so that all have the same dice.
    pub(super) fn unchanged(&self) -> Overrides {
        let overrides = self.input.unchanged().settings.overrides();
        if self.runs.is_some() { self.input.seed.over(overrides) } else { overrides }
    }

    /// A scenario is read again, so that a change can reach any of its values.
    pub(super) fn trials(&self, opened: &Opened, changes: Vec<Overrides>) -> Result<Vec<Trial>> {
        if let Some(unchanged) = &opened.scenario {
            if unchanged.commands().iter().any(|it| matches!(it.command().action, Action::Tune(_))) {
                output::warn(
                    "a `tune` command sets the settings again, and your change holds only until then; to change it too, record the scenario and run `whatif` on the recording",
                );
            }
            let trial = |overrides| {
                let opener = Opener { overrides, ..self.input.opener() };
                let scenario = opener.scenario(&self.file)?;
                let is_new = |warning: &&_| !unchanged.warnings().contains(warning);
                scenario.warnings().iter().filter(is_new).for_each(output::warn);
                Ok(Trial::Scenario(Box::new(scenario), opener.decider))
            };
            return changes.into_iter().map(trial).collect();
        }
        let planner = Planner::new(&opened.timeline, &self.input.settings.set);
        let (planner, mut has_kinds) = (planner.with_context(|| self.file.display().to_string())?, false);
        let trial = |overrides| {
            let (plan, warnings) = planner.plan(overrides)?;
            warnings.iter().for_each(output::warn);
            has_kinds |= plan.has_kinds();
            Ok(Trial::Rerun(Box::new((opened.timeline.clone(), plan)), Extensions::default()))
        };
        let trials = changes.into_iter().map(trial).collect::<Result<_>>()?;
        if has_kinds {
            output::warn(
                "the config's `actors` are left out, since a game's recording does not say who is of which kind; change an actor by its name, as in --set actors.Tank.hp=900",
            );
        }
        Ok(trials)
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
