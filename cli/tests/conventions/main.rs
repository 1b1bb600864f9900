//! What holds for every command alike.

#![allow(clippy::unwrap_used, reason = "a helper fails as its test does")]

#[path = "../common/mod.rs"]
mod common;
mod inputs;

use std::process::Stdio;

use common::Folder;

/// Every name in it holds a terminal's escape sequence.
const FIGHT: &str = r#"
name = "Fight\u001b[2J"
duration = 6
actors = [
  { name = "Guard", team = "keep\u001b[2J", hp = 9000, tree = "guard" },
  { name = "坦克\u001b[2J", team = "party", hp = 900, position = [1, 0] },
]
commands = [
  { at = 1, every = 1, actor = "坦克\u001b[2J", do = "damage", target = "Guard", amount = [5, 50], label = "Hit\u001b[2J" },
  { at = 2, do = "mark", label = "Mark\u001b[2J" },
]
expect = [{ at = 3, actor = "Guard", target = "" }]
"#;

/// The commands that read the recording `FILE`, and report on it.
const REPORTS: [&str; 10] = [
    "state FILE",
    "why FILE",
    "check FILE",
    "stats FILE",
    "summary FILE",
    "info FILE",
    "replay FILE",
    "diff FILE FILE",
    "whatif FILE --seed 9",
    "recover FILE -o copy.aggro --force",
];

#[test]
fn a_mistyped_actor_gets_the_nearest_name_everywhere() {
    let folder = Folder::recorded(FIGHT);
    for line in [
        "state FILE --actor Gaurd",
        "why FILE --actor Gaurd",
        "why FILE --not Gaurd",
        "stats FILE --actor Gaurd",
        "export FILE --actor Gaurd",
        "view FILE --actor Gaurd",
        "diff FILE FILE --actor Gaurd",
        "whatif FILE --set actors.Gaurd.hp=1",
        "test fight.toml --set actors.Gaurd.hp=1",
        "record fight.toml -o new.aggro --set actors.Gaurd.hp=1",
    ] {
        folder.refuses(&line.replace("FILE", "fight.aggro"), "did you mean `Guard`?");
    }
}

