//! Styles and glyphs.
//!
//! Text keeps the terminal's own foreground and background, and the colours are of middle
//! brightness, so that one theme suits light and dark. No meaning rests on colour alone. The glyphs
//! are those that the fonts of Windows consoles have, and each has an ASCII form.

use aggro_core::ActorId;
use aggro_replayer::survey::Who;
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = PLAIN.add_modifier(Modifier::BOLD);
pub(crate) const FAINT: Style = PLAIN.add_modifier(Modifier::DIM);
pub(crate) const INVERSE: Style = PLAIN.add_modifier(Modifier::REVERSED);
/// Laid over a row, it makes it one even bar.
pub(crate) const SELECTED: Style = INVERSE.fg(Color::Reset).remove_modifier(Modifier::DIM);
pub(crate) const GOOD: Style = ink(35);
pub(crate) const BAD: Style = ink(167);
pub(crate) const NOTICE: Style = ink(172);
pub(crate) const ACCENT: Style = ink(37);

const ACTORS: [Style; 12] = [
    ink(166),
    ink(33),
    ink(170),
    ink(71),
    ink(136),
    ink(99),
    ink(30),
    ink(168),
    ink(100),
    ink(67),
    ink(131),
    ink(134),
];

const ASCII: [(&str, &str); 13] = [
    ("─", "-"),
    ("│", "|"),
    ("┌┐└┘├┤┬┴┼▒", "+"),
    ("═", "="),
    ("║╔╗╚╝█", "#"),
    ("░·…", "."),
    ("▓", "%"),
    ("►»→", ">"),
    ("◄←", "<"),
    ("▲", "^"),
    ("▼", "v"),
    ("≠", "~"),
    ("×", "x"),
];

const fn ink(index: u8) -> Style {
    PLAIN.fg(Color::Indexed(index))
}

/// An actor's colour, the same in every panel.
pub(crate) fn actor(id: ActorId) -> Style {
    ACTORS[id.index() % ACTORS.len()]
}

/// The actors whose names are coloured within sentences.
#[derive(Default)]
pub(crate) struct Palette(pub(crate) Vec<Who>);

impl Palette {
    pub(crate) fn style(&self, name: &str) -> Style {
        self.0.iter().find(|who| who.name == *name).map_or(PLAIN, |who| actor(who.id))
    }

    /// Where names stand in `text` as whole words.
    pub(crate) fn find<'t>(&'t self, text: &'t str) -> impl Iterator<Item = (usize, &'t str, Style)> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        self.0.iter().flat_map(move |who| {
            let alone = move |&(start, name): &(usize, &str)| {
                !text[..start].ends_with(in_word) && !text[start + name.len()..].starts_with(in_word)
            };
            text.match_indices(who.name.as_str())
                .filter(alone)
                .map(|(start, name)| (start, name, actor(who.id)))
        })
    }
}

pub(crate) fn to_ascii(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        if let Some((_, plain)) = ASCII.iter().find(|(glyphs, _)| glyphs.contains(cell.symbol())) {
            cell.set_symbol(plain);
        }
    }
}

pub(crate) fn drop_colour(buffer: &mut Buffer) {
    buffer.set_style(buffer.area, PLAIN.fg(Color::Reset));
}
