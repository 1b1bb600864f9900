//! The fields of one line, read by type. It remembers which were read, so that the rest can be kept.

use std::borrow::Cow;
use std::cell::Cell;

use aggro_core::Name;
use serde::de::IgnoredAny;

use super::json::Json;
use super::units::Units;
use super::values::FromField;
use crate::source::spelling::Outline;
use crate::source::{did_you_mean, plain_json, same_spelling};

/// The error says what is wrong with the line, and the way out.
pub(super) type Read<T> = Result<T, String>;

/// How much of a value a message quotes.
const QUOTED_CHARS: usize = 40;
/// Few lines have more fields.
const USUAL_FIELDS: usize = 32;

/// A line's text, and where its fields are. That takes little room while it waits to be sorted.
pub(super) struct Object {
    text: Box<str>,
    all: Vec<Field>,
}

/// An [`Object`] whose numbers are in these units.
pub(super) struct Fields<'a> {
    text: &'a str,
    all: &'a [Field],
    units: &'a Units,
}

struct Field {
    key: Place,
    value: Place,
    outline: Outline,
    fate: Cell<Fate>,
}

/// Where a piece of a line starts and ends.
type Place = [u32; 2];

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

impl Object {
    pub(super) fn parse(text: &str) -> Read<Self> {
        let strict = strict(text)?;
        let text = strict.trim_ascii();
        let place = |Json(piece): Json<'_>| {
            let start = piece.as_ptr().addr() - text.as_ptr().addr();
            [start as u32, (start + piece.len()) as u32]
        };
        let mut all =
            Vec::with_capacity(memchr::memchr_iter(b':', text.as_bytes()).count().min(USUAL_FIELDS));
        for (key, value) in Json(text).entries().ok_or("this is not a JSON object")? {
            let word =
                key.as_str().ok_or("a key has half a character in a `\\u` escape; write the whole of it")?;
            let (outline, fate) = (Outline::of(&word), Fate::Unread.into());
            all.push(Field { key: place(key), value: place(value), outline, fate });
        }
        Ok(Self { text: text.into(), all })
    }

    pub(super) fn fields<'a>(&'a self, units: &'a Units) -> Fields<'a> {
        Fields { text: &self.text, all: &self.all, units }
    }

    /// The bytes of its text.
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    /// Strict JSON, with the digits that were logged.
    pub(super) fn into_text(self) -> Box<str> {
        self.text
    }
}

impl<'a> Fields<'a> {
    /// A field that must be there, and not null.
    pub(super) fn need<T: FromField>(&self, key: &str) -> Read<T> {
        self.need_or_null(key)?.ok_or_else(|| format!("`{key}` is null; give it a value"))
    }

    /// A field that must be there, but may be null.
    pub(super) fn need_or_null<T: FromField>(&self, key: &str) -> Read<Option<T>> {
        self.read(key, self.only(key)?.ok_or_else(|| self.missing(key))?)
    }

    /// A field that may be null or left out.
    pub(super) fn get<T: FromField>(&self, key: &str) -> Read<Option<T>> {
        self.only(key)?.map_or(Ok(None), |field| self.read(key, field))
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
        let set_aside = self.with_fate(Fate::SetAside).find(|field| same_spelling(&self.key(field), key));
        let is_exported = |field: &&Field| self.key(field).strip_prefix("logged_") == Some(key);
        let field = set_aside.or_else(|| self.with_fate(Fate::Unread).find(is_exported))?;
        Name::from_field(self.at(field.value)).ok().filter(|words| !words.trim().is_empty())
    }

    /// A field's value, which does not count as read.
    pub(super) fn peek(&self, key: &str) -> Option<Json<'a>> {
        self.matching(key).next().map(|field| self.at(field.value))
    }

    /// Keeps a field as `logged_<key>`.
    pub(super) fn set_aside(&self, key: &str) {
        self.matching(key).for_each(|field| field.fate.set(Fate::SetAside));
    }

    /// Drops fields that follow from the rest.
    pub(super) fn discard(&self, keys: &[&str]) {
        if self.all.iter().any(|field| field.fate.get() != Fate::Read) {
            keys.iter().for_each(|key| self.matching(key).for_each(|field| field.fate.set(Fate::Read)));
        }
    }

    /// Makes every field unread again.
    pub(super) fn rewind(&self) {
        self.all.iter().for_each(|field| field.fate.set(Fate::Unread));
    }

    pub(super) fn unread_keys(&self) -> Vec<Cow<'a, str>> {
        self.with_fate(Fate::Unread).map(|field| self.key(field)).collect()
    }

    /// The fields that were not read, as the text of a JSON object.
    pub(super) fn unread(&self) -> Option<Name> {
        let mut kept = String::new();
        for field in self.all.iter().filter(|field| field.fate.get() != Fate::Read) {
            let separator = if kept.is_empty() { "{" } else { "," };
            let opening = if field.fate.get() == Fate::SetAside { "\"logged_" } else { "\"" };
            let (key, value) = (self.at(field.key).normalized(), self.at(field.value).normalized());
            kept.reserve(key.len() + value.len() + 16);
            kept.extend([separator, opening, &key[1..], ":", &value]);
        }
        (!kept.is_empty()).then(|| (kept + "}").into())
    }

    fn read<T: FromField>(&self, key: &str, field: &Field) -> Read<Option<T>> {
        field.fate.set(Fate::Read);
        let value = self.at(field.value);
        if value.is_null() {
            return Ok(None);
        }
        T::from_field(self.units.convert(key, value).as_deref().map_or(value, Json))
            .map(Some)
            .map_err(|expected| format!("`{key}` is {}; {expected}", shortened(&value.normalized())))
    }

    fn missing(&self, key: &str) -> String {
        match did_you_mean(key, self.unread_keys().iter().map(AsRef::as_ref)).map(shortened) {
            Some(near) => {
                format!("`{key}` is missing; if it is `{near}`, rename that, or give --map {key}={near}")
            }
            None => format!("`{key}` is missing; add it"),
        }
    }

    /// The field with this key, which must not be given twice.
    fn only(&self, key: &str) -> Read<Option<&'a Field>> {
        let mut matching = self.matching(key);
        match (matching.next(), matching.next()) {
            (field, None) => Ok(field),
            _ => Err(format!("`{key}` is given twice; keep one")),
        }
    }

    /// The fields with exactly this key, or else those with it in any spelling.
    #[inline]
    fn matching(&self, key: &str) -> impl Iterator<Item = &'a Field> {
        let outline = Outline::of(key);
        let alike = self.all.iter().filter(move |field| field.outline == outline);
        let is_exact = move |Field { key: [start, end], .. }: &Field| {
            self.text.as_bytes()[*start as usize + 1..*end as usize - 1] == *key.as_bytes()
        };
        let (mut all_alike, mut has_exact) = (alike.clone(), None);
        alike.filter(move |field| {
            is_exact(field)
                || (same_spelling(&self.key(field), key)
                    && !*has_exact.get_or_insert_with(|| all_alike.any(is_exact)))
        })
    }

    fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &'a Field> {
        self.all.iter().filter(move |field| field.fate.get() == fate)
    }

    fn key(&self, field: &Field) -> Cow<'a, str> {
        self.at(field.key).as_str().unwrap_or_default()
    }

    fn at(&self, [start, end]: Place) -> Json<'a> {
        Json(&self.text[start as usize..end as usize])
    }
}

/// Users' text, short enough for a message.
pub(super) fn shortened(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(QUOTED_CHARS).collect();
    if chars.next().is_some() { start + "..." } else { start }
}
