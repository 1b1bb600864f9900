//! The core, alone and recording, beside the C# that users have today.

use std::path::Path;
use std::process::Command;

use aggro_core::event::State;
use aggro_core::world::Schedule;
use aggro_core::{Actor, Event};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::crowd::{self, Crowd, TICK_RATE, scenario_of};
use crate::measure::{medians, time};
use crate::report::Target;
use crate::{Bench, commands};

const FRAME: f64 = 1.0 / 60.0;

/// What every enemy must be doing at the end, so that a row measures what it claims.
type Check = fn(&Actor) -> bool;

pub fn against_baseline(bench: &mut Bench) -> Result<()> {
    let crowd = Crowd::new(bench.scaled(1000), bench.scaled(600));
    let (scenario, file) = (crowd.scenario()?, crowd.write_in(bench.scratch.path())?);
    let (mut hits, mut switches) = (0, 0_u32);
    crowd::run(&scenario, |events| {
        // Only a guard's blow has a label: its skill's name.
        hits +=
            events.iter().filter(|event| matches!(event, Event::Damage { label: None, .. })).count() as u64;
        switches += events.iter().filter(|event| matches!(event, Event::Switch(_))).count() as u32;
    })?;
    ensure!(hits == crowd.hits(), "aggro dealt {hits} hits, and the baseline deals {}", crowd.hits());

    let [core, record, baseline] = medians(bench.rounds(), || {
        let baseline =
            bench.args.baseline.as_deref().map(|dll| run_baseline(dll, crowd, switches)).transpose()?;
        Ok([
            crowd::run(&scenario, |_| {})?.0,
            commands::record(bench, &file)?.0.seconds,
            baseline.unwrap_or(f64::NAN),
        ])
    })?;
    let per_tick = |seconds| time(seconds / crowd.enemy_ticks());
    let rows = [
        ("The core alone, per enemy tick", per_tick(core), per_tick(baseline), core, 5.0),
        ("`aggro record`, whole process, to disk", time(record), time(baseline), record, 2.0),
    ];
    for (what, ours, theirs, seconds, target) in rows {
        match bench.args.baseline {
            Some(_) => bench.report.ratio(
                what,
                &ours,
                &format!("C#, recording nothing: {theirs}"),
                baseline / seconds,
                Target::AtLeast(target),
            ),
            None => bench.report.figure(what, &ours),
        }
    }
    Ok(())
}

/// The seconds of the baseline's own loop, without the start of its runtime.
fn run_baseline(dll: &Path, crowd: Crowd, our_switches: u32) -> Result<f64> {
    let sizes = [crowd.guards, crowd.players, crowd.seconds].map(|size| size.to_string());
    let output =
        Command::new("dotnet").arg(dll).arg("bench").args(sizes).output().context("cannot run dotnet")?;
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

/// What a tick costs in fights of other sizes and kinds.
pub fn frames(bench: &mut Bench) -> Result<()> {
    let fighting: Check = |guard| guard.state() == State::Attack;
    for (guards, seconds) in [(30, 600), (bench.scaled(1000), 60), (bench.scaled(10_000), 20)] {
        let crowd = Crowd::new(guards, bench.scaled(seconds));
        let tick = per_enemy_tick(bench, crowd, &crowd.json(), fighting)? * f64::from(guards);
        let share = format!("{}, {:.2}% of a 16.7 ms frame", time(tick), 100.0 * tick / FRAME);
        bench.report.figure(&format!("A tick of {guards} enemies"), &share);
    }

    let crowd = Crowd::new(bench.scaled(1000), bench.scaled(60));
    let raid = Crowd { players: 40, ..crowd };
    let kinds: [(_, _, Check); 6] = [
        ("guards, fighting", crowd.json(), fighting),
        ("mages, fighting", mages(crowd), |mage| mage.target().is_some()),
        ("40 sources on each table", raid.json(), fighting),
        ("idle, an enemy near", at_peace(crowd, 0), |guard| {
            guard.schedule() == Schedule::Near && guard.target().is_none()
        }),
        ("idle and far", at_peace(crowd, 50), |guard| guard.schedule() == Schedule::Far),
        ("chasing a target that runs", chase(crowd), |guard| {
            guard.state() == State::Chase && guard.leg().is_some()
        }),
    ];
    for (what, json, holds) in kinds {
        let cost = per_enemy_tick(bench, crowd, &json, holds).with_context(|| what.to_owned())?;
        bench.report.figure(&format!("Per enemy tick: {what}"), &time(cost));
    }
    Ok(())
}

fn per_enemy_tick(bench: &Bench, crowd: Crowd, json: &Value, holds: Check) -> Result<f64> {
    let scenario = scenario_of(json)?;
    let [seconds] = medians(bench.rounds(), || {
        let (seconds, fight) = crowd::run(&scenario, |_| {})?;
        ensure!(
            fight.world().actors().iter().filter(|actor| actor.is_owner()).all(holds),
            "an enemy is doing something else"
        );
        Ok([seconds])
    })?;
    Ok(seconds / f64::from(crowd.guards * crowd.seconds * TICK_RATE))
}

pub fn members<'a>(json: &'a mut Value, team: &'a str) -> impl Iterator<Item = &'a mut Value> {
    json["actors"].as_array_mut().into_iter().flatten().filter(move |actor| actor["team"] == team)
}

fn mages(crowd: Crowd) -> Value {
    let mut json = crowd.json();
    members(&mut json, "keep").for_each(|enemy| enemy["tree"] = "mage".into());
    json
}

/// Nobody attacks, and the players stand `height` above the guards.
fn at_peace(crowd: Crowd, height: u32) -> Value {
    let mut json = crowd.json();
    json["commands"] = json!([]);
    for player in members(&mut json, "party") {
        player["position"] = json!([player["position"][0], player["position"][1], height]);
    }
    json
}

/// The players start 10 m ahead and run as fast as the guards, hitting them as they go.
fn chase(crowd: Crowd) -> Value {
    let (mut json, mut orders) = (crowd.json(), Vec::new());
    members(&mut json, "keep").for_each(|guard| guard["flinch"] = 0.into());
    for player in members(&mut json, "party") {
        let (x, y) = (player["position"][0].clone(), player["position"][1].as_i64().unwrap_or(0));
        player["position"] = json!([x, y + 10]);
        orders.push(json!({ "at": 0, "actor": player["name"], "do": "move", "position": [x, y + 1000] }));
    }
    json["commands"].as_array_mut().into_iter().for_each(|commands| commands.append(&mut orders));
    json
}
