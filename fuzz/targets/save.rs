//! Saved games. Each mutation is given a true checksum, so that the decoder is reached.

#![no_main]

use std::hint::black_box;

use aggro_recorder::game::{Game, GameError};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// A marker, a version and the checksum of the rest.
const HEAD_BYTES: usize = 16;
/// The ids of the actors in the seeds.
const IDS: [u64; 3] = [1, 2, 3];

fuzz_target!(|bytes: &[u8]| drop(play(bytes)));

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, _seed: u32| {
    let size = fuzzer_mutate(bytes, size, max_size);
    if let Some((head, body)) = bytes[..size].split_at_mut_checked(HEAD_BYTES) {
        head[HEAD_BYTES - 4..].copy_from_slice(&crc32fast::hash(body).to_be_bytes());
    }
    size
});

fn play(bytes: &[u8]) -> Result<(), GameError> {
    let mut game = Game::builder().restore(bytes).start()?;
    let (mut rows, mut saved) = (Vec::new(), Vec::new());
    for (source, target) in IDS.into_iter().flat_map(|source| IDS.map(|target| (source, target))) {
        game.table(source, &mut rows);
        black_box((game.intents(source).count(), game.path(source).count(), game.blackboard(source).count()));
        drop(game.damage(source, target, 10));
        game.advance(0.1)?;
        while black_box(game.next_cue()).is_some() {}
    }
    game.save(&mut saved);
    game.restore(&saved).expect("a game restores what it saved");
    Ok(())
}
