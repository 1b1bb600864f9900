//! Events and states as people and programs read them: actors by name, amounts as decimals.
//!
//! Each view here is `Serialize`, as its JSON, and `Display`, as its text. The text holds users'
//! names with control characters made harmless, and is not promised to stay the same.
//!
//! ```
//! use aggro_core::Tick;
//! use aggro_recorder::{session::record_in_memory, source::Scenario};
//! use aggro_replayer::describe::{EventView, StateView};
//! use aggro_replayer::timeline::Timeline;
//!
//! let scenario = Scenario::parse(r#"
//!     duration = 2
//!     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
//!     commands = [{ at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 40 }]
//! "#)?;
//! let mut timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
//! let moment = timeline.at(Tick(20))?;
//!
//! let hit = EventView::all(moment.events, moment.world).find(|event| event.kind() == "damage");
//! assert!(hit.is_some_and(|hit| hit.to_string().starts_with("Tank hits Guard for 40")));
//!
//! let state = serde_json::to_value(StateView::new(moment.world))?;
//! assert_eq!(state["actors"]["Guard"]["threat"]["Tank"], 40);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actors;
mod event;
mod event_json;
mod event_text;
mod logged;
mod state;
mod switch;
mod words;

pub use actors::{UnknownActor, find_actor};
pub use event::EventView;
pub(crate) use event_text::arithmetic;
pub use state::StateView;
#[doc(hidden)]
pub use switch::SwitchSentence;
#[doc(hidden)]
pub use words::{Clock, Figure, Plain, Table, counted, parse_time, path_text, refusal_phrase, threat_phrase};
pub(crate) use words::{clause, score, scores};
