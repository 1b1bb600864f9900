//! `taunt_ignored`, and `taunt_never_ends` where a taunt's threat is never taken back.

use aggro_core::event::ThreatChange;
use aggro_core::world::{Entry, Part};
use aggro_core::{ActorId, BattleTick, Event, Milli, Tick};

use super::Code;
use super::targets::strikes_target;
use crate::describe::Figure;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::Lapse;
use crate::diagnose::check::watch::{Case, Detector};
use crate::diagnose::words::{Words, name};

/// Whether the newest taunt is obeyed. Whether an older one takes over again is up to the game.
#[derive(Clone, Debug, Default)]
pub(super) struct Obedience {
    /// The taunter that the lapse is about.
    taunter: Option<ActorId>,
    ignored: Lapse,
    /// Taunts up to this tick are over, though their time may not be up.
    excused: Option<Tick>,
}

impl Detector for Obedience {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if strikes_target(event, case.actor) {
            self.ignored.strike(case);
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let newest = case.situation.taunts().next_back();
        let forcing = case.situation.taunt().filter(|&taunt| Some(taunt) == newest && case.is_fighting());
        // A taunt ends for good once its taunter cannot be chosen.
        self.excused = self.excused.max(newest.filter(|_| forcing.is_none()).map(|taunt| taunt.since));
        let forcing = forcing.filter(|taunt| Some(taunt.since) > self.excused);
        forcing.inspect(|taunt| case.look_again(taunt.until));

        let ignored = forcing
            .filter(|taunt| case.situation.knows_target() && case.actor.target() != Some(taunt.source));
        let taunter = ignored.map(|taunt| taunt.source);
        if std::mem::replace(&mut self.taunter, taunter) != taunter {
            self.ignored.close(case);
        }
        if let Some(taunt) = ignored {
            self.ignored.hold_of_target(case, |case| {
                let instead = case
                    .situation
                    .target()
                    .map_or_else(|| "had no target".to_owned(), |target| format!("was on {}", name(target)));
                let remedy = "Have a taunt force the target for its whole time, whatever anyone's threat.";
                disobeyed(case, taunt, &instead, remedy)
            });
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.ignored.close(case);
    }
}

fn disobeyed(case: &Case<'_>, taunt: Part, instead: &str, remedy: &str) -> Draft {
    let (world, taunter) = (case.world, case.world.actor(taunt.source));
    let (began, ends) = (world.clock(taunt.since), world.clock(world.tick_when(taunt.until)));
    let message = format!(
        "{}'s taunt was to hold from {began} to {ends}, but {} {instead}.",
        name(taunter),
        name(case.actor)
    );
    Draft::new(Code::TauntIgnored, message, remedy).about(taunter.name())
}

/// The leaps that taunts made in a trace's threat, and that have not been seen to go.
#[derive(Clone, Debug, Default)]
pub(super) struct Bonuses(Vec<Bonus>);

#[derive(Clone, Debug)]
struct Bonus {
    source: ActorId,
    before: Milli,
    after: Milli,
    /// The tick on which its taunt ends, as last worked out.
    ends: Tick,
    /// What to report, once it is known to have outlived its taunt.
    draft: Option<Draft>,
}

fn tenths(amount: Milli, tenths: i64) -> Milli {
    amount.times(Milli::from_thousandths(tenths * 100))
}

impl Bonus {
    /// A leap to about `taunt_threat`, or by that much. Matching the top is no bonus: it is for good.
    fn of(case: &Case<'_>, taunt: Part, before: Milli, after: Milli) -> Option<Self> {
        let (settings, leap, source) = (case.situation.rules.settings(), after - before, taunt.source);
        let others = case.world.table(case.actor).entries().filter(|entry| entry.source() != source);
        let leads_by_far = after > tenths(others.map(Entry::threat).fold(before, Milli::max), 12);
        let full = settings.taunt_threat;
        let overwrites = (tenths(full, 9)..=tenths(full, 11)).contains(&after)
            && (leads_by_far || !settings.taunt_matches_top);
        let adds = leap >= tenths(full, 9) && leads_by_far;
        let ends = case.world.tick_when(taunt.until);
        (leap > tenths(full, 1) && (overwrites || adds)).then_some(Self {
            source,
            before,
            after,
            ends,
            draft: None,
        })
    }

