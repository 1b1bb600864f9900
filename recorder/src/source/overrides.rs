//! Changes that are laid over a scenario or a setup: configs, `--set` and `--seed`.

use std::path::PathBuf;

use aggro_core::{AiSettings, Extensions, Milli, Name, Setup, ThreatSettings};

use super::document::{self, Entry, Node, Value};
use super::limits::{MAX_NESTING, MAX_SKILLS};
use super::read::Reader;
use super::report::{Fault, Opened, Report, Source, Span};
use super::spelling::same_spelling;
use super::{Problem, SourceError, builtin, write};
use super::{did_you_mean, shape};

/// Changes to a scenario or a setup. Configs apply first, then each `set`, then the seed.
///
/// Nothing is read until they are applied, so their faults are shown with the scenario's.
///
/// ```
/// use aggro_core::{Milli, Setup};
/// use aggro_recorder::source::Overrides;
///
/// let mut setup = Setup::default();
/// Overrides::default().set("threat.switch_threshold=40").seed(7).apply(&mut setup)?;
/// assert_eq!((setup.rules.threat.switch_threshold, setup.seed), (Milli::whole(40), 7));
/// # Ok::<(), aggro_recorder::source::SourceError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    configs: Vec<Config>,
    assignments: Vec<String>,
    pub(super) seed: Option<u64>,
    pub(super) selectors: Vec<Name>,
    pub(super) is_live: bool,
}

#[derive(Clone, Debug)]
enum Config {
    File(PathBuf),
    Text(String),
}

impl Overrides {
    /// Adds a TOML or JSON file of settings, in any spelling.
    #[must_use]
    pub fn config_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.configs.push(Config::File(path.into()));
        self
    }

    /// Adds the text of such a file.
    #[must_use]
    pub fn config_text(mut self, text: impl Into<String>) -> Self {
        self.configs.push(Config::Text(text.into()));
        self
    }

    /// Adds `KEY=VALUE`, such as `actors.Tank.hp=900` or `actors.Guard.tree=trees/new.xml`.
    #[must_use]
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.assignments.push(assignment.into());
        self
    }

    /// Sets the seed of rolled amounts.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Lets actors name the selectors of these extensions.
    #[must_use]
    pub fn extensions(self, extensions: &Extensions) -> Self {
        Self { selectors: extensions.selector_names().cloned().collect(), ..self }
    }

    /// Says that more commands will come live. The scenario then needs no `duration`, may name
    /// actors that are yet to spawn, and has every built-in tree and skill for them.
    #[must_use]
    #[doc(hidden)]
    pub fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    /// Changes a setup, and gives any warnings. A tree that is read replaces one of its name.
    pub fn apply(&self, setup: &mut Setup) -> Result<Vec<Problem>, SourceError> {
        let mut report = Report::default();
        let patches = self.open(&mut report);
        let root = patches.apply(Some(Value::Table(write::setup(setup)).into()), &mut report);
        let mut reader = Reader::new(report, self);
        let changed = root.and_then(|root| reader.changed_setup(&root, setup));
        let (changed, warnings) = reader.report.finish(changed)?;
        *setup = changed;
        Ok(warnings)
    }

    pub(super) fn open(&self, report: &mut Report) -> Patches {
        let mut open = |config: &Config| match config {
            Config::File(path) => match report.open(path, Span::default())? {
                file if file.text().trim().is_empty() => {
                    report.fail(Fault::new(file.span, "the config is empty"))
                }
                file => Some(file),
            },
            Config::Text(text) => report.decode(Source::new("config", ""), text.as_bytes()),
        };
        let configs = self.configs.iter().filter_map(&mut open).collect();
        let assignments = self.assignments.iter().filter_map(|text| Assignment::open(text, report)).collect();
        Patches { configs, assignments }
    }
}

/// The texts of some [`Overrides`], which documents borrow from.
pub(super) struct Patches {
    configs: Vec<Opened>,
    assignments: Vec<Assignment>,
}

impl Patches {
    /// Lays them over `root`. With no root they are still parsed, for their faults.
    pub(super) fn apply<'a>(&'a self, mut root: Option<Node<'a>>, report: &mut Report) -> Option<Node<'a>> {
        let mut patches: Vec<_> =
            self.configs.iter().filter_map(|file| document::parse(file, report)).collect();
        patches.iter_mut().for_each(|config| leave_out_other_sections(config, report));
        patches.extend(self.assignments.iter().filter_map(|assignment| assignment.patch(report)));
        for patch in patches {
            let Value::Table(changes) = patch.value else {
                report.error(Fault::new(patch.span, "a config is a table of settings"));
                continue;
            };
            if let Some(root) = root.as_mut().filter(|root| matches!(root.value, Value::Table(_))) {
                let changes = with_settings_in_their_tables(changes);
                let mut patch = Node { value: Value::Table(changes), span: patch.span };
                patch_spawns(root, &mut patch, report);
                supply_skills(root, &patch, report);
                document::merge(root, patch, report);
            }
        }
        root
    }
}

/// A game's one config also has sections for its other systems. One that looks like a slip for ours
/// stays, to be reported, and so do all of them if none is ours.
fn leave_out_other_sections(config: &mut Node<'_>, report: &mut Report) {
    let Value::Table(sections) = &mut config.value else { return };
    let ours = || shape::SCENARIO.iter().map(|key| key.name);
    let is_ours = |section: &Entry<'_>| ours().any(|key| same_spelling(key, &section.key));
    if !sections.iter().any(is_ours) {
        return;
    }
    let is_foreign = |section: &mut Entry<'_>| {
        matches!(section.node.value, Value::Table(_))
            && !is_ours(section)
            && did_you_mean(&section.key, ours()).is_none()
    };
    for section in sections.extract_if(.., is_foreign) {
        report.warn(Fault::new(
            section.key_span,
            format!("`{}` is no section of aggro's, and is left out", section.key),
        ));
    }
}

