use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

/// Users' text (an actor's name, a team, a label) that is cheap to clone, compare and look up.
///
/// Make a name once and keep it: making one allocates.
#[derive(Clone)]
pub struct Name(Arc<Hashed>);

struct Hashed {
    hash: u64,
    /// The whole of a short text, then its length, so that comparing two follows no further pointer.
    short: Option<[u8; 16]>,
    text: Box<str>,
}

impl Name {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        let short = (text.len() < 16).then(|| {
            let mut bytes = [text.len() as u8; 16];
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            bytes
        });
        Self(Arc::new(Hashed { hash: xxh3_64(text.as_bytes()), short, text: text.into() }))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&Name> for Name {
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (mine, theirs) = (&*self.0, &*other.0);
        let same_text =
            || mine.short.map_or_else(|| mine.text == theirs.text, |short| Some(short) == theirs.short);
        std::ptr::eq(mine, theirs) || (mine.hash == theirs.hash && same_text())
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
