//! The benchmark fight: packs of ten guards, each hit once a second by each of its pack's players.

use std::path::{Path, PathBuf};

use aggro_core::{Event, Fight};
use aggro_recorder::source::Scenario;
use anyhow::Result;
use serde_json::{Value, json};

use crate::measure::timed;

const PACK: u32 = 10;
pub const TICK_RATE: u32 = 20;

#[derive(Clone, Copy)]
pub struct Crowd {
    pub guards: u32,
    pub players: u32,
    pub seconds: u32,
}

impl Crowd {
    pub fn new(guards: u32, seconds: u32) -> Self {
        Self { guards, players: 5, seconds }
    }

    pub fn json(self) -> Value {
        let (mut actors, mut commands) = (Vec::new(), Vec::new());
        for pack in 0..self.guards.div_ceil(PACK) {
            let (x, y) = (pack % 100 * 100, pack / 100 * 100);
            let guards: Vec<_> = (pack * PACK..self.guards.min((pack + 1) * PACK))
                .map(|guard| format!("Guard{guard}"))
                .collect();
            actors.extend(guards.iter().map(|name| {
                json!({ "name": name, "team": "keep", "hp": 1_000_000_000, "position": [x, y], "tree": "guard",
                        "flinch": 0.05, "flinch_cooldown": 0 })
            }));
            for player in 0..self.players {
                let name = format!("Player{pack}_{player}");
                let first_hit = f64::from(player * 3 % TICK_RATE) / f64::from(TICK_RATE);
                actors.push(
                    json!({ "name": name, "team": "party", "hp": 1_000_000_000, "position": [x + 1, y] }),
                );
                commands.push(json!({ "at": first_hit, "every": 1, "actor": name, "do": "damage", "targets": guards, "amount": [20, 60] }));
            }
        }
        json!({ "name": "Crowd", "duration": self.seconds, "seed": 1, "actors": actors, "commands": commands })
    }

    pub fn scenario(self) -> Result<Scenario> {
        scenario_of(&self.json())
    }

    pub fn write_in(self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(format!("crowd-{}-{}.json", self.guards, self.seconds));
        std::fs::write(&path, self.json().to_string())?;
        Ok(path)
    }

    pub fn enemy_ticks(self) -> f64 {
        f64::from(self.guards) * f64::from(self.seconds * TICK_RATE)
    }

    /// The players' hits before the last tick, which the baseline does not run.
    pub fn hits(self) -> u64 {
        u64::from(self.guards) * u64::from(self.players * self.seconds)
    }
}

pub fn scenario_of(json: &Value) -> Result<Scenario> {
    Ok(Scenario::parse(&json.to_string())?)
}

/// Runs every tick but the last, unrecorded. Returns the seconds that took, and the fight.
pub fn run(scenario: &Scenario, mut observe: impl FnMut(&[Event])) -> Result<(f64, Fight)> {
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone())?, scenario.script());
    timed(|| {
        while fight.next_tick() < scenario.last_tick() {
            observe(&fight.step(script.due(fight.next_tick())).events);
        }
        Ok(fight)
    })
}
