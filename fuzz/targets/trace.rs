//! Traces. One that is imported must make a whole recording.

#![no_main]

use aggro_recorder::format::Memory;
use aggro_recorder::import::{OnBadLine, Options, import};
use aggro_replayer::timeline::Timeline;

libfuzzer_sys::fuzz_target!(|trace: &[u8]| {
    let (memory, mut options) = (Memory::default(), Options::default());
    options.on_bad_line = OnBadLine::Skip;
    if import(trace, memory.output(), &options).is_ok() {
        let timeline = Timeline::from_bytes(memory.bytes()).expect("an import opens");
        assert!(timeline.verify().expect("an import can be read").is_complete());
        aggro_fuzz::read::answer(timeline).expect("an import can be read");
    }
});
