//! What the caller's thread allocates. In a binary of its own, which counts allocations.

use aggro_core::{Command, Event, Fight, Step, Tick};
use aggro_recorder::import::import_in_memory;
use aggro_recorder::source::Scenario;

/// Guards that patrol, chase and fight, a mage that casts, and players that hit, heal, taunt and poison.
const BUSY_FIGHT: &str = r#"
duration = 120
actors = [
  { name = "Guard", team = "keep", hp = 9000000, tree = "guard" },
  { name = "Mage", team = "keep", hp = 9000000, position = [9, 9], tree = "mage" },
  { name = "Sentry", team = "keep", position = [500, 0], tree = "guard", patrol = [[505, 0], [500, 0]] },
  { name = "Tank", team = "party", hp = 9000000, position = [1, 0] },
  { name = "Rogue", team = "party", hp = 9000000, position = [0, 6], skills = ["poison"] },
]
commands = [
  { at = 0, every = 0.5, actor = "Tank", do = "damage", radius = 30, amount = [20, 60], label = "Sweep" },
  { at = 0, every = 0.25, actor = "Rogue", do = "damage", targets = ["Guard", "Mage"], amount = 30 },
  { at = 0, every = 1, actor = "Rogue", do = "heal", target = "Tank", amount = 5 },
  { at = 0, every = 6, actor = "Tank", do = "taunt", target = "Guard" },
  { at = 0, every = 4, actor = "Rogue", do = "cast", skill = "poison", target = "Guard" },
]

[skills.poison]
range = 30
effects = [{ do = "damage", amount = 5, after = 1, every = 1, times = 6 }]
"#;

#[test]
fn a_steady_tick_of_the_core_allocates_nothing() {
    let scenario = Scenario::parse(BUSY_FIGHT).unwrap();
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    let commands: Vec<_> = (0..2400).map(|tick| script.due(Tick(tick)).to_vec()).collect();
    let mut run = |ticks: &[Vec<Command>]| {
        let is_switch = |event: &&Event| matches!(event, Event::Switch(_));
        let switches = |step: &Step| step.events.iter().filter(is_switch).count();
        ticks.iter().map(|due| switches(fight.step(due))).sum::<usize>()
    };

    let warming_up = allocation_counter::measure(|| assert!(run(&commands[..1200]) > 10));
    let steady = allocation_counter::measure(|| assert!(run(&commands[1200..]) > 10));

    assert!(warming_up.count_total > 0, "the counter counts");
    assert_eq!(steady.count_total, 0);
}

#[test]
fn lines_that_wait_to_be_sorted_take_little_more_room_than_their_text() {
    // All are within the five seconds in which lines are sorted.
    let cells = "0, ".repeat(100);
    let line = |millis| {
        format!("{{\"time\": {}, \"kind\": \"terrain\", \"cells\": [{cells}0]}}\n", f64::from(millis) / 1e3)
    };
    let trace: String = (0..3000).map(line).collect();
    let import = allocation_counter::measure(|| assert!(import_in_memory(&trace).is_ok()));
    // This counts the writer's buffers too. A parsed value for each cell would add nine times the text.
    assert!(import.bytes_max < 6 * trace.len() as u64, "{import:?}");
}

#[test]
fn nor_does_a_large_tree_whose_tick_repeats_the_last() {
    let branches = "<AlwaysFailure/>".repeat(70);
    let scenario = Scenario::parse(&format!(
        r#"duration = 10
        trees = ["<root><BehaviorTree ID='large'><ReactiveFallback>{branches}<Patrol/></ReactiveFallback></BehaviorTree></root>"]
        actors = [
          {{ name = "Boss", team = "keep", tree = "large" }},
          {{ name = "Guard", team = "keep", tree = "guard" }},
          {{ name = "Tank", team = "party" }},
        ]"#
    ))
    .unwrap();
    let mut fight = Fight::new(scenario.setup().clone()).unwrap();
    let mut run = || (0..50).for_each(|_| _ = fight.step(&[]));

    assert!(allocation_counter::measure(&mut run).count_total > 0, "the counter counts");
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
