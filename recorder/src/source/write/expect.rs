//! An `expect` entry as a scenario spells it.

use aggro_core::{Name, Tick, TickRate};

use super::{Table, list, name, number, text};
use crate::source::document::{Entry, Value};
use crate::source::{Bounds, Check, Expectation};

pub(super) fn expectation(entry: &Expectation, rate: TickRate, last_tick: Tick) -> Value<'_> {
    let (mut table, time) = (Table::default(), |tick| number(rate.time_of(tick)));
    let holds_throughout = |check: &Check| matches!(check, Check::NoFinding(_) | Check::Switches(_));
    if entry.from == entry.to {
        table.put("at", time(entry.from));
    } else if (entry.from, entry.to) != (Tick(0), last_tick) || !entry.checks.iter().all(holds_throughout) {
        table.put("from", time(entry.from));
        table.put("to", time(entry.to));
    }
    table.put("actor", name(&entry.actor));
    entry.checks.iter().for_each(|check| put_check(check, &mut table));
    Value::Table(table.0)
}

fn put_check<'a>(check: &'a Check, table: &mut Table<'a>) {
    let name_or_none = |name: &'a Option<Name>| text(name.as_deref().unwrap_or_default());
    match check {
        Check::Target(target) => table.put("target", name_or_none(target)),
        Check::NotTarget(target) => table.put("not_target", name_or_none(target)),
        Check::Threat(source, wanted) => put_named(table, "threat", source, bounds(*wanted)),
        Check::Hp(wanted) => table.put("hp", bounds(*wanted)),
        Check::State(state) => table.put("state", text(state.as_str())),
        Check::Leaf(leaf) => table.put("leaf", name_or_none(leaf)),
        Check::Node(node, result) => put_named(table, "nodes", node, text(result.as_str())),
        Check::Position(coordinates) => table.put("position", list(coordinates.iter().map(number))),
        Check::Switch(cause) => table.put("switch", text(cause.map_or("", |cause| cause.as_str()))),
        Check::Switches(wanted) => table.put("switches", bounds(*wanted)),
        Check::Rejected(wanted) => table.put("rejected", bounds(*wanted)),
        Check::CastsLanded(skill, wanted) => put_named(table, "casts_landed", skill, bounds(*wanted)),
        Check::Aura(aura, wanted) => put_named(table, "auras", aura, bounds(*wanted)),
        Check::NoFinding(code) => table.put("no_finding", name(code)),
    }
}

/// Adds to the table under `key`, which has a check for each of several names.
fn put_named<'a>(table: &mut Table<'a>, key: &'a str, name: &'a Name, value: Value<'a>) {
    let entry = Entry::new(name.as_str(), value);
    match table.0.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node.value) {
        Some(Value::Table(entries)) => entries.push(entry),
        _ => table.put(key, Value::Table(vec![entry])),
    }
}

fn bounds<'a>(Bounds { min, max }: Bounds) -> Value<'a> {
    if let Some(exact) = min.filter(|_| min == max) {
        return number(exact);
    }
    let mut table = Table::default();
    table.put_some("min", min.map(number));
    table.put_some("max", max.map(number));
    Value::Table(table.0)
}
