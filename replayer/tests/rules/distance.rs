//! A source is forgotten on the very tick that it is too far, however the distance grew.

use aggro_core::{Action, ActorSpec, Command, Fight, Milli, Position, Setup};

#[expect(clippy::unwrap_used, reason = "a test's helper")]
fn at(metres: i64) -> Position {
    Position::new(Milli::whole(metres), Milli::ZERO, Milli::ZERO).unwrap()
}

/// The tick on which the Ogre forgets Bo. It attacks Ann, who goes wherever it goes.
#[expect(clippy::unwrap_used, reason = "a test's helper")]
fn tick_of_forgetting(commands_of: impl Fn(i64) -> Vec<(&'static str, Action)>) -> Option<i64> {
    let mut ogre = ActorSpec::new("Ogre", "wild");
    ogre.selector = Some("highest_threat".into());
    let mut setup = Setup::default();
    setup.rules.threat.decay_per_second = Milli::ZERO;
    setup.actors = vec![ogre, ActorSpec::new("Ann", "party"), ActorSpec::new("Bo", "party")];
    let mut fight = Fight::new(setup).unwrap();
    fight.step(
        &[("Ann", 50), ("Bo", 5)].map(|(name, hit)| Command::new(name, Action::damage(hit)).on("Ogre")),
    );

    (1..1000).find(|&tick| {
        let commands = commands_of(tick).into_iter().map(|(name, action)| Command::new(name, action));
        fight.step(&commands.collect::<Vec<_>>());
        fight.world().listed_by(fight.world().named("Bo").unwrap().id()).is_empty()
    })
}

#[test]
fn one_who_walks_away() {
    let once = |tick| if tick == 1 { vec![("Bo", Action::Move(at(99)))] } else { vec![] };
    // 35 m at 3 m/s take 233.3 ticks.
    assert_eq!(tick_of_forgetting(once), Some(1 + 234));
}

#[test]
fn two_who_part() {
    let place = |name, metres| (name, Action::Place(at(metres)));
    let apart = |tick: i64| vec![place("Bo", tick), place("Ogre", -tick), place("Ann", -tick)];
    assert_eq!(tick_of_forgetting(apart), Some(18));
}

#[test]
fn one_who_moves_many_times_a_tick() {
    let hops = |tick: i64| (1..=5).map(|hop| ("Bo", Action::Place(at((tick - 1) * 5 + hop)))).collect();
    assert_eq!(tick_of_forgetting(hops), Some(8));
}
