//! Threat and health over time.

use std::cmp::Reverse;

use aggro_core::{Milli, Name};
use aggro_replayer::describe::Figure;
use aggro_replayer::survey::Incident;
use ratatui::style::Style;

use super::plot;
use super::timeline::draw_axis;
use crate::paint::theme::{self, FAINT, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, initial, widest};
use crate::scale::{Extent, Scale, round_up};
use crate::scan::curve::{Curve, Sample};
use crate::view::View;

pub(super) const ABOUT: &str = "Regular threat of the highest sources, so that a taunt flattens nothing: ▼ is where one begins. \
    A line is double while its source is the target. Below is the health of the watched actor and of its target, \
    from █ full to ░ nearly dead. Enlarged, it has more lines, and health as a chart. Click or drag to move in time.";

const MAX_LINES: usize = 6;
/// From this height, health has a chart of its own.
const TALL: usize = 16;

/// Which values of a sample a chart shows.
type Values = fn(&Sample) -> &[(Name, Milli)];
const THREAT: Values = |sample| &sample.entries;
const HEALTH: Values = |sample| &sample.health;

/// What the charts share, so that they line up.
struct Frame<'a> {
    view: &'a View<'a>,
    curve: &'a Curve,
    scale: Scale,
    left: usize,
}

struct Line<'a> {
    name: &'a Name,
    colour: Style,
    rows: Vec<Option<usize>>,
}

pub(super) fn draw(view: &View, sheet: &mut Sheet) {
    let Some(curve) = view.curve else {
        return sheet.explain(if view.is_reading { "Reading…" } else { "" });
    };
    let extent = so_far(view, curve);
    let [threat, health] = [THREAT, HEALTH].map(|values| peaks(view, curve, extent, values));
    let rows = sheet.height().saturating_sub(1);
    let health_rows = match rows {
        _ if health.is_empty() => 0,
        _ if threat.is_empty() => rows,
        TALL.. => rows * 2 / 5,
        _ => rows.saturating_sub(3) / 3,
    };
    let threat_rows = rows - health_rows;
    if threat.is_empty() && health.is_empty() {
        return sheet.explain("No threat or health is recorded so far.");
    } else if rows < 2 {
        return;
    }
    // More lines than half the rows would run into each other.
    let threat = &threat[..threat.len().min((threat_rows / 2).clamp(3, MAX_LINES))];
    let peak = threat.iter().map(|&(_, peak)| peak).max().unwrap_or_default();
    let step = round_up(peak.to_f64() / (threat_rows as f64 - 0.55));
    let label = |row: usize| {
        let threat = Figure(Milli::from_f64(row as f64 * step).unwrap_or(Milli::MAX));
        (row.is_multiple_of(2) || threat_rows < 4).then(|| threat.to_string())
    };
    let left = widest((0..threat_rows).filter_map(label)).max(4) + 1;
    let names =
        widest(threat.iter().chain(&health).map(|(name, _)| name.as_str())).min(sheet.width() / 5).max(6);
    let scale = Scale { extent, columns: sheet.width().saturating_sub(left + names + 2) };

    let frame = Frame { view, curve, scale, left };
    sheet.part(left, 0, scale.columns, rows).offer(Spot::Time(scale));
    sheet.put(left - 1, rows, "└", FAINT);
    draw_axis(view, scale, &mut sheet.part(left, rows, scale.columns, 1));
    if !threat.is_empty() {
        frame.draw_chart(&mut sheet.part(0, 0, usize::MAX, threat_rows), THREAT, threat, step, label);
        frame.draw_taunts(sheet);
    }
    if !health.is_empty() && (threat.is_empty() || rows >= TALL) {
        let top = threat_rows + usize::from(threat_rows > 0);
        let steps = rows.saturating_sub(top + 1).max(1);
        let step = 100.0 / steps as f64;
        let label = |row: usize| (row * 4).is_multiple_of(steps).then(|| format!("{}%", row * 100 / steps));
        frame.draw_chart(&mut sheet.part(0, top, usize::MAX, rows - top), HEALTH, &health, step, label);
    } else {
        frame.draw_health_strips(&mut sheet.part(0, threat_rows, usize::MAX, health_rows));
    }
}

/// Whether the watched actor has health to show, but no threat and no scores.
pub(super) fn has_only_health(view: &View) -> bool {
    let has = |values: Values| {
        view.curve.is_some_and(|curve| curve.samples.iter().any(|it| !values(it).is_empty()))
    };
    has(HEALTH) && !has(THREAT)
}

/// The curve up to a little past the cursor, since a far future would flatten the present.
/// It grows an eighth at a time, so that the chart holds still in between.
fn so_far(view: &View, curve: &Curve) -> Extent {
    let Extent { first, last } = curve.subject.extent;
    let part = last.since(first).div_ceil(8).max(1);
    let parts = view.cursor.since(first).saturating_add(part / 2) / part + 1;
    Extent { first, last: first.after(part.saturating_mul(parts)).min(last) }
}

/// The target, then those that rise highest on `extent`, each with its peak.
fn peaks<'c>(view: &View, curve: &'c Curve, extent: Extent, values: Values) -> Vec<(&'c Name, Milli)> {
    let target = view.history.and_then(|history| history.target_at(view.cursor)).map(|who| &who.name);
    let samples = curve.samples.iter().filter(|sample| extent.contains(sample.tick));
    let mut entries: Vec<_> = samples.flat_map(values).collect();
    entries.sort_by_key(|(name, value)| Reverse((Some(name) == target, *value)));
    let mut peaks: Vec<(&Name, Milli)> = Vec::new();
    for (name, value) in entries {
        if peaks.len() < MAX_LINES && peaks.iter().all(|&(known, _)| known != name) {
            peaks.push((name, *value));
        }
    }
    peaks
}

