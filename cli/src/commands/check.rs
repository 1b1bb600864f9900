use anyhow::{Result, bail};

use crate::Answer;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: &Args) -> Result<Answer> {
    bail!("`aggro check` is not built yet")
}
