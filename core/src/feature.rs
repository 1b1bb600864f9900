//! The rules that a fight opts in to, and how to tell which ones it uses.
//!
//! Every fight has the base rules of [`RULES_VERSION`](crate::RULES_VERSION). Any other rule belongs
//! to a **feature**, and a fight that does not use a feature neither stores nor hashes anything of
//! it. So that fight has the same events and hashes in every release, and a recording of any other
//! fight can name what a build needs in order to run it again.
//!
//! Each struct is taken apart in full here, so a new field does not compile until it has a feature.

use std::collections::BTreeSet;

use crate::tree::{Condition, NodeKind, Task, Whom};
use crate::{Action, ActorSpec, Effect, Milli, Rules, Setup, Skill};

keywords! {
    /// A group of rules that a fight uses only if it asks for them.
    #[non_exhaustive]
    pub enum Feature {
        /// Tree nodes, and ways for a leaf to name an actor, beyond those of the base rules.
        TreeNodes = (0, "tree_nodes"),
        /// Teams that are not hostile to each other.
        Allies = (1, "allies"),
        /// Pets that bring their masters into a fight, and calls for help.
        Assists = (2, "assists"),
        /// Auras.
        Auras = (3, "auras"),
        /// Picks.
        Picks = (4, "picks"),
        /// Chance, rolled times, and amounts from an actor's own dice.
        Dice = (5, "dice"),
        /// Effects that the cast's target carries out.
        VictimEffects = (6, "victim_effects"),
        /// A fight that ends by itself.
        Ending = (7, "ending"),
        /// Actors that keep to the ground, and chasers that turn on every tick.
        Walking = (8, "walking"),
        /// What a game can report beyond the base rules: full hit points, its own casts, cooldown resets and orders.
        GameFacts = (9, "game_facts"),
        /// A change of setup in the middle of a fight.
        Tuning = (10, "tuning"),
    }
}

impl Feature {
    /// The feature of a setting that the base rules lack. Such a setting is stored only when it is set.
    pub(crate) fn of_setting(key: &str) -> Option<Self> {
        match key {
            "assist_threat" => Some(Self::Assists),
            "chase_every_tick" => Some(Self::Walking),
            _ => None,
        }
    }
}

/// A value that may use features.
pub trait UsesFeatures {
    /// Adds the features that it uses to `features`.
    fn add_features(&self, features: &mut BTreeSet<Feature>);

    /// The features that it uses.
    fn features(&self) -> BTreeSet<Feature> {
        let mut features = BTreeSet::new();
        self.add_features(&mut features);
        features
    }
}

impl UsesFeatures for Setup {
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        let Self {
            name: _,
            seed: _,
            rules,
            trees,
            skills,
            actors,
            auras,
            independent_dice,
            end_on_defeat,
            start: _,
        } = self;
        features.extend((!auras.is_empty()).then_some(Feature::Auras));
        features.extend(independent_dice.then_some(Feature::Dice));
        features.extend(end_on_defeat.then_some(Feature::Ending));
        rules.add_features(features);
        skills.iter().for_each(|skill| skill.add_features(features));
        actors.iter().for_each(|actor| actor.add_features(features));
        let mut nodes = trees.iter().flat_map(|tree| tree.nodes());
        features.extend(
            nodes
                .any(|node| node.spec().overrides || !is_base_node(node.kind()))
                .then_some(Feature::TreeNodes),
        );
    }
}

impl UsesFeatures for Rules {
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        let Self { tick_rate: _, authority: _, threat, ai, allies, picks, declared: _ } = self;
        features.extend((!allies.is_empty()).then_some(Feature::Allies));
        features.extend((!picks.is_empty()).then_some(Feature::Picks));
        threat.add_features(features);
        ai.add_features(features);
    }
}

impl UsesFeatures for ActorSpec {
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        #[rustfmt::skip]
        let Self {
            name: _, team: _, hp: _, position: _, threat_factor: _, selector: _, tree: _, off_screen_tree: _,
            skills: _, speed: _, flinch: _, flinch_cooldown: _, leash: _, sight: _, patrol: _, game_id: _,
            threat, master, help_radius, grounded,
        } = self;
        features.extend((master.is_some() || help_radius.is_some()).then_some(Feature::Assists));
        features.extend(grounded.then_some(Feature::Walking));
        threat.add_features(features);
    }
}

impl UsesFeatures for Skill {
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        #[rustfmt::skip]
        let Self {
            name: _, id: _, range: _, cooldown: _, cast_time: _, interruptible: _, threat_factor: _, effects,
        } = self;
        effects.iter().for_each(|effect| effect.add_features(features));
    }
}

