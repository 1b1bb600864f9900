//! What must hold of auras, redirects, picks and dice in any fight.

use std::collections::{BTreeMap, BTreeSet};

use aggro_core::event::{Cause, ThreatOp, ThreatReason};
use aggro_core::world::Validity;
use aggro_core::{Action, Actor, Event, Fight, Milli, Step, World};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::common::{fights, seeded};
use crate::properties::watch;

/// The world in which the owners chose their targets.
fn as_decided(before: &World, step: &Step) -> World {
    let mut world = before.clone();
    world.advance_to(step.tick);
    assert!(step.events[..step.decided].iter().all(|event| world.apply(&mut event.clone()).is_ok()));
    world
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_redirect_creates_and_loses_nothing(fight in fights()) {
        watch(&fight, |_, step, _| {
            for (place, event) in step.events.iter().enumerate() {
                let Event::Gain { gain, .. } = event else { continue };
                let changes = step.events[..place].iter().rev().map_while(|event| match event {
                    Event::Threat(change) => Some(change),
                    _ => None,
                });
                // A heal has no event between one table's threat and the next, so only the last table's counts.
                let of_this_gain = changes.filter(|change| {
                    Some(change.owner) == event.actor_ids().next() && change.reason != ThreatReason::Assist
                });
                let added = of_this_gain.map(|change| if let ThreatOp::Add(amount) = change.op { amount } else { Milli::MAX });
                assert_eq!(added.sum::<Milli>(), gain.total, "{gain:?}");
                assert!(gain.kept() >= Milli::ZERO);
            }
        });
    }

    #[test]
    fn a_breakdown_shows_as_decay_only_what_decayed(mut fight in fights()) {
        fight.setup.rules.threat.decay_per_second = Milli::ZERO;
        fight.ticks.iter_mut().for_each(|commands| commands.retain(|it| !matches!(it.action, Action::Tune(_))));
        watch(&fight, |_, _, world| {
            for entry in world.actors().iter().flat_map(|owner| world.table(owner).entries()) {
                assert_eq!(entry.breakdown().decay, Milli::ZERO, "{entry:?}");
            }
        });
    }

    #[test]
    fn every_target_follows_the_order_of_choice(fight in fights()) {
        watch(&fight, |before, step, _| {
            let world = as_decided(before, step);
            for owner in world.actors() {
                let (contenders, table) = (world.contenders(owner), world.table(owner));
                let valid = || contenders.iter().filter(|it| it.validity == Validity::Valid).map(|it| it.source);
                assert!(valid().all(|source| source.is_hostile_to(owner)));
                let fixates: Vec<_> = world.bonds(owner).filter(|(_, held)| held.aura.fixate).map(|(it, _)| it.id()).collect();
                let pinned: BTreeSet<_> = table.entries().filter(|entry| entry.is_pinned()).map(aggro_core::world::Entry::source).collect();
                assert_eq!(pinned, fixates.iter().copied().collect());

                let fixate = fixates.into_iter().rfind(|&holder| valid().any(|source| source.id() == holder));
                match fixate.or(table.forcing_taunt().map(|taunt| taunt.source)) {
                    Some(forced) => assert_eq!(owner.target(), Some(forced)),
                    None => {
                        let is_suppressed = owner.target().is_some_and(|target| world.actor(target).is_suppressed());
                        assert!(!is_suppressed || valid().all(Actor::is_suppressed));
                    }
                }
            }
        });
    }

    #[test]
    fn no_aura_outlasts_its_time_its_holder_or_its_bond(fight in fights()) {
        watch(&fight, |_, _, world| {
            for (holder, held) in world.actors().iter().flat_map(|actor| actor.auras().iter().map(move |held| (actor, held))) {
                assert!(holder.is_active() && !world.flow().is_over() && held.stacks <= held.aura.max_stacks);
                assert!(held.until.is_none_or(|until| until > world.battle_tick()));
                assert!(!held.aura.is_bond() || world.named(&held.caster).is_some_and(Actor::is_active));
                assert!(!held.aura.stun || holder.cast().is_none());
            }
        });
    }
}

