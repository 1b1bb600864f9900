//! Fights that move and grow, unlike the still crowd.
//!
//! Each is written as it is made, because a child's peak memory counts that of this process.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

/// So many that nobody dies.
const HP: u64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// Guards in packs of ten chase half as many players, who run to and fro and deal area damage.
    Moving { guards: u32 },
    /// Players, a fifth of them healers, are all on one threat table.
    Boss { sources: u32 },
    /// A wolf spawns and dies each second, and none is despawned.
    Corpses { seconds: u32 },
    /// Ten wolves with new names spawn each second, and each is despawned two seconds later.
    Churn { names: u32 },
    /// One guard gets ten new blackboard keys each second.
    Keys { keys: u32 },
}

type Items = Box<dyn Iterator<Item = Value>>;

impl Workload {
    pub fn write_in(self, folder: &Path) -> Result<PathBuf> {
        let name: String = format!("{self:?}").matches(char::is_alphanumeric).collect();
        let path = folder.join(name).with_extension("json");
        let mut file = BufWriter::new(File::create(&path)?);
        write!(file, r#"{{"seed": 1, "duration": {}"#, self.seconds())?;
        for (key, items) in [("actors", self.actors()), ("commands", self.commands())] {
            write!(file, r#", "{key}": ["#)?;
            for (place, item) in items.enumerate() {
                write!(file, "{}{item}", if place == 0 { "" } else { "," })?;
            }
            write!(file, "]")?;
        }
        write!(file, "}}")?;
        file.flush()?;
        Ok(path)
    }

    pub fn seconds(self) -> u32 {
        match self {
            Self::Moving { .. } => 60,
            Self::Boss { .. } => 120,
            Self::Corpses { seconds } => seconds,
            Self::Churn { names: count } | Self::Keys { keys: count } => count / 10,
        }
    }

    fn actors(self) -> Items {
        let enemy = |name: &str| json!({ "name": name, "team": "keep", "hp": HP, "tree": "guard" });
        let tank = json!({ "name": "Tank", "team": "party", "hp": HP, "position": [1, 0] });
        match self {
            Self::Moving { guards } => {
                let guard =
                    move |id| with(enemy(&format!("Guard{id}")), "position", json!([id / 10 * 50, id % 10]));
                let runner = |id| with(player(id, json!([id / 5 * 50 + 5, id % 5])), "speed", json!(4));
                Box::new((0..guards).map(guard).chain((0..guards / 2).map(runner)))
            }
            Self::Boss { sources } => {
                let raider = |id| player(id, json!([i64::from(id % 31) - 15, i64::from(id % 29) - 14]));
                Box::new(
                    [with(enemy("Boss"), "flinch", json!(0))].into_iter().chain((0..sources).map(raider)),
                )
            }
            Self::Corpses { .. } | Self::Churn { .. } => Box::new([tank].into_iter()),
            Self::Keys { .. } => Box::new([tank, enemy("Guard")].into_iter()),
        }
    }

    fn commands(self) -> Items {
        let tenths = |count: u32| f64::from(count) / 10.0;
        match self {
            Self::Moving { guards } => Box::new((0..guards / 2).flat_map(kite)),
            Self::Boss { sources } => {
                let stomp = json!({ "at": 0, "every": 5, "actor": "Boss", "do": "damage", "radius": 30, "amount": 300 });
                Box::new((0..sources).map(raid).chain([stomp]))
            }
            Self::Corpses { seconds } => Box::new((0..seconds).flat_map(|id| wolf(id, id.into(), 100))),
            Self::Churn { names } => Box::new((0..names).flat_map(move |id| {
                let despawn = |gone| json!({ "at": tenths(id), "actor": format!("Wolf{gone}"), "do": "despawn" });
                wolf(id, tenths(id), 10).into_iter().chain(id.checked_sub(20).map(despawn))
            })),
            Self::Keys { keys } => Box::new((0..keys).map(
                move |id| json!({ "at": tenths(id), "actor": "Guard", "do": "set", "key": format!("seen_{id}"), "value": true }),
            )),
        }
    }
}

fn with(mut table: Value, key: &str, value: Value) -> Value {
    table[key] = value;
    table
}

fn player(id: u32, position: Value) -> Value {
    with(json!({ "name": format!("Player{id}"), "team": "party", "hp": HP }), "position", position)
}

fn kite(id: u32) -> [Value; 3] {
    let (x, y) = (i64::from(id / 5 * 50), i64::from(id % 5));
    [
        json!({ "at": 0, "every": 8, "do": "move", "position": [x + 15, y * 3] }),
        json!({ "at": 4, "every": 8, "do": "move", "position": [x - 5, -y * 3] }),
        json!({ "at": y as f64 / 5.0, "every": 1, "do": "damage", "radius": 20, "amount": [10, 50] }),
    ]
    .map(|command| with(command, "actor", format!("Player{id}").into()))
}

fn raid(id: u32) -> Value {
    let command = json!({ "at": f64::from(id * 7 % 20) / 20.0, "every": 1, "actor": format!("Player{id}") });
    let (verb, target, amount) = match id % 5 {
        0 => ("heal", format!("Player{}", id + 1), json!(50)),
        _ => ("damage", "Boss".to_owned(), json!([50, 150])),
    };
    with(with(with(command, "do", verb.into()), "target", target.into()), "amount", amount)
}

/// A wolf of 100 hit points spawns, and is hit.
fn wolf(id: u32, at: f64, damage: u32) -> [Value; 2] {
    let name = format!("Wolf{id}");
    [
        json!({ "at": at, "actor": name, "do": "spawn", "team": "keep", "tree": "guard" }),
        json!({ "at": at, "actor": "Tank", "do": "damage", "target": name, "amount": damage }),
    ]
}

/// Writes the trace of a game in which a new wolf fights the tank each second, dies, and is never despawned.
pub fn write_trace_of_the_dead(folder: &Path, seconds: u32) -> Result<PathBuf> {
    let path = folder.join(format!("dead-{seconds}.jsonl"));
    let mut file = BufWriter::new(File::create(&path)?);
    writeln!(file, "{}", json!({ "time": 0, "kind": "spawn", "actor": "Tank", "team": "party" }))?;
    for id in 0..seconds {
        let wolf = format!("Wolf{id}");
        let lines = [
            json!({ "kind": "spawn", "actor": wolf, "team": "wild", "hp": 100 }),
            json!({ "kind": "damage", "source": "Tank", "target": wolf, "amount": 40 }),
            json!({ "kind": "threat", "owner": wolf, "source": "Tank", "after": 40 }),
            json!({ "kind": "switch", "owner": wolf, "to": "Tank" }),
            json!({ "kind": "damage", "source": wolf, "target": "Tank", "amount": 5 }),
            json!({ "kind": "damage", "source": "Tank", "target": wolf, "amount": 60 }),
            json!({ "kind": "death", "actor": wolf }),
        ];
        for (tenth, line) in (0..).zip(lines) {
            writeln!(file, "{}", with(line, "time", json!(f64::from(id * 10 + tenth) / 10.0)))?;
        }
    }
    file.flush()?;
    Ok(path)
}
