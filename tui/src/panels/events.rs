//! The event log around the cursor.

use aggro_replayer::describe::Figure;

use super::{List, Panel, Pick};
use crate::app::App;
use crate::paint::theme::{ACCENT, FAINT, PLAIN, Palette, STRONG};
use crate::paint::{Sheet, widest};
use crate::query::Filter;
use crate::scale::stamp;
use crate::scan::log::{Row, Weight};

pub(super) const ABOUT: &str = "What concerns the watched actor and those on its table, with the threat that each deed brought at the right. \
    What is yet to come is faint. A filter shows other events: words, kind:taunt,switch, actor:Tank, -word, or * for all.";

pub(super) fn title(app: &App) -> String {
    match app.filter() {
        Filter::Around(None) => "Events".to_owned(),
        Filter::Around(Some(name)) => format!("Events around {name}"),
        Filter::Matching(query) => format!("Events: {}", query.text()),
    }
}

fn rows(app: &App) -> &[Row] {
    app.log.result.as_ref().map_or(&[], |log| &log.rows)
}

/// The row that the cursor is at: the one picked, else this tick's switch, else the latest.
fn current(app: &App) -> Option<usize> {
    let rows = rows(app);
    let past = &rows[..rows.partition_point(|row| row.tick <= app.cursor)];
    let chosen = match app.pick {
        // An event that has no row of its own belongs to the row before.
        Some(Pick::Event(tick, place)) if tick == app.cursor => {
            past.iter().rposition(|row| (row.tick, row.place) <= (tick, place))
        }
        _ => past.iter().rposition(|row| row.tick == app.cursor && row.weight == Weight::Switch),
    };
    chosen.or(past.len().checked_sub(1))
}

pub(super) fn list(app: &App) -> List {
    List {
        picks: rows(app).iter().map(|row| Pick::Event(row.tick, row.place)).collect(),
        current: current(app).unwrap_or(0),
    }
}

pub(super) fn draw(app: &App, sheet: &mut Sheet) {
    let (rows, list, current) = (rows(app), list(app), current(app));
    if rows.is_empty() {
        return sheet.explain(if app.log.result.is_some() {
            "No such event is near the cursor."
        } else {
            "Reading…"
        });
    }
    let nobody = Palette::default();
    let palette = app.scene.as_ref().map_or(&nobody, |scene| &scene.palette);
    let times = widest(rows[list.window(sheet.height())].iter().map(|row| stamp(app.rate(), row.tick)));
    list.draw(app, Panel::Events, sheet, 1, |index, line| {
        let row = &rows[index];
        line.put(0, 0, if current == Some(index) { "►" } else { "" }, STRONG);
        line.put_before(
            2 + times,
            0,
            &stamp(app.rate(), row.tick),
            if row.tick == app.cursor { PLAIN } else { FAINT },
        );
        let threat = row.threat.map_or_else(String::new, |threat| format!(" {:+}", Figure(threat)));
        let end = line.put_before(line.width(), 0, &threat, ACCENT);
        let style = if row.weight == Weight::Ordinary { PLAIN } else { STRONG };
        line.cut(0, end).sentence(3 + times, 0, &row.text, style, palette);
        if row.tick > app.cursor {
            line.restyle(FAINT.remove_modifier(STRONG.add_modifier));
        }
    });
}
