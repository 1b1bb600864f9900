//! What a game is to do once, read from the events of each tick.

use std::collections::VecDeque;
use std::sync::Arc;

use aggro_core::event::{AuraEnd, Cause, Refusal, TreeTick};
use aggro_core::tree::{NodeResult, Tree};
use aggro_core::{Action, ActorId, Event, Fight, Name};
use serde::{Deserialize, Serialize};

use super::Game;
use super::intent::games_action;
use super::roster::Roster;

/// Something that the game is to act on once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cue {
    /// The actor that is to act.
    pub actor: u64,
    /// What the actor is to do.
    pub kind: CueKind,
}

/// What a [`Cue`] says. Every cast that begins either lands or is interrupted, unless its caster
/// is despawned or spawned again first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CueKind {
    /// A cast begins, and its cooldown with it. An instant one lands in the next cue.
    CastBegan {
        /// The skill.
        skill: Name,
        /// The target of the cast, if it has one.
        target: Option<u64>,
    },
    /// A cast lands: carry it out, and report what came of it.
    CastLanded {
        /// The skill.
        skill: Name,
        /// The target, unless that has died or left since the cast began.
        target: Option<u64>,
    },
    /// A cast will not land.
    CastInterrupted {
        /// The skill.
        skill: Name,
        /// The reason why it will not land.
        reason: Refusal,
    },
    /// An action of the game's own starts: carry it out, then [`answer`](Game::answer) it.
    HostStarted {
        /// The leaf's name.
        leaf: Name,
    },
    /// The tree no longer wants that action: stop it.
    HostHalted {
        /// The leaf's name.
        leaf: Name,
    },
    /// The actor has a new target.
    Switched {
        /// The new target, if there is one.
        target: Option<u64>,
        /// The cause of the switch.
        cause: Cause,
    },
    /// An aura that the actor held has ended.
    #[non_exhaustive]
    AuraEnded {
        /// The aura.
        aura: Name,
        /// The actor that cast it, if that is still in the fight.
        caster: Option<u64>,
        /// It ended for this reason.
        reason: AuraEnd,
    },
    /// The answer to [`pick`](Game::pick): one cue for each actor that it found, in order.
    #[non_exhaustive]
    Picked {
        /// The pick.
        pick: Name,
        /// The actor that it found. It is none if the pick found nobody, or that actor has died or left since.
        target: Option<u64>,
    },
}

impl Game {
    /// The next cue of the last frame, from all the ticks that it ran, in order.
    ///
    /// It allows for what the game has said since: after one cue's blow has killed, the next finds
    /// no target, or no caster.
    pub fn next_cue(&mut self) -> Option<Cue> {
        loop {
            let cue = self.state.cues.pop_front()?;
            if let Some(cue) = self.up_to_date(cue) {
                return Some(cue);
            }
        }
    }

    fn up_to_date(&self, Cue { actor, mut kind }: Cue) -> Option<Cue> {
        let member =
            self.state.roster.get(actor).ok().filter(|member| member.spawned <= self.state.cue_generation)?;
        match &mut kind {
            CueKind::CastLanded { skill, .. } if member.life_changed > self.state.cue_generation => {
                let has_left = member.pending.reports.iter().any(|(_, action)| *action == Action::Leave);
                let reason = if has_left { Refusal::Left } else { Refusal::Dead };
                kind = CueKind::CastInterrupted { skill: skill.clone(), reason };
            }
            CueKind::CastBegan { target, .. }
            | CueKind::CastLanded { target, .. }
            | CueKind::AuraEnded { caster: target, .. }
            | CueKind::Picked { target, .. }
            | CueKind::Switched { target, .. } => {
                *target =
                    target.filter(|&id| self.state.roster.is_unchanged_since(id, self.state.cue_generation));
            }
            _ => {}
        }
        Some(Cue { actor, kind })
    }
}

/// Adds the cues of the tick that has just run. The roster is as it was before that tick.
///
/// `trees` are those from before the tick, if it may have replaced any, and otherwise empty.
pub(super) fn gather(fight: &Fight, trees: Vec<Arc<Tree>>, roster: &mut Roster, cues: &mut VecDeque<Cue>) {
    let mut gatherer = Gatherer { fight, trees, roster, cues };
    for event in &fight.last_step().events {
        gatherer.read(event);
    }
}

struct Gatherer<'a> {
    fight: &'a Fight,
    trees: Vec<Arc<Tree>>,
    roster: &'a mut Roster,
    cues: &'a mut VecDeque<Cue>,
}

