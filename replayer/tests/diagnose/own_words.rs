//! `why` and `state` on a game with its own AI: its own words, and no rule that is unknown.

use aggro_recorder::import::import_in_memory;
use aggro_replayer::describe::StateView;
use aggro_replayer::diagnose::{Explanation, explain};
use aggro_replayer::timeline::Timeline;
use serde_json::{Value, json};

fn imported(lines: &[Value]) -> Timeline {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Timeline::from_bytes(import_in_memory(&text).unwrap()).unwrap()
}

/// Explains Bot at the last line.
#[track_caller]
fn why(lines: &[Value], not: Option<&str>) -> Explanation {
    let mut timeline = imported(lines);
    let last = timeline.last_tick();
    explain(&mut timeline, last, "Bot", not).unwrap()
}

fn threat(time: f64, source: &str, after: i64, reason: &str) -> Value {
    json!({"time": time, "kind": "threat", "owner": "Bot", "source": source, "after": after, "reason": reason})
}

fn switch(time: f64, to: &str) -> Value {
    json!({"time": time, "kind": "switch", "owner": "Bot", "to": to})
}

#[test]
fn a_cause_and_a_state_are_shown_as_they_were_logged() {
    let lines = [
        json!({"time": 0, "kind": "switch", "owner": "Bot", "to": "A", "cause": "nearest visible"}),
        json!({"time": 1, "kind": "state", "actor": "Bot", "state": "flee"}),
    ];
    let (why, mut timeline) = (why(&lines, None), imported(&lines));
    assert_eq!((&json!(why)["cause"], why.inferred), (&json!("nearest visible"), false));
    assert_eq!(why.reasons[0], "At 0s Bot targeted A: nearest visible.");
    assert!(why.to_string().contains("state as flee"));

    let last = timeline.last_tick();
    let state = StateView::new(timeline.world_at(last).unwrap());
    assert!(json!(state)["actors"]["Bot"]["state"] == "flee" && state.to_string().contains("flee"));
}

#[test]
fn each_reason_has_its_own_column() {
    let why = why(
        &[threat(0.0, "A", 100, "damage"), threat(1.0, "A", 60, "decay"), threat(2.0, "A", 50, "hit by mob")],
        None,
    );
    assert_eq!(
        json!(why)["contenders"][0]["breakdown"],
        json!({"damage": 100, "hit by mob": -10, "decay": -40})
    );
    assert!(why.to_string().contains("damage  hit by mob  decay"), "{why}");
}

#[test]
fn many_reasons_share_a_last_column() {
    let lines: Vec<_> = (1..=20).map(|n| threat(0.0, "A", n, &format!("r{n:02}"))).collect();
    let why = why(&lines, None);
    assert_eq!(why.contenders[0].by_reason.len(), 20);
    assert!(why.to_string().contains("r13  others") && why.to_string().contains("+1      +7"), "{why}");
}

#[test]
fn scores_say_which_option_beat_which() {
    let lines = |target| {
        [
            json!({"time": 1, "kind": "score", "actor": "Bot", "of": "goal", "scores": {"Attack": 0.271, "GetWeapon": 0.288, "Explore": 0.1}}),
            json!({"time": 1, "kind": "score", "actor": "Bot", "scores": {"A": 0.7, "B": 0.702}}),
            switch(1.0, target),
        ]
    };
    let best = why(&lines("B"), Some("A"));
    assert_eq!(best.scores[1].message, "Scores for its goal at 1s: GetWeapon 0.29 beat Attack 0.27.");
    assert_eq!(best.gist, "Scores for its target at 1s: B 0.702 beat A 0.7.");
    assert_eq!(best.why_not.unwrap().code, "outscored");

    let other = why(&lines("A"), Some("B"));
    assert!(other.gist.ends_with("B 0.702 beat A 0.7, but the target is A."), "{other}");
    assert_eq!(other.why_not.unwrap().code, "not_switched");
}

#[test]
fn a_declared_tree_tells_which_conditions_failed() {
    let nodes = [("root", 0), ("flee", 1), ("IsHurt", 2), ("Run", 2), ("eat", 1), ("Wander", 1)];
    let nodes = nodes.map(|(name, depth)| json!({"name": name, "depth": depth}));
    let lines = [
        json!({"time": 0, "kind": "tree", "tree": "bot", "nodes": nodes}),
        json!({"time": 1, "kind": "path", "actor": "Bot", "tree": "bot", "path": "root/Wander", "nodes": {"root/flee/IsHurt": "failure"}}),
    ];
    let away: Vec<_> = why(&lines, None).tree.unwrap().turned_away.iter().map(ToString::to_string).collect();
    assert_eq!(away, ["flee: IsHurt failed"]);
}

