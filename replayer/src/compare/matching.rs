//! Whether two ticks are the same, with actors matched by name.
//!
//! Commands must come in the same order, and so must the events about any one actor. The order of
//! events about different actors follows from the order of the roster, and does not count.

use std::collections::BTreeMap;

use aggro_core::{Event, Name, World};
use serde_json::Value;

use super::Filter;
use super::change::json_of;
use super::difference::{Happening, Mismatch};
use super::stream::Side;
use crate::describe::EventView;

/// An event as it is compared.
pub(super) struct Line<'a> {
    /// Its place among its tick's.
    place: usize,
    view: EventView<'a>,
    fields: Value,
}

impl<'a> Line<'a> {
    pub(super) fn new(place: usize, view: EventView<'a>, world: &World, filter: &Filter) -> Self {
        let mut fields = filter.fields(&view);
        // No event tells of a walk's progress, so only this shows that one is faster.
        if let Event::Walk { actor, .. } = view.event() {
            fields["speed"] = json_of(world.actor(*actor).spec().speed);
        }
        Self { place, view, fields }
    }

    /// Whether the two are the same sort of thing, whatever their fields.
    fn is_like(&self, other: &Self) -> bool {
        self.view.kind() == other.view.kind() && self.view.actors().next() == other.view.actors().next()
    }
}

/// The events whose order among each other counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thread<'a> {
    Commands,
    About(Option<&'a Name>),
}

/// The earliest thing that differs. A command is earlier than anything, as the cause of the rest.
pub(super) fn first_mismatch(
    expected: Option<Side<'_>>,
    found: Option<Side<'_>>,
    filter: &Filter,
) -> Option<Mismatch> {
    if expected.zip(found).is_some_and(|(expected, found)| is_identical(expected, found)) {
        return None;
    }
    let mut threads: BTreeMap<Thread<'_>, [Vec<Line<'_>>; 2]> = BTreeMap::new();
    for (which, side) in [expected, found].into_iter().enumerate() {
        let Some(side) = side else { continue };
        for (place, view) in side.views().enumerate().filter(|(_, view)| filter.keeps(view)) {
            let thread = match view.event() {
                Event::Command(_) => Thread::Commands,
                _ => Thread::About(view.actors().next()),
            };
            threads.entry(thread).or_default()[which].push(Line::new(place, view, side.world, filter));
        }
    }
    let partings = threads.iter().filter_map(|(thread, [expected, found])| {
        let alike =
            expected.iter().zip(found).take_while(|(ours, theirs)| is_same(ours, theirs, filter)).count();
        let (expected, found) = (&expected[alike..], &found[alike..]);
        let place = expected.first().into_iter().chain(found.first()).map(|line| line.place).min()?;
        Some(((*thread != Thread::Commands, place), expected, found))
    });
    let (_, expected, found) = partings.min_by_key(|(order, ..)| *order)?;
    Some(parting(expected, found, filter))
}

/// What differs between two runs of events that do not start alike.
pub(super) fn parting(expected: &[Line<'_>], found: &[Line<'_>], filter: &Filter) -> Mismatch {
    let comes_later =
        |line: &Line<'_>, lines: &[Line<'_>]| lines.iter().skip(1).any(|later| is_same(line, later, filter));
    let (ours, theirs) = match (expected.first(), found.first()) {
        (Some(ours), Some(theirs)) if found.len() > expected.len() && comes_later(ours, found) => {
            (None, Some(theirs))
        }
        (Some(ours), Some(theirs)) if expected.len() > found.len() && comes_later(theirs, expected) => {
            (Some(ours), None)
        }
        firsts => firsts,
    };
    let counterparts = ours.zip(theirs).filter(|(ours, theirs)| ours.is_like(theirs));
    Mismatch::Event {
        place: ours.or(theirs).map_or(0, |line| line.place),
        actor: ours.or(theirs).and_then(|line| line.view.actors().next().cloned()),
        fields: counterparts
            .map(|(ours, theirs)| filter.changes(&ours.fields, &theirs.fields))
            .unwrap_or_default(),
        expected: ours.map(|line| Happening::of(&line.view)),
        found: theirs.map(|line| Happening::of(&line.view)),
    }
}

fn is_same(one: &Line<'_>, other: &Line<'_>, filter: &Filter) -> bool {
    filter.changes(&one.fields, &other.fields).is_empty()
}

/// The usual case, which needs no JSON: equal events, whose ids and times mean the same on both sides.
fn is_identical(expected: Side<'_>, found: Side<'_>) -> bool {
    let (ours, theirs) = (expected.world, found.world);
    let means_the_same = |event: &Event| match event {
        Event::Walk { actor, .. } if ours.actor(*actor).spec().speed != theirs.actor(*actor).spec().speed => {
            false
        }
        _ => event.actor_ids().all(|id| ours.actor(id).name() == theirs.actor(id).name()),
    };
    let ticks_a_tree = || expected.events.iter().any(|event| matches!(event, Event::TreeTicked(_)));
    expected.events == found.events
        && (ours.rules().tick_rate, ours.battle_tick()) == (theirs.rules().tick_rate, theirs.battle_tick())
        && expected.events.iter().all(means_the_same)
        && (!ticks_a_tree() || ours.trees() == theirs.trees())
}
