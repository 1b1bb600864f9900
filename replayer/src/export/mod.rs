//! A recording in forms that other programs read. Each streams, and keeps users' names as text.
//!
//! ```
//! use aggro_recorder::{session::record_in_memory, source::Scenario};
//! use aggro_replayer::diagnose::Selection;
//! use aggro_replayer::export::{Format, export};
//! use aggro_replayer::timeline::Timeline;
//!
//! let scenario = Scenario::parse(r#"
//!     duration = 1
//!     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
//!     commands = [{ at = 0, actor = "Tank", do = "damage", target = "Guard", amount = 40 }]
//! "#)?;
//! let timeline = Timeline::from_bytes(record_in_memory(&scenario)?)?;
//!
//! let mut csv = Vec::new();
//! export(&timeline, Format::Csv { every: "1".parse()? }, &Selection::default(), &mut csv, ())?;
//! assert!(csv.ends_with(b"0,Guard,Tank,40,true\n1,Guard,Tank,36,true\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chart;
mod curve;
mod events;
mod markup;
mod plot;
mod report;
mod scenario;

use std::io::Write;
use std::ops::RangeInclusive;

use aggro_core::{Name, Seconds, Tick};

#[doc(hidden)]
pub use self::report::Report;
use crate::diagnose::{Progress, ScanError, Selection};
use crate::timeline::{Integrity, Timeline};

/// What to export a recording as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A JSON object for each event, one a line.
    Jsonl,
    /// A line of text for each event.
    Text,
    /// The threat curve, under the header `time,owner,source,threat,is_target`.
    Csv {
        /// The time between samples. Less than a tick counts as a tick.
        every: Seconds,
    },
    /// A chart of threat, targets and switches.
    Svg,
    /// A scenario that records to the same events. It is always of every actor, from the start.
    Scenario,
    /// A report in one file that needs no network: the summary, and charts that explain any moment.
    Html,
}

/// Writes what survives of the selection to `out`, and returns the integrity of what it read.
///
/// Give it a buffered `out`, and flush that afterwards.
pub fn export(
    timeline: &Timeline,
    format: Format,
    selection: &Selection,
    mut out: impl Write,
    mut progress: impl Progress,
) -> Result<Integrity, ScanError> {
    let part = Part { timeline, ticks: selection.ticks_of(timeline)?, actor: selection.actor_of(timeline)? };
    let (out, progress) = (&mut out, &mut progress);
    match format {
        Format::Jsonl => events::write_json(&part, out, progress),
        Format::Text => events::write_text(&part, out, progress),
        Format::Csv { every } => curve::write(&part, every, out, progress),
        Format::Svg => chart::write(&part, out, progress),
        Format::Html => report::write(&part, out, progress),
        Format::Scenario => scenario::write(&part, out, progress),
    }
}

/// A [`Selection`], found in its recording.
struct Part<'a> {
    timeline: &'a Timeline,
    ticks: RangeInclusive<Tick>,
    actor: Option<Name>,
}
