//! Styles and glyphs.
//!
//! Text keeps the terminal's own foreground and background, and the colours are of middle
//! brightness, so that one theme suits light and dark. No meaning rests on colour alone. The glyphs
//! are those that the fonts of Windows consoles have, and each has an ASCII form.

use aggro_core::{Actor, ActorId, Name, World};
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

/// Enemies have warm colours, and everyone else cool ones. Neighbours in each list are far apart in hue.
const WARM: [u8; 8] = [166, 161, 136, 131, 208, 168, 173, 137];
const COOL: [u8; 14] = [33, 71, 135, 38, 100, 63, 29, 170, 67, 70, 97, 31, 108, 105];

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

/// The colour of each slot, the same in every panel and at every time. A side uses all its colours
/// before any comes again.
#[derive(Default)]
pub(crate) struct Colours(Vec<u8>);

impl Colours {
    pub(crate) fn of(world: &World, enemy_team: Option<&Name>) -> Self {
        let (mut warm, mut cool) = (WARM.into_iter().cycle(), COOL.into_iter().cycle());
        let colour = |actor: &Actor| {
            let is_enemy =
                actor.spec().team.as_ref().map_or(actor.is_owner(), |team| Some(team) == enemy_team);
            if is_enemy { warm.next() } else { cool.next() }
        };
        Self(world.actors().iter().filter_map(colour).collect())
    }

    pub(crate) fn get(&self, id: ActorId) -> Style {
        self.0.get(id.index()).map_or(PLAIN, |&colour| ink(colour))
    }
}

/// A colour for a name that is no actor's, such as an option of a utility AI.
pub(crate) fn by_name(name: &str) -> Style {
    let hash = name.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    ink(COOL[hash % COOL.len()])
}

/// The actors whose names are coloured within sentences.
#[derive(Default)]
pub(crate) struct Palette(pub(crate) Vec<(Name, Style)>);

impl Palette {
    pub(crate) fn style(&self, name: &str) -> Style {
        self.0.iter().find(|(known, _)| *known == name).map_or(PLAIN, |&(_, colour)| colour)
    }

    /// Where names stand in `text` as whole words.
    pub(crate) fn find<'t>(&'t self, text: &'t str) -> impl Iterator<Item = (usize, &'t str, Style)> {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        self.0.iter().flat_map(move |(name, colour)| {
            let alone = move |&(start, name): &(usize, &str)| {
                !text[..start].ends_with(in_word) && !text[start + name.len()..].starts_with(in_word)
            };
            text.match_indices(name.as_str()).filter(alone).map(|(start, name)| (start, name, *colour))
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
