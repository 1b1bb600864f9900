//! What is settled before a fight's first tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::aura::{is_one, one};
use crate::feature::is_default;
use crate::tree::Tree;
use crate::{
    Action, AiSettings, Aura, Declared, Milli, Name, Pick, Position, Seconds, Targets, ThreatOverrides,
    ThreatSettings, TickRate,
};

/// Everything that a fight starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// The fight's title.
    pub name: String,
    /// The seed of all dice.
    pub seed: u64,
    /// The clock and the settings.
    pub rules: Rules,
    /// Every tree that an actor may run, each with a name of its own.
    pub trees: Vec<Arc<Tree>>,
    /// Every skill that an actor may cast. [`Skill::attack`] is added unless one has its name.
    pub skills: Vec<Skill>,
    /// The actors that are there on tick 0.
    pub actors: Vec<ActorSpec>,
    /// The middle of a fight to go on from, in place of tick 0. The rest of the setup is then
    /// applied to that as tuning. A recording holds it as its first keyframe.
    #[doc(hidden)]
    #[serde(skip)]
    pub start: Option<Arc<crate::Checkpoint>>,
    /// Every aura that a command or an effect may apply, each with a name of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub auras: Vec<Arc<Aura>>,
    /// Each actor rolls its amounts with dice of its own, so that a change to one shifts nobody else's.
    #[serde(skip_serializing_if = "is_default")]
    pub independent_dice: bool,
    /// The flow becomes `result` by itself once one side is dead.
    #[serde(skip_serializing_if = "is_default")]
    pub end_on_defeat: bool,
}

/// The part of a [`Setup`] that is needed to read its events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// Who moves, wounds and kills.
    pub authority: Authority,
    /// The threat settings of actors that have none of their own.
    pub threat: ThreatSettings,
    /// How often trees tick.
    pub ai: AiSettings,
    /// Groups of teams that are not hostile to each other. Being allied is not transitive.
    #[serde(skip_serializing_if = "is_default")]
    pub allies: Vec<Vec<Name>>,
    /// The picks that commands, effects and leaves may use, each with a name of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub picks: Vec<Pick>,
    /// In a trace, the rules that its game has declared. With none, all count as declared.
    #[serde(skip_serializing_if = "is_default")]
    #[doc(hidden)]
    pub declared: Option<Arc<Declared>>,
}

impl Rules {
    /// The most groups of [`allies`](Self::allies).
    pub const MAX_ALLIANCES: usize = 64;
}

keywords! {
    /// Who is in charge of a fight.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Authority {
        /// Aggro runs bodies and minds.
        #[default]
        Aggro = (0, "aggro"),
        /// A game owns bodies, and aggro minds.
        Game = (1, "game"),
        /// A game ran everything and logged it. Nothing decays, and it cannot be re-executed.
        Trace = (2, "trace"),
    }
}

/// An actor as it spawns. A trace may leave its team, hit points and position unknown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActorSpec {
    /// The name by which commands know it.
    pub name: Name,
    /// Actors of different teams are hostile, unless those are allies. A summons with none joins its caster's.
    pub team: Option<Name>,
    /// Full hit points.
    pub hp: Option<i64>,
    /// Where it starts, which is its home. A summons with none appears at its caster.
    pub position: Option<Position>,
    /// Multiplies the threat of its damage, heals and control.
    pub threat_factor: Milli,
    /// `highest_threat`, `nearest`, `lowest_hp` or a user's own. A tree implies the first.
    pub selector: Option<Name>,
    /// The tree that it runs.
    pub tree: Option<Name>,
    /// The lighter tree that it runs while off screen.
    pub off_screen_tree: Option<Name>,
    /// The skills that it can cast. `Attack` casts the first; with none, [`Skill::attack`].
    pub skills: Vec<Name>,
    /// Metres a second.
    pub speed: Milli,
    /// How long it is hit for after damage.
    pub flinch: Seconds,
    /// How long after a flinch from damage began the next one can.
    pub flinch_cooldown: Seconds,
    /// How far from home it gives up and walks back.
    pub leash: Option<Milli>,
    /// How near an enemy must come to start a fight.
    pub sight: Option<Milli>,
    /// The waypoints that `Patrol` walks in a loop.
    pub patrol: Vec<Position>,
    /// Threat settings of its own.
    pub threat: ThreatOverrides,
    /// The game's own id for it, where that is not its name. The rules do not read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<Name>,
    /// The actor whose pet or totem it is. For a summons, `self` is its caster.
    #[serde(default, skip_serializing_if = "is_default")]
    pub master: Option<Name>,
    /// When it goes from no target to one, the idle allies this near come to help.
    #[serde(default, skip_serializing_if = "is_default")]
    pub help_radius: Option<Milli>,
    /// It keeps its height when its tree walks, and so does not climb to a target that flies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grounded: bool,
}

