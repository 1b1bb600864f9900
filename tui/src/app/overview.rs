//! Moving in the overview, and from it to a moment.

use super::App;
use crate::focus::{Panel, Pick};
use crate::keys::Way;

impl App {
    /// The overview has no place in the layout, so it shows only while it is enlarged.
    pub(super) fn leave_overview(&mut self) {
        if self.focus == Panel::Overview {
            (self.focus, self.enlarged) = (Panel::Why, false);
        }
    }

    pub(super) fn select_section(&mut self, way: Way) {
        if let Some(Pick::Entry(section, _)) = self.selection() {
            let next = if way == Way::Back { section.saturating_sub(1) } else { section + 1 };
            self.pick = Some(Pick::Entry(next.min(self.shown.overview.sections.len() - 1), 0));
        }
    }

    pub(super) fn go_to_entry(&mut self) {
        let Some(Pick::Entry(section, row)) = self.selection() else { return };
        let row = &self.shown.overview.sections[section].rows[row];
        let (tick, span, actor) = (row.tick, row.span, row.actor.clone());
        self.jump_to(tick);
        self.leave_overview();
        self.watched = actor.or(self.watched.take());
        match span {
            Some(pull) => self.frame(pull),
            None => self.frame_engagement(),
        }
    }
}
