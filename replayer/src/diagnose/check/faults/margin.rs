//! `early_switch` and `missed_switch`: whether the target follows the marks.

use aggro_core::event::{Comparison, Switch};
use aggro_core::world::Entry;
use aggro_core::{Actor, ActorId, BattleTick, Event, Measure, Milli, Tick};

use super::Code;
use super::targets::is_contested;
use super::taunts::Bonuses;
use crate::describe::Figure;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::lapse::Lapse;
use crate::diagnose::check::watch::{Case, Detector};
use crate::diagnose::words::{Words, name};

/// A game may log whole numbers, and rounds floats its own way.
const ROUNDING: Milli = Milli::ONE;

#[derive(Clone, Debug, Default)]
pub(super) struct Margins {
    suspect: Option<Suspect>,
    missed: Lapse,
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
    mark: Milli,
    /// Whether the challenger is surely under its mark, or surely at it. In a trace it may be neither.
    is_under: bool,
    is_over: bool,
}

impl Contest {
    /// None unless both threats are known just now.
    fn of(case: &Case<'_>, bonuses: &Bonuses, target: &Actor, challenger: &Actor) -> Option<Self> {
        let table = case.world.table(case.actor);
        let is_known = |actor: &Actor| case.evidence.is_fresh(actor.id()) && !bonuses.is_in_doubt(actor.id());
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
        let slack = if case.is_trace() { ROUNDING } else { Milli::ZERO };
        Some(Self {
            held: readings[1].0,
            challenger: readings[1].1,
            mark: marks(case, readings[1].0, challenger)[0],
            is_under: readings
                .iter()
                .all(|&(held, rival)| held > slack && rival + slack < marks(case, held, challenger)[0]),
            is_over: readings
                .iter()
                .all(|&(held, rival)| rival > held && rival - slack >= marks(case, held, challenger)[1]),
        })
    }

    fn numbers(self, target: &Actor) -> String {
        let (challenger, held, mark) = (Figure(self.challenger), Figure(self.held), Figure(self.mark));
        format!("stood at {challenger} to {}'s {held}, and needed {mark}", name(target))
    }
}

/// The lowest and the highest mark of `challenger` against `held`. They differ if it may be near or far.
pub(super) fn marks(case: &Case<'_>, held: Milli, challenger: &Actor) -> [Milli; 2] {
    let settings = case.situation.rules.settings();
    let (near, far) = (settings.switch_ratio, settings.switch_ratio_far.unwrap_or(settings.switch_ratio));
    let ratios = match case.actor.position().zip(challenger.position()) {
        Some((here, there)) => [if here.is_within(settings.melee_range, there) { near } else { far }; 2],
        None => [near.min(far), near.max(far)],
    };
    ratios.map(|ratio| {
        if held > Milli::ZERO { (held.times(ratio) + settings.switch_threshold).max(held) } else { held }
    })
}

