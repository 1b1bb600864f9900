//! Lines that have aggro's fields under other names, or nested.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::fields::Read;
use crate::source::same_spelling;

/// Where a trace's lines have something that aggro reads.
///
/// | Text | Means |
/// |---|---|
/// | `time=@t`, `source=attacker.id` | Our field is that field of theirs. The first that a line has counts. |
/// | `*=fields` | The fields are those of this object. Those outside it are dropped, unless they are mapped. |
/// | `kind:damage=Hit` | The kind that they call `Hit` is our `damage`. |
///
/// ```
/// use aggro_recorder::import::Options;
///
/// let mut options = Options::default();
/// options.mappings = vec!["*=fields".parse()?, "time=timestamp".parse()?, "kind=fields.message".parse()?];
/// # Ok::<(), aggro_recorder::import::ParseMappingError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    ours: Ours,
    theirs: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Ours {
    Field(String),
    AllFields,
    Kind(String),
}

/// Why text is not a [`Mapping`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected OURS=THEIRS, as in time=@t, source=attacker.id, *=fields or kind:damage=Hit")]
#[non_exhaustive]
pub struct ParseMappingError;

impl FromStr for Mapping {
    type Err = ParseMappingError;

    fn from_str(text: &str) -> Result<Self, ParseMappingError> {
        let (ours, theirs) = text.split_once('=').ok_or(ParseMappingError)?;
        let ours = match (ours.trim(), ours.trim().strip_prefix("kind:")) {
            ("", _) | (_, Some("")) => return Err(ParseMappingError),
            ("*", _) => Ours::AllFields,
            (_, Some(kind)) => Ours::Kind(kind.to_owned()),
            (field, None) => Ours::Field(field.to_owned()),
        };
        let theirs = Some(theirs.trim()).filter(|theirs| !theirs.is_empty()).ok_or(ParseMappingError)?;
        Ok(Self { ours, theirs: theirs.to_owned() })
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.ours {
            Ours::Field(field) => write!(f, "{field}={}", self.theirs),
            Ours::AllFields => write!(f, "*={}", self.theirs),
            Ours::Kind(kind) => write!(f, "kind:{kind}={}", self.theirs),
        }
    }
}

/// Values stay text, so that they keep their digits.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// A line of strict JSON with aggro's keys, unless it has no kind.
pub(super) fn apply(mappings: &[Mapping], line: &str) -> Read<Option<String>> {
    let outer: Object<'_> = serde_json::from_str(line).map_err(|_| "this is not a JSON object")?;
    let mut holders = mappings.iter().filter(|mapping| mapping.ours == Ours::AllFields);
    let inner =
        holders.find_map(|holder| Some((holder.theirs.as_str(), object(find(&outer, &holder.theirs)?)?)));
    let (holder, mut fields) = inner.unwrap_or_else(|| ("", outer.clone()));

    let (mut mapped, mut renamed) = (Object::new(), Vec::new());
    for Mapping { ours, theirs } in mappings {
        let Ours::Field(ours) = ours else { continue };
        let within = theirs.strip_prefix(holder).and_then(|rest| rest.strip_prefix('.')).unwrap_or(theirs);
        let value = find(&fields, within).or_else(|| find(&outer, theirs));
        if let Some(value) = value.filter(|_| !mapped.contains_key(ours)) {
            mapped.insert(ours.clone(), value);
            renamed.push(within);
        }
    }
    // The same word may name the source on one kind of line, and be aggro's own `actor` on another.
    fields.retain(|key, _| {
        !renamed.contains(&key.as_str()) || ["actor", "owner", "source", "target"].contains(&key.as_str())
    });
    fields.extend(mapped);

    let Some((key, &kind)) = fields.iter().find(|(key, _)| same_spelling(key, "kind")) else {
        return Ok(None);
    };
    let word = serde_json::from_str(kind.get()).unwrap_or_else(|_| kind.get().to_owned());
    let ours = mappings.iter().find_map(|mapping| match &mapping.ours {
        Ours::Kind(ours) if mapping.theirs == word => to_raw_value(&Value::from(ours.as_str())).ok(),
        _ => None,
    });
    fields.insert(key.clone(), ours.as_deref().unwrap_or(kind));
    serde_json::to_string(&fields).map(Some).map_err(|error| error.to_string())
}

/// The value at a path of keys with dots between them. A key may have dots of its own.
fn find<'a>(outer: &Object<'a>, path: &str) -> Option<&'a RawValue> {
    let nested = |(dot, _)| find(&object(outer.get(&path[..dot])?)?, &path[dot + 1..]);
    outer.get(path).copied().or_else(|| path.match_indices('.').find_map(nested))
}

fn object(value: &RawValue) -> Option<Object<'_>> {
    serde_json::from_str(value.get()).ok()
}
