//! The rows of the event log around one tick.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use aggro_core::event::{ThreatChange, ThreatReason};
use aggro_core::{ActorId, Event, Milli, Tick};
use aggro_replayer::describe::EventView;
use aggro_replayer::timeline::{StoredStep, Timeline};

use super::{backwards, first_step};
use crate::query::Filter;
use crate::work::{Fault, Stop};

/// How many rows are read on each side of the tick: twice what a tall window shows.
const ROWS: usize = 160;
/// After how many events on one side the search for rows ends.
const REACH: usize = 400_000;

pub(crate) struct Log {
    pub(crate) rows: Vec<Row>,
    /// While the cursor is within these, there is no need to read again.
    pub(crate) serves: RangeInclusive<Tick>,
}

pub(crate) struct Row {
    pub(crate) tick: Tick,
    /// Among the tick's events.
    pub(crate) place: usize,
    pub(crate) text: String,
    pub(crate) weight: Weight,
    /// The threat that it brought, where that has no row of its own.
    pub(crate) threat: Option<Milli>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Switch,
    Notable,
    Ordinary,
}

pub(crate) fn read(timeline: &Timeline, filter: &Filter, anchor: Tick, stop: &Stop) -> Result<Log, Fault> {
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    let (mut rows, mut events, mut from) = (Vec::new(), 0, first);
    for stretch in backwards(timeline, first..=anchor) {
        let mut steps = VecDeque::new();
        let mut count = 0;
        first_step(timeline, stretch.clone(), stop, |step| {
            let step_rows = rows_of(step, filter);
            (events, count) = (events + step.events.len(), count + step_rows.len());
            steps.extend(Some(step_rows).filter(|rows| !rows.is_empty()));
            while let Some(oldest) = steps.front().map(Vec::len).filter(|oldest| count - oldest >= ROWS) {
                count -= oldest;
                steps.pop_front();
            }
            None::<()>
        })?;
        rows.splice(..0, steps.into_iter().flatten());
        if rows.len() >= ROWS {
            from = rows[rows.len() - ROWS / 2].tick;
            break;
        } else if events >= REACH && *stretch.start() > first {
            from = Tick(stretch.start().0.midpoint(anchor.0));
            break;
        }
    }
    let (before, mut events) = (rows.len(), 0);
    let to = first_step(timeline, anchor.after(1)..=last, stop, |step| {
        rows.extend(rows_of(step, filter));
        events += step.events.len();
        let filled = (rows.len() - before >= ROWS).then(|| rows[before + ROWS / 2].tick);
        filled.or((events >= REACH).then(|| Tick(anchor.0.midpoint(step.tick.0))))
    })?;
    Ok(Log { rows, serves: from..=to.unwrap_or(last) })
}

fn rows_of(step: &StoredStep<'_>, filter: &Filter) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    let mut last_deed = None;
    let is_own = |event: &EventView<'_>| match filter {
        Filter::Around(Some(watched)) => event.actors().next() == Some(watched),
        _ => true,
    };
    for (place, event) in EventView::all(step.events, step.world).enumerate() {
        if !filter.admits(&event, step.world) {
            continue;
        }
        if let (Event::Threat(ThreatChange { source, reason, ledger, .. }), Filter::Around(Some(_))) =
            (event.event(), filter)
            && let Some(row) = rows.last_mut().filter(|_| last_deed == Some((*source, *reason)))
        {
            *row.threat.get_or_insert_default() += ledger.delta();
            continue;
        }
        last_deed = deed(event.event());
        let weight = match event.kind() {
            "switch" if is_own(&event) => Weight::Switch,
            "damage" | "heal" | "threat" | "path" | "nodes" | "cast" | "command" => Weight::Ordinary,
            _ => Weight::Notable,
        };
        rows.push(Row { tick: step.tick, place, text: event.to_string(), weight, threat: None });
    }
    rows
}

/// Who gains threat by an event, and under what reason.
fn deed(event: &Event) -> Option<(ActorId, ThreatReason)> {
    match *event {
        Event::Damage { source, .. } => Some((source?, ThreatReason::Damage)),
        Event::Heal { source, .. } => Some((source?, ThreatReason::Heal)),
        Event::Control { source, .. } => Some((source, ThreatReason::Control)),
        Event::Taunt { source, .. } => Some((source, ThreatReason::Taunt)),
        _ => None,
    }
}
