//! The figures as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use aggro_core::{Milli, Seconds};

use super::{OwnerStats, SourceStats, Stats, TreeStats};
use crate::describe::{Clock, Figure, Plain, Table, counted, path_text};

const OWNERS_SHOWN: usize = 20;
const SKILLS_SHOWN: usize = 4;
const CAUSES_SHOWN: usize = 8;
const UNKNOWN: &str = "unknown";

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "From {} to {}, with {} of battle",
            Clock(self.from),
            Clock(self.to),
            Clock(self.battle_time)
        )?;
        self.write_figures(f)
    }
}

impl Stats {
    pub(super) fn write_figures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (damage, healing) = (Figure::whole(self.damage), Figure::whole(self.healing));
        writeln!(f, "  {} for {damage} damage, and {healing} healed", counted(self.hits, "hit"))?;
        let count = self.owners.len() as u64 + self.unlisted_owners;
        if count > 1 {
            writeln!(f, "  {}, with {}", counted(count, "owner"), switches(&self.switches_by_cause))?;
        }

        let mut owners: Vec<_> = self.owners.iter().collect();
        if owners.len() > OWNERS_SHOWN {
            owners.sort_by_key(|owner| Reverse((owner.switches, owner.engaged_time)));
        }
        owners.iter().take(OWNERS_SHOWN).try_for_each(|owner| write!(f, "\n{owner}"))?;
        if owners.len() > OWNERS_SHOWN {
            let more = counted(count - OWNERS_SHOWN as u64, "quieter owner");
            writeln!(f, "\nNot shown: {more}. Choose one with --actor, or see all with --json.")?;
        }
        self.trees.iter().try_for_each(|tree| write!(f, "\n{tree}"))
    }
}

/// `5 switches: 3 overtaken, 2 taunted`.
fn switches(by_cause: &BTreeMap<&str, u64>) -> String {
    let mut causes: Vec<_> = by_cause.iter().collect();
    causes.sort_by_key(|&(_, count)| Reverse(count));
    let listed: Vec<_> =
        causes.iter().map(|(cause, count)| format!("{} {cause}", Figure::count(**count))).collect();
    let total = counted(by_cause.values().sum(), "switch");
    if listed.is_empty() { total } else { format!("{total}: {}", listed.join(", ")) }
}

/// `Stab 900, Ambush 500`, the greatest first.
fn greatest(amounts: impl Iterator<Item = (String, Milli)>, most: usize) -> String {
    let mut amounts: Vec<_> = amounts.collect();
    amounts.sort_by_key(|&(_, amount)| Reverse(amount));
    let listed = amounts.iter().take(most).map(|(what, amount)| format!("{what} {}", Figure(*amount)));
    let more = (amounts.len() > most).then(|| format!("{} more", Figure::count(amounts.len() - most)));
    listed.chain(more).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for OwnerStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inferred = match self.inferred_switches {
            0 => String::new(),
            count => format!(" ({} inferred)", Figure::count(count)),
        };
        writeln!(
            f,
            "{}, engaged for {}, with {}{inferred}",
            Plain(&self.owner),
            Clock(self.engaged_time),
            switches(&self.switches_by_cause)
        )?;
        if !self.switches_by_own_cause.is_empty() {
            let causes = self.switches_by_own_cause.iter();
            let causes =
                causes.map(|(words, &count)| (format!("\"{}\"", Plain(words)), Figure::count(count).0));
            writeln!(f, "  Its own causes: {}", greatest(causes, CAUSES_SHOWN))?;
        }
        let has_threat = self.sources.iter().any(|source| !source.by_reason.is_empty());
        let mut table = Table::new("<>>>><<");
        table.row([
            "source",
            "as target",
            "damage",
            "threat",
            "per second",
            if has_threat { "by reason" } else { "" },
        ]);
        self.sources.iter().for_each(|source| table.row(source.cells()));
        write!(f, "{table:2}")?;

        let mut skills = Table::new("<<");
        for source in self.sources.iter().filter(|source| !source.by_skill.is_empty()) {
            let by_skill = source.by_skill.iter().map(|(skill, amount)| (skill.to_string(), *amount));
            skills.row([format!("{} by skill:", source.source), greatest(by_skill, SKILLS_SHOWN)]);
        }
        write!(f, "{skills:2}")
    }
}

impl SourceStats {
    fn cells(&self) -> [String; 6] {
        let figure = |amount: Option<Milli>| {
            amount.map_or_else(|| UNKNOWN.to_owned(), |amount| Figure(amount).to_string())
        };
        let tenths = |amount: Milli| Milli::from_thousandths(amount.thousandths() / 100 * 100);
        [
            self.source.to_string(),
            self.time_as_target.map_or_else(|| UNKNOWN.to_owned(), |time| Clock(time).to_string()),
            Figure::whole(self.damage).to_string(),
            figure(self.threat),
            figure(self.threat_per_second.map(tenths)),
            greatest(
                self.by_reason.iter().map(|(reason, amount)| ((*reason).to_owned(), *amount)),
                usize::MAX,
            ),
        ]
    }
}

impl fmt::Display for TreeStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.never_reached.is_some() { "tick" } else { "logged tick" };
        writeln!(f, "Tree {}, with {}", Plain(&self.tree), counted(self.ticks, unit))?;
        let mut table = Table::new("<>>>>>>");
        table.row(["node", "ticks", "success", "failure", "running", "halted", "as leaf"]);
        for node in &self.nodes {
            let name = format!("{}{}", "  ".repeat(node.depth.into()), node.name);
            let results = [node.success, node.failure, node.running, node.halted]
                .map(|count| if count > 0 { Figure::count(count).to_string() } else { String::new() });
            let time = if node.time_as_leaf > Seconds::ZERO {
                Clock(node.time_as_leaf).to_string()
            } else {
                String::new()
            };
            table.row([name, Figure::count(node.ticks).to_string()].into_iter().chain(results).chain([time]));
        }
        write!(f, "{table:2}")?;
        self.never_reached
            .iter()
            .flatten()
            .try_for_each(|path| writeln!(f, "  Never reached: {}", Plain(&path_text(path))))
    }
}
