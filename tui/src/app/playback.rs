//! Playing, and zooming.

use std::time::Duration;

use aggro_core::Tick;

use super::App;
use crate::focus::Pick;
use crate::keys::Way;
use crate::scan::find::{Goal, Sought, find};
use crate::work::{Fault, Stop};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// After a stall, as when the process was suspended, playback goes on from where it was.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// The fewest ticks that the timeline spans.
const CLOSEST_ZOOM: u32 = 16;

pub(crate) struct Playback {
    /// None while it is paused.
    pub(crate) way: Option<Way>,
    /// Whether it stops at matches of the search.
    pub(super) breakpoint: bool,
    gear: usize,
    /// The part of a tick that has been played and not shown.
    remainder: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { way: None, breakpoint: false, gear: 2, remainder: 0.0 }
    }
}

impl Playback {
    pub(crate) fn speed(&self) -> f64 {
        SPEEDS[self.gear]
    }

    pub(super) fn slow_down(&mut self) {
        self.gear = self.gear.saturating_sub(1);
    }

    pub(super) fn speed_up(&mut self) {
        self.gear = (self.gear + 1).min(SPEEDS.len() - 1);
    }
}

impl App {
    /// Pauses, or plays that way: from the other end if there is no further to go.
    pub(super) fn play(&mut self, way: Way) {
        let pauses = self.playback.way.is_some_and(|playing| playing == way || way == Way::Forward);
        let extent = self.shown.extent();
        (self.playback.way, self.playback.remainder) = ((!pauses).then_some(way), 0.0);
        match self.playback.way {
            // Pausing a live view is leaving the edge.
            Some(Way::Forward) if self.is_live() => self.step(1, Way::Back),
            Some(Way::Forward) if self.cursor == extent.last => self.move_to(extent.first),
            Some(Way::Back) if self.cursor == extent.first => self.move_to(extent.last),
            _ => {}
        }
    }

    /// Lets real time pass.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        let Some(way) = self.playback.way else { return };
        let per_second = f64::from(self.rate().per_second()) * self.playback.speed();
        let ticks = self.playback.remainder + elapsed.min(LONGEST_FRAME).as_secs_f64() * per_second;
        self.playback.remainder = ticks.fract();
        let (from, extent) = (self.cursor, self.shown.extent());
        self.move_to(offset(from, ticks as u32, way));
        if self.cursor == if way == Way::Forward { extent.last } else { extent.first } {
            self.playback.way = None;
        }
        self.attempt(|app| app.stop_at_match(from, way));
    }

    /// Looks through what was just played. It is at most a frame's worth, so that is done here.
    fn stop_at_match(&mut self, from: Tick, way: Way) -> Result<(), Fault> {
        let Some(search) = self.search.clone().filter(|_| self.playback.breakpoint && self.cursor != from)
        else {
            return Ok(());
        };
        let next = offset(from, 1, way);
        let played = next.min(self.cursor)..=next.max(self.cursor);
        let goal = Goal::Event(Sought::Match(search));
        if let Some(found) = find(self.shown.timeline.clone(), &goal, played, way, &Stop::default())? {
            self.playback.way = None;
            self.move_to(found.tick);
            self.pick = found.event.as_ref().map(|event| Pick::Event(found.tick, event.place));
            self.notice = found.event.map(|event| format!("Stopped: {}", event.text));
        }
        Ok(())
    }

    /// Pauses, and moves by `ticks`.
    pub(super) fn step(&mut self, ticks: u32, way: Way) {
        self.playback.way = None;
        self.move_to(offset(self.cursor, ticks, way));
    }

    pub(super) fn zoom_to(&mut self, span: u32) {
        let (extent, span) = (self.shown.extent(), span.max(CLOSEST_ZOOM));
        // Halving drops odd ticks, which doubling must not leave outside the view.
        self.zoom = (span < extent.span() - extent.span() / 8).then(|| extent.around(self.cursor, span));
    }
}

pub(super) fn offset(tick: Tick, ticks: u32, way: Way) -> Tick {
    match way {
        Way::Back => Tick(tick.0.saturating_sub(ticks)),
        Way::Forward => tick.after(ticks),
    }
}
