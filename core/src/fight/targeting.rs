//! Step 3: every owner chooses its target.
//!
//! In order, an owner checks its leash, forgets sources that are too far, ends the taunts of those
//! who are not valid, and looks round if it has nobody to choose. Then it follows the order of
//! choice in `choice.rs`. Owners that are `settled` are passed over.

use super::Fight;
use super::profile::Chooser;
use crate::event::{State, ThreatOp, ThreatReason};
use crate::space::Squared;
use crate::world::Entry;
use crate::{Actor, ActorId, Candidate, Candidates, Choice, Event, Force, Milli, Selector, World};

/// A game's own path finding stops near a place, not on it.
const HOME_RADIUS_IN_A_GAME: Milli = Milli::from_thousandths(500);

impl Fight {
    pub(super) fn choose_targets(&mut self) {
        if self.world.has_auras() {
            self.end_forgotten_fixates();
        }
        // No owner's choice bears on another's, so all that need to choose can be found first.
        let mut unsettled = self.scratch.spare_lists.pop().unwrap_or_default();
        self.list_unsettled(&mut unsettled);
        if cfg!(debug_assertions) {
            self.prove_settled(&unsettled);
        }
        unsettled.drain(..).for_each(|id| self.choose_target(id));
        self.scratch.spare_lists.push(unsettled);
    }

    fn prove_settled(&mut self, unsettled: &[ActorId]) {
        let events = self.step.events.len();
        for id in self.ids().filter(|id| unsettled.binary_search(id).is_err()) {
            if self.profiles[id.index()].chooser.is_some() {
                self.choose_target(id);
            }
        }
        assert_eq!(self.step.events[events..], [], "an owner was wrongly found settled");
    }

    fn choose_target(&mut self, id: ActorId) {
        self.check_leash(id);
        let former = self.held_target(id);
        let distance = self.reconsider(id);
        self.update_state(id, former, distance);
        self.mind(id).forget_news();
    }

    /// `distance` is that of the target, if there is one, and `former` the target before this choice.
    fn update_state(&mut self, id: ActorId, former: Option<ActorId>, distance: Option<Squared>) {
        let (owner, skill) = (self.world.actor(id), self.skills.get(self.profiles[id.index()].first_skill));
        let range =
            if owner.in_range() && owner.target() == former { skill.range_with_slack } else { skill.range };
        let state = match distance {
            None => idle_state(owner),
            Some(distance) if distance <= range => State::Attack,
            Some(_) => State::Chase,
        };
        if state != owner.chosen_state() {
            self.emit(Event::State { actor: id, state });
        }
    }

    /// The target, unless it has died or left since the last choice: one that is back has no margin.
    #[inline]
    fn held_target(&self, id: ActorId) -> Option<ActorId> {
        let news = self.private.minds[id].news;
        self.world.actor(id).target().filter(|_| !(news.target_died || news.target_left))
    }

    /// Chooses, and gives the distance of the target, if there is one.
    fn reconsider(&mut self, id: ActorId) -> Option<Squared> {
        if self.gather_candidates(id).is_none() {
            self.drop_lost_sources(id);
            self.gather_candidates(id);
        }
        if self.scratch.candidates.is_empty() {
            self.look_round(id);
        }
        let force = self.choice(id).force();
        let is_fixated = matches!(force, Some(Force::Fixate(..)));
        let chosen = self.select(id, force.map(Force::source));
        let target = chosen.map(|chosen| chosen.id());
        let former = self.world.actor(id).target();
        if target != former {
            self.switch_target(id, target, self.cause_of_switch(id, target, is_fixated));
        }
        if let (None, Some(target)) = (former, target) {
            self.call_for_help(id, target);
        }
        if is_fixated || self.mind(id).memory.is_some() {
            let is_waiting = target.is_none() && self.world.actor(id).source_count() > 0;
            let state = &mut self.mind(id).memory().opt_in;
            (state.was_fixated, state.is_helping) = (is_fixated, state.is_helping && is_waiting);
        }
        chosen.map(|chosen| chosen.squared_distance)
    }

    /// Lists the valid sources. None if a source is to be forgotten or a taunt ended first.
    #[inline]
    fn gather_candidates(&mut self, id: ActorId) -> Option<()> {
        let (world, candidates) = (&self.world, &mut self.scratch.candidates);
        let owner = world.actor(id);
        let (table, choice) = (world.table(owner), Choice::new(world, owner));
        candidates.clear();
        for entry in table.entries() {
            let source = world.actor(entry.source());
            let is_valid = choice.is_valid(source);
            if choice.forgets(source) || (!is_valid && table.is_taunted_by(source.id())) {
                return None;
            }
            if is_valid {
                candidates.push(Candidate::new(owner, source, entry));
            }
        }
        Some(())
    }

