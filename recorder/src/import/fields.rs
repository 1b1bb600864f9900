//! The fields of one line, read by type. It remembers which were read, so that the rest can be kept.

use std::borrow::Cow;
use std::cell::RefCell;

use aggro_core::Name;
use smallvec::SmallVec;

use super::json::Json;
use super::page::{Field, Place};
use super::units::Units;
use super::values::FromField;
use crate::source::spelling::Outline;
use crate::source::{did_you_mean, same_spelling};

/// The error says what is wrong with the line, and the way out.
pub(super) type Read<T> = Result<T, String>;

/// How much of a value a message quotes.
const QUOTED_CHARS: usize = 40;
/// Few lines have more fields.
const USUAL_FIELDS: usize = 16;

/// The fields of a line whose numbers are in these units.
pub(super) struct Fields<'a> {
    text: &'a str,
    all: &'a [Field],
    /// One for each field.
    fates: RefCell<SmallVec<[Fate; USUAL_FIELDS]>>,
    units: &'a Units,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unread,
    Read,
    /// Its key is one of ours and its value is not, so it is kept under another key.
    SetAside,
}

impl<'a> Fields<'a> {
    pub(super) fn new(text: &'a str, all: &'a [Field], units: &'a Units) -> Self {
        Self { text, all, fates: SmallVec::from_elem(Fate::Unread, all.len()).into(), units }
    }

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
        self.only(key)?.map_or(Ok(None), |place| self.read(key, place))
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
        if self.are_all_read() {
            return None;
        }
        let set_aside = self.with_fate(Fate::SetAside).find(|&place| same_spelling(&self.key(place), key));
        let is_exported = |&place: &usize| self.key(place).strip_prefix("logged_") == Some(key);
        let place = set_aside.or_else(|| self.with_fate(Fate::Unread).find(is_exported))?;
        Name::from_field(self.value(place)).ok().filter(|words| !words.trim().is_empty())
    }

    /// A field's value, which does not count as read.
    #[inline]
    pub(super) fn peek(&self, key: &str) -> Option<Json<'a>> {
        self.matching(key).next().map(|place| self.value(place))
    }

    /// Keeps a field as `logged_<key>`.
    pub(super) fn set_aside(&self, key: &str) {
        self.matching(key).for_each(|place| self.settle(place, Fate::SetAside));
    }

    /// Drops fields that follow from the rest.
    pub(super) fn discard(&self, keys: &[&str]) {
        if !self.are_all_read() {
            keys.iter().for_each(|key| self.matching(key).for_each(|place| self.settle(place, Fate::Read)));
        }
    }

    /// Makes every field unread again.
    pub(super) fn rewind(&self) {
        self.fates.borrow_mut().fill(Fate::Unread);
    }

    pub(super) fn unread_keys(&self) -> Vec<Cow<'a, str>> {
        self.with_fate(Fate::Unread).map(|place| self.key(place)).collect()
    }

    /// The fields that were not read, as the text of a JSON object.
    pub(super) fn unread(&self) -> Option<Name> {
        let mut kept = String::new();
        for (field, &fate) in
            self.all.iter().zip(&*self.fates.borrow()).filter(|(_, fate)| **fate != Fate::Read)
        {
            let separator = if kept.is_empty() { "{" } else { "," };
            let opening = if fate == Fate::SetAside { "\"logged_" } else { "\"" };
            let (key, value) = (self.at(field.key).normalized(), self.at(field.value).normalized());
            kept.reserve(key.len() + value.len() + 16);
            kept.extend([separator, opening, &key[1..], ":", &value]);
        }
        (!kept.is_empty()).then(|| (kept + "}").into())
    }

    fn read<T: FromField>(&self, key: &str, place: usize) -> Read<Option<T>> {
        self.settle(place, Fate::Read);
        let value = self.value(place);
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

    /// The place of the field with this key, which must not be given twice.
    fn only(&self, key: &str) -> Read<Option<usize>> {
        let mut matching = self.matching(key);
        let Some(place) = matching.next() else { return Ok(None) };
        matching.next().map_or(Ok(Some(place)), |_| Err(format!("`{key}` is given twice; keep one")))
    }

    /// The places of the fields with exactly this key, or else of those with it in any spelling.
    #[inline(always)]
    fn matching(&self, key: &str) -> impl Iterator<Item = usize> {
        let (outline, mut next, mut has_exact) = (Outline::of(key), 0, None);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    let place = next + self.all[next..].iter().position(|field| field.outline == outline)?;
                    next = place + 1;
                    if self.has_key(place, key) || self.stands_in(place, key, &mut has_exact) {
                        return Some(place);
                    }
                }
            },
        )
    }

    #[inline]
    fn has_key(&self, place: usize, key: &str) -> bool {
        let [start, end] = self.all[place].key;
        self.text.as_bytes()[start as usize + 1..end as usize - 1] == *key.as_bytes()
    }

    /// Whether a field has `key` in another spelling, and none has it exactly.
    #[cold]
    fn stands_in(&self, place: usize, key: &str, has_exact: &mut Option<bool>) -> bool {
        same_spelling(&self.key(place), key)
            && !*has_exact.get_or_insert_with(|| (0..self.all.len()).any(|other| self.has_key(other, key)))
    }

    fn settle(&self, place: usize, fate: Fate) {
        self.fates.borrow_mut()[place] = fate;
    }

    fn are_all_read(&self) -> bool {
        self.fates.borrow().iter().all(|&fate| fate == Fate::Read)
    }

    fn with_fate(&self, fate: Fate) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(move |&place| self.fates.borrow()[place] == fate)
    }

    fn key(&self, place: usize) -> Cow<'a, str> {
        self.at(self.all[place].key).as_str().unwrap_or_default()
    }

    fn value(&self, place: usize) -> Json<'a> {
        self.at(self.all[place].value)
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
