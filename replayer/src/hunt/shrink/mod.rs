//! Making a fight smaller, for as long as it shows the same fault.
//!
//! Each of the `passes` offers smaller fights. One is kept if its text reads as a scenario and its run
//! shows the fault again. The passes are repeated until none has anything more to offer. So taking any
//! one command or actor out of the result makes the fault go.

mod passes;
mod round;
mod simpler;

use std::collections::HashSet;
use std::hash::BuildHasher;

use aggro_core::{Milli, Name, Tick};
use aggro_recorder::source::{Bounds, Check, Expectation, Overrides, Scenario};

use super::{Case, Fault, FaultCode, HuntError, Judge};
use crate::compare::meets_expectations;
use crate::decider::Decider;
use crate::timeline::Timeline;

/// The smallest fight that was found to show a fault.
#[derive(Debug)]
#[non_exhaustive]
pub struct Shrunk {
    /// The fault, as this fight shows it.
    pub fault: Fault,
    /// The fight, with an `expect` entry that fails until the fault is fixed.
    pub scenario: Scenario,
    /// Its run, as far as that went.
    pub recording: Option<Timeline>,
    /// Whether a second run showed the fault again. If not, the fight is as it was found.
    pub repeats: bool,
    /// Whether shrinking reached its end, and was not stopped.
    pub is_minimal: bool,
}

/// Shrinks `case` until that is done, or `stop` says so.
pub fn shrink(case: &Case, judge: &Judge, stop: &dyn Fn() -> bool) -> Result<Shrunk, HuntError> {
    let Case { fault, scenario } = case.clone();
    let judge = Judge { decider: judge.decider.clone(), codes: vec![fault.code] };
    let mut shrinker = Shrinker {
        overrides: judge.decider.admitted_by(Overrides::default()),
        is_ours_sound: fault.code == FaultCode::Expectation
            && judge.decider.is_own()
            && passes_our_rules(&scenario),
        best: Shrunk { fault, scenario, recording: None, repeats: false, is_minimal: false },
        judge,
        stop,
        tried: HashSet::new(),
        kept: 0,
    };
    // An offer that cannot be read is passed over, but the fight itself must be readable.
    Scenario::parse_with(&case.scenario.to_toml(), &shrinker.overrides)?;
    if let Err(Halt::Failed(error)) = shrinker.run() {
        return Err(*error);
    }
    let mut best = shrinker.best;
    if let Some(entry) = expectation(&best.fault, &best.scenario) {
        best.scenario.expectations_mut().push(entry);
    }
    Ok(best)
}

fn passes_our_rules(scenario: &Scenario) -> bool {
    meets_expectations(scenario, &Decider::default()).unwrap_or(false)
}

/// An entry that fails for as long as the fault is there, unless the fault is that one fails.
fn expectation(fault: &Fault, scenario: &Scenario) -> Option<Expectation> {
    let (actor, check) = match fault.code {
        FaultCode::Expectation => return None,
        FaultCode::Finding(code) => (fault.actor.clone()?, Check::NoFinding(Name::from(code.as_str()))),
        // Any fight that reaches its end meets this one.
        FaultCode::Crashed | FaultCode::Hung | FaultCode::BadLine => {
            let any_number = Bounds { min: Some(Milli::ZERO), max: None };
            (passes::actor_names(scenario).into_iter().next()?, Check::Switches(any_number))
        }
    };
    Some(Expectation::new(actor, Tick(0)..=scenario.last_tick(), check))
}

/// Why the passes end early.
enum Halt {
    Stopped,
    Failed(Box<HuntError>),
}

type Step<T = ()> = Result<T, Halt>;

struct Shrinker<'a> {
    best: Shrunk,
    judge: Judge,
    overrides: Overrides,
    /// Whether aggro's rules meet the expectation that the user's AI fails. Then they must meet it in a
    /// smaller fight too, or no mended AI could.
    is_ours_sound: bool,
    stop: &'a dyn Fn() -> bool,
    /// The hash of the text of each fight that was offered.
    tried: HashSet<u64>,
    kept: usize,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Step {
        self.best.repeats = self.offer(|_| {})?;
        while self.best.repeats && !self.best.is_minimal {
            let kept = self.kept;
            passes::PASSES.iter().try_for_each(|pass| pass(self))?;
            self.best.is_minimal = self.kept == kept;
        }
        Ok(())
    }

    fn scenario(&self) -> &Scenario {
        &self.best.scenario
    }

    fn fault(&self) -> &Fault {
        &self.best.fault
    }

    /// Keeps the fight after `change` if it shows the fault, and says whether it did.
    fn offer(&mut self, change: impl FnOnce(&mut Scenario)) -> Step<bool> {
        let mut changed = self.scenario().clone();
        change(&mut changed);
        let text = changed.to_toml();
        let is_new = self.tried.insert(self.tried.hasher().hash_one(&text));
        let scenario = is_new.then(|| Scenario::parse_with(&text, &self.overrides).ok()).flatten();
        // An `expect` entry needs an actor to be about.
        let is_usable = |scenario: &Scenario| !passes::actor_names(scenario).is_empty();
        let scenario = scenario.filter(|it| is_usable(it) && (!self.is_ours_sound || passes_our_rules(it)));
        let Some(scenario) = scenario else { return Ok(false) };

        let trial = self.judge.trial(&scenario);
        // What stops a hunt may have ended its harness too, so this run proves nothing.
        if (self.stop)() {
            return Err(Halt::Stopped);
        }
        let trial = trial.map_err(|error| Halt::Failed(error.into()))?;
        let Some(fault) = trial.faults.into_iter().find(|fault| self.is_same(fault)) else {
            return Ok(false);
        };
        (self.best.fault, self.best.scenario, self.best.recording) = (fault, scenario, trial.recording);
        self.kept += 1;
        Ok(true)
    }

    /// With no AI that meets a failed expectation, nothing shows that a smaller fight could meet it. So it must
    /// fail there just as it did: at the same time, and with the same value.
    fn is_same(&self, fault: &Fault) -> bool {
        let is_pinned = fault.code == FaultCode::Expectation && !self.is_ours_sound;
        fault.repeats(self.fault()) && (!is_pinned || fault.message == self.fault().message)
    }

    /// Offers the change with each of `values`, until one is kept.
    fn first<T>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        change: impl Fn(&mut Scenario, T),
    ) -> Step<bool> {
        for value in values {
            if self.offer(|scenario| change(scenario, value))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
