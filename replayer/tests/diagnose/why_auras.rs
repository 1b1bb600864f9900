//! `why` under the rules of encounters: auras, redirects, fixates and picks.

use std::collections::BTreeSet;

use aggro_core::event::Cause;
use aggro_replayer::diagnose::{Explanation, explain};

use super::{fight, script};

const OPENING: &str = "0 Tank damage Guard amount=400; 0 Rogue damage Guard amount=100";
const DEFINITIONS: &str = r#"
[auras]
gaze = { duration = 4, fixate = true }
charm = { duration = 4, team = "keep" }
sheep = { suppress = true }
stance = { threat_factor = 1.43 }
salvation = { threat_factor = 0.7 }
misdirection = { duration = 4, redirect = 0.6 }
[picks.second]
within = 5
skip = 1
"#;

/// Explains Guard, and why its target is not Tank.
#[track_caller]
fn why(lines: &str, at: &str) -> Explanation {
    let mut timeline = fight(&(script(&format!("{OPENING}; {lines}")) + DEFINITIONS), &[]);
    let tick = timeline.tick_rate().tick_at(at.parse().unwrap());
    explain(&mut timeline, tick, "Guard", Some("Tank")).unwrap()
}

#[test]
fn every_cause_that_an_aura_has_is_explained() {
    let mut seen = BTreeSet::new();
    for (lines, at) in [
        (r#"1 Guard aura Rogue aura="gaze"; 1.5 Tank taunt Guard"#, "2"),
        (r#"1 Guard aura Rogue aura="gaze""#, "5"),
        (r#"1 Guard aura Tank aura="charm""#, "2"),
        (r#"1 Guard aura Tank aura="sheep""#, "2"),
    ] {
        let explanation = why(lines, at);
        let cause = explanation.cause.unwrap();
        insta::assert_snapshot!(cause.as_str(), explanation, lines);
        seen.insert(cause);
    }
    assert_eq!(seen, Cause::ALL.iter().copied().filter(|&cause| cause > Cause::Overtaken).collect());
}

#[test]
fn a_fixate_on_one_who_cannot_be_chosen_waits() {
    let waiting = why(r#"1 Guard aura Rogue aura="gaze"; 2 Rogue hide"#, "3");
    assert_eq!(waiting.reasons[2], "Its fixate on Rogue, until 5s, waits, because Rogue cannot be chosen.");
}

#[test]
fn threat_under_auras_is_given_with_its_arithmetic_and_its_redirects() {
    let lines = r#"1 Tank aura aura="stance"; 1 Tank aura aura="salvation"; 1 Tank damage Guard amount=100 label="Sword";
        1 Rogue aura Tank aura="misdirection"; 2 Rogue damage Guard amount=700"#;
    let table = why(lines, "2").contenders;
    assert!(table[0].auras.contains(&"420 of it came by Rogue's misdirection.".to_owned()), "{table:?}");
    assert_eq!(table[1].auras, ["60% of its new threat goes to Tank by misdirection until 5s."]);

    let table = why(lines, "1").contenders;
    assert_eq!(table[0].auras, ["At 1s: Sword 100 × stance 1.43 × salvation 0.7 = 100.1."]);
}

#[test]
fn a_pick_is_shown_with_what_became_of_each_candidate() {
    let lines = r#"0 Mage spawn team="party" position=[9,0]; 1 Mage damage Guard amount=200; 2 Guard damage @second amount=5"#;
    let pick = why(lines, "3").pick.unwrap();
    assert!(pick.message.starts_with("At 2s Guard's @second picked Rogue by highest_threat"), "{pick:?}");
    let notes: Vec<_> =
        pick.candidates.iter().map(|it| format!("{}: {}", it.candidate.actor, it.note)).collect();
    assert_eq!(
        notes,
        ["Rogue: picked", "Tank: skipped: among the first 1 by highest_threat", "Mage: farther than 5 m"]
    );
}

#[test]
fn a_cut_takes_its_share_of_what_was_redirected() {
    let lines = r#"1 Rogue aura Tank aura="misdirection"; 2 Rogue damage Guard amount=700;
        3 Tank scale_threat Guard factor=0.1; 4 Tank damage Guard amount=900"#;
    let table = why(lines, "4").contenders;
    assert_eq!(table[0].auras, ["420 came to it, before its losses, by Rogue's misdirection."]);
}

#[test]
fn the_end_of_the_fight_is_not_given_for_an_earlier_reset() {
    let commands =
        script(r#"0 Tank damage Guard amount=400; 0 Tank place position=[20,0]; 15 - flow state="result""#);
    let mut timeline = fight(&commands, &["actors.Guard.leash=5"]);
    let last = timeline.last_tick();
    let why = explain(&mut timeline, last, "Guard", None).unwrap();
    assert!(why.reasons[0].ends_with("Guard dropped Tank: Guard was reset."), "{why}");
}
