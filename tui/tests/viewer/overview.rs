//! What happened: the overview, the list of actors, deaths, and what keeps the screen legible.

use std::collections::HashSet;

use aggro_core::Tick;
use aggro_tui::{Headless, Viewer};
use insta::assert_snapshot;

use crate::{assert_lacks, assert_shows, fight, imported, open, place_of, recorded};

/// The wolf kills the rogue, who is on the ogre's table. Later the ogre wipes the party, and then dies.
const SESSION: &str = r#"
    name = "Session"
    duration = 200
    actors = [
      { name = "Wolf", team = "keep", hp = 300, selector = "highest_threat" },
      { name = "Ogre", team = "keep", hp = 9000, selector = "highest_threat" },
      { name = "Tank", team = "party", hp = 900 },
      { name = "Rogue", team = "party", hp = 200 },
    ]
    commands = [
      { at = 1, actor = "Tank", do = "damage", target = "Ogre", amount = 900 },
      { at = 2, actor = "Rogue", do = "damage", targets = ["Ogre", "Wolf"], amount = 100 },
      { at = 3, actor = "Wolf", do = "damage", target = "Rogue", amount = 50, label = "Nip" },
      { at = 4, actor = "Wolf", do = "damage", target = "Rogue", amount = 150, label = "Bite" },
      { at = 6, actor = "Ogre", do = "set", key = "phase", value = 2 },
      { at = 12, actor = "Ogre", do = "damage", target = "Tank", amount = 999, label = "Smash" },
      { at = 90, actor = "Tank", do = "revive" },
      { at = 100, every = 1, until = 108, actor = "Tank", do = "damage", target = "Ogre", amount = 1000 },
    ]"#;

fn session() -> Viewer {
    Viewer::new(recorded(SESSION, &[]))
}

#[test]
fn several_pulls_open_on_the_overview_and_enter_goes_to_a_moment() {
    let mut viewer = open(session());
    assert_eq!(viewer.press("Down Enter").cursor(), Tick(2000));
    assert_shows(&viewer, "Threat on Ogre");
    assert_shows(&viewer, "zoomed");
    assert_snapshot!(viewer.press("Backspace PgDn PgDn PgDn").resize(80, 24).screen());
    assert_eq!(viewer.press("Enter").cursor(), Tick(80));
    for text in ["killed by Wolf's Bite", "Wolf's Nip"] {
        assert_shows(viewer.resize(120, 36), text);
    }
    for mut direct in [fight(), open(session().at(Tick(40))), open(session().watching("Wolf"))] {
        assert_lacks(&direct, "Overview");
        assert_shows(direct.press("0"), "Main enemies");
        assert_lacks(direct.press("Esc"), "Overview");
    }
}

#[test]
fn the_list_of_actors_is_ranked_and_narrows_as_one_types() {
    let mut viewer = open(session().at(Tick(60)));
    viewer.press("a");
    assert!(place_of(&viewer, "│ Ogre ").1 < place_of(&viewer, "│ Wolf ").1);
    assert_shows(&viewer, "4 actors");
    assert_shows(viewer.press("o g"), "2 actors");
    assert_shows(viewer.press("Down Enter"), "Threat on Rogue");
}

#[test]
fn a_death_comes_with_its_blow_and_marks_have_names() {
    let viewer = open(session().at(Tick(80)).watching("Ogre"));
    for text in ["Wolf hits Rogue for 150", "Rogue dies", "x Tank"] {
        assert_shows(&viewer, text);
    }
    assert_lacks(&viewer, "Nip");
}

#[test]
fn the_main_enemy_has_the_first_lane() {
    let mut viewer = open(session().at(Tick(60)).watching("Wolf"));
    viewer.press("9");
    assert_eq!(place_of(&viewer, " Ogre  ").1 + 1, place_of(&viewer, " Wolf  ").1);
}

#[test]
fn no_two_of_a_party_share_a_colour_and_enemies_have_others() {
    let actor = |number, team| {
        format!("{{ name = '{team}{number}x', team = '{team}', hp = 9, selector = 'nearest' }}")
    };
    let party = (0..10).flat_map(|number| [actor(number, "ally"), actor(number, "foe")]);
    let scenario = format!(
        "duration = 1\nactors = [{}]\ncommands = [{{ at = 0, actor = 'ally0x', do = 'damage', target = 'foe0x', amount = 1 }}]",
        party.collect::<Vec<_>>().join(", ")
    );
    let mut viewer = open(Viewer::new(recorded(&scenario, &[])));
    viewer.press("6");
    let mut colours = |team: &str| -> HashSet<_> {
        let colour = |number| {
            let (x, y) = place_of(&viewer, &format!(" {team}{number}x  "));
            viewer.frame()[(x + 1, y)].fg
        };
        (1..10).map(colour).collect()
    };
    let (allies, foes) = (colours("ally"), colours("foe"));
    assert!(allies.len() == 9 && allies.is_disjoint(&foes), "{allies:?} {foes:?}");
}

