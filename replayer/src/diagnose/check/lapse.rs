//! A state that is a fault if it lasts.

use aggro_core::{BattleTick, Seconds, Tick};

use super::case::Case;
use super::finding::Draft;
use crate::diagnose::words::Words;

/// Blows that were already on their way have landed within this long.
pub(super) const IN_FLIGHT: Seconds = Seconds::from_millis(1000);

/// What is kept of a lapse's beginning. It is put into words only if the lapse lasts.
pub(super) trait Facts {
    fn into_draft(self, case: &Case<'_>) -> Draft;
}

impl Facts for Draft {
    fn into_draft(self, _: &Case<'_>) -> Draft {
        self
    }
}

/// What a look showed is taken to hold until the next. Time in a pause does not count.
#[derive(Clone, Debug)]
pub(super) struct Lapse<F = Draft>(Option<Open<F>>);

#[derive(Clone, Debug)]
struct Open<F> {
    facts: F,
    began: Tick,
    ended: Tick,
    /// For how many ticks it has been wrong, and for how many it may be.
    lasted: u32,
    allowed: u32,
    /// The last look, if that showed it wrong.
    wrong_at: Option<BattleTick>,
    /// Whether it counts only once the actor is seen to strike.
    needs_strike: bool,
}

impl<F> Default for Lapse<F> {
    fn default() -> Self {
        Self(None)
    }
}

impl<F: Facts> Lapse<F> {
    /// A look shows the state. `facts` gives them, and for how many ticks the state is allowed.
    pub(super) fn hold(&mut self, case: &Case<'_>, facts: impl FnOnce(&Case<'_>) -> (F, u32)) {
        let open = self.0.get_or_insert_with(|| {
            let ((facts, allowed), began) = (facts(case), case.world.tick());
            Open { facts, began, ended: began, lasted: 0, allowed, wrong_at: None, needs_strike: false }
        });
        open.catch_up(case);
        open.wrong_at = Some(case.now());
    }

    /// [`hold`](Self::hold), for a state of the target.
    ///
    /// Where a trace logs only whom the actor swings at, the logged target may be long out of date.
    /// Then the lapse counts only if the actor is seen to [`strike`](Self::strike) that target.
    pub(super) fn hold_of_target(
        &mut self,
        case: &Case<'_>,
        allowed: u32,
        facts: impl FnOnce(&Case<'_>) -> F,
    ) {
        let is_new = self.0.is_none();
        self.hold(case, |case| (facts(case), allowed));
        if let Some(open) = self.0.as_mut().filter(|_| is_new) {
            open.needs_strike = !case.shows_decisions();
        }
    }

    /// A look cannot tell. The time until the next neither counts toward the lapse nor ends it.
    pub(super) fn suspend(&mut self, case: &Case<'_>) {
        if let Some(open) = &mut self.0 {
            open.catch_up(case);
            open.wrong_at = None;
        }
    }

    pub(super) fn strike(&mut self, case: &Case<'_>) {
        if let Some(open) = &mut self.0 {
            open.catch_up(case);
            open.needs_strike &= open.lasted <= case.ticks(IN_FLIGHT);
        }
    }

    pub(super) fn facts(&self) -> Option<&F> {
        self.0.as_ref().map(|open| &open.facts)
    }

    pub(super) fn facts_mut(&mut self) -> Option<&mut F> {
        self.0.as_mut().map(|open| &mut open.facts)
    }

    /// For how many ticks the state has held by now.
    pub(super) fn lasted(&mut self, case: &Case<'_>) -> u32 {
        self.0.as_mut().map_or(0, |open| {
            open.catch_up(case);
            open.lasted
        })
    }

    pub(super) fn close(&mut self, case: &mut Case<'_>) {
        self.close_if(true, case);
    }

    /// Ends it, and reports it if it lasted and `is_proven`. Returns whether it did.
    #[inline]
    pub(super) fn close_if(&mut self, is_proven: bool, case: &mut Case<'_>) -> bool {
        let lasted = self.lasted(case);
        let is_fault = |open: &Open<F>| is_proven && lasted > open.allowed && !open.needs_strike;
        let Some(open) = self.0.take().filter(is_fault) else { return false };
        let mut draft = open.facts.into_draft(case);
        draft.message += &format!(" That lasted {}.", case.world.lasting(lasted));
        case.report(open.began..=open.ended, draft);
        true
    }
}

impl<F> Open<F> {
    fn catch_up(&mut self, case: &Case<'_>) {
        if let Some(since) = &mut self.wrong_at {
            self.lasted = self.lasted.saturating_add(case.now().since(*since));
            (*since, self.ended) = (case.now(), case.world.tick());
        }
    }
}
