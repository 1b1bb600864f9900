//! Configs and `--set` as what they declare of a game whose trace is imported.

use aggro_core::{Declared, Name, Setup};
use rustc_hash::FxHashMap;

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

/// Moves the rules of `table`, and of its `threat`, to `declared`. What is left is for a scenario's reader.
fn take_rules(table: &mut Node<'_>, declared: &mut Declared, report: &mut Report) {
    if let Some(threat) = table.get_mut("threat") {
        take_rules(threat, declared, report);
    }
    let Value::Table(entries) = &mut table.value else { return };
    entries.retain(|Entry { key, node, .. }| {
        let Some(key) = Declared::keys().find(|ours| same_spelling(ours, key)) else { return true };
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
