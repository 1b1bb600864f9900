//! The viewer's state. It knows no terminal and no clock: input and elapsed time are given to it.
//!
//! The **cursor** is the tick that is shown, and the **watched** actor the one that the panels are
//! about. Input only changes such state; [`App::update`] then brings all that follows from it up to
//! date, so a run of keys costs one seek.

mod clip;
mod feed;
mod input;
mod opening;
mod overview;
mod playback;
mod prompt;
mod readings;
mod travel;

use std::collections::HashMap;

use aggro_core::tree::{NodeId, TreeId};
use aggro_core::{Name, Tick, TickRate};
use aggro_replayer::compare::{Difference, Report};
use aggro_replayer::diagnose::LostCast;
use aggro_replayer::survey::History;
use aggro_replayer::timeline::SeekError;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

pub(crate) use self::input::{Input, Pointer, Request};
use self::opening::Opening;
pub(crate) use self::playback::Playback;
use self::readings::Reading;
use self::travel::Travel;
use crate::Viewer;
use crate::bookmarks::Bookmarks;
use crate::focus::{Panel, Pick};
use crate::paint::{Sheet, Spot, theme};
use crate::panels;
use crate::query::{Filter, Query};
use crate::recording::{Recording, Study};
use crate::scale::{Extent, Scale, same_time};
use crate::scan::curve::Curve;
use crate::scan::log::Log;
use crate::scan::rates::Rates;
use crate::scene::Scene;
use crate::tuning::Tuning;
use crate::view::{Prompt, View};
use crate::work::{Fault, Job, Waker};

pub(crate) struct App {
    shown: Recording,
    /// The second recording, or a scenario's run before.
    other: Option<Recording>,
    swapped: bool,
    /// Whether `other` was given, and so stays when a scenario runs again.
    has_reference: bool,
    comparison: Study<Report>,
    tuning: Option<Tuning>,
    /// Why the scenario's last save does not run.
    failure: Option<String>,
    follow: bool,

    pub(crate) cursor: Tick,
    watched: Option<Name>,
    zoom: Option<Extent>,
    pub(crate) playback: Playback,
    travel: Travel,
    /// Where the selection of a clip was begun.
    anchor: Option<Tick>,
    /// Its result is what to tell the user.
    clipping: Job<String>,
    opening: Option<Opening>,
    bookmarks: Bookmarks,
    search: Option<Query>,
    filter: Option<Query>,

    focus: Panel,
    enlarged: bool,
    pick: Option<Pick>,
    /// The nodes that the user has folded or unfolded.
    folds: HashMap<(TreeId, NodeId), bool>,
    /// How far the help is scrolled, if it is open.
    help: Option<usize>,
    pub(crate) prompt: Option<Prompt>,
    /// Shown in the footer until the next key.
    notice: Option<String>,
    pub(crate) size: Size,
    spots: Vec<(Rect, Spot)>,
    /// The left edge and the scale of what the mouse is dragging along.
    drag: Option<(u16, Scale)>,
    pub(crate) has_mouse: bool,
    ascii: bool,
    pub(crate) colour: bool,

    scene: Result<Scene, SeekError>,
    other_scene: Option<Scene>,
    /// The cursor and the watched actor that the scenes are of, unless they are out of date.
    scene_basis: Option<(Tick, Option<Name>)>,
    log: Reading<Filter, Log>,
    curve: Reading<Name, Curve>,
    rates: Reading<Name, Rates>,
    /// Its subject is an actor and the tick of its latest loss, and its result has the tick that was explained.
    lost_cast: Reading<(Name, Option<Tick>), (Tick, Option<LostCast>)>,
    waker: Waker,
}

impl App {
    pub(crate) fn new(viewer: Viewer, size: Size, waker: &Waker) -> Self {
        let opening = Some(Opening { tick: viewer.tick, actor: viewer.actor.clone() });
        let mut shown = Recording::new(viewer.timeline, viewer.path.as_deref(), waker);
        let Extent { first, last } = shown.extent();
        let cursor = shown.extent().clamp(viewer.tick.unwrap_or(if viewer.follow { last } else { first }));
        let mut other = viewer.other.map(|other| Recording::new(other.clone(), other.path(), waker));
        if let Some(other) = other.as_mut().filter(|other| other.title == shown.title) {
            shown.title += " (1)";
            other.title += " (2)";
        }
        let mut bookmarks = Bookmarks::beside(viewer.path.as_deref());
        let warning = viewer.scenario.as_ref().and_then(|scenario| scenario.warning.clone());
        Self {
            notice: bookmarks.load().err().map(|fault| fault.to_string()).or(warning),
            scene: Scene::read(&mut shown, cursor, None),
            shown,
            has_reference: other.is_some(),
            other,
            swapped: false,
            comparison: Study::new(waker),
            tuning: viewer.scenario.map(|scenario| Tuning::new(scenario, waker)),
            failure: None,
            follow: viewer.follow,
            cursor,
            watched: viewer.actor,
            zoom: None,
            playback: Playback::default(),
            travel: Travel::new(waker),
            anchor: None,
            clipping: Job::new(waker),
            opening,
            bookmarks,
            search: None,
            filter: None,
            focus: Panel::Why,
            enlarged: false,
            pick: None,
            folds: HashMap::new(),
            help: None,
            prompt: None,
            size,
            spots: Vec::new(),
            drag: None,
            has_mouse: true,
            ascii: viewer.ascii,
            colour: true,
            other_scene: None,
            scene_basis: None,
            log: Reading::new(waker),
            curve: Reading::new(waker),
            rates: Reading::new(waker),
            lost_cast: Reading::new(waker),
            waker: waker.clone(),
        }
    }

