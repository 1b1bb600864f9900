//! What became of each recent taunt.

use std::collections::VecDeque;

use aggro_core::event::{Logged, Refusal, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{Action, Actor, ActorId, BattleTick, Event, Name, Seconds, Setup, Tick, World};
use serde::Serialize;

use crate::describe::{Plain, clause, refusal_phrase};
use crate::diagnose::words::Words;
use crate::rules::KnownRules;
use crate::situation::Situation;

const TAUNTS_KEPT: usize = 256;
const TAUNTS_LISTED: usize = 8;

/// A taunt, and what became of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TauntFate {
    /// When it was tried.
    pub time: Seconds,
    /// This actor taunted.
    pub source: Name,
    /// The taunt was on this actor, if it named one.
    pub target: Option<Name>,
    /// One of `rejected`, `interrupted`, `immune`, `no_effect`, `running`, `overridden`, `renewed`,
    /// `cut_short`, `ended`, and in a trace `not_obeyed`, `obeyed` or `threat_only`.
    pub outcome: &'static str,
    /// The skill that the target was in the middle of casting on someone else.
    pub during_cast: Option<Name>,
    /// All of that as a sentence, without the time.
    pub message: String,
}

/// The taunts on or by one actor.
pub(super) struct TauntLog<'a> {
    actor: &'a Name,
    known: &'a KnownRules,
    taunting_skills: Vec<&'a Name>,
    /// The skill of the latest command, if that was a cast. Its rejection does not name it.
    ordered_skill: Option<Name>,
    attempts: VecDeque<Attempt>,
}

struct Attempt {
    tick: Tick,
    source: Name,
    target: Option<Name>,
    /// The outcome, and a clause for it. None while the taunt runs.
    end: Option<(&'static str, String)>,
    until: BattleTick,
    /// When it is to end, as last worked out.
    ends: Tick,
    /// What first took the target from it, such as `Tank's`, and when.
    overridden: Option<(String, Tick)>,
    /// Whether `until` is only aggro's default, because the trace does not tell.
    is_guessed: bool,
    /// Whether the taunter has been the target.
    obeyed: bool,
    /// The target's skill, and its victim.
    during_cast: Option<(Name, Name)>,
}

impl<'a> TauntLog<'a> {
    pub(super) fn new(actor: &'a Name, setup: &'a Setup, known: &'a KnownRules) -> Self {
        let taunting = setup
            .skills
            .iter()
            .filter(|skill| skill.effects.iter().any(|effect| matches!(effect.action, Action::Taunt { .. })));
        Self {
            actor,
            known,
            taunting_skills: taunting.map(|skill| &skill.name).collect(),
            ordered_skill: None,
            attempts: VecDeque::new(),
        }
    }

    pub(super) fn event(&mut self, event: &Event, world: &World) {
        let name = |id: ActorId| world.actor(id).name();
        match event {
            Event::Command(command) => {
                self.ordered_skill =
                    if let Action::Cast(skill) = &command.action { Some(skill.clone()) } else { None };
            }
            Event::Rejected { actor: Some(actor), verb, target, reason } => {
                let casts_taunt =
                    self.ordered_skill.as_ref().is_some_and(|skill| self.taunting_skills.contains(&skill));
                if *verb == "taunt" || (*verb == "cast" && casts_taunt) {
                    let clause = format!("was rejected{}", because(actor, *reason));
                    self.add(Attempt {
                        end: Some(("rejected", clause)),
                        ..Attempt::new(world, actor, target.as_ref())
                    });
                }
            }
            Event::CastEnded { actor, skill, interrupted: reason @ Some(_) }
                if self.taunting_skills.contains(&skill) =>
            {
                let target = world.actor(*actor).cast().and_then(|cast| cast.target).map(name);
                let clause = format!("was interrupted before it landed{}", because(name(*actor), *reason));
                self.add(Attempt {
                    end: Some(("interrupted", clause)),
                    ..Attempt::new(world, name(*actor), target)
                });
            }
            &Event::Taunt { source, target, until, ignored } => {
                self.landed(world, world.actor(source), world.actor(target), until, ignored);
            }
            &Event::Logged(Logged::DurationAssumed { source, target }) => self.assume(world, source, target),
            Event::Threat(change) => self.threat_changed(world, change),
            Event::Switch(switch) => {
                let to = switch.to.map(name);
                self.running_on(world, name(switch.owner))
                    .for_each(|taunt| taunt.obeyed |= Some(&taunt.source) == to);
            }
            Event::Flow(_) => self.attempts.iter_mut().for_each(|taunt| taunt.follow_clock(world)),
            _ => {}
        }
    }

