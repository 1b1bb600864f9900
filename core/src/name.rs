use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

/// The most bytes of a short name: 15 letters, or five Chinese characters.
const SHORT: usize = 15;
/// Fills the rest of a short name. UTF-8 never has this byte.
const PADDING: u8 = 0xff;

/// Users' text (an actor's name, a team, a label) that is cheap to clone, compare and look up.
///
/// Make a name once and keep it: making one of more than 15 bytes allocates.
#[derive(Clone, PartialEq, Eq)]
pub struct Name(Text);

/// A short name is held in place. Reading it follows no pointer, and two threads share no count of its uses.
#[derive(Clone, PartialEq, Eq)]
enum Text {
    Short([u8; SHORT]),
    Long(Arc<Hashed>),
}

#[derive(PartialEq, Eq)]
struct Hashed {
    hash: u64,
    text: Box<str>,
}

impl Name {
    /// The text.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Short(_) => str::from_utf8(self.bytes()).expect("it was made from a str"),
            Text::Long(long) => &long.text,
        }
    }

    /// The text as UTF-8, which is quicker to get than a `str`.
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.0 {
            Text::Short(bytes) => {
                let mut word = [PADDING; SHORT + 1];
                word[..SHORT].copy_from_slice(bytes);
                &bytes[..word.len() - u128::from_le_bytes(word).leading_ones() as usize / 8]
            }
            Text::Long(long) => long.text.as_bytes(),
        }
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        if text.len() <= SHORT {
            return text.as_str().into();
        }
        Self(Text::Long(Arc::new(Hashed { hash: xxh3_64(text.as_bytes()), text: text.into() })))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let mut bytes = [PADDING; SHORT];
        let Some(start) = bytes.get_mut(..text.len()) else { return text.to_owned().into() };
        start.copy_from_slice(text.as_bytes());
        Self(Text::Short(bytes))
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

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.bytes() == other.as_bytes()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bytes().cmp(other.bytes())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Text::Short(bytes) => state.write(bytes),
            Text::Long(long) => state.write_u64(long.hash),
        }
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
        deserializer.deserialize_str(NameVisitor)
    }
}

/// Reads a name without a `String` in between.
struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        Ok(text.into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_of_any_length_is_its_text(one in "[a\0ÿ卫\u{10ffff}]{0,9}", other in "[a\0ÿ卫]{0,17}") {
            let names = [Name::from(&*one), Name::from(other.clone())];
            prop_assert_eq!([names[0].as_str(), names[1].as_str()], [&*one, &*other]);
            prop_assert_eq!(names[0].cmp(&names[1]), one.cmp(&other));
            prop_assert_eq!(&names[0], &Name::from(one));
        }
    }
}
