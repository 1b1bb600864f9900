//! Following a fight event by event.
//!
//! A cursor shows the world after each tick that has events. An [`Observer`] also sees the world
//! that each event meets, the world that the trees saw, and any quiet tick that it asks for. The
//! other quiet ticks cost nothing.

use std::io;
use std::ops::RangeInclusive;

use aggro_core::event::Logged;
use aggro_core::{Event, Tick, World};
use aggro_recorder::source::same_spelling;
use serde_json::{Map, Value};

use super::scan::{Progress, ScanError, scan};
use crate::timeline::{Integrity, Item, StoredStep, Timeline};

/// What a trace's line says beside its event: see [`Logged::details`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Details<'a>(&'a [Event]);

impl<'a> Details<'a> {
    /// Those of the first of `events`.
    pub(crate) fn of(events: &'a [Event]) -> Self {
        Self(events)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'a Logged> {
        Logged::details(self.0, 0)
    }

    pub(crate) fn has(self, is_meant: impl Fn(&Logged) -> bool) -> bool {
        self.iter().any(is_meant)
    }

    /// The further fields of its line, which aggro keeps as they are.
    pub(crate) fn fields(self) -> Map<String, Value> {
        match self.0.get(1 + self.iter().count()) {
            Some(Event::Foreign { kind: None, fields }) => serde_json::from_str(fields).unwrap_or_default(),
            _ => Map::new(),
        }
    }

    /// The number in one of those.
    pub(crate) fn number(self, key: &str) -> Option<f64> {
        self.fields().iter().find(|(other, _)| same_spelling(other, key))?.1.as_f64()
    }

    /// Whether the game explained a switch in its own words.
    pub(crate) fn has_own_cause(self) -> bool {
        self.has(|detail| matches!(detail, Logged::Cause { .. }))
    }
}

/// What a [`Follower`] shows a fight to. The methods come in the order of their calls.
pub(crate) trait Observer {
    /// A run of ticks begins, at the start or after a gap. Its first tick has had no event yet.
    fn resume(&mut self, _: &World) {}

    /// The next tick to show even if it is quiet.
    fn wakes(&self) -> Option<Tick> {
        None
    }

    /// An event is about to happen to this world.
    fn event(&mut self, _: &Event, _before: &World) {}

    /// The same, for an observer that needs the event's details too.
    fn line(&mut self, event: &Event, _: Details<'_>, before: &World) {
        self.event(event, before);
    }

    /// Targets are chosen and trees have ticked. The events of their intents follow.
    fn decided(&mut self, _: &World) {}

    /// The tick is over.
    fn after(&mut self, _: &World) -> io::Result<()> {
        Ok(())
    }

    /// The run ends, at a gap or at the end.
    fn suspend(&mut self, _: &World) {}
}

/// Folds a cursor's items into a world of its own, for an [`Observer`] to watch.
#[derive(Clone, Debug)]
pub(crate) struct Follower<O> {
    observer: O,
    world: World,
    /// The first tick not yet shown. None in a gap.
    next: Option<Tick>,
}

impl<O: Observer> Follower<O> {
    /// `world` is the world before the events of `first`.
    pub(crate) fn new(observer: O, world: World, first: Tick) -> Self {
        let mut follower = Self { observer, world, next: None };
        follower.resume(first);
        follower
    }

    pub(crate) fn feed(&mut self, item: &Item<'_>) -> Result<(), ScanError> {
        match item {
            Item::Step(step) => self.step(step)?,
            Item::Gap(gap) => self.suspend(gap.first)?,
            Item::Keyframe(keyframe) if self.next.is_none() => {
                self.world = keyframe.load()?.world;
                self.resume(keyframe.tick().after(1));
            }
            Item::Keyframe(_) => {}
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, last: Tick) -> io::Result<O> {
        self.suspend(last.after(1))?;
        Ok(self.observer)
    }

    fn resume(&mut self, first: Tick) {
        self.world.advance_to(first);
        self.next = Some(first);
        self.observer.resume(&self.world);
    }

    fn suspend(&mut self, end: Tick) -> io::Result<()> {
        self.show_quiet_ticks(end)?;
        if let Some(next) = self.next {
            if next < end {
                self.show(Tick(end.0 - 1), &[], &[])?;
            }
            self.observer.suspend(&self.world);
        }
        self.next = None;
        Ok(())
    }

    fn step(&mut self, step: &StoredStep<'_>) -> io::Result<()> {
        self.show_quiet_ticks(step.tick)?;
        let (deciding, acting) = step.events.split_at(step.decided.min(step.events.len()));
        self.show(step.tick, deciding, acting)
    }

    fn show_quiet_ticks(&mut self, end: Tick) -> io::Result<()> {
        while let Some((wanted, next)) = self.observer.wakes().zip(self.next)
            && wanted.max(next) < end
        {
            self.show(wanted.max(next), &[], &[])?;
        }
        Ok(())
    }

    fn show(&mut self, tick: Tick, deciding: &[Event], acting: &[Event]) -> io::Result<()> {
        self.world.advance_to(tick);
        self.apply(deciding)?;
        self.observer.decided(&self.world);
        self.apply(acting)?;
        self.next = Some(tick.after(1));
        self.observer.after(&self.world)
    }

    fn apply(&mut self, events: &[Event]) -> io::Result<()> {
        for (place, event) in events.iter().enumerate() {
            self.observer.line(event, Details(&events[place..]), &self.world);
            // The cursor's own world took the event, so this fails only if items were left out.
            self.world.apply(&mut event.clone()).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

/// Shows `observer` the whole of `ticks`.
pub(crate) fn follow<O: Observer>(
    timeline: &Timeline,
    ticks: RangeInclusive<Tick>,
    progress: &mut impl Progress,
    observer: O,
) -> Result<(O, Integrity), ScanError> {
    let before = timeline.cursor(ticks.clone())?.world().clone();
    let mut follower = Follower::new(observer, before, *ticks.start());
    let integrity = scan(timeline, ticks.clone(), progress, |item| follower.feed(item))?;
    Ok((follower.finish(*ticks.end())?, integrity))
}
