use std::fs;

use aggro_core::Milli;
use aggro_recorder::game::Intent;

use super::*;

#[test]
fn configs_and_trees_come_from_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("首领.xml"), BOSS).unwrap();
    fs::write(path("ai.toml"), format!("trees = ['首领.xml']\n{CONFIG}")).unwrap();
    fs::write(path("bare.toml"), CONFIG).unwrap();
    fs::write(path("unity.json"), r#"{"Threat": {"DecayPerSecond": 1.5, "SwitchThreshold": 9.0}}"#).unwrap();

    for builder in [
        Game::builder().config_file(path("ai.toml")),
        Game::builder().config_file(path("bare.toml")).tree_file(path("首领.xml")),
    ] {
        let mut game = builder.set("switch_threshold=40").config_file(path("unity.json")).start().unwrap();
        let threat = &game.world().rules().threat;
        assert_eq!((threat.decay_per_second.to_f64(), threat.switch_threshold), (1.5, Milli::whole(40)));
        assert!(game.warnings().is_empty());
        game.spawn(GUARD, "Boss", ORIGIN).unwrap();
        game.advance(0).unwrap();
        assert_eq!(game.intent(GUARD), Intent::Host { leaf: "doze".into() });
    }
}

#[test]
fn a_tree_replaces_the_built_in_one_of_its_name() {
    let lazy = r#"<root BTCPP_format="4"><BehaviorTree ID="guard"><Host name="nap"/></BehaviorTree></root>"#;
    let mut game = builder().tree_text(lazy).start().unwrap();
    game.spawn(GUARD, "Guard", ORIGIN).unwrap();
    game.advance(0).unwrap();
    assert_eq!(game.intent(GUARD), Intent::Host { leaf: "nap".into() });
}

#[test]
fn a_bad_config_is_refused_before_the_last_recording_is_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "yesterday's fight").unwrap();
    for (builder, told) in [
        (builder().set("threat.swich_threshold=4"), "switch_threshold"),
        (Game::builder().config_text(CONFIG), "boss"),
        (builder().tree_text(BOSS.replace("slam", "slap")), "Boss needs the skill `slap`"),
        (builder().config_file("no such file.toml"), "no such file.toml"),
    ] {
        let message = builder.record(file.path()).start().unwrap_err().to_string();
        assert!(message.contains(told), "{message}");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "yesterday's fight");
}

#[test]
fn a_file_takes_one_game_at_a_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let start = || builder().record(file.path()).start();
    let mut first = start().unwrap();
    first.advance(0).and(first.flush()).unwrap();
    let written = fs::read(&file).unwrap();

    assert!(start().unwrap_err().to_string().starts_with("an earlier game is still recording to"));
    assert_eq!(fs::read(&file).unwrap(), written);
    first.finish().unwrap();
    drop(start().unwrap());
    start().expect("a game that is only dropped frees its file too");
}

#[test]
fn a_slip_in_a_games_tree_gets_a_warning_wherever_the_tree_is() {
    let config = "auras.burn = {}\npicks.victim = {}\n";
    let cases = [
        ("<Chase who='nearest_enemey'/>", "`nearest_enemy`"),
        ("<Chase who='@victm'/>", "`victim`"),
        ("<HpBelow percent='0.6'/>", "write 60"),
    ];
    for (node, words) in cases {
        let xml = format!("<root><BehaviorTree ID='t'>{node}</BehaviorTree></root>");
        for builder in [
            Game::builder().config_text(config).tree_text(&xml),
            Game::builder().config_text(format!("{config}trees = [\"{xml}\"]")),
        ] {
            let said: Vec<_> = builder.start().unwrap().warnings().iter().map(ToString::to_string).collect();
            assert!(matches!(&said[..], [only] if only.contains(words)), "{node}: {said:?}");
        }
    }
}
