//! A recording against its own commands, run again.
//!
//! On every tick the events, the place among them where the trees had decided, and the hash of the
//! private state must be identical. At every keyframe the whole world must be. Names and JSON come
//! in only to describe the first tick that is not.

use std::ops::ControlFlow;

use aggro_core::{Extensions, Fight, Milli, Tick, World};
use aggro_recorder::format::{Options, Output};

use super::change::{changes, first_changed_actor, json_of};
use super::comparison::Comparison;
use super::difference::Mismatch;
use super::matching::{Line, parting};
use super::read_ahead::{RecordedTick, for_each_tick};
use super::report::{Compared, Files, Inputs, Stop};
use super::rerun::{Rerun, record_rerun};
use super::stream::{Extent, Recorded, Side};
use super::{Change, Difference, Filter, Report, RerunError};
use crate::decider::Decider;
use crate::describe::EventView;
use crate::timeline::{Item, Timeline};

/// Runs a recording's commands again, and compares every event and every tick's state.
///
/// `extensions` must have the selectors and leaves that it was recorded with. A recording whose
/// start was dropped by a size cap is replayed from its first keyframe.
pub fn replay(timeline: &Timeline, extensions: &Extensions) -> Report {
    replay_watched(timeline, extensions, |_| ControlFlow::Continue(()))
}

