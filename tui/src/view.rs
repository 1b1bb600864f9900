//! All that the panels may read. The app makes one for each frame, and nothing can be changed through it.

use std::collections::HashMap;

use aggro_core::tree::{NodeId, TreeId};
use aggro_core::{ActorId, Name, Tick, TickRate};
use aggro_replayer::compare::{Difference, Report};
use aggro_replayer::diagnose::LostCast;
use aggro_replayer::survey::History;
use aggro_replayer::timeline::SeekError;
use ratatui::layout::Size;
use ratatui::style::Style;

use crate::bookmarks::Bookmarks;
use crate::focus::{Panel, Pick};
use crate::keys::{Question, Way};
use crate::paint::theme;
use crate::query::Filter;
use crate::recording::{Recording, Study};
use crate::scale::Extent;
use crate::scan::curve::Curve;
use crate::scan::log::Log;
use crate::scene::Scene;

/// Its fields are those of the app, or of the app's methods, of the same name.
pub(crate) struct View<'a> {
    pub(crate) shown: &'a Recording,
    pub(crate) other: Option<&'a Recording>,
    pub(crate) compared: Option<[&'a Recording; 2]>,
    pub(crate) comparison: &'a Study<Report>,
    pub(crate) difference: Option<(Tick, &'a Difference)>,
    pub(crate) failure: Option<&'a str>,
    pub(crate) bookmarks: &'a Bookmarks,

    pub(crate) cursor: Tick,
    pub(crate) rate: TickRate,
    pub(crate) window: Extent,
    pub(crate) selected_ticks: Option<Extent>,
    pub(crate) watched: Option<&'a Name>,
    pub(crate) history: Option<&'a History>,
    pub(crate) scene: &'a Result<Scene, SeekError>,
    pub(crate) other_scene: Option<&'a Scene>,
    pub(crate) log: Option<&'a Log>,
    pub(crate) curve: Option<&'a Curve>,
    pub(crate) lost_cast: Option<&'a LostCast>,
    pub(crate) filter: Filter,

    pub(crate) playing: Option<Way>,
    pub(crate) speed: f64,
    /// Whether playback stops at matches. None if there is no search.
    pub(crate) breakpoint: Option<bool>,
    pub(crate) follow: bool,
    pub(crate) is_live: bool,
    pub(crate) is_rerunning: bool,
    pub(crate) is_searching: bool,
    pub(crate) is_reading: bool,

    pub(crate) size: Size,
    pub(crate) focus: Panel,
    pub(crate) enlarged: bool,
    pub(crate) pick: Option<&'a Pick>,
    pub(crate) folds: &'a HashMap<(TreeId, NodeId), bool>,
    pub(crate) help: Option<usize>,
    pub(crate) prompt: Option<&'a Prompt>,
    pub(crate) notice: Option<&'a str>,
}

impl View<'_> {
    pub(crate) fn colour(&self, id: ActorId) -> Style {
        self.shown.overview.colours.get(id)
    }

    /// An estimate and a second recording have slots of their own, so their colours go by name.
    pub(crate) fn colour_of(&self, name: &Name) -> Style {
        let id = self.scene.as_ref().ok().and_then(|scene| scene.world.id_of(name));
        let id = id.or_else(|| Some(self.shown.survey.history(name)?.slot));
        id.map_or_else(|| theme::by_name(name), |id| self.colour(id))
    }

    /// Whether there is threat to show, logged or estimated, now or once it is read.
    pub(crate) fn has_threat(&self) -> bool {
        !self.shown.logs_no_threat() || self.shown.wants_estimate()
    }
}

pub(crate) struct Prompt {
    pub(crate) question: Question,
    pub(crate) answer: String,
    /// The actors that match the answer so far, and which of them is selected.
    pub(crate) choices: Vec<Name>,
    pub(crate) current: usize,
}
