//! The causes that are inferred, and those that are not.

use aggro_core::event::{Cause, Switch};
use aggro_core::{Event, Milli};

use crate::{imported, trace};

const ENGAGED: &str = "0 rules decay_per_second=4 forget_distance=35 taunt_duration=3
    0 threat owner=Guard source=Tank after=100
    0 threat owner=Guard source=Rogue after=90
    0 switch owner=Guard to=Tank\n";

fn switches(lines: &str) -> Vec<Switch> {
    imported(trace(lines))
        .pick(|_, event| if let Event::Switch(switch) = event { Some(switch.clone()) } else { None })
}

#[test]
fn a_cause_is_inferred_only_from_what_was_logged() {
    let cases = [
        ("4 taunt source=Rogue target=Guard", Some(Cause::Taunted)),
        ("4 death actor=Tank", Some(Cause::TargetDied)),
        ("3 death actor=Tank\n4 spawn actor=Tank", Some(Cause::TargetDied)),
        ("4 leave actor=Tank", Some(Cause::TargetLeft)),
        (
            "4 place actor=Tank position=[36,0]\n4 place actor=Guard position=[0,0]",
            Some(Cause::TargetOutOfRange),
        ),
        ("4 hide actor=Tank", Some(Cause::TargetHidden)),
        ("2 taunt source=Tank target=Guard", Some(Cause::TauntEnded)),
        (
            "1 taunt source=Rogue target=Guard duration=9\n2 taunt source=Tank target=Guard",
            Some(Cause::TauntEnded),
        ),
        ("4 threat owner=Guard source=Tank after=0", Some(Cause::ThreatGone)),
        ("5 reset actor=Guard", Some(Cause::Reset)),
        ("5 threat owner=Guard source=Rogue after=200", Some(Cause::Overtaken)),
        // Five seconds of decay may have taken the tank's 100 down to 80.
        ("5 threat owner=Guard source=Rogue after=81", Some(Cause::Overtaken)),
        ("5 threat owner=Guard source=Rogue after=80", None),
        // The rogue's own value has had as long to decay.
        ("4 mark label=nothing", None),
    ];
    for (lines, cause) in cases {
        let switch = switches(&format!("{ENGAGED}{lines}\n5 switch owner=Guard to=Rogue")).pop().unwrap();
        assert_eq!((switch.cause, switch.inferred), (cause, cause.is_some()), "{lines}");
    }
}

#[test]
fn with_no_threat_logged_a_switch_has_no_cause() {
    let causes: Vec<_> = switches("0 switch owner=Guard to=Tank\n1 switch owner=Guard to=Rogue")
        .iter()
        .map(|switch| switch.cause)
        .collect();
    assert_eq!(causes, [Some(Cause::Acquired), None]);
}

#[test]
fn a_logged_cause_stands() {
    let switch =
        switches(&format!("{ENGAGED} 1 death actor=Tank\n1 switch owner=Guard to=Rogue cause=TargetHidden"))
            .pop()
            .unwrap();
    assert_eq!((switch.cause, switch.inferred), (Some(Cause::TargetHidden), false));
}

#[test]
fn the_same_target_again_is_a_switch_only_in_a_new_life() {
    let again = |between: &str| switches(&format!("{ENGAGED}{between}\n5 switch owner=Guard to=Tank")).len();
    assert_eq!(
        [again(""), again("1 death actor=Tank"), again("1 death actor=Tank\n2 spawn actor=Tank")],
        [1, 1, 2]
    );
}

#[test]
fn no_cause_comes_from_a_rule_that_was_not_declared() {
    let (_, undeclared) = ENGAGED.split_once('\n').unwrap();
    let cases = [
        ("4 place actor=Tank position=[36,0]\n4 place actor=Guard position=[0,0]", None),
        (
            "0 rules forget_distance=null\n4 place actor=Tank position=[99,0]\n4 place actor=Guard position=[0,0]",
            None,
        ),
        ("2 taunt source=Tank target=Guard", None),
        ("2 taunt source=Tank target=Guard duration=3", Some(Cause::TauntEnded)),
        ("3 taunt source=Rogue target=Guard", None),
        ("4.5 taunt source=Rogue target=Guard", Some(Cause::Taunted)),
        ("0 rules taunt_forces=false\n5 taunt source=Rogue target=Guard duration=3", None),
        ("5 threat owner=Guard source=Rogue after=99", None),
        ("0 rules actor=Guard selector=highest_score\n5 threat owner=Guard source=Rogue after=200", None),
        ("4 aura source=Guard target=Rogue aura=stare fixate=true", Some(Cause::Fixated)),
        ("4 aura target=Tank aura=fear suppress=true", Some(Cause::TargetSuppressed)),
    ];
    for (lines, cause) in cases {
        let switch = switches(&format!("{undeclared}{lines}\n5 switch owner=Guard to=Rogue")).pop().unwrap();
        assert_eq!(switch.cause, cause, "{lines}");
    }
}

#[test]
fn a_mark_has_only_the_margin_that_was_declared() {
    let mark = |rules: &str| {
        let overtakes = "0 threat owner=Guard source=Rogue after=200\n0 switch owner=Guard to=Rogue";
        switches(&format!("{ENGAGED}{rules}\n{overtakes}")).pop().unwrap().comparison.unwrap().mark
    };
    assert_eq!([mark(""), mark("0 rules switch_threshold=5 switch_ratio=1.1")], [100, 115].map(Milli::whole));
}

#[test]
fn a_cause_in_the_games_own_words_is_kept_and_none_is_inferred() {
    let fight =
        imported(trace(&format!("{ENGAGED} 1 death actor=Tank\n1 switch owner=Guard to=Rogue cause=最近")));
    let last = fight.world.named("Guard").unwrap().last_switch().unwrap();
    assert_eq!(
        (last.own_cause.as_deref(), last.switch.cause, last.switch.inferred),
        (Some("最近"), None, false)
    );
}
