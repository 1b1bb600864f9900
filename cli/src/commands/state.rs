use std::path::PathBuf;

use aggro_replayer::describe::StateView;
use anyhow::{Context, Result};

use crate::args::{Reporting, When};
use crate::input::Input;
use crate::{Answer, output};

/// Show the world at one moment
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro state fight.aggro --at 12.4
  aggro state fight.aggro --tick 248 --actor Guard --json

With neither --at nor --tick, it shows the last tick.")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    #[command(flatten)]
    when: When,
    /// Show only this actor
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let mut timeline = args.input.open_and_warn(&args.file)?;
    let tick = args.when.tick_or_last(&timeline)?;
    let in_file = || args.file.display().to_string();
    let mut world = timeline.world_at(tick).with_context(in_file)?.clone();
    let view = match &args.actor {
        Some(name) => {
            timeline.bring_back(&mut world, name).with_context(in_file)?;
            StateView::of(&world, timeline.find_in(&world, name).with_context(in_file)?)
        }
        None => StateView::new(&world),
    };
    output::report(&view.under(&timeline.known_rules()), args.reporting)?;
    Ok(Answer::Yes)
}
