use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Milli, Name};

/// What a blackboard key holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(Milli),
    /// It is text.
    Text(Name),
}

impl Value {
    /// The value that a tree's attribute spells: `true`, `false`, a number, or else text.
    #[doc(hidden)]
    pub fn from_attribute(text: &str) -> Self {
        let number = || text.parse().map(Self::Number);
        text.parse().map(Self::Bool).or_else(|_| number()).unwrap_or_else(|_| Self::Text(text.into()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An untagged enum reads from a buffer that always claims to be text, where a number is a
        // decimal. In a binary format it is thousandths, so the two need a type each.
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Untagged<N> {
            Bool(bool),
            Number(N),
            Text(Name),
        }
        fn read<'de, D: Deserializer<'de>, N: Deserialize<'de>>(
            from: D,
            number: fn(N) -> Milli,
        ) -> Result<Value, D::Error> {
            Ok(match Untagged::deserialize(from)? {
                Untagged::Bool(value) => Value::Bool(value),
                Untagged::Number(value) => Value::Number(number(value)),
                Untagged::Text(value) => Value::Text(value),
            })
        }
        if deserializer.is_human_readable() {
            read(deserializer, std::convert::identity)
        } else {
            read(deserializer, Milli::from_thousandths)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_is_stored_and_read_back() {
        for value in ["true", "2.5", "-3", "angry"].map(Value::from_attribute) {
            assert_eq!(rmp_serde::from_slice::<Value>(&rmp_serde::to_vec(&value).unwrap()).unwrap(), value);
        }
    }
}
