//! The JSON Schema, the manual and the reader agree on every key.

use aggro_recorder::source::{Scenario, command_fields, scenario_schema};
use serde_json::{Map, Value, json};

use crate::{commands, sample};

/// A value that fits `schema`, with every key of a table but those in `without`.
fn example(schema: &Value, without: &[&str]) -> Value {
    let first = |key| schema.get(key).map(|choices: &Value| &choices[0]);
    if let Some(value) = schema.get("const").or(first("enum")) {
        return value.clone();
    }
    if let Some(choice) = first("anyOf") {
        return example(choice, without);
    }
    if schema["$ref"] == "#" {
        // A whole setup, of which these keys are always written.
        return json!({ "name": "x", "tick_rate": 2, "seed": 2, "actors": [], "trees": [] });
    }
    if let Some(name) = schema["$ref"].as_str() {
        return example(scenario_schema().pointer(&name[1..]).unwrap(), &[]);
    }
    match first("type").filter(|kind| kind.is_string()).unwrap_or(&schema["type"]).as_str().unwrap() {
        "string" => json!("x"),
        "boolean" => json!(true),
        "integer" => json!(2),
        "number" => json!(0.5),
        "array" => {
            vec![example(&schema["items"], without); schema["minItems"].as_u64().unwrap_or(1) as usize].into()
        }
        _ => match schema["properties"].as_object() {
            Some(keys) => {
                let keys = keys.iter().filter(|(key, _)| !without.contains(&key.as_str()));
                keys.map(|(key, schema)| (key.clone(), example(schema, without)))
                    .collect::<Map<_, _>>()
                    .into()
            }
            None => json!({ "x": example(&schema["additionalProperties"], without) }),
        },
    }
}

/// A scenario in which an actor, a tree, a node, a skill and an aura are all called `x`.
fn read(parts: Value) -> Scenario {
    let mut scenario = json!({
        "duration": 1,
        "trees": ["<root><BehaviorTree ID='x'><Host name='x'/></BehaviorTree></root>"],
        "actors": [{ "name": "x", "team": "x", "tree": "x" }],
        "skills": { "x": {} },
        "auras": { "x": {} },
    });
    let Value::Object(parts) = parts else { panic!("{parts}") };
    scenario.as_object_mut().unwrap().extend(parts);
    Scenario::parse(&scenario.to_string()).unwrap_or_else(|error| panic!("{error}"))
}

const AIMS: [[&str; 2]; 3] = [["targets", "radius"], ["target", "radius"], ["target", "targets"]];

#[test]
fn every_key_of_every_command_is_read_and_written() {
    for form in scenario_schema()["definitions"]["command"]["oneOf"].as_array().unwrap() {
        for other_aims in AIMS {
            // A command that has a chance may not be given, and an actor cannot be its own master.
            let mut given = example(form, &[other_aims[0], other_aims[1], "chance", "master"]);
            let written = command_fields(&commands(&read(json!({ "commands": [given] })))[0].1);
            given.as_object_mut().unwrap().retain(|key, _| !["at", "every", "until"].contains(&key.as_str()));
            assert_eq!(Value::Object(written), given);
        }
    }
}

#[test]
fn what_the_schema_requires_the_reader_does_too() {
    for form in scenario_schema()["definitions"]["command"]["oneOf"].as_array().unwrap() {
        for key in form["required"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let command = example(form, &["targets", "radius", key]);
            let error =
                Scenario::parse(&json!({ "duration": 1, "commands": [command] }).to_string()).unwrap_err();
            assert!(error.to_string().contains(&format!("needs `{key}`")), "{error}");
        }
    }
}

#[test]
fn every_other_key_is_read() {
    let schema = scenario_schema();
    let of = |name: &str, without| example(&schema["definitions"][name], without);
    read(example(&schema, &["config", "trees", "actors", "commands", "expect", "skills", "allies", "start"]));
    read(json!({ "actors": [of("actor", &["master"])], "skills": { "x": of("skill", &["effects"]) } }));
    for times in [&["at"][..], &["from", "to"]] {
        let scenario = read(json!({ "expect": [of("expectation", times)] }));
        assert_eq!(scenario.expectations()[0].checks.len(), 14);
    }
    for form in schema["definitions"]["effect"]["oneOf"].as_array().unwrap() {
        let scenario = read(
            json!({ "skills": { "x": { "effects": [example(form, &["targets", "radius", "master"])] } } }),
        );
        assert_eq!(scenario.setup().skills[0].effects[0].action.verb(), form["properties"]["do"]["const"]);
    }
}

#[test]
fn the_manual_lists_every_key_and_verb() {
    let page = |name| std::fs::read_to_string(sample(&format!("../docs/{name}.md"))).unwrap();
    let (schema, manual) = (scenario_schema(), page("scenarios") + &page("encounters"));
    let definitions = &schema["definitions"];
    let forms =
        ["command", "effect"].into_iter().flat_map(|name| definitions[name]["oneOf"].as_array().unwrap());
    let tables = ["actor", "skill", "aura", "pick", "expectation"].map(|name| &definitions[name]);
    for table in forms.chain([&schema]).chain(tables) {
        let keys = table["properties"].as_object().unwrap().keys().map(String::as_str);
        for word in keys.chain(table["properties"]["do"]["const"].as_str()) {
            assert!(manual.contains(&format!("`{word}`")), "{word}");
        }
    }
}
