//! Changes of target. A cause that the game leaves out is inferred from what it did log, or stays unknown.

use aggro_core::event::{Cause, Comparison, Switch, ThreatReason, Tip, Trigger};
use aggro_core::world::{Entry, Part};
use aggro_core::{Actor, ActorId, Event, Measure, Milli, Name, Seconds, Tick};
use serde_json::Value;

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::values::{FromField, Mention, member};

/// How long a game may take to act on the end of a taunt.
const REACTION: Seconds = Seconds::from_millis(1000);

impl Fold {
    pub(super) fn switch(&mut self, fields: &Fields) -> Read<()> {
        let (owner, to) = (fields.need("owner")?, fields.need_or_null("to")?);
        let (from, cause) = (fields.get("from")?, fields.get_if_ours("cause"));
        let (owner, to) = (self.actor(&owner)?, self.actor_if_any(to.as_ref())?);
        let (from, current) = (self.actor_if_any(from.as_ref())?, self.world.actor(owner).target());
        let was_reset = self.reset.remove(&owner);
        // Before its first switch, an owner's target is only known from that switch's `from`.
        let is_first = self.world.actor(owner).last_switch().is_none();
        let starts_afresh = was_reset || self.is_new_life(owner, current);
        let from = if is_first {
            from.filter(|_| from != to)
        } else {
            current.filter(|_| !(starts_afresh && current == to))
        };
        if from == to {
            // Some games log their target on every frame. That is no switch.
            self.keep_whole("switch".into(), fields);
            return Ok(());
        }

        let mut switch = Switch { owner, from, to, cause, inferred: false, comparison: None, tip: None };
        if cause.is_some() {
            switch.inferred = fields.get_if_ours("inferred").unwrap_or(false);
        } else {
            let scene = Scene { fold: self, owner: self.world.actor(owner) };
            switch.cause = if was_reset { Some(Cause::Reset) } else { scene.cause(from, to) };
            switch.inferred = switch.cause.is_some();
            if let (Some(Cause::Overtaken), Some(from), Some(to)) = (switch.cause, from, to) {
                (switch.comparison, switch.tip) = (scene.comparison(from, to), scene.tip(to));
            }
        }
        switch.comparison = fields.get_if_ours("compared").or(switch.comparison);
        switch.tip = self.logged_tip(fields).or(switch.tip);
        self.emit_line(Event::Switch(switch), fields);
        Ok(())
    }

    /// Whether `target` has spawned or revived since `owner` chose it.
    fn is_new_life(&self, owner: ActorId, target: Option<ActorId>) -> bool {
        let chosen = self.world.actor(owner).last_switch().map(|last| last.tick);
        let target = target.map(|target| self.world.actor(target)).filter(|target| target.is_active());
        chosen.zip(target).is_some_and(|(chosen, target)| target.life_changed() > chosen)
    }

    fn logged_tip(&self, fields: &Fields) -> Option<Tip> {
        let LoggedTip { tick, actor, trigger, amount, label } = fields.get_if_ours("tipped_by")?;
        let Some(actor) = self.find(&actor) else {
            fields.set_aside("tipped_by");
            return None;
        };
        // Its tick is the switch's or the one before, on the clock that the line itself was written by.
        let was_earlier =
            fields.peek("tick").and_then(Value::as_u64).zip(tick).is_some_and(|(own, tip)| tip < own);
        Some(Tip {
            tick: Tick(self.tick().0.saturating_sub(was_earlier.into())),
            actor,
            trigger,
            amount,
            label,
        })
    }
}

/// An owner as it switches.
struct Scene<'a> {
    fold: &'a Fold,
    owner: &'a Actor,
}

