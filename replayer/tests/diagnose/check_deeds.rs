//! Deeds that should be impossible, each beside its near miss. The games declare nothing.

use super::{NOTHING, found_in, repeat};

const FIGHT: &str = "0 spawn Guard team=keep; 0 spawn Cook team=keep; 0 spawn Tank team=party; 0 switch Tank";

#[test]
fn blows_under_a_stun_are_found_whatever_they_are_called() {
    for stun in ["2 control 5", "2 aura Tank Guard aura=sheep stun=true duration=5"] {
        for label in ["", "label=Melee", "label=蛰"] {
            let blows = |start| repeat(start, 1000, 3, |_| format!("damage Guard Tank 9 {label}"));
            assert_eq!(
                found_in(&[FIGHT, stun, &blows(0), &blows(3000)]),
                ["acts_while_stunned 3-5"],
                "{stun} {label}"
            );
            assert_eq!(found_in(&[FIGHT, stun, &blows(0), &blows(7000)]), NOTHING, "{stun} {label}");
        }
    }
    assert_eq!(found_in(&[FIGHT, "2 control 5; 3 cast Bolt"]), ["acts_while_stunned 3-3"]);
}

#[test]
fn what_was_begun_before_a_stun_may_land_under_it() {
    for lines in [
        "2.5 damage Guard Tank 9",
        "4 damage Guard Tank 9 periodic=true",
        "0 damage Guard Tank 9 label=Claw; 4 damage Guard Tank 3 label=Rend",
        "1 cast Meteor; 4 damage Guard Tank 9 label=Meteor",
    ] {
        assert_eq!(found_in(&[FIGHT, "2 control 5", lines]), NOTHING, "{lines}");
    }
    let dispelled = "2 aura Tank Guard aura=sheep stun=true duration=9; 3 dispel Tank Guard aura=sheep";
    assert_eq!(found_in(&[FIGHT, dispelled, "5 damage Guard Tank 9"]), NOTHING);
}

#[test]
fn a_cast_inside_its_cooldown_is_found() {
    let again = |lines| found_in(&["1 cast Quake cooldown=10 cast_time=1", lines]);
    assert_eq!(again("4 cast Quake"), ["cooldown_ignored 4-4"]);
    for lines in [
        "10.9 cast Quake",
        "4 cast Stomp",
        "1 cast Quake target=Tank",
        "3 reset Guard; 4 cast Quake",
        "3 death Guard; 3.5 spawn Guard; 4 cast Quake",
        "1.5 cast_interrupted Guard skill=Quake reason=hit; 4 cast Quake",
    ] {
        assert_eq!(again(lines), NOTHING, "{lines}");
    }
}

#[test]
fn an_ally_or_oneself_as_the_target_is_found() {
    let decides = "0 threat Tank 50";
    assert_eq!(found_in(&[FIGHT, "3 threat Cook 90; 3 switch Cook"]), ["friendly_target 3-20"]);
    assert_eq!(found_in(&["3 threat Guard 90; 3 switch Guard; 6 switch null"]), ["friendly_target 3-6"]);
    assert_eq!(found_in(&[FIGHT, decides, "3 switch Cook; 8 switch Tank"]), ["friendly_target 3-8"]);
    let swings = |count| {
        "3 switch Cook; 8 switch Tank;".to_owned()
            + &repeat(3000, 1000, count, |_| "damage Guard Cook 5".into())
    };
    assert_eq!(
        [found_in(&[FIGHT, &swings(4)]), found_in(&[FIGHT, &swings(1)])],
        [vec!["friendly_target 3-8"], vec![]]
    );
    assert_eq!(
        found_in(&["0 spawn Hunter; 0 spawn Guard master=Hunter; 2 damage Guard Hunter 5"]),
        ["friendly_target 2-2"]
    );
}

#[test]
fn a_healer_or_the_charmed_may_target_a_friend() {
    assert_eq!(
        found_in(&[FIGHT, "0 path Idle; 3 switch Cook; 4 heal Guard Cook 30; 8 switch null"]),
        NOTHING
    );
    let charmed =
        "3 aura Tank Guard aura=charm team=party duration=5; 3 threat Cook 9; 3 switch Cook; 8 switch Tank";
    assert_eq!(found_in(&[FIGHT, charmed]), NOTHING);
}

#[test]
fn a_tick_of_poison_does_not_show_a_taunt_to_be_ignored() {
    let during = |blow| found_in(&["0 switch Tank; 0 damage Guard Tank 50 label=Claw; 1 taunt Rogue", blow]);
    assert_eq!(during("3 damage Guard Tank 50 label=Claw"), ["taunt_ignored 1-4"]);
    for blow in [
        "3 damage Guard Tank 5 label=Rot",
        "3 damage Guard Tank 5 periodic=true",
        "3.5 switch Rogue; 3.5 damage Guard Rogue 50",
    ] {
        assert_eq!(during(blow), NOTHING, "{blow}");
    }
}

#[test]
fn a_taunt_that_moves_the_target_and_not_the_blows_is_ignored() {
    let blows = |victim| repeat(2500, 1000, 3, |_| format!("damage Guard {victim} 9"));
    let taunt = "0 switch Tank; 1 taunt Rogue duration=5; 1 switch Rogue";
    assert_eq!(
        [found_in(&[taunt, &blows("Tank")]), found_in(&[taunt, &blows("Rogue")])],
        [vec!["taunt_ignored 1-4.5"], vec![]]
    );
}

#[test]
fn a_begin_cast_has_no_cooldown_and_a_stun_stops_it() {
    let commands = super::script(
        r#"0 Guard cast Tank skill="bolt"; 2 Guard begin_cast skill="bolt" duration=0.2;
        3 Tank aura Guard aura="daze"; 4 Guard begin_cast skill="bolt" duration=0.2"#,
    );
    let rest = "skills.bolt.cooldown = 10\nauras.daze = { stun = true, duration = 3 }";
    assert_eq!(
        super::found(&super::fight(&(commands + rest), &[r#"actors.Guard.skills=["bolt"]"#])),
        NOTHING
    );
}
