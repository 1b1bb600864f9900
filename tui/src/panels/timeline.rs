//! The strip of time: who was targeted when, and what happened.

use std::collections::BTreeSet;

use aggro_core::{Flow, Name, Tick};
use ratatui::style::Style;

use super::{List, Panel, Pick, targets};
use crate::app::App;
use crate::paint::theme::{ACCENT, BAD, FAINT, INVERSE, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, share, widest};
use crate::recording::Recording;
use crate::scale::{Extent, Scale, stamp};
use crate::scan::survey::{History, Sign};

pub(super) const ABOUT: &str = "Whom the watched actor targeted when, and marks for what happened. ▓ is switching too quick to show: zoom in on it. \
    The shading above is how many hits and heals there were. Enlarged, it has a lane for every enemy. Click or drag to move in time.";

/// The lane, the marks and the axis.
pub(super) const LINES: u16 = 3;
/// From this width, the lanes have labels.
const WIDE: usize = 100;

#[derive(Clone, Copy)]
enum Lane<'a> {
    Activity,
    Targets(&'static str, &'a Recording),
    Marks,
    Axis,
}

impl Lane<'_> {
    fn label(self) -> &'static str {
        match self {
            Self::Activity => "Hits",
            Self::Targets(label, _) => label,
            Self::Marks => "Marks",
            Self::Axis => "",
        }
    }

    fn draw(self, app: &App, scale: Scale, lane: &mut Sheet) {
        match self {
            Self::Activity => draw_activity(app, scale, lane),
            Self::Targets(_, recording) => targets::draw(app, recording, app.watched.as_ref(), scale, lane),
            Self::Marks => draw_signs(app, scale, lane),
            Self::Axis => draw_axis(app, scale, lane),
        }
    }
}

fn look(sign: Sign) -> (&'static str, &'static str, Style) {
    match sign {
        Sign::Pause => ("=", "pause", FAINT),
        Sign::Elsewhere => ("i", "another's finding", FAINT),
        Sign::Note => ("+", "note", PLAIN),
        Sign::Switch => ("s", "switch", PLAIN),
        Sign::Taunt => ("T", "taunt", STRONG),
        Sign::Death => ("x", "death", BAD.patch(STRONG)),
        Sign::Gap => ("?", "lost", BAD),
        Sign::Finding => ("!", "finding", NOTICE.patch(STRONG)),
        Sign::Bookmark => ("*", "bookmark", ACCENT.patch(STRONG)),
        Sign::Difference => ("≠", "difference", NOTICE.patch(STRONG)),
    }
}

/// Every sign that is in view, with the ticks that it covers.
fn signs(app: &App) -> impl Iterator<Item = (Extent, Sign)> {
    let (survey, view) = (&app.shown.survey, app.view());
    let ends =
        survey.flows.iter().skip(1).map(|&(tick, _)| Tick(tick.0.saturating_sub(1))).chain([view.last]);
    let pauses = survey.flows.iter().zip(ends).filter(|&(&(_, flow), _)| flow != Flow::Battle);
    let stretches = (pauses.map(|(&(first, _), last)| (Extent { first, last }, Sign::Pause)))
        .chain(survey.gaps.iter().map(|gap| (Extent { first: gap.first, last: gap.last }, Sign::Gap)));
    let whose =
        |actor: &Name| if app.watched.as_ref() == Some(actor) { Sign::Finding } else { Sign::Elsewhere };
    let moments =
        (app.history().into_iter().flat_map(|history| &history.signs).chain(&survey.notes).copied())
            .chain(survey.findings.iter().map(move |finding| (finding.tick, whose(&finding.actor))))
            .chain(app.bookmarks.iter(app.rate()).map(|(tick, _)| (tick, Sign::Bookmark)))
            .chain(app.difference().map(|(tick, _)| (tick, Sign::Difference)));
    let all = stretches.chain(moments.map(|(tick, sign)| (Extent::at(tick), sign)));
    all.filter(move |(extent, _)| extent.first <= view.last && extent.last >= view.first)
}

pub(super) fn legend(app: &App) -> String {
    let (survey, extent) = (&app.shown.survey, app.shown.extent());
    if !app.shown.is_surveyed() && !app.follow {
        let read = survey.through.map_or(0, |tick| tick.since(extent.first));
        return format!("reading… {}%", share(read.into(), extent.span().into(), 100));
    }
    let kinds: BTreeSet<_> = signs(app).map(|(_, sign)| sign).collect();
    let zoom = (app.view() != extent)
        .then(|| format!("zoomed {}x", (extent.span() / app.view().span().max(1)).max(2)));
    kinds
        .into_iter()
        .map(look)
        .map(|(glyph, word, _)| format!("{glyph} {word}"))
        .chain(zoom)
        .collect::<Vec<_>>()
        .join("  ")
}

