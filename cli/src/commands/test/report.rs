//! What `aggro test` says of one file.

use std::fmt;

use aggro_replayer::compare::{Held, Unmet};
use aggro_replayer::describe::{Plain, Table, counted};
use serde::Serialize;

use crate::batch::Status;

/// How many failing seeds the text names, and how many failures it explains.
const SEEDS_NAMED: usize = 20;
const FAILURES_EXPLAINED: usize = 3;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub(super) file: String,
    /// The file that has the `expect` entries, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expected_by: Option<String>,
    pub(super) verdict: Status,
    /// Why it could not run.
    pub(super) reason: Option<String>,
    pub(super) expectations: usize,
    pub(super) runs: u32,
    /// How often all of them held, and how often each did.
    pub(super) pass_rate: Option<f64>,
    pub(super) rates: Vec<Held>,
    pub(super) failed_seeds: Vec<u64>,
    /// Those of the first seed that fails.
    pub(super) failures: Vec<Unmet>,
}

impl Report {
    pub(super) fn summary(&self) -> String {
        let (expectations, seeds) =
            (counted(self.expectations as u64, "expectation"), counted(self.runs.into(), "seed"));
        let failed = self.failed_seeds.len();
        match self.verdict {
            Status::Passed if failed > 0 => {
                format!("passed: {expectations}, each often enough, with {seeds}")
            }
            Status::Passed if self.runs > 1 => format!("passed: {expectations}, with each of {seeds}"),
            Status::Passed => format!("passed: {expectations}"),
            Status::Failed if self.runs > 1 => {
                let named: Vec<_> = self.failed_seeds.iter().take(SEEDS_NAMED).map(u64::to_string).collect();
                let more = if failed > SEEDS_NAMED { " and more; --json lists them all" } else { "" };
                format!("failed with {failed} of {seeds}: {}{more}", named.join(", "))
            }
            Status::Failed => {
                let failed = self.failures.chunk_by(|one, next| one.entry == next.entry).count();
                format!("failed: {failed} of {expectations}")
            }
            Status::Unknown => "could not run".to_owned(),
            Status::Skipped => "skipped: it has no `expect` entries".to_owned(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        let Some(seed) = self.failed_seeds.first().filter(|_| self.runs > 1) else {
            return self.write_failures(f);
        };
        let mut table = Table::new(">>");
        table.row(["line", "holds (95% confidence)"]);
        self.rates
            .iter()
            .for_each(|held| table.row([&held.line.to_string(), &held.rate.to_string(), &held.text]));
        write!(f, "\n{table:2}")?;
        if self.verdict == Status::Passed {
            return Ok(());
        }
        writeln!(f, "\nWith --seed {seed}:")?;
        self.write_failures(f)
    }
}

impl Report {
    fn write_failures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, mut explained) = (self.expected_by.as_ref().unwrap_or(&self.file), Vec::new());
        for unmet in &self.failures {
            writeln!(f, "\n{}:{}: {unmet}", Plain(file), unmet.line)?;
            let moment = (&unmet.actor, unmet.tick);
            if let Some(explanation) = &unmet.explanation
                && explained.len() < FAILURES_EXPLAINED
                && !explained.contains(&moment)
            {
                explained.push(moment);
                for line in explanation.to_string().lines() {
                    writeln!(f, "{}", format!("    {line}").trim_end())?;
                }
            }
        }
        Ok(())
    }
}
