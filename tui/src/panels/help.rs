//! The help: how to read the panel that has the focus, and every key.

use super::overlay;
use crate::keys::{Binding, GROUPS};
use crate::paint::theme::{ACCENT, FAINT, PLAIN, STRONG};
use crate::paint::{Sheet, widest, wrap};
use crate::view::View;

/// The width of a column of keys.
const COLUMN: usize = 58;

enum Line {
    Blank,
    Heading(&'static str),
    Key(&'static Binding),
}

struct Page {
    width: usize,
    about: Vec<String>,
    columns: Vec<Vec<Line>>,
}

impl Page {
    fn of(view: &View) -> Self {
        let room = usize::from(view.size.width).saturating_sub(4);
        let count = if room >= 2 * COLUMN { 2 } else { 1 };
        let mut columns: Vec<Vec<Line>> = (0..count).map(|_| Vec::new()).collect();
        for (heading, bindings) in GROUPS {
            if let Some(column) = columns.iter_mut().min_by_key(|column| column.len()) {
                column.extend(
                    [Line::Blank, Line::Heading(heading)].into_iter().chain(bindings.iter().map(Line::Key)),
                );
            }
        }
        let width = room.min(2 * COLUMN);
        Self { width, about: wrap(view.focus.about(), width), columns }
    }

    fn height(&self) -> usize {
        self.about.len() + self.columns.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// How far it can scroll.
pub(crate) fn hidden_lines(view: &View) -> usize {
    Page::of(view).height().saturating_sub(usize::from(view.size.height).saturating_sub(3))
}

pub(super) fn draw(view: &View, top: usize, screen: &mut Sheet) {
    let (page, hidden) = (Page::of(view), hidden_lines(view));
    let top = top.min(hidden);
    let mut sheet = overlay(screen, &format!("Help: {}", view.focus.title(view)), page.width, page.height());
    for (y, line) in page.about.iter().skip(top).enumerate() {
        sheet.put(0, y, line, PLAIN);
    }
    let label = |binding: &Binding| binding.choices().collect::<Vec<_>>();
    for (number, column) in page.columns.iter().enumerate() {
        let keys = column.iter().filter_map(|line| {
            if let Line::Key(binding) = line { Some(label(binding).join("  ")) } else { None }
        });
        let indent = widest(keys) + 2;
        for (line, y) in column.iter().zip(page.about.len()..).filter(|&(_, y)| y >= top) {
            let mut row = sheet.part(number * (COLUMN + 4), y - top, usize::MAX, 1);
            match line {
                Line::Blank => {}
                Line::Heading(heading) => {
                    row.put(0, 0, heading, ACCENT.patch(STRONG));
                }
                Line::Key(binding) => {
                    label(binding)
                        .iter()
                        .fold(0, |x, keys| row.put(x, 0, keys, if x == 0 { STRONG } else { FAINT }) + 2);
                    row.put(indent, 0, &binding.describe(), PLAIN);
                }
            }
        }
    }
    if top < hidden {
        sheet.put_before(sheet.width(), sheet.height().saturating_sub(1), "▼", FAINT);
    }
}
