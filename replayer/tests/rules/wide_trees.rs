//! A tree runs alike with the shortcuts for small trees and without.

use std::sync::Arc;

use aggro_core::tree::{NodeId, NodeSpec, Tree};
use aggro_core::{Action, Setup};
use aggro_recorder::source::builtin;
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;

use crate::common::{RandomFight, fights, seeded};

/// So many nodes come first that the tree's own lie on both sides of the 64th.
const PADDING: u16 = 60;

/// `tree`, behind leaves that fail, which leave nothing to work out in advance.
#[expect(clippy::unwrap_used, reason = "a test's helper")]
fn padded(tree: &Tree) -> Arc<Tree> {
    let mut nodes = vec![NodeSpec::new("ReactiveFallback", 0)];
    nodes.resize(PADDING.into(), NodeSpec::new("AlwaysFailure", 1));
    nodes.extend(tree.nodes().iter().map(|node| {
        let mut spec = node.spec().clone();
        spec.depth += 1;
        spec
    }));
    Arc::new(Tree::new(tree.name(), nodes).unwrap())
}

/// `fight`, with the built-in guard in place of its first tree.
#[expect(clippy::unwrap_used, reason = "a test's helper")]
fn with_guards(mut fight: RandomFight) -> RandomFight {
    let guard = builtin::trees().iter().find(|tree| tree.name() == "guard").unwrap();
    let nodes = guard.nodes().iter().map(|node| node.spec().clone()).collect();

    fight.setup.trees[0] = Arc::new(Tree::new(fight.setup.trees[0].name(), nodes).unwrap());
    fight
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn padding_a_tree_changes_no_result(fight in fights().prop_map(with_guards)) {
        let mut wide = fight.clone();
        let pad = |setup: &mut Setup| setup.trees = setup.trees.iter().map(|tree| padded(tree)).collect();
        pad(&mut wide.setup);
        for command in wide.ticks.iter_mut().flatten() {
            if let Action::Tune(setup) = &mut command.action {
                pad(Arc::make_mut(setup));
            }
        }
        let (mut live, mut recorded) = (fight.start(), Timeline::from_bytes(wide.record()).unwrap());
        for commands in &fight.ticks {
            let tick = live.step(commands).tick;
            let (world, wide_world) = (live.world(), recorded.world_at(tick).unwrap());
            for (actor, twin) in world.actors().iter().zip(wide_world.actors()) {
                assert_eq!((actor.hp(), actor.position()), (twin.hp(), twin.position()), "tick {tick}");
                let Some(state) = actor.tree() else { continue };
                for (id, _) in world.tree(state.tree).iter() {
                    let twins = twin.tree().unwrap().results.get(NodeId(id.0 + PADDING));
                    assert_eq!(state.results.get(id), twins, "{id:?} on tick {tick}");
                }
            }
        }
    }
}
