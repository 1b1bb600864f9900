//! What each kind of line does.

use aggro_core::event::ThreatReason;
use aggro_core::{Event, Milli};

use crate::{imported, trace};

#[test]
fn what_is_not_logged_stays_unknown() {
    let fight = imported(trace(
        "1 damage source=Tank target=Guard amount=40\n2 damage source=null target=Guard amount=1",
    ));
    let guard = fight.world.named("Guard").unwrap();
    assert_eq!(
        (guard.hp(), guard.position(), &guard.spec().team, guard.is_owner()),
        (None, None, &None, false)
    );
    assert_eq!(fight.names(), ["Tank", "Guard"]);
}

#[test]
fn a_logged_threat_holds_and_the_ledger_balances() {
    let fight = imported(trace(
        "0 threat owner=Guard source=Tank after=100
         5 threat owner=Guard source=Tank after=90.5 reason=damage before=80 delta=10.5
         50 mark label=later",
    ));
    let ledger = fight.pick(|_, event| match event {
        Event::Threat(change) => {
            Some(format!("{} {} {}", change.reason, change.ledger.before, change.ledger.after))
        }
        _ => None,
    });
    assert_eq!(ledger, ["logged 0 100", "damage 100 90.5"]);
    assert_eq!(fight.table("Guard"), [("Tank", Milli::from_thousandths(90_500))]);
}

