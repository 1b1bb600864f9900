//! `priority_inverted`, `stuck` and `tree_thrash`.

use aggro_core::event::TreeTick;
use aggro_core::tree::{NodeKind, NodeResult, Task, Whom};
use aggro_core::{Actor, BattleTick, Event, Flow, Milli, Name, Position, Seconds, Tick, Value};

use super::Code;
use crate::describe::{Plain, counted};
use crate::diagnose::check::churn::{Burst, Churn, Tolerance};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{Facts, Lapse};
use crate::diagnose::check::leaf::{Doing, Leaf, handles};
use crate::diagnose::check::watch::{Case, Detector};
use crate::diagnose::words::{Words, name};

/// Less than this is jitter against a wall.
const STEP: Milli = Milli::from_thousandths(500);
/// Within this of where it is going, an actor has arrived.
const ARRIVED: Milli = Milli::whole(2);

#[derive(Clone, Debug, Default)]
pub(super) struct Inversion {
    lapse: Lapse,
    /// Dying or flinching, and since when.
    state: Option<(Doing, Tick)>,
    /// The end of the latest control effect.
    stunned_until: BattleTick,
    /// When a trace last logged the path.
    logged: Tick,
}

impl Inversion {
    fn state_of(case: &Case<'_>) -> Option<Doing> {
        let is_logged = |key: &str| {
            case.actor.keys().iter().any(|(name, value)| name == key && *value == Value::Bool(true))
        };
        if case.actor.is_dead() || (case.is_trace() && is_logged("is_dead")) {
            Some(Doing::Dying)
        } else {
            (case.actor.is_hit(case.now()) || (case.is_trace() && is_logged("is_hit")))
                .then_some(Doing::Flinching)
        }
    }

    /// A tree with no node for flinching is meant to shrug off blows. A control effect is more.
    fn is_inverted(&self, leaf: Leaf<'_>, (state, since): (Doing, Tick), case: &Case<'_>) -> bool {
        let is_act = match leaf.doing() {
            Doing::Patrolling | Doing::Travelling | Doing::Fighting => true,
            Doing::Other => state == Doing::Dying && !case.is_trace(),
            Doing::Dying | Doing::Flinching | Doing::Resting => false,
        };
        if !is_act
            || !matches!(leaf.result, NodeResult::Running | NodeResult::Success)
            || leaf.is_handling(state)
        {
            return false;
        }
        if case.is_trace() {
            // A game may stop its tree, and leave the last path standing.
            return self.logged.since(since) > case.ticks(case.world.rules().ai.interval);
        }
        let is_stunned = state == Doing::Flinching && case.now() < self.stunned_until;
        is_stunned || leaf.tree.nodes().iter().any(|node| handles(node, state))
    }
}

impl Detector for Inversion {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        match *event {
            Event::Control { target, span, .. } if target == case.actor.id() => {
                self.stunned_until = self.stunned_until.max(span.until);
            }
            Event::TreeTicked(_) => self.logged = case.world.tick(),
            _ => {}
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let state = Self::state_of(case).filter(|_| case.actor.is_present());
        if state != self.state.map(|(state, _)| state) {
            self.lapse.close(case);
            self.state = state.map(|state| (state, case.world.tick()));
        }
        let Some((state, since)) = self.state.filter(|_| case.world.flow() == Flow::Battle) else { return };
        let leaf =
            Leaf::of(case.world, case.actor).filter(|&leaf| self.is_inverted(leaf, (state, since), case));
        if case.actor.is_hit(case.now()) && (leaf.is_some() || case.is_trace()) {
            case.look_again(case.actor.hit_span().until);
        }
        let Some(leaf) = leaf else { return self.lapse.close(case) };
        self.lapse.hold(case, |case| {
            let (state, branch) = if state == Doing::Dying { ("dead", "death") } else { ("hit", "being hit") };
            let (who, since) = (name(case.actor), case.world.clock(since));
            let message = format!("{who} ran {} while it was {state}, as it had been since {since}.", Plain(leaf.node.name()));
            let remedy = format!("Put the branch for {branch} above the ones that act, under a ReactiveFallback, which asks again on every tick.");
            (Draft::new(Code::PriorityInverted, message, remedy).about(&state.into()), 0)
        });
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.lapse.close(case);
    }
}

/// Progress is moving, casting, wounding or healing.
#[derive(Clone, Debug, Default)]
pub(super) struct Stall(Lapse<Stalled>);

#[derive(Clone, Debug)]
struct Stalled {
    leaf: Name,
    doing: Doing,
    place: Option<Position>,
}

