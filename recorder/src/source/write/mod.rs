//! From the core's types back to a document: the inverse of `read`. Defaults are left out.

mod expect;
mod scenario;
mod whole;

use std::fmt::Display;

use aggro_core::{
    Action, ActorSpec, AiSettings, Aim, Amount, Aura, Authority, Command, Effect, Milli, Name, Pick,
    Position, Seconds, Setup, Skill, Targets, ThreatSettings,
};

pub use self::scenario::ScenarioWriter;
use super::document::{Entry, Node, Value};
use super::shape::{Keyed, UNKNOWN, write_action};

/// A command's fields as a scenario spells them, without its time: `actor`, `do`, `target`, `amount`…
pub fn command_fields(command: &Command) -> serde_json::Map<String, serde_json::Value> {
    self::command(command)
        .into_iter()
        .map(|entry| (entry.key.into_owned(), entry.node.value.into()))
        .collect()
}

/// A skill's effect as a scenario spells it.
pub fn effect_fields(effect: &Effect) -> serde_json::Value {
    self::effect(effect).into()
}

/// A table as it is being written.
#[derive(Default)]
pub(super) struct Table<'a>(Vec<Entry<'a>>);

impl<'a> Table<'a> {
    pub(super) fn put(&mut self, key: &'a str, value: Value<'a>) {
        self.0.push(Entry::new(key, value));
    }

    fn put_some(&mut self, key: &'a str, value: Option<Value<'a>>) {
        self.0.extend(value.map(|value| Entry::new(key, value)));
    }

    fn put_unless<T: PartialEq + Display + Copy>(&mut self, key: &'a str, value: T, default: T) {
        self.put_some(key, (value != default).then(|| number(value)));
    }

    fn put_table(&mut self, key: &'a str, entries: Vec<Entry<'a>>) {
        self.put_some(key, (!entries.is_empty()).then_some(Value::Table(entries)));
    }
}

pub(super) fn number<'a>(number: impl Display) -> Value<'a> {
    Value::Number(number.to_string().into())
}

pub(super) fn text(text: &str) -> Value<'_> {
    Value::Text(text.into())
}

pub(super) fn name(name: &Name) -> Value<'_> {
    text(name)
}

pub(super) fn list<'a>(items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
    Value::List(items.into_iter().map(Node::from).collect())
}

pub(super) fn position<'a>(position: Position) -> Value<'a> {
    let axes = position.coordinates();
    list(axes[..if axes[2] == Milli::ZERO { 2 } else { 3 }].iter().map(number))
}

pub(super) fn amount<'a>(Amount { low, high }: Amount) -> Value<'a> {
    if low < high { list([low, high].map(number)) } else { number(low) }
}

pub(super) fn scalar(value: &aggro_core::Value) -> Value<'_> {
    match value {
        aggro_core::Value::Bool(flag) => Value::Bool(*flag),
        aggro_core::Value::Number(value) => number(value),
        value => Value::Text(value.to_string().into()),
    }
}

pub(super) fn settings(
    entries: Vec<(&'static str, String)>,
    defaults: &[(&'static str, String)],
) -> Vec<Entry<'static>> {
    let value = |text: String| match text.parse() {
        Ok(flag) => Value::Bool(flag),
        Err(_) if text == "none" => Value::Text(text.into()),
        Err(_) => Value::Number(text.into()),
    };
    let changed = entries.into_iter().filter(|entry| !defaults.contains(entry));
    changed.map(|(key, text)| Entry::new(key, value(text))).collect()
}

/// The setup of a `tune` command, with its trees.
pub(super) fn tuning(tuning: &Setup) -> Value<'_> {
    let mut table = Table(setup(tuning));
    let trees = tuning.trees.iter().map(|tree| Value::Text(super::tree_to_xml(tree, &tuning.trees).into()));
    table.put("trees", list(trees));
    Value::Table(table.0)
}

/// All of a setup but its trees.
pub(super) fn setup(setup: &Setup) -> Vec<Entry<'_>> {
    let (mut table, rules) = (Table::default(), &setup.rules);
    table.put("name", text(&setup.name));
    table.put("tick_rate", number(rules.tick_rate.per_second()));
    // TOML's integers are signed.
    let is_integer = i64::try_from(setup.seed).is_ok();
    table.put(
        "seed",
        if is_integer { number(setup.seed) } else { Value::Text(setup.seed.to_string().into()) },
    );
    table.put_some("authority", (rules.authority == Authority::Game).then(|| text(rules.authority.as_str())));
    table.put_some("independent_dice", setup.independent_dice.then_some(Value::Bool(true)));
    table.put_some("end_on_defeat", setup.end_on_defeat.then_some(Value::Bool(true)));
    let allies = rules.allies.iter().map(|group| list(group.iter().map(name)));
    table.put_some("allies", (!rules.allies.is_empty()).then(|| list(allies)));
    let listed = setup.actors.iter().map(|spec| {
        let mut table = Table::default();
        table.put("name", name(&spec.name));
        actor(spec, &ActorSpec::new(&spec.name, UNKNOWN), &mut table);
        Value::Table(table.0)
    });
    table.put("actors", list(listed));
    table.put_table("threat", settings(rules.threat.entries(), &ThreatSettings::default().entries()));
    table.put_table("ai", settings(rules.ai.entries(), &AiSettings::default().entries()));
    let skills = setup.skills.iter().map(|it| Entry::new(it.name.as_str(), Value::Table(skill(it))));
    table.put_table("skills", skills.collect());
    let auras = setup
        .auras
        .iter()
        .map(|it| Entry::new(it.name.as_str(), Value::Table(keys(&**it, &Aura::new(&it.name)))));
    table.put_table("auras", auras.collect());
    let picks = rules
        .picks
        .iter()
        .map(|it| Entry::new(it.name.as_str(), Value::Table(keys(it, &Pick::new(&it.name)))));
    table.put_table("picks", picks.collect());
    table.0
}

