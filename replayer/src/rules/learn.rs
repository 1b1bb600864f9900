//! The one pass over a trace that gathers what its rules are learned from.

use std::collections::BTreeMap;

use aggro_core::event::{Cause, Logged, Switch, ThreatChange, ThreatReason};
use aggro_core::world::Entry;
use aggro_core::{
    Actor, ActorId, BattleTick, Choice, Declared, Event, Measure, Milli, Name, Seconds, ThreatOverrides,
    Tick, World,
};
use rustc_hash::FxHashMap;

use super::accounts::Accounts;
use super::amounts::Amounts;
use super::consensus::Tally;
use super::margins::{Aged, Contest, Margins, Outcome};
use super::sheet::Sheet;
use super::swings::Swings;
use super::timing::{Taunts, Timing};
use super::{Habits, KnownRules, seconds};
use crate::diagnose::follow::{Details, Observer};

/// A taunt that has not taken the target within this many seconds did not force it.
const TAUNT_WAIT: f64 = 1.0;

#[derive(Default)]
pub(super) struct Learner {
    fight: Sheet,
    actors: BTreeMap<Name, Sheet>,
    habits: Habits,
    accounts: Accounts,
    amounts: Amounts,
    margins: Margins,
    timing: Timing,
    taunts: Taunts,
    swings: Swings,
    /// How many switches went to the best of the logged scores.
    by_score: Tally,
    owners: FxHashMap<ActorId, Owner>,
    /// The owners that have something to look at when the tick ends.
    due: Vec<ActorId>,
    last_line: Option<BattleTick>,
    /// By the one actor that thinks, if any.
    last_thinks: FxHashMap<Option<ActorId>, BattleTick>,
    spells: u64,
}

#[derive(Default)]
struct Owner {
    /// The number of the target's present spell as the target.
    spell: u64,
    last_switch: Option<BattleTick>,
    /// A switch of this tick that the selector made. Its threat may be logged after it.
    switch: Option<Switch>,
    /// A challenger that leads the target, and since when it has stood as it does.
    lead: Option<(Contest, BattleTick)>,
    taunt: Option<Taunt>,
    best_score: Option<Name>,
}

/// The latest taunt on an owner, until the trace has shown what it does.
struct Taunt {
    source: ActorId,
    began: (Tick, BattleTick),
    is_assumed: bool,
    has_target: bool,
    has_voted: bool,
    /// What the taunter's threat rose by on the taunt's tick.
    rise: Option<Milli>,
}

impl Learner {
    pub(super) fn into_rules(mut self) -> KnownRules {
        self.owners
            .values_mut()
            .filter_map(|owner| owner.taunt.take())
            .for_each(|taunt| taunt.close(&mut self.taunts));
        let Self { mut fight, mut actors, mut habits, .. } = self;
        let lag = self.margins.usual_lag();
        self.timing.fit(lag, &mut fight);
        let think =
            fight.rules.think_interval.map(|interval| std::time::Duration::from(interval).as_secs_f64());
        let latency =
            think.unwrap_or_else(|| lag.unwrap_or_default().max(self.timing.step().unwrap_or_default()));
        // If no switch ever waited, even the shortest lead says something of the margin.
        let patience =
            if think.is_some() || self.margins.has_waited() { latency } else { lag.unwrap_or_default() };
        habits.latency = Seconds::from_nanos((latency * 1e9) as u64);

        if self.by_score.carries(1) {
            fight.show("selector", "highest_score", self.by_score.of("switches go to the best score"));
        }
        habits.rates = self.amounts.fit(&mut fight, &mut actors);
        habits.steepest_fall = super::consensus::milli(self.amounts.steepest_fall);
        habits.widest_margin = self.margins.fit(patience, &mut fight, &mut actors);
        self.taunts.fit(patience, &mut fight);
        if !habits.logs_threat {
            self.swings.fit(&mut actors);
        }
        KnownRules { fight: Some(fight), actors, habits, size: 0 }
    }

    fn owner(&mut self, id: ActorId) -> &mut Owner {
        self.due.push(id);
        self.owners.entry(id).or_default()
    }

    /// Whether `owner` has declared one of these rules for itself. Then it would blur what is learned of the fight's.
    fn has_own<const N: usize>(
        &self,
        owner: &Actor,
        pick: impl Fn(&ThreatOverrides) -> [Option<Milli>; N],
    ) -> bool {
        self.actors.get(owner.name()).is_some_and(|own| pick(&own.rules.threat).iter().any(Option::is_some))
    }

