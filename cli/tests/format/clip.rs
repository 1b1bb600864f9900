use serde_json::json;

use super::{Folder, assert_has};

const FIGHT: &str = r#"
duration = 20
actors = [
  { name = "Guard", team = "keep", hp = 5000, selector = "highest_threat" },
  { name = "Tank", team = "party" },
  { name = "Rogue", team = "party" },
]
commands = [
  { at = 0, every = 1, actor = "Tank", do = "damage", target = "Guard", amount = [20, 40] },
  { at = 4, every = 1, actor = "Rogue", do = "damage", target = "Guard", amount = 60 },
]
"#;

fn clipped() -> Folder {
    let folder = Folder::with("fight.toml", FIGHT);
    folder.expect(0, "record fight.toml -o fight.aggro");
    let report = folder.json("clip fight.aggro --from 5.5 --to 0:15 -o clip.aggro");
    assert_has(&report, &json!({ "first_tick": 110, "last_tick": 300, "from": 5.5, "to": 15 }));
    folder
}

#[test]
fn a_clip_is_whole_keeps_its_times_and_replays() {
    let folder = clipped();
    assert_has(&folder.json("info clip.aggro"), &json!({ "complete": true, "last_tick": 300 }));
    folder.expect(0, "replay clip.aggro");
    assert_eq!(folder.json("state clip.aggro --at 9"), folder.json("state fight.aggro --at 9"));
}

#[test]
fn a_change_to_a_clip_acts_from_its_start_and_not_on_the_past() {
    let folder = clipped();
    folder.run(
        "whatif clip.aggro --set threat.switch_threshold=9000 --set threat.decay_per_second=0 -o other.aggro",
    );
    folder.expect(0, "replay other.aggro");
    let guard = |file: &str, at| folder.json(&format!("state {file} --at {at}"))["actors"]["Guard"].clone();
    assert_eq!(guard("other.aggro", 5.9)["threat"], guard("fight.aggro", 5.45)["threat"]);
    assert_eq!(
        [&guard("other.aggro", 15.0)["target"], &guard("clip.aggro", 15.0)["target"]],
        ["Tank", "Rogue"]
    );
    folder.refuses("whatif clip.aggro --set tick_rate=30", "cannot change in the middle of a fight");
}

#[test]
fn a_clip_becomes_a_scenario_that_can_be_edited_and_tested() {
    let folder = clipped();
    folder.expect(0, "export clip.aggro -o clip.toml");
    folder.expect(0, "record clip.toml -o again.aggro");
    folder.expect(0, "diff clip.aggro again.aggro");

    let text = String::from_utf8(folder.read("clip.toml")).unwrap();
    let expect = |target| format!("expect = [{{ at = 15, actor = 'Guard', target = '{target}' }}]\n{text}");
    folder.write("edited.toml", expect("Rogue"));
    folder.expect(0, "test edited.toml");
    folder.write("edited.toml", expect("Tank") + "\n[threat]\nswitch_threshold = 9000\n");
    folder.expect(0, "test edited.toml");

    folder.write(
        "early.toml",
        text.replace("commands = [", "commands = [{ at = 1, actor = 'Tank', do = 'kill' },"),
    );
    folder.refuses("test early.toml", "before the fight's `start`");
    folder.write("damaged.toml", text.replace("state = '''\n", "state = '''\nAAAA"));
    folder.refuses("test damaged.toml", "cut or damaged");
}

#[test]
fn a_stretch_that_the_recording_lacks_is_refused() {
    let folder = clipped();
    folder.refuses("clip fight.aggro --from 30 -o late.aggro", "has no 30");
    folder.refuses("clip fight.aggro --from 9 --to 3 -o backward.aggro", "swap them");
    folder.refuses("clip fight.aggro -o fight.aggro --force", "also the input");
}
