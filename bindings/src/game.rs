//! A running game: its start, its frames and its end.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;

use aggro_recorder::game::Game;
use rustc_hash::FxHashMap;

use crate::boundary::{AggroResult, Failure, c_string, guard, lend, out, text};
use crate::builder::{AggroBuilder, BUILDERS, Draft};
use crate::handles::Handles;

/// The handle of a running game.
pub type AggroGame = u64;

static GAMES: Handles<(Game, Texts)> = Handles::new("game");

/// Text that was handed to C, and stays where it is until the game is finished. All of it comes
/// from the config and the trees, so there is only so much.
#[derive(Default)]
pub(crate) struct Texts(FxHashMap<Box<str>, CString>);

impl Texts {
    pub(crate) fn pointer(&mut self, text: &str) -> *const c_char {
        match self.0.get(text) {
            Some(known) => known.as_ptr(),
            None => self.0.entry(text.into()).or_insert_with(|| c_string(text)).as_ptr(),
        }
    }
}

pub(crate) fn report<E: Into<Failure>>(
    game: AggroGame,
    call: impl FnOnce(&mut Game) -> Result<(), E>,
) -> AggroResult {
    guard(|| GAMES.with(game, |(game, _)| call(game).map_err(Into::into)))
}

pub(crate) fn query<T>(
    game: AggroGame,
    result: Option<&mut MaybeUninit<T>>,
    call: impl FnOnce(&mut Game, &mut Texts) -> Result<T, Failure>,
) -> AggroResult {
    guard(|| {
        GAMES.with(game, |(game, texts)| {
            out(result, "result")?.write(call(game, texts)?);
            Ok(())
        })
    })
}

/// Reads the config and starts a game. The builder is closed, whether or not that succeeds.
/// After a failure, `game` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_start(
    builder: AggroBuilder,
    game: Option<&mut MaybeUninit<AggroGame>>,
) -> AggroResult {
    guard(|| {
        let draft = BUILDERS.close(builder);
        let game = out(game, "game")?.write(0);
        let Draft { builder, options } = draft?;
        *game = GAMES.open((builder.options(options).start()?, Texts::default()));
        Ok(())
    })
}

/// What is probably a mistake in the config or the trees; empty if nothing is.
/// The text is valid until the game is finished.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_warnings(
    game: AggroGame,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    query(game, result, |game, texts| {
        let warnings: Vec<_> = game.warnings().iter().map(ToString::to_string).collect();
        Ok(texts.pointer(&warnings.join("\n")))
    })
}

/// The file that the game records to, or NULL. The text is valid until the game is finished.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_recording_path(
    game: AggroGame,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    query(game, result, |game, texts| {
        Ok(game.recording_path().map_or(null(), |path| texts.pointer(&path.to_string_lossy())))
    })
}

/// What the actor is called in the recording, or NULL if it is not spawned. The text is valid until
/// this thread's next call of this function.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_name(
    game: AggroGame,
    id: u64,
    result: Option<&mut MaybeUninit<*const c_char>>,
) -> AggroResult {
    // Not among the game's texts, which would grow with every spawn.
    thread_local! {
        static NAME: RefCell<Vec<u8>> = RefCell::default();
    }
    query(game, result, |game, _| Ok(game.name(id).map_or(null(), |name| lend(&NAME, [name])[0])))
}

/// Lets a frame's time pass, and runs the ticks that fall in it. Cues that were not read are dropped.
///
/// `AGGRO_RECORDING_FAILED` comes once. The frame has run all the same.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_advance(game: AggroGame, seconds: f64) -> AggroResult {
    report(game, |game| game.advance(seconds))
}

/// Returns once every tick so far is in the recording. Call it when the app is paused.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_flush(game: AggroGame) -> AggroResult {
    report(game, Game::flush)
}

/// Reads the configs and trees of a builder, and puts them in place of the game's from the next tick.
/// The fight goes on, and the change is recorded. After a failure the old config stays in force.
///
/// The builder's other steps are not used. It is closed, whether or not this succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_tune(game: AggroGame, builder: AggroBuilder) -> AggroResult {
    let draft = BUILDERS.close(builder);
    report::<Failure>(game, |game| Ok(game.tune(&draft?.builder)?))
}

/// Starts to write the seconds that `aggro_builder_record_last` keeps to a file, which is created or
/// replaced. It returns at once, and another thread does the writing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_dump(game: AggroGame, path: *const c_char) -> AggroResult {
    report::<Failure>(game, |game| Ok(game.dump(unsafe { text(path, "path") }?)?))
}

/// Whether a dump is still being written.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_is_dumping(game: AggroGame, result: Option<&mut MaybeUninit<bool>>) -> AggroResult {
    query(game, result, |game, _| Ok(game.is_dumping()))
}

/// Returns once every dump is on disk, or with the failure of the first that failed.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_wait_for_dump(game: AggroGame) -> AggroResult {
    report(game, Game::wait_for_dump)
}

/// Closes the recording and the game. The handle is closed, whether or not that succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_finish(game: AggroGame) -> AggroResult {
    guard(|| Ok(GAMES.close(game)?.0.finish()?))
}
