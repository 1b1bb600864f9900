use std::fmt;

use aggro_core::{Actor, Name, World};
use aggro_recorder::source::did_you_mean;

use super::{Figure, Plain};

/// How many names an error lists when none is near the one asked for.
const NAMES_LISTED: usize = 8;

/// No actor has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownActor {
    asked: String,
    nearest: Option<Name>,
    some: Vec<Name>,
    count: usize,
}

/// The actor that a user means by `name`: the one called that, else the only one so called in
/// another letter case, else the one with that id of the game's.
pub fn find_actor<'w>(world: &'w World, name: &str) -> Result<&'w Actor, UnknownActor> {
    let wanted = name.trim().to_lowercase();
    let mut alike = world.actors().iter().filter(|actor| actor.name().to_lowercase() == wanted);
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    // A game uses its ids again.
    let holders = world.actors().iter().filter(|actor| actor.spec().game_id.as_deref() == Some(name.trim()));
    let holder = || holders.max_by_key(|actor| (actor.is_active(), actor.spawned()));
    world.named(name).or_else(only_alike).or_else(holder).ok_or_else(|| {
        let names = || world.actors().iter().map(Actor::name);
        let nearest = did_you_mean(name, names().map(Name::as_str)).map(Name::from);
        let some = names().take(NAMES_LISTED).cloned().collect();
        UnknownActor { asked: name.to_owned(), nearest, some, count: world.actors().len() }
    })
}

impl UnknownActor {
    /// The name that was probably meant.
    pub fn nearest(&self) -> Option<&Name> {
        self.nearest.as_ref()
    }
}

impl fmt::Display for UnknownActor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
