//! Selecting a stretch of time, and saving it as a recording of its own.

use std::path::Path;

use aggro_core::Extensions;
use aggro_recorder::format::Output;

use super::App;
use crate::scale::{Extent, stamp};
use crate::work::Fault;

impl App {
    /// The ticks between the cursor and where the selection was begun.
    pub(super) fn selected_ticks(&self) -> Option<Extent> {
        self.anchor.map(|anchor| Extent { first: anchor.min(self.cursor), last: anchor.max(self.cursor) })
    }

    pub(super) fn toggle_selection(&mut self) {
        self.anchor = self.anchor.is_none().then_some(self.cursor);
    }

    /// Starts to save the selection, or else the part that is zoomed in on. It replaces no file.
    pub(super) fn save_clip(&mut self) -> Result<(), Fault> {
        let Extent { first, last } = (self.selected_ticks().or(self.zoom))
            .ok_or("Press v at one end of the clip, move to its other end, and press w.")?;
        if self.clipping.is_running() {
            return Err("A clip is still being saved.".into());
        }
        let (timeline, rate) = (self.shown.timeline.clone(), self.rate());
        let source = timeline.path().unwrap_or(Path::new("fight"));
        let mut name = source.file_stem().unwrap_or_default().to_owned();
        name.push("-clip.aggro");
        let output = Output::create_numbered(source.with_file_name(name))
            .map_err(|error| format!("The clip is not saved: {error}"))?;
        let path = output.path().map(Path::to_owned).unwrap_or_default();
        self.anchor = None;
        self.notice = Some("Saving the clip…".to_owned());
        self.clipping.start(move |_| match timeline.clip(first..=last, &Extensions::default(), output) {
            Ok(first) => {
                let name = path.file_name().unwrap_or_default().display();
                Ok(format!("Saved {} to {} as {name}.", stamp(rate, first), stamp(rate, last)))
            }
            Err(error) => {
                // The clip's error is the one to report.
                drop(std::fs::remove_file(&path));
                Err(format!("The clip is not saved: {error}").into())
            }
        });
        Ok(())
    }

    pub(super) fn finish_clip(&mut self) -> Result<(), Fault> {
        self.notice = self.clipping.take().transpose()?.or(self.notice.take());
        Ok(())
    }
}