/// [`replay`], which tells `watch` of each tick as it reaches it. `Break` cancels it.
pub fn replay_watched(
    timeline: &Timeline,
    extensions: &Extensions,
    watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Report {
    Report::filled(Files::replayed(timeline.path()), |report| {
        report.flags = Some(timeline.flags().to_owned());
        run(timeline, extensions, Passes::One, watch, report)
    })
}

/// [`replay_watched`] by any decider. The user's own AI gets the facts of a trace, and only its
/// decisions are compared, as far as `filter` keeps them. aggro's rules must give everything again.
pub fn replay_by(
    timeline: &Timeline,
    decider: &Decider,
    filter: &Filter,
    watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Report {
    match decider {
        Decider::Core(extensions) => replay_watched(timeline, extensions, watch),
        Decider::Own(harness) => super::own_ai::replay(timeline, &**harness, filter, watch),
    }
}

/// [`replay`], with every tick run twice: straight on, then from a snapshot of the tick before.
pub(super) fn replay_rewinding(timeline: &Timeline, extensions: &Extensions) -> Report {
    let watch = |_| ControlFlow::Continue(());
    Report::filled(Files::replayed(timeline.path()), |report| {
        run(timeline, extensions, Passes::Two, watch, report)
    })
}

/// Records what a recording's commands do now, so that the two can be viewed side by side.
pub fn record_replay(timeline: &Timeline, extensions: &Extensions, output: Output) -> Result<(), RerunError> {
    let fight = first_fight(timeline, extensions)?;
    record_rerun(timeline, fight, output, &Options::default(), |_| Ok(()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passes {
    One,
    Two,
}

fn run(
    timeline: &Timeline,
    extensions: &Extensions,
    passes: Passes,
    mut watch: impl FnMut(Tick) -> ControlFlow<()>,
    report: &mut Report,
) -> Result<(), Stop> {
    if let Some(obstacle) = timeline.obstacle() {
        return Err(Stop(obstacle.to_string()));
    }
    let Extent { last, flaw } = Extent::of(timeline)?;
    report.reason = flaw.map(|flaw| format!("it {flaw}"));
    let last_tick = last.ok_or_else(|| Stop("it has lost its start".to_owned()))?;
    let mut fight = first_fight(timeline, extensions)?;

    let mut events = 0;
    let flow = for_each_tick(timeline, last_tick, |recorded| {
        events += recorded.events.len() as u64;
        let parted = match watch(recorded.tick) {
            ControlFlow::Break(()) => Err(Stop::cancelled()),
            ControlFlow::Continue(()) => step(&mut fight, recorded, passes),
        };
        match parted {
            Ok(Tally::Identical) => ControlFlow::Continue(()),
            Ok(Tally::Parted) => ControlFlow::Break(mismatch(timeline, &fight, recorded)),
            Err(stop) => ControlFlow::Break(Err(stop)),
        }
    })?;
    let first = flow.break_value().transpose()?;
    report.compared = Some(Compared { first_tick: timeline.first_tick(), last_tick, events });
    report.inputs = Some(Inputs::Same);
    let Some(mismatch) = first else { return Ok(()) };

    let (tick, rate) = (fight.last_step().tick, timeline.tick_rate());
    let time = rate.time_of(tick);
    report.difference = Some(Difference::new(mismatch.clone(), tick, time, timeline)?);
    let mut comparison = Comparison { first: Some((time, mismatch)), ..Comparison::default() };
    let mut recorded = Recorded::new(timeline, tick, last_tick)?;
    let mut again = Rerun::resume(timeline, fight, last_tick)?;
    let flow =
        comparison.run(&mut recorded, &mut again, &Filter::default(), |time| watch(rate.tick_at(time)))?;
    report.consequences = comparison.consequences;
    if flow.is_break() { Err(Stop::cancelled()) } else { Ok(()) }
}

/// The fight just before a recording's first tick.
fn first_fight(timeline: &Timeline, extensions: &Extensions) -> Result<Fight, RerunError> {
    RerunError::check(timeline, extensions)?;
    let (setup, extensions) =
        (timeline.setup().clone(), extensions.clone().only(&timeline.header().extensions));
    if timeline.first_tick() == Tick(0) {
        return Ok(Fight::with_extensions(setup, extensions)?);
    }
    let mut cursor = timeline.cursor(..)?;
    let Some(Item::Keyframe(keyframe)) = cursor.next()? else { return Err(RerunError::NoSnapshot) };
    let snapshot = keyframe.load()?;
    let private_state = snapshot.private_state.ok_or(RerunError::NoSnapshot)?;
    Ok(Fight::restore(setup, extensions, snapshot.world, &private_state)?)
}

enum Tally {
    Identical,
    Parted,
}

/// Runs a tick. `fight` is left as the run that parted from the recording, if one did.
fn step(fight: &mut Fight, recorded: RecordedTick<'_>, passes: Passes) -> Result<Tally, Stop> {
    // There is no snapshot before tick 0.
    let snapshot = (passes == Passes::Two && recorded.tick > Tick(0)).then(|| fight.checkpoint());
    let step = fight.step(recorded.commands);
    let is_identical = (&step.events[..], step.decided) == (recorded.events, recorded.decided)
        && recorded.hash.is_none_or(|hash| hash == fight.state_hash())
        && recorded.keyframe.is_none_or(|keyframe| {
            keyframe.world == *fight.world()
                && keyframe.private_state.as_ref().is_none_or(|state| *state == fight.private_state())
        });
    match snapshot {
        _ if !is_identical => Ok(Tally::Parted),
        None => Ok(Tally::Identical),
        Some(checkpoint) => {
            *fight = Fight::resume(checkpoint, fight.extensions().clone())?;
            self::step(fight, recorded, Passes::One)
        }
    }
}

/// Describes how a tick that has just run differs from its record.
fn mismatch(timeline: &Timeline, fight: &Fight, recorded: RecordedTick<'_>) -> Result<Mismatch, Stop> {
    let step = fight.last_step();
    if step.events != recorded.events {
        let mut timeline = timeline.clone();
        let expected = Side { events: recorded.events, world: timeline.at(recorded.tick)?.world };
        return Ok(other_event(expected, Side { events: &step.events, world: fight.world() }));
    }
    if step.decided != recorded.decided {
        return Ok(Mismatch::State {
            actor: None,
            fields: vec![Change::new("decided", recorded.decided, step.decided)],
        });
    }
    if let Some(keyframe) = recorded.keyframe.filter(|keyframe| keyframe.world != *fight.world()) {
        return Ok(other_world(&keyframe.world, fight.world()));
    }
    let [expected, found] =
        [recorded.hash, Some(fight.state_hash())].map(|hash| hash.map(|hash| format!("{hash:016x}")));
    let fields = (expected != found).then(|| Change::new("hash", expected, found));
    Ok(Mismatch::PrivateState { fields: fields.into_iter().collect() })
}

fn other_event(expected: Side<'_>, found: Side<'_>) -> Mismatch {
    let filter = Filter::default();
    let alike = expected.events.iter().zip(found.events).take_while(|(ours, theirs)| ours == theirs).count();
    let [ours, theirs] = [expected, found].map(|Side { events, world }| {
        let rest = events.iter().enumerate().skip(alike);
        rest.map(|(place, event)| Line::new(place, EventView::new(event, world), world, &filter))
            .collect::<Vec<_>>()
    });
    let mut mismatch = parting(&ours, &theirs, &filter);
    // Two events can differ in a field that their JSON leaves out.
    if let Mismatch::Event { expected: Some(one), found: Some(other), fields, .. } = &mut mismatch
        && json_of(one) == json_of(other)
    {
        let [ours, theirs] = [expected, found].map(|side| format!("{:?}", side.events[alike]));
        let common =
            ours.split(", ").zip(theirs.split(", ")).take_while(|(ours, theirs)| ours == theirs).count();
        fields.push(Change::new("stored", ours.split(", ").nth(common), theirs.split(", ").nth(common)));
    }
    mismatch
}

fn other_world(expected: &World, found: &World) -> Mismatch {
    match first_changed_actor(expected, found, Milli::ZERO, |_| true) {
        Some((actor, fields)) => Mismatch::State { actor: Some(actor), fields },
        // It is in what `aggro state` does not show, such as a cooldown.
        None => {
            Mismatch::State { actor: None, fields: changes(&json_of(expected), &json_of(found), Milli::ZERO) }
        }
    }
}
