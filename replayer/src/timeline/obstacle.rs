use std::fmt;

use aggro_core::{Authority, RULES_VERSION};

use super::Header;

/// Why a recording cannot be re-executed, as far as its header tells.
///
/// A command that only a newer build knows shows later, as [`unknown_command`](super::StoredStep::unknown_command).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// It was imported from a game's trace.
    Trace,
    /// It was made under other rules.
    OtherRules {
        /// The recording's rules version.
        recorded: u32,
        /// This build has this version of the rules.
        ours: u32,
    },
    /// Its setup holds something that only a newer build knows, which this describes.
    UnknownSetup(String),
}

impl Obstacle {
    /// The obstacle that `header` shows, if any.
    #[doc(hidden)]
    pub fn of(header: &Header) -> Option<Self> {
        if header.setup.rules.authority == Authority::Trace {
            Some(Self::Trace)
        } else if !header.has_our_rules() {
            Some(Self::OtherRules { recorded: header.rules_version, ours: RULES_VERSION })
        } else {
            header.unknown_setup.clone().map(Self::UnknownSetup)
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trace => {
                f.write_str("it was imported from a trace, so the game made its decisions, not aggro")
            }
            Self::OtherRules { recorded, ours } => {
                write!(f, "it was recorded under rules version {recorded}, and this build has version {ours}")
            }
            Self::UnknownSetup(what) => write!(f, "its setup needs a newer aggro ({what})"),
        }
    }
}
