//! The decisions that a game reads: targets, intents and cues.
//!
//! The structs start with their widest fields, so that every compiler lays them out alike.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use aggro_recorder::game::{Cue, CueKind, Intent};

use crate::boundary::{AggroResult, text};
use crate::game::{AggroGame, Texts, query};

/// An actor, or nobody.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggroTarget {
    /// Its id, if there is one.
    pub id: u64,
    /// 1 if there is one, else 0.
    pub exists: u64,
}

impl From<Option<u64>> for AggroTarget {
    fn from(id: Option<u64>) -> Self {
        id.map_or_else(Self::default, |id| Self { id, exists: 1 })
    }
}

/// What the game is to make an actor do. Later releases may add kinds: pass over those that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AggroIntentKind {
    /// Do nothing.
    AggroIntentIdle = 0,
    /// Walk its patrol route, or else stay at home.
    AggroIntentPatrol = 1,
    /// Walk towards `target`.
    AggroIntentChase = 2,
    /// Stand and face `target`. Cues say when each attack begins and lands.
    AggroIntentAttack = 3,
    /// Walk away from `target`, until `distance` away.
    AggroIntentKeepDistance = 4,
    /// Go on casting the skill `name`, on `target` if there is one.
    AggroIntentCast = 5,
    /// Carry out the game's own action `name`, then call `aggro_answer`.
    AggroIntentHost = 6,
    /// Stand and take a hit.
    AggroIntentFlinch = 7,
    /// Lie dead.
    AggroIntentDie = 8,
    /// It has passed its leash: walk to within 0.5 m of `home`.
    AggroIntentReturnHome = 9,
}

/// An intent, which stands from frame to frame. A field that its kind does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AggroIntent {
    /// The actor that it is aimed at.
    pub target: AggroTarget,
    /// The distance to keep, in metres.
    pub distance: f64,
    /// The place where the actor spawned.
    pub home: [f64; 3],
    /// A skill or a leaf. The text is valid until the game is finished.
    pub name: *const c_char,
    /// Which kind it is.
    pub kind: AggroIntentKind,
}

/// What a cue says. Later releases may add kinds: pass over those that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AggroCueKind {
    /// The frame has no more cues.
    AggroCueNone = 0,
    /// A cast of the skill `name` begins, on `target` if there is one. An instant one lands in the next cue.
    AggroCueCastBegan = 1,
    /// The cast lands: carry it out. `target` is nobody if that has died or left meanwhile.
    AggroCueCastLanded = 2,
    /// The cast will not land, for `reason`.
    AggroCueCastInterrupted = 3,
    /// The game's own action `name` starts: carry it out, then call `aggro_answer`.
    AggroCueHostStarted = 4,
    /// The tree no longer wants that action: stop it.
    AggroCueHostHalted = 5,
    /// The actor has a new `target`, or none, for `reason`.
    AggroCueSwitched = 6,
    /// The aura `name` that the actor held has ended, for `reason`. `target` is its caster.
    AggroCueAuraEnded = 7,
    /// The pick `name` found `target`. There is one cue for each actor that it found, or one with nobody.
    AggroCuePicked = 8,
}

/// Something to act on once. A field that its kind does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AggroCue {
    /// The actor that is to act.
    pub actor: u64,
    /// The actor that it is aimed at.
    pub target: AggroTarget,
    /// A skill, a leaf, an aura or a pick. The text is valid until the game is finished.
    pub name: *const c_char,
    /// A word such as `hit` or `taunted`, valid for as long.
    pub reason: *const c_char,
    /// Which kind it is.
    pub kind: AggroCueKind,
}

/// Whom `owner` attacks. Nobody, from the moment that its target is reported dead or gone.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_target(
    game: AggroGame,
    owner: u64,
    result: Option<&mut MaybeUninit<AggroTarget>>,
) -> AggroResult {
    query(game, result, |game, _| Ok(game.target(owner).into()))
}

/// The threat of `source` on the table of `owner` as of the last tick; 0 if it is not there.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_threat(
    game: AggroGame,
    owner: u64,
    source: u64,
    result: Option<&mut MaybeUninit<f64>>,
) -> AggroResult {
    query(game, result, |game, _| Ok(game.threat(owner, source)))
}

