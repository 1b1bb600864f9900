//! The summaries of many recordings, added up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use aggro_core::{Name, Seconds};
use serde::Serialize;

use super::text::{pulls_phrase, rough};
use super::{Outcome, Summary};
use crate::describe::{Clock, Figure, Plain, Table, clause, counted};
use crate::diagnose::Code;

/// How many rows of each table the text shows.
const ROWS: usize = 12;

/// What happened over many recordings. It displays as the text of `aggro summary` for a folder.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SummaryTotals {
    files: Vec<File>,
    /// How many pulls had each outcome.
    outcomes: BTreeMap<Outcome, u64>,
    /// By actor, for those who fought the enemy.
    deaths: BTreeMap<Name, Recurring>,
    findings: BTreeMap<Code, Recurring>,
}

#[derive(Clone, Debug, Serialize)]
struct File {
    file: String,
    duration: Seconds,
    outcomes: Vec<Outcome>,
    deaths: u64,
    findings: u64,
}

/// Something that happens in several recordings.
#[derive(Clone, Debug, Default, Serialize)]
struct Recurring {
    count: u64,
    files: Vec<String>,
    /// The one that is quickest to see: the earliest death, or the longest finding.
    example: Option<Example>,
}

#[derive(Clone, Debug, Serialize)]
struct Example {
    file: String,
    time: Seconds,
    message: String,
    #[serde(skip)]
    merit: i64,
}

impl Recurring {
    fn add(&mut self, times: u64, example: Example) {
        self.count += times;
        if self.files.last() != Some(&example.file) {
            self.files.push(example.file.clone());
        }
        if self.example.as_ref().is_none_or(|best| example.merit > best.merit) {
            self.example = Some(example);
        }
    }
}

impl SummaryTotals {
    /// Takes in one more recording.
    pub fn add(&mut self, summary: &Summary) {
        let file = summary.file.as_ref().unwrap_or(&summary.name);
        let example = |time, message: &str, merit| Example {
            file: file.clone(),
            time,
            message: message.to_owned(),
            merit,
        };
        let outcomes: Vec<_> = summary.pulls.iter().map(|pull| pull.outcome).collect();
        outcomes.iter().for_each(|&outcome| *self.outcomes.entry(outcome).or_default() += 1);
        for death in summary.deaths.iter().filter(|death| !summary.is_of_an_enemy(death)) {
            let earliness = -(death.time.nanos() as i64);
            self.deaths
                .entry(death.actor.clone())
                .or_default()
                .add(1, example(death.time, &death.clause(), earliness));
        }
        for found in &summary.findings {
            let length = found.longest.nanos() as i64;
            self.findings
                .entry(found.code)
                .or_default()
                .add(found.times, example(found.worst_time, &found.message, length));
        }
        let (deaths, findings) = (summary.deaths.len() as u64, summary.findings.len() as u64);
        self.files.push(File { file: file.clone(), duration: summary.length(), outcomes, deaths, findings });
    }

    fn write_recurring(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        all: &BTreeMap<impl fmt::Display, Recurring>,
    ) -> fmt::Result {
        let mut rows: Vec<_> = all.iter().collect();
        rows.sort_by_key(|(_, it)| Reverse((it.files.len(), it.count)));
        heading(f, title, rows.len())?;
        for (what, Recurring { count, files, example }) in rows.into_iter().take(ROWS) {
            let (some, all) = (Figure::count(files.len()), counted(self.files.len() as u64, "recording"));
            writeln!(f, "  {}: {}, in {some} of {all}", Plain(&what.to_string()), counted(*count, "time"))?;
            if let Some(Example { file, time, message, .. }) = example {
                writeln!(f, "    {} at {}: {message}", Plain(file), Clock(*time))?;
            }
        }
        Ok(())
    }
}

fn heading(f: &mut fmt::Formatter<'_>, title: &str, rows: usize) -> fmt::Result {
    let cut = (rows > ROWS).then(|| format!("({ROWS} of {}; --json has all)", Figure::count(rows)));
    if rows > 0 { writeln!(f, "\n{title}{}", clause(" ", cut)) } else { Ok(()) }
}

impl fmt::Display for SummaryTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pulls = pulls_phrase(self.files.iter().flat_map(|file| &file.outcomes));
        writeln!(f, "{}, {pulls}", counted(self.files.len() as u64, "recording"))?;
        let mut worst: Vec<_> = self.files.iter().collect();
        worst.sort_by_key(|file| Reverse((file.outcomes.contains(&Outcome::Wipe), file.findings)));
        let mut table = Table::new("<><>>");
        for File { file, duration, outcomes, deaths, findings } in worst.iter().take(ROWS) {
            let (deaths, findings) = (counted(*deaths, "death"), counted(*findings, "finding"));
            table.row([file.clone(), rough(*duration), pulls_phrase(outcomes.iter()), deaths, findings]);
        }
        heading(f, "Recordings, with wipes and findings first", worst.len())?;
        write!(f, "{table:2}")?;
        self.write_recurring(f, "Deaths among those who fought the enemy", &self.deaths)?;
        self.write_recurring(f, "Findings", &self.findings)
    }
}
