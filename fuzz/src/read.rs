//! All that the commands do with a recording's bytes.

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow::{Break, Continue};

use aggro_core::{Extensions, Fight, Seconds, Tick, World};
use aggro_recorder::format::{Reader, recover};
use aggro_replayer::compare::replay_watched;
use aggro_replayer::describe::{EventView, StateView};
use aggro_replayer::diagnose::{Explanation, Selection};
use aggro_replayer::export::{Format, export};
use aggro_replayer::timeline::{Item, Timeline};

/// An error is a refusal, which is no finding.
pub fn read(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let timeline = Timeline::from_bytes(bytes)?;
    let integrity = timeline.verify()?;

    let mut recovered = Vec::new();
    recover(&Reader::from_bytes(bytes)?, &mut recovered)?;
    let after =
        Reader::from_bytes(recovered).and_then(|reader| reader.verify()).expect("a recovered file opens");
    assert!(
        after.closed && !after.damaged && (after.events, &after.gaps) == (integrity.events, &integrity.gaps)
    );
    answer(timeline)
}

/// Seeks, replays, exports and explains.
pub fn answer(mut timeline: Timeline) -> Result<(), Box<dyn Error>> {
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    for tick in [last, Tick(first.0.midpoint(last.0)), first, first.after(1)] {
        black_box(timeline.world_at(tick).map(show).is_ok());
        black_box(timeline.at(tick).is_ok());
    }
    black_box(timeline.decided_at(last).is_ok());

    // A mutated recording may claim to last for years, which takes time to replay and is no fault.
    let soon_enough = |tick: Tick| if tick.since(first) < 500 { Continue(()) } else { Break(()) };
    black_box(replay_watched(&timeline, &Extensions::default(), soon_enough).to_string());
    let is_short = timeline.tick_rate().duration_of(last.since(first)) < Seconds::from_millis(100_000);
    for format in [Format::Html, Format::Scenario].into_iter().filter(|_| is_short) {
        black_box(export(&timeline, format, &Selection::default(), std::io::sink(), ()).is_ok());
    }

    let mut cursor = timeline.cursor(..)?;
    while let Some(item) = cursor.next()? {
        match item {
            Item::Step(step) => {
                assert!((first..=last).contains(&step.tick) && step.decided <= step.events.len());
                for view in EventView::all(step.events, step.world) {
                    black_box((serde_json::to_string(&view).is_ok(), view.to_string()));
                }
            }
            Item::Keyframe(keyframe) => {
                let Ok(snapshot) = keyframe.load() else { continue };
                let (setup, private_state) =
                    (timeline.setup().clone(), snapshot.private_state.unwrap_or_default());
                if let Ok(mut fight) =
                    Fight::restore(setup, Extensions::default(), snapshot.world, &private_state)
                {
                    for _ in 0..20 {
                        black_box(fight.step(&[]));
                    }
                }
            }
            Item::Gap(gap) => assert!(gap.first <= gap.last),
        }
    }
    show(cursor.world());
    Ok(())
}

fn show(world: &World) {
    let view = StateView::new(world);
    black_box((serde_json::to_string(&view).is_ok(), view.to_string()));
    for actor in world.actors() {
        black_box(Explanation::of(world, actor).to_string());
    }
}
