use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use super::entries::Entries;
use super::keyed::KeyedList;
use super::logged::LoggedState;
use super::notes::NodeNote;
use super::walk::Walk;
use super::{ActorId, Departure, HeldAura};
use crate::event::{Leg, Picked, Refusal, State, Switch};
use crate::tree::{NodeId, NodeResults, TreeId};
use crate::{ActorSpec, BattleTick, Milli, Name, Position, Span, ThreatSettings, Tick, Value};

/// One who fights.
// The fields are in the order of the steps that read them, so that each step touches few cache lines.
// The first line has all that is asked of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C, align(64))]
pub struct Actor {
    pub(super) id: ActorId,
    pub(super) target: Option<ActorId>,
    pub(super) owner: bool,
    pub(super) dead: bool,
    pub(super) presence: Presence,
    pub(super) off_screen: bool,
    pub(super) returning: bool,
    pub(super) state: State,
    /// These two follow from its auras.
    #[serde(skip)]
    pub(super) stunned: bool,
    #[serde(skip)]
    pub(super) suppressed: bool,
    pub(super) position: Option<Position>,
    /// Its team now, which every hit would otherwise have to work out.
    #[serde(skip)]
    pub(super) team: Option<Name>,
    /// A bit for each group of allies that lists its team.
    #[serde(skip)]
    pub(super) alliances: u64,
    #[serde(skip)]
    pub(super) settings: Arc<ThreatSettings>,
    pub(super) table: Entries,
    pub(super) hit: Span,
    #[serde(deserialize_with = "read_cooldowns")]
    pub(super) cooldowns: Cooldowns,
    pub(super) tree: Option<TreeState>,
    pub(super) hp: Option<i64>,
    pub(super) last_flinch: Option<BattleTick>,
    pub(super) cast: Option<Cast>,
    pub(super) walk: Option<Walk>,
    pub(super) spec: Spec,
    pub(super) hidden: Box<[Hiding]>,
    pub(super) details: Box<Details>,
}

/// Each skill that has been cast, and when it is ready again.
type Cooldowns = SmallVec<[(Name, BattleTick); 1]>;

/// Unlike a `SmallVec`, a `Vec` does not trust a stored length enough to allocate for it.
fn read_cooldowns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cooldowns, D::Error> {
    Ok(Vec::deserialize(deserializer)?.into_iter().collect())
}

/// An actor's spec, with what each command and each step of a walk reads at hand. It is stored as the spec alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Arc<ActorSpec>", into = "Arc<ActorSpec>")]
pub(super) struct Spec {
    pub(super) name: Name,
    pub(super) speed: Milli,
    whole: Arc<ActorSpec>,
}

impl From<Arc<ActorSpec>> for Spec {
    fn from(whole: Arc<ActorSpec>) -> Self {
        Self { name: whole.name.clone(), speed: whole.speed, whole }
    }
}

impl From<Spec> for Arc<ActorSpec> {
    fn from(spec: Spec) -> Self {
        spec.whole
    }
}

impl Deref for Spec {
    type Target = ActorSpec;

    fn deref(&self) -> &ActorSpec {
        &self.whole
    }
}

/// What a tick seldom reads, kept apart so that the rest shares few cache lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Details {
    pub(super) max_hp: Option<i64>,
    /// Whether a command has set `max_hp`, so that nothing else changes it.
    #[serde(default, skip_serializing_if = "crate::feature::is_default")]
    pub(super) has_stated_max_hp: bool,
    pub(super) spawned: Tick,
    pub(super) life_changed: Tick,

    pub(super) keys: KeyedList<(Name, Value)>,
    pub(super) last_switch: Option<LastSwitch>,
    pub(super) departures: Vec<Departure>,
    pub(super) cast_failures: KeyedList<(Name, Refusal)>,
    pub(super) interrupted: Option<Refusal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) auras: Vec<HeldAura>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) last_pick: Option<(Tick, Arc<Picked>)>,
    /// In the order of their trees and nodes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<NodeNote>,
    #[serde(default, skip_serializing_if = "LoggedState::is_empty")]
    pub(super) logged: LoggedState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Hiding {
    /// With none, from everyone.
    pub(super) from: Option<ActorId>,
    pub(super) since: Tick,
}

