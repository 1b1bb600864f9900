//! What happened in the whole recording: the rows of `aggro summary`.

use aggro_replayer::describe::Figure;

use super::List;
use crate::focus::{Panel, Pick};
use crate::paint::theme::{ACCENT, BAD, FAINT, PLAIN, Palette, STRONG};
use crate::paint::{Sheet, shorten, wrap};
use crate::scan::overview::{Row, Section};
use crate::view::View;

pub(super) const ABOUT: &str = "What `aggro summary` says of the whole recording. ! marks a wipe, a death among those who fought \
    the enemy, or a finding. Enter goes to the selected row's moment, and Backspace returns. PgUp and PgDn go from section to section.";

/// The most lines that the selected row's details take.
const DETAIL_LINES: usize = 9;

fn picks(number: usize, section: &Section) -> impl Iterator<Item = Pick> {
    (0..section.rows.len()).map(move |row| Pick::Entry(number, row))
}

pub(super) fn list(view: &View) -> List {
    let sections = view.shown.overview.sections.iter().enumerate();
    List::new(view, sections.flat_map(|(number, section)| picks(number, section)).collect(), 0)
}

pub(super) fn draw(view: &View, sheet: &mut Sheet) {
    let (overview, nobody) = (&view.shown.overview, Palette::default());
    let (sections, [headline, figures]) = (&overview.sections, &overview.headline);
    sheet.put(0, 0, if view.shown.surveyed_to.is_some() { headline } else { "Reading…" }, STRONG);
    sheet.put(0, 1, figures, FAINT);
    let all = list(view);
    let Some(&Pick::Entry(selected, row)) = all.picks.get(all.current) else { return };
    let palette = view.scene.as_ref().map_or(&nobody, |scene| &scene.palette);

    let has_details = sections[selected].rows.iter().any(|row| row.detail.is_some() || row.death.is_some());
    let detail_lines = if has_details { (sheet.height() / 4).min(DETAIL_LINES) } else { 0 };
    let mut y = 2;
    let heights = shares(sections, sheet.height().saturating_sub(y + sections.len() + detail_lines + 1));
    for (number, (section, height)) in sections.iter().zip(heights).enumerate() {
        let x = sheet.put(0, y, section.title, ACCENT.patch(STRONG));
        sheet.put(x + 1, y, &Figure::count(section.rows.len()).to_string(), FAINT);
        let worst = section.rows.iter().position(|row| row.is_alarming).unwrap_or(0);
        let (panel, current) = if number == selected { (Some(Panel::Overview), row) } else { (None, worst) };
        let list = List { picks: picks(number, section).collect(), current };
        list.draw(view, panel, &mut sheet.part(0, y + 1, usize::MAX, height), 1, |index, line| {
            let row = &section.rows[index];
            line.put(0, 0, if row.is_alarming { "!" } else { "" }, BAD.patch(STRONG));
            line.sentence(2, 0, &shorten(&row.text, line.width().saturating_sub(2)), PLAIN, palette);
        });
        y += 1 + height;
    }
    let details = details(&sections[selected].rows[row], sheet.width().saturating_sub(3), detail_lines);
    if !details.is_empty() {
        sheet.run(0, y, sheet.width().saturating_sub(1), "─", FAINT);
    }
    for (y, line) in (y + 1..).zip(details) {
        sheet.sentence(2, y, &line, PLAIN, palette);
    }
}

/// How many rows each section shows. One that needs less than its share leaves the rest to the others.
fn shares(sections: &[Section], room: usize) -> Vec<usize> {
    let mut heights = vec![0; sections.len()];
    for _ in 0..room.max(sections.len()) {
        let wanting = (0..sections.len()).filter(|&number| heights[number] < sections[number].rows.len());
        // The first section, the pulls, gets two rows for each of another's.
        wanting
            .min_by_key(|&number| heights[number] * if number == 0 { 1 } else { 2 })
            .into_iter()
            .for_each(|number| heights[number] += 1);
    }
    heights
}

/// The row's sentence, and as many of a death's last blows as fit.
fn details(row: &Row, width: usize, room: usize) -> Vec<String> {
    let sentence = row.death.as_ref().map_or(row.detail.as_ref(), |death| death.reason.as_ref());
    let mut lines = sentence.map(|sentence| wrap(sentence, width)).unwrap_or_default();
    lines.extend(
        row.death
            .iter()
            .flat_map(|death| death.last_blows(room.saturating_sub(lines.len())))
            .collect::<Vec<_>>(),
    );
    lines
}
