//! The faults that a game's own AI can have, each beside its near miss.

use super::{NOTHING, findings, found, imported, repeat, trace};

const TANK_HOLDS: &str = "0 threat Tank 500; 0 threat Rogue 100; 0 switch Tank;";
const ROGUE_HOLDS: &str = "0 threat Tank 100; 0 threat Rogue 500; 0 switch Rogue;";

fn after(opening: &str, lines: &str) -> Vec<String> {
    found(&trace(&format!("{opening}{lines}")))
}

#[test]
fn a_switch_under_the_mark_is_early() {
    assert_eq!(
        after(TANK_HOLDS, "1 threat Tank 496; 1 threat Rogue 510; 1 switch Rogue"),
        ["early_switch 1-1"]
    );
    assert_eq!(after(TANK_HOLDS, "1 threat Tank 496; 1 threat Rogue 521; 1 switch Rogue"), NOTHING);
}

#[test]
fn a_switch_is_not_early_if_decay_since_the_line_explains_it() {
    assert_eq!(after(TANK_HOLDS, "5 threat Rogue 506; 5 switch Rogue"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "5 threat Rogue 490; 5 switch Rogue"), ["early_switch 5-5"]);
}

#[test]
fn a_switch_is_not_early_if_something_unlogged_or_logged_late_explains_it() {
    assert_eq!(after(TANK_HOLDS, "1 switch Rogue"), ["early_switch 1-1", "missed_switch 1-20"]);
    assert_eq!(after(TANK_HOLDS, "1 damage Rogue Guard 450; 1 switch Rogue"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "1 heal Rogue Rogue 900; 1 switch Rogue"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "1 switch Rogue; 1 threat Rogue 600"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "1 switch Rogue; 1.02 death Tank"), NOTHING);
}

#[test]
fn threat_logged_before_its_damage_is_fresh() {
    let lines = "1 threat Tank 496; 1 threat Rogue 505; 1 damage Rogue Guard 409; 1 switch Rogue";
    assert_eq!(after(TANK_HOLDS, lines), ["early_switch 1-1"]);
}

#[test]
fn a_challenger_left_waiting_at_its_mark_is_missed() {
    assert_eq!(after(TANK_HOLDS, "2 threat Rogue 600; 6 switch Rogue"), ["missed_switch 2-6"]);
    assert_eq!(after(TANK_HOLDS, "2 threat Rogue 600; 2.2 switch Rogue"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "2 threat Tank 492; 2 threat Rogue 516"), NOTHING);
}

#[test]
fn nothing_is_missed_while_the_challenger_is_hidden_or_the_target_has_unlogged_gains() {
    assert_eq!(after(TANK_HOLDS, "1 hide Rogue; 2 threat Rogue 600"), NOTHING);
    assert_eq!(after(TANK_HOLDS, "1 damage Tank Guard 300; 2 threat Rogue 600"), NOTHING);
}

#[test]
fn a_dead_hidden_or_far_target_is_invalid() {
    for flaw in ["death Tank", "leave Tank", "hide Tank", "place Tank 36"] {
        let lines = |switch| format!("0 place Guard 0; 5 {flaw}; {switch} switch Rogue");
        assert_eq!(after(TANK_HOLDS, &lines(8.0)), ["invalid_target 5-8"], "{flaw}");
        assert_eq!(after(TANK_HOLDS, &lines(5.05)), NOTHING, "{flaw}");
    }
}

#[test]
fn time_in_a_pause_is_no_fault() {
    assert_eq!(after(TANK_HOLDS, "5 death Tank; 5.1 flow paused; 9 flow battle; 9.1 switch Rogue"), NOTHING);
}

#[test]
fn a_log_of_swings_is_judged_only_on_blows() {
    let swings = "0 switch Tank; 5 death Tank; 9 switch Rogue; 12 taunt Mage;";
    assert_eq!(after(swings, "5.4 damage Guard Tank 10"), NOTHING);
    assert_eq!(
        after(swings, "7 damage Guard Tank 10; 14 damage Guard Rogue 10"),
        ["invalid_target 5-9", "taunt_ignored 12-15"]
    );
    assert_eq!(after("", &repeat(0, 1000, 15, |_| "damage Tank Guard 10".into())), NOTHING);
}

