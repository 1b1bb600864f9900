//! The event log around the cursor.

use aggro_replayer::describe::Figure;

use super::{List, Panel, Pick};
use crate::paint::theme::{ACCENT, FAINT, PLAIN, Palette, STRONG};
use crate::paint::{Sheet, shorten, widest};
use crate::query::Filter;
use crate::scale::stamp;
use crate::scan::log::{Row, Weight};
use crate::view::View;

pub(super) const ABOUT: &str = "What concerns the watched actor and those on its table, with the threat that each event caused at the right. \
    What is yet to come is faint. A filter shows other events: words, kind:taunt,switch, actor:Tank, -word, or * for all.";

pub(super) fn title(view: &View) -> String {
    match &view.filter {
        Filter::Around(None) => "Events".to_owned(),
        Filter::Around(Some(name)) => format!("Events around {name}"),
        Filter::Matching(query) => format!("Events: {}", query.text()),
    }
}

fn rows<'v>(view: &View<'v>) -> &'v [Row] {
    view.log.map_or(&[], |log| &log.rows)
}

/// The row that the cursor is at: the one picked, else this tick's switch, else the latest.
fn current(view: &View) -> Option<usize> {
    let rows = rows(view);
    let past = &rows[..rows.partition_point(|row| row.tick <= view.cursor)];
    let chosen = match view.pick {
        // An event that has no row of its own belongs to the row before.
        Some(&Pick::Event(tick, place)) if tick == view.cursor => {
            past.iter().rposition(|row| (row.tick, row.place) <= (tick, place))
        }
        _ => past.iter().rposition(|row| row.tick == view.cursor && row.weight == Weight::Switch),
    };
    chosen.or(past.len().checked_sub(1))
}

pub(super) fn list(view: &View) -> List {
    List {
        picks: rows(view).iter().map(|row| Pick::Event(row.tick, row.place)).collect(),
        current: current(view).unwrap_or(0),
    }
}

pub(super) fn draw(view: &View, sheet: &mut Sheet) {
    let (rows, list, current) = (rows(view), list(view), current(view));
    if rows.is_empty() {
        return sheet.explain(if view.log.is_some() {
            "No such event is near the cursor."
        } else {
            "Reading…"
        });
    }
    let nobody = Palette::default();
    let palette = view.scene.as_ref().map_or(&nobody, |scene| &scene.palette);
    let times = widest(rows[list.window(sheet.height())].iter().map(|row| stamp(view.rate, row.tick)));
    list.draw(view, Some(Panel::Events), sheet, 1, |index, line| {
        let row = &rows[index];
        line.put(0, 0, if current == Some(index) { "►" } else { "" }, STRONG);
        line.put_before(
            2 + times,
            0,
            &stamp(view.rate, row.tick),
            if row.tick == view.cursor { PLAIN } else { FAINT },
        );
        let threat = row.threat.map_or_else(String::new, |threat| format!(" {:+}", Figure(threat).rounded()));
        let end = line.put_before(line.width(), 0, &threat, ACCENT);
        let style = if row.weight == Weight::Ordinary { PLAIN } else { STRONG };
        line.cut(0, end).sentence(
            3 + times,
            0,
            &shorten(&row.text, end.saturating_sub(3 + times)),
            style,
            palette,
        );
        if row.tick > view.cursor {
            line.restyle(FAINT.remove_modifier(STRONG.add_modifier));
        }
    });
}
