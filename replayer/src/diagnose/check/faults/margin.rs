//! `early_switch` and `missed_switch`: whether the target follows the marks.

use aggro_core::event::{Comparison, Switch};
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, BattleTick, Event, Measure, Milli, Seconds, ThreatSettings, Tick};

use super::Code;
use super::targets::is_contested;
use super::taunts::{Bonuses, latest_end};
use crate::describe::{Figure, clause};
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::Lapse;
use crate::diagnose::words::{Words, name};
use crate::situation::Invalid;

/// A game may log whole numbers, and rounds floats its own way.
const ROUNDING: Milli = Milli::ONE;
/// An AI that has not shown how often it runs may be this late.
const SLOWEST_AI: Seconds = Seconds::from_millis(1000);

#[derive(Clone, Debug, Default)]
pub(super) struct Margins {
    suspect: Option<Suspect>,
    missed: Lapse,
    aimless: Lapse,
    suppressed: Lapse,
    /// A threat that may hold a bonus cannot be judged, so the two are watched together.
    bonuses: Bonuses,
}

/// A trace's switch that may be early. Lines that explain it may yet follow.
#[derive(Clone, Debug)]
struct Suspect {
    tick: Tick,
    from: ActorId,
    to: ActorId,
    waits_until: BattleTick,
    /// None until the end of its tick shows it to be early.
    draft: Option<Draft>,
}

/// A challenger against the target.
#[derive(Clone, Copy)]
struct Contest {
    held: Milli,
    challenger: Milli,
    /// None if the margin is unknown.
    mark: Option<Milli>,
    /// Whether the challenger is surely under its mark, or surely at it. In a trace it may be neither.
    is_under: bool,
    is_over: bool,
}

impl Contest {
    /// None unless both threats are known just now. `widest` has the largest margin that the game may have.
    fn of(
        case: &Case<'_>,
        bonuses: &Bonuses,
        widest: &ThreatSettings,
        target: &Actor,
        challenger: &Actor,
    ) -> Option<Self> {
        let table = case.world.table(case.actor);
        let is_known = |actor: &Actor| {
            case.accounts.is_fresh(case.actor.id(), actor.id()) && !bonuses.is_in_doubt(actor.id())
        };
        let fell_to_nothing = || {
            table
                .departures()
                .iter()
                .any(|gone| gone.source == *target.name() && gone.change.tick >= target.life_changed())
        };
        let (held, rival) = (table.entry(target.id()), table.entry(challenger.id())?);
        if !is_known(target) || !is_known(challenger) || (held.is_none() && !fell_to_nothing()) {
            return None;
        }

        let logged = |entry: Option<Entry<'_>>| entry.map_or(Milli::ZERO, Entry::threat);
        let decayed = |entry: Option<Entry<'_>>| {
            (logged(entry) - entry.map_or(Milli::ZERO, |entry| unlogged_decay(case, entry))).max(Milli::ZERO)
        };
        let readings = [(logged(held), logged(Some(rival))), (decayed(held), decayed(Some(rival)))];
        let slack = if !case.situation.is_complete() { ROUNDING } else { Milli::ZERO };
        let least = |held| case.situation.marks(held, challenger, case.situation.rules.settings())[0];
        Some(Self {
            held: readings[1].0,
            challenger: readings[1].1,
            mark: case.situation.rules.has_margin().then(|| least(readings[1].0)),
            is_under: readings.iter().all(|&(held, rival)| held > slack && rival + slack < least(held)),
            is_over: readings.iter().all(|&(held, rival)| {
                rival > held && rival - slack >= case.situation.marks(held, challenger, widest)[1]
            }),
        })
    }

    fn numbers(self, target: &Actor) -> String {
        let (challenger, held) = (Figure(self.challenger), Figure(self.held));
        let needed = clause(", and needed ", self.mark.map(Figure));
        format!("stood at {challenger} to {}'s {held}{needed}", name(target))
    }
}

/// The largest margin that the game may have, or else one that is larger than any usual.
fn generous_margin(case: &Case<'_>) -> ThreatSettings {
    case.known.widest_margin(&case.situation.rules).unwrap_or_else(|| {
        let mut settings = ThreatSettings::default();
        settings.switch_ratio = Milli::from_thousandths(1500);
        settings
    })
}

/// A threat that surely takes the target from `held`.
pub(super) fn generous_mark(case: &Case<'_>, held: Milli, challenger: &Actor) -> Milli {
    case.situation.marks(held, challenger, &generous_margin(case))[1]
}

/// What decay should have taken since the line that logged `entry`.
fn unlogged_decay(case: &Case<'_>, entry: Entry<'_>) -> Milli {
    let age = case.situation.logged_at(entry).map_or(0, |then| case.world.tick().since(then));
    let millis = case.world.rules().tick_rate.duration_of(age).nanos() / 1_000_000;
    case.situation
        .rules
        .decay()
        .unwrap_or(case.habits().steepest_fall)
        .times(Milli::from_thousandths(millis as i64))
}

