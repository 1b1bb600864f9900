//! The calls that report what actors did to each other, and the fight's phase.

use std::ffi::c_char;

use aggro_core::Flow;
use aggro_recorder::game::Hit;

use crate::boundary::{AggroResult, Failure, constant, optional_text, text};
use crate::game::{AggroGame, report};

/// Everything runs.
pub const AGGRO_FLOW_BATTLE: u32 = 0;
/// Facts apply and targets are chosen, but nothing decays, expires or acts.
pub const AGGRO_FLOW_PAUSED: u32 = 1;
/// The fight is over, with no tables, targets or trees.
pub const AGGRO_FLOW_RESULT: u32 = 2;
/// The fight is over, and the game is unloading the level.
pub const AGGRO_FLOW_UNLOADING: u32 = 3;

/// # Safety
/// As for [`optional_text`].
unsafe fn hit<'a>(amount: f64, threat_factor: f64, label: *const c_char) -> Result<Hit<'a>, Failure> {
    let hit = Hit::new(amount).threat_factor(threat_factor);
    Ok(unsafe { optional_text(label, "label") }?.map_or(hit, |label| hit.label(label)))
}

/// Damage was dealt. It brings threat and a flinch; hit points change only by `aggro_set_hp`.
///
/// A `source` that is NULL or not spawned is nobody. `threat_factor` is normally 1. `label` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_damage(
    game: AggroGame,
    source: Option<&u64>,
    target: u64,
    amount: f64,
    threat_factor: f64,
    label: *const c_char,
) -> AggroResult {
    report::<Failure>(game, |game| {
        Ok(game.damage(source.copied(), target, unsafe { hit(amount, threat_factor, label) }?)?)
    })
}

/// Hit points were really restored. The parameters are those of `aggro_damage`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_heal(
    game: AggroGame,
    source: Option<&u64>,
    target: u64,
    amount: f64,
    threat_factor: f64,
    label: *const c_char,
) -> AggroResult {
    report::<Failure>(game, |game| {
        Ok(game.heal(source.copied(), target, unsafe { hit(amount, threat_factor, label) }?)?)
    })
}

/// A stun or the like landed, and holds the target for so long.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_control(game: AggroGame, source: u64, target: u64, seconds: f64) -> AggroResult {
    report(game, |game| game.control(source, target, seconds))
}

/// A taunt landed. With NULL for `seconds`, it lasts for the target's `taunt_duration`.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_taunt(
    game: AggroGame,
    source: u64,
    target: u64,
    seconds: Option<&f64>,
) -> AggroResult {
    report(game, |game| game.taunt(source, target, seconds.copied()))
}

/// Moves a share, from 0 to 1, of the source's threat to an ally, on every table.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_transfer(game: AggroGame, source: u64, ally: u64, share: f64) -> AggroResult {
    report(game, |game| game.transfer(source, ally, share))
}

/// Changes the source's threat on the owner's table for so many seconds, or with NULL for good.
/// The amount may be negative, and no factor applies.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_add_threat(
    game: AggroGame,
    source: u64,
    owner: u64,
    amount: f64,
    seconds: Option<&f64>,
) -> AggroResult {
    report(game, |game| game.add_threat(source, owner, amount, seconds.copied()))
}

/// Multiplies the source's regular threat on the owner's table.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_scale_threat(game: AggroGame, source: u64, owner: u64, factor: f64) -> AggroResult {
    report(game, |game| game.scale_threat(source, owner, factor))
}

/// Empties the owner's table.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_wipe(game: AggroGame, owner: u64) -> AggroResult {
    report(game, |game| game.wipe(owner))
}

/// The actor began a cast of the game's own, such as a player's, which lands after so many seconds.
/// Trees can see it. It needs no skill in the config, and gives no cues. `target` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_begin_cast(
    game: AggroGame,
    caster: u64,
    skill: *const c_char,
    target: Option<&u64>,
    seconds: f64,
) -> AggroResult {
    report::<Failure>(game, |game| {
        Ok(game.begin_cast(caster, unsafe { text(skill, "skill") }?, target.copied(), seconds)?)
    })
}

/// The actor's cast was interrupted, whether the game or its tree began it.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_stop_cast(game: AggroGame, caster: u64) -> AggroResult {
    report(game, |game| game.stop_cast(caster))
}

/// The actor's skill is ready again, or with NULL all of its skills are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_reset_cooldown(game: AggroGame, id: u64, skill: *const c_char) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.reset_cooldown(id, unsafe { optional_text(skill, "skill") }?)?))
}

/// Pauses, resumes or ends the fight, with an `AGGRO_FLOW_` constant.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_set_flow(game: AggroGame, flow: u32) -> AggroResult {
    let flows = [
        (AGGRO_FLOW_BATTLE, Flow::Battle),
        (AGGRO_FLOW_PAUSED, Flow::Paused),
        (AGGRO_FLOW_RESULT, Flow::Result),
        (AGGRO_FLOW_UNLOADING, Flow::Unloading),
    ];
    report(game, |game| constant(flow, &flows, "flow").map(|flow| game.set_flow(flow)))
}

/// Puts a note on the timeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_mark(game: AggroGame, label: *const c_char) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.mark(unsafe { text(label, "label") }?)?))
}
