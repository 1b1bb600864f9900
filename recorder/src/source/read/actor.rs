//! Actors, and the tables of settings.

use aggro_core::world::Blackboard;
use aggro_core::{ActorSpec, Authority, Milli, Name, SettingError};

use super::Reader;
use super::fields::{Field, Fields};
use crate::source::builtin;
use crate::source::document::Value;
use crate::source::report::Fault;
use crate::source::shape::{IDENTITY, Keyed, UNKNOWN};
use crate::source::spelling::Difference;
use crate::source::spelling::same_spelling;
use crate::source::write::default_summons;

impl Reader {
    /// The actors that are there on tick 0.
    pub(super) fn actor_list(&mut self, list: Option<Field<'_>>, authority: Authority) -> Vec<ActorSpec> {
        let actors = self.list(list, |reader, item| {
            let fields = reader.fields(item.node, "an actor", &[IDENTITY, ActorSpec::KEYS])?;
            if authority != Authority::Trace {
                reader.refuse_unknowns(&fields);
            }
            let name = reader.value(fields.get("name"), Field::name);
            if let Some((name, field)) = name.zip(fields.get("name")) {
                let twin = reader
                    .actors
                    .is_defined(name)
                    .then(|| Fault::new(field.span(), format!("duplicate actor name `{name}`")));
                match (reader.actor_lookalikes.note(name, field.span()), twin) {
                    (Some((fault, Difference::CaseOrSpaces)), _) | (_, Some(fault)) => {
                        reader.report.error(fault.help("rename one of them"));
                    }
                    // Release 1 accepts these.
                    (Some((fault, Difference::Typing)), None) => {
                        reader.report.warn(fault.help("they are two actors"));
                    }
                    (None, None) => {}
                }
            }
            let name = name.map_or_else(|| UNKNOWN.into(), |name| reader.actors.define(name));
            let place = fields.get("master").unwrap_or(item).span();
            Some((reader.actor(&fields, ActorSpec::new(name, UNKNOWN)), place))
        });
        self.check_masters(&actors);
        actors.into_iter().map(|(actor, _)| actor).collect()
    }

    /// A fight can reject a `spawn` command that leaves these unknown, but cannot start from such an actor.
    fn refuse_unknowns(&mut self, fields: &Fields<'_>) {
        unknowns(fields, "must be known for this actor").for_each(|fault| self.report.error(fault));
    }

    /// The actor of a `spawn` command.
    pub(in crate::source) fn newcomer(&mut self, fields: &Fields<'_>) -> ActorSpec {
        let name = self.spawned_name(fields);
        unknowns(fields, "is unknown, so this `spawn` is rejected").for_each(|fault| self.report.warn(fault));
        self.actor(fields, ActorSpec::new(name, UNKNOWN))
    }

    /// The actor of a `spawn` effect.
    pub(super) fn summons(&mut self, fields: &Fields<'_>) -> ActorSpec {
        let name = self.spawned_name(fields);
        self.refuse_unknowns(fields);
        self.actors.allow_numbers(&name);
        self.actor(fields, default_summons(&name))
    }

    /// The name of an actor who spawns, perhaps not for the first time.
    fn spawned_name(&mut self, fields: &Fields<'_>) -> Name {
        let Some(name) = self.value(fields.written("actor"), Field::name) else { return UNKNOWN.into() };
        if let Some((fault, _)) = self.actor_lookalikes.note(name, fields.span) {
            self.report.warn(fault.help("they are two actors"));
        }
        self.actors.define(name)
    }

    /// `spec`, with the values that `fields` give.
    fn actor(&mut self, fields: &Fields<'_>, mut spec: ActorSpec) -> ActorSpec {
        // Only a summons starts with no team.
        let is_summons = spec.team.is_none();
        if let Some(team) = fields.get("team") {
            spec.team = self.team(team);
        }
        spec.read_keys(self, fields);
        self.check_master(fields, &spec, is_summons);
        if spec.skills.is_empty() && spec.tree.as_ref().is_some_and(|tree| !self.library.defines(tree)) {
            builtin::equip(&mut spec);
            for skill in &spec.skills {
                self.skills.mention(skill, fields.span);
            }
        }
        spec
    }

