//! The manual names every key that a report prints.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::common::{Folder, samples};

/// Objects whose keys are users' names, or values of some other key.
const MAPS: [&str; 13] = [
    "auras",
    "settings",
    "actors",
    "threat",
    "blackboard",
    "breakdown",
    "by_reason",
    "by_skill",
    "switches_by_cause",
    "time_as_target",
    "died",
    "tags",
    "attributes",
];

fn collect_keys(value: &Value, is_map: bool, keys: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_keys(item, false, keys)),
        Value::Object(fields) => {
            for (key, value) in fields {
                keys.extend((!is_map).then(|| key.clone()));
                collect_keys(value, !is_map && MAPS.contains(&key.as_str()), keys);
            }
        }
        _ => {}
    }
}

#[test]
fn every_key_is_on_its_commands_page() {
    let folder = Folder::of_samples();
    folder.write(
        "all.aggro",
        fs::read(samples().join("../cli/tests/format/fixtures/format-1/fight.aggro")).unwrap(),
    );
    folder.expect(0, "record guard.toml -o weak.aggro --set actors.Tank.hp=99");
    let reports: [(&str, &[&str]); 16] = [
        ("fit troll.jsonl --json", &["fit"]),
        ("hunt --code flapping --set threat.switch_threshold=0 --runs 50 --json", &["hunting"]),
        ("clip guard.aggro --from 5 --to 9 -o clip.aggro --json", &["recording"]),
        ("export all.aggro --format jsonl", &["json", "scenarios"]),
        ("state boss.aggro --at 20 --json", &["json"]),
        ("why guard.aggro --at 15.4 --not Rogue --json", &["why"]),
        ("why boss.aggro --actor Warden --json", &["why", "summary"]),
        ("check flapping.aggro --json", &["check"]),
        ("stats guard.aggro --json", &["diagnostics"]),
        ("summary boss.aggro --json", &["summary"]),
        ("diff guard.aggro weak.aggro --json", &["testing", "json"]),
        ("whatif guard.aggro --seed 1 --json", &["testing", "json"]),
        ("test guard.toml --set threat.taunt_duration=2 --json", &["testing", "why"]),
        ("info guard.aggro --json", &["recording"]),
        ("import troll.jsonl -o troll.aggro --json", &["logs"]),
        ("whatif troll.aggro --json", &["traces"]),
    ];
    for (command, pages) in reports {
        let read = |page: &&str| fs::read_to_string(samples().join(format!("../docs/{page}.md"))).unwrap();
        let (manual, mut keys) = (pages.iter().map(read).collect::<String>(), BTreeSet::new());
        for line in folder.run(command).stdout.lines() {
            collect_keys(&serde_json::from_str(line).unwrap(), false, &mut keys);
        }
        let missing: Vec<_> = keys.iter().filter(|key| !manual.contains(&format!("`{key}`"))).collect();
        assert!(!keys.is_empty() && missing.is_empty(), "aggro {command}: {missing:?}");
    }
}
