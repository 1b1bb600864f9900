use std::io::Write;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use aggro_recorder::format::Reader;
use serde_json::json;

use crate::{Folder, Run, SCENARIO, assert_has};

const ARENA: &str =
    r#"actors = [{ name = "Guard", team = "keep", hp = 1000 }, { name = "Tank", team = "party" }]"#;

fn blow(at: f64) -> String {
    json!({ "at": at, "actor": "Tank", "do": "damage", "target": "Guard", "amount": 10 }).to_string()
}

fn start(folder: &Folder, flags: &str) -> Child {
    folder.write("arena.toml", ARENA);
    let mut command = folder.command(&format!("record arena.toml -o live.aggro --commands - {flags}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(recorder: &mut Child, lines: &[String]) {
    writeln!(recorder.stdin.as_mut().unwrap(), "{}", lines.join("\n")).unwrap();
}

/// Waits until the file on disk reaches `tick`.
fn wait_for(folder: &Folder, tick: u32) {
    let deadline = Instant::now() + Duration::from_secs(60);
    let last_tick = || Reader::open(folder.path("live.aggro")).ok()?.last_tick();
    while last_tick().is_none_or(|last| last.0 < tick) {
        assert!(Instant::now() < deadline, "tick {tick} was never written");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn guard_hp(folder: &Folder) -> serde_json::Value {
    folder.json("state live.aggro")["actors"]["Guard"]["hp"].clone()
}

#[test]
fn a_bad_line_is_reported_with_its_number_and_skipped() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let mut recorder = start(&folder, "--json --flush-interval 60");
    send(&mut recorder, &[blow(1.0), blow(1.0), "{oops".to_owned(), String::new(), blow(2.5)]);
    let ended = Run::from(recorder.wait_with_output().unwrap());
    assert!(ended.status == Some(0) && ended.stderr.contains("standard input:3"), "{ended:?}");
    assert_has(
        &serde_json::from_str(&ended.stdout).unwrap(),
        &json!({ "skipped_lines": 1, "last_tick": 50 }),
    );
    assert_eq!(folder.json("state live.aggro --at 1")["actors"]["Guard"]["hp"], 980);
    assert_eq!(guard_hp(&folder), 970);
    assert_has(&folder.json("replay live.aggro"), &json!({ "verdict": "same" }));
}

#[test]
fn a_mistyped_actor_is_warned_of_once_and_one_that_has_spawned_is_not() {
    let folder = Folder::empty();
    let mut recorder = start(&folder, "--flush-interval 60");
    let spawn = json!({ "at": 4, "actor": "Wolf", "do": "spawn", "team": "party" }).to_string();
    let slip = |at, right, wrong| blow(at).replace(right, wrong);
    let lines = [
        slip(1.0, "Tank", "Tnak"),
        slip(2.0, "Tank", "Tnak"),
        slip(3.0, "Guard", "guard"),
        spawn,
        slip(4.0, "Tank", "Wolf"),
    ];
    send(&mut recorder, &lines);
    let ended = Run::from(recorder.wait_with_output().unwrap());
    assert_eq!(
        ended.stderr,
        "warning: standard input:1: `damage` at 1s is rejected: no actor is called `Tnak`; did you mean `Tank`?\n\
         warning: standard input:3: `damage` at 3s is rejected: no actor is called `guard`; did you mean `Guard`?\n"
    );
    assert_eq!((ended.status, guard_hp(&folder)), (Some(0), json!(990)));
}

#[test]
fn a_scenario_with_a_duration_runs_on_to_it_and_lines_may_pass_it() {
    for (at, last_tick) in [(1.0, 100), (9.0, 180)] {
        let folder = Folder::with("fight.toml", SCENARIO);
        let mut recorder = start(&folder, "--set duration=5");
        send(&mut recorder, &[blow(at)]);
        assert!(recorder.wait_with_output().unwrap().status.success());
        assert_has(&folder.json("info live.aggro"), &json!({ "complete": true, "last_tick": last_tick }));
    }
}

#[test]
fn a_line_that_comes_after_its_tick_applies_on_the_next() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let mut recorder = start(&folder, "--flush-interval 0.01");
    send(&mut recorder, &[blow(1.0)]);
    wait_for(&folder, 20);
    send(&mut recorder, &[blow(1.0)]);
    let ended = Run::from(recorder.wait_with_output().unwrap());
    assert!(ended.stderr.contains("standard input:2: the fight is past 1s"), "{ended:?}");
    assert_eq!(guard_hp(&folder), 980);
}

#[test]
fn a_killed_recorder_leaves_every_command_from_before_the_game_went_quiet() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let mut recorder = start(&folder, "--json");
    send(&mut recorder, &[blow(0.0), blow(1.0), blow(2.0)]);
    wait_for(&folder, 40);
    recorder.kill().unwrap();
    recorder.wait().unwrap();

    assert_has(
        &folder.json("info live.aggro"),
        &json!({ "complete": false, "damaged": false, "last_tick": 40 }),
    );
    assert_eq!(guard_hp(&folder), 970);
}

#[test]
fn a_second_recorder_is_refused_or_takes_another_name() {
    let folder = Folder::with("fight.toml", SCENARIO);
    let mut first = start(&folder, "--force");
    send(&mut first, &[blow(1.0)]);
    wait_for(&folder, 20);
    folder.refuses("record fight.toml -o live.aggro --force", "is recording to it");
    folder.refuses("schema -o live.aggro --force", "is recording to it");
    assert_eq!(folder.json("record fight.toml -o live.aggro --numbered")["file"], "live-2.aggro");
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!((guard_hp(&folder), folder.file_count()), (json!(990), 4));
}

#[test]
fn a_live_fight_goes_on_past_a_week() {
    let folder = Folder::empty();
    let mut recorder = start(&folder, "--max-size 50kB --set tick_rate=1 --json");
    send(&mut recorder, &[blow(5000.0), blow(1e9), blow(605_000.0)]);
    let ended = Run::from(recorder.wait_with_output().unwrap());
    assert_has(&ended.json(), &json!({ "skipped_lines": 1, "last_tick": 605_000 }));
    assert_eq!(guard_hp(&folder), 980);
}

#[test]
fn a_sender_whose_clock_is_out_of_reach_stops_the_recording_with_an_error() {
    let folder = Folder::empty();
    let mut recorder = start(&folder, "");
    send(&mut recorder, &[blow(1.0), blow(2.0), blow(1.7e9), blow(1.7e9 + 1.0)]);
    let ended = Run::from(recorder.wait_with_output().unwrap());
    assert!(ended.status == Some(2) && ended.stderr.contains("standard input:4"), "{ended:?}");
    assert_has(&folder.json("info live.aggro"), &json!({ "complete": true }));
    assert_eq!(guard_hp(&folder), 980);
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_the_file() {
    let interrupt = |mut recorder: Child| {
        let _still_open = recorder.stdin.take();
        let mut shell = std::process::Command::new("sh");
        assert!(shell.args(["-c", "kill -INT $0", &recorder.id().to_string()]).status().unwrap().success());
        Run::from(recorder.wait_with_output().unwrap())
    };

    let folder = Folder::with("fight.toml", SCENARIO);
    let mut recorder = start(&folder, "--set duration=100");
    send(&mut recorder, &[blow(1.0)]);
    wait_for(&folder, 20);
    assert_eq!(interrupt(recorder).status, Some(0));
    assert_has(&folder.json("info live.aggro"), &json!({ "complete": true, "last_tick": 20 }));

    let folder = Folder::with("fight.toml", SCENARIO);
    let mut long =
        folder.command("record fight.toml -o live.aggro --set duration=80000 --set tick_rate=1000");
    let recorder = long.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for(&folder, 1);
    let ended = interrupt(recorder);
    assert!(ended.status == Some(2) && ended.stdout.starts_with("Interrupted"), "{ended:?}");
    assert_has(&folder.json("info live.aggro"), &json!({ "complete": true }));
}
