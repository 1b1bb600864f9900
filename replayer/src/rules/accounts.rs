//! Each logged threat, set beside what its source did since the line before.
//!
//! A pair of an owner and a source has an **account**. At the end of a tick, an account that was
//! touched gives a **reading**. Rules are learned from readings, and faults are found in them.

use aggro_core::event::{LifeChange, Logged, ThreatChange, ThreatOp, ThreatReason};
use aggro_core::{ActorId, BattleTick, Event, Milli, Name, Tick, World};
use rustc_hash::FxHashMap;

use crate::diagnose::follow::Details;

/// A deed may be logged this many seconds after the threat that it earned.
const FRAME: f64 = 0.04;

/// A deed whose threat is a factor times its amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Deed {
    Damage,
    Heal,
}

/// What a source has done to earn threat on one table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deeds {
    pub(crate) count: u32,
    pub(crate) damage: f64,
    pub(crate) healing: f64,
    /// The healing, if each heal is shared among the tables that it reaches.
    pub(crate) shared_healing: f64,
    /// Their label, if they all have the same.
    pub(crate) label: Option<Name>,
    /// Who should get some of their threat instead, and what share.
    pub(crate) redirect: Option<(ActorId, f64)>,
    /// Whether something else happened too, whose threat cannot be worked out.
    pub(crate) is_unclear: bool,
    /// When the first of them was done.
    began: Option<BattleTick>,
}

impl Deeds {
    fn unclear() -> Self {
        Self { is_unclear: true, ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0 && !self.is_unclear
    }

    /// Their kind, if they are all of one.
    pub(crate) fn kind(&self) -> Option<Deed> {
        match (self.damage > 0.0, self.healing > 0.0) {
            (true, false) => Some(Deed::Damage),
            (false, true) => Some(Deed::Heal),
            _ => None,
        }
    }

    fn add(&mut self, more: Self) {
        if self.count == 0 {
            (self.label, self.redirect) = (more.label, more.redirect);
        } else if more.count > 0 {
            self.label = self.label.take().filter(|label| Some(label) == more.label.as_ref());
            self.is_unclear |= self.redirect != more.redirect;
        }
        self.count = self.count.saturating_add(more.count);
        self.damage += more.damage;
        self.healing += more.healing;
        self.shared_healing += more.shared_healing;
        self.is_unclear |= more.is_unclear;
        self.began = self.began.or(more.began);
    }
}

/// Threat that a death or a reset should have ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ended {
    pub(crate) threat: f64,
    pub(crate) tick: Tick,
    /// Whether the source died. If not, the owner died or was reset.
    pub(crate) by_death: bool,
}

/// What one tick shows of one account.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) source: ActorId,
    pub(crate) before: f64,
    /// The threat at the end of the tick. It is `None` if the source did a deed, and no line followed.
    pub(crate) after: Option<f64>,
    /// The seconds for which decay has run between the two.
    pub(crate) elapsed: f64,
    pub(crate) deeds: Deeds,
    /// How many of the tick's lines were gains, and the size of the last of them.
    pub(crate) gains: (u32, f64),
    /// What the entry had in an earlier life, if this is its first threat since.
    pub(crate) ended: Option<Ended>,
}

impl Reading {
    /// What the entry gained before decay at this rate.
    pub(crate) fn gain(&self, decay: f64) -> f64 {
        self.after.map_or(0.0, |after| after - self.before + decay * self.elapsed)
    }
}

#[derive(Clone, Debug, Default)]
struct Account {
    /// The last threat that was logged, and when.
    line: Option<(Milli, BattleTick)>,
    /// The deeds that no line has followed yet.
    pending: Deeds,
    /// Whether any of its threat is known to come from deeds, and not from sight or a script.
    is_earned: bool,
    ended: Option<Ended>,
    /// The reading of this tick.
    open: Option<Reading>,
    /// When the last line was, if it was a gain whose deed may be logged after it.
    awaits_deed: Option<BattleTick>,
}

/// The accounts of a trace. They stay empty for a fight that aggro ran, whose ledger always balances.
#[derive(Clone, Debug, Default)]
pub(crate) struct Accounts {
    by_owner: FxHashMap<ActorId, FxHashMap<ActorId, Account>>,
    /// The owner and the source of each account that has an open reading.
    touched: Vec<(ActorId, ActorId)>,
    /// When each actor last did something whose threat could be on any table.
    stirred: FxHashMap<ActorId, BattleTick>,
    /// When the trace last had a line that aggro cannot read, and that may have changed any threat.
    unread: Option<BattleTick>,
}

