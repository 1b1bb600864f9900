use aggro_recorder::game::{Game, Spawn};
use serde_json::json;

use crate::{FIGHT, Folder};

/// The saved result must be the fight that `scenario` records to.
fn assert_as_recorded(folder: &Folder, change: &str, scenario: &str) {
    folder.write("changed.toml", scenario);
    folder.expect(0, "record changed.toml -o direct.aggro --force");
    folder.expect(0, &format!("whatif fight.aggro {change} -o saved.aggro --force"));
    folder.expect(0, "diff direct.aggro saved.aggro");
    folder.expect(1, "diff fight.aggro saved.aggro");
    folder.expect(0, "replay saved.aggro");
}

#[test]
fn several_values_make_a_table() {
    let folder = Folder::recorded(FIGHT);
    let run = folder.expect(0, "whatif fight.aggro --set threat.switch_threshold=0,9000 --json");
    assert_eq!(run.each("/results/0/verdict"), ["same"]);
    assert_eq!(run.each("/results/1/tick"), [80]);
    assert_eq!(run.each("/results/1/time_as_target"), [json!({ "Tank": 9 })]);
    insta::assert_snapshot!(
        folder
            .expect(0, "whatif fight.aggro --set threat.switch_threshold=0,9000 --set actors.Rogue.hp=20,99")
            .stdout
    );
}

#[test]
fn time_as_target_leaves_out_pauses_as_it_does_in_stats() {
    let pauses = "{ at = 2, do = 'flow', state = 'paused' }, { at = 3, do = 'flow', state = 'battle' },
        { at = 8.5, do = 'flow', state = 'paused' },";
    let folder = Folder::recorded(&FIGHT.replace("commands = [", &format!("commands = [{pauses}")));
    let times = folder.json("whatif fight.aggro --seed 2")["recorded"]["time_as_target"].take();
    let sources = folder.json("stats fight.aggro")["owners"][0]["sources"].take();
    assert_eq!(times.as_object().unwrap().len(), 2);
    for source in sources.as_array().unwrap() {
        assert_eq!(times[source["source"].as_str().unwrap()], source["time_as_target"]);
    }
}

#[test]
fn a_saved_result_is_what_the_changed_scenario_records() {
    let folder = Folder::recorded(FIGHT);
    assert_as_recorded(
        &folder,
        "--set threat.switch_threshold=9000",
        &format!("{FIGHT}[threat]\nswitch_threshold = 9000"),
    );
    assert_as_recorded(&folder, "--set actors.Tank.position=[9,9]", &FIGHT.replace("[1, 0]", "[9, 9]"));
    assert_as_recorded(&folder, "--set tick_rate=50", &format!("tick_rate = 50\n{FIGHT}"));
    folder.write(
        "idle.xml",
        r#"<root BTCPP_format="4"><BehaviorTree ID="idle"><Patrol/></BehaviorTree></root>"#,
    );
    let idle = format!("trees = [\"idle.xml\"]\n{}", FIGHT.replace("\"guard\"", "\"idle\""));
    assert_as_recorded(&folder, "--set actors.Guard.tree=idle.xml", &idle);
}

#[test]
fn a_change_reaches_every_life_of_an_actor_that_commands_spawn() {
    let wolves = |hp| {
        let spawn = |at| {
            format!(
                r#"{{ at = {at}, actor = "Wolf", do = "spawn", team = "keep", position = [{at}, 0], hp = {hp} }},"#
            )
        };
        FIGHT.replace("commands = [", &format!("commands = [{}{}", spawn(2), spawn(6)))
    };
    let folder = Folder::recorded(FIGHT);
    folder.write("fight.toml", wolves(10));
    folder.expect(0, "record fight.toml -o fight.aggro --force");
    assert_as_recorded(&folder, "--set actors.Wolf.hp=70", &wolves(70));
}

