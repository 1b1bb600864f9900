//! Auras, picks, allies and masters.

use std::sync::Arc;

use aggro_core::{ActorSpec, Aura, Name, Pick, Rules, Setup};
use rustc_hash::FxHashMap;

use super::Reader;
use super::fields::{Field, Fields};
use crate::source::document::{Node, Value};
use crate::source::limits::MAX_AURAS;
use crate::source::report::{Fault, Span};
use crate::source::shape::Keyed;

impl Reader {
    /// Reads the top-level keys of encounters. It comes before all that may use a pick.
    pub(super) fn encounter(&mut self, fields: &Fields<'_>, setup: &mut Setup) {
        setup.independent_dice = self.value(fields.get("independent_dice"), Field::flag).unwrap_or_default();
        setup.end_on_defeat = self.value(fields.get("end_on_defeat"), Field::flag).unwrap_or_default();
        setup.rules.allies = self.allies(fields.get("allies"));

        let auras = self.definitions(fields.get("auras"), "an aura", MAX_AURAS, |reader, name| {
            Aura::new(reader.auras.define(name))
        });
        setup.auras = auras.into_iter().map(Arc::new).collect();
        setup.rules.picks =
            self.definitions(fields.get("picks"), "a pick", MAX_AURAS, |_, name| Pick::new(name));
        self.picks = setup.rules.picks.iter().map(|pick| format!("@{}", pick.name)).collect();
    }

    /// A table from names to things, of which `new` makes each with its defaults.
    pub(super) fn definitions<T: Keyed>(
        &mut self,
        table: Option<Field<'_>>,
        what: &'static str,
        limit: usize,
        new: impl Fn(&mut Self, &str) -> T,
    ) -> Vec<T> {
        let entries = table.map(|field| self.named(field)).unwrap_or_default();
        self.check_limit(table, entries.len(), limit);
        let read = entries.into_iter().filter_map(|(entry, value)| {
            let key = Node { value: Value::Text(entry.key.clone()), span: entry.key_span };
            self.value(Some(Field { key: "name", node: &key }), Field::name);
            let mut thing = new(self, &entry.key);
            let fields = self.fields(value.node, what, &[T::KEYS])?;
            thing.read_keys(self, &fields);
            Some(thing)
        });
        read.collect()
    }

    fn allies(&mut self, field: Option<Field<'_>>) -> Vec<Vec<Name>> {
        let groups = self.list(field, |reader, group| {
            if !matches!(&group.node.value, Value::List(teams) if teams.len() > 1) {
                let fault = group.expected("a group of two or more teams");
                return reader.report.fail(fault.help(r#"write allies = [["party", "militia"]]"#));
            }
            Some(reader.list(Some(group), Self::team_name))
        });
        self.check_limit(field, groups.len(), Rules::MAX_ALLIANCES);
        groups
    }

    pub(in crate::source) fn team_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.sound(field.name()).map(Name::from).inspect(|team| self.named_teams.note(team, field.span()))
    }

    pub(in crate::source) fn aura_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.value(Some(field), Field::name).map(|name| self.auras.mention(name, field.span()))
    }

    /// An actor, or a pick.
    pub(super) fn target_name(&mut self, field: Field<'_>) -> Option<Name> {
        let pick = field.node.spelled().filter(|name| self.picks.iter().any(|pick| pick == name));
        pick.map(Name::from).or_else(|| self.actor_name(field))
    }

    pub(in crate::source) fn master_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.has_pets = true;
        if field.node.spelled() == Some("self") { Some("self".into()) } else { self.actor_name(field) }
    }

    /// Refuses an actor that is its own master. Only for a summons does `self` mean another.
    pub(super) fn check_master(&mut self, fields: &Fields<'_>, spec: &ActorSpec, is_summons: bool) {
        let is_itself = |master: &Name| *master == spec.name || (*master == "self" && !is_summons);
        if let Some(field) = fields.get("master").filter(|_| spec.master.as_ref().is_some_and(is_itself)) {
            let fault = field.fault(format_args!("makes {} its own pet", spec.name));
            self.report.error(fault.help("name another actor; `self` is the caster of a `spawn` effect"));
        }
    }

    /// Refuses a circle of masters among the listed actors, each of which comes with its place.
    pub(super) fn check_masters(&mut self, actors: &[(ActorSpec, Span)]) {
        let pets = actors.iter().filter_map(|(pet, span)| Some((&pet.name, (pet.master.as_ref()?, *span))));
        let mut unvisited: FxHashMap<_, _> =
            pets.clone().filter(|(pet, (master, _))| pet != master).collect();
        for (first, _) in pets {
            let mut chain = vec![first];
            while let Some((master, span)) = chain.last().and_then(|pet| unvisited.remove(pet)) {
                // Only the end of a chain can close a circle.
                if !unvisited.contains_key(master) && chain.contains(&master) {
                    let message =
                        format!("{master} is the master of {}, and also its pet", chain[chain.len() - 1]);
                    self.report.error(Fault::new(span, message).help("take `master` from one of them"));
                }
                chain.push(master);
            }
        }
    }
}