impl Gatherer<'_> {
    fn read(&mut self, event: &Event) -> Option<()> {
        match event {
            Event::Spawn { actor, .. } => {
                self.roster.get_mut(self.id(*actor)?).ok()?.pending.awaits_spawn = false;
            }
            Event::Switch(switch) => {
                let target = switch.to.and_then(|to| self.id(to));
                self.cue(self.current_id(switch.owner)?, CueKind::Switched { target, cause: switch.cause? });
            }
            Event::Cast { actor, leaf: None, .. } => {
                self.roster.get_mut(self.current_id(*actor)?).ok()?.is_cast_reported = true;
            }
            Event::Cast { actor, skill, target, lands, .. } => {
                let (actor, world) = (self.current_id(*actor)?, self.fight.world());
                let target = target.filter(|&id| world.actor(id).is_active()).and_then(|id| self.id(id));
                let cast_target = target.zip(Some(self.roster.generation()));
                let member = self.roster.get_mut(actor).ok()?;
                (member.cast_target, member.is_cast_reported) = (cast_target, false);
                self.cue(actor, CueKind::CastBegan { skill: skill.clone(), target });
                if *lands <= world.battle_tick() {
                    self.cue(actor, CueKind::CastLanded { skill: skill.clone(), target });
                }
            }
            Event::CastEnded { actor, skill, interrupted } => {
                let (id, skill) = (self.current_id(*actor)?, skill.clone());
                self.roster.get(id).ok().filter(|member| !member.is_cast_reported)?;
                let kind = match interrupted.or_else(|| self.late_interruption(*actor)) {
                    Some(reason) => CueKind::CastInterrupted { skill, reason },
                    None => CueKind::CastLanded { skill, target: self.roster.cast_target(id) },
                };
                self.cue(id, kind);
            }
            Event::AuraEnded { holder, caster, aura, reason, .. } => {
                let caster = self.fight.world().id_of(caster).and_then(|caster| self.id(caster));
                self.cue(
                    self.current_id(*holder)?,
                    CueKind::AuraEnded { aura: aura.clone(), caster, reason: *reason },
                );
            }
            Event::Picked { actor, picked, leaf: None } => {
                let (actor, world) = (self.current_id(*actor)?, self.fight.world());
                let mut names = picked.names();
                for name in [names.next()].into_iter().chain(names.map(Some)) {
                    let target = name
                        .and_then(|name| world.named(name))
                        .filter(|it| it.is_active())
                        .and_then(|it| self.id(it.id()));
                    self.cue(actor, CueKind::Picked { pick: picked.pick.clone(), target });
                }
            }
            Event::TreeDefined { id, tree } => *self.trees.get_mut(usize::from(id.0))? = Arc::clone(tree),
            Event::TreeTicked(tick) => self.read_tree(tick)?,
            _ => {}
        }
        Some(())
    }

    /// Casts land before a tick's commands apply, but the game had said these things by then.
    fn late_interruption(&self, caster: ActorId) -> Option<Refusal> {
        let world = self.fight.world();
        let caster = world.actor(caster);
        if world.flow().is_over() {
            Some(Refusal::FightOver)
        } else if caster.is_dead() {
            Some(Refusal::Dead)
        } else {
            (!caster.is_present()).then_some(Refusal::Left)
        }
    }

    fn read_tree(&mut self, tick: &TreeTick) -> Option<()> {
        let actor = self.current_id(tick.actor)?;
        let before = self.roster.get_mut(actor).ok()?.results.replace((tick.tree, tick.results.clone()));
        let before =
            before.filter(|(tree, _)| *tree == tick.tree).map(|(_, results)| results).unwrap_or_default();
        let (fight, place) = (self.fight, usize::from(tick.tree.0));
        let tree = Arc::clone(self.trees.get(place).or(fight.world().trees().get(place))?);
        let actions = tree.iter().filter_map(|(id, node)| Some((id, games_action(fight, node)?)));
        // What is halted goes first, so that the game stops one action before it starts the next.
        let first_new = self.cues.len();
        for (id, leaf) in actions {
            match (before.get(id) == NodeResult::Running, tick.results.get(id)) {
                (false, NodeResult::Running) => self.cue(actor, CueKind::HostStarted { leaf: leaf.clone() }),
                (true, NodeResult::Halted) => {
                    self.cues
                        .insert(first_new, Cue { actor, kind: CueKind::HostHalted { leaf: leaf.clone() } });
                }
                _ => {}
            }
        }
        Some(())
    }

    fn id(&self, actor: ActorId) -> Option<u64> {
        self.roster.id_of(self.fight.world().actor(actor))
    }

    /// The actor's id, unless the event is from an earlier life than the one that the game knows.
    fn current_id(&self, actor: ActorId) -> Option<u64> {
        self.id(actor).filter(|&id| self.roster.get(id).is_ok_and(|member| !member.pending.awaits_spawn))
    }

    fn cue(&mut self, actor: u64, kind: CueKind) {
        self.cues.push_back(Cue { actor, kind });
    }
}
