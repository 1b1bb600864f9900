//! The game thread's slowest ticks, with a recorder and without, at the pace of a real game.

use std::time::{Duration, Instant};

use aggro_core::Fight;
use aggro_recorder::format::{Options, Output};
use aggro_recorder::session::Session;
use aggro_recorder::source::Scenario;
use aggro_replayer::timeline::Timeline;
use anyhow::{Result, ensure};

use crate::Bench;
use crate::crowd::{Crowd, TICK_RATE};
use crate::measure::{percentile, time, timed};
use crate::report::Target;

pub fn slowest_ticks(bench: &mut Bench) -> Result<()> {
    let scenario = Crowd::new(bench.scaled(1000), if bench.args.quick { 1 } else { 200 }).scenario()?;
    let path = bench.scratch.path().join("paced.aggro");
    let fight = || Fight::new(scenario.setup().clone());
    let mut sessions =
        [Session::new(fight()?, Output::create(&path)?, &Options::default())?, Session::unrecorded(fight()?)];
    let [recorded, unrecorded] = run_in_turn(&scenario, &mut sessions)?;

    ensure!(sessions[0].fight().world() == sessions[1].fight().world(), "recording changed the fight");
    sessions.into_iter().try_for_each(Session::finish)?;
    ensure!(Timeline::open(&path)?.last_tick() == scenario.last_tick(), "the recording is short");
    for (what, share, target) in
        [("The median tick", 0.5, Target::None), ("The 99.9th percentile tick", 0.999, Target::AtMost(2.0))]
    {
        let (with, without) = (percentile(recorded.clone(), share), percentile(unrecorded.clone(), share));
        let what = format!("{what} of a fight recorded in real time");
        bench.report.ratio(
            &what,
            &time(with),
            &format!("unrecorded: {}", time(without)),
            with / without,
            target,
        );
    }
    Ok(())
}

/// The two fights tick half a tick apart, so that both meet the same machine.
fn run_in_turn(scenario: &Scenario, sessions: &mut [Session; 2]) -> Result<[Vec<f64>; 2]> {
    let (mut scripts, mut samples) = ([scenario.script(), scenario.script()], [Vec::new(), Vec::new()]);
    let mut due = Instant::now();
    for _ in 0..=scenario.last_tick().0 {
        for ((session, script), samples) in sessions.iter_mut().zip(&mut scripts).zip(&mut samples) {
            due += Duration::from_secs(1) / TICK_RATE / 2;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let commands = script.due(session.fight().next_tick());
            samples.push(timed(|| Ok(session.step(commands).map(drop)?))?.0);
        }
    }
    Ok(samples)
}