keywords! {
    /// Whether an actor is in the fight.
    #[non_exhaustive]
    pub enum Presence {
        /// It is, dead or alive.
        Present = (0, "present"),
        /// It has left, and may join again.
        Left = (1, "left"),
        /// It has left for good.
        Despawned = (2, "despawned"),
    }
}

keywords! {
    /// How often an actor's tree ticks.
    #[non_exhaustive]
    pub enum Schedule {
        /// The tree is ticked every `ai.interval`.
        Near = (0, "near"),
        /// Every `ai.far_interval`, because it has no target and no enemy is near.
        Far = (1, "far"),
        /// Every `ai.far_interval`, and its lighter tree if it has one.
        OffScreen = (2, "off_screen"),
    }
}

/// An actor's tree, as of its latest tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TreeState {
    /// The actor runs this tree.
    pub tree: TreeId,
    /// The last leaf ticked, where the path ends. None once the whole tree is halted.
    pub leaf: Option<NodeId>,
    /// Each node's result.
    pub results: NodeResults,
    /// When the path last changed.
    pub path_since: Tick,
    pub(crate) far: bool,
    /// The tick of its last event.
    pub(super) recorded: Tick,
}

/// A cast that has begun and not landed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cast {
    /// The skill.
    pub skill: Name,
    /// The cast is on this actor.
    pub target: Option<ActorId>,
    /// The cast starts and lands on these ticks.
    pub span: Span,
    /// The tick of its start.
    pub began: Tick,
    /// The leaf that began it, if no command did.
    pub leaf: Option<NodeId>,
}

/// An owner's latest change of target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LastSwitch {
    /// It happened on this tick.
    pub tick: Tick,
    /// The event.
    pub switch: Switch,
    /// The old target's name. Its slot may be someone else's by now.
    pub from: Option<Name>,
    /// Its cause, if a trace gave that in the game's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_cause: Option<Name>,
}

impl Actor {
    pub(super) fn new(id: ActorId, spec: Arc<ActorSpec>, settings: Arc<ThreatSettings>, tick: Tick) -> Self {
        Self {
            id,
            dead: false,
            presence: Presence::Present,
            hp: spec.hp,
            position: spec.position,
            hit: Span::default(),
            last_flinch: None,
            hidden: Box::default(),
            off_screen: false,
            returning: false,
            owner: spec.selector.is_some() || spec.tree.is_some(),
            state: State::Patrol,
            target: None,
            table: Entries::default(),
            tree: None,
            cast: None,
            cooldowns: SmallVec::new(),
            team: spec.team.clone(),
            alliances: 0,
            stunned: false,
            suppressed: false,
            walk: None,
            details: Box::new(Details {
                max_hp: spec.hp,
                spawned: tick,
                life_changed: tick,
                ..Details::default()
            }),
            spec: spec.into(),
            settings,
        }
    }

