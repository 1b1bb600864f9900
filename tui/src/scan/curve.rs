//! One actor's threat table or scores, and the health of those it fights, sampled over a stretch of time.

use std::cmp::Reverse;

use aggro_core::{Milli, Name, Tick, World};
use aggro_replayer::situation::Situation;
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
    /// Those whose health is sampled: the owner, and then its targets.
    pub(crate) fighters: Vec<Name>,
}

pub(crate) struct Curve {
    pub(crate) subject: Subject,
    pub(crate) samples: Vec<Sample>,
}

#[derive(Default)]
pub(crate) struct Sample {
    pub(crate) tick: Tick,
    /// Regular threat, which a taunt's bonus cannot flatten; or else a utility AI's scores.
    pub(crate) entries: Vec<(Name, Milli)>,
    /// In percent.
    pub(crate) health: Vec<(Name, Milli)>,
}

impl Curve {
    /// The latest sample by `tick`.
    pub(crate) fn at(&self, tick: Tick) -> Option<&Sample> {
        self.samples[..self.samples.partition_point(|sample| sample.tick <= tick)].last()
    }
}

/// The entries come from `estimate`, if there is one.
pub(crate) fn read(
    mut timeline: Timeline,
    mut estimate: Option<Timeline>,
    subject: Subject,
    stop: &Stop,
) -> Result<Curve, Fault> {
    let (Extent { first, last }, rate) = (subject.extent, timeline.tick_rate());
    let stride = last.since(first).div_ceil(SAMPLES).max(1);
    let mut samples = Vec::new();
    for tick in (first.0..last.0).step_by(stride as usize).map(Tick).chain([last]) {
        stop.check()?;
        let world = world_at(&mut timeline, tick)?;
        let health =
            |name: &Name| Some((name.clone(), Situation::declared(world?, world?.named(name)?).health()?));
        let source = match &mut estimate {
            Some(estimate) => world_at(estimate, same_time(tick, rate, estimate.tick_rate()))?,
            None => world,
        };
        let entries = source.and_then(|world| entries(world, &subject.owner)).unwrap_or_default();
        samples.push(Sample { tick, entries, health: subject.fighters.iter().filter_map(health).collect() });
    }
    Ok(Curve { subject, samples })
}

/// None for a tick that is lost.
fn world_at(timeline: &mut Timeline, tick: Tick) -> Result<Option<&World>, Fault> {
    match timeline.world_at(tick) {
        Err(SeekError::Read(error)) => Err(error.into()),
        world => Ok(world.ok()),
    }
}

fn entries(world: &World, owner: &Name) -> Option<Vec<(Name, Milli)>> {
    let situation = Situation::declared(world, world.named(owner)?);
    let target = situation.target().map(aggro_core::Actor::name);
    let mut entries: Vec<_> = situation.curve_values().collect();
    entries.sort_by_key(|&(name, value)| Reverse((Some(name) == target, value)));
    Some(entries.into_iter().take(ENTRIES).map(|(name, value)| (name.clone(), value)).collect())
}
