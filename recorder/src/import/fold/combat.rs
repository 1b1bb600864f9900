//! Damage, heals, threat and casts. None implies another: a hit brings no threat unless that is logged.

use aggro_core::event::{Logged, Refusal, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::world::Breakdown;
use aggro_core::{Action, ActorId, Event, Milli, Name, Seconds};

use super::Fold;
use crate::import::fields::{Fields, Read, shortened};
use crate::import::values::{FromField, LoggedThreat, Mention, Quantity, Share};

/// For this long, a missile or a poison may outlast its source.
const AFTERMATH: Seconds = Seconds::from_millis(20_000);

/// What damage and a heal have in common.
struct Blow {
    source: Option<ActorId>,
    target: ActorId,
    amount: i64,
    label: Option<Name>,
}

impl Fold {
    pub(super) fn damage(&mut self, fields: &Fields) -> Read<()> {
        let flinch = fields.get_if_ours("flinch").map(|flinch| self.span_of(flinch));
        let Blow { source, target, amount, label } = self.blow(fields, i64::saturating_sub)?;
        self.emit_detailed(
            Event::Damage { source, target, amount, flinch, label, hp: None },
            periodic(fields),
            fields,
        );
        Ok(())
    }

    pub(super) fn heal(&mut self, fields: &Fields) -> Read<()> {
        let Blow { source, target, amount, label } = self.blow(fields, i64::saturating_add)?;
        self.emit_detailed(Event::Heal { source, target, amount, label, hp: None }, periodic(fields), fields);
        Ok(())
    }

    /// Also sets the target's hit points: to the line's `hp`, or else by `change`, if they are known.
    fn blow(&mut self, fields: &Fields, change: fn(i64, i64) -> i64) -> Read<Blow> {
        let (target, Quantity(amount)) = (fields.need("target")?, fields.need("amount")?);
        let source = fields.need_or_null("source")?;
        let (label, logged_hp) = (fields.get_if_ours("label"), fields.get::<Milli>("hp")?);
        let (source, target) = (self.actor_if_any(source.as_ref())?, self.actor(&target)?);
        if let Some(source) = source.filter(|_| periodic(fields).is_none()) {
            self.doubt_death(source);
        }

        if amount.thousandths() % 1000 != 0 {
            fields.set_aside("amount");
        }
        let (amount, body) = (self.whole(amount), self.world.actor(target));
        let worked_out = body.hp().zip(body.max_hp()).filter(|_| !body.is_dead());
        let worked_out = worked_out.map(|(hp, full)| change(hp, amount).min(full));
        let hp = logged_hp.map(|hp| self.whole(hp)).or(worked_out).map(|hp| hp.max(0));
        if let Some(hp) = hp.filter(|&hp| Some(hp) != self.world.actor(target).hp()) {
            self.emit(Event::Hp { actor: target, hp });
        }
        Ok(Blow { source, target, amount, label })
    }

    /// One who acts long after its death has probably come back with no line to say so.
    fn doubt_death(&mut self, doer: ActorId) {
        let (doer, rate) = (self.world.actor(doer), self.world.rules().tick_rate);
        if doer.is_dead() && self.tick().since(doer.life_changed()) > rate.ticks_in(AFTERMATH) {
            let (name, died) = (doer.name().clone(), rate.time_of(doer.life_changed()));
            self.doubt(&"revive".into(), || {
                format!(
                    "`{}` deals damage or heals long after its death at {died}s, and still counts as dead; log a `spawn` or a `revive` when an actor comes back",
                    shortened(&name)
                )
            });
        }
    }

    /// The nearest whole hit points.
    pub(super) fn whole(&mut self, amount: Milli) -> i64 {
        self.rounded_amounts += u64::from((1..500).contains(&amount.thousandths()));
        (amount.thousandths() + 500).div_euclid(1000)
    }

    pub(super) fn threat(&mut self, fields: &Fields) -> Read<()> {
        let (owner, source) = (fields.need("owner")?, fields.need("source")?);
        let LoggedThreat { held, out_of_range } = fields.need("after")?;
        let reason = fields.get_if_ours("reason").unwrap_or(ThreatReason::Logged);
        let (owner, source) = (self.actor(&owner)?, self.actor(&source)?);
        if let Some(threat) = self.kept_threat(owner, source, reason, held) {
            self.emit(Event::Logged(Logged::Kept { owner, source, threat }));
        }

        let lacks_column = held > Milli::ZERO && !Breakdown::has_column(reason);
        let words = fields.own_words("reason").or_else(|| lacks_column.then(|| reason.as_str().into()));
        let details = [
            words.map(|words| Logged::Reason { owner, source, words }),
            out_of_range.clone().map(|value| Logged::OutOfRange { owner, source, value }),
        ];
        if out_of_range.is_some() {
            fields.set_aside("after");
        }
        // The ledger is worked out from the values that were logged, so that it balances.
        fields.discard(&["decayed", "before", "delta", "regular"]);
        let mut change = ThreatChange::new(owner, source, reason, ThreatOp::Set(held));
        change.label = fields.get_if_ours("label");
        self.emit_detailed(Event::Threat(change), details.into_iter().flatten(), fields);
        Ok(())
    }

    /// The threat that an entry had when it was taken to end, if a change to `after` shows that it did not.
    fn kept_threat(
        &self,
        owner: ActorId,
        source: ActorId,
        reason: ThreatReason,
        after: Milli,
    ) -> Option<Milli> {
        use ThreatReason::{Decay, Died, Left, Reset};
        let (table, source) = (self.world.table(self.world.actor(owner)), self.world.actor(source));
        // Decay needs something to take from, and so does a line with no reason about one who is gone.
        if reason != Decay && (reason != ThreatReason::Logged || source.is_active()) {
            return None;
        }
        let ending = &table.departures().iter().find(|departure| departure.source == *source.name())?.change;
        let had = -ending.delta;
        (matches!(ending.reason, Died | Left | Reset) && after > Milli::ZERO && after <= had).then_some(had)
    }

    pub(super) fn taunt(&mut self, fields: &Fields) -> Read<()> {
        let (logged, ignored) = (fields.get("duration")?, fields.get_if_ours("ignored"));
        let (source, target) = self.source_and_target(fields)?;
        let duration = logged.or_else(|| self.declared(target).threat.taunt_duration);
        let is_assumed = duration.is_none() || fields.get_if_ours("assumed") == Some(true);
        let until = self.end_of(duration.unwrap_or(self.world.rules().threat.taunt_duration));
        let detail = is_assumed.then_some(Logged::DurationAssumed { source, target });
        self.emit_detailed(Event::Taunt { source, target, until, ignored }, detail, fields);
        Ok(())
    }

    pub(super) fn control(&mut self, fields: &Fields) -> Read<()> {
        let span = self.span_of(fields.get("duration")?.unwrap_or(Seconds::ZERO));
        let (source, target) = self.source_and_target(fields)?;
        self.emit_line(Event::Control { source, target, span }, fields);
        Ok(())
    }

    pub(super) fn transfer(&mut self, fields: &Fields) -> Read<()> {
        let share = fields.get("share")?.map(|Share(share)| share);
        let (source, target) = self.source_and_target(fields)?;
        if let Some(duration) = fields.get_if_ours("duration").filter(|&duration| duration > Seconds::ZERO) {
            return self.redirect([source, target], share.unwrap_or(Milli::ONE), duration, fields);
        }
        let share = share.unwrap_or(Action::DEFAULT_SHARE);
        self.emit_line(Event::Transfer { source, target, share }, fields);
        Ok(())
    }

    fn source_and_target(&mut self, fields: &Fields) -> Read<(ActorId, ActorId)> {
        let (source, target) = (fields.need("source")?, fields.need("target")?);
        Ok((self.actor(&source)?, self.actor(&target)?))
    }

    pub(super) fn cast(&mut self, fields: &Fields) -> Read<()> {
        let end = |key| fields.get(key).map(|duration| self.end_of(duration.unwrap_or(Seconds::ZERO)));
        let (lands, ready) = (end("cast_time")?, end("cooldown")?);
        let target: Option<Mention> = fields.get("target")?;
        let (actor, skill) = self.caster_and_skill(fields)?;
        let target = self.actor_if_any(target.as_ref())?;
        self.emit_line(Event::Cast { actor, skill, target, lands, ready, leaf: None }, fields);
        Ok(())
    }

    pub(super) fn cast_ended(&mut self, fields: &Fields) -> Read<()> {
        let interrupted = fields.get("reason")?;
        let (actor, skill) = self.caster_and_skill(fields)?;
        self.emit_line(Event::CastEnded { actor, skill, interrupted }, fields);
        Ok(())
    }

    pub(super) fn cast_interrupted(&mut self, fields: &Fields) -> Read<()> {
        fields.need::<Refusal>("reason")?;
        self.cast_ended(fields)
    }

    pub(super) fn cast_failed(&mut self, fields: &Fields) -> Read<()> {
        let reason = fields.need("reason")?;
        let (actor, skill) = self.caster_and_skill(fields)?;
        self.emit_line(Event::CastFailed { actor, skill, reason }, fields);
        Ok(())
    }

    fn caster_and_skill(&mut self, fields: &Fields) -> Read<(ActorId, Name)> {
        let skill = fields.need("skill")?;
        Ok((self.actor(&fields.need("actor")?)?, skill))
    }
}

/// The field stays unread, so that the log and the export show it.
fn periodic(fields: &Fields) -> Option<Logged> {
    bool::from_field(fields.peek("periodic")?).ok()?.then_some(Logged::Periodic)
}
