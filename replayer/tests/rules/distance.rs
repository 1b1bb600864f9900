//! A distance counts on the very tick that it changes, however long its owner has been settled.

#![expect(clippy::unwrap_used, reason = "tests' helpers")]

use aggro_core::{Action, ActorSpec, Command, Fight, Milli, Position, Setup};

fn at(metres: i64) -> Position {
    Position::new(Milli::whole(metres), Milli::ZERO, Milli::ZERO).unwrap()
}

fn place(name: &str, metres: i64) -> Command {
    Command::new(name, Action::Place(at(metres)))
}

fn hit(name: &str, amount: i64) -> Command {
    Command::new(name, Action::damage(amount)).on("Ogre")
}

/// After tick 0, on which Ann and Bo hit the Ogre, and Ann became its target. Cy stands far off.
fn fight(reach: Option<Milli>) -> Fight {
    let (mut ogre, mut cy) = (ActorSpec::new("Ogre", "wild"), ActorSpec::new("Cy", "party"));
    (ogre.selector, cy.position) = (Some("highest_threat".into()), Some(at(50)));
    let mut setup = Setup::default();
    (setup.rules.threat.decay_per_second, setup.rules.threat.reach) = (Milli::ZERO, reach);
    setup.actors = vec![ogre, ActorSpec::new("Ann", "party"), ActorSpec::new("Bo", "party"), cy];
    let mut fight = Fight::new(setup).unwrap();
    fight.step(&[hit("Ann", 50), hit("Bo", 5)]);
    fight
}

fn is_listed(fight: &Fight, name: &str) -> bool {
    !fight.world().listed_by(fight.world().named(name).unwrap().id()).is_empty()
}

fn tick_of_forgetting_bo(commands_of: impl Fn(i64) -> Vec<Command>) -> Option<i64> {
    let mut fight = fight(None);
    (1..1000).find(|&tick| {
        fight.step(&commands_of(tick));
        !is_listed(&fight, "Bo")
    })
}

#[test]
fn one_who_walks_away_is_forgotten_in_time() {
    let once = |tick| if tick == 1 { vec![Command::new("Bo", Action::Move(at(99)))] } else { vec![] };
    // 35 m at 3 m/s take 233.3 ticks.
    assert_eq!(tick_of_forgetting_bo(once), Some(1 + 234));
}

#[test]
fn the_ways_of_two_who_part_add_up() {
    let apart = |tick: i64| vec![place("Bo", tick), place("Ogre", -tick), place("Ann", -tick)];
    assert_eq!(tick_of_forgetting_bo(apart), Some(18));
}

#[test]
fn many_moves_on_one_tick_add_up() {
    let hops = |tick: i64| (1..=5).map(|hop| place("Bo", (tick - 1) * 5 + hop)).collect();
    assert_eq!(tick_of_forgetting_bo(hops), Some(8));
}

#[test]
fn a_newcomer_from_too_far_is_forgotten_at_once() {
    let mut fight = fight(None);
    fight.step(&[]);
    fight.step(&[hit("Cy", 1)]);
    assert!(!is_listed(&fight, "Cy"));
}

#[test]
fn one_who_comes_back_within_reach_takes_the_target_at_once() {
    let mut fight = fight(Some(Milli::whole(5)));
    let targets = [vec![], vec![place("Ann", 9)], vec![], vec![place("Ann", 0)]].map(|commands| {
        fight.step(&commands);
        let world = fight.world();
        world.actor(world.named("Ogre").unwrap().target().unwrap()).name().clone()
    });
    assert_eq!(targets, ["Ann", "Bo", "Bo", "Ann"]);
}
