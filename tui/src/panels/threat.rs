//! The watched actor's threat table, as bars.

use std::cmp::Ordering;

use aggro_core::{Actor, Measure, Milli};
use aggro_replayer::describe::Figure;
use aggro_replayer::diagnose::{Explanation, Footing, Standing};
use ratatui::style::Style;

use super::{List, Panel, Pick, absence, scores, with_other};
use crate::paint::theme::{ACCENT, FAINT, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells, share, widest};
use crate::scene::{Scene, Table};
use crate::view::View;

pub(super) const ABOUT: &str = "A bar for each source. █ is regular threat and ▒ temporary, such as a taunt's, \
    which runs off the scale (»). │ is the threat needed to take the target, and the percentage is of that. \
    The last figure is threat per second over the last 5 s, decay included.";

/// From this share of its mark, a challenger is a danger.
const CLOSE: f64 = 0.9;
/// Narrower than this, a row leaves out its threat per second.
const WIDE: usize = 52;

pub(super) fn legend(view: &View) -> String {
    let table = view.scene.as_ref().ok().and_then(|scene| scene.table.as_ref());
    let any = |has: &dyn Fn(&Table, &Standing) -> bool| {
        table.is_some_and(|table| table.standings.iter().any(|row| has(table, row)))
    };
    let temporary = any(&|_, row| row.threat > row.regular).then_some("▒ temporary");
    let marked = any(&|table, row| mark(table, row).is_some()).then_some("··│ needed to take over");
    temporary.into_iter().chain(marked).collect::<Vec<_>>().join("  ")
}

/// The watched actor's explanation, if it has a utility AI's scores and no table to show in their place.
pub(super) fn scored(scene: &Scene) -> Option<&Explanation> {
    let has_table = scene.table.as_ref().is_some_and(|table| !table.standings.is_empty());
    scene.explanation.as_ref().filter(|explanation| !explanation.scores.is_empty() && !has_table)
}

pub(super) fn list(view: &View, scene: &Scene) -> List {
    if let Some(explanation) = scored(scene) {
        return scores::list(view, explanation);
    }
    let standings = scene.table.iter().flat_map(|table| &table.standings);
    List::new(view, standings.map(|standing| Pick::Source(standing.source.clone())).collect(), 0)
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let Some(owner) = scene.actor() else { return sheet.explain(&absence(view)) };
    if let Some(explanation) = scored(scene) {
        return scores::draw(view, explanation, sheet);
    }
    let Some(table) = scene.table.as_ref().filter(|table| !table.standings.is_empty()) else {
        return sheet.explain(&emptiness(view, scene, owner));
    };
    let target = scene.explanation.as_ref().and_then(|it| table.standing(it.target.as_ref()?));
    let rows: Vec<_> =
        table.standings.iter().map(|standing| Row::new(view, scene, table, standing, target)).collect();
    let columns = Columns::new(table, &rows, sheet.width());
    let pitch = if rows.len() * 2 <= sheet.height() { 2 } else { 1 };
    list(view, scene)
        .draw(view, Some(Panel::Threat), sheet, pitch, |index, sheet| rows[index].draw(&columns, sheet));
}

fn emptiness(view: &View, scene: &Scene, actor: &Actor) -> String {
    let name = actor.name();
    let owners = scene.world.listed_by(actor.id()).iter().map(|&id| scene.world.actor(id).name().as_str());
    match owners.take(12).collect::<Vec<_>>().join(", ") {
        owners if !actor.is_owner() && !owners.is_empty() => {
            format!("{name} has no threat table. It is on that of {owners}.")
        }
        _ if !view.has_threat() => {
            "The trace logs no threat. Press e to estimate it under aggro's rules.".to_owned()
        }
        _ if view.shown.estimate.is_running() => "The trace logs no threat. Estimating it…".to_owned(),
        _ if view.shown.estimate.result.is_some() => {
            format!("The trace logs no threat, and none is estimated on {name} now.")
        }
        _ if !scene.situation(actor).knows_threat() => {
            format!("Unknown: no threat on {name} is logged by this time.")
        }
        _ if !actor.is_owner() => format!("{name} has no threat table."),
        _ => format!("Nobody is on {name}'s table."),
    }
}

