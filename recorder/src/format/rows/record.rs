//! A record is an array of fields. Nils at its end are left out, and a reader passes over extra ones.

use super::field::Field;
use super::{Put, Take};
use crate::format::error::Fault;
use crate::format::pack::{NIL, SHORT_ARRAY};

/// A record that is being written. It has at most 15 fields.
pub(super) struct RecordOut {
    start: usize,
    fields: u8,
    /// The number of fields, and the length of the output, after the last field that is not nil.
    kept: (u8, usize),
}

impl RecordOut {
    #[inline]
    pub(super) fn open(put: &mut Put<'_>) -> Self {
        let start = put.out.bytes().len();
        put.out.bytes().push(SHORT_ARRAY);
        Self { start, fields: 0, kept: (0, start + 1) }
    }

    /// A row: a record whose first field is its tag.
    #[inline]
    pub(super) fn tagged(put: &mut Put<'_>, tag: u8) -> Self {
        let start = put.out.bytes().len();
        put.out.bytes().extend_from_slice(&[SHORT_ARRAY, tag]);
        Self { start, fields: 1, kept: (1, start + 2) }
    }

    #[inline]
    pub(super) fn put<As, T: Field<As>>(&mut self, put: &mut Put<'_>, value: &T) -> Result<(), Fault> {
        let start = put.out.bytes().len();
        value.put(put)?;
        self.fields += 1;
        if !T::OPTIONAL || put.out.bytes()[start] != NIL {
            self.kept = (self.fields, put.out.bytes().len());
        }
        Ok(())
    }

    /// A field that `write` stores, and that is never nil.
    #[inline]
    pub(super) fn put_with(
        &mut self,
        put: &mut Put<'_>,
        write: impl FnOnce(&mut Put<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        write(put)?;
        self.fields += 1;
        self.kept = (self.fields, put.out.bytes().len());
        Ok(())
    }

    #[inline]
    pub(super) fn close(self, put: &mut Put<'_>) {
        let (fields, len) = self.kept;
        put.out.bytes().truncate(len);
        put.out.bytes()[self.start] = SHORT_ARRAY + fields;
    }
}

/// A record that is being read.
pub(super) struct RecordIn {
    /// The fields not read yet.
    pub(super) left: usize,
}

impl RecordIn {
    #[inline]
    pub(super) fn open(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
        take.values.array().map(|left| Self { left })
    }

    #[inline(always)]
    pub(super) fn take<As, T: Field<As>>(&mut self, take: &mut Take<'_, '_>) -> Result<T, Fault> {
        let Some(left) = self.left.checked_sub(1) else { return T::absent() };
        self.left = left;
        T::take(take)
    }

    #[inline]
    pub(super) fn close(self, take: &mut Take<'_, '_>) -> Result<(), Fault> {
        if self.left == 0 { Ok(()) } else { take.values.skip(self.left) }
    }
}

/// Stores structs as records of these fields, in this order.
macro_rules! records {
    ($($type:ident { $($field:ident: $as:ty),+ })+) => {$(
        impl Field<Plain> for $type {
            #[inline]
            fn put(&self, put: &mut Put<'_>) -> Result<(), Fault> {
                let Self { $($field),+ } = self;
                let mut record = RecordOut::open(put);
                $(record.put::<$as, _>(put, $field)?;)+
                record.close(put);
                Ok(())
            }

            #[inline]
            fn take(take: &mut Take<'_, '_>) -> Result<Self, Fault> {
                let mut record = RecordIn::open(take)?;
                $(let $field = record.take::<$as, _>(take)?;)+
                record.close(take)?;
                Ok(Self { $($field),+ })
            }
        }
    )+};
}

/// Defines a module that stores the variants of an enum as rows.
///
/// A line gives the tag, the name, the stored fields in order, any derived ones in brackets, and the
/// value, which serves as a pattern to write it and as an expression to read it.
macro_rules! rows {
    (mod $module:ident for $type:ty {$(
        $tag:literal $name:literal ($($field:ident: $as:ty),*) $([$derived:ident])? => { $($value:tt)+ }
    )+}) => {
        mod $module {
            use super::*;

            /// Each row's tag, name and fields.
            pub(super) const KINDS: &[(u8, &str, &[&str])] = &[$(($tag, $name, &[$(stringify!($field)),*]),)+];

            /// Starts the row of `value`: its tag, what `first` adds, and its fields.
            #[inline]
            pub(super) fn put(
                put: &mut Put<'_>,
                value: &$type,
                first: impl FnOnce(&mut RecordOut, &mut Put<'_>) -> Result<(), Fault>,
            ) -> Result<RecordOut, Fault> {
                match value {
                    $($($value)+ => {
                        $(let _ = $derived;)?
                        let mut record = RecordOut::tagged(put, $tag);
                        first(&mut record, put)?;
                        $(record.put::<$as, _>(put, $field)?;)*
                        Ok(record)
                    })+
                    _ => Err(unstorable(value)),
                }
            }

            /// Reads the fields of the row that has this tag, if there is one, and adds its event.
            #[inline]
            pub(super) fn take(
                take: &mut Take<'_, '_>,
                record: &mut RecordIn,
                tag: u32,
                events: &mut Vec<Event>,
                event_of: impl FnOnce($type) -> Event,
            ) -> Result<bool, Fault> {
                match tag {
                    $($tag => {
                        $(let $field = record.take::<$as, _>(take)?;)*
                        add(events, || {
                            $(let $derived = Default::default();)?
                            event_of($($value)+)
                        });
                    })+
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }
    };
}
