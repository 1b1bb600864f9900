//! The parts of a situation that need an earlier tick: threat per second, and the event that tipped a switch.

use aggro_core::event::Switch;
use aggro_core::world::{Entry, LastSwitch};
use aggro_core::{Event, Milli, Name, Tick};
use rustc_hash::FxHashMap;

use super::Situation;
use crate::describe::EventView;
use crate::timeline::{SeekError, Timeline};

/// Threat per second is the change in regular threat over this many seconds.
const RATE_SECONDS: u32 = 5;

impl Situation<'_> {
    /// The whole threat that each source gains each second, decay included.
    ///
    /// It seeks in `earlier`, a timeline of the same recording. Give it one of its own, so that in
    /// playback it only steps forward. It is empty if the earlier tick is lost.
    pub fn threat_per_second(&self, earlier: &mut Timeline) -> FxHashMap<Name, Milli> {
        let (now, rate) = (self.world.tick(), earlier.tick_rate().per_second());
        let then = Tick(now.0.saturating_sub(RATE_SECONDS * rate)).max(earlier.first_tick());
        // Over less than a second, one hit would give a huge rate.
        let seconds = f64::from(now.since(then).max(rate)) / f64::from(rate);
        let entries = self.world.table(self.owner).entries();
        let Some(before) = entries.clone().next().and_then(|_| earlier.world_at(then).ok()) else {
            return FxHashMap::default();
        };
        let table = before.named(self.owner.name()).map(|owner| before.table(owner));
        let per_second = |entry: Entry<'_>| {
            // A source that has been off the table since then, as in a wipe, started again from 0.
            let old = table
                .and_then(|table| table.entry(entry.source()))
                .filter(|old| old.since() == entry.since());
            let gain = entry.regular() - old.map_or(Milli::ZERO, Entry::regular);
            (
                self.world.actor(entry.source()).name().clone(),
                Milli::whole((gain.to_f64() / seconds).round() as i64),
            )
        };
        entries.map(per_second).collect()
    }
}

/// The event that tipped a switch.
#[derive(Clone, Debug)]
pub struct TippingEvent {
    /// Its tick: that of the switch, or the one before.
    pub tick: Tick,
    /// Its place among [`EventView::all`] of that tick.
    pub place: usize,
    /// Its line in a log.
    pub text: String,
}

/// The event that tipped a switch, if a single one did.
///
/// If the switch names none, as in a trace, it is what happened to either target on that tick.
pub fn tipping_event(timeline: &mut Timeline, last: &LastSwitch) -> Result<Option<TippingEvent>, SeekError> {
    let (switch, tick) = (&last.switch, last.switch.tip.as_ref().map_or(last.tick, |tip| tip.tick));
    let moment = timeline.at(tick)?;
    let is_the_switch = |event: &Event| matches!(event, Event::Switch(other) if other == switch);
    let before = EventView::all(moment.events, moment.world).take_while(|view| !is_the_switch(view.event()));
    let ranked =
        before.enumerate().filter_map(|(place, view)| Some((rank(switch, view.event())?, place, view)));
    Ok(ranked.max_by_key(|&(rank, ..)| rank).map(|(_, place, view)| TippingEvent {
        tick,
        place,
        text: view.to_string(),
    }))
}

/// How directly `event` could have caused `switch`. A higher rank is more direct.
fn rank(switch: &Switch, event: &Event) -> Option<u8> {
    let is_party =
        |id| switch.tip.as_ref().map_or([switch.from, switch.to].contains(&Some(id)), |tip| tip.actor == id);
    match *event {
        Event::Life { actor, .. } | Event::Hidden { actor, .. }
            if is_party(actor) || actor == switch.owner =>
        {
            Some(3)
        }
        Event::Leash { actor, .. } if actor == switch.owner => Some(3),
        Event::Flow(flow) if flow.is_over() => Some(3),
        Event::Threat(ref change) if change.owner == switch.owner && is_party(change.source) => Some(2),
        Event::Taunt { source, target, .. } if target == switch.owner && is_party(source) => Some(2),
        Event::Damage { .. } | Event::Heal { .. } | Event::Hp { .. } | Event::Place { .. }
            if switch.tip.is_some() =>
        {
            event.actor_ids().next().is_some_and(is_party).then_some(1)
        }
        _ => None,
    }
}
