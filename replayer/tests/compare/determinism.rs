//! The determinism test passes sound extensions, and catches each kind of faulty one.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use aggro_core::tree::Status;
use aggro_core::{
    Action, ActorId, Candidates, Extensions, Fight, Leaf, LeafContext, Selector, Targets, Tick,
};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::compare::{Assert, Verdict, assert_deterministic, assert_replays, replay};
use proptest::prelude::*;

use crate::common::{fights, seeded};
use crate::{complaint, open};

const FIGHT: &str = r#"
duration = 3
trees = ['''<root BTCPP_format="4">
  <BehaviorTree ID="boss"><Stomp/></BehaviorTree>
  <TreeNodesModel><Action ID="Stomp"/></TreeNodesModel>
</root>''']
actors = [
  { name = "Boss", team = "keep", hp = 900, tree = "boss", selector = "mine" },
  { name = "Tank", team = "party", hp = 900 },
  { name = "Rogue", team = "party", hp = 900 },
]
commands = [
  { at = 0, actor = "Tank", do = "damage", target = "Boss", amount = 100 },
  { at = 0, actor = "Rogue", do = "damage", target = "Boss", amount = 100 },
]
"#;

struct Newest;

impl Selector for Newest {
    fn choose(&self, candidates: &Candidates<'_>) -> Option<ActorId> {
        candidates.all().last().map(aggro_core::Candidate::id)
    }
}

/// Breaks ties by the order of a hash map.
struct Unordered;

impl Selector for Unordered {
    fn choose(&self, candidates: &Candidates<'_>) -> Option<ActorId> {
        let threat: HashMap<_, _> =
            candidates.all().iter().map(|source| (source.id(), source.threat())).collect();
        threat.into_iter().max_by_key(|(_, threat)| *threat).map(|(id, _)| id)
    }
}

/// Stomps on every fifth tick, by the count that it is given.
fn stomp(count: u32, context: &mut LeafContext<'_>) -> Status {
    if count.is_multiple_of(5) {
        context.act(Action::damage(1), Targets::One("Tank".into()));
    }
    Status::Running
}

struct Sound;

impl Leaf for Sound {
    type State = u32;

    fn tick(&self, count: &mut u32, context: &mut LeafContext<'_>) -> Status {
        *count += 1;
        stomp(*count, context)
    }
}

/// Counts where no snapshot reaches.
#[derive(Default)]
struct Forgetful(AtomicU32);

impl Leaf for Forgetful {
    type State = ();

    fn tick(&self, (): &mut (), context: &mut LeafContext<'_>) -> Status {
        stomp(self.0.fetch_add(1, Ordering::Relaxed), context)
    }
}

/// Remembers the tick before outside its state. It replays straight through, and not from a snapshot.
#[derive(Default)]
struct Cached(Mutex<Option<Tick>>);

impl Leaf for Cached {
    type State = ();

    fn tick(&self, (): &mut (), context: &mut LeafContext<'_>) -> Status {
        let now = context.world().tick();
        let before = self.0.lock().unwrap().replace(now);
        if before == Some(now) { Status::Failure } else { Status::Running }
    }
}

struct Clocked(Instant);

impl Leaf for Clocked {
    type State = u64;

    fn tick(&self, began: &mut u64, _: &mut LeafContext<'_>) -> Status {
        *began = self.0.elapsed().as_nanos() as u64;
        Status::Running
    }
}

fn extensions(selector: impl Selector, leaf: impl Leaf) -> Extensions {
    Extensions::default().with_selector("mine", selector).with_leaf("Stomp", leaf)
}

fn scenario() -> Scenario {
    Scenario::parse_with(FIGHT, &Overrides::default().extensions(&extensions(Newest, Sound))).unwrap()
}

fn with(selector: impl Selector, leaf: impl Leaf) -> Assert {
    Assert::new().extensions(extensions(selector, leaf))
}

#[test]
fn sound_extensions_pass() {
    with(Newest, Sound).deterministic(scenario());
}

#[test]
fn faulty_extensions_are_caught() {
    let faulty = [
        (with(Unordered, Sound), "switch"),
        (with(Newest, Forgetful::default()), "Tank"),
        (with(Newest, Clocked(Instant::now())), "private state"),
    ];
    for (assert, clue) in faulty {
        let complaint = complaint(|| assert.deterministic(scenario())).replace("targeted", "switch");
        assert!(complaint.contains("is not deterministic") && complaint.contains(clue), "{complaint}");
    }
}

#[test]
fn rewinding_catches_what_a_plain_replay_does_not() {
    with(Newest, Cached::default()).replays(scenario());
    let complaint = complaint(|| with(Newest, Cached::default()).deterministic(scenario()));
    assert!(complaint.contains("(tick 1)"), "{complaint}");
}

#[test]
fn without_the_users_code_a_recording_opens_and_its_replay_names_what_it_lacks() {
    let fight = Fight::with_extensions(scenario().setup().clone(), extensions(Newest, Sound)).unwrap();
    let (memory, mut script) = (Memory::default(), scenario().script());
    let mut session = Session::new(fight, memory.output(), &Options::default()).unwrap();
    (0..20).for_each(|tick| _ = session.step(script.due(Tick(tick))).unwrap());
    session.finish().unwrap();

    let mut timeline = open(memory.bytes());
    assert_eq!(timeline.world_at(Tick(19)).unwrap().named("Tank").unwrap().hp(), Some(896));
    let report = replay(&timeline, &Extensions::default().with_leaf("Stomp", Sound));
    assert_eq!(report.verdict(), Verdict::Unknown);
    assert!(report.reason().unwrap().contains("lacks: `mine`;"), "{report}");
    assert!(complaint(|| assert_replays(&memory)).contains("`mine`, `Stomp`"));
    with(Newest, Sound).replays(&memory);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn aggros_own_rules_are_deterministic(fight in fights()) {
        assert_deterministic(fight.record());
    }
}
