//! The calls that use a config's auras and picks, and orders to attack.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::boundary::{AggroResult, Failure, text};
use crate::game::{AggroGame, query, report};

/// Puts an aura of the config on the holder, or adds a stack. With NULL for `seconds`, it lasts for its
/// own `duration`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_aura(
    game: AggroGame,
    caster: u64,
    holder: u64,
    aura: *const c_char,
    seconds: Option<&f64>,
) -> AggroResult {
    report::<Failure>(game, |game| {
        Ok(game.aura(caster, holder, unsafe { text(aura, "aura") }?, seconds.copied())?)
    })
}

/// Takes an aura off the holder, whoever cast it. For one that just ends, the holder can be the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_dispel(
    game: AggroGame,
    source: u64,
    holder: u64,
    aura: *const c_char,
) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.dispel(source, holder, unsafe { text(aura, "aura") }?)?))
}

/// The most stacks of an aura that the actor holds as of the last tick; 0 if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_stacks(
    game: AggroGame,
    holder: u64,
    aura: *const c_char,
    result: Option<&mut MaybeUninit<u32>>,
) -> AggroResult {
    query(game, result, |game, _| Ok(game.stacks(holder, unsafe { text(aura, "aura") }?)))
}

/// Has the owner attack `target` whatever anyone's threat, in place of any earlier order. NULL ends the
/// order. With NULL for `seconds`, it lasts until the target dies, leaves or is forgotten.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_order_attack(
    game: AggroGame,
    owner: u64,
    target: Option<&u64>,
    seconds: Option<&f64>,
) -> AggroResult {
    report(game, |game| game.order_attack(owner, target.copied(), seconds.copied()))
}

/// Asks a pick of the config. The next tick answers with `AGGRO_CUE_PICKED` cues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_pick(game: AggroGame, asker: u64, pick: *const c_char) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.pick(asker, unsafe { text(pick, "pick") }?)?))
}