impl Detector for Margins {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        self.bonuses.event(event, case);
        let Event::Switch(switch @ Switch { owner, from, to, .. }) = event else { return };
        if *owner != case.actor.id() {
            return;
        }
        self.report_suspect(case);
        self.missed.close(case);
        let Some((from, to)) =
            from.zip(*to).filter(|_| is_contested(switch) && !case.details.has_own_cause() && is_free(case))
        else {
            return;
        };
        let (tick, old, new) = (case.world.tick(), case.world.actor(from), case.world.actor(to));
        // A game that logs the numbers that it compared is held to its own mark.
        if switch.inferred || switch.comparison.is_none() {
            let is_judged = follows_threat(case) && case.situation.rules.forbids_early_switches();
            let may_be_early = is_judged
                && Contest::of(case, &self.bonuses, case.situation.rules.settings(), old, new)
                    .is_none_or(|contest| !contest.is_over);
            self.suspect = may_be_early.then(|| Suspect {
                tick,
                from,
                to,
                waits_until: case.now().after(case.grace()),
                draft: None,
            });
        } else if let Some(Comparison { held, challenger, mark, .. }) =
            switch.comparison.filter(|it| it.measure == Measure::Threat && it.challenger < it.mark)
        {
            let contest = Contest { held, challenger, mark: Some(mark), is_under: true, is_over: false };
            case.report_now(early(case, old, new, contest));
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        self.bonuses.look(case);
        self.judge_suspect(case);
        let (world, owner) = (case.world, case.actor);
        forget_the_far(case);
        self.look_for_no_target(case);
        self.look_for_suppressed_target(case);
        // A target that the game chose for a reason of its own is not judged by threat.
        let is_explained = owner.last_switch().is_some_and(|last| last.own_cause.is_some());
        let Some(target) = case
            .valid_target()
            .filter(|target| is_free(case) && !is_explained && !case.situation.is_passed_over(target))
        else {
            return self.missed.close(case);
        };
        let taunt = case
            .situation
            .taunt_by(target.id())
            .filter(|_| case.situation.rules.taunt_forces() != Some(false));
        let taunt_ends =
            taunt.map(|taunt| latest_end(taunt, case)).filter(|end| case.now() <= end.after(case.grace()));
        let is_outlasting = taunt_ends.is_some()
            || self.missed.facts().is_some_and(|draft| draft.code == Code::TauntNeverEnds);
        let rules = &case.situation.rules;
        let widest = match rules.selector() {
            _ if follows_threat(case) && !is_outlasting => (case.known.widest_margin(rules))
                .or_else(|| rules.declares_highest_threat().then(|| generous_margin(case))),
            selector => {
                (is_outlasting && (follows_threat(case) || selector.is_none())).then(|| generous_margin(case))
            }
        };
        let Some(widest) = widest else { return self.missed.close(case) };
        let (table, mut is_unknown, mut best) = (world.table(owner), false, None::<(&Actor, Contest)>);
        let held = table.entry(target.id()).map_or(Milli::ZERO, Entry::threat);
        let leaders =
            table.entries().filter(|entry| entry.threat() > held).map(|entry| world.actor(entry.source()));
        for leader in
            leaders.filter(|leader| case.can_choose(leader) && !case.situation.is_passed_over(leader))
        {
            match Contest::of(case, &self.bonuses, &widest, target, leader) {
                Some(contest)
                    if contest.is_over
                        && best.is_none_or(|(_, best)| contest.challenger > best.challenger) =>
                {
                    best = Some((leader, contest));
                }
                Some(_) => {}
                None => is_unknown = true,
            }
        }
        // Many games choose no target while stunned.
        let is_excused = !case.situation.is_complete() && owner.is_hit(case.now());
        if is_excused {
            case.look_again(owner.hit_span().until);
        }
        match best.filter(|_| !is_excused) {
            Some((leader, contest)) => {
                let slowest =
                    if case.situation.rules.think_interval().is_some() { 0 } else { case.ticks(SLOWEST_AI) };
                let allowed = case.grace().max(slowest) + taunt_ends.map_or(0, |end| end.since(case.now()));
                self.missed.hold_of_target(case, allowed, |case| {
                    missed(case, is_outlasting, target, leader, contest)
                });
            }
            None if is_unknown || is_excused => self.missed.suspend(case),
            None => self.missed.close(case),
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.bonuses.close(case);
        self.aimless.close(case);
        self.suppressed.close(case);
        self.report_suspect(case);
        self.missed.close(case);
    }
}

impl Margins {
    /// In a game's own fight this is `unanswered`. A scenario has declared that any valid source is chosen.
    fn look_for_no_target(&mut self, case: &mut Case<'_>) {
        let habits = case.habits();
        let is_judged = habits.is_scripted
            && habits.logs_switches
            && case.actor.target().is_none()
            && follows_threat(case)
            && !case.actor.is_hit(case.now());
        let Some(entry) = case
            .world
            .table(case.actor)
            .entries()
            .take_while(|_| is_judged)
            .find(|&entry| is_surely_valid(entry, case))
        else {
            return self.aimless.close(case);
        };
        self.aimless.hold(case, |case| {
            let message = format!(
                "{} had no target, though {} had {} threat.",
                name(case.actor),
                case.world.name(entry.source()),
                Figure(entry.threat())
            );
            let remedy = "Choose the target again whenever it is lost, and clear the old one before that.";
            (Draft::new(Code::MissedSwitch, message, remedy).of_variety("no_target"), case.grace())
        });
    }

