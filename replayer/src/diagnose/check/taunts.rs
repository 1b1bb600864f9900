//! `taunt_ignored`, and `taunt_never_ends` where a taunt's threat is never taken back.

use aggro_core::event::{ThreatChange, ThreatOp, ThreatReason};
use aggro_core::world::Entry;
use aggro_core::{ActorId, BattleTick, Event, Milli, Tick};

use super::Code;
use super::finding::Draft;
use super::lapse::Lapse;
use super::targets::{Flaw, strikes_target};
use super::watch::{Case, Rule};
use crate::describe::Figure;
use crate::diagnose::words::{Words, name};

#[derive(Clone, Debug, Default)]
pub(super) struct Taunts {
    /// The latest of each taunter, oldest first, for as long as it may bear on anything.
    recent: Vec<Taunt>,
    /// The newest taunter. Whether an older taunt takes over again is up to the game.
    forcing: Option<ActorId>,
    ignored: Lapse,
    outliving: Vec<Outliving>,
}

#[derive(Clone, Debug)]
struct Taunt {
    source: ActorId,
    began: Tick,
    until: BattleTick,
    /// The tick on which it ends, as last worked out.
    ends: Tick,
    bonus: Option<Bonus>,
}

/// The leap that a taunt made in a trace's threat, which has not been seen to go.
#[derive(Clone, Copy, Debug)]
struct Bonus {
    before: Milli,
    after: Milli,
}

/// A bonus that is known to have outlived its taunt.
#[derive(Clone, Debug)]
struct Outliving {
    source: ActorId,
    bonus: Bonus,
    since: Tick,
    draft: Draft,
}

fn tenths(amount: Milli, tenths: i64) -> Milli {
    amount.times(Milli::from_thousandths(tenths * 100))
}

/// A trace has no such operations, but may give the reason.
fn ends_taunt(change: &ThreatChange) -> bool {
    matches!(change.op, ThreatOp::EndTaunt | ThreatOp::Remove)
        || matches!(change.reason, ThreatReason::TauntBroken | ThreatReason::Forgotten | ThreatReason::Wipe)
}

impl Bonus {
    /// A leap to about `taunt_threat`, or by that much. Matching the top is no bonus: it is for good.
    fn of(case: &Case<'_>, source: ActorId, before: Milli, after: Milli) -> Option<Self> {
        let (settings, leap) = (case.actor.settings(), after - before);
        let others = case.world.table(case.actor).entries().filter(|entry| entry.source() != source);
        let leads_by_far = after > tenths(others.map(Entry::threat).fold(before, Milli::max), 12);
        let full = settings.taunt_threat;
        let overwrites = (tenths(full, 9)..=tenths(full, 11)).contains(&after)
            && (leads_by_far || !settings.taunt_matches_top);
        let adds = leap >= tenths(full, 9) && leads_by_far;
        (case.is_trace() && leap > tenths(full, 1) && (overwrites || adds)).then_some(Self { before, after })
    }

    fn is_taken_back_by(self, change: &ThreatChange) -> bool {
        let half = tenths(self.after - self.before, 5);
        change.ledger.after < self.after - half || change.ledger.delta() < -half
    }
}

impl Taunts {
    pub(super) fn any_runs(&self, case: &Case<'_>) -> bool {
        self.recent.iter().any(|taunt| case.now() < taunt.until)
            || case.world.table(case.actor).forcing_taunt().is_some()
    }

    /// Whether the logged threat of `source` may hold a bonus that the game has since taken back.
    pub(super) fn clouds(&self, source: ActorId) -> bool {
        self.recent.iter().any(|taunt| taunt.source == source && taunt.bonus.is_some())
    }

    /// Only to be asked while no taunt runs.
    pub(super) fn has_just_ended(&self, source: ActorId) -> bool {
        self.recent.iter().any(|taunt| taunt.source == source)
    }

    fn begin(&mut self, source: ActorId, until: BattleTick, case: &mut Case<'_>) {
        let (world, renewed) = (case.world, self.recent.iter().position(|taunt| taunt.source == source));
        // The threat line may come before the taunt's own.
        let entry =
            world.table(case.actor).entry(source).filter(|entry| entry.last_change().tick == world.tick());
        let logged = entry.and_then(|entry| {
            Bonus::of(case, source, entry.threat() - entry.last_change().delta, entry.threat())
        });
        let bonus = renewed.and_then(|place| self.recent.remove(place).bonus).or(logged);
        self.recent.push(Taunt { source, began: world.tick(), until, ends: world.tick_when(until), bonus });
        if self.forcing.replace(source) != Some(source) {
            self.ignored.close(case);
        }
    }

    fn threat_changed(&mut self, change: &ThreatChange, case: &mut Case<'_>) {
        let is_over = |outliving: &mut Outliving| {
            outliving.source == change.source && outliving.bonus.is_taken_back_by(change)
        };
        self.outliving.extract_if(.., is_over).for_each(|outliving| outliving.report(case));

        let Some(place) = self.recent.iter().position(|taunt| taunt.source == change.source) else { return };
        let taunt = &mut self.recent[place];
        match taunt.bonus {
            _ if ends_taunt(change) => drop(self.recent.remove(place)),
            Some(bonus) if bonus.is_taken_back_by(change) => taunt.bonus = None,
            Some(_) if case.now() > taunt.until.after(case.grace()) => {
                self.outlive(place, change.ledger.after, case);
            }
            None if case.now() < taunt.until => {
                taunt.bonus = Bonus::of(case, change.source, change.ledger.before, change.ledger.after);
            }
            _ => {}
        }
    }

