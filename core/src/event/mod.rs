//! Events say what happened. Only events and the passing of time change a [`World`](crate::World).
//!
//! A field marked *derived* follows from the world that the event meets.
//! [`World::apply`](crate::World::apply) fills it in, and recordings leave it out.
//!
//! Later releases add kinds of event. They add no field to a kind that exists.

mod aura;
mod gain;
mod logged;
mod pick;
mod refusal;
mod switch;
mod threat;

use std::sync::Arc;

pub use aura::AuraEnd;
pub use gain::{Factor, FactorOf, Gain, Redirect};
#[doc(hidden)]
pub use logged::Logged;
pub use pick::{PickCandidate, PickOutcome, Picked};
pub use refusal::Refusal;
pub use switch::{Cause, Comparison, Switch, Tip, Trigger};
pub use threat::{Ledger, ThreatChange, ThreatOp, ThreatReason};

use crate::tree::{NodeId, NodeResults, Tree, TreeId};
use crate::{ActorId, ActorSpec, Aura, BattleTick, Command, Flow, Milli, Name, Position, Span, Value};

/// One thing that happened on a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A command came in. What it did, or its rejection, follows.
    Command(Command),
    /// A command or a skill's effect could not apply, and changed nothing.
    Rejected {
        /// This actor gave the command.
        actor: Option<Name>,
        /// Its `do`.
        verb: Name,
        /// The command was on this actor.
        target: Option<Name>,
        /// It was rejected for this reason. A trace may not give one.
        reason: Option<Refusal>,
    },
    /// A tree is defined. A trace defines one again as its paths show more of it.
    TreeDefined {
        /// The next free id, or that of the tree that it replaces.
        id: TreeId,
        /// The tree.
        tree: Arc<Tree>,
    },
    /// A life begins.
    Spawn {
        /// The next free slot, the slot of the same name, or that of a despawned actor.
        actor: ActorId,
        /// This describes the actor.
        spec: Arc<ActorSpec>,
    },
    /// An actor died, revived, left, joined or despawned.
    Life {
        /// It happened to this actor.
        actor: ActorId,
        /// This is what happened to it.
        change: LifeChange,
    },
    /// Hit points were set.
    Hp {
        /// They are this actor's.
        actor: ActorId,
        /// It now has this many.
        hp: i64,
    },
    /// An actor's full hit points were set.
    MaxHp {
        /// The actor.
        actor: ActorId,
        /// Its full hit points from now on.
        hp: i64,
    },
    /// A cooldown was ended early.
    CooldownReset {
        /// The actor.
        actor: ActorId,
        /// The skill that is now ready. With none, all of the actor's skills are.
        skill: Option<Name>,
    },
    /// The fight was tuned. This has the settings and skills that are now in force, and the actors
    /// that have changed. Each tree that has changed was defined again just before.
    Tuned(Arc<crate::Setup>),
    /// Damage was dealt.
    Damage {
        /// This actor dealt it, if anyone did.
        source: Option<ActorId>,
        /// This actor took it.
        target: ActorId,
        /// This is the full amount, with any overkill.
        amount: i64,
        /// The flinch that it starts.
        flinch: Option<Span>,
        /// Its label, or its skill's name.
        label: Option<Name>,
        /// *Derived:* the target's hit points afterwards, if known.
        hp: Option<i64>,
    },
    /// An actor was healed.
    Heal {
        /// This actor healed, if anyone did.
        source: Option<ActorId>,
        /// This actor was healed.
        target: ActorId,
        /// The hit points really restored.
        amount: i64,
        /// Its label, or its skill's name.
        label: Option<Name>,
        /// *Derived:* the target's hit points afterwards, if known.
        hp: Option<i64>,
    },
    /// A control effect landed.
    Control {
        /// This actor applied it.
        source: ActorId,
        /// It is on this actor.
        target: ActorId,
        /// While the target is hit by it.
        span: Span,
    },
    /// A taunt landed. Unless it was ignored, a threat event gives it its force.
    Taunt {
        /// The taunter.
        source: ActorId,
        /// The owner taunted.
        target: ActorId,
        /// When it is to end.
        until: BattleTick,
        /// Why it does nothing, if so.
        ignored: Option<Refusal>,
    },
    /// Threat was handed over. Threat events give the amounts.
    Transfer {
        /// This actor gave the threat.
        source: ActorId,
        /// This actor received it.
        target: ActorId,
        /// The share of regular threat.
        share: Milli,
    },
    /// An entry of a threat table changed.
    Threat(ThreatChange),
    /// An owner's target changed.
    Switch(Switch),
    /// An owner's state changed.
    State {
        /// This actor's state changed.
        actor: ActorId,
        /// This is its new state.
        state: State,
    },
    /// An owner passed its leash, or came home.
    Leash {
        /// It is this actor's leash.
        actor: ActorId,
        /// Whether it is now on its way home.
        returning: bool,
    },
    /// An actor hid or was revealed.
    Hidden {
        /// This actor hid, or was revealed.
        actor: ActorId,
        /// It applies to this owner. With none, it applies to everyone.
        from: Option<ActorId>,
        /// Whether it is now hidden.
        hidden: bool,
    },
    /// An actor went off screen or came back.
    OffScreen {
        /// This actor left the screen, or came back.
        actor: ActorId,
        /// Whether it is now off screen.
        off_screen: bool,
    },
    /// An actor is suddenly somewhere, and stands still.
    Place {
        /// This actor was placed.
        actor: ActorId,
        /// It is now here.
        position: Position,
    },
    /// An actor starts a straight leg from where it is, and stops at its end.
    Walk {
        /// This actor walks.
        actor: ActorId,
        /// The leg.
        leg: Leg,
    },
    /// An actor stops before the end of its leg.
    Stop {
        /// This actor stopped.
        actor: ActorId,
    },
    /// A cast begins, and its cooldown with it. An instant one lands at once, with no `CastEnded`.
    Cast {
        /// The caster.
        actor: ActorId,
        /// The skill.
        skill: Name,
        /// The cast is on this actor.
        target: Option<ActorId>,
        /// When it is to land.
        lands: BattleTick,
        /// When the skill is ready again.
        ready: BattleTick,
        /// The leaf that began it, if no command did.
        leaf: Option<NodeId>,
    },
    /// A cast that took time is over.
    CastEnded {
        /// The caster.
        actor: ActorId,
        /// The skill.
        skill: Name,
        /// Why it did not land, if so.
        interrupted: Option<Refusal>,
    },
    /// A leaf could not cast. It is told once, until the reason changes or the skill is cast.
    CastFailed {
        /// The caster.
        actor: ActorId,
        /// The skill.
        skill: Name,
        /// It failed for this reason.
        reason: Refusal,
    },
    /// A tree ticked. A tick on schedule that repeats the last one has no event.
    TreeTicked(TreeTick),
    /// A blackboard key changed.
    Set {
        /// It is this actor's blackboard.
        actor: ActorId,
        /// The key.
        key: Name,
        /// Its value; with none, it is removed.
        value: Option<Value>,
    },
    /// The flow changed.
    Flow(Flow),
    /// A note on the timeline.
    Mark {
        /// Whom it is about.
        actor: Option<ActorId>,
        /// The note.
        label: Name,
    },
    /// A node of a tree changed its note. With no number and nobody, it has none.
    #[doc(hidden)]
    NodeNoted {
        /// Whose tree it is.
        actor: ActorId,
        /// The tree.
        tree: TreeId,
        /// The node.
        node: NodeId,
        /// The number that it remembers.
        number: Option<i64>,
        /// The node picked this actor.
        whom: Option<ActorId>,
    },
    /// Something in a trace that aggro has no word for.
    Foreign {
        /// The line's kind; with none, these are further fields of the event before.
        kind: Option<Name>,
        /// The fields, as the text of a JSON object.
        fields: Name,
    },
    /// An aura is put on an actor, in place of any instance of it from the same caster.
    Aura {
        /// The actor that holds it.
        holder: ActorId,
        /// The actor that cast it.
        caster: ActorId,
        /// What the aura does.
        aura: Arc<Aura>,
        /// How many stacks the instance now has.
        stacks: u32,
        /// When it is to end. With none, it lasts for good.
        until: Option<BattleTick>,
    },
    /// One instance of an aura is over.
    AuraEnded {
        /// The actor that held it.
        holder: ActorId,
        /// The name of its caster, whose slot may belong to another actor by now.
        caster: Name,
        /// The name of the aura.
        aura: Name,
        /// It ended for this reason.
        reason: AuraEnd,
        /// The actor that dispelled it, if one did.
        by: Option<ActorId>,
    },
    /// An aura had an effect on the threat events just before this one, and this is their arithmetic.
    Gain {
        /// The actor on whose table the threat is.
        owner: ActorId,
        /// The actor that caused the threat.
        source: ActorId,
        /// The arithmetic.
        gain: Arc<Gain>,
    },
    /// A pick was asked. What is done with its answer follows.
    Picked {
        /// The actor that asked.
        actor: ActorId,
        /// The answer.
        picked: Arc<Picked>,
        /// The leaf that asked, if no command or effect did.
        leaf: Option<NodeId>,
    },
    /// Something that only a trace says.
    #[doc(hidden)]
    Logged(Logged),
}

