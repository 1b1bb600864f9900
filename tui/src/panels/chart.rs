//! Regular threat over time, as stepped lines.

use std::cmp::Reverse;

use aggro_core::Milli;
use aggro_replayer::describe::Figure;
use aggro_replayer::survey::Incident;
use aggro_replayer::survey::Who;
use ratatui::style::Style;

use super::timeline::draw_axis;
use crate::paint::theme::{self, FAINT, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, initial, widest};
use crate::scale::{Extent, Scale, round_up};
use crate::scan::curve::Curve;
use crate::view::View;

pub(super) const ABOUT: &str = "Regular threat of the six highest sources, so that a taunt flattens nothing: ▼ is where one begins. \
    A line is double while its source is the target, and has the source's initial at the cursor. Click or drag to move in time.";

const MAX_LINES: usize = 6;

/// Level, upright, the two corners of a rise and the two of a fall.
const SINGLE: [&str; 6] = ["─", "│", "┘", "┌", "┐", "└"];
const DOUBLE: [&str; 6] = ["═", "║", "╝", "╔", "╗", "╚"];

struct Plot<'a> {
    view: &'a View<'a>,
    curve: &'a Curve,
    scale: Scale,
    /// The threat between two rows.
    step: f64,
    rows: usize,
}

pub(super) fn draw(view: &View, sheet: &mut Sheet) {
    let Some(curve) = view.curve else {
        return sheet.explain(if view.is_reading { "Reading…" } else { "" });
    };
    let extent = so_far(view, curve);
    let series = series(view, curve, extent);
    let Some(peak) = series.iter().map(|&(_, peak)| peak).max() else {
        return sheet.explain("No threat is recorded so far.");
    };
    let rows = sheet.height().saturating_sub(1);
    if rows < 2 {
        return;
    }
    let step = round_up(peak.to_f64() / (rows as f64 - 0.55));
    let label = |row: usize| Figure(Milli::from_f64(row as f64 * step).unwrap_or(Milli::MAX)).to_string();
    let left = widest((0..rows).map(label)) + 1;
    let names = widest(series.iter().map(|(who, _)| who.name.as_str())).min(sheet.width() / 5);
    let scale = Scale { extent, columns: sheet.width().saturating_sub(left + names + 2) };
    for row in 0..rows {
        let is_labelled = row.is_multiple_of(2) || rows < 4;
        sheet.put(left - 1, rows - 1 - row, if is_labelled { "┤" } else { "│" }, FAINT);
        sheet.put_before(
            left - 1,
            rows - 1 - row,
            &if is_labelled { label(row) } else { String::new() },
            FAINT,
        );
    }
    sheet.put(left - 1, rows, "└", FAINT);
    draw_axis(view, scale, &mut sheet.part(left, rows, scale.columns, 1));

    let plot = Plot { view, curve, scale, step, rows };
    let mut area = sheet.part(left, 0, scale.columns, rows);
    area.offer(Spot::Time(scale));
    plot.draw(&series, &mut area);
    plot.draw_names(&series, &mut sheet.part(left + scale.columns + 1, 0, names, rows));
}

/// The curve up to a little past the cursor, since a far future would flatten the present.
/// It grows an eighth at a time, so that the chart holds still in between.
fn so_far(view: &View, curve: &Curve) -> Extent {
    let Extent { first, last } = curve.subject.extent;
    let part = last.since(first).div_ceil(8).max(1);
    let parts = view.cursor.since(first).saturating_add(part / 2) / part + 1;
    Extent { first, last: first.after(part.saturating_mul(parts)).min(last) }
}

/// The target, then the sources that rise highest on `extent`, each with its peak.
fn series<'c>(view: &View, curve: &'c Curve, extent: Extent) -> Vec<(&'c Who, Milli)> {
    let target = view.history.and_then(|history| history.target_at(view.cursor)).map(|who| &who.name);
    let samples = curve.samples.iter().filter(|sample| extent.contains(sample.tick));
    let mut entries: Vec<_> = samples.flat_map(|sample| &sample.entries).collect();
    entries.sort_by_key(|(who, threat)| Reverse((Some(&who.name) == target, *threat)));
    let mut series: Vec<(&Who, Milli)> = Vec::new();
    for (who, threat) in entries {
        if series.len() < MAX_LINES && series.iter().all(|(known, _)| known.name != who.name) {
            series.push((who, *threat));
        }
    }
    series
}

