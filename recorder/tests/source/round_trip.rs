//! A fight that is written as a scenario records to the same events.

use aggro_core::{Action, ActorSpec, Command, Setup, Tick};
use aggro_recorder::source::{Overrides, Scenario, ScenarioWriter};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::common::{fights, seeded};
use crate::{commands, events, sample};

fn rewritten(setup: &Setup, commands: &[(u32, Command)], last_tick: Tick) -> Scenario {
    let mut writer = ScenarioWriter::new(Vec::new(), setup).unwrap();
    commands.iter().for_each(|(tick, command)| writer.command(Tick(*tick), command).unwrap());
    let text = String::from_utf8(writer.finish(last_tick).unwrap()).unwrap();
    Scenario::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_samples_come_back_whole() {
    for name in ["boss.toml", "siege.toml", "guard.toml"] {
        let original = Scenario::load(sample(name), &Overrides::default()).unwrap();
        let copy = rewritten(original.setup(), &commands(&original), original.last_tick());
        assert_eq!((copy.setup(), commands(&copy)), (original.setup(), commands(&original)));
    }
}

#[test]
fn commands_that_the_fight_rejected_come_back_too() {
    let mut stranger = ActorSpec::unknown("Stranger");
    stranger.tree = Some("lost".into());
    let given = [
        Command::new("Ghost", Action::Cast("lost art".into())).on("Nobody"),
        Command::anonymous(Action::damage(1)),
        Command::anonymous(Action::Kill),
        Command::spawn(stranger),
    ]
    .map(|command| (0, command));
    assert_eq!(commands(&rewritten(&Setup::default(), &given, Tick(0))), given);
}

#[test]
fn a_team_that_is_called_a_question_mark_comes_back() {
    let mut setup = Setup::default();
    setup.actors.push(ActorSpec::new("Ann", "?"));
    let given = [(0, Command::spawn(ActorSpec::new("Bob", "?")))];
    let copy = rewritten(&setup, &given, Tick(0));
    assert_eq!((copy.setup(), commands(&copy)), (&setup, given.to_vec()));
}

/// The property tests of every crate draw on these fights, so a verb that they lack is not tested.
#[test]
fn the_random_fights_use_every_verb() {
    let mut runner = TestRunner::new(seeded(1));
    let mut unused = Action::VERBS.to_vec();
    for _ in 0..48 {
        let fight = fights().new_tree(&mut runner).unwrap().current();
        let effects = fight.setup.skills.iter().flat_map(|skill| &skill.effects).map(|effect| &effect.action);
        for action in effects.chain(fight.ticks.iter().flatten().map(|command| &command.action)) {
            unused.retain(|&verb| verb != action.verb());
        }
    }
    assert_eq!(unused, [""; 0], "add these to replayer/tests/common");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_fights_record_to_the_same_events(fight in fights()) {
        let ticks = (0..).zip(&fight.ticks);
        let given: Vec<_> = ticks.flat_map(|(tick, commands)| commands.iter().map(move |it| (tick, it.clone()))).collect();
        let copy = rewritten(&fight.setup, &given, Tick(fight.ticks.len() as u32 - 1));
        let mut original = fight.start();
        let expected: Vec<_> = fight.ticks.iter().map(|commands| original.step(commands).events.clone()).collect();
        prop_assert_eq!(events(&copy), expected);
    }

    #[test]
    fn any_text_comes_back(text in "(?s).{0,12}", seed: u64) {
        let mut setup = Setup::default();
        (setup.name, setup.seed) = (text.clone(), seed);
        let given = [(0, Command::anonymous(Action::Mark(text.into())))];
        let copy = rewritten(&setup, &given, Tick(0));
        prop_assert_eq!((copy.setup(), commands(&copy)), (&setup, given.to_vec()));
    }

    #[test]
    fn no_overrides_change_no_setup(fight in fights()) {
        let mut setup = fight.setup.clone();
        Overrides::default().apply(&mut setup).unwrap();
        prop_assert_eq!(setup, fight.setup);
    }
}