#[test]
fn a_trace_is_estimated() {
    let folder = Folder::recorded(FIGHT);
    folder.expect(0, "export fight.aggro --format jsonl -o log.jsonl");
    folder.expect(0, "import log.jsonl -o trace.aggro");
    let run = folder.expect(0, "whatif trace.aggro --set threat.switch_threshold=25,9000 --json");
    assert!(run.each("/results/0/share")[0].as_f64().unwrap() > 0.99);
    assert_eq!(run.each("/results/1/first_disagreement"), [4]);
    assert_eq!(
        folder.expect(0, "whatif trace.aggro --json").each("/results/0/share"),
        run.each("/results/0/share")
    );
    assert!(
        folder.expect(2, "whatif trace.aggro --set ai.interval=1").stderr.contains("only threat settings")
    );

    // With ten times his threat, Tank would have kept the guard.
    let run = folder.expect(0, "whatif trace.aggro --set actors.Tank.threat_factor=1,10 --json");
    assert!(run.each("/results/0/share")[0].as_f64().unwrap() > 0.99);
    assert_eq!(run.each("/results/1/first_disagreement"), [4]);
    assert_eq!(run.each("/results/1/disagreements/0/aggro_target"), ["Tank"]);
    folder.refuses("whatif trace.aggro --set actors.Tnak.threat_factor=3", "did you mean `Tank`?");
}

#[test]
fn a_games_actors_are_changed_by_name_and_its_config_brings_in_nobody() {
    let kinds =
        "actors = [{ name = 'Guard', team = 'keep', tree = 'guard' }, { name = 'Player', team = 'party' }]";
    let folder = Folder::with("game.toml", kinds);
    let mut game = Game::builder().config_text(kinds).record(folder.path("game.aggro")).start().unwrap();
    game.spawn(1, "Guard", [0.0; 3]).unwrap();
    for (id, name, damage) in [(2, "Tank", 50), (3, "Rogue", 200)] {
        game.spawn(id, Spawn::new("Player").name(name), [1.0, 0.0, 0.0]).unwrap();
        game.damage(id, 1, damage).unwrap();
        game.advance(0.2).unwrap();
    }
    game.finish().unwrap();

    let run = folder.expect(0, "whatif game.aggro --set actors.Tank.threat_factor=1,10 --json");
    assert_eq!([run.each("/results/0/switches"), run.each("/results/1/switches")], [[2], [1]]);
    folder.refuses("whatif game.aggro --set actors.Rouge.hp=5", "did you mean `Rogue`?");

    let run = folder.expect(0, "whatif game.aggro --config game.toml --json");
    assert_eq!(run.each("/results/0/verdict"), ["same"]);
    assert!(run.stderr.contains("`actors` are left out"), "{}", run.stderr);
}

#[test]
fn bad_requests_write_nothing() {
    let folder = Folder::recorded(FIGHT);
    for (flags, hint) in [
        ("-o out.aggro", "--set"),
        ("-o out.aggro --set threat.switch_threshold=1,2", "single result"),
        ("-o out.aggro --set threat.switch_treshold=1", "switch_threshold"),
        ("-o out.aggro --set actors.Tnak.hp=1", "Tank"),
        ("-o fight.aggro --force --seed 3", "also the input"),
    ] {
        let run = folder.expect(2, &format!("whatif fight.aggro {flags}"));
        assert!(run.stderr.contains(hint) && !folder.path("out.aggro").exists(), "{}", run.stderr);
    }
}

#[test]
fn a_change_reaches_a_tuning_and_leaves_the_fights_own_trees_alone() {
    let tuned = |tree: &str, threshold| {
        format!(
            r#"duration = 8
            threat.switch_threshold = {threshold}
            trees = ['<root BTCPP_format="4"><BehaviorTree ID="{tree}"><Wait seconds="100"/></BehaviorTree></root>']
            actors = [{{ name = "Boss", team = "lair", tree = "{tree}" }}, {{ name = "Tank", team = "party", hp = 20 }}]
            commands = [
              {{ at = 0, actor = "Tank", do = "damage", target = "Boss", amount = 5 }},
              {{ at = 2, do = "tune", setup.threat = {{ decay_per_second = 0, switch_threshold = {threshold} }} }},
            ]"#
        )
    };
    for tree in ["guard", "boss"] {
        let folder = Folder::recorded(&tuned(tree, 25));
        assert_as_recorded(&folder, "--set threat.switch_threshold=40", &tuned(tree, 40));
    }
}