/// What `spec` has that `base` does not.
pub(super) fn actor<'a>(spec: &'a ActorSpec, base: &ActorSpec, table: &mut Table<'a>) {
    if spec.team.is_some() || base.team.is_some() {
        let team = match &spec.team {
            Some(team) if team == UNKNOWN => Value::Table(vec![Entry::new("name", name(team))]),
            team => team.as_ref().map_or(text(UNKNOWN), name),
        };
        table.put("team", team);
    }
    spec.write_keys(base, table);
}

pub(super) fn skill(skill: &Skill) -> Vec<Entry<'_>> {
    keys(skill, &Skill::new(&skill.name))
}

fn keys<'a, T: Keyed>(value: &'a T, defaults: &T) -> Vec<Entry<'a>> {
    let mut table = Table::default();
    value.write_keys(defaults, &mut table);
    table.0
}

/// A summons that says only its name. It takes its team and position from its caster.
pub(super) fn default_summons(name: &Name) -> ActorSpec {
    let mut summons = ActorSpec::new(name, UNKNOWN);
    (summons.team, summons.position) = (None, None);
    summons
}

/// Whom an effect is on when it does not say.
pub(super) fn default_aim(action: &Action) -> Aim {
    if matches!(action, Action::Cast(_)) { Aim::CastTarget } else { Effect::new(action.clone()).aim }
}

pub(super) fn effect(effect: &Effect) -> Value<'_> {
    let mut table = Table::default();
    table.put("do", text(effect.action.verb()));
    match &effect.aim {
        aim if *aim == default_aim(&effect.action) => {}
        Aim::Caster => table.put("target", text("self")),
        Aim::Fixed(Targets::None) => table.put("target", Value::Table(Vec::new())),
        Aim::Fixed(fixed) => targets(fixed, &mut table),
        _ => table.put("target", text("target")),
    }
    if let Action::Spawn(spec) = &effect.action {
        table.put("actor", name(&spec.name));
        actor(spec, &default_summons(&spec.name), &mut table);
    } else {
        write_action(&effect.action, &mut table);
    }
    table.put_some("by", effect.by_target.then(|| text("target")));
    table.put_unless("chance", effect.chance, Milli::ONE);
    for (key, low, high) in
        [("after", effect.after, effect.after_up_to), ("every", effect.every, effect.every_up_to)]
    {
        match high {
            Some(high) => table.put(key, list([low, high].map(number))),
            None => table.put_unless(key, low, Seconds::ZERO),
        }
    }
    table.put_some(
        "times",
        (effect.times != 1 || effect.every != Seconds::ZERO).then(|| number(effect.times)),
    );
    Value::Table(table.0)
}

fn command(command: &Command) -> Vec<Entry<'_>> {
    let mut table = Table(Vec::with_capacity(6));
    let may_leave_out = matches!(command.action, Action::Flow(_) | Action::Mark(_) | Action::Tune(_));
    table.put_some("actor", command.actor.as_ref().map(name).or((!may_leave_out).then_some(Value::Null)));
    table.put("do", text(command.action.verb()));
    match command.targets {
        Targets::None if command.action.needs_target() => table.put("target", Value::Null),
        _ => targets(&command.targets, &mut table),
    }
    write_action(&command.action, &mut table);
    table.0
}

fn targets<'a>(targets: &'a Targets, table: &mut Table<'a>) {
    match targets {
        Targets::One(target) => table.put("target", name(target)),
        Targets::Many(targets) => table.put("targets", list(targets.iter().map(name))),
        Targets::Radius(radius) => table.put("radius", number(radius)),
        _ => {}
    }
}
