use aggro_core::Tick;
use aggro_recorder::import::import_in_memory;
use aggro_replayer::diagnose::{Selection, brief_stats, stats};
use aggro_replayer::timeline::Timeline;
use serde_json::{Value, json};

use super::{fight, script, trace};

fn figures(timeline: &Timeline, selection: &Selection) -> Value {
    serde_json::to_value(stats(timeline, selection, ()).unwrap()).unwrap()
}

fn skirmish() -> Timeline {
    let lines = r#"0 Tank damage Guard amount=100 label="Sword" every=1 until=9; 0 Tank control Guard;
        5 Rogue taunt Guard; 10 - flow state="paused"; 14 - flow state="battle""#;
    fight(&script(lines), &[])
}

#[test]
fn threat_time_and_switches_are_counted_on_the_battle_clock() {
    let figures = figures(&skirmish(), &Selection::default());
    assert_eq!(figures["battle_time"], 16);
    assert_eq!(figures["switches_by_cause"], json!({ "acquired": 1, "taunted": 1, "taunt_ended": 1 }));
    assert_eq!(figures["switches"], 3);
    let expected = json!([
        {
            "source": "Tank", "damage": 1000, "threat": 1080, "threat_per_second": 67.5,
            "by_reason": { "damage": 1000, "control": 80 }, "by_skill": { "Sword": 1000 }, "time_as_target": 13,
        },
        {
            "source": "Rogue", "damage": 0, "threat": 0, "threat_per_second": 0,
            "by_reason": {}, "by_skill": {}, "time_as_target": 3,
        },
    ]);
    assert_eq!(figures["owners"][0]["sources"], expected);
}

#[test]
fn a_tree_has_time_for_each_leaf_and_nodes_never_reached() {
    let stats = stats(&skirmish(), &Selection::default(), ()).unwrap();
    let tree = &stats.trees[0];
    let time = |name| tree.nodes.iter().find(|node| node.name == name).unwrap().time_as_leaf.to_string();
    assert_eq!((tree.ticks, time("Flinch").as_str(), time("Attack").as_str()), (321, "2", "14"));
    assert_eq!(
        json!(tree.never_reached),
        json!([["guard", "dead", "Die"], ["guard", "chase"], ["guard", "Patrol"]])
    );
}

#[test]
fn a_selection_narrows_the_period_and_the_actor() {
    let mut selection = Selection::default();
    (selection.ticks, selection.actor) = (Some(Tick(80)..=Tick(120)), Some("tank".into()));
    let figures = figures(&skirmish(), &selection);
    let sources = figures["owners"][0]["sources"].as_array().unwrap();
    assert_eq!(
        (sources.len(), &sources[0]["threat"], &sources[0]["time_as_target"]),
        (1, &json!(300), &json!(1))
    );
    assert_eq!(figures["trees"], json!([]));
}

#[test]
fn what_a_trace_does_not_tell_is_null() {
    let swings = figures(
        &trace("0 damage Rogue Guard 50; 0 damage Guard Tank 5; 4 switch Tank"),
        &Selection::default(),
    );
    assert_eq!(swings["owners"].as_array().unwrap().len(), 1);
    let tank = &swings["owners"][0]["sources"][0];
    assert_eq!(
        [&tank["threat"], &tank["threat_per_second"], &tank["time_as_target"]],
        [&Value::Null, &Value::Null, &json!(16)]
    );

    let threat_only = figures(&trace("0 threat Tank 50"), &Selection::default());
    assert_eq!(threat_only["owners"][0]["sources"][0]["time_as_target"], Value::Null);
}

#[test]
fn a_traces_tree_keeps_its_counts_as_it_grows() {
    let stats =
        stats(&trace("0 path Patrol; 5 path Chase; 7 path Attack; 12 path Chase"), &Selection::default(), ())
            .unwrap();
    let mut nodes: Vec<_> = stats.trees[0]
        .nodes
        .iter()
        .map(|node| format!("{} {} {}", node.name, node.ticks, node.time_as_leaf))
        .collect();
    nodes.sort();
    assert_eq!(nodes, ["Attack 1 5", "Chase 2 10", "Patrol 1 5", "root 4 0"]);
    assert!(stats.trees.len() == 1 && stats.trees[0].never_reached.is_none());
}

#[test]
fn threat_that_a_game_keeps_over_a_death_is_not_gained_again() {
    for reason in [r#", "reason": "decay""#, ""] {
        let line = |time, after| {
            format!(
                r#"{{"time": {time}, "kind": "threat", "owner": "Wolf", "source": "Rogue", "after": {after}"#
            )
        };
        let death = r#"{"time": 0.5, "kind": "death", "actor": "Rogue"}"#;
        let text =
            format!("{}}}\n{death}\n{}{reason}}}\n{}{reason}}}", line(0, 1000), line(1, 996), line(2, 992));
        let timeline = Timeline::from_bytes(import_in_memory(&text).unwrap()).unwrap();
        assert_eq!(figures(&timeline, &Selection::default())["owners"][0]["sources"][0]["threat"], 1000);
    }
}

#[test]
fn the_text_is_the_same_though_only_the_busiest_of_the_departed_are_kept() {
    let wolf = |n: u32| {
        let (born, gone) = (f64::from(n) / 10.0, f64::from(n + 2 + n % 7) / 10.0);
        format!(
            r#"{born} Wolf{n} spawn team="keep" selector="highest_threat"; {born} Tank damage Wolf{n} amount=9;
            {gone} Wolf{n} despawn"#
        )
    };
    let timeline = fight(&script(&(0..2500).map(wolf).collect::<Vec<_>>().join(";")), &["duration=260"]);
    let [all, brief] = [stats, brief_stats].map(|count| count(&timeline, &Selection::default(), ()).unwrap());
    assert!(all.owners.len() == 2500 && brief.owners.len() < 2000);
    assert_eq!(brief.to_string(), all.to_string());
}

#[test]
fn a_games_own_causes_are_counted_in_its_words() {
    let line = |(time, cause)| {
        format!(r#"{{"time": {time}, "kind": "switch", "owner": "Bot", "to": "P{time}", "cause": {cause}}}"#)
            + "\n"
    };
    let text: String =
        [r#""nearest visible""#, "null", r#""nearest visible""#].into_iter().enumerate().map(line).collect();
    let figures =
        figures(&Timeline::from_bytes(import_in_memory(&text).unwrap()).unwrap(), &Selection::default());
    assert_eq!((&figures["switches"], &figures["switches_by_cause"]["own"]), (&json!(3), &json!(2)));
    assert_eq!(figures["owners"][0]["switches_by_own_cause"], json!({ "nearest visible": 2 }));
}