impl UsesFeatures for Effect {
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        let Self {
            action,
            aim: _,
            after: _,
            every: _,
            times: _,
            by_target,
            chance,
            after_up_to,
            every_up_to,
        } = self;
        features.extend(by_target.then_some(Feature::VictimEffects));
        features.extend(
            (*chance != Milli::ONE || after_up_to.or(*every_up_to).is_some()).then_some(Feature::Dice),
        );
        action.add_features(features);
    }
}

impl UsesFeatures for Action {
    #[inline]
    fn add_features(&self, features: &mut BTreeSet<Feature>) {
        match self {
            Self::Spawn(spec) => spec.add_features(features),
            Self::SetMaxHp(_)
            | Self::BeginCast { .. }
            | Self::StopCast
            | Self::ResetCooldown(_)
            | Self::OrderAttack { .. }
            | Self::Pick => {
                features.insert(Feature::GameFacts);
            }
            Self::Tune(setup) => {
                features.insert(Feature::Tuning);
                setup.add_features(features);
            }
            Self::Aura { .. } | Self::Dispel { .. } => _ = features.insert(Feature::Auras),
            Self::Damage { .. }
            | Self::Heal { .. }
            | Self::Control { .. }
            | Self::Taunt { .. }
            | Self::Transfer { .. }
            | Self::Threat { .. }
            | Self::ScaleThreat { .. }
            | Self::Cast(_)
            | Self::Place(_)
            | Self::Move(_)
            | Self::Blink { .. }
            | Self::Hide
            | Self::Reveal
            | Self::SetHp(_)
            | Self::Kill
            | Self::Revive
            | Self::Leave
            | Self::Join
            | Self::Despawn
            | Self::Wipe
            | Self::OffScreen
            | Self::OnScreen
            | Self::Set { .. }
            | Self::Answer { .. }
            | Self::Flow(_)
            | Self::Mark(_) => {}
        }
    }
}

/// Whether the base rules have this node. The list is closed: whatever is not on it is a feature.
fn is_base_node(kind: &NodeKind) -> bool {
    use Condition::{HasTarget, HpBelow, IsCasting, IsDead, IsHit, IsTargeting, Within};
    use NodeKind::{Delay, Loop, Map, Opaque, Parallel, Series, Timeout};
    use Task::{Always, Attack, Die, Flinch, Host, Patrol, SetKey, Wait};

    match kind {
        NodeKind::Condition(
            IsDead(who)
            | IsHit(who)
            | HasTarget(who)
            | IsCasting(who)
            | HpBelow { who, .. }
            | Within { who, .. },
        )
        | NodeKind::Task(
            Task::Chase(who) | Task::Cast { on: who, .. } | Task::KeepDistance { from: who, .. },
        ) => is_base_whom(who),
        NodeKind::Condition(IsTargeting { who, whom }) => is_base_whom(who) && is_base_whom(whom),
        _ => matches!(
            kind,
            Series { .. }
                | Parallel { .. }
                | Map { .. }
                | Loop { .. }
                | Timeout(_)
                | Delay(_)
                | Opaque
                | NodeKind::Task(
                    Always(_) | Die | Flinch | Attack | Patrol | Wait(_) | SetKey { .. } | Host(_)
                )
                | NodeKind::Condition(
                    Condition::InRange
                        | Condition::KeyEquals { .. }
                        | Condition::SkillReady(_)
                        | Condition::Flag(_)
                )
        ),
    }
}

fn is_base_whom(whom: &Whom) -> bool {
    match whom {
        Whom::TargetOf(owner) => is_base_whom(owner),
        _ => matches!(
            whom,
            Whom::Myself | Whom::Target | Whom::WeakestAlly | Whom::NearestEnemy | Whom::Named(_)
        ),
    }
}

/// Whether a field of a feature is unused, and so is left out of what is stored.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Command, Fight};

    #[test]
    fn a_fight_of_the_base_rules_stores_nothing_of_any_feature() {
        let guard = ActorSpec { selector: Some("highest_threat".into()), ..ActorSpec::new("Guard", "keep") };
        let actors = vec![guard, ActorSpec::new("Tank", "party")];
        let mut fight =
            Fight::new(Setup { actors, skills: vec![Skill::attack()], ..Setup::default() }).unwrap();
        fight.step(&[Command::new("Tank", Action::damage(40)).on("Guard")]);

        let mut stored = rmp_serde::to_vec_named(&(fight.setup(), fight.world())).unwrap();
        // The order of a map's keys means nothing.
        stored.sort_unstable();
        assert_eq!(fight.setup().features(), BTreeSet::new());
        // Both figures are those of release 1.
        assert_eq!(
            (xxhash_rust::xxh3::xxh3_64(&stored), fight.state_hash()),
            (7210364260018285355, 8365689676259558536)
        );
    }
}
