//! Opening a recording for a command that only reads it.

use std::path::Path;

use aggro_replayer::describe::Clock;
use aggro_replayer::timeline::{Integrity, Timeline};
use anyhow::{Context, Result};

use crate::output;

/// Up to this size, checking a whole file takes no time that anyone could notice.
const CHECKED_WHOLE: u64 = 1 << 20;
const GAPS_LISTED: usize = 5;

pub(crate) fn open(path: &Path) -> Result<Timeline> {
    Timeline::open(path).with_context(|| path.display().to_string())
}

/// Opens a recording to seek in, and warns of what is wrong with it as far as that is quick to tell.
pub(crate) fn open_and_warn(path: &Path) -> Result<Timeline> {
    let timeline = open(path)?;
    if timeline.size() <= CHECKED_WHOLE {
        warn_of_losses(path, &timeline, &timeline.verify().with_context(|| path.display().to_string())?);
    } else if !timeline.is_closed() {
        warn_unclosed(path, &timeline);
    }
    Ok(timeline)
}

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

fn warn_unclosed(path: &Path, timeline: &Timeline) {
    let end = Clock(timeline.tick_rate().time_of(timeline.last_tick()));
    output::warn(format!(
        "{} was cut, or is still being written; it has the fight up to {end}",
        path.display()
    ));
}