    /// Targets are chosen. A fixate on someone else overrides a taunt.
    pub(super) fn decided(&mut self, world: &World) {
        let now = world.battle_tick();
        for taunt in self.attempts.iter_mut().filter(|taunt| taunt.end.is_none() && now < taunt.until) {
            let owner = taunt.target.as_ref().and_then(|owner| world.named(owner));
            let fixate = owner.and_then(|owner| Situation::of(world, owner, self.known).fixate());
            if let Some(fixate) = fixate.filter(|fixate| *fixate.source.name() != taunt.source) {
                taunt.overridden.get_or_insert_with(|| {
                    (format!("a fixate on {}", Plain(fixate.source.name())), world.tick())
                });
            }
        }
    }

    fn landed(
        &mut self,
        world: &World,
        source: &Actor,
        owner: &Actor,
        until: BattleTick,
        ignored: Option<Refusal>,
    ) {
        let end = match ignored {
            Some(Refusal::Immune) => {
                Some(("immune", format!("did nothing: {} is immune to taunts", Plain(owner.name()))))
            }
            Some(_) => Some(("no_effect", format!("did nothing{}", because(source.name(), ignored)))),
            None if self.known.of(world, owner).taunt_forces() == Some(false) => {
                Some(("threat_only", "forced nothing: in this game a taunt only adds threat".to_owned()))
            }
            None if until <= world.battle_tick() => {
                Some(("no_effect", "forced nothing: it had no duration".to_owned()))
            }
            None => None,
        };
        for older in self.running_on(world, owner.name()).filter(|older| end.is_none() && !older.is_guessed) {
            if older.source == *source.name() {
                older.end = Some(("renewed", format!("was renewed at {}", world.clock(world.tick()))));
            } else {
                older.overridden.get_or_insert_with(|| (format!("{}'s", Plain(source.name())), world.tick()));
            }
        }
        let during_cast = world.cast_of(owner).filter(|_| end.is_none()).and_then(|cast| {
            let victim =
                world.target_of(cast).filter(|it| it.id() != source.id() && it.id() != owner.id())?;
            Some((cast.skill.clone(), victim.name().clone()))
        });
        let (ends, obeyed) = (world.tick_when(until), owner.target() == Some(source.id()));
        self.add(Attempt {
            end,
            until,
            ends,
            obeyed,
            during_cast,
            ..Attempt::new(world, source.name(), Some(owner.name()))
        });
    }

    /// The taunt that has just landed was logged with no duration.
    fn assume(&mut self, world: &World, source: ActorId, owner: ActorId) {
        let duration = self.known.of(world, world.actor(owner)).taunt_duration();
        let is_it =
            |taunt: &&mut Attempt| taunt.tick == world.tick() && taunt.source == *world.actor(source).name();
        let Some(taunt) = self.running_on(world, world.actor(owner).name()).filter(is_it).last() else {
            return;
        };
        taunt.is_guessed = duration.is_none();
        if let Some(duration) = duration {
            taunt.until = world.battle_tick().after(world.rules().tick_rate.ticks_in(duration));
            taunt.follow_clock(world);
        }
    }

    fn threat_changed(&mut self, world: &World, change: &ThreatChange) {
        if !matches!(change.op, ThreatOp::EndTaunt | ThreatOp::Remove) {
            return;
        }
        let (owner, source) = (world.actor(change.owner), world.actor(change.source));
        let (taunted, taunter) = (Plain(owner.name()), Plain(source.name()));
        for taunt in self.running_on(world, owner.name()).filter(|taunt| taunt.source == *source.name()) {
            let why = match change.reason {
                ThreatReason::TauntBroken if source.hidden_from(owner).is_some() => format!("{taunter} hid"),
                ThreatReason::TauntBroken if source.is_friendly_to(owner) => {
                    format!("{taunter} became an ally")
                }
                ThreatReason::TauntBroken => format!("{taunter} was out of reach"),
                ThreatReason::Forgotten => format!("{taunter} was beyond the forget_distance"),
                ThreatReason::Died => format!("{taunter} died"),
                ThreatReason::Left => format!("{taunter} left"),
                ThreatReason::Wipe => format!("{taunted}'s table was wiped"),
                _ if owner.is_dead() => format!("{taunted} died"),
                _ => format!("{taunted} was reset"),
            };
            taunt.end = Some(("cut_short", format!("was cut short at {}: {why}", world.clock(world.tick()))));
        }
    }