    /// Its slot.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &Name {
        &self.spec.name
    }

    /// What it spawned as.
    pub fn spec(&self) -> &Arc<ActorSpec> {
        &self.spec.whole
    }

    /// The threat settings of its table: the fight's, with its own in their place.
    pub fn settings(&self) -> &ThreatSettings {
        &self.settings
    }

    /// Whether it is dead.
    pub fn is_dead(&self) -> bool {
        self.dead
    }

    /// Whether it is in the fight, has left, or has left for good.
    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// Whether it is in the fight, dead or alive.
    pub fn is_present(&self) -> bool {
        self.presence == Presence::Present
    }

    /// Whether it is alive and in the fight.
    pub fn is_active(&self) -> bool {
        !self.dead && self.is_present()
    }

    /// When this life began.
    pub fn spawned(&self) -> Tick {
        self.details.spawned
    }

    /// When it last spawned, died, revived, left or joined.
    pub fn life_changed(&self) -> Tick {
        self.details.life_changed
    }

    /// Its hit points, if known.
    pub fn hp(&self) -> Option<i64> {
        self.hp
    }

    /// Its full hit points, if known.
    pub fn max_hp(&self) -> Option<i64> {
        self.details.max_hp
    }

    /// Whether a command has set its full hit points.
    #[doc(hidden)]
    pub fn has_stated_max_hp(&self) -> bool {
        self.details.has_stated_max_hp
    }

    /// Where it is, if known.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The leg that it is walking.
    pub fn leg(&self) -> Option<&Leg> {
        self.walk.as_ref().map(|walk| &walk.leg)
    }

    /// Whether it is flinching, under a control effect or stunned, at `now`.
    pub fn is_hit(&self, now: BattleTick) -> bool {
        self.hit.contains(now) || self.stunned
    }

    /// The latest unbroken stretch for which it was, is or is about to be hit.
    pub fn hit_span(&self) -> Span {
        self.hit
    }

    pub(crate) fn last_flinch(&self) -> Option<BattleTick> {
        self.last_flinch
    }

    /// Since when it has been hidden from everyone.
    pub fn hidden_since(&self) -> Option<Tick> {
        self.hidden.iter().find(|hiding| hiding.from.is_none()).map(|hiding| hiding.since)
    }

    /// Since when it has been hidden from `owner`, in either way.
    #[inline]
    pub fn hidden_from(&self, owner: &Self) -> Option<Tick> {
        let applies =
            |hiding: &&Hiding| hiding.from.is_none_or(|id| id == owner.id && hiding.since >= owner.spawned());
        self.hidden.iter().filter(applies).map(|hiding| hiding.since).min()
    }

    /// Takes out the hidings of which `ends` is true, and adds `new`.
    pub(super) fn change_hiding(&mut self, ends: impl Fn(&Hiding) -> bool, new: Option<Hiding>) {
        if new.is_some() || self.hidden.iter().any(&ends) {
            self.hidden = self.hidden.iter().copied().filter(|hiding| !ends(hiding)).chain(new).collect();
        }
    }

    /// Whether it is off screen.
    pub fn is_off_screen(&self) -> bool {
        self.off_screen
    }

    /// Whether it has passed its leash, and is on its way home.
    pub fn is_returning(&self) -> bool {
        self.returning
    }

    /// Whether it has a threat table. In a trace: whether a table or a target of its was logged.
    pub fn is_owner(&self) -> bool {
        self.owner
    }

    #[inline]
    pub(crate) fn source_count(&self) -> usize {
        self.table.sources().len()
    }

    /// The total decay at which an entry of its table next loses the last of its regular threat.
    #[inline]
    pub(crate) fn fades_at(&self) -> Option<Milli> {
        self.table.fades_at
    }

    /// Returns the actor that it attacks.
    pub fn target(&self) -> Option<ActorId> {
        self.target
    }

    /// Whether its target is within range of its first skill.
    pub fn in_range(&self) -> bool {
        self.state == State::Attack
    }

    /// What it is about. One that is no owner is on `patrol` until it dies.
    pub fn state(&self) -> State {
        if self.dead { State::Dead } else { self.state }
    }

    /// Its state as of its last choice of target, which a death may not have reached yet.
    pub(crate) fn chosen_state(&self) -> State {
        self.state
    }

    /// Its latest change of target in this life.
    pub fn last_switch(&self) -> Option<&LastSwitch> {
        self.details.last_switch.as_ref()
    }

    /// The answer to the latest pick that it acted on in this life, and its tick.
    pub fn last_pick(&self) -> Option<(Tick, &Picked)> {
        self.details.last_pick.as_ref().map(|(tick, picked)| (*tick, &**picked))
    }

    /// Its tree, once that has ticked.
    pub fn tree(&self) -> Option<&TreeState> {
        self.tree.as_ref()
    }

    /// How often its tree ticks.
    pub fn schedule(&self) -> Schedule {
        match &self.tree {
            _ if self.off_screen => Schedule::OffScreen,
            Some(TreeState { far: true, .. }) => Schedule::Far,
            _ => Schedule::Near,
        }
    }

    /// The cast that it is in the middle of.
    pub fn cast(&self) -> Option<&Cast> {
        self.cast.as_ref()
    }

    /// Why its last cast did not land, if so.
    pub fn interrupted(&self) -> Option<Refusal> {
        self.details.interrupted
    }

    /// Why a leaf last failed to cast `skill`, unless it has been cast since.
    pub fn cast_failure(&self, skill: &Name) -> Option<Refusal> {
        self.details.cast_failures.get(skill).map(|&(_, reason)| reason)
    }

    /// When `skill` comes, or came, off its cooldown.
    #[inline]
    pub fn ready_at(&self, skill: &Name) -> BattleTick {
        self.cooldowns.iter().find(|(name, _)| name == skill).map_or(BattleTick(0), |&(_, ready)| ready)
    }

    /// The keys that commands and leaves have set on its blackboard, oldest first.
    pub fn keys(&self) -> &[(Name, Value)] {
        &self.details.keys
    }
}
