//! The JSON Schema of a scenario, from the tables that the reader uses.
//!
//! It describes the proper spelling, which is what an editor should offer. The reader takes more.

use aggro_core::event::{Cause, State};
use aggro_core::tree::{NodeResult, Status};
use aggro_core::{ActorSpec, AiSettings, Aura, Authority, Flow, Measure, Pick, Skill, ThreatSettings};
use serde_json::{Map, Value, json};

use super::shape::{BOUNDS, EXPECTATION, IDENTITY, Key, Keyed, Kind, SCENARIO, VERBS, Verb};

/// The schema, in draft 7, which TOML editors read too.
pub fn scenario_schema() -> Value {
    let mut schema =
        json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "An aggro scenario" });
    extend(&mut schema, table(&[SCENARIO]));
    schema["definitions"] = json!({
        "actor": table(&[IDENTITY, ActorSpec::KEYS]),
        "command": by_verb(|verb| table(&verb.command_keys())),
        "skill": table(&[Skill::KEYS]),
        "aura": table(&[Aura::KEYS]),
        "pick": table(&[Pick::KEYS]),
        "effect": by_verb(|verb| table(&verb.effect_keys())),
        "expectation": table(&[EXPECTATION]),
        "threat": settings(ThreatSettings::KEYS, ThreatSettings::default().entries()),
        "ai": settings(AiSettings::KEYS, AiSettings::default().entries()),
    });
    schema
}

fn extend(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

fn table(groups: &[&[Key]]) -> Value {
    let keys = groups.iter().copied().flatten();
    let property = |key: &Key| {
        let mut schema = json!({ "description": key.help });
        extend(&mut schema, of_kind(key.kind));
        (key.name.to_owned(), schema)
    };
    json!({
        "type": "object",
        "properties": keys.clone().map(property).collect::<Map<_, _>>(),
        "required": keys.filter(|key| key.is_required).map(|key| key.name).collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}

fn by_verb(table_of: impl Fn(&Verb) -> Value) -> Value {
    let form = |verb: &Verb| {
        let mut form = table_of(verb);
        form["properties"]["do"] = json!({ "description": verb.help, "const": verb.word });
        form
    };
    json!({ "oneOf": VERBS.iter().map(form).collect::<Vec<_>>() })
}

fn settings(keys: &[(&str, &str)], defaults: Vec<(&str, String)>) -> Value {
    let properties = keys.iter().zip(defaults).map(|(&(key, help), (_, default))| {
        let default = default.parse().unwrap_or_else(|_| Value::from(default));
        let mut schema = json!({ "description": help, "default": default });
        let kind = match default {
            Value::Bool(_) => json!({ "type": "boolean" }),
            Value::Number(_) => of_kind(Kind::Number),
            none => json!({ "anyOf": [of_kind(Kind::Number), { "const": none }] }),
        };
        extend(&mut schema, kind);
        (key.to_owned(), schema)
    });
    json!({ "type": "object", "properties": properties.collect::<Map<_, _>>(), "additionalProperties": false })
}

fn of_kind(kind: Kind) -> Value {
    fn words<T: ToString>(all: &[T]) -> Value {
        json!({ "enum": all.iter().map(T::to_string).collect::<Vec<_>>() })
    }
    let defined = |name| json!({ "$ref": format!("#/definitions/{name}") });
    let list = |items, least, most| json!({ "type": "array", "items": of_kind(items), "minItems": least, "maxItems": most });
    match kind {
        Kind::Text | Kind::Verb => json!({ "type": "string" }),
        Kind::Seconds => {
            json!({ "anyOf": [of_kind(Kind::Number), { "type": "string", "pattern": r"^(\d+:){1,2}[0-5]?\d(\.\d+)?$" }] })
        }
        Kind::Number => json!({ "type": "number", "minimum": 0 }),
        Kind::RolledSeconds => json!({ "anyOf": [of_kind(Kind::Seconds), list(Kind::Seconds, 2, 2)] }),
        Kind::Share => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Kind::Words(all) => words(all),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::SignedNumber => json!({ "type": "number" }),
        Kind::Whole => json!({ "type": "integer", "minimum": 0 }),
        Kind::Rolled => json!({ "anyOf": [of_kind(Kind::Whole), list(Kind::Whole, 2, 2)] }),
        Kind::Position => list(Kind::SignedNumber, 2, 3),
        Kind::Bounds => json!({ "anyOf": [of_kind(Kind::SignedNumber), table(&[BOUNDS])] }),
        Kind::Count => {
            let ends: Vec<_> = BOUNDS.iter().map(|&end| Key { kind: Kind::Whole, ..end }).collect();
            json!({ "anyOf": [of_kind(Kind::Whole), table(&[&ends])] })
        }
        Kind::Scalar => {
            json!({ "type": ["boolean", "number", "string", "null", "object"], "maxProperties": 0 })
        }
        Kind::Authority => words(&[Authority::Aggro, Authority::Game]),
        Kind::Selector => json!({ "anyOf": [words(Measure::ALL), of_kind(Kind::Text)] }),
        Kind::Status => words(Status::ALL),
        Kind::Flow => words(Flow::ALL),
        Kind::State => words(State::ALL),
        Kind::Cause => json!({ "anyOf": [words(Cause::ALL), { "const": "" }] }),
        Kind::NodeResult => words(NodeResult::ALL),
        Kind::Threat => defined("threat"),
        Kind::Ai => defined("ai"),
        Kind::Setup => json!({ "$ref": "#" }),
        Kind::Actor => defined("actor"),
        Kind::Command => defined("command"),
        Kind::Skill => defined("skill"),
        Kind::Aura => defined("aura"),
        Kind::Pick => defined("pick"),
        Kind::Effect => defined("effect"),
        Kind::Expectation => defined("expectation"),
        Kind::ListOf(items) => json!({ "type": "array", "items": of_kind(*items) }),
        Kind::NamesTo(values) => json!({ "type": "object", "additionalProperties": of_kind(*values) }),
    }
}
