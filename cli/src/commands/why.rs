use std::path::PathBuf;

use aggro_core::World;
use aggro_replayer::describe::Plain;
use aggro_replayer::diagnose::explain;
use anyhow::{Context, Result, bail};

use crate::args::{Reporting, When};
use crate::input::Input;
use crate::{Answer, output};

const OWNERS_LISTED: usize = 8;

/// Explain whom an actor attacks and which node it runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro why fight.aggro --actor Guard --at 12.4
  aggro why fight.aggro --actor Guard --at 12.4 --not Tank

With neither --at nor --tick, it explains the last tick.")]
pub(crate) struct Args {
    /// The recording, scenario or trace
    file: PathBuf,
    /// Whom to explain [default: the only actor that has a threat table]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    #[command(flatten)]
    when: When,
    /// Also say why the target is not this actor
    #[arg(long, value_name = "NAME")]
    not: Option<String>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let mut timeline = args.input.open_and_warn(&args.file)?;
    let tick = args.when.tick_or_last(&timeline)?;
    let in_file = || args.file.display().to_string();
    let actor = match &args.actor {
        Some(actor) => actor.clone(),
        None => only_owner(timeline.world_at(tick).with_context(in_file)?).with_context(in_file)?,
    };
    let explanation = explain(&mut timeline, tick, &actor, args.not.as_deref()).with_context(in_file)?;
    output::report(&explanation, args.reporting)?;
    Ok(Answer::Yes)
}

fn only_owner(world: &World) -> Result<String> {
    let mut owners: Vec<_> = world.actors().iter().filter(|actor| actor.is_owner()).collect();
    if owners.is_empty() {
        // A game with no threat and no targets may still log its trees or its scores.
        owners.extend(
            world.actors().iter().filter(|actor| actor.tree().is_some() || !actor.scores().is_empty()),
        );
    }
    owners.sort_by_key(|owner| owner.target().is_none());
    match owners[..] {
        [only] => Ok(only.name().to_string()),
        [] => bail!("nobody has a threat table, a tree or scores at that moment; name an actor with --actor"),
        _ => {
            let names: Vec<_> =
                owners.into_iter().take(OWNERS_LISTED).map(|owner| owner.name().as_str()).collect();
            bail!("say whom to explain with --actor, such as {}", Plain(&names.join(", ")))
        }
    }
}