/// The owners that have a target at some time in view, by their first.
fn owners(app: &App) -> Vec<(&Name, &History)> {
    let view = app.view();
    let is_in_view = |history: &History| {
        history.target_at(view.first).is_some()
            || history.targets.iter().any(|&(tick, _)| view.contains(tick))
    };
    let mut owners: Vec<_> =
        app.shown.survey.histories.iter().filter(|(_, history)| is_in_view(history)).collect();
    owners.sort_by_key(|&(name, history)| (history.targets.first().map(|&(tick, _)| tick), name.len(), name));
    owners
}

pub(super) fn list(app: &App) -> List {
    let owners = owners(app);
    let current = owners.iter().position(|&(name, _)| app.watched.as_ref() == Some(name)).unwrap_or(0);
    List { picks: owners.into_iter().map(|(name, _)| Pick::Actor(name.clone())).collect(), current }
}

pub(super) fn draw(app: &App, sheet: &mut Sheet) {
    let is_enlarged = app.enlarged && app.focus == Panel::Timeline;
    let owners = if is_enlarged { owners(app) } else { Vec::new() };
    let left = match widest(owners.iter().map(|(name, _)| name.as_str())) {
        0 if sheet.width() < WIDE && app.other.is_none() => 0,
        names => (names + 1).min(sheet.width() / 4).max(7),
    };
    let scale = Scale { extent: app.view(), columns: sheet.width().saturating_sub(left + 1) };
    let mut lanes = vec![Lane::Targets("Target", &app.shown), Lane::Marks, Lane::Axis];
    if let Some(other) = app.other.as_ref().filter(|_| sheet.height() > lanes.len()) {
        lanes.insert(1, Lane::Targets("Other", other));
    }
    if sheet.height() > lanes.len() {
        lanes.insert(0, Lane::Activity);
    }
    let top = sheet.height().saturating_sub(lanes.len());
    for (lane, y) in lanes.into_iter().zip(top..) {
        sheet.part(0, y, left, 1).put(0, 0, lane.label(), FAINT);
        lane.draw(app, scale, &mut sheet.part(left, y, scale.columns, 1));
    }
    if is_enlarged {
        let (list, mut above) = (list(app), sheet.part(0, 0, usize::MAX, top.saturating_sub(1)));
        list.draw(app, Panel::Actors, &mut above, 1, |index, row| {
            let name = owners[index].0;
            row.cut(0, left - 1).name(
                0,
                0,
                name,
                if app.watched.as_ref() == Some(name) { INVERSE } else { PLAIN },
            );
            targets::draw(app, &app.shown, Some(name), scale, &mut row.cut(left, scale.columns));
        });
    }
    sheet.part(left, 0, scale.columns, usize::MAX).offer(Spot::Time(scale));
}

fn draw_signs(app: &App, scale: Scale, lane: &mut Sheet) {
    let mut columns = vec![None; scale.columns];
    for (extent, sign) in signs(app) {
        let [first, last] =
            [extent.first, extent.last].map(|tick| scale.column_of(scale.extent.clamp(tick)).unwrap_or(0));
        columns.iter_mut().take(last + 1).skip(first).for_each(|shown| *shown = Some(sign).max(*shown));
    }
    for (x, sign) in columns.into_iter().enumerate() {
        if let Some((glyph, _, style)) = sign.map(look) {
            lane.put(x, 0, glyph, style);
        }
    }
}

fn draw_activity(app: &App, scale: Scale, lane: &mut Sheet) {
    const SHADES: [&str; 4] = [" ", "·", "░", "▒"];
    let survey = &app.shown.survey;
    let mut before = scale.extent.first.0.checked_sub(1).map_or(0, |tick| survey.hits_by(Tick(tick)));
    let totals = (0..scale.columns).map(|column| survey.hits_by(scale.tick_at(column)));
    let counts: Vec<_> = totals.map(|total| total - std::mem::replace(&mut before, total)).collect();
    // A lone hit is never more than a dot.
    let most = counts.iter().copied().max().unwrap_or(0).max(SHADES.len() as u64 * 2);
    for (x, count) in counts.into_iter().enumerate() {
        lane.put(x, 0, SHADES[share(count as f64, most as f64, SHADES.len() - 1)], FAINT);
    }
}

/// Round times along a line, and the cursor with its own.
pub(super) fn draw_axis(app: &App, scale: Scale, lane: &mut Sheet) {
    lane.offer(Spot::Time(scale));
    lane.run(0, 0, scale.columns, "─", FAINT);
    let cursor = scale.column_of(app.cursor).map(|x| {
        let time = stamp(app.rate(), app.cursor);
        let fits_after = x + time.len() + 2 <= scale.columns;
        if fits_after {
            (x, format!("▲ {time}"))
        } else {
            (x.saturating_sub(time.len() + 1), format!("{time} ▲"))
        }
    });
    for (x, label) in scale.labels(app.rate()) {
        let x = x.min(scale.columns.saturating_sub(label.len()));
        if cursor.as_ref().is_none_or(|(start, text)| x + label.len() < *start || x > start + cells(text)) {
            lane.put(x, 0, &label, FAINT);
        }
    }
    if let Some((x, text)) = cursor {
        lane.put(x, 0, &text, STRONG);
    }
}
