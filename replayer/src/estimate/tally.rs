//! Compares the game's targets with ours, tick by tick.
//!
//! An owner is compared from its first logged switch, on each tick on which either side gives it a
//! target. It is left out once it has been silent for a while: logs seldom say that a fight is over.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aggro_core::event::Switch;
use aggro_core::world::Entry;
use aggro_core::{Event, Flow, Milli, Name, Seconds, Tick, TickRate, World};

use super::roles::Roles;
use super::{Agreement, Disagreement, OwnerAgreement};
use crate::diagnose::total_time;

/// An owner that no line has mentioned for this long is out of the fight.
const SILENCE: Seconds = Seconds::from_millis(10_000);

pub(super) struct Tally {
    rate: TickRate,
    uses_positions: bool,
    fighting: BTreeMap<Name, Fighter>,
    /// The ticks on which each owner was compared.
    ticks: BTreeMap<Name, Ticks>,
    /// The game's switches to someone on this tick, as owner and target.
    switches_now: Vec<(Name, Name)>,
    game_switches: u64,
    agreed_switches: u64,
    aggro_switches: u64,
    ended: Ended,
}

struct Fighter {
    target: Option<Name>,
    until: Tick,
    open: Option<Disagreement>,
}

#[derive(Clone, Copy, Default)]
struct Ticks {
    compared: u32,
    agreed: u32,
}

/// The disagreements that are over: how many, the first, and the longest.
#[derive(Default)]
struct Ended {
    count: u64,
    first: Option<Seconds>,
    longest: Vec<Disagreement>,
}

impl Tally {
    pub(super) fn new(rate: TickRate, roles: &Roles) -> Self {
        Self {
            rate,
            uses_positions: roles.has_positions(),
            fighting: BTreeMap::new(),
            ticks: BTreeMap::new(),
            switches_now: Vec::new(),
            game_switches: 0,
            agreed_switches: 0,
            aggro_switches: 0,
            ended: Ended::default(),
        }
    }

    /// Notes events of the trace that fall on our `tick`, which has yet to run.
    pub(super) fn note_game(&mut self, tick: Tick, events: &[Event], game: &World) {
        let name = |id| game.actor(id).name().clone();
        for event in events {
            if let Event::Switch(Switch { owner, to: Some(to), .. }) = *event {
                self.switches_now.push((name(owner), name(to)));
            }
            for actor in event.actor_ids().map(|id| game.actor(id)) {
                let is_known = actor.last_switch().is_some() && actor.is_active();
                let until = if is_known { tick.after(self.rate.ticks_in(SILENCE)) } else { tick };
                let target = actor.target().map(name);
                match self.fighting.get_mut(actor.name()) {
                    Some(fighter) => (fighter.target, fighter.until) = (target, until),
                    None if is_known => drop(
                        self.fighting.insert(actor.name().clone(), Fighter { target, until, open: None }),
                    ),
                    None => {}
                }
            }
        }
    }

    /// Notes a tick of ours, after which our world is `ours`.
    pub(super) fn note_ours(&mut self, events: &[Event], ours: &World) {
        let target_of = |owner: &Name| Some(ours.actor(ours.named(owner)?.target()?).name());
        for (owner, to) in self.switches_now.drain(..) {
            self.game_switches += 1;
            self.agreed_switches += u64::from(target_of(&owner) == Some(&to));
        }
        let is_switch = |event: &&Event| matches!(event, Event::Switch(Switch { to: Some(_), .. }));
        self.aggro_switches += events.iter().filter(is_switch).count() as u64;

        let now = self.rate.time_of(ours.tick());
        self.fighting.retain(|owner, fighter| {
            let (game, our) = (fighter.target.as_ref(), target_of(owner));
            let is_fighting = ours.tick() < fighter.until;
            let is_compared = is_fighting && game.or(our).is_some() && ours.flow() == Flow::Battle;
            let is_over = |open: &mut Disagreement| {
                !is_compared || (open.game_target.as_ref(), open.aggro_target.as_ref()) != (game, our)
            };
            self.ended.add(fighter.open.take_if(is_over), now);
            if is_compared {
                let ticks = self.ticks.entry(owner.clone()).or_default();
                ticks.compared += 1;
                ticks.agreed += u32::from(game == our);
            }
            if is_compared && game != our {
                fighter.open.get_or_insert_with(|| disagreement(ours, owner, game, our));
            }
            is_fighting
        });
    }

    /// `end` is the tick after the last.
    pub(super) fn finish(mut self, end: Tick) -> Agreement {
        self.fighting.into_values().for_each(|fighter| self.ended.add(fighter.open, self.rate.time_of(end)));
        self.ended.keep_longest();
        self.ended.longest.sort_by_key(|disagreement| disagreement.from);

        let time = |ticks| total_time(ticks, self.rate);
        let share = |agreed: u64, compared: u64| {
            Some(Milli::from_thousandths((agreed * 1000).checked_div(compared)?.cast_signed()))
        };
        let total =
            |part: fn(&Ticks) -> u32| self.ticks.values().map(|ticks| u64::from(part(ticks))).sum::<u64>();
        let (compared, agreed) = (total(|ticks| ticks.compared), total(|ticks| ticks.agreed));
        let owner = |(name, ticks): (Name, Ticks)| OwnerAgreement {
            owner: name,
            compared_time: time(ticks.compared.into()),
            agreed_time: time(ticks.agreed.into()),
            share: share(ticks.agreed.into(), ticks.compared.into()).unwrap_or_default(),
        };
        let mut owners: Vec<_> = self.ticks.into_iter().map(owner).collect();
        let disagreed =
            |it: &OwnerAgreement| self.rate.ticks_in(it.compared_time) - self.rate.ticks_in(it.agreed_time);
        owners.sort_unstable_by_key(|it| (Reverse(disagreed(it)), it.owner.clone()));
        Agreement {
            compared_time: time(compared),
            agreed_time: time(agreed),
            share: share(agreed, compared),
            game_switches: self.game_switches,
            agreed_switches: self.agreed_switches,
            aggro_switches: self.aggro_switches,
            uses_positions: self.uses_positions,
            rules: None,
            first_disagreement: self.ended.first,
            owners,
            disagreement_count: self.ended.count,
            disagreements: self.ended.longest,
        }
    }
}

fn disagreement(world: &World, owner: &Name, game: Option<&Name>, ours: Option<&Name>) -> Disagreement {
    let threat = |source: Option<&Name>| {
        let entry = world.table(world.named(owner)?).entry(world.id_of(source?)?);
        entry.map(Entry::threat)
    };
    let now = world.rules().tick_rate.time_of(world.tick());
    Disagreement {
        owner: owner.clone(),
        from: now,
        to: now,
        game_target: game.cloned(),
        aggro_target: ours.cloned(),
        game_threat: threat(game),
        aggro_threat: threat(ours),
    }
}

impl Ended {
    fn add(&mut self, disagreement: Option<Disagreement>, to: Seconds) {
        let Some(disagreement) = disagreement else { return };
        self.count += 1;
        self.first = self.first.into_iter().chain([disagreement.from]).min();
        self.longest.push(Disagreement { to, ..disagreement });
        if self.longest.len() >= 2 * Agreement::MAX_DISAGREEMENTS {
            self.keep_longest();
        }
    }

    fn keep_longest(&mut self) {
        self.longest.sort_by_key(|disagreement| Reverse(disagreement.duration()));
        self.longest.truncate(Agreement::MAX_DISAGREEMENTS);
    }
}
