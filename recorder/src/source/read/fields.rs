//! A table's entries, matched with the keys that it may have.

use super::Reader;
use crate::source::document::{Entry, Node, Value};
use crate::source::report::{Fault, Span};
use crate::source::shape::Key;
use crate::source::spelling::same_spelling;

/// A value, and the key that it is under.
#[derive(Clone, Copy, Debug)]
pub(in crate::source) struct Field<'d> {
    pub(super) key: &'d str,
    pub(in crate::source) node: &'d Node<'d>,
}

impl Field<'_> {
    pub(super) fn span(self) -> Span {
        self.node.span
    }

    pub(super) fn fault(self, complaint: impl std::fmt::Display) -> Fault {
        Fault::new(self.span(), format!("`{}` {complaint}", self.key))
    }

    /// The fault of a value that is not `what` the key takes.
    pub(super) fn expected(self, what: impl std::fmt::Display) -> Fault {
        self.fault(format_args!("is {}; expected {what}", self.node.described()))
    }
}

/// The entries of a table, each under the proper spelling of its key.
#[derive(Debug)]
pub(in crate::source) struct Fields<'d> {
    found: Vec<Field<'d>>,
    pub(super) span: Span,
    /// Whether it has a key that is not known, which may be what seems to be missing.
    pub(super) has_strays: bool,
}

impl<'d> Fields<'d> {
    /// The field, even if it is `null`.
    pub(in crate::source) fn written(&self, key: &str) -> Option<Field<'d>> {
        self.found.iter().find(|field| field.key == key).copied()
    }

    /// The field. Serializers write `null` for what is left out.
    pub(in crate::source) fn get(&self, key: &str) -> Option<Field<'d>> {
        self.written(key).filter(|field| !matches!(field.node.value, Value::Null))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Field<'d>> {
        self.found.iter().copied()
    }
}

impl Reader {
    /// The fields of a table that messages call `what`, and that has the keys in `groups`.
    pub(super) fn fields<'d>(
        &mut self,
        node: &'d Node<'d>,
        what: &str,
        groups: &[&[Key]],
    ) -> Option<Fields<'d>> {
        let keys = groups.iter().copied().flatten();
        let fields = self.matched(node, what, &keys.clone().map(|key| key.name))?;
        for key in keys.filter(|key| key.is_required && fields.get(key.name).is_none()) {
            let may_be_null = matches!(key.name, "actor" | "value") && fields.written(key.name).is_some();
            let is_mistyped = || {
                let strays = node.entries().iter().filter(|entry| fields.written(&entry.key).is_none());
                crate::source::did_you_mean(key.name, strays.map(|entry| &*entry.key)).is_some()
            };
            if !(may_be_null || fields.has_strays && is_mistyped()) {
                let fault = Fault::new(node.span, format!("{what} needs `{}`", key.name));
                self.report.error(fault.help(format!("`{}`: {}", key.name, key.help)));
            }
        }
        Some(fields)
    }

    /// The fields of a table, all of whose `keys` may be left out.
    pub(super) fn matched<'d>(
        &mut self,
        node: &'d Node<'d>,
        what: &str,
        keys: &(impl Iterator<Item = &'static str> + Clone),
    ) -> Option<Fields<'d>> {
        let Value::Table(entries) = &node.value else {
            let message =
                format!("expected {what}, which is a table of keys, but found {}", node.described());
            return self.report.fail(Fault::new(node.span, message));
        };
        let mut fields =
            Fields { found: Vec::with_capacity(entries.len()), span: node.span, has_strays: false };
        for entry in entries {
            let exact = keys.clone().find(|&key| key == entry.key);
            match exact.or_else(|| keys.clone().find(|key| same_spelling(key, &entry.key))) {
                Some(key) if fields.written(key).is_some() => self.given_twice(entry, key),
                Some(key) => fields.found.push(Field { key, node: &entry.node }),
                // JSON has no comments, and a serializer writes every field that its class has.
                None if is_comment(&entry.key) || matches!(entry.node.value, Value::Null) => {}
                None => {
                    fields.has_strays = true;
                    self.stray(entry, keys.clone());
                }
            }
        }
        Some(fields)
    }

    fn stray(&mut self, entry: &Entry<'_>, keys: impl Iterator<Item = &'static str> + Clone) {
        let belongs_at_top =
            ["actors", "commands", "expect", "trees", "config", "tick_rate", "seed"].contains(&&*entry.key);
        if belongs_at_top {
            let fault = Fault::new(entry.key_span, format!("unknown key `{}` in this table", entry.key));
            self.report.error(fault.help("it belongs at the top level: in TOML, above the first [header]"));
        } else {
            self.report.unknown(entry.key_span, "key", &entry.key, keys.filter(|&key| key != "$schema"));
        }
    }

    pub(super) fn given_twice(&mut self, entry: &Entry<'_>, key: &str) {
        self.report
            .error(Fault::new(entry.key_span, format!("`{key}` is given twice")).help("remove one of them"));
    }

    /// The entries of a table whose keys are the user's.
    pub(super) fn named<'d>(&mut self, field: Field<'d>) -> Vec<(&'d Entry<'d>, Field<'d>)> {
        let Value::Table(entries) = &field.node.value else {
            self.report.error(field.expected("a table of names, as in { name = ... }"));
            return Vec::new();
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let mut named = Vec::with_capacity(entries.len());
        for entry in entries {
            if seen.insert(&entry.key) {
                named.push((entry, Field { key: &entry.key, node: &entry.node }));
            } else {
                self.given_twice(entry, &entry.key);
            }
        }
        named
    }

    /// The items of a list that `read` accepts. One value alone is a list of one, as PowerShell has it.
    pub(in crate::source) fn list<'d, T>(
        &mut self,
        field: Option<Field<'d>>,
        mut read: impl FnMut(&mut Self, Field<'d>) -> Option<T>,
    ) -> Vec<T> {
        let Some(field) = field else { return Vec::new() };
        let items =
            if let Value::List(items) = &field.node.value { items } else { std::slice::from_ref(field.node) };
        let mut values = Vec::with_capacity(items.len());
        for node in items {
            if self.report.is_full() {
                break;
            }
            values.extend(read(self, Field { node, ..field }));
        }
        values
    }

    /// What `read` makes of a field, if it is there and sound.
    pub(super) fn value<'d, T>(
        &mut self,
        field: Option<Field<'d>>,
        read: impl FnOnce(Field<'d>) -> Result<T, Fault>,
    ) -> Option<T> {
        self.sound(read(field?))
    }

    /// The value that was read. A fault is reported.
    pub(in crate::source) fn sound<T>(&mut self, read: Result<T, Fault>) -> Option<T> {
        read.map_err(|fault| self.report.error(fault)).ok()
    }
}

fn is_comment(key: &str) -> bool {
    key.starts_with("//") || ["comment", "$comment"].iter().any(|comment| same_spelling(key, comment))
}
