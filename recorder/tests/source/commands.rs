//! When commands are given, from a file and live; and what is expected.

use aggro_core::event::Cause;
use aggro_core::{Action, Aim, Milli, Targets, Tick};
use aggro_recorder::source::{Bounds, Check, LiveCommands, Overrides, Scenario, command_fields};
use serde_json::{Value, json};

use crate::{ROSTER, assert_refused, commands, with_roster};

fn times(text: &str) -> Vec<(u32, &'static str)> {
    commands(&with_roster(text).unwrap())
        .iter()
        .map(|(tick, command)| (*tick, command.action.verb()))
        .collect()
}

#[test]
fn each_repeat_is_rounded_by_itself() {
    let ticks =
        times(r#"commands = [{ at = 0.01, every = 0.07, until = 0.36, actor = "Tank", do = "hide" }]"#);
    assert_eq!(ticks.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [1, 2, 3, 5, 6, 8]);
}

#[test]
fn a_ticks_commands_come_in_file_order_whatever_their_times() {
    let text = r#"commands = [
        { at = 0.05, actor = "Tank", do = "kill" },
        { at = 0.02, every = 0.02, until = 0.06, actor = "Tank", do = "hide" },
        { at = 0.01, actor = "Tank", do = "revive" },
    ]"#;
    assert_eq!(times(text), [(1, "kill"), (1, "hide"), (1, "hide"), (1, "revive"), (2, "hide")]);
}

#[test]
fn a_time_can_be_written_as_on_a_clock() {
    let text = "duration = '1:00'\ncommands = [{ at = '0:48', every = '5s', until = 00:00:55, do = 'mark', label = 'x' }]";
    let scenario = Scenario::parse(text).unwrap();
    assert_eq!(commands(&scenario).iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [960, 1060]);
    assert_eq!(scenario.last_tick(), Tick(1200));
    assert_refused(Scenario::parse("duration = '0:75'"), 1, "expected seconds");
}

#[test]
fn a_repeat_runs_to_the_end_of_the_fight() {
    let text = r#"commands = [{ at = 0, every = 5, actor = "Tank", do = "hide" }]"#;
    assert_eq!(times(text), [(0, "hide"), (100, "hide"), (200, "hide")]);
}

#[test]
fn fields_are_spelled_as_in_a_scenario() {
    let given = json!({ "actor": "Tank", "do": "damage", "targets": ["Guard"], "amount": [1, 2], "threat_factor": 0.5 });
    let actors = json!([{ "name": "Tank", "team": 1 }, { "name": "Guard", "team": 2 }]);
    let scenario =
        Scenario::parse(&json!({ "duration": 0, "actors": actors, "commands": [given] }).to_string());
    assert_eq!(Value::Object(command_fields(&commands(&scenario.unwrap())[0].1)), given);
}

#[test]
fn effects_aim_at_the_casts_target_unless_they_say_otherwise() {
    let text = r#"[skills.rite]
        effects = [
            { do = "damage", amount = 1 },
            { do = "heal", amount = 1, target = "self" },
            { do = "damage", amount = 1, radius = 4 },
            { do = "spawn", actor = "Wolf" },
        ]"#;
    let scenario = with_roster(text).unwrap();
    let effects = &scenario.setup().skills[0].effects;
    let aims: Vec<_> = effects[..3].iter().map(|effect| effect.aim.clone()).collect();
    assert_eq!(aims, [Aim::CastTarget, Aim::Caster, Aim::Fixed(Targets::Radius(Milli::whole(4)))]);
    let Action::Spawn(summons) = &effects[3].action else { panic!("{effects:?}") };
    assert_eq!((&summons.team, summons.position, summons.hp), (&None, None, Some(100)));
}

#[test]
fn only_a_summons_can_be_named_with_a_number() {
    let text = |name| {
        format!(
            "expect = [{{ actor = '{name}', switches = 0 }}]\nskills.howl.effects = [{{ do = 'spawn', actor = 'Wolf' }}]"
        )
    };
    assert!(with_roster(&text("Wolf 2")).is_ok());
    assert_refused(with_roster(&text("Tank 2")), 3, "unknown actor `Tank 2`");
}

