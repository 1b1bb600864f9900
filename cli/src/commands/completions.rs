use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::OptionalDestination;
use crate::{Answer, Cli, output};

/// Print a script that completes aggro's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro completions bash -o ~/.local/share/bash-completion/completions/aggro
  aggro completions fish -o ~/.config/fish/completions/aggro.fish
  aggro completions powershell | Out-String | Invoke-Expression

For PowerShell, put that line in $PROFILE.")]
pub(crate) struct Args {
    /// The shell
    shell: Shell,
    #[command(flatten)]
    destination: OptionalDestination,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    // Into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "aggro", &mut script);
    output::document(String::from_utf8_lossy(&script), args.destination.create(output::NO_INPUTS)?)?;
    Ok(Answer::Yes)
}