impl Plot<'_> {
    fn y(&self, threat: Milli) -> usize {
        (self.rows - 1).saturating_sub((threat.to_f64() / self.step).round() as usize)
    }

    fn y_at(&self, who: &Who, column: usize) -> Option<usize> {
        self.curve.at(self.scale.tick_at(column))?.threat_of(&who.name).map(|threat| self.y(threat))
    }

    /// An estimate's actors have slots of their own, so the colour goes by the name.
    fn colour(&self, who: &Who) -> Style {
        theme::actor(
            self.view.scene.as_ref().ok().and_then(|scene| scene.world.id_of(&who.name)).unwrap_or(who.id),
        )
    }

    fn draw(&self, series: &[(&Who, Milli)], area: &mut Sheet) {
        let cursor = self.scale.column_of(self.view.cursor);
        if let Some(x) = cursor {
            for y in 0..self.rows {
                area.put(x, y, "│", FAINT);
            }
        }
        for column in 0..self.scale.columns {
            let target = self.view.history.and_then(|history| history.target_at(self.scale.tick_at(column)));
            let is_target = |who: &Who| target.is_some_and(|target| target.name == who.name);
            let (targeted, others): (Vec<_>, Vec<_>) =
                series.iter().rev().map(|&(who, _)| who).partition(|who| is_target(who));
            others.into_iter().for_each(|who| self.draw_step(who, column, &SINGLE, area));
            targeted.into_iter().for_each(|who| self.draw_step(who, column, &DOUBLE, area));
        }
        let signs = self.view.history.into_iter().flat_map(|history| history.incidents.iter());
        for x in signs
            .filter(|&&(_, sign)| sign == Incident::Taunt)
            .filter_map(|&(tick, _)| self.scale.column_of(tick))
        {
            area.put(x, 0, "▼", PLAIN);
        }
        let Some(cursor) = cursor else { return };
        area.part(cursor + 1, 0, usize::MAX, self.rows).restyle(FAINT);
        for (who, _) in series.iter().rev() {
            let initial = initial(&who.name);
            let style = self.colour(who).patch(STRONG).patch(theme::INVERSE);
            if let Some(y) = self.y_at(who, cursor) {
                area.put_before(cursor + 1, y, &initial, style);
            }
        }
    }

    fn draw_step(&self, who: &Who, column: usize, glyphs: &[&str; 6], area: &mut Sheet) {
        let ([level, upright, rise_from, rise_to, fall_from, fall_to], colour) = (glyphs, self.colour(who));
        let Some(to) = self.y_at(who, column) else { return };
        let from = column.checked_sub(1).and_then(|before| self.y_at(who, before)).unwrap_or(to);
        for y in from.min(to)..=from.max(to) {
            let glyph = match (y == from, y == to) {
                (true, true) => level,
                (true, false) => {
                    if to < from {
                        rise_from
                    } else {
                        fall_from
                    }
                }
                (false, true) => {
                    if to < from {
                        rise_to
                    } else {
                        fall_to
                    }
                }
                (false, false) => upright,
            };
            area.put(column, y, glyph, colour);
        }
    }

    /// Each name as near as it can be to the height at which its line ends.
    fn draw_names(&self, series: &[(&Who, Milli)], margin: &mut Sheet) {
        let end = |who| (0..self.scale.columns).rev().find_map(|column| self.y_at(who, column));
        let mut names: Vec<_> =
            series.iter().take(self.rows).filter_map(|&(who, _)| Some((end(who)?, who))).collect();
        names.sort_by_key(|&(y, _)| y);
        let mut free = 0;
        for (place, &(y, who)) in names.iter().enumerate() {
            let y = y.max(free).min(self.rows - (names.len() - place));
            margin.name(0, y, &who.name, self.colour(who));
            free = y + 1;
        }
    }
}
