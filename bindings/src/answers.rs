//! What a game can read for a threat meter or a debug overlay.

use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use aggro_core::Value;
use aggro_recorder::game::Standing;
use aggro_replayer::diagnose::Explanation;

use crate::boundary::{AggroResult, lend};
use crate::game::{AggroGame, query};

/// One source on an owner's threat table.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AggroStanding {
    /// The source's id.
    pub source: u64,
    /// Its threat.
    pub threat: f64,
    /// Its threat as a share of the threat that it needs to take the target. The target has 1. It is
    /// NaN while threat does not decide: under a taunt, a fixate or another selector.
    pub share: f64,
    /// Whether it is the owner's target.
    pub is_target: bool,
    /// Whether it can be chosen. It cannot while it is hidden, allied or out of reach.
    pub is_valid: bool,
}

/// What a blackboard key holds. Later releases may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AggroKeyKind {
    /// There is no key at that index.
    AggroKeyNone = 0,
    /// True or false: `number` is 1 or 0.
    AggroKeyBool = 1,
    /// It holds `number`.
    AggroKeyNumber = 2,
    /// It holds `text`.
    AggroKeyText = 3,
}

/// A key of a blackboard. A field that its kind does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AggroKey {
    /// The value of a number or a bool.
    pub number: f64,
    /// The key's name.
    pub name: *const c_char,
    /// The value of a text.
    pub text: *const c_char,
    /// Which kind of value it holds.
    pub kind: AggroKeyKind,
}

/// Writes the owner's threat table to `rows`, highest threat first, and the number of its sources to
/// `result`. No more than `capacity` rows are written. With a capacity of 0, `rows` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_table(
    game: AggroGame,
    owner: u64,
    rows: *mut AggroStanding,
    capacity: u32,
    result: Option<&mut MaybeUninit<u32>>,
) -> AggroResult {
    thread_local! {
        static TABLE: RefCell<Vec<Standing>> = RefCell::default();
    }
    query(game, result, |game, _| {
        if rows.is_null() && capacity > 0 {
            return Err(AggroResult::AggroBadArgument.because("`rows` is null"));
        }
        TABLE.with_borrow_mut(|table| {
            game.table(owner, table);
            for (place, row) in table.iter().take(capacity as usize).enumerate() {
                let Standing { source, threat, share, is_target, is_valid, .. } = *row;
                let share = share.unwrap_or(f64::NAN);
                // SAFETY: the caller has room for `capacity` rows.
                unsafe {
                    rows.add(place).write(AggroStanding { source, threat, share, is_target, is_valid });
                };
            }
            Ok(table.len() as u32)
        })
    })
}

/// The name of the node at `index` on the path from the root of the actor's tree, which is at 0, to the
/// last leaf that it ticked. Past the leaf it is NULL. The text is valid until the game is finished.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_path(
    game: AggroGame,
    id: u64,
    index: u32,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    query(game, result, |game, texts| {
        Ok(game.path(id).nth(index as usize).map_or(null(), |name| texts.pointer(name)))
    })
}

/// The key at `index` of the actor's blackboard, from 0. Its texts are valid until this thread's next
/// call of this function.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_blackboard(
    game: AggroGame,
    id: u64,
    index: u32,
    result: Option<&mut MaybeUninit<AggroKey>>,
) -> AggroResult {
    use AggroKeyKind::*;
    thread_local! {
        static KEY: RefCell<Vec<u8>> = RefCell::default();
    }
    query(game, result, |game, _| {
        let Some((name, value)) = game.blackboard(id).nth(index as usize) else {
            return Ok(AggroKey { number: 0.0, name: null(), text: null(), kind: AggroKeyNone });
        };
        let (kind, number, text) = match &value {
            Value::Bool(flag) => (AggroKeyBool, f64::from(*flag), ""),
            Value::Number(number) => (AggroKeyNumber, number.to_f64(), ""),
            Value::Text(text) => (AggroKeyText, 0.0, text.as_str()),
            _ => (AggroKeyText, 0.0, ""),
        };
        let [name, text] = lend(&KEY, [name, text]);
        Ok(AggroKey { number, name, text: if kind == AggroKeyText { text } else { null() }, kind })
    })
}

/// The sentences of `aggro why`: why the actor has its target, and why its tree is where it is. They
/// are empty for an id that is not spawned, and valid until this thread's next call of this function.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_why(
    game: AggroGame,
    id: u64,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    thread_local! {
        static WHY: RefCell<Vec<u8>> = RefCell::default();
    }
    query(game, result, |game, _| {
        let sentences = game.actor(id).map(|actor| Explanation::of(game.world(), actor).to_string());
        Ok(lend(&WHY, [&sentences.unwrap_or_default()])[0])
    })
}
