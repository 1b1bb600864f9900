//! The names that a tree's nodes use, which the rest of a scenario must agree with.

use aggro_core::tree::{Category, NodeSpec, key_read_by};
use aggro_core::{Name, Setup};

use crate::source::report::Span;

/// What a leaf's `who` can be, other than an actor's name.
pub(in crate::source) const WHOM_WORDS: [&str; 4] = ["self", "target", "weakest_ally", "nearest_enemy"];

/// A name in a tree.
#[derive(Clone, Debug)]
pub(in crate::source) enum Mention {
    Node(Name),
    Skill(Name),
    /// An actor, a pick or `master`.
    Actor(Name),
    Aura(Name),
    ReadKey(Name),
    WrittenKey(Name),
}

/// What a node names. `span_of` gives the place of an attribute, or of the node if it has no such attribute.
pub(super) fn mentions(spec: &NodeSpec, span_of: impl Fn(&str) -> Span) -> Vec<(Mention, Span)> {
    let (model, name) = (spec.model(), spec.name.as_ref().unwrap_or(&spec.tag));
    let is_condition = model.map(|model| model.category).or(spec.declared) == Some(Category::Condition);
    let named = spec.ports.iter().filter_map(|(port, text)| {
        if let Some(key) = key_read_by(port, text) {
            return Some((Mention::ReadKey(key.into()), span_of(port)));
        }
        let text = text.trim();
        let mention = match (model.and(Some(port.as_str()))?, text.strip_suffix(".target").unwrap_or(text)) {
            (_, "") => return None,
            ("who" | "whom", actor) if !WHOM_WORDS.contains(&actor) => Mention::Actor(actor.into()),
            ("skill", _) => Mention::Skill(text.into()),
            ("aura", _) => Mention::Aura(text.into()),
            ("key", _) if is_condition => Mention::ReadKey(text.into()),
            ("key" | "output_key", _) => Mention::WrittenKey(text.into()),
            _ => return None,
        };
        Some((mention, span_of(port)))
    });
    let flag = (is_condition && model.is_none()).then(|| (Mention::ReadKey(name.clone()), span_of("name")));
    named.chain(flag).chain([(Mention::Node(name.clone()), Span::default())]).collect()
}

/// The actors that the trees of `setup` name, and the auras that they name and it lacks.
pub(in crate::source) fn named_by_trees(setup: &Setup) -> impl Iterator<Item = Name> {
    let nodes = setup.trees.iter().flat_map(|tree| tree.nodes());
    nodes.flat_map(|node| mentions(node.spec(), |_| Span::default())).filter_map(|(mention, _)| match mention
    {
        Mention::Actor(name) if setup.rules.pick(&name).is_none() => Some(name),
        Mention::Aura(name) if setup.auras.iter().all(|aura| aura.name != name) => Some(name),
        _ => None,
    })
}
