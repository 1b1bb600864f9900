//! The body of a steps frame: one array for each tick on which something happened.
//!
//! A step is `[skipped, hash, intents, rows, logged?]`, and a row is `[tag, field, …]`. A row leaves out what a
//! reader can work out, so both sides fold a [`World`] and keep a [`Context`] as they go.

#[macro_use]
mod record;

mod compound;
mod field;
mod table;
mod trace;

use aggro_core::{Event, Milli, Name, Position, Tick, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::table::kinds;
use self::table::{Row, put_row, take_row};
use self::trace::Trace;
use super::error::Fault;
use super::limits;
use super::pack::{Packer, Unpacker, expected, out_of_range};

/// A kind of row, as the header names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RowKind {
    pub(super) tag: u32,
    pub(super) name: String,
    fields: Vec<String>,
}

/// What rows are stored relative to. It starts afresh after every keyframe.
#[derive(Debug, Default)]
struct Context<Names, Traces> {
    /// The slots last stored as a subject and as a source.
    slots: [i64; 2],
    /// The slot last stored in either role.
    last_slot: usize,
    /// For each slot, the last position that was stored after it.
    positions: Vec<Position>,
    /// Threat for each point of damage, in the last row that gave it.
    threat_factor: Milli,
    /// Whether the last actor spec that was read had a key that this build does not know.
    has_unknown_key: bool,
    names: Names,
    traces: Traces,
}

impl<Names, Traces> Context<Names, Traces> {
    /// What the next position is stored relative to, and then replaces.
    fn last_position(&mut self) -> &mut Position {
        if self.positions.len() <= self.last_slot {
            self.positions.resize(self.last_slot + 1, Position::default());
        }
        &mut self.positions[self.last_slot]
    }
}

type PutContext = Context<FxHashMap<Name, u32>, FxHashMap<Trace, u32>>;
type TakeContext = Context<Vec<Name>, Vec<Trace>>;

/// Where a row's fields go.
struct Put<'a> {
    out: &'a mut Packer,
    context: &'a mut PutContext,
    /// Before the row's event.
    world: &'a World,
}

/// Where a row's fields come from.
struct Take<'a, 'b> {
    values: &'a mut Unpacker<'b>,
    context: &'a mut TakeContext,
    /// Before the row's event.
    world: &'a World,
}

/// What a step holds beside its rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepHead<'a> {
    /// The ticks with no step between this and the last, or the frame's start.
    pub(super) skipped: u32,
    /// The state hash, if it has changed.
    pub(super) hash: Option<u64>,
    /// How many of the rows come before intents are carried out.
    pub(super) decided: usize,
    /// The lines of a trace that are stored with it.
    pub(super) logged: &'a [u8],
}

/// Turns events into rows.
#[derive(Debug, Default)]
pub(super) struct Encoder(PutContext);

impl Encoder {
    /// Starts afresh, as a reader does at a keyframe.
    pub(super) fn reset(&mut self) {
        self.0 = Context::default();
    }

    /// Writes a step, and applies its events to `world`, which is at the start of their tick.
    pub(super) fn step(
        &mut self,
        out: &mut Packer,
        head: StepHead<'_>,
        events: &mut [Event],
        world: &mut World,
    ) -> Result<(), Fault> {
        check_count(events.len())?;
        out.array(4 + usize::from(!head.logged.is_empty()));
        out.int(head.skipped.into());
        match head.hash {
            Some(hash) => out.u64(hash),
            None => out.nil(),
        }
        out.int(events.len().saturating_sub(head.decided) as i64);
        out.array(events.len());
        let mut previous = None;
        for event in events {
            put_row(&mut Put { out, context: &mut self.0, world }, event, previous)?;
            world.apply(event).map_err(Fault::new)?;
            previous = Some(&*event);
        }
        if !head.logged.is_empty() {
            out.bin(head.logged);
        }
        Ok(())
    }
}

/// Turns rows into events, and holds those of the last step.
#[derive(Debug, Default)]
pub(super) struct Decoder {
    context: TakeContext,
    pub(super) events: Vec<Event>,
    pub(super) decided: usize,
    pub(super) hash: Option<u64>,
    pub(super) logged: Vec<u8>,
    /// The tag of the step's first command that this build cannot read in full.
    pub(super) unknown_command: Option<u32>,
}

impl Decoder {
    /// Starts afresh, at a keyframe.
    pub(super) fn reset(&mut self) {
        self.context = Context::default();
    }

    /// The tick of the step at the start of `values`, given the first that it could be.
    pub(super) fn tick_of(mut values: Unpacker<'_>, earliest: Tick) -> Result<Tick, Fault> {
        values.array()?;
        earliest.0.checked_add(values.narrow()?).map(Tick).ok_or_else(out_of_range)
    }

    /// Reads a step, and applies its events to `world`, which is at the start of their tick.
    ///
    /// `watch` sees the world before intents are carried out.
    pub(super) fn step(
        &mut self,
        values: &mut Unpacker<'_>,
        world: &mut World,
        watch: impl FnOnce(&World),
    ) -> Result<(), Fault> {
        let extra_fields = values.array()?.checked_sub(4).ok_or_else(|| expected("a step of four fields"))?;
        values.skip(1)?;
        if !values.nil() {
            self.hash = Some(values.u64()?);
        }
        let intents: usize = values.narrow()?;
        let rows = values.array()?;
        check_count(rows)?;

        Event::clear_all(&mut self.events);
        self.unknown_command = None;
        self.rows(rows.checked_sub(intents).ok_or_else(out_of_range)?, values, world)?;
        self.decided = self.events.len();
        watch(world);
        self.rows(intents, values, world)?;
        self.logged.clear();
        if extra_fields > 0 {
            let mut logged = *values;
            self.logged.extend_from_slice(logged.bin().unwrap_or_default());
        }
        values.skip(extra_fields)
    }

    fn rows(&mut self, count: usize, values: &mut Unpacker<'_>, world: &mut World) -> Result<(), Fault> {
        for _ in 0..count {
            match take_row(&mut Take { values, context: &mut self.context, world }, &mut self.events)? {
                Row::Added => {
                    if let Some(event) = self.events.last_mut() {
                        world.apply(event).map_err(Fault::new)?;
                    }
                }
                Row::UnknownEvent => {}
                Row::UnknownCommand(tag) => self.unknown_command = self.unknown_command.or(Some(tag)),
            }
        }
        Ok(())
    }
}

pub(super) fn check_count(events: usize) -> Result<(), Fault> {
    if events > limits::EVENTS_PER_TICK {
        return Err(Fault::new(format_args!("a tick has more than {} events", limits::EVENTS_PER_TICK)));
    }
    Ok(())
}