#[test]
fn the_random_fights_meet_every_cause_and_every_new_reason() {
    let (mut runner, mut causes, mut reasons) =
        (TestRunner::new(seeded(1)), BTreeSet::new(), BTreeSet::new());
    for _ in 0..48 {
        watch(&fights().new_tree(&mut runner).unwrap().current(), |_, step, _| {
            for event in &step.events {
                match event {
                    Event::Switch(switch) => causes.extend(switch.cause),
                    Event::Threat(change) => _ = reasons.insert(change.reason),
                    _ => {}
                }
            }
        });
    }
    assert_eq!(causes, Cause::ALL.iter().copied().collect());
    assert!(
        reasons
            .is_superset(&[ThreatReason::Redirect, ThreatReason::Assist, ThreatReason::FixateEnded].into())
    );
}

const ROLLS: &str = r#"duration = 60
independent_dice = true
actors = [
  { name = "Ogre", team = "wild", hp = 900000, skills = ["rain"] },
  { name = "Ann", team = "party", hp = 900000, skills = ["rain"] },
  { name = "Bo", team = "party", hp = 900000 },
]
commands = [
  { at = [0, 2], every = [0.5, 1.5], chance = 0.5, actor = "Ann", do = "damage", target = "Ogre", amount = [1, 90] },
  { every = 7, actor = "Ann", do = "cast", skill = "rain" },
  { at = [0, 2], every = [0.5, 1.5], chance = 0.5, actor = "Bo", do = "damage", target = "Ogre", amount = [1, 90] },
  { every = 5, actor = "Ogre", do = "cast", skill = "rain" },
]
picks.any = { from = "enemies", order = "random" }
skills.rain.effects = [{ do = "damage", target = "@any", amount = [1, 90], after = [0, 1], every = [1, 2], times = 3, chance = 0.8 }]"#;

#[test]
fn a_change_to_one_actor_shifts_nobody_elses_rolls() {
    let blows = |changes: &[&str]| {
        let overrides = changes.iter().fold(Overrides::default(), |all, change| all.set(*change));
        let scenario = Scenario::parse_with(ROLLS, &overrides).unwrap();
        let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
        let mut blows = BTreeMap::<_, Vec<_>>::new();
        while fight.next_tick() <= scenario.last_tick() {
            let step = fight.step(script.due(fight.next_tick()));
            for event in &step.events {
                if let Event::Damage { source: Some(source), target, amount, .. } = *event {
                    blows.entry(source.index()).or_default().push((step.tick, target, amount));
                }
            }
        }
        blows
    };
    let (plain, changed) = (blows(&[]), blows(&["commands.0.chance=0.9", "commands.1.every=3"]));
    assert_eq!([0, 1, 2].map(|actor| plain[&actor] == changed[&actor]), [true, false, true]);
    assert!(blows(&["seed=1"]).iter().all(|(actor, blows)| plain[actor] != *blows));
    // Half of about 60 repeats, and 0.8 of 3 effects of 12 casts.
    assert!((20..40).contains(&plain[&2].len()) && (22..36).contains(&plain[&0].len()), "{plain:?}");
    assert_eq!(plain[&0].iter().map(|&(_, target, _)| target).collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn a_tick_that_must_be_too_large_is_refused_before_it_runs() {
    let crowd = |hp: u32| {
        let actors = (0..1500).map(|n| {
            format!(r#"{{ name = "a{n}", team = "a" }}, {{ name = "b{n}", team = "b", hp = {hp}, selector = "nearest" }},"#)
        });
        let commands =
            (0..1500).map(|n| format!(r#"{{ actor = "a{n}", do = "damage", radius = 5, amount = 1 }},"#));
        let (actors, commands) = (actors.collect::<String>(), commands.collect::<String>());
        Scenario::parse(&format!("duration = 0\nactors = [{actors}]\ncommands = [{commands}]")).unwrap()
    };
    let scenario = crowd(9000);
    let mut fight = Fight::new(scenario.setup().clone()).unwrap();
    assert!(fight.step(scenario.script().due(fight.next_tick())).events.len() < 10_000);
    assert!(record_in_memory(&scenario).unwrap_err().to_string().contains("more than 4194304 events"));
    // These die of the first hit, so the same commands make a tick that fits.
    assert!(record_in_memory(&crowd(1)).is_ok());
}