/// The threat at which it takes over, while threat can decide that.
fn mark(table: &Table, standing: &Standing) -> Option<Milli> {
    standing.mark.filter(|_| standing.status == Footing::Challenger && table.measure == Some(Measure::Threat))
}

/// How a challenger stands against the target, where the threat that it needs is unknown.
fn lead(threat: Milli) -> String {
    match threat.cmp(&Milli::ZERO) {
        Ordering::Less => format!("{} behind", Figure(-threat).rounded()),
        Ordering::Equal => "level".to_owned(),
        Ordering::Greater => format!("{} ahead", Figure(threat).rounded()),
    }
}

struct Row<'a> {
    standing: &'a Standing,
    colour: Style,
    is_target: bool,
    /// The threat's whole part, and its point and decimals.
    figure: (String, String),
    mark: Option<Milli>,
    status: (String, Style),
    rate: String,
    auras: String,
    other: Option<String>,
}

struct Columns {
    name: usize,
    whole: usize,
    fraction: usize,
    status: usize,
    rate: usize,
    other: usize,
    /// The threat that fills a bar.
    scale: f64,
    /// How much of a row is left to its bar.
    bar: usize,
}

impl Columns {
    fn new(table: &Table, rows: &[Row<'_>], width: usize) -> Self {
        let is_taunted = table.standings.iter().any(|standing| standing.status == Footing::LockedOut);
        let extent = |row: &Row<'_>| {
            if is_taunted {
                row.standing.regular
            } else {
                row.standing.threat.max(row.mark.unwrap_or_default())
            }
        };
        let spaced = |width: usize| if width > 0 { width + 1 } else { 0 };
        let mut columns = Self {
            name: widest(rows.iter().map(|row| row.standing.source.as_str())).min(width / 4),
            whole: widest(rows.iter().map(|row| &row.figure.0)).max(5),
            fraction: widest(rows.iter().map(|row| &row.figure.1)).max(2),
            status: widest(rows.iter().map(|row| &row.status.0)).clamp(6, (width / 3).max(6)) + 1,
            rate: spaced(widest(rows.iter().filter(|_| width >= WIDE).map(|row| format!("{:>6}", row.rate)))),
            other: spaced(widest(
                rows.iter().filter_map(|row| row.other.as_ref().map(|other| format!("≠ {other}"))),
            )),
            scale: rows.iter().map(extent).max().unwrap_or_default().to_f64().max(1.0)
                * if is_taunted { 1.25 } else { 1.0 },
            bar: 0,
        };
        columns.bar =
            width.saturating_sub(columns.bar_start() + columns.status + columns.rate + columns.other + 1);
        columns
    }

    fn bar_start(&self) -> usize {
        2 + self.name + 1 + self.whole + self.fraction + 1
    }
}

