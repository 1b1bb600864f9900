//! Events and states as people and programs read them: actors by name, amounts as decimals.
//!
//! Each view here is `Serialize`, as its JSON, and `Display`, as its text. The text holds users'
//! names with control characters made harmless, and is not promised to stay the same.

mod actors;
mod event;
mod event_json;
mod event_text;
mod state;
mod switch;
mod words;

pub use actors::{UnknownActor, find_actor};
pub use event::EventView;
pub use state::StateView;
#[doc(hidden)]
pub use switch::SwitchSentence;
#[doc(hidden)]
pub use words::{Clock, Figure, Plain, Table, counted, parse_time, refusal_phrase, threat_phrase};
