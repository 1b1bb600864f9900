//! Mistakes in auras, picks, allies, masters and chance.

use aggro_recorder::source::{Overrides, Scenario};

use crate::{ROSTER, assert_refused, with_roster};

#[test]
fn each_mistake_is_pointed_at_with_its_way_out() {
    let command = |keys: &str| {
        format!("commands = [{{ actor = \"Guard\", {keys} }}]\nauras.burn = {{}}\npicks.hateful = {{}}")
    };
    for (text, words) in [
        (command(r#"do = "aura", aura = "brun""#), "unknown aura `brun` did you mean `burn`"),
        (
            command(r#"do = "taunt", target = "@hatefull""#),
            "unknown pick `@hatefull` did you mean `@hateful`",
        ),
        (command(r#"do = "taunt", target = "hateful""#), "did you mean `@hateful`"),
        (command(r#"do = "kill", chance = 30"#), "for 30%, write 0.3"),
        (command(r#"do = "kill", at = [5, 2]"#), "write [2, 5]"),
        (command(r#"do = "kill", every = [0, 2]"#), "at least 0.001"),
        (command(r#"do = "spawn", team = "keep", master = "Guard""#), "makes Guard its own pet"),
        (command(r#"do = "spawn", team = "keep", master = "self""#), "makes Guard its own pet"),
        (command(r#"do = "spawn", team = "keep", master = "Tnak""#), "did you mean `Tank`"),
        ("auras.tricks = { redirect = 1.5 }".to_owned(), "from 0 to 1"),
        ("auras.burn = { max_stacks = 0 }".to_owned(), "from 1 to"),
        ("picks.any = { order = \"randon\" }".to_owned(), "did you mean `random`"),
        ("picks.any = { has_aura = \"burn\" }".to_owned(), "unknown aura `burn`"),
        ("allies = [\"keep\"]".to_owned(), "[[\"party\", \"militia\"]]"),
        ("skills.kick.effects = [{ do = \"hide\", by = \"victim\" }]".to_owned(), "target"),
        ("expect = [{ at = 1, actor = \"Tank\", auras = { burn = 1 } }]".to_owned(), "unknown aura `burn`"),
    ] {
        assert_refused(with_roster(&text), 3, words);
    }
}

#[test]
fn a_circle_of_masters_is_refused_and_a_chain_is_not() {
    let with_last_master = |master| {
        Scenario::parse(&format!(
            r#"duration = 1
            actors = [
              {{ name = "Imp", team = "a", master = "Pup" }},
              {{ name = "Pup", team = "a", master = "Wolf" }},
              {{ name = "Wolf", team = "a", master = "{master}" }},
              {{ name = "Ann", team = "a" }},
            ]"#
        ))
    };
    assert!(with_last_master("Ann").is_ok());
    assert_refused(with_last_master("Pup"), 5, "Pup is the master of Wolf, and also its pet");
}

#[test]
fn an_actor_whose_name_starts_with_an_at_sign_is_still_an_actor() {
    let text = r#"commands = [{ actor = "Tank", do = "taunt", target = "@x" }, { actor = "@x", do = "spawn", team = "keep" }]"#;
    assert!(with_roster(text).is_ok());
}

#[test]
fn a_games_own_sections_are_not_taken_for_slips() {
    let config = r#"{ "threat": { "reach": 3 }, "pickups": { "gold": 1 }, "areas": { "crypt": 2 } }"#;
    let scenario = Scenario::parse_with(ROSTER, &Overrides::default().config_text(config)).unwrap();
    assert_eq!(scenario.warnings().len(), 2);
}

#[test]
fn a_change_to_a_misspelt_aura_gets_a_warning() {
    let overrides = Overrides::default().set("auras.brun.duration=3");
    let scenario = Scenario::parse_with(&format!("{ROSTER}auras.burn = {{}}"), &overrides).unwrap();
    assert_eq!(scenario.warnings()[0].help(), Some("did you mean to change `burn`?"));
}

#[test]
fn a_misspelt_team_of_allies_or_of_an_aura_gets_a_warning() {
    for text in [r#"allies = [["keep", "praty"]]"#, r#"auras.charm.team = "praty""#] {
        assert_eq!(with_roster(text).unwrap().warnings()[0].help(), Some("did you mean `party`?"));
    }
    assert!(with_roster(r#"auras.frenzy.team = "nobody's""#).unwrap().warnings().is_empty());
}
