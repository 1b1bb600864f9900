//! Two JSON values, field by field.

use std::fmt;

use aggro_core::world::Presence;
use aggro_core::{Authority, Milli, Name, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::describe::{Plain, StateView};

/// The most characters of a value that a text shows.
const VALUE_SHOWN: usize = 60;

/// A field that differs. What one side lacks is `null` there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its key in JSON, after the keys above it: `amount`, `threat.Tank`.
    pub field: String,
    /// Its value in the first fight.
    pub expected: Value,
    /// Its value in the second.
    pub found: Value,
}

impl Change {
    pub(super) fn new(field: impl Into<String>, expected: impl Serialize, found: impl Serialize) -> Self {
        Self { field: field.into(), expected: json_of(expected), found: json_of(found) }
    }

    /// The field and its two values, as a row of a table.
    pub(super) fn cells(&self) -> [String; 3] {
        [self.field.clone(), shown(&self.expected), shown(&self.found)]
    }
}

/// `amount is 120, not 100`.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [field, expected, found] = self.cells();
        write!(f, "{} is {}, not {}", Plain(&field), Plain(&found), Plain(&expected))
    }
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    };
    match text.char_indices().nth(VALUE_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

pub(super) fn json_of(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_else(|error| error.to_string().into())
}

/// The fields in which two values differ. Numbers within `tolerance` of each other do not.
pub(super) fn changes(expected: &Value, found: &Value, tolerance: Milli) -> Vec<Change> {
    let mut changes = Vec::new();
    collect("", expected, found, tolerance, &mut changes);
    changes
}

fn collect(field: &str, expected: &Value, found: &Value, tolerance: Milli, changes: &mut Vec<Change>) {
    let below =
        |key: &dyn fmt::Display| if field.is_empty() { key.to_string() } else { format!("{field}.{key}") };
    match (expected, found) {
        _ if is_near(expected, found, tolerance) => {}
        (Value::Object(ours), Value::Object(theirs)) => {
            for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
                collect(&below(key), &expected[key], &found[key], tolerance, changes);
            }
        }
        (Value::Array(ours), Value::Array(theirs))
            if ours.len() == theirs.len() && ours.iter().all(Value::is_object) =>
        {
            for (place, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                collect(&below(&place), ours, theirs, tolerance, changes);
            }
        }
        _ => changes.push(Change::new(field, expected, found)),
    }
}

fn is_near(one: &Value, other: &Value, tolerance: Milli) -> bool {
    let exact = |number: &serde_json::Number| number.to_string().parse::<Milli>().ok();
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one != other && tolerance > Milli::ZERO => exact(one)
            .zip(exact(other))
            .is_some_and(|(one, other)| one.max(other) - one.min(other) <= tolerance),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_near(one, other, tolerance))
        }
        _ => one == other,
    }
}

/// What differs in the actor of this name between two worlds, by the keys of `aggro state --json`.
/// The field is `actor` if only one of them has it.
pub fn actor_changes(expected: &World, found: &World, actor: &Name) -> Vec<Change> {
    actor_changes_beyond(expected, found, actor, Milli::ZERO)
}

fn actor_changes_beyond(expected: &World, found: &World, actor: &Name, tolerance: Milli) -> Vec<Change> {
    match (actor_state(expected, actor), actor_state(found, actor)) {
        (Some(expected), Some(found)) => changes(&expected, &found, tolerance),
        (None, None) => Vec::new(),
        // One of two traces may have retired it.
        _ if [expected, found].into_iter().all(|world| is_gone_from_trace(world, actor)) => Vec::new(),
        (expected, found) => vec![Change::new("actor", expected.map(|_| actor), found.map(|_| actor))],
    }
}

fn is_gone_from_trace(world: &World, name: &Name) -> bool {
    world.rules().authority == Authority::Trace && world.named(name).is_none_or(|actor| !actor.is_active())
}

fn actor_state(world: &World, name: &Name) -> Option<Value> {
    let actor = world.actor(world.id_of(name)?);
    if actor.presence() == Presence::Despawned {
        return None;
    }
    let mut state = json_of(StateView::of(world, actor))["actors"][name.as_str()].take();
    let ticked = state["nodes"].as_array().into_iter().flatten().filter(|node| node["status"] != "idle");
    let ticked: Vec<_> =
        ticked.map(|node| format!("{} {}", shown(&node["name"]), shown(&node["status"]))).collect();
    state["nodes"] = json!(ticked);
    Some(state)
}

/// The first actor that is `wanted` and differs between two worlds, and how.
pub(super) fn first_changed_actor(
    expected: &World,
    found: &World,
    tolerance: Milli,
    wanted: impl Fn(&Name) -> bool,
) -> Option<(Name, Vec<Change>)> {
    if expected == found {
        return None;
    }
    let newcomers = found.actors().iter().filter(|actor| expected.id_of(actor.name()).is_none());
    let names = expected.actors().iter().chain(newcomers).map(|actor| actor.name().clone()).filter(wanted);
    names
        .map(|name| (name.clone(), actor_changes_beyond(expected, found, &name, tolerance)))
        .find(|(_, changes)| !changes.is_empty())
}
