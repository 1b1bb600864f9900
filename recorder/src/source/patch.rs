//! A config or a `--set` as a document, and how it joins a scenario's.

use std::path::Path;

use aggro_core::{AiSettings, ThreatSettings};

use super::document::{self, Entry, Layer, Node, Value};
use super::limits::{MAX_AURAS, MAX_SKILLS};
use super::report::{Fault, Opened, Report, Span};
use super::spelling::{did_you_mean, same_spelling};
use super::{builtin, shape, write};

/// A table of changes, in a scenario's shape.
pub(super) struct Patch<'a>(Node<'a>);

impl<'a> Patch<'a> {
    pub(super) fn new(mut table: Node<'a>) -> Self {
        if let Value::Table(changes) = &mut table.value {
            put_settings_in_their_tables(changes);
        }
        Self(table)
    }

    pub(super) fn table(&mut self) -> &mut Node<'a> {
        &mut self.0
    }

    /// Parses a config. `more_keys` are ours too, beside those of a scenario.
    pub(super) fn parse(file: &'a Opened, more_keys: &[&str], report: &mut Report) -> Option<Self> {
        let mut config = document::parse(file, report)?;
        let Value::Table(sections) = &mut config.value else {
            return report.fail(Fault::new(config.span, "a config is a table of settings"));
        };
        let is_more = |section: &mut Entry<'_>| more_keys.iter().any(|key| same_spelling(key, &section.key));
        let more: Vec<_> = sections.extract_if(.., is_more).collect();
        leave_out_other_sections(sections, report);
        sections.extend(more);
        Some(Self::new(config))
    }

    pub(super) fn lay(self, layer: Layer, root: &mut Node<'a>, report: &mut Report) {
        let (Self(mut patch), Value::Table(entries)) = (self, &mut root.value) else { return };
        if layer == Layer::Under {
            // A serializer writes `null` for what is left out.
            entries.retain(|entry| !matches!(entry.node.value, Value::Null));
            if let Some(path) = patch.get("config").filter(|path| !path.is_null()) {
                let fault = Fault::new(path.span, "a scenario's config cannot name another");
                report.error(fault.help("put the settings of both in one file"));
            }
        }
        patch_spawns(root, &mut patch, layer, report);
        complete_skills(root, &mut patch, layer, report);
        warn_of_lookalikes(root, &patch, report);
        document::merge(root, patch, layer, report);
    }
}

pub(super) fn open_config(path: &Path, named_at: Span, report: &mut Report) -> Option<Opened> {
    let file = report.open(path, named_at)?;
    if file.text().trim().is_empty() {
        report.fail(Fault::new(file.span, "the config is empty"))
    } else {
        Some(file)
    }
}

/// The file that a scenario's `config` will name, once `patches` lie over it.
pub(super) fn open_named_config(
    root: &Node<'_>,
    patches: &[Patch<'_>],
    report: &mut Report,
) -> Option<Opened> {
    let mut last_first = patches.iter().rev().map(|patch| &patch.0).chain([root]);
    let named = last_first.find_map(|table| table.get("config"))?;
    match named.spelled() {
        Some("") => None,
        Some(path) => open_config(&report.path_at(path, named.span), named.span, report),
        None if named.is_null() => None,
        None => {
            let message = format!("`config` is {}; expected the path of one file", named.described());
            report.fail(Fault::new(named.span, message))
        }
    }
}

/// A game's one config also has keys for its other systems. One that looks like a slip for ours
/// stays, to be reported, and so do all of them if none is ours.
fn leave_out_other_sections(sections: &mut Vec<Entry<'_>>, report: &mut Report) {
    // `config` is no section, and `AudioConfig` is no slip for it.
    let ours = || shape::SCENARIO.iter().map(|key| key.name).filter(|&key| key != "config");
    if !sections.iter().any(|section| ours().any(|key| same_spelling(key, &section.key))) {
        return;
    }
    let bare = || {
        ThreatSettings::KEYS.iter().chain(AiSettings::KEYS).map(|&(key, _)| key).chain(["config", "comment"])
    };
    let is_foreign = |section: &mut Entry<'_>| {
        let may_be_bare = || {
            section.node.is_null()
                || section.key.starts_with("//")
                || did_you_mean(&section.key, bare()).is_some()
        };
        // Games have sections such as `pickups` and `areas`, so these keys must be spelled right.
        let is_meant =
            |key: &str| same_spelling(key, &section.key) || !["auras", "picks", "allies"].contains(&key);
        did_you_mean(&section.key, ours().filter(|key| is_meant(key))).is_none()
            && (matches!(section.node.value, Value::Table(_)) || !may_be_bare())
    };
    for section in sections.extract_if(.., is_foreign) {
        report.warn(Fault::new(
            section.key_span,
            format!("`{}` is no key of aggro's, and is left out", section.key),
        ));
    }
}