#[test]
fn a_switch_needs_no_margin_that_the_game_did_not_declare() {
    let lines = [
        threat(2.0, "Tank", 18, "damage"),
        switch(2.0, "Tank"),
        threat(2.9, "Rogue", 42, "damage"),
        switch(2.9, "Rogue"),
    ];
    assert!(why(&lines, None).reasons[0].contains("Rogue stood at 42 to Tank's 18 (inferred)"));

    let declared = [
        &[json!({"time": 0, "kind": "rules", "selector": "highest_threat", "switch_threshold": 10})],
        &lines[..],
    ]
    .concat();
    assert!(why(&declared, None).reasons[0].contains("and needed 28"));
    assert_eq!(why(&declared, Some("Tank")).why_not.unwrap().code, "short");
}

#[test]
fn a_switch_that_is_undone_at_once_is_told_too() {
    let drop = json!({"time": 1, "kind": "switch", "owner": "Bot", "to": null});
    let reasons = why(&[switch(0.0, "A"), switch(1.0, "B"), drop], None).reasons;
    assert!(
        reasons[0].starts_with("At 1s Bot switched from A to B")
            && reasons[1].starts_with("At 1s Bot dropped B")
    );
}

#[test]
fn no_mark_range_or_length_of_taunt_is_stated_unless_it_is_known() {
    let place = |actor, x| json!({"time": 0, "kind": "place", "actor": actor, "position": [x, 0]});
    let taunt = json!({"time": 1, "kind": "taunt", "source": "Tank", "target": "Bot"});
    let (opening, end) = (
        [place("Bot", 0), place("Rogue", 90), threat(0.0, "Rogue", 42, "damage")],
        threat(2.0, "Tank", 50, "damage"),
    );
    let why = why(&[&opening[..], &[taunt, switch(1.0, "Tank"), end]].concat(), Some("Rogue"));
    let text = why.to_string();
    assert!(["mark", "beyond", "until", "forces"].iter().all(|word| !text.contains(word)), "{text}");
    assert!(text.contains("8 threat behind the target") && text.contains("Rules: "), "{text}");
    assert_eq!((why.why_not.unwrap().code, why.taunts[0].outcome), ("unknown", "obeyed"));
}

#[test]
fn a_taunt_that_only_adds_threat_forces_nothing() {
    let lines = [
        json!({"time": 0, "kind": "rules", "taunt_forces": false}),
        json!({"time": 1, "kind": "taunt", "source": "Tank", "target": "Bot", "duration": 3}),
        switch(1.0, "Tank"),
    ];
    let why = why(&lines, None);
    assert!(why.taunts[0].outcome == "threat_only" && !why.gist.contains("forces"), "{why}");
}

#[test]
fn the_line_on_rules_has_those_of_single_actors() {
    let factor = json!({"time": 0, "kind": "rules", "actor": "Tank", "threat_factor": 4});
    let rules = why(&[factor, switch(0.0, "Tank")], None).rules.unwrap();
    assert!(rules.contains("declared Tank's threat_factor = 4"), "{rules}");
}

#[test]
fn a_distance_or_hit_points_that_were_not_logged_are_not_given() {
    for selector in ["nearest", "lowest_hp"] {
        let rules = json!({"time": 0, "kind": "rules", "selector": selector});
        let why = why(
            &[rules, threat(0.0, "A", 9, "damage"), threat(0.0, "B", 5, "damage"), switch(0.0, "A")],
            None,
        );
        assert_eq!(
            why.gist,
            "The game does not choose by threat, and the trace does not log what it compares."
        );
    }
}

#[test]
fn a_taunt_is_not_said_to_force_unless_that_is_known() {
    let taunt = json!({"time": 1, "kind": "taunt", "source": "A", "target": "Bot", "duration": 6});
    let lines = [
        threat(0.0, "B", 500, "damage"),
        switch(0.0, "B"),
        taunt,
        threat(1.0, "A", 600, "taunt"),
        switch(1.0, "A"),
    ];
    let why = why(&lines, Some("B"));
    assert_eq!(
        why.gist,
        "A's taunt lasts until 7s; the trace does not show whether a taunt forces the target."
    );
    assert!(!why.to_string().contains("locked out"), "{why}");
}

#[test]
fn a_corpse_that_was_chosen_after_its_death_is_told_so() {
    let why = why(&[json!({"time": 1, "kind": "death", "actor": "A"}), switch(5.0, "A")], None);
    assert_eq!(why.gist, "A died at 1s; it was chosen after that.");
}

#[test]
fn a_cast_lands_on_nobody_once_its_time_is_up_or_its_target_is_dead() {
    let cast =
        json!({"time": 0, "kind": "cast", "actor": "Bot", "skill": "Bolt", "target": "B", "cast_time": 3});
    let teams = [("Bot", "wild"), ("B", "party")]
        .map(|(actor, team)| json!({"time": 0, "kind": "spawn", "actor": actor, "team": team}));
    let victim = |last: Value| why(&[&teams[..], &[cast.clone(), last]].concat(), None).acting_on;
    assert_eq!(victim(switch(2.0, "A")), Some("B".into()));
    assert_eq!(victim(switch(4.0, "A")), None);
    assert_eq!(victim(json!({"time": 2, "kind": "death", "actor": "B"})), None);
}
