//! MessagePack values, one at a time.
//!
//! Rows are mostly one-byte values, which are handled here. `rmp` takes the rest.

use rmp::Marker;
use rmp::encode::ByteBuf;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::Fault;
use super::limits;

pub(super) const NIL: u8 = 0xc0;
/// Plus a length up to 15.
pub(super) const SHORT_ARRAY: u8 = 0x90;

/// Writes values.
#[derive(Debug, Default)]
pub(super) struct Packer(ByteBuf);

// Writing to memory cannot fail, which `rmp` does not say in its types.
impl Packer {
    #[inline]
    pub(super) fn bytes(&mut self) -> &mut Vec<u8> {
        self.0.as_mut_vec()
    }

    #[inline]
    pub(super) fn nil(&mut self) {
        self.bytes().push(NIL);
    }

    #[inline]
    pub(super) fn bool(&mut self, value: bool) {
        self.bytes().push(if value { Marker::True } else { Marker::False }.to_u8());
    }

    #[inline]
    pub(super) fn int(&mut self, value: i64) {
        if (-32..128).contains(&value) {
            self.bytes().push(value as u8);
        } else {
            let _ = rmp::encode::write_sint(&mut self.0, value);
        }
    }

    pub(super) fn u64(&mut self, value: u64) {
        let _ = rmp::encode::write_uint(&mut self.0, value);
    }

    pub(super) fn str(&mut self, text: &str) {
        let _ = rmp::encode::write_str(&mut self.0, text);
    }

    pub(super) fn bin(&mut self, bytes: &[u8]) {
        let _ = rmp::encode::write_bin(&mut self.0, bytes);
    }

    pub(super) fn array(&mut self, len: usize) {
        let _ = rmp::encode::write_array_len(&mut self.0, len as u32);
    }

    /// Writes a value through serde, with structs as maps.
    pub(super) fn named(&mut self, value: &impl Serialize) -> Result<(), Fault> {
        rmp_serde::encode::write_named(self.bytes(), value).map_err(Fault::new)
    }
}

/// Reads values from untrusted bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unpacker<'a>(pub(super) &'a [u8]);

impl<'a> Unpacker<'a> {
    #[inline]
    pub(super) fn peek(&self) -> Result<Marker, Fault> {
        self.0.first().map(|&byte| Marker::from_u8(byte)).ok_or_else(too_short)
    }

    #[inline]
    pub(super) fn at_str(&self) -> bool {
        matches!(self.0.first(), Some(0xa0..=0xbf | 0xd9..=0xdb))
    }

    #[inline]
    pub(super) fn at_array(&self) -> bool {
        matches!(self.0.first(), Some(0x90..=0x9f | 0xdc | 0xdd))
    }

    /// Passes the next value if it is nil, and says whether it was.
    #[inline]
    pub(super) fn nil(&mut self) -> bool {
        let [NIL, rest @ ..] = self.0 else { return false };
        self.0 = rest;
        true
    }

    #[inline]
    pub(super) fn bool(&mut self) -> Result<bool, Fault> {
        rmp::decode::read_bool(&mut self.0).map_err(|_| expected("true or false"))
    }

    #[inline]
    pub(super) fn int(&mut self) -> Result<i64, Fault> {
        match self.0 {
            [byte, rest @ ..] if *byte as i8 >= -32 => {
                self.0 = rest;
                Ok((*byte as i8).into())
            }
            _ => self.wide_int(),
        }
    }

    #[cold]
    fn wide_int(&mut self) -> Result<i64, Fault> {
        rmp::decode::read_int(&mut self.0).map_err(|_| expected("an integer"))
    }

    /// An integer that fits `T`.
    #[inline]
    pub(super) fn narrow<T: TryFrom<i64>>(&mut self) -> Result<T, Fault> {
        self.int()?.try_into().map_err(|_| out_of_range())
    }

    pub(super) fn u64(&mut self) -> Result<u64, Fault> {
        rmp::decode::read_int(&mut self.0).map_err(|_| expected("an unsigned integer"))
    }

