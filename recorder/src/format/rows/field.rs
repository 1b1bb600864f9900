//! How each type of field is stored, with its writing and its reading side by side.

use std::fmt::Debug;
use std::sync::Arc;

use aggro_core::event::{Cause, Comparison, Leg, LifeChange, Refusal, State, ThreatReason, Tip, Trigger};
use aggro_core::tree::{NodeId, NodeResults, Status, Tree, TreeId};
use aggro_core::{
    ActorId, ActorSpec, Amount, BattleTick, Flow, Measure, Milli, Name, Position, Seconds, Span, Targets,
    Tick, Value, World,
};
use rmp::Marker;

use super::record::{RecordIn, RecordOut};
use super::{Put, Take, Trace};
use crate::format::error::Fault;
use crate::format::limits;
use crate::format::pack::{expected, out_of_range};

/// A value that is stored in the way that `As` names.
pub(super) trait Field<As>: Sized {
    /// Whether it can be nil.
    const OPTIONAL: bool = false;

    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault>;

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault>;

    /// Its value when the record ends before it.
    fn absent() -> Result<Self, Fault> {
        Err(expected("another field"))
    }
}

/// In the one way that its type has.
pub(super) enum Plain {}
/// As a string every time, because it seldom repeats.
pub(super) enum Text {}
/// As a slot, less the last slot that was stored in the same role.
pub(super) enum Role<const INDEX: usize> {}
/// Whom a row is about.
pub(super) type Subject = Role<0>;
/// Who caused it.
pub(super) type Source = Role<1>;

#[cold]
pub(super) fn unstorable(value: &impl Debug) -> Fault {
    Fault::new(format_args!("the format has no form for {value:?}"))
}

impl<As, T: Field<As>> Field<As> for Option<T> {
    const OPTIONAL: bool = true;

    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        match self {
            Some(value) => value.put(put)?,
            None => put.out.nil(),
        }
        Ok(())
    }

    #[inline]
    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if take.values.nil() { Ok(None) } else { T::take(take).map(Some) }
    }

    #[inline]
    fn absent() -> Result<Self, Fault> {
        Ok(None)
    }
}

/// Implements [`Field`] from a statement that writes and an expression that reads.
macro_rules! fields {
    ($($type:ty as $as:ty: |$value:ident, $put:ident| $write:expr, |$take:ident| $read:expr;)+) => {$(
        impl Field<$as> for $type {
            #[inline]
            fn put(&self, $put: &mut Put<'_>) -> Result<(), Fault> {
                let $value = self;
                $write;
                Ok(())
            }

            #[inline]
            fn take($take: &mut Take<'_, '_>) -> Result<Self, Fault> {
                $read
            }
        }
    )+};
}

fields! {
    bool as Plain: |value, put| put.out.bool(*value), |take| take.values.bool();
    i64 as Plain: |value, put| put.out.int(*value), |take| take.values.int();
    u32 as Plain: |value, put| put.out.int((*value).into()), |take| take.values.narrow();
    NodeId as Plain: |id, put| put.out.int(id.0.into()), |take| take.values.narrow().map(Self);
    TreeId as Plain: |id, put| put.out.int(id.0.into()), |take| take.values.narrow().map(Self);
    Milli as Plain: |number, put| put.out.int(number.thousandths()), |take| take.values.int().map(Self::from_thousandths);
    Seconds as Plain: |time, put| put.out.u64(time.nanos()), |take| take.values.u64().map(Self::from_nanos);
    Name as Text: |name, put| put.out.str(name), |take| take.values.str().map(Self::from);
    Arc<Tree> as Plain: |tree, put| put.out.named(tree)?, |take| take.values.named();
    Arc<ActorSpec> as Plain: |spec, put| put.out.named(spec)?, |take| take.values.named();
    Tick as Plain:
        |tick, put| put.out.int(i64::from(tick.0) - i64::from(put.world.tick().0)),
        |take| offset(take.world.tick().0, take.values.int()?).map(Self);
    BattleTick as Plain:
        |tick, put| put.out.int(i64::from(tick.0) - i64::from(put.world.battle_tick().0)),
        |take| offset(take.world.battle_tick().0, take.values.int()?).map(Self);
}

#[inline]
fn offset(now: u32, by: i64) -> Result<u32, Fault> {
    by.saturating_add(now.into()).try_into().map_err(|_| out_of_range())
}

