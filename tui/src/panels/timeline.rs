//! The strip of time: who was targeted when, and what happened.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use aggro_core::{Flow, Name, Tick};
use aggro_replayer::survey::{History, Incident};
use ratatui::style::Style;

use super::{List, Panel, Pick, targets};
use crate::paint::theme::{ACCENT, BAD, FAINT, INVERSE, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, share, widest};
use crate::recording::Recording;
use crate::scale::{Extent, Scale, stamp};
use crate::view::View;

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

    fn draw(self, view: &View, scale: Scale, lane: &mut Sheet) {
        match self {
            Self::Activity => draw_activity(view, scale, lane),
            Self::Targets(_, recording) => targets::draw(view, recording, view.watched, scale, lane),
            Self::Marks => draw_signs(view, scale, lane),
            Self::Axis => draw_axis(view, scale, lane),
        }
    }
}

/// A mark on the timeline. Where two share a column, the later kind shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Pause,
    /// A finding about another actor than the watched one.
    Elsewhere,
    LostCast,
    Switch,
    Note,
    Taunt,
    Death,
    Gap,
    Finding,
    Bookmark,
    Difference,
}

fn look(sign: Sign) -> (&'static str, &'static str, Style) {
    match sign {
        Sign::Pause => ("=", "pause", FAINT),
        Sign::Elsewhere => ("i", "another's finding", FAINT),
        Sign::Note => ("+", "note", PLAIN),
        Sign::LostCast => ("c", "lost cast", PLAIN),
        Sign::Switch => ("s", "switch", PLAIN),
        Sign::Taunt => ("T", "taunt", STRONG),
        Sign::Death => ("x", "death", BAD.patch(STRONG)),
        Sign::Gap => ("?", "lost", BAD),
        Sign::Finding => ("!", "finding", NOTICE.patch(STRONG)),
        Sign::Bookmark => ("*", "bookmark", ACCENT.patch(STRONG)),
        Sign::Difference => ("≠", "difference", NOTICE.patch(STRONG)),
    }
}

/// Every sign that is in view, with the ticks that it covers and its name, which may be empty.
fn signs<'v>(view: &'v View<'v>) -> impl Iterator<Item = (Extent, Sign, &'v str)> {
    let (survey, window) = (&view.shown.survey, view.window);
    let ends =
        survey.flows.iter().skip(1).map(|&(tick, _)| Tick(tick.0.saturating_sub(1))).chain([window.last]);
    let pauses = survey.flows.iter().zip(ends).filter(|&(&(_, flow), _)| flow != Flow::Battle);
    let stretches = (pauses.map(|(&(first, _), last)| (Extent { first, last }, Sign::Pause, ""))).chain(
        view.shown.gaps.iter().map(|gap| (Extent { first: gap.first, last: gap.last }, Sign::Gap, "")),
    );
    let whose = |actor: &Name| if view.watched == Some(actor) { Sign::Finding } else { Sign::Elsewhere };
    let incidents = view.history.into_iter().flat_map(|history| history.incidents.iter());
    let incidents = incidents.map(|(tick, incident)| match incident {
        Incident::Switch => (*tick, Sign::Switch, ""),
        Incident::Taunt(source) => (*tick, Sign::Taunt, source.as_str()),
        Incident::Death(actor) => (*tick, Sign::Death, actor.as_str()),
        Incident::LostCast(skill) => (*tick, Sign::LostCast, skill.as_str()),
    });
    let moments = (incidents
        .chain(survey.marks.iter().map(|(tick, mark)| (*tick, Sign::Note, mark.label.as_str()))))
    .chain(
        view.shown.findings.iter().map(move |found| (found.tick, whose(&found.actor), found.code.as_str())),
    )
    .chain(view.bookmarks.iter(view.rate).map(|(tick, _)| (tick, Sign::Bookmark, "")))
    .chain(view.difference.map(|(tick, _)| (tick, Sign::Difference, "")));
    let all = stretches.chain(moments.map(|(tick, sign, name)| (Extent::at(tick), sign, name)));
    all.filter(move |(extent, ..)| extent.first <= window.last && extent.last >= window.first)
}

pub(super) fn legend(view: &View) -> String {
    let extent = view.shown.extent();
    if !view.shown.is_surveyed() && !view.follow {
        let read = view.shown.surveyed_to.map_or(0, |tick| tick.since(extent.first));
        return format!("reading… {}%", share(read.into(), extent.span().into(), 100));
    }
    let kinds: BTreeSet<_> = signs(view).map(|(_, sign, _)| sign).collect();
    let zoom = (view.window != extent)
        .then(|| format!("zoomed {}x", (extent.span() / view.window.span().max(1)).max(2)));
    kinds
        .into_iter()
        .map(look)
        .map(|(glyph, word, _)| format!("{glyph} {word}"))
        .chain(zoom)
        .collect::<Vec<_>>()
        .join("  ")
}

/// The owners that have a target at some time in view: the enemies first, and of those the main ones.
fn owners<'v>(view: &View<'v>) -> Vec<&'v History> {
    let is_in_view = |history: &&History| {
        history.target_at(view.window.first).is_some()
            || history.targets.iter().any(|&(tick, _)| view.window.contains(tick))
    };
    let mut owners: Vec<_> = view.shown.survey.histories().filter(is_in_view).collect();
    let is_enemy = |owner: &History| owner.team == view.shown.overview.enemy_team;
    owners.sort_by_key(|&it| (Reverse((is_enemy(it), it.importance())), it.name.len(), &it.name));
    owners
}

