//! Commands, and the skills whose effects are commands too.

use aggro_core::{Action, Aim, Command, Effect, Milli, Seconds, Setup, Targets};

use super::Reader;
use super::fields::{Field, Fields};
use super::names::Names;
use crate::source::document::{Node, Value};
use crate::source::limits::MAX_EFFECT_TIMES;
use crate::source::report::Fault;
use crate::source::script::{Chance, Scheduled};
use crate::source::shape::{BY, COMMAND, Parties, VERBS, Verb};
use crate::source::write::default_aim;

impl Reader {
    /// A live line's command. What it names must be in the fight's setup already.
    pub(in crate::source) fn live_command(&mut self, node: &Node<'_>) -> Option<Scheduled> {
        // A live fight may go on for longer than a scenario can.
        let entry = self.entry_with(node, Field::seconds);
        self.trees.check(&[], &mut self.report);
        self.skills.check(&[], &mut self.report);
        self.auras.check(&[], &mut self.report);
        // A stream of commands takes no more memory as it goes on.
        self.actors = Names::new("actor");
        (self.actor_lookalikes, self.team_lookalikes) = Default::default();
        entry
    }

    pub(super) fn entry(&mut self, node: &Node<'_>) -> Option<Scheduled> {
        self.entry_with(node, Field::time)
    }

    fn entry_with<'n>(
        &mut self,
        node: &'n Node<'_>,
        read_at: fn(Field<'n>) -> Result<Seconds, Fault>,
    ) -> Option<Scheduled> {
        let verb = self.verb(node)?;
        let fields = self.fields(node, verb.word, &verb.command_keys())?;
        let (at, at_up_to) = self.rolled(fields.get("at"), read_at);
        let at = at.unwrap_or_default();
        let (every, every_up_to) = self.rolled(fields.get("every"), Field::every);
        let chance = self.value(fields.get("chance"), Field::share);
        let until = self.value(fields.get("until"), Field::seconds);
        match fields.get("until") {
            Some(field) if fields.get("every").is_none() && !fields.has_strays => {
                self.report.error(field.fault("ends a repeat, but there is no `every`"));
            }
            Some(field) if until.is_some_and(|until| until < at) => {
                self.report.error(field.fault(format_args!("is before `at`, which is {at}")));
            }
            _ => {}
        }
        Some(Scheduled {
            at,
            every,
            until,
            dice: Chance { at_up_to, every_up_to, chance },
            command: self.command(verb, &fields)?,
        })
    }

