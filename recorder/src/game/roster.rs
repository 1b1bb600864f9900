//! Who is who: the game's ids, the core's names, and what the game has said since the last tick.
//!
//! A member is **unsettled** from a turn in its life until the fight has heard of it.
//! What the world says of an unsettled member is out of date, and is not passed on.

use aggro_core::tree::{NodeResults, TreeId};
use aggro_core::{Action, Actor, Milli, Name, Position, World};
use rustc_hash::FxHashMap;

use super::GameError;

#[derive(Debug, Default)]
pub(super) struct Roster {
    members: FxHashMap<u64, Member>,
    ids: FxHashMap<Name, u64>,
    /// The members that have news.
    newsworthy: Vec<u64>,
    /// The members whose positions are yet to be sent.
    pub(super) moved: Vec<u64>,
    era: Era,
}

/// Counts the turns in all members' lives: spawns, deaths, revivals, leavings and joinings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Era(u64);

#[derive(Debug)]
pub(super) struct Member {
    pub(super) name: Name,
    pub(super) spawned: Era,
    /// The latest turn in its life.
    pub(super) turned: Era,
    pub(super) news: News,
    /// The latest position given to the fight.
    pub(super) placed: Position,
    /// The latest position reported, until it is given to the fight.
    pub(super) moved_to: Option<Position>,
    /// Whom it is casting on, and since when.
    pub(super) cast_target: Option<(u64, Era)>,
    /// Its tree's results on the tick before, which tell a leaf that starts from one that goes on.
    pub(super) results: Option<(TreeId, NodeResults)>,
    fractions: Vec<(Trickle, Milli)>,
}

/// What the game has said of a member that the fight has not heard yet.
#[derive(Debug, Default)]
pub(super) struct News {
    is_listed: bool,
    pub(super) is_unsettled: bool,
    /// Whether the fight has yet to hear of this life at all.
    pub(super) is_unborn: bool,
    /// The latest word on each topic.
    pub(super) stated: Vec<(Topic, Action)>,
}

/// Something of which an actor has one state at a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Life,
    Hp,
    Screen,
    /// From the owner whose life turned in this era, or from everyone.
    Hiding(Option<Era>),
    Key(Name),
    Answer(Name),
}

/// Hits on a member whose fractions add up: those of one kind from one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trickle {
    Damage(Option<u64>),
    Heal(Option<u64>),
}

impl Roster {
    pub(super) fn len(&self) -> usize {
        self.members.len()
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
    pub(super) fn settled<'w>(&self, id: u64, world: &'w World) -> Option<&'w Actor> {
        let member = self.members.get(&id).filter(|member| !member.news.is_unsettled)?;
        Some(world.actor(world.id_of(&member.name)?))
    }

    /// The id of an actor that is alive and in the fight, as far as the game has said.
    pub(super) fn id_if_standing(&self, actor: &Actor) -> Option<u64> {
        let is_settled = |id: &u64| self.members.get(id).is_some_and(|member| !member.news.is_unsettled);
        self.id_of(actor).filter(|id| actor.is_active() && is_settled(id))
    }

    /// Whom a member is casting on, unless that has died or left since the cast began.
    pub(super) fn cast_target(&self, caster: u64) -> Option<u64> {
        let (id, began) = self.members.get(&caster)?.cast_target?;
        self.is_unchanged_since(id, began).then_some(id)
    }

    pub(super) fn era(&self) -> Era {
        self.era
    }

    /// Whether a member is still there, and its life has taken no turn.
    pub(super) fn is_unchanged_since(&self, id: u64, era: Era) -> bool {
        self.members.get(&id).is_some_and(|member| member.turned <= era)
    }

    /// `wanted`, or `wanted#id` if another member has that name.
    pub(super) fn free_name(&self, id: u64, wanted: Name) -> Name {
        let mut name = wanted;
        while self.ids.get(&name).is_some_and(|&holder| holder != id) {
            // Signed, as an engine shows the ids that it hands out below zero.
            name = format!("{name}#{}", id as i64).into();
        }
        name
    }

    /// Adds a member whose id and name are free.
    pub(super) fn add(&mut self, id: u64, name: Name, position: Position) -> Result<(), GameError> {
        self.ids.insert(name.clone(), id);
        let member = Member {
            name,
            spawned: Era(self.era.0 + 1),
            turned: self.era,
            news: News { is_unborn: true, ..News::default() },
            placed: position,
            moved_to: None,
            cast_target: None,
            results: None,
            fractions: Vec::new(),
        };
        self.members.insert(id, member);
        self.unsettle(id)
    }

    /// Gives back the member's name.
    pub(super) fn remove(&mut self, id: u64) -> Option<Name> {
        let member = self.members.remove(&id)?;
        self.ids.remove(&member.name);
        Some(member.name)
    }

    pub(super) fn news(&mut self, id: u64) -> Result<&mut News, GameError> {
        let news = &mut self.members.get_mut(&id).ok_or(GameError::UnknownActor(id))?.news;
        if !std::mem::replace(&mut news.is_listed, true) {
            self.newsworthy.push(id);
        }
        Ok(news)
    }

    /// The member's life takes a turn.
    pub(super) fn unsettle(&mut self, id: u64) -> Result<(), GameError> {
        self.era.0 += 1;
        self.get_mut(id)?.turned = self.era;
        self.news(id)?.unsettle();
        Ok(())
    }

    pub(super) fn unsettle_all(&mut self) {
        self.newsworthy.clear();
        for (&id, Member { news, .. }) in &mut self.members {
            news.is_listed = true;
            news.unsettle();
            self.newsworthy.push(id);
        }
    }

    /// The fight has heard all news.
    pub(super) fn settle(&mut self) {
        for id in self.newsworthy.drain(..) {
            if let Some(Member { news, .. }) = self.members.get_mut(&id) {
                (news.is_listed, news.is_unsettled, news.is_unborn) = (false, false, false);
                news.stated.clear();
            }
        }
    }
}

impl News {
    fn unsettle(&mut self) {
        self.is_unsettled = true;
        self.stated.clear();
    }
}

impl Member {
    const MAX_FRACTIONS: usize = 64;

    /// The whole hit points nearest to `amount` plus what earlier hits of the trickle left over.
    pub(super) fn whole_points(&mut self, trickle: Trickle, amount: Milli) -> i64 {
        let place = self.fractions.iter().position(|(known, _)| *known == trickle);
        let total = amount + place.map_or(Milli::ZERO, |place| self.fractions.remove(place).1);
        let whole = (total.thousandths() + 500) / 1000;
        if total != Milli::whole(whole) {
            if self.fractions.len() == Self::MAX_FRACTIONS {
                self.fractions.remove(0);
            }
            self.fractions.push((trickle, total - Milli::whole(whole)));
        }
        whole
    }
}
