//! A fight that gets nowhere: `idle_with_target`, `endless_chase` and `stuck_in_combat`.
//!
//! Each is a time in which the actor does nothing. That is a finding only if the recording would have
//! shown a deed: it logs such deeds elsewhere, or the actor's path says what it did instead.

use aggro_core::event::Switch;
use aggro_core::tree::{NodeKind, Task, Whom};
use aggro_core::{Actor, ActorId, BattleTick, Event, Milli, Name, Position, Seconds, Value};

use super::Code;
use super::acting::{STEP, has_arrived};
use crate::describe::{Figure, Plain};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::evidence::Act;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{Facts, Lapse};
use crate::diagnose::check::leaf::{Doing, Leaf, has_word, is_only_word};
use crate::diagnose::words::{distance, name};

const SECOND: Seconds = Seconds::from_millis(1000);
/// Going this far around a target that stands still is circling.
const LAP: Milli = Milli::whole(10);
/// So many hits from the target, each a second or more after the last, show that the two are fighting.
const KITING_HITS: u32 = 6;
const COMBAT_WORDS: &[&str] = &["combat", "fight", "battle", "战斗"];

#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    idle: Lapse<Idle>,
    chase: Lapse<Chase>,
    quiet: Lapse,
    /// Whether the present quiet has been reported under one of the other two codes.
    is_told: bool,
    /// When the last of its cooldowns and casts ends. Waiting for one is no fault.
    busy_until: BattleTick,
}

#[derive(Clone, Debug)]
struct Idle {
    target: Name,
    leaf: Option<Name>,
    place: Option<Position>,
}

#[derive(Clone, Debug)]
struct Chase {
    target: ActorId,
    target_name: Name,
    /// Where the actor was last seen, and how far it has gone.
    place: Option<Position>,
    travelled: Milli,
    /// How near it was when the chase began. Getting nearer than that begins a new one.
    gap: Option<Milli>,
    /// Where the target stands, as long as it has not moved.
    target_place: Option<Position>,
    hits: (u32, BattleTick),
    /// Whether every leaf so far has been one that chases.
    only_chases: bool,
}

/// Whether the actor has an AI that is meant to attack its target.
fn is_attacker(case: &Case<'_>) -> bool {
    let attacks = |kind: &NodeKind| {
        matches!(
            kind,
            NodeKind::Task(Task::Attack | Task::Chase(Whom::Target) | Task::Cast { on: Whom::Target, .. })
        )
    };
    let tree = case.actor.tree().map(|state| case.world.tree(state.tree));
    if case.situation.is_complete() {
        tree.is_some_and(|tree| tree.nodes().iter().any(|node| attacks(node.kind())))
    } else {
        case.shows_decisions() && !case.habits().is_scripted
    }
}

/// For how many ticks the actor may go without a deed, if the recording shows that it is doing nothing instead.
fn idle_time(target: &Actor, case: &Case<'_>) -> Option<u32> {
    let (leaf, blows_show) = (Leaf::of(case.world, case.actor), case.habits().logs_blows);
    let (short, long) = (case.ticks(case.limits.stuck_time), case.ticks(case.limits.chase_time));
    let chose = case.actor.last_switch().map(|switch| switch.tick);
    let has_ignored_target = case.actor.tree().is_some_and(|tree| Some(tree.path_since) < chose);
    match leaf.map(|leaf| (leaf.node.kind(), leaf.doing())) {
        // A long wait is a part of the design, and a game's leaf that never ends is `stuck`.
        Some((&NodeKind::Task(Task::Wait(time)), _)) if case.ticks(time) > short / 2 => None,
        Some((NodeKind::Task(Task::Host(_)), doing)) if doing != Doing::Resting => None,
        Some((_, Doing::Resting | Doing::Patrolling)) => Some(short),
        Some((_, Doing::Dying | Doing::Flinching | Doing::Retreating)) => None,
        Some((_, doing)) if doing.is_travel() => (blows_show && has_arrived(case, target)).then_some(short),
        _ if blows_show && case.shows_moves() => Some(short),
        _ if blows_show => Some(long),
        Some((_, Doing::Other)) if has_ignored_target && case.habits().logs_damage => Some(long),
        _ => None,
    }
}