impl ActorSpec {
    /// How fast an actor walks unless it says otherwise.
    pub const DEFAULT_SPEED: Milli = Milli::whole(3);

    /// An actor with 100 hit points at the origin, and no mind.
    pub fn new(name: impl Into<Name>, team: impl Into<Name>) -> Self {
        Self {
            team: Some(team.into()),
            hp: Some(100),
            position: Some(Position::default()),
            ..Self::unknown(name)
        }
    }

    /// An actor of which only the name is known.
    pub fn unknown(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            team: None,
            hp: None,
            position: None,
            threat_factor: Milli::ONE,
            selector: None,
            tree: None,
            off_screen_tree: None,
            skills: Vec::new(),
            speed: Self::DEFAULT_SPEED,
            flinch: Seconds::from_millis(200),
            flinch_cooldown: Seconds::from_millis(1000),
            leash: None,
            sight: None,
            patrol: Vec::new(),
            threat: ThreatOverrides::default(),
            game_id: None,
            master: None,
            help_radius: None,
            grounded: false,
        }
    }
}

/// Something that an actor casts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skill {
    /// The name by which commands and trees know it, and the label of its effects.
    pub name: Name,
    /// The game's number for it.
    pub id: Option<u32>,
    /// How far away its target can be.
    pub range: Milli,
    /// How long after a cast began the next can.
    pub cooldown: Seconds,
    /// How long a cast takes to land.
    pub cast_time: Seconds,
    /// Whether a flinch or a control breaks a cast. One begun by a leaf is lost anyway if that is halted.
    pub interruptible: bool,
    /// Multiplies the threat of its damage, heals and control.
    pub threat_factor: Milli,
    /// What happens when it lands.
    pub effects: Vec<Effect>,
}

impl Skill {
    /// An instant skill with a range of 2 m, no cooldown and no effects.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            id: None,
            range: Milli::whole(2),
            cooldown: Seconds::ZERO,
            cast_time: Seconds::ZERO,
            interruptible: false,
            threat_factor: Milli::ONE,
            effects: Vec::new(),
        }
    }

    /// The skill of an actor that lists none: `attack`, 10 damage at 2 m every 1.5 s.
    pub fn attack() -> Self {
        let effects = vec![Effect::new(Action::damage(10))];
        Self { id: Some(1001), cooldown: Seconds::from_millis(1500), effects, ..Self::new("attack") }
    }

    /// Whether a cast with no target fails.
    pub fn needs_target(&self) -> bool {
        let is_aimed = |effect: &Effect| effect.aim == Aim::CastTarget && effect.action.needs_target();
        self.effects.iter().any(|effect| effect.by_target || is_aimed(effect))
    }
}

/// A command that a skill's caster gives, at once or over time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// This is what the effect does.
    pub action: Action,
    /// This says whom the effect is on.
    pub aim: Aim,
    /// How long after the cast lands it first happens.
    pub after: Seconds,
    /// The time between repeats.
    pub every: Seconds,
    /// How often it happens in all.
    pub times: u32,
    /// The cast's target gives the command, and the two change places in [`aim`](Self::aim).
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_target: bool,
    /// How likely it is to happen each time, from 0 to 1.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub chance: Milli,
    /// With one, the first delay is rolled from `after` up to this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after_up_to: Option<Seconds>,
    /// With one, each time between repeats is rolled from `every` up to this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub every_up_to: Option<Seconds>,
}

impl Effect {
    /// Once, as the cast lands; on the cast's target, if the action has any use for one.
    pub fn new(action: Action) -> Self {
        let aimed =
            action.needs_target() || action.defaults_to_self() || matches!(action, Action::Blink { .. });
        let aim = if aimed { Aim::CastTarget } else { Aim::Fixed(Targets::None) };
        Self {
            action,
            aim,
            after: Seconds::ZERO,
            every: Seconds::ZERO,
            times: 1,
            by_target: false,
            chance: Milli::ONE,
            after_up_to: None,
            every_up_to: None,
        }
    }
}

/// Whom an [`Effect`] is on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Aim {
    /// The target of the cast.
    #[serde(rename = "cast_target")]
    CastTarget,
    /// The caster.
    #[serde(rename = "caster")]
    Caster,
    /// These, whatever the cast's target.
    #[serde(rename = "fixed")]
    Fixed(Targets),
}
