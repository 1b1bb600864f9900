//! A list that keeps its order, and finds an item by its key however long it grows.
//!
//! Most threat tables and blackboards have a few items, and searching those is quickest. A raid
//! boss's table has thousands, and gets an index.

use std::fmt;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Name;

/// The most items that are searched without an index.
const SHORT: usize = 32;

/// An item of a [`KeyedList`]. Its key must not change while it is there.
pub(super) trait Keyed {
    type Key: Clone + Eq + Hash;

    fn key(&self) -> &Self::Key;
}

type Index<T> = FxHashMap<<T as Keyed>::Key, u32>;

/// It is stored and compared as its items alone.
#[derive(Clone)]
pub(super) struct KeyedList<T: Keyed> {
    items: Vec<T>,
    /// Where each item was put. It is there, or nearer the start if others have been removed since.
    index: Option<Box<Index<T>>>,
}

impl<T: Keyed> KeyedList<T> {
    #[inline(always)]
    pub(super) fn place_of(&self, key: &T::Key) -> Option<usize> {
        match &self.index {
            None => self.items.iter().position(|item| item.key() == key),
            Some(index) => self.place_by(index, key),
        }
    }

    #[inline(never)]
    fn place_by(&self, index: &Index<T>, key: &T::Key) -> Option<usize> {
        let end = self.items.len().min(*index.get(key)? as usize + 1);
        self.items[..end].iter().rposition(|item| item.key() == key)
    }

    #[inline]
    pub(super) fn get(&self, key: &T::Key) -> Option<&T> {
        self.place_of(key).map(|place| &self.items[place])
    }

    pub(super) fn get_mut(&mut self, key: &T::Key) -> Option<&mut T> {
        self.place_of(key).map(|place| &mut self.items[place])
    }

    /// Adds an item whose key is new, and returns its place.
    pub(super) fn push(&mut self, item: T) -> usize {
        let place = self.items.len();
        if let Some(index) = &mut self.index {
            index.insert(item.key().clone(), place as u32);
        }
        self.items.push(item);
        if place >= SHORT && self.index.is_none() {
            self.make_index();
        }
        place
    }

    pub(super) fn remove(&mut self, place: usize) -> T {
        let item = self.items.remove(place);
        if let Some(index) = &mut self.index {
            index.remove(item.key());
        }
        item
    }

    fn make_index(&mut self) {
        let places = self.items.iter().map(|item| item.key().clone()).zip(0..);
        self.index = Some(Box::new(places.collect()));
    }
}

impl<V> Keyed for (Name, V) {
    type Key = Name;

    fn key(&self) -> &Name {
        &self.0
    }
}

impl<V> KeyedList<(Name, V)> {
    /// Sets the value of `key`, or with `None` removes it.
    #[inline]
    pub(super) fn put(&mut self, key: &Name, value: Option<V>) {
        match (self.place_of(key), value) {
            (Some(place), Some(value)) => self.items[place].1 = value,
            (Some(place), None) => drop(self.remove(place)),
            (None, Some(value)) => _ = self.push((key.clone(), value)),
            (None, None) => {}
        }
    }
}

impl<T: Keyed> Default for KeyedList<T> {
    fn default() -> Self {
        Self { items: Vec::new(), index: None }
    }
}

impl<T: Keyed> Deref for KeyedList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Keyed> DerefMut for KeyedList<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Keyed + PartialEq> PartialEq for KeyedList<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: Keyed + Eq> Eq for KeyedList<T> {}

impl<T: Keyed + fmt::Debug> fmt::Debug for KeyedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T: Keyed + Serialize> Serialize for KeyedList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items.serialize(serializer)
    }
}

impl<'de, T: Keyed + Deserialize<'de>> Deserialize<'de> for KeyedList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut list = Self { items: Vec::deserialize(deserializer)?, index: None };
        if list.len() > SHORT {
            list.make_index();
        }
        Ok(list)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    impl Keyed for u8 {
        type Key = Self;

        fn key(&self) -> &Self {
            self
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_finds_what_a_search_finds(toggled in prop::collection::vec(0..150_u8, 0..400)) {
            let mut list = KeyedList::default();
            for key in toggled {
                let place = list.iter().position(|&item| item == key);
                prop_assert_eq!(list.place_of(&key), place);
                match place {
                    Some(place) => _ = list.remove(place),
                    None => _ = list.push(key),
                }
            }
            let loaded: KeyedList<u8> = rmp_serde::from_slice(&rmp_serde::to_vec(&list).unwrap()).unwrap();
            prop_assert!(list.iter().enumerate().all(|(place, key)| loaded.place_of(key) == Some(place)));
        }
    }
}
