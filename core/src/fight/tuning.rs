//! Tuning: another setup takes over in the middle of a fight.
//!
//! Settings are replaced. Trees, skills, auras, picks and actors are replaced by name, and none is ever removed,
//! so whatever the fight's state refers to is still there. A change acts from its tick on, and never
//! on the past: a cast keeps its landing time, and threat keeps what has decayed. The dice roll on.

use std::sync::Arc;

use super::settled::Notes;
use super::{Fight, SetupError};
use crate::event::{AuraEnd, Cause, Leg, ThreatReason};
use crate::tree::TreeId;
use crate::{ActorId, ActorSpec, Event, Name, Rules, Setup, World};

impl Setup {
    /// This setup, or the one that tuning has put in its place in `world`.
    #[doc(hidden)]
    pub fn in_force_in(self, world: &World) -> Self {
        match world.tuning() {
            Some(tuning) => {
                Self { trees: world.trees().to_vec(), actors: self.actors, seed: self.seed, ..tuning.clone() }
            }
            None => Self { start: None, ..self },
        }
    }

    fn tuned_to(&self, change: &Self) -> Result<Self, SetupError> {
        let Self {
            name,
            seed: _,
            rules,
            trees,
            skills,
            actors: _,
            auras,
            independent_dice,
            end_on_defeat,
            start: _,
        } = change;
        if (rules.tick_rate, rules.authority) != (self.rules.tick_rate, self.rules.authority) {
            return Err(SetupError::Fixed);
        }
        Ok(Self {
            name: name.clone(),
            seed: self.seed,
            rules: Rules {
                picks: merged(&self.rules.picks, &rules.picks, |pick| &pick.name),
                ..rules.clone()
            },
            trees: merged(&self.trees, trees, |tree| tree.name()),
            skills: merged(&self.skills, skills, |skill| &skill.name),
            // These are the actors of tick 0. The world has them as they are now.
            actors: self.actors.clone(),
            auras: merged(&self.auras, auras, |aura| &aura.name),
            independent_dice: *independent_dice,
            end_on_defeat: *end_on_defeat,
            start: None,
        })
    }
}

/// `old`, with each of `new` in the place of its name, or else at the end.
fn merged<T: Clone>(old: &[T], new: &[T], name: impl Fn(&T) -> &Name) -> Vec<T> {
    let places: rustc_hash::FxHashMap<_, _> = old.iter().map(&name).zip(0..).collect();
    let mut all = old.to_vec();
    for item in new {
        match places.get(name(item)) {
            Some(&place) => all[place] = item.clone(),
            None => all.push(item.clone()),
        }
    }
    all
}

impl Fight {
    /// Puts `change` in force. After an error, nothing has changed.
    pub(super) fn tune(&mut self, change: &Setup) -> Result<(), SetupError> {
        let mut tuned = Self::with_extensions(self.setup.tuned_to(change)?, self.extensions.clone())?;
        let mut specs: Vec<&ActorSpec> = self.world.actors().iter().map(|actor| &**actor.spec()).collect();
        let mut changed_actors = Vec::new();
        for spec in &change.actors {
            if let Some(id) = self.world.id_of(&spec.name).filter(|id| specs[id.index()] != spec) {
                specs[id.index()] = spec;
                changed_actors.push(spec.clone());
            }
        }
        if tuned.setup == self.setup && changed_actors.is_empty() {
            return Ok(());
        }
        tuned.profiles = specs.into_iter().map(|spec| tuned.profile_of(spec)).collect::<Result<_, _>>()?;

        for id in self.ids() {
            self.prepare_for(&tuned, id);
        }
        for (id, tree) in (0..=u16::MAX).map(TreeId).zip(&tuned.setup.trees) {
            if self.setup.trees.get(usize::from(id.0)) != Some(tree) {
                self.emit(Event::TreeDefined { id, tree: Arc::clone(tree) });
            }
        }
        let tuning = Setup { trees: Vec::new(), actors: changed_actors, ..Setup::clone(&tuned.setup) };
        self.emit(Event::Tuned(Arc::new(tuning)));

        self.private.effects.retain(|effect| effect.is_in(&tuned.skills));
        self.private.minds.all.iter_mut().for_each(|mind| mind.notes = Notes::default());
        self.has_pets = self.world.actors().iter().any(|actor| actor.spec().master.is_some());
        (self.setup, self.skills, self.profiles) = (tuned.setup, tuned.skills, tuned.profiles);
        Ok(())
    }

    /// Ends what an actor cannot go on with under the setup of `tuned`.
    fn prepare_for(&mut self, tuned: &Self, id: ActorId) {
        let [before, after] = [&*self, tuned].map(|fight| {
            let profile = &fight.profiles[id.index()];
            [profile.tree, profile.off_screen_tree].map(|tree| Some(&fight.setup.trees[usize::from(tree?.0)]))
        });
        if before != after {
            self.halt_tree(id);
            let mind = self.mind(id);
            mind.forget_tree();
            mind.woken = tuned.profiles[id.index()].tree.is_some();
        }
        if self.profiles[id.index()].chooser.is_some() && tuned.profiles[id.index()].chooser.is_none() {
            let fixates = self
                .choice(id)
                .fixates()
                .map(|(holder, held)| held.ending(holder.id(), AuraEnd::Forgotten, None));
            self.end_auras(fixates.collect());
            self.clear_table(id, ThreatReason::Wipe);
            if self.world.actor(id).target().is_some() {
                self.switch_target(id, None, Cause::Reset);
            }
        }
        // A walk is a speed times the time since it began, so it begins again before the speed can change.
        if let Some(&leg) = self.world.actor(id).leg() {
            self.emit(Event::Walk { actor: id, leg: Leg { head_start: 0, ..leg } });
        }
    }
}
