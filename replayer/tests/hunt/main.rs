//! Hunts against an AI with planted bugs, against its sound twin, and against aggro's own rules.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod ai;

use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::compare::meets_expectations;
use aggro_replayer::decider::Decider;
use aggro_replayer::hunt::{Case, Fact, FaultCode, Ground, Hunt, Judge, Shrunk, shrink};

use self::ai::{Bug, Game};

fn own(bug: Option<Bug>) -> Decider {
    Decider::own(move || Game::with(bug))
}

fn hunt_of(decider: Decider) -> Hunt {
    let facts = if decider.is_own() { Fact::COMMON } else { Fact::ALL };
    Hunt {
        ground: Ground::Invented(None),
        facts: facts.to_vec(),
        seed: 1,
        judge: Judge { decider, ..Judge::default() },
    }
}

fn cases(hunt: &Hunt, runs: u64) -> impl Iterator<Item = Case> {
    (0..runs).flat_map(|run| hunt.run(run).unwrap())
}

#[track_caller]
fn assert_finds_nothing(hunt: &Hunt, runs: u64) {
    if let Some(case) = cases(hunt, runs).next() {
        let shrunk = shrink(&case, &hunt.judge, &|| false).unwrap();
        panic!("{}: {}\n{}", shrunk.fault.code, shrunk.fault.message, shrunk.scenario.to_toml());
    }
}

/// The first fault of this code, shrunk. Without any one of its commands, it is gone.
#[track_caller]
fn find(hunt: &Hunt, code: &str) -> Shrunk {
    let code: FaultCode = code.parse().unwrap();
    let case = cases(hunt, 200).find(|case| case.fault.code == code).expect("the hunt finds no such fault");
    let shrunk = shrink(&case, &hunt.judge, &|| false).unwrap();
    assert!(shrunk.is_minimal);
    for place in 0..shrunk.scenario.commands().len() {
        let mut less = shrunk.scenario.clone();
        less.commands_mut().remove(place);
        let stays = |case: &Case| (case.fault.code, &case.fault.message) == (code, &shrunk.fault.message);
        assert!(!hunt.judge.cases(&less).unwrap().iter().any(stays), "{}", shrunk.scenario.to_toml());
    }
    shrunk
}

macro_rules! planted {
    ($($test:ident: $bug:ident is $code:literal in $most:literal,)+) => {
        $(#[test]
        fn $test() {
            let text = find(&hunt_of(own(Some(Bug::$bug))), $code).scenario.to_toml();
            let scenario = Scenario::parse(&text).unwrap();
            assert!(scenario.commands().len() <= $most, "{text}");
            assert!(!meets_expectations(&scenario, &own(Some(Bug::$bug))).unwrap_or(false), "{text}");
            assert!(meets_expectations(&scenario, &own(None)).unwrap(), "{text}");
        })+
    };
}

planted! {
    a_missing_margin_is_found: NoMargin is "early_switch" in 4,
    a_margin_that_is_too_large_is_found: MarginTooLarge is "missed_switch" in 4,
    missing_decay_is_found: NoDecay is "no_decay" in 4,
    a_hidden_target_is_found: KeepsHidden is "invalid_target" in 2,
    a_distant_target_is_found: KeepsDistant is "invalid_target" in 2,
    a_dead_target_is_found: KeepsDead is "invalid_target" in 2,
    the_wrong_one_of_two_taunts_is_found: OldestTauntWins is "taunt_ignored" in 2,
    an_endless_taunt_is_found: TauntNeverEnds is "taunt_never_ends" in 4,
    doubled_threat_is_found: HealThreatDoubled is "excess_threat" in 4,
    threat_that_survives_a_death_is_found: ThreatSurvivesDeath is "threat_survives" in 4,
    a_crash_is_found: CrashesOnATransferToAStranger is "crashed" in 2,
}

#[test]
fn a_sound_ai_has_no_fault() {
    assert_finds_nothing(&hunt_of(own(None)), 200);
}

#[test]
fn aggros_own_rules_have_no_fault() {
    assert_finds_nothing(&hunt_of(Decider::default()), 500);
}

#[test]
fn a_fight_follows_from_the_seed_and_its_number_alone() {
    let (hunt, other) = (hunt_of(Decider::default()), Hunt { seed: 2, ..hunt_of(Decider::default()) });
    let text = |hunt: &Hunt, run| hunt.fight(run).unwrap().to_toml();
    for run in 0..20 {
        assert_eq!(text(&hunt, run), text(&hunt, run));
        assert_eq!(
            Scenario::parse(&text(&hunt, run)).unwrap().commands(),
            hunt.fight(run).unwrap().commands()
        );
        assert_ne!(text(&hunt, run), text(&hunt, run + 1));
        assert_ne!(text(&hunt, run), text(&other, run));
    }
}

#[test]
fn a_scenario_is_varied_until_its_expectation_fails_and_that_is_kept_as_it_failed() {
    let scenario = Scenario::parse(
        r#"
        duration = 20
        actors = [
          { name = "Guard", team = "keep", hp = 100000, selector = "highest_threat" },
          { name = "Tank", team = "party" },
          { name = "Rogue", team = "party" },
          { name = "Bard", team = "party" },
        ]
        commands = [
          { at = 0, every = 1, actor = "Tank", do = "damage", target = "Guard", amount = 100 },
          { at = 3, every = 1, actor = "Rogue", do = "damage", target = "Guard", amount = [90, 110] },
          { at = 4, every = 2, actor = "Bard", do = "damage", target = "Guard", amount = 7 },
        ]
        expect = [{ actor = "Guard", not_target = "Rogue" }]
        "#,
    );
    let hunt = Hunt { ground: Ground::Scenario(scenario.unwrap()), ..hunt_of(Decider::default()) };
    assert_eq!(cases(&hunt, 1).count(), 0);
    let Shrunk { scenario, .. } = find(&hunt, "expectation");
    let names: Vec<_> = scenario.setup().actors.iter().map(|actor| actor.name.as_str()).collect();
    assert_eq!(
        (names, scenario.commands().len()),
        (vec!["Guard", "Tank", "Rogue"], 2),
        "{}",
        scenario.to_toml()
    );
}

#[test]
fn a_failed_expectation_keeps_its_cause_so_that_one_fix_mends_both_fights() {
    let text = r#"
        duration = 10
        auras.misdirection = { redirect = 1, duration = 2 }
        actors = [
          { name = "Boss", team = "lair", hp = 9000, selector = "highest_threat" },
          { name = "Tank", team = "party" },
          { name = "Hunter", team = "party" },
        ]
        commands = [
          { at = 0, actor = "Hunter", do = "aura", aura = "misdirection", target = "Tank" },
          { at = 0, every = 1, actor = "Tank", do = "damage", target = "Boss", amount = 50 },
          { at = 1, every = 1, actor = "Hunter", do = "damage", target = "Boss", amount = 200 },
        ]
        expect = [{ from = 1, to = 10, actor = "Boss", target = "Tank" }]
    "#;
    let (judge, scenario) = (Judge::default(), Scenario::parse(text).unwrap());
    let small = shrink(&judge.cases(&scenario).unwrap()[0], &judge, &|| false).unwrap().scenario.to_toml();
    let mended = Scenario::parse_with(&small, &Overrides::default().set("auras.misdirection.duration=20"));
    assert!(meets_expectations(&mended.unwrap(), &judge.decider).unwrap(), "{small}");
}
