//! One owner's threat table, sampled over a stretch of time.

use std::cmp::Reverse;

use aggro_core::{Milli, Name, Tick, TickRate, World};
use aggro_replayer::survey::Who;
use aggro_replayer::timeline::{SeekError, Timeline};

use crate::scale::{Extent, same_time};
use crate::work::{Fault, Stop};

/// More than the columns of a wide window.
const SAMPLES: u32 = 600;
/// How many entries of a table are kept, the target's first and then the highest.
const ENTRIES: usize = 40;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) owner: Name,
    pub(crate) extent: Extent,
    /// That of `extent`. An estimate runs at another.
    pub(crate) rate: TickRate,
}

pub(crate) struct Curve {
    pub(crate) subject: Subject,
    pub(crate) samples: Vec<Sample>,
}

#[derive(Default)]
pub(crate) struct Sample {
    pub(crate) tick: Tick,
    /// Regular threat, which a taunt's bonus cannot flatten.
    pub(crate) entries: Vec<(Who, Milli)>,
}

impl Curve {
    /// The latest sample by `tick`.
    pub(crate) fn at(&self, tick: Tick) -> Option<&Sample> {
        self.samples[..self.samples.partition_point(|sample| sample.tick <= tick)].last()
    }
}

impl Sample {
    pub(crate) fn threat_of(&self, name: &Name) -> Option<Milli> {
        self.entries.iter().find(|(who, _)| who.name == *name).map(|&(_, threat)| threat)
    }

    fn of(world: &World, owner: &Name) -> Option<Self> {
        let owner = world.named(owner)?;
        let (table, who) = (world.table(owner), |id| Who::from(world.actor(id)));
        let mut entries: Vec<_> =
            table.entries().map(|entry| (who(entry.source()), entry.regular())).collect();
        entries.sort_by_key(|(who, threat)| Reverse((Some(who.id) == owner.target(), *threat)));
        entries.truncate(ENTRIES);
        entries.shrink_to_fit();
        Some(Self { tick: world.tick(), entries })
    }
}

pub(crate) fn read(mut timeline: Timeline, subject: Subject, stop: &Stop) -> Result<Curve, Fault> {
    let Extent { first, last } = subject.extent;
    let stride = last.since(first).div_ceil(SAMPLES).max(1);
    let mut samples = Vec::new();
    for tick in (first.0..last.0).step_by(stride as usize).map(Tick).chain([last]) {
        stop.check()?;
        let sample = match timeline.world_at(same_time(tick, subject.rate, timeline.tick_rate())) {
            Ok(world) => Sample::of(world, &subject.owner),
            Err(SeekError::Read(error)) => return Err(error.into()),
            Err(_) => None,
        };
        samples.push(Sample { tick, ..sample.unwrap_or_default() });
    }
    Ok(Curve { subject, samples })
}
