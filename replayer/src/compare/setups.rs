//! What differs between two setups, by the keys that `--set` takes.

use std::collections::BTreeSet;

use aggro_core::tree::{Node, Tree};
use aggro_core::{Measure, Milli, Name, Setup, Skill};
use aggro_recorder::source::effect_fields;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Change;
use super::change::{changes, json_of};

/// The title is no setting, and neither is the order of trees or skills.
pub(super) fn changed_settings(expected: &Setup, found: &Setup) -> Vec<Change> {
    let mut changed = changes(&settings(expected), &settings(found), Milli::ZERO);

    let roster = |setup: &Setup| setup.actors.iter().map(|actor| actor.name.clone()).collect::<Vec<_>>();
    let (ours, theirs) = (roster(expected), roster(found));
    if ours != theirs && BTreeSet::from_iter(&ours) == BTreeSet::from_iter(&theirs) {
        changed.push(Change::new("actors", ours, theirs));
    }

    let trees: BTreeSet<_> = expected.trees.iter().chain(&found.trees).map(|tree| tree.name()).collect();
    changed.extend(trees.into_iter().filter_map(|name| changed_tree(name, expected, found)));
    changed
}

fn settings(setup: &Setup) -> Value {
    let rules = &setup.rules;
    let actors = setup.actors.iter().map(|actor| {
        let mut spec = json_of(actor);
        imply_selector(&mut spec);
        spec["threat"] = typed(actor.threat.entries());
        (&actor.name, spec)
    });
    json!({
        "threat": typed(rules.threat.entries()),
        "ai": typed(rules.ai.entries()),
        "seed": setup.seed,
        "tick_rate": rules.tick_rate,
        "authority": rules.authority,
        "skills": by_name(setup.skills.iter().map(|skill| (&skill.name, skill_settings(skill)))),
        "actors": by_name(actors),
        "allies": rules.allies,
        "independent_dice": setup.independent_dice,
        "end_on_defeat": setup.end_on_defeat,
        "auras": by_name(setup.auras.iter().map(|aura| (&aura.name, aura))),
        "picks": by_name(rules.picks.iter().map(|pick| (&pick.name, pick))),
    })
}

/// Writes out the selector that an actor's tree implies, which is the same as naming it.
pub(super) fn imply_selector(actor: &mut Value) {
    if actor["selector"].is_null() && !actor["tree"].is_null() {
        actor["selector"] = Measure::Threat.as_str().into();
    }
}

fn skill_settings(skill: &Skill) -> Value {
    let mut settings = json_of(skill);
    settings["effects"] = skill.effects.iter().map(effect_fields).collect();
    settings
}

/// A setting prints as text, which here becomes a number, a flag or `null`.
fn typed(entries: Vec<(&str, String)>) -> Value {
    entries.into_iter().map(|(key, text)| (key, text.parse().unwrap_or(Value::Null))).collect()
}

fn by_name<'a>(items: impl Iterator<Item = (&'a Name, impl Serialize)>) -> Map<String, Value> {
    items.map(|(name, item)| (name.to_string(), json_of(item))).collect()
}

/// The first node that differs. `aggro tree` compares two trees in full.
fn changed_tree(name: &Name, expected: &Setup, found: &Setup) -> Option<Change> {
    let [ours, theirs] = [expected, found].map(|setup| {
        setup.trees.iter().find(|tree| tree.name() == name).map_or(&[][..], |tree| Tree::nodes(tree))
    });
    let place = (0..ours.len().max(theirs.len()))
        .find(|&place| ours.get(place).map(Node::spec) != theirs.get(place).map(Node::spec))?;
    let [ours, theirs] = [ours, theirs].map(|nodes| nodes.get(place).map(node_text));
    Some(Change::new(format!("trees.{name}.{place}"), ours, theirs))
}

fn node_text(node: &Node) -> String {
    let spec = node.spec();
    let name = spec.name.iter().map(|name| format!(" name=\"{name}\""));
    let ports = spec.ports.iter().map(|(port, text)| format!(" {port}=\"{text}\""));
    format!("<{}{}> at depth {}", spec.tag, name.chain(ports).collect::<String>(), spec.depth)
}
