//! Makes a recording from the JSON Lines **trace** of a game that runs its own AI.
//!
//! A trace streams through four stages: `lines` parses it, `order` sorts it within a window, `time`
//! puts it on ticks, and `fold` turns each line into events.
//!
//! - The recording shows what the game did, faults included. No rule of ours chooses a target.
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
#[doc(hidden)]
pub mod limits;
mod lines;
mod order;
mod outcome;
mod time;
mod values;

use std::io::Read;

use aggro_core::{Authority, Setup, TickRate};

use self::fields::Fields;
use self::fold::Fold;
use self::lines::{Line, Lines};
use self::order::InOrder;
use self::outcome::Rejects;
pub use self::outcome::{BadLine, ImportError, Summary};
use self::time::Clock;
pub use self::time::{ParseTimeError, TraceTime};
use crate::format::{self, Header, Memory, Output, Writer};
use crate::source::Overrides;

/// How to import a trace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The fight's title.
    pub name: String,
    /// The game's own threat settings, against which it is checked, and the tick rate.
    pub overrides: Overrides,
    /// The trace's time that becomes 0. With none, a trace that starts within its first minute
    /// keeps its clock, and any other starts at its first line.
    pub start: Option<TraceTime>,
    /// What to do with a line that cannot be read.
    pub on_bad_line: OnBadLine,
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
    let mut rejects = Rejects::new(options.on_bad_line);
    let mut lines = InOrder::new(Lines::new(trace));
    let opening = lines.opening(&mut rejects)?;
    let Some(first) = opening.first() else { return Err(rejects.into_error()) };

    let own_rate = time::own_tick_rate(&opening);
    let (setup, mut warnings) = setup(options, own_rate)?;
    let start = options.start.or_else(|| first.time.as_start().filter(|_| own_rate.is_none()));
    let clock = Clock { start: start.unwrap_or_default(), rate: setup.rules.tick_rate };

    let mut fold = Fold::new(setup.rules.clone());
    let header = Header::new(setup);
    let mut format = format::Options::default();
    format.tags.extend(start.map(|start| ("trace_start".to_owned(), start.to_string())));
    let mut writer = Writer::new(output, header, &format)?;

    let mut opening = opening.into_iter();
    let mut taken = 0;
    while let Some(line) = opening.next().map_or_else(|| lines.next(&mut rejects), |line| Ok(Some(line)))? {
        match take(&line, clock, &mut fold, &mut writer)? {
            Ok(()) => taken += 1,
            Err(message) => rejects.add(line.number, message)?,
        }
    }
    if taken == 0 || rejects.are_fatal() {
        return Err(rejects.into_error());
    }
    writer.write(fold.end_tick(), None)?;
    writer.finish()?;

    warnings.extend(lines.into_lines().warnings().chain(fold.warnings()));
    let (skipped_lines, first_skipped) = rejects.into_skipped();
    let duration = clock.rate.time_of(fold.tick());
    let actors = fold.actors_seen();
    Ok(Summary {
        lines: taken,
        actors,
        duration,
        tick_rate: clock.rate,
        start,
        skipped_lines,
        first_skipped,
        warnings,
    })
}

/// The recording of a trace, with the default options.
pub fn import_in_memory(trace: &str) -> Result<Vec<u8>, ImportError> {
    let memory = Memory::default();
    import(trace.as_bytes(), memory.output(), &Options::default())?;
    Ok(memory.bytes())
}

/// The inner error is the line's own fault, after which the import can go on.
fn take(
    line: &Line,
    clock: Clock,
    fold: &mut Fold,
    writer: &mut Writer,
) -> Result<fields::Read<()>, ImportError> {
    let (fields, tick) = match (Fields::parse(&line.text), clock.tick_at(line.time)) {
        (Ok(fields), Ok(tick)) => (fields, tick),
        (Err(message), _) | (_, Err(message)) => return Ok(Err(message)),
    };
    if tick > fold.tick() {
        writer.write(fold.end_tick(), None)?;
        fold.begin_tick(tick);
    }
    Ok(fold.take(&line.kind, &fields))
}

/// The setup of the recording, and any warnings about the overrides.
fn setup(options: &Options, own_rate: Option<TickRate>) -> Result<(Setup, Vec<String>), ImportError> {
    let mut changed = Setup::default();
    changed.name.clone_from(&options.name);
    changed.rules.tick_rate = own_rate.unwrap_or(TickRate::MAX);
    let mut warnings: Vec<_> =
        options.overrides.apply(&mut changed)?.iter().map(ToString::to_string).collect();
    if !changed.actors.is_empty() {
        warnings.push("the actors among the settings are not used; a trace brings its own".to_owned());
    }
    let mut setup = Setup::default();
    (setup.name, setup.rules) = (changed.name, changed.rules);
    setup.rules.authority = Authority::Trace;
    Ok((setup, warnings))
}
