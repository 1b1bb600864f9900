//! `tree_thrash`: giving up one running leaf for another and coming back, be it quickly or slowly.

use aggro_core::event::TreeTick;
use aggro_core::tree::{NodeKind, NodeResult, Task, Whom};
use aggro_core::{Event, Name, Tick};

use super::Code;
use crate::describe::{Plain, counted};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::churn::{Burst, Churn, Tolerance};
use crate::diagnose::check::evidence::Act;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::leaf::{Doing, Leaf};
use crate::diagnose::words::{Words, name};

const REMEDY: &str = "Give the condition that flips a margin, so that it turns on and off at different values, or let the branch finish under a Sequence.";

#[derive(Clone, Debug, Default)]
pub(super) struct Thrash {
    quick: Churn,
    slow: Option<Swing>,
    /// Whether the actor has struck or cast under its present leaf. In a trace, that leaf has done its job.
    has_acted: bool,
}

/// Changes between the same two leaves, with no deed and no third leaf between them.
#[derive(Clone, Debug)]
struct Swing {
    /// The leaf that was left last, and the one that runs.
    leaves: [(Name, Doing); 2],
    began: Tick,
    ended: Tick,
    changes: u64,
    /// How many of them came while the actor had a target.
    in_combat: u64,
    is_quick: bool,
}

/// The two leaves, if a running one is given up for another. A leaf that finishes, a parent that
/// starts its child, a flinch, and keeping up with a target that walks away are all as they should be.
fn abandonment(tick: &TreeTick, case: &Case<'_>) -> Option<[(Name, Doing); 2]> {
    let (old, tree) = (Leaf::of(case.world, case.actor)?, case.world.tree(tick.tree));
    let new = tree.node(tick.leaf?);
    let is_same_tree = std::ptr::eq(tree, old.tree);
    let has_finished = is_same_tree && tick.results.get(old.id) == NodeResult::Success;
    let is_parent = old.tree.children(old.id).next().is_some();
    if old.result != NodeResult::Running || has_finished || is_parent || old.node.name() == new.name() {
        return None;
    }
    let leaves = [old.node, new].map(|node| (node.name().clone(), Doing::of_node(node)));
    let is_reflex = leaves.iter().any(|(_, doing)| matches!(doing, Doing::Flinching | Doing::Dying));
    let is_keeping_up = case.situation.target().is_some_and(|target| target.leg().is_some())
        && [old.node, new]
            .iter()
            .any(|node| matches!(node.kind(), NodeKind::Task(Task::Chase(Whom::Target))));
    (!is_reflex && !is_keeping_up).then_some(leaves)
}

impl Thrash {
    fn report_quick(burst: Option<Burst>, case: &mut Case<'_>) {
        let Some(burst) = burst else { return };
        let (times, lasted) =
            (counted(burst.changes, "time"), case.world.lasting(burst.ended.since(burst.began)));
        let message = format!(
            "{}'s tree gave up a running leaf {times} in {lasted}, between {}.",
            name(case.actor),
            burst.parties()
        );
        case.report(burst.began..=burst.ended, Draft::new(Code::TreeThrash, message, REMEDY));
    }

    fn swing(&mut self, leaves: [(Name, Doing); 2], case: &mut Case<'_>) {
        let tick = case.world.tick();
        let goes_back = |swing: &Swing| {
            swing.leaves[0] == leaves[1]
                && swing.leaves[1] == leaves[0]
                && tick.since(swing.ended) <= case.ticks(case.limits.stuck_time)
        };
        if !self.slow.as_ref().is_some_and(goes_back) {
            self.close_swing(case);
        }
        let swing = self.slow.get_or_insert_with(|| Swing {
            leaves: leaves.clone(),
            began: tick,
            ended: tick,
            changes: 0,
            in_combat: 0,
            is_quick: false,
        });
        (swing.leaves, swing.ended, swing.changes) = (leaves, tick, swing.changes + 1);
        swing.in_combat += u64::from(case.actor.target().is_some());
        swing.is_quick |= self.quick.is_bursting();
    }

    fn close_swing(&mut self, case: &mut Case<'_>) {
        let Some(swing) = self.slow.take() else { return };
        let lasted = swing.ended.since(swing.began);
        if swing.changes > case.limits.swing_returns.into()
            && lasted >= case.ticks(case.limits.stuck_time)
            && swing.is_fault(case)
        {
            let ([one, other], times) =
                (swing.leaves.each_ref().map(|(name, _)| Plain(name)), counted(swing.changes, "time"));
            let message = format!(
                "{} swung between {one} and {other} {times} in {}, and did nothing else.",
                name(case.actor),
                case.world.lasting(lasted)
            );
            case.report(
                swing.began..=swing.ended,
                Draft::new(Code::TreeThrash, message, REMEDY).of_variety(Draft::SLOW),
            );
        }
    }
}

impl Swing {
    /// Walking and resting by turns is a patrol. Attacking by turns with anything but flight is a fight, unless blows would show.
    fn is_fault(&self, case: &Case<'_>) -> bool {
        let has = |doing| self.leaves.iter().any(|leaf| leaf.1 == doing);
        let is_hostile = has(Doing::Fighting) || has(Doing::Chasing);
        let is_opposed = has(Doing::Retreating) && (is_hostile || self.in_combat == self.changes);
        let is_in_combat = self.in_combat == self.changes || (is_hostile && !case.situation.knows_target());
        let blows_show = case.habits().logs_blows || (case.habits().logs_damage && !has(Doing::Fighting));
        !self.is_quick && (is_opposed || (is_in_combat && blows_show))
    }
}

impl Detector for Thrash {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        // Swings that come with resets are a `reset_loop`.
        if case.is_reset(event) {
            self.slow = None;
        }
        let Event::TreeTicked(tick) = event else { return };
        let has_acted = tick.new_path && std::mem::take(&mut self.has_acted);
        if let Some(leaves) = abandonment(tick, case).filter(|_| !has_acted) {
            let tolerance = Tolerance {
                returns: case.limits.thrash_returns,
                window: case.ticks(case.limits.thrash_window),
            };
            Self::report_quick(
                self.quick.change(case.world.tick(), &leaves[0].0, &leaves[1].0, tolerance),
                case,
            );
            self.swing(leaves, case);
        }
    }

    fn act(&mut self, _: Act<'_>, case: &mut Case<'_>) {
        self.has_acted = !case.situation.is_complete() && !case.world.rules().is_release_1_trace();
        self.close_swing(case);
    }

    fn close(&mut self, case: &mut Case<'_>) {
        Self::report_quick(self.quick.close(), case);
        self.close_swing(case);
    }
}
