//! Makes recordings of combat AI. The `aggro-replayer` crate reads them.
//!
//! | You have | Use |
//! |---|---|
//! | A game that wants aggro's threat tables and trees | [`game::Game`] |
//! | A scenario file | [`source::Scenario`] and [`session::record`] |
//! | A [`Fight`](aggro_core::Fight) that your code gives commands to | [`session::Session`] |
//! | A game in Rust that keeps its own AI | [`trace::TraceWriter`] and [`trace::Ai`] |
//! | The JSON Lines trace of a game's own AI | [`import::import`] |
//!
//! Each of them writes to a [`format::Output`]: a file, a stream or memory.
//!
//! ```
//! use aggro_recorder::format::{Memory, Options};
//! use aggro_recorder::session::record;
//! use aggro_recorder::source::Scenario;
//!
//! let scenario = Scenario::parse(r#"
//!     duration = 10
//!     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
//!     commands = [{ at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 40 }]
//! "#)?;
//! // `Output::create("fight.aggro")?` records to a file.
//! let memory = Memory::default();
//! record(&scenario, memory.output(), &Options::default())?;
//! assert!(!memory.bytes().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod archive;
pub mod format;
pub mod game;
pub mod import;
pub mod session;
pub mod source;
pub mod trace;
