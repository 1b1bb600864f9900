//! What is kept of actors that are gone, packed into a few bytes each.
//!
//! A long fight can have millions of names, and nearly none of them comes back. So putting a value
//! in is quick, and so is learning that a name has none.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use aggro_core::Name;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Records are much alike, so this many are compressed together.
const BLOCK_LEN: usize = u64::BITS as usize;
const ZSTD_LEVEL: i32 = 1;
/// The recent part of the index is sorted into the rest when it has this many entries, and a sixteenth of the rest.
const MIN_MERGE: usize = 1024;

/// The hash of a name, and the number of its record. The name itself would take more room than all the rest.
type Mention = (u32, u32);

/// Values by name. A value may have several names.
#[derive(Debug)]
pub struct Archive<T> {
    sorted: Vec<Mention>,
    recent: BTreeSet<Mention>,
    blocks: Vec<Block>,
    /// The records of the last block, which is not packed yet.
    newest: Records,
    /// The block that was last unpacked. Names tend to be asked for in the order in which they came.
    unpacked: Option<(usize, Records)>,
    values: PhantomData<T>,
}

#[derive(Debug, Default)]
struct Block {
    packed: Box<[u8]>,
    /// A bit for each record that has not been taken out.
    left: u64,
}

/// Each record after its length. A record is a value's names, and then the value.
#[derive(Debug, Default)]
struct Records {
    bytes: Vec<u8>,
    count: usize,
}

impl<T> Default for Archive<T> {
    fn default() -> Self {
        Self {
            sorted: Vec::new(),
            recent: BTreeSet::new(),
            blocks: vec![Block::default()],
            newest: Records::default(),
            unpacked: None,
            values: PhantomData,
        }
    }
}

impl<T: Serialize + DeserializeOwned> Archive<T> {
    /// Adds a value under these names.
    pub fn put(&mut self, names: &[&Name], value: &T) {
        let (last, place) = (self.blocks.len() - 1, self.newest.count);
        self.recent.extend(names.iter().map(|name| (hash(name), (last * BLOCK_LEN + place) as u32)));
        self.newest.push(&(names, value));
        self.blocks[last].left |= 1 << place;
        if self.newest.count == BLOCK_LEN {
            let packed =
                zstd::bulk::compress(&self.newest.bytes, ZSTD_LEVEL).expect("memory can be compressed");
            // A copy, because shrinking the compressor's large buffer would leave a hole in the heap.
            self.blocks[last].packed = packed.as_slice().into();
            self.blocks.push(Block::default());
            self.newest.bytes.clear();
            self.newest.count = 0;
        }
        if self.recent.len() >= MIN_MERGE.max(self.sorted.len() / 16) {
            self.sorted.extend(std::mem::take(&mut self.recent));
            self.sorted.retain(|&(_, number)| has(&self.blocks, number));
            // It has two sorted runs, which this sort only merges.
            self.sorted.sort();
        }
    }

    /// Whether a value has this name.
    pub fn contains(&mut self, name: &Name) -> bool {
        self.find(name).is_some()
    }

    /// Takes out the oldest value that has this name.
    pub fn take(&mut self, name: &Name) -> Option<T> {
        let (number, value) = self.find(name)?;
        let block = &mut self.blocks[number / BLOCK_LEN];
        block.left &= !(1 << (number % BLOCK_LEN));
        if block.left == 0 {
            block.packed = Box::default();
        }
        Some(value)
    }

    fn find(&mut self, name: &Name) -> Option<(usize, T)> {
        let (first, last) = ((hash(name), 0), (hash(name), u32::MAX));
        let sorted = &self.sorted[self.sorted.partition_point(|&mention| mention < first)..];
        let mentions =
            sorted.iter().take_while(|&&mention| mention <= last).chain(self.recent.range(first..=last));
        mentions.filter(|&&(_, number)| has(&self.blocks, number)).find_map(|&(_, number)| {
            let (number, block) = (number as usize, number as usize / BLOCK_LEN);
            let records = if block == self.blocks.len() - 1 {
                &self.newest
            } else {
                self.unpacked.take_if(|(unpacked, _)| *unpacked != block);
                &self.unpacked.get_or_insert_with(|| (block, self.blocks[block].unpack())).1
            };
            let (names, value): (Vec<Name>, T) = records.get(number % BLOCK_LEN);
            names.contains(name).then_some((number, value))
        })
    }
}

impl Block {
    fn unpack(&self) -> Records {
        Records {
            bytes: zstd::decode_all(&*self.packed).expect("a block can be decompressed"),
            count: BLOCK_LEN,
        }
    }
}

impl Records {
    fn push(&mut self, record: &impl Serialize) {
        let start = self.bytes.len();
        self.bytes.extend(0_u32.to_le_bytes());
        rmp_serde::encode::write_named(&mut self.bytes, record).expect("plain data is written to memory");
        let (length, record) = self.bytes[start..].split_at_mut(size_of::<u32>());
        length.copy_from_slice(&(record.len() as u32).to_le_bytes());
        self.count += 1;
    }

    fn get<R: DeserializeOwned>(&self, place: usize) -> R {
        let mut rest = self.bytes.as_slice();
        let mut records = std::iter::from_fn(|| {
            let length = rest.split_off(..size_of::<u32>())?.try_into().ok()?;
            rest.split_off(..u32::from_le_bytes(length) as usize)
        });
        rmp_serde::from_slice(records.nth(place).expect("it was put there"))
            .expect("a stored record can be read")
    }
}

/// Whether the record of this number has not been taken out.
fn has(blocks: &[Block], number: u32) -> bool {
    blocks[number as usize / BLOCK_LEN].left >> (number as usize % BLOCK_LEN) & 1 == 1
}

fn hash(name: &Name) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 8, ..Default::default() })]

        #[test]
        fn it_gives_back_what_a_map_does(toggled in prop::collection::vec((0..1500_u32, any::<bool>()), 4000)) {
            let (mut archive, mut map) = (Archive::default(), HashMap::new());
            for (value, (key, by_id)) in toggled.into_iter().enumerate() {
                let [name, id] = [format!("Wolf {key}"), key.to_string()].map(Name::from);
                prop_assert_eq!(archive.contains(&name), map.contains_key(&key));
                let taken = archive.take(if by_id { &id } else { &name });
                prop_assert_eq!(taken, map.remove(&key));
                if taken.is_none() {
                    archive.put(&[&name, &id], &value);
                    map.insert(key, value);
                }
            }
        }
    }
}
