//! The layout of a chart. From the top, a panel has its heading, the plot with its legend, the
//! target band, the time axis, and its first switches as sentences.

use aggro_core::event::Cause;
use aggro_core::{Milli, Seconds, Setup, Tick, TickRate};

use super::markup::{Markup, fit};
use super::{Chart, Line, Mark, Panel, Point};
use crate::describe::{Clock, Figure, counted};

const WIDTH: f64 = 1120.0;
const MARGIN: f64 = 20.0;
const LEFT: f64 = 76.0;
const PLOT_WIDTH: f64 = 860.0;
const PLOT_HEIGHT: f64 = 280.0;
/// With no threat to show, the plot needs room only for the causes.
const BARE_PLOT_HEIGHT: f64 = 150.0;
const BAND_HEIGHT: f64 = 22.0;
const ROW: f64 = 18.0;
const SENTENCES: usize = 12;

/// The first seven can be told apart with the common kinds of colour blindness.
const COLOURS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b87d00", "#3f9fd1", "#6a3d9a", "#8c564b", "#7f8c00",
    "#00787d",
];
const OTHERS: &str = "#999";
const FAINT: &str = r##"fill="#666""##;

pub(super) fn chart(chart: &Chart, setup: &Setup) -> String {
    let mut markup = Markup::default();
    let title = if setup.name.is_empty() { "Threat and targets" } else { &setup.name };
    markup.text((MARGIN, 30.0), r#"font-size="18" font-weight="bold""#, &fit(title, WIDTH * 0.6));

    let mut top = 40.0;
    for panel in &chart.panels {
        top = Drawing::new(&mut markup, panel, setup.rules.tick_rate, top).draw();
    }
    let footnote = match chart.left_out {
        0 if chart.panels.is_empty() => Some("Nobody has threat or a target here.".to_owned()),
        0 => None,
        count => {
            Some(format!("Not shown: {}. Choose one with --actor.", counted(count as u64, "quieter owner")))
        }
    };
    if let Some(footnote) = footnote {
        top += ROW * 1.5;
        markup.text((MARGIN, top), FAINT, &footnote);
    }
    markup.into_document((WIDTH, top + MARGIN), title)
}

struct Drawing<'a> {
    markup: &'a mut Markup,
    panel: &'a Panel,
    rate: TickRate,
    top: f64,
    bottom: f64,
    /// The threat between two grid lines, and how many such steps the plot is high.
    scale: Option<(Milli, i64)>,
    /// The lines that get a colour and a name: the targets first, then by their peak.
    named: Vec<usize>,
}

impl<'a> Drawing<'a> {
    fn new(markup: &'a mut Markup, panel: &'a Panel, rate: TickRate, top: f64) -> Self {
        let peak = panel.lines.iter().filter_map(Line::peak).max().filter(|&peak| peak > Milli::ZERO);
        let scale = peak.map(Milli::thousandths).map(|peak| {
            let step = round_step(peak / 6);
            (Milli::from_thousandths(step), peak / step + 1)
        });
        let mut named: Vec<_> = (0..panel.lines.len()).collect();
        let was_target = |line| panel.samples.iter().any(|sample| sample.target == Some(line));
        named.sort_by_cached_key(|&line| std::cmp::Reverse((was_target(line), panel.lines[line].peak())));
        named.truncate(COLOURS.len());
        named.sort_unstable();

        let top = top + 40.0;
        let bottom = top + if scale.is_some() { PLOT_HEIGHT } else { BARE_PLOT_HEIGHT };
        Self { markup, panel, rate, top, bottom, scale, named }
    }

