//! A plot as shapes. Each coordinate is a share of the plot's width or height, from its top left corner.

use std::ops::Range;

use aggro_core::{Milli, Name, Seconds, Tick};

use super::{Line, Plot, Point, Sample};
use crate::describe::{Clock, Figure};

/// An axis has no room for more digits than these leave.
const LARGE_UNITS: [(i64, &str); 3] = [(1_000_000_000_000, "T"), (1_000_000_000, "B"), (1_000_000, "M")];

/// Lines on one scale.
pub(in crate::export) struct Graph<'p> {
    plot: &'p Plot,
    pub(in crate::export) title: &'static str,
    unit: &'static str,
    pub(in crate::export) lines: &'p [Line],
    /// The value between two grid lines, and how many such steps the graph is high.
    step: Milli,
    steps: i64,
}

/// A stretch with one target.
pub(in crate::export) struct Spell<'p> {
    pub(in crate::export) x: Range<f64>,
    pub(in crate::export) target: &'p Name,
}

impl Plot {
    pub(in crate::export) fn x(&self, tick: Tick) -> f64 {
        let (first, last) = (*self.ticks.start(), *self.ticks.end());
        f64::from(tick.since(first)) / f64::from(last.since(first).max(1))
    }

    pub(in crate::export) fn clock(&self, tick: Tick) -> Clock {
        Clock(self.rate.time_of(tick))
    }

    /// Up to about `count` round times, each with its place.
    pub(in crate::export) fn time_labels(&self, count: u64) -> Vec<(f64, Clock)> {
        let millis = |tick: &Tick| self.rate.time_of(*tick).nanos() / 1_000_000;
        let (first, last) = (millis(self.ticks.start()), millis(self.ticks.end()));
        let step = clock_step((last - first) / count);
        let label =
            |time| ((time - first) as f64 / (last - first).max(1) as f64, Clock(Seconds::from_millis(time)));
        (first.div_ceil(step)..=last / step).map(|count| label(count * step)).collect()
    }

    /// The stretches with one target.
    pub(in crate::export) fn spells(&self) -> Vec<Spell<'_>> {
        self.spells_where(|_| true)
    }

    /// The stretches in which the target is forced.
    pub(in crate::export) fn forced_spells(&self) -> Vec<Spell<'_>> {
        self.spells_where(|sample| sample.is_forced)
    }

    fn spells_where(&self, counts: fn(&Sample) -> bool) -> Vec<Spell<'_>> {
        let (mut spells, mut passed) = (Vec::new(), 0);
        for run in
            self.samples.chunk_by(|a, b| (&a.target, counts(a)) == (&b.target, counts(b)) && !b.follows_gap)
        {
            passed += run.len();
            let end =
                self.samples.get(passed).filter(|next| !next.follows_gap).unwrap_or(&run[run.len() - 1]);
            let x = self.x(run[0].tick)..self.x(end.tick);
            spells
                .extend(run[0].target.as_ref().filter(|_| counts(&run[0])).map(|target| Spell { x, target }));
        }
        spells
    }
}

impl<'p> Graph<'p> {
    /// There is none if no line rises above 0.
    pub(super) fn new(
        plot: &'p Plot,
        title: &'static str,
        unit: &'static str,
        lines: &'p [Line],
    ) -> Option<Self> {
        let value =
            |&(_, point): &(usize, Point)| if let Point::Value(value) = point { value } else { Milli::ONE };
        let peak =
            lines.iter().flat_map(|line| &line.points).map(value).max().filter(|&peak| peak > Milli::ZERO)?;
        let step = if unit == "%" { 50_000 } else { round_step(peak.thousandths() / 5) };
        let steps = (peak.thousandths() - 1) / step + 1;
        Some(Self { plot, title, unit, lines, step: Milli::from_thousandths(step), steps })
    }

    fn y(&self, point: Point) -> f64 {
        let (Point::Value(value) | Point::Taunting(value)) = point;
        (1.0 - value.to_f64() / self.top().to_f64()).clamp(0.0, 1.0)
    }

    fn top(&self) -> Milli {
        self.step.times(Milli::whole(self.steps))
    }

    /// Each grid line's height and label.
    pub(in crate::export) fn grid(&self) -> impl Iterator<Item = (f64, String)> {
        let values = (0..=self.steps).map(|count| self.step.times(Milli::whole(count)));
        let (size, unit) = LARGE_UNITS
            .into_iter()
            .find(|&(size, _)| self.top() >= Milli::whole(size))
            .unwrap_or((1, self.unit));
        values.map(move |value| {
            let figure = Figure(Milli::from_thousandths(value.thousandths() / size));
            (self.y(Point::Value(value)), format!("{figure}{unit}"))
        })
    }

    /// The unbroken runs of `line`, without the points that lie within a level stretch.
    pub(in crate::export) fn runs(&self, line: &Line) -> Vec<Vec<(f64, f64)>> {
        let samples = &self.plot.samples;
        let runs = line.points.chunk_by(|a, b| a.0 + 1 == b.0 && !samples[b.0].follows_gap);
        let corners = |run: &[(usize, Point)]| {
            let ends = run
                .chunk_by(|a, b| a.1 == b.1)
                .flat_map(|level| level.iter().take(1).chain(level.last().filter(|_| level.len() > 1)));
            ends.map(|&(sample, point)| (self.plot.x(samples[sample].tick), self.y(point))).collect()
        };
        runs.map(corners).collect()
    }

    /// What the reader must know of a forced target, if there is one.
    pub(in crate::export) fn note(&self) -> Option<&'static str> {
        let mut points = self.lines.iter().flat_map(|line| &line.points);
        if points.any(|&(_, point)| matches!(point, Point::Taunting(value) if value > self.top())) {
            return Some("Shaded: the target is forced, and its threat is off the scale.");
        }
        let is_forced = self.plot.samples.iter().any(|sample| sample.is_forced);
        is_forced.then_some("Shaded: the target is forced. A bonus that aggro gives a taunt is not drawn.")
    }
}

/// The least of 1, 2, 5, 10, 20… that is at least `least`.
fn round_step(least: i64) -> i64 {
    let decades = std::iter::successors(Some(1_i64), |decade| decade.checked_mul(10));
    decades
        .flat_map(|decade| [1, 2, 5].map(|digit| decade.saturating_mul(digit)))
        .find(|&step| step >= least)
        .unwrap_or(i64::MAX)
}

/// The same in milliseconds, with the steps of a clock from ten seconds up.
fn clock_step(least: u64) -> u64 {
    const HOUR: u64 = 3_600_000;
    let steps = [
        1, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 30_000, 60_000, 120_000, 300_000,
        600_000, 1_800_000,
    ];
    steps.into_iter().find(|&step| step >= least).unwrap_or(least.next_multiple_of(HOUR))
}
