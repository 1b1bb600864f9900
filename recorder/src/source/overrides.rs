//! Changes that are laid over a scenario or a setup: configs, `--set` and `--seed`.

use std::path::PathBuf;

use aggro_core::{Extensions, Milli, Name, Setup};

use super::document::{self, Entry, Layer, Node, Value};
use super::limits::MAX_NESTING;
use super::patch::{Patch, open_config};
use super::read::Reader;
use super::report::{Fault, Opened, Report, Source, Span};
use super::{Encoding, Problem, SourceError, write};

/// Changes to a scenario or a setup. Configs apply first, then each `set`, then the seed.
/// All of them win over the scenario, as that does over the `config` that it names.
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
    pub(super) has_own_ai: bool,
    pub(crate) encoding: Option<Encoding>,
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

    /// Names the encoding of each scenario, config, tree and trace that is not UTF-8 or UTF-16.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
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

    /// Says that the user's own AI will decide. An expectation may then name nodes that no tree here has,
    /// and the scenario may declare the rules that only such an AI has.
    #[must_use]
    #[doc(hidden)]
    pub fn own_ai(self) -> Self {
        Self { has_own_ai: true, ..self }
    }

    /// Changes a setup, and gives any warnings. A tree that is read replaces one of its name.
    pub fn apply(&self, setup: &mut Setup) -> Result<Vec<Problem>, SourceError> {
        self.apply_with(setup, &[], |_, _| {})
    }

    /// The same, but `prepare` first sees each table of changes, and must take any of `more_keys` out.
    pub(super) fn apply_with(
        &self,
        setup: &mut Setup,
        more_keys: &[&str],
        mut prepare: impl FnMut(&mut Node<'_>, &mut Report),
    ) -> Result<Vec<Problem>, SourceError> {
        let mut report = self.report();
        let texts = self.open(&mut report);
        let mut root = Node::from(Value::Table(write::setup(setup)));
        for mut patch in texts.patches(more_keys, &mut report) {
            prepare(patch.table(), &mut report);
            patch.lay(Layer::Over, &mut root, &mut report);
        }
        let mut reader = Reader::new(report, self);
        let changed = reader.changed_setup(&root, setup);
        let (mut changed, warnings) = reader.report.finish(changed)?;
        // These cannot be changed.
        (changed.rules.declared, changed.start) = (setup.rules.declared.take(), setup.start.take());
        *setup = changed;
        Ok(warnings)
    }

    /// An empty report, which opens files in this encoding.
    pub(super) fn report(&self) -> Report {
        let mut report = Report::default();
        report.encoding = self.encoding;
        report
    }

    pub(super) fn open(&self, report: &mut Report) -> Texts {
        let mut open = |config: &Config| match config {
            Config::File(path) => open_config(path, Span::default(), report),
            Config::Text(text) => report.decode(Source::new("config", ""), text.as_bytes()),
        };
        let configs = self.configs.iter().filter_map(&mut open).collect();
        let assignments = self.assignments.iter().filter_map(|text| Assignment::open(text, report)).collect();
        Texts { configs, assignments }
    }
}

/// The texts of some [`Overrides`], which documents borrow from.
pub(super) struct Texts {
    configs: Vec<Opened>,
    assignments: Vec<Assignment>,
}

impl Texts {
    /// How many of the [`patches`](Self::patches) are configs. They come first.
    pub(super) fn config_count(&self) -> usize {
        self.configs.len()
    }

    /// Those that can be parsed, in the order in which they apply.
    pub(super) fn patches(&self, more_keys: &[&str], report: &mut Report) -> Vec<Patch<'_>> {
        let mut patches: Vec<_> =
            self.configs.iter().filter_map(|file| Patch::parse(file, more_keys, report)).collect();
        patches.extend(self.assignments.iter().filter_map(|it| it.table(report)).map(Patch::new));
        patches
    }
}

/// One `KEY=VALUE`.
struct Assignment {
    keys: Vec<Opened>,
    value: Opened,
}

impl Assignment {
    fn open(text: &str, report: &mut Report) -> Option<Self> {
        let whole = report.add(Source::assignment(text)).span;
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
    fn table(&self, report: &mut Report) -> Option<Node<'_>> {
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
