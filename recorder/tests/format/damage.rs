//! However a recording is cut or damaged, what is read of it is true, and it does not pass for whole.

use aggro_core::{Action, Command, Tick};
use aggro_recorder::format::{Gap, Integrity, Memory, Options, ReadError, Reader, recover};

use crate::fights::{self, TICKS, blows, every_command};
use crate::forge::{END, KEYFRAME, MARKER, STEPS, end_tick, frames, kind};
use crate::truth::Truth;

/// Short, because it is read once for each of its bytes. It has a keyframe in its middle.
fn small() -> (Truth, Vec<u8>) {
    // Long notes bring the keyframe soon, and compress to little.
    let script = |tick: Tick| {
        let note = Command::anonymous(Action::Mark(tick.0.to_string().repeat(250).into()));
        blows(tick).into_iter().chain(tick.0.is_multiple_of(10).then_some(note)).collect()
    };
    let memory = Memory::default();
    let truth = Truth::record_to(fights::duel(), memory.output(), &Options::default(), 52, script);
    let bytes = memory.bytes();
    let kinds: Vec<_> = frames(&bytes).into_iter().map(kind).collect();
    assert!(kinds.windows(3).any(|three| three == [STEPS, KEYFRAME, STEPS]), "{kinds:?}");
    (truth, bytes)
}

/// The preamble is most of a small file, and one byte of it is much like the next.
fn stride(frame: &[u8]) -> usize {
    if matches!(kind(frame), STEPS | KEYFRAME | END) { 1 } else { 13 }
}

fn read(truth: &Truth, bytes: &[u8]) -> Result<(Reader, Integrity), ReadError> {
    let reader = Reader::from_bytes(bytes)?;
    let integrity = truth.check(&reader).unwrap();
    Ok((reader, integrity))
}

#[test]
fn a_cut_at_any_byte_keeps_every_whole_frame() {
    let (truth, bytes) = small();
    let (mut whole_bytes, mut last_tick) = (0, None);
    for frame in frames(&bytes) {
        for len in (whole_bytes..whole_bytes + frame.len()).step_by(stride(frame)) {
            match read(&truth, &bytes[..len]) {
                Ok((reader, integrity)) => {
                    assert_eq!(reader.last_tick(), last_tick, "cut at {len}");
                    assert!(
                        !(integrity.closed || reader.is_closed() || integrity.damaged)
                            && integrity.gaps.is_empty(),
                        "cut at {len}"
                    );
                }
                Err(ReadError::NotARecording) => assert!(len < MARKER.len()),
                Err(error) => {
                    assert!(matches!(error, ReadError::NoHeader) && whole_bytes == 0, "cut at {len}");
                }
            }
        }
        whole_bytes += frame.len();
        last_tick = end_tick(frame).0.checked_sub(1).map(Tick);
    }
}

#[test]
fn a_flipped_bit_in_any_byte_costs_no_more_than_the_ticks_up_to_the_next_keyframe() {
    let (truth, bytes) = small();
    let frames = frames(&bytes);
    let mut offset = 0;
    for (index, frame) in frames.iter().enumerate() {
        let next_keyframe = frames[index + 1..].iter().find(|later| kind(later) == KEYFRAME);
        let lost = next_keyframe
            .filter(|_| matches!(kind(frame), STEPS | KEYFRAME))
            .map(|keyframe| Gap { first: end_tick(frames[index - 1]), last: Tick(end_tick(keyframe).0 - 1) });
        for place in (offset..offset + frame.len()).step_by(stride(frame)) {
            let mut flipped = bytes.clone();
            flipped[place] ^= 1 << (place % 8);
            let (reader, integrity) = read(&truth, &flipped).unwrap();
            assert!(!integrity.is_complete(), "byte {place}");
            assert_eq!(
                (integrity.gaps, reader.last_tick()),
                (Vec::from_iter(lost), Some(Tick(51))),
                "byte {place}"
            );
        }
        offset += frame.len();
    }
}

