use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::ptr::null;

use aggro_core::{Action, ActorSpec, Command, Fight, Milli, Setup};
use aggro_ffi::AggroResult::*;
use aggro_ffi::*;
use aggro_recorder::format::{Header, Options, Output, Writer};

const CONFIG: &CStr =
    c"actors = [{ name = 'Guard', team = 'keep', tree = 'guard' }, { name = 'Tank', team = 'party' }]";

pub(super) fn result_of<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> AggroResult) -> T {
    let mut result = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut result)), AggroOk, "{}", last_error());
    unsafe { result.assume_init() }
}

pub(super) fn last_error() -> String {
    unsafe { CStr::from_ptr(aggro_last_error()) }.to_string_lossy().into_owned()
}

fn c_path(file: &tempfile::NamedTempFile) -> CString {
    CString::new(file.path().to_string_lossy().as_bytes()).expect("a path has no NUL")
}

pub(super) fn new_builder() -> AggroBuilder {
    result_of(|builder| aggro_builder_new(AGGRO_INTERFACE_VERSION, builder))
}

/// A guard with the id 0, and a tank with the id 1.
fn start(recording: Option<&CStr>) -> AggroGame {
    let builder = new_builder();
    assert_eq!(unsafe { aggro_builder_config_text(builder, CONFIG.as_ptr()) }, AggroOk);
    if let Some(path) = recording {
        assert_eq!(unsafe { aggro_builder_record(builder, path.as_ptr()) }, AggroOk);
    }
    let game = result_of(|game| aggro_start(builder, game));
    for (id, kind) in [(0, c"Guard"), (1, c"Tank")] {
        assert_eq!(
            unsafe { aggro_spawn(game, id, kind.as_ptr(), 0.0, 0.0, 0.0, null(), null(), None) },
            AggroOk
        );
    }
    game
}

#[test]
fn null_stale_and_foreign_handles_are_refused() {
    let (closed, builder) = (start(None), new_builder());
    assert_eq!(aggro_finish(closed), AggroOk);
    let open = start(None);
    for handle in [0, closed, builder, u64::MAX] {
        assert_eq!([aggro_advance(handle, 0.1), aggro_finish(handle)], [AggroBadHandle; 2]);
        assert_eq!(last_error(), format!("{handle} is not the handle of an open game"));
    }
    assert_eq!(aggro_builder_discard(open), AggroBadHandle);
    assert_eq!([aggro_builder_discard(builder), aggro_advance(open, 0.1)], [AggroOk; 2]);
}

#[test]
fn null_pointers_and_other_encodings_are_refused() {
    let game = start(None);
    let refused =
        |code, message: &str| assert_eq!((code, last_error()), (AggroBadArgument, message.to_owned()));
    refused(aggro_builder_new(AGGRO_INTERFACE_VERSION, None), "`builder` is null");
    refused(aggro_target(game, 0, None), "`result` is null");
    refused(unsafe { aggro_mark(game, null()) }, "`label` is null");
    refused(unsafe { aggro_replay(null()) }, "`path` is null");
    refused(unsafe { aggro_mark(game, c"\xb7\xa8\xca\xa6".as_ptr()) }, "`label` is not UTF-8");
    refused(
        unsafe { aggro_answer(game, 0, c"roar".as_ptr(), 7) },
        "`status` is 7, which is none of its constants",
    );
}

#[test]
fn a_failed_start_closes_the_builder_and_gives_the_null_handle() {
    let (builder, mut game) = (new_builder(), MaybeUninit::new(77));
    assert_eq!(unsafe { aggro_builder_config_text(builder, c"tick_rate = 0".as_ptr()) }, AggroOk);
    assert_eq!(aggro_start(builder, Some(&mut game)), AggroBadConfig);
    assert!(last_error().contains("tick_rate"));
    assert_eq!((unsafe { game.assume_init() }, aggro_builder_discard(builder)), (0, AggroBadHandle));
}

#[test]
fn a_caller_from_a_later_release_is_refused() {
    let mut builder = MaybeUninit::new(77);
    assert_eq!(aggro_builder_new(AGGRO_INTERFACE_VERSION + 1, Some(&mut builder)), AggroBadVersion);
    assert!(last_error().contains(env!("CARGO_PKG_VERSION")));
    assert_eq!(unsafe { builder.assume_init() }, 0);
}

