//! A first pass, to learn who will be on which table before anything is written.

use std::ops::RangeInclusive;

use aggro_core::event::Switch;
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, Event, Milli, Name, Tick, World};
use rustc_hash::FxHashMap;

use super::Part;
use crate::diagnose::is_trace;
use crate::diagnose::scan::{Progress, ScanError, scan};
use crate::timeline::Item;

/// What an owner has to show.
#[derive(Debug)]
pub(super) struct Activity {
    /// Whoever was on its table or was its target, in order of appearance.
    pub(super) sources: Vec<Name>,
    pub(super) switches: u64,
    pub(super) threat_changes: u64,
    /// From the first of those to the last.
    pub(super) ticks: RangeInclusive<Tick>,
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) owners: FxHashMap<Name, Activity>,
}

impl Survey {
    pub(super) fn of(part: &Part<'_>, progress: &mut impl Progress) -> Result<Self, ScanError> {
        let mut survey = Self::default();
        survey.note_standing(part.timeline.cursor(part.ticks.clone())?.world());
        let mut after_gap = false;
        scan(part.timeline, part.ticks.clone(), progress, |item| {
            match item {
                Item::Step(step) => step.events.iter().for_each(|event| survey.note_event(event, step.world)),
                Item::Keyframe(keyframe) if after_gap => survey.note_standing(&keyframe.load()?.world),
                Item::Keyframe(_) | Item::Gap(_) => {}
            }
            after_gap = matches!(item, Item::Gap(_));
            Ok(())
        })?;
        Ok(survey)
    }

    fn note_standing(&mut self, world: &World) {
        for owner in world.actors() {
            for source in world.table(owner).entries().map(Entry::source).chain(owner.target()) {
                self.note(world, owner.id(), Some(source));
            }
        }
    }

    fn note_event(&mut self, event: &Event, world: &World) {
        match event {
            Event::Threat(change) => self.note(world, change.owner, Some(change.source)).threat_changes += 1,
            Event::Switch(Switch { owner, to, .. }) => self.note(world, *owner, *to).switches += 1,
            _ => {}
        }
    }

    fn note(&mut self, world: &World, owner: ActorId, source: Option<ActorId>) -> &mut Activity {
        let now = world.tick();
        let fresh = || Activity { sources: Vec::new(), switches: 0, threat_changes: 0, ticks: now..=now };
        let activity = self.owners.entry(world.actor(owner).name().clone()).or_insert_with(fresh);
        activity.ticks = *activity.ticks.start()..=now;
        if let Some(source) =
            source.map(|id| world.actor(id).name()).filter(|name| !activity.sources.contains(name))
        {
            activity.sources.push(source.clone());
        }
        activity
    }
}

/// The threat of `source` on the table of `owner`, unless the recording does not tell.
pub(super) fn known_threat(world: &World, owner: &Actor, source: &Name) -> Option<Milli> {
    let table = world.table(owner);
    let entry = world.id_of(source).and_then(|id| table.entry(id));
    let is_known_absent =
        || !is_trace(world) || table.departures().iter().any(|departure| departure.source == *source);
    entry.map(Entry::threat).or_else(|| is_known_absent().then_some(Milli::ZERO))
}
