//! What is written is what is read.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::sync::Arc;

use aggro_core::event::{ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{Action, ActorId, ActorSpec, Event, Milli, Step, Tick, World};
use aggro_recorder::format::{Item, Memory, Options, Reader, Writer};
use aggro_recorder::session::Session;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fights::{self, TICKS, every_command};
use crate::forge::trace_header;
use crate::truth::{Live, Truth};

fn spawn(slot: usize) -> Event {
    let spec = Arc::new(ActorSpec::unknown(format!("actor {slot}")));
    Event::Spawn { actor: ActorId::from_index(slot).unwrap(), spec }
}

/// Records `steps` as a trace, and asserts that they are read as a world folds them.
fn assert_trace_survives(steps: Vec<(u32, Vec<Event>)>) -> Reader {
    let memory = Memory::default();
    let mut writer = Writer::new(memory.output(), trace_header(), &Options::default()).unwrap();
    let mut world = World::new(trace_header().setup.rules);
    let mut written = Vec::new();
    for (tick, events) in steps {
        let decided = events.len();
        let mut step = Step::new(Tick(tick), events, decided);
        writer.write(&step, None).unwrap();
        world.advance_to(step.tick);
        step.events.iter_mut().for_each(|event| world.apply(event).unwrap());
        written.extend((!step.events.is_empty()).then_some(step));
    }
    writer.finish().unwrap();

    let reader = Reader::from_bytes(memory.bytes()).unwrap();
    let (mut cursor, mut read) = (reader.cursor(..).unwrap(), Vec::new());
    while let Some(item) = cursor.next().unwrap() {
        if let Item::Step(step) = item {
            assert_eq!(step.hash, None);
            read.push(Step::new(step.tick, step.events.to_vec(), step.decided));
        }
    }
    assert_eq!((read, cursor.world()), (written, &world));
    reader
}

#[test]
fn every_command_and_event_is_read_as_it_happened() {
    let (truth, bytes) = Truth::record(TICKS, every_command);
    let reader = Reader::from_bytes(bytes).unwrap();
    let integrity = truth.check(&reader).unwrap();
    assert!(integrity.is_complete() && integrity.keyframes >= 2, "{integrity:?}");
    assert_eq!(reader.header().setup, *fights::fight().setup());

    let events = || truth.0.iter().flat_map(|live| &live.step.events);
    assert_eq!(integrity.events, events().count() as u64);
    let verb =
        |event: &Event| if let Event::Command(command) = event { Some(command.action.verb()) } else { None };
    assert_eq!(events().filter_map(verb).collect::<BTreeSet<_>>(), Action::VERBS.iter().copied().collect());
    // All but `Foreign`, which only a trace has.
    assert_eq!(events().map(discriminant).collect::<HashSet<_>>().len(), 34);
}

#[test]
fn a_recording_can_begin_in_the_middle_of_a_fight() {
    let mut fight = fights::fight();
    let mut truth = Truth(Vec::new());
    for tick in 0..45 {
        fight.step(&every_command(Tick(tick)));
        truth.0.push(Live::of(&fight));
    }
    let memory = Memory::default();
    let mut session = Session::new(fight, memory.output(), &Options::default()).unwrap();
    for tick in 45..TICKS {
        session.step(&every_command(Tick(tick))).unwrap();
        truth.0.push(Live::of(session.fight()));
    }
    session.finish().unwrap();

    let reader = Reader::from_bytes(memory.bytes()).unwrap();
    assert_eq!(reader.first_tick(), Tick(45));
    assert!(truth.check(&reader).unwrap().is_complete());
    assert!(
        matches!(reader.cursor(..).unwrap().next(), Ok(Some(Item::Keyframe(first))) if first.tick() == Tick(44))
    );
}

#[test]
fn hours_with_no_events_take_no_bytes() {
    let foreign = || Event::Foreign { kind: Some("weather".into()), fields: r#"{"rain":true}"#.into() };
    let lasting = |ticks| vec![(0, vec![spawn(0)]), (ticks, vec![foreign()]), (2 * ticks, Vec::new())];
    let (short, long) = (assert_trace_survives(lasting(1)), assert_trace_survives(lasting(36_000_000)));
    assert_eq!(long.last_tick(), Some(Tick(72_000_000)));
    assert!(long.size() < short.size() + 64, "{} against {}", long.size(), short.size());
}

#[test]
fn names_past_the_limit_of_the_table_are_spelled_out() {
    let mark = |number: u32| Event::Mark { actor: None, label: (number % 66_000).to_string().into() };
    assert_trace_survives(vec![(0, (0..67_000).chain(65_000..66_000).map(mark).collect())]);
}

/// Damage and threat that are nearly, or exactly, what one would predict from the other.
fn blow() -> impl Strategy<Value = Vec<Event>> {
    let id = || (0..3_usize).prop_map(|slot| ActorId::from_index(slot).unwrap());
    let number = || prop_oneof![-3..4_i64, Just(1500), Just(i64::MIN), Just(i64::MAX), any::<i64>()];
    let label = || proptest::option::of("[ab]".prop_map(Into::into));
    let damage = (id(), id(), number(), label());
    (damage.clone(), proptest::option::of(damage), number(), -1..2_i64).prop_map(
        |(damage, other, factor, off)| {
            let (source, target, amount, label) = damage.clone();
            let damage_event =
                Event::Damage { source: Some(source), target, amount, flinch: None, label, hp: None };
            let (source, owner, _, label) = other.unwrap_or(damage);
            let op = ThreatOp::Add(Milli::from_thousandths(amount.wrapping_mul(factor).wrapping_add(off)));
            let change = ThreatChange { label, ..ThreatChange::new(owner, source, ThreatReason::Damage, op) };
            let set =
                ThreatChange::new(owner, source, ThreatReason::Logged, ThreatOp::Set(Milli::whole(off)));
            vec![damage_event, Event::Threat(change), Event::Threat(set)]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn predicted_threat_is_exact(blows in proptest::collection::vec(blow(), 1..200)) {
        let spawns = (0..3).map(spawn).collect();
        assert_trace_survives((0..).zip([spawns].into_iter().chain(blows)).collect());
    }
}
