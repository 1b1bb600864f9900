//! Threat that one actor gains because of another: a master with its pet, and allies that come to help.

use super::Fight;
use crate::event::{Ledger, ThreatChange, ThreatOp, ThreatReason};
use crate::world::Side;
use crate::{Actor, ActorId, Name};

impl Fight {
    /// Lists the master of a pet that has just gained threat, then the master's master, and so on.
    #[cold]
    pub(super) fn list_masters(&mut self, owner: ActorId, mut pet: ActorId) {
        let op = ThreatOp::Add(self.world.actor(owner).settings().assist_threat);
        while let Some(master) =
            self.world.actor(pet).spec().master.as_ref().and_then(|name| self.world.id_of(name))
            && op.makes_entry()
            && self.entry(owner, master).is_none()
            && self.refuses_threat(owner, master).is_none()
        {
            let (reason, label) = (ThreatReason::Assist, Some(self.world.actor(pet).name().clone()));
            self.record_threat(ThreatChange {
                owner,
                source: master,
                reason,
                op,
                label,
                ledger: Ledger::default(),
            });
            pet = master;
        }
    }

    /// Notes that an owner has gone from no target to `target`. Its allies hear of it on the next tick.
    pub(super) fn call_for_help(&mut self, caller: ActorId, target: ActorId) {
        let is_helping = self.private.minds[caller].opt_in().is_helping;
        if self.world.actor(caller).spec().help_radius.is_some() && !is_helping {
            self.private.opt_in.calls.push((caller, target));
        }
    }

    #[cold]
    pub(super) fn answer_calls(&mut self) {
        for (caller, target) in std::mem::take(&mut self.private.opt_in.calls) {
            let name = self.world.actor(caller).name().clone();
            self.for_each(
                |world, helpers| {
                    let caller = world.actor(caller);
                    let allies =
                        world.around(caller, caller.spec().help_radius.unwrap_or_default(), Side::Allies);
                    helpers.extend(
                        allies.filter(|ally| ally.is_owner() && ally.target().is_none()).map(Actor::id),
                    );
                    helpers.sort_unstable();
                },
                |fight, helper| fight.come_to_help(helper, target, name.clone()),
            );
        }
    }

    fn come_to_help(&mut self, helper: ActorId, target: ActorId, caller: Name) {
        let op = ThreatOp::Add(self.world.actor(helper).settings().assist_threat);
        self.offer_threat(helper, target, ThreatReason::Assist, op, Some(caller));
        if self.entry(helper, target).is_some() {
            self.mind(helper).memory().opt_in.is_helping = true;
        }
    }
}
