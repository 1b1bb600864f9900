//! The core, alone and recording, beside the C# that users have today.

use std::path::Path;
use std::process::Command;

use aggro_core::Event;
use aggro_recorder::source::{Overrides, Scenario};
use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::crowd::{self, Crowd, TICK_RATE};
use crate::measure::{medians, time};
use crate::process::{RECORD, run};
use crate::report::Target;
use crate::workload::Workload;

/// A fight that both aggro and the baseline can run.
struct Match<'a> {
    name: &'a str,
    file: &'a Path,
    /// What the baseline is given.
    arguments: String,
    enemy_ticks: u32,
    /// How often the players hit the guards.
    hits: u64,
    core_target: Target,
}

pub fn against_baseline(bench: &mut Bench) -> Result<()> {
    let crowd @ Crowd { guards, players, seconds } = Crowd::new(bench.scaled(1000), bench.scaled(600));
    let still = Match {
        name: "the still crowd",
        file: &crowd.write_in(bench.scratch.path())?,
        arguments: format!("bench {guards} {players} {seconds}"),
        enemy_ticks: guards * seconds * TICK_RATE,
        hits: crowd.hits(),
        core_target: Target::AtLeast(5.4),
    };
    measure(bench, &still)?;

    let workload = Workload::Moving { guards };
    let moving = Match {
        name: "`moving`",
        file: &workload.write_in(bench.scratch.path())?,
        arguments: format!("moving {guards}"),
        enemy_ticks: guards * workload.seconds() * TICK_RATE,
        hits: Crowd::new(guards, workload.seconds()).hits(),
        core_target: Target::None,
    };
    measure(bench, &moving)
}

fn measure(bench: &mut Bench, fight: &Match<'_>) -> Result<()> {
    let scenario = Scenario::load(fight.file, &Overrides::default())?;
    let (mut hits, mut switches) = (0, 0_u32);
    crowd::run(&scenario, |events| {
        // Only a guard's hit has a label: its skill's name.
        hits +=
            events.iter().filter(|event| matches!(event, Event::Damage { label: None, .. })).count() as u64;
        switches += events.iter().filter(|event| matches!(event, Event::Switch(_))).count() as u32;
    })?;
    ensure!(hits == fight.hits, "aggro dealt {hits} hits, and the baseline deals {}", fight.hits);

    let [core, record, baseline] = medians(bench.rounds(), || {
        let baseline =
            bench.args.baseline.as_deref().map(|dll| run_baseline(dll, &fight.arguments, switches));
        let baseline = baseline.transpose()?.unwrap_or(f64::NAN);
        Ok([crowd::run(&scenario, |_| {})?.0, run(bench, RECORD, fight.file)?.seconds, baseline])
    })?;
    let (name, per_tick) = (fight.name, |seconds| time(seconds / f64::from(fight.enemy_ticks)));
    let rows = [
        (
            format!("The core alone on {name}, per enemy tick"),
            per_tick(core),
            per_tick(baseline),
            core,
            fight.core_target,
        ),
        (format!("`record` of {name}, to disk"), time(record), time(baseline), record, Target::AtLeast(4.0)),
    ];
    for (what, ours, theirs, seconds, target) in rows {
        match bench.args.baseline {
            Some(_) => bench.report.ratio(
                &what,
                &ours,
                &format!("C#, recording nothing: {theirs}"),
                baseline / seconds,
                target,
            ),
            None => bench.report.figure(&what, &ours),
        }
    }
    Ok(())
}

/// The seconds of the baseline's own loop, without the start of its runtime.
fn run_baseline(dll: &Path, arguments: &str, our_switches: u32) -> Result<f64> {
    let output =
        Command::new("dotnet").arg(dll).args(arguments.split(' ')).output().context("cannot run dotnet")?;
    let line = String::from_utf8(output.stdout)?;
    let figure = |unit| line.split(", ").find_map(|part| part.trim().strip_suffix(unit)?.parse::<f64>().ok());
    let (seconds, switches) =
        figure(" s").zip(figure(" switches")).with_context(|| format!("the baseline printed `{line}`"))?;
    ensure!(
        (f64::from(our_switches) / switches - 1.0).abs() <= 0.05,
        "{our_switches} switches against the baseline's {switches}"
    );
    Ok(seconds)
}
