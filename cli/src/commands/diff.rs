use std::ops::ControlFlow;
use std::path::PathBuf;

use aggro_core::Milli;
use aggro_replayer::compare::{Filter, Report, Verdict, diff_watched};
use anyhow::Result;

use crate::args::Reporting;
use crate::input::Input;
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro diff before.aggro after.aggro
  aggro diff before.aggro after.aggro --only switch,death --actor Guard
  aggro diff pc.aggro phone.aggro --tolerance 0.01

Exit status:
  0  they are the same
  1  they are different
  2  one is cut or damaged, or cannot be read";

/// Find the first difference between two fights, and its effects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The recording, scenario or trace to compare with
    expected: PathBuf,
    /// The other one
    found: PathBuf,
    #[command(flatten)]
    compared: Compared,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

/// `--only`, `--actor` and `--tolerance`.
#[derive(clap::Args)]
pub(super) struct Compared {
    /// Compare only events of these kinds, such as switch,threat
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    only: Vec<String>,
    /// Compare only what concerns this actor; may be repeated
    #[arg(long, value_name = "NAME")]
    actor: Vec<String>,
    /// Let numbers differ by this much [default: 0]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_tolerance, allow_negative_numbers = true)]
    tolerance: Option<Milli>,
}

impl Compared {
    pub(super) fn filter(&self) -> Filter {
        let filter = Filter::default().only(self.only.iter().map(|kind| kind.trim()));
        self.actor
            .iter()
            .map(String::as_str)
            .fold(filter, Filter::actor)
            .tolerance(self.tolerance.unwrap_or_default())
    }

    pub(super) fn is_everything(&self) -> bool {
        self.only.is_empty() && self.actor.is_empty() && self.tolerance.is_none()
    }
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let opened = args.input.open_pair([&args.expected, &args.found]);
    if let (Err(error), true) = (&opened, args.reporting.json) {
        output::json(&Report::unopened(&args.expected, Some(&args.found), format!("{error:#}")))?;
    }
    let [expected, found] = opened?;

    let filter = args.compared.filter().checked([&expected, &found]).map_err(anyhow::Error::msg)?;
    let bar = output::file_progress(expected.size());
    bar.set_length(expected.last_tick().0.into());
    let report = diff_watched(&expected, &found, &filter, |tick| {
        bar.set_position(tick.0.into());
        ControlFlow::Continue(())
    });
    drop(bar);
    // The viewer would apply the settings to only one of the two.
    let are_both_changed = args.input.changes_all(&[&args.expected, &args.found]);
    let report = if are_both_changed { report.without_commands() } else { report };

    output::report(&report, args.reporting)?;
    Ok(match report.verdict() {
        Verdict::Same => Answer::Yes,
        Verdict::Different => Answer::No,
        Verdict::Unknown => Answer::CannotTell,
    })
}

fn parse_tolerance(text: &str) -> Result<Milli, &'static str> {
    text.parse()
        .ok()
        .filter(|tolerance| *tolerance >= Milli::ZERO)
        .ok_or("expected a number, 0 or more, such as 0.01")
}
