//! `aggro new`, `tree` and `schema`, and the samples.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

#[path = "../common/mod.rs"]
mod common;

use std::fs;

use common::{Folder, samples};
use serde_json::json;

#[test]
fn the_demo_is_the_guard_sample() {
    assert_eq!(
        include_str!("../../src/commands/demo.toml"),
        fs::read_to_string(samples().join("guard.toml")).unwrap()
    );
}

#[test]
fn a_new_scenario_passes_its_own_test_and_replaces_nothing() {
    let folder = Folder::empty();
    folder.expect(0, "new '我的 战斗.toml'");
    folder.expect(0, "test '我的 战斗.toml' --runs 20");

    folder.write("我的 战斗.toml", "mine");
    folder.refuses("new '我的 战斗.toml'", "--force");
    assert_eq!(folder.read("我的 战斗.toml"), b"mine");
    folder.refuses("new fight.json", "fight.toml");
}

#[test]
fn the_config_that_a_scenario_names_is_used_and_never_replaced() {
    let folder = Folder::with("Assets/threat.json", r#"{"Threat": {"DecayPerSecond": 10}}"#);
    let scenario = r#"duration = 1
        config = "../Assets/threat.json"
        actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
        commands = [{ actor = "Tank", do = "damage", target = "Guard", amount = 50 }]
        expect = [{ at = 1, actor = "Guard", threat = { Tank = 40 } }]"#;
    folder.write("fights/pull.toml", scenario);
    folder.expect(0, "test .");
    folder.refuses("record fights/pull.toml -o Assets/threat.json --force", "input");
    folder.refuses("test fights --junit Assets/threat.json --force", "input");
}

#[test]
fn a_tree_prints_the_same_from_its_own_xml() {
    let folder = Folder::of_samples();
    let print = |arguments: &str| folder.expect(0, &format!("tree {arguments}")).stdout;
    for tree in ["mage", "trees/boss.xml", "trees/party.xml#healer"] {
        folder.write("copy.xml", print(&format!("{tree} --xml")));
        assert_eq!(print("copy.xml"), print(tree));
    }
}

#[test]
fn the_mage_reuses_all_of_the_guard() {
    let comparison = Folder::empty().json("tree guard mage");
    assert_eq!(comparison["first"], json!({ "name": "guard", "node_count": 15, "only": {} }));
    assert_eq!(comparison["shared_branches"], json!(["dead", "hit", "attack", "chase"]));
    assert_eq!(comparison["reuse_rate"], 0.536);
    assert_eq!(Folder::empty().json("tree mage guard")["reuse_rate"], 1.0);
}

#[test]
fn a_tree_as_json_lists_parents_first() {
    let within = json!({ "name": "Within", "tag": "Within", "depth": 2, "attributes": { "distance": "3" } });
    assert_eq!(Folder::empty().json("tree mage")["nodes"][9], within);
}

#[test]
fn a_mistyped_tree_gets_a_suggestion() {
    let folder = Folder::of_samples();
    folder.refuses("tree gaurd", "did you mean `guard`?");
    folder.refuses("tree trees/party.xml#heeler", "did you mean `healer`?");
    folder.refuses("tree trees/aggro-nodes.xml", "holds no <BehaviorTree>");
}

#[test]
fn the_schema_gives_each_settings_default() {
    assert_eq!(
        Folder::empty().expect(0, "schema").json()["definitions"]["threat"]["properties"]["heal_factor"]["default"],
        0.5
    );
}
