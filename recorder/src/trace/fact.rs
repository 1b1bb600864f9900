//! One line of a trace, with the digits that were logged.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::import::TraceTime;
use crate::source::same_spelling;

/// A line of a trace, as an [`Ai`](super::Ai) gets it.
///
/// A field that is missing, `null` or of another type is `None`.
#[derive(Clone, Debug)]
pub struct Fact<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    kind: String,
    time: TraceTime,
}

impl<'a> Fact<'a> {
    /// Reads a line. The error says what is wrong with it.
    #[doc(hidden)]
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let fields = serde_json::from_str(line).map_err(|_| "it is not a JSON object")?;
        let mut fact = Self { fields, kind: String::new(), time: TraceTime::default() };
        fact.kind = fact.text("kind").ok_or("it has no `kind`")?;
        let time = fact.text("time").ok_or("it has no `time`")?;
        fact.time = time.parse().map_err(|error| format!("`time` is {time}; {error}"))?;
        Ok(fact)
    }

    /// Its kind, such as `damage` or `think`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its time as it was logged. A date is given in seconds from the start of 1970.
    pub fn time(&self) -> f64 {
        self.number("time").unwrap_or_else(|| self.time.since(TraceTime::default()) as f64 / 1e9)
    }

    /// A name or other text. An actor that was logged by its number gives the digits.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).or_else(|| self.number(key).and(self.raw(key)).map(str::to_owned))
    }

    /// A number, which is exactly the one that was logged.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.raw(key)?.parse().ok()
    }

    /// Reads a field of any other type, as in `fact.get::<[f32; 2]>("position")` or
    /// `fact.get::<bool>("owner")`.
    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    /// Its time, to compare with those of other lines.
    #[doc(hidden)]
    pub fn trace_time(&self) -> TraceTime {
        self.time
    }

    /// The JSON of its time, which is a part of the line.
    #[doc(hidden)]
    pub fn logged_time(&self) -> &'a str {
        self.raw("time").unwrap_or_default()
    }

    fn raw(&self, key: &str) -> Option<&'a str> {
        let respelled =
            || self.fields.iter().find(|(other, _)| same_spelling(other, key)).map(|(_, value)| value);
        Some(self.fields.get(key).or_else(respelled)?.get())
    }
}
