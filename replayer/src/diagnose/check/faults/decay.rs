//! `no_decay`. Only a trace can have it: in aggro's own recordings decay is a formula.

use aggro_core::event::{ThreatChange, ThreatOp};
use aggro_core::{ActorId, BattleTick, Event, Milli, Tick};
use rustc_hash::FxHashMap;

use super::Code;
use crate::describe::Figure;
use crate::diagnose::check::evidence::SinceLine;
use crate::diagnose::check::finding::Draft;
use crate::diagnose::check::watch::{Case, Detector};
use crate::diagnose::words::{Words, name};

/// Two readings this close are the same float.
const NOISE: Milli = Milli::from_thousandths(2);
/// A loss under this could hide in whole numbers.
const VISIBLE_LOSS: Milli = Milli::whole(2);

/// For each entry, the time between its lines over which it provably lost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Stillness(FxHashMap<ActorId, Still>);

#[derive(Clone, Copy, Debug)]
struct Still {
    began: Tick,
    last_line: (Tick, BattleTick),
    ticks: u32,
}

impl Stillness {
    fn line(&mut self, change: &ThreatChange, case: &mut Case<'_>) {
        let (now, settings, ledger) = ((case.world.tick(), case.now()), case.actor.settings(), change.ledger);
        let explained = match case.evidence.since_line(change.source) {
            SinceLine::Nothing | SinceLine::AwaitsCause(_) => Some(Milli::ZERO),
            SinceLine::Damage(damage) => Some(Milli::whole(damage).times(settings.damage_factor)),
            SinceLine::Other => None,
        };
        let excess = ledger.delta() - explained.unwrap_or_default();
        // Some games pin a taunter's threat while its taunt lasts.
        let is_judged = matches!(change.op, ThreatOp::Set(_))
            && ledger.after > Milli::ZERO
            && ledger.after != settings.taunt_threat;
        if (excess < -NOISE || !is_judged)
            && let Some(still) = self.0.remove(&change.source)
        {
            still.report(change.source, case);
        }
        if is_judged {
            let still =
                self.0.entry(change.source).or_insert(Still { began: now.0, last_line: now, ticks: 0 });
            if explained.is_some() && excess <= NOISE {
                still.ticks += now.1.since(still.last_line.1);
            } else if still.ticks == 0 {
                still.began = now.0;
            }
            still.last_line = now;
        }
    }
}

impl Still {
    fn report(self, source: ActorId, case: &mut Case<'_>) {
        let (world, rate) = (case.world, case.actor.settings().decay_per_second);
        let time = world.lasting(self.ticks);
        let loss = rate.times(Milli::from_thousandths((time.0.nanos() / 1_000_000) as i64));
        if self.ticks >= case.ticks(case.limits.still_time) && loss >= VISIBLE_LOSS {
            let (source, owner, loss) = (world.name(source), name(case.actor), Figure(loss));
            let message = format!(
                "{source}'s threat on {owner} lost nothing in {time}, where a decay of {rate} a second takes {loss}."
            );
            let remedy = "Run decay on every entry, and let no gain restart its clock. If the game is meant to have none, import with --set threat.decay_per_second=0.";
            case.report(self.began..=self.last_line.0, Draft::new(Code::NoDecay, message, remedy));
        }
    }
}

impl Detector for Stillness {
    fn event(&mut self, event: &Event, case: &mut Case<'_>) {
        if let Event::Threat(change) = event
            && change.owner == case.actor.id()
            && case.is_trace()
        {
            self.line(change, case);
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        let mut open: Vec<_> = self.0.drain().collect();
        open.sort_by_key(|&(source, still)| (still.began, source));
        open.into_iter().for_each(|(source, still)| still.report(source, case));
    }
}