impl Accounts {
    /// `event` is about to happen to `world`.
    pub(crate) fn note(&mut self, event: &Event, details: Details<'_>, world: &World) {
        let now = world.battle_tick();
        let deed = |label: &Option<Name>| Deeds {
            count: 1,
            label: label.clone(),
            began: Some(now),
            // An AI is free to use a blow's own factor, or to ignore it.
            is_unclear: details.number("threat_factor").is_some(),
            ..Deeds::default()
        };
        // The event has whole hit points, and the game worked with the amount that it logged.
        let exact = |amount: i64| details.number("logged_amount").unwrap_or(amount as f64);
        match *event {
            Event::Threat(ref change) => self.change(change, details, world),
            Event::Damage { source: Some(source), target, amount, ref label, .. } => {
                let damage = exact(amount);
                if damage > 0.0 {
                    self.credit(world, target, source, Deeds { damage, ..deed(label) });
                }
            }
            Event::Heal { source: Some(source), target, amount, ref label, .. } => {
                let (tables, healing) = (world.listed_by(target), exact(amount));
                if healing > 0.0 {
                    let shared_healing = healing / tables.len().max(1) as f64;
                    let heal = Deeds { healing, shared_healing, ..deed(label) };
                    tables.iter().for_each(|&owner| self.credit(world, owner, source, heal.clone()));
                    self.stir(world, source, tables);
                }
            }
            Event::Control { source, target, .. } | Event::Taunt { source, target, .. } => {
                self.credit(world, target, source, Deeds::unclear());
            }
            Event::Transfer { source, target, .. } => {
                for &owner in world.listed_by(source) {
                    [source, target].into_iter().for_each(|id| self.add(owner, id, Deeds::unclear(), world));
                }
            }
            Event::Spawn { actor, ref spec }
                if world.actors().get(actor.index()).is_some_and(|former| *former.name() != spec.name) =>
            {
                self.by_owner.remove(&actor);
                self.by_owner.values_mut().for_each(|accounts| drop(accounts.remove(&actor)));
            }
            Event::Life { actor, change: LifeChange::Death | LifeChange::Despawn } => {
                if let Some(accounts) = self.by_owner.get_mut(&actor) {
                    accounts.retain(|_, account| account.line.is_some() || account.ended.is_some());
                }
            }
            // These kinds repeat what other lines say.
            Event::Foreign { kind: Some(ref kind), .. }
                if !["command", "reset", "switch", "path"].contains(&kind.as_str()) =>
            {
                self.unread = Some(now);
            }
            _ => {}
        }
    }

    /// Whether the logged threat of `source` still holds, but for decay.
    pub(crate) fn is_fresh(&self, owner: ActorId, source: ActorId) -> bool {
        self.pending(owner, source).is_none_or(Deeds::is_empty)
    }

    /// What `source` has done since its threat was last logged.
    pub(crate) fn pending(&self, owner: ActorId, source: ActorId) -> Option<&Deeds> {
        Some(&self.by_owner.get(&owner)?.get(&source)?.pending)
    }

    /// Has the logged threat of `source` count as unknown until its next line.
    pub(crate) fn doubt(&mut self, owner: ActorId, source: ActorId) {
        self.account(owner, source).pending.is_unclear = true;
    }

    /// Ends the tick, and gives the readings of each owner that has some.
    pub(crate) fn settle(&mut self) -> Vec<(ActorId, Vec<Reading>)> {
        self.touched.sort_unstable();
        let mut settled: Vec<(ActorId, Vec<Reading>)> = Vec::new();
        for (owner, source) in self.touched.drain(..) {
            let Some(account) = self.by_owner.get_mut(&owner).and_then(|accounts| accounts.get_mut(&source))
            else {
                continue;
            };
            let Some(mut reading) = account.open.take() else { continue };
            // A deed that came after the line may or may not be in it.
            reading.deeds.is_unclear |= reading.after.is_some() && !account.pending.is_empty();
            account.is_earned |= reading.after.is_some() && reading.deeds.count > 0;
            match settled.last_mut().filter(|(last, _)| *last == owner) {
                Some((_, readings)) => readings.push(reading),
                None => settled.push((owner, vec![reading])),
            }
        }
        settled
    }

    fn account(&mut self, owner: ActorId, source: ActorId) -> &mut Account {
        self.by_owner.entry(owner).or_default().entry(source).or_default()
    }

    /// The account, with a reading open.
    fn touch(&mut self, owner: ActorId, source: ActorId) -> &mut Account {
        let account = self.by_owner.entry(owner).or_default().entry(source).or_default();
        if account.open.is_none() {
            self.touched.push((owner, source));
            let before = account.line.map_or(0.0, |(threat, _)| threat.to_f64());
            let deeds = Deeds::default();
            account.open = Some(Reading {
                source,
                before,
                after: None,
                elapsed: 0.0,
                deeds,
                gains: (0, 0.0),
                ended: None,
            });
        }
        account
    }

