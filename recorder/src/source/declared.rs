//! Configs and `--set` as what they declare of a game's own AI: for its trace, or for a scenario that it plays.

use aggro_core::{Declared, Measure, Name, Setup};
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{Entry, Node, Value};
use super::report::{Fault, Report};
use super::{Overrides, Problem, SourceError, same_spelling};

/// The rules that the user named. The others stay unknown, whatever their defaults.
#[derive(Default)]
pub(crate) struct Declarations {
    pub(crate) for_all: Declared,
    pub(crate) by_name: FxHashMap<Name, Declared>,
}

impl Overrides {
    /// [`apply`](Self::apply) for a trace, whose game has rules that a scenario has not, and its own actors.
    pub(crate) fn declare(&self, setup: &mut Setup) -> Result<(Declarations, Vec<Problem>), SourceError> {
        let mut declared = Declarations::default();
        let warnings = self.apply_with(setup, &Declared::keys().collect::<Vec<_>>(), |patch, report| {
            if let Some(Value::Table(actors)) = patch.get_mut("actors").map(|actors| &mut actors.value) {
                for Entry { key, mut node, .. } in actors.drain(..) {
                    take_rules(&mut node, declared.by_name.entry(Name::from(&*key)).or_default(), report);
                    let unused = node.entries().iter().filter(|entry| !same_spelling(&entry.key, "threat"));
                    for Entry { key, key_span, .. } in
                        unused.chain(node.get("threat").map_or(&[][..], Node::entries))
                    {
                        report.error(Fault::new(*key_span, format!("`{key}` is no rule of a trace's actor")));
                    }
                }
            }
            take_rules(patch, &mut declared.for_all, report);
            if let Some(interval) = patch.get("ai").and_then(|ai| ai.get("interval")?.spelled()) {
                declared.for_all.think_interval = interval.parse().ok().or(declared.for_all.think_interval);
            }
        })?;
        setup.rules.threat = declared.for_all.threat.over(&setup.rules.threat);
        Ok((declared, warnings))
    }
}

/// The rules that only a user's own AI can have. Under aggro's rules they are fixed, or have another key.
pub(super) const OWN_AI_KEYS: &[&str] = &["selector", "think_interval", "taunt_forces"];

/// Takes those out of a scenario. None if they are aggro's own, so that a saved scenario runs with any decider.
pub(super) fn take_own_ai_rules(root: &mut Node<'_>, report: &mut Report) -> Option<Declared> {
    let mut declared = Declared::default();
    take_keys(root, OWN_AI_KEYS, &mut declared, report);
    declared.selector.take_if(|selector| *selector == Measure::Threat.as_str());
    declared.taunt_forces.take_if(|forces| *forces);
    (declared != Declared::default()).then_some(declared)
}

/// A config that was learned from a trace has rules for the actors of that trace, which a scenario may lack.
pub(super) fn leave_out_absent_actors(config: &mut Node<'_>, scenario: &Node<'_>, report: &mut Report) {
    let Some(Value::Table(actors)) = config.get_mut("actors").map(|actors| &mut actors.value) else { return };
    let mut present = FxHashSet::default();
    for (list, key) in [("actors", "name"), ("commands", "actor")] {
        if let Some(Node { value: Value::List(items), .. }) = scenario.get(list) {
            present.extend(items.iter().filter_map(|item| item.get(key)?.spelled()));
        }
    }
    present.extend(scenario.get("actors").into_iter().flat_map(Node::entries).map(|actor| &*actor.key));
    let is_rule =
        |entry: &Entry<'_>| Declared::keys().chain(["threat"]).any(|key| same_spelling(key, &entry.key));
    let is_absent =
        |actor: &mut Entry<'_>| actor.node.entries().iter().all(is_rule) && !present.contains(&*actor.key);
    if let [first, others @ ..] = &actors.extract_if(.., is_absent).collect::<Vec<_>>()[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(", and those of {} more", others.len()) };
        let message = format!("this fight has no `{}`, so its rules are left out{more}", first.key);
        report.warn(Fault::new(first.key_span, message));
    }
}

/// Moves the rules of `table`, and of its `threat`, to `declared`. What is left is for a scenario's reader.
fn take_rules(table: &mut Node<'_>, declared: &mut Declared, report: &mut Report) {
    if let Some(threat) = table.get_mut("threat") {
        take_rules(threat, declared, report);
    }
    take_keys(table, &Vec::from_iter(Declared::keys()), declared, report);
}

fn take_keys(table: &mut Node<'_>, keys: &[&str], declared: &mut Declared, report: &mut Report) {
    let Value::Table(entries) = &mut table.value else { return };
    entries.retain(|Entry { key, node, .. }| {
        let Some(key) = keys.iter().find(|ours| same_spelling(ours, key)) else { return true };
        let text = match node.spelled() {
            _ if node.is_null() => "none".to_owned(),
            spelled => {
                spelled.map_or_else(|| node.described(), |text| text.replace('_', "").trim().to_owned())
            }
        };
        let word = Declared::SELECTORS.iter().find(|word| same_spelling(word, &text));
        if let Err(error) = declared.set(key, word.unwrap_or(&text.as_str())) {
            report.error(Fault::new(node.span, format!("`{key}` is {}; {error}", node.described())));
        }
        false
    });
}
