//! A trace's own units of time and length.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use super::json::Json;

/// The fields that hold a time or a duration.
const TIMES: &[&str] =
    &["time", "duration", "dt", "cast_time", "cooldown", "flinch", "taunt_duration", "think_interval"];
/// The fields that hold a length, or a length for each second.
const LENGTHS: &[&str] = &["leash", "speed", "melee_range", "forget_distance", "reach", "switch_distance"];
/// The fields that hold a list of lengths.
const POSITIONS: &[&str] = &["position", "to"];

type Words = &'static [(&'static str, Scale)];

const TIME_WORDS: Words = &[
    ("s", Scale::new(1.0, 1.0)),
    ("ms", Scale::new(1.0, 1e3)),
    ("us", Scale::new(1.0, 1e6)),
    ("ns", Scale::new(1.0, 1e9)),
];
const LENGTH_WORDS: Words = &[
    ("m", Scale::new(1.0, 1.0)),
    ("cm", Scale::new(1.0, 100.0)),
    ("mm", Scale::new(1.0, 1e3)),
    ("ft", Scale::new(0.3048, 1.0)),
    ("yd", Scale::new(0.9144, 1.0)),
];

/// A unit, as a fraction of a second or a metre, so that dividing by 1000 stays exact.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scale {
    times: f64,
    over: f64,
}

/// Why text is not a [`TimeUnit`] or a [`LengthUnit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct ParseUnitError(&'static str);

/// The unit of a trace's times: `s`, `ms`, `us` or `ns`, or its length in seconds, as `0.05` or `1/60`.
///
/// ```
/// use aggro_recorder::import::Options;
///
/// let mut options = Options::default();
/// options.time_unit = Some("ms".parse()?);
/// # Ok::<(), aggro_recorder::import::ParseUnitError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeUnit(Scale);

/// The unit of a trace's lengths: `m`, `cm`, `mm`, `ft` or `yd`, or its length in metres, as `0.5` or `1/32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LengthUnit(Scale);

impl FromStr for TimeUnit {
    type Err = ParseUnitError;

    fn from_str(text: &str) -> Result<Self, ParseUnitError> {
        let expected = ParseUnitError("s, ms, us, ns, or the seconds in one unit, as 0.05 or 1/60");
        Scale::parse(text, TIME_WORDS).map(Self).ok_or(expected)
    }
}

impl FromStr for LengthUnit {
    type Err = ParseUnitError;

    fn from_str(text: &str) -> Result<Self, ParseUnitError> {
        let expected = ParseUnitError("m, cm, mm, ft, yd, or the metres in one unit, as 0.5 or 1/32");
        Scale::parse(text, LENGTH_WORDS).map(Self).ok_or(expected)
    }
}

impl fmt::Display for TimeUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, TIME_WORDS)
    }
}

impl fmt::Display for LengthUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, LENGTH_WORDS)
    }
}

impl Scale {
    const fn new(times: f64, over: f64) -> Self {
        Self { times, over }
    }

    fn parse(text: &str, words: Words) -> Option<Self> {
        let (times, over) = text.split_once('/').unwrap_or((text, "1"));
        let number = |text: &str| text.trim().parse().ok().filter(|number| (1e-12..=1e12).contains(number));
        let word = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        word.map(|&(_, scale)| scale).or_else(|| Some(Self::new(number(times)?, number(over)?)))
    }

    fn write(self, f: &mut fmt::Formatter<'_>, words: Words) -> fmt::Result {
        match words.iter().find(|&&(_, scale)| scale == self) {
            Some((word, _)) => f.write_str(word),
            None if self.over == 1.0 => write!(f, "{}", self.times),
            None => write!(f, "{}/{}", self.times, self.over),
        }
    }

    /// A number, quoted or not, in seconds or metres.
    fn of(self, value: Json<'_>) -> Option<Value> {
        let number: f64 = value.as_str().unwrap_or(value.0.into()).trim().parse().ok()?;
        serde_json::Number::from_f64(number * self.times / self.over).map(Value::Number)
    }
}

/// The units of a trace that are not aggro's.
#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    pub(super) time: Option<TimeUnit>,
    pub(super) length: Option<LengthUnit>,
}

impl Units {
    /// The JSON of the field `key` in seconds or metres, if that changes it.
    #[inline]
    pub(super) fn convert(&self, key: &str, value: Json<'_>) -> Option<String> {
        let converted = match (&self.time, &self.length) {
            (Some(TimeUnit(unit)), _) if TIMES.contains(&key) => unit.of(value),
            (_, Some(LengthUnit(unit))) if LENGTHS.contains(&key) => unit.of(value),
            (_, Some(LengthUnit(unit))) if POSITIONS.contains(&key) => {
                value.items()?.map(|coordinate| unit.of(coordinate)).collect()
            }
            _ => None,
        };
        converted.map(|value| value.to_string())
    }
}
