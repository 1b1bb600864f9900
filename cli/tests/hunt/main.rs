//! `aggro hunt` and `aggro shrink`, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

#[path = "../common/mod.rs"]
mod common;

use common::Folder;

const FLAPPING: &str = "hunt --code flapping --set threat.switch_threshold=0 --facts damage --runs 40";

#[test]
fn a_fault_is_saved_with_a_test_that_fails_until_it_is_fixed() {
    let folder = Folder::empty();
    let report = folder.expect(1, &format!("{FLAPPING} -o faults --json")).json();
    let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (&report["runs"], &fault["code"], &fault["actor"]),
        (&40.into(), &"flapping".into(), &"Guard".into())
    );
    assert!(fault["commands"].as_u64().unwrap() <= 4, "{}", fault["text"]);

    for file in ["faults/flapping.toml", "faults/flapping.aggro"] {
        assert_eq!(
            folder.expect(1, &format!("check {file} --json")).json()["findings"][0]["code"],
            "flapping"
        );
    }
    folder.expect(1, "test faults/flapping.toml");
    folder.expect(0, "test faults/flapping.toml --set threat.switch_threshold=5000");

    // One thread finds the same, and the first result is kept.
    folder.expect(1, &format!("{FLAPPING} -o faults --jobs 1"));
    let body = |file| String::from_utf8(folder.read(file)).unwrap().split_once("\n\n").unwrap().1.to_owned();
    assert_eq!(body("faults/flapping.toml"), body("faults/flapping-2.toml"));
}

#[test]
fn a_hunt_and_a_check_of_its_folder_write_reports() {
    let folder = Folder::empty();
    let page = |name| String::from_utf8(folder.read(name)).unwrap();
    folder.expect(1, &format!("{FLAPPING} -o faults --html hunt.html"));
    assert!(page("hunt.html").contains("<b>flapping: Guard") && page("hunt.html").contains("<svg"));

    folder.write("faults/a.aggro", std::fs::read(common::samples().join("guard.aggro")).unwrap());
    folder.write("faults/bad.aggro", "no recording");
    folder.expect(2, "check faults --html check.html");
    let check = page("check.html");
    let places = [
        "2 recordings: 1 with findings",
        "bad.aggro cannot be read",
        "flapping.aggro: 1 finding",
        "<p>Guard switched",
        "a.aggro: no findings",
    ];
    let places = places.map(|words| check.find(words).unwrap_or_else(|| panic!("{words}")));
    assert!(places.is_sorted() && check.contains("<svg"), "{places:?}");
    folder.refuses("check faults --html check.html", "--force");
    folder.refuses("check faults --html faults/a.aggro --force", "also the input");
}

#[test]
fn shards_share_out_the_fights() {
    let runs =
        |shard| Folder::empty().json(&format!("hunt --runs 11 --shard {shard}"))["runs"].as_u64().unwrap();
    assert_eq!([runs("1/2"), runs("2/2")], [6, 5]);
}

#[test]
fn a_long_recording_becomes_a_few_lines() {
    let folder = Folder::of_samples();
    folder.expect(0, "record flapping.toml -o long.aggro --set duration=120 --set actors.Guard.hp=9000000");
    let found = folder.json("shrink long.aggro -o small.toml");
    assert!(found["code"] == "flapping" && found["commands"].as_u64().unwrap() <= 3, "{}", found["text"]);
    folder.expect(1, "test small.toml");
    folder.refuses("shrink long.aggro -o small.toml", "--force");
}

#[test]
fn what_cannot_be_sought_is_refused_with_the_way_out() {
    let folder = Folder::of_samples();
    folder.refuses("shrink guard.aggro -o small.toml", "nothing to keep");
    folder.refuses("shrink troll.jsonl -o small.toml", "--with");
    folder.refuses("hunt --code flaping", "did you mean `flapping`");
    folder.refuses("hunt --facts damage,tuant", "did you mean `taunt`");
    folder.refuses("hunt --with ./no-such-harness", "no-such-harness");
    folder.refuses("hunt -o guard.toml", "is a file");
    folder.write("typo.toml", "duration = 1\nactors = [{ name = 'A', team = 'a' }]\nexpect = [{ actor = 'A', no_finding = 'flaping' }]");
    assert!(folder.expect(1, "test typo.toml").stdout.contains("did you mean `flapping`"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_hunt_keeps_what_it_has_found() {
    use std::process::{Command, Stdio};

    let folder = Folder::empty();
    let mut command = folder.command(&format!("{FLAPPING}000000 -o faults --json"));
    let mut hunt = command.stdout(Stdio::piped()).spawn().unwrap();
    while !folder.path("faults/flapping.aggro").exists() {
        assert_eq!(hunt.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        Command::new("sh").args(["-c", "kill -INT $0", &hunt.id().to_string()]).status().unwrap().success()
    );
    let ended = common::Run::from(hunt.wait_with_output().unwrap());
    assert_eq!((ended.status, &ended.json()["interrupted"]), (Some(1), &true.into()));
    assert_eq!(ended.json()["faults"][0]["code"], "flapping");
}