pub(super) fn list(view: &View) -> List {
    let owners = owners(view);
    let current = owners.iter().position(|owner| view.watched == Some(&owner.name)).unwrap_or(0);
    List { picks: owners.into_iter().map(|owner| Pick::Actor(owner.name.clone())).collect(), current }
}

pub(super) fn draw(view: &View, sheet: &mut Sheet) {
    let is_enlarged = view.enlarged && view.focus == Panel::Timeline;
    let owners = if is_enlarged { owners(view) } else { Vec::new() };
    let left = match widest(owners.iter().map(|owner| owner.name.as_str())) {
        0 if sheet.width() < WIDE && view.other.is_none() => 0,
        names => (names + 1).min(sheet.width() / 4).max(7),
    };
    let scale = Scale { extent: view.window, columns: sheet.width().saturating_sub(left + 1) };
    let mut lanes = vec![Lane::Targets("Target", view.shown), Lane::Marks, Lane::Axis];
    if let Some(other) = view.other.filter(|_| sheet.height() > lanes.len()) {
        lanes.insert(1, Lane::Targets("Other", other));
    }
    if sheet.height() > lanes.len() {
        lanes.insert(0, Lane::Activity);
    }
    let top = sheet.height().saturating_sub(lanes.len());
    for (lane, y) in lanes.into_iter().zip(top..) {
        sheet.part(0, y, left, 1).put(0, 0, lane.label(), FAINT);
        lane.draw(view, scale, &mut sheet.part(left, y, scale.columns, 1));
    }
    if is_enlarged {
        let (list, mut above) = (list(view), sheet.part(0, 0, usize::MAX, top.saturating_sub(1)));
        list.draw(view, None, &mut above, 1, |index, row| {
            let name = &owners[index].name;
            row.cut(0, left - 1).name(
                0,
                0,
                name,
                view.colour_of(name).patch(if view.watched == Some(name) { INVERSE } else { PLAIN }),
            );
            targets::draw(view, view.shown, Some(name), scale, &mut row.cut(left, scale.columns));
        });
    }
    sheet.part(left, 0, scale.columns, usize::MAX).offer(Spot::Time(scale));
}

fn draw_signs(view: &View, scale: Scale, lane: &mut Sheet) {
    let mut columns = vec![None; scale.columns];
    for (extent, sign, name) in signs(view) {
        let [first, last] =
            [extent.first, extent.last].map(|tick| scale.column_of(scale.extent.clamp(tick)).unwrap_or(0));
        columns
            .iter_mut()
            .take(last + 1)
            .skip(first)
            .for_each(|shown| *shown = Some((sign, name)).max(*shown));
    }
    for (x, (sign, name)) in columns.iter().enumerate().filter_map(|(x, shown)| Some((x, (*shown)?))) {
        let (glyph, _, style) = look(sign);
        lane.put(x, 0, glyph, style);
        // A name needs a free cell on each side.
        if columns.get(x + 1..x + cells(name) + 3).is_some_and(|room| room.iter().all(Option::is_none)) {
            lane.put(x + 2, 0, name, FAINT);
        }
    }
}

fn draw_activity(view: &View, scale: Scale, lane: &mut Sheet) {
    const SHADES: [&str; 4] = [" ", "·", "░", "▒"];
    let hits_by = |tick| view.shown.survey.activity.at(tick).copied().unwrap_or(0);
    let mut before = scale.extent.first.0.checked_sub(1).map_or(0, |tick| hits_by(Tick(tick)));
    let totals = (0..scale.columns).map(|column| hits_by(scale.tick_at(column)));
    let counts: Vec<_> = totals.map(|total| total - std::mem::replace(&mut before, total)).collect();
    // A lone hit is never more than a dot.
    let most = counts.iter().copied().max().unwrap_or(0).max(SHADES.len() as u64 * 2);
    for (x, count) in counts.into_iter().enumerate() {
        lane.put(x, 0, SHADES[share(count as f64, most as f64, SHADES.len() - 1)], FAINT);
    }
}

/// Round times along a line, the cursor with its own, and the selection.
pub(super) fn draw_axis(view: &View, scale: Scale, lane: &mut Sheet) {
    lane.offer(Spot::Time(scale));
    lane.run(0, 0, scale.columns, "─", FAINT);
    let cursor = scale.column_of(view.cursor).map(|x| {
        let time = stamp(view.rate, view.cursor);
        let fits_after = x + time.len() + 2 <= scale.columns;
        if fits_after {
            (x, format!("▲ {time}"))
        } else {
            (x.saturating_sub(time.len() + 1), format!("{time} ▲"))
        }
    });
    for (x, label) in scale.labels(view.rate) {
        let x = x.min(scale.columns.saturating_sub(label.len()));
        if cursor.as_ref().is_none_or(|(start, text)| x + label.len() < *start || x > start + cells(text)) {
            lane.put(x, 0, &label, FAINT);
        }
    }
    if let Some((x, text)) = cursor {
        lane.put(x, 0, &text, STRONG);
    }
    if let Some(Extent { first, last }) = view.selected_ticks {
        let [first, last] = [first, last].map(|tick| scale.column_of(scale.extent.clamp(tick)).unwrap_or(0));
        lane.cut(first, last - first + 1).restyle(INVERSE);
    }
}