#[test]
fn a_taunt_that_does_not_hold_the_target_is_ignored() {
    assert_eq!(after(ROGUE_HOLDS, "5 taunt Tank"), ["taunt_ignored 5-8"]);
    assert_eq!(after(ROGUE_HOLDS, "5 taunt Tank; 5 switch Tank; 6 switch Rogue"), ["taunt_ignored 6-8"]);
    assert_eq!(after(ROGUE_HOLDS, "5 taunt Tank; 5.05 switch Tank; 7.95 switch Rogue"), NOTHING);
    assert_eq!(after(ROGUE_HOLDS, "4 hide Tank; 5 taunt Tank"), NOTHING);
    assert_eq!(after(ROGUE_HOLDS, "5 taunt Tank; 5 switch Tank; 6 taunt Rogue; 6 switch Rogue"), NOTHING);
}

#[test]
fn a_bonus_that_outlives_its_taunt_never_ends() {
    for taunt in ["5 taunt Tank; 5 threat Tank 10000;", "5 threat Tank 10000; 5 taunt Tank;"] {
        let taunted = |lines| after(ROGUE_HOLDS, &format!("{taunt} 5 switch Tank; {lines}"));
        assert_eq!(taunted("9 threat Tank 9984"), ["taunt_never_ends 8-20"]);
        assert_eq!(taunted("9 threat Rogue 464"), ["taunt_never_ends 8-20"]);
        assert_eq!(
            taunted("9 threat Tank 9984; 12 threat Tank 52; 12 switch Rogue"),
            ["taunt_never_ends 8-12"]
        );
        assert_eq!(taunted("8 threat Tank 68; 8 switch Rogue"), NOTHING);
        assert_eq!(taunted("8 switch Rogue; 9 threat Tank 64"), NOTHING);
    }
}

#[test]
fn a_forced_target_that_outlives_its_taunt_never_ends() {
    assert_eq!(
        after(ROGUE_HOLDS, "5 taunt Tank; 5 switch Tank; 6 threat Tank 76"),
        ["taunt_never_ends 8-20"]
    );
    assert_eq!(
        after(ROGUE_HOLDS, "5 taunt Tank; 5 threat Tank 480; 5 switch Tank; 9 threat Tank 464"),
        NOTHING
    );
}

#[test]
fn threat_that_stands_still_has_no_decay() {
    let lines =
        |count, loss| repeat(0, 1000, count, |n| format!("threat Tank {}", 500 - n * loss)) + "0 switch Tank";
    assert_eq!(after("", &lines(9, 0)), ["no_decay 0-8"]);
    assert_eq!(after("", &lines(9, 4)), NOTHING);
    assert_eq!(after("", &lines(4, 0)), NOTHING);
}

#[test]
fn threat_that_rises_by_all_its_damage_has_no_decay() {
    let hits = repeat(0, 1000, 9, |_| "damage Tank Guard 20".into());
    let lines = |gain| repeat(0, 1000, 9, |n| format!("threat Tank {}", 20 + n * gain)) + "0 switch Tank";
    assert_eq!(after(&hits, &lines(20)), ["no_decay 0-8"]);
    assert_eq!(after(&hits, &lines(16)), NOTHING);
    assert_eq!(after(&hits, &lines(26)), NOTHING);
}

#[test]
fn a_path_that_acts_after_death_or_under_control_is_inverted() {
    assert_eq!(after("0 path Idle;", "5 death Guard; 6 path Attack; 7 path Die"), ["priority_inverted 6-7"]);
    assert_eq!(after("0 path Idle;", "5 control 2; 6 path 攻击"), ["priority_inverted 6-7"]);
    assert_eq!(after("0 path Idle;", "5 control 2; 7 path Attack"), NOTHING);
    assert_eq!(after("0 path Attack;", "5 death Guard; 6 damage Guard Tank 5"), NOTHING);
}

