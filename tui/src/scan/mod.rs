//! Readings of more than one tick. Each runs in a [`Job`](crate::work::Job), and keeps a bounded amount.

pub(crate) mod curve;
pub(crate) mod find;
pub(crate) mod log;
pub(crate) mod overview;
pub(crate) mod rates;
pub(crate) mod survey;

use std::ops::RangeInclusive;

use aggro_core::Tick;
use aggro_replayer::timeline::{Item, StoredStep, Timeline};

use crate::work::{Fault, Stop};

/// Shows `visit` the steps of `ticks` until it gives something.
fn first_step<T>(
    timeline: &Timeline,
    ticks: RangeInclusive<Tick>,
    stop: &Stop,
    mut visit: impl FnMut(&StoredStep<'_>) -> Option<T>,
) -> Result<Option<T>, Fault> {
    if ticks.is_empty() {
        return Ok(None);
    }
    let mut cursor = timeline.cursor(ticks)?;
    while let Some(item) = cursor.next()? {
        stop.check()?;
        if let Item::Step(step) = item
            && let Some(given) = visit(&step)
        {
            return Ok(Some(given));
        }
    }
    Ok(None)
}

/// Cuts `ticks` into stretches, the latest first, each twice as long as the one before.
///
/// A recording is read only forwards, so this is how to look back at a cost that follows the distance.
fn backwards(timeline: &Timeline, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = RangeInclusive<Tick>> {
    let first = *ticks.start();
    let mut last = (!ticks.is_empty()).then_some(*ticks.end());
    let mut length = timeline.tick_rate().per_second();
    std::iter::from_fn(move || {
        let end = last?;
        let start = Tick(end.0.saturating_sub(length - 1)).max(first);
        last = (start > first).then(|| Tick(start.0 - 1));
        length = length.saturating_mul(2);
        Some(start..=end)
    })
}