/// Whether the trace says that the actor is in combat.
fn is_in_combat(case: &Case<'_>) -> bool {
    let (actor, table) = (case.actor, case.world.table(case.actor));
    let leaf = Leaf::of(case.world, actor);
    let is_key = |(key, value): &(Name, Value)| {
        *value == Value::Bool(true) && is_only_word(key, COMBAT_WORDS) && !has_word(key, &["非", "可", "能"])
    };
    let is_word = |word: &Name| has_word(word, COMBAT_WORDS) && !has_word(word, &["out", "non", "no", "非"]);
    // A root's name says nothing of its branches.
    let in_branch = |leaf: Leaf<'_>| {
        leaf.tree.path_to(leaf.id).into_iter().skip(1).any(|id| is_word(leaf.tree.node(id).name()))
    };
    let says_so = actor.keys().iter().any(is_key)
        || actor.own_state().is_some_and(is_word)
        || leaf.is_some_and(in_branch);
    // A game that gives up for a reason of its own need not log that it emptied the table.
    let gave_up = actor.last_switch().is_some_and(|last| last.own_cause.is_some());
    let keeps_threat = table.entries().len() > 0
        && leaf.is_none()
        && !gave_up
        && case.situation.rules.decay() == Some(Milli::ZERO);
    let has_enemy = case.valid_target().is_some() && table.is_used();
    says_so
        || ((case.habits().logs_blows || leaf.is_some())
            && (has_enemy || (keeps_threat && actor.target().is_none())))
}

impl Progress {
    fn close_attack(&mut self, case: &mut Case<'_>) {
        self.is_told |= self.idle.close_if(true, case);
        self.close_chase(case);
    }

    fn close_chase(&mut self, case: &mut Case<'_>) {
        let lasted = self.chase.lasted(case);
        let is_proven = self.chase.facts().is_some_and(|chase| chase.is_proven(lasted, case));
        self.is_told |= self.chase.close_if(is_proven, case);
    }

    fn close_quiet(&mut self, case: &mut Case<'_>) {
        let is_long = self.quiet.lasted(case) > case.ticks(case.limits.quiet_time);
        if is_long {
            self.close_attack(case);
        }
        self.quiet.close_if(!std::mem::take(&mut self.is_told), case);
    }

    fn watch_idling(&mut self, target: &Actor, case: &mut Case<'_>) {
        let (allowed, place) = (idle_time(target, case), case.actor.position());
        let is_patrolling = case.doing() == Some(Doing::Patrolling);
        let has_moved = |idle: &Idle| {
            !is_patrolling && idle.place.zip(place).is_some_and(|(then, now)| !then.is_within(STEP, now))
        };
        if allowed.is_none() || self.idle.facts().is_some_and(has_moved) {
            self.is_told |= self.idle.close_if(true, case);
        }
        if let Some(allowed) = allowed {
            let leaf = Leaf::of(case.world, case.actor).map(|leaf| leaf.node.name());
            self.idle.hold(case, |_| {
                (Idle { target: target.name().clone(), leaf: leaf.cloned(), place }, allowed)
            });
        }
    }

    fn watch_chasing(&mut self, target: &Actor, case: &mut Case<'_>) {
        let (gap, place, doing) = (distance(case.actor, target), case.actor.position(), case.doing());
        let is_after_it =
            !matches!(doing, Some(Doing::Resting | Doing::Patrolling | Doing::Retreating | Doing::Dying));
        let is_nearer = |chase: &Chase| chase.gap.zip(gap).is_some_and(|(then, now)| now + STEP <= then);
        if !is_after_it || self.chase.facts().is_some_and(is_nearer) {
            self.close_chase(case);
        }
        if !is_after_it {
            return;
        }
        self.chase.hold(case, |case| {
            let (target_name, target_place, hits) =
                (target.name().clone(), target.position(), (0, BattleTick(0)));
            let chase = Chase {
                target: target.id(),
                target_name,
                place,
                travelled: Milli::ZERO,
                gap,
                target_place,
                hits,
                only_chases: true,
            };
            (chase, case.ticks(case.limits.chase_time))
        });
        let Some(chase) = self.chase.facts_mut() else { return };
        let step = chase.place.zip(place).map(|(then, now)| then.distance(now));
        if step.is_none_or(|step| step >= STEP) {
            (chase.place, chase.travelled) = (place, chase.travelled + step.unwrap_or_default());
        }
        chase.target_place =
            chase.target_place.filter(|then| target.position().is_some_and(|now| then.is_within(STEP, now)));
        chase.only_chases &= matches!(doing, Some(Doing::Chasing | Doing::Flinching));
        // A walker moves without events.
        if case.actor.leg().is_some() {
            case.look_again(case.now().after(case.ticks(SECOND)));
        }
    }
}

