//! Recordings. Most mutations are within one frame, which is then sealed again so that the decoder is reached.

#![no_main]

use aggro_fuzz::frames;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// How much longer one mutation can make a frame.
const GROWTH: usize = 64;

fuzz_target!(|bytes: &[u8]| drop(aggro_fuzz::read::read(bytes)));

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut frames = frames::split(&bytes[..size]).unwrap_or_default();
    let (way, choice) = (seed % 16, seed as usize / 16);
    if frames.is_empty() || way == 0 {
        return fuzzer_mutate(bytes, size, max_size);
    }
    let (place, other) = (choice % frames.len(), choice / frames.len() % frames.len());
    let frame = &mut frames[place];
    match way {
        1 => frames.swap(place, other),
        // A reader starts from a keyframe only after a gap, or to seek.
        2 => drop(frames.drain(place.min(other).max(1)..place.max(other).max(1))),
        3 => {
            let number = &mut frame.numbers[choice / 64 % 5];
            let mut digits = number.to_le_bytes();
            fuzzer_mutate(&mut digits, 4, 4);
            *number = u32::from_le_bytes(digits);
        }
        _ => {
            let size = frame.body.len();
            frame.body.resize(size + GROWTH, 0);
            let size = fuzzer_mutate(&mut frame.body, size, size + GROWTH);
            frame.body.truncate(size);
        }
    }
    let sealed = frames::join(&frames);
    let size = sealed.len().min(max_size);
    bytes[..size].copy_from_slice(&sealed[..size]);
    size
});
