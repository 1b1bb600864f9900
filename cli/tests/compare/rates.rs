//! `whatif --runs` and `test --runs`.

use serde_json::{Value, json};

use crate::Folder;

/// Priest takes the target if its roll of 1 to 100 passes Tank's threat, and then dies.
const DICE: &str = r#"
duration = 1
tick_rate = 4
actors = [
  { name = "Ogre", team = "cave", hp = 900, tree = "guard", flinch = 0 },
  { name = "Tank", team = "party", hp = 900 },
  { name = "Priest", team = "party", hp = 10 },
  { name = "Whelp", team = "cave" }, { name = "Whelp 2", team = "cave" }, { name = "Whelp 3", team = "cave" },
]
commands = [
  { at = 0, actor = "Whelp", do = "kill" }, { at = 0, actor = "Whelp 2", do = "kill" }, { at = 0, actor = "Whelp 3", do = "kill" },
  { at = 0.5, actor = "Tank", do = "damage", target = "Ogre", amount = 10 },
  { at = 0.5, actor = "Priest", do = "damage", target = "Ogre", amount = [1, 100] },
]
expect = [
  { actor = "Priest", hp = { min = 1 } },
  { actor = "Tank", hp = { min = 1 } },
]
"#;

const FACTORS: &str = "--set actors.Tank.threat_factor=0,5,20 --runs 60";

#[test]
fn each_setting_has_the_rates_that_its_seeds_give_one_by_one() {
    let folder = Folder::recorded(DICE);
    let report = folder.json(&format!("whatif fight.toml {FACTORS} --seed 100"));
    let each = |pointer| {
        report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result.pointer(pointer).cloned())
            .collect::<Value>()
    };
    let tested = folder
        .expect(1, "test fight.toml --set actors.Tank.threat_factor=5 --runs 60 --seed 100 --json")
        .json();
    let failed: Vec<_> =
        tested["failed_seeds"].as_array().unwrap().iter().map(|seed| seed.as_u64().unwrap()).collect();
    for seed in 100..106 {
        folder.expect(
            failed.contains(&seed).into(),
            &format!("test fight.toml --set actors.Tank.threat_factor=5 --seed {seed}"),
        );
    }
    let written = |count: usize| json!(count as f64 / 60.0).to_string().parse::<Value>().unwrap();
    let (deaths, lives) = (written(failed.len()), written(60 - failed.len()));
    assert_eq!(each("/runs"), json!([60, 60, 60]));
    assert_eq!(each("/pass_rate"), json!([0.0, lives, 1.0]));
    assert_eq!(each("/death_rate/Priest"), json!([1.0, deaths, 0.0]));
    assert_eq!(each("/target_rate/Priest"), json!([1.0, deaths, 0.0]));
    assert_eq!(each("/death_rate/Tank"), json!([0.0, 0.0, 0.0]));
    assert_eq!(each("/expectations/0/rate"), each("/pass_rate"));
    assert_eq!(tested["rates"], report["results"][1]["expectations"]);
    let interval = &report["results"][1]["intervals"]["death_rate"]["Priest"];
    assert!(interval[0].as_f64() < deaths.as_f64() && deaths.as_f64() < interval[1].as_f64(), "{interval}");
    assert_eq!(report["goal"]["met_by"], json!(["actors.Tank.threat_factor=20"]));

    // A recording has the same commands and dice, and no expectations.
    let recorded =
        folder.json(&format!("whatif fight.aggro {FACTORS} --seed 100 --lives priest --min-rate 0.3"));
    assert_eq!(recorded["results"][1]["death_rate"], report["results"][1]["death_rate"]);
    assert_eq!(recorded["results"][1]["pass_rate"], Value::Null);
    assert_eq!(
        recorded["goal"]["met_by"],
        json!(["actors.Tank.threat_factor=5", "actors.Tank.threat_factor=20"])
    );
}

#[test]
fn the_tables_show_the_actors_who_matter() {
    let folder = Folder::with("fight.toml", DICE);
    insta::assert_snapshot!(
        folder.expect(0, &format!("whatif fight.toml {FACTORS} --lives Priest --min-rate 90%")).stdout
    );
    let once = folder.expect(0, "whatif fight.toml --set actors.Tank.threat_factor=0,20").stdout;
    assert!(once.contains("Priest at 0.5s, 1 more"), "{once}");
}

#[test]
fn a_test_passes_at_its_least_rate() {
    let folder = Folder::with("fight.toml", DICE);
    let test = |status, rate: &str| {
        folder.expect(status, &format!("test fight.toml --set actors.Tank.threat_factor=5 --runs 50 {rate}"))
    };
    let held = (test(1, "--json").json()["pass_rate"].as_f64().unwrap() * 100.0).round();
    assert!(test(0, &format!("--min-rate {held}%")).stdout.contains(&format!("{held}% (")));
    test(1, &format!("--min-rate {}%", held + 0.1));
    assert!(test(2, "--min-rate 95").stderr.contains("such as 95%"));
}

#[test]
fn nothing_is_claimed_of_what_a_game_decided() {
    let folder = Folder::recorded(&format!("authority = 'game'\n{DICE}"));
    let text = folder.expect(0, "whatif fight.aggro --set actors.Tank.threat_factor=0,20").stdout;
    assert!(text.contains("deaths cannot react") && !text.contains("Whelp"), "{text}");
    for factor in [0, 20] {
        let text =
            folder.expect(0, &format!("whatif fight.aggro --set actors.Tank.threat_factor={factor}")).stdout;
        assert!(text.contains("deaths cannot react") && !text.contains("No death"), "{text}");
    }
    assert_eq!(folder.json(&format!("whatif fight.aggro {FACTORS}"))["results"][0]["death_rate"], json!({}));
    folder
        .refuses(&format!("whatif fight.aggro {FACTORS} --lives Priest"), "no setting can change who lives");
}

#[test]
fn the_selector_that_a_tree_implies_is_the_same_as_one_that_is_named() {
    let folder = Folder::recorded(DICE);
    let results =
        &folder.json("whatif fight.aggro --set actors.Ogre.selector=highest_threat,nearest")["results"];
    assert_eq!((&results[0]["verdict"], &results[0]["settings"]), (&json!("same"), &json!([])));
    assert_eq!(results[1]["settings"][0]["expected"], "highest_threat");
    assert_eq!(results[1]["difference"]["fields"][0]["expected"], "highest_threat");
}
