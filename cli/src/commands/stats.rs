use aggro_replayer::diagnose::{StatsTotals, brief_stats, stats};
use anyhow::Result;

use crate::batch::Recordings;
use crate::{Answer, input, output};

/// Count threat by source, switches by cause, and ticks by node
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro stats fight.aggro --actor Guard --from 10 --to 20
  aggro stats playtests")]
pub(crate) struct Args {
    #[command(flatten)]
    recordings: Recordings,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let count = if args.recordings.is_one() && !args.recordings.reporting.json { brief_stats } else { stats };
    args.recordings.report(
        |path, timeline, selection| {
            count(timeline, selection, output::scan_progress(timeline.size()))
                .inspect(|stats| input::warn_of_losses(path, timeline, &stats.integrity))
        },
        |totals: &mut StatsTotals, path, stats| totals.add(path.display().to_string(), stats),
    )
}
