//! The JSON and the text of what only a trace says.

use aggro_core::event::Logged;
use aggro_core::{ActorId, Declared, Milli};
use serde_json::{Map, Value, json};

use super::{Clock, EventView, clause};

/// The `kind` of an event that is a line of its own.
pub(super) fn kind(logged: &Logged) -> Option<&'static str> {
    match logged {
        Logged::Rules { .. } => Some("rules"),
        Logged::Think { .. } => Some("think"),
        Logged::Scores { .. } => Some("score"),
        Logged::State { .. } => Some("state"),
        _ => None,
    }
}

impl EventView<'_> {
    pub(super) fn logged_fields(&self, logged: &Logged) -> Map<String, Value> {
        let actor = self.actors().next().map(|name| ("actor", json!(name)));
        let others = match logged {
            Logged::Rules { rules, .. } => {
                rules.entries().into_iter().map(|(key, text)| (key, rule_value(key, text))).collect()
            }
            Logged::Think { dt: Some(dt), .. } => vec![("dt", json!(dt))],
            Logged::Scores { of, scores, .. } => {
                let scores = scores.iter().map(|(option, score)| (option.as_str(), json!(score)));
                vec![("of", json!(of)), ("scores", scores.collect())]
            }
            Logged::State { state, .. } => vec![("state", json!(state))],
            _ => Vec::new(),
        };
        actor.into_iter().chain(others).map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub(super) fn logged_line(&self, logged: &Logged) -> String {
        let maybe = |id: &Option<ActorId>| id.map(|id| self.name(id));
        match logged {
            Logged::Rules { actor, rules } => {
                let rules = rules
                    .entries()
                    .into_iter()
                    .map(|(key, text)| format!(" {key}={}", rule_value(key, text)));
                format!("The game's rules{}:{}", clause(" for ", maybe(actor)), rules.collect::<String>())
            }
            Logged::Think { actor, dt } => {
                format!("The AI{} runs{}", clause(" of ", maybe(actor)), clause(", after ", dt.map(Clock)))
            }
            Logged::Scores { actor, of, scores } => {
                let scores: Vec<_> =
                    scores.iter().map(|(option, score)| format!("{option} {score}")).collect();
                format!("{} scores each {of}: {}", self.name(*actor), scores.join(", "))
            }
            Logged::State { actor, state } => format!("{}'s state is {state}", self.name(*actor)),
            _ => "A detail of the event before".to_owned(),
        }
    }
}

/// A rule's value as a `rules` line writes it.
fn rule_value(key: &str, text: String) -> Value {
    let is_unlimited = key == "forget_distance" && text.parse::<Milli>() == Ok(Declared::UNLIMITED);
    if text == "none" || is_unlimited { Value::Null } else { text.parse().unwrap_or(Value::String(text)) }
}