    fn declare(&mut self, name: &Name, rules: &Declared) {
        if *rules != Declared::default() {
            self.actors.entry(name.clone()).or_default().declare(rules);
        }
    }

    fn note_habits(&mut self, event: &Event, world: &World) {
        let has_mind = |id| world.actor(id).is_owner() || world.actor(id).tree().is_some();
        let habits = &mut self.habits;
        match *event {
            Event::Damage { source, .. } => {
                (habits.logs_damage, habits.logs_blows) =
                    (true, habits.logs_blows || source.is_some_and(has_mind));
            }
            Event::Place { actor, .. } | Event::Walk { actor, .. } => habits.logs_moves |= has_mind(actor),
            Event::Threat(_) => habits.logs_threat = true,
            Event::Switch(_) => habits.logs_switches = true,
            Event::Logged(Logged::Periodic) => habits.marks_periodic = true,
            _ => {}
        }
    }

    fn switch(&mut self, switch: &Switch, details: Details<'_>, world: &World) {
        let (now, spell) = (world.battle_tick(), self.spells + 1);
        self.spells = spell;
        self.due.push(switch.owner);
        let owner = self.owners.entry(switch.owner).or_default();
        owner.spell = spell;
        let is_free = matches!(switch.cause, None | Some(Cause::Overtaken | Cause::TauntEnded))
            && !details.has_own_cause();
        if let Some(taunt) =
            owner.taunt.take_if(|taunt| taunt.has_target && switch.from == Some(taunt.source))
        {
            // A rival whose threat has just risen may have overtaken long after the taunt's end.
            let rose_now = |to| {
                world.table(world.actor(switch.owner)).entry(to).is_some_and(|entry| {
                    entry.last_change().tick == world.tick() && entry.last_change().delta > Milli::ZERO
                })
            };
            if taunt.is_assumed && is_free && switch.to.is_some_and(|to| !rose_now(to)) {
                self.taunts.releases.offer(seconds(world, now.since(taunt.began.1)));
            }
        }
        if let Some(taunt) =
            owner.taunt.as_mut().filter(|taunt| switch.to == Some(taunt.source) && !taunt.has_voted)
        {
            let is_stated = switch.cause == Some(Cause::Taunted) && !switch.inferred;
            let is_prompt = seconds(world, now.since(taunt.began.1)) <= TAUNT_WAIT;
            let is_forced = is_stated || (is_prompt && is_outranked(world, switch.owner, taunt.source));
            self.taunts.forced += usize::from(is_forced);
            (taunt.has_target, taunt.has_voted) = (is_prompt || is_stated, is_prompt || is_stated);
        }
        let Some(to) = switch.to else { return };
        if let Some(best) = owner.best_score.as_ref().filter(|_| switch.cause != Some(Cause::Taunted)) {
            self.by_score.add(best == world.actor(to).name());
        }
        if switch.from.is_some() && is_free && switch.cause != Some(Cause::TauntEnded) {
            let gap = owner.last_switch.replace(now).map(|then| seconds(world, now.since(then)));
            gap.filter(|&gap| gap > 0.0).into_iter().for_each(|gap| self.timing.switches.offer(gap));
            owner.switch = Some(switch.clone());
        }
    }

    fn taunt(
        &mut self,
        source: ActorId,
        owner: &Actor,
        until: BattleTick,
        details: Details<'_>,
        world: &World,
    ) {
        let is_assumed = details.has(|detail| matches!(detail, Logged::DurationAssumed { .. }));
        if !is_assumed {
            self.taunts.durations.offer(seconds(world, until.since(world.battle_tick())));
        }
        let has_target = owner.target() == Some(source);
        let has_voted =
            has_target || owner.target().is_none() || world.actor(source).hidden_from(owner).is_some();
        let taunt = Taunt {
            source,
            began: (world.tick(), world.battle_tick()),
            is_assumed,
            has_target,
            has_voted,
            rise: None,
        };
        if let Some(former) = self.owner(owner.id()).taunt.replace(taunt) {
            former.cut_short(world, &mut self.taunts);
        }
    }