impl<'a> Frame<'a> {
    fn value(&self, values: Values, name: &Name, column: usize) -> Option<f64> {
        let sample = self.curve.at(self.scale.tick_at(column))?;
        values(sample).iter().find(|(known, _)| known == name).map(|(_, value)| value.to_f64())
    }

    fn target(&self, column: usize) -> Option<&'a Name> {
        Some(&self.view.history?.target_at(self.scale.tick_at(column))?.name)
    }

    /// `step` is the value between two rows.
    fn draw_chart(
        &self,
        sheet: &mut Sheet,
        values: Values,
        peaks: &[(&'a Name, Milli)],
        step: f64,
        label: impl Fn(usize) -> Option<String>,
    ) {
        let (rows, columns) = (sheet.height(), self.scale.columns);
        for row in 0..rows {
            let axis = label(row).map_or_else(|| "│".to_owned(), |label| format!("{label}┤"));
            sheet.put_before(self.left, rows - 1 - row, &axis, FAINT);
        }
        let line = |&(name, _): &(&'a Name, Milli)| {
            let heights = (0..columns).map(|column| Some(self.value(values, name, column)? / step));
            Line { name, colour: self.view.colour_of(name), rows: plot::rows_of(heights, rows.max(1)) }
        };
        let lines: Vec<_> = peaks.iter().map(line).collect();
        self.draw_lines(&lines, &mut sheet.part(self.left, 0, columns, rows));
        draw_names(&lines, &mut sheet.part(self.left + columns + 1, 0, usize::MAX, rows));
    }

    fn draw_lines(&self, lines: &[Line<'_>], area: &mut Sheet) {
        let cursor = self.scale.column_of(self.view.cursor);
        for (x, y) in
            cursor.into_iter().flat_map(|x| (0..area.height()).map(move |y| (x, y))).collect::<Vec<_>>()
        {
            area.put(x, y, "│", FAINT);
        }
        for x in 0..self.scale.columns {
            let step = |line: &Line<'_>| {
                let to = line.rows[x]?;
                Some((
                    line.rows[x.saturating_sub(1)].unwrap_or(to),
                    to,
                    line.colour,
                    self.target(x) == Some(line.name),
                ))
            };
            let mut steps: Vec<_> = lines.iter().rev().filter_map(step).collect();
            steps.sort_by_key(|&(.., is_target)| is_target);
            plot::draw_column(area, x, steps.into_iter());
        }
        let Some(cursor) = cursor else { return };
        area.part(cursor + 1, 0, usize::MAX, usize::MAX).restyle(FAINT);
        for line in lines.iter().rev() {
            if let Some(&Some(y)) = line.rows.get(cursor) {
                area.put_before(
                    cursor + 1,
                    y,
                    &initial(line.name),
                    line.colour.patch(STRONG).patch(theme::INVERSE),
                );
            }
        }
    }

    fn draw_taunts(&self, sheet: &mut Sheet) {
        let incidents = self.view.history.into_iter().flat_map(|history| history.incidents.iter());
        let taunts = incidents.filter(|(_, incident)| matches!(incident, Incident::Taunt(_)));
        for x in taunts.filter_map(|&(tick, _)| self.scale.column_of(tick)) {
            sheet.put(self.left + x, 0, "▼", PLAIN);
        }
    }

    /// A row for the watched actor, and one for whoever is its target at each time.
    fn draw_health_strips(&self, sheet: &mut Sheet) {
        const SHADES: [&str; 5] = ["×", "░", "▒", "▓", "█"];
        let owner = &self.curve.subject.owner;
        for (y, title) in [owner.as_str(), "target"].into_iter().enumerate() {
            sheet.put_before(self.left, y, "hp│", FAINT);
            sheet.name(self.left + self.scale.columns + 1, y, title, FAINT);
            for x in 0..self.scale.columns {
                let Some(name) = (if y == 0 { Some(owner) } else { self.target(x) }) else { continue };
                let Some(percent) = self.value(HEALTH, name, x) else { continue };
                let weight =
                    if self.scale.tick_at(x.saturating_sub(1)) >= self.view.cursor { FAINT } else { PLAIN };
                let shade = SHADES[((percent / 25.0).ceil() as usize).min(SHADES.len() - 1)];
                sheet.put(self.left + x, y, shade, self.view.colour_of(name).patch(weight));
            }
        }
    }
}

/// Each name as near as it can be to the height at which its line ends.
fn draw_names(lines: &[Line<'_>], margin: &mut Sheet) {
    let end = |line: &Line<'_>| line.rows.iter().rev().find_map(|&row| row);
    let mut names: Vec<_> =
        lines.iter().take(margin.height()).filter_map(|line| Some((end(line)?, line))).collect();
    names.sort_by_key(|&(y, _)| y);
    let mut free = 0;
    for (place, &(y, line)) in names.iter().enumerate() {
        let y = y.max(free).min(margin.height() - (names.len() - place));
        margin.name(0, y, line.name, line.colour);
        free = y + 1;
    }
}