#[test]
fn a_leaf_is_stuck_only_where_progress_would_show() {
    assert_eq!(after("0 path Chase;", "0 place Guard 0; 9 place Guard 0.1"), ["stuck 0-20"]);
    assert_eq!(after("0 path Chase;", &repeat(0, 5000, 4, |n| format!("place Guard {n}"))), NOTHING);
    assert_eq!(after("0 path Chase;", ""), NOTHING);
    assert_eq!(after("0 path OpenDoor;", "15 path Idle"), NOTHING);
    let following = |place| after("0 switch Tank; 0 path Follow; 0 place Guard 0;", place);
    assert_eq!(following("0 place Tank 9"), ["stuck 0-20"]);
    assert_eq!([following("0 place Tank 1"), following("")], [NOTHING; 2]);
    assert_eq!(after("0 path Follow; 0 place Guard 0;", ""), NOTHING);
}

#[test]
fn paths_show_thrash_and_stun_locks() {
    let alternating =
        |step, leaves: [&str; 2]| repeat(0, step, 12, |n| format!("path {}", leaves[n as usize % 2]));
    assert_eq!(after("", &alternating(100, ["Attack", "Chase"])), ["tree_thrash 0.1-1.1"]);
    assert_eq!(after("", &alternating(500, ["Attack", "Chase"])), NOTHING);
    assert_eq!(after("", &alternating(100, ["Flinch", "Chase"])), NOTHING);

    let hits = repeat(0, 500, 16, |_| "damage Tank Guard 5".into());
    assert_eq!(after(&hits, "0 switch Tank; 0 path Flinch; 8 path Attack"), ["stun_locked 0-8"]);
    assert_eq!(after(&hits, "0 switch Tank; 0 path Flinch; 3 path Attack"), NOTHING);
}

#[test]
fn threat_with_no_target_is_unanswered_unless_the_owner_hits_back() {
    let hits = repeat(0, 1000, 6, |_| "damage Tank Guard 20".into()) + "5 threat Tank 100;";
    assert_eq!(after(&hits, ""), ["unanswered 0-5"]);
    assert_eq!(after(&hits, "2.5 damage Guard Tank 5"), NOTHING);
}

#[test]
fn a_fault_that_comes_back_is_one_finding() {
    let findings =
        findings(&trace(&format!("{TANK_HOLDS} 2 hide Tank; 4 reveal Tank; 6 hide Tank; 9 reveal Tank")));
    let told: Vec<_> =
        findings.iter().map(|it| (it.times, it.time.to_string(), it.end_time.to_string())).collect();
    assert_eq!(told, [(2, "2".to_owned(), "9".to_owned())]);
}

#[test]
fn a_games_stated_reasons_and_marks_are_believed() {
    let lines = r#"{"time": 0, "kind": "threat", "owner": "Guard", "source": "Tank", "after": 100}
{"time": 0, "kind": "switch", "owner": "Guard", "to": "Tank"}
{"time": 1, "kind": "threat", "owner": "Guard", "source": "Rogue", "after": 102}
{"time": 1, "kind": "switch", "owner": "Guard", "to": "Rogue", "cause": "overtaken", "compared": {"selector": "highest_threat", "from": 96, "to": 102, "mark": 101}}
{"time": 2, "kind": "taunt", "source": "Mage", "target": "Guard"}
{"time": 2, "kind": "threat", "owner": "Guard", "source": "Mage", "after": 0, "reason": "forgotten"}
{"time": 9, "kind": "mark", "label": "end"}"#;
    let found_in = |lines: &str| found(&imported(lines, []));
    assert_eq!(found_in(lines), NOTHING);
    assert_eq!(
        found_in(&lines.replace("101", "121").replace("forgotten", "logged")),
        ["early_switch 1-1", "taunt_ignored 2-5"]
    );
}
