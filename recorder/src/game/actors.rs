//! The calls that report an actor's life, position and state.

use aggro_core::tree::Status;
use aggro_core::world::Blackboard;
use aggro_core::{Action, Actor, ActorSpec, Command, Targets, Value, World};

use super::input::{self, FULL_HP, SIGNED};
use super::roster::Topic;
use super::{Game, GameError, KeyValue};
use crate::source::did_you_mean;

/// What to spawn: a kind from the config's `actors`, and how this one differs from it.
/// The kind's name alone will do for one.
#[derive(Clone, Copy, Debug)]
pub struct Spawn<'a> {
    kind: &'a str,
    name: Option<&'a str>,
    team: Option<&'a str>,
    hp: Option<f64>,
}

impl<'a> Spawn<'a> {
    /// One of this kind.
    pub fn new(kind: &'a str) -> Self {
        Self { kind, name: None, team: None, hp: None }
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
        self.inbox.ensure_room()?;
        let mut spec = self.kind(spawn.kind)?.clone();
        spec.position = Some(position);
        spec.hp = spawn.hp.map(|hp| input::hit_points(hp, FULL_HP)).transpose()?.or(spec.hp);
        spec.team = self.interner.optional("a team", spawn.team)?.or(spec.team);
        let own_name = self.interner.optional("a name", spawn.name)?;
        spec.name = self.roster.free_name(id, own_name.unwrap_or(spec.name));

        match self.roster.remove(id) {
            Some(former) if former != spec.name => {
                self.inbox.send_or_hold(Command::new(former, Action::Despawn));
            }
            None if self.roster.len() >= World::MAX_ACTORS => return Err(GameError::TooManyActors),
            _ => {}
        }
        self.roster.add(id, spec.name.clone(), position)?;
        self.inbox.send_or_hold(Command::spawn(spec));
        Ok(())
    }

    fn kind(&self, kind: &str) -> Result<&ActorSpec, GameError> {
        self.kinds.get(kind).ok_or_else(|| {
            let mut known: Vec<_> = self.kinds.keys().map(String::as_str).collect();
            known.sort_unstable();
            let help = did_you_mean(kind, known)
                .map_or_else(|| "add it under `actors`".to_owned(), |near| format!("did you mean `{near}`?"));
            GameError::UnknownKind { kind: kind.to_owned(), help }
        })
    }

    /// The actor is gone for good, or back in its pool. Its id and its name are free again.
    pub fn despawn(&mut self, id: u64) -> Result<(), GameError> {
        self.inbox.ensure_room()?;
        let name = self.roster.remove(id).ok_or(GameError::UnknownActor(id))?;
        self.inbox.send_or_hold(Command::new(name, Action::Despawn));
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
            self.inbox.ensure_room()?;
            self.roster.mark_stale(id)?;
            self.report(id, Topic::Life, action, Targets::None)?;
        }
        Ok(())
    }

    /// The actor is here now. The next tick gets its latest position only.
    pub fn place(&mut self, id: u64, position: [impl Into<f64>; 3]) -> Result<(), GameError> {
        let position = input::position(position.map(Into::into))?;
        let member = self.roster.get_mut(id)?;
        if member.moved_to.unwrap_or(member.placed) != position && member.moved_to.replace(position).is_none()
        {
            self.roster.moved.push(id);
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

    /// The actor cannot be chosen by `owner`, or with `None` by anyone.
    pub fn hide(&mut self, id: u64, owner: impl Into<Option<u64>>) -> Result<(), GameError> {
        self.change_hiding(id, owner.into(), Action::Hide)
    }

    /// Undoes the [`hide`](Self::hide) of the same form.
    pub fn reveal(&mut self, id: u64, owner: impl Into<Option<u64>>) -> Result<(), GameError> {
        self.change_hiding(id, owner.into(), Action::Reveal)
    }

    fn change_hiding(&mut self, id: u64, owner: Option<u64>, action: Action) -> Result<(), GameError> {
        let member = owner.map(|owner| self.roster.get(owner)).transpose()?;
        let topic = Topic::Hiding(member.map(|member| member.life_changed));
        let targets = member.map_or(Targets::None, |member| Targets::One(member.name.clone()));
        let is_hidden = |actor: &Actor| match owner {
            None => Some(actor.hidden_since().is_some()),
            // Hiding from everyone masks whether it also hides from this owner.
            Some(_) if actor.hidden_since().is_some() => None,
            Some(owner) => Some(actor.hidden_from(self.roster.current(owner, self.world())?).is_some()),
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
        if self.inbox.is_holding() {
            return self.roster.get(id).map(drop);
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
        Ok(match self.roster.get(id)?.pending.reports.iter().find(|(earlier, _)| earlier == topic) {
            Some((_, last_report)) => last_report != action,
            None => !self.roster.current(id, self.world()).is_some_and(is_already),
        })
    }

    fn report(&mut self, id: u64, topic: Topic, action: Action, targets: Targets) -> Result<(), GameError> {
        self.inbox.ensure_room()?;
        let reports = &mut self.roster.pending(id)?.reports;
        reports.retain(|(earlier, _)| *earlier != topic);
        reports.push((topic.clone(), action.clone()));
        let mut command = Command::new(self.roster.name(id)?, action);
        command.targets = targets;
        match topic {
            Topic::Hp | Topic::Screen | Topic::Key(_) => self.inbox.send_or_hold_value(topic, command),
            _ => self.inbox.send_or_hold(command),
        }
        Ok(())
    }
}
