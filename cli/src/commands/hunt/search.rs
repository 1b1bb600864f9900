//! Runs the fights of a hunt on every core.
//!
//! They run in rounds. After each round the faults that are new are shrunk, each from its smallest
//! fight. The rounds do not depend on the number of threads, so neither does the result.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use aggro_replayer::describe::{Plain, counted};
use aggro_replayer::hunt::{Case, FaultCode, Hunt, Judge, Shrunk, shrink};
use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::batch::Shard;
use crate::harness::With;
use crate::{interrupt, output};

/// Each round is twice as long as the one before, within these bounds.
const ROUND_RUNS: (usize, usize) = (2, 1024);
/// A harness that prints something new at each crash would have no end of them.
const CRASHES_KEPT: usize = 5;
/// A harness counts as hung after five times its slowest fight so far, but never sooner than this.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);
/// The steps of a progress bar that follows the clock.
const BAR_STEPS: u64 = 1000;

pub(super) struct Search<'a> {
    hunt: Hunt,
    with: &'a With,
    /// The numbers of the fights that are left.
    numbers: Box<dyn Iterator<Item = u64> + Send + Sync>,
    time: Option<Duration>,
    began: Instant,
    round_runs: usize,
    runs: u64,
    /// The longest that a fight has taken and reached its end.
    slowest: Option<Duration>,
    known: BTreeSet<(FaultCode, String, Option<usize>)>,
    /// The code and the text of each shrunk fight.
    reported: BTreeSet<(FaultCode, String)>,
    bar: ProgressBar,
    bar_follows_clock: bool,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        hunt: Hunt,
        with: &'a With,
        runs: Option<u64>,
        time: Option<Duration>,
        shard: Shard,
    ) -> Self {
        let numbers = shard.share(0..runs.unwrap_or(u64::MAX));
        let steps = runs.map_or(BAR_STEPS, |_| numbers.size_hint().0 as u64);
        Self {
            hunt,
            with,
            numbers: Box::new(numbers),
            time,
            began: Instant::now(),
            round_runs: ROUND_RUNS.0,
            runs: 0,
            slowest: None,
            known: BTreeSet::new(),
            reported: BTreeSet::new(),
            bar: output::progress(steps),
            bar_follows_clock: runs.is_none(),
        }
    }

    /// Runs a round, and gives its new faults. None once the hunt is over.
    pub(super) fn next_round(&mut self) -> Result<Option<Vec<Shrunk>>> {
        let numbers: Vec<_> = self.numbers.by_ref().take(self.round_runs).collect();
        if numbers.is_empty() || self.is_over() {
            return Ok(None);
        }
        self.round_runs = (2 * self.round_runs).min(ROUND_RUNS.1);
        let outcomes =
            numbers.par_iter().with_max_len(4).map(|&number| self.run(number)).collect::<Result<Vec<_>>>()?;

        let mut smallest = BTreeMap::new();
        for (took, cases) in outcomes.into_iter().flatten() {
            self.runs += 1;
            if cases.iter().all(|case| case.fault.code != FaultCode::Hung) {
                self.slowest = self.slowest.max(Some(took));
            }
            for case in cases.into_iter().filter(|case| !self.known.contains(&case.fault.identity())) {
                let best = smallest.entry(case.fault.identity()).or_insert_with(|| case.clone());
                if case.scenario.commands().len() < best.scenario.commands().len() {
                    *best = case;
                }
            }
        }
        if let Some(slowest) = self.slowest {
            self.hunt.judge.decider = self.with.decider_within((5 * slowest).max(LEAST_PATIENCE));
        }
        let cases: Vec<_> = smallest.into_values().filter(|case| self.admit(case)).collect();
        let shrunk = cases.par_iter().map(|case| self.shrink(case)).collect::<Result<Vec<_>>>()?;
        let is_new = |shrunk: &Shrunk| self.reported.insert((shrunk.fault.code, shrunk.scenario.to_toml()));
        let round = shrunk.into_iter().flatten().filter(is_new).collect();
        self.bar.set_message(format!(
            "{}, {}",
            counted(self.runs, "fight"),
            counted(self.reported.len() as u64, "fault")
        ));
        Ok(Some(round))
    }

    /// Hides the progress bar while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    /// The number of fights that were run.
    pub(super) fn finish(self) -> u64 {
        self.runs
    }

    fn is_over(&self) -> bool {
        interrupt::has_come() || self.time.is_some_and(|time| self.began.elapsed() >= time)
    }

    /// How long the fight took, and its faults. None if the hunt is over.
    fn run(&self, number: u64) -> Result<Option<(Duration, Vec<Case>)>> {
        if self.is_over() {
            return Ok(None);
        }
        let began = Instant::now();
        let cases = self.hunt.run(number);
        match self.time.filter(|_| self.bar_follows_clock) {
            Some(time) => {
                self.bar
                    .set_position((self.began.elapsed().div_duration_f64(time) * BAR_STEPS as f64) as u64);
            }
            None => self.bar.inc(1),
        }
        // An interrupt ends the harness, which then looks as if it had crashed.
        Ok(if interrupt::has_come() { None } else { Some((began.elapsed(), cases?)) })
    }

    fn admit(&mut self, case: &Case) -> bool {
        let crashes = self.known.iter().filter(|(code, ..)| *code == FaultCode::Crashed).count();
        (case.fault.code != FaultCode::Crashed || crashes < CRASHES_KEPT)
            && self.known.insert(case.fault.identity())
    }

    fn shrink(&self, case: &Case) -> Result<Option<Shrunk>> {
        self.bar.set_message(format!("shrinking {}", case.fault.code));
        let shrunk = shrink(case, &self.hunt.judge, &interrupt::has_come)?;
        if case.fault.code == FaultCode::Hung && shrunk.is_minimal {
            // It was given little time, so it may only have been slow.
            let patient = Judge { decider: self.with.decider(), ..self.hunt.judge.clone() };
            let hangs =
                patient.cases(&shrunk.scenario)?.iter().any(|case| case.fault.code == FaultCode::Hung);
            return Ok((hangs || interrupt::has_come()).then_some(shrunk));
        }
        if !shrunk.repeats && !interrupt::has_come() {
            let fault = Plain(&case.fault.message);
            self.suspend(|| {
                output::warn(format!(
                    "the AI is not deterministic: a second run of the fight did not show that {fault}"
                ));
            });
        }
        Ok((shrunk.repeats || case.fault.code != FaultCode::Hung).then_some(shrunk))
    }
}
