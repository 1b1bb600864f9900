//! A scenario's `expect` entries.

use std::ops::RangeInclusive;

use aggro_core::event::{Cause, State};
use aggro_core::tree::NodeResult;
use aggro_core::{Milli, Name, Tick};

/// What a scenario expects of one actor over a stretch of ticks.
///
/// `at` is a stretch of one tick, and an entry with no time spans the whole fight. A stretch may
/// reach past the fight's end: that is a warning when loading, and cannot pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expectation {
    /// Whom it is about.
    pub actor: Name,
    /// The first tick.
    pub from: Tick,
    /// The last tick, which is included.
    pub to: Tick,
    /// What must hold. There is at least one.
    pub checks: Vec<Check>,
    /// Its line in the scenario, from 1.
    pub line: usize,
}

impl Expectation {
    /// One check over `ticks`, which stands on no line.
    pub fn new(actor: Name, ticks: RangeInclusive<Tick>, check: Check) -> Self {
        Self { actor, from: *ticks.start(), to: *ticks.end(), checks: vec![check], line: 0 }
    }
}

/// One thing that an [`Expectation`] asks. The last four are about its stretch as a whole; the
/// others hold on every tick of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// The target is this one, or there is none.
    Target(Option<Name>),
    /// The opposite.
    NotTarget(Option<Name>),
    /// A source's threat, which is 0 when it is off the table.
    Threat(Name, Bounds),
    /// Hit points.
    Hp(Bounds),
    /// The most stacks of an aura that it holds, or 0.
    Aura(Name, Bounds),
    /// The state.
    State(State),
    /// The last name on the tree's path, or there is no path.
    Leaf(Option<Name>),
    /// The result of the node of this name.
    Node(Name, NodeResult),
    /// The two or three coordinates that were given, each to a centimetre.
    Position(Vec<Milli>),
    /// A switch has this cause, or there is no switch.
    Switch(Option<Cause>),
    /// The number of switches.
    Switches(Bounds),
    /// The number of rejected commands.
    Rejected(Bounds),
    /// The number of casts of this skill that land.
    CastsLanded(Name, Bounds),
    /// `aggro check` has no finding of this code.
    NoFinding(Name),
}

/// A number, or `{ min, max }`. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least.
    pub min: Option<Milli>,
    /// The most.
    pub max: Option<Milli>,
}

impl Bounds {
    /// Whether `value` is within them.
    pub fn contains(self, value: Milli) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }
}

/// `96`, `at least 90`, `at most 100` or `90 to 100`.
impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "{min}"),
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (None, None) => f.write_str("any number"),
        }
    }
}