#[test]
fn a_lost_cast_is_told_and_the_headline_is_not_repeated() {
    let scenario = r#"
        duration = 5
        actors = [{ name = "Mage", team = "a", hp = 900, tree = "guard", skills = ["bolt"] }, { name = "Tank", team = "b" }]
        commands = [{ at = 0, every = 1, until = 1, actor = "Tank", do = "damage", target = "Mage", amount = 50 }]
        skills.bolt = { cast_time = 2, cooldown = 9, effects = [{ do = "damage", amount = 1 }] }"#;
    let mut viewer = open(Viewer::new(recorded(scenario, &[])).at(Tick(40)));
    assert_shows(&viewer, "was lost at 1s");
    assert_lacks(viewer.press("Home"), "was lost");
    assert_eq!(fight().screen().matches("needed 365").count(), 1);
}

#[test]
fn a_traces_scores_own_words_and_auras_are_shown() {
    let trace = r#"
        {"time": 0, "kind": "spawn", "actor": "Bot", "team": "red", "hp": 100}
        {"time": 0, "kind": "score", "actor": "Bot", "of": "goal", "scores": {"Attack": 0.5, "GetWeapon": 0.1}}
        {"time": 1, "kind": "switch", "owner": "Bot", "to": "Ann", "cause": "nearest visible"}
        {"time": 2, "kind": "aura", "source": "Ann", "target": "Bot", "aura": "sunder", "duration": 12, "max_stacks": 5}
        {"time": 3, "kind": "aura", "source": "Ann", "target": "Bot", "aura": "sunder", "duration": 12, "max_stacks": 5}
        {"time": 4, "kind": "score", "actor": "Bot", "of": "goal", "scores": {"Attack": 0.27, "GetWeapon": 0.29}}
        {"time": 4, "kind": "state", "actor": "Bot", "state": "looting"}
        {"time": 9, "kind": "mark", "label": "end"}"#;
    let viewer = Headless::new(Viewer::new(imported(trace)).at(Tick(5000)), 120, 30);
    for text in ["Rules: ", "Scores over time", "GetWeapon 0.29 ██", "nearest visible", "sunder ×2 10s"]
    {
        assert_shows(&viewer, text);
    }
}

#[test]
fn the_enlarged_arena_has_the_healers_too() {
    let healer = |n| format!("{{ name = 'Healer{n}', team = 'party', position = [{}, -25] }},", n * 4);
    let idler = |n| format!("{{ name = 'Rat{n}', team = 'keep', position = [900, {n}] }},");
    let others: String = (1..=8).map(healer).chain((1..=8).map(idler)).collect();
    let scenario = format!(
        "duration = 1
        actors = [{others} {{ name = 'Boss', team = 'keep', selector = 'nearest' }}, {{ name = 'Tank', team = 'party' }}]
        commands = [{{ at = 0, actor = 'Tank', do = 'damage', target = 'Boss', amount = 50 }}]"
    );
    let screen = open(Viewer::new(recorded(&scenario, &[]))).press("7").screen();
    assert!(
        (1..=8).all(|n| screen.contains(&format!("H{n}")) || screen.contains(&format!("Healer{n}"))),
        "{screen}"
    );
}

#[test]
fn a_death_is_in_the_headline_and_its_recap_follows_in_why() {
    let viewer = Headless::new(session().at(Tick(100)).watching("Rogue"), 80, 24);
    assert_eq!(place_of(&viewer, "killed by Wolf's Bite").1, 1);
    assert_eq!(viewer.screen().matches("Rogue died at").count(), 1);
    assert_shows(&viewer, "Health over time");
    assert_shows(&viewer, "100%┤");
}

#[test]
fn a_trace_shows_how_far_behind_a_challenger_is_and_no_repeated_target() {
    let trace = r#"
        {"time": 0, "kind": "threat", "owner": "Crab", "source": "Ann", "after": 5000}
        {"time": 0, "kind": "threat", "owner": "Crab", "source": "Bob", "after": 1218}
        {"time": 0, "kind": "switch", "owner": "Crab", "to": "Ann"}
        {"time": 1, "kind": "switch", "owner": "Crab", "to": "Ann"}"#;
    let mut viewer = open(Viewer::new(imported(trace)).at(Tick(1000)));
    assert_shows(&viewer, "3,782 behind");
    assert_lacks(&viewer, "still targets");
    assert_shows(viewer.press("f * Enter"), "Crab still targets Ann");
}