#[test]
fn hit_points_follow_the_blows_unless_a_line_gives_them() {
    let fight = imported(trace(
        "0 spawn actor=Tank hp=100
         1 damage source=null target=Tank amount=30
         2 heal source=null target=Tank amount=50
         3 damage source=null target=Tank amount=12.5 hp=95
         4 damage source=null target=Tank amount=500",
    ));
    let blows = fight.pick(|_, event| match *event {
        Event::Damage { amount, hp, .. } | Event::Heal { amount, hp, .. } => Some((amount, hp?)),
        _ => None,
    });
    assert_eq!(blows, [(30, 70), (50, 100), (13, 95), (500, 0)]);
    assert!(!fight.world.named("Tank").unwrap().is_dead());
    assert_eq!(fight.summary.warnings, [""; 0]);
    let further = fight.pick(|_, event| match event {
        Event::Foreign { kind: None, fields } => Some(fields.to_string()),
        _ => None,
    });
    assert_eq!(further, [r#"{"logged_amount":12.5}"#]);
}

const ENGAGED: &str = "0 threat owner=Guard source=Tank after=10
    0 threat owner=Guard source=Rogue after=50
    0 switch owner=Guard to=Rogue\n";

#[test]
fn a_corpse_leaves_the_table_but_stays_the_target() {
    let fight = imported(trace(&format!("{ENGAGED} 1 death actor=Rogue")));
    assert_eq!(
        (fight.table("Guard"), fight.target("Guard")),
        (vec![("Tank", Milli::whole(10))], Some("Rogue"))
    );
}

#[test]
fn an_owner_that_is_done_loses_its_table_and_its_target() {
    for end in [
        "death actor=Guard",
        "leave actor=Guard",
        "reset actor=Guard",
        "spawn actor=Guard",
        "flow state=result",
    ] {
        let fight = imported(trace(&format!("{ENGAGED} 1 {end}")));
        assert_eq!((fight.table("Guard"), fight.target("Guard")), (vec![], None), "{end}");
    }
}

#[test]
fn what_the_game_logs_of_a_death_is_not_added_again() {
    let fight = imported(trace(&format!(
        "{ENGAGED} 1 death actor=Guard
         1 threat owner=Guard source=Tank after=0
         1 switch owner=Guard to=null"
    )));
    let last_tick = fight.pick(|tick, event| match event {
        Event::Threat(change) if tick.0 > 0 => Some(change.reason.as_str()),
        Event::Switch(_) if tick.0 > 0 => Some("switch"),
        _ => None,
    });
    assert_eq!(last_tick, [ThreatReason::Logged.as_str(), "switch", ThreatReason::Reset.as_str()]);
}

#[test]
fn ids_are_given_names_and_a_pooled_id_can_change_its_own() {
    let fight = imported(trace(
        "0 spawn actor=17 name=Wolf team=wild
         0 spawn actor=18 name=Wolf
         1 switch owner=17 to=18
         2 spawn actor=17
         2 switch owner=Wolf to=Tank
         3 spawn actor=18 name=Bear
         3 switch owner=18 to=17",
    ));
    assert_eq!(fight.names(), ["Wolf", "Wolf #18", "Tank", "Bear"]);
    assert_eq!((fight.target("Wolf"), fight.target("Bear")), (Some("Tank"), Some("Wolf")));
    assert_eq!(fight.world.named("Wolf").unwrap().spec().team, Some("wild".into()));
    assert!(!fight.world.named("Wolf #18").unwrap().is_present());
}

#[test]
fn despawned_actors_give_up_their_slots_unless_one_is_still_a_target() {
    let waves = |first: &str| {
        let wave = |number| {
            format!("{number} spawn actor={number} name=Imp{number}\n{number}.5 despawn actor={number}\n")
        };
        imported(trace(&format!("{first}\n{}", (1..40).map(wave).collect::<String>())))
    };
    assert_eq!(waves("").names(), ["Imp39"]);
    assert_eq!(waves("0 switch owner=Guard to=Ghost\n0 despawn actor=Ghost").target("Guard"), Some("Ghost"));
}

#[test]
fn names_that_look_alike_are_two_actors_and_a_warning() {
    let fight = imported(trace("0 taunt source=Tank target=tank"));
    assert_eq!(
        fight.summary.warnings,
        ["`Tank` and `tank` differ only in letter case or spaces, and were taken for two actors"]
    );
    let fight = imported(trace("0 taunt source=Zoë target=Zoe\u{308}"));
    assert!(fight.summary.warnings[0].contains("how accents are stored"));
}

#[test]
fn unknown_kinds_fields_and_words_are_kept() {
    let fight = imported(trace(
        r#"0 emote actor=Guard text=Halt
           0 cast actor=Guard spell=12
           0 threat owner=Guard source=Tank after=1 reason=proximity crit={"by":2}"#,
    ));
    let kept = fight.pick(|_, event| match event {
        Event::Foreign { kind, fields } => Some(format!("{} {fields}", kind.as_deref().unwrap_or("+"))),
        _ => None,
    });
    let expected = [
        r#"emote {"actor":"Guard","text":"Halt"}"#,
        r#"cast {"actor":"Guard","spell":12}"#,
        r#"+ {"logged_reason":"proximity","crit":{"by":2}}"#,
    ];
    assert_eq!(kept, expected);
}

#[test]
fn a_kind_that_looks_like_a_slip_is_warned_of() {
    let fight = imported(trace("0 damgae\n0 damgae\n0 ｈｅａｌ\n0 emote\n0 command\n0 threat_table"));
    let warning = |(kind, meant)| {
        format!("the kind `{kind}` is unknown, so its lines are only shown; did you mean `{meant}`?")
    };
    assert_eq!(fight.summary.warnings, [("damgae", "damage"), ("ｈｅａｌ", "heal")].map(warning));
}

#[test]
fn each_life_keeps_the_id_that_the_game_has_for_it() {
    let fight = imported(trace(
        "0 spawn actor=41 name=Troll
         1 spawn actor=Troll
         2 spawn actor=41 name=Ogre
         3 spawn actor=Troll
         4 spawn actor=7
         5 spawn actor=Wolf game_id=9",
    ));
    let ids = fight.pick(|_, event| match event {
        Event::Spawn { spec, .. } => Some(spec.game_id.as_deref().unwrap_or("none").to_owned()),
        _ => None,
    });
    assert_eq!(ids, ["41", "41", "41", "none", "none", "9"]);
}