    fn is_taken_back_by(&self, change: &ThreatChange) -> bool {
        let half = tenths(self.after - self.before, 5);
        self.source == change.source
            && (change.ledger.after < self.after - half || change.ledger.delta() < -half)
    }

    /// Whether the entry has been logged again since `due`. If not, whether the target stays where only the bonus can hold it.
    fn is_outliving(&self, entry: Entry<'_>, due: BattleTick, case: &mut Case<'_>) -> bool {
        if case.now() > due.after(case.grace()) && entry.last_change().tick == case.world.tick() {
            return true;
        }
        let is_held = case.actor.target() == Some(self.source) && case.evidence.is_fresh(self.source);
        if case.now() <= due || !is_held || case.situation.taunt().is_some() {
            return false;
        }
        let regular = self.before + (entry.threat() - self.after).max(Milli::ZERO);
        let overtaken = case.world.table(case.actor).entries().filter(|rival| {
            let source = case.world.actor(rival.source());
            rival.source() != self.source
                && rival.last_change().tick > self.ends
                && rival.threat() > super::margin::marks(case, regular, source)[1]
                && case.situation.invalid(source).is_none()
        });
        let Some(since) = overtaken.map(|rival| rival.last_change().tick).min() else { return false };
        case.look_again(case.now().after(case.grace() + 1));
        case.world.tick().since(since) > case.grace()
    }

    fn outlived(&self, taunt: Part, threat: Milli, case: &Case<'_>) -> Draft {
        let (world, taunter) = (case.world, case.world.actor(self.source));
        let message = format!(
            "{}'s taunt at {} raised its threat from {} to {}. It should have ended at {}, but at {} the threat was still {}.",
            name(taunter),
            world.clock(taunt.since),
            Figure(self.before),
            Figure(self.after),
            world.clock(self.ends),
            world.clock(world.tick()),
            Figure(threat),
        );
        let remedy =
            "Keep a taunt's bonus apart from regular threat, and take it back when the taunt's time is up.";
        Draft::new(Code::TauntNeverEnds, message, remedy).about(taunter.name())
    }

    fn report(self, case: &mut Case<'_>) {
        self.draft.into_iter().for_each(|draft| case.report(self.ends..=case.world.tick(), draft));
    }
}

impl Bonuses {
    /// Whether the logged threat of `source` may hold a bonus that the game has since taken back.
    pub(super) fn is_in_doubt(&self, source: ActorId) -> bool {
        self.0.iter().any(|bonus| bonus.source == source && bonus.draft.is_none())
    }

    fn add(&mut self, taunt: Part, before: Milli, after: Milli, case: &Case<'_>) {
        // Aggro's own bonus is a part of the entry, which the rules take back.
        if taunt.amount == Milli::ZERO && self.0.iter().all(|bonus| bonus.source != taunt.source) {
            self.0.extend(Bonus::of(case, taunt, before, after));
        }
    }
}

impl Detector for Bonuses {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let Event::Threat(change) = event else { return };
        if change.owner == case.actor.id() {
            self.0
                .extract_if(.., |bonus| bonus.is_taken_back_by(change))
                .for_each(|bonus| bonus.report(case));
            if let Some(taunt) =
                case.situation.taunt_by(change.source).filter(|taunt| case.now() < taunt.until)
            {
                self.add(taunt, change.ledger.before, change.ledger.after, case);
            }
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let (world, table) = (case.world, case.world.table(case.actor));
        // The threat line may come before the taunt's own.
        for taunt in case.situation.taunts().filter(|taunt| taunt.since == world.tick()) {
            if let Some(entry) =
                table.entry(taunt.source).filter(|entry| entry.last_change().tick == world.tick())
            {
                self.add(taunt, entry.threat() - entry.last_change().delta, entry.threat(), case);
            }
        }
        for bonus in self.0.iter_mut().filter(|bonus| bonus.draft.is_none()) {
            let Some((taunt, entry)) = case.situation.taunt_by(bonus.source).zip(table.entry(bonus.source))
            else {
                continue;
            };
            if case.now() < taunt.until {
                bonus.ends = world.tick_when(taunt.until);
            } else if bonus.is_outliving(entry, taunt.until, case) {
                bonus.draft = Some(bonus.outlived(taunt, entry.threat(), case));
            }
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.0.drain(..).for_each(|bonus| bonus.report(case));
    }
}