    fn look_for_suppressed_target(&mut self, case: &mut Case<'_>) {
        // The other source must surely be one to choose: within a known range, and not decayed away.
        let knows_range =
            case.actor.position().is_none() || case.situation.rules.knows(|known| known.threat.reach);
        let has_other = || {
            let is_other = |entry: Entry<'_>| {
                !case.world.actor(entry.source()).is_suppressed() && is_surely_valid(entry, case)
            };
            knows_range && case.world.table(case.actor).entries().any(is_other)
        };
        let Some(target) = case
            .valid_target()
            .filter(|target| case.situation.is_passed_over(target) && is_free(case) && has_other())
        else {
            return self.suppressed.close(case);
        };
        self.suppressed.hold_of_target(case, case.grace(), |case| {
            let message = format!("{} kept {} as its target, though it was suppressed and another source was not.", name(case.actor), name(target));
            let remedy = "Choose a suppressed source only if nobody else can be chosen, and let no margin protect one.";
            Draft::new(Code::InvalidTarget, message, remedy).of_variety("suppressed").about(target.name())
        });
    }

    fn judge_suspect(&mut self, case: &mut Case<'_>) {
        let Some(suspect) = &mut self.suspect else { return };
        let (old, new) = (case.world.actor(suspect.from), case.world.actor(suspect.to));
        if suspect.tick == case.world.tick() {
            let contest = Contest::of(case, &self.bonuses, case.situation.rules.settings(), old, new)
                .filter(|contest| contest.is_under);
            suspect.draft = contest.map(|contest| early(case, old, new, contest));
        }
        if suspect.draft.is_some() && case.now() > suspect.waits_until {
            self.report_suspect(case);
        } else if suspect.draft.is_none()
            || !case.can_choose(old)
            || old.is_suppressed()
            || !follows_threat(case)
        {
            self.suspect = None;
        }
    }

    fn report_suspect(&mut self, case: &mut Case<'_>) {
        if let Some(Suspect { tick, draft: Some(draft), .. }) = self.suspect.take() {
            case.report(tick..=tick, draft);
        }
    }
}

/// Whether the selector decides the target just now.
fn is_free(case: &Case<'_>) -> bool {
    case.is_fighting() && case.situation.taunt().is_none() && case.situation.fixate().is_none()
}

/// Whether threat alone decides the target just now.
fn follows_threat(case: &Case<'_>) -> bool {
    is_free(case) && case.situation.rules.measure() == Some(Measure::Threat)
}

/// Whether the source of `entry` can be chosen, and is on the table for a while yet, whatever a trace has left out.
fn is_surely_valid(entry: Entry<'_>, case: &Case<'_>) -> bool {
    entry.threat() - unlogged_decay(case, entry) > ROUNDING + case.situation.rules.settings().decay_per_second
        && case.accounts.is_fresh(case.actor.id(), entry.source())
        && case.can_choose(case.world.actor(entry.source()))
}

/// A game need not log that it forgot a source, so the threat of one who has been that far is in doubt.
fn forget_the_far(case: &mut Case<'_>) {
    for entry in case.world.table(case.actor).entries().take_while(|_| !case.situation.is_complete()) {
        if matches!(
            case.situation.invalid(case.world.actor(entry.source())),
            Some(Invalid::Far { setting: "forget_distance", .. })
        ) {
            case.accounts.doubt(case.actor.id(), entry.source());
        }
    }
}

fn early(case: &Case<'_>, old: &Actor, new: &Actor, contest: Contest) -> Draft {
    let time = case.world.clock(case.world.tick());
    let message =
        format!("At {time} {} switched to {}, who {}.", name(case.actor), name(new), contest.numbers(old));
    let remedy = "Switch only to a challenger at its mark. If the game's margin is meant to be smaller, declare its switch_threshold.";
    Draft::new(Code::EarlySwitch, message, remedy)
}

fn missed(case: &Case<'_>, is_outlasting: bool, target: &Actor, leader: &Actor, contest: Contest) -> Draft {
    let (owner, held, numbers) = (name(case.actor), name(target), contest.numbers(target));
    if is_outlasting {
        let message = format!(
            "{held}'s taunt was over, and {owner} stayed on {held}, though {} {numbers}.",
            name(leader)
        );
        let remedy = "Stop forcing the target when the taunt's time is up. If it is meant to last longer, log its duration.";
        return Draft::new(Code::TauntNeverEnds, message, remedy).about(target.name());
    }
    let remedy = "Choose the target again whenever threat changes. If the game's margin is meant to be larger, declare its switch_threshold.";
    Draft::new(
        Code::MissedSwitch,
        format!("{owner} stayed on {held}, though {} {numbers}.", name(leader)),
        remedy,
    )
}
