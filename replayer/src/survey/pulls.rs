//! Cuts a session into pulls.
//!
//! A **pull** is one stretch of fighting. It begins with a hostile act between two living actors. It
//! ends with the flow, after a long silence, or after a short one once only one side is still fighting.

use std::ops::RangeInclusive;

use aggro_core::event::{Cause, LifeChange, Switch};
use aggro_core::{Actor, BattleTick, Event, Milli, Name, Seconds, Tick, World};
use rustc_hash::{FxHashMap, FxHashSet};

const LONG_SILENCE: Seconds = Seconds::from_millis(20_000);
const SHORT_SILENCE: Seconds = Seconds::from_millis(5000);
/// A game can run without end, and memory must not follow.
const MAX_PULLS: usize = 10_000;
const MAX_FIGHTERS: usize = 50_000;

/// The pulls so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pulls {
    pub(crate) ended: Vec<Fighting>,
    /// Whether some pulls or fighters were left out for want of room.
    pub(crate) overflowed: bool,
    current: Option<Fighting>,
    /// The place of each fighter of the current pull.
    places: FxHashMap<Name, usize>,
    /// One copy of each team's name, for all its fighters to share.
    teams: FxHashSet<Name>,
    last_act: BattleTick,
    fighters: usize,
}

/// One pull, before it is known which side is the enemy.
#[derive(Clone, Debug)]
pub(crate) struct Fighting {
    pub(crate) ticks: RangeInclusive<Tick>,
    /// In order of appearance.
    pub(crate) fighters: Vec<Fighter>,
    pub(crate) end: End,
}

/// What ended a pull.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Silence,
    Flow,
    /// The recording ended, or has a gap.
    Recording,
}

#[derive(Clone, Debug)]
pub(crate) struct Fighter {
    pub(crate) name: Name,
    pub(crate) team: Option<Name>,
    pub(crate) is_owner: bool,
    pub(crate) joined: Tick,
    pub(crate) damage_taken: i64,
    pub(crate) deaths: u64,
    pub(crate) fate: Fate,
}

/// What became of a fighter after its last act. A revival does not count until it fights again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Fighting,
    Died,
    Left,
    Reset,
}

impl Fighter {
    /// Its team. Where a trace gives no teams, the owners are one side and the rest another.
    pub(crate) fn side(&self) -> (Option<&Name>, bool) {
        (self.team.as_ref(), self.team.is_none() && self.is_owner)
    }
}

impl Fighting {
    /// Whether someone is out of the fight, and all the rest are on one side.
    fn is_decided(&self) -> bool {
        let mut sides = self.fighters.iter().filter(|it| it.fate == Fate::Fighting).map(Fighter::side);
        let first = sides.next();
        sides.all(|side| Some(side) == first) && self.fighters.iter().any(|it| it.fate != Fate::Fighting)
    }
}

impl Pulls {
    /// Takes an event that is about to happen to `world`.
    pub(super) fn event(&mut self, event: &Event, world: &World) {
        let actor = |id| world.actor(id);
        match *event {
            Event::Damage { source: Some(source), target, amount, .. } => {
                self.hostile_act(world, actor(source), actor(target));
                if let Some(victim) = self.fighter(world, actor(target)) {
                    victim.damage_taken = victim.damage_taken.saturating_add(amount);
                }
            }
            Event::Taunt { source, target, .. } | Event::Control { source, target, .. } => {
                self.hostile_act(world, actor(source), actor(target));
            }
            Event::Switch(Switch { owner, to: Some(target), .. }) => {
                self.hostile_act(world, actor(owner), actor(target));
                self.fighter(world, actor(owner)).into_iter().for_each(|owner| owner.is_owner = true);
            }
            Event::Threat(ref change) if change.ledger.delta() > Milli::ZERO => {
                self.hostile_act(world, actor(change.source), actor(change.owner));
            }
            // A chase keeps a pull going.
            Event::Walk { actor: id, .. } | Event::Place { actor: id, .. } => {
                if let Some(target) = actor(id).target().filter(|_| self.fighter(world, actor(id)).is_some())
                {
                    self.hostile_act(world, actor(id), actor(target));
                }
            }
            Event::Heal { source: Some(source), target, .. }
                if actor(source).is_active()
                    && self.fighter(world, actor(target)).is_some_and(|it| it.fate == Fate::Fighting) =>
            {
                self.join(world, actor(source));
            }
            Event::Life { actor: id, change: LifeChange::Death } => {
                self.drop_out(world, actor(id), Fate::Died);
            }
            Event::Life { actor: id, change: LifeChange::Leave | LifeChange::Despawn } => {
                self.drop_out(world, actor(id), Fate::Left);
            }
            Event::Leash { actor: id, returning: true }
            | Event::Switch(Switch { owner: id, cause: Some(Cause::Reset), .. }) => {
                self.drop_out(world, actor(id), Fate::Reset);
            }
            Event::Flow(flow) if flow.is_over() => self.end(world, End::Flow),
            _ => {}
        }
    }