/// Stores keywords as their codes.
macro_rules! keywords {
    ($($type:ident),+) => {
        fields! {$(
            $type as Plain:
                |word, put| put.out.int(word.code().into()),
                |take| Self::from_code(take.values.narrow()?).ok_or_else(out_of_range);
        )+}
    };
}

keywords!(Cause, Flow, LifeChange, Measure, Refusal, State, Status, ThreatReason);

records! {
    Span { from: Plain, until: Plain }
    Leg { to: Plain, head_start: Plain, leaf: Plain, waypoint: Plain }
    Comparison { measure: Plain, held: Plain, challenger: Plain, mark: Plain }
    Tip { tick: Plain, actor: Source, trigger: Plain, amount: Plain, label: Plain }
}

impl<const INDEX: usize> Field<Role<INDEX>> for ActorId {
    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let slot = self.index() as i64;
        put.out.int(slot - std::mem::replace(&mut put.context.slots[INDEX], slot));
        Ok(())
    }

    #[inline]
    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let slot = take.values.int()?.saturating_add(take.context.slots[INDEX]);
        take.context.slots[INDEX] = slot;
        slot.try_into().ok().and_then(Self::from_index).ok_or_else(out_of_range)
    }
}

/// An actor's name: as its slot if the world has one of that name, or else as a string.
impl<const INDEX: usize> Field<Role<INDEX>> for Name {
    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        match put.world.id_of(self) {
            Some(id) => Field::<Role<INDEX>>::put(&id, put),
            None => Field::<Text>::put(self, put),
        }
    }

    #[inline]
    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if take.values.at_str() {
            return Field::<Text>::take(take);
        }
        let id: ActorId = Field::<Role<INDEX>>::take(take)?;
        take.world.actors().get(id.index()).map(|actor| actor.name().clone()).ok_or_else(out_of_range)
    }
}

/// A string the first time, and then its place among those.
impl Field<Plain> for Name {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let names = &mut put.context.names;
        if let Some(place) = names.get(self) {
            return Field::<Plain>::put(&{ *place }, put);
        }
        if names.len() < limits::INTERNED {
            names.insert(self.clone(), names.len() as u32);
        }
        Field::<Text>::put(self, put)
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if !take.values.at_str() {
            return take.context.names.get(take.values.narrow::<usize>()?).cloned().ok_or_else(out_of_range);
        }
        let name: Self = Field::<Text>::take(take)?;
        if take.context.names.len() < limits::INTERNED {
            take.context.names.push(name.clone());
        }
        Ok(name)
    }
}

/// `[tree, leaf, far, masks]` the first time, and then its place among those.
impl Field<Plain> for Trace {
    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let traces = &mut put.context.traces;
        if let Some(&place) = traces.get(self) {
            return Field::<Plain>::put(&place, put);
        }
        if traces.len() < limits::INTERNED {
            traces.insert(self.clone(), traces.len() as u32);
        }
        let mut record = RecordOut::open(put);
        record.put::<Plain, _>(put, &self.tree)?;
        record.put::<Plain, _>(put, &self.leaf)?;
        record.put::<Plain, _>(put, &self.far)?;
        record.put::<Plain, _>(put, &self.results)?;
        record.close(put);
        Ok(())
    }

    #[inline]
    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if !take.values.at_array() {
            return take.context.traces.get(take.values.narrow::<usize>()?).cloned().ok_or_else(out_of_range);
        }
        let mut record = RecordIn::open(take)?;
        let trace = Self {
            tree: record.take::<Plain, _>(take)?,
            leaf: record.take::<Plain, _>(take)?,
            far: record.take::<Plain, _>(take)?,
            results: record.take::<Plain, _>(take)?,
        };
        record.close(take)?;
        if take.context.traces.len() < limits::INTERNED {
            take.context.traces.push(trace.clone());
        }
        Ok(trace)
    }
}

/// Four masks for every 64 nodes, in one array.
impl Field<Plain> for NodeResults {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let masks = self.blocks().as_flattened();
        put.out.array(masks.len());
        masks.iter().for_each(|&mask| put.out.u64(mask));
        Ok(())
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let masks = take.values.array()?;
        if !masks.is_multiple_of(4) || masks / 4 * 64 > 1 << u16::BITS {
            return Err(expected("four masks for every 64 nodes"));
        }
        let mut mask = || take.values.u64();
        let blocks: Result<Vec<_>, Fault> =
            (0..masks / 4).map(|_| Ok([mask()?, mask()?, mask()?, mask()?])).collect();
        blocks.map(Self::from_blocks)
    }
}

