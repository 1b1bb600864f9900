//! Putting text on cells. Nothing is drawn outside its sheet, and no text can steer the terminal.

pub(crate) mod theme;

use aggro_replayer::describe::Plain;
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};

use self::theme::Palette;
use crate::focus::{Panel, Pick};
use crate::scale::Scale;

/// What is at a place on the screen, for the mouse and the terminal's cursor.
#[derive(Clone, Debug)]
pub(crate) enum Spot {
    Panel(Panel),
    Row(Pick),
    Time(Scale),
    Caret,
}

/// A part of the screen, with coordinates of its own.
pub(crate) struct Sheet<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    spots: &'a mut Vec<(Rect, Spot)>,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(buffer: &'a mut Buffer, spots: &'a mut Vec<(Rect, Spot)>) -> Self {
        Self { area: buffer.area, buffer, spots }
    }

    pub(crate) fn width(&self) -> usize {
        self.area.width.into()
    }

    pub(crate) fn height(&self) -> usize {
        self.area.height.into()
    }

    /// As much of that rectangle as is on the sheet.
    pub(crate) fn part(&mut self, x: usize, y: usize, width: usize, height: usize) -> Sheet<'_> {
        let (x, y) = (x.min(self.width()), y.min(self.height()));
        let (width, height) = (width.min(self.width() - x), height.min(self.height() - y));
        let area = Rect::new(self.area.x + x as u16, self.area.y + y as u16, width as u16, height as u16);
        Sheet { buffer: self.buffer, area, spots: self.spots }
    }

    pub(crate) fn within(&mut self, area: Rect) -> Sheet<'_> {
        self.part(area.x.into(), area.y.into(), area.width.into(), area.height.into())
    }

    pub(crate) fn row(&mut self, y: usize) -> Sheet<'_> {
        self.part(0, y, usize::MAX, 1)
    }

    /// `width` cells of the first row.
    pub(crate) fn cut(&mut self, x: usize, width: usize) -> Sheet<'_> {
        self.part(x, 0, width, 1)
    }

    /// Writes `text`, ending it with `…` if it is cut off. Returns the column after it.
    pub(crate) fn put(&mut self, x: usize, y: usize, text: &str, style: Style) -> usize {
        let (text, room) = (Plain(text).to_string(), self.width().saturating_sub(x));
        let width = measure(&text);
        if y < self.height() && room > 0 && width > 0 {
            let (column, row, cut) = (self.area.x + x as u16, self.area.y + y as u16, width > room);
            self.uncover(column, row);
            // A cell keeps the weight of what was drawn on it before, unless that is taken off.
            let style =
                Style::new().fg(Color::Reset).remove_modifier(Modifier::BOLD | Modifier::DIM).patch(style);
            let (end, _) = self.buffer.set_stringn(column, row, &text, room - usize::from(cut), style);
            if cut {
                self.buffer.set_string(end, row, "…", style);
            }
        }
        x + width
    }

    /// Writes a name from column `x`. One that is too long loses its middle, since its end tells it
    /// from its fellows.
    pub(crate) fn name(&mut self, x: usize, y: usize, name: &str, style: Style) -> usize {
        let (name, room) = (Plain(name).to_string(), self.width().saturating_sub(x));
        if measure(&name) <= room || room < 3 {
            return self.put(x, y, &name, style);
        }
        let mut tails = name.char_indices().map(|(start, _)| &name[start..]);
        let tail = tails.find(|tail| measure(tail) <= (room / 2).min(4)).unwrap_or("");
        let middle = self.put_before(self.width(), y, tail, style);
        self.part(0, y, middle, 1).put(x, 0, &name, style);
        self.width()
    }

    /// Writes `text` so that it ends before column `end`. Returns its first column.
    pub(crate) fn put_before(&mut self, end: usize, y: usize, text: &str, style: Style) -> usize {
        let x = end.saturating_sub(cells(text));
        self.part(0, y, end, 1).put(x, 0, text, style);
        x
    }

    /// Writes `glyph` on `count` cells.
    pub(crate) fn run(&mut self, x: usize, y: usize, count: usize, glyph: &str, style: Style) -> usize {
        self.put(x, y, &glyph.repeat(count.min(self.width().saturating_sub(x))), style)
    }

    /// Writes `text` with actors' names in their colours.
    pub(crate) fn sentence(
        &mut self,
        x: usize,
        y: usize,
        text: &str,
        style: Style,
        palette: &Palette,
    ) -> usize {
        let end = self.put(x, y, text, style);
        for (start, name, colour) in palette.find(text) {
            self.part(x + cells(&text[..start]), y, cells(name), 1).restyle(colour);
        }
        end
    }

    /// Wraps `text` from row `y` on. Returns the row after it.
    pub(crate) fn paragraph(&mut self, y: usize, text: &str, style: Style, palette: &Palette) -> usize {
        let lines = wrap(text, self.width());
        for (row, line) in (y..self.height()).zip(&lines) {
            let more = if row + 1 == self.height() && row + 1 < y + lines.len() { " …" } else { "" };
            self.sentence(0, row, &format!("{line}{more}"), style, palette);
        }
        y + lines.len()
    }

    /// Says why a panel has nothing to show.
    pub(crate) fn explain(&mut self, text: &str) {
        self.paragraph(0, text, theme::FAINT, &Palette::default());
    }

    pub(crate) fn restyle(&mut self, style: Style) {
        self.buffer.set_style(self.area, style);
    }

    pub(crate) fn clear(&mut self) {
        for position in self.area.positions() {
            self.buffer[position].reset();
        }
        for row in self.area.rows() {
            self.uncover(row.x, row.y);
        }
    }

    /// Blanks a wide character just to the left of that cell of the screen, which would hide it.
    fn uncover(&mut self, column: u16, row: u16) {
        let left = column.checked_sub(1).and_then(|left| self.buffer.cell_mut((left, row)));
        if let Some(cell) = left.filter(|cell| measure(cell.symbol()) > 1) {
            cell.set_symbol(" ");
        }
    }

    /// Makes the whole sheet clickable. A later spot covers an earlier one.
    pub(crate) fn offer(&mut self, spot: Spot) {
        self.spots.push((self.area, spot));
    }
}