/// Programs that are already built have room for this much, and look for each field here.
#[test]
#[cfg(target_pointer_width = "64")]
fn the_structs_of_version_1_keep_their_layout() {
    macro_rules! layout {
        ($struct:ty: $($field:ident),+) => {
            [$(std::mem::offset_of!($struct, $field),)+ size_of::<$struct>()]
        };
    }
    assert_eq!(layout!(AggroTarget: id, exists), [0, 8, 16]);
    assert_eq!(layout!(AggroIntent: target, distance, home, name, kind), [0, 16, 24, 48, 56, 64]);
    assert_eq!(layout!(AggroCue: actor, target, name, reason, kind), [0, 8, 24, 32, 40, 48]);
}

#[test]
fn calls_from_many_threads_all_count() {
    let game = start(None);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                (0..250).for_each(|_| assert_eq!(aggro_add_threat(game, 1, 0, 1.0, None), AggroOk));
            });
        }
    });
    assert_eq!(aggro_advance(game, 0.0), AggroOk);
    assert_eq!(result_of(|threat| aggro_threat(game, 0, 1, threat)), 1000.0);
}

#[test]
fn a_steady_recorded_frame_allocates_nothing_on_the_games_thread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let game = start(Some(&c_path(&file)));
    let play = || {
        for frame in 0..600 {
            assert_eq!(aggro_place(game, 1, f64::from(frame % 100) / 20.0, 0.0, 0.0), AggroOk);
            assert_eq!(unsafe { aggro_damage(game, Some(&1), 0, 2.5, 1.0, c"Aura".as_ptr()) }, AggroOk);
            assert_eq!(aggro_advance(game, 0.016), AggroOk);
            assert!(result_of(|count| unsafe { aggro_table(game, 0, std::ptr::null_mut(), 0, count) }) <= 1);
            assert!(!result_of(|name| aggro_path(game, 0, 0, name)).is_null());
            assert!(!result_of(|key| aggro_blackboard(game, 0, 1, key)).name.is_null());
            assert_ne!(result_of(|hash| aggro_state_hash(game, hash)), 0);
            assert_ne!(
                result_of(|intent| aggro_intent(game, 0, 0, intent)).kind,
                AggroIntentKind::AggroIntentIdle
            );
            while result_of(|cue| aggro_next_cue(game, cue)).kind != AggroCueKind::AggroCueNone {}
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_eq!([aggro_finish(game), unsafe { aggro_replay(c_path(&file).as_ptr()) }], [AggroOk; 2]);
}

#[test]
fn a_recording_that_does_not_replay_is_different() {
    let mut guard = ActorSpec::new("Guard", "keep");
    guard.selector = Some("highest_threat".into());
    let mut setup = Setup::default();
    setup.actors = vec![guard, ActorSpec::new("Tank", "party")];
    let mut claimed = setup.clone();
    claimed.rules.threat.damage_factor = Milli::whole(2);

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer =
        Writer::new(Output::create(file.path()).unwrap(), Header::new(claimed), &Options::default()).unwrap();
    let mut fight = Fight::new(setup).unwrap();
    fight.step(&[Command::new("Tank", Action::damage(40)).on("Guard")]);
    writer.write(fight.last_step(), Some(&fight)).unwrap();
    writer.finish().unwrap();

    assert_eq!(unsafe { aggro_replay(c_path(&file).as_ptr()) }, AggroDifferent);
    assert!(last_error().contains("tick 0"), "{}", last_error());
}

#[test]
fn a_game_can_give_every_verb() {
    let header = crate::read(&crate::in_bindings("include/aggro.h"));
    for &verb in Action::VERBS {
        let function = match verb {
            // The game moves its own actors, and casts their skills.
            "move" | "blink" | "cast" | "aura" | "dispel" => continue,
            "threat" => "add_threat",
            "flow" => "set_flow",
            "set" => "set_text",
            verb => verb,
        };
        assert!(header.contains(&format!(" aggro_{function}(")), "no function gives `{verb}`");
    }
}
