//! A recording's rules as one line, as a table, as JSON and as a config.

use std::fmt::{self, Write};

use aggro_core::{Declared, Measure, Name, ThreatSettings};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::sheet::Sheet;
use super::{Basis, KnownRules};
use crate::describe::{Plain, Table};
use crate::timeline::Timeline;

/// The rules that most games have, in the order in which they are told. The others are told only if known.
const MAIN_RULES: [&str; 9] = [
    "selector",
    "switch_threshold",
    "switch_ratio",
    "decay_per_second",
    "damage_factor",
    "heal_factor",
    "taunt_forces",
    "taunt_duration",
    "think_interval",
];
/// The line of a report names no more rules of one basis than this.
const NAMED: usize = 7;

fn keys() -> impl Iterator<Item = &'static str> {
    MAIN_RULES.into_iter().chain(Declared::keys().filter(|key| !MAIN_RULES.contains(key)))
}

impl fmt::Display for KnownRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(fight) = &self.fight else { return f.write_str("Rules: all declared.") };
        f.write_str("Rules: ")?;
        let mut knows_some = false;
        for (basis, word) in [(Basis::Declared, "declared"), (Basis::Shown, "shown")] {
            let own = self.actors.iter().map(|(actor, sheet)| (format!("{}'s ", Plain(actor)), sheet));
            let mut rules = Vec::new();
            for (whose, sheet) in [(String::new(), fight)].into_iter().chain(own) {
                let rule = |key| Some(format!("{whose}{key} = {}", Plain(&sheet.value(key)?)));
                rules.extend(keys().filter(|key| sheet.basis(key) == basis).filter_map(rule));
            }
            match rules.len() {
                0 => continue,
                count if count > NAMED => write!(f, "{count} are {word}; ")?,
                _ => write!(f, "{word} {}; ", rules.join(", "))?,
            }
            knows_some = true;
        }
        f.write_str(if knows_some {
            "any other is unknown."
        } else {
            "none is declared, and the trace shows none."
        })
    }
}

/// Every rule of a recording, with its basis and its evidence. It displays as the text of `aggro fit`,
/// and serializes as its `--json`.
#[derive(Clone, Debug)]
pub struct Fit(Vec<Row>);

#[derive(Clone, Debug, Serialize)]
struct Row {
    #[serde(skip)]
    actor: Option<Name>,
    #[serde(skip)]
    key: &'static str,
    value: Value,
    basis: Basis,
    evidence: Option<String>,
}

impl Row {
    fn of(sheet: &Sheet, actor: Option<&Name>, key: &'static str) -> Self {
        let value = sheet.value(key).map_or(Value::Null, |text| text.parse().unwrap_or(Value::String(text)));
        Self {
            actor: actor.cloned(),
            key,
            value,
            basis: sheet.basis(key),
            evidence: sheet.evidence(key).map(String::from),
        }
    }

    /// The key as `--set` spells an actor's own.
    fn name(&self) -> String {
        self.actor
            .as_ref()
            .map_or_else(|| self.key.to_owned(), |actor| format!("actors.{actor}.{}", self.key))
    }

    /// The heading of its table in a config.
    fn table(&self) -> String {
        // A JSON string is a TOML string, but for this one character.
        let actor = self
            .actor
            .iter()
            .map(|name| format!("actors.{}", Value::from(name.as_str())).replace('\u{7f}', "\\u007f"));
        let threat =
            ThreatSettings::KEYS.iter().any(|(key, _)| *key == self.key).then(|| "threat".to_owned());
        actor.chain(threat).collect::<Vec<_>>().join(".")
    }
}

impl Fit {
    /// The rules of `timeline`: the fight's, and then each actor's own.
    pub fn of(timeline: &Timeline) -> Self {
        let known = timeline.known_rules();
        let known = if known.are_all_declared() { &declared_in(timeline) } else { &*known };
        let fight = known.fight.iter().flat_map(|fight| keys().map(|key| Row::of(fight, None, key)));
        let fight = fight.filter(|row| row.key != "threat_factor" || row.basis != Basis::Unknown);
        let own =
            known.actors.iter().flat_map(|(actor, sheet)| keys().map(|key| Row::of(sheet, Some(actor), key)));
        Self(fight.chain(own.filter(|row| row.basis != Basis::Unknown || row.evidence.is_some())).collect())
    }

    /// The rules that are known, as a config for `--config`.
    pub fn config(&self) -> String {
        let mut rows: Vec<_> =
            self.0.iter().filter(|row| row.basis != Basis::Unknown).map(|row| (row.table(), row)).collect();
        rows.sort_by_key(|(table, row)| (row.actor.clone(), table.len()));
        let mut text =
            "# The rules of a game, from `aggro fit`. With --config, each of them counts as declared.\n"
                .to_owned();
        for table in rows.chunk_by(|a, b| a.0 == b.0) {
            if !table[0].0.is_empty() {
                _ = writeln!(text, "\n[{}]", table[0].0);
            }
            for (_, Row { key, value, evidence, .. }) in table {
                let comment =
                    evidence.as_ref().map_or_else(String::new, |evidence| format!("  # {evidence}"));
                _ = writeln!(text, "{key} = {value}{comment}");
            }
        }
        text
    }
}

/// The sheets of a recording whose settings all hold.
fn declared_in(timeline: &Timeline) -> KnownRules {
    let (setup, mut known, mut fight) = (timeline.setup(), KnownRules::default(), Sheet::default());
    setup.rules.threat.entries().iter().for_each(|(key, text)| _ = fight.rules.set(key, text));
    (fight.rules.selector, fight.rules.taunt_forces) = (Some(Measure::Threat.as_str().into()), Some(true));
    fight.rules.think_interval = Some(setup.rules.ai.interval);
    for spec in &setup.actors {
        known.actors.entry(spec.name.clone()).or_default().declare(&super::book::declared_by(spec));
    }
    KnownRules { fight: Some(fight), ..known }
}

impl Serialize for Fit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let settings: serde_json::Map<_, _> =
            self.0.iter().map(|row| (row.name(), serde_json::json!(row))).collect();
        serde_json::json!({ "settings": settings }).serialize(serializer)
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_told = |row: &&Row| {
            row.basis != Basis::Unknown || (row.actor.is_none() && MAIN_RULES.contains(&row.key))
        };
        let word = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, String::from)
        };
        let mut table = Table::new("<><<");
        table.row(["rule", "value", "basis", "evidence"]);
        for row in self.0.iter().filter(is_told) {
            table.row([
                row.name(),
                word(&row.value),
                word(&serde_json::json!(row.basis)),
                row.evidence.clone().unwrap_or_default(),
            ]);
        }
        write!(f, "{table}")
    }
}
