//! Changing the config and the trees of a running game.

use std::sync::Arc;

use aggro_core::{Action, Command, SetupError};

use super::builder::Config;
use super::{Builder, Game, GameError};

/// Tuning.
impl Game {
    /// Reads the configs and trees of `builder`, and puts them in place of the game's from the next
    /// tick. The builder's other steps are not used.
    ///
    /// The fight goes on. Each actor takes the new values of its kind, and a tree that has changed
    /// starts again from its root. The change is recorded, and replays.
    ///
    /// ```
    /// use aggro_recorder::game::Game;
    ///
    /// let config = || Game::builder().config_text(r#"actors = [{ name = "Guard", team = "keep", tree = "guard" }]"#);
    /// let mut game = config().start()?;
    /// game.tune(&config().set("threat.decay_per_second=10"))?;
    /// assert!(game.tune(&config().set("threat.decay_per_second=fast")).is_err());
    /// # Ok::<(), aggro_recorder::game::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If a file is bad, or has another `tick_rate`. The old config then stays in force.
    pub fn tune(&mut self, builder: &Builder) -> Result<(), GameError> {
        let fight = self.session.fight();
        let Config { fight: checked, kinds, warnings } = builder.read(fight.extensions())?;
        let mut setup = checked.setup().clone();
        if setup.rules.tick_rate != fight.setup().rules.tick_rate {
            return Err(SetupError::Fixed.into());
        }
        self.state.inbox.ensure_room()?;
        let members = self.state.roster.members();
        setup.actors = members
            .filter_map(|member| {
                Some(member.origin.spec(&member.name, kinds.get(member.origin.kind.as_str())?))
            })
            .collect();
        setup.actors.sort_by(|a, b| a.name.cmp(&b.name));
        self.state.defined.add(&setup);
        self.state.inbox.send_or_hold(Command::anonymous(Action::Tune(Arc::new(setup))));
        (self.state.kinds, self.warnings) = (kinds, warnings);
        Ok(())
    }
}
