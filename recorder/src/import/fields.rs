//! The fields of one line, read by type. It remembers which were read, so that the rest can be kept.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use aggro_core::Name;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::units::Units;
use super::values::FromField;
use crate::source::{did_you_mean, plain_json, same_spelling};

/// The error says what is wrong with the line, and the way out.
pub(super) type Read<T> = Result<T, String>;

/// How much of a value a message quotes.
const QUOTED_CHARS: usize = 40;

pub(super) struct Fields {
    all: Vec<Field>,
    units: Units,
}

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

/// `text` as strict JSON. People also write comments and trailing commas.
pub(super) fn strict(text: &str) -> Read<Cow<'_, str>> {
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else { return Ok(text.into()) };
    plain_json(text).map(Cow::Owned).map_err(|problem| {
        let what: Vec<_> = [problem.message()].into_iter().chain(problem.help()).collect();
        format!("bad JSON at column {}: {}", error.column(), what.join("; "))
    })
}

impl Fields {
    /// `text` is strict JSON.
    pub(super) fn parse(text: &str, units: Units) -> Read<Self> {
        let fields: Self = serde_json::from_str(text).map_err(|error| {
            format!("bad JSON at column {}: a number is too large, or this is no object", error.column())
        })?;
        Ok(Self { units, ..fields })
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
        Err(match did_you_mean(key, self.unread_keys()).map(shortened) {
            Some(near) => {
                format!("`{key}` is missing; if it is `{near}`, rename that, or give --map {key}={near}")
            }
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
        T::from_field(self.units.convert(key, &field.value).as_ref().unwrap_or(&field.value))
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

    /// The game's own words in a field that [`get_if_ours`](Self::get_if_ours) did not take, or that an
    /// export has as `logged_<key>`.
    pub(super) fn own_words(&self, key: &str) -> Option<Name> {
        let set_aside = self.matching(key).find(|field| field.fate.get() == Fate::SetAside);
        let exported = || self.all.iter().find(|field| field.key.strip_prefix("logged_") == Some(key));
        Name::from_field(&set_aside.or_else(exported)?.value).ok().filter(|words| !words.trim().is_empty())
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
        self.all.iter().for_each(|field| field.fate.set(Fate::Unread));
    }

    pub(super) fn unread_keys(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter(|field| field.fate.get() == Fate::Unread).map(|field| field.key.as_str())
    }

    /// The fields that were not read, as the text of a JSON object.
    pub(super) fn unread(&self) -> Option<Name> {
        let kept = self.all.iter().filter_map(|field| match field.fate.get() {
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
        let is_exact = self.all.iter().any(|field| field.key == key);
        self.all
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
                Ok(Fields { all: fields, units: Units::default() })
            }
        }

        deserializer.deserialize_map(Object)
    }
}
