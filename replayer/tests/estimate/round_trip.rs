//! Our own export of random fights, as a trace.

use aggro_core::Tick;
use aggro_recorder::import::import_in_memory;
use aggro_replayer::describe::EventView;
use aggro_replayer::estimate::agreement;
use aggro_replayer::timeline::{Item, Timeline};
use proptest::prelude::*;
use serde_json::Value;

use crate::common::{fights, seeded};

fn export(timeline: &Timeline) -> Vec<Value> {
    let (mut lines, mut cursor) = (Vec::new(), timeline.cursor(Tick(0)..).unwrap());
    while let Some(item) = cursor.next().unwrap() {
        if let Item::Step(step) = item {
            lines.extend(
                EventView::all(step.events, step.world).map(|view| serde_json::to_value(view).unwrap()),
            );
        }
    }
    lines
}

pub(crate) fn imported(lines: &[Value]) -> Timeline {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Timeline::from_bytes(import_in_memory(&text).unwrap()).unwrap()
}

/// Without what a trace works out anew: hit points' own events, and all of the ledger but `after`.
fn lasting(mut lines: Vec<Value>) -> Vec<Value> {
    lines.retain(|line| line["kind"] != "hp");
    for line in &mut lines {
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| !["decayed", "before", "delta", "regular"].contains(&key.as_str()));
    }
    lines
}

#[test]
fn every_new_line_of_a_trace_comes_out_as_it_went_in() {
    let lines = r#"{"kind": "rules", "selector": "highest_score", "forget_distance": null, "taunt_forces": false}
        {"kind": "spawn", "actor": "Bot", "master": "Mage", "leash": 60}
        {"kind": "rules", "actor": "Bot", "think_interval": 0.4}
        {"kind": "think", "dt": 0.016666668}
        {"kind": "score", "actor": "Bot", "of": "goal", "scores": {"Flee": 0.7}}
        {"kind": "state", "actor": "Bot", "state": "looting"}
        {"kind": "damage", "source": "Bot", "target": "Bot", "amount": 1, "periodic": true}
        {"kind": "taunt", "source": "Bot", "target": "Bot", "assumed": true, "duration": 3}
        {"kind": "threat", "owner": "Bot", "source": "Bot", "after": 5, "logged_reason": "near"}
        {"kind": "switch", "owner": "Bot", "to": "Bot", "logged_cause": "nearest visible"}
        {"kind": "aura", "source": "Bot", "target": "Bot", "aura": "burn", "stacks": 2, "stun": true}
        {"kind": "dispel", "target": "Bot", "aura": "burn"}"#;
    let at_zero = |line: &str| line.replace("{\"kind", "{\"time\": 0, \"kind").parse().unwrap();
    let lines: Vec<Value> = lines.lines().map(at_zero).collect();
    let exported = export(&imported(&lines));
    assert_eq!(exported.len(), lines.len());
    for (line, exported) in lines.iter().zip(&exported) {
        assert!(
            line.as_object().unwrap().iter().all(|(key, value)| exported.get(key) == Some(value)),
            "{exported}"
        );
    }
    assert_eq!(export(&imported(&exported)), exported);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_line_of_any_fight_survives(fight in fights()) {
        let original = export(&Timeline::from_bytes(fight.record()).unwrap());
        let again = lasting(export(&imported(&original)));
        let original = lasting(original);
        for (original, again) in original.iter().zip(&again) {
            prop_assert!(original == again, "{original} became {again}");
        }
        prop_assert_eq!(original.len(), again.len());
    }

    #[test]
    fn the_disagreements_of_any_fight_are_the_time_that_was_not_agreed(fight in fights()) {
        let trace = imported(&export(&Timeline::from_bytes(fight.record()).unwrap()));
        let (report, rate) = (agreement(&trace, &fight.setup.rules.threat, None).unwrap(), trace.tick_rate());
        let ticks = |time| rate.ticks_in(time);
        let disagreed: u32 = report.disagreements.iter().map(|span| ticks(span.to) - ticks(span.from)).sum();
        prop_assert_eq!(ticks(report.agreed_time) + disagreed, ticks(report.compared_time));
    }
}
