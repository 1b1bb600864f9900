use std::time::Duration;

use aggro_core::Flow;
use aggro_recorder::format::Output;
use aggro_recorder::game::{GameError, Hit};

use super::*;

#[test]
fn the_remainder_of_a_frame_is_carried_over() {
    let (mut game, _) = fight("Guard");
    let mut tick_after = |seconds: f64| {
        game.advance(seconds).unwrap();
        game.world().tick().0
    };
    assert_eq!([0.03, 0.019, 0.001, 0.12, 0.03].map(&mut tick_after), [0, 0, 1, 3, 4]);
}

#[test]
fn an_hour_of_float_frames_does_not_drift() {
    let mut game = Game::builder().set("tick_rate=7").start().unwrap();
    (0..60 * 3600).for_each(|_| game.advance(1.0_f32 / 60.0).unwrap());
    assert_eq!(game.world().tick(), Tick(7 * 3600));
}

#[test]
fn catching_up_is_capped_and_the_rest_is_forgotten() {
    for (builder, ticks) in [
        (builder(), 5),
        (builder().max_catch_up(Duration::from_secs(2)), 40),
        (builder().max_catch_up(Duration::ZERO), 1),
    ] {
        let mut game = builder.start().unwrap();
        game.advance(600).unwrap();
        game.advance(0).unwrap();
        assert_eq!(game.world().tick(), Tick(ticks));
    }
}

#[test]
fn a_frame_gives_the_cues_of_all_its_ticks() {
    let mut game = builder().max_catch_up(Duration::from_secs(5)).start().unwrap();
    game.spawn(GUARD, "Guard", ORIGIN).unwrap();
    game.spawn(TANK, "Tank", ORIGIN).unwrap();
    game.damage(TANK, GUARD, 100).unwrap();
    game.advance(3.2).unwrap();
    let landed = cues(&mut game).into_iter().filter(|cue| matches!(cue, CueKind::CastLanded { .. }));
    assert_eq!(landed.count(), 3);
    assert_eq!(game.world().named("Tank").unwrap().hp(), Some(100), "the game deals the damage");
}

#[test]
fn nothing_decays_in_a_pause() {
    let (mut game, _) = fight("Guard");
    game.damage(TANK, GUARD, 100).unwrap();
    game.set_flow(Flow::Paused);
    (0..8).for_each(|_| game.advance(0.25).unwrap());
    assert_eq!((game.world().tick(), game.threat(GUARD, TANK)), (Tick(40), 100.0));
    game.set_flow(Flow::Battle);
    game.advance(0.25).unwrap();
    assert_eq!(game.threat(GUARD, TANK), 99.2);
}

#[test]
fn finishing_records_the_facts_that_wait() {
    let (mut game, memory) = fight("Guard");
    game.mark("the end").unwrap();
    assert_eq!(verbs(&commands(game, &memory)), [(1, "mark")]);
}

#[test]
fn a_flush_leaves_every_tick_readable() {
    let (mut game, memory) = fight("Guard");
    game.advance(0.2).unwrap();
    game.flush().unwrap();
    assert_eq!(Reader::from_bytes(memory.bytes()).unwrap().last_tick(), Some(Tick(4)));
}

#[test]
fn the_fight_outlives_a_full_disk() {
    struct FullOnceTold(std::sync::mpsc::Receiver<()>);
    impl std::io::Write for FullOnceTold {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.try_recv().map_or(Ok(bytes.len()), |()| Err(std::io::ErrorKind::StorageFull.into()))
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let (tell, told) = std::sync::mpsc::channel();
    let mut game = builder().record_to(Output::stream(FullOnceTold(told))).start().unwrap();
    game.spawn(GUARD, "Guard", ORIGIN).unwrap();
    game.spawn(TANK, "Tank", ORIGIN).unwrap();
    game.advance(TICK).unwrap();
    game.flush().unwrap();
    tell.send(()).unwrap();
    game.advance(TICK).unwrap();
    assert!(matches!(game.flush(), Err(GameError::Recording { .. })));

    game.damage(TANK, GUARD, 5).unwrap();
    game.advance(TICK).unwrap();
    assert_eq!(game.target(GUARD), Some(TANK));
    assert!(matches!(game.finish(), Err(GameError::Recording { .. })));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut game = builder().start().unwrap();
    game.spawn(TANK, "Tank", ORIGIN).unwrap();
    (10..30).for_each(|id| game.spawn(id, ["Guard", "Boss"][id as usize % 2], ORIGIN).unwrap());
    let mut landed = 0;
    let mut play = |frames: std::ops::Range<u32>| {
        for frame in frames {
            for id in 10..30 {
                game.place(id, [1.0 + f64::from(frame % 50) / 100.0, 1.0, 0.0]).unwrap();
                game.damage(TANK, id, Hit::new(0.3).label("Aura")).unwrap();
                game.set_hp(id, 100 - frame % 7).unwrap();
                game.set(id, "Enraged", frame % 200 < 20).unwrap();
            }
            game.advance(0.016).unwrap();
            landed += std::iter::from_fn(|| game.next_cue())
                .filter(|cue| matches!(cue.kind, CueKind::CastLanded { .. }))
                .count();
            (10..30).for_each(|id| _ = std::hint::black_box((game.target(id), game.intent(id))));
        }
    };
    play(0..600);
    assert_eq!(allocation_counter::measure(|| play(600..1200)).count_total, 0);
    assert!(landed > 100);
}