/// What decay should have taken since the line that logged `entry`.
fn unlogged_decay(case: &Case<'_>, entry: Entry<'_>) -> Milli {
    let age = case.situation.logged_at(entry).map_or(0, |then| case.world.tick().since(then));
    let millis = case.world.rules().tick_rate.duration_of(age).nanos() / 1_000_000;
    case.situation.rules.settings().decay_per_second.times(Milli::from_thousandths(millis as i64))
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
        let Some((from, to)) = from.zip(*to).filter(|_| is_contested(switch) && follows_threat(case)) else {
            return;
        };
        let (tick, old, new) = (case.world.tick(), case.world.actor(from), case.world.actor(to));
        // A game that logs the numbers that it compared is held to its own mark.
        if case.is_trace() && (switch.inferred || switch.comparison.is_none()) {
            let may_be_early =
                Contest::of(case, &self.bonuses, old, new).is_none_or(|contest| !contest.is_over);
            self.suspect = may_be_early.then(|| Suspect {
                tick,
                from,
                to,
                waits_until: case.now().after(case.grace()),
                draft: None,
            });
        } else if let Some(Comparison { held, challenger, mark, .. }) =
            switch.comparison.filter(|it| it.challenger < it.mark)
        {
            let contest = Contest { held, challenger, mark, is_under: true, is_over: false };
            case.report(tick..=tick, early(case, old, new, contest));
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        self.bonuses.look(case);
        self.judge_suspect(case);
        let (world, owner) = (case.world, case.actor);
        let Some(target) = case
            .situation
            .target()
            .filter(|target| follows_threat(case) && case.situation.invalid(target).is_none())
        else {
            return self.missed.close(case);
        };
        let (table, mut is_unknown, mut best) = (world.table(owner), false, None::<(&Actor, Contest)>);
        let held = table.entry(target.id()).map_or(Milli::ZERO, Entry::threat);
        let leaders =
            table.entries().filter(|entry| entry.threat() > held).map(|entry| world.actor(entry.source()));
        for leader in leaders.filter(|leader| case.situation.invalid(leader).is_none()) {
            match Contest::of(case, &self.bonuses, target, leader) {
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
        let is_excused = case.is_trace() && owner.is_hit(case.now());
        if is_excused {
            case.look_again(owner.hit_span().until);
        }
        match best.filter(|_| !is_excused) {
            Some((leader, contest)) => {
                self.missed.hold_of_target(case, |case| missed(case, target, leader, contest));
            }
            None if is_unknown || is_excused => self.missed.suspend(case),
            None => self.missed.close(case),
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.bonuses.close(case);
        self.report_suspect(case);
        self.missed.close(case);
    }
}

impl Margins {
    fn judge_suspect(&mut self, case: &mut Case<'_>) {
        let Some(suspect) = &mut self.suspect else { return };
        let (old, new) = (case.world.actor(suspect.from), case.world.actor(suspect.to));
        if suspect.tick == case.world.tick() {
            let contest = Contest::of(case, &self.bonuses, old, new).filter(|contest| contest.is_under);
            suspect.draft = contest.map(|contest| early(case, old, new, contest));
        }
        if suspect.draft.is_some() && case.now() > suspect.waits_until {
            self.report_suspect(case);
        } else if suspect.draft.is_none() || case.situation.invalid(old).is_some() || !follows_threat(case) {
            self.suspect = None;
        }
    }

    fn report_suspect(&mut self, case: &mut Case<'_>) {
        if let Some(Suspect { tick, draft: Some(draft), .. }) = self.suspect.take() {
            case.report(tick..=tick, draft);
        }
    }
}

/// Whether threat alone decides the target just now.
fn follows_threat(case: &Case<'_>) -> bool {
    case.is_fighting()
        && case.situation.rules.measure() == Some(Measure::Threat)
        && case.situation.taunt().is_none()
}

fn early(case: &Case<'_>, old: &Actor, new: &Actor, contest: Contest) -> Draft {
    let time = case.world.clock(case.world.tick());
    let message =
        format!("At {time} {} switched to {}, who {}.", name(case.actor), name(new), contest.numbers(old));
    let remedy = "Switch only to a challenger at its mark. If the game's margin is meant to be smaller, import with --set threat.switch_threshold=N.";
    Draft::new(Code::EarlySwitch, message, remedy)
}

fn missed(case: &Case<'_>, target: &Actor, leader: &Actor, contest: Contest) -> Draft {
    let (owner, held, numbers) = (name(case.actor), name(target), contest.numbers(target));
    if case.situation.taunt_by(target.id()).is_some_and(|taunt| case.now() <= taunt.until.after(case.grace()))
    {
        let message = format!(
            "{held}'s taunt was over, and {owner} stayed on {held}, though {} {numbers}.",
            name(leader)
        );
        let remedy = "Stop forcing the target when the taunt's time is up. If it is meant to last longer, log its duration.";
        return Draft::new(Code::TauntNeverEnds, message, remedy).about(target.name());
    }
    let remedy = "Choose the target again whenever threat changes. If the game's margin is meant to be larger, import with --set threat.switch_threshold=N.";
    Draft::new(
        Code::MissedSwitch,
        format!("{owner} stayed on {held}, though {} {numbers}.", name(leader)),
        remedy,
    )
}
