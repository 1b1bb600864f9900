//! Random games through the C interface: saves, rollbacks and dumps change nothing that is recorded.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr::null;

use aggro_core::Tick;
use aggro_ffi::AggroResult::AggroOk;
use aggro_ffi::*;
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::calls::{last_error, new_builder, result_of};

const CONFIG: &CStr = c"
    actors = [{ name = 'Mage', team = 'keep', tree = 'mage' }, { name = 'Guard', team = 'keep', tree = 'guard' }, { name = 'Tank', team = 'party' }]
    auras.decoy = { duration = 1, redirect = 0.5 }
    picks.anyone = { order = 'random' }";

/// What happens in one frame: a deed, two ids and a size.
type Frame = (u8, u64, u64, u8);

fn frames(most: usize) -> impl Strategy<Value = Vec<Frame>> {
    prop::collection::vec((0..16_u8, 0..5_u64, 0..5_u64, 1..9_u8), 1..most)
}

#[track_caller]
fn ok(result: AggroResult) {
    assert_eq!(result, AggroOk, "{}", last_error());
}

fn c_path(path: &Path) -> CString {
    CString::new(path.to_string_lossy().as_bytes()).expect("a path has no NUL")
}

fn configured() -> AggroBuilder {
    let builder = new_builder();
    ok(unsafe { aggro_builder_config_text(builder, CONFIG.as_ptr()) });
    builder
}

fn start(record: impl FnOnce(AggroBuilder) -> AggroResult) -> AggroGame {
    let builder = configured();
    ok(record(builder));
    let game = result_of(|game| aggro_start(builder, game));
    (0..5).for_each(|id| play(game, (0, id, 0, 1)));
    game
}

fn to_file(path: &Path) -> AggroGame {
    start(|builder| unsafe { aggro_builder_record(builder, c_path(path).as_ptr()) })
}

fn play(game: AggroGame, (deed, id, other, size): Frame) {
    let (kind, size) = ([c"Mage", c"Guard", c"Tank"][id.min(2) as usize], f64::from(size));
    ok(unsafe {
        match deed {
            0 => aggro_spawn(game, id, kind.as_ptr(), size, 0.0, 0.0, null(), null(), None),
            1 => aggro_place(game, id, size, 1.0, 0.0),
            2 => aggro_set_hp(game, id, 20.0 * (size - 1.0)),
            3 => aggro_taunt(game, id, other, None),
            4 => aggro_aura(game, id, other, c"decoy".as_ptr(), None),
            5 => aggro_begin_cast(game, id, c"hex".as_ptr(), Some(&other), size / 10.0),
            6 => aggro_order_attack(game, id, Some(&other), Some(&0.5)),
            7 => aggro_pick(game, id, c"anyone".as_ptr()),
            8 if size == 1.0 => {
                let (builder, change) =
                    (configured(), [c"threat.decay_per_second=50", c"actors.Guard.tree=mage"]);
                ok(aggro_builder_set(builder, change[other as usize % 2].as_ptr()));
                aggro_tune(game, builder)
            }
            _ => aggro_damage(game, Some(&other), id, 9.7 * size, 1.0, null()),
        }
    });
    ok(aggro_advance(game, size * 0.02));
}

fn save(game: AggroGame) -> Vec<u8> {
    let AggroBytes { data, length } = result_of(|save| aggro_save(game, save));
    unsafe { std::slice::from_raw_parts(data, length as usize) }.to_vec()
}

fn restore(game: AggroGame, save: &[u8]) {
    ok(unsafe { aggro_restore(game, save.as_ptr(), save.len() as u32) });
}

/// `part` replays, and each of its ticks has the events and the world of `whole`.
fn assert_is_part_of(part: &Path, whole: &Path) -> [Tick; 2] {
    ok(unsafe { aggro_replay(c_path(part).as_ptr()) });
    let [mut part, mut whole] = [part, whole].map(|path| Timeline::open(path).expect("it was recorded"));
    for tick in (part.first_tick().0..=part.last_tick().0).map(Tick) {
        let [ours, theirs] = [part.at(tick), whole.at(tick)].map(|moment| moment.expect("it has no gap"));
        assert_eq!(ours.events, theirs.events, "on tick {tick}");
        assert!(ours.world == theirs.world, "after tick {tick}");
    }
    [part.first_tick(), part.last_tick()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 50, ..Default::default() })]

    #[test]
    fn a_game_that_rolls_back_on_every_frame_is_recorded_as_one_that_never_stopped(frames in frames(120), detours in frames(6)) {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["steady.aggro", "rolled-back.aggro"].map(|name| folder.path().join(name));
        let [steady, rolled_back] = paths.each_ref().map(|path| to_file(path));
        for (count, &frame) in frames.iter().enumerate() {
            let bytes = save(rolled_back);
            detours.iter().take(count % 4).for_each(|&detour| play(rolled_back, detour));
            // Some detours reach the file, and the others are still in the writer's queue.
            if count % 7 == 0 {
                ok(aggro_flush(rolled_back));
            }
            restore(rolled_back, &bytes);
            let [ours, theirs] = [rolled_back, steady].map(|game| {
                play(game, frame);
                result_of(|hash| aggro_state_hash(game, hash))
            });
            prop_assert_eq!(ours, theirs);
        }
        [steady, rolled_back].into_iter().for_each(|game| ok(aggro_finish(game)));
        let [first, last] = assert_is_part_of(&paths[1], &paths[0]);
        prop_assert_eq!([first, last], [Tick(0), Timeline::open(&paths[0]).unwrap().last_tick()]);
    }

    #[test]
    fn every_dump_replays_and_shows_the_states_of_the_whole(frames in frames(500)) {
        let folder = tempfile::tempdir().unwrap();
        let whole = folder.path().join("whole.aggro");
        let (steady, ring) = (to_file(&whole), start(|builder| aggro_builder_record_last(builder, 3.0)));
        let mut dumps = Vec::new();
        for (count, &frame) in frames.iter().enumerate() {
            if count % 29 == 0 {
                let bytes = save(ring);
                play(ring, (9, 0, 2, 8));
                ok(aggro_flush(ring));
                restore(ring, &bytes);
            }
            [steady, ring].into_iter().for_each(|game| play(game, frame));
            if count % 67 == 0 {
                let path = folder.path().join(format!("{count}.aggro"));
                ok(unsafe { aggro_dump(ring, c_path(&path).as_ptr()) });
                dumps.push((path, result_of(|ticks| aggro_tick_count(ring, ticks)) as u32));
            }
        }
        [steady, ring].into_iter().for_each(|game| ok(aggro_finish(game)));
        for (path, ticks) in dumps {
            let [first, last] = assert_is_part_of(&path, &whole);
            prop_assert_eq!(last, Tick(ticks - 1));
            prop_assert!((ticks.min(55)..160).contains(&(ticks - first.0)), "{} of {} ticks", ticks - first.0, ticks);
        }
    }
}