    /// A team's name, unless it is unknown. A team that is really called `?` is written `{ name = "?" }`.
    fn team(&mut self, field: Field<'_>) -> Option<Name> {
        let spelled_out = field.node.get("name").map(|node| Field { node, ..field });
        let team = self.sound(spelled_out.unwrap_or(field).name())?;
        let team = Name::from(Some(team).filter(|&team| team != UNKNOWN || spelled_out.is_some())?);
        if let Some((fault, _)) = self.team_lookalikes.note(&team, field.span()) {
            self.report.warn(fault.help("they are two teams, and so are hostile"));
        }
        self.teams.note(&team, field.span());
        Some(self.teams.shared(team))
    }

    /// The key of a `set`.
    pub(in crate::source) fn blackboard_key(&mut self, field: Field<'_>) -> Option<Name> {
        let key = Name::from(self.sound(field.name())?);
        if Blackboard::BUILT_IN.contains(&key.as_str()) {
            return self.report.fail(field.expected("a key that aggro does not fill itself"));
        }
        self.keys.written.note(&key, field.span());
        Some(key)
    }

    pub(in crate::source) fn selector(&mut self, field: Field<'_>) -> Option<Name> {
        let text = self.value(Some(field), Field::text).filter(|text| !text.is_empty())?;
        let exact = self.selectors.iter().find(|name| *name == text);
        let found = exact.or_else(|| self.selectors.iter().find(|name| same_spelling(name, text))).cloned();
        if found.is_none() {
            self.report.unknown(field.span(), "selector", text, self.selectors.iter().map(Name::as_str));
        }
        found
    }

    /// A tree's name; the main tree of the file that it names; or one of a file's, as `FILE#ID`.
    pub(in crate::source) fn tree_name(&mut self, field: Field<'_>) -> Option<Name> {
        let text = self.value(Some(field), Field::text).filter(|text| !text.is_empty())?;
        let is_file = |path: &str| path.to_ascii_lowercase().ends_with(".xml");
        let in_file = text.rsplit_once('#').filter(|(path, _)| is_file(path));
        let (path, id) = in_file.map_or((text, None), |(path, id)| (path, Some(id)));
        if is_file(path) && !self.library.defines(text) && !self.trees.is_defined(text) {
            let main = self.library.add_main_of(path, field.span(), &mut self.report)?;
            return Some(self.trees.mention(id.unwrap_or(&main), field.span()));
        }
        Some(self.trees.mention(text, field.span()))
    }

    pub(in crate::source) fn skill_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.value(Some(field), Field::name).map(|name| self.skills.mention(name, field.span()))
    }

    pub(super) fn actor_name(&mut self, field: Field<'_>) -> Option<Name> {
        self.value(Some(field), Field::name).map(|name| self.actors.mention(name, field.span()))
    }

    /// Gives `set` each key of a table of settings, and the text of its value.
    pub(in crate::source) fn settings(
        &mut self,
        table: Option<Field<'_>>,
        keys: &'static [(&'static str, &'static str)],
        mut set: impl FnMut(&str, &str) -> Result<(), SettingError>,
    ) {
        let keys = keys.iter().map(|&(key, _)| key);
        let Some(fields) = table.and_then(|table| self.matched(table.node, "settings", &keys)) else {
            return;
        };
        for field in fields.iter() {
            let text = match &field.node.value {
                Value::Null => "none".into(),
                Value::Bool(flag) => flag.to_string().into(),
                _ => field.digits().unwrap_or_default(),
            };
            match set(field.key, &text) {
                Ok(())
                    if ["reach", "forget_distance"].contains(&field.key)
                        && text.parse() == Ok(Milli::ZERO) =>
                {
                    let way_out = if field.key == "reach" { r#""none""# } else { "a large number" };
                    let fault = field.fault("is 0, so only an enemy on the very same spot can be a target");
                    self.report.warn(fault.help(format!("for no limit, write {way_out}")));
                }
                Ok(()) => {}
                Err(SettingError::Expected(what)) => self.report.error(field.bad_number(what)),
                Err(error) => self.report.error(field.fault(format_args!("cannot be set: {error}"))),
            }
        }
    }
}

/// A fault for each of an actor's team, hit points and position that is `?`.
fn unknowns(fields: &Fields<'_>, complaint: &str) -> impl Iterator<Item = Fault> {
    let given = ["team", "hp", "position"].into_iter().filter_map(|key| fields.get(key));
    given.filter(|field| field.node.spelled() == Some(UNKNOWN)).map(move |field| match field.key {
        "team" => field.fault(complaint).help(r#"for a team that is called ?, write team = { name = "?" }"#),
        _ => field.fault(complaint),
    })
}
