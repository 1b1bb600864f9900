//! The types of a line's fields, in every form in which games write them.

use std::borrow::Cow;

use aggro_core::event::{AuraEnd, Cause, Refusal, State, ThreatReason};
use aggro_core::tree::NodeResult;
use aggro_core::{Flow, Measure, Milli, Name, Position, Seconds};

use super::TraceTime;
use super::fields::Read;
use super::json::{Json, Members};
use crate::source::limits::{MAX_AMOUNT, MAX_TEXT_BYTES};
use crate::source::{DECIMAL_COMMA, is_number_with_comma, same_spelling};

pub(super) trait FromField: Sized {
    /// The error says what was expected.
    fn from_field(value: Json<'_>) -> Read<Self>;
}

/// The text of a string, or the digits of a number, so that quoting one changes nothing.
fn spelled(value: Json<'_>) -> Option<Cow<'_, str>> {
    value.as_number().map(Cow::from).or_else(|| value.as_str())
}

/// The same, for a number that names or counts something: `17.0` is `17`.
pub(super) fn word(value: Json<'_>) -> Read<Cow<'_, str>> {
    let float = value.as_number().filter(|digits| digits.contains(['.', 'e', 'E']));
    let text = match float.and_then(|digits| digits.parse::<f64>().ok()) {
        Some(number) => number.is_finite().then(|| number.to_string().into()),
        None => spelled(value),
    };
    limited(text.ok_or("expected text or a number")?)
}

pub(super) fn limited(text: Cow<'_, str>) -> Read<Cow<'_, str>> {
    if text.len() > MAX_TEXT_BYTES {
        Err(format!("expected at most {MAX_TEXT_BYTES} bytes"))
    } else {
        Ok(text)
    }
}

impl FromField for Name {
    fn from_field(value: Json<'_>) -> Read<Self> {
        word(value).map(|text| Self::from(&*text))
    }
}

/// How a trace calls an actor: by its name, or by the game's id for it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Mention(pub(super) Name);

impl FromField for Mention {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let name = word(value)?;
        if name.chars().all(char::is_whitespace) {
            Err("expected an actor's name or number; nobody is null".to_owned())
        } else {
            Ok(Self(Name::from(&*name)))
        }
    }
}

impl FromField for Milli {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let text = spelled(value).ok_or("expected a number")?;
        match text.parse::<Self>().or_else(|_| text.trim().parse()) {
            Ok(number) if (-Self::whole(MAX_AMOUNT)..=Self::whole(MAX_AMOUNT)).contains(&number) => {
                Ok(number)
            }
            Err(_) if is_number_with_comma(&text) => Err(DECIMAL_COMMA.to_owned()),
            _ => Err(format!("expected a number, up to {MAX_AMOUNT}")),
        }
    }
}

/// A number that is 0 or more.
#[derive(Clone, Copy)]
pub(super) struct Quantity(pub(super) Milli);

impl FromField for Quantity {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let number = Milli::from_field(value)?;
        if number < Milli::ZERO {
            Err("expected a number that is not negative".to_owned())
        } else {
            Ok(Self(number))
        }
    }
}

/// A number from 0 to 1.
pub(super) struct Share(pub(super) Milli);

impl FromField for Share {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let Quantity(share) = Quantity::from_field(value)?;
        (share <= Milli::ONE).then_some(Self(share)).ok_or_else(|| "expected a number from 0 to 1".to_owned())
    }
}

/// A count of stacks.
impl FromField for u32 {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let count = word(value).ok().and_then(|text| text.trim().parse().ok()).filter(|&count| count > 0);
        count.ok_or_else(|| "expected a whole number, from 1".to_owned())
    }
}

/// A duration is read to the millisecond, which rids it of a float's noise.
impl FromField for Seconds {
    fn from_field(value: Json<'_>) -> Read<Self> {
        Quantity::from_field(value).map(|seconds| Self::from_millis(seconds.0.thousandths().cast_unsigned()))
    }
}

/// A duration to the nanosecond.
pub(super) struct Exact(pub(super) Seconds);