/// Moves a bare `switch_threshold` into `threat`, and a bare `interval` into `ai`.
fn put_settings_in_their_tables(changes: &mut Vec<Entry<'_>>) {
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
}

/// Applies the changes to `actors.NAME` to each command and effect that spawns that actor, and
/// takes out of `patch` those for an actor who only spawns.
fn patch_spawns<'a>(root: &mut Node<'a>, patch: &mut Node<'a>, layer: Layer, report: &mut Report) {
    let Some(Value::Table(changes)) = patch.get_mut("actors").map(|actors| &mut actors.value) else { return };
    let spells = |node: &Node<'_>, key, word: &str| node.get(key).and_then(Node::spelled) == Some(word);
    changes.retain(|change| {
        let mut spawns = false;
        let mut patch_list = |list: Option<&mut Node<'a>>| {
            for item in list.map_or(&mut [][..], Node::items_mut) {
                if spells(item, "do", "spawn") && spells(item, "actor", &change.key) {
                    document::merge(item, change.node.clone(), layer, report);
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
    let nobody = Value::Table(vec![Entry::new("actors", Value::List(Vec::new()))]);
    document::merge(root, nobody.into(), Layer::Under, report);
}

/// Warns of an aura or a pick that `patch` adds, if its name looks like a slip for one that is there.
fn warn_of_lookalikes(root: &Node<'_>, patch: &Node<'_>, report: &mut Report) {
    for table in ["auras", "picks"] {
        let [there, changes] =
            [root.get(table), patch.get(table)].map(|it| it.map_or(&[][..], Node::entries));
        let is_in = |entries: &[Entry<'_>], key: &str| entries.iter().any(|entry| entry.key == key);
        for change in changes.iter().take(MAX_AURAS).filter(|change| !is_in(there, &change.key)) {
            let others = there.iter().take(MAX_AURAS).map(|entry| &*entry.key);
            if let Some(meant) = did_you_mean(&change.key, others).filter(|meant| !is_in(changes, meant)) {
                let fault = Fault::new(change.key_span, format!("this adds `{}` to `{table}`", change.key));
                report.warn(fault.help(format!("did you mean to change `{meant}`?")));
            }
        }
    }
}

/// Fills out each built-in skill that `patch` changes, so that it changes only what it names. Any
/// other new skill that is laid over a scenario must have effects: without them it is more likely a slip.
fn complete_skills<'a>(root: &Node<'a>, patch: &mut Node<'a>, layer: Layer, report: &mut Report) {
    let Some(Value::Table(changes)) = patch.get_mut("skills").map(|skills| &mut skills.value) else { return };
    let defined = root.get("skills");
    let is_new = |change: &&mut Entry<'_>| defined.is_none_or(|skills| skills.get(&change.key).is_none());
    for change in changes.iter_mut().take(MAX_SKILLS).filter(is_new) {
        if let Some(skill) = builtin::skill(&change.key) {
            let changed = std::mem::replace(&mut change.node, Value::Table(write::skill(skill)).into());
            document::merge(&mut change.node, changed, Layer::Over, report);
        } else if layer == Layer::Over && change.node.get("effects").is_none() {
            let own = defined.map_or(&[][..], Node::entries).iter().map(|entry| &*entry.key);
            let built_in = builtin::skills().iter().map(|skill| skill.name.as_str());
            report.unknown(change.key_span, "skill", &change.key, own.chain(built_in));
        }
    }
}
