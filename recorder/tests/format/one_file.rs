//! Two recordings that meet in one file: it is prevented, and undone where it has happened.

use std::fs;
use std::io::ErrorKind;

use aggro_core::Tick;
use aggro_recorder::format::{Draft, Options, Output, Parts, Reader, WriteError, recover};
use aggro_recorder::session::Session;

use crate::fights::{self, TICKS, blows, every_command};
use crate::truth::Truth;

fn is_in_use(output: Result<Output, WriteError>) -> bool {
    matches!(output, Err(WriteError::Io(error)) if error.kind() == ErrorKind::ResourceBusy)
}

fn parts(bytes: &[u8]) -> Parts {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Parts::open(&file).unwrap()
}

fn recovered(reader: &Reader) -> Reader {
    let mut bytes = Vec::new();
    recover(reader, &mut bytes).unwrap();
    Reader::from_bytes(bytes).unwrap()
}

#[test]
fn a_file_has_one_writer_and_any_readers_even_as_its_cap_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fight.aggro");
    let mut options = Options::default();
    options.max_size = Some(16_000);
    let mut session = Session::new(fights::fight(), Output::create(&path).unwrap(), &options).unwrap();
    for tick in (0..3000).map(Tick) {
        session.step(&blows(tick)).unwrap();
        if tick.0 % 500 == 499 {
            session.flush().unwrap();
            assert!(is_in_use(Output::create(&path)));
            assert_eq!(Draft::of(&path).unwrap().commit(true).unwrap_err().kind(), ErrorKind::ResourceBusy);
            assert_eq!(Reader::open(&path).unwrap().last_tick(), Some(tick));
        }
    }
    session.finish().unwrap();
    let reader = Reader::open(&path).unwrap();
    assert!(reader.first_tick() > Tick(0) && reader.verify().unwrap().is_complete());

    assert_eq!(Draft::of(&path).unwrap().commit(false).unwrap_err().kind(), ErrorKind::AlreadyExists);
    drop(Output::create(&path).unwrap());
    assert_eq!((fs::read(&path).unwrap().len(), folder.path().read_dir().unwrap().count()), (0, 1));
}

#[test]
fn a_numbered_file_takes_the_first_free_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("副本.aggro"), "kept").unwrap();
    let outputs = [(); 2].map(|()| Output::create_numbered(folder.path().join("副本.aggro")).unwrap());
    let names = outputs.each_ref().map(|output| output.path().unwrap().file_name().unwrap());
    assert_eq!(names, ["副本-2.aggro", "副本-3.aggro"]);
    assert_eq!(fs::read(folder.path().join("副本.aggro")).unwrap(), b"kept");
}

#[test]
fn joined_recordings_come_apart_whole() {
    let (first, second) = (Truth::record(TICKS, every_command), Truth::record(TICKS / 2, blows));
    let found = parts(&[&first.1[..], &second.1, &first.1].concat());
    assert_eq!((found.recordings.len(), found.unread_bytes), (3, 0));
    for (reader, (truth, _)) in found.recordings.iter().zip([&first, &second, &first]) {
        assert!(truth.check(&recovered(reader)).unwrap().is_complete());
    }
    assert_eq!(parts(&[&[7; 20][..], &first.1, &[7; 30]].concat()).unread_bytes, 30);
}

#[test]
fn a_recording_whose_start_was_overwritten_is_saved_from_its_next_keyframe() {
    let (long, short) = (Truth::record(2000, blows), Truth::record(20, blows));
    let found = parts(&[&short.1[..], &long.1[short.1.len()..]].concat());
    let [whole, rest] = &found.recordings[..] else { panic!("{found:?}") };
    assert!(short.0.check(whole).unwrap().is_complete());
    assert!(rest.has_lost_header());

    let rest = recovered(rest);
    let integrity = long.0.check(&rest).unwrap();
    assert_eq!((integrity.gaps.len(), integrity.gaps[0].first), (1, Tick(0)));
    assert_eq!(rest.last_tick(), Some(Tick(1999)));
}
