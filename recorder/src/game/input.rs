//! Checks a game's floats and strings, and converts them to the core's exact values.

use std::time::Duration;

use aggro_core::{Milli, Name, Position, Seconds, Value};
use rustc_hash::FxHashMap;

use super::GameError;
use crate::source::limits::MAX_TEXT_BYTES;

/// Damage or a heal. A bare number will do for one.
///
/// Hit points are whole, so a fraction is carried over to the next hit of the same source on the
/// same target: 0.4 on every frame adds up.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub(super) amount: f64,
    pub(super) threat_factor: f64,
    pub(super) label: Option<&'a str>,
}

impl<'a> Hit<'a> {
    /// A hit of this many hit points.
    pub fn new(amount: impl Into<f64>) -> Self {
        Self { amount: amount.into(), threat_factor: 1.0, label: None }
    }

    /// Multiplies its threat.
    #[must_use]
    pub fn threat_factor(self, factor: impl Into<f64>) -> Self {
        Self { threat_factor: factor.into(), ..self }
    }

    /// What explanations call it, such as a skill's name.
    #[must_use]
    pub fn label(self, label: &'a str) -> Self {
        Self { label: Some(label), ..self }
    }
}

/// What a blackboard key can hold. A `bool`, a number or a `&str` will do for one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum KeyValue<'a> {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// It is text.
    Text(&'a str),
}

impl From<bool> for KeyValue<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl<'a> From<&'a str> for KeyValue<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

macro_rules! from_numbers {
    ($($number:ty),+) => {$(
        impl From<$number> for Hit<'_> {
            fn from(amount: $number) -> Self {
                Self::new(amount)
            }
        }

        impl From<$number> for KeyValue<'_> {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        }
    )+};
}
from_numbers!(i32, u32, f32, f64);

/// The numbers that are taken for one purpose.
#[derive(Clone, Copy)]
pub(super) struct Range {
    low: i64,
    high: i64,
    in_words: &'static str,
}

const LARGEST: i64 = 1_000_000_000_000;
pub(super) const SIGNED: Range =
    Range { low: -LARGEST, high: LARGEST, in_words: "a number from -1e12 to 1e12" };
pub(super) const AMOUNT: Range = Range { low: 0, high: LARGEST, in_words: "a number from 0 to 1e12" };
pub(super) const FULL_HP: Range = Range { low: 1, high: LARGEST, in_words: "a number from 1 to 1e12" };
pub(super) const SHARE: Range = Range { low: 0, high: 1, in_words: "a number from 0 to 1" };

/// The nearest thousandth.
pub(super) fn number(what: &'static str, value: f64, range: Range) -> Result<Milli, GameError> {
    Milli::from_f64(value)
        .filter(|number| (Milli::whole(range.low)..=Milli::whole(range.high)).contains(number))
        .ok_or(GameError::BadNumber { what, value, expected: range.in_words })
}

/// Rounded up, so that whoever has a fraction left is alive.
pub(super) fn hit_points(value: f64, range: Range) -> Result<i64, GameError> {
    let whole = (number("hp", value, range)?.thousandths() + 999) / 1000;
    Ok(whole.max((value > 0.0).into()))
}

pub(super) fn duration(seconds: f64) -> Result<Seconds, GameError> {
    Ok(Seconds::from_millis(number("a duration", seconds, AMOUNT)?.thousandths().unsigned_abs()))
}

/// Kept to a nanosecond: rounding each frame to a thousandth would make the clock drift.
pub(super) fn frame_time(seconds: f64) -> Result<Duration, GameError> {
    let expected = "a number of seconds, 0 or more";
    Duration::try_from_secs_f64(seconds).map_err(|_| GameError::BadNumber {
        what: "the frame's time",
        value: seconds,
        expected,
    })
}

pub(super) fn position(coordinates: [f64; 3]) -> Result<Position, GameError> {
    let rounded = coordinates.map(|value| Milli::from_f64(value).unwrap_or(Milli::MAX));
    Position::new(rounded[0], rounded[1], rounded[2]).ok_or_else(|| {
        let worst = coordinates.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default();
        GameError::BadNumber { what: "a coordinate", value: worst, expected: "metres, within 1,000 km of 0" }
    })
}

/// The labels, keys and leaves seen so far, so that using one again allocates nothing.
///
/// They keep to a scenario's limits, so that any recording can be exported as one.
#[derive(Debug, Default)]
pub(super) struct Interner(FxHashMap<Box<str>, Name>);

impl Interner {
    const MAX_KEPT: usize = 4096;

    pub(super) fn name(&mut self, what: &'static str, text: &str) -> Result<Name, GameError> {
        self.optional(what, Some(text))?.ok_or(GameError::EmptyName(what))
    }

    /// Blank text is none, as an engine's field that was never filled in.
    pub(super) fn optional(
        &mut self,
        what: &'static str,
        text: Option<&str>,
    ) -> Result<Option<Name>, GameError> {
        text.filter(|text| !text.trim().is_empty()).map(|text| self.text(what, text)).transpose()
    }

    pub(super) fn text(&mut self, what: &'static str, text: &str) -> Result<Name, GameError> {
        if let Some(name) = self.0.get(text) {
            return Ok(name.clone());
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(GameError::TextTooLong { what, bytes: text.len() });
        }
        if self.0.len() >= Self::MAX_KEPT {
            self.0.clear();
        }
        Ok(self.0.entry(text.into()).or_insert_with(|| text.into()).clone())
    }

    pub(super) fn value(&mut self, value: KeyValue<'_>) -> Result<Value, GameError> {
        Ok(match value {
            KeyValue::Bool(flag) => Value::Bool(flag),
            KeyValue::Number(value) => Value::Number(number("a key's value", value, SIGNED)?),
            KeyValue::Text(text) => Value::Text(self.text("a key's value", text)?),
        })
    }
}
