use std::collections::BTreeMap;

use aggro_core::event::LifeChange;
use aggro_core::tree::NodeResult;
use aggro_core::world::Validity;
use aggro_core::{Event, Extensions, Fight, Milli, Step, World};
use aggro_replayer::describe::{EventView, StateView};
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;

use crate::common::{RandomFight, fights, seeded};

/// Shows each tick with the world before it and the world after it.
pub(crate) fn watch(fight: &RandomFight, mut observe: impl FnMut(&World, &Step, &World)) {
    let mut live = fight.start();
    for commands in &fight.ticks {
        let before = live.world().clone();
        live.step(commands);
        observe(&before, live.last_step(), live.world());
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_ledger_balances_and_accounts_for_every_table(fight in fights()) {
        let mut last = BTreeMap::new();
        watch(&fight, |_, step, world| {
            for event in &step.events {
                let Event::Threat(change) = event else { continue };
                let previous = last.insert((change.owner, change.source), change.ledger.after).unwrap_or_default();
                assert_eq!(previous - change.ledger.decayed, change.ledger.before, "{change:?}");
                assert!(change.ledger.decayed >= Milli::ZERO && change.ledger.after >= Milli::ZERO);
            }
            for (&(owner, source), &after) in &last {
                match world.table(world.actor(owner)).entry(source) {
                    Some(entry) => assert!(entry.threat() <= after),
                    None => assert_eq!(after, Milli::ZERO),
                }
            }
        });
    }

    #[test]
    fn a_running_node_that_is_passed_over_is_halted_exactly_once(fight in fights()) {
        let mut last_ticks = BTreeMap::new();
        watch(&fight, |_, step, world| {
            for event in &step.events {
                if let Event::Spawn { actor, .. } = event {
                    last_ticks.remove(actor);
                }
                let Event::TreeTicked(now) = event else { continue };
                let Some(last) = last_ticks.insert(now.actor, now.clone()) else { continue };
                let tree = world.tree(last.tree);
                for (id, node) in tree.iter() {
                    let (was, is) = (last.results.get(id), now.results.get(id));
                    if last.tree != now.tree {
                        assert_ne!(was, NodeResult::Running, "a tree was swapped while {id:?} ran");
                        continue;
                    }
                    assert!(was != NodeResult::Running || is != NodeResult::Idle, "{id:?} was dropped unhalted");
                    // Only a Parallel that finishes can halt a node on the tick that it starts.
                    let under_parallel = tree.path_to(id).iter().any(|&above| tree.node(above).spec().tag == "Parallel");
                    assert!(is != NodeResult::Halted || was == NodeResult::Running || under_parallel, "{id:?} halted twice");
                    let parent = node.parent().map(|parent| now.results.get(parent));
                    assert!(is != NodeResult::Running || parent.is_none_or(|parent| parent == is), "{id:?} runs alone");
                }
            }
        });
    }

    #[test]
    fn a_dead_actor_never_acts(fight in fights()) {
        let in_a_game = fight.setup.rules.authority == aggro_core::Authority::Game;
        watch(&fight, |before, step, _| {
            let mut world = before.clone();
            world.advance_to(step.tick);
            // An actor is checked once for a whole command, so a blow goes on after it has killed its dealer.
            let mut strikes_itself = None;
            for event in &step.events {
                if let Event::Command(command) = event {
                    let itself = command.actor.as_ref().filter(|actor| command.targets.names().contains(actor));
                    strikes_itself = itself.and_then(|name| world.id_of(name)).filter(|&id| world.actor(id).is_active());
                }
                let doer = match *event {
                    // A game's damage is a fact, whoever dealt it.
                    Event::Damage { source, .. } => source.filter(|_| !in_a_game && source != strikes_itself),
                    Event::Heal { source, .. } => source,
                    Event::Taunt { source, .. } | Event::Control { source, .. } | Event::Transfer { source, .. } => Some(source),
                    Event::Cast { actor, .. } | Event::Walk { actor, .. } => Some(actor),
                    Event::CastEnded { actor, interrupted: None, .. } | Event::Life { actor, change: LifeChange::Death } => Some(actor),
                    _ => None,
                };
                assert!(doer.is_none_or(|id| world.actor(id).is_active()), "{event:?} on tick {}", step.tick);
                world.apply(&mut event.clone()).unwrap();
            }
        });
    }

    #[test]
    fn every_target_is_valid_when_the_trees_tick(fight in fights()) {
        watch(&fight, |before, step, _| {
            let mut world = before.clone();
            world.advance_to(step.tick);
            step.events[..step.decided].iter().for_each(|event| world.apply(&mut event.clone()).unwrap());
            for owner in world.actors() {
                let contenders = world.contenders(owner);
                let valid: Vec<_> = contenders.iter().filter(|it| it.validity == Validity::Valid).map(|it| it.source.id()).collect();
                assert!(contenders.iter().all(|it| it.source.is_active() && owner.is_active()));
                assert!(owner.target().map_or(valid.is_empty(), |target| valid.contains(&target)), "tick {}", step.tick);
            }
        });
    }

    #[test]
    fn every_event_and_state_can_be_described(fight in fights()) {
        watch(&fight, |_, step, world| {
            for view in EventView::all(&step.events, world) {
                assert!(EventView::KINDS.contains(&view.kind()));
                assert_eq!(serde_json::to_value(view).unwrap()["kind"], view.kind());
                assert!(!view.to_string().contains("later release"));
            }
            if step.tick.0 % 16 == 0 {
                assert_eq!(serde_json::to_value(StateView::new(world)).unwrap()["tick"], step.tick.0);
                assert!(StateView::new(world).to_string().contains("target"));
            }
        });
    }

    #[test]
    fn the_timeline_equals_the_live_core_at_every_tick(fight in fights()) {
        let mut timeline = Timeline::from_bytes(fight.record()).unwrap();
        watch(&fight, |_, step, world| {
            let moment = timeline.at(step.tick).unwrap();
            assert_eq!(moment.events, step.events);
            assert!(moment.world == world, "the worlds differ on tick {}", step.tick);
        });
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn restoring_at_every_tick_and_running_on_gives_the_same_events(fight in fights()) {
        let (mut live, mut restored) = (fight.start(), fight.start());
        for commands in &fight.ticks {
            let world = rmp_serde::from_slice(&rmp_serde::to_vec_named(restored.world()).unwrap()).unwrap();
            restored = Fight::restore(fight.setup.clone(), Extensions::default(), world, &restored.private_state()).unwrap();
            assert_eq!(live.step(commands), restored.step(commands));
            assert_eq!(live.state_hash(), restored.state_hash());
        }
    }
}
