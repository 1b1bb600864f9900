//! What a leaf is for. A game's own leaves can be told only by their names.

use aggro_core::tree::{Condition, Node, NodeId, NodeKind, NodeResult, Status, Task, Tree, Whom};
use aggro_core::{Actor, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doing {
    Dying,
    Flinching,
    /// Nothing, on purpose.
    Resting,
    Patrolling,
    /// Going after an enemy.
    Chasing,
    /// Going after someone or along something, for an end that the name does not tell.
    Following,
    /// Fleeing, or going home.
    Retreating,
    Travelling,
    Fighting,
    /// Something of the game's, by a name that says nothing.
    Other,
}

/// The first row that has the start of one of a name's words decides.
const WORDS: &[(Doing, &[&str])] = &[
    (Doing::Dying, &["die", "dead", "death", "dying", "corpse", "死"]),
    (Doing::Fighting, &["hit target", "hit player", "hit enemy"]),
    (Doing::Flinching, &["flinch", "stun", "stagger", "hurt", "hit", "受击", "硬直", "眩晕"]),
    (Doing::Resting, &["idle", "wait", "sleep", "rest ", "resting", "待机", "等待", "休息"]),
    (Doing::Patrolling, &["patrol", "wander", "roam", "巡逻"]),
    (
        Doing::Retreating,
        &["flee", "retreat", "escap", "evade", "return", "home", "run away", "逃", "返回", "撤退", "回家"],
    ),
    (Doing::Chasing, &["chas", "pursu", "approach", "circl", "orbit", "straf", "追"]),
    (Doing::Following, &["follow", "跟随"]),
    (Doing::Travelling, &["mov", "walk", "go to", "goto", "移动"]),
    (Doing::Fighting, &["attack", "cast", "shoot", "strike", "melee", "攻击", "施法"]),
    (Doing::Resting, &["stand", "guard", "watch"]),
];

/// Lower case, with `SoldierAttack` and `soldier_attack` both as `soldier attack`.
fn spaced(name: &str) -> String {
    let (mut text, mut after_lower) = (String::new(), false);
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            text.push(' ');
        }
        text.push(if c.is_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        after_lower = c.is_ascii_lowercase();
    }
    text + " "
}

/// Whether a word of a game's `name` starts with one of `words`. Chinese has no gaps between its words.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    has_spaced_word(&spaced(name), words)
}

/// Whether a game's `name` says one of `words` and nothing more, as `isFighting` does and `combatEnabled` does not.
pub(super) fn is_only_word(name: &str, words: &[&str]) -> bool {
    const FILLERS: &[&str] = &["is", "in", "mode", "state"];
    let is_plain = |part: &str| {
        let rest = words.iter().find_map(|word| part.strip_prefix(word)).unwrap_or(part);
        rest.len() == 1 || !rest.is_ascii() || matches!(rest, "" | "ing") || FILLERS.contains(&rest)
    };
    has_word(name, words) && spaced(name).split_whitespace().all(is_plain)
}

fn has_spaced_word(name: &str, words: &[&str]) -> bool {
    let starts_word = |(at, _): (usize, &str)| !name[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    words.iter().any(|word| name.match_indices(word).any(|found| !word.is_ascii() || starts_word(found)))
}

impl Doing {
    /// What the leaf that the actor's tree last ticked does, unless that failed.
    pub(super) fn of(world: &World, actor: &Actor) -> Option<Self> {
        Leaf::of(world, actor).filter(|leaf| leaf.result != NodeResult::Failure).map(Leaf::doing)
    }

    pub(super) fn of_node(node: &Node) -> Self {
        match node.kind() {
            NodeKind::Task(Task::Die) => Self::Dying,
            NodeKind::Task(Task::Flinch) => Self::Flinching,
            NodeKind::Task(Task::Patrol) => Self::Patrolling,
            NodeKind::Task(Task::Chase(_)) => Self::Chasing,
            NodeKind::Task(Task::KeepDistance { .. }) => Self::Retreating,
            NodeKind::Task(Task::Attack | Task::Cast { .. }) => Self::Fighting,
            NodeKind::Task(Task::Host(_)) | NodeKind::Opaque => Self::of_name(node.name()),
            _ => Self::Resting,
        }
    }

    fn of_name(name: &str) -> Self {
        let name = spaced(name);
        WORDS.iter().find(|(_, words)| has_spaced_word(&name, words)).map_or(Self::Other, |&(doing, _)| doing)
    }

    /// Whether it takes the actor somewhere in particular.
    pub(super) fn is_travel(self) -> bool {
        matches!(self, Self::Chasing | Self::Following | Self::Retreating | Self::Travelling)
    }
}

/// Where an actor's path ends.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'w> {
    pub(super) tree: &'w Tree,
    pub(super) id: NodeId,
    pub(super) node: &'w Node,
    pub(super) result: NodeResult,
}

impl<'w> Leaf<'w> {
    pub(super) fn of(world: &'w World, actor: &Actor) -> Option<Self> {
        let state = actor.tree()?;
        let (tree, id) = (world.tree(state.tree), state.leaf?);
        Some(Self { tree, id, node: tree.node(id), result: state.results.get(id) })
    }

    pub(super) fn doing(self) -> Doing {
        Doing::of_node(self.node)
    }

    pub(super) fn ancestors(self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.node.parent(), move |&id| self.tree.node(id).parent())
    }

    /// Whether it is in a branch that handles the state: a sequence that has such a [`handles`] node.
    pub(super) fn is_handling(self, state: Doing) -> bool {
        let is_branch = |id| match self.tree.node(id).kind() {
            NodeKind::Series { goes_on: Status::Success, .. }
            | NodeKind::Parallel { .. }
            | NodeKind::ParallelAll { .. }
            | NodeKind::SequenceWithMemory
            | NodeKind::IfElse { .. } => {
                self.tree.children(id).any(|child| handles(self.tree.node(child), state))
            }
            // A root's name says nothing of its branches.
            NodeKind::Opaque => id != NodeId::ROOT && handles(self.tree.node(id), state),
            _ => false,
        };
        self.doing() == state || self.ancestors().any(is_branch)
    }
}

/// Whether `node` asks about `state`, which is dying or flinching, or carries it out.
pub(super) fn handles(node: &Node, state: Doing) -> bool {
    match node.kind() {
        NodeKind::Condition(Condition::IsDead(Whom::Myself)) => state == Doing::Dying,
        NodeKind::Condition(Condition::IsHit(Whom::Myself)) => state == Doing::Flinching,
        _ => Doing::of_node(node) == state,
    }
}

#[cfg(test)]
mod tests {
    use super::Doing;

    #[test]
    fn a_name_is_read_word_by_word() {
        for (name, doing) in [
            ("SoldierAttack", Doing::Fighting),
            ("guard_attack", Doing::Fighting),
            ("HitTarget", Doing::Fighting),
            ("OnHit", Doing::Flinching),
            ("Boss追击", Doing::Chasing),
            ("GoHome", Doing::Retreating),
            ("WhiteFlag", Doing::Other),
        ] {
            assert_eq!(Doing::of_name(name), doing, "{name}");
        }
    }
}
