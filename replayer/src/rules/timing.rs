//! Learning how often the AI runs, and what a taunt does.

use aggro_core::Milli;

use super::consensus::{Consensus, Range, Sample, Tally, milli, usual_most};
use super::sheet::Sheet;

/// A frame's worth of error in a logged time.
const JITTER: f64 = 0.02;
/// A trace whose lines all come at multiples of more than this is sparse, and says nothing of its AI.
const COARSEST_STEP: f64 = 0.5;
/// An AI whose period is longer than this many of its usual lags would be later than it is.
const MOST_LAGS: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Timing {
    /// The seconds between `think` lines.
    pub(super) thinks: Sample<f64, 512>,
    /// The seconds between the switches of one owner.
    pub(super) switches: Sample<f64, 256>,
    /// The seconds between any two ticks that have lines.
    pub(super) lines: Sample<f64, 512>,
}

/// The longest period of at least 0.1 s of which all `gaps` are multiples, unless that may be chance.
fn period(gaps: &[f64]) -> Option<Milli> {
    let shortest = gaps.iter().copied().min_by(f64::total_cmp)?;
    let fits = |guess: f64| {
        let mut gaps = gaps.to_vec();
        gaps.sort_by(f64::total_cmp);
        // Each gap narrows the period down, so that the next can be longer.
        gaps.iter().try_fold(Range::around(guess, JITTER * guess / shortest), |period, gap| {
            let times = (gap / period.low.midpoint(period.high)).round();
            let (low, high) =
                (period.low.max((gap - JITTER) / times), period.high.min((gap + JITTER) / times));
            (low <= high).then_some(Range { low, high })
        })
    };
    let guesses =
        (1..=100).map(|parts| shortest / f64::from(parts)).take_while(|&guess| guess >= 0.1 - JITTER / 2.0);
    let is_no_chance = |guess: &f64| (2.0 * JITTER / guess).powi(gaps.len() as i32 - 1) < 0.001;
    guesses.filter(is_no_chance).find_map(fits).map(Range::roundest)
}

impl Timing {
    /// `lag` is how late switches come as a habit.
    pub(super) fn fit(&self, lag: Option<f64>, fight: &mut Sheet) {
        if let Some(interval) = usual_most(self.thinks.iter().copied()) {
            fight.show("think_interval", milli(interval), "the `think` lines come at least this often");
        } else if let Some(lag) = lag.filter(|&lag| lag > JITTER) {
            // Switches that come with their facts would only show how often the players act.
            let explains_lag = |period: &Milli| (lag - JITTER..=lag * MOST_LAGS).contains(&period.to_f64());
            match period(&self.switches).filter(explains_lag) {
                Some(period) => fight.show(
                    "think_interval",
                    period,
                    format!("{} switches come at multiples of it", self.switches.len() + 1),
                ),
                None => fight.hint("think_interval", format!("switches come up to {}s late", milli(lag))),
            }
        } else if let Some(step) = self.step() {
            fight.hint("think_interval", format!("every line comes at a multiple of {}s", milli(step)));
        }
    }

    /// The step of a game that logs only on ticks of its own. It can react no sooner.
    pub(super) fn step(&self) -> Option<f64> {
        period(&self.lines).map(Milli::to_f64).filter(|&step| step <= COARSEST_STEP && self.lines.len() >= 20)
    }
}

/// What became of the taunts whose owner was on someone else, or could have been.
#[derive(Clone, Debug, Default)]
pub(super) struct Taunts {
    /// How many took the target although threat did not give it.
    pub(super) forced: usize,
    /// How many added threat, and did not take the target.
    pub(super) only_added: usize,
    /// How many did nothing that the trace shows.
    pub(super) ignored: usize,
    /// The durations that were logged.
    pub(super) durations: Sample<f64, 256>,
    /// The seconds after which a taunter lost the target, or its bonus.
    pub(super) releases: Sample<f64, 256>,
}

impl Taunts {
    /// `patience` is how long the game may take to act.
    pub(super) fn fit(&self, patience: f64, fight: &mut Sheet) {
        let unforced = self.only_added + self.ignored;
        let forces = Tally { agreeing: self.forced, votes: self.forced + unforced };
        if (self.only_added > 0 && self.forced == 0) || forces.against().carries(Tally::HABIT) {
            fight.show(
                "taunt_forces",
                false,
                forces.against().of("taunts leave the target where threat has it"),
            );
        } else if self.forced > unforced {
            fight.show("taunt_forces", true, forces.of("taunts take the target"));
        }
        if fight.rules.taunt_forces == Some(false) {
            return;
        }
        let logged = self.durations.iter().map(|&duration| Range::around(duration, 0.001));
        let seen =
            self.releases.iter().map(|&time| Range { low: time - patience - JITTER, high: time + JITTER });
        if let Some(Consensus { range, tally }) = Consensus::of(logged.chain(seen))
            && tally.carries(2)
            && range.is_narrow(0.6)
        {
            fight.show("taunt_duration", range.roundest(), tally.of("taunts last this long"));
        }
    }
}
