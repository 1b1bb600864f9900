//! The calls that report an actor's life, position and state.

use aggro_core::tree::Status;
use aggro_core::world::Blackboard;
use aggro_core::{Action, Actor, ActorSpec, Command, Targets, Value, World};

use super::input::{self, FULL_HP, SIGNED};
use super::roster::{Origin, Topic};
use super::{Game, GameError, KeyValue};
use crate::source::did_you_mean;

/// Describes an actor to spawn: a kind from the config's `actors`, and how this actor differs from it. A
/// kind's name converts to one.
#[derive(Clone, Copy, Debug)]
pub struct Spawn<'a> {
    kind: &'a str,
    name: Option<&'a str>,
    team: Option<&'a str>,
    hp: Option<f64>,
    master: Option<u64>,
}

impl<'a> Spawn<'a> {
    /// One of this kind.
    pub fn new(kind: &'a str) -> Self {
        Self { kind, name: None, team: None, hp: None, master: None }
    }

    /// What to call it, in place of its kind's name.
    #[must_use]
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Its team.
    #[must_use]
    pub fn team(self, team: &'a str) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The actor whose pet or totem it is. An enemy that it gains threat on then also lists that actor.
    #[must_use]
    pub fn master(self, id: u64) -> Self {
        Self { master: Some(id), ..self }
    }

    /// Its full hit points.
    #[must_use]
    pub fn hp(self, hp: impl Into<f64>) -> Self {
        Self { hp: Some(hp.into()), ..self }
    }
}

impl<'a> From<&'a str> for Spawn<'a> {
    fn from(kind: &'a str) -> Self {
        Self::new(kind)
    }
}