    /// Returns where the panel ends.
    fn draw(mut self) -> f64 {
        let heading =
            format!("{}: {}", fit(&self.panel.owner, 400.0), counted(self.panel.switches, "switch"));
        self.markup.text((MARGIN, self.top - 16.0), r#"font-size="14" font-weight="bold""#, &heading);
        self.threat_axis();
        self.time_axis();
        self.band();
        let (named, others): (Vec<_>, Vec<_>) =
            (0..self.panel.lines.len()).partition(|line| self.named.contains(line));
        others.into_iter().chain(named).for_each(|line| self.line(line));
        self.marks();
        let legend_end = self.legend();
        self.sentences((self.bottom + BAND_HEIGHT + 36.0).max(legend_end))
    }

    fn x(&self, tick: Tick) -> f64 {
        let (first, last) = (*self.panel.ticks.start(), *self.panel.ticks.end());
        LEFT + PLOT_WIDTH * f64::from(tick.since(first)) / f64::from(last.since(first).max(1))
    }

    fn y(&self, point: Point) -> f64 {
        match (point, self.scale) {
            (Point::Threat(threat), Some((step, steps))) => {
                self.bottom - PLOT_HEIGHT * threat.to_f64() / (step.to_f64() * steps as f64)
            }
            (Point::Threat(_), None) => self.bottom,
            (Point::OffScale, _) => self.top,
        }
    }

    fn colour(&self, line: usize) -> &'static str {
        self.named.iter().position(|&named| named == line).map_or(OTHERS, |place| COLOURS[place])
    }

