//! An explanation as text.

use std::fmt;

use super::{Explanation, Share, Standing};
use crate::describe::{Clock, Figure, Plain, Table};

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "At {} (tick {}): {}", Clock(self.time), self.tick, self.message)?;
        self.reasons.iter().try_for_each(|reason| writeln!(f, "  {reason}"))?;
        if let Some(not) = &self.why_not {
            writeln!(f, "\nWhy not {}?\n  {}", Plain(&not.actor), not.message)?;
        }
        if !self.contenders.is_empty() {
            write!(f, "\n{:2}", threat_table(&self.contenders))?;
        }
        if !self.taunts.is_empty() {
            let mut table = Table::new("><");
            self.taunts.iter().for_each(|taunt| table.row([&Clock(taunt.time).to_string(), &taunt.message]));
            write!(f, "\nRecent taunts:\n{table:2}")?;
        }
        if let Some(tree) = &self.tree {
            writeln!(f, "\n{}", tree.message)?;
            tree.turned_away.iter().try_for_each(|branch| writeln!(f, "  {branch}"))?;
        }
        self.lost_cast.iter().try_for_each(|lost| writeln!(f, "\n{}", lost.message))
    }
}

/// A row for each contender, and a column for each reason that one of them has.
fn threat_table(contenders: &[Standing]) -> Table {
    const LAYOUT: &str = "<>>>>>>>>>>>";
    let share =
        |standing: &Standing, reason| standing.breakdown.iter().find(|share| share.reason == reason).copied();
    let is_used =
        |reason: &&'static str| contenders.iter().any(|standing| share(standing, *reason).is_some());
    let mut reasons: Vec<_> = Share::REASONS.iter().copied().filter(is_used).collect();
    if reasons == ["logged"] {
        reasons.clear();
    }

    let mut table = Table::new(&LAYOUT[..reasons.len() + 2]);
    table.row(["source", "threat"].into_iter().chain(reasons.iter().copied()));
    for standing in contenders {
        let cell = |reason: &&'static str| {
            share(standing, *reason).map_or_else(String::new, |share| format!("{:+}", Figure(share.amount)))
        };
        let total = [standing.source.to_string(), Figure(standing.threat).to_string()];
        table.row(total.into_iter().chain(reasons.iter().map(cell)).chain([standing.note.clone()]));
    }
    table
}
