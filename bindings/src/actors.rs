//! The calls that report an actor's life, position and state.

use std::ffi::c_char;

use aggro_core::tree::Status;
use aggro_recorder::game::Spawn;

use crate::boundary::{AggroResult, Failure, constant, optional_text, text};
use crate::game::{AggroGame, report};

/// The action is done.
pub const AGGRO_STATUS_SUCCESS: u32 = 0;
/// The action cannot be done.
pub const AGGRO_STATUS_FAILURE: u32 = 1;

/// Brings in an actor of a kind from the config's `actors`. An id that is in use begins a new life.
///
/// `name`, `team` and `hp` may be NULL, for those of its kind. If another actor has its name, it is
/// called `Name#id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_spawn(
    game: AggroGame,
    id: u64,
    kind: *const c_char,
    x: f64,
    y: f64,
    height: f64,
    name: *const c_char,
    team: *const c_char,
    hp: Option<&f64>,
) -> AggroResult {
    unsafe { aggro_spawn_pet(game, id, None, kind, x, y, height, name, team, hp) }
}

/// Spawns a pet or a totem, as `aggro_spawn` does. An enemy that it gains threat on then also lists `master`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_spawn_pet(
    game: AggroGame,
    id: u64,
    master: Option<&u64>,
    kind: *const c_char,
    x: f64,
    y: f64,
    height: f64,
    name: *const c_char,
    team: *const c_char,
    hp: Option<&f64>,
) -> AggroResult {
    report::<Failure>(game, |game| {
        let mut spawn = Spawn::new(unsafe { text(kind, "kind") }?);
        spawn = unsafe { optional_text(name, "name") }?.map_or(spawn, |name| spawn.name(name));
        spawn = unsafe { optional_text(team, "team") }?.map_or(spawn, |team| spawn.team(team));
        spawn = hp.map_or(spawn, |&hp| spawn.hp(hp));
        spawn = master.map_or(spawn, |&master| spawn.master(master));
        Ok(game.spawn(id, spawn, [x, y, height])?)
    })
}

/// The actor is gone for good, or back in its pool. Its id and its name are free again.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_despawn(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.despawn(id))
}

/// The actor died. Damage alone kills nobody.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_kill(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.kill(id))
}

/// The dead actor lives again, with full hit points and no threat.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_revive(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.revive(id))
}

/// The actor left the fight, and may join it again.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_leave(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.leave(id))
}

/// The actor is back in the fight.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_join(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.join(id))
}

/// The actor is out of view, so its tree ticks at the far rate.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_off_screen(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.off_screen(id))
}

/// The actor is in view again.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_on_screen(game: AggroGame, id: u64) -> AggroResult {
    report(game, |game| game.on_screen(id))
}

/// The actor is here now. The next tick gets its latest position only.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_place(game: AggroGame, id: u64, x: f64, y: f64, height: f64) -> AggroResult {
    report(game, |game| game.place(id, [x, y, height]))
}

/// The actor has these hit points, rounded up. 0 or less kills it.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_set_hp(game: AggroGame, id: u64, hp: f64) -> AggroResult {
    report(game, |game| game.set_hp(id, hp))
}

/// The actor has these full hit points, rounded up, until it spawns again. Until this is called they
/// are those of its spawn, and `aggro_set_hp` above them raises them.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_set_max_hp(game: AggroGame, id: u64, hp: f64) -> AggroResult {
    report(game, |game| game.set_max_hp(id, hp))
}

/// The actor cannot be chosen by `owner`, or with NULL by anyone.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_hide(game: AggroGame, id: u64, owner: Option<&u64>) -> AggroResult {
    report(game, |game| game.hide(id, owner.copied()))
}

/// Undoes the `aggro_hide` of the same form.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_reveal(game: AggroGame, id: u64, owner: Option<&u64>) -> AggroResult {
    report(game, |game| game.reveal(id, owner.copied()))
}

/// Writes true or false on the actor's blackboard. A condition of the game's own succeeds while the
/// key of its name is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_set_bool(
    game: AggroGame,
    id: u64,
    key: *const c_char,
    value: bool,
) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.set(id, unsafe { text(key, "key") }?, value)?))
}

/// Writes a number on the actor's blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_set_number(
    game: AggroGame,
    id: u64,
    key: *const c_char,
    value: f64,
) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.set(id, unsafe { text(key, "key") }?, value)?))
}

/// Writes text on the actor's blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_set_text(
    game: AggroGame,
    id: u64,
    key: *const c_char,
    value: *const c_char,
) -> AggroResult {
    report::<Failure>(game, |game| {
        let (key, value) = unsafe { (text(key, "key")?, text(value, "value")?) };
        Ok(game.set(id, key, value)?)
    })
}

/// Removes a key from the actor's blackboard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_unset(game: AggroGame, id: u64, key: *const c_char) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.unset(id, unsafe { text(key, "key") }?)?))
}

/// Ends an action of the game's own with an `AGGRO_STATUS_` constant. Until then its leaf is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_answer(
    game: AggroGame,
    id: u64,
    leaf: *const c_char,
    status: u32,
) -> AggroResult {
    let statuses = [(AGGRO_STATUS_SUCCESS, Status::Success), (AGGRO_STATUS_FAILURE, Status::Failure)];
    report::<Failure>(game, |game| {
        Ok(game.answer(id, unsafe { text(leaf, "leaf") }?, constant(status, &statuses, "status")?)?)
    })
}
