//! `expect` entries.

use aggro_core::event::{Cause, State};
use aggro_core::tree::NodeResult;
use aggro_core::{Milli, Name, Tick, TickRate};

use super::Reader;
use super::fields::{Field, Fields};
use crate::source::document::{Node, Value};
use crate::source::report::Fault;
use crate::source::shape::{BOUNDS, EXPECTATION};
use crate::source::{Bounds, Check, Expectation};

const TIMES: [&str; 3] = ["at", "from", "to"];
/// The keys that hold a check for each of several names.
const BY_NAME: [&str; 4] = ["threat", "auras", "nodes", "casts_landed"];

impl Reader {
    pub(super) fn expectation(
        &mut self,
        node: &Node<'_>,
        rate: TickRate,
        last_tick: Tick,
    ) -> Option<Expectation> {
        let fields = self.fields(node, "an expectation", &[EXPECTATION])?;
        let actor = fields.written("actor").and_then(|field| self.actor_name(field));
        let [at, from, to] =
            TIMES.map(|key| self.value(fields.get(key), Field::time).map(|time| rate.tick_at(time)));
        if let Some(field) = fields.get("at").filter(|_| from.or(to).is_some()) {
            self.report.error(field.fault("cannot go with `from` or `to`; keep the moment or the stretch"));
        }
        let from = at.or(from).unwrap_or_default();
        let to = at.or(to).unwrap_or(last_tick.max(from));
        if let Some(field) = fields.get("to").filter(|_| to < from) {
            self.report.error(field.fault("is before `from`"));
        }
        if to > last_tick && !self.is_live {
            let message =
                format!("this expectation is after the fight's end at {} s", rate.time_of(last_tick));
            self.report.warn(Fault::new(node.span, message).help("it cannot pass; raise `duration`"));
        }

        let mut checks = Vec::new();
        let asked = || fields.iter().filter(|field| field.key != "actor" && !TIMES.contains(&field.key));
        let is_empty = |field: Field<'_>| BY_NAME.contains(&field.key) && field.node.is_null();
        if asked().all(is_empty) && !fields.has_strays {
            let fault = Fault::new(node.span, "this expectation checks nothing");
            self.report.error(fault.help("add `target`, `threat`, `hp`, `state`, `leaf` or `switches`"));
        }
        for field in asked() {
            self.require_time(&fields, field);
            self.checks(field, &mut checks);
        }
        Some(Expectation { actor: actor?, from, to, checks, line: self.report.line(node.span) })
    }

    /// An exact value that holds for a whole fight is more likely a forgotten `at`.
    fn require_time(&mut self, fields: &Fields<'_>, field: Field<'_>) {
        let is_bounds = |node: &Node<'_>| matches!(node.value, Value::Table(_));
        let suits_a_whole_fight = match field.key {
            "switches" | "rejected" | "casts_landed" | "no_finding" | "not_target" => true,
            "hp" => is_bounds(field.node),
            "threat" | "auras" => field.node.entries().iter().all(|entry| is_bounds(&entry.node)),
            _ => false,
        };
        if !suits_a_whole_fight && !fields.has_strays && TIMES.iter().all(|key| fields.get(key).is_none()) {
            self.report.error(field.fault("needs a time").help("add `at`, or `from` and `to`"));
        }
    }

    fn checks(&mut self, field: Field<'_>, checks: &mut Vec<Check>) {
        match field.key {
            "threat" => {
                for (entry, value) in self.named(field) {
                    let source = self.actors.mention(&entry.key, entry.key_span);
                    checks.extend(
                        self.bounds(value, Field::signed_number).map(|bounds| Check::Threat(source, bounds)),
                    );
                }
            }
            "auras" => {
                for (entry, value) in self.named(field) {
                    let aura = self.auras.mention(&entry.key, entry.key_span);
                    checks.extend(self.bounds(value, Field::count).map(|bounds| Check::Aura(aura, bounds)));
                }
            }
            "nodes" => {
                for (entry, value) in self.named(field) {
                    let node = self.nodes.mention(&entry.key, entry.key_span);
                    let result =
                        self.value(Some(value), |value| value.word(NodeResult::ALL, NodeResult::as_str));
                    checks.extend(result.map(|result| Check::Node(node, result)));
                }
            }
            "casts_landed" => {
                for (entry, value) in self.named(field) {
                    let skill = self.skills.require(&entry.key, entry.key_span);
                    checks.extend(
                        self.bounds(value, Field::count).map(|bounds| Check::CastsLanded(skill, bounds)),
                    );
                }
            }
            _ => checks.extend(self.check(field)),
        }
    }

    fn check(&mut self, field: Field<'_>) -> Option<Check> {
        let given = Some(field).filter(|field| !field.is_none());
        Some(match field.key {
            "target" => Check::Target(given.and_then(|field| self.actor_name(field))),
            "not_target" => Check::NotTarget(given.and_then(|field| self.actor_name(field))),
            "hp" => Check::Hp(self.bounds(field, Field::signed_number)?),
            "state" => Check::State(self.value(Some(field), |field| field.word(State::ALL, State::as_str))?),
            "leaf" => Check::Leaf(given.and_then(|field| self.node_name(field))),
            "position" => Check::Position(self.value(Some(field), Field::coordinates)?),
            "switch" => Check::Switch(self.value(given, |field| field.word(Cause::ALL, Cause::as_str))),
            "switches" => Check::Switches(self.bounds(field, Field::count)?),
            "no_finding" => Check::NoFinding(self.value(Some(field), Field::name)?.into()),
            "rejected" => Check::Rejected(self.bounds(field, Field::count)?),
            key => unreachable!("`{key}` is a key of an expectation, and cannot be read"),
        })
    }

    fn node_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.value(Some(field), Field::name).map(|name| self.nodes.mention(name, field.span()))
    }

    fn bounds<'d>(
        &mut self,
        field: Field<'d>,
        number: fn(Field<'d>) -> Result<Milli, Fault>,
    ) -> Option<Bounds> {
        if !matches!(field.node.value, Value::Table(_)) {
            let exact = Some(self.value(Some(field), number)?);
            return Some(Bounds { min: exact, max: exact });
        }
        let fields = self.fields(field.node, "bounds", &[BOUNDS])?;
        let [min, max] = ["min", "max"].map(|key| self.value(fields.get(key), number));
        if fields.get("min").or(fields.get("max")).is_none() && !fields.has_strays {
            return self.report.fail(field.fault("needs `min` or `max`"));
        }
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return self.report.fail(field.fault("has its `min` above its `max`"));
        }
        Some(Bounds { min, max })
    }
}