impl Detector for Progress {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        match *event {
            // A chase that ends in a reset has been given up, as it should be.
            _ if case.is_reset(event) => self.chase = Lapse::default(),
            Event::Switch(Switch { owner, .. }) if owner == case.actor.id() => self.close_attack(case),
            Event::Cast { actor, lands, ready, .. } if actor == case.actor.id() => {
                self.busy_until = self.busy_until.max(lands.max(ready));
            }
            Event::Damage { source: Some(source), .. } => {
                let (now, second) = (case.now(), case.ticks(SECOND));
                if let Some(chase) = self
                    .chase
                    .facts_mut()
                    .filter(|chase| chase.target == source && now.since(chase.hits.1) >= second)
                {
                    chase.hits = (chase.hits.0 + 1, now);
                }
                self.close_quiet(case);
            }
            _ => {}
        }
    }

    fn act(&mut self, _: Act<'_>, case: &mut Case<'_>) {
        self.close(case);
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let lands = case.world.cast_of(case.actor).map(|cast| cast.span.until);
        if case.actor.is_stunned() || case.actor.is_hit(case.now()) || lands.is_some() {
            let free = lands
                .into_iter()
                .chain([case.actor.hit_span().until])
                .filter(|&until| until > case.now())
                .max();
            free.into_iter().for_each(|free| case.look_again(free));
            self.idle.suspend(case);
            self.chase.suspend(case);
            return self.quiet.suspend(case);
        }
        match case.valid_target().filter(|target| !target.is_friendly_to(case.actor) && is_attacker(case)) {
            Some(target) if case.now() < self.busy_until => {
                case.look_again(self.busy_until);
                self.watch_chasing(target, case);
            }
            Some(target) => {
                self.watch_idling(target, case);
                self.watch_chasing(target, case);
            }
            None => self.close_attack(case),
        }
        // Aggro has no state of combat but the target, which the other two codes cover.
        let is_judged =
            !case.situation.is_complete() && case.habits().logs_damage && !case.habits().is_scripted;
        if is_judged && case.is_fighting() && is_in_combat(case) {
            self.quiet.hold(case, |case| {
                let message = format!("{} stayed in combat, while it dealt and took no damage.", name(case.actor));
                let remedy = "Leave combat, and empty the threat table, once no enemy can be fought or nothing has happened for a while.";
                (Draft::new(Code::StuckInCombat, message, remedy), case.ticks(case.limits.quiet_time))
            });
        } else {
            self.close_quiet(case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.close_attack(case);
        self.close_quiet(case);
    }
}

impl Chase {
    fn is_circling(&self) -> bool {
        self.target_place.is_some() && self.travelled >= LAP && self.gap.is_some_and(|gap| gap <= LAP)
    }

    /// A shooter may keep a target in mind while it goes about other business, so a chase needs more proof than a walk.
    fn is_proven(&self, lasted: u32, case: &Case<'_>) -> bool {
        let habits = case.habits();
        let has_run = if case.shows_moves() { self.travelled >= LAP } else { self.only_chases };
        let blows_show = habits.logs_blows || (self.only_chases && habits.logs_damage && case.shows_moves());
        let is_pursuit = self.only_chases
            || case.situation.knows_threat()
            || self.hits.0 >= KITING_HITS
            || lasted / 3 > case.ticks(case.limits.chase_time);
        has_run
            && ((blows_show && is_pursuit)
                || (self.is_circling() && (habits.logs_damage || self.only_chases)))
    }
}

impl Facts for Idle {
    fn into_draft(self, case: &Case<'_>) -> Draft {
        let running =
            self.leaf.as_ref().map_or_else(String::new, |leaf| format!(" Its tree was at {}.", Plain(leaf)));
        let message = format!(
            "{} had {} as its target, and did not attack.{running}",
            name(case.actor),
            Plain(&self.target)
        );
        let remedy = "Check that a new target wakes the AI, and that some branch acts on a target at any distance: attack if it is in range, and otherwise chase it or give up.";
        Draft::new(Code::IdleWithTarget, message, remedy)
    }
}

impl Facts for Chase {
    fn into_draft(self, case: &Case<'_>) -> Draft {
        let (variety, verb, remedy) = if self.is_circling() {
            (
                "circling",
                "circled",
                "Make the distance at which it stops smaller than its attack's range, and let it turn fast enough to arrive.",
            )
        } else {
            (
                "chasing",
                "chased",
                "Give it a leash, a time after which it gives up, a ranged attack, or more speed than its target.",
            )
        };
        let way = if self.travelled > Milli::ZERO {
            format!(" for {} m", Figure::whole(self.travelled.thousandths() / 1000))
        } else {
            String::new()
        };
        let message = format!(
            "{} {verb} {}{way}, came no nearer, and never attacked.",
            name(case.actor),
            Plain(&self.target_name)
        );
        Draft::new(Code::EndlessChase, message, remedy).of_variety(variety)
    }
}
