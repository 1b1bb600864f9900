//! Files that pass their checksums, and lie.

use aggro_core::Tick;
use aggro_recorder::format::{Gap, ReadError, Reader};
use serde_json::json;

use crate::forge::{Forged, HEAD_BYTES, KEYFRAME, STEPS, events, pack, recording};

#[track_caller]
fn assert_malformed(frame: Forged, expected: &str) {
    match events(recording(&Forged::header(|_| {}), &[frame])) {
        Err(ReadError::Malformed { reason, .. }) => assert!(reason.contains(expected), "{reason}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn other_files_are_called_no_recording() {
    for bytes in [&b""[..], b"name = \"a scenario\"", &[0x9c; 100_000]] {
        assert!(matches!(Reader::from_bytes(bytes), Err(ReadError::NotARecording)));
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(Reader::open(folder.path()).unwrap_err().to_string().contains("not a regular file"));
}

#[test]
fn a_frame_past_the_limit_is_damage() {
    let huge = Forged { raw_len: (256 << 20) + 1, ..Forged::rows(&json!([])) };
    let reader = Reader::from_bytes(recording(&Forged::header(|_| {}), &[huge])).unwrap();
    assert_eq!(reader.verify().unwrap().gaps, [Gap { first: Tick(0), last: Tick(0) }]);
}

#[test]
fn a_body_cannot_decompress_past_its_stated_length() {
    let body = zstd::encode_all(&vec![0; 50 << 20][..], 1).unwrap();
    assert_malformed(Forged { codec: 1, raw_len: 100, ..Forged::new(STEPS, [0, 1], body) }, "too small");
    assert_malformed(Forged { codec: 9, ..Forged::rows(&json!([])) }, "codec 9");
}

#[test]
fn counts_are_checked_before_anything_is_allocated() {
    let step = |rest: &[u8]| Forged::new(STEPS, [0, 1], [b"\x94\x00\xc0\x00", rest].concat());
    assert_malformed(step(b"\xdd\xff\xff\xff\xff"), "ends in the middle");
    assert_malformed(step(b"\x91\x93\x20\xc0\xdb\xff\xff\xff\xff"), "ends in the middle");
    assert_malformed(step(b"\x91\x93\x0e\x00\x81\xa6patrol\xdd\xff\xff\xff\xff"), "ends in the middle");
    assert_malformed(
        step(&[&b"\xdd\x00\x40\x00\x01"[..], &vec![0x90; 5 << 20]].concat()),
        "more than 4194304 events",
    );
    assert_malformed(Forged::rows(&json!([[75, null, vec![""; 100_001]]])), "more than 100000 targets");
}

#[test]
fn nesting_cannot_overflow_the_stack() {
    let step = |row: &[u8]| [b"\x94\x00\xc0\x00\x91", row, &vec![0x91; 200_000], b"\xc0"].concat();
    assert_malformed(Forged::new(STEPS, [0, 1], step(b"\x93\x0e\x00\x81\xa1x")), "depth limit");
    let unknown_row = Forged::new(STEPS, [0, 1], step(b"\x92\x33"));
    assert_eq!(events(recording(&Forged::header(|_| {}), &[unknown_row])).unwrap(), []);
}

#[test]
fn rows_that_cannot_be_are_refused() {
    for (row, reason) in [
        (json!([26, 0]), "before it spawns"),
        (json!([26, i64::MAX]), "out of range"),
        (json!([79, 0]), "out of range"),
        (json!([32, null, 0]), "out of range"),
        (json!([31, 99]), "out of range"),
        (json!([31]), "another field"),
        (json!([1]), "damage before its threat"),
        (json!([0, 0, [0, null, false, [1]]]), "four masks"),
        (json!([24, 0, [i64::MIN, 0]]), "out of range"),
    ] {
        assert_malformed(Forged::rows(&json!([row])), reason);
    }
    assert_malformed(Forged::new(STEPS, [0, 2], pack(&json!([2, null, 0, []]))), "outside the frame");
    assert_malformed(Forged::new(STEPS, [0, 1], pack(&json!([0, null, 1, []]))), "out of range");
    assert_malformed(Forged::new(KEYFRAME, [5, 5], pack(&json!([null, null, {}]))), "missing field");
}

#[test]
fn frames_made_to_overlap_are_refused_in_linear_time() {
    let head = &Forged::new(STEPS, [0, 1], vec![0; 100_000]).to_bytes(1)[..HEAD_BYTES];
    let bytes = [Forged::header(|_| {}).to_bytes(0), head.repeat(4000)].concat();
    assert!(events(bytes).unwrap_err().to_string().contains("overlap"));
}
