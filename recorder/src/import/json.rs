//! JSON values that stay text until they are read. Numbers so keep their digits, and reading allocates little.
//!
//! serde_json checks each line once. Text that is known to be JSON can then be cut at its commas, in a
//! fraction of the time that a second parse would take.

use std::borrow::Cow;
use std::iter;

use serde_json::Value;

use crate::source::same_spelling;

/// The text of one value of strict JSON, with no space around it.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub(super) &'a str);

/// The keys and values of an object, in their order.
pub(super) struct Members<'a>(Vec<(Json<'a>, Json<'a>)>);

impl<'a> Json<'a> {
    pub(super) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(super) fn as_bool(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub(super) fn as_u64(self) -> Option<u64> {
        self.0.parse().ok()
    }

    /// The digits of a number.
    pub(super) fn as_number(self) -> Option<&'a str> {
        matches!(self.0.as_bytes(), [b'-' | b'0'..=b'9', ..]).then_some(self.0)
    }

    /// The text of a string.
    #[inline]
    pub(super) fn as_str(self) -> Option<Cow<'a, str>> {
        let quoted = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if quoted.bytes().all(|byte| byte != b'\\') {
            return Some(quoted.into());
        }
        serde_json::from_str(self.0).ok().map(Cow::Owned)
    }

    /// The items of a list.
    pub(super) fn items(self) -> Option<impl Iterator<Item = Self>> {
        self.0.strip_prefix('[').map(pieces)
    }

    /// The keys and values of an object. A key that is given twice comes twice.
    pub(super) fn entries(self) -> Option<impl Iterator<Item = (Self, Self)>> {
        let mut pieces = pieces(self.0.strip_prefix('{')?);
        Some(iter::from_fn(move || Some((pieces.next()?, pieces.next()?))))
    }

    /// The same, to be looked up. What is no object has none.
    pub(super) fn members(self) -> Members<'a> {
        Members(self.entries().into_iter().flatten().collect())
    }

    /// As aggro writes JSON. What no reader could hold, such as `1e999`, becomes a string.
    pub(super) fn normalized(self) -> Cow<'a, str> {
        let is_whole = self.0.parse::<i64>().is_ok();
        if is_whole || matches!(self.as_str(), Some(Cow::Borrowed(_))) {
            return self.0.into();
        }
        self.0.parse().unwrap_or_else(|_| Value::from(self.0)).to_string().into()
    }
}

impl<'a> Members<'a> {
    /// The last value of `key`, in any spelling.
    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.0
            .iter()
            .rfind(|(own, _)| own.as_str().is_some_and(|own| same_spelling(&own, key)))
            .map(|&(_, value)| value)
    }
}

/// The keys and values in `rest`, which follows the opening bracket of a list or an object.
#[inline]
fn pieces(rest: &str) -> impl Iterator<Item = Json<'_>> {
    let mut start = 0;
    iter::from_fn(
        #[inline(always)]
        move || {
            let end = end_of_piece(rest.as_bytes(), start)?;
            let piece = rest.get(std::mem::replace(&mut start, end + 1)..end)?.trim_ascii();
            (!piece.is_empty()).then_some(Json(piece))
        },
    )
}

/// The place of the first comma, colon or closing bracket from `place` on that is not within a value.
#[inline(always)]
fn end_of_piece(text: &[u8], mut place: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match text.get(place)? {
            b'"' => loop {
                place += 1;
                match text.get(place)? {
                    b'"' => break,
                    b'\\' => place += 1,
                    _ => {}
                }
            },
            b',' | b':' | b']' | b'}' if depth == 0 => return Some(place),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        place += 1;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rebuilt(json: Json<'_>) -> Value {
        let entry = |(key, value): (Json<'_>, _)| (key.as_str().expect("a key").into_owned(), rebuilt(value));
        match (json.items(), json.entries()) {
            (Some(items), _) => items.map(rebuilt).collect(),
            (_, Some(entries)) => entries.map(entry).collect(),
            _ => json.0.parse().expect("a piece is JSON"),
        }
    }

    #[test]
    fn the_pieces_are_those_that_a_parser_finds() {
        let value = json!({
            "a,:": ["]", "\\", "\"}", "", " 卫 ", [], {}, [[1.5e300, -2], {"{": null}]],
            "\\\"": {"": true},
        });
        for text in [format!("{value}"), format!("{value:#}").replace("[]", "[\t]").replace("\":", "\" :")] {
            assert_eq!(rebuilt(Json(&text)), value, "{text}");
        }
    }
}
