//! What a tree reads from its actor's blackboard.

use super::Cases;
use crate::{Actor, Event, Name, Value, World};

/// A value in an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// The value that the attribute spells.
    Fixed(Value),
    /// The attribute is `{key}`, and has the value that this key holds.
    Key(Name),
}

/// The key that the attribute `port` reads, if its text is `{key}`.
///
/// As in BehaviorTree.CPP, `{=}` is the key of the attribute's own name, and `{@key}` is `{key}`.
#[doc(hidden)]
pub fn key_read_by<'a>(port: &'a str, text: &'a str) -> Option<&'a str> {
    let key = text.trim().strip_prefix('{')?.strip_suffix('}')?.trim();
    Some(if key == "=" { port } else { key.strip_prefix('@').unwrap_or(key) })
}

/// An actor's blackboard, with what its tree has written so far on this tick.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub(super) world: &'a World,
    pub(super) actor: &'a Actor,
    pub(super) pending: &'a [Event],
}

impl<'a> Keys<'a> {
    pub(super) fn of(world: &'a World, actor: &'a Actor) -> Self {
        Self { world, actor, pending: &[] }
    }

    pub(super) fn get(self, wanted: &Name) -> Option<Value> {
        let written = self.pending.iter().rev().find_map(|event| match event {
            Event::Set { key, value, .. } if key == wanted => Some(value.clone()),
            _ => None,
        });
        written.unwrap_or_else(|| self.world.blackboard(self.actor).read(wanted))
    }

    pub(super) fn value_of(self, operand: &Operand) -> Option<Value> {
        match operand {
            Operand::Fixed(value) => Some(value.clone()),
            Operand::Key(key) => self.get(key),
        }
    }
}

impl Cases {
    /// Which child the blackboard of `actor` chooses now, from 0.
    pub fn choice(&self, world: &World, actor: &Actor) -> usize {
        self.choice_by(Keys::of(world, actor))
    }

    pub(super) fn choice_by(&self, keys: Keys<'_>) -> usize {
        let matching = keys.value_of(&self.variable).and_then(|variable| {
            let matches =
                |case: &Operand| keys.value_of(case).is_some_and(|case| are_alike(&variable, &case));
            self.values.iter().position(|case| case.as_ref().is_some_and(matches))
        });
        matching.unwrap_or(self.values.len())
    }
}

/// A switch compares values as they are spelled, so the text `2` is the number 2.
fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Text(text), Value::Number(number)) | (Value::Number(number), Value::Text(text)) => {
            text.parse().ok() == Some(*number)
        }
        (Value::Text(text), Value::Bool(flag)) | (Value::Bool(flag), Value::Text(text)) => {
            text.parse() == Ok(*flag)
        }
        _ => one == other,
    }
}
