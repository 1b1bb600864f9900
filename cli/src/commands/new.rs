use std::path::PathBuf;

use aggro_replayer::shell::argument;
use anyhow::{Result, ensure};

use crate::args::{Replace, has_ending};
use crate::output::NewFile;
use crate::{Answer, output};

const TEMPLATE: &str = include_str!("new.toml");

/// Write a commented scenario to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro new fight.toml")]
pub(crate) struct Args {
    /// The TOML file to write
    file: PathBuf,
    #[command(flatten)]
    replace: Replace,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let shown = args.file.display();
    // `view` and `test` know a scenario by its ending. A device, such as /dev/stdout, has none.
    let is_toml = has_ending(&args.file, "toml");
    let is_device = args.file.metadata().is_ok_and(|it| !it.is_file());
    ensure!(
        is_toml || is_device,
        "a new scenario is TOML, which can hold comments; call it {}",
        args.file.with_extension("toml").display(),
    );
    NewFile::create(&args.file, args.replace, output::NO_INPUTS)?.write(TEMPLATE)?;
    output::note(format_args!("Wrote {shown}. Watch it with: aggro view {}", argument(&shown.to_string())));
    Ok(Answer::Yes)
}
