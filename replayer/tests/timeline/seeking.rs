use aggro_core::{Step, Tick, World};
use aggro_replayer::timeline::{Item, SeekError, Timeline};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{RandomFight, fights, seeded};

/// One tick of the live fight.
struct Live {
    step: Step,
    world: World,
    decided: World,
}

fn run(random: &RandomFight) -> Vec<Live> {
    let mut fight = random.start();
    let tick = |commands: &Vec<_>| {
        let mut decided = fight.world().clone();
        let step = fight.step(commands).clone();
        decided.advance_to(step.tick);
        step.events[..step.decided].iter().for_each(|event| decided.apply(&mut event.clone()).unwrap());
        Live { step, world: fight.world().clone(), decided }
    };
    random.ticks.iter().map(tick).collect()
}

/// Long enough to have keyframes in its middle.
fn long_fights() -> impl Strategy<Value = RandomFight> {
    fights().prop_map(|fight| RandomFight { ticks: [&fight.ticks[..]; 12].concat(), ..fight })
}

/// Asks for one of the three views of a tick, and holds the answer against the live fight.
fn visit(timeline: &mut Timeline, live: &Live, view: usize) -> Result<(), SeekError> {
    let tick = live.step.tick;
    match view % 3 {
        0 => {
            let moment = timeline.at(tick)?;
            assert_eq!((moment.tick, moment.world), (tick, &live.world));
            assert_eq!((moment.events, moment.decided), (&*live.step.events, live.step.decided));
        }
        1 => assert_eq!(timeline.world_at(tick)?, &live.world),
        _ => assert_eq!(timeline.decided_at(tick)?, live.decided),
    }
    Ok(())
}

/// The ticks at and around each keyframe, where a seek changes its route.
fn around_keyframes(timeline: &Timeline) -> Vec<usize> {
    let (mut cursor, mut ticks) = (timeline.cursor(..).unwrap(), Vec::new());
    while let Some(item) = cursor.next().unwrap() {
        if let Item::Keyframe(keyframe) = item {
            let tick = keyframe.tick().0 as usize;
            ticks.extend([tick, tick, tick + 1, tick.saturating_sub(1), tick]);
        }
    }
    ticks.retain(|&tick| tick <= timeline.last_tick().0 as usize);
    ticks
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_timeline_equals_the_live_fight_at_every_tick(random in fights()) {
        let mut timeline = Timeline::from_bytes(random.record()).unwrap();
        for live in &run(&random) {
            visit(&mut timeline, live, 0).unwrap();
        }
        let past_the_end = Tick(random.ticks.len() as u32);
        let refusal = timeline.at(past_the_end);
        prop_assert!(matches!(refusal, Err(SeekError::OutOfRange { .. })), "{refusal:?}");
    }

    #[test]
    fn moving_the_walkers_late_changes_no_event_and_no_world(random in fights()) {
        let mut lagging = random.start().world().clone();
        for live in run(&random) {
            lagging.skip_to(live.step.tick);
            for event in &live.step.events {
                let mut applied = event.clone();
                lagging.apply(&mut applied).unwrap();
                prop_assert_eq!(&applied, event);
            }
            let mut caught_up = lagging.clone();
            caught_up.advance_to(live.step.tick);
            prop_assert_eq!(caught_up, live.world);
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn seeks_in_any_order_give_the_live_fight(random in long_fights(), seeks in vec(any::<(Index, usize)>(), 30)) {
        let (ticks, mut timeline) = (run(&random), Timeline::from_bytes(random.record()).unwrap());
        prop_assume!(timeline.verify().unwrap().keyframes > 1);
        for (tick, view) in &seeks {
            visit(&mut timeline, tick.get(&ticks), *view).unwrap();
        }
        for (tick, (_, view)) in around_keyframes(&timeline).into_iter().zip(seeks.iter().cycle()) {
            visit(&mut timeline, &ticks[tick], *view).unwrap();
        }
    }

    #[test]
    fn a_cursor_gives_exactly_the_steps_of_its_range(random in long_fights(), ends in any::<[Index; 2]>()) {
        let (ticks, timeline) = (run(&random), Timeline::from_bytes(random.record()).unwrap());
        let [a, b] = ends.map(|end| 1 + end.index(ticks.len() - 1));
        let (first, last) = (a.min(b), a.max(b));
        let mut cursor = timeline.cursor(Tick(first as u32)..=Tick(last as u32)).unwrap();
        prop_assert_eq!(cursor.world(), &ticks[first - 1].world);
        let walk = std::thread::spawn(move || {
            let mut seen = Vec::new();
            while let Some(item) = cursor.next().unwrap() {
                seen.extend(match item {
                    Item::Step(step) if !step.events.is_empty() => Some(step.tick),
                    _ => None,
                });
            }
            (seen, cursor)
        });
        let (seen, cursor) = walk.join().unwrap();
        let eventful = ticks[first..=last].iter().filter(|live| !live.step.events.is_empty());
        prop_assert_eq!(seen, eventful.map(|live| live.step.tick).collect::<Vec<_>>());
        prop_assert_eq!(cursor.world(), &ticks[last].world);
    }

    #[test]
    fn a_damaged_recording_shows_the_truth_or_a_gap(
        random in long_fights(),
        flips in vec(any::<Index>(), 1..3),
        seeks in vec(any::<(Index, usize)>(), 30),
    ) {
        let (ticks, mut bytes) = (run(&random), random.record());
        let edges = around_keyframes(&Timeline::from_bytes(bytes.clone()).unwrap());
        let after_headers = bytes.len() / 3;
        flips.iter().for_each(|flip| *flip.get_mut(&mut bytes[after_headers..]) ^= 1);
        let mut timeline = Timeline::from_bytes(bytes).unwrap();
        let gaps = timeline.verify().unwrap().gaps;

        let in_order = (0..ticks.len()).map(|tick| (tick, 0));
        let at_random = seeks.iter().map(|(tick, view)| (tick.index(ticks.len()), *view));
        let at_edges = edges.into_iter().zip(seeks.iter().map(|(_, view)| *view).cycle());
        for (tick, view) in in_order.chain(at_random).chain(at_edges) {
            let live = &ticks[tick];
            let lost = gaps.iter().copied().find(|gap| gap.contains(live.step.tick));
            match visit(&mut timeline, live, view) {
                // The keyframe that ends a gap has the world of its last tick.
                Ok(()) => prop_assert!(lost.is_none_or(|gap| view % 3 == 1 && gap.last == live.step.tick)),
                Err(SeekError::Gap(gap)) => prop_assert_eq!(Some(gap), lost),
                Err(error) => prop_assert!(live.step.tick > timeline.last_tick(), "{error}"),
            }
        }
    }
}
