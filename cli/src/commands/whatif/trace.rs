//! What-if on an imported trace, which has no commands: how far aggro's rules agree with the game.

use std::fmt;

use aggro_recorder::format::Output;
use aggro_replayer::compare::Trial;
use aggro_replayer::describe::Table;
use aggro_replayer::estimate::{Agreement, agreement_under};
use aggro_replayer::timeline::Timeline;
use anyhow::{Result, ensure};
use serde::Serialize;

use super::Change;
use crate::output::{self, NewFile};

#[derive(Serialize)]
pub(super) struct Report {
    results: Vec<Variant>,
}

#[derive(Serialize)]
struct Variant {
    label: String,
    #[serde(flatten)]
    agreement: Agreement,
}

pub(super) fn estimate(trace: &Timeline, changes: Vec<Change>, saved: Option<NewFile>) -> Result<Report> {
    let bar = output::progress(changes.len() as u64);
    let mut results = Vec::new();
    for Change { label, trial } in bar.wrap_iter(changes.into_iter()) {
        let Trial::Rerun(rerun, _) = trial else { unreachable!("a trace is no scenario") };
        let plan = rerun.1;
        let (changed, recorded) = (plan.setup(), trace.setup());
        let mut rules = changed.rules.clone();
        rules.threat.clone_from(&recorded.rules.threat);
        ensure!(
            rules == recorded.rules
                && changed.seed == recorded.seed
                && changed.actors == recorded.actors
                && changed.trees.len() == recorded.trees.len()
                && changed.skills == recorded.skills,
            "it is an imported trace, so only threat settings and its actors can change its estimate; use keys such as threat.switch_threshold or actors.NAME.threat_factor"
        );
        let output = saved.as_ref().map(NewFile::handle).transpose()?.map(Output::stream);
        results.push(Variant { label, agreement: agreement_under(trace, &plan, output)? });
    }
    saved.map_or(Ok(()), NewFile::commit)?;
    Ok(Report { results })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.results[..] {
            return only.agreement.fmt(f);
        }
        let mut table = Table::new("");
        self.results.iter().for_each(|variant| table.row([&variant.label, &variant.agreement.headline()]));
        table.fmt(f)?;
        self.results.first().map_or(Ok(()), |first| first.agreement.write_rules(f))
    }
}
