use crate::{FIGHT, Folder};

#[test]
fn the_exit_status_is_the_verdict() {
    let folder = Folder::recorded(FIGHT);
    folder.expect(0, "record fight.toml -o again.aggro --tag build=2");
    folder.expect(0, "record fight.toml -o louder.aggro --set actors.Tank.threat_factor=1.001");
    assert_eq!(folder.expect(0, "diff fight.aggro again.aggro --json").each("/verdict"), ["same"]);
    assert_eq!(folder.expect(1, "diff fight.aggro louder.aggro --json").each("/tick"), [20]);
    folder.expect(0, "diff fight.aggro louder.aggro --only switch,damage");
    folder.expect(0, "diff fight.aggro louder.aggro --only threat --actor Rogue");
    folder.expect(0, "diff fight.aggro louder.aggro --tolerance 0.5");
    assert_eq!(folder.expect(2, "diff fight.aggro missing.aggro --json").each("/verdict"), ["unknown"]);
}

#[test]
fn every_command_counts_the_same_events() {
    let folder = Folder::of_samples();
    folder.expect(0, "import troll.jsonl -o troll.aggro");
    let compared = |command: &str| folder.json(command)["compared"]["events"].take();
    assert_eq!(compared("replay guard.aggro"), folder.json("info guard.aggro")["events"]);
    for file in ["guard.aggro", "troll.aggro"] {
        assert_eq!(compared(&format!("diff {file} {file}")), folder.json(&format!("info {file}"))["events"]);
    }
}

#[test]
fn bad_filters_are_errors() {
    let folder = Folder::recorded(FIGHT);
    for (flag, hint) in
        [("--only swich", "`switch`"), ("--actor Gaurd", "`Guard`"), ("--tolerance -1", "0 or more")]
    {
        assert!(folder.expect(2, &format!("diff fight.aggro fight.aggro {flag}")).stderr.contains(hint));
    }
}

#[test]
fn a_changed_effect_is_named_as_a_scenario_spells_it() {
    let burn = |times| {
        format!(
            "{FIGHT}[skills.burn]\neffects = [{{ do = 'damage', amount = 5, every = 1, times = {times} }}]"
        )
    };
    let folder = Folder::recorded(&burn(2));
    folder.write("longer.toml", burn(3));
    folder.expect(0, "record longer.toml -o longer.aggro");
    let settings = &folder.json("diff fight.aggro longer.aggro")["settings"];
    assert_eq!(
        *settings,
        serde_json::json!([{ "field": "skills.burn.effects.0.times", "expected": 2, "found": 3 }])
    );
}
