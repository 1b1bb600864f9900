//! The C interface of aggro, which `include/aggro.h` declares and the C# package calls.
//!
//! Every function runs inside `boundary::guard`, so no panic crosses into C and every failure
//! has a code and a message. A handle is a number in a table, never a pointer.
//!
//! A Rust game uses `aggro_recorder::game` instead: only the header is promised, not these items.
//!
//! # Growing
//!
//! Whatever is added raises [`AGGRO_INTERFACE_VERSION`]. No function changes. A struct gains fields
//! only at its end, and they are written only for a caller whose builder asked for that version.
//!
//! # Safety
//!
//! One rule holds for every function. A pointer is null, which is refused unless it is optional,
//! or valid for the length of the call: text ends with a NUL, and a result has room for its type.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]
#![allow(clippy::missing_safety_doc, reason = "the one rule is stated above")]

mod actors;
mod answers;
mod auras;
mod boundary;
mod builder;
mod facts;
mod game;
mod handles;
mod intents;
mod saves;
mod verify;

pub use actors::*;
pub use answers::*;
pub use auras::*;
pub use boundary::{AggroResult, aggro_last_error};
pub use builder::*;
pub use facts::*;
pub use game::*;
pub use intents::*;
pub use saves::*;
pub use verify::*;
