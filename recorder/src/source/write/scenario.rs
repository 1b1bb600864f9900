//! A setup and its commands as a TOML scenario.

use std::collections::BTreeSet;
use std::io::{self, Write};

use aggro_core::{Action, Aim, Command, Name, Seconds, Setup, Tick};
use rustc_hash::FxHashSet;

use super::{command, list, name, number, setup};
use crate::archive::Archive;
use crate::source::document::{Entry, TomlKey, Value};
use crate::source::tree_to_xml;

/// Writes a scenario that records to the same events as the fight that it is given, as it goes.
///
/// ```
/// use aggro_core::{Action, ActorSpec, Command, Setup, Tick};
/// use aggro_recorder::source::{Scenario, ScenarioWriter};
///
/// let mut setup = Setup::default();
/// setup.actors.push(ActorSpec::new("Tank", "party"));
///
/// let mut writer = ScenarioWriter::new(Vec::new(), &setup)?;
/// writer.command(Tick(30), &Command::new("Tank", Action::Kill))?;
/// let text = String::from_utf8(writer.finish(Tick(40))?)?;
///
/// assert!(text.contains(r#"{ at = 1.5, actor = "Tank", do = "kill" }"#));
/// assert_eq!(Scenario::parse(&text)?.setup(), &setup);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ScenarioWriter<W> {
    out: W,
    setup: Setup,
    /// The picks and the actors that have spawned. Those that have despawned since are kept apart, in less room.
    actors: FxHashSet<Name>,
    despawned: Archive<()>,
    /// The names that have been used for none.
    absent: BTreeSet<Name>,
}

impl<W: Write> ScenarioWriter<W> {
    /// Writes all that comes before the commands.
    pub fn new(mut out: W, fight: &Setup) -> io::Result<Self> {
        for entry in setup(fight).iter().filter(|entry| !matches!(entry.node.value, Value::Table(_))) {
            write_entry(&mut out, entry)?;
        }
        if !fight.trees.is_empty() {
            let files: Vec<_> = fight.trees.iter().map(|tree| tree_to_xml(tree, &fight.trees)).collect();
            writeln!(out, "trees = ['''\n{}''']", files.join("''', '''\n"))?;
        }
        writeln!(out, "commands = [")?;

        let picks = fight.rules.picks.iter().map(|pick| format!("@{}", pick.name).into());
        let actors = fight.actors.iter().map(|actor| actor.name.clone()).chain(picks).collect();
        let mut writer = Self {
            out,
            setup: fight.clone(),
            actors,
            despawned: Archive::default(),
            absent: BTreeSet::new(),
        };
        writer.absent.extend(fight.actors.iter().filter_map(|actor| actor.master.clone()));
        let of_picks = fight.rules.picks.iter().flat_map(|pick| pick.has_aura.iter().chain(&pick.lacks_aura));
        of_picks.for_each(|aura| writer.note_aura(aura));
        for effect in fight.skills.iter().flat_map(|skill| &skill.effects) {
            writer.note(
                &effect.action,
                if let Aim::Fixed(targets) = &effect.aim { targets.names() } else { &[] },
            );
        }
        writer.absent.extend(crate::source::tree::named_by_trees(fight));
        Ok(writer)
    }

    /// Writes the next command.
    pub fn command(&mut self, tick: Tick, given: &Command) -> io::Result<()> {
        self.timed_command(vec![Entry::new("at", number(self.setup.rules.tick_rate.time_of(tick)))], given)
    }

    pub(super) fn timed_command(&mut self, times: Vec<Entry<'static>>, given: &Command) -> io::Result<()> {
        self.note(&given.action, given.actor.iter().chain(given.targets.names()));
        if let Some(name) = given.actor.as_ref().filter(|_| given.action == Action::Despawn)
            && self.actors.remove(name)
        {
            self.despawned.put(&[name], &());
        }
        writeln!(self.out, "  {},", Value::Table(times.into_iter().chain(command(given)).collect()))
    }

    /// Writes the rest, and gives back the output, which it does not flush.
    pub fn finish(self, last_tick: Tick) -> io::Result<W> {
        let duration = self.setup.rules.tick_rate.time_of(last_tick);
        self.finish_with(duration, Vec::new())
    }

    pub(super) fn finish_with(mut self, duration: Seconds, expected: Vec<Value<'_>>) -> io::Result<W> {
        writeln!(self.out, "]\nduration = {duration}")?;
        if !expected.is_empty() {
            write_entry(&mut self.out, &Entry::new("expect", list(expected)))?;
        }
        self.absent.retain(|name| !(self.actors.contains(name) || self.despawned.contains(name)));
        if !self.absent.is_empty() {
            writeln!(self.out, "absent = {}", list(self.absent.iter().map(name)))?;
        }
        for entry in setup(&self.setup) {
            if ["skills", "auras", "picks"].contains(&&*entry.key) {
                for named in entry.node.entries() {
                    let header = format!("{}.{}", entry.key, TomlKey(&named.key));
                    write_table(&mut self.out, &header, named.node.entries())?;
                }
            } else if let Value::Table(entries) = &entry.node.value {
                write_table(&mut self.out, &entry.key, entries)?;
            }
        }
        Ok(self.out)
    }

    fn note_aura(&mut self, aura: &Name) {
        self.absent.extend(self.setup.auras.iter().all(|it| it.name != *aura).then(|| aura.clone()));
    }

    /// Notes the names that nothing defines. The fight rejected their commands, and will again.
    fn note<'n>(&mut self, action: &Action, actors: impl IntoIterator<Item = &'n Name>) {
        let is_new_skill =
            |name: &&Name| **name != "attack" && self.setup.skills.iter().all(|it| it.name != **name);
        let is_new_tree = |name: &&Name| self.setup.trees.iter().all(|tree| tree.name() != *name);
        match action {
            Action::Spawn(spec) => {
                self.despawned.take(&spec.name);
                self.actors.insert(spec.name.clone());
                self.absent.extend(spec.master.clone().filter(|master| *master != "self"));
                self.absent.extend(spec.skills.iter().filter(is_new_skill).cloned());
                self.absent
                    .extend(spec.tree.iter().chain(&spec.off_screen_tree).filter(is_new_tree).cloned());
            }
            Action::Cast(skill) => self.absent.extend(Some(skill).filter(is_new_skill).cloned()),
            Action::Aura { aura, .. } | Action::Dispel { aura } => self.note_aura(aura),
            _ => {}
        }
        self.absent.extend(actors.into_iter().filter(|name| !self.actors.contains(name)).cloned());
    }
}

fn write_table(out: &mut impl Write, header: &str, entries: &[Entry<'_>]) -> io::Result<()> {
    writeln!(out, "\n[{header}]")?;
    entries.iter().try_for_each(|entry| write_entry(out, entry))
}

/// Writes a key and its value; a list of tables gets a line for each.
fn write_entry(out: &mut impl Write, entry: &Entry<'_>) -> io::Result<()> {
    match &entry.node.value {
        Value::List(items) if items.iter().any(|item| matches!(item.value, Value::Table(_))) => {
            writeln!(out, "{} = [", entry.key)?;
            items.iter().try_for_each(|item| writeln!(out, "  {},", item.value))?;
            writeln!(out, "]")
        }
        value => writeln!(out, "{} = {value}", entry.key),
    }
}