    /// Forgets the sources that are too far, and ends the taunts of those that are not valid.
    #[cold]
    fn drop_lost_sources(&mut self, id: ActorId) {
        self.for_each(
            |world, ids| ids.extend(world.table(world.actor(id)).entries().map(Entry::source)),
            |fight, source| {
                fight.forget_if_far(id, source);
                if fight.world.table(fight.world.actor(id)).is_taunted_by(source)
                    && !fight.choice(id).is_valid(fight.world.actor(source))
                {
                    fight.change_threat(id, source, ThreatReason::TauntBroken, ThreatOp::EndTaunt, None);
                }
            },
        );
    }

    pub(super) fn forget_if_far(&mut self, owner: ActorId, source: ActorId) {
        if self.choice(owner).forgets(self.world.actor(source)) && self.entry(owner, source).is_some() {
            self.change_threat(owner, source, ThreatReason::Forgotten, ThreatOp::Remove, None);
        }
    }

    /// An owner with a `sight` starts a fight with the nearest enemy that it could choose.
    fn look_round(&mut self, id: ActorId) {
        let owner = self.world.actor(id);
        let Some(sight) = owner.spec().sight.filter(|_| !self.world.flow().is_over()) else { return };
        let settings = owner.settings();
        let radius = sight.min(settings.choosing_distance());
        if let Some(enemy) = self.world.nearest_enemy(owner, radius) {
            self.offer_threat(id, enemy, ThreatReason::Sight, ThreatOp::Add(settings.sight_threat), None);
            self.gather_candidates(id);
        }
    }

    #[inline]
    fn select(&mut self, id: ActorId, forced: Option<ActorId>) -> Option<Candidate> {
        let owner = self.world.actor(id);
        if forced.is_none() {
            Choice::new(&self.world, owner).keep_eligible(&mut self.scratch.candidates);
        }
        let valid = &self.scratch.candidates[..];
        let candidates = Candidates { world: &self.world, owner, valid, current: self.held_target(id) };
        let chosen = match (forced, self.profiles[id.index()].chooser?) {
            _ if valid.is_empty() => return None,
            (Some(forced), _) => forced,
            (None, Chooser::BuiltIn(measure)) => measure.choose(&candidates)?,
            (None, Chooser::Users) => {
                self.extensions.selector(owner.spec().selector.as_ref()?)?.choose(&candidates)?
            }
        };
        valid.iter().find(|candidate| candidate.id() == chosen).copied()
    }

    pub(super) fn reveal(&mut self, actor: ActorId, from: Option<ActorId>) {
        let is_hidden = |world: &World, owner| world.actor(actor).hidden_from(world.actor(owner)).is_some();
        let mut blind = self.scratch.spare_lists.pop().unwrap_or_default();
        blind.extend(self.world.listed_by(actor).iter().filter(|&&owner| is_hidden(&self.world, owner)));
        self.emit(Event::Hidden { actor, from, hidden: false });
        for owner in blind.drain(..).filter(|&owner| !is_hidden(&self.world, owner)) {
            self.private.minds[owner].memory().revealed.push((actor, self.world.tick()));
        }
        self.scratch.spare_lists.push(blind);
    }

    pub(super) fn check_leash(&mut self, id: ActorId) {
        let owner = self.world.actor(id);
        let (Some(here), Some(home), Some(leash)) =
            (owner.position(), owner.spec().position, owner.spec().leash)
        else {
            return;
        };
        if !owner.is_active() || self.world.flow().is_over() {
            return;
        }
        let returning = !self.is_home(owner) && (owner.is_returning() || !here.is_within(leash, home));
        if returning != owner.is_returning() {
            self.emit(Event::Leash { actor: id, returning });
            if returning {
                self.reset_owner(id);
            }
        }
        let heading_home = self.world.actor(id).leg().is_some_and(|leg| leg.to == home && leg.leaf.is_none());
        if returning && !heading_home && self.owns_bodies() {
            self.walk(id, home, None);
        }
    }

    pub(super) fn is_home(&self, owner: &Actor) -> bool {
        let radius = if self.owns_bodies() { Milli::ZERO } else { HOME_RADIUS_IN_A_GAME };
        owner.position().zip(owner.spec().position).is_none_or(|(here, home)| here.is_within(radius, home))
    }
}

/// The state of an owner that has no target.
pub(super) fn idle_state(owner: &Actor) -> State {
    if owner.is_dead() { State::Dead } else { State::Patrol }
}
