//! What can run as it is written, but is almost surely not what was meant. Each gets a warning.

use std::collections::BTreeMap;

use aggro_core::tree::{NodeKind, Task};
use aggro_core::world::Blackboard;
use aggro_core::{Action, ActorSpec, Aim, Name, Setup, Skill, ThreatSettings};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Field, Reader};
use crate::source::Scheduled;
use crate::source::document::Value;
use crate::source::report::{Fault, Report, Span};
use crate::source::shape::Keyed;
use crate::source::spelling::{look, same_spelling, slip_for};
use crate::source::tree::Mention;

/// The names of one kind that need no definition, such as teams. So only a near twin shows a slip.
#[derive(Debug, Default)]
pub(super) struct Uses {
    /// How often each is used, and where first.
    by_name: BTreeMap<Name, (usize, Span)>,
}

impl Uses {
    /// Each name is compared with every other, so the search stops at this many.
    const MOST: usize = 200;

    pub(super) fn note(&mut self, name: &Name, span: Span) {
        if !self.is_full() {
            self.by_name.entry(name.clone()).or_insert((0, span)).0 += 1;
        }
    }

    /// The copy of `name` that was noted first. Every hit compares two teams, and shared names compare quickest.
    pub(super) fn shared(&self, name: Name) -> Name {
        self.by_name.get_key_value(&name).map_or(name, |(first, _)| first.clone())
    }

    fn is_full(&self) -> bool {
        self.by_name.len() > Self::MOST
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_name.keys().map(Name::as_str)
    }

    fn has(&self, name: &Name) -> bool {
        self.by_name.contains_key(name)
    }
}

/// The blackboard keys of a scenario.
#[derive(Debug, Default)]
pub(in crate::source) struct Keys {
    read: Uses,
    pub(super) written: Uses,
}

impl Keys {
    pub(in crate::source) fn note(&mut self, mention: &Mention, span: Span) {
        match mention {
            Mention::ReadKey(key) => self.read.note(key, span),
            Mention::WrittenKey(key) => self.written.note(key, span),
            _ => {}
        }
    }

    /// Warns of a key that is only written or only read, if another key or a setting was probably meant.
    pub(in crate::source) fn check(&self, report: &mut Report) {
        let Self { read, written } = self;
        if read.is_full() || written.is_full() {
            return;
        }
        let is_built_in = |key: &Name| Blackboard::BUILT_IN.contains(&key.as_str());
        let mut paired = FxHashSet::default();
        for (key, &(_, span)) in written.by_name.iter().filter(|(key, _)| !read.has(key)) {
            let mut properties = ActorSpec::KEYS.iter().map(|key| key.name).chain(["team"]);
            let mut settings = ThreatSettings::KEYS.iter().map(|&(setting, _)| setting);
            let help = if let Some(meant) = slip_for(key, read.names()) {
                paired.insert(meant);
                format!("a tree reads `{meant}`; did you mean that?")
            } else if let Some(property) = properties.find(|property| same_spelling(property, key)) {
                format!("`set` writes only on the blackboard; {}", way_to_change(property))
            } else if let Some(setting) = settings.find(|setting| same_spelling(setting, key)) {
                format!("`set` writes only on the blackboard; `{setting}` is a setting under [threat]")
            } else {
                continue;
            };
            report.warn(
                Fault::new(span, format!("no tree reads the key `{key}`, so this changes nothing"))
                    .help(help),
            );
        }
        for (key, &(_, span)) in &read.by_name {
            let is_lonely = !written.has(key) && !is_built_in(key) && !paired.contains(key.as_str());
            // A game's condition `IsDead` reads a key that the game sets, and is no slip for `is_dead`.
            let built_in = Blackboard::BUILT_IN
                .into_iter()
                .filter(|ours| !(same_spelling(ours, key) && key.starts_with(char::is_uppercase)));
            if let Some(meant) = slip_for(key, written.names().chain(built_in)).filter(|_| is_lonely) {
                let fault = Fault::new(span, format!("nothing here sets the key `{key}`"));
                report.warn(fault.help(format!("did you mean `{meant}`?")));
            }
        }
    }
}

