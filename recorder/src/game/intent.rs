//! What the game is to make an actor do, read from the leaves that are running.

use std::borrow::Cow;

use aggro_core::tree::{Node, NodeKind, NodeResult, Status, Task, Whom};
use aggro_core::{Action, Actor, Fight, Milli, Name};

use super::Game;
use super::roster::Topic;

/// What the game is to make an actor do now. It stands from frame to frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Intent {
    /// Do nothing: the actor has no tree, is waiting, or no longer has a reason for what it was doing.
    Idle,
    /// Walk its patrol route, or else stay at home.
    Patrol,
    /// Walk towards someone.
    Chase {
        /// The actor's target.
        target: u64,
    },
    /// Stand and face the target. A [`Cue`](super::Cue) says when each blow begins and lands.
    Attack {
        /// The actor's target.
        target: u64,
    },
    /// Walk away from someone.
    KeepDistance {
        /// The actor to walk away from.
        from: u64,
        /// The distance to keep, in metres.
        distance: f64,
    },
    /// Go on with a cast that takes time.
    Cast {
        /// The skill.
        skill: Name,
        /// The target of the cast, if it has one.
        target: Option<u64>,
    },
    /// Carry out an action of the game's own, then [`answer`](Game::answer) it.
    Host {
        /// The leaf's name.
        leaf: Name,
    },
    /// Stand and take a hit.
    Flinch,
    /// Stay dead.
    Die,
    /// It has passed its leash: walk to within 0.5 m of home.
    ReturnHome {
        /// The actor spawned here.
        home: [f64; 3],
    },
}

/// The decisions of the trees.
impl Game {
    /// The first of the actor's [`intents`](Self::intents), or [`Intent::Idle`].
    pub fn intent(&self, id: u64) -> Intent {
        self.intents(id).next().unwrap_or(Intent::Idle)
    }

    /// One intent for each running leaf, in the tree's order. Only a `Parallel` runs several.
    pub fn intents(&self, id: u64) -> impl Iterator<Item = Intent> {
        let actor = self.state.roster.current(id, self.world());
        let home = actor.filter(|actor| actor.is_returning()).and_then(|actor| actor.spec().position);
        let homeward = home.map(|home| Intent::ReturnHome { home: home.coordinates().map(Milli::to_f64) });
        let of_leaves = move |actor| {
            self.running(actor).filter_map(move |(leaf, kind)| self.intent_of(id, actor, leaf, &kind))
        };
        homeward.into_iter().chain(actor.into_iter().flat_map(of_leaves))
    }

    /// An attribute of the actor's running leaf of this name: `clip` of `<Play name="roar" clip="Roar2"/>`.
    pub fn port(&self, id: u64, leaf: &str, port: &str) -> Option<&Name> {
        let actor = self.state.roster.current(id, self.world())?;
        self.running(actor).find(|(node, _)| node.name() == leaf)?.0.spec().port(port)
    }

    /// The running leaves, and what each does for this actor.
    fn running<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = (&'a Node, Cow<'a, NodeKind>)> {
        actor.tree().into_iter().flat_map(move |state| {
            let tree = self.world().tree(state.tree);
            tree.iter()
                .filter(move |&(id, _)| {
                    state.results.get(id) == NodeResult::Running && tree.children(id).next().is_none()
                })
                .filter_map(move |(id, node)| Some((node, tree.kind_for(id, self.world(), actor).ok()?)))
        })
    }

    fn intent_of(&self, id: u64, actor: &Actor, leaf: &Node, kind: &NodeKind) -> Option<Intent> {
        let NodeKind::Task(task) = kind else { return None };
        let whom = |whom: &Whom| self.state.roster.id_if_active(whom.resolve(self.world(), actor)?);
        Some(match task {
            Task::Die => Intent::Die,
            Task::Host(_) => {
                let leaf =
                    games_action(self.session.fight(), leaf).filter(|leaf| !self.is_answered(id, leaf))?;
                Intent::Host { leaf: leaf.clone() }
            }
            _ if actor.is_dead() => return None,
            Task::Flinch => Intent::Flinch,
            Task::Attack => Intent::Attack { target: whom(&Whom::Target)? },
            Task::Cast { skill, .. } => {
                actor.cast()?;
                Intent::Cast { skill: skill.clone(), target: self.state.roster.cast_target(id) }
            }
            _ if actor.is_returning() => return None,
            Task::Patrol => Intent::Patrol,
            Task::Chase(target) => Intent::Chase { target: whom(target)? },
            Task::KeepDistance { from, distance } => {
                Intent::KeepDistance { from: whom(from)?, distance: distance.to_f64() }
            }
            _ => return None,
        })
    }

    /// Whether the game has finished the leaf's action since the last tick.
    fn is_answered(&self, id: u64, leaf: &Name) -> bool {
        let finishes = |report: &(Topic, Action)| matches!(&report.1, Action::Answer { leaf: name, status } if name == leaf && *status != Status::Running);
        self.state.roster.get(id).is_ok_and(|member| member.pending.reports.iter().any(finishes))
    }
}

/// The name of a leaf that the game is to carry out, and no [`Leaf`](aggro_core::Leaf) of the user's does.
pub(super) fn games_action<'a>(fight: &Fight, node: &'a Node) -> Option<&'a Name> {
    let NodeKind::Task(Task::Host(name)) = node.kind() else { return None };
    let spec = node.spec();
    let is_extension = spec.declared.is_some() && fight.extensions().leaf_tags().any(|tag| *tag == spec.tag);
    (!is_extension).then_some(name)
}