/// An actor's own life and state. Each of these fails for an id that is not spawned.
impl Game {
    /// Brings in an actor, whose home is `position`. An id that is in use begins a new life.
    ///
    /// If another actor has its name, it is called `Name#id`.
    pub fn spawn<'a>(
        &mut self,
        id: u64,
        spawn: impl Into<Spawn<'a>>,
        position: [impl Into<f64>; 3],
    ) -> Result<(), GameError> {
        let (spawn, position) = (spawn.into(), input::position(position.map(Into::into))?);
        self.state.inbox.ensure_room()?;
        let team = self.interner.optional("a team", spawn.team)?;
        let own_name = self.interner.optional("a name", spawn.name)?;
        let hp = spawn.hp.map(|hp| input::hit_points(hp, FULL_HP)).transpose()?;
        if spawn.master == Some(id) {
            return Err(GameError::OwnMaster(id));
        }
        let master = spawn.master.map(|master| self.state.roster.name(master)).transpose()?;
        let kind = self.kind(spawn.kind)?;
        let origin = Origin { kind: kind.name.clone(), home: position, team, hp, master };
        let name = self.state.roster.free_name(id, own_name.unwrap_or_else(|| kind.name.clone()), |name| {
            self.state.defined.is_pick(name)
        });
        let spec = origin.spec(&name, kind);

        match self.state.roster.remove(id) {
            Some(former) if former != spec.name => {
                self.state.inbox.send_or_hold(Command::new(former, Action::Despawn));
            }
            None if self.state.roster.len() >= World::MAX_ACTORS => return Err(GameError::TooManyActors),
            _ => {}
        }
        self.state.roster.add(id, name, origin)?;
        self.state.inbox.send_or_hold(Command::spawn(spec));
        Ok(())
    }

    fn kind(&self, kind: &str) -> Result<&ActorSpec, GameError> {
        self.state.kinds.get(kind).ok_or_else(|| {
            let help = did_you_mean(kind, self.state.kinds.keys().map(String::as_str))
                .map_or_else(|| "add it under `actors`".to_owned(), |near| format!("did you mean `{near}`?"));
            GameError::UnknownKind { kind: kind.to_owned(), help }
        })
    }

    /// The actor is gone for good, or back in its pool. Its id and its name are free again.
    pub fn despawn(&mut self, id: u64) -> Result<(), GameError> {
        self.state.inbox.ensure_room()?;
        let name = self.state.roster.remove(id).ok_or(GameError::UnknownActor(id))?;
        self.state.inbox.send_or_hold(Command::new(name, Action::Despawn));
        Ok(())
    }

    /// The actor died. Damage alone kills nobody.
    pub fn kill(&mut self, id: u64) -> Result<(), GameError> {
        self.change_life(id, Action::Kill, Actor::is_dead)
    }

    /// The dead actor lives again, with full hit points and no threat.
    pub fn revive(&mut self, id: u64) -> Result<(), GameError> {
        self.change_life(id, Action::Revive, |actor| !actor.is_dead())
    }

    /// The actor left the fight, and may [`join`](Self::join) it again.
    pub fn leave(&mut self, id: u64) -> Result<(), GameError> {
        self.change_life(id, Action::Leave, |actor| !actor.is_present())
    }

    /// The actor is back in the fight.
    pub fn join(&mut self, id: u64) -> Result<(), GameError> {
        self.change_life(id, Action::Join, Actor::is_present)
    }

    fn change_life(
        &mut self,
        id: u64,
        action: Action,
        is_already: impl Fn(&Actor) -> bool,
    ) -> Result<(), GameError> {
        if self.is_change(id, &Topic::Life, &action, is_already)? {
            self.state.inbox.ensure_room()?;
            self.state.roster.mark_stale(id)?;
            self.report(id, Topic::Life, action, Targets::None)?;
        }
        Ok(())
    }

    /// The actor is here now. The next tick gets its latest position only.
    pub fn place(&mut self, id: u64, position: [impl Into<f64>; 3]) -> Result<(), GameError> {
        let position = input::position(position.map(Into::into))?;
        let member = self.state.roster.get_mut(id)?;
        if member.moved_to.unwrap_or(member.placed) != position && member.moved_to.replace(position).is_none()
        {
            self.state.roster.moved.push(id);
        }
        Ok(())
    }

    /// The actor has these hit points, rounded up. 0 or less kills it.
    pub fn set_hp(&mut self, id: u64, hp: impl Into<f64>) -> Result<(), GameError> {
        match input::hit_points(hp.into(), SIGNED)? {
            ..=0 => self.kill(id),
            hp => self.report_change(id, Topic::Hp, Action::SetHp(hp), |actor| actor.hp() == Some(hp)),
        }
    }

    /// The actor has these full hit points, rounded up, until it spawns again. `HpBelow` is a share of them.
    ///
    /// Until this is called they are those of its spawn, and [`set_hp`](Self::set_hp) above them raises them.
    pub fn set_max_hp(&mut self, id: u64, hp: impl Into<f64>) -> Result<(), GameError> {
        let hp = input::hit_points(hp.into(), FULL_HP)?;
        let is_already = |actor: &Actor| actor.has_stated_max_hp() && actor.max_hp() == Some(hp);
        self.report_change(id, Topic::MaxHp, Action::SetMaxHp(hp), is_already)
    }

    /// The actor cannot be chosen by `owner`, or with `None` by anyone.
    pub fn hide(&mut self, id: u64, owner: impl Into<Option<u64>>) -> Result<(), GameError> {
        self.change_hiding(id, owner.into(), Action::Hide)
    }

    /// Undoes the [`hide`](Self::hide) of the same form.
    pub fn reveal(&mut self, id: u64, owner: impl Into<Option<u64>>) -> Result<(), GameError> {
        self.change_hiding(id, owner.into(), Action::Reveal)
    }

    fn change_hiding(&mut self, id: u64, owner: Option<u64>, action: Action) -> Result<(), GameError> {
        let member = owner.map(|owner| self.state.roster.get(owner)).transpose()?;
        let topic = Topic::Hiding(member.map(|member| member.life_changed));
        let targets = member.map_or(Targets::None, |member| Targets::One(member.name.clone()));
        let is_hidden = |actor: &Actor| match owner {
            None => Some(actor.hidden_since().is_some()),
            // Hiding from everyone masks whether it also hides from this owner.
            Some(_) if actor.hidden_since().is_some() => None,
            Some(owner) => Some(actor.hidden_from(self.state.roster.current(owner, self.world())?).is_some()),
        };
        if self.is_change(id, &topic, &action, |actor| is_hidden(actor) == Some(action == Action::Hide))? {
            self.report(id, topic, action, targets)?;
        }
        Ok(())
    }

    /// The actor is out of view, so its tree ticks at the far rate.
    pub fn off_screen(&mut self, id: u64) -> Result<(), GameError> {
        self.report_change(id, Topic::Screen, Action::OffScreen, Actor::is_off_screen)
    }

    /// The actor is in view again.
    pub fn on_screen(&mut self, id: u64) -> Result<(), GameError> {
        self.report_change(id, Topic::Screen, Action::OnScreen, |actor| !actor.is_off_screen())
    }

    /// Writes on the actor's blackboard. A condition of the game's own succeeds while the key of
    /// its name is true.
    pub fn set<'a>(&mut self, id: u64, key: &str, value: impl Into<KeyValue<'a>>) -> Result<(), GameError> {
        let value = self.interner.value(value.into())?;
        self.change_key(id, key, Some(&value))
    }

    /// Removes a key from the actor's blackboard.
    pub fn unset(&mut self, id: u64, key: &str) -> Result<(), GameError> {
        self.change_key(id, key, None)
    }

    fn change_key(&mut self, id: u64, key: &str, value: Option<&Value>) -> Result<(), GameError> {
        if Blackboard::BUILT_IN.contains(&key) {
            return Err(GameError::ReservedKey(key.to_owned()));
        }
        let key = self.interner.name("a key", key)?;
        let action = Action::Set { key: key.clone(), value: value.cloned() };
        self.report_change(id, Topic::Key(key.clone()), action, |actor| {
            actor.keys().iter().find(|(name, _)| *name == key).map(|(_, held)| held) == value
        })
    }

    /// Says how an action of the game's own has gone. Until then its leaf is running.
    pub fn answer(&mut self, id: u64, leaf: &str, status: Status) -> Result<(), GameError> {
        let leaf = self.interner.name("a leaf", leaf)?;
        let action = Action::Answer { leaf: leaf.clone(), status };
        // There is no leaf to answer in a fight that is over.
        if self.state.inbox.is_holding() {
            return self.state.roster.get(id).map(drop);
        }
        self.report_change(id, Topic::Answer(leaf), action, |_| status == Status::Running)
    }

    fn report_change(
        &mut self,
        id: u64,
        topic: Topic,
        action: Action,
        is_already: impl Fn(&Actor) -> bool,
    ) -> Result<(), GameError> {
        if self.is_change(id, &topic, &action, is_already)? {
            self.report(id, topic, action, Targets::None)?;
        }
        Ok(())
    }

    /// Whether `action` differs from the last report on `topic`, or with none from the world.
    fn is_change(
        &self,
        id: u64,
        topic: &Topic,
        action: &Action,
        is_already: impl Fn(&Actor) -> bool,
    ) -> Result<bool, GameError> {
        Ok(match self.state.roster.get(id)?.pending.reports.iter().find(|(earlier, _)| earlier == topic) {
            Some((_, last_report)) => last_report != action,
            None => !self.state.roster.current(id, self.world()).is_some_and(is_already),
        })
    }

    fn report(&mut self, id: u64, topic: Topic, action: Action, targets: Targets) -> Result<(), GameError> {
        self.state.inbox.ensure_room()?;
        let reports = &mut self.state.roster.pending(id)?.reports;
        reports.retain(|(earlier, _)| *earlier != topic);
        reports.push((topic.clone(), action.clone()));
        let mut command = Command::new(self.state.roster.name(id)?, action);
        command.targets = targets;
        match topic {
            Topic::Hp | Topic::MaxHp | Topic::Screen | Topic::Key(_) => {
                self.state.inbox.send_or_hold_value(topic, command);
            }
            _ => self.state.inbox.send_or_hold(command),
        }
        Ok(())
    }
}
