//! What only the trace of a game's own AI can say.

use std::sync::Arc;

use super::Event;
use crate::{Actor, ActorId, Declared, Milli, Name, Seconds};

/// Something that a trace says, and that aggro's own rules never do.
///
/// The first four variants are whole lines. A **detail** belongs to the line of the event before it:
/// see [`details`](Self::details).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Logged {
    /// The game declared some of its rules.
    Rules {
        /// The one actor that they are about, if they are not about all.
        actor: Option<ActorId>,
        /// The rules. Those that were declared earlier, and are not among them, still hold.
        rules: Arc<Declared>,
    },
    /// The AI ran, on the facts before this.
    Think {
        /// The one actor whose AI ran, if not all of them did.
        actor: Option<ActorId>,
        /// The time since it last ran.
        dt: Option<Seconds>,
    },
    /// A utility AI compared some options.
    Scores {
        /// This actor's AI compared them.
        actor: ActorId,
        /// What it was choosing: `target`, or a word of the game's such as `goal`.
        of: Name,
        /// Each option with its score, in the logged order. A target goes by its name.
        scores: Arc<[(Name, Milli)]>,
    },
    /// An actor is in a state that aggro has no word for.
    State {
        /// The actor.
        actor: ActorId,
        /// The game's word.
        state: Name,
    },
    /// A detail of a switch: its cause, in the game's own words.
    Cause {
        /// This owner switched.
        owner: ActorId,
        /// The game's words.
        words: Name,
    },
    /// A detail of a change of threat: its reason, where a breakdown has no column of its own for that.
    Reason {
        /// The entry is on this owner's table.
        owner: ActorId,
        /// The entry is this source's.
        source: ActorId,
        /// The game's words.
        words: Name,
    },
    /// A detail of damage or a heal: it is a tick of an effect, and its source did nothing now.
    Periodic,
    /// A detail of a taunt: its length is aggro's default, because the game gave none.
    DurationAssumed {
        /// The taunter.
        source: ActorId,
        /// The owner taunted.
        target: ActorId,
    },
    /// A detail of a change of threat: the logged value is one that no table can hold, so the nearest was taken.
    OutOfRange {
        /// The entry is on this owner's table.
        owner: ActorId,
        /// The entry is this source's.
        source: ActorId,
        /// The value as it was logged: negative, too large, or not a number.
        value: Name,
    },
    /// A detail of a `reset` line.
    Reset {
        /// Who dropped its table and its target.
        actor: ActorId,
    },
    /// An entry was taken to end with a death, a leaving or a reset, and the next event shows that the
    /// game kept it. This puts it back.
    Kept {
        /// The entry is on this owner's table.
        owner: ActorId,
        /// The entry is this source's.
        source: ActorId,
        /// The threat that it had.
        threat: Milli,
    },
    /// A detail of a spawn: it is no new life. The actor died or left long ago and gave up its slot, and the
    /// trace mentions it again.
    Restored {
        /// Its new slot.
        actor: ActorId,
        /// The actor as it was in its old slot.
        former: Arc<Actor>,
    },
}

impl Logged {
    /// The details of the event at `place` among those of its tick.
    pub fn details(events: &[Event], place: usize) -> impl Iterator<Item = &Self> + Clone {
        events.iter().skip(place + 1).map_while(|event| match event {
            Event::Logged(logged) if logged.is_detail() => Some(logged),
            _ => None,
        })
    }

    /// Whether the event at `place` among those of its tick is the spawn of a [restored](Self::Restored) actor.
    #[doc(hidden)]
    pub fn restores(events: &[Event], place: usize) -> bool {
        matches!(events.get(place + 1), Some(Event::Logged(Self::Restored { .. })))
    }

    /// Whether it belongs to the line of the event before it.
    pub fn is_detail(&self) -> bool {
        use Logged::{Cause, DurationAssumed, OutOfRange, Periodic, Reason, Reset, Restored};
        matches!(
            self,
            Cause { .. }
                | Reason { .. }
                | Periodic
                | DurationAssumed { .. }
                | OutOfRange { .. }
                | Reset { .. }
                | Restored { .. }
        )
    }

    pub(super) fn actor_slots(&self) -> [Option<ActorId>; 3] {
        match *self {
            Self::Rules { actor, .. } | Self::Think { actor, .. } => [actor, None, None],
            Self::Scores { actor, .. }
            | Self::State { actor, .. }
            | Self::Cause { owner: actor, .. }
            | Self::Restored { actor, .. }
            | Self::Reset { actor } => [Some(actor), None, None],
            Self::Reason { owner, source, .. }
            | Self::OutOfRange { owner, source, .. }
            | Self::DurationAssumed { target: owner, source }
            | Self::Kept { owner, source, .. } => [Some(owner), Some(source), None],
            Self::Periodic => [None; 3],
        }
    }
}
