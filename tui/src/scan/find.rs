//! The nearest tick on which something happens.

use std::ops::RangeInclusive;

use aggro_core::tree::{NodeId, NodeResult};
use aggro_core::{Event, Name, Tick, Value, World};
use aggro_replayer::describe::EventView;
use aggro_replayer::timeline::{SeekError, StoredStep, Timeline};

use super::{backwards, first_step};
use crate::keys::Way;
use crate::query::{Filter, Query};
use crate::work::{Fault, Stop};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Event(Sought),
    /// A change in what an actor shows. Time alone can bring one, so every tick is looked at.
    Change(Name, Probe),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sought {
    Switch(Name),
    /// Any owner's choice of a new target.
    AnySwitch,
    Path(Name),
    Logged(Filter),
    Match(Query),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    Node(NodeId),
    Key(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub(crate) tick: Tick,
    pub(crate) event: Option<FoundEvent>,
}

#[derive(Clone, Debug)]
pub(crate) struct FoundEvent {
    /// Among the tick's events.
    pub(crate) place: usize,
    pub(crate) text: String,
    /// Whom it is about, if that is an owner.
    pub(crate) owner: Option<Name>,
}

/// The first of `ticks` that meets `goal`, or going back the last.
pub(crate) fn find(
    mut timeline: Timeline,
    goal: &Goal,
    ticks: RangeInclusive<Tick>,
    way: Way,
    stop: &Stop,
) -> Result<Option<Found>, Fault> {
    let stretches: Vec<_> = match way {
        Way::Forward => vec![ticks],
        Way::Back => backwards(&timeline, ticks).collect(),
    };
    for stretch in stretches {
        let mut found = None;
        let mut keep = |hit: Option<Found>| {
            found = hit.or(found.take());
            (way == Way::Forward && found.is_some()).then_some(())
        };
        match goal {
            Goal::Event(sought) => first_step(&timeline, stretch, stop, |step| keep(sought.on(step)))?,
            Goal::Change(actor, probe) => probe.changes(&mut timeline, actor, stretch, stop, keep)?,
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

impl Sought {
    fn on(&self, step: &StoredStep<'_>) -> Option<Found> {
        let world = step.world;
        let (place, event) =
            EventView::all(step.events, world).enumerate().find(|(_, event)| self.is(event, world))?;
        let about = event.actors().next().and_then(|name| world.named(name));
        let owner = about.filter(|actor| actor.is_owner()).map(|actor| actor.name().clone());
        Some(Found { tick: step.tick, event: Some(FoundEvent { place, text: event.to_string(), owner }) })
    }

    fn is(&self, event: &EventView<'_>, world: &World) -> bool {
        match (self, event.event()) {
            (Self::Switch(name), Event::Switch(switch)) => world.actor(switch.owner).name() == name,
            (Self::AnySwitch, Event::Switch(switch)) => switch.to.is_some(),
            (Self::Path(name), Event::TreeTicked(tick)) => tick.new_path && event.concerns(name),
            (Self::Logged(filter), _) => filter.admits(event, world),
            (Self::Match(query), _) => query.matches(event),
            _ => false,
        }
    }
}

#[derive(PartialEq)]
enum Reading {
    Node(NodeResult),
    Key(Value),
}

impl Probe {
    fn read(&self, world: &World, actor: &Name) -> Option<Reading> {
        let actor = world.named(actor)?;
        match self {
            Self::Node(node) => Some(Reading::Node(actor.tree()?.results.get(*node))),
            Self::Key(key) => world.blackboard(actor).get(key).map(Reading::Key),
        }
    }

    /// Shows `visit` each change on `ticks` until it gives something.
    fn changes(
        &self,
        timeline: &mut Timeline,
        actor: &Name,
        ticks: RangeInclusive<Tick>,
        stop: &Stop,
        mut visit: impl FnMut(Option<Found>) -> Option<()>,
    ) -> Result<Option<()>, Fault> {
        let mut last = None;
        for tick in (ticks.start().0.saturating_sub(1)..=ticks.end().0).map(Tick) {
            stop.check()?;
            let reading = match timeline.world_at(tick) {
                Ok(world) => self.read(world, actor),
                Err(SeekError::Read(error)) => return Err(error.into()),
                Err(_) => continue,
            };
            if reading != last && ticks.contains(&tick) && visit(Some(Found { tick, event: None })).is_some()
            {
                return Ok(Some(()));
            }
            last = reading;
        }
        Ok(None)
    }
}