#[cfg(unix)]
#[test]
fn a_file_on_standard_output_has_no_report_in_it_and_another_device_has_one() {
    let folder = Folder::recorded(FIGHT);
    folder.write("trace.jsonl", r#"{"time": 0, "kind": "death", "actor": "Ogre"}"#);
    for line in [
        "record fight.toml",
        "import trace.jsonl",
        "recover fight.aggro",
        "replay fight.aggro",
        "whatif fight.aggro --seed 9",
    ] {
        folder
            .write("piped.aggro", folder.command(&format!("{line} -o /dev/stdout")).output().unwrap().stdout);
        assert_eq!(folder.json("info piped.aggro")["complete"], true, "{line}");
        assert!(folder.json(&format!("{line} -o /dev/null")).is_object(), "{line}");
    }
}

#[test]
fn every_report_has_json_and_takes_any_path() {
    let folder = Folder::with("我的 战斗/a b.toml", FIGHT);
    folder.json("record '我的 战斗/a b.toml' -o '我的 战斗/甲 乙.aggro'");
    for report in REPORTS {
        assert!(folder.json(&report.replace("FILE", "'我的 战斗/甲 乙.aggro'")).is_object(), "{report}");
    }
}

#[test]
fn no_name_can_steer_the_terminal() {
    let folder = Folder::recorded(FIGHT);
    folder.expect(0, "record fight.toml -o other.aggro --seed 9");
    let others =
        ["export FILE --format text", "diff FILE other.aggro", "test fight.toml", "why FILE --actor 坦克"];
    for line in REPORTS.into_iter().chain(others) {
        // With colour forced, nothing strips a sequence on its way out.
        let output = folder.command(&line.replace("FILE", "fight.aggro")).env("CLICOLOR_FORCE", "1").output();
        let run = common::Run::from(output.unwrap());
        let printed = run.stdout + &run.stderr;
        assert!(!printed.is_empty() && !printed.contains("\u{1b}[2J"), "{line}: {printed:?}");
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_named_with_the_way_out() {
    let folder = Folder::recorded(FIGHT);
    folder.write("empty.aggro", "");
    folder.write("trace.jsonl", "{\"time\": 0, \"kind\": \"mark\"}\n".repeat(2));
    for report in REPORTS {
        folder.refuses(&report.replace("FILE", "empty.aggro"), "empty.aggro: not an aggro recording");
        folder.refuses(&report.replace("FILE", "none.aggro"), "none.aggro");
    }
    for line in ["record fight.aggro -o new.aggro", "test fight.aggro", "import fight.aggro -o new.aggro"] {
        folder.refuses(line, "fight.aggro is a recording");
    }
    folder.refuses("record trace.jsonl -o new.aggro", "aggro import");
}

#[test]
fn no_input_is_replaced_and_nothing_else_without_force() {
    let folder = Folder::recorded(FIGHT);
    folder.write("mine", "mine");
    folder.write("t.xml", r#"<root BTCPP_format="4"><BehaviorTree ID="t"><Patrol/></BehaviorTree></root>"#);
    folder.write("own.toml", r#"{"duration": 1, "actors": [{"name": "A", "team": "a", "tree": "t.xml"}]}"#);
    folder.write("config.toml", "[threat]\nswitch_threshold = 5");
    for (line, inputs) in [
        ("record fight.toml --config config.toml -o", &["fight.toml", "config.toml"][..]),
        ("whatif fight.aggro --config config.toml -o", &["fight.aggro", "config.toml"]),
        ("test fight.toml --config config.toml --junit", &["fight.toml", "config.toml"]),
        ("test fight.toml --set actors.Guard.tree=t.xml --junit", &["t.xml"]),
        ("test own.toml --junit", &["t.xml"]),
        ("whatif fight.aggro --set actors.Guard.tree=t.xml#t -o", &["t.xml"]),
        ("export fight.aggro --format jsonl -o", &["fight.aggro"]),
        ("recover fight.aggro -o", &["fight.aggro"]),
        ("replay fight.aggro -o", &["fight.aggro"]),
        ("replay fight.aggro --junit", &["fight.aggro"]),
    ] {
        folder.refuses(&format!("{line} mine"), "--force");
        for input in inputs {
            folder.refuses(&format!("{line} ./{input} --force"), "is also the input");
        }
    }
    assert_eq!(folder.read("mine"), b"mine");
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let folder = Folder::recorded(FIGHT);
    for line in REPORTS.into_iter().chain(["export FILE", "tree guard", "schema", "completions bash", "demo"])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&line.replace("FILE", "fight.aggro"));
        let ended = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{line}: {ended:?}");
    }
}

#[test]
fn a_closed_pipe_does_not_turn_no_into_yes() {
    let folder = Folder::of_samples();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("test guard.toml --set threat.taunt_duration=1 --junit report.xml");
    let ended = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(1), &[][..]));
    assert!(folder.path("report.xml").exists());
}

#[test]
fn standard_input_is_an_input_too() {
    let folder = Folder::with("log.jsonl", r#"{"time": 0, "kind": "death", "actor": "Ogre"}"#);
    let before = folder.read("log.jsonl");
    let log = std::fs::File::open(folder.path("log.jsonl")).unwrap();
    let ended = folder.command("import - -o log.jsonl --force").stdin(log).output().unwrap();
    assert_eq!((ended.status.code(), folder.read("log.jsonl")), (Some(2), before));
}

#[test]
fn slips_of_a_first_day_get_the_way_out() {
    let folder = Folder::recorded(FIGHT);
    folder.refuses("export fight.aggro -o curve.xlsx", "pass --format");
    folder.refuses("export fight.aggro -o -", "leave the option out");
    folder.refuses("state fight.aggro --tick 9999", "tick 9999");
    folder.write("wide.toml", "duration = 1\n[skills.烈焰]");
    folder.refuses("record wide.toml -o wide.aggro", "need quotes");

    folder.write("game.json", r#"{"Threat": {"SwitchThreshold": 5}, "Audio": {"Volume": 1}}"#);
    folder.expect(0, "record fight.toml --config game.json -o game.aggro");
    folder.write("slip.json", r#"{"Ai": {}, "Threats": {"SwitchThreshold": 5}}"#);
    folder.refuses("record fight.toml --config slip.json -o slip.aggro", "did you mean");
}

#[test]
fn one_tree_of_a_file_can_be_named() {
    let folder = Folder::recorded(FIGHT);
    let tree = |id| format!(r#"<BehaviorTree ID="{id}"><Patrol/></BehaviorTree>"#);
    folder.write("two.xml", format!(r#"<root BTCPP_format="4">{}{}</root>"#, tree("first"), tree("second")));
    folder.expect(0, "record fight.toml --set actors.Guard.tree=two.xml#second -o second.aggro");
    assert_eq!(folder.json("state second.aggro")["actors"]["Guard"]["tree"], "second");
    assert_eq!(folder.json("demo")["switch_events"][0]["cause"], "acquired");
}