#[test]
fn expectations_keep_their_stretch_and_their_line() {
    let text = r#"expect = [
        { at = 0.07, actor = "Guard", target = "", switch = "target_died" },
        { from = 2, actor = "Guard", threat = { Tank = { min = 1.5 } } },
        { actor = "Guard", not_target = "Tank", switches = 2 },
    ]"#;
    let scenario = with_roster(text).unwrap();
    let found: Vec<_> =
        scenario.expectations().iter().map(|it| (it.line, it.from.0, it.to.0, it.checks.clone())).collect();
    let (two, least) = (Some(Milli::whole(2)), Some(Milli::from_thousandths(1500)));
    let expected = [
        (4, 2, 2, vec![Check::Target(None), Check::Switch(Some(Cause::TargetDied))]),
        (5, 40, 200, vec![Check::Threat("Tank".into(), Bounds { min: least, max: None })]),
        (
            6,
            0,
            200,
            vec![Check::NotTarget(Some("Tank".into())), Check::Switches(Bounds { min: two, max: two })],
        ),
    ];
    assert_eq!(found, expected);
}

#[test]
fn commands_share_the_rosters_long_names_so_that_looking_one_up_compares_a_pointer() {
    let text = "duration = 1
        actors = [{ name = 'Captain of the Guard', team = 'keep' }, { name = 'Shield of the Party', team = 'party' }]
        commands = [{ actor = 'Shield of the Party', do = 'damage', targets = ['Captain of the Guard'], amount = 1 }]";
    let scenario = Scenario::parse(text).unwrap();
    let (command, roster) = (&commands(&scenario)[0].1, &scenario.setup().actors);
    assert_eq!(command.targets.names()[0].as_ptr(), roster[0].name.as_ptr());
    assert_eq!(command.actor.as_ref().unwrap().as_ptr(), roster[1].name.as_ptr());
}

#[test]
fn an_expectation_adds_no_skill_to_the_fight() {
    let scenario = with_roster("expect = [{ actor = 'Guard', casts_landed = { blink = 0 } }]").unwrap();
    assert_eq!(scenario.setup(), with_roster("").unwrap().setup());
}

#[test]
fn a_live_scenario_needs_no_duration_and_has_what_is_built_in() {
    let text = r#"commands = [{ at = 2, actor = "Latecomer", do = "hide" }]"#;
    let scenario = Scenario::parse_with(text, &Overrides::default().live()).unwrap();
    assert_eq!(scenario.last_tick(), Tick(40));

    let line = r#"{"at": 3, "actor": "Latecomer", "do": "spawn", "team": "keep", "tree": "mage"}"#;
    let cue = LiveCommands::new(line.as_bytes(), "input", scenario.setup(), None).next().unwrap().unwrap();
    let Action::Spawn(mage) = &cue.command().action else { panic!("{cue:?}") };
    assert_eq!(mage.skills, ["fireball", "blink"]);
    aggro_core::Fight::new(scenario.setup().clone()).unwrap().check_actor(mage).unwrap();
}

#[test]
fn a_bad_live_line_costs_only_itself() {
    let scenario = Scenario::parse(ROSTER).unwrap();
    let long = "x".repeat(aggro_recorder::source::limits::MAX_LINE_BYTES + 1);
    let input = format!(
        "\u{feff}\r\n// a note\r\n{{\"do\": \"tant\"}}\r\n{long}\r\n{{\"At\": \"1.5\", \"do\": \"mark\", \"label\": \"好\"}}"
    );
    let mut lines = LiveCommands::new(input.as_bytes(), "input", scenario.setup(), None);
    assert_refused(lines.next().unwrap(), 3, "did you mean `taunt`?");
    assert_refused(lines.next().unwrap(), 4, "longer than the limit");
    assert_eq!(lines.next().unwrap().unwrap().command().action, Action::Mark("好".into()));
    assert!(lines.next().is_none());
}

#[test]
fn a_live_repeat_does_not_catch_up_on_the_past() {
    let scenario = Scenario::parse(ROSTER).unwrap();
    let mut script = scenario.script();
    script.due(Tick(99));
    let line = r#"{"every": 0.1, "actor": "Tank", "do": "hide"}"#;
    script.add(LiveCommands::new(line.as_bytes(), "input", scenario.setup(), None).next().unwrap().unwrap());
    assert_eq!([100, 101, 102].map(|tick| script.due(Tick(tick)).len()), [1, 0, 1]);
}
