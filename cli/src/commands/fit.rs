use std::path::PathBuf;

use aggro_replayer::rules::Fit;
use anyhow::Result;

use crate::args::{OptionalDestination, Reporting};
use crate::input::{self, Input};
use crate::{Answer, output};

/// Learn a game's rules from its trace, and show the evidence
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro fit game.jsonl
  aggro fit game.jsonl -o rules.toml

A rule is declared (by a `rules` line, --config or --set), shown (the trace keeps to it), or unknown.
-o writes the declared and shown rules as a config, for --config.")]
pub(crate) struct Args {
    /// The trace, or a recording or a scenario
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    destination: OptionalDestination,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opened = args.input.load(&args.file)?;
    let config = args.destination.create(&args.input.files(&opened))?;
    input::warn_of_losses(&args.file, &opened.timeline, &opened.timeline.verify()?);
    let fit = Fit::of(&opened.timeline);
    config.map(|file| file.write(fit.config())).transpose()?;
    output::report(&fit, args.reporting)?;
    Ok(Answer::Yes)
}
