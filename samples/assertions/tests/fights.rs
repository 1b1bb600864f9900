//! Each assertion, as a game's tests use it. Run them with `cargo test -p aggro-sample-assertions`.

use std::error::Error;

use aggro_core::{
    Action, ActorId, ActorSpec, Candidate, Candidates, Command, Extensions, Fight, Selector, Setup,
};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::compare::{
    Assert, Filter, assert_deterministic, assert_equivalent, assert_matches_golden, assert_replays,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Catches a change to the rules. A recording holds its own settings, so it cannot catch one to those.
#[test]
fn the_recorded_pull_still_replays() {
    assert_replays("tests/goldens/pull.aggro");
}

/// Catches a change to the scenario, its trees or its settings. `AGGRO_ACCEPT=1` accepts one.
#[test]
fn the_pull_goes_as_it_did() {
    assert_matches_golden("tests/pull.toml", "tests/goldens/pull.aggro");
}

#[test]
fn the_pull_has_no_state_that_a_snapshot_misses() {
    assert_deterministic("tests/pull.toml");
}

#[test]
fn the_heal_factor_does_nothing_without_a_healer() -> Outcome {
    let tuned = Scenario::load("tests/pull.toml", &Overrides::default().set("threat.heal_factor=2"))?;
    assert_equivalent("tests/pull.toml", tuned);
    Ok(())
}

#[test]
fn a_little_more_decay_changes_no_target() -> Outcome {
    let tuned = Scenario::load("tests/pull.toml", &Overrides::default().set("threat.decay_per_second=5"))?;
    Assert::new()
        .filter(Filter::default().only(["switch"]).actor("Guard"))
        .equivalent("tests/pull.toml", tuned);
    Ok(())
}

/// A selector of the game's own: whoever joined the fight last.
struct Newcomer;

impl Selector for Newcomer {
    fn choose(&self, candidates: &Candidates<'_>) -> Option<ActorId> {
        candidates.all().last().map(Candidate::id)
    }
}

fn extensions() -> Extensions {
    Extensions::default().with_selector("newcomer", Newcomer)
}

/// The game's own loop, recording into memory.
fn play_ambush() -> Outcome<Memory> {
    let mut wolf = ActorSpec::new("Wolf", "wild");
    wolf.selector = Some("newcomer".into());
    let mut setup = Setup::default();
    setup.actors = vec![wolf, ActorSpec::new("Tank", "party"), ActorSpec::new("Bard", "party")];

    let memory = Memory::default();
    let mut session =
        Session::new(Fight::with_extensions(setup, extensions())?, memory.output(), &Options::default())?;
    for attacker in ["Tank", "Tank", "Bard", "Tank"] {
        session.step(&[Command::new(attacker, Action::damage(10)).on("Wolf")])?;
    }
    session.finish()?;
    Ok(memory)
}

#[test]
fn the_games_own_loop_goes_as_it_did() -> Outcome {
    assert_matches_golden(&play_ambush()?, "tests/goldens/ambush.aggro");
    Ok(())
}

#[test]
fn the_games_own_selector_is_deterministic() -> Outcome {
    Assert::new().extensions(extensions()).deterministic(&play_ambush()?);
    Ok(())
}
