//! Fields that have parts, or more than one form.

use aggro_core::event::{Comparison, Leg, ThreatReason, Tip, Trigger};
use aggro_core::tree::NodeResults;
use aggro_core::{Amount, Milli, Position, Span, Targets, Value, World};
use rmp::Marker;

use super::field::{Field, Plain, Source, Subject, Text, unknown_word, unstorable};
use super::record::{RecordIn, RecordOut};
use super::{Put, Take};
use crate::format::error::Fault;
use crate::format::pack::{expected, out_of_range};

records! {
    Span { from: Plain, until: Plain }
    Leg { to: Plain, head_start: Plain, leaf: Plain, waypoint: Plain }
    Comparison { measure: Plain, held: Plain, challenger: Plain, mark: Plain }
    Tip { tick: Plain, actor: Source, trigger: Plain, amount: Plain, label: Plain }
}

/// Four masks for every 64 nodes, in one array.
impl Field<Plain> for NodeResults {
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        put.out.array(self.blocks().flatten().count());
        self.blocks().flatten().for_each(|&mask| put.out.u64(mask));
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

/// `[x, y, height]`, less the last position of the same actor. A height of 0 is left out.
impl Field<Plain> for Position {
    #[inline]
    fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
        let [last_x, last_y, last_height] =
            std::mem::replace(put.context.last_position(), *self).coordinates();
        let [x, y, height] = self.coordinates();
        let mut record = RecordOut::open(put);
        record.put::<Plain, _>(put, &(x - last_x))?;
        record.put::<Plain, _>(put, &(y - last_y))?;
        if height != last_height {
            record.put::<Plain, _>(put, &(height - last_height))?;
        }
        record.close(put);
        Ok(())
    }

    fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        let mut record = RecordIn::open(take)?;
        let (x, y) = (record.take::<Plain, _>(take)?, record.take::<Plain, _>(take)?);
        let height: Option<Milli> = record.take::<Plain, _>(take)?;
        record.close(take)?;
        let last = take.context.last_position();
        let [last_x, last_y, last_height] = last.coordinates();
        let position = Self::new(last_x + x, last_y + y, last_height + height.unwrap_or_default());
        *last = position.ok_or_else(out_of_range)?;
        Ok(*last)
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
        .ok_or_else(unknown_word)
    }
}
