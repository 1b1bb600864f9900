//! Laying one document over or under another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Node, Value};
use crate::source::report::{Fault, Report};
use crate::source::spelling::folded;

/// Where a patch goes. Where both give a value, the upper one wins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::source) enum Layer {
    Over,
    Under,
}

/// Joins `patch` to `base`. A table changes only the keys that it has, or the items of a list that
/// its keys name or number. Any other value wins or loses whole.
pub(in crate::source) fn merge<'a>(base: &mut Node<'a>, patch: Node<'a>, layer: Layer, report: &mut Report) {
    match (&mut base.value, patch.value) {
        (Value::Table(entries), Value::Table(changes)) => merge_tables(entries, changes, layer, report),
        (Value::List(items), Value::Table(changes)) => {
            for change in changes {
                if report.is_full() {
                    break;
                }
                if let Some(item) = find_item(items, &change, report) {
                    merge(item, change.node, layer, report);
                }
            }
        }
        (_, value) if layer == Layer::Over => *base = Node { value, span: patch.span },
        _ => {}
    }
}

fn merge_tables<'a>(
    entries: &mut Vec<Entry<'a>>,
    changes: Vec<Entry<'a>>,
    layer: Layer,
    report: &mut Report,
) {
    let keys = || entries.iter().enumerate().map(|(at, entry)| (&entry.key, at));
    // Skills are keys too, and two of them may differ only in spelling.
    let exact: FxHashMap<_, _> = keys().map(|(key, at)| (key.clone(), at)).collect();
    let respelled: FxHashMap<_, _> = keys().map(|(key, at)| (folded(key), at)).collect();
    let mut changed = FxHashSet::default();
    for change in changes {
        match exact.get(&change.key).or_else(|| respelled.get(&folded(&change.key))) {
            Some(&at) if changed.insert(at) => merge(&mut entries[at].node, change.node, layer, report),
            // A key that is given twice is left for the reader to refuse.
            _ => entries.push(change),
        }
    }
}

fn find_item<'n, 'a>(
    items: &'n mut [Node<'a>],
    change: &Entry<'_>,
    report: &mut Report,
) -> Option<&'n mut Node<'a>> {
    let names = || items.iter().map(|item| item.get("name").and_then(Node::spelled));
    let named = names().position(|name| name == Some(&change.key));
    if let Some(index) = named.or_else(|| change.key.parse().ok().filter(|&index| index < items.len())) {
        return items.get_mut(index);
    }
    if items.is_empty() || names().any(|name| name.is_some()) {
        report.unknown(change.key_span, "name", &change.key, names().flatten());
    } else {
        let fault = Fault::new(change.key_span, format!("the list has no item `{}`", change.key));
        report.error(fault.help(format!("it has {} items, numbered from 0", items.len())));
    }
    None
}
