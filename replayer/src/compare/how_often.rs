//! The rates of several settings side by side, each over the same seeds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use aggro_core::Name;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::report::Frozen;
use super::whatif::{CAVEAT, Crowds};
use super::{Held, Rate, Rates, Trial};
use crate::describe::{Plain, Table, counted};

/// The most columns of one table.
const COLUMNS: usize = 5;

/// What a setting should achieve.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The least rate, from 0 to 1.
    pub rate: f64,
    /// The actors that should each live at that rate. With none, each expectation should hold at it.
    pub survivors: Vec<Name>,
}

/// How often things happen in a fight as it is, and under each of some changes.
///
/// It displays as tables with a row for each setting, and names the settings that meet the goal.
#[derive(Debug)]
pub struct HowOften {
    goal: Goal,
    first_seed: u64,
    frozen: Option<Frozen>,
    /// The fight as it is, and then each change.
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    label: String,
    passed: Rate,
    held: Vec<Held>,
    deaths: BTreeMap<Name, Rate>,
    targeted: BTreeMap<Name, Rate>,
}

impl HowOften {
    /// With the rates of the unchanged fight. The error says why the goal cannot be judged.
    pub fn new(unchanged: &Trial, rates: &Rates, goal: Goal) -> Result<Self, &'static str> {
        let frozen = unchanged.frozen();
        if frozen == Some(Frozen::Game) && !goal.survivors.is_empty() {
            return Err(
                "the game dealt all damage, so no setting can change who lives; write the fight as a scenario",
            );
        }
        let mut report = Self { goal, first_seed: unchanged.seed_of(0), frozen, rows: Vec::new() };
        let label = if matches!(unchanged, Trial::Scenario(..)) { "as written" } else { "as recorded" };
        report.add(label.to_owned(), unchanged, rates);
        Ok(report)
    }

    /// Adds the rates under a change, which `label` gives in the user's words.
    pub fn add(&mut self, label: String, trial: &Trial, rates: &Rates) {
        let deaths = if self.frozen == Some(Frozen::Game) { BTreeMap::new() } else { rates.deaths() };
        let (passed, held, targeted) = (rates.passed(), rates.held(trial), rates.targeted());
        self.rows.push(Row { label, passed, held, deaths, targeted });
    }

    /// The lowest rate of what the goal asks for, unless it asks for nothing.
    fn worst(&self, row: &Row) -> Option<Rate> {
        let never = Rate { count: 0, ..row.passed };
        let lives =
            self.goal.survivors.iter().map(|actor| row.deaths.get(actor).unwrap_or(&never).opposite());
        let held = row.held.iter().map(|held| held.rate);
        lives.min_by_key(|rate| rate.count).or_else(|| held.min_by_key(|rate| rate.count))
    }

    fn meets_goal(&self, row: &Row) -> Option<bool> {
        self.worst(row).map(|rate| rate.share() >= self.goal.rate)
    }

    fn json(&self, row: &Row) -> Value {
        let each = |rates: &BTreeMap<Name, Rate>, of: fn(Rate) -> Value| -> Value {
            rates.iter().map(|(actor, rate)| (actor.as_str(), of(*rate))).collect()
        };
        let (share, interval) = (|rate: Rate| json!(rate.share()), |rate: Rate| json!(rate.interval()));
        let passed = (!row.held.is_empty()).then_some(row.passed);
        json!({
            "label": row.label,
            "runs": row.passed.runs,
            "pass_rate": passed.map(share),
            "death_rate": each(&row.deaths, share),
            "target_rate": each(&row.targeted, share),
            "intervals": {
                "pass_rate": passed.map(interval),
                "death_rate": each(&row.deaths, interval),
                "target_rate": each(&row.targeted, interval),
            },
            "expectations": row.held,
            "meets_goal": self.meets_goal(row),
        })
    }

    /// A table of the `columns`, and how many more of them there are.
    fn write_table<C>(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        columns: &[(String, C)],
        rate: impl Fn(&Row, &C) -> Option<Rate>,
    ) -> fmt::Result {
        let (shown, mut table) = (&columns[..columns.len().min(COLUMNS)], Table::new("<>>>>>"));
        table.row([title].into_iter().chain(shown.iter().map(|(heading, _)| heading.as_str())));
        for row in &self.rows {
            let cells = shown
                .iter()
                .map(|(_, column)| rate(row, column).map_or_else(|| "-".to_owned(), |rate| rate.to_string()));
            table.row([row.label.clone()].into_iter().chain(cells));
        }
        write!(f, "\n{table}")?;
        match columns.len() - shown.len() {
            0 => Ok(()),
            more => writeln!(f, "--json has {more} more."),
        }
    }

    /// Those that always hold get no column.
    fn write_expectations(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = |row: &Row, entry: &Option<usize>| {
            entry.map_or(Some(row.passed), |entry| Some(row.held.get(entry)?.rate))
        };
        let has_failed = |held: &&Held| {
            self.rows.iter().flat_map(|row| rate(row, &Some(held.entry))).any(|rate| rate.count < rate.runs)
        };
        let (all, failing) =
            (&self.rows[0].held, self.rows[0].held.iter().filter(has_failed).collect::<Vec<_>>());
        if failing.is_empty() {
            return if all.is_empty() {
                Ok(())
            } else {
                writeln!(f, "\nEvery expectation holds in every run.")
            };
        }
        let each = failing.iter().map(|held| (format!("line {}", held.line), Some(held.entry)));
        let columns: Vec<_> =
            (all.len() > 1).then(|| ("all".to_owned(), None)).into_iter().chain(each).collect();
        self.write_table(f, "Expectations hold", &columns, rate)?;
        let shown = failing.iter().take(COLUMNS - (columns.len() - failing.len()));
        shown.into_iter().try_for_each(|held| writeln!(f, "  line {}: {}", held.line, Plain(&held.text)))
    }

    /// The actors of the goal come first. Then come those with a name of their own, and of those the ones
    /// whose rate the settings move most. One to whom it never happens gets no column.
    fn write_actors(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        rates: fn(&Row) -> &BTreeMap<Name, Rate>,
    ) -> fmt::Result {
        let mut spans = BTreeMap::<&Name, [u32; 2]>::new();
        for (actor, rate) in self.rows.iter().flat_map(rates) {
            let [least, most] = spans.entry(actor).or_insert([rate.count; 2]);
            (*least, *most) = (rate.count.min(*least), rate.count.max(*most));
        }
        let (crowds, is_wanted) =
            (Crowds::of(spans.keys().copied()), |actor| self.goal.survivors.contains(actor));
        let mut actors: Vec<_> =
            spans.iter().filter(|&(actor, [_, most])| *most > 0 || is_wanted(*actor)).collect();
        actors.sort_by_key(|&(actor, [least, most])| {
            (!is_wanted(*actor), crowds.has(actor), Reverse(most - least), Reverse(most))
        });
        let columns: Vec<_> = actors.into_iter().map(|(actor, _)| (actor.to_string(), *actor)).collect();
        if columns.is_empty() {
            Ok(())
        } else {
            self.write_table(f, title, &columns, |row, actor| rates(row).get(*actor).copied())
        }
    }

    fn write_goal(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let judged: Vec<_> = self.rows.iter().filter_map(|row| Some((row, self.worst(row)?))).collect();
        let Some((best, highest)) = judged.iter().rev().max_by_key(|(_, worst)| worst.count) else {
            return Ok(());
        };
        let what = match &self.goal.survivors[..] {
            [] => "Each expectation holds".to_owned(),
            [only] => format!("{only} lives"),
            all => format!("Each of {} lives", all.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")),
        };
        write!(f, "\n{} in at least {}% of fights", Plain(&what), (self.goal.rate * 1e6).round() / 1e4)?;
        if highest.share() < self.goal.rate {
            return writeln!(f, " with none of these. The best is {}, at {highest}.", Plain(&best.label));
        }
        let mut table = Table::new("<>");
        for (row, worst) in judged.iter().filter(|(_, worst)| worst.share() >= self.goal.rate) {
            let doubt = if worst.interval()[0] < self.goal.rate {
                "more runs could show that it does not"
            } else {
                ""
            };
            table.row([&row.label, &worst.to_string(), doubt]);
        }
        write!(f, " with:\n{table:2}")
    }
}

