//! A clip is the same fight as that stretch of its recording.

use aggro_core::{Extensions, Tick};
use aggro_recorder::format::Memory;
use aggro_recorder::import::import_in_memory;
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::Scenario;
use aggro_replayer::compare::{Verdict, replay};
use aggro_replayer::diagnose::Selection;
use aggro_replayer::export::{Format, export};
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{RandomFight, fights, seeded};

fn clip(whole: &Timeline, [a, b]: [Index; 2]) -> Timeline {
    let (start, ticks) = (whole.first_tick(), whole.last_tick().since(whole.first_tick()) as usize + 1);
    let [a, b] = [a, b].map(|index| start.after(index.index(ticks) as u32));
    let memory = Memory::default();
    assert_eq!(whole.clip(a.min(b)..=a.max(b), &Extensions::default(), memory.output()).unwrap(), a.min(b));
    let clip = Timeline::from_bytes(memory.bytes()).unwrap();
    assert_eq!((clip.first_tick(), clip.last_tick()), (a.min(b), a.max(b)));
    assert!(clip.verify().unwrap().is_complete());
    clip
}

fn assert_shows_the_same(part: &Timeline, whole: &Timeline) {
    let (mut part, mut whole) = (part.clone(), whole.clone());
    for tick in (part.first_tick().0..=part.last_tick().0).map(Tick) {
        let (ours, theirs) = (part.at(tick).unwrap(), whole.at(tick).unwrap());
        assert_eq!(ours.events, theirs.events, "on tick {tick}");
        assert!(ours.world == theirs.world, "after tick {tick}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_clip_replays_and_shows_the_states_of_the_whole(random in fights(), stretches in any::<[[Index; 2]; 2]>()) {
        let long = RandomFight { ticks: [&random.ticks[..]; 6].concat(), ..random };
        let whole = Timeline::from_bytes(long.record()).unwrap();
        let outer = clip(&whole, stretches[0]);
        for clip in [&clip(&outer, stretches[1]), &outer] {
            let report = replay(clip, &Extensions::default());
            prop_assert_eq!(report.verdict(), Verdict::Same, "{}", report);
            assert_shows_the_same(clip, &whole);
        }
    }

    #[test]
    fn every_clip_becomes_a_scenario_that_records_to_the_same(random in fights(), stretch in any::<[Index; 2]>()) {
        let (clip, mut text) = (clip(&Timeline::from_bytes(random.record()).unwrap(), stretch), Vec::new());
        export(&clip, Format::Scenario, &Selection::default(), &mut text, |_| std::ops::ControlFlow::Continue(())).unwrap();
        let scenario = Scenario::parse(str::from_utf8(&text).unwrap()).map_err(|error| TestCaseError::fail(error.to_string()))?;
        let again = Timeline::from_bytes(record_in_memory(&scenario).unwrap()).unwrap();
        prop_assert_eq!((again.first_tick(), again.last_tick()), (clip.first_tick(), clip.last_tick()));
        assert_shows_the_same(&again, &clip);
    }

    #[test]
    fn a_clip_of_a_trace_shows_the_states_of_the_whole(stretch in any::<[Index; 2]>()) {
        let whole = Timeline::from_bytes(import_in_memory(include_str!("../../../samples/troll.jsonl")).unwrap()).unwrap();
        assert_shows_the_same(&clip(&whole, stretch), &whole);
    }
}
