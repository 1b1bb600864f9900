//! A game is held to the rules that it declares or shows, and to no others. And how findings are told.

use aggro_replayer::diagnose::{Limits, check};

use super::{NOTHING, findings, found_in, game, repeat};

const TANK_HOLDS: &str = "0 threat Tank 500; 0 threat Rogue 100; 0 switch Tank";

/// Rogue and Tank take turns at leading by 40 and then by 50, every 3 s. Only the second lead brings a switch, `lag` ms late.
fn turns(count: u32, lag: u32) -> String {
    let name = |n: u32| ["Rogue", "Tank"][n as usize % 2];
    let lead =
        |start, by| repeat(start, 3000, count, |n| format!("threat {} {}", name(n), 500 + n * 50 + by));
    format!("0 rules decay_per_second=0; {TANK_HOLDS}; {}{}", lead(1000, 42), lead(2000, 50))
        + &repeat(2000 + lag, 3000, count, |n| format!("switch {}", name(n)))
}

#[test]
fn a_default_is_no_rule_of_the_games() {
    let still = repeat(1000, 1000, 9, |_| "threat Tank 500".into());
    for lines in [
        "1 threat Rogue 501; 1 switch Rogue",
        "1 threat Rogue 900",
        &still,
        "0 place Guard 0; 1 place Tank 99",
    ] {
        assert_eq!(found_in(&[TANK_HOLDS, lines]), NOTHING, "{lines}");
        let declared = "0 rules switch_threshold=25 decay_per_second=4 forget_distance=35";
        assert_eq!(found_in(&[declared, TANK_HOLDS, lines]).len(), 1, "{lines}");
    }
}

#[test]
fn an_exception_to_a_shown_margin_is_a_finding() {
    assert_eq!(found_in(&[&turns(6, 0)]), NOTHING);
    assert_eq!(found_in(&[&turns(6, 0), "19 threat Rogue 810; 19 switch Rogue"]), ["early_switch 19-19"]);
    assert_eq!(found_in(&[&turns(6, 0), "18 threat Rogue 990"]), ["missed_switch 18-20"]);
}

#[test]
fn a_switch_may_wait_for_the_next_think() {
    let late = |rules| {
        found_in(&["0 rules switch_threshold=25", rules, TANK_HOLDS, "2 threat Rogue 900; 3.5 switch Rogue"])
    };
    assert_eq!([late("0 rules think_interval=0.2"), late("")], [["missed_switch 2-3.5"]; 2]);
    assert_eq!(
        [late("0 rules think_interval=1.5"), late(&repeat(500, 1500, 9, |_| "think".into()))],
        [NOTHING; 2]
    );
    assert_eq!(found_in(&["0 rules switch_threshold=45", &turns(6, 1500)]), NOTHING);
}

#[test]
fn a_game_that_logs_only_on_its_ticks_has_a_tick_to_react() {
    let ticks = repeat(0, 400, 40, |_| "damage Rogue Guard 1".into());
    let dies = "0 switch Tank cause=acquired; 4 death Tank; 4.4 switch Rogue";
    assert_eq!([found_in(&[&ticks, dies]), found_in(&[dies])], [vec![], vec!["invalid_target 4-4.4"]]);
}

#[test]
fn a_switch_that_the_game_explains_is_not_judged_by_threat() {
    let switch =
        |cause| found_in(&["0 rules switch_threshold=25", TANK_HOLDS, &format!("1 switch Rogue {cause}")]);
    assert_eq!(
        [switch("cause=nearest"), switch("")],
        [vec![], vec!["early_switch 1-1", "missed_switch 1-20"]]
    );
    let sniper = "0 rules switch_threshold=25; 0 rules Guard selector=highest_score";
    assert_eq!(found_in(&[sniper, TANK_HOLDS, "1 switch Rogue"]), NOTHING);
}

#[test]
fn a_taunt_need_not_force_or_last_three_seconds() {
    assert_eq!(found_in(&[TANK_HOLDS, "2 taunt Rogue"]), ["taunt_ignored 2-5"]);
    assert_eq!(found_in(&[TANK_HOLDS, "2 taunt Rogue; 2 threat Rogue 300"]), NOTHING);
    assert_eq!(
        found_in(&[
            TANK_HOLDS,
            "2 taunt Rogue; 2 threat Rogue 300; 2 threat Rogue 290 reason=decay; 6 threat Rogue 600; 6 switch Rogue"
        ]),
        NOTHING
    );
    assert_eq!(found_in(&[TANK_HOLDS, &repeat(2000, 4000, 4, |_| "taunt Rogue".into())]), NOTHING);

    let held = |until| {
        found_in(&[
            TANK_HOLDS,
            &format!("2 taunt Rogue; 2 switch Rogue; 2.5 threat Rogue 100; {until} switch Tank"),
        ])
    };
    assert_eq!([held(3), held(8), held(19)], [vec![], vec![], vec!["taunt_never_ends 5-19"]]);
}

