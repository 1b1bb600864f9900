//! The trees and skills that any fight can name without defining them.

use std::sync::{Arc, LazyLock};

use aggro_core::tree::Tree;
use aggro_core::{Action, ActorSpec, Effect, Milli, Seconds, Setup, Skill};

use super::TreeFile;

static TREES: LazyLock<Vec<Arc<Tree>>> = LazyLock::new(|| {
    let read = |xml| TreeFile::parse(xml).expect("a built-in tree is sound").trees().to_vec();
    [include_str!("guard.xml"), include_str!("mage.xml")].into_iter().flat_map(read).collect()
});

static SKILLS: LazyLock<[Skill; 3]> = LazyLock::new(|| {
    let mut fireball = Skill::new("fireball");
    (fireball.id, fireball.range) = (Some(2001), Milli::whole(15));
    (fireball.cast_time, fireball.cooldown) = (Seconds::from_millis(1500), Seconds::from_millis(3000));
    fireball.effects = vec![Effect::new(Action::damage(30))];

    let mut blink = Skill::new("blink");
    (blink.id, blink.range, blink.cooldown) = (Some(2002), Milli::whole(15), Seconds::from_millis(8000));
    blink.effects = vec![Effect::new(Action::Blink { distance: Milli::whole(8) })];

    [Skill::attack(), fireball, blink]
});

/// `guard` and `mage`.
pub fn trees() -> &'static [Arc<Tree>] {
    &TREES
}

/// `attack`, and the mage's `fireball` and `blink`.
pub fn skills() -> &'static [Skill] {
    &*SKILLS
}

pub(super) fn skill(name: &str) -> Option<&'static Skill> {
    skills().iter().find(|skill| skill.name == name)
}

/// Adds every built-in tree and skill whose name `setup` does not use, for actors that are yet to spawn.
pub fn add_to(setup: &mut Setup) {
    for tree in trees() {
        if setup.trees.iter().all(|own| own.name() != tree.name()) {
            setup.trees.push(Arc::clone(tree));
        }
    }
    for skill in skills() {
        if setup.skills.iter().all(|own| own.name != skill.name) {
            setup.skills.push(skill.clone());
        }
    }
}

/// Gives a mage that lists no skills the built-in ones. Any other actor stays as it is.
pub fn equip(actor: &mut ActorSpec) {
    if actor.skills.is_empty() && actor.tree.as_deref() == Some("mage") {
        actor.skills = vec!["fireball".into(), "blink".into()];
    }
}
