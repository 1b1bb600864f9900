use super::{Actor, World};
use crate::{Name, Value};

/// What an actor's tree can read: the keys that aggro fills, and those set by commands and leaves.
#[derive(Clone, Copy, Debug)]
pub struct Blackboard<'w> {
    pub(super) world: &'w World,
    pub(super) actor: &'w Actor,
}

impl<'w> Blackboard<'w> {
    /// The keys that aggro fills.
    pub const BUILT_IN: [&'static str; 5] = ["target", "has_target", "in_range", "is_hit", "is_dead"];

    /// Returns the value of `key`. The key `target` holds the target's name, or nothing.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.read(&key.into())
    }

    /// The same for a key that is a name already.
    pub(crate) fn read(self, key: &Name) -> Option<Value> {
        let Self { world, actor } = self;
        match key.bytes() {
            b"target" => actor.target().map(|id| Value::Text(world.actor(id).name().clone())),
            b"has_target" => Some(Value::Bool(actor.target().is_some())),
            b"in_range" => Some(Value::Bool(actor.in_range())),
            b"is_hit" => Some(Value::Bool(actor.is_hit(world.battle_tick()))),
            b"is_dead" => Some(Value::Bool(actor.is_dead())),
            _ => actor.details.keys.get(key).map(|(_, value)| value.clone()),
        }
    }

    /// Every key with what it holds, the built-in ones first.
    pub fn iter(self) -> impl Iterator<Item = (&'w str, Option<Value>)> {
        let set = self.actor.keys().iter().map(|(key, value)| (key.as_str(), Some(value.clone())));
        Self::BUILT_IN.into_iter().map(move |key| (key, self.get(key))).chain(set)
    }
}
