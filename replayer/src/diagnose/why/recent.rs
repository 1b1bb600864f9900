//! What only the last minute of a recording can add to an explanation.

use aggro_core::event::Logged;
use aggro_core::{Actor, Event, Name, Seconds, Tick, World};

use super::taunts::TauntLog;
use super::{Explanation, TreeExplanation, target};
use crate::describe::Plain;
use crate::diagnose::ScanError;
use crate::diagnose::casts::CastLog;
use crate::diagnose::follow::{Observer, follow};
use crate::diagnose::words::Words;
use crate::rules::KnownRules;
use crate::situation::Situation;
use crate::timeline::Timeline;

/// How far back taunts and lost casts are listed.
const LOOK_BACK: Seconds = Seconds::from_millis(60_000);
/// A blow that is older than this no longer shows whom an actor is acting on.
const FRESH_BLOW: Seconds = Seconds::from_millis(5000);

pub(super) struct Recent<'a> {
    actor: &'a Name,
    known: &'a KnownRules,
    taunts: TauntLog<'a>,
    casts: CastLog,
    /// The tree's latest tick is no earlier, unless the fight is paused.
    tree_from: Tick,
    /// The tree as it was explained when it last ticked, before its own intents changed the world.
    tree: Option<TreeExplanation>,
    /// The switch before the latest one, as a sentence, if both were on one tick. Only a game's own AI does that.
    undone_switch: Option<String>,
    /// The damage that the actor dealt on the latest tick on which it dealt any.
    blows: Blows,
    /// `blows` before the latest event, if that was damage by the actor. A trace may yet call it periodic.
    earlier_blows: Option<Blows>,
}

#[derive(Clone, Default)]
struct Blows {
    tick: Tick,
    /// The first victim.
    victim: Option<Name>,
    hit_target: bool,
}

impl<'a> Recent<'a> {
    pub(super) fn read(
        timeline: &'a Timeline,
        known: &'a KnownRules,
        situation: &Situation<'a>,
    ) -> Result<Self, ScanError> {
        let (tick, rules, actor) = (situation.world.tick(), situation.world.rules(), situation.owner.name());
        let before = |time| Tick(tick.0.saturating_sub(rules.tick_rate.ticks_in(time)));
        let recent = Self {
            actor,
            known,
            taunts: TauntLog::new(actor, situation.world.tuning().unwrap_or(timeline.setup()), known),
            casts: CastLog::default(),
            tree_from: before(rules.ai.interval.max(rules.ai.far_interval)),
            tree: None,
            undone_switch: None,
            blows: Blows::default(),
            earlier_blows: None,
        };
        Ok(follow(timeline, before(LOOK_BACK).max(timeline.first_tick())..=tick, &mut (), recent)?.0)
    }

    /// `asked` is the actor of a `--not`, whose taunts are listed however many came after.
    pub(super) fn add_to(
        mut self,
        explanation: &mut Explanation,
        situation: &Situation<'_>,
        asked: Option<&Actor>,
    ) {
        if explanation.acting_on.is_none()
            && let Some(victim) = self.other_victim(situation)
        {
            let time = situation.world.clock(self.blows.tick);
            explanation
                .reasons
                .push(format!("Its last attack, at {time}, hit {} and not its target.", Plain(victim)));
            explanation.acting_on = Some(victim.clone());
        }
        explanation
            .reasons
            .splice(..0, self.undone_switch.filter(|_| situation.owner.last_switch().is_some()));
        explanation.taunts = self.taunts.into_fates(situation, asked.map(Actor::name));
        explanation.lost_cast = self.casts.take_latest(situation.world.battle_tick());
        let is_current =
            |seen: &TreeExplanation, tree: &TreeExplanation| seen.path == tree.path && !tree.is_past;
        if let Some((seen, tree)) =
            self.tree.zip(explanation.tree.as_mut()).filter(|(seen, tree)| is_current(seen, tree))
        {
            tree.turned_away = seen.turned_away;
        }
    }

    /// Whom the actor has just hit in place of the target that it had then, and still has.
    fn other_victim(&self, situation: &Situation<'_>) -> Option<&Name> {
        let (world, owner, blows) = (situation.world, situation.owner, &self.blows);
        let is_fresh = world.tick().since(blows.tick) <= world.rules().tick_rate.ticks_in(FRESH_BLOW);
        let has_same_target = owner.target().is_some() && owner.last_switch()?.tick < blows.tick;
        blows
            .victim
            .as_ref()
            .filter(|_| owner.is_active() && is_fresh && has_same_target && !blows.hit_target)
    }

    fn note_blow(&mut self, event: &Event, world: &World, actor: &Actor) {
        let earlier = self.earlier_blows.take();
        match *event {
            Event::Damage { source, target, .. } if source == Some(actor.id()) && target != actor.id() => {
                self.earlier_blows = Some(self.blows.clone());
                if self.blows.tick != world.tick() {
                    self.blows = Blows { tick: world.tick(), ..Blows::default() };
                }
                self.blows.hit_target |= actor.target() == Some(target);
                self.blows.victim.get_or_insert_with(|| world.actor(target).name().clone());
            }
            Event::Logged(Logged::Periodic) => earlier.into_iter().for_each(|earlier| self.blows = earlier),
            _ => {}
        }
    }
}

impl Observer for Recent<'_> {
    fn wakes(&self) -> Option<Tick> {
        Some(self.tree_from)
    }

    fn event(&mut self, event: &Event, world: &World) {
        self.taunts.event(event, world);
        if let Some(actor) = world.named(self.actor) {
            self.casts.event(event, world, actor);
            self.note_blow(event, world, actor);
            if matches!(event, Event::Switch(switch) if switch.owner == actor.id()) {
                let undone = actor.last_switch().filter(|last| last.tick == world.tick());
                self.undone_switch = undone.map(|last| target::switch(world, last));
            }
        }
    }

    fn decided(&mut self, world: &World) {
        self.taunts.decided(world);
        if world.tick() >= self.tree_from
            && let Some(actor) = world.named(self.actor).filter(|actor| world.tree_ticked(actor))
        {
            self.tree = TreeExplanation::of(&Situation::of(world, actor, self.known));
        }
    }
}
