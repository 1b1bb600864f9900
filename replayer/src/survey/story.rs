//! The pulls and the deaths of a fight.

use aggro_core::{Event, Name, World};

use super::deaths::{Death, RecentBlows};
use super::pulls::{End, Pulls};

const MAX_DEATHS: usize = 10_000;

/// A `mark`, or the start of a phase.
#[derive(Clone, Debug)]
pub struct Mark {
    /// What it says.
    pub label: Name,
    pub(crate) actor: Option<Name>,
    pub(crate) is_phase: bool,
}

impl Mark {
    /// The mark that `event` is about to make. A phase is the value of a blackboard key called `phase`.
    pub(super) fn of(event: &Event, world: &World) -> Option<Self> {
        let name = |id| world.actor(id).name().clone();
        match event {
            Event::Mark { actor, label } => {
                Some(Self { label: label.clone(), actor: actor.map(name), is_phase: false })
            }
            Event::Set { actor, key, value: Some(value) } if key.eq_ignore_ascii_case("phase") => {
                let is_new = world.blackboard(world.actor(*actor)).get(key).as_ref() != Some(value);
                is_new.then(|| Self {
                    label: format!("phase {value}").into(),
                    actor: Some(name(*actor)),
                    is_phase: true,
                })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Story {
    pub(crate) pulls: Pulls,
    pub(crate) deaths: Vec<Death>,
    blows: RecentBlows,
    has_more_deaths: bool,
}

impl Story {
    /// Takes an event that is about to happen. With `only`, it keeps the deaths that this actor dies or deals.
    pub(super) fn event(&mut self, event: &Event, world: &World, only: Option<&Name>) {
        self.pulls.event(event, world);
        let is_selected = |death: &Death| {
            only.is_none_or(|only| death.actor == *only || death.killer.as_ref() == Some(only))
        };
        match self.blows.event(event, world).filter(is_selected) {
            Some(death) if self.deaths.len() < MAX_DEATHS => self.deaths.push(death),
            death => self.has_more_deaths |= death.is_some(),
        }
    }

    /// The recording ends, or has a gap.
    pub(super) fn suspend(&mut self, world: &World) {
        self.pulls.end(world, End::Recording);
        self.blows = RecentBlows::default();
    }

    pub(crate) fn is_truncated(&self) -> bool {
        self.has_more_deaths || self.pulls.overflowed
    }
}
