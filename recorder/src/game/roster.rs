//! Maps the game's ids to the core's names, and keeps what the game has reported since the last tick.
//!
//! A member is **stale** from a reported spawn, death, revival, leave or join until the tick that
//! applies it. The world is out of date about a stale member, so the game is not shown that.

use aggro_core::tree::{NodeResults, TreeId};
use aggro_core::{Action, Actor, ActorSpec, Milli, Name, Position, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::GameError;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    members: FxHashMap<u64, Member>,
    ids: FxHashMap<Name, u64>,
    /// The members that have pending reports.
    with_pending: Vec<u64>,
    /// The members whose positions are yet to be sent.
    pub(super) moved: Vec<u64>,
    generation: Generation,
}

/// Counts the spawns, deaths, revivals, leaves and joins of all members, and so puts them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Generation(u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) name: Name,
    pub(super) origin: Origin,
    pub(super) spawned: Generation,
    /// When it last spawned, died, revived, left or joined.
    pub(super) life_changed: Generation,
    pub(super) pending: Pending,
    /// The latest position given to the fight.
    pub(super) placed: Position,
    /// The latest position reported, until it is given to the fight.
    pub(super) moved_to: Option<Position>,
    /// Whom it is casting on, and since when.
    pub(super) cast_target: Option<(u64, Generation)>,
    /// Whether the game reported its latest cast, and so needs no cues for it.
    pub(super) is_cast_reported: bool,
    /// Its tree's results on the tick before, which tell a leaf that starts from one that goes on.
    pub(super) results: Option<(TreeId, NodeResults)>,
    fractions: Vec<(HitSource, Milli)>,
}

/// What a member was spawned as: a kind, and how it differs from that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Origin {
    pub(super) kind: Name,
    pub(super) home: Position,
    pub(super) team: Option<Name>,
    pub(super) hp: Option<i64>,
    pub(super) master: Option<Name>,
}

impl Origin {
    /// The spec of the member called `name`, if `kind` is its kind's.
    pub(super) fn spec(&self, name: &Name, kind: &ActorSpec) -> ActorSpec {
        let mut spec = kind.clone();
        (spec.name, spec.position) = (name.clone(), Some(self.home));
        (spec.team, spec.hp) = (self.team.clone().or(spec.team), self.hp.or(spec.hp));
        spec.master = self.master.clone().or(spec.master).filter(|master| master != name);
        spec
    }
}

/// What the game has reported of a member, and no tick has applied yet.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pending {
    is_listed: bool,
    pub(super) is_stale: bool,
    /// Whether its spawn is among those reports.
    pub(super) awaits_spawn: bool,
    /// The latest report on each topic.
    pub(super) reports: Vec<(Topic, Action)>,
}

/// Something of which an actor has one state at a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Topic {
    Life,
    Hp,
    MaxHp,
    Screen,
    /// From the owner whose life changed in this generation, or from everyone.
    Hiding(Option<Generation>),
    Key(Name),
    Answer(Name),
}

/// Hits on a member whose fractions add up: those of one kind from one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum HitSource {
    Damage(Option<u64>),
    Heal(Option<u64>),
}

impl Roster {
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    pub(super) fn get(&self, id: u64) -> Result<&Member, GameError> {
        self.members.get(&id).ok_or(GameError::UnknownActor(id))
    }

    pub(super) fn get_mut(&mut self, id: u64) -> Result<&mut Member, GameError> {
        self.members.get_mut(&id).ok_or(GameError::UnknownActor(id))
    }

    pub(super) fn name(&self, id: u64) -> Result<Name, GameError> {
        Ok(self.get(id)?.name.clone())
    }

    pub(super) fn id_of(&self, actor: &Actor) -> Option<u64> {
        self.ids.get(actor.name()).copied()
    }

