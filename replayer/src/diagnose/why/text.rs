//! An explanation as text.

use std::collections::BTreeSet;
use std::fmt;

use super::{Explanation, PickExplanation, Share, Standing, WeighedCandidate};
use crate::describe::{Clock, Figure, Plain, Table, clause};

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "At {} (tick {}): ", Clock(self.time), self.tick)?;
        match &self.death {
            Some(death) => writeln!(f, "{death}")?,
            None => writeln!(f, "{}", self.message)?,
        }
        self.reasons.iter().try_for_each(|reason| writeln!(f, "  {reason}"))?;
        if let Some(not) = &self.why_not {
            writeln!(f, "\nWhy not {}?\n  {}", Plain(&not.actor), not.message)?;
        }
        if !self.contenders.is_empty() {
            write!(f, "\n{:2}", threat_table(&self.contenders))?;
        }
        let mut auras = Table::new("");
        for standing in &self.contenders {
            standing.auras.iter().for_each(|sentence| auras.row([standing.source.as_str(), sentence]));
        }
        if self.contenders.iter().any(|standing| !standing.auras.is_empty()) {
            write!(f, "\nThreat under auras:\n{auras:2}")?;
        }
        self.pick.iter().try_for_each(|pick| write_pick(f, pick))?;
        for logged in &self.scores {
            let mut table = Table::new("<>");
            logged
                .scores
                .iter()
                .for_each(|(option, score)| table.row([option.to_string(), Figure(*score).to_string()]));
            let heading = Some(&logged.message).filter(|&message| *message != self.gist);
            write!(f, "{}\n{table:2}", clause("\n", heading))?;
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
        let lost_cast = self.lost_cast.iter().map(|lost| &lost.message);
        lost_cast.chain(&self.rules).try_for_each(|sentence| writeln!(f, "\n{sentence}"))
    }
}

fn write_pick(f: &mut fmt::Formatter<'_>, pick: &PickExplanation) -> fmt::Result {
    writeln!(f, "\n{}", pick.message)?;
    if pick.candidates.is_empty() {
        return Ok(());
    }
    let mut table = Table::new("<>>>");
    table.row(["candidate", "threat", "distance", "hp"]);
    for WeighedCandidate { candidate: it, note } in &pick.candidates {
        let (threat, hp) = (Figure(it.threat).to_string(), Figure::whole(it.hp).to_string());
        table.row([it.actor.to_string(), threat, format!("{} m", it.distance), hp, note.clone()]);
    }
    write!(f, "{table:2}")?;
    if pick.omitted > 0 { writeln!(f, "  and {} more", Figure::count(pick.omitted)) } else { Ok(()) }
}

/// A row for each contender, and a column for each reason that one of them has.
fn threat_table(contenders: &[Standing]) -> Table {
    const LAYOUT: &str = "<>>>>>>>>>>>>>>>";
    let all = contenders.iter().flat_map(|standing| &standing.by_reason);
    let reasons: BTreeSet<_> = all.map(|(reason, _)| (Share::place_of(reason), reason.as_str())).collect();
    let mut columns: Vec<_> = reasons.into_iter().map(|(_, reason)| vec![reason]).collect();
    if columns == [["logged"]] {
        columns.clear();
    }
    // A game may have more reasons than a line has room for. The last column then takes the rest.
    let rest = columns.split_off(columns.len().min(LAYOUT.len() - 3));
    columns.extend((!rest.is_empty()).then(|| rest.concat()));

    let mut table = Table::new(&LAYOUT[..columns.len() + 2]);
    let headings = columns.iter().map(|reasons| if let [only] = reasons[..] { only } else { "others" });
    table.row(["source", "threat"].into_iter().chain(headings));
    for standing in contenders {
        let cell = |reasons: &Vec<&str>| {
            let shares = standing.by_reason.iter().filter(|(reason, _)| reasons.contains(&reason.as_str()));
            let sum = shares.map(|&(_, amount)| amount).reduce(|a, b| a + b);
            sum.map_or_else(String::new, |sum| format!("{:+}", Figure(sum)))
        };
        let total = [standing.source.to_string(), Figure(standing.threat).to_string()];
        table.row(total.into_iter().chain(columns.iter().map(cell)).chain([standing.note.clone()]));
    }
    table
}
