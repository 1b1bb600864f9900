//! Ways to spoil a recording.

use std::error::Error;

use fastrand::Rng;
use rmpv::Value;

use crate::frames::{self, Frame};

const EDGES: [i64; 12] =
    [0, 1, -1, 63, 64, 65_535, 99_999, 1_000_000_000, 1 << 31, (1 << 32) - 1, i64::MIN, i64::MAX];
const TEXTS: [&str; 8] = ["", "-1", "1e30", "1000000000", "none", "\u{1b}[2J", "守", "{\"a\":"];

pub fn mutate(seed: &[Frame], rng: &mut Rng) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut frames = seed.to_vec();
    if rng.u8(..4) == 0 {
        let mut bytes = frames::join(&frames);
        (0..rng.u8(1..8)).for_each(|_| damage(&mut bytes, rng));
        return Ok(bytes);
    }
    for _ in 0..rng.u8(1..4) {
        let (place, other) = (rng.usize(..frames.len()), rng.usize(..frames.len()));
        let frame = &mut frames[place];
        match rng.u8(..20) {
            0 => frame.kind = rng.u8(..5),
            1 => frame.numbers[rng.usize(1..5)] = number(frame.numbers[3].into(), rng) as u32,
            2 => frames.swap(place, other),
            // A reader starts from a keyframe only after a gap, or to seek.
            3 | 4 => frame.numbers[0] ^= 1,
            5..8 => damage(&mut frame.body, rng),
            _ => frame.body = change_a_value(&frame.body, rng)?,
        }
    }
    Ok(frames::join(&frames))
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    let start = rng.usize(..bytes.len());
    let longest = 1 << rng.u8(..12);
    let end = (start + rng.usize(..longest)).min(bytes.len());
    match rng.u8(..6) {
        0 => bytes.truncate(start),
        1 => drop(bytes.drain(start..end)),
        2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        3 => bytes[start] = rng.u8(..),
        _ => bytes[start] ^= 1 << rng.u8(..8),
    }
}

fn change_a_value(body: &[u8], rng: &mut Rng) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut root = Value::Array(frames::values(body));
    let count = size(&root);
    let donor = nth(&mut root, rng.usize(..count)).clone();
    let value = nth(&mut root, rng.usize(..count));
    match (&mut *value, rng.u8(..10)) {
        (_, 0) => *value = Value::Nil,
        (_, 1) | (Value::Nil, 2..6) => *value = donor,
        (Value::Boolean(flag), _) => *flag = !*flag,
        (Value::String(_), 2..7) => *value = TEXTS[rng.usize(..TEXTS.len())].into(),
        (Value::Array(items), 2..6) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
        (Value::Array(items), 6..9) if !items.is_empty() => {
            let copy = items[rng.usize(..items.len())].clone();
            items.insert(rng.usize(..=items.len()), copy);
        }
        (Value::Array(items), _) => items.push(donor),
        (Value::Map(entries), _) if !entries.is_empty() => drop(entries.remove(rng.usize(..entries.len()))),
        _ => *value = number(value.as_i64().unwrap_or(0), rng).into(),
    }
    let mut bytes = Vec::new();
    for value in root.as_array().into_iter().flatten() {
        rmpv::encode::write_value(&mut bytes, value)?;
    }
    Ok(bytes)
}

fn number(near: i64, rng: &mut Rng) -> i64 {
    match rng.u8(..4) {
        0 => near.wrapping_add(rng.i64(-3..4)),
        1 => rng.i64(0..96),
        _ => EDGES[rng.usize(..EDGES.len())],
    }
}

/// How many values `value` is, with all that are inside it. Keys do not count.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Map(entries) => entries.iter().map(|(_, item)| size(item)).sum(),
        _ => 0,
    }
}

/// The value at `place` among those, parents first.
fn nth(value: &mut Value, place: usize) -> &mut Value {
    let Some(mut place) = place.checked_sub(1) else { return value };
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|(_, item)| item).collect(),
        _ => Vec::new(),
    };
    for child in children {
        match place.checked_sub(size(child)) {
            Some(later) => place = later,
            None => return nth(child, place),
        }
    }
    unreachable!("the place is below the size")
}
