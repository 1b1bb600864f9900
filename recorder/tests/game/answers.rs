//! What an overlay reads, and the facts that trees read back.

use aggro_core::Value;

use super::*;

#[test]
fn the_table_the_path_and_the_blackboard_are_those_of_the_last_tick() {
    let (mut game, _) = fight("Boss");
    game.damage(TANK, GUARD, 175).and(game.damage(ROGUE, GUARD, 50)).unwrap();
    game.set(GUARD, "mood", "怒").unwrap();
    run(&mut game, 1);

    let mut rows = Vec::new();
    let mut table = |game: &Game| {
        game.table(GUARD, &mut rows);
        rows.iter().map(|row| (row.source, row.threat, row.share, row.is_target)).collect::<Vec<_>>()
    };
    assert_eq!(table(&game), [(TANK, 175.0, Some(1.0), true), (ROGUE, 50.0, Some(0.25), false)]);
    assert_eq!(
        game.path(GUARD).map(aggro_core::Name::as_str).collect::<Vec<_>>(),
        ["ReactiveFallback", "Cast"]
    );
    let keys: Vec<_> = game.blackboard(GUARD).collect();
    assert_eq!(keys.first(), Some(&("target", Value::Text("Tank".into()))));
    assert_eq!(keys.last(), Some(&("mood", Value::Text("怒".into()))));

    game.taunt(ROGUE, GUARD, None).unwrap();
    run(&mut game, 1);
    assert!(table(&game).iter().all(|&(_, _, share, _)| share.is_none()));

    game.despawn(ROGUE).unwrap();
    assert_eq!(table(&game).len(), 1);
    assert_eq!((game.path(ROGUE).count(), game.blackboard(ROGUE).count()), (0, 0));
}

fn watcher(condition: &str) -> Game {
    let tree = format!(
        "<root><BehaviorTree ID='boss'><ReactiveFallback>\
         <ReactiveSequence>{condition}<Host name='react'/></ReactiveSequence><Host name='doze'/>\
         </ReactiveFallback></BehaviorTree></root>"
    );
    let mut game = builder().tree_text(tree).start().unwrap();
    game.spawn(GUARD, "Boss", ORIGIN).and(game.spawn(TANK, "Tank", ORIGIN)).unwrap();
    game
}

fn reacts(game: &mut Game, ticks: u32) -> bool {
    run(game, ticks);
    game.path(GUARD).last().unwrap() == "react"
}

#[test]
fn a_passing_buff_does_not_start_the_next_phase_once_the_maximum_is_stated() {
    let mut game = watcher("<HpBelow percent='60'/>");
    for (max_hp, hp) in [(100, 100), (200, 200), (100, 100), (100, 200), (100, 100)] {
        game.set_hp(GUARD, hp).and(game.set_max_hp(GUARD, max_hp)).unwrap();
        assert!(!reacts(&mut game, 1), "at {hp} of {max_hp}");
    }
    game.set_max_hp(GUARD, 200).unwrap();
    assert!(reacts(&mut game, 1));
}

#[test]
fn a_maximum_that_is_repeated_is_recorded_once() {
    let (mut game, memory) = fight("Guard");
    for _ in 0..5 {
        game.set_max_hp(GUARD, 100).and(game.set_hp(GUARD, 150)).unwrap();
        run(&mut game, 1);
    }
    assert_eq!(verbs(&commands(game, &memory)), [(1, "set_max_hp"), (1, "set_hp")]);
}

#[test]
fn a_tree_sees_a_players_cast_until_it_lands_or_is_stopped_and_the_game_gets_no_cue_for_it() {
    let mut game = watcher("<IsCasting who='Tank'/>");
    game.begin_cast(TANK, "大治疗术", GUARD, 1).unwrap();
    assert!(reacts(&mut game, 1));
    assert!(std::iter::from_fn(|| game.next_cue()).all(|cue| cue.actor == GUARD));
    assert!(reacts(&mut game, 18));
    assert!(!reacts(&mut game, 1));
    assert!(std::iter::from_fn(|| game.next_cue()).all(|cue| cue.actor == GUARD));

    game.begin_cast(TANK, "slam", None, 9).unwrap();
    assert!(reacts(&mut game, 1));
    game.stop_cast(TANK).unwrap();
    assert!(!reacts(&mut game, 1));
}

#[test]
fn a_reset_cooldown_lets_the_tree_cast_again_at_once() {
    let (mut game, _) = fight("Boss");
    game.damage(TANK, GUARD, 100).unwrap();
    run(&mut game, 15);
    game.reset_cooldown(GUARD, Some("slam")).unwrap();
    run(&mut game, 1);
    assert_eq!(cues(&mut game), [CueKind::CastBegan { skill: "slam".into(), target: Some(TANK) }]);
}
