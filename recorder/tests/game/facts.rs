use aggro_core::{Milli, Position};
use aggro_recorder::game::{GameError, Hit, Spawn};

use super::*;

fn at(x: i64) -> Position {
    Position::new(Milli::from_thousandths(x), Milli::ZERO, Milli::ZERO).expect("it is near")
}

#[test]
fn a_tick_gets_the_latest_position_first_and_once() {
    let (mut game, memory) = fight("Guard");
    game.damage(TANK, GUARD, 1).unwrap();
    for x in [0.1, 0.2, 0.3_f32] {
        game.place(GUARD, [x, 0.0, 0.0]).unwrap();
        game.place(TANK, [1.0002, 0.0, 0.0]).unwrap();
        game.advance(0.017).unwrap();
    }
    // There and back within one tick is no move.
    game.place(GUARD, [5.0, 0.0, 0.0]).unwrap();
    game.place(GUARD, [0.3, 0.0, 0.0]).unwrap();

    let commands = commands(game, &memory);
    assert_eq!(verbs(&commands), [(1, "place"), (1, "damage")]);
    assert_eq!(commands[0].1.action, Action::Place(at(300)));
}

#[test]
fn a_newborn_is_placed_after_its_spawn_and_keeps_its_home() {
    let (mut game, _) = fight("Guard");
    game.place(GUARD, [9.0, 0.0, 0.0]).unwrap();
    game.spawn(GUARD, "Guard", [2.0, 0.0, 0.0]).unwrap();
    game.place(GUARD, [3.0, 0.0, 0.0]).unwrap();
    game.advance(TICK).unwrap();
    let guard = game.world().named("Guard").unwrap();
    assert_eq!((guard.spec().position, guard.position()), (Some(at(2000)), Some(at(3000))));
}

#[test]
fn state_that_is_reported_on_every_frame_is_recorded_once() {
    let (mut game, memory) = fight("Guard");
    for _ in 0..20 {
        game.set_hp(TANK, 80).unwrap();
        game.set_hp(ROGUE, -3).unwrap();
        game.set(GUARD, "mood", "calm").unwrap();
        game.unset(GUARD, "alarm").unwrap();
        game.hide(TANK, GUARD).unwrap();
        game.reveal(TANK, None).unwrap();
        game.off_screen(GUARD).unwrap();
        game.advance(0.02).unwrap();
    }
    let once = ["set_hp", "kill", "set", "hide", "off_screen"].map(|verb| (1, verb));
    assert_eq!(verbs(&commands(game, &memory)), once);
}

#[test]
fn a_change_that_is_undone_within_a_tick_ends_undone() {
    let (mut game, _) = fight("Guard");
    game.set_hp(TANK, 50).unwrap();
    game.set_hp(TANK, 100).unwrap();
    game.hide(TANK, None).unwrap();
    game.reveal(TANK, None).unwrap();
    game.advance(TICK).unwrap();
    let tank = game.world().named("Tank").unwrap();
    assert_eq!((tank.hp(), tank.hidden_since()), (Some(100), None));
}

#[test]
fn fractions_of_damage_add_up_for_each_source() {
    let (mut game, _) = fight("Guard");
    for _ in 0..50 {
        game.damage(TANK, GUARD, 0.4).unwrap();
        game.damage(ROGUE, GUARD, Hit::new(0.6).threat_factor(2)).unwrap();
    }
    game.advance(TICK).unwrap();
    assert_eq!((game.threat(GUARD, TANK), game.threat(GUARD, ROGUE)), (20.0, 60.0));
}

#[test]
fn a_sliver_of_a_hit_point_is_alive() {
    let (mut game, _) = fight("Guard");
    game.set_hp(TANK, 0.0001).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(game.world().named("Tank").unwrap().hp(), Some(1));
}

#[test]
fn threat_follows_each_kind_of_fact() {
    let (mut game, _) = fight("Guard");
    game.set_flow(aggro_core::Flow::Paused);
    let mut after = |fact: &dyn Fn(&mut Game) -> Result<(), GameError>| {
        fact(&mut game).unwrap();
        game.advance(TICK).unwrap();
        (game.threat(GUARD, TANK), game.threat(GUARD, ROGUE))
    };
    assert_eq!(after(&|game| game.control(TANK, GUARD, 1)), (80.0, 0.0));
    assert_eq!(after(&|game| game.heal(ROGUE, TANK, 40)), (80.0, 20.0));
    assert_eq!(after(&|game| game.transfer(TANK, ROGUE, 0.25)), (60.0, 40.0));
    assert_eq!(after(&|game| game.scale_threat(ROGUE, GUARD, 0.5)), (60.0, 20.0));
    assert_eq!(after(&|game| game.add_threat(TANK, GUARD, -10.5, Some(2.0))), (49.5, 20.0));
    assert_eq!(after(&|game| game.taunt(ROGUE, GUARD, None)), (49.5, 10_000.0));
    assert_eq!(after(&|game| game.wipe(GUARD)), (0.0, 0.0));
}

#[test]
fn an_arrow_outlives_its_archer() {
    let (mut game, memory) = fight("Guard");
    game.despawn(ROGUE).unwrap();
    game.damage(ROGUE, GUARD, 5).unwrap();
    assert_eq!(commands(game, &memory)[1].1, Command::anonymous(Action::damage(5)).on("Guard"));
}

#[test]
fn a_blank_name_team_or_label_is_none() {
    let (mut game, memory) = fight("Guard");
    game.spawn(ROGUE, Spawn::new("Rogue").name("").team(" "), ORIGIN).unwrap();
    game.damage(ROGUE, GUARD, Hit::new(5).label("")).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(game.world().named("Rogue").unwrap().spec().team.as_deref(), Some("party"));
    assert_eq!(commands(game, &memory)[1].1, Command::new("Rogue", Action::damage(5)).on("Guard"));
}

#[test]
fn what_is_refused_says_why_and_changes_nothing() {
    let (mut game, memory) = fight("Guard");
    let refusals = [
        (game.damage(TANK, GUARD, f64::NAN), "an amount is NaN; expected a number from 0 to 1e12"),
        (game.heal(TANK, TANK, -1), "an amount is -1; expected a number from 0 to 1e12"),
        (
            game.place(TANK, [0.0, f64::NAN, 7.0]),
            "a coordinate is NaN; expected metres, within 1,000 km of 0",
        ),
        (
            game.spawn(TANK, "Tank", [2e6, 0.0, 0.0]),
            "a coordinate is 2000000; expected metres, within 1,000 km of 0",
        ),
        (game.set_hp(TANK, f32::INFINITY), "hp is inf; expected a number from -1e12 to 1e12"),
        (game.transfer(TANK, ROGUE, 30), "a share is 30; expected a number from 0 to 1"),
        (game.advance(-0.1), "the frame's time is -0.1; expected a number of seconds, 0 or more"),
        (game.spawn(TANK, "Gaurd", ORIGIN), "the config has no actor called `Gaurd`; did you mean `Guard`?"),
        (game.kill(-7_i64 as u64), "no actor has the id -7: it was never spawned, or it was despawned"),
        (game.set(GUARD, "is_hit", true), "aggro fills the blackboard key `is_hit` itself; use another name"),
        (game.set(GUARD, " ", true), "a key is empty; expected a name"),
        (game.mark(&"长".repeat(342)), "a label has 1026 bytes; expected at most 1024"),
    ];
    for (outcome, message) in refusals {
        assert_eq!(outcome.unwrap_err().to_string(), message);
    }
    assert_eq!(commands(game, &memory), []);
}
