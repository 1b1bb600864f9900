//! `priority_inverted` and `stuck`.

use aggro_core::tree::{NodeKind, NodeResult, Task, Whom};
use aggro_core::{Actor, BattleTick, Event, Flow, Milli, Name, Position, Seconds, Tick, Value};

use super::Code;
use crate::describe::Plain;
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::evidence::Act;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{Facts, Lapse};
use crate::diagnose::check::leaf::{Doing, Leaf, handles};
use crate::diagnose::words::{Words, distance, name};

/// Less than this is jitter against a wall.
pub(super) const STEP: Milli = Milli::from_thousandths(500);
/// Within this of where it is going, an actor has arrived.
const ARRIVED: Milli = Milli::whole(2);
/// The same for a game's own leaf, which may stop at the length of a weapon or beside a large body.
const NEARBY: Milli = Milli::whole(5);

/// Whether the actor is known to be where a game's leaf would stop on its way to `other`.
pub(super) fn has_arrived(case: &Case<'_>, other: &Actor) -> bool {
    distance(case.actor, other).is_some_and(|gap| gap <= NEARBY && !case.situation.is_complete())
}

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
        if case.actor.is_dead() || (!case.situation.is_complete() && is_logged("is_dead")) {
            Some(Doing::Dying)
        } else {
            (case.actor.is_hit(case.now()) || (!case.situation.is_complete() && is_logged("is_hit")))
                .then_some(Doing::Flinching)
        }
    }

    /// A tree with no node for flinching is meant to shrug off blows. A control effect is more.
    fn is_inverted(&self, leaf: Leaf<'_>, (state, since): (Doing, Tick), case: &Case<'_>) -> bool {
        let is_act = match leaf.doing() {
            Doing::Other => state == Doing::Dying && case.situation.is_complete(),
            Doing::Dying | Doing::Flinching | Doing::Resting => false,
            _ => true,
        };
        if !is_act
            || !matches!(leaf.result, NodeResult::Running | NodeResult::Success)
            || leaf.is_handling(state)
        {
            return false;
        }
        if !case.situation.is_complete() {
            // A game may stop its tree, and leave the last path standing.
            return self.logged.since(since) > case.ticks(case.world.rules().ai.interval);
        }
        let is_stunned =
            state == Doing::Flinching && (case.now() < self.stunned_until || case.actor.is_stunned());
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
        if case.actor.is_hit(case.now()) && (leaf.is_some() || !case.situation.is_complete()) {
            case.look_again(case.actor.hit_span().until);
        }
        let Some(leaf) = leaf else { return self.lapse.close(case) };
        self.lapse.hold(case, |case| {
            let (state, branch) = if state == Doing::Dying { ("dead", "death") } else { ("hit", "being hit") };
            let (who, since) = (name(case.actor), case.world.clock(since));
            let message = format!("{who} ran {} while it was {state}, as it had been since {since}.", Plain(leaf.node.name()));
            let remedy = format!("Put the branch for {branch} above the ones that act, under a ReactiveFallback, which asks again on every tick.");
            (Draft::new(Code::PriorityInverted, message, remedy).of_variety(state), 0)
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
    /// Whether a game's leaf has yet to get where it is going, as far as the trace says where that is.
    fn is_on_its_way(doing: Doing, case: &Case<'_>) -> bool {
        let (spec, here) = (case.actor.spec(), case.actor.position());
        let leader = || case.situation.target().or_else(|| case.world.named(spec.master.as_ref()?));
        match (doing, leader()) {
            (Doing::Retreating, _) => {
                spec.position.zip(here).is_none_or(|(home, here)| !home.is_within(NEARBY, here))
            }
            (_, Some(other)) => other.position().is_some() && !has_arrived(case, other),
            (_, None) => doing != Doing::Following,
        }
    }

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
            (NodeKind::Opaque, doing) if doing.is_travel() => {
                case.shows_moves() && Self::is_on_its_way(doing, case)
            }
            // Release 1 took a trace's silence for a lack of progress. Now `idle_with_target` judges such leaves.
            (NodeKind::Opaque, doing) => {
                let would_show =
                    doing == Doing::Other || (doing == Doing::Fighting && case.evidence.has_struck);
                would_show && case.world.rules().is_release_1_trace()
            }
            (_, doing) => doing.is_travel() || matches!(doing, Doing::Fighting | Doing::Other),
        };
        let is_walking = actor.leg().is_some() && spec.speed > Milli::ZERO;
        let has_timeout =
            |id| matches!(*leaf.tree.node(id).kind(), NodeKind::Timeout(limit) if limit > Seconds::ZERO);
        expects && !is_walking && leaf.result == NodeResult::Running && !leaf.ancestors().any(has_timeout)
    }
}

impl Detector for Stall {
    fn act(&mut self, _: Act<'_>, case: &mut Case<'_>) {
        self.0.close(case);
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
            doing if doing == Doing::Patrolling || doing.is_travel() => (
                "without moving",
                "Check its speed and its way, and that something ends the leaf on arrival. Give an enemy that cannot move a threat.reach.",
            ),
            _ => (
                "without an end or an effect",
                "Have the game end the leaf with success or failure, or put it under a Timeout.",
            ),
        };
        let message = format!("{} ran {} {what}.", name(case.actor), Plain(&self.leaf));
        Draft::new(Code::Stuck, message, remedy).in_part(&self.leaf)
    }
}