impl Reader {
    /// Warns of a team of one whose name is nearly that of a larger or an earlier team, and of a team
    /// of none whose name is nearly that of any.
    pub(super) fn check_teams(&mut self) {
        for (team, &(_, span)) in self.named_teams.by_name.iter().filter(|(team, _)| !self.teams.has(team)) {
            if let Some(meant) = slip_for(team, self.teams.names()).filter(|_| !self.teams.is_full()) {
                let fault = Fault::new(span, format!("no actor is of the team `{team}`"));
                self.report.warn(fault.help(format!("did you mean `{meant}`?")));
            }
        }
        let teams = &self.teams.by_name;
        for (team, &(_, span)) in teams.iter().filter(|(_, uses)| uses.0 == 1 && !self.teams.is_full()) {
            let others = teams.iter().filter(|&(_, &(count, first))| count > 1 || first < span);
            // Names that differ only in letter case have a warning of their own.
            let others = others.map(|(other, _)| other.as_str()).filter(|other| look(other) != look(team));
            if let Some(meant) = slip_for(team, others) {
                let fault = Fault::new(span, format!("`{team}` is a team of one, apart from `{meant}`"));
                self.report.warn(fault.help(format!("did you mean `{meant}`?")));
            }
        }
    }

    /// Warns of commands and effects that change threat on a table that cannot exist.
    pub(super) fn check_tables(
        &mut self,
        scheduled: &[(Scheduled, Span)],
        setup: &Setup,
        skills: Option<Field<'_>>,
    ) {
        let effects = setup.skills.iter().flat_map(|skill| &skill.effects).map(|effect| &effect.action);
        let actions = scheduled.iter().map(|(entry, _)| &entry.command.action).chain(effects);
        let spawned =
            actions.filter_map(|action| if let Action::Spawn(spec) = action { Some(&**spec) } else { None });
        let actors: Vec<_> = setup.actors.iter().chain(spawned).collect();

        let mut owns: FxHashMap<&Name, bool> = FxHashMap::default();
        actors.iter().for_each(|spec| *owns.entry(&spec.name).or_default() |= has_table(spec));
        for (Scheduled { command, .. }, span) in
            scheduled.iter().filter(|it| needs_a_table(&it.0.command.action))
        {
            if let Some(target) = command.targets.names().iter().find(|name| owns.get(name) == Some(&false)) {
                let fault = Fault::new(*span, format!("{target} has no threat table, so this does nothing"));
                self.report
                    .warn(fault.help("`target` is the table's owner, and `actor` is whose threat changes"));
            }
        }

        let owning_teams: FxHashSet<_> =
            actors.iter().filter(|spec| has_table(spec)).flat_map(|spec| &spec.team).collect();
        // With owners on two teams, every caster has an enemy with a table.
        if owning_teams.len() < 2 {
            let others =
                actors.iter().filter(|spec| spec.team.as_ref().is_some_and(|it| !owning_teams.contains(it)));
            // An actor of another team has no tree, so it casts only the skills that it lists.
            let cast_on_owners: FxHashSet<_> = others.flat_map(|spec| &spec.skills).collect();
            let by_trees =
                setup.trees.iter().flat_map(|tree| tree.nodes()).filter_map(|node| match node.kind() {
                    NodeKind::Task(Task::Cast { skill, .. }) => Some(skill),
                    _ => None,
                });
            let cast: FxHashSet<_> = actors.iter().flat_map(|spec| &spec.skills).chain(by_trees).collect();
            for skill in
                setup.skills.iter().filter(|it| cast.contains(&it.name) && !cast_on_owners.contains(&it.name))
            {
                self.check_effects(skill, skills);
            }
        }
    }

    /// Warns of the effects of a skill that is only cast on actors with no table.
    fn check_effects(&mut self, skill: &Skill, skills: Option<Field<'_>>) {
        for (place, effect) in skill.effects.iter().enumerate() {
            if needs_a_table(&effect.action) && effect.aim == Aim::CastTarget && !effect.by_target {
                let written = skills.and_then(|skills| skills.node.get(&skill.name)?.get("effects"));
                let span = written.map_or_else(Span::default, |effects| match &effects.value {
                    Value::List(items) => items.get(place).unwrap_or(effects).span,
                    _ => effects.span,
                });
                let message = "this effect can do nothing: it changes the caster's threat on its target's table, \
                    and no enemy of the caster has a table";
                let help = r#"to change the target's threat on the caster's table, add by = "target""#;
                self.report.warn(Fault::new(span, message).help(help));
            }
        }
    }
}

fn has_table(spec: &ActorSpec) -> bool {
    spec.selector.is_some() || spec.tree.is_some()
}

fn needs_a_table(action: &Action) -> bool {
    matches!(action, Action::Threat { .. } | Action::ScaleThreat { .. })
}

/// How to change one of an actor's own keys.
fn way_to_change(property: &str) -> String {
    match property {
        "threat_factor" | "team" => {
            format!("to change `{property}` in mid-fight, give the actor an aura that has it")
        }
        "hp" => r#"to change hit points, write do = "set_hp""#.to_owned(),
        "position" => r#"to move the actor, write do = "place""#.to_owned(),
        "threat" => r#"to change threat, write do = "threat""#.to_owned(),
        _ => format!("`{property}` is a key of the actor, where it is listed or spawned"),
    }
}
