//! The faults that a fight under aggro's own rules can have, each beside its near miss.

use std::ops::ControlFlow;

use aggro_core::Milli;
use aggro_replayer::diagnose::{Checker, Code, Cure, Limits, ScanError, check, find_cures};
use aggro_replayer::timeline::Timeline;

use super::{NOTHING, fight, findings, found, repeat, script};

const SEESAW: &str = "0 Tank damage Guard amount=20; 0.5 Rogue damage Guard amount=40 every=1; 1 Tank damage Guard amount=40 every=1";
const PULL: &str = "0 Tank damage Guard amount=500";

fn with_tree(nodes: &str, lines: &str, sets: &[&str]) -> Timeline {
    let tree =
        format!(r#"trees = ['<root BTCPP_format="4"><BehaviorTree ID="own">{nodes}</BehaviorTree></root>']"#);
    fight(&format!("{tree}\n{}", script(lines)), &[&["actors.Guard.tree=own"], sets].concat())
}

fn cure(timeline: &Timeline) -> Cure {
    let mut report = check(timeline, &Limits::default(), ()).unwrap();
    find_cures(timeline, &Limits::default(), &mut report);
    report.findings[0].cure.clone().unwrap()
}

#[test]
fn a_target_that_goes_back_and_forth_is_flapping() {
    assert_eq!(found(&fight(&script(SEESAW), &["threat.switch_threshold=0"])), ["flapping 0.5-20"]);
    assert_eq!(found(&fight(&script(SEESAW), &[])), NOTHING);
}

#[test]
fn tanks_that_swap_by_taunts_are_not_flapping() {
    let swaps = script("0 Tank taunt Guard every=1; 0.5 Rogue taunt Guard every=1");
    assert_eq!(found(&fight(&swaps, &[])), NOTHING);
}

#[test]
fn the_cure_is_the_smallest_value_that_works() {
    let rolled = script(
        "0 Tank damage Guard amount=[10,50] every=0.5; 0.25 Rogue damage Guard amount=[10,50] every=0.5",
    );
    for setting in ["threat.switch_threshold", "actors.Guard.threat.switch_threshold"] {
        let under = |value: i64| fight(&rolled, &[&format!("{setting}={value}")]);
        let smallest = (0..).find(|&value| findings(&under(value)).is_empty()).unwrap();
        let cure = cure(&under(0));
        assert_eq!(
            (cure.setting.as_str(), cure.value, cure.smallest),
            (setting, Milli::whole(smallest), true)
        );
    }
}

#[test]
fn the_cure_for_the_nearest_selector_is_a_distance() {
    let dance = repeat(500, 500, 20, |n| format!("Rogue place position=[{},0]", [0.5, 1.5][n as usize % 2]));
    let sets = ["actors.Guard.selector=nearest", "threat.switch_distance=0.1"];
    let cure = cure(&fight(&script(&format!("{dance} {PULL}; 0 Rogue damage Guard amount=500")), &sets));
    assert_eq!((cure.setting.as_str(), cure.value), ("threat.switch_distance", "0.6".parse().unwrap()));
}

#[test]
fn a_tree_that_attacks_before_it_flinches_is_inverted() {
    let attack = "<ReactiveSequence><HasTarget/><Attack/></ReactiveSequence>";
    let hit = "<ReactiveSequence><IsHit/><Flinch/></ReactiveSequence>";
    let under = |branches: &[&str], lines| {
        found(&with_tree(&format!("<ReactiveFallback>{}</ReactiveFallback>", branches.concat()), lines, &[]))
    };
    assert_eq!(under(&[attack, hit], PULL), ["priority_inverted 0-0.2"]);
    assert_eq!(under(&[hit, attack], PULL), NOTHING);
    assert_eq!(under(&[attack], PULL), NOTHING);
    assert_eq!(under(&[attack], "1 Tank control Guard duration=2"), ["priority_inverted 1-3"]);
}

#[test]
fn a_fallback_that_never_asks_again_acts_while_dead() {
    let under = |tag| {
        let nodes = format!("<{tag}><ReactiveSequence><IsDead/><Die/></ReactiveSequence><Patrol/></{tag}>");
        found(&with_tree(&nodes, "5 Guard kill", &[]))
    };
    assert_eq!(under("Fallback"), ["priority_inverted 5-20"]);
    assert_eq!(under("ReactiveFallback"), NOTHING);
}

#[test]
fn a_chase_that_goes_nowhere_is_stuck() {
    let sniped = script("0 Tank place position=[20,0]; 1 Tank damage Guard amount=50 every=1");
    assert_eq!(found(&fight(&sniped, &["actors.Guard.speed=0"])), ["stuck 1.2-20"]);
    assert_eq!(found(&fight(&sniped, &["actors.Guard.speed=0.1"])), NOTHING);
}

#[test]
fn a_host_leaf_that_is_never_answered_is_stuck() {
    let roar = r#"<Host name="roar"/>"#;
    assert_eq!(found(&with_tree(roar, PULL, &[])), ["stuck 0-20"]);
    assert_eq!(
        found(&with_tree(roar, r#"9 Guard answer leaf="roar" status="success" every=9"#, &[])),
        NOTHING
    );
    assert_eq!(found(&with_tree(&format!(r#"<Timeout msec="60000">{roar}</Timeout>"#), PULL, &[])), NOTHING);
    assert_eq!(found(&with_tree(roar, r#"4 - flow state="paused"; 16 - flow state="battle""#, &[])), NOTHING);
}

#[test]
fn a_tree_that_keeps_changing_its_mind_thrashes() {
    let hops =
        |step| repeat(1000, step, 12, |n| format!("Tank place position=[{},0]", [9, 0][n as usize % 2]));
    assert_eq!(found(&fight(&script(&format!("{} {PULL}", hops(100))), &[])), ["tree_thrash 1-2.1"]);
    assert_eq!(found(&fight(&script(&format!("{} {PULL}", hops(500))), &[])), NOTHING);
}

#[test]
fn keeping_up_with_a_walking_target_is_no_thrash() {
    let flight = script(&format!("{PULL}; 1 Tank move position=[30,0]"));
    assert_eq!(found(&fight(&flight, &["actors.Guard.speed=12", "actors.Tank.speed=6"])), NOTHING);
}

#[test]
fn flinch_after_flinch_is_a_stun_lock() {
    let flurry = script("0 Tank damage Guard amount=5 every=0.25 until=8");
    assert_eq!(found(&fight(&flurry, &["actors.Guard.flinch_cooldown=0"])), ["stun_locked 0-8.2"]);
    assert_eq!(found(&fight(&flurry, &[])), NOTHING);
}

#[test]
fn a_chain_of_stuns_is_a_lock_and_one_long_stun_is_not() {
    assert_eq!(
        found(&fight(&script("1 Tank control Guard duration=2 every=2 until=7"), &[])),
        ["stun_locked 1-9"]
    );
    assert_eq!(
        found(&fight(
            &script("1 Tank control Guard duration=8; 0.9 Tank damage Guard amount=5 every=1"),
            &[]
        )),
        NOTHING
    );
}

#[test]
fn hits_from_beyond_the_forget_distance_go_unanswered() {
    let sniping = |distance, until| {
        script(&format!(
            "0 Rogue place position=[{distance},0]; 1 Rogue damage Guard amount=50 every=1 until={until}"
        ))
    };
    let findings = findings(&fight(&sniping(40, 10), &[]));
    assert_eq!(findings.len(), 1);
    assert_eq!(
        findings[0].message,
        "Guard took 10 hits for 500 in 9s, and no target. Rogue was 40 m away, beyond the forget_distance of 35 m."
    );
    assert_eq!(found(&fight(&sniping(35, 10), &[])), NOTHING);
    assert_eq!(found(&fight(&sniping(40, 4), &[])), NOTHING);
}

#[test]
fn a_chase_that_never_closes_in_is_endless() {
    let kiting = script(
        "0 Tank place position=[10,0]; 0 Tank move position=[900,0]; 0 Tank damage Guard amount=50 every=1",
    );
    assert_eq!(found(&fight(&kiting, &["actors.Guard.flinch=0"])), ["endless_chase 0-20"]);
    assert_eq!(found(&fight(&kiting, &["actors.Guard.flinch=0", "actors.Guard.speed=3.2"])), NOTHING);
}

#[test]
fn a_tree_with_no_branch_for_a_far_target_is_idle() {
    let attack = "<ReactiveSequence><HasTarget/><InRange/><Attack/></ReactiveSequence>";
    let at = |x| found(&with_tree(attack, &format!("0 Tank place position=[{x},0]; {PULL}"), &[]));
    assert_eq!([at(9), at(1)], [vec!["idle_with_target 0.2-20"], vec![]]);
}

#[test]
fn a_sniper_beyond_the_leash_makes_a_loop() {
    let sniping =
        |x| script(&format!("0 Tank place position=[{x},0]; 0 Tank damage Guard amount=50 every=0.5"));
    let codes = |x| {
        findings(&fight(&sniping(x), &["actors.Guard.leash=4", "actors.Guard.flinch=0"]))
            .iter()
            .map(|it| it.code)
            .collect::<Vec<_>>()
    };
    assert_eq!([codes(20), codes(5)], [vec![Code::ResetLoop], vec![]]);
}

#[test]
fn a_taunt_that_holds_the_target_and_not_the_attacks_is_ignored() {
    let bite = |whom| {
        format!(r#"<ReactiveFallback><Cast skill="attack" who="{whom}"/><AlwaysSuccess/></ReactiveFallback>"#)
    };
    let lines = format!("{PULL}; 5 Tank taunt Guard duration=6");
    assert_eq!(found(&with_tree(&bite("Rogue"), &lines, &[])), ["taunt_ignored 5-10.5"]);
    assert_eq!(found(&with_tree(&bite("target"), &lines, &[])), NOTHING);
}

#[test]
fn a_scripted_blow_under_a_stun_is_found() {
    let blow = |at| {
        found(&fight(
            &script(&format!("1 Tank control Guard duration=4; {at} Guard damage Tank amount=5")),
            &[],
        ))
    };
    assert_eq!([blow(3), blow(5)], [vec!["acts_while_stunned 3-3"], vec![]]);
}

#[test]
fn limits_can_be_moved_and_codes_allowed() {
    let timeline = with_tree(r#"<Host name="roar"/>"#, PULL, &[]);
    let count = |change: &dyn Fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        check(&timeline, &limits, ()).unwrap().findings.len()
    };
    assert_eq!(count(&|limits| limits.set("stuck_time", "25").unwrap()), 0);
    assert_eq!(count(&|limits| limits.allow(Code::Stuck, None)), 0);
    assert_eq!(count(&|limits| limits.allow(Code::Stuck, Some("Guard"))), 0);
    assert_eq!(count(&|limits| limits.allow(Code::Stuck, Some("G?a*"))), 0);
    assert_eq!(count(&|limits| limits.allow(Code::Stuck, Some("Tank"))), 1);
}

#[test]
fn a_check_can_be_stopped_or_fed_by_hand() {
    let timeline = fight(&script(SEESAW), &["threat.switch_threshold=0"]);
    assert!(matches!(
        check(&timeline, &Limits::default(), |_| ControlFlow::Break(())),
        Err(ScanError::Cancelled)
    ));

    let mut cursor = timeline.cursor(..).unwrap();
    let mut checker = Checker::new(&timeline, cursor.world(), &Limits::default());
    while let Some(item) = cursor.next().unwrap() {
        checker.feed(&item).unwrap();
    }
    assert_eq!(checker.findings(timeline.last_tick())[0].to_string(), findings(&timeline)[0].to_string());
}