    fn threat(&mut self, change: &ThreatChange, world: &World) {
        let owner = self.owners.entry(change.owner).or_default();
        // A taunter whose threat is at the game's cap gains nothing, and the line still says what a taunt does.
        if let Some(taunt) = owner.taunt.as_mut().filter(|_| change.reason == ThreatReason::Taunt) {
            taunt.rise.get_or_insert_default();
        }
        let loses_bonus = |taunt: &mut Taunt| {
            let fall = -change.ledger.delta();
            taunt.source == change.source
                && change.ledger.after > Milli::ZERO
                && taunt.rise.is_some_and(|rise| (rise - fall).thousandths().abs() < rise.thousandths() / 10)
        };
        if let Some(taunt) = owner.taunt.take_if(loses_bonus).filter(|taunt| taunt.is_assumed) {
            self.taunts.releases.offer(seconds(world, world.battle_tick().since(taunt.began.1)));
        }
        self.due.push(change.owner);
    }

    /// Looks at an owner at the end of a tick that concerned it.
    fn look(&mut self, owner: &Actor, world: &World) {
        let follows_threat = !self
            .has_own(owner, |own| [own.decay_per_second, own.switch_threshold, own.switch_ratio])
            && self
                .actors
                .get(owner.name())
                .and_then(|own| own.rules.selector.as_deref())
                .is_none_or(|own| own == Measure::Threat.as_str());
        let Some(state) = self.owners.get_mut(&owner.id()) else { return };
        let (table, now) = (world.table(owner), world.battle_tick());
        let (switch, mut waited) = (state.switch.take(), 0.0);
        if let Some((mut lead, since)) = state.lead.take() {
            // A lead that takes the target without having grown was only waiting for the AI to run.
            let has_not_grown =
                |to| table.entry(to).is_some_and(|entry| entry.threat().to_f64() <= lead.challenger.0);
            let time = seconds(world, now.since(since));
            if switch.as_ref().and_then(|switch| switch.to).is_some_and(has_not_grown) {
                waited = time;
            } else if let Outcome::Stayed(lasted, _) = &mut lead.outcome {
                *lasted = time;
                self.margins.note(lead);
            }
        }
        if !owner.is_active() {
            let taunt = self.owners.remove(&owner.id()).and_then(|state| state.taunt);
            taunt.into_iter().for_each(|taunt| taunt.cut_short(world, &mut self.taunts));
            return;
        }
        let is_taunted = world.taunts(owner).any(|taunt| now < taunt.until)
            && self.fight.rules.taunt_forces != Some(false);
        let is_fixated = Choice::new(world, owner).fixates().next().is_some();
        if !follows_threat || is_taunted || is_fixated {
            return;
        }
        let settings = owner.settings();
        let is_within = |limit, id| {
            owner.position().zip(world.actor(id).position()).is_none_or(|(a, b)| a.is_within(limit, b))
        };
        let is_valid = |id| {
            let source = world.actor(id);
            source.is_active() && !source.is_suppressed() && Choice::new(world, owner).is_valid(source)
        };
        let aged = |id| {
            let entry = table.entry(id).filter(|_| self.accounts.is_fresh(owner.id(), id) && is_valid(id))?;
            Some(Aged(entry.threat().to_f64(), seconds(world, world.tick().since(entry.last_change().tick))))
        };
        let contest = |held, challenger, id, outcome| Contest {
            owner: owner.name().clone(),
            held,
            challenger,
            is_far: !is_within(settings.melee_range, id),
            outcome,
        };

        if let Some(Switch { from: Some(from), to: Some(to), comparison, inferred, cause, .. }) = switch {
            let stated = comparison.filter(|it| {
                it.measure == Measure::Threat && cause.is_some() && !inferred && it.held > Milli::ZERO
            });
            let stated = stated.map(|it| {
                (
                    Aged(it.held.to_f64(), 0.0),
                    Aged(it.challenger.to_f64(), 0.0),
                    Outcome::Marked(it.mark.to_f64()),
                )
            });
            if let Some((held, challenger, outcome)) =
                stated.or_else(|| Some((aged(from)?, aged(to)?, Outcome::Switched(waited))))
            {
                self.margins.note(contest(held, challenger, to, outcome));
            }
        }
        let Some((target, held)) = owner.target().and_then(|target| Some((target, aged(target)?))) else {
            return;
        };
        let rivals = table.entries().filter(|entry| entry.source() != target && is_valid(entry.source()));
        let Some((rival, challenger)) = rivals
            .max_by_key(|entry| entry.threat())
            .and_then(|top| Some((top.source(), aged(top.source())?)))
        else {
            return;
        };
        self.margins.on_top.add(challenger.0 <= held.0 * 1.3 + 25.0);
        if challenger.0 > held.0 && !owner.is_hit(now) {
            state.lead = Some((contest(held, challenger, rival, Outcome::Stayed(0.0, state.spell)), now));
        }
    }
}

