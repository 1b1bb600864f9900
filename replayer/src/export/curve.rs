//! The threat curve, as CSV.
//!
//! Every sample has a row for each owner and each source that it ever has, so that a spreadsheet
//! can pivot them. A trace has rows only for what it has told so far.

use std::io::{self, Write};

use aggro_core::event::{Switch, ThreatChange};
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, Event, Name, Seconds, Tick, TickRate, World};
use aggro_recorder::archive::Archive;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Part;
use crate::describe::Plain;
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::{Progress, ScanError};
use crate::situation::Situation;
use crate::timeline::Integrity;

pub(super) fn write(
    part: &Part<'_>,
    every: Seconds,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    let pairs = Pairs { actor: part.actor.as_ref(), sources: Sources::default() };
    let sources = follow(part.timeline, part.ticks.clone(), progress, pairs)?.0.sources;
    let mut rows = csv::Writer::from_writer(out);
    rows.write_record(["time", "owner", "source", "threat", "is_target"]).map_err(write_error)?;

    let (rate, first) = (part.timeline.tick_rate(), *part.ticks.start());
    let samples = Samples { rate, start: rate.time_of(first), every };
    let curve = Curve { rows, sources, samples, next: first };
    let (mut curve, integrity) = follow(part.timeline, part.ticks.clone(), progress, curve)?;
    curve.rows.flush()?;
    Ok(integrity)
}

/// Each owner's sources, in order of appearance.
#[derive(Default)]
struct Sources {
    /// Those of the owners that are in the world.
    present: FxHashMap<Name, IndexSet<Name, FxBuildHasher>>,
    gone: Archive<IndexSet<Name, FxBuildHasher>>,
}

impl Sources {
    fn bring_in(&mut self, owner: &Name) {
        self.present.extend(self.gone.take(owner).map(|sources| (owner.clone(), sources)));
    }

    fn put_away(&mut self, owner: &Name) {
        self.present.remove(owner).inspect(|sources| self.gone.put(&[owner], sources));
    }
}

impl Observer for Sources {
    fn resume(&mut self, world: &World) {
        world.actors().iter().for_each(|actor| self.bring_in(actor.name()));
    }

    fn event(&mut self, event: &Event, world: &World) {
        let Event::Spawn { actor, spec } = event else { return };
        if let Some(former) = world.actors().get(actor.index()).filter(|former| *former.name() != spec.name) {
            self.put_away(former.name());
        }
        self.bring_in(&spec.name);
    }
}

/// The first pass, which learns who will be on which table or be whose target.
struct Pairs<'a> {
    /// If there is one, it is the owner or the source of every pair.
    actor: Option<&'a Name>,
    sources: Sources,
}

impl Pairs<'_> {
    fn add(&mut self, world: &World, owner: ActorId, source: ActorId) {
        let (owner, source) = (world.actor(owner).name(), world.actor(source).name());
        if self.actor.is_none_or(|actor| actor == owner || actor == source) {
            self.sources.present.entry(owner.clone()).or_default().insert(source.clone());
        }
    }
}

impl Observer for Pairs<'_> {
    fn resume(&mut self, world: &World) {
        self.sources.resume(world);
        for owner in world.actors() {
            let sources = world.table(owner).entries().map(Entry::source).chain(owner.target());
            sources.for_each(|source| self.add(world, owner.id(), source));
        }
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.sources.event(event, world);
        if let Event::Threat(ThreatChange { owner, source, .. })
        | Event::Switch(Switch { owner, to: Some(source), .. }) = *event
        {
            self.add(world, owner, source);
        }
    }
}

#[derive(Clone, Copy)]
struct Samples {
    rate: TickRate,
    start: Seconds,
    every: Seconds,
}

impl Samples {
    /// The first sample's tick after `tick`. Each is worked out from the start, so none drifts.
    fn after(self, tick: Tick) -> Tick {
        let (start, every) = (self.start.nanos(), self.every.nanos().max(1));
        let passed = self.rate.time_of(tick).nanos().saturating_sub(start) / every;
        self.rate.tick_at(Seconds::from_nanos(start.saturating_add(every.saturating_mul(passed + 1))))
    }
}

struct Curve<W: Write> {
    rows: csv::Writer<W>,
    sources: Sources,
    samples: Samples,
    next: Tick,
}

impl<W: Write> Observer for Curve<W> {
    fn resume(&mut self, world: &World) {
        self.sources.resume(world);
        if self.next < world.tick() {
            self.next = self.samples.after(Tick(world.tick().0 - 1));
        }
    }

    fn wakes(&self) -> Option<Tick> {
        Some(self.next)
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.sources.event(event, world);
    }

    fn after(&mut self, world: &World) -> io::Result<()> {
        if world.tick() < self.next {
            return Ok(());
        }
        self.next = self.samples.after(world.tick());
        let time = self.samples.rate.time_of(world.tick()).to_string();
        let mut owners = world.actors().iter().filter(|owner| owner.is_present() && owner.is_owner());
        owners.try_for_each(|owner| self.write_table(&time, &Situation::declared(world, owner)))
    }
}

impl<W: Write> Curve<W> {
    fn write_table(&mut self, time: &str, situation: &Situation<'_>) -> io::Result<()> {
        let owner = situation.owner;
        // A game stops logging the table of one who has died.
        if owner.is_dead() && !situation.is_complete() {
            return Ok(());
        }
        let Some(sources) = self.sources.present.get(owner.name()) else { return Ok(()) };
        let owners_cell = cell(owner.name());
        for source in places_to_show(situation, sources).into_iter().map(|place| &sources[place]) {
            let is_target = situation.target().is_some_and(|target| target.name() == source);
            let threat = situation.threat(source);
            if threat.is_some() || is_target {
                let threat = threat.map_or_else(String::new, |threat| threat.to_string());
                let row = [time, &owners_cell, &cell(source), &threat, &is_target.to_string()];
                self.rows.write_record(row).map_err(write_error)?;
            }
        }
        Ok(())
    }
}

/// The places of the sources that may have a row now. In a long trace, most of an owner's have none.
fn places_to_show(situation: &Situation<'_>, sources: &IndexSet<Name, FxBuildHasher>) -> Vec<usize> {
    if situation.is_complete() {
        return (0..sources.len()).collect();
    }
    let (world, table) = (situation.world, situation.world.table(situation.owner));
    let listed = table.entries().map(|entry| world.actor(entry.source())).chain(situation.target());
    let told = listed.map(Actor::name).chain(table.departures().iter().map(|gone| &gone.source));
    let mut places: Vec<_> = told.filter_map(|source| sources.get_index_of(source)).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// A name that a spreadsheet would take for a formula gets the apostrophe that marks text.
fn cell(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{}", if is_formula { "'" } else { "" }, Plain(name))
}

/// The `From` that `csv` offers would hide the kind, and with it a closed pipe.
fn write_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
