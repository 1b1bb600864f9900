//! Finding faults in the AI's behaviour.
//!
//! Each actor has a **watch**: a small state for each **detector**. A detector hears the events that concern
//! its actor, and **looks** at the world once targets are chosen and trees have ticked, but only
//! on ticks when something concerned the actor or a detector asked to. So cost follows events.
//!
//! A detector reports only what the recording proves. In a trace a logged value is only as fresh as
//! its line, and a game gets a moment to react; see [`case`] and [`evidence`].

mod case;
mod churn;
mod cure;
mod evidence;
mod faults;
mod finding;
mod lapse;
mod leaf;
mod limits;
mod report;
mod totals;
mod watch;

use aggro_core::{Tick, World};

pub use self::cure::{Cure, find_cures};
pub use self::faults::Code;
pub use self::finding::Finding;
pub use self::limits::{LimitError, Limits};
pub use self::report::CheckReport;
pub use self::totals::CheckTotals;
use self::watch::Watcher;
use super::follow::{Follower, follow};
use super::{Progress, ScanError};
use crate::timeline::{Item, Timeline};

/// Finds the faults in a recording, in one scan. It never re-executes: [`find_cures`] does.
///
/// ```
/// use aggro_recorder::{session::record_in_memory, source::Scenario};
/// use aggro_replayer::diagnose::{Code, Limits, check};
/// use aggro_replayer::timeline::Timeline;
///
/// let scenario = Scenario::parse(r#"
///     duration = 10
///     actors = [
///       { name = "Guard", team = "keep", tree = "guard", hp = 900 },
///       { name = "Sniper", team = "party", position = [40, 0] },
///     ]
///     commands = [{ at = 0, every = 1, actor = "Sniper", do = "damage", target = "Guard", amount = 10 }]
/// "#)?;
/// let timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
///
/// let report = check(&timeline, &Limits::default(), ())?;
/// assert_eq!(report.findings[0].code, Code::Unanswered);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(
    timeline: &Timeline,
    limits: &Limits,
    mut progress: impl Progress,
) -> Result<CheckReport, ScanError> {
    let ticks = timeline.first_tick()..=timeline.last_tick();
    let (watcher, integrity) =
        follow(timeline, ticks, &mut progress, Watcher::new(timeline.known_rules(), limits))?;
    Ok(CheckReport::new(timeline, watcher.findings, integrity))
}

/// [`check`], for a cursor of your own.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Checker(Follower<Watcher>);

impl Checker {
    /// `world` is the cursor's, before its first item.
    pub fn new(timeline: &Timeline, world: &World, limits: &Limits) -> Self {
        Self(Follower::new(Watcher::new(timeline.known_rules(), limits), world.clone(), world.tick()))
    }

    /// Takes the cursor's next item.
    pub fn feed(&mut self, item: &Item<'_>) -> Result<(), ScanError> {
        self.0.feed(item)
    }

    /// The findings, were the recording to end with the tick `up_to`.
    pub fn findings(&self, up_to: Tick) -> Vec<Finding> {
        // Only an observer that writes can fail to finish.
        self.0.clone().finish(up_to).map_or_else(|_| Vec::new(), |watcher| watcher.findings.into_sorted())
    }
}