/// Whether threat cannot be why `source` is the target: another has clearly more, or none is logged.
fn is_outranked(world: &World, owner: ActorId, source: ActorId) -> bool {
    let table = world.table(world.actor(owner));
    let own = table.entry(source).map_or(Milli::ZERO, Entry::threat);
    !table.is_used() || table.entries().any(|entry| entry.threat() > own.times(Milli::from_thousandths(1250)))
}

impl Taunt {
    /// Another taunt or a death has ended it. If that came at once, it has had no chance.
    fn cut_short(self, world: &World, taunts: &mut Taunts) {
        if seconds(world, world.battle_tick().since(self.began.1)) > TAUNT_WAIT {
            self.close(taunts);
        }
    }

    fn close(self, taunts: &mut Taunts) {
        if !self.has_voted {
            *(if self.rise.is_some() { &mut taunts.only_added } else { &mut taunts.ignored }) += 1;
        }
    }
}

impl Observer for Learner {
    fn resume(&mut self, world: &World) {
        self.fight.declare(&world.declared(None).unwrap_or_default());
        (self.accounts, self.owners, self.last_line, self.last_thinks) = Default::default();
    }

    fn line(&mut self, event: &Event, details: Details<'_>, world: &World) {
        let now = world.battle_tick();
        self.note_habits(event, world);
        self.accounts.note(event, details, world);
        if !self.habits.logs_threat {
            self.swings.note(event, world);
        }
        match *event {
            Event::Logged(Logged::Rules { actor: None, ref rules }) => self.fight.declare(rules),
            Event::Logged(Logged::Rules { actor: Some(actor), ref rules }) => {
                self.declare(world.actor(actor).name(), rules);
            }
            Event::Spawn { actor, ref spec } => {
                self.declare(&spec.name, &super::book::declared_by(spec));
                self.owners.remove(&actor);
                self.last_thinks.remove(&Some(actor));
            }
            Event::Logged(Logged::Think { actor, .. }) => {
                let gap = self.last_thinks.insert(actor, now).map(|then| seconds(world, now.since(then)));
                gap.filter(|&gap| gap > 0.0).into_iter().for_each(|gap| self.timing.thinks.offer(gap));
            }
            Event::Logged(Logged::Scores { actor, ref of, ref scores }) if of == "target" => {
                let best = scores.iter().rev().max_by_key(|(_, score)| *score);
                self.owner(actor).best_score = best.map(|(name, _)| name.clone());
            }
            Event::Switch(ref switch) => self.switch(switch, details, world),
            Event::Taunt { source, target, until, ignored: None } => {
                self.taunt(source, world.actor(target), until, details, world);
            }
            Event::Threat(ref change) => self.threat(change, world),
            Event::Life { actor, .. } | Event::Hidden { actor, .. } => {
                self.due.extend(world.listed_by(actor).iter().chain([&actor]));
            }
            _ => {}
        }
    }

    fn decided(&mut self, world: &World) {
        let now = world.battle_tick();
        if let Some(then) = self.last_line.replace(now).filter(|&then| then < now) {
            self.timing.lines.offer(seconds(world, now.since(then)));
        }
        for (owner, readings) in self.accounts.settle() {
            if !self
                .has_own(world.actor(owner), |own| [own.decay_per_second, own.damage_factor, own.heal_factor])
            {
                readings
                    .iter()
                    .for_each(|reading| self.amounts.note(world.actor(reading.source).name(), reading));
            }
            let taunt = self.owners.get_mut(&owner).and_then(|state| state.taunt.as_mut());
            if let Some(taunt) = taunt.filter(|taunt| taunt.began.0 == world.tick()) {
                let reading =
                    readings.iter().find(|reading| reading.source == taunt.source && reading.gains.0 > 0);
                taunt.rise = reading.map(|reading| super::milli(reading.gain(0.0))).or(taunt.rise);
            }
            self.due.push(owner);
        }
        let mut due = std::mem::take(&mut self.due);
        due.sort_unstable();
        due.dedup();
        due.into_iter().for_each(|owner| self.look(world.actor(owner), world));
    }
}
