//! Writing out the ring that [`Builder::record_last`](super::Builder::record_last) keeps in memory.

use std::path::PathBuf;

use super::{Game, GameError};

/// Dumps of the last seconds.
impl Game {
    /// Starts to write the seconds that are in memory to a file, which is created or replaced.
    ///
    /// It returns at once, and another thread does the writing. The file is a whole recording that
    /// ends with the last tick that has run. The game goes on recording.
    ///
    /// ```no_run
    /// use std::time::Duration;
    /// use aggro_recorder::game::Game;
    ///
    /// let mut game = Game::builder().config_file("ai.toml").record_last(Duration::from_secs(60)).start()?;
    /// game.advance(0.016)?;
    /// game.dump("bug.aggro")?;
    /// // Before the process ends, as in a crash handler:
    /// game.wait_for_dump()?;
    /// # Ok::<(), aggro_recorder::game::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game was not started with `record_last`, or no tick has run. A failure to write the
    /// file comes from [`wait_for_dump`](Self::wait_for_dump), or else from [`finish`](Self::finish).
    pub fn dump(&mut self, path: impl Into<PathBuf>) -> Result<(), GameError> {
        let path = path.into();
        let dump = self.session.dump(&path).map_err(GameError::recording(Some(&path)))?;
        self.dumps.retain(|(_, dump)| !matches!(dump.get(), Some(Ok(()))));
        self.dumps.push((path, dump));
        Ok(())
    }

    /// Whether a dump is still being written.
    pub fn is_dumping(&self) -> bool {
        self.session.is_recording() && self.dumps.iter().any(|(_, dump)| dump.get().is_none())
    }

    /// Returns once every dump is on disk, or with the error of the first that failed.
    pub fn wait_for_dump(&mut self) -> Result<(), GameError> {
        if self.dumps.iter().any(|(_, dump)| dump.get().is_none()) {
            self.flush()?;
        }
        self.dumps.drain(..).try_for_each(|(path, dump)| {
            dump.get().cloned().unwrap_or(Ok(())).map_err(GameError::recording(Some(&path)))
        })
    }
}
