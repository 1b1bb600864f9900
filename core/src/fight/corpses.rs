//! Lets corpses rest, so that a tick's cost does not grow with the number of the dead.
//!
//! A corpse that is never despawned still has a tree, which ticks. Such a tick repeats the last one
//! unless something has happened to the corpse, or an enemy has come within `ai.far_distance` or
//! gone beyond it. So a corpse **rests**, and no step visits it, until one of these happens:
//!
//! - It gives an order, or an event names it.
//! - An enemy of any resting corpse spawns, dies, revives, joins, leaves or changes its team.
//! - Someone may have moved far enough, as its [`Leeway`] tells.
//! - The flow changes, or the fight is tuned.
//!
//! A debug build checks on every tick that each resting corpse could still begin to rest.

use rustc_hash::FxHashSet;

use super::Fight;
use super::targeting::idle_state;
use crate::world::{Leeway, Side};
use crate::{Actor, ActorId, Event, Milli, Name};

/// Corpses are put to rest on one tick in this many, so that one that is often woken costs little more.
const TICKS_BETWEEN_SWEEPS: u32 = 16;

/// It only saves work, and so is no state.
#[derive(Debug, Default)]
pub(super) struct Corpses {
    /// For each actor that rests, how long it may.
    rests: Vec<Option<Leeway>>,
    /// No rest ends before this. None if nobody rests.
    shortest: Option<Leeway>,
    teams: FxHashSet<Name>,
}

impl Fight {
    /// Wakes the corpses that this tick may concern, given its events from `first` on.
    #[inline]
    pub(super) fn wake_corpses(&mut self, first: usize) {
        let Some(shortest) = self.corpses.shortest else { return };
        let mut wakes_all = self.world.has_an_enemy_changed(&self.corpses.teams);
        for place in first..self.step.events.len() {
            let event = &self.step.events[place];
            wakes_all |= matches!(event, Event::Flow(_) | Event::Tuned(_));
            event.actor_slots().into_iter().flatten().for_each(|id| self.wake_corpse(id));
        }
        if wakes_all || !self.world.is_within(shortest) {
            let Self { world, corpses, private, .. } = self;
            corpses
                .rests
                .iter_mut()
                .for_each(|rest| _ = rest.take_if(|it| wakes_all || !world.is_within(*it)));
            corpses.shortest = corpses.rests.iter().flatten().min().copied();
            private.minds.awake.clear();
            private
                .minds
                .awake
                .extend(ActorId::all(world.actors().len()).filter(|&id| !corpses.is_resting(id)));
        }
        debug_assert!(
            self.ids().all(|id| !self.corpses.is_resting(id) || self.room_to_rest(id).is_some()),
            "a corpse was wrongly left at rest"
        );
    }

    #[inline]
    pub(super) fn wake_corpse(&mut self, id: ActorId) {
        if self.corpses.rests.get_mut(id.index()).and_then(Option::take).is_some() {
            let awake = &mut self.private.minds.awake;
            awake.insert(awake.partition_point(|&other| other < id), id);
        }
    }

    pub(super) fn put_corpses_to_rest(&mut self) {
        if !self.world.tick().0.is_multiple_of(TICKS_BETWEEN_SWEEPS) {
            return;
        }
        if self.corpses.shortest.is_none() {
            self.corpses.teams.clear();
        }
        let mut awake = std::mem::take(&mut self.private.minds.awake);
        awake.retain(|&id| {
            let Some((room, team)) = self.room_to_rest(id).zip(self.world.actor(id).team()) else {
                return true;
            };
            let (leeway, corpses) = (self.world.leeway(room), &mut self.corpses);
            corpses.rests.resize(self.world.actors().len(), None);
            corpses.rests[id.index()] = Some(leeway);
            corpses.shortest = Some(corpses.shortest.map_or(leeway, |shortest| shortest.min(leeway)));
            corpses.teams.insert(team.clone());
            false
        });
        self.private.minds.awake = awake;
    }

