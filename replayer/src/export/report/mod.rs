//! A report to send: one HTML file that needs no network.
//!
//! Every answer is worked out here. The page's script only chooses which of them to show.

mod charts;
mod moments;
mod tables;

use std::io::{self, Write};

use aggro_core::Tick;

use self::moments::Moments;
use super::Part;
use super::markup::Escaped;
use super::plot::{Colours, Plot, sample};
use crate::describe::counted;
use crate::diagnose::{Finding, Progress, ScanError, Summary};
use crate::survey::{History, Survey};
use crate::timeline::{Integrity, Timeline};

const SAMPLES: u32 = 240;
/// How many rows of each section of a summary the page has.
const ROWS: usize = 300;
/// How many enemies have charts: in a report on one recording, and in each recording of several.
const CHARTS: usize = 8;
const CHARTS_AMONG_SEVERAL: usize = 2;
/// Recordings after these have no charts.
const CHARTED_RECORDINGS: usize = 50;

/// The page may load nothing, so it looks the same with no network.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// An HTML report on several recordings, such as a folder of playtests or the faults of a hunt.
#[derive(Debug)]
pub struct Report {
    title: String,
    /// Paragraphs that come before the recordings.
    notes: Vec<String>,
    body: String,
    recordings: usize,
    moments: Moments,
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            notes: Vec::new(),
            body: String::new(),
            recordings: 0,
            moments: Moments::default(),
        }
    }

    /// Adds text at the top, such as totals. Its lines and spaces are kept.
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// Adds a recording, folded under `heading`. Those that have `findings` are the first to get charts.
    pub fn add(
        &mut self,
        heading: &str,
        timeline: &Timeline,
        findings: Vec<Finding>,
    ) -> Result<(), ScanError> {
        let part = Part { timeline, ticks: timeline.first_tick()..=timeline.last_tick(), actor: None };
        let (summary, survey) = Summary::read(timeline, part.ticks.clone(), None, Some(findings), &mut ())?;
        let charts = if self.recordings < CHARTED_RECORDINGS { CHARTS_AMONG_SEVERAL } else { 0 };
        let html = self.recording(&part, &summary, &survey, charts, &mut ())?;
        let (heading, headline) = (Escaped(heading), summary.headline());
        self.body += &format!(
            "<details class=\"recording\"><summary><b>{heading}</b> <span class=\"faint\">{}</span></summary>\n{html}</details>\n",
            Escaped(&headline)
        );
        self.recordings += 1;
        Ok(())
    }

    /// Writes the page.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let title = Escaped(&self.title);
        write!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n",
            include_str!("report.css")
        )?;
        for note in &self.notes {
            let lines: Vec<_> = note.lines().map(|line| Escaped(line).to_string()).collect();
            writeln!(out, "<pre>{}</pre>", lines.join("\n"))?;
        }
        write!(
            out,
            "{}<footer class=\"faint\">Made by aggro {}.</footer>\n\
             <script type=\"application/json\" id=\"moments\">{}</script>\n<script type=\"module\">\n{}</script>\n</body>\n</html>\n",
            self.body,
            env!("CARGO_PKG_VERSION"),
            self.moments.to_json()?,
            include_str!("report.js")
        )
    }

    /// The summary of one recording, and up to `room` charts.
    fn recording(
        &mut self,
        part: &Part<'_>,
        summary: &Summary,
        survey: &Survey,
        room: usize,
        progress: &mut impl Progress,
    ) -> Result<String, ScanError> {
        let sections = summary.sections();
        let moments =
            || sections.iter().flat_map(|section| section.most_notable(ROWS)).map(|entry| entry.tick);
        let plot = |enemy| {
            let plot = Plot::new(enemy, &part.ticks, part.timeline.tick_rate(), SAMPLES, part.actor.as_ref());
            plot.explained_at(moments())
        };
        // Half of the charts are kept for the main enemies, however many actors have findings.
        let enemies = survey.main_enemies();
        let faulty = summary.findings.iter().filter_map(|finding| survey.history(&finding.actor));
        let mut subjects: Vec<&History> = Vec::new();
        for history in enemies.iter().copied().take(room / 2).chain(faulty).chain(enemies.iter().copied()) {
            if subjects.len() < room && subjects.iter().all(|known| known.name != history.name) {
                subjects.push(history);
            }
        }
        let plots = sample(part.timeline, subjects.into_iter().map(plot).collect(), progress)?;

        let (colours, first_chart) = (Colours::of(&plots), self.moments.charts());
        let rules = Some(part.timeline.known_rules()).filter(|rules| !rules.are_all_declared());
        let lost = summary.integrity.gaps.len() as u64;
        let remarks = [
            Some(summary.figures()),
            rules.map(|rules| rules.to_string()),
            (lost > 0)
                .then(|| format!("The recording has {}, of which nothing is known.", counted(lost, "gap"))),
        ];
        let mut html: String = remarks
            .iter()
            .flatten()
            .map(|text| format!("<p class=\"faint\">{}</p>\n", Escaped(text)))
            .collect();
        html.extend(sections.iter().map(|section| tables::section(section, summary, &plots, first_chart)));
        for plot in &plots {
            let finding = summary.findings.iter().find(|finding| finding.actor == plot.owner);
            let opening = finding
                .map(|finding| plot.rate.tick_at(finding.worst_time))
                .or_else(|| survey.history(&plot.owner)?.first_switch());
            html += &charts::chart(plot, &colours, summary, self.moments.charts(), opening);
            self.moments.add(plot, &colours, &summary.deaths);
        }
        Ok(html)
    }
}

pub(super) fn write(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    let (summary, survey) =
        Summary::read(part.timeline, part.ticks.clone(), part.actor.clone(), None, progress)?;
    let mut report = Report::new(summary.title());
    let html = report.recording(part, &summary, &survey, CHARTS, progress)?;
    report.body = format!("<p class=\"headline\">{}</p>\n{html}", Escaped(&summary.headline()));
    report.write(out)?;
    Ok(summary.integrity)
}

/// A moment of the page's chart of this number, as the value of an `href`.
fn address(chart: usize, plot: &Plot, tick: Tick) -> String {
    format!("#chart={chart}&amp;at={}", plot.rate.time_of(tick))
}

/// `text` as a link to that moment.
fn link(chart: usize, plot: &Plot, tick: Tick, text: &str) -> String {
    format!("<a href=\"{}\">{}</a>", address(chart, plot, tick), Escaped(text))
}
