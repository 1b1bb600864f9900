//! `stun_locked`.

use aggro_core::{BattleTick, Event, Seconds, Span, Tick};

use super::Code;
use crate::describe::counted;
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::leaf::{Doing, handles};
use crate::diagnose::words::{Words, name};

/// A break this long is time enough to act.
const BREATHER: Seconds = Seconds::from_millis(1000);
/// Fewer hits than this are stuns, not a lock.
const FEWEST_HITS: u64 = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Stuns {
    chain: Option<Chain>,
    /// Since when an aura or a trace's path has shown a flinch that is not yet in the chain.
    flinching: Option<BattleTick>,
}

/// Hits that follow each other closely.
#[derive(Clone, Copy, Debug)]
struct Chain {
    began: Tick,
    span: Span,
    /// The ticks of the span for which the actor was hit.
    held: u32,
    hits: u64,
    longest: u32,
    controls: u64,
}

impl Chain {
    fn percent_held(self, of_ticks: u32) -> u64 {
        u64::from(self.held) * 100 / u64::from(of_ticks.max(1))
    }
}

impl Stuns {
    fn hit(&mut self, span: Span, case: &mut Case<'_>) -> Option<&mut Chain> {
        if span.ticks() == 0 || !case.actor.is_active() {
            return None;
        }
        let is_broken = |chain: Chain| {
            span.from.since(chain.span.until) >= case.ticks(BREATHER)
                || chain.percent_held(span.from.since(chain.span.from)) < case.limits.stun_percent.into()
        };
        if self.chain.is_some_and(is_broken) {
            self.end_chain(case);
        }
        let (began, start) = (
            Tick(case.world.tick().0.saturating_sub(case.now().since(span.from))),
            Span { until: span.from, ..span },
        );
        let chain =
            self.chain.get_or_insert(Chain { began, span: start, held: 0, hits: 0, longest: 0, controls: 0 });
        let added = span.until.since(span.from.max(chain.span.until));
        (added > 0).then(|| {
            (chain.span.until, chain.held, chain.hits, chain.longest) =
                (span.until, chain.held + added, chain.hits + 1, chain.longest.max(added));
            chain
        })
    }

    /// Adds the flinch that an aura or a trace's path has shown so far.
    fn count_flinch(&mut self, case: &mut Case<'_>) {
        if let Some(from) = self.flinching.take() {
            self.hit(Span { from, until: case.now() }, case);
        }
    }

    fn end_chain(&mut self, case: &mut Case<'_>) {
        let Some(mut chain) = self.chain.take() else { return };
        let unserved = chain.span.until.since(case.now());
        let lasted = chain.span.ticks().saturating_sub(unserved);
        chain.held = chain.held.saturating_sub(unserved);
        if lasted < case.ticks(case.limits.stun_time)
            || chain.hits < FEWEST_HITS
            || chain.longest > lasted / 2
            || !Self::can_be_held(case)
        {
            return;
        }
        let (percent, time, hits) =
            (chain.percent_held(lasted), case.world.lasting(lasted), counted(chain.hits, "hit"));
        let message = format!(
            "{} was unable to act for {percent}% of {time}, under {hits} in a row.",
            name(case.actor)
        );
        let remedy = match case.actor.spec() {
            _ if chain.controls * 2 > chain.hits => {
                "Shorten the control effects, or make each one that follows another shorter.".to_owned()
            }
            _ if !case.situation.is_complete() => {
                "Let damage start no new flinch for a while after the last.".to_owned()
            }
            spec => format!(
                "Raise its flinch_cooldown of {}s to several times its flinch of {}s.",
                spec.flinch_cooldown, spec.flinch
            ),
        };
        let ended = chain.began.after(lasted).min(case.world.tick());
        case.report(chain.began..=ended, Draft::new(Code::StunLocked, message, remedy));
    }

    /// Whether it has a mind that being hit stops.
    fn can_be_held(case: &Case<'_>) -> bool {
        match case.actor.tree() {
            tree if !case.situation.is_complete() => tree.is_some() || case.actor.is_owner(),
            Some(state) => {
                case.world.tree(state.tree).nodes().iter().any(|node| handles(node, Doing::Flinching))
            }
            None => false,
        }
    }
}

impl Detector for Stuns {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        let me = case.actor.id();
        match *event {
            Event::Damage { target, flinch, .. } if target == me => {
                self.count_flinch(case);
                flinch.map(|span| self.hit(span, case));
            }
            Event::Control { target, span, .. } if target == me => {
                if let Some(chain) = self.hit(span, case) {
                    chain.controls += 1;
                }
            }
            Event::Aura { holder, ref aura, .. } if holder == me && aura.stun => self.count_flinch(case),
            Event::Life { .. } => self.close(case),
            _ => {}
        }
    }

    fn look(&mut self, case: &mut Case<'_>) {
        if case.actor.is_stunned()
            || (!case.situation.is_complete() && case.doing() == Some(Doing::Flinching))
        {
            self.flinching.get_or_insert(case.now());
        } else {
            self.count_flinch(case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        self.count_flinch(case);
        self.end_chain(case);
    }
}