    fn threat_axis(&mut self) {
        self.markup.rect(
            (LEFT, self.top),
            (PLOT_WIDTH, self.bottom - self.top),
            r##"fill="#fafafa" stroke="#ccc""##,
        );
        let label = r##"text-anchor="end" fill="#666""##;
        let Some((step, steps)) = self.scale else {
            let style = r##"text-anchor="end" fill="#666" font-style="italic""##;
            return self.markup.text((LEFT + PLOT_WIDTH, self.top - 8.0), style, "no threat was recorded");
        };
        for threat in (0..=steps).map(|count| step.times(Milli::whole(count))) {
            let y = self.y(Point::Threat(threat));
            self.markup.line(&[(LEFT, y), (LEFT + PLOT_WIDTH, y)], r##"stroke="#e4e4e4""##, None);
            self.markup.text((LEFT - 6.0, y + 4.0), label, &Figure(threat).to_string());
        }
    }

    fn time_axis(&mut self) {
        let millis = |tick: &Tick| self.rate.time_of(*tick).nanos() / 1_000_000;
        let (first, last) = (millis(self.panel.ticks.start()), millis(self.panel.ticks.end()));
        let step = clock_step((last - first) / 10);
        let base = self.bottom + BAND_HEIGHT + 4.0;
        for time in (first.div_ceil(step)..=last / step).map(|count| count * step) {
            let x = LEFT + PLOT_WIDTH * (time - first) as f64 / (last - first).max(1) as f64;
            self.markup.line(&[(x, base), (x, base + 4.0)], r##"stroke="#666""##, None);
            let label = Clock(Seconds::from_millis(time)).to_string();
            self.markup.text((x, base + 17.0), r##"text-anchor="middle" fill="#666""##, &label);
        }
    }

    fn band(&mut self) {
        let top = self.bottom + 4.0;
        self.markup.text((LEFT - 6.0, top + 15.0), r##"text-anchor="end" fill="#666""##, "target");
        self.markup.rect((LEFT, top), (PLOT_WIDTH, BAND_HEIGHT), r##"fill="#eee""##);
        let samples = &self.panel.samples;
        let mut passed = 0;
        for run in samples.chunk_by(|a, b| (a.target, a.taunted) == (b.target, b.taunted) && !b.after_gap) {
            passed += run.len();
            let Some(target) = run[0].target else { continue };
            let end = samples.get(passed).filter(|next| !next.after_gap).unwrap_or(&run[run.len() - 1]);
            let (left, colour) = (self.x(run[0].tick), self.colour(target));
            let width = self.x(end.tick) - left;
            self.markup.rect((left, top), (width, BAND_HEIGHT), &format!(r#"fill="{colour}""#));
            if run[0].taunted {
                let style = format!(r#"fill="{colour}" fill-opacity="0.12""#);
                self.markup.rect((left, self.top), (width, self.bottom - self.top), &style);
            }
            let name = fit(&self.panel.lines[target].source, width - 6.0);
            if !name.is_empty() {
                self.markup.text(
                    (left + width / 2.0, top + 15.0),
                    r##"text-anchor="middle" fill="#fff""##,
                    &name,
                );
            }
        }
    }

    fn line(&mut self, index: usize) {
        let line = &self.panel.lines[index];
        let style = format!(r#"stroke="{}" stroke-width="1.8" stroke-linejoin="round""#, self.colour(index));
        let points: Vec<_> = self.panel.samples.iter().zip(&line.points).collect();
        for run in points.chunk_by(|a, b| a.1.is_some() == b.1.is_some() && !b.0.after_gap) {
            let run: Vec<_> = run
                .iter()
                .filter_map(|(sample, point)| Some((self.x(sample.tick), self.y((**point)?))))
                .collect();
            if !run.is_empty() {
                self.markup.line(&run, &style, Some(&line.source));
            }
        }
    }

    /// A cause is written beside its mark wherever the mark before leaves room.
    fn marks(&mut self) {
        let mut free_from = 0.0;
        for mark in &self.panel.marks {
            let x = self.x(mark.tick);
            let style = r##"stroke="#444" stroke-opacity="0.55" stroke-dasharray="3 3""##;
            self.markup.line(&[(x, self.top), (x, self.bottom)], style, Some(&self.sentence(mark)));
            if x >= free_from {
                let (x, y) = (if x < LEFT + 14.0 { x + 12.0 } else { x - 4.0 }, self.top + 6.0);
                let style =
                    format!(r#"font-size="11" text-anchor="end" transform="rotate(-90 {x:.1} {y:.1})""#);
                let cause = mark.cause.map_or("cause unknown", Cause::as_str);
                let label = format!("{cause}{}", if mark.inferred { " (inferred)" } else { "" });
                // A halo keeps it legible where it crosses a line.
                self.markup.text(
                    (x, y),
                    &format!(r##"{style} stroke="#fafafa" stroke-width="3" aria-hidden="true""##),
                    &label,
                );
                self.markup.text((x, y), &style, &label);
                free_from = x + 18.0;
            }
        }
    }

    /// Returns where it ends.
    fn legend(&mut self) -> f64 {
        let (left, mut y) = (LEFT + PLOT_WIDTH + 14.0, self.top + 12.0);
        let name =
            |&line: &usize| (self.colour(line), fit(&self.panel.lines[line].source, WIDTH - left - 30.0));
        let unnamed = self.panel.lines.len() - self.named.len();
        let others = (unnamed > 0).then(|| (OTHERS, counted(unnamed as u64, "other")));
        for (colour, name) in self.named.iter().map(name).chain(others).collect::<Vec<_>>() {
            self.markup.rect((left, y - 9.0), (14.0, 10.0), &format!(r#"fill="{colour}""#));
            self.markup.text((left + 20.0, y), "", &name);
            y += ROW;
        }
        let off_scale = |line: &Line| line.points.iter().any(|point| matches!(point, Some(Point::OffScale)));
        let note: &[_] = match () {
            () if self.panel.samples.iter().any(|sample| sample.taunted) => {
                &["Shaded: under a taunt,", "whose bonus is not drawn"]
            }
            () if self.panel.lines.iter().any(off_scale) => &["At the top: off the scale,", "after a taunt"],
            () => &[],
        };
        for text in note {
            y += ROW * 0.8;
            self.markup.text((left, y), r##"font-size="11" fill="#666""##, text);
        }
        y
    }

    fn sentence(&self, mark: &Mark) -> String {
        format!("{}: {}", Clock(self.rate.time_of(mark.tick)), mark.sentence)
    }

    fn sentences(&mut self, mut y: f64) -> f64 {
        for mark in self.panel.marks.iter().take(SENTENCES) {
            y += ROW;
            let time = Clock(self.rate.time_of(mark.tick)).to_string();
            self.markup.text((LEFT - 6.0, y), r##"text-anchor="end" fill="#666""##, &time);
            self.markup.text((LEFT, y), "", &fit(&mark.sentence, WIDTH - LEFT));
        }
        let more = self.panel.switches.saturating_sub(SENTENCES as u64);
        if more > 0 {
            y += ROW;
            self.markup.text(
                (LEFT, y),
                FAINT,
                &format!("And {} more. Narrow the chart with --from and --to.", Figure::count(more)),
            );
        }
        y
    }
}

impl Line {
    fn peak(&self) -> Option<Milli> {
        self.points
            .iter()
            .filter_map(|point| if let Some(Point::Threat(threat)) = point { Some(*threat) } else { None })
            .max()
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
