use aggro_recorder::source::scenario_schema;
use anyhow::Result;

use crate::args::OptionalDestination;
use crate::{Answer, output};

/// Print the JSON Schema of scenarios, for your editor
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  aggro schema -o aggro.schema.json

Then start a TOML scenario with the line `#:schema aggro.schema.json`, or give a JSON one the key
\"$schema\": \"aggro.schema.json\".")]
pub(crate) struct Args {
    #[command(flatten)]
    destination: OptionalDestination,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    output::document(
        serde_json::to_string_pretty(&scenario_schema())?,
        args.destination.create(output::NO_INPUTS)?,
    )?;
    Ok(Answer::Yes)
}
