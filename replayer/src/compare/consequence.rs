//! What came of a difference: the first different target, and the first different death.

use std::collections::BTreeMap;

use aggro_core::event::LifeChange;
use aggro_core::{Event, Name, Seconds};
use serde::Serialize;

use super::Filter;
use super::stream::Side;
use crate::describe::{Clock, Plain};

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Consequences {
    target: Option<OtherTarget>,
    death: Option<OtherDeath>,
}

#[derive(Clone, Debug, Serialize)]
struct OtherTarget {
    time: Seconds,
    actor: Name,
    expected: Option<Name>,
    found: Option<Name>,
}

/// When the actor dies in each fight, if it does.
#[derive(Clone, Debug, Serialize)]
struct OtherDeath {
    actor: Name,
    expected: Option<Seconds>,
    found: Option<Seconds>,
}

/// An owner's target before a tick, and after it.
type Turn<'a> = (Option<&'a Name>, Option<&'a Name>);

impl Consequences {
    /// Whether no later tick can add anything.
    pub(super) fn are_known(&self) -> bool {
        self.target.is_some()
            && self.death.as_ref().is_some_and(|death| death.expected.and(death.found).is_some())
    }

    pub(super) fn observe(&mut self, time: Seconds, sides: [Option<Side<'_>>; 2], filter: &Filter) {
        if self.target.is_none() {
            self.target = other_target(time, sides, filter);
        }
        let [ours, theirs] = sides.map(deaths);
        if self.death.is_none() {
            let on_one_side = |name: &&&Name| {
                filter.keeps_actor(name)
                    && ours.binary_search(name).is_ok() != theirs.binary_search(name).is_ok()
            };
            let actor = ours.iter().chain(&theirs).find(on_one_side);
            self.death = actor.map(|&actor| OtherDeath { actor: actor.clone(), expected: None, found: None });
        }
        if let Some(OtherDeath { actor, expected, found }) = &mut self.death {
            for (when, dead) in [(expected, ours), (found, theirs)] {
                *when = when.or(dead.contains(&&*actor).then_some(time));
            }
        }
    }
}

/// All targets were the same before this tick, so a side with no switch has the other's old target.
fn other_target(time: Seconds, sides: [Option<Side<'_>>; 2], filter: &Filter) -> Option<OtherTarget> {
    let [ours, theirs] = sides.map(turns);
    ours.iter().chain(&theirs).find_map(|(&owner, &(before, _))| {
        let [expected, found] =
            [&ours, &theirs].map(|turns| turns.get(owner).map_or(before, |&(_, after)| after));
        let is_kept =
            [Some(owner), expected, found].into_iter().flatten().any(|name| filter.keeps_actor(name));
        (expected != found && is_kept).then(|| OtherTarget {
            time,
            actor: owner.clone(),
            expected: expected.cloned(),
            found: found.cloned(),
        })
    })
}

fn turns(side: Option<Side<'_>>) -> BTreeMap<&Name, Turn<'_>> {
    let mut turns = BTreeMap::new();
    let Some(Side { events, world }) = side else { return turns };
    let name = |id| world.actor(id).name();
    for event in events {
        if let Event::Switch(switch) = event {
            turns.entry(name(switch.owner)).or_insert((switch.from.map(name), None)).1 = switch.to.map(name);
        }
    }
    turns
}

/// Who died, sorted.
fn deaths(side: Option<Side<'_>>) -> Vec<&Name> {
    let Some(Side { events, world }) = side else { return Vec::new() };
    let dead = events.iter().filter_map(|event| match event {
        Event::Life { actor, change: LifeChange::Death } => Some(world.actor(*actor).name()),
        _ => None,
    });
    let mut dead: Vec<_> = dead.collect();
    dead.sort();
    dead
}

impl Consequences {
    /// A sentence for the first different target, and one for the first different death, where there is one.
    pub(super) fn sentences(&self) -> [Option<String>; 2] {
        let name = |name: &Option<Name>| Plain(name.as_deref().unwrap_or("nobody")).to_string();
        let target = self.target.as_ref().map(|OtherTarget { time, actor, expected, found }| {
            format!("At {}, {} attacks {}, not {}.", Clock(*time), Plain(actor), name(found), name(expected))
        });
        let death = self.death.as_ref().and_then(|OtherDeath { actor, expected, found }| {
            let actor = Plain(actor);
            Some(match (expected.map(Clock), found.map(Clock)) {
                (Some(expected), Some(found)) => format!("{actor} dies at {found}, not at {expected}."),
                (Some(expected), None) => format!("{actor} lives, instead of dying at {expected}."),
                (None, found) => format!("{actor} dies at {}, instead of living.", found?),
            })
        });
        [target, death]
    }
}
