//! The files that people write: scenarios, configs and behaviour trees.
//!
//! A file is decoded (`file`, `text`), parsed into a **document** whose every value knows its place
//! (`document`), joined with its config and any [`Overrides`] (`patch`), and read into the core's
//! types (`read`). `write` is the reader's inverse. `shape` lists every key and verb once, for both of
//! them and the JSON Schema.
//!
//! - Reading goes on after a fault, so one [`SourceError`] holds all of a file's [`Problem`]s.
//! - A number is read as the decimal that it spells, never through a float.
//! - What is past one of the limits in `docs/limits.md` is refused before it is built.
//!
//! ```
//! use aggro_core::Tick;
//! use aggro_recorder::source::{Overrides, Scenario};
//!
//! let text = r#"
//!     duration = 10
//!     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
//!     commands = [{ at = 0, every = 2, actor = "Tank", do = "damage", target = "Guard", amount = 5 }]
//! "#;
//! let scenario = Scenario::parse_with(text, &Overrides::default().set("actors.Tank.hp=900"))?;
//! assert_eq!(scenario.setup().actors[1].hp, Some(900));
//!
//! let mut script = scenario.script();
//! let hits: usize = (0..=scenario.last_tick().0).map(|tick| script.due(Tick(tick)).len()).sum();
//! assert_eq!(hits, 6);
//! # Ok::<(), aggro_recorder::source::SourceError>(())
//! ```

#[doc(hidden)]
pub mod builtin;
mod declared;
mod document;
mod expectation;
mod file;
#[doc(hidden)]
pub mod limits;
mod live;
mod overrides;
mod patch;
mod problem;
mod read;
mod report;
mod scenario;
mod schema;
mod script;
mod shape;
pub(crate) mod spelling;
mod start;
pub(crate) mod text;
mod tree;
mod write;

pub(crate) use document::{DECIMAL_COMMA, is_number_with_comma, plain_json};
#[doc(hidden)]
pub use expectation::{Bounds, Check, Expectation};
#[doc(hidden)]
pub use live::LiveCommands;
pub use overrides::Overrides;
pub use problem::{Problem, SourceError};
pub use scenario::Scenario;
#[doc(hidden)]
pub use schema::scenario_schema;
#[doc(hidden)]
pub use script::Scheduled;
pub use script::Script;
#[doc(hidden)]
pub use spelling::{did_you_mean, same_spelling, suggestion};
#[doc(hidden)]
pub use start::write_start;
pub use text::{Encoding, UnknownEncoding};
pub use tree::TreeFile;
#[doc(hidden)]
pub use tree::{Reuse, editor_model, portable_xml, tree_to_xml};
#[doc(hidden)]
pub use write::{ScenarioWriter, command_fields, effect_fields};
