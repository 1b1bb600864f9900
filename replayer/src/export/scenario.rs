//! A recording's setup and commands, as a scenario.

use std::io::Write;

use aggro_core::{Authority, Event, Tick};
use aggro_recorder::source::{ScenarioWriter, write_start};

use super::Part;
use crate::describe::Plain;
use crate::diagnose::scan::{Progress, ScanError, scan};
use crate::timeline::{Integrity, Item};

/// The scenario ends where the first gap begins: what follows depends on commands that are lost.
pub(super) fn write(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    if let Some(obstacle) = obstacle(part) {
        return Err(ScanError::Unanswerable(obstacle.to_owned()));
    }
    let setup = part.timeline.starting_setup()?;
    let mut writer = ScenarioWriter::new(out, &setup)?;
    let mut last = *part.ticks.end();
    let integrity = scan(part.timeline, part.ticks.clone(), progress, |item| {
        match item {
            Item::Gap(gap) => last = last.min(Tick(gap.first.0.saturating_sub(1))),
            Item::Step(step) if step.tick <= last => {
                if let Some(verb) = step.unknown_command {
                    let reason =
                        format!("it has a command of a later release, `{}`; update aggro", Plain(verb));
                    return Err(ScanError::Unanswerable(reason));
                }
                for event in step.events {
                    if let Event::Command(command) = event {
                        writer.command(step.tick, command)?;
                    }
                }
            }
            Item::Step(_) | Item::Keyframe(_) => {}
        }
        Ok(())
    })?;
    let out = writer.finish(last)?;
    setup.start.map_or(Ok(()), |start| write_start(out, &start))?;
    Ok(integrity)
}

fn obstacle(part: &Part<'_>) -> Option<&'static str> {
    if part.timeline.setup().rules.authority == Authority::Trace {
        Some(
            "a trace has no commands to make a scenario of; `aggro whatif -o` records it under aggro's rules",
        )
    } else if part.actor.is_some() || *part.ticks.start() > part.timeline.first_tick() {
        Some(
            "a scenario needs every actor, from the start; leave out --actor and --from, or cut the stretch with `aggro clip` first",
        )
    } else {
        None
    }
}
