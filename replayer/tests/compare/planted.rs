//! A change planted on a random tick of a random fight comes back as exactly that tick and field.

use aggro_core::event::{Cause, ThreatReason};
use aggro_core::{Action, Command, Event, Extensions, Milli, Step};
use aggro_recorder::format::{Memory, Options, Writer};
use aggro_replayer::compare::{Filter, Verdict, diff, replay};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{RandomFight, fights, seeded};
use crate::{json, open, parting};

/// Changes one field of an event, and gives its key in JSON.
fn plant(event: &mut Event) -> Option<&'static str> {
    Some(match event {
        Event::Damage { amount, .. } => {
            *amount += 1;
            "amount"
        }
        Event::Heal { label, .. } => {
            *label = Some("Planted".into());
            "label"
        }
        Event::Threat(change) if change.reason == ThreatReason::Damage => {
            change.reason = ThreatReason::Control;
            "reason"
        }
        Event::Switch(switch) if switch.cause != Some(Cause::Overtaken) => {
            switch.cause = Some(Cause::Overtaken);
            "cause"
        }
        Event::Cast { ready, .. } => {
            *ready = ready.after(1);
            "cooldown"
        }
        Event::Transfer { share, .. } => {
            *share = Milli::ONE;
            "share"
        }
        Event::Rejected { reason, .. } => {
            *reason = None;
            "reason"
        }
        _ => return None,
    })
}

/// The fight's recording, with one event changed; and that event's tick and field.
fn planted(fight: &RandomFight, which: Index) -> Option<(Vec<u8>, u32, &'static str)> {
    let mut running = fight.start();
    let mut steps: Vec<Step> = fight.ticks.iter().map(|commands| running.step(commands).clone()).collect();
    let events =
        steps.iter_mut().flat_map(|Step { tick, events, .. }| events.iter_mut().map(|event| (*tick, event)));
    let mut candidates: Vec<_> =
        events.filter(|(_, event)| plant(&mut (**event).clone()).is_some()).collect();
    let (tick, event) =
        (!candidates.is_empty()).then(|| candidates.swap_remove(which.index(candidates.len())))?;
    let field = plant(event)?;

    let (mut running, memory) = (fight.start(), Memory::default());
    let mut writer = Writer::for_fight(memory.output(), &running, &Options::default()).unwrap();
    for (commands, step) in fight.ticks.iter().zip(&steps) {
        running.step(commands);
        writer.write(step, Some(&running)).unwrap();
    }
    writer.finish().unwrap();
    Some((memory.bytes(), tick.0, field))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_planted_event(fight in fights(), which in any::<Index>()) {
        let Some((forged, tick, field)) = planted(&fight, which) else { return Err(TestCaseError::reject("nothing to change")) };
        let (honest, forged) = (open(fight.record()), open(forged));
        for report in [replay(&forged, &Extensions::default()), diff(&honest, &forged, &Filter::default())] {
            let (found_tick, fields) = parting(&report);
            prop_assert_eq!((report.verdict(), found_tick, fields.first()), (Verdict::Different, tick, Some(&field)), "{}", report);
            prop_assert_eq!(&json(&report)["inputs"], "same");
        }
    }

    #[test]
    fn a_planted_command(fight in fights(), tick in any::<Index>(), place in any::<Index>()) {
        let tick = tick.index(fight.ticks.len());
        let place = place.index(fight.ticks[tick].len() + 1);
        let [one, other] = [10, 11].map(|amount| {
            let mut fight = fight.clone();
            fight.ticks[tick].insert(place, Command::new("Tank", Action::damage(amount)).on("Guard"));
            open(fight.record())
        });
        let report = diff(&one, &other, &Filter::default());
        prop_assert_eq!(parting(&report), (tick as u32, vec!["amount"]), "{}", report);
        prop_assert_eq!(&json(&report)["inputs"], "different");
    }
}
