//! What the user can give the focus to: a panel, and a row in it.

use aggro_core::tree::NodeId;
use aggro_core::{Name, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Threat,
    Why,
    Chart,
    Tree,
    Blackboard,
    Actors,
    Arena,
    Events,
    Timeline,
    /// It has no place in the layout, and fills the screen.
    Overview,
}

impl Panel {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 9] = {
        use Panel::{Actors, Arena, Blackboard, Chart, Events, Threat, Timeline, Tree, Why};
        [Threat, Why, Chart, Tree, Blackboard, Actors, Arena, Events, Timeline]
    };
}

/// A row that can be selected. It is known by what it shows, so that it stays selected as time moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Source(Name),
    Line(usize),
    Node(NodeId),
    Key(String),
    Actor(Name),
    /// A section of the overview, and a row of that.
    Entry(usize, usize),
    /// Its tick, and its place among that tick's events.
    Event(Tick, usize),
}
