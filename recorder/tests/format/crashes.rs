//! What is left when the writer, or the game, does not reach the end.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use aggro_core::{ActorId, Event, Step, Tick};
use aggro_recorder::format::{Memory, Options, Output, Reader, WriteError, Writer};
use aggro_recorder::session::Session;

use crate::fights::{self, TICKS, every_command};
use crate::forge::{frames, trace_header};
use crate::truth::Truth;

/// A stream that hands each write to a function.
struct Stream<F>(F);

impl<F: FnMut(&[u8]) -> io::Result<usize>> Write for Stream<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A disk that is full at write number `failing`, of which it takes half. Later it has room again.
fn disk(failing: usize) -> (Output, Arc<Mutex<Vec<u8>>>) {
    let (written, mut writes) = (Arc::new(Mutex::new(Vec::new())), 0..);
    let disk = Arc::clone(&written);
    let write = move |bytes: &[u8]| {
        let is_full = writes.next() == Some(failing);
        disk.lock().unwrap().extend(&bytes[..if is_full { bytes.len() / 2 } else { bytes.len() }]);
        if is_full { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
    };
    (Output::stream(Stream(write)), written)
}

fn never_by_time() -> Options {
    let mut options = Options::default();
    options.flush_interval = Duration::MAX;
    options
}

#[test]
fn a_failure_of_any_write_reaches_the_caller_and_the_fight_goes_on() {
    let (truth, _) = Truth::record(TICKS, every_command);
    let is_full =
        |error: &WriteError| matches!(error, WriteError::Io(io) if io.kind() == io::ErrorKind::StorageFull);
    assert!(is_full(&Session::new(fights::fight(), disk(0).0, &never_by_time()).unwrap_err()));

    for failing in 1.. {
        let (output, written) = disk(failing);
        let mut session = Session::new(fights::fight(), output, &never_by_time()).unwrap();
        let mut errors_from_steps = 0;
        for tick in (0..TICKS).map(Tick) {
            errors_from_steps += usize::from(session.step(&every_command(tick)).is_err());
            if tick.0 % 50 == 49 {
                assert_eq!(session.flush().is_ok(), session.is_recording());
            }
        }
        assert!(errors_from_steps <= 1);
        assert_eq!(*session.fight().world(), truth.at(Tick(TICKS - 1)).world);

        let finished = session.finish();
        let bytes = written.lock().unwrap().clone();
        let integrity = truth.check(&Reader::from_bytes(bytes.clone()).unwrap()).unwrap();
        if finished.is_ok() {
            assert!(integrity.is_complete() && failing > 10, "{failing}");
            break;
        }
        assert!(is_full(&finished.unwrap_err()) && !integrity.closed && integrity.gaps.is_empty());
        // The four frames of the preamble came in one write, and nothing came after the torn frame.
        assert_eq!(frames(&bytes).len(), failing + 4);
    }
}

#[test]
fn ticks_are_written_while_the_game_is_quiet() {
    let (sender, writes) = mpsc::channel();
    let output = Output::stream(Stream(move |bytes: &[u8]| {
        sender.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }));
    let mut options = Options::default();
    options.flush_interval = Duration::from_millis(5);
    let mut session = Session::new(fights::fight(), output, &options).unwrap();
    let mut bytes = writes.recv().unwrap();
    for tick in (0..3).map(Tick) {
        session.step(&[]).unwrap();
        while Reader::from_bytes(bytes.clone()).unwrap().last_tick() != Some(tick) {
            bytes.extend(writes.recv_timeout(Duration::from_secs(60)).unwrap());
        }
    }
}

#[test]
fn a_panic_in_the_game_loses_no_tick_and_leaves_the_recording_unclosed() {
    let memory = Memory::default();
    let mut session = Session::new(fights::fight(), memory.output(), &never_by_time()).unwrap();
    let game = std::thread::spawn(move || {
        (0..30).for_each(|tick| assert!(session.step(&every_command(Tick(tick))).is_ok()));
        panic!("the game crashes");
    });
    assert!(game.join().is_err());
    let reader = Reader::from_bytes(memory.bytes()).unwrap();
    assert_eq!((reader.last_tick(), reader.is_closed()), (Some(Tick(29)), false));
}

#[test]
fn a_panic_in_the_output_is_an_error_and_no_hang() {
    let mut writes = 0..;
    let output = Output::stream(Stream(move |bytes: &[u8]| {
        assert_eq!(writes.next(), Some(0), "the output crashes");
        Ok(bytes.len())
    }));
    let mut session = Session::new(fights::fight(), output, &never_by_time()).unwrap();
    session.step(&[]).unwrap();
    assert!(matches!(session.finish(), Err(WriteError::Panicked)));
}

#[test]
fn a_stalled_disk_holds_the_game_back_instead_of_filling_memory() {
    let (release, released) = mpsc::channel::<()>();
    release.send(()).unwrap();
    let output = Output::stream(Stream(move |bytes: &[u8]| {
        // It takes the header, and then nothing until the sender is dropped.
        let _ = released.recv();
        Ok(bytes.len())
    }));
    let mut writer = Writer::new(output, trace_header(), &never_by_time()).unwrap();
    let (progress, ticks) = mpsc::channel();
    let game = std::thread::spawn(move || {
        for tick in (0..300).map(Tick) {
            let events = vec![Event::Mark { actor: None, label: "note".into() }; 1000];
            writer.write(&Step::new(tick, events, 0), None).unwrap();
            progress.send(tick).unwrap();
        }
        writer.finish()
    });
    let written = std::iter::from_fn(|| ticks.recv_timeout(Duration::from_millis(300)).ok()).count();
    assert!(written < 100, "{written} ticks were queued");
    drop(release);
    game.join().unwrap().unwrap();
}

#[test]
fn a_step_that_cannot_be_is_refused_and_those_before_it_are_kept() {
    let unknown_actor = vec![Event::Stop { actor: ActorId::from_index(3).unwrap() }];
    for (tick, events) in [(Tick(9), unknown_actor), (Tick(5), Vec::new()), (Tick(u32::MAX), Vec::new())] {
        let memory = Memory::default();
        let mut writer = Writer::new(memory.output(), trace_header(), &never_by_time()).unwrap();
        writer.write(&Step::new(Tick(5), Vec::new(), 0), None).unwrap();
        let _ = writer.write(&Step::new(tick, events, 0), None);
        assert!(matches!(writer.finish(), Err(WriteError::Unstorable { tick: named, .. }) if named == tick));
        let reader = Reader::from_bytes(memory.bytes()).unwrap();
        assert_eq!((reader.last_tick(), reader.is_closed()), (Some(Tick(5)), false));
    }
}
