//! `taunt_ignored`, `fixate_ignored`, and `taunt_never_ends` where a taunt's threat is never taken back.

use aggro_core::event::ThreatChange;
use aggro_core::tree::{NodeKind, Task, Whom};
use aggro_core::world::{Entry, Part};
use aggro_core::{Actor, ActorId, BattleTick, Event, Milli, Name, Seconds, Tick};

use super::Code;
use crate::describe::{Figure, Plain, counted};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::evidence::{Act, ActKind};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::{IN_FLIGHT, Lapse};
use crate::diagnose::check::leaf::Leaf;
use crate::diagnose::words::{Words, name};
use crate::rules::accounts::Reading;
use crate::situation::Forcing;

/// A taunt of unknown length may last this long.
const LONGEST_TAUNT: Seconds = Seconds::from_millis(10_000);

/// When `taunt` is surely over.
pub(super) fn latest_end(taunt: Part, case: &Case<'_>) -> BattleTick {
    let guess = case.ticks(case.actor.settings().taunt_duration);
    taunt.until.after(if case.situation.knows_end(&taunt) {
        0
    } else {
        case.ticks(LONGEST_TAUNT).saturating_sub(guess)
    })
}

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
    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        if act.kind == ActKind::Blow && act.is_deed && act.on == case.actor.target() && act.on != self.taunter
        {
            self.ignored.strike(case);
        }
    }

    /// A taunt that adds threat may do no more than that, unless the game has shown that taunts force.
    fn read(&mut self, readings: &[Reading], case: &mut Case<'_>) {
        let now = case.world.tick();
        let has_taunted = |source| case.situation.taunt_by(source).is_some_and(|taunt| taunt.since == now);
        if case.situation.rules.taunt_forces().is_none()
            && readings.iter().any(|reading| reading.gains.0 > 0 && has_taunted(reading.source))
        {
            self.excused = Some(now);
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let newest = case.situation.taunts().next_back();
        let forcing = case.situation.taunt().filter(|&taunt| Some(taunt) == newest && case.is_fighting());
        // A taunt ends for good once its taunter cannot be chosen. One of unknown length may end once it is obeyed.
        let is_done = |taunt: &Part| {
            forcing.is_none()
                || (case.actor.target() == Some(taunt.source) && !case.situation.knows_end(taunt))
        };
        self.excused = self.excused.max(newest.filter(is_done).map(|taunt| taunt.since));
        let forcing = forcing.filter(|taunt| Some(taunt.since) > self.excused);
        case.situation.taunt().inspect(|taunt| case.look_again(taunt.until));

        let ignored = forcing.filter(|taunt| {
            case.situation.knows_target()
                && case.actor.target() != Some(taunt.source)
                && case.situation.fixate().is_none()
        });
        let taunter = ignored.map(|taunt| taunt.source);
        if std::mem::replace(&mut self.taunter, taunter) != taunter {
            self.ignored.close(case);
        }
        if let Some(taunt) = ignored {
            self.ignored.hold_of_target(case, case.grace(), |case| disobeyed(case, taunt));
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.ignored.close(case);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fixation(Lapse);

impl Detector for Fixation {
    fn look(&mut self, case: &mut Case<'_>) {
        let is_judged = |holder: &Actor| {
            case.is_fighting() && case.situation.knows_target() && case.actor.target() != Some(holder.id())
        };
        let Some(Forcing { source: holder, fixate: Some(held), .. }) =
            case.situation.fixate().filter(|it| is_judged(it.source))
        else {
            return self.0.close(case);
        };
        self.0.hold_of_target(case, case.grace(), |case| {
            let message = format!(
                "{} was fixated on {} by {}, and {}.",
                name(case.actor),
                name(holder),
                Plain(&held.aura.name),
                whereabouts(case)
            );
            let remedy = "Have a fixate force the target, before any taunt and whatever anyone's threat.";
            Draft::new(Code::FixateIgnored, message, remedy).about(holder.name())
        });
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.0.close(case);
    }
}

/// `was on Rogue`, or `had no target`.
fn whereabouts(case: &Case<'_>) -> String {
    case.situation
        .target()
        .map_or_else(|| "had no target".to_owned(), |target| format!("was on {}", name(target)))
}

/// Whether a taunt that holds the target also changes whom the actor attacks.
#[derive(Clone, Debug, Default)]
pub(super) struct Aim(Option<Aiming>);

#[derive(Clone, Debug)]
struct Aiming {
    taunt: Part,
    /// Whether the actor has attacked the taunter, or gone after it.
    is_heeded: bool,
    /// The victim and the tick of its last attack on another, and how many ticks had such attacks.
    elsewhere: Option<(Name, Tick, u64)>,
}

impl Detector for Aim {
    fn act(&mut self, act: Act<'_>, case: &mut Case<'_>) {
        let Some((aiming, victim)) = self.0.as_mut().zip(act.on.map(|id| case.world.actor(id))) else {
            return;
        };
        let (tick, slack) =
            (case.world.tick(), if act.kind == ActKind::Cast { case.grace() } else { case.ticks(IN_FLIGHT) });
        let is_attack = act.is_deed
            && act.is_chosen
            && act.kind != ActKind::Heal
            && victim.id() != case.actor.id()
            && !victim.is_friendly_to(case.actor);
        if victim.id() == aiming.taunt.source {
            aiming.is_heeded = true;
        } else if is_attack && tick.since(aiming.taunt.since) > slack && case.now() < aiming.taunt.until {
            let count =
                aiming.elsewhere.as_ref().map_or(1, |&(_, last, count)| count + u64::from(last < tick));
            aiming.elsewhere = Some((victim.name().clone(), tick, count));
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        let taunt = case
            .situation
            .taunt()
            .filter(|taunt| case.actor.target() == Some(taunt.source) && case.situation.fixate().is_none());
        if self.0.as_ref().map(|aiming| aiming.taunt.since) != taunt.map(|taunt| taunt.since) {
            self.close(case);
            self.0 = taunt.map(|taunt| Aiming { taunt, is_heeded: false, elsewhere: None });
        }
        if let Some((aiming, leaf)) =
            self.0.as_mut().and_then(|aiming| Some((aiming, Leaf::of(case.world, case.actor)?)))
        {
            aiming.is_heeded |=
                matches!(leaf.node.kind(), NodeKind::Task(Task::Attack | Task::Chase(Whom::Target)));
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let Some(Aiming { taunt, is_heeded: false, elsewhere: Some((victim, last, count @ 2..)) }) =
            self.0.take()
        else {
            return;
        };
        let (taunter, who) = (case.world.actor(taunt.source), name(case.actor));
        let message = format!(
            "{}'s taunt at {} held {who}'s target, and changed nothing: {who} attacked {} and never {}. It attacked others {} in that time.",
            name(taunter),
            case.world.clock(taunt.since),
            Plain(&victim),
            name(taunter),
            counted(count, "time"),
        );
        let remedy = "Aim its attacks at its target. If it is meant to ignore taunts, set taunt_immune or give it a fixate.";
        case.report(
            taunt.since..=last,
            Draft::new(Code::TauntIgnored, message, remedy).of_variety(Draft::AIM).about(taunter.name()),
        );
    }
}

fn disobeyed(case: &Case<'_>, taunt: Part) -> Draft {
    let instead = whereabouts(case);
    let remedy = "Have a taunt force the target for its whole time, whatever anyone's threat.";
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
        let top = others.map(Entry::threat).fold(before, Milli::max);
        // Where the size of a bonus is not known, only a leap that dwarfs the table is taken for one.
        let is_known = case.situation.rules.knows(|known| known.threat.taunt_threat);
        let leads_by_far = after > tenths(top, if is_known { 12 } else { 50 });
        let full = settings.taunt_threat;
        let overwrites = (tenths(full, 9)..=tenths(full, 11)).contains(&after)
            && (leads_by_far || (is_known && !settings.taunt_matches_top));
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
        let is_held =
            case.actor.target() == Some(self.source) && case.accounts.is_fresh(case.actor.id(), self.source);
        if case.now() <= due
            || !is_held
            || case.situation.taunt().is_some()
            || case.situation.fixate().is_some()
        {
            return false;
        }
        let regular = self.before + (entry.threat() - self.after).max(Milli::ZERO);
        let overtaken = case.world.table(case.actor).entries().filter(|rival| {
            let source = case.world.actor(rival.source());
            rival.source() != self.source
                && rival.last_change().tick > self.ends
                && rival.threat() > super::margin::generous_mark(case, regular, source)
                && case.can_choose(source)
                && !source.is_suppressed()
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
        let may_have_one =
            !case.situation.is_complete() && case.situation.rules.taunt_forces() != Some(false);
        if may_have_one && self.0.iter().all(|bonus| bonus.source != taunt.source) {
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
            } else if bonus.is_outliving(entry, latest_end(taunt, case), case) {
                bonus.draft = Some(bonus.outlived(taunt, entry.threat(), case));
            }
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.0.drain(..).for_each(|bonus| bonus.report(case));
    }
}
