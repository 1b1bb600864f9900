//! What the panels need of the ticks around the cursor. It is read on other threads.

use std::sync::Arc;

use aggro_core::{Name, Tick};
use aggro_replayer::diagnose::explain;
use aggro_replayer::survey::Incident;

use super::App;
use crate::scale::Extent;
use crate::scan::{curve, log};
use crate::work::{Fault, Job, Waker};

/// The chart shows a longer window by about this many seconds.
const CHART_SECONDS: u32 = 90;

/// The chart has the health of the watched actor and of its first targets, up to this many in all.
const FIGHTERS: usize = 12;
/// `aggro why` tells of a cast that was lost within this many seconds.
const LOST_CAST_SECONDS: u32 = 60;

/// What a panel needs of the ticks around the cursor.
///
/// As the cursor moves, the old result shows until the new one is there, and a reading that is under
/// way is left to finish. A change of subject drops both.
pub(super) struct Reading<S, T> {
    pub(super) result: Option<T>,
    subject: Option<S>,
    pub(super) job: Job<T>,
    /// Set by a read error, which would only come again.
    failed: bool,
}

impl<S: PartialEq, T: Send + 'static> Reading<S, T> {
    pub(super) fn new(waker: &Waker) -> Self {
        Self { result: None, subject: None, job: Job::new(waker), failed: false }
    }

    /// Takes in a result, and tells whether a new reading has to start.
    fn is_due(&mut self, subject: S, serves: impl FnOnce(&T) -> bool) -> Result<bool, Fault> {
        if self.subject.as_ref() != Some(&subject) {
            self.job.cancel();
            (self.subject, self.result, self.failed) = (Some(subject), None, false);
        }
        if let Some(result) = self.job.take() {
            self.result = Some(result.inspect_err(|_| self.failed = true)?);
        }
        Ok(!self.failed && !self.job.is_running() && !self.result.as_ref().is_some_and(serves))
    }
}

impl App {
    pub(super) fn update_readings(&mut self) -> Result<(), Fault> {
        let (cursor, filter) = (self.cursor, self.filter());
        if self.log.is_due(filter.clone(), |log| log.serves.contains(&cursor))? {
            let timeline = self.shown.timeline.clone();
            self.log.job.start(move |stop| log::read(&timeline, &filter, cursor, stop));
        }
        let Some(owner) = self.watched.clone() else { return Ok(()) };
        self.update_rates(&owner)?;
        let extent = self.chart_extent();
        let subject =
            curve::Subject { owner: owner.clone(), extent, fighters: self.fighters(&owner, extent) };
        if self.curve.is_due(owner.clone(), |curve| curve.subject == subject)? {
            let estimate = self.shown.estimate.result.as_ref().map(|estimate| estimate.timeline.clone());
            let timeline = self.shown.timeline.clone();
            self.curve.job.start(move |stop| curve::read(timeline, estimate, subject, stop));
        }
        let lost = self.last_lost_cast();
        if self.lost_cast.is_due((owner.clone(), lost), |&(tick, _)| tick == cursor)? && lost.is_some() {
            let mut timeline = self.shown.timeline.clone();
            // A tick that cannot be explained has its own message in the headline.
            let mut read = move || explain(&mut timeline, cursor, &owner, None).ok()?.lost_cast;
            self.lost_cast.job.start(move |_| Ok((cursor, read())));
        }
        Ok(())
    }

    fn update_rates(&mut self, owner: &Name) -> Result<(), Fault> {
        let is_due = self.rates.is_due(owner.clone(), |rates| rates.tick == self.cursor)?;
        let Ok(scene) = &mut self.scene else { return Ok(()) };
        self.rates.result.iter().for_each(|rates| scene.show_rates(rates));
        if is_due {
            let (earlier, world, owner) =
                (self.shown.earlier.clone(), Arc::clone(&scene.world), owner.clone());
            self.rates.job.start(move |_| Ok(earlier.read(&world, &owner)));
        }
        Ok(())
    }

    fn fighters(&self, owner: &Name, Extent { first, last }: Extent) -> Vec<Name> {
        let mut fighters = vec![owner.clone()];
        let targets = self
            .history()
            .into_iter()
            .flat_map(|it| it.target_at(first).into_iter().chain(it.chosen_between(first, last)));
        for target in targets {
            if fighters.len() < FIGHTERS && !fighters.contains(&target.name) {
                fighters.push(target.name.clone());
            }
        }
        fighters
    }

    /// When the watched actor last lost a cast, if that is recent enough to be told.
    fn last_lost_cast(&self) -> Option<Tick> {
        let is_recent = |tick| self.cursor.since(tick) <= LOST_CAST_SECONDS * self.rate().per_second();
        let mut recent =
            self.history()?.incidents.until(self.cursor).iter().rev().take_while(|it| is_recent(it.0));
        recent.find(|(_, incident)| matches!(incident, Incident::LostCast(_))).map(|&(tick, _)| tick)
    }

    /// The timeline's window, or a part of it that moves a third at a time.
    fn chart_extent(&self) -> Extent {
        let (window, span) = (self.window(), CHART_SECONDS * self.rate().per_second());
        let page = span / 3;
        if window.span() <= 2 * span {
            window
        } else {
            window.around(Tick(self.cursor.0 / page * page).after(page / 2), span)
        }
    }
}
