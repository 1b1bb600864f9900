//! The survey and the findings of a whole recording.
//!
//! They are read a part at a time, so they fill in as the viewer runs and go on when a file grows.

use aggro_core::Tick;
use aggro_replayer::diagnose::{Checker, Finding, Limits};
use aggro_replayer::survey::{Survey, Surveyor};
use aggro_replayer::timeline::{Gap, Item, Timeline};

use crate::work::{Fault, Stop};

/// How many events make a part.
const PART: usize = 500_000;

/// What is known of a recording up to the tick `last`.
pub(crate) struct Part {
    pub(crate) last: Tick,
    pub(crate) survey: Survey,
    pub(crate) findings: Vec<Finding>,
    /// Those of this part only.
    pub(crate) gaps: Vec<Gap>,
    pub(crate) readers: Readers,
}

/// What the next part goes on with.
pub(crate) struct Readers(Surveyor, Checker);

/// Reads the part that starts at `from`.
pub(crate) fn read_part(
    timeline: &Timeline,
    from: Tick,
    readers: Option<Readers>,
    stop: &Stop,
) -> Result<Part, Fault> {
    let (mut gaps, mut events, mut last) = (Vec::new(), 0, timeline.last_tick());
    let mut cursor = timeline.cursor(from..)?;
    // Under a size cap, the start of a live file can overtake the survey.
    let Readers(mut surveyor, mut checker) =
        readers.filter(|_| from > timeline.first_tick()).unwrap_or_else(|| {
            Readers(Surveyor::new(cursor.world()), Checker::new(timeline, cursor.world(), &Limits::default()))
        });
    while let Some(item) = cursor.next()? {
        stop.check()?;
        surveyor.feed(&item)?;
        checker.feed(&item)?;
        match item {
            Item::Step(step) if events + step.events.len() >= PART => {
                last = step.tick;
                break;
            }
            Item::Step(step) => events += step.events.len(),
            Item::Gap(gap) => gaps.push(gap),
            Item::Keyframe(_) => {}
        }
    }
    let (survey, findings) = (surveyor.survey(last)?, checker.findings(last));
    Ok(Part { last, survey, findings, gaps, readers: Readers(surveyor, checker) })
}
