//! Stepped lines on a grid of cells.

use ratatui::style::Style;

use crate::paint::Sheet;

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;

/// The glyph for each set of arms. A double line has only two arms in a cell.
const SINGLE: [&str; 16] = ["", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"];
const DOUBLE: [&str; 16] = ["", "║", "║", "║", "═", "╝", "╗", "", "═", "╚", "╔", "", "═", "", "", ""];

/// A value must be this many rows from its line's row to move the line, or a sawtooth would shred it.
const SLACK: f64 = 0.75;

/// The row of a line in each column, counted from the top. A height of 0 is the bottom row.
pub(super) fn rows_of(heights: impl Iterator<Item = Option<f64>>, rows: usize) -> Vec<Option<usize>> {
    let mut level: Option<f64> = None;
    let row = |height: Option<f64>| {
        level = height.map(|height| {
            level.filter(|level| (height - level).abs() < SLACK && height > 0.0).unwrap_or(height.round())
        });
        level.map(|level| (rows - 1).saturating_sub(level as usize))
    };
    heights.map(row).collect()
}

/// Draws one column of lines, each given as its row before, its row now, its colour and whether it is double.
///
/// Single lines that meet are joined, so that none ends in a loose piece. Later lines lie on top.
pub(super) fn draw_column(
    sheet: &mut Sheet,
    x: usize,
    lines: impl Iterator<Item = (usize, usize, Style, bool)>,
) {
    let mut joined = vec![0; sheet.height()];
    for (from, to, colour, is_double) in lines {
        let (top, bottom) = (from.min(to), from.max(to));
        for (y, joined) in joined.iter_mut().enumerate().take(bottom + 1).skip(top) {
            let arms = [(y > top, UP), (y < bottom, DOWN), (y == from, LEFT), (y == to, RIGHT)];
            let arms: usize = arms.into_iter().filter_map(|(has, arm)| has.then_some(arm)).sum();
            *joined |= arms;
            sheet.put(x, y, if is_double { DOUBLE[arms] } else { SINGLE[*joined] }, colour);
        }
    }
}
