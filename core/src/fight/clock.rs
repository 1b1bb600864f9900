//! Step 1: time passes.

use super::Fight;
use super::mind::Minds;
use crate::event::{Leg, ThreatOp, ThreatReason};
use crate::world::{Entry, leg_length};
use crate::{ActorId, BattleTick, Event, Flow, Milli};

impl Fight {
    pub(super) fn pass_time(&mut self) {
        self.world.advance_to(self.next_tick);
        if self.world.flow() != Flow::Battle {
            return;
        }
        if self.world.has_auras() {
            self.end_auras(self.world.auras_run_out());
        }
        let [mut landing, mut aging] = [(); 2].map(|()| self.scratch.spare_lists.pop().unwrap_or_default());
        self.list_due(&mut landing, &mut aging);
        aging.drain(..).for_each(|id| self.age_table(id));
        self.scratch.spare_lists.push(aging);

        self.for_each(
            |world, ids| ids.extend(world.walkers().iter().filter(|&&id| world.overshoot(id).is_some())),
            Self::turn_corners,
        );
        if !self.private.opt_in.calls.is_empty() {
            self.answer_calls();
        }
        landing.drain(..).for_each(|id| self.land_cast(id));
        self.scratch.spare_lists.push(landing);
        self.land_due_effects();
    }

    /// Lists the actors whose cast lands now, and those whose table has something that ends.
    fn list_due(&mut self, landing: &mut Vec<ActorId>, aging: &mut Vec<ActorId>) {
        let (world, now, Minds { all, awake }) =
            (&self.world, self.world.battle_tick(), &mut self.private.minds);
        for &id in &*awake {
            let quiet_until = &mut all[id.index()].notes.quiet_until;
            if now < *quiet_until && !cfg!(debug_assertions) {
                continue;
            }
            let actor = world.actor(id);
            let (lands, ages) = (actor.cast().map(|cast| cast.span.until), world.next_ending_on_table(actor));
            let due = lands.into_iter().chain(ages).min().unwrap_or(BattleTick(u32::MAX));
            debug_assert!(due >= *quiet_until || now >= *quiet_until, "an actor was wrongly found quiet");
            *quiet_until = due;
            landing.extend(lands.is_some_and(|lands| lands <= now).then_some(id));
            aging.extend(ages.is_some_and(|ages| ages <= now).then_some(id));
        }
    }

    /// Takes off what has decayed away, and ends the temporary parts whose time is up.
    fn age_table(&mut self, owner: ActorId) {
        self.for_each(
            |world, ids| {
                let table = world.table(world.actor(owner));
                let faded = table
                    .entries()
                    .filter(|entry| entry.regular() == Milli::ZERO && !entry.is_pinned())
                    .map(Entry::source);
                ids.extend(faded.filter(|&source| table.parts().iter().all(|part| part.source != source)));
            },
            |fight, source| fight.change_threat(owner, source, ThreatReason::Decay, ThreatOp::Remove, None),
        );
        let now = self.world.battle_tick();
        while let Some(&part) =
            self.world.table(self.world.actor(owner)).parts().iter().find(|part| part.until <= now)
        {
            let (reason, op) = if part.taunt {
                (ThreatReason::TauntEnded, ThreatOp::EndTaunt)
            } else {
                (ThreatReason::Expired, ThreatOp::EndTemporary)
            };
            self.change_threat(owner, part.source, reason, op, None);
        }
    }

    /// Starts a patrol's next legs, losing no distance at the corners.
    fn turn_corners(&mut self, id: ActorId) {
        while let Some(overshoot) = self.world.overshoot(id) {
            let actor = self.world.actor(id);
            let Some(&Leg { leaf, waypoint: Some(reached), .. }) = actor.leg() else { return };
            let waypoints = &actor.spec().patrol;
            let legs = waypoints.iter().zip(waypoints.iter().cycle().skip(1));
            let lap = legs.map(|(&from, &to)| leg_length(from, to)).fold(0, i64::saturating_add);
            let Some(head_start) = overshoot.checked_rem(lap) else {
                return self.emit(Event::Stop { actor: id });
            };
            let next = (reached as usize + 1) % waypoints.len();
            self.emit(Event::Walk {
                actor: id,
                leg: Leg { to: waypoints[next], head_start, leaf, waypoint: Some(next as u32) },
            });
        }
    }
}