impl Scene<'_> {
    /// The first cause for which the trace gives ground, in the order of the rules.
    fn cause(&self, from: Option<ActorId>, to: Option<ActorId>) -> Option<Cause> {
        let (world, now) = (&self.fold.world, self.fold.world.battle_tick());
        // An older taunt that outlasts the old target's is no new one.
        let is_newest = |taunt: &Part| {
            from.and_then(|from| self.taunt_by(from)).is_none_or(|old| old.since <= taunt.since)
        };
        let has_taunted =
            |source| self.taunt_by(source).is_some_and(|taunt| now < taunt.until && is_newest(taunt));
        let old = match from {
            _ if to.is_none() && (!self.owner.is_active() || world.flow().is_over()) => {
                return Some(Cause::Reset);
            }
            _ if to.is_some_and(has_taunted) => return Some(Cause::Taunted),
            None => return Some(Cause::Acquired),
            Some(from) => world.actor(from),
        };
        let table = world.table(self.owner);
        let departure = table.departures().iter().find(|departure| departure.source == *old.name());
        let left_by = departure.map(|departure| departure.change.reason);
        match () {
            () if old.is_dead() || left_by == Some(ThreatReason::Died) => Some(Cause::TargetDied),
            () if !old.is_present() || left_by == Some(ThreatReason::Left) => Some(Cause::TargetLeft),
            () if self.is_out_of_range(old) => Some(Cause::TargetOutOfRange),
            () if old.hidden_from(self.owner).is_some() => Some(Cause::TargetHidden),
            () if self.taunt_just_ended(old.id()) => Some(Cause::TauntEnded),
            () if left_by.is_some() => Some(Cause::ThreatGone),
            () => {
                let (held, challenger) = (table.entry(old.id())?, table.entry(to?)?);
                (self.decayed(challenger) > self.decayed(held)).then_some(Cause::Overtaken)
            }
        }
    }

    fn taunt_by(&self, source: ActorId) -> Option<&Part> {
        self.fold.world.taunts(self.owner).find(|taunt| taunt.source == source)
    }

    fn taunt_just_ended(&self, source: ActorId) -> bool {
        let (now, rate) = (self.fold.world.battle_tick(), self.fold.world.rules().tick_rate);
        self.taunt_by(source)
            .is_some_and(|taunt| taunt.until <= now && now.since(taunt.until) <= rate.ticks_in(REACTION))
    }

    fn is_out_of_range(&self, source: &Actor) -> bool {
        let settings = self.owner.settings();
        let range = settings.reach.unwrap_or(Milli::MAX).min(settings.forget_distance);
        self.owner
            .position()
            .zip(source.position())
            .is_some_and(|(here, there)| !here.is_within(range, there))
    }

    /// A logged threat is only as fresh as its line: the game may have decayed it since.
    fn decayed(&self, entry: Entry<'_>) -> Milli {
        let age =
            self.fold.world.rules().tick_rate.duration_of(self.fold.tick().since(entry.last_change().tick));
        let seconds = Milli::from_thousandths((age.nanos() / 1_000_000).cast_signed());
        entry.threat() - self.owner.settings().decay_per_second.times(seconds)
    }

    /// The two threats as they were last logged.
    fn comparison(&self, from: ActorId, to: ActorId) -> Option<Comparison> {
        let contenders = self.fold.world.contenders(self.owner);
        let find = |id| contenders.iter().find(|contender| contender.source.id() == id);
        let (held, challenger) = (find(from)?, find(to)?);
        let measure = Measure::of(self.owner.spec()).filter(|&measure| measure == Measure::Threat)?;
        Some(Comparison { measure, held: held.score, challenger: challenger.score, mark: challenger.mark? })
    }

    fn tip(&self, to: ActorId) -> Option<Tip> {
        let change = self.fold.world.table(self.owner).entry(to)?.last_change();
        (change.tick == self.fold.tick() && change.delta > Milli::ZERO).then(|| Tip {
            tick: change.tick,
            actor: to,
            trigger: Trigger::Threat(change.reason),
            amount: change.delta,
            label: change.label.clone(),
        })
    }
}

impl FromField for Comparison {
    fn from_field(value: &Value) -> Read<Self> {
        let (held, challenger) = (member(value, "from")?, member(value, "to")?);
        Ok(Self { measure: member(value, "selector")?, held, challenger, mark: member(value, "mark")? })
    }
}

/// The `tipped_by` of aggro's export.
struct LoggedTip {
    tick: Option<u64>,
    actor: Mention,
    trigger: Trigger,
    amount: Milli,
    label: Option<Name>,
}

impl FromField for LoggedTip {
    fn from_field(value: &Value) -> Read<Self> {
        let trigger = match value["what"].as_str() {
            Some("hide") => Trigger::Hid,
            Some("reveal") => Trigger::Revealed,
            Some("move") => Trigger::Moved,
            Some("hp") => Trigger::Hp,
            _ => Trigger::Threat(member(value, "what")?),
        };
        let (actor, amount) = (member(value, "actor")?, member(value, "amount")?);
        Ok(LoggedTip {
            tick: value["tick"].as_u64(),
            actor,
            trigger,
            amount,
            label: value["label"].as_str().map(Name::from),
        })
    }
}