#[test]
fn the_loss_of_any_block_leaves_the_header_and_of_the_first_costs_no_tick() {
    let (truth, bytes) = Truth::record(TICKS, every_command);
    for start in (0..bytes.len()).step_by(512) {
        let mut zeroed = bytes.clone();
        zeroed[start..bytes.len().min(start + 4096)].fill(0);
        let (reader, integrity) = read(&truth, &zeroed).unwrap();
        assert!(!integrity.is_complete(), "block at {start}");
        if start == 0 {
            assert_eq!((integrity.gaps, reader.last_tick()), (vec![], Some(Tick(TICKS - 1))));
        }
    }
}

#[test]
fn a_dropped_or_repeated_span_is_noticed() {
    let (truth, bytes) = small();
    let frame_ends = frames(&bytes).into_iter().scan(0, |end, frame| {
        *end += frame.len();
        Some(*end)
    });
    let mut places: Vec<_> = (0..bytes.len()).step_by(613).chain(frame_ends).collect();
    places.sort_unstable();
    places.dedup();
    for (index, &start) in places.iter().enumerate() {
        for end in places[index + 1..].iter().copied().chain((start < bytes.len()).then_some(start + 1)) {
            let dropped = [&bytes[..start], &bytes[end..]].concat();
            match read(&truth, &dropped) {
                Ok((_, integrity)) => assert!(!integrity.is_complete(), "dropped {start}..{end}"),
                Err(error) => assert!(matches!(error, ReadError::NoHeader | ReadError::NotARecording)),
            }
            let (_, integrity) = read(&truth, &[&bytes[..end], &bytes[start..]].concat()).unwrap();
            assert!(integrity.damaged, "repeated {start}..{end}");
        }
    }
}

#[test]
fn frames_of_another_recording_are_not_taken_for_its_own() {
    let (truth, bytes) = Truth::record(TICKS, every_command);
    let (_, other) = Truth::record(TICKS, blows);
    let spliced = [&frames(&bytes)[..6], &frames(&other)[6..]].concat().concat();
    let (reader, integrity) = read(&truth, &spliced).unwrap();
    assert_eq!(reader.last_tick().map(|last| last.after(1)), Some(end_tick(frames(&bytes)[5])));
    assert!(!integrity.closed && integrity.has_other_recordings);
}

#[test]
fn recovery_of_any_frame_keeps_the_gap_and_nothing_of_the_damage() {
    let (truth, bytes) = Truth::record(TICKS, every_command);
    let mut offset = 0;
    for frame in frames(&bytes) {
        offset += frame.len();
        let mut flipped = bytes.clone();
        flipped[offset - 1] ^= 1;
        let (reader, before) = read(&truth, &flipped).unwrap();
        let mut recovered = Vec::new();
        assert_eq!(recover(&reader, &mut recovered).unwrap(), before);

        let (reader, after) = read(&truth, &recovered).unwrap();
        assert!(after.closed && !after.damaged && reader.header().recovered);
        assert_eq!((after.gaps, after.events), (before.gaps, before.events));
        assert_eq!(reader.last_tick(), Some(Tick(TICKS - 1)));
    }
}

#[test]
fn recovery_of_a_cut_recording_is_complete() {
    let (truth, bytes) = Truth::record(TICKS, every_command);
    let (cut, _) = read(&truth, &bytes[..bytes.len() * 2 / 3]).unwrap();
    let mut recovered = Vec::new();
    assert!(!recover(&cut, &mut recovered).unwrap().closed);
    let (reader, integrity) = read(&truth, &recovered).unwrap();
    assert!(integrity.is_complete());
    assert_eq!(reader.last_tick(), cut.last_tick());
}

#[test]
#[should_panic(expected = "assertion `left == right` failed")]
fn the_check_itself_notices_a_wrong_recording() {
    let (truth, _) = Truth::record(TICKS, every_command);
    let _ = read(&truth, &Truth::record(TICKS, blows).1);
}
