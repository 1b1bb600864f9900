//! The top level of a scenario, and the checks that need all of it.

use aggro_core::tree::{NodeKind, Task};
use aggro_core::{
    Action, AiSettings, Authority, Name, Seconds, Setup, Skill, ThreatSettings, Tick, TickRate, World,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::fields::{Field, Fields};
use super::names::Names;
use crate::source::document::Node;
use crate::source::limits::{MAX_COMMANDS, MAX_DURATION, MAX_PROBLEMS, MAX_SKILLS};
use crate::source::report::{Fault, Span};
use crate::source::shape::SCENARIO;
use crate::source::spelling::suggestion;
use crate::source::tree::{Mention, WHOM_WORDS, check_in_game};
use crate::source::{Scenario, Scheduled, builtin};

impl Reader {
    /// A scenario, without its files and warnings, which the report has.
    pub(in crate::source) fn scenario(&mut self, root: &Node<'_>, title: &str) -> Option<Scenario> {
        let fields = self.fields(root, "a scenario", &[SCENARIO])?;
        let mut setup = Setup::default();
        setup.name = title.to_owned();
        let mut setup = self.setup(&fields, setup);
        let rate = setup.rules.tick_rate;

        let duration = self.value(fields.get("duration"), Field::time);
        if fields.get("duration").is_none() && !self.is_live && !fields.has_strays {
            let fault = Fault::new(root.span, "a scenario needs `duration`");
            self.report.error(
                fault.help("add `duration = 30`, in seconds; `aggro new` writes a scenario to start from"),
            );
        }
        let scheduled =
            self.list(fields.get("commands"), |reader, item| Some((reader.entry(item.node)?, item.span())));
        let latest = || {
            scheduled
                .iter()
                .map(|(entry, _)| entry.until.or(entry.dice.at_up_to).unwrap_or(entry.at))
                .max()
                .unwrap_or_default()
        };
        let end = duration.unwrap_or_else(|| latest().min(MAX_DURATION));
        let last_tick = rate.tick_at(end);
        self.check_count(&scheduled, end);
        self.check_lateness(&scheduled, rate, last_tick);
        let expectations =
            self.list(fields.get("expect"), |reader, item| reader.expectation(item.node, rate, last_tick));

        for name in self.list(fields.get("absent"), |reader, item| reader.value(Some(item), Field::name)) {
            for names in [&mut self.actors, &mut self.skills, &mut self.auras, &mut self.trees] {
                names.define(name);
            }
        }
        self.resolve(&mut setup);
        self.check_answers(&scheduled, &setup);
        self.check_casts(&scheduled, &setup);
        self.check_whom(&setup);
        self.check_teams();
        self.keys.check(&mut self.report);
        if !self.is_live {
            self.actors.check(&Vec::from_iter(self.picks.iter().map(String::as_str)), &mut self.report);
            self.check_tables(&scheduled, &setup, fields.get("skills"));
        }
        let scheduled = scheduled.into_iter().map(|(entry, _)| entry).collect();
        let scenario = Scenario {
            setup,
            duration,
            last_tick,
            scheduled,
            expectations,
            files: Vec::new(),
            warnings: Vec::new(),
        };
        scenario.with_start(root, &mut self.report)
    }

    /// The setup that `root` describes. It was written from `original`, less the trees, and patched.
    pub(in crate::source) fn changed_setup(&mut self, root: &Node<'_>, original: &Setup) -> Option<Setup> {
        let fields = self.fields(root, "a setup", &[SCENARIO])?;
        for field in ["duration", "commands", "expect", "absent", "config", "start"]
            .into_iter()
            .filter_map(|key| fields.get(key))
        {
            self.report.error(field.fault("cannot be changed here").help("only a scenario has it"));
        }
        self.allow_selectors_of(original);
        self.library.inherit(&original.trees);
        let mut setup = Setup::default();
        setup.rules.authority = original.rules.authority;
        let mut setup = self.setup(&fields, setup);
        self.resolve(&mut setup);
        Some(setup)
    }

    /// `setup`, with all that `fields` give but the trees, which wait in the library.
    fn setup(&mut self, fields: &Fields<'_>, mut setup: Setup) -> Setup {
        if let Some(name) = self.value(fields.get("name"), Field::text) {
            name.clone_into(&mut setup.name);
        }
        let seed = self.value(fields.get("seed"), Field::seed);
        setup.seed = self.seed.or(seed).unwrap_or_default();

        let rules = &mut setup.rules;
        let rate = self
            .value(fields.get("tick_rate"), |field| field.whole_in(1..=TickRate::MAX.per_second().into()));
        rules.tick_rate = rate.and_then(|rate| TickRate::new(rate as u32)).unwrap_or_default();
        let authorities = [Authority::Aggro, Authority::Game];
        let authority =
            self.value(fields.get("authority"), |field| field.word(&authorities, Authority::as_str));
        rules.authority = authority.unwrap_or(rules.authority);
        self.settings(fields.get("threat"), ThreatSettings::KEYS, |key, text| rules.threat.set(key, text));
        self.settings(fields.get("ai"), AiSettings::KEYS, |key, text| rules.ai.set(key, text));

        self.encounter(fields, &mut setup);
        self.list(fields.get("trees"), |reader, item| {
            let text = reader.value(Some(item), |item| {
                item.node.spelled().ok_or_else(|| item.expected("a path or XML"))
            })?;
            reader.library.add(text, item.span(), &mut reader.report);
            Some(())
        });
        setup.actors = self.actor_list(fields.get("actors"), setup.rules.authority);
        self.check_limit(fields.get("actors"), setup.actors.len(), World::MAX_ACTORS);
        let new_skill = |reader: &mut Self, name: &str| Skill::new(reader.skills.define(name));
        setup.skills = self.definitions(fields.get("skills"), "a skill", MAX_SKILLS, new_skill);
        setup
    }

    /// Builds the trees, adds what is built in and named, and checks every name but actors'.
    fn resolve(&mut self, setup: &mut Setup) {
        let wanted = |name: &Name| self.is_live || self.trees.is_used(name);
        for built in self.library.build(wanted, &mut self.report) {
            self.trees.define(&built.name);
            if self.trees.is_used(&built.name) || self.is_live {
                for (mention, span) in built.mentions {
                    match mention {
                        Mention::Skill(name) => _ = self.skills.mention(&name, span),
                        Mention::Actor(name) => self.named_by_trees.push((name, span)),
                        Mention::Aura(name) => _ = self.auras.mention(&name, span),
                        Mention::ReadKey(_) | Mention::WrittenKey(_) => self.keys.note(&mention, span),
                        Mention::Node(name) => _ = self.nodes.define(&name),
                    }
                }
            }
            setup.trees.extend(built.tree);
        }
        for skill in builtin::skills() {
            let is_wanted = self.is_live || self.skills.is_used(&skill.name);
            // The core adds `attack` by itself.
            if is_wanted && !self.skills.is_defined(&skill.name) && skill.name != "attack" {
                setup.skills.push(skill.clone());
            }
            self.skills.define(&skill.name);
        }
        self.skills.check(&[], &mut self.report);
        self.auras.check(&[], &mut self.report);
        // A tree that could not be read may well hold the names that seem to be missing.
        if self.library.is_whole() {
            let built_in: Vec<_> = builtin::trees().iter().map(|tree| tree.name().as_str()).collect();
            self.trees.check(&built_in, &mut self.report);
            if !self.has_own_ai {
                self.nodes.check(&[], &mut self.report);
            }
        }
    }

    /// Checks the actors that trees name. Unlike a command, a leaf could also have meant one of our words.
    fn check_whom(&mut self, setup: &Setup) {
        let mut unknown = Names::new("actor");
        for (name, span) in std::mem::take(&mut self.named_by_trees) {
            let is_master = name == "master" && self.has_pets;
            if self.actors.is_defined(&name) || setup.rules.pick(&name).is_some() || is_master {
                continue;
            }
            if self.is_live {
                check_in_game(&Mention::Actor(name), span, Some(setup), &mut self.report);
            } else {
                unknown.require(&name, span);
            }
        }
        let words = WHOM_WORDS.into_iter().chain(self.has_pets.then_some("master"));
        let known = self.actors.defined().chain(self.picks.iter().map(String::as_str)).chain(words);
        unknown.check(&Vec::from_iter(known), &mut self.report);
    }

    pub(super) fn check_limit(&mut self, field: Option<Field<'_>>, count: usize, limit: usize) {
        if let Some(field) = field.filter(|_| count > limit) {
            self.report.error(field.fault(format_args!("has {count} entries, past the limit of {limit}")));
        }
    }

    fn check_count(&mut self, scheduled: &[(Scheduled, Span)], end: Seconds) {
        let mut count = 0;
        for (entry, span) in scheduled {
            let stretch =
                entry.until.map_or(end, |until| until.min(end)).nanos().saturating_sub(entry.at.nanos());
            count += 1 + entry.every.map_or(0, |every| stretch / every.nanos());
            if count > MAX_COMMANDS {
                let message = format!("with its repeats, this passes the limit of {MAX_COMMANDS} commands");
                return self.report.error(Fault::new(*span, message).help("raise `every`, or lower `until`"));
            }
        }
    }

    fn check_lateness(&mut self, scheduled: &[(Scheduled, Span)], rate: TickRate, last_tick: Tick) {
        let mut late = scheduled.iter().filter(|(entry, _)| rate.tick_at(entry.at) > last_tick);
        if let Some((entry, span)) = late.next() {
            let (at, end) = (entry.at, rate.time_of(last_tick));
            let fault =
                Fault::new(*span, format!("this command at {at} s is after the fight's end at {end} s"));
            self.report.warn(fault.help(match late.count() {
                0 => "it never applies; raise `duration`".to_owned(),
                more => format!("it and {more} more never apply; raise `duration`"),
            }));
        }
    }

    /// Warns of a cast that will be rejected. An actor with a tree, or that spawns, may have more skills.
    fn check_casts(&mut self, scheduled: &[(Scheduled, Span)], setup: &Setup) {
        let mindless = setup.actors.iter().filter(|actor| actor.tree.is_none());
        let mut skills: FxHashMap<_, _> = mindless.map(|actor| (&actor.name, &actor.skills)).collect();
        for (Scheduled { command, .. }, span) in scheduled {
            match (&command.actor, &command.action) {
                (Some(actor), Action::Spawn(_)) => _ = skills.remove(actor),
                (Some(actor), Action::Cast(skill))
                    if skill != "attack" && skills.get(actor).is_some_and(|own| !own.contains(skill)) =>
                {
                    let fault =
                        Fault::new(*span, format!("{actor} does not list `{skill}`, so this is rejected"));
                    self.report.warn(fault.help(format!("give {actor} `skills = [\"{skill}\"]`")));
                }
                _ => {}
            }
        }
    }

    fn check_answers(&mut self, scheduled: &[(Scheduled, Span)], setup: &Setup) {
        let hosts = setup.trees.iter().flat_map(|tree| tree.nodes()).filter_map(|node| match node.kind() {
            NodeKind::Task(Task::Host(name)) => Some(name.as_str()),
            _ => None,
        });
        let known: FxHashSet<_> = hosts.clone().collect();
        let unanswerable = scheduled.iter().filter_map(|(entry, span)| match &entry.command.action {
            Action::Answer { leaf, .. } if !known.contains(leaf.as_str()) => Some((leaf, *span)),
            _ => None,
        });
        for (leaf, span) in unanswerable.take(MAX_PROBLEMS) {
            let fault = Fault::new(span, format!("no tree has a Host leaf called `{leaf}`"));
            self.report.warn(fault.help(suggestion(leaf, hosts.clone())));
        }
    }
}
