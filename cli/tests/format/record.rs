use serde_json::json;

use crate::{Folder, SCENARIO, assert_has};

#[test]
fn info_gives_the_facts_of_a_recording() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let recorded =
        folder.json("record fight.toml -o 战斗.aggro --seed 9 --tag level=crypt --tag url=a=b --sync");
    assert_has(
        &recorded,
        &json!({ "file": "战斗.aggro", "last_tick": 200, "duration": 10, "interrupted": false }),
    );

    let info = folder.json("info 战斗.aggro");
    let tags = json!({ "level": "crypt", "url": "a=b" });
    assert_has(
        &info,
        &json!({ "complete": true, "last_tick": 200, "format_version": 1, "seed": 9, "tags": tags }),
    );
    chrono::DateTime::parse_from_rfc3339(info["recorded_at"].as_str().unwrap()).unwrap();
    let lines = folder.run("export 战斗.aggro --format jsonl").stdout.lines().count();
    assert_eq!((&info["events"], &recorded["events"]), (&json!(lines), &json!(lines)));
}

#[test]
fn config_and_set_change_the_fight() {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.write("unity.json", r#"{"Threat": {"DecayPerSecond": 0}}"#);
    folder.json("record fight.toml -o a.aggro --config unity.json --set actors.Guard.hp=5000");
    let guard = &folder.json("state a.aggro")["actors"]["Guard"];
    assert_eq!(guard["hp"].as_i64().unwrap() + guard["threat"]["Tank"].as_i64().unwrap(), 5000);
}

#[test]
fn bad_input_leaves_no_file_and_replaces_none() {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.write("old.aggro", "precious");
    folder.write("typo.toml", "duraton = 3");
    for output in ["new.aggro", "old.aggro --force"] {
        folder.refuses(&format!("record typo.toml -o {output}"), "duration");
        folder.refuses(&format!("record fight.toml -o {output} --set threat.decay=x"), "decay");
        folder.refuses(&format!("record fight.toml -o {output} --commands missing.jsonl"), "missing.jsonl");
        folder.refuses(&format!("record fight.toml -o {output} --tag crypt"), "KEY=VALUE");
        folder.refuses(&format!("record fight.toml -o {output} --max-size 50"), "16kB");
        folder.refuses(&format!("record fight.toml -o {output} --flush-interval 0"), "0.001");
    }
    folder.refuses("record fight.toml -o old.aggro", "--force");
    folder.refuses("record fight.toml -o fight.toml --force", "also the input");
    assert_eq!(folder.read("old.aggro"), b"precious");
    assert_eq!(folder.file_count(), 3);

    folder.json("record fight.toml -o old.aggro --force");
    assert_has(&folder.json("info old.aggro"), &json!({ "complete": true }));
}

#[test]
fn a_capped_recording_keeps_the_end_of_the_fight() {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.json("record fight.toml -o whole.aggro --set duration=600");
    folder.json("record fight.toml -o capped.aggro --set duration=600 --max-size 16kB");
    let info = folder.json("info capped.aggro");
    assert_has(&info, &json!({ "complete": true, "last_tick": 12_000 }));
    assert!(info["bytes"].as_u64() <= Some(16_000) && info["first_tick"].as_u64() > Some(0), "{info}");

    let state = |file| folder.json(&format!("state {file} --tick {}", info["first_tick"]));
    assert_eq!(state("capped.aggro"), state("whole.aggro"));
    folder.refuses("state capped.aggro --at 1", "runs from");
    assert_has(&folder.json("replay capped.aggro"), &json!({ "verdict": "same" }));
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_leaves_what_was_written() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let script = r#"trap '' XFSZ; ulimit -f 24; exec "$0" record fight.toml -o a.aggro --set duration=600"#;
    let mut shell = std::process::Command::new("sh");
    let shell = shell.args(["-c", script, env!("CARGO_BIN_EXE_aggro")]).current_dir(folder.root());
    let ended = crate::Run::from(shell.output().unwrap());
    assert!(ended.status == Some(2) && ended.stderr.contains("cannot go on writing a.aggro"), "{ended:?}");
    let info = folder.json("info a.aggro");
    assert!(info["complete"] == false && info["last_tick"].as_u64() > Some(0), "{info}");
}
