//! What the SVG chart and the HTML report draw of an enemy: its threat, health and target over time.
//!
//! A plot has a fixed number of samples and lines, however long or crowded the recording is.

mod sampling;
mod shape;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use aggro_core::{Milli, Name, Tick, TickRate};
use rustc_hash::FxHashMap;

pub(super) use self::sampling::sample;
pub(super) use self::shape::Graph;
use crate::diagnose::Explanation;
use crate::survey::History;

const MAX_LINES: usize = 8;
const MAX_SWITCHES: usize = 1000;

/// The first seven can be told apart with the common kinds of colour blindness.
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b87d00", "#3f9fd1", "#8a5cc2", "#a5655a", "#7f8c00",
    "#00878d", "#d1345b", "#5566dd",
];
/// The colour of all who have no line.
pub(super) const GREY: &str = "#808080";
/// The colour of the text, for the health of an owner that is no source.
const INK: &str = "currentColor";

pub(super) struct Plot {
    pub(super) owner: Name,
    pub(super) ticks: RangeInclusive<Tick>,
    pub(super) rate: TickRate,
    /// The sources that have lines, and how many more there are.
    sources: Vec<Name>,
    pub(super) other_sources: usize,
    has_threat: bool,
    stride: u32,
    /// Further ticks to sample, the latest first.
    extra_ticks: Vec<Tick>,
    /// Whether each sample has an explanation. Then each switch is sampled too.
    is_explained: bool,
    pub(super) samples: Vec<Sample>,
    threat: Vec<Line>,
    scores: Vec<Line>,
    damage: Vec<Line>,
    health: Vec<Line>,
    pub(super) switches: Vec<Switch>,
    pub(super) switch_count: u64,
}

pub(super) struct Sample {
    pub(super) tick: Tick,
    target: Option<Name>,
    is_forced: bool,
    follows_gap: bool,
    /// When the owner died, if it is dead.
    pub(super) died: Option<Tick>,
    pub(super) health: Option<Milli>,
    pub(super) explanation: Option<Explanation>,
}

pub(super) struct Line {
    pub(super) name: Name,
    /// The place of each sample at which it has a value.
    points: Vec<(usize, Point)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Point {
    Value(Milli),
    /// A trace's threat under its own taunt. It may hold a bonus that would flatten every other line,
    /// so it does not set the scale.
    Taunting(Milli),
}

pub(super) struct Switch {
    pub(super) tick: Tick,
    /// Its cause, in a word or two.
    pub(super) cause: String,
    pub(super) sentence: String,
}

impl Plot {
    /// An empty plot of about `samples` samples. `selected` gets a line if it is a source.
    pub(super) fn new(
        owner: &History,
        period: &RangeInclusive<Tick>,
        rate: TickRate,
        samples: u32,
        selected: Option<&Name>,
    ) -> Self {
        let mut sources: Vec<_> = owner.sources.iter().collect();
        sources.sort_by_cached_key(|&(name, it)| {
            let threat = it.gained();
            (Reverse((Some(name) == selected, it.ticks_as_target, threat, it.damage)), name)
        });
        let ticks = fight_within(owner, period, rate);
        Self {
            owner: owner.name.clone(),
            stride: ticks.end().since(*ticks.start()).div_ceil(samples).max(1),
            ticks,
            rate,
            other_sources: sources.len().saturating_sub(MAX_LINES),
            has_threat: owner.has_threat(),
            sources: sources.into_iter().take(MAX_LINES).map(|(name, _)| name.clone()).collect(),
            extra_ticks: Vec::new(),
            is_explained: false,
            samples: Vec::new(),
            threat: Vec::new(),
            scores: Vec::new(),
            damage: Vec::new(),
            health: Vec::new(),
            switches: Vec::new(),
            switch_count: owner.switch_count(),
        }
    }

    /// Has each sample explained, and adds one at each switch and at each of `ticks`.
    pub(super) fn explained_at(self, ticks: impl Iterator<Item = Tick>) -> Self {
        let mut extra_ticks: Vec<_> = ticks.filter(|tick| self.ticks.contains(tick)).collect();
        extra_ticks.sort_by_key(|&tick| Reverse(tick));
        Self { extra_ticks, is_explained: true, ..self }
    }

    /// Threat if it is known, else a utility AI's scores, else the damage that each source has dealt.
    pub(super) fn main_graph(&self) -> Option<Graph<'_>> {
        match &self.scores[..] {
            _ if self.has_threat => Graph::new(self, "Threat", "", &self.threat),
            [] => Graph::new(self, "Damage dealt to it (no threat is logged)", "", &self.damage),
            scores => Graph::new(self, "Scores", "", scores),
        }
    }

    pub(super) fn health_graph(&self) -> Option<Graph<'_>> {
        Graph::new(self, "Health", "%", &self.health)
    }

    /// Whether `actor` is the owner, or a source with a line.
    pub(super) fn shows(&self, actor: &Name) -> bool {
        self.owner == *actor || self.sources.contains(actor)
    }

    /// Everyone and everything that has a line, the owner apart.
    fn names(&self) -> impl Iterator<Item = &Name> {
        self.sources.iter().chain(self.scores.iter().map(|line| &line.name))
    }
}

/// The owner's fight with a margin, or else the whole period if that is not much longer.
fn fight_within(owner: &History, period: &RangeInclusive<Tick>, rate: TickRate) -> RangeInclusive<Tick> {
    let (first, last) = owner.fought.as_ref().unwrap_or(period).clone().into_inner();
    let margin = (last.since(first) / 10).max(4 * rate.per_second());
    let (first, last) = (
        Tick(first.0.saturating_sub(margin / 2)).max(*period.start()),
        last.after(margin).min(*period.end()),
    );
    let is_brief = last.since(first) < period.end().since(*period.start()) / 3 * 2;
    if is_brief { first..=last } else { period.clone() }
}

/// One colour for each name, the same in every plot. Two names that share a plot differ while colours last.
pub(super) struct Colours(FxHashMap<Name, &'static str>);

impl Colours {
    pub(super) fn of(plots: &[Plot]) -> Self {
        let mut colours = FxHashMap::<Name, &str>::default();
        for name in plots.iter().flat_map(Plot::names) {
            let shared = plots.iter().filter(|plot| plot.names().any(|other| other == name));
            let neighbours: Vec<_> =
                shared.flat_map(Plot::names).filter_map(|other| colours.get(other)).collect();
            let uses = |colour: &&str| {
                (neighbours.contains(&colour), colours.values().filter(|used| *used == colour).count())
            };
            let least_used = COLOURS.into_iter().min_by_key(uses).unwrap_or(GREY);
            colours.entry(name.clone()).or_insert(least_used);
        }
        Self(colours)
    }

    pub(super) fn get(&self, name: &Name) -> &'static str {
        self.0.get(name).copied().unwrap_or(GREY)
    }

    pub(super) fn of_line(&self, line: &Line) -> &'static str {
        self.0.get(&line.name).copied().unwrap_or(INK)
    }
}
