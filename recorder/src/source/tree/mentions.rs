//! The names that a tree's nodes use, which the rest of a scenario must agree with.

use aggro_core::Name;
use aggro_core::tree::{NodeSpec, key_read_by};

use crate::source::report::Span;

/// What a leaf's `who` can be, other than an actor's name.
pub(in crate::source) const WHOM_WORDS: [&str; 4] = ["self", "target", "weakest_ally", "nearest_enemy"];

/// A name in a tree.
pub(in crate::source) enum Mention {
    Node(Name),
    Skill(Name),
    Actor(Name),
}

/// What a node names. `span_of` gives the place of an attribute, or of the node if it has no such attribute.
pub(super) fn mentions(spec: &NodeSpec, span_of: impl Fn(&str) -> Span) -> Vec<(Mention, Span)> {
    let (model, name) = (spec.model(), spec.name.as_ref().unwrap_or(&spec.tag));
    let named = spec.ports.iter().filter_map(|(port, text)| {
        key_read_by(port, text).is_none().then_some(())?;
        let text = text.trim();
        let mention = match (model.and(Some(port.as_str()))?, text.strip_suffix(".target").unwrap_or(text)) {
            (_, "") => return None,
            ("who" | "whom", actor) if !WHOM_WORDS.contains(&actor) => Mention::Actor(actor.into()),
            ("skill", _) => Mention::Skill(text.into()),
            _ => return None,
        };
        Some((mention, span_of(port)))
    });
    named.chain([(Mention::Node(name.clone()), Span::default())]).collect()
}

/// The actors that a node names.
pub(in crate::source) fn actors_named_by(spec: &NodeSpec) -> impl Iterator<Item = Name> + use<> {
    let mentions = mentions(spec, |_| Span::default()).into_iter();
    mentions.filter_map(|(mention, _)| if let Mention::Actor(name) = mention { Some(name) } else { None })
}
