use aggro_core::event::Cause;
use aggro_core::{Event, Extensions};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::Scenario;
use aggro_replayer::compare::{Verdict, replay};
use aggro_replayer::describe::{Clock, EventView, Table};
use aggro_replayer::timeline::{Item, Timeline};
use aggro_tui::Viewer;
use anyhow::Result;
use serde_json::{Value, json};

use super::view::{self, Glyphs};
use crate::args::Reporting;
use crate::{Answer, output};

const SCENARIO: &str = include_str!("demo.toml");

/// Record a built-in fight, replay it, and open the viewer on it
///
/// With no terminal, it prints the fight's switches and their causes. It writes no file.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aggro demo")]
pub(crate) struct Args {
    #[command(flatten)]
    glyphs: Glyphs,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let timeline = Timeline::from_bytes(record_in_memory(&Scenario::parse(SCENARIO)?)?)?;
    if view::has_terminal() && !args.reporting.json {
        // The viewer replays what it opens, and shows the verdict.
        return view::show(Viewer::new(timeline), args.glyphs);
    }
    let (report, name) = (replay(&timeline, &Extensions::default()), &timeline.setup().name);
    let (table, switches) = switches(&timeline)?;
    if args.reporting.json {
        output::json(&json!({ "name": name, "switch_events": switches, "verdict": report.verdict() }))?;
    } else {
        let hint = "In a terminal, `aggro demo` opens the viewer on this fight.";
        output::text(format!("{name}\n\n{table}\nReplay: {}\n\n{hint}", report.summary()))?;
    }
    Ok(if report.verdict() == Verdict::Same { Answer::Yes } else { Answer::No })
}

/// As text, and as JSON.
fn switches(timeline: &Timeline) -> Result<(Table, Vec<Value>)> {
    let (mut table, mut events, mut cursor) = (Table::new(">"), Vec::new(), timeline.cursor(..)?);
    while let Some(item) = cursor.next()? {
        let Item::Step(step) = item else { continue };
        for view in EventView::all(step.events, step.world) {
            if let Event::Switch(switch) = view.event() {
                events.push(serde_json::to_value(view)?);
                table.row([
                    Clock(view.time()).to_string().as_str(),
                    switch.cause.map_or("", Cause::as_str),
                    &view.to_string(),
                ]);
            }
        }
    }
    Ok((table, events))
}
