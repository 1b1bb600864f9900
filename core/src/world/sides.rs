//! Who is hostile to whom. Every rule and every explanation asks here, and compares no teams itself.
//!
//! An actor's **team** is its spec's, unless an aura gives it another. Two actors are **hostile** if
//! their teams differ and no group of [`Rules::allies`] lists both. They are **friendly** otherwise.
//! In a trace a team may be unknown, and that actor is then neither.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Actor, Presence, World};
use crate::{Authority, Name, Rules};

/// Whom a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Allies,
    Enemies,
}

/// For each team, a bit for each group of allies that lists it.
#[derive(Clone, Debug, Default)]
pub(super) struct Alliances(FxHashMap<Name, u64>);

impl Alliances {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut bits = FxHashMap::<Name, u64>::default();
        for (bit, group) in rules.allies.iter().take(Rules::MAX_ALLIANCES).enumerate() {
            group.iter().for_each(|team| *bits.entry(team.clone()).or_default() |= 1 << bit);
        }
        Self(bits)
    }

    pub(super) fn of(&self, team: &Name) -> u64 {
        self.0.get(team).copied().unwrap_or(0)
    }

    fn are_hostile(&self, one: &Name, other: &Name) -> bool {
        one != other && self.of(one) & self.of(other) == 0
    }
}

impl Actor {
    /// The team that it fights for now, if known.
    pub fn team(&self) -> Option<&Name> {
        self.team.as_ref()
    }

    /// Whether the two are known to be hostile now: of different teams, which are not allied.
    #[inline]
    pub fn is_hostile_to(&self, other: &Self) -> bool {
        matches!((&self.team, &other.team), (Some(mine), Some(theirs)) if mine != theirs)
            && self.alliances & other.alliances == 0
    }

    /// Whether the two are known to be of one team now, or of allied teams.
    pub fn is_friendly_to(&self, other: &Self) -> bool {
        self.team.is_some() && other.team.is_some() && !self.is_hostile_to(other)
    }
}

impl World {
    /// Whether the members of `team` are on that side of `me`.
    #[inline]
    pub(super) fn is_on_side(&self, me: &Actor, team: &Name, side: Side) -> bool {
        let is_allied = || me.alliances != 0 && me.alliances & self.index.alliances.of(team) != 0;
        (me.team.as_ref() == Some(team) || is_allied()) == (side == Side::Allies)
    }

    /// Whether a team that is hostile to any of `teams` has gained or lost a living member on this tick.
    pub(crate) fn has_an_enemy_changed(&self, teams: &FxHashSet<Name>) -> bool {
        let is_enemy = |changed| teams.iter().any(|team| self.index.alliances.are_hostile(team, changed));
        self.index.grid.changed_teams.iter().any(is_enemy)
    }

    /// Whether no two of the living are hostile, and an enemy of theirs is dead.
    ///
    /// Everyone counts for the team that it spawned in, so that mind control defeats no side.
    pub(crate) fn is_a_side_dead(&self) -> bool {
        let are_hostile = |one, other| self.index.alliances.are_hostile(one, other);
        let mut living: SmallVec<[&Name; 8]> = SmallVec::new();
        let is_alive = |actor: &&Actor| !actor.dead && actor.presence != Presence::Despawned;
        for team in self.actors().iter().filter(is_alive).filter_map(|actor| actor.spec.team.as_ref()) {
            if living.iter().any(|other| are_hostile(team, other)) {
                return false;
            }
            living.extend((!living.contains(&team)).then_some(team));
        }
        let mut dead =
            self.actors().iter().filter(|actor| actor.dead).filter_map(|actor| actor.spec.team.as_ref());
        dead.any(|team| living.is_empty() || living.iter().any(|other| are_hostile(team, other)))
    }

    /// Whether `source`, which is on the table of `owner`, has stopped being hostile.
    ///
    /// A game may list an owner's own team on its table, so in a trace that alone shows nothing.
    #[inline]
    pub(crate) fn has_made_peace(&self, owner: &Actor, source: &Actor) -> bool {
        let by_spawning =
            || [owner, source].iter().all(|actor| actor.spec.team == owner.team && actor.team == owner.team);
        let can_change = self.state.auras_applied > 0 || !self.rules().allies.is_empty();
        can_change
            && owner.is_friendly_to(source)
            && !(self.rules().authority == Authority::Trace && by_spawning())
    }
}
