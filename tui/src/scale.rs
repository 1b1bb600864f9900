//! Stretches of time, and how they map to columns.

use std::ops::RangeInclusive;

use aggro_core::{Seconds, Tick, TickRate};
use aggro_replayer::describe::Clock;

/// The ticks from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) first: Tick,
    pub(crate) last: Tick,
}

impl From<RangeInclusive<Tick>> for Extent {
    fn from(ticks: RangeInclusive<Tick>) -> Self {
        Self { first: *ticks.start(), last: *ticks.end() }
    }
}

impl Extent {
    pub(crate) fn at(tick: Tick) -> Self {
        Self { first: tick, last: tick }
    }

    /// The ticks between its ends.
    pub(crate) fn span(self) -> u32 {
        self.last.since(self.first)
    }

    pub(crate) fn contains(self, tick: Tick) -> bool {
        (self.first..=self.last).contains(&tick)
    }

    pub(crate) fn clamp(self, tick: Tick) -> Tick {
        tick.clamp(self.first, self.last)
    }

    /// The part of it that has `span`, and its middle as near to `middle` as can be.
    pub(crate) fn around(self, middle: Tick, span: u32) -> Self {
        let span = span.min(self.span());
        let first = Tick(middle.0.saturating_sub(span / 2).clamp(self.first.0, self.last.0 - span));
        Self { first, last: first.after(span) }
    }
}

/// An extent laid over columns: its first tick on the first, and its last on the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub(crate) extent: Extent,
    pub(crate) columns: usize,
}

impl Scale {
    fn steps(self) -> u64 {
        self.columns.saturating_sub(1) as u64
    }

    /// The first column that shows `tick`, if one does.
    pub(crate) fn column_of(self, tick: Tick) -> Option<usize> {
        let column = (u64::from(tick.since(self.extent.first)) * self.steps())
            .div_ceil(self.extent.span().max(1).into());
        self.extent.contains(tick).then_some(column as usize)
    }

    /// The latest tick that `column` shows.
    pub(crate) fn tick_at(self, column: usize) -> Tick {
        let ticks = (column as u64).min(self.steps()) * u64::from(self.extent.span()) / self.steps().max(1);
        self.extent.first.after(ticks as u32)
    }

    /// Round times with their columns, far enough apart to be read.
    pub(crate) fn labels(self, rate: TickRate) -> Vec<(usize, String)> {
        const STEPS_IN_MILLIS: [u64; 13] = [
            100, 200, 500, 1_000, 2_000, 5_000, 10_000, 30_000, 60_000, 120_000, 300_000, 600_000, 1_800_000,
        ];
        let millis = |tick| rate.time_of(tick).nanos() / 1_000_000;
        let (first, last) = (millis(self.extent.first), millis(self.extent.last));
        let room = Clock(Seconds::from_millis(last - last % 1000)).to_string().len() as u64 + 6;
        let least = ((last - first) * room / self.steps().max(1)).max(millis(Tick(1)));
        let step = STEPS_IN_MILLIS.into_iter().find(|&step| step >= least);
        let step = step.unwrap_or(least.next_multiple_of(3_600_000));
        let times = (first.div_ceil(step)..=last / step).map(|count| Seconds::from_millis(count * step));
        times
            .filter_map(|time| Some((self.column_of(rate.tick_at(time))?, Clock(time).to_string())))
            .collect()
    }
}

/// The tick at the rate `to` that has the time of `tick` at the rate `from`.
pub(crate) fn same_time(tick: Tick, from: TickRate, to: TickRate) -> Tick {
    to.tick_at(from.time_of(tick))
}

/// The time of `tick` with as many decimals as any tick has, so that it keeps its width.
pub(crate) fn stamp(rate: TickRate, tick: Tick) -> String {
    let decimals =
        (0..3).find(|&places| 10_u32.pow(places).is_multiple_of(rate.per_second())).unwrap_or(3) as usize;
    let clock = Clock(rate.time_of(tick)).to_string();
    let (digits, unit) = clock.strip_suffix('s').map_or((clock.as_str(), ""), |digits| (digits, "s"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if decimals == 0 { clock.clone() } else { format!("{whole}.{fraction:0<decimals$}{unit}") }
}

/// The least round number that is at least `value`, and at least a tenth.
pub(crate) fn round_up(value: f64) -> f64 {
    const ROUND: [f64; 9] = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];
    let power = 10_f64.powf(value.max(0.1).log10().floor());
    ROUND.map(|factor| factor * power).into_iter().find(|&round| round >= value).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_has_happened_by_its_column_and_not_before() {
        for (span, columns) in [(600, 110), (20, 110), (1, 2), (u32::MAX - 7, 300)] {
            let scale = Scale { extent: Extent { first: Tick(7), last: Tick(7 + span) }, columns };
            for tick in [7, 8, 7 + span / 3, 7 + span].map(Tick) {
                let column = scale.column_of(tick).unwrap();
                assert!(column < columns && scale.tick_at(column) >= tick);
                assert!(column == 0 || scale.tick_at(column - 1) < tick);
            }
        }
    }

    #[test]
    fn stamps_keep_their_decimals() {
        let stamp = |rate, tick| stamp(TickRate::new(rate).unwrap(), Tick(tick));
        assert_eq!(
            [stamp(20, 240), stamp(20, 1250), stamp(60, 1), stamp(1, 5)],
            ["12.00s", "1:02.50", "0.016s", "5s"]
        );
    }
}