impl fmt::Display for HowOften {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = counted(self.rows[0].passed.runs.into(), "run");
        writeln!(
            f,
            "{runs} of each, from seed {}. In brackets is the 95% confidence interval.",
            self.first_seed
        )?;
        self.write_expectations(f)?;
        self.write_actors(f, "Dies", |row| &row.deaths)?;
        self.write_actors(f, "Takes the target", |row| &row.targeted)?;
        self.write_goal(f)?;
        writeln!(f, "\n{}", self.frozen.map_or(CAVEAT, Frozen::caveat))
    }
}

/// With no change, the fight as it is is the one result.
impl Serialize for HowOften {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let results = &self.rows[usize::from(self.rows.len() > 1)..];
        let meeting = self.rows.iter().filter(|row| self.meets_goal(row) == Some(true));
        let report = json!({
            "first_seed": self.first_seed,
            "recorded": self.json(&self.rows[0]),
            "results": results.iter().map(|row| self.json(row)).collect::<Value>(),
            "goal": {
                "min_rate": self.goal.rate,
                "lives": self.goal.survivors,
                "met_by": meeting.map(|row| row.label.as_str()).collect::<Value>(),
            },
            "cannot_react": self.frozen.map(|_| Frozen::WHAT),
        });
        report.serialize(serializer)
    }
}