#[test]
fn a_taunt_that_is_cut_short_breaks_a_shown_duration() {
    let taunts =
        repeat(1000, 5000, 4, |_| "taunt Rogue".into()) + &repeat(1000, 5000, 4, |_| "switch Rogue".into());
    let ends = |last| format!("3 switch Tank; 8 switch Tank; 13 switch Tank; {last} switch Tank");
    assert_eq!(found_in(&[TANK_HOLDS, &taunts, &ends(18.0)]), NOTHING);
    assert_eq!(found_in(&[TANK_HOLDS, &taunts, &ends(16.5)]), ["taunt_ignored 16.5-18"]);
}

#[test]
fn the_older_of_two_taunts_does_not_win() {
    let both = |lines| found_in(&[TANK_HOLDS, "1 taunt Tank duration=5; 2 taunt Rogue duration=2", lines]);
    assert_eq!([both(""), both("2 switch Rogue; 4 switch Tank")], [vec!["taunt_ignored 2-4"], vec![]]);
}

#[test]
fn a_fixate_comes_before_threat_and_taunts() {
    let fixate = "0 rules switch_threshold=25; 2 aura Guard Rogue aura=gaze fixate=true duration=6; 3 taunt Tank duration=2";
    assert_eq!(found_in(&[TANK_HOLDS, fixate, "2 switch Rogue; 8 switch Tank"]), NOTHING);
    assert_eq!(found_in(&[TANK_HOLDS, fixate]), ["fixate_ignored 2-8"]);
}

#[test]
fn a_suppressed_source_is_passed_over() {
    let feared = "0 rules switch_threshold=25; 2 aura Guard Tank aura=fear suppress=true duration=4";
    assert_eq!(found_in(&[TANK_HOLDS, feared, "2 switch Rogue; 6 switch Tank"]), NOTHING);
    assert_eq!(found_in(&[TANK_HOLDS, feared]), ["invalid_target 2-6"]);
}

#[test]
fn the_report_says_what_the_rules_were_taken_to_be() {
    let report = check(&game(&turns(6, 0)), &Limits::default(), ()).unwrap();
    assert_eq!(
        report.to_string(),
        "Rules: declared decay_per_second = 0; shown selector = highest_threat, switch_threshold = 50, switch_ratio = 1; any other is unknown.\nno findings\n"
    );
}

#[test]
fn a_finding_tells_its_worst_time_and_keeps_reasons_apart() {
    let found = findings(&game(&format!(
        "{TANK_HOLDS}; 1 hide Tank; 2 reveal Tank; 4 hide Tank; 9 death Tank; 12 switch Rogue"
    )));
    let told: Vec<_> = found
        .iter()
        .map(|it| format!("{} {} {} {} {}", it.variety, it.times, it.time, it.worst_time, it.longest))
        .collect();
    assert_eq!(told, ["hidden 2 1 4 5", "dead 1 9 9 3"]);
    assert!(
        found[0]
            .message
            .ends_with("hid at 4s. That lasted 5s. It happened 2 times in all; this is the longest, at 4s.")
    );
}

#[test]
fn one_bug_in_a_pack_is_one_finding() {
    let bug = |owner: &str, until| {
        format!("0 switch Tank owner={owner} cause=acquired; {until} switch null owner={owner};")
    };
    let wolves: String = (1..=39).map(|n| bug(&format!("Wolf_{n}"), if n == 7 { 9 } else { 4 })).collect();
    let found = findings(&game(&format!("{wolves}{} 2 death Tank", bug("Bear", 4))));
    let told: Vec<_> = found.iter().map(|it| (it.actor.as_str(), it.actors.len(), it.times)).collect();
    assert_eq!(told, [("Bear", 1, 1), ("Wolf_7", 39, 39)]);
    assert!(found[1].to_string().starts_with("invalid_target: Wolf_7 and 38 more, from 2s to 9s"));
}

#[test]
fn a_declared_selector_is_held_to_with_no_margin_stated() {
    let told = |lines: &str| {
        let findings = super::findings(&super::game(lines));
        findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>()
    };
    let lines =
        "0 rules decay_per_second=0; 0 threat Tank 500; 0 switch Tank; 1 threat Rogue 10; 1 switch Rogue";
    assert_eq!(told(lines), super::NOTHING);
    assert_eq!(
        told(&format!("0 rules selector=highest_threat; {lines}")),
        [
            "At 1s Guard switched to Rogue, who stood at 10 to Tank's 500.",
            "Guard stayed on Rogue, though Tank stood at 500 to Rogue's 10. That lasted 19s."
        ]
    );
}
