//! `no_finding`: the one check that needs a whole recording, because it asks `check`.

use aggro_recorder::source::{Check, Expectation, suggestion};

use super::Unmet;
use crate::diagnose::{Code, Finding, Limits, check};
use crate::timeline::Timeline;

/// Each `no_finding`, with its entry and that entry's place.
fn asked(expectations: &[Expectation]) -> impl Iterator<Item = (usize, &Expectation, &str)> {
    expectations.iter().enumerate().flat_map(|(place, entry)| {
        entry.checks.iter().filter_map(move |check| match check {
            Check::NoFinding(code) => Some((place, entry, code.as_str())),
            _ => None,
        })
    })
}

/// Whether there is such a check, so that the fight must be recorded.
pub(super) fn needs_recording(expectations: &[Expectation]) -> bool {
    asked(expectations).next().is_some()
}

pub(super) fn unmet_findings(expectations: &[Expectation], timeline: &Timeline) -> Vec<Unmet> {
    if !needs_recording(expectations) {
        return Vec::new();
    }
    let report = check(timeline, &Limits::default(), ());
    let codes = || Code::ALL.iter().map(|code| code.as_str());
    let unmet = asked(expectations).filter_map(|(place, entry, code)| {
        let is_meant = |finding: &&Finding| {
            let overlaps = finding.tick <= entry.to && entry.from <= finding.end_tick;
            finding.code.as_str() == code && finding.actors.contains(&entry.actor) && overlaps
        };
        let (tick, found) = match &report {
            _ if codes().all(|known| known != code) => {
                (entry.from, format!("no such code; {}", suggestion(code, codes())))
            }
            Err(error) => (entry.from, format!("that it cannot be checked: {error}")),
            Ok(report) => {
                let finding = report.findings.iter().find(is_meant)?;
                (finding.tick.max(entry.from), format!("that {}", finding.message))
            }
        };
        Some(Unmet {
            entry: place,
            line: entry.line,
            actor: entry.actor.clone(),
            tick,
            time: timeline.tick_rate().time_of(tick),
            field: "no_finding".to_owned(),
            expected: format!("no {code}"),
            found,
            explanation: None,
        })
    });
    unmet.collect()
}
