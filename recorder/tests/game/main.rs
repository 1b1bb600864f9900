//! A game in charge, through the public API.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod answers;
mod auras;
mod config;
mod facts;
mod frames;
mod intents;
mod lives;
mod random;
mod ring;
mod saves;
mod tuning;

use aggro_core::{Action, Command, Event, Tick};
use aggro_recorder::format::{Item, Memory, Reader};
use aggro_recorder::game::{Builder, CueKind, Game};

const GUARD: u64 = 1;
const TANK: u64 = 2;
const ROGUE: u64 = 3;
const TICK: f64 = 0.05;
const ORIGIN: [f64; 3] = [0.0; 3];

const CONFIG: &str = r#"
actors = [
  { name = "Guard", team = "keep", tree = "guard", flinch = 0, leash = 20 },
  { name = "Mage", team = "keep", tree = "mage" },
  { name = "Boss", team = "keep", tree = "boss", flinch = 0, skills = ["slam"] },
  { name = "Tank", team = "party" },
  { name = "Rogue", team = "party" },
]
[skills.slam]
range = 3
cast_time = 0.5
cooldown = 2
"#;

const ENCOUNTER: &str = r#"
allies = [["party", "militia"]]
actors.Guard.help_radius = 5
[auras.sunder]
duration = 1
max_stacks = 3
threat_factor = 2
[auras.charm]
team = "party"
[picks.others]
not_target = true
count = 2
"#;

const BOSS: &str = r#"
<root BTCPP_format="4">
  <BehaviorTree ID="boss">
    <ReactiveFallback>
      <ReactiveSequence><IsDead/><Die/></ReactiveSequence>
      <ReactiveSequence>
        <Enraged/>
        <Parallel><Play name="roar" clip="Roar2"/><Host name="glow"/></Parallel>
      </ReactiveSequence>
      <Cast skill="slam"/>
      <ReactiveSequence><HasTarget/><Chase/></ReactiveSequence>
      <Host name="doze"/>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="Enraged"/>
    <Action ID="Play"><input_port name="clip"/></Action>
  </TreeNodesModel>
</root>
"#;

fn builder() -> Builder {
    Game::builder().config_text(CONFIG).tree_text(BOSS)
}

/// The same, with allies, calls for help, auras and picks.
fn encounter() -> Builder {
    builder().config_text(ENCOUNTER)
}

/// After tick 0: an enemy of `kind` under the id `GUARD`, a tank 1 m away and a rogue 8 m away.
fn fight(kind: &str) -> (Game, Memory) {
    fight_of(builder(), kind)
}

fn fight_of(builder: Builder, kind: &str) -> (Game, Memory) {
    let memory = Memory::default();
    let mut game = builder.record_to(memory.output()).start().expect("the config is sound");
    for (id, kind, x) in [(GUARD, kind, 0.0), (TANK, "Tank", 1.0), (ROGUE, "Rogue", 8.0)] {
        game.spawn(id, kind, [x, 0.0, 0.0]).expect("the kind is in the config");
    }
    game.advance(0).expect("memory takes a recording");
    cues(&mut game);
    (game, memory)
}

fn cues(game: &mut Game) -> Vec<CueKind> {
    std::iter::from_fn(|| game.next_cue()).map(|cue| cue.kind).collect()
}

/// Advances by whole ticks, and drops the cues.
fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.advance(TICK).expect("the recording goes on"));
}

/// Every event of a finished recording.
fn events(memory: &Memory) -> Vec<(Tick, Event)> {
    events_of(&Reader::from_bytes(memory.bytes()).expect("the recording opens"))
}

fn events_of(reader: &Reader) -> Vec<(Tick, Event)> {
    let (mut cursor, mut events) = (reader.cursor(..).expect("the recording reads"), Vec::new());
    while let Some(item) = cursor.next().expect("the recording reads") {
        if let Item::Step(step) = item {
            events.extend(step.events.iter().map(|event| (step.tick, event.clone())));
        }
    }
    events
}

/// Finishes the game, and gives the commands that came after tick 0.
fn commands(game: Game, memory: &Memory) -> Vec<(u32, Command)> {
    game.finish().expect("memory takes a recording");
    let command = |(tick, event)| match (tick, event) {
        (Tick(tick @ 1..), Event::Command(command)) => Some((tick, command)),
        _ => None,
    };
    events(memory).into_iter().filter_map(command).collect()
}

fn verbs(commands: &[(u32, Command)]) -> Vec<(u32, &'static str)> {
    commands.iter().map(|(tick, command)| (*tick, Action::verb(&command.action))).collect()
}
