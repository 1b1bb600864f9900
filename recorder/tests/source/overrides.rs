//! Configs and `--set`, over a scenario and over a bare setup.

use aggro_core::{Action, ActorId, Candidates, Extensions, Fight, Milli, Selector};
use aggro_recorder::source::{Overrides, Scenario, SourceError};

use crate::{ROSTER, assert_refused, commands, sample};

const MORE: &str = r#"commands = [
  { at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 5 },
  { at = 2, actor = "Mr. Wolf", do = "spawn", team = "keep" },
]
threat = { switch_threshold = 10, taunt_duration = 9 }
skills.smash = { range = 3, effects = [{ do = "damage", amount = 7 }] }
"#;

fn with(assignments: &[&str]) -> Result<Scenario, SourceError> {
    let overrides = assignments.iter().copied().fold(Overrides::default(), Overrides::set);
    Scenario::parse_with(&format!("{ROSTER}{MORE}"), &overrides)
}

#[test]
fn set_is_the_same_as_editing_the_file() {
    let cases = [
        ("duration=4", "duration = 10", "duration = 4"),
        ("actors.Tank.hp=900", "team = \"party\"", "team = 'party', hp = 900"),
        ("actors.1.position = [1, 2]", "team = \"party\"", "team = 'party', position = [1, 2]"),
        ("actors.Guard.tree=mage", "tree = \"guard\"", "tree = 'mage'"),
        ("actors.Guard.threat.reach=4", "tree = \"guard\"", "tree = 'guard', threat.reach = 4"),
        ("actors.'Mr. Wolf'.hp=3", "do = \"spawn\"", "do = 'spawn', hp = 3"),
        ("commands.0.amount=[1, 2]", "amount = 5", "amount = [1, 2]"),
        ("Threat.SwitchThreshold=40", "switch_threshold = 10", "switch_threshold = 40"),
        ("switch_threshold=40", "switch_threshold = 10", "switch_threshold = 40"),
        ("skills.smash.effects.0.amount=8", "amount = 7", "amount = 8"),
    ];
    for (assignment, old, new) in cases {
        let (set, edited) = (with(&[assignment]).unwrap(), format!("{ROSTER}{MORE}").replace(old, new));
        let edited = Scenario::parse(&edited).unwrap();
        assert_eq!((set.setup(), set.last_tick()), (edited.setup(), edited.last_tick()), "{assignment}");
        assert_eq!(commands(&set), commands(&edited), "{assignment}");
    }
}

#[test]
fn set_changes_only_what_it_names_of_a_built_in_skill() {
    let scenario = with(&["skills.attack.range=5"]).unwrap();
    let attack = scenario.setup().skills.iter().find(|skill| skill.name == "attack").unwrap();
    assert_eq!((attack.range, &attack.effects[0].action), (Milli::whole(5), &Action::damage(10)));
}

#[test]
fn set_tells_apart_skills_that_differ_only_in_spelling() {
    let text = format!("{ROSTER}skills = {{ fire_ball.range = 1, FireBall.range = 1 }}");
    for name in ["fire_ball", "FireBall"] {
        let overrides = Overrides::default().set(format!("skills.{name}.range=9"));
        let scenario = Scenario::parse_with(&text, &overrides).unwrap();
        let changed = scenario.setup().skills.iter().filter(|skill| skill.range == Milli::whole(9));
        assert_eq!(changed.map(|skill| skill.name.as_str()).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn a_slip_in_set_creates_nothing() {
    let cases = [
        ("threat.switch_treshold=1", "did you mean `switch_threshold`?"),
        ("actors.Tnak.hp=1", "did you mean `Tank`?"),
        ("actors.Tank.hpp=1", "did you mean `hp`?"),
        ("skills.smahs.range=1", "did you mean `smash`?"),
        ("commands.2.at=1", "it has 2 items"),
        ("threat.switch_ratio=1,5", "ambiguous"),
        ("actors.Tank.hp=", "expected a whole number"),
        ("duration", "KEY=VALUE"),
    ];
    for (assignment, words) in cases {
        assert_eq!(with(&[assignment]).unwrap_err().problems()[0].file(), Some("--set"));
        assert_refused(with(&[assignment]), 1, words);
    }
}

#[test]
fn set_wins_over_a_config_which_wins_over_the_scenario() {
    let overrides =
        Overrides::default().set("threat.forget_distance=7").config_file(sample("threat-config.json"));
    let text = format!("{ROSTER}threat = {{ decay_per_second = 9, forget_distance = 9, melee_range = 9 }}");
    let threat = Scenario::parse_with(&text, &overrides).unwrap().setup().rules.threat.clone();
    let found =
        [threat.forget_distance, threat.decay_per_second, threat.melee_range].map(|it| it.to_string());
    assert_eq!(found, ["7", "2.5", "9"]);
}

#[test]
fn a_config_cannot_say_one_thing_twice() {
    for config in [
        r#"{"Threat": {"SwitchThreshold": 1, "switch_threshold": 2}}"#,
        "switch_threshold = 1\n[threat]\nswitch_threshold = 2",
    ] {
        let result =
            Scenario::parse_with(&format!("{ROSTER}{MORE}"), &Overrides::default().config_text(config));
        assert_refused(result, 1, "given twice");
    }
}

#[test]
fn an_empty_config_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_refused(
        Scenario::parse_with(ROSTER, &Overrides::default().config_file(file.path())),
        1,
        "is empty",
    );
}

#[test]
fn a_setup_changes_only_where_it_is_told_to() {
    let original = Scenario::load(sample("boss.toml"), &Overrides::default()).unwrap().setup().clone();
    let (mut changed, mut expected) = (original.clone(), original);
    Overrides::default().set("actors.Cleric.hp=5").seed(u64::MAX).apply(&mut changed).unwrap();
    (expected.actors[4].hp, expected.seed) = (Some(5), u64::MAX);
    assert_eq!(changed, expected);

    assert_refused(Overrides::default().set("duration=5").apply(&mut changed), 1, "only a scenario has it");
    assert_eq!(changed, expected);
}

#[test]
fn a_setup_takes_another_tree() {
    let reserve = format!("actors.Guard.tree={}", sample("trees/reserve.xml").display());
    for (assignment, tree) in [("actors.Guard.tree=mage", "mage"), (&reserve, "reserve")] {
        let mut setup = Scenario::parse(ROSTER).unwrap().setup().clone();
        Overrides::default().set(assignment).apply(&mut setup).unwrap();
        assert_eq!(setup.actors[0].tree.as_deref(), Some(tree));
        Fight::new(setup).unwrap();
    }
    let mut setup = Scenario::parse(ROSTER).unwrap().setup().clone();
    Overrides::default()
        .set("trees=<root><BehaviorTree ID='guard'><Die/></BehaviorTree></root>")
        .apply(&mut setup)
        .unwrap();
    assert_eq!(setup.trees.iter().map(|tree| tree.nodes().len()).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_selector_of_the_users_is_known_only_when_it_is_given() {
    struct Nobody;
    impl Selector for Nobody {
        fn choose(&self, _: &Candidates<'_>) -> Option<ActorId> {
            None
        }
    }
    let overrides = Overrides::default().set("actors.Guard.selector=pacifist");
    assert_refused(Scenario::parse_with(ROSTER, &overrides), 1, "unknown selector");
    let extensions = Extensions::default().with_selector("pacifist", Nobody);
    assert!(Scenario::parse_with(ROSTER, &overrides.extensions(&extensions)).is_ok());
}