    pub(super) fn str(&mut self) -> Result<&'a str, Fault> {
        let len = rmp::decode::read_str_len(&mut self.0).map_err(|_| expected("a string"))?;
        str::from_utf8(self.take(len as usize)?).map_err(|_| expected("UTF-8"))
    }

    pub(super) fn bin(&mut self) -> Result<&'a [u8], Fault> {
        let len = rmp::decode::read_bin_len(&mut self.0).map_err(|_| expected("bytes"))?;
        self.take(len as usize)
    }

    /// The length of the array that starts here.
    #[inline]
    pub(super) fn array(&mut self) -> Result<usize, Fault> {
        match self.0 {
            [byte @ 0x90..=0x9f, rest @ ..] => {
                self.0 = rest;
                Ok(usize::from(byte - SHORT_ARRAY))
            }
            _ => self.long_array(),
        }
    }

    #[cold]
    fn long_array(&mut self) -> Result<usize, Fault> {
        let len = rmp::decode::read_array_len(&mut self.0).map_err(|_| expected("an array"))? as usize;
        if len <= self.0.len() { Ok(len) } else { Err(too_short()) }
    }

    /// Reads a value through serde.
    pub(super) fn named<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        let start = self.0;
        self.skip(1)?;
        Self(&start[..start.len() - self.0.len()]).last_named()
    }

    /// The same, which is quicker because it need not find where the value ends.
    pub(super) fn last_named<T: DeserializeOwned>(self) -> Result<T, Fault> {
        let mut deserializer = rmp_serde::Deserializer::from_read_ref(self.0);
        deserializer.set_max_depth(limits::NESTING + 1);
        T::deserialize(&mut deserializer).map_err(Fault::new)
    }

    /// [`named`](Self::named), with the path of each stored key that `T` does not have.
    ///
    /// Those are the keys that are lost when the value is written again.
    pub(super) fn named_with_unknown_keys<T>(&mut self) -> Result<(T, Vec<String>), Fault>
    where
        T: Serialize + DeserializeOwned,
    {
        let (mut stored, mut again, mut keys) = (*self, Packer::default(), Vec::new());
        let value = self.named()?;
        again.named(&value)?;
        if !stored.0.starts_with(again.bytes()) {
            add_lost_keys(&stored.named()?, &Unpacker(again.bytes()).named()?, "", &mut keys);
        }
        Ok((value, keys))
    }

    /// Passes `values` values of any type, without recursion.
    pub(super) fn skip(&mut self, mut values: usize) -> Result<(), Fault> {
        while values > 0 {
            let (bytes, children) = match Marker::from_u8(self.take(1)?[0]) {
                Marker::FixPos(_) | Marker::FixNeg(_) | Marker::Null | Marker::True | Marker::False => (0, 0),
                Marker::U8 | Marker::I8 => (1, 0),
                Marker::U16 | Marker::I16 | Marker::FixExt1 => (2, 0),
                Marker::U32 | Marker::I32 | Marker::F32 => (4, 0),
                Marker::U64 | Marker::I64 | Marker::F64 => (8, 0),
                Marker::FixStr(len) => (len.into(), 0),
                Marker::Str8 | Marker::Bin8 => (self.length(1)?, 0),
                Marker::Str16 | Marker::Bin16 => (self.length(2)?, 0),
                Marker::Str32 | Marker::Bin32 => (self.length(4)?, 0),
                Marker::FixArray(len) => (0, len.into()),
                Marker::Array16 => (0, self.length(2)?),
                Marker::Array32 => (0, self.length(4)?),
                Marker::FixMap(len) => (0, usize::from(len) * 2),
                Marker::Map16 => (0, self.length(2)? * 2),
                Marker::Map32 => (0, self.length(4)? * 2),
                Marker::FixExt2 => (3, 0),
                Marker::FixExt4 => (5, 0),
                Marker::FixExt8 => (9, 0),
                Marker::FixExt16 => (17, 0),
                Marker::Ext8 => (self.length(1)? + 1, 0),
                Marker::Ext16 => (self.length(2)? + 1, 0),
                Marker::Ext32 => (self.length(4)? + 1, 0),
                Marker::Reserved => return Err(expected("a MessagePack value")),
            };
            self.take(bytes)?;
            values = (values - 1).saturating_add(children);
        }
        Ok(())
    }

    /// A count in `width` bytes, of things that each take at least one of the bytes left.
    fn length(&mut self, width: usize) -> Result<usize, Fault> {
        let length = self.take(width)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
        if length <= self.0.len() { Ok(length) } else { Err(too_short()) }
    }

    #[inline]
    fn take(&mut self, len: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..len).ok_or_else(too_short)
    }
}

fn add_lost_keys(stored: &Value, kept: &Value, path: &str, keys: &mut Vec<String>) {
    for (key, value) in stored.as_object().into_iter().flatten() {
        match kept.get(key) {
            Some(kept) => add_lost_keys(value, kept, &format!("{path}{key}."), keys),
            None => keys.push(format!("{path}{key}")),
        }
    }
    for (place, value) in stored.as_array().into_iter().flatten().enumerate() {
        add_lost_keys(value, &kept[place], &format!("{path}{place}."), keys);
    }
}

#[cold]
pub(super) fn expected(what: &str) -> Fault {
    Fault::new(format_args!("expected {what}"))
}

#[cold]
pub(super) fn out_of_range() -> Fault {
    Fault::new("a number is out of range")
}

#[cold]
fn too_short() -> Fault {
    Fault::new("it ends in the middle of a value")
}
