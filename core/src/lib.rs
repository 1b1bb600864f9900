//! The rules of combat: commands in, events out.
//!
//! A [`Fight`] is a pure function of its [`Setup`] and the [`Command`]s given to each tick. All
//! that can be seen of it is a [`World`], which changes only by [`Event`]s and the passing of time.
//! So the events alone show what happened, and the commands alone make it happen again.
//!
//! ```
//! use aggro_core::{Action, ActorSpec, Command, Fight, Setup};
//!
//! let mut guard = ActorSpec::new("Guard", "keep");
//! guard.selector = Some("highest_threat".into());
//! let mut setup = Setup::default();
//! setup.actors = vec![guard, ActorSpec::new("Tank", "party")];
//!
//! let mut fight = Fight::new(setup)?;
//! fight.step(&[Command::new("Tank", Action::damage(40)).on("Guard")]);
//!
//! let world = fight.world();
//! let target = world.named("Guard").and_then(|guard| guard.target());
//! assert_eq!(target.map(|id| world.actor(id).name().as_str()), Some("Tank"));
//! # Ok::<(), aggro_core::SetupError>(())
//! ```

#![deny(clippy::float_arithmetic, clippy::iter_over_hash_type, clippy::print_stderr, clippy::print_stdout)]

#[macro_use]
mod keyword;

mod aura;
mod choice;
mod command;
mod declared;
pub mod event;
mod extension;
mod feature;
mod fight;
mod name;
mod number;
mod pick;
mod selector;
mod settings;
mod setup;
mod space;
mod time;
pub mod tree;
mod value;
pub mod world;

pub use aura::Aura;
#[doc(hidden)]
pub use choice::{Choice, Force};
pub use command::{Action, Amount, Command, Flow, Targets};
#[doc(hidden)]
pub use declared::Declared;
pub use event::Event;
pub use extension::{Extensions, Leaf, LeafContext};
#[doc(hidden)]
pub use feature::{Feature, UsesFeatures};
#[doc(hidden)]
pub use fight::{Checkpoint, OwnDice};
pub use fight::{Fight, RestoreError, SetupError, Step};
pub use name::Name;
pub use number::{Milli, ParseNumberError};
pub use pick::{Pick, PickFrom, PickOrder};
pub use selector::{Candidate, Candidates, Measure, Selector};
pub use settings::{AiSettings, SettingError, ThreatOverrides, ThreatSettings};
pub use setup::{ActorSpec, Aim, Authority, Effect, Rules, Setup, Skill};
pub use space::Position;
pub use time::{BattleTick, Seconds, Span, Tick, TickRate};
pub use value::Value;
pub use world::{Actor, ActorId, World};

/// The version of the base rules, which every fight has.
///
/// Rules that were added since are opt-in, and a recording names those that its fight uses.
pub const RULES_VERSION: u32 = 1;
