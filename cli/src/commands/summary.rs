use aggro_replayer::diagnose::{SummaryTotals, summary};
use anyhow::Result;

use crate::batch::Recordings;
use crate::{Answer, input, output};

/// List the pulls, the main enemies, the deaths and the findings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro summary fight.aggro
  aggro summary fight.aggro --actor Healer
  aggro summary playtests")]
pub(crate) struct Args {
    #[command(flatten)]
    recordings: Recordings,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    args.recordings.report(
        |path, timeline, selection| {
            summary(timeline, selection, output::scan_progress(timeline.size()))
                .inspect(|summary| input::warn_of_losses(path, timeline, &summary.integrity))
        },
        |totals: &mut SummaryTotals, _, summary| totals.add(&summary),
    )
}
