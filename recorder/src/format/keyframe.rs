//! A keyframe's body: `[hash, private_state, world]`.

use aggro_core::{Fight, Tick, World};

use super::error::Fault;
use super::pack::{Packer, Unpacker, expected};

/// What a keyframe holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The world after the keyframe's tick.
    pub world: World,
    /// What [`Fight::restore`](aggro_core::Fight::restore) needs beside the world. A trace has none,
    /// and nor has the keyframe that closes a recording.
    pub private_state: Option<Vec<u8>>,
    /// The state hash of the keyframe's tick. A trace has none.
    pub hash: Option<u64>,
}

impl Snapshot {
    /// The snapshot of a fight, unless it has run no tick yet.
    pub fn of(fight: &Fight) -> Option<Self> {
        (fight.next_tick() > Tick(0)).then(|| Self {
            world: fight.world().clone(),
            private_state: Some(fight.private_state()),
            hash: Some(fight.state_hash()),
        })
    }

    /// The snapshot of a trace, which has only a world.
    pub fn of_trace(world: World) -> Self {
        Self { world, private_state: None, hash: None }
    }
}

pub(super) fn encode(
    packer: &mut Packer,
    world: &World,
    private_state: Option<&[u8]>,
    hash: Option<u64>,
) -> Result<(), Fault> {
    packer.array(3);
    match hash {
        Some(hash) => packer.u64(hash),
        None => packer.nil(),
    }
    match private_state {
        Some(bytes) => packer.bin(bytes),
        None => packer.nil(),
    }
    packer.named(world)
}

/// The snapshot in `raw`, the body of the keyframe that comes before the tick `next`.
///
/// Encoding is several times quicker than decoding, so a `likely` world is tried first.
pub(super) fn decode(raw: &[u8], next: Tick, likely: Option<&World>) -> Result<Snapshot, Fault> {
    let mut values = Unpacker(raw);
    if values.array()? < 3 {
        return Err(expected("a hash, a private state and a world"));
    }
    let hash = if values.nil() { None } else { Some(values.u64()?) };
    let private_state = if values.nil() { None } else { Some(values.bin()?.to_vec()) };
    let world = match likely.filter(|world| encodes_as(world, values.0)) {
        Some(world) => world.clone(),
        None => values.last_named()?,
    };
    if world.tick().0.checked_add(1) != Some(next.0) {
        return Err(Fault::new("its world is of another tick"));
    }
    Ok(Snapshot { world, private_state, hash })
}

fn encodes_as(world: &World, bytes: &[u8]) -> bool {
    let mut packer = Packer::default();
    packer.bytes().reserve(bytes.len());
    packer.named(world).is_ok() && packer.bytes() == bytes
}
