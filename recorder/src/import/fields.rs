//! The fields of one line, read by type. It remembers which were read, so that the rest can be kept.

use std::cell::Cell;
use std::fmt;

use aggro_core::Name;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::values::FromField;
use crate::source::{did_you_mean, plain_json, same_spelling};

/// The error says what is wrong with the line, and the way out.
pub(super) type Read<T> = Result<T, String>;

/// How much of a value a message quotes.
const QUOTED_CHARS: usize = 40;

pub(super) struct Fields(Vec<Field>);

struct Field {
    key: String,
    value: Value,
    fate: Cell<Fate>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unread,
    Read,
    /// Its key is one of ours and its value is not, so it is kept under another key.
    SetAside,
}

impl Fields {
    pub(super) fn parse(text: &str) -> Read<Self> {
        serde_json::from_str(text).or_else(|error| {
            let refusal = |what: &str| format!("bad JSON at column {}: {what}", error.column());
            let plain = plain_json(text).map_err(|problem| {
                refusal(&[problem.message()].into_iter().chain(problem.help()).collect::<Vec<_>>().join("; "))
            })?;
            serde_json::from_str(&plain).map_err(|_| refusal("a number is too large, or this is no object"))
        })
    }

    /// A field that must be there, and not null.
    pub(super) fn need<T: FromField>(&self, key: &str) -> Read<T> {
        self.need_or_null(key)?.ok_or_else(|| format!("`{key}` is null; give it a value"))
    }

    /// A field that must be there, but may be null.
    pub(super) fn need_or_null<T: FromField>(&self, key: &str) -> Read<Option<T>> {
        if self.peek(key).is_some() {
            return self.get(key);
        }
        let unread = self.0.iter().filter(|field| field.fate.get() == Fate::Unread);
        Err(match did_you_mean(key, unread.map(|field| field.key.as_str())) {
            Some(near) => format!("`{key}` is missing; if it is `{}`, rename that", shortened(near)),
            None => format!("`{key}` is missing; add it"),
        })
    }

    /// A field that may be null or left out.
    pub(super) fn get<T: FromField>(&self, key: &str) -> Read<Option<T>> {
        let mut matching = self.matching(key);
        let Some(field) = matching.next() else { return Ok(None) };
        if matching.next().is_some() {
            return Err(format!("`{key}` is given twice; keep one"));
        }
        field.fate.set(Fate::Read);
        if field.value.is_null() {
            return Ok(None);
        }
        let value = T::from_field(&field.value);
        value
            .map(Some)
            .map_err(|expected| format!("`{key}` is {}; {expected}", shortened(&field.value.to_string())))
    }

    /// A field in which a game may use words of its own. Those are kept, as `logged_<key>`.
    pub(super) fn get_if_ours<T: FromField>(&self, key: &str) -> Option<T> {
        self.get(key).unwrap_or_else(|_| {
            self.set_aside(key);
            None
        })
    }

    /// A field's value, which does not count as read.
    pub(super) fn peek(&self, key: &str) -> Option<&Value> {
        self.matching(key).next().map(|field| &field.value)
    }

    /// Keeps a field as `logged_<key>`.
    pub(super) fn set_aside(&self, key: &str) {
        self.matching(key).for_each(|field| field.fate.set(Fate::SetAside));
    }

    /// Drops fields that follow from the rest.
    pub(super) fn discard(&self, keys: &[&str]) {
        keys.iter().flat_map(|key| self.matching(key)).for_each(|field| field.fate.set(Fate::Read));
    }

    /// Makes every field unread again.
    pub(super) fn rewind(&self) {
        self.0.iter().for_each(|field| field.fate.set(Fate::Unread));
    }

    /// The fields that were not read, as the text of a JSON object.
    pub(super) fn unread(&self) -> Option<Name> {
        let kept = self.0.iter().filter_map(|field| match field.fate.get() {
            Fate::Read => None,
            Fate::Unread => Some((field.key.clone(), field.value.clone())),
            Fate::SetAside => Some((format!("logged_{}", field.key), field.value.clone())),
        });
        Some(kept.collect::<Map<_, _>>())
            .filter(|kept| !kept.is_empty())
            .map(|kept| Value::Object(kept).to_string().into())
    }

    /// The fields with exactly this key, or else those with it in any spelling.
    fn matching<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Field> {
        let is_exact = self.0.iter().any(|field| field.key == key);
        self.0
            .iter()
            .filter(move |field| if is_exact { field.key == key } else { same_spelling(&field.key, key) })
    }
}

/// Users' text, short enough for a message.
pub(super) fn shortened(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(QUOTED_CHARS).collect();
    if chars.next().is_some() { start + "..." } else { start }
}

/// Unlike a `Map`, this keeps a key that is given twice.
impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Object;

        impl<'de> Visitor<'de> for Object {
            type Value = Fields;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
                let mut fields = Vec::new();
                while let Some((key, value)) = map.next_entry()? {
                    fields.push(Field { key, value, fate: Cell::new(Fate::Unread) });
                }
                Ok(Fields(fields))
            }
        }

        deserializer.deserialize_map(Object)
    }
}
