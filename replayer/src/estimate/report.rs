//! How far a game and our rules agree, as JSON and as text.

use std::cmp::Reverse;
use std::fmt;

use aggro_core::{Milli, Name, Seconds};
use serde::Serialize;

use crate::describe::{Clock, Figure, Table, counted};

/// The rows of each table in the text.
const ROWS: usize = 10;

/// How far a game's targets and those of our rules agree.
///
/// An owner is compared from its first logged switch, while either side gives it a target, until
/// no line has mentioned it for 10 s. Times are summed over the owners.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The time that was compared.
    pub compared_time: Seconds,
    /// The part of it in which the targets were the same.
    pub agreed_time: Seconds,
    /// That part, from 0 to 1 and rounded down. None if the trace logs no target.
    pub share: Option<Milli>,
    /// The game's switches to someone.
    pub game_switches: u64,
    /// Those after which our rules had the same target.
    pub agreed_switches: u64,
    /// Our rules' switches to someone, those of owners whose targets are not logged included.
    pub aggro_switches: u64,
    /// Whether rules of distance applied: they do if everyone who fights has a position.
    pub uses_positions: bool,
    /// What the game's rules were taken to be before any change, as a sentence. None if they are all declared.
    pub rules: Option<String>,
    /// When the targets first differ.
    pub first_disagreement: Option<Seconds>,
    /// Each owner that was compared, the one that disagrees for longest first.
    pub owners: Vec<OwnerAgreement>,
    /// How many disagreements there are.
    pub disagreement_count: u64,
    /// The longest of them, up to [`MAX_DISAGREEMENTS`](Self::MAX_DISAGREEMENTS), in order of time.
    pub disagreements: Vec<Disagreement>,
}

/// One owner's part of an [`Agreement`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnerAgreement {
    /// Who.
    pub owner: Name,
    /// The time that was compared.
    pub compared_time: Seconds,
    /// The part of it in which the targets were the same.
    pub agreed_time: Seconds,
    /// That part, from 0 to 1 and rounded down.
    pub share: Milli,
}

/// A stretch in which the game gave an owner one target, and our rules another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// Whose target.
    pub owner: Name,
    /// When it began.
    pub from: Seconds,
    /// When it was over.
    pub to: Seconds,
    /// The game's target.
    pub game_target: Option<Name>,
    /// Our rules' target.
    pub aggro_target: Option<Name>,
    /// The estimated threat of the game's target as it began, if that was on the table.
    pub game_threat: Option<Milli>,
    /// The same for our rules' target.
    pub aggro_threat: Option<Milli>,
}

impl Agreement {
    /// The most disagreements that are listed.
    pub const MAX_DISAGREEMENTS: usize = 1000;

    /// Whether the targets never differ.
    pub fn is_total(&self) -> bool {
        self.disagreement_count == 0
    }

    /// The figures in one line.
    pub fn headline(&self) -> String {
        let Some(share) = self.share else { return "the trace logs no target to compare with".to_owned() };
        format!(
            "the targets agree {} of the time ({} of {}), and at {} of the game's {}",
            percent(share),
            Clock(self.agreed_time),
            Clock(self.compared_time),
            Figure::count(self.agreed_switches),
            counted(self.game_switches, "switch"),
        )
    }

    /// Writes a line on the rules that it started from, unless they are all declared.
    pub fn write_rules(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules
            .iter()
            .try_for_each(|rules| writeln!(f, "{rules} Aggro's defaults stand in for any that are unknown."))
    }

    fn write_disagreements(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut longest: Vec<_> = self.disagreements.iter().collect();
        longest.sort_by_key(|disagreement| Reverse(disagreement.duration()));
        longest.truncate(ROWS);
        longest.sort_by_key(|disagreement| disagreement.from);

        let choice = |target: &Option<Name>, threat: Option<Milli>| match (target, threat) {
            (Some(target), Some(threat)) => format!("{target} ({})", Figure(threat)),
            (Some(target), None) => format!("{target} (not on the table)"),
            (None, _) => "nobody".to_owned(),
        };
        let mut table = Table::new(">><<<");
        table.row(["from", "for", "owner", "the game", "aggro"]);
        for row in &longest {
            let (from, duration) = (Clock(row.from).to_string(), Clock(row.duration()).to_string());
            table.row([
                from,
                duration,
                row.owner.to_string(),
                choice(&row.game_target, row.game_threat),
                choice(&row.aggro_target, row.aggro_threat),
            ]);
        }
        let some = if self.disagreement_count > ROWS as u64 {
            format!("; the {ROWS} longest")
        } else {
            String::new()
        };
        let count = counted(self.disagreement_count, "time");
        write!(f, "\nThe game chose otherwise {count}{some}, with estimated threat:\n{table:2}")
    }

    fn write_owners(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new("<>>");
        table.row(["owner", "agree", "of"]);
        for owner in self.owners.iter().take(ROWS) {
            table.row([
                owner.owner.to_string(),
                percent(owner.share),
                Clock(owner.compared_time).to_string(),
            ]);
        }
        let some = if self.owners.len() > ROWS {
            format!("; the {ROWS} that disagree longest")
        } else {
            String::new()
        };
        write!(f, "\n{}{some}:\n{table:2}", counted(self.owners.len() as u64, "owner"))
    }
}

impl Disagreement {
    /// How long it lasted.
    pub fn duration(&self) -> Seconds {
        Seconds::from_nanos(self.to.nanos().saturating_sub(self.from.nanos()))
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Under aggro's rules {}.", self.headline())?;
        self.write_rules(f)?;
        if !self.uses_positions {
            writeln!(f, "No rule of distance applied, because the trace does not place everyone.")?;
        }
        if !self.is_total() {
            self.write_disagreements(f)?;
        }
        if !self.is_total() && self.owners.len() > 1 {
            self.write_owners(f)?;
        }
        Ok(())
    }
}

fn percent(share: Milli) -> String {
    format!("{}%", share.times(Milli::whole(100)))
}