    fn add(&mut self, attempt: Attempt) {
        if attempt.source == *self.actor || attempt.target.as_ref().is_none_or(|target| target == self.actor)
        {
            if self.attempts.len() == TAUNTS_KEPT {
                self.attempts.pop_front();
            }
            self.attempts.push_back(attempt);
        }
    }

    fn running_on(&mut self, world: &World, owner: &Name) -> impl Iterator<Item = &mut Attempt> {
        let now = world.battle_tick();
        self.attempts.iter_mut().filter(move |taunt| taunt.runs_on(owner, now))
    }

    /// The latest few, and the latest few by the actor that was asked about, however many came after.
    pub(super) fn into_fates(mut self, situation: &Situation<'_>, asked: Option<&Name>) -> Vec<TauntFate> {
        self.attempts.iter_mut().for_each(|taunt| taunt.follow_clock(situation.world));
        let (mut by_asked, mut by_others) = (0, 0);
        let is_listed = |taunt: &&Attempt| {
            let count = if Some(&taunt.source) == asked { &mut by_asked } else { &mut by_others };
            *count += 1;
            *count <= TAUNTS_LISTED
        };
        let mut fates: Vec<_> =
            self.attempts.iter().rev().filter(is_listed).map(|taunt| taunt.fate(situation)).collect();
        fates.reverse();
        fates
    }
}

impl Attempt {
    fn new(world: &World, source: &Name, target: Option<&Name>) -> Self {
        Self {
            tick: world.tick(),
            source: source.clone(),
            target: target.cloned(),
            end: None,
            until: world.battle_tick(),
            ends: world.tick(),
            overridden: None,
            is_guessed: false,
            obeyed: false,
            during_cast: None,
        }
    }

    fn runs_on(&self, owner: &Name, now: BattleTick) -> bool {
        self.end.is_none() && now < self.until && self.target.as_ref() == Some(owner)
    }

    /// A pause puts off the end of a taunt that is running.
    fn follow_clock(&mut self, world: &World) {
        if world.battle_tick() < self.until {
            self.ends = world.tick_when(self.until);
        }
    }

    fn fate(&self, situation: &Situation<'_>) -> TauntFate {
        let world = situation.world;
        let (ends, is_running) = (world.clock(self.ends), world.battle_tick() < self.until);
        let (outcome, fate) = match (&self.end, &self.overridden) {
            (Some(end), _) => end.clone(),
            _ if self.is_guessed && self.obeyed => (
                "obeyed",
                "left the taunter as the target; the trace does not say how long a taunt lasts".to_owned(),
            ),
            (None, Some((newer, tick))) => {
                let lasts = if is_running { "lasts" } else { "lasted" };
                (
                    "overridden",
                    format!("was overridden at {} by {newer}, and {lasts} until {ends}", world.clock(*tick)),
                )
            }
            _ if !situation.is_complete() && !self.obeyed => (
                "not_obeyed",
                format!(
                    "was followed by no switch to the taunter{}",
                    clause(" by ", (!is_running).then_some(ends))
                ),
            ),
            _ if is_running => ("running", format!("runs until {ends}")),
            _ if !situation.is_complete() => ("ended", format!("was due to end at {ends}")),
            _ => ("ended", format!("held until it ran out at {ends}")),
        };
        let on = self.target.as_ref().map_or_else(String::new, |target| format!(" on {}", Plain(target)));
        let cast = self.during_cast.as_ref().map_or_else(String::new, |(skill, victim)| {
            format!(
                " It landed during a cast of {} on {}, which a taunt does not turn.",
                Plain(skill),
                Plain(victim)
            )
        });
        TauntFate {
            time: world.rules().tick_rate.time_of(self.tick),
            source: self.source.clone(),
            target: self.target.clone(),
            outcome,
            during_cast: self.during_cast.as_ref().map(|(skill, _)| skill.clone()),
            message: format!("{}'s taunt{on} {fate}.{cast}", Plain(&self.source)),
        }
    }
}

/// `: Rogue is hidden`. In a refusal's phrase, "it" is the one refused.
fn because(taunter: &Name, reason: Option<Refusal>) -> String {
    reason.map(refusal_phrase).map_or_else(String::new, |phrase| match phrase.strip_prefix("it ") {
        Some(rest) => format!(": {} {rest}", Plain(taunter)),
        None => format!(": {phrase}"),
    })
}
