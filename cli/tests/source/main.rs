//! `aggro new`, `tree` and `schema`, and the samples.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples")
}

/// Runs aggro in `folder`, asserts its exit status, and gives its output, or on failure its errors.
#[track_caller]
fn aggro(folder: &Path, arguments: &[&str], status: i32) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_aggro")).args(arguments).current_dir(folder).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "aggro {arguments:?}\n{out}{errors}");
    if status == 2 { errors } else { out }
}

fn json_of(arguments: &[&str]) -> Value {
    serde_json::from_str(&aggro(&samples(), arguments, 0)).unwrap()
}

#[test]
fn the_demo_is_the_guard_sample() {
    assert_eq!(
        include_str!("../../src/commands/demo.toml"),
        fs::read_to_string(samples().join("guard.toml")).unwrap()
    );
}

#[test]
fn only_the_flapping_sample_has_a_fault() {
    let folder = tempfile::tempdir().unwrap();
    let files = fs::read_dir(samples()).unwrap().map(|entry| entry.unwrap().path());
    for sample in files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        aggro(folder.path(), &["record", sample.to_str().unwrap(), "-o", "sample.aggro", "--force"], 0);
        aggro(folder.path(), &["check", "sample.aggro"], sample.ends_with("flapping.toml").into());
    }
}

#[test]
fn a_new_scenario_passes_its_own_test_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, name) = (folder.path(), "我的 战斗.toml");
    aggro(folder, &["new", name], 0);
    aggro(folder, &["test", name, "--runs", "20"], 0);

    fs::write(folder.join(name), "mine").unwrap();
    assert!(aggro(folder, &["new", name], 2).contains("--force"));
    assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), "mine");
    assert!(aggro(folder, &["new", "fight.json"], 2).contains("fight.toml"));
}

#[test]
fn a_tree_prints_the_same_from_its_own_xml() {
    let folder = tempfile::tempdir().unwrap();
    for tree in ["mage", "trees/boss.xml", "trees/party.xml#healer"] {
        fs::write(folder.path().join("copy.xml"), aggro(&samples(), &["tree", tree, "--xml"], 0)).unwrap();
        assert_eq!(aggro(folder.path(), &["tree", "copy.xml"], 0), aggro(&samples(), &["tree", tree], 0));
    }
}

#[test]
fn the_mage_reuses_all_of_the_guard() {
    let comparison = json_of(&["tree", "guard", "mage", "--json"]);
    assert_eq!(comparison["first"], json!({ "name": "guard", "nodes": 15, "only": {} }));
    assert_eq!(comparison["shared_branches"], json!(["dead", "hit", "attack", "chase"]));
    assert_eq!(comparison["reuse_rate"], 0.536);
    assert_eq!(json_of(&["tree", "mage", "guard", "--json"])["reuse_rate"], 1.0);
}

#[test]
fn a_tree_as_json_lists_parents_first() {
    let within = json!({ "name": "Within", "tag": "Within", "depth": 2, "attributes": { "distance": "3" } });
    assert_eq!(json_of(&["tree", "mage", "--json"])["nodes"][9], within);
}

#[test]
fn a_mistyped_tree_gets_a_suggestion() {
    assert!(aggro(&samples(), &["tree", "gaurd"], 2).contains("did you mean `guard`?"));
    assert!(aggro(&samples(), &["tree", "trees/party.xml#heeler"], 2).contains("did you mean `healer`?"));
    assert!(aggro(&samples(), &["tree", "trees/aggro-nodes.xml"], 2).contains("holds no <BehaviorTree>"));
}

#[test]
fn the_schema_gives_each_settings_default() {
    assert_eq!(json_of(&["schema"])["definitions"]["threat"]["properties"]["heal_factor"]["default"], 0.5);
}
