//! Whatever a game does, in whatever order, aggro's picture of it stays true.

use std::collections::{BTreeMap, BTreeSet};

use aggro_core::tree::Status;
use aggro_core::{Fight, Flow, Milli};
use aggro_recorder::game::{GameError, Intent};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The game's own truth.
#[derive(Default)]
struct Model {
    bodies: BTreeMap<u64, Body>,
    casting: BTreeSet<u64>,
}

struct Body {
    x: f64,
    is_alive: bool,
}

impl Model {
    fn play(
        &mut self,
        game: &mut Game,
        (deed, id, other, size): (u8, u64, u64, u8),
    ) -> Result<(), GameError> {
        let x = f64::from(size) / 2.0;
        match (deed, self.bodies.get_mut(&id)) {
            (0, _) | (_, None) => {
                self.bodies.insert(id, Body { x, is_alive: true });
                self.casting.remove(&id);
                game.spawn(id, ["Guard", "Boss", "Mage", "Tank", "Tank"][other as usize], [x, 0.0, 0.0])?;
            }
            (1, _) => {
                self.bodies.remove(&id);
                self.casting.remove(&id);
                game.despawn(id)?;
            }
            (2, Some(body)) => {
                body.is_alive = !body.is_alive;
                if body.is_alive { game.revive(id)? } else { game.kill(id)? }
            }
            (3, _) => game
                .set_flow([Flow::Paused, Flow::Result].get(usize::from(size)).copied().unwrap_or_default()),
            (4, _) => game.answer(id, "doze", Status::Success)?,
            (5..8, Some(body)) => {
                body.x = x;
                game.place(id, [x, 0.0, 0.0])?;
            }
            (8..16, _) => game.damage(other, id, 30 * i32::from(size))?,
            (16, _) if game.name(other).is_some() => game.taunt(id, other, Some(x))?,
            (17, _) => game.begin_cast(id, "hex", None, x / 8.0)?,
            (18, _) => game.reset_cooldown(id, None)?,
            (19, _) if size == 0 => {
                game.tune(&encounter().set(format!("threat.decay_per_second={}", other * 30)))?;
            }
            (20, _) if game.name(other).is_some() => {
                game.aura(id, other, ["sunder", "charm"][usize::from(size % 2)], None)?;
            }
            (21, _) => game.dispel(id, id, "charm")?,
            (22, _) => game.order_attack(id, game.name(other).map(|_| other), None)?,
            (23, _) => game.pick(id, "others")?,
            _ => game.advance(f64::from(size) * 0.03)?,
        }
        self.check(game);
        Ok(())
    }

    fn check(&mut self, game: &mut Game) {
        let is_alive = |id: u64| self.bodies.get(&id).is_some_and(|body| body.is_alive);
        for &id in self.bodies.keys() {
            assert!(game.target(id).is_none_or(|target| is_alive(target) && is_alive(id)));
            if let Intent::Chase { target } | Intent::Attack { target } = game.intent(id) {
                assert_eq!(game.target(id), Some(target));
            }
        }
        while let Some(cue) = game.next_cue() {
            match cue.kind {
                CueKind::CastBegan { .. } => assert!(self.casting.insert(cue.actor)),
                CueKind::CastInterrupted { .. } => assert!(self.casting.remove(&cue.actor)),
                CueKind::CastLanded { target, .. } => {
                    assert!(
                        self.casting.remove(&cue.actor) && is_alive(cue.actor) && target.is_none_or(is_alive)
                    );
                }
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_game_that_is_saved_and_restored_after_every_call_is_recorded_as_one_that_never_stopped(
        deeds in prop::collection::vec((0..36_u8, 0..5_u64, 0..5_u64, 0..8_u8), 0..60),
    ) {
        let memories = [Memory::default(), Memory::default()];
        let [mut steady, mut restored] = memories.each_ref().map(|memory| encounter().record_to(memory.output()).start().unwrap());
        let (mut reloaded, mut bytes) = (encounter().start().unwrap(), Vec::new());
        let mut models = [(); 3].map(|()| Model::default());
        for deed in deeds {
            for (model, game) in models.iter_mut().zip([&mut steady, &mut restored, &mut reloaded]) {
                model.play(game, deed).unwrap();
            }
            reloaded.save(&mut bytes);
            reloaded = Game::builder().restore(bytes.as_slice()).start().unwrap();
            restored.restore(&bytes).unwrap();
            prop_assert_eq!(reloaded.state_hash(), steady.state_hash());
        }
        steady.finish().and(restored.finish()).unwrap();
        prop_assert_eq!(events(&memories[0]), events(&memories[1]));
    }

    #[test]
    fn the_world_matches_the_game_and_its_commands_make_it_again(
        deeds in prop::collection::vec((0..36_u8, 0..5_u64, 0..5_u64, 0..8_u8), 0..300),
    ) {
        let (memory, mut model) = (Memory::default(), Model::default());
        let mut game = encounter().record_to(memory.output()).start().unwrap();
        deeds.into_iter().for_each(|deed| model.play(&mut game, deed).unwrap());
        game.set_flow(Flow::Battle);
        game.advance(TICK).unwrap();

        let world = game.world().clone();
        prop_assert_eq!(world.actors().iter().filter(|actor| actor.is_present()).count(), model.bodies.len());
        for (&id, body) in &model.bodies {
            let actor = world.named(game.name(id).unwrap()).unwrap();
            prop_assert_eq!(actor.is_active(), body.is_alive);
            prop_assert_eq!(Some(actor.position().unwrap().coordinates()[0]), Milli::from_f64(body.x));
        }

        game.finish().unwrap();
        let recorded = events(&memory);
        let mut fight = Fight::new(Reader::from_bytes(memory.bytes()).unwrap().header().setup.clone()).unwrap();
        for tick in (0..=world.tick().0).map(Tick) {
            let commands: Vec<_> = (recorded.iter().filter(|(at, _)| *at == tick))
                .filter_map(|(_, event)| if let Event::Command(command) = event { Some(command.clone()) } else { None })
                .collect();
            let places = commands.iter().filter(|command| matches!(command.action, Action::Place(_)));
            let placed: BTreeSet<_> = places.clone().map(|command| &command.actor).collect();
            prop_assert!(places.count() <= placed.len());
            fight.step(&commands);
        }
        prop_assert!(*fight.world() == world);
    }
}