    fn command(&mut self, verb: Verb, fields: &Fields<'_>) -> Option<Command> {
        let action = (verb.read)(self, fields);
        if let Some(Action::Spawn(spec)) = &action {
            return Some(Command::new(spec.name.clone(), action?));
        }
        let may_be_nobody = matches!(verb.parties, Parties::Hit | Parties::Witness);
        // `{}` is how a recording's command with no actor is written, which the fight rejects again.
        let is_nobody = |field: &Field<'_>| {
            field.is_none() && (may_be_nobody || matches!(field.node.value, Value::Table(_)))
        };
        let actor = fields.written("actor").filter(|field| !is_nobody(field));
        let actor = actor.and_then(|field| self.actor_name(field));
        let targets = self.aim(fields).map(|field| self.targets(field));
        let action = action?;
        if targets.is_none() && action.needs_target() && !fields.has_strays {
            let message = format!("{} needs `target`, `targets` or `radius`", verb.word);
            return self.report.fail(Fault::new(fields.span, message));
        }
        let mut command = Command::anonymous(action);
        (command.actor, command.targets) = (actor, targets.unwrap_or(Targets::None));
        Some(command)
    }

    fn verb(&mut self, node: &Node<'_>) -> Option<Verb> {
        if let Some(node) = node.get("do") {
            return self.value(Some(Field { key: "do", node }), |field| field.word(VERBS, |verb| verb.word));
        }
        if node.entries().is_empty() {
            self.fields(node, "a command", &[COMMAND]);
            return None;
        }
        let words: Vec<_> = VERBS.iter().map(|verb| verb.word).collect();
        self.report
            .fail(Fault::new(node.span, "a command needs `do`").help(format!("one of: {}", words.join(", "))))
    }

    /// The one field that says whom a command is on.
    fn aim<'d>(&mut self, fields: &Fields<'d>) -> Option<Field<'d>> {
        let mut given = ["target", "targets", "radius"].into_iter().filter_map(|key| fields.get(key));
        let first = given.next()?;
        if let Some(second) = given.next() {
            self.report.error(second.fault(format_args!("cannot go with `{}`; keep one of them", first.key)));
        }
        Some(first)
    }

    fn targets(&mut self, field: Field<'_>) -> Targets {
        match field.key {
            "radius" => self.value(Some(field), Field::number).map_or(Targets::None, Targets::Radius),
            "targets" => Targets::Many(self.list(Some(field), Self::target_name).into()),
            _ if field.node.is_null() => Targets::None,
            _ => self.target_name(field).map_or(Targets::None, Targets::One),
        }
    }

    /// A time that may be rolled: its low end, and its high end if it has one.
    fn rolled<'d>(
        &mut self,
        field: Option<Field<'d>>,
        read: fn(Field<'d>) -> Result<Seconds, Fault>,
    ) -> (Option<Seconds>, Option<Seconds>) {
        self.value(field, |field| field.rolled(read)).map_or((None, None), |(low, high)| (Some(low), high))
    }

    pub(in crate::source) fn effect(&mut self, node: &Node<'_>) -> Option<Effect> {
        let verb = self.verb(node)?;
        let fields = self.fields(node, verb.word, &verb.effect_keys())?;
        let (after, after_up_to) = self.rolled(fields.get("after"), Field::seconds);
        let (every, every_up_to) = self.rolled(fields.get("every"), Field::every);
        let chance = self.value(fields.get("chance"), Field::share).unwrap_or(Milli::ONE);
        let by_target = self.value(fields.get("by"), |field| field.word(BY, |word| word)) == Some("target");
        let times = self.value(fields.get("times"), |field| field.whole_in(1..=MAX_EFFECT_TIMES));
        if let Some(every) =
            fields.get("every").filter(|_| fields.get("times").is_none() && !fields.has_strays)
        {
            self.report.error(every.fault("needs `times` beside it"));
        }
        let aim =
            self.aim(&fields).map(|field| match field.node.spelled().filter(|_| field.key == "target") {
                Some("self") => Aim::Caster,
                Some("target") => Aim::CastTarget,
                _ => Aim::Fixed(self.targets(field)),
            });
        let action = match verb.parties {
            Parties::Newcomer => Action::Spawn(self.summons(&fields).into()),
            _ => (verb.read)(self, &fields)?,
        };
        let mut effect = Effect::new(action);
        effect.aim = aim.unwrap_or_else(|| default_aim(&effect.action));
        (effect.after, effect.every) = (after.unwrap_or_default(), every.unwrap_or_default());
        (effect.after_up_to, effect.every_up_to) = (after_up_to, every_up_to);
        (effect.chance, effect.by_target) = (chance, by_target);
        effect.times = times.map_or(1, |times| times as u32);
        Some(effect)
    }

    /// The setup of a `tune` command. Its names are its own, and later commands may use its trees and skills.
    pub(in crate::source) fn tuning(&mut self, node: &Node<'_>) -> Option<Setup> {
        let mut reader = Self::new(std::mem::take(&mut self.report), &crate::source::Overrides::default());
        (reader.selectors, reader.seed) = (self.selectors.clone(), self.seed);
        let setup = reader.changed_setup(node, &Setup::default());
        self.report = reader.report;
        let setup = setup?;
        setup.trees.iter().for_each(|tree| _ = self.trees.define(tree.name()));
        setup.skills.iter().for_each(|skill| _ = self.skills.define(&skill.name));
        setup.auras.iter().for_each(|aura| _ = self.auras.define(&aura.name));
        self.picks.extend(reader.picks);
        Some(setup)
    }
}
