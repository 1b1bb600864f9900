//! The actors that have given up their slots, each packed into a few dozen bytes.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::iter;

use aggro_core::{Actor, Name};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// Actors are much alike, so this many are compressed together.
const BLOCK_LEN: usize = 64;
const ZSTD_LEVEL: i32 = 1;

/// An actor as it was when it gave up its slot.
#[derive(Serialize, Deserialize)]
pub(super) struct Retired {
    pub(super) actor: Actor,
    /// The game's id that meant it.
    pub(super) game_id: Option<Name>,
}

#[derive(Default)]
pub(super) struct Archive {
    /// The hash of each name and id, with the number of its record. The names themselves would take
    /// more room than all the rest.
    index: BTreeSet<(u32, u32)>,
    blocks: Vec<Block>,
    /// The records after those of the blocks.
    newest: Vec<Vec<u8>>,
}

struct Block {
    /// Each record after its length, all compressed.
    packed: Box<[u8]>,
    /// How many of the records have not been taken out.
    left: usize,
}

impl Archive {
    pub(super) fn put(&mut self, retired: &Retired) {
        let number = (self.blocks.len() * BLOCK_LEN + self.newest.len()) as u32;
        self.index.extend(retired.keys().map(|key| (hash(key), number)));
        self.newest.push(rmp_serde::to_vec_named(retired).expect("an actor can be stored"));
        if self.newest.len() == BLOCK_LEN {
            let left = self.newest.iter().filter(|record| !record.is_empty()).count();
            self.blocks.push(Block { packed: pack(&std::mem::take(&mut self.newest)), left });
        }
    }

    /// Takes out the actor that has this name or id.
    pub(super) fn take(&mut self, key: &Name) -> Option<Retired> {
        let candidates = self.index.range((hash(key), 0)..=(hash(key), u32::MAX));
        let (number, retired) = candidates
            .map(|&(_, number)| (number, self.get(number as usize)))
            .find(|(_, retired)| retired.keys().any(|own| own == key))?;
        retired.keys().for_each(|key| _ = self.index.remove(&(hash(key), number)));
        match self.blocks.get_mut(number as usize / BLOCK_LEN) {
            Some(block) if block.left > 1 => block.left -= 1,
            Some(block) => block.packed = Box::default(),
            None => self.newest[number as usize % BLOCK_LEN].clear(),
        }
        Some(retired)
    }

    fn get(&self, number: usize) -> Retired {
        let record = match self.blocks.get(number / BLOCK_LEN) {
            Some(block) => &unpack(&block.packed, number % BLOCK_LEN),
            None => &self.newest[number % BLOCK_LEN],
        };
        rmp_serde::from_slice(record).expect("a stored actor can be read")
    }
}

impl Retired {
    fn keys(&self) -> impl Iterator<Item = &Name> {
        iter::once(self.actor.name()).chain(&self.game_id)
    }
}

fn hash(key: &Name) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

fn pack(records: &[Vec<u8>]) -> Box<[u8]> {
    let mut bytes = Vec::new();
    for record in records {
        bytes.extend(record.len().to_le_bytes());
        bytes.extend(record);
    }
    // A copy, because shrinking the compressor's large buffer would leave a hole in the heap.
    zstd::bulk::compress(&bytes, ZSTD_LEVEL).expect("memory can be compressed").as_slice().into()
}

fn unpack(packed: &[u8], place: usize) -> Vec<u8> {
    let bytes = zstd::decode_all(packed).expect("a block can be decompressed");
    let mut rest = bytes.as_slice();
    let mut records = iter::from_fn(|| {
        let length = rest.split_off(..size_of::<usize>())?.try_into().ok()?;
        rest.split_off(..usize::from_le_bytes(length))
    });
    records.nth(place).expect("a block is full").to_vec()
}