/// The actor's intent at `index`, from 0; past the last, idle. Only a `Parallel` gives several.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_intent(
    game: AggroGame,
    id: u64,
    index: u32,
    result: Option<&mut MaybeUninit<AggroIntent>>,
) -> AggroResult {
    query(game, result, |game, texts| Ok(flat_intent(game.intents(id).nth(index as usize), texts)))
}

/// An attribute of the actor's running leaf of this name, or NULL. The text is valid until the
/// game is finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_port(
    game: AggroGame,
    id: u64,
    leaf: *const c_char,
    port: *const c_char,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    query(game, result, |game, texts| {
        let (leaf, port) = unsafe { (text(leaf, "leaf")?, text(port, "port")?) };
        Ok(game.port(id, leaf, port).map_or(null(), |value| texts.pointer(value)))
    })
}

/// The next cue of the last frame, from all the ticks that it ran, in order.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_next_cue(game: AggroGame, result: Option<&mut MaybeUninit<AggroCue>>) -> AggroResult {
    query(game, result, |game, texts| {
        let (target, kind) = (None.into(), AggroCueKind::AggroCueNone);
        let none = AggroCue { actor: 0, target, name: null(), reason: null(), kind };
        Ok(std::iter::from_fn(|| game.next_cue()).find_map(|cue| flat_cue(&cue, texts)).unwrap_or(none))
    })
}

fn flat_intent(intent: Option<Intent>, texts: &mut Texts) -> AggroIntent {
    use AggroIntentKind::*;
    let of = |kind, target: Option<u64>| AggroIntent {
        target: target.into(),
        distance: 0.0,
        home: [0.0; 3],
        name: null(),
        kind,
    };
    match intent.unwrap_or(Intent::Idle) {
        Intent::Patrol => of(AggroIntentPatrol, None),
        Intent::Chase { target } => of(AggroIntentChase, Some(target)),
        Intent::Attack { target } => of(AggroIntentAttack, Some(target)),
        Intent::KeepDistance { from, distance } => {
            AggroIntent { distance, ..of(AggroIntentKeepDistance, Some(from)) }
        }
        Intent::Cast { skill, target } => {
            AggroIntent { name: texts.pointer(&skill), ..of(AggroIntentCast, target) }
        }
        Intent::Host { leaf } => AggroIntent { name: texts.pointer(&leaf), ..of(AggroIntentHost, None) },
        Intent::Flinch => of(AggroIntentFlinch, None),
        Intent::Die => of(AggroIntentDie, None),
        Intent::ReturnHome { home } => AggroIntent { home, ..of(AggroIntentReturnHome, None) },
        _ => of(AggroIntentIdle, None),
    }
}

fn flat_cue(cue: &Cue, texts: &mut Texts) -> Option<AggroCue> {
    use AggroCueKind::*;
    let (kind, name, target, reason) = match &cue.kind {
        CueKind::CastBegan { skill, target } => (AggroCueCastBegan, Some(skill), *target, None),
        CueKind::CastLanded { skill, target } => (AggroCueCastLanded, Some(skill), *target, None),
        CueKind::CastInterrupted { skill, reason } => {
            (AggroCueCastInterrupted, Some(skill), None, Some(reason.as_str()))
        }
        CueKind::HostStarted { leaf } => (AggroCueHostStarted, Some(leaf), None, None),
        CueKind::HostHalted { leaf } => (AggroCueHostHalted, Some(leaf), None, None),
        CueKind::Switched { target, cause } => (AggroCueSwitched, None, *target, Some(cause.as_str())),
        CueKind::AuraEnded { aura, caster, reason, .. } => {
            (AggroCueAuraEnded, Some(aura), *caster, Some(reason.as_str()))
        }
        CueKind::Picked { pick, target, .. } => (AggroCuePicked, Some(pick), *target, None),
        _ => return None,
    };
    Some(AggroCue {
        actor: cue.actor,
        target: target.into(),
        name: name.map_or(null(), |name| texts.pointer(name)),
        reason: reason.map_or(null(), |reason| texts.pointer(reason)),
        kind,
    })
}
