//! One model for TOML and JSON, in which every key and value knows its place.

mod json;
mod merge;
mod print;
mod toml;

use std::borrow::Cow;

pub(super) use self::json::parse as parse_json;
pub(crate) use self::json::plain_json;
pub(super) use self::merge::{Layer, merge};
pub(super) use self::print::TomlKey;
pub(super) use self::toml::parse_value as parse_toml_value;
use super::file::BACKSLASH;
use super::report::{Fault, Opened, Report, Span};
use super::spelling::same_spelling;

/// The way out of `1,5`.
pub(crate) const DECIMAL_COMMA: &str =
    "a comma in a number is ambiguous: write decimals with a point (1.5), and thousands with nothing (1500)";

pub(crate) fn is_number_with_comma(text: &str) -> bool {
    text.contains(',') && text.trim().replace([',', '.'], "").parse::<f64>().is_ok()
}

/// A value and its place.
#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    pub(super) value: Value<'a>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    /// As it is spelled, which may be no number at all.
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// In file order. A key may be there twice.
    Table(Vec<Entry<'a>>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry<'a> {
    pub(super) key: Cow<'a, str>,
    pub(super) key_span: Span,
    pub(super) node: Node<'a>,
}

impl<'a> Entry<'a> {
    /// An entry that is in no file.
    pub(super) fn new(key: impl Into<Cow<'a, str>>, value: Value<'a>) -> Self {
        Self { key: key.into(), key_span: Span::default(), node: value.into() }
    }
}

impl<'a> From<Value<'a>> for Node<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, span: Span::default() }
    }
}

impl<'a> Node<'a> {
    /// The spelling of text or a number. A number may be quoted, and a name may be a number.
    pub(super) fn spelled(&self) -> Option<&str> {
        match &self.value {
            Value::Number(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A table's entries. Any other value has none.
    pub(super) fn entries(&self) -> &[Entry<'a>] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// A list's items. Any other value has none.
    pub(super) fn items_mut(&mut self) -> &mut [Self] {
        if let Value::List(items) = &mut self.value { items } else { &mut [] }
    }

    /// The value under any spelling of `key`.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.index_of(key).map(|index| &self.entries()[index].node)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        match (self.index_of(key), &mut self.value) {
            (Some(index), Value::Table(entries)) => Some(&mut entries[index].node),
            _ => None,
        }
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        let exact = self.entries().iter().position(|entry| entry.key == key);
        exact.or_else(|| self.entries().iter().position(|entry| same_spelling(&entry.key, key)))
    }

    /// Whether it is `null`, or `{}`, which stands for that in TOML.
    pub(super) fn is_null(&self) -> bool {
        matches!(&self.value, Value::Null)
            || matches!(&self.value, Value::Table(entries) if entries.is_empty())
    }

    /// What a message calls it.
    pub(super) fn described(&self) -> String {
        match &self.value {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Number(text) => text.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
        }
    }
}

/// Parses a file as TOML or JSON, by what it holds rather than by what it is called.
pub(super) fn parse<'a>(file: &'a Opened, report: &mut Report) -> Option<Node<'a>> {
    let mut lines = file.text().lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let is_called_json = file.source().name.to_ascii_lowercase().ends_with(".json");
    if first.starts_with('<') {
        let fault = Fault::new(file.span.part(0..1), "this is XML, not TOML or JSON");
        report.fail(fault.help("a scenario names a tree's file in `trees = [...]`; `aggro tree` prints one"))
    } else if first.starts_with(['{', '/']) || (is_called_json && first.starts_with(['[', '"'])) {
        json::parse(file, report)
    } else {
        toml::parse(file, report)
    }
}

/// A syntax error at `at`, with its likely cause if that is a common slip.
fn syntax_error(file: &Opened, at: std::ops::Range<usize>, message: String) -> Fault {
    /// How far from the error its cause may be.
    const NEAR: usize = 16;

    let text = file.text();
    let nearby: Vec<char> = (at.start.saturating_sub(NEAR)..at.start + NEAR)
        .filter_map(|index| text.get(index..)?.chars().next())
        .collect();
    let is_wide_letter = |c: char| c.is_alphabetic() && !c.is_ascii();
    let starts_with_wide_letter =
        text.get(at.start..).is_some_and(|rest| rest.starts_with(is_wide_letter)) && !nearby.contains(&'\\');
    let fault = Fault::new(file.span.part(at), message);
    if let Some(wide) = nearby.iter().find(|c| "“”‘’，：＝｛｝［］【】\u{a0}\u{3000}".contains(**c))
    {
        fault.help(format!(
            "`{wide}` (U+{:04X}) is not the plain ASCII character that it looks like",
            *wide as u32
        ))
    } else if has_decimal_comma(&nearby) {
        fault.help(DECIMAL_COMMA)
    } else if starts_with_wide_letter {
        fault.help("text and keys that are not ASCII need quotes, as in [skills.\"烈焰\"]")
    } else if nearby.contains(&'\\') {
        fault.help(BACKSLASH)
    } else {
        fault
    }
}

/// Whether a key's value is digits, a comma and digits.
fn has_decimal_comma(text: &[char]) -> bool {
    text.split(|c| matches!(c, '=' | ':')).skip(1).any(|value| {
        let value: String = value.iter().collect();
        value.trim_start().split_once(',').is_some_and(|(whole, rest)| {
            whole.parse::<f64>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
        })
    })
}

fn too_deep(limit: usize) -> String {
    format!("lists and tables nest deeper than the limit of {limit}")
}