impl<'a> Row<'a> {
    fn new(
        view: &View,
        scene: &Scene,
        table: &Table,
        standing: &'a Standing,
        target: Option<&Standing>,
    ) -> Self {
        let is_target = target.is_some_and(|target| target.source == standing.source);
        let (held, mark) = (target.map(|target| target.threat), mark(table, standing));
        // The decimals of an estimate would claim too much.
        let shown = |threat: Milli| {
            if table.estimated { Figure::whole(threat.thousandths() / 1000) } else { Figure(threat) }
        };
        let mut whole = shown(standing.threat).to_string();
        let fraction = whole.split_off(whole.find('.').unwrap_or(whole.len()));
        let status = match (standing.status, mark) {
            _ if is_target => ("TARGET".to_owned(), STRONG),
            (Footing::Target, _) => ("expected".to_owned(), NOTICE),
            (_, Some(mark)) if mark > Milli::ZERO => {
                let reached = standing.threat.to_f64() / mark.to_f64();
                (
                    format!("{:>4}%", (reached * 100.0).floor()),
                    if reached >= CLOSE { NOTICE.patch(STRONG) } else { PLAIN },
                )
            }
            (Footing::Challenger, None) if standing.mark.is_none() => {
                (held.map_or_else(|| standing.note.clone(), |held| lead(standing.threat - held)), FAINT)
            }
            (Footing::LockedOut, _) => ("locked".to_owned(), FAINT),
            (Footing::Hidden, _) => ("hidden".to_owned(), FAINT),
            _ => (standing.note.clone(), FAINT),
        };
        let other = view
            .other_scene
            .map(|other| other.table.as_ref().and_then(|table| table.standing(&standing.source)));
        let other = other
            .map(|other| other.map(|other| other.threat))
            .filter(|&other| other != Some(standing.threat));
        Self {
            standing,
            colour: view.colour_of(&standing.source),
            is_target,
            auras: scene
                .world
                .named(&standing.source)
                .map(|it| scene.situation(it).auras_in_brief())
                .unwrap_or_default(),
            figure: (whole, fraction),
            mark,
            status,
            rate: standing.per_second.map_or_else(String::new, |rate| format!("{:+}/s", Figure(rate))),
            other: other
                .map(|other| other.map_or_else(|| "none".to_owned(), |threat| shown(threat).to_string())),
        }
    }

    fn draw(&self, columns: &Columns, sheet: &mut Sheet) {
        let weight = if self.is_target { STRONG } else { PLAIN };
        sheet.put(0, 0, if self.is_target { "►" } else { "" }, STRONG);
        sheet.cut(2, columns.name).name(0, 0, &self.standing.source, self.colour.patch(weight));
        let point = 2 + columns.name + 1 + columns.whole;
        sheet.put_before(point, 0, &self.figure.0, weight);
        sheet.put(point, 0, &self.figure.1, FAINT);
        self.draw_bar(columns.scale, &mut sheet.cut(columns.bar_start(), columns.bar));
        let x = columns.bar_start() + columns.bar;
        sheet.cut(x + 1, columns.status - 1).put(0, 0, &self.status.0, self.status.1);
        if columns.rate > 0 {
            sheet.put_before(x + columns.status + columns.rate, 0, &self.rate, FAINT);
        }
        with_other(sheet, self.other.as_deref());
        self.draw_breakdown(&mut sheet.part(4, 1, usize::MAX, 1));
    }

    fn draw_bar(&self, scale: f64, bar: &mut Sheet) {
        let Standing { threat, regular, status, .. } = *self.standing;
        let room = bar.width().saturating_sub(1);
        let length = |threat: Milli| share(threat.to_f64(), scale, room);
        if let Some(mark) = self.mark {
            bar.run(0, 0, length(mark), "·", FAINT);
            bar.put(length(mark), 0, "│", STRONG);
        }
        bar.run(0, 0, length(threat), "▒", self.colour);
        let solid = if matches!(status, Footing::Target | Footing::Challenger | Footing::LockedOut) {
            "█"
        } else {
            "░"
        };
        bar.run(0, 0, length(regular.min(threat)), solid, self.colour);
        if threat.to_f64() > scale {
            bar.put(room, 0, "»", self.colour.patch(STRONG));
        }
    }

    /// Its auras, then as many of its reasons as fit, the largest first.
    fn draw_breakdown(&self, row: &mut Sheet) {
        let mut shares: Vec<_> =
            self.standing.by_reason.iter().filter(|(reason, _)| *reason != "logged").collect();
        shares.sort_by_key(|&&(_, amount)| std::cmp::Reverse(amount.max(-amount)));
        let mut x = if self.auras.is_empty() { 0 } else { row.put(0, 0, &self.auras, ACCENT) + 2 };
        for (reason, amount) in shares {
            let text = format!("{reason} {:+}", Figure::whole(amount.to_f64().round() as i64));
            if x + cells(&text) <= row.width() {
                x = row.put(x, 0, &text, FAINT) + 2;
            }
        }
    }
}
