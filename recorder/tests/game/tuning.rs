//! Another config, in the middle of a fight.

use aggro_recorder::game::{Intent, Spawn};

use super::*;

#[test]
fn a_new_rate_of_decay_does_not_act_on_the_past() {
    for (rate, lost_in_a_second) in [(0, 0.0), (1, 1.0), (100, 100.0)] {
        let (mut game, _) = fight("Guard");
        game.damage(TANK, GUARD, 1000).unwrap();
        run(&mut game, 200);
        game.tune(&builder().set(format!("threat.decay_per_second={rate}"))).unwrap();
        run(&mut game, 1);
        assert_eq!(game.threat(GUARD, TANK), 960.0);
        run(&mut game, 20);
        assert_eq!(game.threat(GUARD, TANK), 960.0 - lost_in_a_second);
    }
}

#[test]
fn an_owner_that_was_content_feels_a_new_threshold_at_once() {
    let (mut game, _) = fight("Guard");
    game.damage(TANK, GUARD, 100).unwrap();
    run(&mut game, 1);
    game.damage(ROGUE, GUARD, 110).unwrap();
    run(&mut game, 5);
    assert_eq!(game.target(GUARD), Some(TANK));
    game.tune(&builder().set("actors.Guard.threat.switch_threshold=5")).unwrap();
    run(&mut game, 1);
    assert_eq!(game.target(GUARD), Some(ROGUE));
}

#[test]
fn a_changed_tree_halts_what_ran_and_an_unchanged_one_goes_on() {
    let (mut game, _) = fight("Boss");
    game.tune(&builder().set("threat.switch_threshold=5")).unwrap();
    run(&mut game, 1);
    assert_eq!(cues(&mut game), []);

    game.tune(&builder().tree_text(BOSS.replace("doze", "snore"))).unwrap();
    run(&mut game, 1);
    assert_eq!(
        cues(&mut game),
        [CueKind::HostHalted { leaf: "doze".into() }, CueKind::HostStarted { leaf: "snore".into() }]
    );
}

#[test]
fn an_actor_keeps_what_its_spawn_said_and_takes_the_rest_from_its_kind() {
    let (mut game, _) = fight("Guard");
    game.spawn(9, Spawn::new("Guard").name("Captain").team("elite").hp(900), [4, 0, 0]).unwrap();
    game.tune(&builder().set("actors.Guard.leash=7").set("actors.Guard.hp=300")).unwrap();
    run(&mut game, 1);
    let spec = |id| game.actor(id).map(|actor| actor.spec().clone()).unwrap();
    assert_eq!([GUARD, 9].map(|id| spec(id).leash.unwrap().to_f64()), [7.0; 2]);
    assert_eq!([GUARD, 9].map(|id| game.actor(id).unwrap().max_hp()), [Some(300), Some(900)]);
    assert_eq!(spec(9).team.as_deref(), Some("elite"));
}

#[test]
fn a_bad_file_leaves_the_old_config_in_force() {
    let (mut game, memory) = fight("Boss");
    let refusals = [
        (builder().set("threat.decay_per_secnod=1"), "did you mean `decay_per_second`"),
        (builder().tree_text("<root><BehaviorTree ID='boss'><Chasse/></BehaviorTree></root>"), "Chase"),
        (builder().config_file("missing.toml"), "missing.toml"),
        (builder().set("tick_rate=30"), "`tick_rate`"),
    ];
    for (bad, words) in refusals {
        let message = game.tune(&bad).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    run(&mut game, 2);
    assert_eq!(game.intent(GUARD), Intent::Host { leaf: "doze".into() });
    assert_eq!(commands(game, &memory), []);
}