    /// Takes in the results of jobs, reads the cursor's tick, and starts the jobs that are due.
    pub(crate) fn update(&mut self) {
        // Each fault is told once, so these loops end, and no result is left behind one.
        while let Err(fault) = self.update_recordings() {
            self.notice = Some(fault.to_string());
        }
        self.attempt(Self::arrive);
        self.attempt(Self::finish_clip);
        self.open();
        self.read_scenes();
        while let Err(fault) = self.update_readings() {
            self.notice = Some(fault.to_string());
        }
    }

    pub(crate) fn draw(&mut self, buffer: &mut Buffer) {
        self.size = buffer.area.as_size();
        let mut spots = Vec::new();
        panels::draw(&self.view(), &mut Sheet::new(buffer, &mut spots));
        self.spots = spots;
        if self.ascii {
            theme::to_ascii(buffer);
        }
        if !self.colour {
            theme::drop_colour(buffer);
        }
    }

    fn view(&self) -> View<'_> {
        View {
            shown: &self.shown,
            other: self.other.as_ref(),
            compared: self.compared(),
            comparison: &self.comparison,
            difference: self.difference(),
            failure: self.failure.as_deref(),
            bookmarks: &self.bookmarks,
            cursor: self.cursor,
            rate: self.rate(),
            window: self.window(),
            selected_ticks: self.selected_ticks(),
            watched: self.watched.as_ref(),
            history: self.history(),
            scene: &self.scene,
            other_scene: self.other_scene.as_ref(),
            log: self.log.result.as_ref(),
            curve: self.curve.result.as_ref(),
            lost_cast: self.lost_cast.result.as_ref().and_then(|(_, lost)| lost.as_ref()),
            filter: self.filter(),
            playing: self.playback.way,
            speed: self.playback.speed(),
            breakpoint: self.search.as_ref().map(|_| self.playback.breakpoint),
            follow: self.follow,
            is_live: self.is_live(),
            is_rerunning: self.tuning.as_ref().is_some_and(Tuning::is_running),
            is_searching: self.is_searching(),
            is_reading: self.is_reading(),
            size: self.size,
            focus: self.focus,
            enlarged: self.enlarged,
            pick: self.pick.as_ref(),
            folds: &self.folds,
            help: self.help,
            prompt: self.prompt.as_ref(),
            notice: self.notice.as_deref(),
        }
    }

    /// Where the next character of a prompt goes. An input method opens its window at the terminal's cursor.
    pub(crate) fn caret(&self) -> Option<Position> {
        self.spots.iter().find(|(_, spot)| matches!(spot, Spot::Caret)).map(|(area, _)| area.as_position())
    }

    /// Whether any job is under way.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_moving()
            || self.is_reading()
            || self.shown.is_busy()
            || self.other.as_ref().is_some_and(Recording::is_busy)
            || self.comparison.is_running()
            || self.clipping.is_running()
            || self.tuning.as_ref().is_some_and(Tuning::is_running)
    }

    /// Whether a job will move the cursor when it is done.
    pub(crate) fn is_moving(&self) -> bool {
        self.is_searching() || (self.opening.is_some() && !self.follow)
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.log.job.is_running()
            || self.curve.job.is_running()
            || self.rates.job.is_running()
            || self.lost_cast.job.is_running()
    }

    fn rate(&self) -> TickRate {
        self.shown.timeline.tick_rate()
    }

    /// The ticks that the timeline shows.
    fn window(&self) -> Extent {
        self.zoom.unwrap_or(self.shown.extent())
    }

    fn filter(&self) -> Filter {
        self.filter.clone().map_or_else(|| Filter::Around(self.watched.clone()), Filter::Matching)
    }

    /// The watched actor's.
    fn history(&self) -> Option<&History> {
        self.shown.survey.history(self.watched.as_ref()?)
    }

    /// Where two recordings first differ, or else where a replay does.
    fn difference(&self) -> Option<(Tick, &Difference)> {
        let report = if self.other.is_some() { &self.comparison.result } else { &self.shown.replay.result };
        let difference = report.as_ref()?.difference()?;
        Some((self.shown.extent().clamp(self.rate().tick_at(difference.time())), difference))
    }

    /// Does something whose failure the footer tells.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        if let Err(fault) = work(self) {
            self.notice = Some(fault.to_string());
        }
    }

    pub(crate) fn move_to(&mut self, tick: Tick) {
        let extent = self.shown.extent();
        self.cursor = extent.clamp(tick);
        self.zoom = self.zoom.map(|zoom| {
            let stays =
                zoom.contains(self.cursor) && extent.contains(zoom.first) && extent.contains(zoom.last);
            if stays { zoom } else { extent.around(self.cursor, zoom.span()) }
        });
    }

    fn read_scenes(&mut self) {
        if self.scene_basis == Some((self.cursor, self.watched.clone())) {
            return;
        }
        self.scene = Scene::read(&mut self.shown, self.cursor, self.watched.as_ref());
        let first_owner = |scene: &Scene| {
            let owners = scene.world.actors().iter().filter(|actor| actor.is_owner());
            Some(owners.min_by_key(|owner| owner.target().is_none())?.name().clone())
        };
        if let (None, Some(owner)) = (&self.watched, self.scene.as_ref().ok().and_then(first_owner)) {
            self.watched = Some(owner);
            return self.read_scenes();
        }
        let rate = self.rate();
        self.other_scene = self.other.as_mut().and_then(|other| {
            let tick = same_time(self.cursor, rate, other.timeline.tick_rate());
            Scene::read(other, tick, self.watched.as_ref()).ok()
        });
        self.scene_basis = Some((self.cursor, self.watched.clone()));
    }
}