/// Moves a bare `switch_threshold` into `threat`, and a bare `interval` into `ai`.
fn with_settings_in_their_tables(mut changes: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    for (table, keys) in [("threat", ThreatSettings::KEYS), ("ai", AiSettings::KEYS)] {
        let is_setting = |change: &mut Entry<'_>| keys.iter().any(|(key, _)| same_spelling(key, &change.key));
        let bare: Vec<_> = changes.extract_if(.., is_setting).collect();
        let written = changes.iter_mut().find(|change| same_spelling(table, &change.key));
        match (written.map(|change| &mut change.node.value), bare.first()) {
            (Some(Value::Table(settings)), _) => settings.extend(bare),
            (_, Some(first)) => {
                changes.push(Entry { key_span: first.key_span, ..Entry::new(table, Value::Table(bare)) });
            }
            (_, None) => {}
        }
    }
    changes
}

/// Applies the changes to `actors.NAME` to each command and effect that spawns that actor, and
/// takes out of `patch` those for an actor who only spawns.
fn patch_spawns<'a>(root: &mut Node<'a>, patch: &mut Node<'a>, report: &mut Report) {
    let Some(Value::Table(changes)) = patch.get_mut("actors").map(|actors| &mut actors.value) else { return };
    let spells = |node: &Node<'_>, key, word: &str| node.get(key).and_then(Node::spelled) == Some(word);
    changes.retain(|change| {
        let mut spawns = false;
        let mut patch_list = |list: Option<&mut Node<'a>>| {
            for item in list.map_or(&mut [][..], Node::items_mut) {
                if spells(item, "do", "spawn") && spells(item, "actor", &change.key) {
                    document::merge(item, change.node.clone(), report);
                    spawns = true;
                }
            }
        };
        patch_list(root.get_mut("commands"));
        if let Some(Value::Table(skills)) = root.get_mut("skills").map(|skills| &mut skills.value) {
            skills.iter_mut().for_each(|skill| patch_list(skill.node.get_mut("effects")));
        }
        let mut listed = root.get_mut("actors").map_or(&mut [][..], Node::items_mut).iter();
        !spawns || listed.any(|actor| spells(actor, "name", &change.key))
    });
    // With no list to pick from, a change would be read as an actor.
    if root.get("actors").is_none() {
        document::merge(
            root,
            Value::Table(vec![Entry::new("actors", Value::List(Vec::new()))]).into(),
            report,
        );
    }
}

/// Puts in the built-in skills that `patch` changes, so that it changes only what it names.
/// Any other new skill must have effects: without them it is more likely a slip.
fn supply_skills<'a>(root: &mut Node<'a>, patch: &Node<'a>, report: &mut Report) {
    let mut supplied = Vec::new();
    let defined = root.get("skills");
    for change in patch.get("skills").map_or(&[][..], Node::entries).iter().take(MAX_SKILLS) {
        if change.node.get("effects").is_some() && builtin::skill(&change.key).is_none()
            || defined.is_some_and(|skills| skills.get(&change.key).is_some())
        {
            continue;
        }
        match builtin::skill(&change.key) {
            Some(skill) => supplied.push(Entry::new(skill.name.as_str(), Value::Table(write::skill(skill)))),
            None => {
                let own = defined.map_or(&[][..], Node::entries).iter().map(|entry| &*entry.key);
                let built_in = builtin::skills().iter().map(|skill| skill.name.as_str());
                report.unknown(change.key_span, "skill", &change.key, own.chain(built_in));
            }
        }
    }
    if !supplied.is_empty() {
        document::merge(
            root,
            Value::Table(vec![Entry::new("skills", Value::Table(supplied))]).into(),
            report,
        );
    }
}

/// One `KEY=VALUE`.
struct Assignment {
    keys: Vec<Opened>,
    value: Opened,
}

impl Assignment {
    fn open(text: &str, report: &mut Report) -> Option<Self> {
        let whole = report.add(Source::new("--set", text)).span;
        let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
        for (at, c) in text.char_indices() {
            match (c, quote) {
                ('"' | '\'', None) if text[start..at].trim().is_empty() => quote = Some(c),
                (_, Some(open)) if c == open => quote = None,
                ('.' | '=', None) if parts.len() < MAX_NESTING => {
                    parts.push(report.at(whole.part(start..at))?);
                    start = at + 1;
                    if c == '=' {
                        start = text.len() - text[start..].trim_start().len();
                        return Some(Self { keys: parts, value: report.at(whole.part(start..text.len()))? });
                    }
                }
                _ => {}
            }
        }
        report.fail(Fault::new(whole, "expected KEY=VALUE").help("as in threat.switch_threshold=40"))
    }

    /// The value, under its keys. Text needs no quotes, since a shell would take them.
    fn patch(&self, report: &mut Report) -> Option<Node<'_>> {
        let (text, span) = (self.value.text().trim_end(), self.value.span);
        let value = match text.parse() {
            _ if text.starts_with(['[', '{', '"', '\'']) => {
                document::parse_toml_value(&self.value, report)?.value
            }
            Ok(flag) => Value::Bool(flag),
            Err(_) if text.parse::<Milli>().is_ok() => Value::Number(text.into()),
            Err(_) => Value::Text(text.into()),
        };
        Some(self.keys.iter().rfold(Node { value, span }, |node, key| {
            let (key, key_span) = (key.text().trim().trim_matches(['"', '\'']).into(), key.span);
            Node { value: Value::Table(vec![Entry { key, key_span, node }]), span: key_span }
        }))
    }
}
