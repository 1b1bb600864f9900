//! What a recording's rules are, and how that is known.
//!
//! Each rule is **declared**, **shown** or **unknown**: see [`Basis`]. In aggro's own recordings every
//! rule is declared, so code that reads a [`Rulebook`] needs no special case for a trace.

mod book;

use std::fmt;

use aggro_core::{Actor, World};

pub use self::book::Rulebook;
use crate::timeline::Timeline;

/// How a rule is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The game said so, or aggro ran the fight.
    Declared,
    /// The trace keeps to it as a habit.
    Shown,
    /// The trace cannot tell.
    Unknown,
}

/// What is known of the rules of one recording. [`Timeline::known_rules`] gives it.
///
/// The default has learned nothing, so it knows only what a world declares. It displays as one sentence.
#[derive(Clone, Debug, Default)]
pub struct KnownRules {}

impl KnownRules {
    pub(crate) fn learn(_: &Timeline) -> Self {
        Self::default()
    }

    /// The rules that `actor` follows.
    pub fn of(&self, _: &World, actor: &Actor) -> Rulebook {
        Rulebook::declared(actor)
    }

    /// Whether a report need say nothing of the rules, because all of them are the recording's own settings.
    pub fn are_all_declared(&self) -> bool {
        true
    }
}

impl fmt::Display for KnownRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rules: all declared.")
    }
}