    /// How much its distance from any enemy can change while a visit would do nothing, if it would now.
    fn room_to_rest(&self, id: ActorId) -> Option<Milli> {
        let (world, corpse, profile) = (&self.world, self.world.actor(id), &self.profiles[id.index()]);
        let is_still = corpse.is_dead()
            && corpse.is_present()
            && self.private.minds[id].is_blank()
            && corpse.cast().is_none()
            && corpse.source_count() == 0
            && corpse.target().is_none()
            && (profile.chooser.is_none() || corpse.chosen_state() == idle_state(corpse))
            && corpse.hit_span().until <= world.battle_tick();
        if !is_still {
            return None;
        }
        let Some(tree) = profile.tree_of(corpse) else { return Some(Milli::MAX) };
        let (leaf, results) = world.tree(tree).opening(corpse, world.battle_tick()).wait(|| false)?;
        let last =
            corpse.tree().filter(|it| it.tree == tree && it.leaf == Some(leaf) && it.results == results)?;
        let (is_far, room) = self.nearness(corpse);
        (is_far == last.far).then_some(room)
    }

    /// Whether no enemy is within `ai.far_distance`, and how much any distance can change before that does.
    fn nearness(&self, corpse: &Actor) -> (bool, Milli) {
        let limit = self.world.rules().ai.far_distance;
        let (here, sight) = (corpse.position().unwrap_or_default(), limit + limit);
        let enemies = self.world.around(corpse, sight, Side::Enemies).filter_map(Actor::position);
        match enemies.min_by_key(|&there| here.squared_distance(there)) {
            Some(there) if here.is_within(limit, there) => (false, limit - here.distance(there)),
            Some(there) => (true, here.distance(there) - limit),
            None => (true, limit),
        }
    }
}

impl Corpses {
    fn is_resting(&self, id: ActorId) -> bool {
        self.rests.get(id.index()).is_some_and(Option::is_some)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use crate::tree::{NodeSpec, Status, Tree};
    use crate::{Action, ActorSpec, Command, Fight, Flow, Milli, Position, Setup};

    const NAMES: [&str; 5] = ["Wolf", "Bear", "Boar", "Tank", "Rogue"];

    fn place(x: i64) -> Position {
        Position::new(Milli::whole(x), Milli::ZERO, Milli::ZERO).unwrap()
    }

    /// The first three are enemies of the rest.
    fn spec(number: usize, x: i64) -> ActorSpec {
        let mut spec = ActorSpec::new(NAMES[number], if number < 3 { "wild" } else { "party" });
        (spec.tree, spec.position) = (Some("beast".into()), Some(place(x)));
        spec
    }

    fn start() -> Fight {
        let nodes =
            [("ReactiveFallback", 0), ("ReactiveSequence", 1), ("IsDead", 2), ("Die", 2), ("Flinch", 1)];
        let tree = Tree::new("beast", nodes.map(|(tag, depth)| NodeSpec::new(tag, depth)).into()).unwrap();
        let actors = (0..NAMES.len()).map(|number| spec(number, number as i64 * 12)).collect();
        Fight::new(Setup { trees: vec![Arc::new(tree)], actors, ..Setup::default() }).unwrap()
    }

    fn commands() -> impl Strategy<Value = Command> {
        (0..NAMES.len(), 0..14, -20..90_i64).prop_map(|(number, verb, x)| {
            let action = match verb {
                0 => Action::Revive,
                1 | 2 => Action::Move(place(x)),
                3 => Action::Place(place(x)),
                4 => Action::Spawn(Arc::new(spec(number, x))),
                5 => Action::Leave,
                6 => Action::Join,
                7 => Action::OffScreen,
                8 => Action::Answer { leaf: "Howl".into(), status: Status::Success },
                9 => Action::Flow(if x < 0 { Flow::Result } else { Flow::Battle }),
                _ => Action::Kill,
            };
            Command::new(NAMES[number], action)
        })
    }

    #[test]
    fn a_tick_visits_only_the_living() {
        let mut fight = start();
        fight.step(&["Wolf", "Bear", "Boar"].map(|name| Command::new(name, Action::Kill)));
        (0..40).for_each(|_| _ = fight.step(&[]));
        assert_eq!(fight.private.minds.awake.len(), 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 48, ..Default::default() })]

        #[test]
        fn resting_changes_no_event_and_no_hash(script in prop::collection::vec((commands(), 1..60), 25)) {
            let (mut resting, mut restless) = (start(), start());
            for (command, ticks) in script {
                for tick in 0..ticks {
                    let commands = if tick == 0 { std::slice::from_ref(&command) } else { &[] };
                    prop_assert_eq!(resting.step(commands), restless.step(commands));
                    restless.ids().for_each(|id| restless.wake_corpse(id));
                    prop_assert_eq!(resting.state_hash(), restless.state_hash());
                }
            }
        }
    }
}