impl FromField for Exact {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let seconds = spelled(value).and_then(|text| text.trim().parse().ok());
        seconds.map(Self).ok_or_else(|| "expected a number that is not negative".to_owned())
    }
}

/// A logged threat. One that no table can hold is a fault of the game's, and not of the line.
pub(super) struct LoggedThreat {
    /// The nearest that a table can hold.
    pub(super) held: Milli,
    /// The logged value, if that is another.
    pub(super) out_of_range: Option<Name>,
}

impl FromField for LoggedThreat {
    fn from_field(value: Json<'_>) -> Read<Self> {
        Quantity::from_field(value).map(|Quantity(held)| Self { held, out_of_range: None }).or_else(|error| {
            let number: f64 = spelled(value).and_then(|text| text.trim().parse().ok()).ok_or(error)?;
            let held = if number > 0.0 { Milli::whole(MAX_AMOUNT) } else { Milli::ZERO };
            let logged = value.as_str().unwrap_or_else(|| value.normalized()).into_owned();
            Ok(Self { held, out_of_range: Some(logged.into()) })
        })
    }
}

impl FromField for TraceTime {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let text = spelled(value).unwrap_or_default();
        match text.parse::<Self>() {
            Err(_) if is_number_with_comma(&text) => Err(DECIMAL_COMMA.to_owned()),
            time => time.map_err(|error| error.to_string()),
        }
    }
}

impl FromField for bool {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let quoted = || value.as_str()?.to_ascii_lowercase().parse().ok();
        value.as_bool().or_else(quoted).ok_or_else(|| "expected true or false".to_owned())
    }
}

impl FromField for Position {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let mut coordinates = value.items().into_iter().flatten().map(Milli::from_field).fuse();
        let position = match [(); 4].map(|()| coordinates.next()) {
            [Some(Ok(x)), Some(Ok(y)), None, None] => Self::new(x, y, Milli::ZERO),
            [Some(Ok(x)), Some(Ok(y)), Some(Ok(height)), None] => Self::new(x, y, height),
            _ => None,
        };
        position.ok_or_else(|| "expected [x, y] or [x, y, height], each within 1,000 km".to_owned())
    }
}

impl<T: FromField> FromField for Vec<T> {
    fn from_field(value: Json<'_>) -> Read<Self> {
        value.items().ok_or("expected a list")?.map(T::from_field).collect()
    }
}

/// A blackboard holds no lists or objects, so those become their text.
impl FromField for aggro_core::Value {
    fn from_field(value: Json<'_>) -> Read<Self> {
        Ok(match (value.as_bool(), value.as_str()) {
            (Some(flag), _) => Self::Bool(flag),
            (_, Some(text)) => Self::Text(Name::from(&*text)),
            _ => Milli::from_field(value)
                .map_or_else(|_| Self::Text(Name::from(&*value.normalized())), Self::Number),
        })
    }
}

impl Members<'_> {
    /// A member that must be there.
    pub(super) fn need<T: FromField>(&self, key: &str) -> Read<T> {
        T::from_field(self.get(key).ok_or_else(|| format!("expected an object with `{key}`"))?)
    }

    /// A node's depth, which a game may write as `1`, `1.0` or `"1"`.
    pub(super) fn depth(&self) -> Option<u16> {
        word(self.get("depth")?).ok()?.parse().ok()
    }
}

macro_rules! words {
    ($($name:ty),+) => {$(
        impl FromField for $name {
            fn from_field(value: Json<'_>) -> Read<Self> {
                let text = value.as_str().unwrap_or_default();
                let respelled = || Self::ALL.iter().copied().find(|word| same_spelling(word.as_str(), &text));
                Self::from_word(&text).or_else(respelled).ok_or_else(|| {
                    let words: Vec<_> = Self::ALL.iter().map(|word| word.as_str()).collect();
                    format!("expected one of: {}", words.join(", "))
                })
            }
        }
    )+};
}
words!(AuraEnd, Cause, Flow, Measure, NodeResult, Refusal, State, ThreatReason);
