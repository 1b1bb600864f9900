//! The casts that one actor began and lost, and what it lost them to.

use aggro_core::event::Refusal;
use aggro_core::tree::NodeResult;
use aggro_core::world::Cast;
use aggro_core::{Actor, ActorId, BattleTick, Event, Name, Seconds, Tick, World};
use serde::Serialize;

use super::words::{Words, name};
use super::{TurnedAway, is_trace};
use crate::describe::{Figure, Plain, clause, path_text, refusal_phrase};

/// A cast that was begun, and did not land.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LostCast {
    /// When it was lost.
    pub tick: Tick,
    /// The time of that tick.
    pub time: Seconds,
    /// Its skill.
    pub skill: Name,
    /// The cast was on this actor.
    pub target: Option<Name>,
    /// It was lost for this reason, which is mostly `Hit`, or `Halted` by its own tree.
    pub reason: Refusal,
    /// All of that as a sentence, with what hit the caster or turned its tree.
    pub message: String,
}

/// What became of one actor's casts in its present life.
#[derive(Clone, Debug, Default)]
pub(super) struct CastLog {
    /// The source and the label of the latest blow that could break a cast.
    blow: (Option<Name>, Option<Name>),
    skills: Vec<SkillLog>,
}

#[derive(Clone, Debug)]
pub(super) struct SkillLog {
    pub(super) skill: Name,
    pub(super) landed: u64,
    /// What it has lost since it last landed.
    pub(super) losses: Option<Losses>,
    /// When the cast under way is to land.
    lands: Option<BattleTick>,
}

#[derive(Clone, Debug)]
pub(super) struct Losses {
    /// When the first of them was begun.
    pub(super) began: Tick,
    /// How many a tree began and lost to a hit or a halt. A death or the like is nobody's fault.
    pub(super) broken: u64,
    /// The latest of those: its reason, and what it was lost to, as a clause.
    pub(super) broken_by: Option<(Tick, Refusal, String)>,
    latest: LostCast,
}

