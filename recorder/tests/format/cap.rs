//! A recording with a size cap.

use aggro_core::{Extensions, Fight, Tick};
use aggro_recorder::format::{Item, Memory, Options, Output, Reader, WriteError};
use aggro_recorder::session::Session;

use crate::fights::{self, blows};
use crate::truth::{Live, Truth};

const CAP: u64 = 16_000;

fn capped() -> Options {
    let mut options = Options::default();
    options.max_size = Some(CAP);
    options
}

#[test]
fn the_file_stays_under_its_cap_and_is_sound_at_every_flush() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("长 run.aggro");
    let mut session = Session::new(fights::fight(), Output::create(&path).unwrap(), &capped()).unwrap();
    let (mut truth, mut first_ticks) = (Truth(Vec::new()), Vec::new());
    for tick in (0..5000).map(Tick) {
        session.step(&blows(tick)).unwrap();
        truth.0.push(Live::of(session.fight()));
        if tick.0 % 97 == 0 {
            session.flush().unwrap();
            let reader = Reader::open(&path).unwrap();
            let integrity = truth.check(&reader).unwrap();
            assert!(!integrity.damaged && integrity.gaps.is_empty() && reader.last_tick() == Some(tick));
            assert!(reader.size() <= CAP && (reader.first_tick() == Tick(0) || reader.size() > CAP / 3));
            first_ticks.push(reader.first_tick());
        }
    }
    session.finish().unwrap();
    first_ticks.dedup();
    assert!(first_ticks.len() > 3, "{first_ticks:?}");
    assert!(truth.check(&Reader::open(&path).unwrap()).unwrap().is_complete());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn what_is_kept_runs_again_from_its_first_keyframe() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let truth = Truth::record_to(fights::fight(), Output::create(&file).unwrap(), &capped(), 3000, blows);
    let reader = Reader::open(&file).unwrap();
    let mut cursor = reader.cursor(..).unwrap();
    let Some(Item::Keyframe(first)) = cursor.next().unwrap() else { panic!("no keyframe comes first") };
    let snapshot = first.load().unwrap();
    let (setup, private_state) = (reader.header().setup.clone(), snapshot.private_state.unwrap());
    let mut fight = Fight::restore(setup, Extensions::default(), snapshot.world, &private_state).unwrap();
    assert_eq!(fight.next_tick(), reader.first_tick());
    for tick in (reader.first_tick().0..3000).map(Tick) {
        assert_eq!(*fight.step(&blows(tick)), truth.at(tick).step);
    }
}

#[test]
fn a_fight_in_which_nothing_happens_is_capped_too() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let fight = Fight::new(aggro_core::Setup::default()).unwrap();
    let mut session = Session::new(fight, Output::create(&file).unwrap(), &capped()).unwrap();
    for _ in 0..1000 {
        session.step(&[]).unwrap();
        session.flush().unwrap();
    }
    assert!(Reader::open(&file).unwrap().size() <= CAP);
}

#[test]
fn a_cap_needs_a_file() {
    let session = Session::new(fights::fight(), Memory::default().output(), &capped());
    assert!(matches!(session, Err(WriteError::CapNeedsFile)));
}
