//! What a tick costs in fights of other sizes and kinds.

use aggro_core::Actor;
use aggro_core::event::State;
use aggro_core::world::Schedule;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::Bench;
use crate::crowd::{self, Crowd, TICK_RATE, scenario_of};
use crate::measure::{medians, time};

const FRAME: f64 = 1.0 / 60.0;

/// What every enemy must be doing at the end, so that a row measures what it claims.
type Check = fn(&Actor) -> bool;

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
