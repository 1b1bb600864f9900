//! Where the viewer opens. That takes a reading, so it moves there unless the user has moved first.

use aggro_core::{Actor, Name, Tick};

use super::App;
use crate::focus::Panel;
use crate::panels::differs;
use crate::scale::Extent;

/// In a long recording, the choice is made once this many seconds have been surveyed.
const ENOUGH_SECONDS: u32 = 60;

/// What was asked for.
pub(super) struct Opening {
    pub(super) tick: Option<Tick>,
    pub(super) actor: Option<Name>,
}

impl App {
    pub(super) fn open(&mut self) {
        let Some(asked) = &self.opening else { return };
        let survey = &self.shown.survey;
        let tick = asked.tick.or(self.other.as_ref().and(self.difference()).map(|(tick, _)| tick));
        let actor = asked
            .actor
            .clone()
            .or_else(|| Some(survey.most_interesting(tick, &self.shown.findings)?.name.clone()));
        let first_switch = actor.as_ref().and_then(|actor| survey.history(actor)?.first_switch());
        let enough = self.shown.extent().first.after(ENOUGH_SECONDS * self.rate().per_second());
        let has_seen_enough = first_switch.is_some() && self.shown.surveyed_to >= Some(enough).max(tick);
        let can_choose = has_seen_enough || (self.shown.is_surveyed() && (actor.is_some() || !self.follow));
        let is_settled = asked.tick.is_some() && asked.actor.is_some();
        if !is_settled && (!can_choose || self.comparison.is_running()) {
            return;
        }
        let chooses_actor = asked.actor.is_none();
        let is_unasked = chooses_actor && asked.tick.is_none() && self.other.is_none() && !self.follow;
        if is_unasked && self.shown.overview.pulls > 1 {
            (self.focus, self.enlarged) = (Panel::Overview, true);
        }
        self.opening = None;
        self.watched = actor.or(self.watched.take());
        if !self.follow {
            self.move_to(tick.or(first_switch).unwrap_or(self.cursor));
            self.frame_engagement();
        }
        if chooses_actor && self.other.is_some() {
            self.watch_who_differs();
        }
    }

    /// Zooms in on the watched actor's fight, if the cursor is in it.
    pub(super) fn frame_engagement(&mut self) {
        let fought = self.history().and_then(|history| history.fought.clone());
        if let Some(fought) =
            fought.filter(|fought| self.shown.is_surveyed() && fought.contains(&self.cursor))
        {
            self.frame(fought.into());
        }
    }

    /// Zooms in on `fight` if that is a small part of the recording, as one pull of a dungeon is.
    pub(super) fn frame(&mut self, fight: Extent) {
        let (extent, margin) = (self.shown.extent(), 5 * self.rate().per_second());
        let span = fight.span().saturating_add(2 * margin);
        self.zoom =
            (span < extent.span() / 3).then(|| extent.around(fight.first.after(fight.span() / 2), span));
    }

    fn watch_who_differs(&mut self) {
        self.read_scenes();
        let Ok(scene) = &self.scene else { return };
        let owners =
            scene.actor().into_iter().chain(scene.world.actors().iter().filter(|actor| actor.is_owner()));
        if let Some(name) = owners.map(Actor::name).find(|name| differs(&self.view(), scene, name)) {
            self.watched = Some(name.clone());
        }
    }
}