/// `[x, y]`, or `[x, y, height]` off the ground.
impl Field<Plain> for Position {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let [x, y, height] = self.coordinates();
        let mut record = RecordOut::open(put);
        for coordinate in [Some(x), Some(y), (height != Milli::ZERO).then_some(height)] {
            record.put::<Plain, _>(put, &coordinate)?;
        }
        record.close(put);
        Ok(())
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let mut record = RecordIn::open(take)?;
        let (x, y) = (record.take::<Plain, _>(take)?, record.take::<Plain, _>(take)?);
        let height: Option<Milli> = record.take::<Plain, _>(take)?;
        record.close(take)?;
        Self::new(x, y, height.unwrap_or_default()).ok_or_else(out_of_range)
    }
}

/// A number, or `[low, high]` if they differ.
impl Field<Plain> for Amount {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        if self.low != self.high {
            put.out.array(2);
            put.out.int(self.low);
        }
        put.out.int(self.high);
        Ok(())
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if !take.values.at_array() {
            return take.values.int().map(Self::exactly);
        }
        let mut record = RecordIn::open(take)?;
        let amount = Self { low: record.take::<Plain, _>(take)?, high: record.take::<Plain, _>(take)? };
        record.close(take).map(|()| amount)
    }
}

/// Nil, one name, an array of names, or `{"radius": r}`.
impl Field<Subject> for Targets {
    const OPTIONAL: bool = true;

    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        match self {
            Self::None => put.out.nil(),
            Self::One(_) => {}
            Self::Many(names) if names.len() <= World::MAX_ACTORS => put.out.array(names.len()),
            Self::Radius(radius) => {
                put.out.bytes().push(Marker::FixMap(1).to_u8());
                put.out.str("radius");
                put.out.int(radius.thousandths());
            }
            Self::Many(_) => return Err(too_many_targets()),
            _ => return Err(unstorable(self)),
        }
        self.names().iter().try_for_each(|name| Field::<Subject>::put(name, put))
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        if take.values.nil() {
            Ok(Self::None)
        } else if take.values.at_array() {
            let count = take.values.array()?;
            if count > World::MAX_ACTORS {
                return Err(too_many_targets());
            }
            let mut names = Vec::with_capacity(count);
            for _ in 0..count {
                names.push(Field::<Subject>::take(take)?);
            }
            Ok(Self::Many(names.into()))
        } else if take.values.peek()? == Marker::FixMap(1) {
            take.values.0 = &take.values.0[1..];
            if take.values.str()? != "radius" {
                return Err(expected("a radius"));
            }
            Field::<Plain>::take(take).map(Self::Radius)
        } else {
            Field::<Subject>::take(take).map(Self::One)
        }
    }

    fn absent() -> Result<Self, Fault> {
        Ok(Self::None)
    }
}

fn too_many_targets() -> Fault {
    Fault::new(format_args!("a command names more than {} targets", World::MAX_ACTORS))
}

/// A boolean, a number in thousandths, or a string.
impl Field<Plain> for Value {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        match self {
            Self::Bool(value) => Field::<Plain>::put(value, put),
            Self::Number(number) => Field::<Plain>::put(number, put),
            Self::Text(text) => Field::<Text>::put(text, put),
            _ => Err(unstorable(self)),
        }
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        match take.values.peek()? {
            Marker::True | Marker::False => Field::<Plain>::take(take).map(Self::Bool),
            _ if take.values.at_str() => Field::<Text>::take(take).map(Self::Text),
            _ => Field::<Plain>::take(take).map(Self::Number),
        }
    }
}

/// The triggers that are no change of threat, stored as -1, -2 and so on.
const OTHER_TRIGGERS: [Trigger; 4] = [Trigger::Hid, Trigger::Revealed, Trigger::Moved, Trigger::Hp];

impl Field<Plain> for Trigger {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        if let Self::Threat(reason) = self {
            return Field::<Plain>::put(reason, put);
        }
        let place = OTHER_TRIGGERS.iter().position(|other| other == self).ok_or_else(|| unstorable(self))?;
        put.out.int(!(place as i64));
        Ok(())
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let code: i8 = take.values.narrow()?;
        match u8::try_from(code) {
            Ok(code) => ThreatReason::from_code(code).map(Self::Threat),
            Err(_) => OTHER_TRIGGERS.get(!code as usize).copied(),
        }
        .ok_or_else(out_of_range)
    }
}
