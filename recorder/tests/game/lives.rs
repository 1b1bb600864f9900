use aggro_core::Flow;
use aggro_recorder::game::{GameError, Intent, Spawn};

use super::*;

#[test]
fn a_target_that_is_gone_reads_as_none_before_the_next_tick() {
    type Way = fn(&mut Game) -> Result<(), GameError>;
    let ways: [Way; 5] = [
        |game| game.kill(TANK),
        |game| game.set_hp(TANK, 0),
        |game| game.leave(TANK),
        |game| game.despawn(TANK),
        |game| game.spawn(TANK, "Tank", ORIGIN),
    ];
    for way in ways {
        let (mut game, _) = fight("Guard");
        game.damage(TANK, GUARD, 90).unwrap();
        game.damage(ROGUE, GUARD, 10).unwrap();
        game.advance(TICK).unwrap();
        assert_eq!(game.intent(GUARD), Intent::Attack { target: TANK });

        way(&mut game).unwrap();
        game.advance(0.01).unwrap();
        assert_eq!(
            (game.target(GUARD), game.intent(GUARD), game.threat(GUARD, TANK)),
            (None, Intent::Idle, 0.0)
        );
        game.advance(0.04).unwrap();
        assert_eq!(game.intent(GUARD), Intent::Chase { target: ROGUE });
    }
}

#[test]
fn an_id_that_is_used_again_is_a_new_life() {
    let (mut game, _) = fight("Guard");
    game.damage(TANK, GUARD, 90).unwrap();
    game.advance(TICK).unwrap();
    game.spawn(GUARD, Spawn::new("Mage").hp(40).team("wild"), ORIGIN).unwrap();
    assert_eq!(game.target(GUARD), None);
    game.advance(TICK).unwrap();

    assert_eq!((game.intent(GUARD), game.threat(GUARD, TANK)), (Intent::Patrol, 0.0));
    let mage = game.world().named("Mage").unwrap();
    assert_eq!((mage.hp(), mage.spec().team.as_deref()), (Some(40), Some("wild")));
    assert!(!game.world().named("Guard").unwrap().is_present());
}

#[test]
fn namesakes_are_told_apart_by_their_ids() {
    let (mut game, _) = fight("Guard");
    game.spawn(7, Spawn::new("Tank").name("Guard#8"), ORIGIN).unwrap();
    for id in [8, 9, -4_i64 as u64] {
        game.spawn(id, "Guard", ORIGIN).unwrap();
    }
    let names = [GUARD, 8, 9, -4_i64 as u64].map(|id| game.name(id).unwrap().to_string());
    assert_eq!(names, ["Guard", "Guard#8#8", "Guard#9", "Guard#-4"]);
}

#[test]
fn a_pool_does_not_grow_the_world() {
    let (mut game, _) = fight("Guard");
    for id in 10..500 {
        game.spawn(id, "Guard", ORIGIN).unwrap();
        game.advance(TICK).unwrap();
        game.despawn(id).unwrap();
    }
    assert!(game.world().actors().len() < 10);
}

#[test]
fn the_next_battle_starts_from_what_was_said_in_between() {
    let (mut game, memory) = fight("Guard");
    game.set(GUARD, "alarm", true).unwrap();
    game.advance(TICK).unwrap();
    game.set_flow(Flow::Unloading);
    game.despawn(ROGUE).unwrap();
    game.spawn(9, "Mage", ORIGIN).unwrap();
    game.set(GUARD, "alarm", true).unwrap();
    for id in [9, TANK] {
        game.place(id, [4.0, 0.0, 0.0]).unwrap();
        game.advance(0.2).unwrap();
    }
    game.set_flow(Flow::Battle);
    game.advance(TICK).unwrap();

    let actor = |name| game.world().named(name).unwrap();
    assert!(game.world().named("Rogue").is_none_or(|rogue| !rogue.is_present()));
    assert_eq!(
        ["Mage", "Tank"].map(|name| actor(name).position().unwrap().coordinates()[0].to_f64()),
        [4.0; 2]
    );
    assert_eq!(actor("Guard").keys().len(), 1);
    game.finish().unwrap();
    assert!(!events(&memory).iter().any(|(_, event)| matches!(event, Event::Rejected { .. })));
}

#[test]
fn between_battles_only_the_latest_of_a_value_waits() {
    let (mut game, memory) = fight("Guard");
    game.set_flow(Flow::Result);
    for hp in 1..=50 {
        game.set_hp(TANK, hp).unwrap();
        game.set_hp(ROGUE, hp).unwrap();
    }
    game.kill(TANK).unwrap();
    game.revive(TANK).unwrap();
    game.set_hp(TANK, 7).unwrap();
    game.set_flow(Flow::Battle);
    game.advance(TICK).unwrap();

    assert_eq!(["Tank", "Rogue"].map(|name| game.world().named(name).unwrap().hp()), [Some(7), Some(50)]);
    let verbs: Vec<_> = verbs(&commands(game, &memory)).into_iter().map(|(_, verb)| verb).collect();
    assert_eq!(verbs, ["flow", "flow", "set_hp", "set_hp", "kill", "revive", "set_hp"]);
}

#[test]
fn what_waits_between_battles_has_a_limit() {
    let (mut game, _) = fight("Guard");
    game.set_flow(Flow::Result);
    for _ in 0..500_000 {
        game.leave(TANK).and_then(|()| game.join(TANK)).unwrap();
    }
    assert!(matches!(game.despawn(ROGUE), Err(aggro_recorder::game::GameError::TooManyWaiting)));
    game.set_flow(Flow::Battle);
    game.despawn(ROGUE).unwrap();
}
