use crate::{FIGHT, Folder};

/// Each holds, and fails once the second text takes the place of the first.
const ENTRIES: &[(&str, &str, &str)] = &[
    (r#"at = 4, target = "Rogue""#, "Rogue", "Tank"),
    (r#"at = 0.5, target = """#, "0.5", "1"),
    (r#"from = 1, to = 3.95, target = "Tank""#, "3.95", "4"),
    (r#"to = 3.95, not_target = "Rogue""#, "to = 3.95, ", ""),
    ("at = 2, threat = { Tank = 96, Rogue = 0 }", "96", "96.001"),
    ("at = 2, threat = { Tank = { min = 90, max = 96 } }", "96", "95"),
    ("at = 1, hp = 4950", "4950", "5000"),
    ("hp = { min = 4000 }", "4000", "4001"),
    (r#"at = 0, state = "patrol""#, "patrol", "chase"),
    (r#"at = 1, leaf = "Flinch""#, "Flinch", "Attack"),
    (r#"at = 1, nodes = { Patrol = "halted" }"#, "halted", "idle"),
    ("at = 1, position = [0.01, 0]", "0.01", "0.011"),
    (r#"at = 4, switch = "overtaken""#, "overtaken", "taunted"),
    (r#"from = 2, to = 5, switch = "overtaken""#, "5", "3"),
    (r#"from = 2, to = 3, switch = """#, "3", "5"),
    ("switches = 3", "3", "2"),
    ("from = 2, to = 4, switches = { max = 1 }", "from = 2", "from = 1"),
    ("rejected = 0", "0", "1"),
    ("casts_landed = { attack = { min = 1 } }", "min", "max"),
    ("to = 1, casts_landed = { attack = 0 }", "1", "2"),
    ("at = 10, hp = 4000", "10", "11"),
];

fn expecting(entries: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines = entries.into_iter().map(|entry| format!("  {{ actor = \"Guard\", {} }},\n", entry.as_ref()));
    format!("{FIGHT}expect = [\n{}]\n", lines.collect::<String>())
}

#[test]
fn every_kind_of_expectation_can_pass_and_can_fail() {
    let folder = Folder::recorded(FIGHT);
    folder.write("holds.toml", expecting(ENTRIES.iter().map(|(entry, ..)| entry)));
    folder.expect(0, "test holds.toml");

    folder.write("fails.toml", expecting(ENTRIES.iter().map(|(entry, old, new)| entry.replace(old, new))));
    let failures = folder.expect(1, "test fails.toml --json").each("/failures").remove(0);
    let lines: Vec<_> =
        failures.as_array().unwrap().iter().map(|failure| failure["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, (12..).take(ENTRIES.len()).collect::<Vec<_>>());
}

#[test]
fn a_failure_is_explained_at_its_moment() {
    let folder = Folder::recorded(FIGHT);
    folder.write("hold.toml", expecting([r#"from = 1, to = 9, target = "Tank""#]));
    let out = folder.expect(1, "test hold.toml").stdout;
    assert!(
        out.contains("hold.toml:12: Guard's target at 4s (tick 80): expected Tank, found Rogue"),
        "{out}"
    );
    assert!(out.contains("    Why not Tank?"), "{out}");
    folder.expect(0, "test hold.toml --set threat.switch_threshold=9000");
}

#[test]
fn runs_name_exactly_the_seeds_that_fail() {
    let folder = Folder::recorded(FIGHT);
    folder.write(
        "dice.toml",
        expecting([r#"not_target = "Rogue""#]).replace("amount = 500", "amount = [100, 300]"),
    );
    let failed = folder.expect(1, "test dice.toml --runs 12 --seed 5 --json").each("/failed_seeds").remove(0);
    let failed = failed.as_array().unwrap();
    assert!(failed.len() < 12);
    for seed in 5..17 {
        folder.expect(failed.contains(&seed.into()).into(), &format!("test dice.toml --seed {seed}"));
    }
}

#[test]
fn a_folder_may_hold_configs_but_a_broken_scenario_is_reported() {
    let folder = Folder::recorded(FIGHT);
    folder.write("all/good.toml", expecting(["switches = 3"]));
    let utf16 = format!("\u{feff}{FIGHT}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write("all/plain.toml", utf16);
    folder.write("all/threat.json", r#"{"Threat": {"DecayPerSecond": 4}}"#);
    folder.write("all/Cargo.toml", "[dev-dependencies]\nexpect-test = \"1\"");
    assert!(folder.expect(0, "test all").stdout.ends_with("2 scenarios: 1 passed, 1 with no expectations\n"));
    folder.write("all/broken.json", r#"{"duration": 1, "actors": [{"#);
    assert_eq!(folder.expect(2, "test all --json").each("/verdict"), ["unknown", "passed", "skipped"]);
}

#[test]
fn nothing_to_check_is_no_success() {
    let folder = Folder::recorded(FIGHT);
    folder.write("empty/notes.txt", "");
    folder.expect(2, "test empty");
    folder.expect(2, "test fight.toml");
    folder.expect(2, "test fight.toml --runs 0");
}

#[test]
fn the_samples_meet_their_expectations() {
    Folder::of_samples().expect(0, "test .");
}
