//! Threat that its causes do not explain, each fault beside its near miss. The games declare nothing.

use super::{NOTHING, found, found_in, repeat, trace};

/// Tank deals 100 a second from 0 to 4 s, and earns as much.
fn steady() -> String {
    repeat(0, 1000, 5, |_| "damage Tank Guard 100".into())
        + &repeat(0, 1000, 5, |n| format!("threat Tank {}", 100 + n * 100))
        + "0 switch Tank"
}

fn after_steady(lines: &str) -> Vec<String> {
    found_in(&[&steady(), lines])
}

#[test]
fn a_deed_that_is_counted_twice_is_found() {
    assert_eq!(
        after_steady("5 damage Tank Guard 80; 5 threat Tank 580; 5 threat Tank 660"),
        ["excess_threat 5-5"]
    );
    assert_eq!(after_steady("5 damage Tank Guard 80; 5 threat Tank 660"), ["excess_threat 5-5"]);
    assert_eq!(after_steady("5 threat Tank 660; 5 damage Tank Guard 80"), ["excess_threat 5-5"]);
    assert_eq!(
        after_steady("5 heal Monk Tank 90; 5 threat Monk 45; 5 threat Monk 90"),
        ["excess_threat 5-5"]
    );
}

#[test]
fn more_threat_for_another_reason_is_no_fault() {
    for lines in [
        "5 damage Tank Guard 80; 5 damage Tank Guard 80; 5 threat Tank 580; 5 threat Tank 660",
        "5 damage Tank Guard 80; 5 threat Tank 580; 5 threat Tank 660 reason=adjustment",
        "5 damage Tank Guard 80; 5 taunt Tank; 5 threat Tank 660",
        "5 damage Tank Guard 80 label=Slam; 5 threat Tank 640",
        "4.5 stance Tank; 5 damage Tank Guard 80; 5 threat Tank 660",
        "4.5 aura Tank Tank aura=defend; 5 damage Tank Guard 80; 5 threat Tank 660",
        "5 threat Rogue 10; 5 damage Rogue Guard 10; 5 threat Rogue 20",
        "5 threat Tank 540; 5.01 damage Tank Guard 40; 6 threat Tank 620; 6.01 damage Tank Guard 80",
    ] {
        assert_eq!(after_steady(lines), NOTHING, "{lines}");
    }
    let slams = repeat(5000, 1000, 3, |_| "damage Tank Guard 80 label=Slam".into());
    assert_eq!(
        after_steady(&(slams + &repeat(5000, 1000, 3, |n| format!("threat Tank {}", 660 + n * 160)))),
        NOTHING
    );
}

#[test]
fn one_hit_is_enough_where_every_factor_is_declared() {
    let hit =
        |threat| found(&trace(&format!("1 damage Tank Guard 10; 1 threat Tank {threat}; 1 switch Tank")));
    assert_eq!([hit(20), hit(15), hit(10)], [vec!["excess_threat 1-1"], vec!["excess_threat 1-1"], vec![]]);
}

#[test]
fn threat_that_goes_to_another_is_misplaced() {
    assert_eq!(after_steady("5 damage Pet Guard 60; 5 threat Hunter 60"), ["misplaced_threat 5-5"]);
    assert_eq!(after_steady("5 heal Monk Tank 200; 5 threat Tank 600"), ["misplaced_threat 5-5"]);
    assert_eq!(after_steady("5 damage Pet Guard 60; 5 threat Pet 60; 5 threat Hunter 60"), NOTHING);
    assert_eq!(after_steady("5 damage Pet Guard 10; 5 threat Hunter 10"), NOTHING);
}

#[test]
fn a_redirect_holds_for_its_time_and_no_longer() {
    let shot = |at, line| {
        after_steady(&format!(
            "4.5 transfer Hunter Tank duration=2; {at} damage Hunter Guard 70; {at} threat {line}"
        ))
    };
    assert_eq!([shot(5, "Tank 570"), shot(7, "Hunter 70")], [NOTHING; 2]);
    assert_eq!(
        [shot(5, "Hunter 70"), shot(7, "Tank 570")],
        [["misplaced_threat 5-5"], ["misplaced_threat 7-7"]]
    );
}

#[test]
fn threat_ends_with_a_death_or_a_reset() {
    for ending in
        ["5 death Tank; 5 switch null; 7 spawn Tank", "5 reset Guard", "5 death Guard; 7 spawn Guard"]
    {
        let back = |lines| after_steady(&format!("{ending}; {lines}; 8 switch Tank"));
        assert_eq!(back("8 damage Tank Guard 30; 8 threat Tank 530"), ["threat_survives 8-8"], "{ending}");
        assert_eq!(back("8 threat Tank 510 reason=sight"), ["threat_survives 8-8"], "{ending}");
        assert_eq!(back("8 damage Tank Guard 30; 8 threat Tank 30"), NOTHING, "{ending}");
        assert_eq!(back("8 damage Tank Guard 500; 8 threat Tank 500"), NOTHING, "{ending}");
        assert_eq!(back("8 taunt Tank; 8 threat Tank 500"), NOTHING, "{ending}");
    }
    let dead = |lines| after_steady(&format!("5 death Tank; 5 switch null; {lines}"));
    assert_eq!(dead("9 threat Tank 500"), ["threat_survives 9-9"]);
    assert_eq!([dead("5.5 threat Tank 500"), dead("9 damage Tank Guard 9; 9 threat Tank 9")], [NOTHING; 2]);
}

#[test]
fn threat_below_zero_or_past_its_type_is_found() {
    let change = |from, lines: &str| found_in(&[&format!("0 threat Tank {from}"), lines]);
    assert_eq!(change(50_u64, "1 threat Tank -30"), ["negative_threat 1-1"]);
    assert_eq!([change(50, "1 threat Tank 0"), change(50, "1 threat Tank -0.01")], [NOTHING; 2]);
    for (from, to) in
        [(65_000, "464"), (32_500, "-32036"), (2_147_483_000, "-2147483296"), (21_474_500, "-21474172")]
    {
        assert_eq!(
            change(from, &format!("1 damage Tank Guard 1000; 1 threat Tank {to}")),
            ["threat_wraps 1-1"]
        );
    }
    assert_eq!(
        [change(50, "1 threat Tank 4294967246"), change(50, "1 threat Tank NaN")],
        [["threat_wraps 1-1"]; 2]
    );
    assert_eq!([change(65_000, "1 threat Tank 32500"), change(50, "1 threat Tank 65000")], [NOTHING; 2]);
}
