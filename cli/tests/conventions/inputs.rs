//! A command that reads a recording takes a scenario or a trace in its place.

use crate::FIGHT;
use crate::common::Folder;

const TRACE: &str = r#"
{"time": 1, "kind": "damage", "source": "Tank", "target": "Guard", "amount": 40}
{"time": 1, "kind": "threat", "owner": "Guard", "source": "Tank", "after": 40}
{"time": 2, "kind": "switch", "owner": "Guard", "to": "Tank"}
"#;

/// The commands whose output does not name their file.
const READERS: [&str; 4] = ["state FILE --json", "why FILE --json", "stats FILE", "export FILE"];

#[test]
fn a_scenario_or_a_trace_gives_what_its_recording_gives() {
    let folder = Folder::with("fight.toml", FIGHT);
    folder.write("game.jsonl", TRACE);
    folder.write("config.toml", "tick_rate = 10");
    let settings = "--config config.toml --set threat.decay_per_second=9";
    for (make, file) in [("record", "fight.toml"), ("import", "game.jsonl")] {
        folder.expect(0, &format!("{make} {file} {settings} -o made.aggro --force"));
        for line in READERS {
            let direct = folder.expect(0, &line.replace("FILE", &format!("{file} {settings}")));
            assert_eq!(direct.stdout, folder.expect(0, &line.replace("FILE", "made.aggro")).stdout, "{line}");
        }
        folder.expect(0, &format!("diff made.aggro {file} {settings}"));
        assert_eq!(folder.json(&format!("info {file} {settings}"))["tick_rate"], 10);
        assert_eq!(folder.json(&format!("check {file}"))["file"], file);
        folder.expect(0, &format!("whatif {file} --set threat.switch_threshold=1"));
    }
    folder.expect(0, "replay fight.toml");
    folder.expect(1, "diff made.aggro fight.toml");
    folder.refuses("state made.aggro --set seed=1", "aggro whatif");
}

#[test]
fn a_file_is_known_by_what_it_holds_where_its_name_leaves_a_doubt() {
    let folder = Folder::recorded(FIGHT);
    let one_line = r#"{"duration": 1, "actors": [{"name": "A", "team": "a"}]}"#;
    for (name, contents, authority) in [
        ("recording.json", &folder.read("fight.aggro")[..], "aggro"),
        ("scenario.json", one_line.as_bytes(), "aggro"),
        ("old-mac.json", one_line.replace(' ', "\r").as_bytes(), "aggro"),
        ("scenario.txt", FIGHT.as_bytes(), "aggro"),
        ("trace.json", TRACE.as_bytes(), "trace"),
        ("Player.LOG", TRACE.as_bytes(), "trace"),
        ("trace", TRACE.as_bytes(), "trace"),
    ] {
        folder.write(name, contents);
        assert_eq!(folder.json(&format!("info {name}"))["authority"], authority, "{name}");
    }
}

#[test]
fn a_fault_in_either_is_told_with_its_place() {
    let folder = Folder::with("typo.toml", FIGHT.replace("duration", "duraton"));
    folder.write("bad.jsonl", format!("{TRACE}oops\n"));
    folder.refuses("check typo.toml", "typo.toml:3");
    folder.refuses("stats bad.jsonl", "bad.jsonl: line 5");
    assert!(folder.expect(0, "stats bad.jsonl --skip-bad-lines").stderr.contains("skipped line 5"));
    folder.refuses("export bad.jsonl --skip-bad-lines -o bad.jsonl --force", "is also the input");
}

#[test]
fn a_folder_with_no_recording_gives_its_traces() {
    let folder = Folder::with("logs/game.jsonl", TRACE);
    assert!(folder.json("check logs")["file"].as_str().unwrap().ends_with("game.jsonl"));
    folder.expect(0, "import logs/game.jsonl -o logs/game.aggro");
    assert!(folder.json("check logs")["file"].as_str().unwrap().ends_with("game.aggro"));
}
