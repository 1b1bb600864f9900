//! How each type of field is stored, with its writing and its reading side by side.

use std::fmt::Debug;
use std::sync::Arc;

use aggro_core::event::{AuraEnd, Cause, Gain, LifeChange, Picked, Refusal, State, ThreatReason};
use aggro_core::tree::{NodeId, Status, Tree, TreeId};
use aggro_core::{ActorId, ActorSpec, Aura, BattleTick, Declared, Flow, Measure, Milli, Name, Seconds, Tick};

use super::{Put, Take};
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
/// As a slot in full, which leaves the context alone.
pub(super) enum Slot {}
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

#[cold]
pub(super) fn unknown_word() -> Fault {
    Fault::new("a word is out of range; a newer aggro may know it")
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
    ActorId as Slot:
        |id, put| put.out.int(id.index() as i64),
        |take| Self::from_index(take.values.narrow()?).ok_or_else(out_of_range);
    Arc<aggro_core::Actor> as Plain: |actor, put| put.out.named(actor)?, |take| take.values.named();
    Arc<Aura> as Plain: |aura, put| put.out.named(aura)?, |take| take.values.named();
    Arc<Declared> as Plain: |rules, put| put.out.named(rules)?, |take| take.values.named();
    Arc<[(Name, Milli)]> as Plain: |scores, put| put.out.named(scores)?, |take| take.values.named();
    Arc<Gain> as Plain: |gain, put| put.out.named(gain)?, |take| take.values.named();
    Arc<Picked> as Plain: |picked, put| put.out.named(picked)?, |take| take.values.named();
    Arc<Tree> as Plain: |tree, put| put.out.named(tree)?, |take| take.values.named();
    Arc<ActorSpec> as Plain: |spec, put| put.out.named(spec)?, |take| {
        let (spec, unknown_keys) = take.values.named_with_unknown_keys()?;
        take.context.has_unknown_key = !unknown_keys.is_empty();
        Ok(spec)
    };
    Arc<aggro_core::Setup> as Plain: |setup, put| put.out.named(setup)?, |take| {
        let (setup, unknown_keys) = take.values.named_with_unknown_keys()?;
        take.context.has_unknown_key = !unknown_keys.is_empty();
        Ok(setup)
    };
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
                |take| Self::from_code(take.values.narrow()?).ok_or_else(unknown_word);
        )+}
    };
}

keywords!(AuraEnd, Cause, Flow, LifeChange, Measure, Refusal, State, Status, ThreatReason);

impl<const INDEX: usize> Field<Role<INDEX>> for ActorId {
    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        put.context.last_slot = self.index();
        let slot = self.index() as i64;
        put.out.int(slot - std::mem::replace(&mut put.context.slots[INDEX], slot));
        Ok(())
    }

    #[inline]
    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let slot = take.values.int()?.saturating_add(take.context.slots[INDEX]);
        let id = slot.try_into().ok().and_then(Self::from_index).ok_or_else(out_of_range)?;
        (take.context.slots[INDEX], take.context.last_slot) = (slot, id.index());
        Ok(id)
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
        if let Some(&place) = names.get(self) {
            return Field::<Plain>::put(&place, put);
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
