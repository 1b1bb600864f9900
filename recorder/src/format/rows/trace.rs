//! How one tick of a tree went, whoever's it was. A fight has few different ones, so each is stored
//! as `[tree, leaf, far, masks]` the first time, and then as its place among those.

use aggro_core::event::TreeTick;
use aggro_core::tree::{NodeId, NodeResults, TreeId};

use super::field::{Field, Plain};
use super::record::{RecordIn, RecordOut};
use super::{Put, Take};
use crate::format::error::Fault;
use crate::format::limits;
use crate::format::pack::{expected, out_of_range};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Trace {
    pub(super) tree: TreeId,
    pub(super) leaf: Option<NodeId>,
    pub(super) far: bool,
    pub(super) results: NodeResults,
}

records! {
    Trace { tree: Plain, leaf: Plain, far: Plain, results: Plain }
}

#[inline]
pub(super) fn put_trace(put: &mut Put<'_>, tick: &TreeTick) -> Result<(), Fault> {
    let trace = Trace { tree: tick.tree, leaf: tick.leaf, far: tick.far, results: tick.results.clone() };
    let traces = &mut put.context.traces;
    if let Some(place) = traces.get(&trace).copied() {
        return Field::<Plain>::put(&place, put);
    }
    if traces.len() < limits::INTERNED {
        traces.insert(trace.clone(), traces.len() as u32);
    }
    trace.put(put)
}

/// Reads the next field of `record`.
#[inline]
pub(super) fn take_trace<'t>(take: &'t mut Take<'_, '_>, record: &mut RecordIn) -> Result<&'t Trace, Fault> {
    record.left = record.left.checked_sub(1).ok_or_else(|| expected("a trace"))?;
    if take.values.at_array() {
        return take_new_trace(take);
    }
    let place = Some(take.values.narrow::<usize>()?).filter(|&place| place < limits::INTERNED);
    place.and_then(|place| take.context.traces.get(place)).ok_or_else(out_of_range)
}

/// One that finds the table full is kept after it, until the next.
#[cold]
fn take_new_trace<'t>(take: &'t mut Take<'_, '_>) -> Result<&'t Trace, Fault> {
    let trace = Trace::take(take)?;
    let traces = &mut take.context.traces;
    traces.truncate(limits::INTERNED);
    traces.push(trace);
    Ok(&traces[traces.len() - 1])
}
