//! Two recordings, side by side.

use std::ops::ControlFlow;

use aggro_core::{Authority, Seconds, Tick};

use super::change::first_changed_actor;
use super::comparison::Comparison;
use super::difference::Mismatch;
use super::report::{Compared, Files, Inputs, Stop};
use super::setups::changed_settings;
use super::stream::{Extent, Recorded};
use super::{Difference, Filter, Report};
use crate::timeline::{SeekError, Timeline};

/// The first difference between two recordings, and what came of it.
///
/// They are lined up by time, and their actors matched by name. When and how they were written does
/// not count, and neither does a setting that changed nothing. If a size cap has dropped the start
/// of one, they are compared from where both begin.
pub fn diff(expected: &Timeline, found: &Timeline, filter: &Filter) -> Report {
    diff_watched(expected, found, filter, |_| ControlFlow::Continue(()))
}

/// [`diff`], which tells `watch` of the ticks of `expected` as it reaches them. `Break` cancels it.
pub fn diff_watched(
    expected: &Timeline,
    found: &Timeline,
    filter: &Filter,
    watch: impl FnMut(Tick) -> ControlFlow<()>,
) -> Report {
    let files = Files::pair(expected.path(), found.path());
    Report::filled(files, |report| {
        report.flags =
            [expected.flags(), found.flags()].into_iter().max_by_key(|flags| flags.len()).map(str::to_owned);
        compare(expected, found, filter, watch, report)
    })
}

pub(super) fn compare(
    expected: &Timeline,
    found: &Timeline,
    filter: &Filter,
    mut watch: impl FnMut(Tick) -> ControlFlow<()>,
    report: &mut Report,
) -> Result<(), Stop> {
    let filter = &filter.checked([expected, found]).map_err(Stop)?;
    let ours = Period::of(expected, "the expected recording", report)?;
    let theirs = Period::of(found, "the recording found", report)?;
    let (start, end) = (ours.start.max(theirs.start), ours.end.min(theirs.end));
    if start > end {
        return Err(Stop("the two recordings have no moment in common".to_owned()));
    }
    // A trace does not know its game's settings, so all of the other side's would be listed.
    if !filter.is_against_trace {
        report.settings = changed_settings(expected.setup(), found.setup());
    }
    report.rules_versions = [expected, found].map(|timeline| timeline.header().rules_version);

    // Narrowed to some events, a longer fight differs only if it has more of those.
    let is_whole = report.reason.is_none();
    let limit = if is_whole && !filter.keeps_all_events() { ours.end.max(theirs.end) } else { end };
    let (rate, mut comparison) = (expected.tick_rate(), Comparison::default());
    let (mut one, mut other) = (stream(expected, start, limit)?, stream(found, start, limit)?);
    if comparison.run(&mut one, &mut other, filter, |time| watch(rate.tick_at(time)))?.is_break() {
        return Err(Stop::cancelled());
    }

    let (first_tick, last_tick) = (rate.tick_at(start), tick_until(expected, end));
    let mut first = comparison.first;
    if filter.keeps_all_kinds() && !filter.is_against_trace && rate == found.tick_rate() {
        let undisputed = first
            .as_ref()
            .map_or(last_tick.after(1), |(time, _)| rate.tick_at(*time).min(last_tick.after(1)));
        first = first_drift([expected, found], first_tick, undisputed, filter)?.or(first);
    }
    if first.is_none() && is_whole && filter.keeps_all_events() && ours.end != theirs.end {
        first = Some((
            rate.time_of(last_tick.after(1)),
            Mismatch::Length { expected: ours.end, found: theirs.end },
        ));
    }

    let has_commands = |timeline: &Timeline| timeline.setup().rules.authority != Authority::Trace;
    report.other_commands = comparison.other_commands;
    report.inputs = match &first {
        _ if !(has_commands(expected) && has_commands(found)) => None,
        Some((_, Mismatch::Length { .. })) => Some(Inputs::Different),
        _ if !report.settings.is_empty() || report.other_commands.is_some() => Some(Inputs::Different),
        // The commands before a capped recording's start are lost.
        _ => (start == Seconds::ZERO).then_some(Inputs::Same),
    };
    report.is_narrowed = !filter.keeps_all_events();
    report.compared = Some(Compared { first_tick, last_tick, events: comparison.events });
    if let Some((time, mismatch)) = first {
        let context =
            if matches!(mismatch, Mismatch::Event { expected: None, .. }) { found } else { expected };
        report.difference = Some(Difference::new(mismatch, rate.tick_at(time), time, context)?);
    }
    report.consequences = comparison.consequences;
    Ok(())
}

/// The time that a recording covers before any gap.
struct Period {
    start: Seconds,
    end: Seconds,
}

impl Period {
    /// Any flaw of the recording goes into the report, under its path or else its `role`.
    fn of(timeline: &Timeline, role: &str, report: &mut Report) -> Result<Self, Stop> {
        let Extent { last, flaw } = Extent::of(timeline)?;
        let name = timeline.path().map_or_else(|| role.to_owned(), |path| path.display().to_string());
        super::RerunError::check_setup(timeline).map_err(|error| Stop(format!("{name}: {error}")))?;
        report.reason = report.reason.take().or(flaw.map(|flaw| format!("{name} {flaw}")));
        let last = last.ok_or_else(|| Stop(format!("{name} has lost its start")))?;
        let rate = timeline.tick_rate();
        Ok(Self { start: rate.time_of(timeline.first_tick()), end: rate.time_of(last) })
    }
}

/// The last tick that is not after `time`.
fn tick_until(timeline: &Timeline, time: Seconds) -> Tick {
    let next = timeline.tick_rate().tick_at(Seconds::from_nanos(time.nanos() + 1));
    Tick(next.0.saturating_sub(1))
}

fn stream(timeline: &Timeline, start: Seconds, end: Seconds) -> Result<Recorded, Stop> {
    Ok(Recorded::new(timeline, timeline.tick_rate().tick_at(start), tick_until(timeline, end))?)
}

/// The first tick from `first`, and before `end`, on which the states differ though the events do not.
///
/// Decay has no events. What it changes stays changed until an event shows it, so a bisection will do.
fn first_drift(
    timelines: [&Timeline; 2],
    mut first: Tick,
    mut end: Tick,
    filter: &Filter,
) -> Result<Option<(Seconds, Mismatch)>, SeekError> {
    let [mut expected, mut found] = timelines.map(Timeline::clone);
    let (rate, mut earliest) = (expected.tick_rate(), None);
    while first < end {
        // The last tick comes first: nearly always it shows that there is nothing to look for.
        let tick = if earliest.is_none() { Tick(end.0 - 1) } else { first.after(end.since(first) / 2) };
        let (ours, theirs) = (expected.world_at(tick)?, found.world_at(tick)?);
        match first_changed_actor(ours, theirs, filter.tolerance, |name| filter.keeps_actor(name)) {
            Some((actor, fields)) => {
                earliest = Some((rate.time_of(tick), Mismatch::State { actor: Some(actor), fields }));
                end = tick;
            }
            None => first = tick.after(1),
        }
    }
    Ok(earliest)
}