/// A straight walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Leg {
    /// The walk ends here.
    pub to: Position,
    /// Micrometres already walked, which a patrol carries round a corner.
    pub head_start: i64,
    /// The leaf that began it, if no command or leash did.
    pub leaf: Option<NodeId>,
    /// The index of `to` among the waypoints, on a patrol.
    pub waypoint: Option<u32>,
}

/// One tick of an actor's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeTick {
    /// This actor's tree was ticked.
    pub actor: ActorId,
    /// This is the tree that was ticked.
    pub tree: TreeId,
    /// The last leaf ticked, where the path ends. None when the whole tree was halted.
    pub leaf: Option<NodeId>,
    /// Whether the actor had no target and no enemy near, and so ticks at the far rate from now.
    pub far: bool,
    /// Each node's result.
    pub results: NodeResults,
    /// *Derived:* whether the path, or its leaf's result, differs from the last tick's.
    pub new_path: bool,
}

keywords! {
    /// A turn in an actor's life.
    #[non_exhaustive]
    pub enum LifeChange {
        /// It died.
        Death = (0, "death"),
        /// It lives again.
        Revive = (1, "revive"),
        /// It left the fight.
        Leave = (2, "leave"),
        /// It is back in the fight.
        Join = (3, "join"),
        /// It left for good. From two ticks on, a spawn may take its slot.
        Despawn = (4, "despawn"),
    }
}

