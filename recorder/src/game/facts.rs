//! The calls that report what actors did to each other, and the fight's phase.

use aggro_core::{Action, Amount, Command, Flow, Milli, Targets};

use super::input::{self, AMOUNT, SHARE, SIGNED};
use super::roster::HitSource;
use super::{Game, GameError, Hit};

/// What happens in the fight. A fact that cannot apply, such as a taunt by the dead, is no error:
/// it is recorded as rejected, with the reason.
impl Game {
    /// Damage was dealt. It brings threat and a flinch; hit points change only by
    /// [`set_hp`](Self::set_hp).
    ///
    /// A source that is not spawned counts as nobody, since an arrow can outlive its archer.
    pub fn damage<'a>(
        &mut self,
        source: impl Into<Option<u64>>,
        target: u64,
        hit: impl Into<Hit<'a>>,
    ) -> Result<(), GameError> {
        let source = source.into();
        self.hit(source, target, hit.into(), HitSource::Damage(source))
    }

    /// Hit points were really restored. That brings threat on every table that lists the target.
    ///
    /// A source that is not spawned counts as nobody.
    pub fn heal<'a>(
        &mut self,
        source: impl Into<Option<u64>>,
        target: u64,
        hit: impl Into<Hit<'a>>,
    ) -> Result<(), GameError> {
        let source = source.into();
        self.hit(source, target, hit.into(), HitSource::Heal(source))
    }

    fn hit(
        &mut self,
        source: Option<u64>,
        target: u64,
        hit: Hit<'_>,
        hit_source: HitSource,
    ) -> Result<(), GameError> {
        let exact = input::number("an amount", hit.amount, AMOUNT)?;
        let threat_factor = input::number("a threat factor", hit.threat_factor, AMOUNT)?;
        let label = self.interner.optional("a label", hit.label)?;
        let whole = self.state.roster.get_mut(target)?.whole_points(hit_source, exact);
        if whole == 0 && exact != Milli::ZERO {
            return Ok(());
        }
        let amount = Amount::exactly(whole);
        let mut command = Command::anonymous(match hit_source {
            HitSource::Damage(_) => Action::Damage { amount, threat_factor, label },
            HitSource::Heal(_) => Action::Heal { amount, threat_factor, label },
        });
        command.actor = source.and_then(|id| self.name(id)).cloned();
        command.targets = Targets::One(self.state.roster.name(target)?);
        self.state.inbox.send(command);
        Ok(())
    }

    /// A stun or the like landed, and holds the target for so long.
    pub fn control(&mut self, source: u64, target: u64, seconds: impl Into<f64>) -> Result<(), GameError> {
        self.act(source, Action::Control { duration: input::duration(seconds.into())? }, target)
    }

    /// A taunt landed. With no time, it lasts for the target's `taunt_duration`.
    pub fn taunt(&mut self, source: u64, target: u64, seconds: Option<f64>) -> Result<(), GameError> {
        self.act(source, Action::Taunt { duration: seconds.map(input::duration).transpose()? }, target)
    }

    /// Moves a share, from 0 to 1, of the source's threat to an ally, on every table.
    pub fn transfer(&mut self, source: u64, ally: u64, share: impl Into<f64>) -> Result<(), GameError> {
        self.act(source, Action::Transfer { share: input::number("a share", share.into(), SHARE)? }, ally)
    }

    /// Changes the source's threat on the owner's table, for good or for so many seconds.
    /// The amount may be negative, and no factor applies.
    pub fn add_threat(
        &mut self,
        source: u64,
        owner: u64,
        amount: impl Into<f64>,
        seconds: Option<f64>,
    ) -> Result<(), GameError> {
        let amount = input::number("threat", amount.into(), SIGNED)?;
        self.act(
            source,
            Action::Threat { amount, duration: seconds.map(input::duration).transpose()? },
            owner,
        )
    }

    /// Multiplies the source's regular threat on the owner's table.
    pub fn scale_threat(&mut self, source: u64, owner: u64, factor: impl Into<f64>) -> Result<(), GameError> {
        let factor = input::number("a threat factor", factor.into(), AMOUNT)?;
        self.act(source, Action::ScaleThreat { factor }, owner)
    }

    /// Empties the owner's table.
    pub fn wipe(&mut self, owner: u64) -> Result<(), GameError> {
        self.act(owner, Action::Wipe, None)
    }

    /// The actor began a cast of the game's own, such as a player's, which lands after so many seconds.
    ///
    /// Trees see it with `IsCasting`, and the recording shows it. It needs no skill in the config, and
    /// gives no cues. Report what comes of it as usual.
    pub fn begin_cast(
        &mut self,
        caster: u64,
        skill: &str,
        target: impl Into<Option<u64>>,
        seconds: impl Into<f64>,
    ) -> Result<(), GameError> {
        let (skill, duration) = (self.interner.name("a skill", skill)?, input::duration(seconds.into())?);
        self.act(caster, Action::BeginCast { skill, duration }, target)
    }

    /// The actor's cast was interrupted, whether the game or its tree began it.
    pub fn stop_cast(&mut self, caster: u64) -> Result<(), GameError> {
        self.act(caster, Action::StopCast, None)
    }

    /// The actor's skill is ready again, or with `None` all of its skills are.
    pub fn reset_cooldown(&mut self, id: u64, skill: Option<&str>) -> Result<(), GameError> {
        let skill = self.interner.optional("a skill", skill)?;
        self.act(id, Action::ResetCooldown(skill), None)
    }

    fn act(&mut self, source: u64, action: Action, target: impl Into<Option<u64>>) -> Result<(), GameError> {
        let command = self.command(source, action, target.into())?;
        self.state.inbox.send(command);
        Ok(())
    }

    pub(super) fn command(
        &self,
        source: u64,
        action: Action,
        target: Option<u64>,
    ) -> Result<Command, GameError> {
        let mut command = Command::new(self.state.roster.name(source)?, action);
        command.targets =
            target.map(|id| self.state.roster.name(id)).transpose()?.map_or(Targets::None, Targets::One);
        Ok(command)
    }

    /// Pauses, resumes or ends the fight.
    ///
    /// What is said of an actor's own life and state while the fight is over waits for the next battle.
    pub fn set_flow(&mut self, flow: Flow) {
        let former = self.state.inbox.flow();
        if flow != former {
            self.state.inbox.change_flow(flow);
        }
        if flow.is_over() && !former.is_over() {
            self.state.roster.mark_all_stale();
        }
    }

    /// Puts a note on the timeline.
    pub fn mark(&mut self, label: &str) -> Result<(), GameError> {
        self.state.inbox.send(Command::anonymous(Action::Mark(self.interner.text("a label", label)?)));
        Ok(())
    }
}
