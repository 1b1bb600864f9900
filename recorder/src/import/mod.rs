//! Makes a recording from the JSON Lines **trace** of a game that runs its own AI.
//!
//! A trace streams through four stages: `lines` parses it, `order` sorts it within a window, `time`
//! puts it on ticks, and `fold` turns each line into events. `importer` drives them, and keeps the
//! lines themselves beside the events, as the recording's `transcript`.
//!
//! - The recording shows what the game did, faults included. No rule of ours chooses a target, and
//!   no cause is inferred from a rule that the game did not declare.
//! - What a line leaves out stays unknown, or is marked as inferred.
//! - What aggro has no word for is kept as it was written.
//! - A bad line changes nothing, so skipping it is the same as deleting it.
//!
//! ```
//! use aggro_recorder::format::Memory;
//! use aggro_recorder::import::{Options, import};
//!
//! let trace = r#"
//!     {"time": 0.5, "kind": "damage", "source": "Tank", "target": "Guard", "amount": 40}
//!     {"time": 0.5, "kind": "switch", "owner": "Guard", "to": "Tank"}
//! "#;
//! let recording = Memory::default();
//! let summary = import(trace.as_bytes(), recording.output(), &Options::default())?;
//! assert_eq!((summary.lines, summary.actors), (2, 2));
//! # Ok::<(), aggro_recorder::import::ImportError>(())
//! ```

mod fields;
mod fold;
mod importer;
mod json;
#[doc(hidden)]
pub mod limits;
mod lines;
mod live;
mod mapping;
mod order;
mod outcome;
mod page;
mod time;
mod transcript;
mod units;
mod values;

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::mpsc;
use std::thread;

use aggro_core::Rules;

use self::importer::Importer;
use self::lines::{Batch, Lines};
#[doc(hidden)]
pub use self::live::import_live;
pub use self::mapping::{Mapping, ParseMappingError};
pub use self::outcome::{BadLine, ImportError, Summary};
pub use self::time::{ParseTimeError, TraceTime};
#[doc(hidden)]
pub use self::transcript::{LoggedLine, Transcript, is_decision};
use self::units::Units;
pub use self::units::{LengthUnit, ParseUnitError, TimeUnit};
use crate::format::{Header, Memory, Output};
use crate::source::Overrides;

/// How many batches of parsed lines may wait for the importer.
const BATCHES_WAITING: usize = 4;

/// The tags under which a header keeps how its trace was read.
const START_TAG: &str = "trace_start";
const TIME_UNIT_TAG: &str = "trace_time_unit";
const LENGTH_UNIT_TAG: &str = "trace_length_unit";

/// How to import a trace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The fight's title.
    pub name: String,
    /// The rules that the game declares, which win over its `rules` lines, and the tick rate.
    pub overrides: Overrides,
    /// The trace's time that becomes 0. With none, a trace that starts within its first minute
    /// keeps its clock, and any other starts at its first line.
    pub start: Option<TraceTime>,
    /// What to do with a line that cannot be read.
    pub on_bad_line: OnBadLine,
    /// The unit of its times and durations. With none they are seconds, and a warning says if that looks wrong.
    pub time_unit: Option<TimeUnit>,
    /// The unit of its positions and distances. With none they are metres.
    pub length_unit: Option<LengthUnit>,
    /// Text that marks the trace's lines in a log that has other lines too, which are passed over.
    pub prefix: Option<String>,
    /// Where its lines have the fields that they call by other names.
    pub mappings: Vec<Mapping>,
    /// Notes for the recording's header.
    pub tags: BTreeMap<String, String>,
    /// The rules that the overrides change, if not the default ones.
    rules: Option<Rules>,
}

impl Options {
    /// The options that put more lines like those of a recording's [`Transcript`] on its clock, in its
    /// units and under the rules that were given to its import.
    #[doc(hidden)]
    pub fn like(header: &Header) -> Self {
        let tag = |key| header.tags.get(key);
        Self {
            name: header.setup.name.clone(),
            start: Some(tag(START_TAG).and_then(|start| start.parse().ok()).unwrap_or_default()),
            time_unit: tag(TIME_UNIT_TAG).and_then(|unit| unit.parse().ok()),
            length_unit: tag(LENGTH_UNIT_TAG).and_then(|unit| unit.parse().ok()),
            tags: header.tags.clone(),
            rules: Some(header.setup.rules.clone()),
            ..Self::default()
        }
    }

    fn units(&self) -> Units {
        Units { time: self.time_unit, length: self.length_unit }
    }
}

/// What to do with a line that cannot be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnBadLine {
    /// Fail, and list such lines.
    #[default]
    Refuse,
    /// Leave it out, and count it.
    Skip,
}

/// Reads `trace` to its end, and writes its recording. After an error `output` is not closed.
pub fn import(trace: impl Read, output: Output, options: &Options) -> Result<Summary, ImportError> {
    let mut lines = Lines::new(trace, options);
    // Parsing is a third of the work. It stays on this thread, because `trace` may not be `Send`.
    let importer = thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel::<Batch>(BATCHES_WAITING);
        let fold = move || {
            let mut importer = Importer::new(output, options);
            let mut lines = batches.into_iter().flat_map(Batch::into_lines);
            lines.try_for_each(|line| importer.push(line)).map(|()| importer)
        };
        let folding = thread::Builder::new().name("aggro importer".to_owned()).spawn_scoped(scope, fold)?;
        let read = lines.send_batches(sender);
        let importer = folding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        read.map(|()| importer).map_err(ImportError::from)
    })?;
    importer.finish(lines.warnings())
}

/// The recording of a trace, with the default options.
pub fn import_in_memory(trace: &str) -> Result<Vec<u8>, ImportError> {
    let memory = Memory::default();
    import(trace.as_bytes(), memory.output(), &Options::default())?;
    Ok(memory.bytes())
}
