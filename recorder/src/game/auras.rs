//! The calls that use a config's auras and picks, and orders to attack.

use std::collections::BTreeSet;

use aggro_core::{Action, Command, Name, Setup};
use serde::{Deserialize, Serialize};

use super::{Game, GameError, input};
use crate::source::did_you_mean;

/// The names of the auras and the picks, with those of a tuning that waits for the next tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Defined {
    auras: BTreeSet<String>,
    picks: BTreeSet<String>,
}

impl Defined {
    pub(super) fn add(&mut self, setup: &Setup) {
        self.auras.extend(setup.auras.iter().map(|aura| aura.name.to_string()));
        self.picks.extend(setup.rules.picks.iter().map(|pick| pick.name.to_string()));
    }

    /// Whether a command would take this name of an actor for a pick.
    pub(super) fn is_pick(&self, name: &str) -> bool {
        name.strip_prefix('@').is_some_and(|pick| self.picks.contains(pick))
    }
}

fn check(what: &'static str, name: &str, known: &BTreeSet<String>) -> Result<(), GameError> {
    if known.contains(name) {
        return Ok(());
    }
    let help = did_you_mean(name, known.iter().map(String::as_str))
        .map_or_else(|| format!("add it under `{what}s`"), |near| format!("did you mean `{near}`?"));
    Err(GameError::Undefined { what, name: name.to_owned(), help })
}

/// Auras, orders and picks.
impl Game {
    /// Puts an aura of the config on the holder, or adds a stack. With no time, it lasts for its own `duration`.
    ///
    /// ```
    /// use aggro_recorder::game::Game;
    ///
    /// let config = r#"
    ///     actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Player", team = "party" }]
    ///     auras.misdirection = { duration = 4, redirect = 1 }"#;
    /// let (guard, hunter, tank) = (1, 2, 3);
    /// let mut game = Game::builder().config_text(config).start()?;
    /// for (id, kind) in [(guard, "Guard"), (hunter, "Player"), (tank, "Player")] {
    ///     game.spawn(id, kind, [0, 0, 0])?;
    /// }
    /// game.aura(hunter, tank, "misdirection", None)?;
    /// game.damage(hunter, guard, 500)?;
    /// game.advance(0)?;
    /// assert_eq!(game.threat(guard, tank), 500.0);
    /// # Ok::<(), aggro_recorder::game::GameError>(())
    /// ```
    pub fn aura(
        &mut self,
        caster: u64,
        holder: u64,
        aura: &str,
        seconds: Option<f64>,
    ) -> Result<(), GameError> {
        let (aura, duration) = (self.aura_name(aura)?, seconds.map(input::duration).transpose()?);
        self.act_or_hold(caster, Action::Aura { aura, duration }, Some(holder))
    }

    /// Takes an aura off the holder, whoever cast it. For one that just ends, the holder can be the source.
    pub fn dispel(&mut self, source: u64, holder: u64, aura: &str) -> Result<(), GameError> {
        let aura = self.aura_name(aura)?;
        self.act_or_hold(source, Action::Dispel { aura }, Some(holder))
    }

    /// The most stacks of an aura that the actor holds as of the last tick; 0 if it has none.
    pub fn stacks(&self, holder: u64, aura: &str) -> u32 {
        let held = self.actor(holder).into_iter().flat_map(aggro_core::Actor::auras);
        held.filter(|held| held.aura.name == aura).map(|held| held.stacks).max().unwrap_or(0)
    }

    /// Has the owner attack `target` whatever anyone's threat, as for a pet or a script. `None` ends the order.
    ///
    /// The order replaces any earlier one, beats a taunt, and adds no threat. With no time, it lasts until
    /// the target dies, leaves or is forgotten.
    pub fn order_attack(
        &mut self,
        owner: u64,
        target: impl Into<Option<u64>>,
        seconds: Option<f64>,
    ) -> Result<(), GameError> {
        let duration = seconds.map(input::duration).transpose()?;
        self.act_or_hold(owner, Action::OrderAttack { duration }, target.into())
    }

    /// Asks a pick of the config, for an ability that the game runs itself.
    ///
    /// The next tick answers with [`Picked`](super::CueKind::Picked) cues, and records the candidates.
    pub fn pick(&mut self, asker: u64, pick: &str) -> Result<(), GameError> {
        let pick = pick.strip_prefix('@').unwrap_or(pick);
        check("pick", pick, &self.state.defined.picks)?;
        let asker = self.state.roster.name(asker)?;
        self.state.inbox.send(Command::new(asker, Action::Pick).on(format!("@{pick}")));
        Ok(())
    }

    fn aura_name(&mut self, aura: &str) -> Result<Name, GameError> {
        check("aura", aura, &self.state.defined.auras)?;
        self.interner.name("an aura", aura)
    }

    /// What outlasts its moment waits for the next battle, as a stance that is taken before the pull does.
    fn act_or_hold(&mut self, source: u64, action: Action, target: Option<u64>) -> Result<(), GameError> {
        let command = self.command(source, action, target)?;
        self.state.inbox.ensure_room()?;
        self.state.inbox.send_or_hold(command);
        Ok(())
    }
}