impl Stall {
    /// Whether the leaf should be getting somewhere, and the recording would show it if it did.
    fn expects_progress(leaf: Leaf<'_>, case: &Case<'_>) -> bool {
        let (actor, spec) = (case.actor, case.actor.spec());
        let is_away =
            |there: &Position| actor.position().is_some_and(|here| !here.is_within(ARRIVED, *there));
        let expects = match (leaf.node.kind(), leaf.doing()) {
            (NodeKind::Task(Task::Patrol), _) if spec.patrol.is_empty() => spec.position.iter().any(is_away),
            (NodeKind::Task(Task::Patrol), _) => spec.patrol.iter().any(is_away),
            (NodeKind::Task(Task::Chase(whom)), _) if *whom != Whom::Target => {
                whom.resolve(case.world, actor).and_then(Actor::position).iter().any(is_away)
            }
            (NodeKind::Task(Task::Attack | Task::Cast { .. }), _) => false,
            (_, Doing::Travelling) => !case.is_trace() || case.evidence.has_been_placed,
            (_, Doing::Fighting) => !case.is_trace() || case.evidence.has_struck,
            (_, doing) => doing == Doing::Other,
        };
        let is_walking = actor.leg().is_some() && spec.speed > Milli::ZERO;
        let has_timeout =
            |id| matches!(*leaf.tree.node(id).kind(), NodeKind::Timeout(limit) if limit > Seconds::ZERO);
        expects && !is_walking && leaf.result == NodeResult::Running && !leaf.ancestors().any(has_timeout)
    }
}

impl Detector for Stall {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let doer = match *event {
            Event::Damage { source, .. } | Event::Heal { source, .. } => source,
            Event::Cast { actor, .. } => Some(actor),
            _ => None,
        };
        if doer == Some(case.actor.id()) {
            self.0.close(case);
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let Some(leaf) = Leaf::of(case.world, case.actor).filter(|_| case.is_fighting()) else {
            return self.0.close(case);
        };
        // A flinch interrupts a leaf, and is no progress.
        if leaf.doing() == Doing::Flinching {
            return self.0.suspend(case);
        }
        let place = case.actor.position();
        let has_moved = |stalled: &Stalled| {
            stalled.place.zip(place).is_some_and(|(then, now)| !then.is_within(STEP, now))
        };
        if self.0.facts().is_some_and(|stalled| stalled.leaf != *leaf.node.name() || has_moved(stalled)) {
            self.0.close(case);
        }
        if !Self::expects_progress(leaf, case) {
            return self.0.close(case);
        }
        self.0.hold(case, |case| {
            (
                Stalled { leaf: leaf.node.name().clone(), doing: leaf.doing(), place },
                case.ticks(case.limits.stuck_time),
            )
        });
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.0.close(case);
    }
}

impl Facts for Stalled {
    fn into_draft(self, case: &Case<'_>) -> Draft {
        let (what, remedy) = match self.doing {
            Doing::Patrolling | Doing::Travelling => (
                "without moving",
                "Check its speed and its way, and that something ends the leaf on arrival. Give an enemy that cannot move a threat.reach.",
            ),
            _ => (
                "without an end or an effect",
                "Have the game end the leaf with success or failure, or put it under a Timeout.",
            ),
        };
        let message = format!("{} ran {} {what}.", name(case.actor), Plain(&self.leaf));
        Draft::new(Code::Stuck, message, remedy).about(&self.leaf)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Thrash(Churn);

impl Thrash {
    /// The two leaves, if a running one is given up for another. A leaf that finishes, a flinch,
    /// and keeping up with a target that walks away are all as they should be.
    fn abandonment<'w>(tick: &TreeTick, case: &Case<'w>) -> Option<(&'w Name, &'w Name)> {
        let (old, new) = (Leaf::of(case.world, case.actor)?, case.world.tree(tick.tree).node(tick.leaf?));
        let has_finished = !case.is_trace() && tick.results.get(old.id) == NodeResult::Success;
        if old.result != NodeResult::Running || has_finished || old.node.name() == new.name() {
            return None;
        }
        let is_reflex = [old.doing(), Doing::of_node(new)]
            .iter()
            .any(|doing| matches!(doing, Doing::Flinching | Doing::Dying));
        let is_keeping_up = case.situation.target().is_some_and(|target| target.leg().is_some())
            && [old.node, new]
                .iter()
                .any(|node| matches!(node.kind(), NodeKind::Task(Task::Chase(Whom::Target))));
        (!is_reflex && !is_keeping_up).then(|| (old.node.name(), new.name()))
    }

    fn report(burst: Option<Burst>, case: &mut Case<'_>) {
        let Some(burst) = burst else { return };
        let (times, lasted) =
            (counted(burst.changes, "time"), case.world.lasting(burst.ended.since(burst.began)));
        let message = format!(
            "{}'s tree gave up a running leaf {times} in {lasted}, between {}.",
            name(case.actor),
            burst.parties()
        );
        let remedy = "Give the condition that flips a margin, so that it turns on and off at different values, or let the branch finish under a Sequence.";
        case.report(burst.began..=burst.ended, Draft::new(Code::TreeThrash, message, remedy));
    }
}

impl Detector for Thrash {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if let Event::TreeTicked(tick) = event
            && let Some((from, to)) = Self::abandonment(tick, case)
        {
            let tolerance = Tolerance {
                returns: case.limits.thrash_returns,
                window: case.ticks(case.limits.thrash_window),
            };
            Self::report(self.0.change(case.world.tick(), from, to, tolerance), case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        Self::report(self.0.close(), case);
    }
}