/// How many cells [`Sheet::put`] takes for `text`.
pub(crate) fn cells(text: &str) -> usize {
    measure(&Plain(text).to_string())
}

/// As ratatui counts them, which for half-width kana is not as Unicode does.
pub(crate) fn measure(plain: &str) -> usize {
    plain.cell_width().into()
}

/// A name in brief: `T` for `Tank`, and `W12` for `Wolf 12`.
pub(crate) fn initial(name: &str) -> String {
    let mut rest = name.chars();
    let first = rest.next();
    let number = &rest.as_str()[rest.as_str().trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    first.into_iter().chain(number[number.len().saturating_sub(2)..].chars()).collect()
}

pub(crate) fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> usize {
    texts.into_iter().map(|text| cells(text.as_ref())).max().unwrap_or(0)
}

pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    textwrap::wrap(&Plain(text).to_string(), width.max(2)).into_iter().map(String::from).collect()
}

/// As much of `text` as fits in `room`. It ends with a whole clause if one fits, and else with a whole word.
pub(crate) fn shorten(text: &str, room: usize) -> String {
    if cells(text) <= room {
        return text.to_owned();
    }
    let fitting = |joints: &[&str]| {
        let ends = joints.iter().flat_map(|joint| text.match_indices(*joint)).map(|(end, _)| end);
        ends.filter(|&end| (room / 2..room.saturating_sub(1)).contains(&cells(&text[..end]))).max()
    };
    let end = fitting(&[", ", "; ", ": ", " with ", " ("]).or_else(|| fitting(&[" "]));
    end.map_or_else(|| text.to_owned(), |end| format!("{} …", &text[..end]))
}

/// How many of `width` cells `part` of `whole` fills. Only nothing fills none.
pub(crate) fn share(part: f64, whole: f64, width: usize) -> usize {
    if part > 0.0 && whole > 0.0 {
        ((part / whole * width as f64).round() as usize).max(1).min(width)
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn painted(paint: impl FnOnce(&mut Sheet)) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 4, 1));
        paint(&mut Sheet::new(&mut buffer, &mut Vec::new()));
        buffer.content.iter().map(|cell| cell.symbol().to_owned()).collect()
    }

    #[test]
    fn text_is_not_hidden_by_a_wide_character_to_its_left() {
        let overlapping = painted(|sheet| {
            sheet.put(0, 0, "坦", Style::new());
            sheet.put(1, 0, "T", Style::new());
        });
        assert_eq!(overlapping, [" ", "T", " ", " "]);
        let following = painted(|sheet| {
            let end = sheet.put(0, 0, "ｶﾞ", Style::new());
            sheet.put(end, 0, "T", Style::new());
        });
        assert_eq!(following[usize::from("ｶﾞ".cell_width())], "T");
    }
}