impl CastLog {
    /// `event` is about to happen to `world`.
    pub(super) fn event(&mut self, event: &Event, world: &World, caster: &Actor) {
        let (me, name) = (caster.id(), |id: ActorId| world.actor(id).name().clone());
        match *event {
            Event::Spawn { actor, .. } if actor == me => *self = Self::default(),
            Event::Damage { source, target, flinch: Some(_), ref label, .. } if target == me => {
                self.blow = (source.map(name), label.clone());
            }
            Event::Control { source, target, span } if target == me && span.ticks() > 0 => {
                self.blow = (Some(name(source)), Some("control".into()));
            }
            Event::Cast { actor, ref skill, lands, .. } if actor == me && lands > world.battle_tick() => {
                let log = self.log_of(skill);
                log.catch_up(world.battle_tick());
                log.lands = Some(lands);
            }
            Event::CastEnded { actor, ref skill, interrupted } if actor == me => {
                match interrupted.zip(caster.cast()) {
                    Some((reason, cast)) => self.lose(world, caster, cast, reason),
                    None if interrupted.is_none() => self.log_of(skill).land(),
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// The cast that was lost last, of the skills that have not landed since.
    pub(super) fn take_latest(&mut self, now: BattleTick) -> Option<LostCast> {
        self.take_skills(now)
            .into_iter()
            .filter_map(|log| Some(log.losses?.latest))
            .max_by_key(|lost| lost.tick)
    }

    pub(super) fn take_skills(&mut self, now: BattleTick) -> Vec<SkillLog> {
        self.skills.iter_mut().for_each(|log| log.catch_up(now));
        std::mem::take(&mut self.skills)
    }

    fn log_of(&mut self, skill: &Name) -> &mut SkillLog {
        let place = self.skills.iter().position(|log| log.skill == *skill).unwrap_or_else(|| {
            self.skills.push(SkillLog { skill: skill.clone(), landed: 0, losses: None, lands: None });
            self.skills.len() - 1
        });
        &mut self.skills[place]
    }

    fn lose(&mut self, world: &World, caster: &Actor, cast: &Cast, reason: Refusal) {
        let (tick, cause) = (world.tick(), self.cause(world, caster, cast, reason));
        let log = self.log_of(&cast.skill);
        let (began, mut broken, mut broken_by) =
            log.losses.take().map_or((cast.began, 0, None), |past| (past.began, past.broken, past.broken_by));
        // A trace does not say which leaf began a cast.
        let is_trees = cast.leaf.is_some() || (is_trace(world) && caster.tree().is_some());
        let mut again = String::new();
        if is_trees && matches!(reason, Refusal::Hit | Refusal::Halted) {
            (broken, broken_by) = (broken + 1, Some((tick, reason, cause.clone())));
            if broken > 1 {
                again = format!(" That makes {} in a row.", Figure::count(broken));
            }
        }

        let target = cast.target.map(|id| world.actor(id).name().clone());
        let message = format!(
            "{}'s {}{}, begun at {}, was lost at {}: {cause}.{again}",
            name(caster),
            Plain(&cast.skill),
            clause(" on ", target.as_deref().map(Plain)),
            world.clock(cast.began),
            world.clock(tick),
        );
        let time = world.rules().tick_rate.time_of(tick);
        let latest = LostCast { tick, time, skill: cast.skill.clone(), target, reason, message };
        (log.losses, log.lands) = (Some(Losses { began, broken, broken_by, latest }), None);
    }

    /// What a cast was lost to, as a clause.
    fn cause(&self, world: &World, caster: &Actor, cast: &Cast, reason: Refusal) -> String {
        let who = name(caster);
        match (reason, &self.blow) {
            (Refusal::Hit, (Some(source), label)) => {
                format!("{who} was hit by {}{}", Plain(source), clause("'s ", label.as_deref().map(Plain)))
            }
            (Refusal::Hit, (None, label)) => {
                format!("{who} was hit{}", clause(" by ", label.as_deref().map(Plain)))
            }
            (Refusal::Halted, _) => {
                halt(world, caster, cast).unwrap_or_else(|| "the tree halted it".to_owned())
            }
            (Refusal::Dead, _) => format!("{who} died"),
            (Refusal::Left, _) => format!("{who} left"),
            (Refusal::NoTarget, _) => "the target was gone".to_owned(),
            _ => refusal_phrase(reason).to_owned(),
        }
    }
}

impl SkillLog {
    fn land(&mut self) {
        (self.landed, self.losses, self.lands) = (self.landed + 1, None, None);
    }

    /// A trace need not say that a cast landed.
    fn catch_up(&mut self, now: BattleTick) {
        if self.lands.is_some_and(|lands| lands <= now) {
            self.land();
        }
    }
}

/// Why the tree has just passed over the leaf of `cast`: its own branch failed, or a higher one ran.
fn halt(world: &World, caster: &Actor, cast: &Cast) -> Option<String> {
    let state = caster.tree()?;
    let tree = world.tree(state.tree);
    // A change of tree leaves the cast with a leaf of the old one.
    let leaf = cast.leaf.filter(|leaf| leaf.index() < tree.nodes().len());
    let mut branches = std::iter::successors(leaf, |&id| tree.node(id).parent());
    match branches.find(|&id| state.results.get(id) != NodeResult::Halted) {
        Some(branch) if state.results.get(branch) == NodeResult::Failure => {
            let TurnedAway { leaf, status, read, .. } = TurnedAway::of(world, caster, state, branch);
            let verb = if status == NodeResult::Success { "succeeded" } else { "failed" };
            let read = read.map_or_else(String::new, |read| format!(" ({read})"));
            Some(format!("the tree halted it when {} {verb}{read}", Plain(&leaf)))
        }
        _ => {
            let path = path_text(tree.path_to(state.leaf?).into_iter().map(|id| tree.node(id).name()));
            Some(format!("the tree halted it for {}", Plain(&path)))
        }
    }
}
