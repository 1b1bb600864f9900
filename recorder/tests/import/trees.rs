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
