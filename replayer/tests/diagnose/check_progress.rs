//! Fights that get nowhere, each beside its near miss and with less logged. The games declare nothing.

use super::{NOTHING, found_in, repeat};

const HATED: &str = "0 threat Tank 50; 0 switch Tank";
/// Another enemy's blow, which shows that the game logs them.
const LOGS_BLOWS: &str = "0 switch Rogue owner=Ogre; 0 damage Ogre Rogue 5";

fn shot_at() -> String {
    repeat(500, 1000, 19, |_| "damage Tank Guard 5".into())
}

/// Guard is `gap` behind Tank, who runs at 3 m/s.
fn running(gap: impl Fn(u32) -> u32) -> String {
    repeat(0, 1000, 21, |n| format!("place Tank {}", 30 + n * 3))
        + &repeat(0, 1000, 21, |n| format!("place Guard {}", 30 + n * 3 - gap(n)))
}

#[test]
fn a_target_and_no_action_is_idle_where_action_would_show() {
    for shown in
        ["0 path Idle", "0 path 巡逻", LOGS_BLOWS, "0 damage Guard Tank 1; 0 path Attack; 0 place Guard 0"]
    {
        assert_eq!(found_in(&[HATED, &shot_at(), shown]), ["idle_with_target 0-20"], "{shown}");
    }
    assert_eq!(found_in(&["0 path Fish; 1 switch Tank", &shot_at()]), ["idle_with_target 1-20"]);
}

#[test]
fn a_cast_whose_end_is_not_logged_excuses_only_its_own_time() {
    let lines = "0 path Idle; 0 cast Howl cast_time=2";
    assert_eq!(found_in(&[HATED, &shot_at(), lines]), ["idle_with_target 2-20"]);
}

#[test]
fn silence_a_stun_or_a_cooldown_is_not_idling() {
    for lines in [
        "",
        "0 path Attack",
        "0 path Idle; 4 control 12",
        "0 path Idle; 0 cast Doom cooldown=15",
        "0 path Idle; 9 path Attack",
    ] {
        assert_eq!(found_in(&[HATED, &shot_at(), lines]), NOTHING, "{lines}");
    }
    assert_eq!(found_in(&["0 switch Tank; 0 damage Guard Tank 5", &shot_at()]), NOTHING);
}

#[test]
fn a_chase_with_no_blow_is_endless() {
    let kiting = running(|_| 8);
    for shown in ["0 path Chase", LOGS_BLOWS, "0 damage Guard Tank 1; 0 path Engage"] {
        assert_eq!(found_in(&[HATED, &shot_at(), shown, &kiting]), ["endless_chase 0-20"], "{shown}");
    }
    assert_eq!(found_in(&[HATED, &shot_at(), LOGS_BLOWS, "0 path Chase"]), ["endless_chase 0-20"]);
}

#[test]
fn a_chase_that_gains_strikes_gives_up_or_cannot_be_seen_is_not() {
    let chase = |lines: &str, more: &str| found_in(&[HATED, &shot_at(), "0 path Chase", lines, more]);
    assert_eq!(chase(&running(|n| 25 - n), ""), NOTHING);
    assert_eq!(chase(&running(|_| 8), "10 damage Guard Tank 5"), NOTHING);
    assert_eq!(chase(&running(|_| 8), "18 reset Guard"), NOTHING);
    assert_eq!(chase("", ""), NOTHING);
    assert_eq!(found_in(&["0 switch Tank; 0 path Follow", &running(|_| 8)]), NOTHING);
    assert_eq!(found_in(&["0 switch Tank; 0 path FetchAmmo", LOGS_BLOWS, &running(|_| 8)]), NOTHING);
}

#[test]
fn going_round_a_target_that_stands_is_endless() {
    let round = repeat(0, 500, 41, |n| {
        format!("place Guard 0 position={}", ["[3,0]", "[0,3]", "[-3,0]", "[0,-3]"][n as usize % 4])
    });
    for shown in ["0 path Approach", "0 path Reposition; 0 damage Tank Guard 50", "0 damage Tank Guard 50"] {
        assert_eq!(found_in(&[HATED, "0 place Tank 0", shown, &round]), ["endless_chase 0-20"], "{shown}");
    }
    assert_eq!(found_in(&[HATED, "0 place Tank 0; 9 damage Guard Tank 5", &round]), NOTHING);
}

