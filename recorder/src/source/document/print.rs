//! A document as inline TOML, or as JSON.

use std::fmt::{self, Write};

use super::Value;

/// As TOML, on one line.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("{}"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::Text(text) => quote(text, f),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{}", comma(index), item.value)?;
                }
                f.write_char(']')
            }
            Self::Table(entries) => {
                f.write_str("{ ")?;
                for (index, entry) in entries.iter().enumerate() {
                    write!(f, "{}{} = {}", comma(index), TomlKey(&entry.key), entry.node.value)?;
                }
                f.write_str(" }")
            }
        }
    }
}

/// Displays a key, in quotes if it needs them.
pub(in crate::source) struct TomlKey<'a>(pub(in crate::source) &'a str);

impl fmt::Display for TomlKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare =
            !self.0.is_empty() && self.0.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
        if is_bare { f.write_str(self.0) } else { quote(self.0, f) }
    }
}

fn quote(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            c if c.is_control() => write!(f, "\\u{:04X}", c as u32)?,
            c => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

impl From<Value<'_>> for serde_json::Value {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(text) => text.parse().map_or_else(|_| text.into(), Self::Number),
            Value::Text(text) => text.into(),
            Value::List(items) => items.into_iter().map(|item| item.value).collect(),
            Value::Table(entries) => entries.into_iter().map(|entry| (entry.key, entry.node.value)).collect(),
        }
    }
}
