use std::fmt;

use aggro_core::{Actor, Name, World};
use aggro_recorder::source::did_you_mean;

use super::Plain;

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
/// another letter case.
pub fn find_actor<'w>(world: &'w World, name: &str) -> Result<&'w Actor, UnknownActor> {
    let wanted = name.trim().to_lowercase();
    let mut alike = world.actors().iter().filter(|actor| actor.name().to_lowercase() == wanted);
    let only_alike = || alike.next().filter(|_| alike.next().is_none());
    world.named(name).or_else(only_alike).ok_or_else(|| {
        let names = || world.actors().iter().map(Actor::name);
        let nearest = did_you_mean(name, names().map(Name::as_str)).map(Name::from);
        let some = names().take(NAMES_LISTED).cloned().collect();
        UnknownActor { asked: name.to_owned(), nearest, some, count: world.actors().len() }
    })
}

impl fmt::Display for UnknownActor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no actor is called `{}`", Plain(&self.asked))?;
        let some = self.some.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
        match (&self.nearest, self.count - self.some.len()) {
            (Some(nearest), _) => write!(f, "; did you mean `{}`?", Plain(nearest)),
            _ if self.count == 0 => write!(f, "; nobody has spawned yet"),
            (None, 0) => write!(f, "; the actors are {}", Plain(&some)),
            (None, more) => write!(f, "; the actors are {} and {more} more", Plain(&some)),
        }
    }
}

impl std::error::Error for UnknownActor {}
