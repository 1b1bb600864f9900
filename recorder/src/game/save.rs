//! Saving a game as bytes, and going back to them.

use std::borrow::Cow;

use aggro_core::{Checkpoint, Extensions, Fight};
use serde::{Deserialize, Serialize};

use super::{Game, GameError, State};
use crate::format::envelope;

/// What a save holds. Users keep saves, so the names of its fields, and of theirs, never change.
#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    fight: Checkpoint,
    game: Cow<'a, State>,
}

/// Saved games and rollback.
impl Game {
    /// Replaces the contents of `bytes` with the whole game: its config, its fight, the facts that
    /// wait for the next tick, and the cues that are not read yet.
    ///
    /// ```
    /// use aggro_recorder::game::Game;
    ///
    /// let config = r#"actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]"#;
    /// let mut game = Game::builder().config_text(config).start()?;
    /// game.spawn(1, "Guard", [0, 0, 0])?;
    /// game.spawn(2, "Tank", [1, 0, 0])?;
    /// game.taunt(2, 1, None)?;
    /// game.advance(0.1)?;
    ///
    /// let mut bytes = Vec::new();
    /// game.save(&mut bytes);
    /// let loaded = Game::builder().restore(bytes).start()?;
    /// assert_eq!((loaded.target(1), loaded.state_hash()), (Some(2), game.state_hash()));
    /// # Ok::<(), aggro_recorder::game::GameError>(())
    /// ```
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let saved = Saved { fight: self.session.fight().checkpoint(), game: Cow::Borrowed(&self.state) };
        envelope::seal(&saved, bytes);
    }

    /// Makes this game what it was at a [`save`](Self::save), with the config that it had then.
    ///
    /// The recording keeps what finally happened. If it holds the moment of the save, the ticks after
    /// that are taken out. If not, it is emptied, and starts again from the save.
    ///
    /// # Errors
    /// If the bytes are damaged, or the game records to a stream. The game is then unchanged.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), GameError> {
        let (fight, state) = load(bytes, self.session.fight().extensions().clone())?;
        self.session.roll_back(fight).map_err(GameError::recording(self.path.as_deref()))?;
        self.state = state;
        Ok(())
    }

    /// A hash of the fight after its last tick, which is the same on every machine with this version of aggro.
    ///
    /// Two peers that have run the same ticks on the same facts have the same hash.
    pub fn state_hash(&self) -> u64 {
        self.session.fight().full_hash()
    }

    /// How many ticks have run. Compare the hashes of two peers at the same count.
    pub fn tick_count(&self) -> u32 {
        self.session.fight().next_tick().0
    }
}

pub(super) fn load(bytes: &[u8], extensions: Extensions) -> Result<(Fight, State), GameError> {
    let Saved { fight, game } = envelope::open(bytes).map_err(GameError::BadSave)?;
    let fight = Fight::resume(fight, extensions).map_err(|error| GameError::BadSave(error.to_string()))?;
    Ok((fight, game.into_owned()))
}
