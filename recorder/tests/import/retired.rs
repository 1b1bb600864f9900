//! Actors that are long dead give up their slots, and lose nothing by it.

use aggro_core::{Event, Milli, Tick};
use aggro_recorder::import::limits::KEPT_DEPARTED;

use crate::{Imported, imported, trace};

const OGRE: &str = "0 spawn actor=7 name=Ogre team=wild hp=50 position=[3,4]
    0 rules actor=7 threat_factor=3
    0 set actor=7 key=mood value=cross
    0 path actor=7 path=root/smash
    0 threat owner=7 source=Tank after=5
    0 switch owner=7 to=Tank
    0.5 death actor=7";

/// A new wolf fights and dies on each of 600 seconds, between these lines.
fn around_wolves(before: &str, after: &str) -> Imported {
    let wolf =
        |n| format!("{n} spawn actor=Wolf{n}\n{n} switch owner=Wolf{n} to=Tank\n{n}.5 death actor=Wolf{n}\n");
    imported(trace(&format!("{before}\n{}{after}", (1..=600).map(wolf).collect::<String>())))
}

#[test]
fn the_world_keeps_only_the_latest_of_the_dead() {
    let fight = around_wolves(OGRE, "");
    assert_eq!((fight.summary.actors, fight.names().len()), (602, KEPT_DEPARTED + 2));
    assert!(fight.world.named("Ogre").is_none() && fight.world.named("Wolf345").unwrap().is_dead());
}

#[test]
fn one_that_is_mentioned_again_is_as_it_was() {
    for mention in ["7", "Ogre"] {
        // The tree that it is on has been replaced by a larger one, twice.
        let growth = "601 path actor=Tank path=root/a\n602 path actor=Tank path=root/b\n603 path actor=Tank path=root/c";
        let fight = around_wolves(OGRE, &format!("{growth}\n700 switch owner=Tank to={mention}"));
        let (ogre, never_retired) = (fight.world.named("Ogre").unwrap(), imported(trace(OGRE)).world);
        let original = never_retired.named("Ogre").unwrap();
        assert_eq!((fight.summary.actors, fight.target("Tank")), (602, Some("Ogre")));
        assert!(ogre.is_dead() && ogre.is_owner());
        assert_eq!((ogre.spawned(), ogre.life_changed(), ogre.hp()), (Tick(0), Tick(500), Some(0)));
        assert_eq!((ogre.spec(), ogre.keys()), (original.spec(), original.keys()));
        assert_eq!((ogre.position(), ogre.tree()), (original.position(), original.tree()));
        assert_eq!(fight.world.tree(ogre.tree().unwrap().tree).nodes().len(), 2);
        assert_eq!(ogre.last_switch().unwrap().from, Some("Tank".into()));
        assert_eq!(fight.world.table(ogre).departures(), never_retired.table(original).departures());
    }
}

#[test]
fn a_new_life_has_its_name_its_team_and_its_rules() {
    let fight = around_wolves(OGRE, "700 spawn actor=7");
    let ogre = fight.world.named("Ogre").unwrap();
    assert!(ogre.is_active());
    assert_eq!((ogre.team(), ogre.spec().threat_factor), (Some(&"wild".into()), Milli::whole(3)));
}

#[test]
fn its_name_stays_its_own() {
    let fight = around_wolves(OGRE, "700 spawn actor=8 name=Ogre");
    assert!(fight.world.named("Ogre #8").unwrap().is_active());
}

#[test]
fn each_of_the_dead_can_come_back() {
    let revivals: String = (1..=600).map(|n| format!("700 revive actor=Wolf{n}\n")).collect();
    let fight = around_wolves("", &revivals);
    assert_eq!((fight.summary.actors, fight.names().len()), (601, 601));
    assert!((1..=600).all(|n| fight.world.named(format!("Wolf{n}")).unwrap().spawned() == Tick(n * 1000)));
}

#[test]
fn a_corpse_that_is_still_a_target_or_on_a_table_keeps_its_slot() {
    for line in
        ["0.7 switch owner=Imp to=7", "0.7 threat owner=Imp source=7 after=9", "0.7 switch owner=7 to=Imp"]
    {
        let fight = around_wolves(&format!("{OGRE}\n{line}"), "");
        assert_eq!(fight.names()[0], "Ogre", "{line}");
        let spawns = fight.pick(|_, event| matches!(event, Event::Spawn { .. }).then_some(()));
        assert!(spawns.len() == 603 && fight.names().len() < KEPT_DEPARTED + 5);
    }
}

#[test]
fn a_new_actor_does_not_take_the_slot_of_another_on_its_line() {
    let fight = imported(trace("0 despawn actor=Ghost\n1 threat owner=Ghost source=Tank after=5"));
    assert_eq!(fight.table("Ghost"), [("Tank", Milli::whole(5))]);
}

#[test]
fn one_at_whom_a_cast_or_a_hiding_is_aimed_keeps_its_slot() {
    for line in ["0.7 cast actor=Imp skill=Doom target=7 cast_time=900", "0.7 hide actor=Imp target=7"] {
        assert_eq!(around_wolves(&format!("{OGRE}\n{line}"), "").names()[0], "Ogre", "{line}");
    }
}
