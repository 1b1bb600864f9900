use std::fmt;

use aggro_core::{Actor, Event, Name, Seconds, Tick, World};
use aggro_recorder::source::did_you_mean;

use super::{Clock, Figure, Plain};
use crate::timeline::{Item, Timeline};

/// How many names an error lists when none is near the one asked for.
const NAMES_LISTED: usize = 8;

/// No actor has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownActor {
    asked: String,
    nearest: Option<Name>,
    some: Vec<Name>,
    count: usize,
    /// When it spawns, if it is only not there yet.
    spawns: Option<Seconds>,
}

/// The actor that a user means by `name`: the one called that, else the only one so called in
/// another letter case, else the one with that id of the game's.
pub fn find_actor<'w>(world: &'w World, name: &str) -> Result<&'w Actor, UnknownActor> {
    meant(world, name).ok_or_else(|| {
        let names = || world.actors().iter().map(Actor::name);
        let nearest = did_you_mean(name, names().map(Name::as_str)).map(Name::from);
        let some = names().take(NAMES_LISTED).cloned().collect();
        UnknownActor { asked: name.to_owned(), nearest, some, count: world.actors().len(), spawns: None }
    })
}

fn meant<'w>(world: &'w World, name: &str) -> Option<&'w Actor> {
    let wanted = name.trim().to_lowercase();
    let mut alike = world.actors().iter().filter(|actor| actor.name().to_lowercase() == wanted);
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    // A game uses its ids again.
    let holders = world.actors().iter().filter(|actor| actor.spec().game_id.as_deref() == Some(name.trim()));
    let holder = || holders.max_by_key(|actor| (actor.is_active(), actor.spawned()));
    world.named(name).or_else(only_alike).or_else(holder)
}

impl UnknownActor {
    /// The same, told apart from a slip if the actor spawns after `tick`, when it was looked for.
    #[doc(hidden)]
    #[must_use]
    pub fn unless_later(self, timeline: &Timeline, tick: Tick) -> Self {
        let spawns =
            first_spawn(timeline, tick.after(1), &self.asked).map(|tick| timeline.tick_rate().time_of(tick));
        Self { spawns, nearest: self.nearest.filter(|_| spawns.is_none()), ..self }
    }

    /// The name that was probably meant.
    pub fn nearest(&self) -> Option<&Name> {
        self.nearest.as_ref()
    }
}

fn first_spawn(timeline: &Timeline, from: Tick, name: &str) -> Option<Tick> {
    let mut cursor = timeline.cursor(from..).ok()?;
    loop {
        if let Item::Step(step) = cursor.next().ok()??
            && step.events.iter().any(|event| matches!(event, Event::Spawn { .. }))
            && meant(step.world, name).is_some()
        {
            return Some(step.tick);
        }
    }
}

impl fmt::Display for UnknownActor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(time) = self.spawns {
            return write!(
                f,
                "`{}` is not in the fight yet; it spawns at {}",
                Plain(&self.asked),
                Clock(time)
            );
        }
        write!(f, "no actor is called `{}`", Plain(&self.asked))?;
        let some = self.some.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
        match (&self.nearest, self.count - self.some.len()) {
            (Some(nearest), _) => write!(f, "; did you mean `{}`?", Plain(nearest)),
            _ if self.count == 0 => write!(f, "; nobody has spawned yet"),
            (None, 0) => write!(f, "; the actors are {}", Plain(&some)),
            (None, more) => write!(f, "; the actors are {} and {} more", Plain(&some), Figure::count(more)),
        }
    }
}

impl std::error::Error for UnknownActor {}
