//! A line for each event.

use std::io::{self, Write};

use super::Part;
use crate::describe::{Clock, EventView, Plain};
use crate::diagnose::scan::{Progress, ScanError, scan};
use crate::timeline::{Integrity, Item};

pub(super) fn write_json(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    each_event(part, progress, |view| {
        serde_json::to_writer(&mut *out, view)?;
        out.write_all(b"\n")
    })
}

pub(super) fn write_text(
    part: &Part<'_>,
    out: &mut impl Write,
    progress: &mut impl Progress,
) -> Result<Integrity, ScanError> {
    each_event(part, progress, |view| {
        writeln!(out, "{:>9}  {:<9} {view}", Clock(view.time()), Plain(view.kind()).to_string())
    })
}

fn each_event(
    part: &Part<'_>,
    progress: &mut impl Progress,
    mut write: impl FnMut(&EventView<'_>) -> io::Result<()>,
) -> Result<Integrity, ScanError> {
    let is_selected = |view: &EventView<'_>| part.actor.as_ref().is_none_or(|actor| view.concerns(actor));
    scan(part.timeline, part.ticks.clone(), progress, |item| {
        if let Item::Step(step) = item {
            EventView::all(step.events, step.world).filter(is_selected).try_for_each(|view| write(&view))?;
        }
        Ok(())
    })
}
