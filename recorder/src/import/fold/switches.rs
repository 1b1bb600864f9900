//! Changes of target. A cause that the game leaves out is inferred from the lines and the rules that it did
//! log, or stays unknown.

use aggro_core::event::{Cause, Comparison, Logged, Switch, ThreatReason, Tip, Trigger};
use aggro_core::world::{Entry, Part};
use aggro_core::{Actor, ActorId, Declared, Event, Measure, Milli, Name, Seconds, Tick};

use super::Fold;
use crate::import::fields::{Fields, Read};
use crate::import::json::Json;
use crate::import::values::{FromField, Mention};

/// How long a game may take to act on a taunt or on its end, unless it declares that it thinks more slowly.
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
        let words = fields.own_words("cause");
        if cause.is_some() {
            switch.inferred = fields.get_if_ours("inferred").unwrap_or(false);
        } else if words.is_none() {
            let scene = Scene { fold: self, owner: self.world.actor(owner), rules: self.declared(owner) };
            switch.cause = if was_reset { Some(Cause::Reset) } else { scene.cause(from, to) };
            switch.inferred = switch.cause.is_some();
            if let (Some(Cause::Overtaken), Some(from), Some(to)) = (switch.cause, from, to) {
                (switch.comparison, switch.tip) = (scene.comparison(from, to), scene.tip(to));
            }
        }
        switch.comparison = fields.get_if_ours("compared").or(switch.comparison);
        switch.tip = self.logged_tip(fields).or(switch.tip);
        self.emit_detailed(Event::Switch(switch), words.map(|words| Logged::Cause { owner, words }), fields);
        Ok(())
    }

    /// Whether `target` has spawned or revived since `owner` chose it.
    fn is_new_life(&self, owner: ActorId, target: Option<ActorId>) -> bool {
        let chosen = self.world.actor(owner).last_switch().map(|last| last.tick);
        let target = target.map(|target| self.world.actor(target)).filter(|target| target.is_active());
        chosen.zip(target).is_some_and(|(chosen, target)| target.life_changed() > chosen)
    }

    fn logged_tip(&mut self, fields: &Fields) -> Option<Tip> {
        let LoggedTip { tick, actor, trigger, amount, label } = fields.get_if_ours("tipped_by")?;
        let Some(actor) = self.find(&actor) else {
            fields.set_aside("tipped_by");
            return None;
        };
        // Its tick is the switch's or the one before, on the clock that the line itself was written by.
        let was_earlier =
            fields.peek("tick").and_then(Json::as_u64).zip(tick).is_some_and(|(own, tip)| tip < own);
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
    rules: Declared,
}

