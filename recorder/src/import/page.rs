//! The text of many lines, and where their fields are.
//!
//! Lines share a page, because one thread parses them and another drops them. Allocating for each
//! line would cost as much as parsing it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::fields::{Fields, Read};
use super::json::Json;
use super::units::Units;
use crate::source::plain_json;
use crate::source::spelling::Outline;

#[derive(Default)]
pub(super) struct Page {
    text: String,
    fields: Vec<Field>,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) key: Place,
    pub(super) value: Place,
    pub(super) outline: Outline,
}

/// Where a piece of a line starts and ends.
pub(super) type Place = [u32; 2];

/// The part of a page that one line has.
pub(super) struct Extent {
    text: Range<usize>,
    fields: Range<usize>,
}

/// One line's JSON object.
pub(super) struct Object {
    pub(super) page: Arc<Page>,
    pub(super) extent: Extent,
}

/// `text` as strict JSON. People also write comments and trailing commas.
pub(super) fn strict(text: &str) -> Read<Cow<'_, str>> {
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else { return Ok(text.into()) };
    plain_json(text).map(Cow::Owned).map_err(|problem| {
        let what: Vec<_> = [problem.message()].into_iter().chain(problem.help()).collect();
        format!("bad JSON at column {}: {}", error.column(), what.join("; "))
    })
}

impl Page {
    /// An empty page with room for as much as this one has.
    pub(super) fn another(&self) -> Self {
        let room = |len: usize| len + len / 16;
        Self {
            text: String::with_capacity(room(self.text.len())),
            fields: Vec::with_capacity(room(self.fields.len())),
        }
    }

    /// The bytes of its text.
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    /// Adds a line that has one JSON object.
    pub(super) fn add(&mut self, line: &str) -> Read<Extent> {
        let strict = strict(line)?;
        let (line, start, first) = (strict.trim_ascii(), self.text.len(), self.fields.len());
        let place = |Json(piece): Json<'_>| {
            let start = piece.as_ptr().addr() - line.as_ptr().addr();
            [start as u32, (start + piece.len()) as u32]
        };
        for (key, value) in Json(line).entries().ok_or("this is not a JSON object")? {
            let word =
                key.as_str().ok_or("a key has half a character in a `\\u` escape; write the whole of it")?;
            self.fields.push(Field { key: place(key), value: place(value), outline: Outline::of(&word) });
        }
        self.text.push_str(line);
        Ok(Extent { text: start..self.text.len(), fields: first..self.fields.len() })
    }

    pub(super) fn fields<'a>(&'a self, extent: &Extent, units: &'a Units) -> Fields<'a> {
        Fields::new(&self.text[extent.text.clone()], &self.fields[extent.fields.clone()], units)
    }
}

impl Object {
    pub(super) fn fields<'a>(&'a self, units: &'a Units) -> Fields<'a> {
        self.page.fields(&self.extent, units)
    }

    /// Strict JSON, with the digits that were logged.
    pub(super) fn text(&self) -> &str {
        &self.page.text[self.extent.text.clone()]
    }

    /// The bytes of its text.
    pub(super) fn len(&self) -> usize {
        self.extent.text.len()
    }

    /// Moves it to a page of its own, so that it keeps no other line in memory.
    pub(super) fn detach(&mut self) {
        let page =
            Page { text: self.text().into(), fields: self.page.fields[self.extent.fields.clone()].into() };
        self.extent = Extent { text: 0..page.text.len(), fields: 0..page.fields.len() };
        self.page = Arc::new(page);
    }
}