    fn credit(&mut self, world: &World, owner: ActorId, source: ActorId, mut deeds: Deeds) {
        let redirects = world.bonds(world.actor(source)).filter(|(holder, held)| {
            held.aura.redirect > Milli::ZERO
                && holder.id() != owner
                && !holder.is_friendly_to(world.actor(owner))
        });
        for (holder, share) in redirects.map(|(holder, held)| (holder.id(), held.aura.redirect)) {
            self.add(owner, holder, Deeds::unclear(), world);
            let so_far = deeds.redirect.map_or(0.0, |(_, share)| share);
            deeds.redirect = Some((holder, (so_far + share.to_f64()).min(1.0)));
        }
        deeds.is_unclear |= world.actor(source).auras().iter().any(|held| !held.aura.is_bond());
        self.add(owner, source, deeds, world);
    }

    fn add(&mut self, owner: ActorId, source: ActorId, deeds: Deeds, world: &World) {
        let Account { pending, open: Some(open), awaits_deed, is_earned, .. } = self.touch(owner, source)
        else {
            return;
        };
        if awaits_deed
            .take()
            .is_some_and(|then| super::seconds(world, world.battle_tick().since(then)) <= FRAME)
        {
            *is_earned = true;
            return open.after.into_iter().for_each(|_| open.deeds.add(deeds.clone()));
        }
        if open.after.is_none() {
            open.deeds.add(deeds.clone());
        }
        pending.add(deeds);
    }

    /// Games differ in which tables a heal reaches, beyond those that list the healed actor.
    fn stir(&mut self, world: &World, healer: ActorId, reached: &[ActorId]) {
        self.stirred.insert(healer, world.battle_tick());
        for &owner in world.listed_by(healer).iter().filter(|owner| !reached.contains(owner)) {
            self.add(owner, healer, Deeds::unclear(), world);
        }
    }

    fn change(&mut self, change: &ThreatChange, details: Details<'_>, world: &World) {
        let is_alive = |id| world.actor(id).is_active();
        let ends = |account: &Account, by_death| {
            let (threat, _) = account.line.filter(|_| account.is_earned)?;
            Some(Ended { threat: threat.to_f64(), tick: world.tick(), by_death })
        };
        match change.op {
            ThreatOp::Set(after) if is_alive(change.owner) && is_alive(change.source) => {
                self.line(change, after, details, world);
            }
            ThreatOp::Set(_) | ThreatOp::Remove => {
                let by_death = world.actor(change.source).is_dead();
                let account = self.account(change.owner, change.source);
                let ended =
                    ends(account, by_death).filter(|_| change.reason != ThreatReason::Left).or(account.ended);
                *account = Account { ended, ..Account::default() };
            }
            _ => {}
        }
    }

    fn line(&mut self, change: &ThreatChange, after: Milli, details: Details<'_>, world: &World) {
        let (now, unread, stirred) =
            (world.battle_tick(), self.unread, self.stirred.get(&change.source).copied());
        let account = self.touch(change.owner, change.source);
        let (pending, last) = (std::mem::take(&mut account.pending), account.line.replace((after, now)));
        let Some(open) = &mut account.open else { return };
        let gain = (after - last.map_or(Milli::ZERO, |(threat, _)| threat)).to_f64();
        let follows_deed = pending.count > 0 && (open.after.is_some() || open.deeds.count > 0);

        if open.after.replace(after.to_f64()).is_none() {
            let logged = last.filter(|&(threat, _)| threat > Milli::ZERO).map(|(_, then)| then);
            let since = logged.or(pending.began).unwrap_or(now);
            open.elapsed = super::seconds(world, now.since(since));
            let may_have_healed = logged.is_none() && pending.healing == 0.0 && stirred >= Some(since);
            open.deeds = Deeds { is_unclear: unread >= Some(since) || may_have_healed, ..Deeds::default() };
        }
        let was_fresh = pending.is_empty();
        let is_repeat = open.gains.0 > 0 && (gain - open.gains.1).abs() < gain / 2.0;
        let is_worded =
            change.label.is_some() || details.has(|detail| matches!(detail, Logged::Reason { .. }));
        open.deeds.is_unclear |= match change.reason {
            ThreatReason::Damage | ThreatReason::Heal | ThreatReason::Decay => false,
            // The game's own word for a change that no deed came with is a rule that aggro does not know.
            ThreatReason::Logged => {
                is_worded && !follows_deed && !is_repeat && (gain <= 0.0 || open.deeds.count > 0)
            }
            _ => true,
        };
        open.deeds.add(pending);
        if gain > 0.0 {
            open.gains = (open.gains.0 + 1, gain);
            open.ended = open.ended.or(account.ended.take());
        }
        account.awaits_deed = (gain > 0.0 && was_fresh).then_some(now);
    }
}
