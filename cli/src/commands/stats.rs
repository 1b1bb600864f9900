use std::ops::ControlFlow;

use aggro_replayer::diagnose::{Progress, Selection};
use aggro_replayer::timeline::Timeline;
use anyhow::{Result, bail};
use indicatif::ProgressBar;

use crate::Answer;
use crate::args::Period;

#[derive(clap::Args)]
pub(crate) struct Args {}

/// `--actor`, `--from` and `--to`.
#[derive(clap::Args)]
pub(super) struct Narrowing {
    /// Only what concerns this actor
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    #[command(flatten)]
    period: Period,
}

impl Narrowing {
    pub(super) fn selection(&self, timeline: &Timeline) -> Result<Selection> {
        let mut selection = Selection::default();
        (selection.ticks, selection.actor) = (Some(self.period.ticks(timeline)?), self.actor.clone());
        Ok(selection)
    }
}

/// Shows a scan's progress on `bar`, which goes when the scan ends.
pub(super) fn scanning(bar: ProgressBar) -> impl Progress {
    move |bytes| {
        bar.set_position(bytes);
        ControlFlow::Continue(())
    }
}

pub(crate) fn run(_: &Args) -> Result<Answer> {
    bail!("`aggro stats` is not built yet")
}