    /// The world's view of a member, unless that is out of date.
    pub(super) fn current<'w>(&self, id: u64, world: &'w World) -> Option<&'w Actor> {
        let member = self.members.get(&id).filter(|member| !member.pending.is_stale)?;
        Some(world.actor(world.id_of(&member.name)?))
    }

    /// The id of an actor that is alive and in the fight, as far as the game has said.
    pub(super) fn id_if_active(&self, actor: &Actor) -> Option<u64> {
        let is_current = |id: &u64| self.members.get(id).is_some_and(|member| !member.pending.is_stale);
        self.id_of(actor).filter(|id| actor.is_active() && is_current(id))
    }

    /// Whom a member is casting on, unless that has died or left since the cast began.
    pub(super) fn cast_target(&self, caster: u64) -> Option<u64> {
        let (id, began) = self.members.get(&caster)?.cast_target?;
        self.is_unchanged_since(id, began).then_some(id)
    }

    pub(super) fn generation(&self) -> Generation {
        self.generation
    }

    /// Whether a member is still there, and has not died, revived, left or joined since.
    pub(super) fn is_unchanged_since(&self, id: u64, generation: Generation) -> bool {
        self.members.get(&id).is_some_and(|member| member.life_changed <= generation)
    }

    /// `wanted`, or `wanted#id` if another member has that name or it `is_reserved`.
    pub(super) fn free_name(&self, id: u64, wanted: Name, is_reserved: impl Fn(&str) -> bool) -> Name {
        let mut name = wanted;
        while is_reserved(&name) || self.ids.get(&name).is_some_and(|&holder| holder != id) {
            // Signed, as an engine shows the ids that it hands out below zero.
            name = format!("{name}#{}", id as i64).into();
        }
        name
    }

    /// Adds a member whose id and name are free.
    pub(super) fn add(&mut self, id: u64, name: Name, origin: Origin) -> Result<(), GameError> {
        self.ids.insert(name.clone(), id);
        let member = Member {
            name,
            spawned: Generation(self.generation.0 + 1),
            life_changed: self.generation,
            pending: Pending { awaits_spawn: true, ..Pending::default() },
            placed: origin.home,
            origin,
            moved_to: None,
            cast_target: None,
            is_cast_reported: false,
            results: None,
            fractions: Vec::new(),
        };
        self.members.insert(id, member);
        self.mark_stale(id)
    }

    /// Gives back the member's name.
    pub(super) fn remove(&mut self, id: u64) -> Option<Name> {
        let member = self.members.remove(&id)?;
        self.ids.remove(&member.name);
        Some(member.name)
    }

    pub(super) fn pending(&mut self, id: u64) -> Result<&mut Pending, GameError> {
        let pending = &mut self.members.get_mut(&id).ok_or(GameError::UnknownActor(id))?.pending;
        if !std::mem::replace(&mut pending.is_listed, true) {
            self.with_pending.push(id);
        }
        Ok(pending)
    }

    /// Notes that the member has spawned, died, revived, left or joined.
    pub(super) fn mark_stale(&mut self, id: u64) -> Result<(), GameError> {
        self.generation.0 += 1;
        self.get_mut(id)?.life_changed = self.generation;
        self.pending(id)?.mark_stale();
        Ok(())
    }

    pub(super) fn mark_all_stale(&mut self) {
        self.with_pending.clear();
        for (&id, Member { pending, .. }) in &mut self.members {
            pending.is_listed = true;
            pending.mark_stale();
            self.with_pending.push(id);
        }
    }

    /// Notes that a tick has applied every pending report.
    pub(super) fn clear_pending(&mut self) {
        for id in self.with_pending.drain(..) {
            if let Some(Member { pending, .. }) = self.members.get_mut(&id) {
                (pending.is_listed, pending.is_stale, pending.awaits_spawn) = (false, false, false);
                pending.reports.clear();
            }
        }
    }
}

impl Pending {
    fn mark_stale(&mut self) {
        self.is_stale = true;
        self.reports.clear();
    }
}

impl Member {
    const MAX_FRACTIONS: usize = 64;

    /// The whole hit points nearest to `amount` plus what earlier hits from the source left over.
    pub(super) fn whole_points(&mut self, hit_source: HitSource, amount: Milli) -> i64 {
        let place = self.fractions.iter().position(|(known, _)| *known == hit_source);
        let total = amount + place.map_or(Milli::ZERO, |place| self.fractions.remove(place).1);
        let whole = (total.thousandths() + 500) / 1000;
        if total != Milli::whole(whole) {
            if self.fractions.len() == Self::MAX_FRACTIONS {
                self.fractions.remove(0);
            }
            self.fractions.push((hit_source, total - Milli::whole(whole)));
        }
        whole
    }
}