keywords! {
    /// What an owner is about.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum State {
        /// It has no target.
        #[default]
        Patrol = (0, "patrol"),
        /// Its target is out of range.
        Chase = (1, "chase"),
        /// Its target is in range.
        Attack = (2, "attack"),
        /// It is dead.
        Dead = (3, "dead"),
    }
}

impl Event {
    /// The actors that it concerns, the one that it is about first.
    ///
    /// A command and a rejection have none here: they name theirs.
    pub fn actor_ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        self.actor_slots().into_iter().flatten()
    }

    /// Empties `events`. Most own no memory, and seeing that here costs less than a call to drop each.
    #[doc(hidden)]
    pub fn clear_all(events: &mut Vec<Self>) {
        while let Some(event) = events.last() {
            let owns_nothing = match event {
                Self::TreeTicked(tick) => tick.results.is_inline(),
                Self::Damage { label, .. } | Self::Threat(ThreatChange { label, .. }) => label.is_none(),
                _ => false,
            };
            if owns_nothing { std::mem::forget(events.pop()) } else { events.truncate(events.len() - 1) }
        }
    }

    #[inline(always)]
    pub(crate) fn actor_slots(&self) -> [Option<ActorId>; 3] {
        match *self {
            Self::Spawn { actor, .. }
            | Self::Life { actor, .. }
            | Self::Hp { actor, .. }
            | Self::MaxHp { actor, .. }
            | Self::CooldownReset { actor, .. }
            | Self::State { actor, .. }
            | Self::Leash { actor, .. }
            | Self::OffScreen { actor, .. }
            | Self::Place { actor, .. }
            | Self::Walk { actor, .. }
            | Self::Stop { actor }
            | Self::Picked { actor, .. }
            | Self::CastEnded { actor, .. }
            | Self::CastFailed { actor, .. }
            | Self::TreeTicked(TreeTick { actor, .. })
            | Self::Set { actor, .. } => [Some(actor), None, None],
            Self::Damage { source, target, .. } | Self::Heal { source, target, .. } => {
                [Some(target), source, None]
            }
            Self::Control { source, target, .. }
            | Self::Taunt { source, target, .. }
            | Self::Transfer { source, target, .. }
            | Self::Gain { source, owner: target, .. }
            | Self::Aura { caster: source, holder: target, .. }
            | Self::Threat(ThreatChange { source, owner: target, .. }) => [Some(target), Some(source), None],
            Self::Switch(Switch { owner, from, to, .. }) => [Some(owner), from, to],
            Self::AuraEnded { holder: actor, by: other, .. }
            | Self::NodeNoted { actor, whom: other, .. }
            | Self::Hidden { actor, from: other, .. }
            | Self::Cast { actor, target: other, .. } => [Some(actor), other, None],
            Self::Logged(ref logged) => logged.actor_slots(),
            Self::Mark { actor, .. } => [actor, None, None],
            Self::Command(_)
            | Self::Rejected { .. }
            | Self::TreeDefined { .. }
            | Self::Flow(_)
            | Self::Tuned(_)
            | Self::Foreign { .. } => [None; 3],
        }
    }
}
