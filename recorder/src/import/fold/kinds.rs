//! The kinds of line, each with the function that reads it.

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::json::Json;
use crate::import::values::{FromField, word};
use crate::source::same_spelling;

type Reader = fn(&mut Fold, &Fields) -> Read<()>;

/// The kinds that games are asked to log. A line of one that does not fit is bad.
pub(super) const KINDS: &[(&str, Reader)] = &[
    ("damage", Fold::damage),
    ("threat", Fold::threat),
    ("heal", Fold::heal),
    ("switch", Fold::switch),
    ("path", Fold::path),
    ("taunt", Fold::taunt),
    ("control", Fold::control),
    ("transfer", Fold::transfer),
    ("spawn", Fold::spawn),
    ("death", Fold::death),
    ("leave", Fold::leave),
    ("reset", Fold::reset),
    ("hide", Fold::hide),
    ("reveal", Fold::reveal),
    ("place", Fold::place),
    ("set", Fold::set),
    ("rejected", Fold::rejected),
    ("flow", Fold::flow),
    ("mark", Fold::mark),
];

/// Further kinds, among them those of aggro's export. A game may mean something else by these words, so
/// a line that does not fit is kept as one of an unknown kind, with a warning.
const FURTHER_KINDS: &[(&str, Reader)] = &[
    ("think", Fold::think),
    ("score", Fold::score),
    ("rules", Fold::rules),
    ("aura", Fold::aura),
    ("dispel", Fold::dispel),
    ("aura_ended", Fold::aura_ended),
    ("nodes", Fold::path),
    ("tree", Fold::tree),
    ("revive", Fold::revive),
    ("join", Fold::join),
    ("despawn", Fold::despawn),
    ("hp", Fold::hp),
    ("state", Fold::state),
    ("leash", Fold::leash),
    ("off_screen", Fold::off_screen),
    ("on_screen", Fold::on_screen),
    ("walk", Fold::walk),
    ("stop", Fold::stop),
    ("cast", Fold::cast),
    ("cast_landed", Fold::cast_ended),
    ("cast_interrupted", Fold::cast_interrupted),
    ("cast_failed", Fold::cast_failed),
];

/// What a line's `kind` is to aggro.
#[derive(Clone, Copy)]
pub(in crate::import) enum Kind {
    Asked(Reader),
    Further(Reader),
    Unknown,
}

impl FromField for Kind {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let kind = word(value)?;
        let asked = KINDS.iter().map(|&(ours, reader)| (ours, Self::Asked(reader)));
        let mut all = asked.chain(FURTHER_KINDS.iter().map(|&(ours, reader)| (ours, Self::Further(reader))));
        let exact = all.clone().find(|&(ours, _)| ours == kind);
        Ok(exact
            .or_else(|| all.find(|(ours, _)| same_spelling(ours, &kind)))
            .map_or(Self::Unknown, |(_, kind)| kind))
    }
}
