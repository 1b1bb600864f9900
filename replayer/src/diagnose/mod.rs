//! Why an actor does what it does, what is wrong with the AI, and the figures of a fight.

pub(crate) mod follow;
pub(crate) mod scan;
mod why;
mod words;

pub use scan::{Progress, ScanError, Selection};
pub use why::{
    ExplainError, Explanation, Footing, Share, Standing, TauntFate, TreeExplanation, TurnedAway, WhyNot,
    explain, node_note,
};

/// Whether the world is a game's own account, which tells only what its lines say.
pub(crate) fn is_trace(world: &aggro_core::World) -> bool {
    world.rules().authority == aggro_core::Authority::Trace
}
