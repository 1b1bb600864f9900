//! A running game: its start, its frames and its end.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;

use aggro_recorder::game::Game;
use rustc_hash::FxHashMap;

use crate::boundary::{AggroResult, Failure, c_string, guard, out};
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
        static NAME: RefCell<CString> = RefCell::default();
    }
    query(game, result, |game, _| {
        let kept = |name: &str| {
            NAME.try_with(|kept| {
                kept.replace(c_string(name));
                kept.borrow().as_ptr()
            })
        };
        Ok(game.name(id).and_then(|name| kept(name).ok()).unwrap_or(null()))
    })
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

/// Closes the recording and the game. The handle is closed, whether or not that succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_finish(game: AggroGame) -> AggroResult {
    guard(|| Ok(GAMES.close(game)?.0.finish()?))
}
