//! A running game: its start, its frames and its end.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use aggro_recorder::game::Game;
use rustc_hash::FxHashMap;

use crate::boundary::{AggroResult, Failure, c_string, guard, out};
use crate::config::{AggroConfig, CONFIGS, Config};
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

pub(crate) fn tell<E: Into<Failure>>(
    game: AggroGame,
    call: impl FnOnce(&mut Game) -> Result<(), E>,
) -> AggroResult {
    guard(|| GAMES.with(game, |(game, _)| call(game).map_err(Into::into)))
}

pub(crate) fn ask<T>(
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

/// Reads the config and starts a game. The config is closed, whether or not that succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_start(config: AggroConfig, game: Option<&mut MaybeUninit<AggroGame>>) -> AggroResult {
    guard(|| {
        let Config { builder, options } = CONFIGS.close(config)?;
        let game = out(game, "game")?.write(0);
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
    ask(game, result, |game, texts| {
        let warnings: Vec<_> = game.warnings().iter().map(ToString::to_string).collect();
        Ok(texts.pointer(&warnings.join("\n")))
    })
}

/// Lets a frame's time pass, and runs the ticks that fall in it. Cues that were not read are dropped.
///
/// `AGGRO_RECORDING_FAILED` comes once. The frame has run all the same.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_advance(game: AggroGame, seconds: f64) -> AggroResult {
    tell(game, |game| game.advance(seconds))
}

/// Returns once every tick so far is in the recording. Call it when the app is paused.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_flush(game: AggroGame) -> AggroResult {
    tell(game, Game::flush)
}

/// Closes the recording and the game. The handle is closed, whether or not that succeeds.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_finish(game: AggroGame) -> AggroResult {
    guard(|| Ok(GAMES.close(game)?.0.finish()?))
}
