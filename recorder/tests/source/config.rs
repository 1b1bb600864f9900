//! The config that a scenario names.

use std::fs;
use std::path::Path;

use aggro_core::{Action, Milli, Setup};
use aggro_recorder::source::{Overrides, Problem, Scenario, SourceError};

use crate::{ROSTER, assert_refused, commands, sample, with_roster};

/// A scenario of a guard and a tank that names `config`, which is in another folder.
fn load(config: &str, scenario: &str, overrides: &Overrides) -> Result<Scenario, SourceError> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    };
    write("游戏 设置/threat.json", config);
    write("游戏 设置/statue.xml", "<root><BehaviorTree ID='statue'><Die/></BehaviorTree></root>");
    let text = format!("{ROSTER}config = '..\\游戏 设置\\threat.json'\n{scenario}");
    Scenario::load(write("fights/fight.toml", &text), overrides)
}

#[test]
fn it_yields_to_the_scenario_as_that_does_to_a_given_config_and_that_to_set() {
    let named =
        r#"{"Threat": {"MeleeRange": 1, "DecayPerSecond": 1, "SwitchThreshold": 1, "ForgetDistance": 1}}"#;
    let own = "threat = { decay_per_second = 2, switch_threshold = 2, forget_distance = 2 }";
    let overrides = Overrides::default()
        .set("forget_distance=4")
        .config_text("switch_threshold = 3\nforget_distance = 3");
    let threat = load(named, own, &overrides).unwrap().setup().rules.threat.clone();
    assert_eq!(
        [threat.melee_range, threat.decay_per_second, threat.switch_threshold, threat.forget_distance],
        [1, 2, 3, 4].map(Milli::whole)
    );
}

#[test]
fn it_fills_in_actors_and_skills_and_its_paths_start_from_itself() {
    let named = "actors.Tank = { hp = 7, team = 'keep', tree = 'statue.xml' }
        actors.Wolf = { hp = 7, speed = 7 }
        skills = { attack.range = 7, roar.range = 7 }";
    let own = "commands = [{ actor = 'Wolf', do = 'spawn', team = 'keep', hp = 8 }]";
    let scenario = load(named, own, &Overrides::default().set("skills.roar.cooldown=9")).unwrap();

    let written_out = "duration = 1
        trees = ['<root><BehaviorTree ID=\"statue\"><Die/></BehaviorTree></root>']
        actors = [
          { name = 'Guard', team = 'keep', tree = 'guard' },
          { name = 'Tank', team = 'party', hp = 7, tree = 'statue' },
        ]
        skills.attack = { id = 1001, range = 7, cooldown = 1.5, effects = [{ do = 'damage', amount = 10 }] }
        skills.roar = { range = 7, cooldown = 9 }";
    let written_out = Scenario::parse_with(written_out, &Overrides::default().set("name=fight")).unwrap();
    assert_eq!(scenario.setup(), written_out.setup());
    let Action::Spawn(wolf) = &commands(&scenario)[0].1.action else { panic!("{scenario:?}") };
    assert_eq!((wolf.hp, wolf.speed), (Some(8), Milli::whole(7)));
}

#[test]
fn it_is_among_the_files_even_when_it_is_at_fault() {
    let is_config = |path: &Path| path.ends_with("threat.json");
    assert!(is_config(&load("{}", "", &Overrides::default()).unwrap().files()[1]));

    let error = load("{\n\"Threat\": {\"Decay\": 1}}", "", &Overrides::default()).unwrap_err();
    assert!(is_config(&error.files()[1]) && is_config(error.problems()[0].file().unwrap().as_ref()));
    assert_refused(Err::<(), _>(error), 2, "did you mean `decay_per_second`?");
}

#[test]
fn set_names_another_or_none() {
    let decay = |assignment: &str| {
        let scenario = load("decay_per_second = 1", "", &Overrides::default().set(assignment)).unwrap();
        scenario.setup().rules.threat.decay_per_second.to_string()
    };
    assert_eq!(decay(&format!("config={}", sample("threat-config.json").display())), "2.5");
    assert_eq!(decay("config="), "4");
}

#[test]
fn a_null_of_the_scenarios_hides_nothing() {
    let text = serde_json::json!({ "duration": 1, "config": sample("threat-config.json"), "threat": null });
    let scenario = Scenario::parse(&text.to_string()).unwrap();
    assert_eq!(scenario.setup().rules.threat.switch_threshold, Milli::whole(300));
}

#[test]
fn a_games_other_sections_are_not_taken_for_the_key() {
    let named = r#"{"Threat": {}, "Config": {"Version": 1}, "AudioConfig": {"Volume": 1}}"#;
    assert_eq!(load(named, "", &Overrides::default()).unwrap().warnings().len(), 2);
}

#[test]
fn what_names_no_one_config_is_refused() {
    assert_refused(with_roster("config = 'missing.json'"), 3, "cannot read missing.json");
    assert_refused(with_roster("config = ['a.json', 'b.json']"), 3, "the path of one file");
    assert_refused(with_roster("[threat]\nconfig = 'a.json'"), 4, "above the first [header]");
    assert_refused(load("config = 'threat.json'", "", &Overrides::default()), 1, "cannot name another");
    let over_a_setup = Overrides::default().set("config=a.json").apply(&mut Setup::default());
    assert_refused(over_a_setup, 1, "only a scenario has it");
}

#[test]
fn floats_as_unity_writes_them_are_the_floats_that_were_meant() {
    let written =
        r#"{"ai": {"interval": 0.05000000074505806}, "threat": {"tauntDuration": 2.200000047683716}}"#;
    let typed = r#"{"ai": {"interval": 0.05}, "threat": {"tauntDuration": 2.2}}"#;
    let [written, typed] = [written, typed].map(|config| load(config, "", &Overrides::default()).unwrap());
    assert_eq!(written.setup(), typed.setup());

    let tick_of = |at| {
        commands(&with_roster(&format!("commands = [{{ at = {at}, do = 'mark', label = 'x' }}]")).unwrap())[0]
            .0
    };
    assert_eq!(["2.200000047683716", "2.200000047", "2.2000000477"].map(tick_of), [44, 45, 45]);
}

#[test]
fn keys_of_other_systems_are_left_out_and_slips_are_not() {
    let config =
        r#"{"version": 3, "_comment": "", "healFactor": 2, "threat": {}, "audioConfig": {"on": true}}"#;
    let scenario = load(config, "", &Overrides::default()).unwrap();
    let warnings: Vec<_> = scenario.warnings().iter().map(Problem::message).collect();
    assert_eq!(
        warnings,
        ["version", "audioConfig"].map(|key| format!("`{key}` is no key of aggro's, and is left out"))
    );
    assert_eq!(scenario.setup().rules.threat.heal_factor, Milli::whole(2));

    for slip in [r#"{"threat": {}, "healFactr": 2}"#, r#"{"threat": {"gizmos": true}}"#, r#"{"version": 3}"#]
    {
        assert_refused(load(slip, "", &Overrides::default()), 1, "unknown key");
    }
}