    fn outlive(&mut self, place: usize, threat: Milli, case: &Case<'_>) {
        let Taunt { source, began, ends, bonus, .. } = self.recent.remove(place);
        let Some(bonus) = bonus.filter(|_| self.outliving.iter().all(|known| known.source != source)) else {
            return;
        };
        let (world, taunter) = (case.world, case.world.actor(source));
        let message = format!(
            "{}'s taunt at {} raised its threat from {} to {}. It should have ended at {}, but at {} the threat was still {}.",
            name(taunter),
            world.clock(began),
            Figure(bonus.before),
            Figure(bonus.after),
            world.clock(ends),
            world.clock(world.tick()),
            Figure(threat),
        );
        let remedy =
            "Keep a taunt's bonus apart from regular threat, and take it back when the taunt's time is up.";
        let draft = Draft::new(Code::TauntNeverEnds, message, remedy).about(taunter.name());
        self.outliving.push(Outliving { source, bonus, since: ends, draft });
    }

    /// With no newer line, the bonus shows in the target: it stays where only the bonus can hold it.
    fn look_for_held_target(&mut self, case: &mut Case<'_>) {
        let Some(place) = self.recent.iter().position(|taunt| Some(taunt.source) == case.actor.target())
        else {
            return;
        };
        let Taunt { source, until, bonus: Some(bonus), .. } = self.recent[place] else { return };
        let (table, settings) = (case.world.table(case.actor), case.actor.settings());
        let Some(threat) = table.entry(source).map(Entry::threat).filter(|_| case.evidence.is_fresh(source))
        else {
            return;
        };
        let regular = bonus.before + (threat - bonus.after).max(Milli::ZERO);
        let ratio = settings.switch_ratio.max(settings.switch_ratio_far.unwrap_or_default());
        let has_overtaken = |entry: Entry<'_>| {
            entry.source() != source
                && entry.last_change().tick > self.recent[place].ends
                && entry.threat() > regular.times(ratio) + settings.switch_threshold
                && Flaw::of(case.actor, case.world.actor(entry.source())).is_none()
        };
        let is_overdue = |entry: Entry<'_>| {
            has_overtaken(entry) && case.world.tick().since(entry.last_change().tick) > case.grace()
        };
        if case.now() > until && !self.any_runs(case) {
            if table.entries().any(is_overdue) {
                self.outlive(place, threat, case);
            } else if table.entries().any(has_overtaken) {
                case.look_again(case.now().after(case.grace() + 1));
            }
        }
    }
}

impl Rule for Taunts {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        match *event {
            Event::Taunt { source, target, until, ignored: None } if target == case.actor.id() => {
                self.begin(source, until, case);
            }
            Event::Threat(ref change) if change.owner == case.actor.id() => self.threat_changed(change, case),
            _ if strikes_target(event, case.actor) => self.ignored.strike(case),
            _ => {}
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let (world, owner, now) = (case.world, case.actor, case.now());
        let can_force = |taunt: &Taunt| {
            case.is_fighting()
                && !owner.settings().taunt_immune
                && Flaw::of(owner, world.actor(taunt.source)).is_none()
        };
        self.recent.retain(|taunt| {
            taunt.bonus.is_some() || (now <= taunt.until.after(case.grace()) && can_force(taunt))
        });
        let newest = self
            .recent
            .last()
            .filter(|taunt| Some(taunt.source) == self.forcing && now < taunt.until && can_force(taunt));
        // A trace that has logged no switch has not said whom the owner attacks.
        let is_told = !case.is_trace() || owner.last_switch().is_some();
        match newest.filter(|taunt| is_told && owner.target() != Some(taunt.source)) {
            Some(taunt) => self.ignored.hold_of_target(case, |case| ignored(case, taunt)),
            None => self.ignored.close(case),
        }
        for taunt in self.recent.iter_mut().filter(|taunt| now < taunt.until) {
            taunt.ends = world.tick_when(taunt.until);
            case.look_again(taunt.until);
        }
        self.look_for_held_target(case);
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.ignored.close(case);
        self.outliving.drain(..).for_each(|outliving| outliving.report(case));
    }
}

impl Outliving {
    fn report(self, case: &mut Case<'_>) {
        case.report(self.since..=case.world.tick(), self.draft);
    }
}

fn ignored(case: &Case<'_>, taunt: &Taunt) -> Draft {
    let (world, taunter) = (case.world, case.world.actor(taunt.source));
    let instead =
        case.target().map_or_else(|| "had no target".to_owned(), |target| format!("was on {}", name(target)));
    let (began, ends) = (world.clock(taunt.began), world.clock(world.tick_when(taunt.until)));
    let message = format!(
        "{}'s taunt was to hold from {began} to {ends}, but {} {instead}.",
        name(taunter),
        name(case.actor)
    );
    let remedy = "Have a taunt force the target for its whole time, whatever anyone's threat.";
    Draft::new(Code::TauntIgnored, message, remedy).about(taunter.name())
}
