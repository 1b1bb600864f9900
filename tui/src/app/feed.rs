//! Recordings that change under the viewer: a file that grows, a scenario that runs again, a swap.

use aggro_core::TickRate;
use aggro_replayer::compare::{Filter, diff_watched};
use aggro_replayer::timeline::{Refresh, Timeline};

use super::{App, Reading};
use crate::recording::{Recording, Study};
use crate::scale::{Extent, same_time};
use crate::tuning::Tuning;
use crate::work::{Fault, Stop};

impl App {
    /// Whether it has files to [look](Self::look) at from time to time.
    pub(crate) fn is_watching_files(&self) -> bool {
        self.follow || self.tuning.is_some()
    }

    /// Whether the cursor moves on as the file grows.
    pub(crate) fn is_live(&self) -> bool {
        self.follow && self.cursor == self.shown.timeline.last_tick()
    }

    /// Looks for changes to the files. Tells whether there is anything new to draw.
    pub(crate) fn look(&mut self) -> bool {
        if let Some(tuning) = &mut self.tuning {
            tuning.look();
            return tuning.is_running();
        }
        let (live, rate) = (self.is_live(), self.rate());
        // A game that starts over leaves no recording for a moment. The last one stays till then.
        let refresh = |recording: &mut Recording| recording.refresh().unwrap_or(Refresh::Unchanged);
        let refreshes = [Some(&mut self.shown), self.other.as_mut()].map(|recording| recording.map(refresh));
        if refreshes.contains(&Some(Refresh::Replaced)) {
            self.comparison = Study::new(&self.waker);
            self.show_anew(rate);
            self.notice = Some("A new recording has taken the file's place.".to_owned());
        } else if !refreshes.contains(&Some(Refresh::Grown)) {
            return false;
        }
        self.move_to(if live { self.shown.timeline.last_tick() } else { self.cursor });
        true
    }

    pub(super) fn update_recordings(&mut self) -> Result<(), Fault> {
        match self.tuning.as_mut().and_then(Tuning::take) {
            Some(Ok(timeline)) => self.take_run(timeline),
            Some(Err(fault)) => self.failure = Some(fault.to_string()),
            None => {}
        }
        let surveyed_to = self.shown.surveyed_to;
        if self.shown.update()? {
            self.scene_basis = None;
            self.curve = Reading::new(&self.waker);
        }
        if self.shown.surveyed_to != surveyed_to {
            self.scene_basis = None;
        }
        let Some(other) = &mut self.other else { return Ok(()) };
        if other.update()? {
            self.scene_basis = None;
        }
        let Some([expected, found]) = self.compared().map(|pair| pair.map(|one| one.timeline.clone())) else {
            return Ok(());
        };
        let work = move |expected: &Timeline, stop: &Stop| {
            Ok(diff_watched(expected, &found, &Filter::default(), stop.progress()))
        };
        self.comparison.update(&expected, work).map(drop)
    }

    /// The recording that is expected, and the one that is found: the second file, or a scenario's new run.
    pub(crate) fn compared(&self) -> Option<[&Recording; 2]> {
        let (shown, other) = (&self.shown, self.other.as_ref()?);
        Some(if self.swapped == self.tuning.is_some() { [shown, other] } else { [other, shown] })
    }

    fn take_run(&mut self, timeline: Timeline) {
        let rate = self.rate();
        if self.swapped {
            self.exchange();
        }
        let run = Recording::titled(self.shown.title.clone(), timeline, &self.waker);
        let mut before = std::mem::replace(&mut self.shown, run);
        if !self.has_reference {
            before.title = "the run before".to_owned();
            self.other = Some(before);
        }
        self.failure = None;
        self.notice = self.tuning.as_ref().and_then(|tuning| tuning.scenario.warning.clone());
        self.comparison = Study::new(&self.waker);
        self.show_anew(rate);
    }

    pub(super) fn swap(&mut self) -> Result<(), Fault> {
        self.other.as_ref().ok_or("There is only one recording. `aggro view A B` compares two.")?;
        let (rate, pick) = (self.rate(), self.pick.take());
        self.exchange();
        self.show_anew(rate);
        self.pick = pick.filter(|_| rate == self.rate());
        Ok(())
    }

    fn exchange(&mut self) {
        if let Some(other) = &mut self.other {
            std::mem::swap(&mut self.shown, other);
            self.swapped = !self.swapped;
        }
    }

    /// Drops what was read of the recording that was shown, at `old_rate`, and keeps the cursor's time.
    fn show_anew(&mut self, old_rate: TickRate) {
        let rate = self.rate();
        let convert = |tick| same_time(tick, old_rate, rate);
        self.zoom = self.zoom.map(|zoom| Extent { first: convert(zoom.first), last: convert(zoom.last) });
        self.move_to(convert(self.cursor));
        self.travel.job.cancel();
        (self.scene_basis, self.pick, self.anchor) = (None, None, None);
        (self.rates, self.lost_cast) = (Reading::new(&self.waker), Reading::new(&self.waker));
        (self.log, self.curve) = (Reading::new(&self.waker), Reading::new(&self.waker));
    }
}