impl Scene<'_> {
    /// The first cause for which the trace gives ground, in the order of the rules.
    fn cause(&self, from: Option<ActorId>, to: Option<ActorId>) -> Option<Cause> {
        let (world, now) = (&self.fold.world, self.fold.world.battle_tick());
        // An older taunt that outlasts the old target's is no new one.
        let is_newest = |taunt: &Part| {
            from.and_then(|from| self.taunt_by(from)).is_none_or(|old| old.since <= taunt.since)
        };
        // Of a taunt whose length is not known, only a prompt answer is taken for one.
        let holds = |taunt: &Part| {
            if world.is_assumed(self.owner, taunt) {
                self.is_prompt(world.tick().since(taunt.since))
            } else {
                now < taunt.until
            }
        };
        let has_taunted =
            |source| self.taunt_by(source).is_some_and(|taunt| holds(taunt) && is_newest(taunt));
        let is_fixated =
            |id| world.bonds(self.owner).any(|(holder, held)| held.aura.fixate && holder.id() == id);
        let old = match from {
            _ if to.is_none() && (!self.owner.is_active() || world.flow().is_over()) => {
                return Some(Cause::Reset);
            }
            _ if to.is_some_and(is_fixated) => return Some(Cause::Fixated),
            _ if to.is_some_and(has_taunted) => return Some(Cause::Taunted),
            None => return Some(Cause::Acquired),
            Some(from) => world.actor(from),
        };
        let has_changed_team = |actor: &Actor| actor.team() != actor.spec().team.as_ref();
        let table = world.table(self.owner);
        let departure = table.departures().iter().find(|departure| departure.source == *old.name());
        let left_by = departure.map(|departure| departure.change.reason);
        match () {
            () if old.is_dead() || left_by == Some(ThreatReason::Died) => Some(Cause::TargetDied),
            () if !old.is_present() || left_by == Some(ThreatReason::Left) => Some(Cause::TargetLeft),
            () if self.is_out_of_range(old) => Some(Cause::TargetOutOfRange),
            () if old.hidden_from(self.owner).is_some() => Some(Cause::TargetHidden),
            () if old.is_friendly_to(self.owner) && [old, self.owner].into_iter().any(has_changed_team) => {
                Some(Cause::TargetAllied)
            }
            () if old.is_suppressed() && to.is_some_and(|to| !world.actor(to).is_suppressed()) => {
                Some(Cause::TargetSuppressed)
            }
            () if self.taunt_just_ended(old.id()) => Some(Cause::TauntEnded),
            () if self
                .rules
                .selector
                .as_ref()
                .is_some_and(|selector| selector != Measure::Threat.as_str()) =>
            {
                None
            }
            () if left_by.is_some() => Some(Cause::ThreatGone),
            () => {
                let (held, challenger) = (table.entry(old.id())?, table.entry(to?)?);
                (self.decayed(challenger) > self.decayed(held)).then_some(Cause::Overtaken)
            }
        }
    }

    /// The latest taunt by `source`, unless the game's taunts only add threat.
    fn taunt_by(&self, source: ActorId) -> Option<&Part> {
        let forces = self.rules.taunt_forces != Some(false);
        self.fold.world.taunts(self.owner).find(|taunt| forces && taunt.source == source)
    }

    fn taunt_just_ended(&self, source: ActorId) -> bool {
        let (world, now) = (&self.fold.world, self.fold.world.battle_tick());
        let taunt = self.taunt_by(source).filter(|taunt| !world.is_assumed(self.owner, taunt));
        taunt.is_some_and(|taunt| taunt.until <= now && self.is_prompt(now.since(taunt.until)))
    }

    /// Whether the game may take so many ticks to act.
    fn is_prompt(&self, ticks: u32) -> bool {
        let reaction = REACTION.max(self.rules.think_interval.unwrap_or_default());
        ticks <= self.fold.world.rules().tick_rate.ticks_in(reaction)
    }

    fn is_out_of_range(&self, source: &Actor) -> bool {
        let range =
            self.rules.threat.reach.flatten().into_iter().chain(self.rules.threat.forget_distance).min();
        let places = self.owner.position().zip(source.position());
        range.zip(places).is_some_and(|(range, (here, there))| !here.is_within(range, there))
    }

    /// A logged threat is only as fresh as its line: the game may have decayed it since.
    fn decayed(&self, entry: Entry<'_>) -> Milli {
        let age =
            self.fold.world.rules().tick_rate.duration_of(self.fold.tick().since(entry.last_change().tick));
        let seconds = Milli::from_thousandths((age.nanos() / 1_000_000).cast_signed());
        entry.threat() - self.rules.threat.decay_per_second.unwrap_or_default().times(seconds)
    }

    /// The two threats as they were last logged. The mark has no more of a margin than was declared.
    fn comparison(&self, from: ActorId, to: ActorId) -> Option<Comparison> {
        let (world, threat) = (&self.fold.world, &self.rules.threat);
        let table = world.table(self.owner);
        let (held, challenger) = (table.entry(from)?.threat(), table.entry(to)?.threat());
        let places = self.owner.position().zip(world.actor(to).position());
        let is_far = threat
            .melee_range
            .zip(places)
            .is_some_and(|(range, (here, there))| !here.is_within(range, there));
        let ratio = threat.switch_ratio_far.flatten().filter(|_| is_far).or(threat.switch_ratio);
        let mark = held.times(ratio.unwrap_or(Milli::ONE)) + threat.switch_threshold.unwrap_or_default();
        Some(Comparison { measure: Measure::Threat, held, challenger, mark: mark.max(held) })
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
    fn from_field(value: Json<'_>) -> Read<Self> {
        let members = value.members();
        let (held, challenger) = (members.need("from")?, members.need("to")?);
        Ok(Self { measure: members.need("selector")?, held, challenger, mark: members.need("mark")? })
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
    fn from_field(value: Json<'_>) -> Read<Self> {
        let members = value.members();
        let trigger = match members.get("what").and_then(Json::as_str).as_deref() {
            Some("hide") => Trigger::Hid,
            Some("reveal") => Trigger::Revealed,
            Some("move") => Trigger::Moved,
            Some("hp") => Trigger::Hp,
            _ => Trigger::Threat(members.need("what")?),
        };
        let (actor, amount) = (members.need("actor")?, members.need("amount")?);
        Ok(LoggedTip {
            tick: members.get("tick").and_then(Json::as_u64),
            actor,
            trigger,
            amount,
            label: members.get("label").and_then(Json::as_str).map(|label| Name::from(&*label)),
        })
    }
}
