//! Saved games, and rolling back while recording.

use aggro_recorder::format::{Options, Output};
use aggro_recorder::game::{GameError, Intent};

use super::*;

fn saved(game: &Game) -> Vec<u8> {
    let mut bytes = Vec::new();
    game.save(&mut bytes);
    bytes
}

/// A boss in the middle of a cast and of a 3 s taunt, with an aura, and a fact that waits for the next tick.
fn busy_fight() -> (Game, Memory) {
    let (mut game, memory) = fight_of(encounter(), "Boss");
    game.damage(ROGUE, GUARD, 500.5).and(game.aura(TANK, TANK, "sunder", Some(9.0))).unwrap();
    game.taunt(TANK, GUARD, None).unwrap();
    run(&mut game, 4);
    game.set(GUARD, "phase", 2).unwrap();
    game.advance(0.01).unwrap();
    (game, memory)
}

/// What the busy fight does next, however it came to be.
fn assert_goes_on_as_the_busy_fight(mut game: Game) {
    assert_eq!(game.intent(GUARD), Intent::Cast { skill: "slam".into(), target: Some(TANK) });
    let mut seen = Vec::new();
    for _ in 0..70 {
        game.advance(TICK).unwrap();
        let tick = game.world().tick().0;
        seen.extend(cues(&mut game).into_iter().filter_map(|cue| match cue {
            CueKind::CastLanded { .. } => Some((tick, "landed")),
            CueKind::Switched { target: Some(ROGUE), .. } => Some((tick, "back on the rogue")),
            _ => None,
        }));
    }
    assert_eq!(seen, [(11, "landed"), (51, "landed"), (61, "back on the rogue")]);
    assert_eq!(game.stacks(TANK, "sunder"), 1);
    assert!(game.blackboard(GUARD).any(|(key, _)| key == "phase"));
}

#[test]
fn a_save_keeps_taunts_casts_cooldowns_auras_and_waiting_facts() {
    let (game, _) = busy_fight();
    assert_goes_on_as_the_busy_fight(Game::builder().restore(saved(&game)).start().unwrap());
    assert_goes_on_as_the_busy_fight(game);
}

/// The fixture is the busy fight, as version 1 saved it. It is never made again.
#[test]
fn a_save_of_version_1_is_restored() {
    let bytes = include_bytes!("fixtures/version-1.save");
    assert_goes_on_as_the_busy_fight(Game::builder().restore(*bytes).start().unwrap());
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let (mut game, _) = busy_fight();
    let bytes = saved(&game);
    for place in (0..16).chain((16..bytes.len()).step_by(97)) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 4;
        for damaged in [&flipped[..], &bytes[..place]] {
            assert!(matches!(game.restore(damaged), Err(GameError::BadSave(_))), "at byte {place}");
        }
    }
    let mut newer = bytes;
    newer[11] = 2;
    assert_eq!(
        game.restore(&newer).unwrap_err().to_string(),
        "cannot restore the save: it has version 2, and this aggro reads version 1; update aggro"
    );
    assert_goes_on_as_the_busy_fight(game);
}

#[test]
fn the_hash_covers_the_world() {
    let [(mut one, _), (mut other, _)] = [busy_fight(), busy_fight()];
    assert_eq!((one.state_hash(), one.tick_count()), (other.state_hash(), 5));
    other.damage(ROGUE, GUARD, 1).unwrap();
    run(&mut one, 1);
    run(&mut other, 1);
    assert_ne!(one.state_hash(), other.state_hash());
}

/// Some ticks in which `source` keeps hitting the guard.
fn brawl(game: &mut Game, source: u64, ticks: u32) {
    for _ in 0..ticks {
        game.damage(source, GUARD, 7).unwrap();
        run(game, 1);
    }
}

#[test]
fn a_rollback_takes_written_ticks_out_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut capped = Options::default();
    capped.max_size = Some(1 << 20);
    for (options, before) in [(Options::default(), 3), (Options::default(), 700), (capped, 700)] {
        let play = |name: &str, detour: u32| {
            let path = folder.path().join(name);
            let mut game = builder().options(options.clone()).record(&path).start().unwrap();
            for (id, kind) in [(GUARD, "Guard"), (TANK, "Tank"), (ROGUE, "Rogue")] {
                game.spawn(id, kind, ORIGIN).unwrap();
            }
            brawl(&mut game, TANK, before);
            let bytes = saved(&game);
            brawl(&mut game, ROGUE, detour);
            game.flush().unwrap();
            game.restore(&bytes).unwrap();
            brawl(&mut game, TANK, 50);
            game.finish().unwrap();
            let reader = Reader::open(path).unwrap();
            assert!(reader.verify().unwrap().is_complete());
            events_of(&reader)
        };
        assert_eq!(play("rolled-back.aggro", 600), play("straight.aggro", 0));
    }
}

#[test]
fn a_save_that_the_recording_never_passed_through_starts_it_again() {
    let (mut game, memory) = fight("Boss");
    brawl(&mut game, TANK, 20);
    game.restore(&saved(&busy_fight().0)).unwrap();
    assert_goes_on_as_the_busy_fight(game);
    let reader = Reader::from_bytes(memory.bytes()).unwrap();
    assert_eq!((reader.first_tick(), reader.verify().unwrap().damaged), (Tick(5), false));
}

#[test]
fn a_stream_refuses_a_rollback_and_goes_on() {
    let mut game = builder().record_to(Output::stream(std::io::sink())).start().unwrap();
    let bytes = saved(&game);
    run(&mut game, 3);
    assert!(game.restore(&bytes).unwrap_err().to_string().contains("a stream cannot be rolled back"));
    assert_eq!(game.tick_count(), 4);
    game.finish().unwrap();
}

#[test]
fn a_save_is_tuned_to_the_builders_config() {
    let bytes = saved(&busy_fight().0);
    let mut game = builder().set("threat.switch_threshold=70").restore(bytes).start().unwrap();
    run(&mut game, 1);
    assert_eq!(game.world().rules().threat.switch_threshold.to_f64(), 70.0);
    assert_eq!(game.target(GUARD), Some(TANK));
}
