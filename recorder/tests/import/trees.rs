//! Paths become a tree.

use aggro_core::tree::{NodeKind, NodeResult};
use aggro_recorder::import::limits::MAX_PATH_NODES;

use crate::{Imported, imported, refusal, trace};

/// The actor's tree, parents first: a dot for each level, and a star on each node that is running.
fn outline(fight: &Imported, actor: &str) -> String {
    let state = fight.world.named(actor).unwrap().tree().unwrap();
    let nodes = fight.world.tree(state.tree).iter().map(|(id, node)| {
        assert_eq!(node.kind(), &NodeKind::Opaque);
        let star = if state.results.get(id) == NodeResult::Running { "*" } else { "" };
        format!("{}{}{star}", ".".repeat(node.spec().depth.into()), node.name())
    });
    nodes.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_tree_grows_by_the_paths_of_all_who_share_it() {
    let fight = imported(trace(
        r#"0 path actor=A path=["root","fight","Attack"]
           0 path actor=B path=root/Patrol
           1 path actor=A path=root>fight>Chase
           1 path actor=C path=root/Sleep tree=other"#,
    ));
    assert_eq!(outline(&fight, "A"), "root* .fight* ..Attack ..Chase* .Patrol");
    assert_eq!(outline(&fight, "B"), "root* .fight ..Attack .Patrol*");
    assert_eq!(outline(&fight, "C"), "root* .Sleep*");
}

#[test]
fn a_growing_tree_does_not_pile_up_its_old_forms() {
    let fight = imported(trace(
        &(0..50).map(|step| format!("{step} path actor=A path=root/{step}\n")).collect::<String>(),
    ));
    assert_eq!(fight.world.trees().len(), 2);
}

#[test]
fn paths_that_never_repeat_meet_a_limit() {
    let path = |line| (0..99).map(|depth| format!("/{line}-{depth}")).collect::<String>();
    let lines: String =
        (0..=MAX_PATH_NODES / 99).map(|line| format!("0 path actor=A path=root{}\n", path(line))).collect();
    assert!(refusal(trace(&lines)).starts_with("line 21: paths show over 2000 nodes of `root`"));
}

/// The initial of each node's result, parents first.
fn results(fight: &Imported, actor: &str) -> String {
    let state = fight.world.named(actor).unwrap().tree().unwrap();
    fight.world.tree(state.tree).iter().map(|(id, _)| &state.results.get(id).as_str()[..1]).collect()
}

const TWINS: &str = r#"0 tree tree=t nodes=[{"name":"Root","depth":0},{"name":"If","depth":1},{"name":"Flee","depth":2},{"name":"If","depth":1},{"name":"Attack","depth":2},{"name":"Idle","depth":1}]"#;

#[test]
fn a_declared_tree_keeps_its_order_and_tells_twins_apart() {
    let fight = imported(trace(&format!(
        "{TWINS}\n0 path actor=A path=Root/Idle\n1 path actor=A path=Root/If/Attack"
    )));
    assert_eq!(outline(&fight, "A"), "Root* .If ..Flee .If* ..Attack* .Idle");
}

#[test]
fn the_results_of_nodes_come_in_any_form() {
    let forms = [
        r#"[{"name":"Root","depth":0,"status":"running"},{"name":"If","depth":1,"status":"failure"},{"name":"If","depth":1,"status":"running"},{"name":"Attack","depth":2,"status":"running"}]"#,
        r#"[{"name":"If","result":"failure"},{"name":"If","result":"running"},{"name":"Attack","result":"running"}]"#,
        r#"[{"path":"Root/If","status":false},{"path":["Root","If"],"status":"Running"}]"#,
        r#"["running","failure",null,"running","running"]"#,
        r#"[{"Name":"Root","Depth":0.0,"Status":"running"},{"Name":"If","Depth":"1","Status":"failure"},{"Name":"If","Depth":1.0,"Status":"running"}]"#,
    ];
    for nodes in forms {
        let fight = imported(trace(&format!("{TWINS}\n0 path actor=A path=Root/If/Attack nodes={nodes}")));
        assert_eq!(results(&fight, "A"), "rfirri", "{nodes}");
    }
    let fight = imported(trace(&format!(
        r#"{TWINS}
        0 path actor=A path=Root/Idle nodes={{"Flee":false,"Root/If/Attack":"failure"}}"#
    )));
    assert_eq!(results(&fight, "A"), "rififr");
}

#[test]
fn the_nodes_that_failed_join_a_tree_that_grows() {
    let fight = imported(trace(r#"0 path actor=A path=root/Idle nodes={"root/fight/HasTarget":"failure"}"#));
    assert_eq!(
        (outline(&fight, "A").as_str(), results(&fight, "A").as_str()),
        ("root* .fight ..HasTarget .Idle*", "rifr")
    );
}

#[test]
fn the_results_tell_which_of_two_twins_a_path_ends_at() {
    for nodes in [
        r#"["running",false,null,"running"]"#,
        r#"[{"name":"If","status":false},{"name":"If","status":"running"}]"#,
    ] {
        let fight = imported(trace(&format!("{TWINS}\n0 path actor=A path=Root/If nodes={nodes}")));
        assert_eq!(fight.world.named("A").unwrap().tree().unwrap().leaf.unwrap().index(), 3, "{nodes}");
    }
}
