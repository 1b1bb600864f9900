//! `no_decay`. Only a trace can have it: in aggro's own recordings decay is a formula.

use std::collections::BTreeMap;

use aggro_core::{ActorId, Tick};

use super::Code;
use crate::describe::Figure;
use crate::diagnose::check::case::{Case, Detector};
use crate::diagnose::check::finding::Draft;
use crate::diagnose::words::{Words, name};
use crate::rules::accounts::Reading;
use crate::rules::milli;

/// Two readings this close are the same float.
const NOISE: f64 = 0.0025;
/// A loss under this could hide in whole numbers.
const VISIBLE_LOSS: f64 = 2.0;

/// For each entry, the time between its lines over which it provably lost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Stillness(BTreeMap<ActorId, Still>);

#[derive(Clone, Copy, Debug)]
struct Still {
    began: Tick,
    ended: Tick,
    seconds: f64,
    has_decayed: bool,
}

impl Still {
    fn report(self, source: ActorId, case: &mut Case<'_>) {
        let (world, rate) = (case.world, case.situation.rules.settings().decay_per_second);
        // A habit of decay may be that of one part of an entry, which can run out.
        let is_declared =
            world.declared(Some(case.actor)).is_none_or(|rules| rules.threat.decay_per_second.is_some());
        let ticks = (self.seconds * f64::from(world.rules().tick_rate.per_second())).round() as u32;
        let loss = rate.to_f64() * self.seconds;
        if ticks >= case.ticks(case.limits.still_time)
            && loss >= VISIBLE_LOSS
            && (is_declared || !self.has_decayed)
        {
            let (source, owner, time, loss) =
                (world.name(source), name(case.actor), world.lasting(ticks), Figure(milli(loss)));
            let message = format!(
                "{source}'s threat on {owner} lost nothing in {time}, where a decay of {rate} a second takes {loss}."
            );
            let remedy = "Run decay on every entry, and let no gain restart its clock. If the game is meant to have none, declare decay_per_second as 0.";
            case.report(self.began..=self.ended, Draft::new(Code::NoDecay, message, remedy));
        }
    }
}

impl Detector for Stillness {
    fn read(&mut self, readings: &[Reading], case: &mut Case<'_>) {
        // A shown factor may have been fitted to make up for the missing decay, so it is not used.
        let (now, settings) = (case.world.tick(), case.actor.settings());
        for reading @ Reading { source, deeds, .. } in readings {
            let Some(after) = reading.after else { continue };
            let factor = settings.damage_factor.times(case.world.actor(*source).spec().threat_factor);
            let is_explained = !deeds.is_unclear && deeds.healing == 0.0 && deeds.redirect.is_none();
            let excess = reading.gain(0.0) - if is_explained { deeds.damage * factor.to_f64() } else { 0.0 };
            // Some games pin a taunter's threat while its taunt lasts.
            let is_judged = reading.before > 0.0 && after > 0.0 && after != settings.taunt_threat.to_f64();
            let fresh = Still { began: now, ended: now, seconds: 0.0, has_decayed: false };
            let still = self.0.entry(*source).or_insert(fresh);
            if excess < -NOISE || !is_judged {
                let has_decayed = still.has_decayed || (is_judged && excess < -NOISE);
                std::mem::replace(still, Still { has_decayed, ..fresh }).report(*source, case);
            } else if is_explained && excess <= NOISE {
                (still.seconds, still.ended) = (still.seconds + reading.elapsed, now);
            } else if still.seconds == 0.0 {
                still.began = now;
            }
        }
    }

    fn close(&mut self, case: &mut Case<'_>) {
        std::mem::take(&mut self.0).into_iter().for_each(|(source, still)| still.report(source, case));
    }
}
