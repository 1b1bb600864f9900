//! A chart for a bug report, with a panel for each of the main enemies.
//!
//! From the top, a panel has its heading, threat with each switch marked, health, the target as a
//! band, the time axis, and its first switches as sentences.

use std::io::Write;

use super::Part;
use super::markup::{Markup, fit};
use super::plot::{Colours, GREY, Graph, Plot, sample};
use crate::describe::{Figure, counted};
use crate::diagnose::{Progress, ScanError};
use crate::survey::{Scope, Survey};
use crate::timeline::Integrity;

const MAX_PANELS: usize = 4;
/// About one to a pixel.
const SAMPLES: u32 = 900;
const SENTENCES: usize = 12;

const WIDTH: f64 = 1120.0;
const MARGIN: f64 = 20.0;
const LEFT: f64 = 96.0;
const PLOT_WIDTH: f64 = 840.0;
const RIGHT: f64 = LEFT + PLOT_WIDTH;
const THREAT_HEIGHT: f64 = 240.0;
const HEALTH_HEIGHT: f64 = 80.0;
const BAND_HEIGHT: f64 = 22.0;
const ROW: f64 = 18.0;
/// A name that is cut shorter than this tells less than its colour does.
const LEAST_CUT_NAME: f64 = 70.0;

const FAINT: &str = r##"fill="#666""##;
const AT_LEFT: &str = r##"text-anchor="end" fill="#666""##;

pub(super) fn write(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    let scope = Scope { actor: part.actor.clone(), kept: Scope::FEW, ..Scope::default() };
    let (survey, integrity) = Survey::of(part.timeline, part.ticks.clone(), scope, progress)?;
    let (enemies, setup) = (survey.main_enemies(), part.timeline.setup());
    let plot = |enemy| Plot::new(enemy, &part.ticks, setup.rules.tick_rate, SAMPLES, part.actor.as_ref());
    let plots = sample(part.timeline, enemies.into_iter().take(MAX_PANELS).map(plot).collect(), progress)?;

    let (mut markup, colours) = (Markup::default(), Colours::of(&plots));
    let title = if setup.name.is_empty() { "Threat and targets" } else { &setup.name };
    markup.text((MARGIN, 30.0), r#"font-size="18" font-weight="bold""#, &fit(title, WIDTH * 0.6));
    let mut y = 40.0;
    for plot in &plots {
        y = Panel { markup: &mut markup, plot, colours: &colours, y }.draw();
    }
    let unseen =
        survey.owners().into_iter().filter(|owner| plots.iter().all(|plot| plot.owner != owner.name));
    let footnote = match unseen.count() as u64 + survey.dropped_owners {
        _ if plots.is_empty() => Some("Nobody has threat or a target here.".to_owned()),
        0 => None,
        count => Some(format!("Not shown: {}. Choose one with --actor.", counted(count, "other owner"))),
    };
    if let Some(footnote) = footnote {
        y += ROW * 1.5;
        markup.text((MARGIN, y), FAINT, &footnote);
    }
    out.write_all(markup.into_document((WIDTH, y + MARGIN), title).as_bytes())?;
    Ok(integrity)
}

fn across(share: f64) -> f64 {
    LEFT + PLOT_WIDTH * share
}

struct Panel<'a> {
    markup: &'a mut Markup,
    plot: &'a Plot,
    colours: &'a Colours,
    /// Where the drawing has got to.
    y: f64,
}

