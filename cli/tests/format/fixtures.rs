//! Recordings of each released format, beside what was read of them then.
//!
//! If one of these fails, mend the reader: users have such files. `fixtures/make` made them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Folder, SCENARIO, assert_has};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format/fixtures/format-1").join(name)).unwrap()
}

fn lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

#[test]
fn format_1_is_read_as_it_always_was() {
    for name in ["fight", "trace"] {
        let folder = Folder::with("fight.toml", SCENARIO);
        folder.write("old.aggro", fixture(&format!("{name}.aggro")));
        assert_has(&folder.json("info old.aggro"), &json!({ "complete": true, "format_version": 1 }));

        let events = lines(folder.run("export old.aggro --format jsonl").stdout.as_bytes());
        let expected = lines(&fixture(&format!("{name}.events.jsonl")));
        assert_eq!(events.len(), expected.len());
        events.iter().zip(&expected).for_each(|(event, expected)| assert_has(event, expected));

        for expected in lines(&fixture(&format!("{name}.states.jsonl"))) {
            assert_has(&folder.json(&format!("state old.aggro --tick {}", expected["tick"])), &expected);
        }
    }
}

#[test]
fn format_1_replays_the_same() {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.write("old.aggro", fixture("fight.aggro"));
    assert_has(&folder.json("replay old.aggro"), &json!({ "verdict": "same" }));
}

#[test]
fn the_scenario_of_format_1_gives_the_same_commands() {
    let folder = Folder::with("fight.toml", fixture("fight.toml"));
    folder.write("old.aggro", fixture("fight.aggro"));
    folder.expect(0, "record fight.toml -o new.aggro");
    folder.expect(0, "diff old.aggro new.aggro --only command");
}

#[test]
fn the_fixture_has_every_event_and_command_of_format_1() {
    let events = lines(&fixture("fight.events.jsonl"));
    let distinct = |key| events.iter().filter_map(|event| event[key].as_str()).collect::<BTreeSet<_>>().len();
    assert_eq!((distinct("kind"), distinct("do")), (35, 27));
}
