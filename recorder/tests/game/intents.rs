use aggro_core::event::{Cause, Refusal};
use aggro_core::tree::Status;
use aggro_core::{Extensions, Leaf, LeafContext};
use aggro_recorder::game::Intent;

use super::*;

fn host(leaf: &str) -> Intent {
    Intent::Host { leaf: leaf.into() }
}

/// A boss that has just begun its half-second cast on the tank.
fn slamming() -> Game {
    let (mut game, _) = fight("Boss");
    game.damage(TANK, GUARD, 90).expect("both are spawned");
    game.advance(TICK).expect("memory takes a recording");
    let began = CueKind::CastBegan { skill: "slam".into(), target: Some(TANK) };
    let switched = CueKind::Switched { target: Some(TANK), cause: Cause::Acquired };
    assert_eq!(cues(&mut game), [switched, CueKind::HostHalted { leaf: "doze".into() }, began]);
    assert_eq!(game.intent(GUARD), Intent::Cast { skill: "slam".into(), target: Some(TANK) });
    game.advance(0.25).and(game.advance(0.2)).expect("memory takes a recording");
    game
}

#[test]
fn a_guard_patrols_chases_flinches_returns_and_dies() {
    let (mut game, _) = fight("Guard");
    assert_eq!(
        (game.intent(GUARD), game.intent(TANK), game.intent(99)),
        (Intent::Patrol, Intent::Idle, Intent::Idle)
    );
    let mut after = |fact: &dyn Fn(&mut Game)| {
        fact(&mut game);
        game.advance(TICK).unwrap();
        game.intents(GUARD).collect::<Vec<_>>()
    };
    assert_eq!(after(&|game| game.damage(ROGUE, GUARD, 50).unwrap()), [Intent::Chase { target: ROGUE }]);
    assert_eq!(after(&|game| game.place(GUARD, [7, 0, 0]).unwrap()), [Intent::Attack { target: ROGUE }]);
    assert_eq!(after(&|game| game.control(ROGUE, GUARD, TICK).unwrap()), [Intent::Flinch]);
    assert_eq!(after(&|game| game.place(GUARD, [21, 0, 0]).unwrap()), [Intent::ReturnHome { home: ORIGIN }]);
    assert_eq!(after(&|game| game.place(GUARD, [0.4, 0.0, 0.0]).unwrap()), [Intent::Patrol]);
    assert_eq!(after(&|game| game.kill(GUARD).unwrap()), [Intent::Die]);
    assert_eq!(after(&|game| game.revive(GUARD).unwrap()), [Intent::Patrol]);
    assert_eq!(after(&|game| game.leave(GUARD).unwrap()), []);
    assert_eq!(after(&|game| game.join(GUARD).unwrap()), [Intent::Patrol]);
}

#[test]
fn a_mage_keeps_its_distance() {
    let (mut game, _) = fight("Mage");
    game.place(ROGUE, [5, 0, 0]).unwrap();
    game.add_threat(ROGUE, GUARD, 100, None).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(game.intent(GUARD), Intent::KeepDistance { from: ROGUE, distance: 10.0 });
}

#[test]
fn a_cast_lands_when_its_time_is_up() {
    let mut game = slamming();
    assert_eq!(cues(&mut game), []);
    game.advance(TICK).unwrap();
    assert_eq!(cues(&mut game), [CueKind::CastLanded { skill: "slam".into(), target: Some(TANK) }]);
}

#[test]
fn a_caster_killed_just_before_the_tick_lands_nothing() {
    let mut game = slamming();
    game.kill(GUARD).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(cues(&mut game)[0], CueKind::CastInterrupted { skill: "slam".into(), reason: Refusal::Dead });
}

#[test]
fn a_cast_does_not_land_on_the_next_life_of_its_target_or_for_that_of_its_caster() {
    let mut game = slamming();
    game.spawn(TANK, "Tank", ORIGIN).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(cues(&mut game)[0], CueKind::CastLanded { skill: "slam".into(), target: None });

    let mut game = slamming();
    game.spawn(GUARD, "Boss", ORIGIN).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(cues(&mut game), [CueKind::HostStarted { leaf: "doze".into() }]);
}

#[test]
fn a_skill_with_no_effects_still_has_its_range() {
    let (mut game, _) = fight("Boss");
    game.damage(ROGUE, GUARD, 90).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(game.intent(GUARD), Intent::Chase { target: ROGUE });
}

#[test]
fn the_games_own_conditions_and_actions_are_leaves() {
    let (mut game, _) = fight("Boss");
    game.set(GUARD, "Enraged", true).unwrap();
    game.advance(TICK).unwrap();
    let started = |leaf: &str| CueKind::HostStarted { leaf: leaf.into() };
    assert_eq!(
        cues(&mut game),
        [CueKind::HostHalted { leaf: "doze".into() }, started("roar"), started("glow")]
    );
    assert_eq!(game.intents(GUARD).collect::<Vec<_>>(), [host("roar"), host("glow")]);
    assert_eq!(game.port(GUARD, "roar", "clip").unwrap(), "Roar2");

    game.answer(GUARD, "roar", Status::Success).unwrap();
    assert_eq!(game.intent(GUARD), host("glow"), "an answered action is over at once");
    game.answer(GUARD, "glow", Status::Success).unwrap();
    game.advance(2.0 * TICK).unwrap();
    assert_eq!(cues(&mut game), [started("roar"), started("glow")], "both start again within the frame");
}

#[test]
fn a_leaf_written_in_rust_is_not_the_games_to_carry_out() {
    struct Play;
    impl Leaf for Play {
        type State = ();
        fn tick(&self, (): &mut (), _: &mut LeafContext<'_>) -> Status {
            Status::Running
        }
    }
    let mut game = builder().extensions(Extensions::default().with_leaf("Play", Play)).start().unwrap();
    game.spawn(GUARD, "Boss", ORIGIN).unwrap();
    game.set(GUARD, "Enraged", true).unwrap();
    game.advance(0).unwrap();
    assert_eq!(game.intents(GUARD).collect::<Vec<_>>(), [host("glow")]);
}

#[test]
fn a_cue_allows_for_what_earlier_cues_of_the_frame_came_to() {
    let (mut game, _) = fight("Guard");
    for id in [11, 12, 13] {
        game.spawn(id, "Guard", ORIGIN).unwrap();
        game.damage(TANK, id, 10).unwrap();
    }
    game.advance(TICK).unwrap();
    game.despawn(TANK).unwrap();
    game.kill(12).unwrap();
    game.spawn(13, "Guard", ORIGIN).unwrap();

    let skill = || "attack".into();
    let (switched, began) = (
        CueKind::Switched { target: None, cause: Cause::Acquired },
        CueKind::CastBegan { skill: skill(), target: None },
    );
    let landed = CueKind::CastLanded { skill: skill(), target: None };
    let interrupted = CueKind::CastInterrupted { skill: skill(), reason: Refusal::Dead };
    assert_eq!(cues(&mut game), [switched.clone(), switched, began.clone(), landed, began, interrupted]);
}
