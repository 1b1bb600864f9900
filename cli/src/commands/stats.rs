use std::path::PathBuf;

use aggro_replayer::diagnose::{brief_stats, stats};
use anyhow::{Context, Result};

use crate::args::{Narrowing, Reporting};
use crate::input::{self, Input};
use crate::{Answer, output};

/// Count threat by source, switches by cause, and the ticks of each node
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro stats fight.aggro --actor Guard --from 10 --to 20")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let timeline = args.input.open(&args.file)?;
    let selection = args.narrowing.selection(&timeline)?;
    let count = if args.reporting.json { stats } else { brief_stats };
    let stats = count(&timeline, &selection, output::scan_progress(timeline.size()));
    let stats = stats.with_context(|| args.file.display().to_string())?;
    input::warn_of_losses(&args.file, &timeline, &stats.integrity);
    output::report(&stats, args.reporting)?;
    Ok(Answer::Yes)
}