    /// Ends the current pull. If it was already over, it ended in silence.
    pub(super) fn end(&mut self, world: &World, end: End) {
        let is_over = self.is_over(world);
        let Some(mut pull) = self.current.take() else { return };
        if !is_over {
            pull.end = end;
            if !pull.is_decided() {
                pull.ticks = *pull.ticks.start()..=world.tick();
            }
        }
        self.places.clear();
        self.ended.push(pull);
    }

    fn is_silent_for(&self, world: &World, time: Seconds) -> bool {
        world.battle_tick().since(self.last_act) >= world.rules().tick_rate.ticks_in(time)
    }

    fn is_over(&self, world: &World) -> bool {
        self.is_silent_for(world, SHORT_SILENCE)
            && (self.is_silent_for(world, LONG_SILENCE)
                || self.current.as_ref().is_none_or(Fighting::is_decided))
    }

    fn hostile_act(&mut self, world: &World, actor: &Actor, victim: &Actor) {
        let can_fight = |actor: &Actor| actor.is_active() && !actor.is_returning();
        if actor.is_friendly_to(victim)
            || actor.id() == victim.id()
            || !can_fight(actor)
            || !can_fight(victim)
            || world.flow().is_over()
        {
            return;
        }
        if self.is_over(world) {
            self.end(world, End::Silence);
        }
        if self.ended.len() == MAX_PULLS {
            return self.overflowed = true;
        }
        let now = world.tick();
        self.current.get_or_insert_with(|| Fighting {
            ticks: now..=now,
            fighters: Vec::new(),
            end: End::Silence,
        });
        self.extend(world);
        self.join(world, actor);
        self.join(world, victim);
    }

    fn extend(&mut self, world: &World) {
        self.last_act = world.battle_tick();
        self.current.iter_mut().for_each(|pull| pull.ticks = *pull.ticks.start()..=world.tick());
    }

    fn join(&mut self, world: &World, actor: &Actor) {
        let Some(pull) = &mut self.current else { return };
        if let Some(&place) = self.places.get(actor.name()) {
            let fighter = &mut pull.fighters[place];
            (fighter.fate, fighter.is_owner) = (Fate::Fighting, fighter.is_owner || actor.is_owner());
        } else if self.fighters < MAX_FIGHTERS {
            self.fighters += 1;
            self.places.insert(actor.name().clone(), pull.fighters.len());
            self.teams.extend(actor.team().cloned());
            pull.fighters.push(Fighter {
                name: actor.name().clone(),
                team: actor.team().and_then(|team| self.teams.get(team)).cloned(),
                is_owner: actor.is_owner(),
                joined: world.tick(),
                damage_taken: 0,
                deaths: 0,
                fate: Fate::Fighting,
            });
        } else {
            self.overflowed = true;
        }
    }

    /// `actor`, if it has fought in a pull that is still going on.
    fn fighter(&mut self, world: &World, actor: &Actor) -> Option<&mut Fighter> {
        let place = *self.places.get(actor.name())?;
        if self.is_over(world) {
            self.end(world, End::Silence);
        }
        self.current.as_mut()?.fighters.get_mut(place)
    }

    fn drop_out(&mut self, world: &World, actor: &Actor, fate: Fate) {
        let counts = |fighter: &&mut Fighter| fighter.fate == Fate::Fighting || fate == Fate::Died;
        if let Some(fighter) = self.fighter(world, actor).filter(counts).filter(|_| !actor.is_dead()) {
            (fighter.fate, fighter.deaths) = (fate, fighter.deaths + u64::from(fate == Fate::Died));
            self.extend(world);
        }
    }
}
