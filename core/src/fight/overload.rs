//! Cuts short a tick that would have more events than a recording can hold.
//!
//! Area hits in a crowd grow with the square of its size. Such a tick cannot be recorded, so there
//! is no use in spending seconds and gigabytes on it.

use super::{Fight, Step};
use crate::event::ThreatOp;
use crate::world::Side;
use crate::{Action, Command, Milli, Targets};

impl Step {
    /// The most events on one tick. Past it, the rest of the tick's commands and effects are rejected.
    pub const MAX_EVENTS: usize = 1 << 22;
}

impl Fight {
    /// Whether the tick is past the limit, or is sure to pass it.
    #[inline]
    pub(super) fn is_overloaded(&mut self) -> bool {
        self.step.is_cut_short |= self.step.events.len() > Step::MAX_EVENTS;
        self.step.is_cut_short
    }

    /// Finds out in advance whether the area hits among `commands` must pass the limit.
    #[inline]
    pub(super) fn foresee_overload(&mut self, commands: &[Command]) {
        if commands.len().saturating_mul(self.world.actors().len()) > Step::MAX_EVENTS / 2 {
            self.step.is_cut_short |= self.has_too_many_hits(commands);
        }
    }

    /// It never counts too many: it has every roll come up high and kill, and stops at what it cannot foresee.
    #[cold]
    fn has_too_many_hits(&self, commands: &[Command]) -> bool {
        let world = &self.world;
        if world.has_auras() || world.flow().is_over() {
            return false;
        }
        let mut hp: Vec<_> = world.actors().iter().map(|actor| actor.hp().unwrap_or_default()).collect();
        let mut events = 0;
        for command in commands {
            let (Action::Damage { amount, threat_factor, .. }, &Targets::Radius(radius)) =
                (&command.action, &command.targets)
            else {
                return false;
            };
            let hitter = command.actor.as_ref().and_then(|name| world.named(name));
            let Some(hitter) = hitter.filter(|hitter| hitter.is_active()) else { continue };
            let may_be_dead = hp[hitter.id().index()] <= 0;
            for victim in world.around(hitter, radius, Side::Enemies) {
                let hp = &mut hp[victim.id().index()];
                if *hp > 0 && !may_be_dead {
                    let factors =
                        [victim.settings().damage_factor, hitter.spec().threat_factor, *threat_factor];
                    let threat = ThreatOp::Add(Milli::whole(amount.low.max(0)).share_of_product(&factors, 1));
                    events += 1 + usize::from(
                        threat.makes_entry() && self.refuses_threat(victim.id(), hitter.id()).is_none(),
                    );
                }
                *hp = hp.saturating_sub(amount.high.max(amount.low).max(0));
            }
            if events > Step::MAX_EVENTS {
                return true;
            }
        }
        false
    }
}
