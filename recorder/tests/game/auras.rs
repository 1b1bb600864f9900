//! Auras, allies, masters, calls for help, orders and picks.

use aggro_core::Flow;
use aggro_core::event::AuraEnd;
use aggro_recorder::game::Spawn;

use super::*;

fn guard() -> Game {
    fight_of(encounter(), "Guard").0
}

#[test]
fn an_aura_stacks_multiplies_threat_and_ends_with_a_cue() {
    let mut game = guard();
    game.aura(ROGUE, TANK, "sunder", None).and(game.aura(ROGUE, TANK, "sunder", None)).unwrap();
    game.damage(TANK, GUARD, 100).unwrap();
    run(&mut game, 1);
    assert_eq!((game.stacks(TANK, "sunder"), game.threat(GUARD, TANK)), (2, 300.0));

    run(&mut game, 20);
    let cue = std::iter::from_fn(|| game.next_cue()).find(|cue| cue.actor == TANK).unwrap();
    assert!(matches!(cue.kind, CueKind::AuraEnded { caster: Some(ROGUE), reason: AuraEnd::Expired, .. }));
    assert_eq!(game.stacks(TANK, "sunder"), 0);
}

#[test]
fn a_charmed_enemy_drops_its_target_until_the_charm_is_dispelled() {
    let mut game = guard();
    game.damage(TANK, GUARD, 100).and(game.aura(ROGUE, GUARD, "charm", None)).unwrap();
    run(&mut game, 1);
    assert_eq!(game.target(GUARD), None);
    game.dispel(GUARD, GUARD, "charm").unwrap();
    run(&mut game, 1);
    assert_eq!(game.target(GUARD), Some(TANK));
}

#[test]
fn a_stance_that_is_taken_between_battles_waits_for_the_next() {
    let mut game = guard();
    game.set_flow(Flow::Result);
    game.aura(TANK, TANK, "sunder", None).unwrap();
    run(&mut game, 3);
    game.set_flow(Flow::Battle);
    run(&mut game, 1);
    assert_eq!(game.stacks(TANK, "sunder"), 1);
}

#[test]
fn a_name_that_the_config_lacks_is_an_error_that_suggests() {
    let mut game = guard();
    let message = game.aura(TANK, TANK, "sundr", None).unwrap_err().to_string();
    assert_eq!(message, "the config has no aura called `sundr`; did you mean `sunder`?");
    assert!(game.pick(GUARD, "zzz").unwrap_err().to_string().ends_with("add it under `picks`"));
    assert!(game.spawn(TANK, Spawn::new("Tank").master(TANK), ORIGIN).is_err());

    game.tune(&encounter().set("auras.shield.duration=1")).unwrap();
    game.aura(TANK, TANK, "shield", None).unwrap();
    run(&mut game, 1);
    assert_eq!(game.stacks(TANK, "shield"), 1);
}

#[test]
fn a_pet_brings_its_master_in_a_guard_calls_for_help_and_allies_are_left_alone() {
    let mut game = guard();
    let (pet, second_guard, militia) = (7, 8, 9);
    game.spawn(pet, Spawn::new("Rogue").name("Wolf").master(ROGUE), ORIGIN).unwrap();
    game.spawn(second_guard, "Guard", [3, 0, 0]).unwrap();
    game.spawn(militia, Spawn::new("Guard").team("militia"), ORIGIN).unwrap();
    game.damage(pet, GUARD, 50).and(game.damage(TANK, militia, 50)).unwrap();
    run(&mut game, 1);
    assert_eq!(game.threat(GUARD, ROGUE), 10.0);
    run(&mut game, 1);
    assert_eq!([second_guard, militia].map(|id| game.target(id)), [Some(pet), None]);
}

#[test]
fn an_order_beats_threat_and_taunts_until_it_is_replaced_or_ended() {
    let mut game = guard();
    game.spawn(4, "Rogue", ORIGIN)
        .and(game.damage(TANK, GUARD, 900))
        .and(game.taunt(TANK, GUARD, None))
        .unwrap();
    for (order, target) in [(Some(ROGUE), ROGUE), (Some(4), 4), (None, TANK)] {
        game.order_attack(GUARD, order, None).unwrap();
        run(&mut game, 10);
        assert_eq!((game.target(GUARD), game.threat(GUARD, ROGUE)), (Some(target), 0.0));
    }
}

#[test]
fn a_pick_answers_with_a_cue_for_each_actor_or_one_for_nobody() {
    let mut game = guard();
    let picked = |game: &mut Game| {
        game.pick(GUARD, "others").unwrap();
        run(game, 1);
        let target = |cue| if let CueKind::Picked { target, .. } = cue { Some(target) } else { None };
        cues(game).into_iter().filter_map(target).collect::<Vec<_>>()
    };
    assert_eq!(picked(&mut game), [None]);

    // A player may have any name, and is never taken for a pick.
    game.spawn(4, Spawn::new("Rogue").name("@others"), ORIGIN).unwrap();
    for (source, amount) in [(TANK, 300), (ROGUE, 100), (4, 200)] {
        game.damage(source, GUARD, amount).unwrap();
    }
    run(&mut game, 1);
    assert_eq!(picked(&mut game), [Some(4), Some(ROGUE)]);
    assert_eq!(game.name(4).unwrap(), "@others#4");
}
