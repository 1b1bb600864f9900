//! Warnings about a recording that is cut or damaged.

use std::path::Path;

use aggro_replayer::describe::Clock;
use aggro_replayer::timeline::{Integrity, Timeline};

use crate::output;

const GAPS_LISTED: usize = 5;

/// Warns of what a scan found to be missing.
pub(crate) fn warn_of_losses(path: &Path, timeline: &Timeline, integrity: &Integrity) {
    let time = |tick| Clock(timeline.tick_rate().time_of(tick));
    if !integrity.gaps.is_empty() {
        let listed = integrity
            .gaps
            .iter()
            .take(GAPS_LISTED)
            .map(|gap| format!("{} to {}", time(gap.first), time(gap.last)));
        let more = if integrity.gaps.len() > GAPS_LISTED { " and more" } else { "" };
        output::warn(format!(
            "{} has lost {}{more} to damage",
            path.display(),
            listed.collect::<Vec<_>>().join(", ")
        ));
    } else if integrity.damaged && timeline.is_closed() {
        output::warn(format!(
            "{} is damaged, but has lost no tick; `aggro recover` writes a sound copy",
            path.display()
        ));
    }
    if !timeline.is_closed() {
        warn_unclosed(path, timeline);
    }
}

pub(super) fn warn_unclosed(path: &Path, timeline: &Timeline) {
    let end = Clock(timeline.tick_rate().time_of(timeline.last_tick()));
    output::warn(format!(
        "{} was cut, or is still being written; it has the fight up to {end}",
        path.display()
    ));
}
