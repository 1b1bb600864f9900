//! The one way to look up a name, for every command and the viewer.
//!
//! A user means the actor with exactly that name; else the only one with that name in another letter
//! case; else the latest holder of that id of the game's.

use std::fmt;
use std::sync::Arc;

use aggro_core::{Actor, ActorSpec, Event, Name, Seconds, Tick, World};
use aggro_recorder::source::did_you_mean;
use rustc_hash::FxHashSet;

use super::{Clock, Figure, Plain};
use crate::diagnose::ScanError;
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
    /// If it is in the fight at another time: when it spawns, and whether that is still to come.
    spawns: Option<(Seconds, bool)>,
}

/// The actor that a user means by `name`: the one called that, else the only one so called in
/// another letter case, else the one with that id of the game's.
pub fn find_actor<'w>(world: &'w World, name: &str) -> Result<&'w Actor, UnknownActor> {
    let inexact = || {
        let mut actors: Vec<_> = world.actors().iter().filter(|actor| may_mean(name, actor.spec())).collect();
        actors.sort_by_key(|actor| (actor.is_active(), actor.spawned()));
        meant(name, actors.into_iter().map(|actor| (&**actor.spec(), actor)))
    };
    world.named(name).or_else(inexact).ok_or_else(|| {
        let names = || world.actors().iter().map(Actor::name);
        let nearest = did_you_mean(name, names().map(Name::as_str)).map(Name::from);
        let some = names().take(NAMES_LISTED).cloned().collect();
        UnknownActor { asked: name.to_owned(), nearest, some, count: world.actors().len(), spawns: None }
    })
}

fn is_alike(asked: &str, spec: &ActorSpec) -> bool {
    asked.trim().chars().flat_map(char::to_lowercase).eq(spec.name.chars().flat_map(char::to_lowercase))
}

fn may_mean(asked: &str, spec: &ActorSpec) -> bool {
    spec.name == asked || is_alike(asked, spec) || spec.game_id.as_deref() == Some(asked.trim())
}

/// The one that is meant, of those that [`may_mean`] accepts. They have different names, and the latest is last.
fn meant<'a, T>(asked: &str, candidates: impl Iterator<Item = (&'a ActorSpec, T)> + Clone) -> Option<T> {
    let mut alike = candidates.clone().filter(|(spec, _)| is_alike(asked, spec));
    (candidates.clone().find(|(spec, _)| spec.name == asked))
        .or_else(|| alike.next().filter(|_| alike.next().is_none()))
        .or_else(|| candidates.filter(|(spec, _)| spec.game_id.as_deref() == Some(asked.trim())).last())
        .map(|(_, actor)| actor)
}

impl Timeline {
    /// The name of the actor that a user means by `asked`, and a tick at which it is in the world.
    ///
    /// Those in the world at `near` come first, and take no scan. Anyone else is given with its first tick.
    #[doc(hidden)]
    pub fn look_up(&self, asked: &str, near: Tick) -> Result<(Name, Tick), ScanError> {
        let near = near.clamp(self.first_tick(), self.last_tick());
        let unknown = match find_actor(self.cursor(near.after(1)..=near.after(1))?.world(), asked) {
            Ok(actor) => return Ok((actor.name().clone(), near)),
            Err(unknown) => unknown,
        };
        // It has yet to spawn, or it has despawned and its slot is used again.
        let (mut cursor, mut lives) = (self.cursor(..)?, Vec::new());
        let mut seen = FxHashSet::default();
        let mut note = |spec: &Arc<ActorSpec>, tick| {
            if may_mean(asked, spec) && seen.insert(spec.name.clone()) {
                lives.push((Arc::clone(spec), tick));
            }
        };
        cursor.world().actors().iter().for_each(|actor| note(actor.spec(), self.first_tick()));
        while let Some(item) = cursor.next()? {
            let Item::Step(step) = item else { continue };
            for event in step.events {
                if let Event::Spawn { spec, .. } = event {
                    note(spec, step.tick);
                }
            }
        }
        Ok(meant(asked, lives.iter().map(|(spec, tick)| (&**spec, (spec.name.clone(), *tick))))
            .ok_or(unknown)?)
    }

    /// The actor that a user means by `asked` in `world`, which is this recording's. If it is in the
    /// fight only at another time, the error says when.
    #[doc(hidden)]
    pub fn find_in<'w>(&self, world: &'w World, asked: &str) -> Result<&'w Actor, UnknownActor> {
        find_actor(world, asked).map_err(|unknown| match self.look_up(asked, world.tick()) {
            Ok((_, tick)) => {
                let spawns = Some((self.tick_rate().time_of(tick), tick > world.tick()));
                UnknownActor { spawns, nearest: None, ..unknown }
            }
            Err(_) => unknown,
        })
    }
}

impl UnknownActor {
    /// The name that was probably meant.
    pub fn nearest(&self) -> Option<&Name> {
        self.nearest.as_ref()
    }
}

impl fmt::Display for UnknownActor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let asked = Plain(&self.asked);
        match self.spawns {
            Some((time, true)) => {
                return write!(f, "`{asked}` is not in the fight yet; it spawns at {}", Clock(time));
            }
            Some((time, false)) => {
                return write!(f, "`{asked}` has despawned; it was in the fight from {}", Clock(time));
            }
            None => write!(f, "no actor is called `{asked}`")?,
        }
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
