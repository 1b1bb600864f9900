use std::ops::ControlFlow;
use std::path::PathBuf;

use aggro_replayer::diagnose::{Progress, Selection, stats};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};
use indicatif::ProgressBar;

use crate::args::{Period, Reporting};
use crate::{Answer, output, recording};

/// Count threat by source, switches by cause, and the ticks of each node
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro stats fight.aggro --actor Guard --from 10 --to 20")]
pub(crate) struct Args {
    /// The recording
    file: PathBuf,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    reporting: Reporting,
}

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

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let timeline = recording::open(&args.file)?;
    let selection = args.narrowing.selection(&timeline)?;
    let stats = stats(&timeline, &selection, scanning(output::file_progress(timeline.size())));
    let stats = stats.with_context(|| args.file.display().to_string())?;
    recording::warn_of_losses(&args.file, &timeline, &stats.integrity);
    output::report(&stats, args.reporting)?;
    Ok(Answer::Yes)
}