#[test]
fn combat_with_nothing_happening_is_found() {
    let after_vanish = |lines| {
        found_in(&[
            HATED,
            "0 damage Tank Guard 50; 1 damage Guard Tank 5; 2 hide Tank; 2 switch null; 40 mark label=end",
            lines,
        ])
    };
    for lines in [
        "0 path combat/Search",
        "0 set Guard key=in_combat value=true",
        "0 set Guard key=m_IsFighting value=true",
        "0 set Guard key=战斗中 value=true",
        "0 state Guard state=Combat",
        "0 rules decay_per_second=0",
    ] {
        assert_eq!(after_vanish(lines), ["stuck_in_combat 1-40"], "{lines}");
    }
    for lines in [
        "",
        "0 path combat/Search; 9 path Patrol",
        "0 rules decay_per_second=0; 9 reset Guard",
        "0 path OutOfCombat/Idle",
        "0 set Guard key=combatEnabled value=true",
        "0 set Guard key=可战斗 value=true",
        "0 rules decay_per_second=0; 1.5 switch null cause=evade",
    ] {
        assert_eq!(after_vanish(lines), NOTHING, "{lines}");
    }
}

#[test]
fn fighting_on_beyond_the_leash_is_found() {
    let out = repeat(0, 2000, 11, |n| format!("place Guard {}", n * 10));
    let spawn = "0 spawn Guard leash=45";
    assert_eq!(found_in(&[spawn, HATED, &out]), ["leash_ignored 10-20"]);
    assert_eq!(found_in(&[spawn, "0 path Chase", &out]), ["leash_ignored 10-20"]);
    assert_eq!([found_in(&[spawn, HATED, &out, "11 reset Guard"]), found_in(&[HATED, &out])], [NOTHING; 2]);
}

#[test]
fn resetting_and_engaging_over_and_over_is_a_loop() {
    for (reset, engage) in [
        ("reset Guard", "switch Tank"),
        ("reset Guard", "threat Tank 1"),
        ("switch null cause=reset", "switch Tank"),
    ] {
        let rounds = |step, count| {
            found_in(&[
                &repeat(0, step, count, |_| engage.into()),
                &repeat(2000, step, count, |_| reset.into()),
            ])
        };
        assert_eq!(rounds(3000, 5), ["reset_loop 2-12"], "{reset} {engage}");
        assert_eq!([rounds(3000, 3), rounds(15_000, 5)], [NOTHING; 2], "{reset} {engage}");
    }
}

#[test]
fn slow_swings_between_two_behaviours_are_thrash() {
    let swings = |leaves: [&str; 2]| repeat(0, 2000, 10, |n| format!("path {}", leaves[n as usize % 2]));
    assert_eq!(found_in(&[&swings(["Chase", "Flee"])]), ["tree_thrash 2-18"]);
    assert_eq!(
        found_in(&[
            "0 switch Tank; 0 damage Tank Guard 5; 10 damage Tank Guard 5",
            &swings(["Heal", "Cover"])
        ]),
        ["tree_thrash 2-18"]
    );

    let blows = repeat(1000, 4000, 5, |_| "damage Guard Tank 5".into());
    assert_eq!(found_in(&["0 switch Tank", &swings(["Attack", "Retreat"]), &blows]), NOTHING);
    assert_eq!(found_in(&["0 switch Tank", &swings(["Attack", "Chase"]), &shot_at()]), NOTHING);
    assert_eq!(found_in(&[&swings(["Walk", "Idle"]), LOGS_BLOWS]), NOTHING);
}

#[test]
fn steps_that_finished_are_no_thrash() {
    let steps = |status| repeat(0, 100, 20, |n| format!("path {} {status}", ["Aim", "Fire"][n as usize % 2]));
    assert_eq!(found_in(&[&steps("")]), ["tree_thrash 0.1-1.9"]);
    assert_eq!(found_in(&[&steps("status=success")]), NOTHING);
    assert_eq!(found_in(&[&steps(""), &repeat(50, 100, 20, |_| "damage Guard Tank 1".into())]), NOTHING);
    let nested =
        repeat(0, 100, 20, |n| format!("path {}", ["Goal", "Goal/Step status=success"][n as usize % 2]));
    assert_eq!(found_in(&[&nested]), NOTHING);
}

#[test]
fn one_who_is_hated_and_hit_needs_a_target_even_if_it_hits_back() {
    let lines = "3 switch null; 5 damage Guard Tank 5";
    assert_eq!(found_in(&[HATED, &shot_at(), lines]), ["unanswered 3-18.5"]);
    assert_eq!(
        found_in(&[
            HATED,
            &shot_at(),
            lines,
            "5 switch Tank",
            &repeat(6000, 3000, 5, |_| "damage Guard Tank 5".into())
        ]),
        NOTHING
    );
}
