//! Saved games, rollback, and comparing with a peer.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use crate::boundary::{AggroResult, Failure, bytes};
use crate::game::{AggroGame, query, report};

/// Bytes that the library owns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AggroBytes {
    /// This points to the first byte.
    pub data: *const u8,
    /// This is the number of bytes.
    pub length: u32,
}

/// Gives the whole game as bytes, with a version and a checksum. They are valid until this thread's next
/// call of this function.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_save(game: AggroGame, result: Option<&mut MaybeUninit<AggroBytes>>) -> AggroResult {
    thread_local! {
        static SAVE: RefCell<Vec<u8>> = RefCell::default();
    }
    query(game, result, |game, _| {
        SAVE.with_borrow_mut(|save| {
            game.save(save);
            let too_large = |_| AggroResult::AggroBadArgument.because("the save has more than 2 GiB");
            let length = i32::try_from(save.len()).map_err(too_large)?.cast_unsigned();
            Ok(AggroBytes { data: save.as_ptr(), length })
        })
    })
}

/// Makes the game what it was at an `aggro_save`. After a failure it is unchanged.
///
/// The recording keeps what finally happened. If it holds the moment of the save, the ticks after that
/// are taken out. If not, it is emptied, and starts again from the save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_restore(game: AggroGame, save: *const u8, length: u32) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.restore(unsafe { bytes(save, length) }?)?))
}

/// A hash of the fight after its last tick. Two peers that have run the same ticks on the same facts
/// have the same hash, on any machine.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_state_hash(game: AggroGame, result: Option<&mut MaybeUninit<u64>>) -> AggroResult {
    query(game, result, |game, _| Ok(game.state_hash()))
}

/// How many ticks have run. Compare the hashes of two peers at the same count.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_tick_count(game: AggroGame, result: Option<&mut MaybeUninit<u64>>) -> AggroResult {
    query(game, result, |game, _| Ok(game.tick_count().into()))
}