impl Panel<'_> {
    /// Returns where the panel ends.
    fn draw(mut self) -> f64 {
        self.y += 30.0;
        let heading =
            format!("{}: {}", fit(&self.plot.owner, 400.0), counted(self.plot.switch_count, "switch"));
        self.markup.text((MARGIN, self.y), r#"font-size="14" font-weight="bold""#, &heading);
        if let Some(graph) = self.plot.main_graph() {
            let top = self.graph(&graph, THREAT_HEIGHT);
            self.switch_marks(top);
            self.legend(&graph, top, self.plot.other_sources);
            graph.note().iter().for_each(|note| self.markup.text((RIGHT, top - 6.0), AT_LEFT, note));
        }
        if let Some(graph) = self.plot.health_graph() {
            let top = self.graph(&graph, HEALTH_HEIGHT);
            if let Some(line) = graph.lines.first().filter(|line| line.name == self.plot.owner) {
                self.key(top + 12.0, self.colours.of_line(line), &line.name);
            }
        }
        self.band();
        self.sentences();
        self.y
    }

    /// Returns where its top is.
    fn graph(&mut self, graph: &Graph<'_>, height: f64) -> f64 {
        let top = self.y + 24.0;
        self.y = top + height;
        self.markup.text((LEFT, top - 6.0), FAINT, graph.title);
        self.markup.rect((LEFT, top), (PLOT_WIDTH, height), r##"fill="#fafafa" stroke="#ccc""##);
        for spell in self.plot.forced_spells() {
            let style = format!(r#"fill="{}" fill-opacity="0.12""#, self.colours.get(spell.target));
            self.markup.rect(
                (across(spell.x.start), top),
                (PLOT_WIDTH * (spell.x.end - spell.x.start), height),
                &style,
            );
        }
        for (y, label) in graph.grid() {
            let y = top + height * y;
            self.markup.line(&[(LEFT, y), (RIGHT, y)], r##"stroke="#e4e4e4""##, None);
            self.markup.text((LEFT - 6.0, y + 4.0), AT_LEFT, &label);
        }
        for line in graph.lines.iter().rev() {
            let style = format!(
                r#"stroke="{}" stroke-width="1.8" stroke-linejoin="round""#,
                self.colours.of_line(line)
            );
            for run in graph.runs(line) {
                let points: Vec<_> = run.into_iter().map(|(x, y)| (across(x), top + height * y)).collect();
                self.markup.line(&points, &style, Some(&line.name));
            }
        }
        top
    }

    /// A cause is written beside its mark wherever the mark before leaves room.
    fn switch_marks(&mut self, top: f64) {
        let mut free_from = 0.0;
        for switch in &self.plot.switches {
            let (x, sentence) = (
                across(self.plot.x(switch.tick)),
                format!("{}: {}", self.plot.clock(switch.tick), switch.sentence),
            );
            let style = r##"stroke="#444" stroke-opacity="0.55" stroke-dasharray="3 3""##;
            self.markup.line(&[(x, top), (x, self.y)], style, Some(&sentence));
            if x >= free_from {
                let (x, y) = (if x < LEFT + 14.0 { x + 12.0 } else { x - 4.0 }, top + 6.0);
                let style =
                    format!(r#"font-size="11" text-anchor="end" transform="rotate(-90 {x:.1} {y:.1})""#);
                let cause = fit(&switch.cause, THREAT_HEIGHT);
                // A halo keeps it legible where it crosses a line.
                self.markup.text(
                    (x, y),
                    &format!(r##"{style} stroke="#fafafa" stroke-width="3" aria-hidden="true""##),
                    &cause,
                );
                self.markup.text((x, y), &style, &cause);
                free_from = x + 18.0;
            }
        }
    }

    fn legend(&mut self, graph: &Graph<'_>, top: f64, others: usize) {
        let mut y = top + 12.0;
        for line in graph.lines {
            self.key(y, self.colours.of_line(line), &line.name);
            y += ROW;
        }
        if others > 0 {
            self.key(y, GREY, &format!("{} not drawn", Figure::count(others)));
        }
    }

    fn key(&mut self, y: f64, colour: &str, name: &str) {
        self.markup.rect((RIGHT + 14.0, y - 9.0), (14.0, 10.0), &format!(r#"fill="{colour}""#));
        self.markup.text((RIGHT + 34.0, y), "", &fit(name, WIDTH - RIGHT - 44.0));
    }

    /// The targets, and the time axis below them.
    fn band(&mut self) {
        let top = self.y + 8.0;
        self.markup.text((LEFT - 6.0, top + 15.0), AT_LEFT, "target");
        self.markup.rect((LEFT, top), (PLOT_WIDTH, BAND_HEIGHT), r##"fill="#eee""##);
        let spells = self.plot.spells();
        if spells.is_empty() {
            self.markup.text((LEFT + 6.0, top + 15.0), FAINT, "none recorded");
        }
        for spell in spells {
            let (left, width) = (across(spell.x.start), PLOT_WIDTH * (spell.x.end - spell.x.start));
            self.markup.rect(
                (left, top),
                (width, BAND_HEIGHT),
                &format!(r#"fill="{}""#, self.colours.get(spell.target)),
            );
            let name = fit(spell.target, width - 6.0);
            if name == spell.target.as_str() || width >= LEAST_CUT_NAME {
                self.markup.text(
                    (left + width / 2.0, top + 15.0),
                    r##"text-anchor="middle" fill="#fff""##,
                    &name,
                );
            }
        }
        let base = top + BAND_HEIGHT;
        for (x, time) in self.plot.time_labels(10) {
            self.markup.line(&[(across(x), base), (across(x), base + 4.0)], r##"stroke="#666""##, None);
            self.markup.text(
                (across(x), base + 17.0),
                r##"text-anchor="middle" fill="#666""##,
                &time.to_string(),
            );
        }
        self.y = base + 28.0;
    }

    fn sentences(&mut self) {
        for switch in self.plot.switches.iter().take(SENTENCES) {
            self.y += ROW;
            self.markup.text((LEFT - 6.0, self.y), AT_LEFT, &self.plot.clock(switch.tick).to_string());
            self.markup.text((LEFT, self.y), "", &fit(&switch.sentence, WIDTH - LEFT));
        }
        let more = self.plot.switch_count.saturating_sub(SENTENCES as u64);
        if more > 0 {
            self.y += ROW;
            let advice = format!("And {} more. Narrow the chart with --from and --to.", Figure::count(more));
            self.markup.text((LEFT, self.y), FAINT, &advice);
        }
    }
}
