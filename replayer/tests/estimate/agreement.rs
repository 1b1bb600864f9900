//! Worked examples. Ticks are 0.05 s long, and a trace's last tick counts.

use std::ops::ControlFlow;

use aggro_core::{Milli, Name, Tick};
use aggro_recorder::format::Memory;
use aggro_replayer::estimate::{Agreement, EstimateError, agreement, estimated};
use aggro_replayer::timeline::Timeline;
use serde_json::{Value, json};

use crate::round_trip::imported;

fn run(lines: &[Value], settings: &[(&str, &str)]) -> Agreement {
    let trace = imported(lines);
    let mut threat = trace.setup().rules.threat.clone();
    for (key, text) in settings {
        threat.set(key, text).unwrap();
    }
    agreement(&trace, &threat, None).unwrap()
}

fn hit(time: u32, source: &str, amount: u32) -> Value {
    json!({"time": time, "kind": "damage", "source": source, "target": "Guard", "amount": amount})
}

fn switch(time: u32, to: &str) -> Value {
    json!({"time": time, "kind": "switch", "owner": "Guard", "to": to})
}

fn about(time: u32, kind: &str, actor: &str) -> Value {
    json!({"time": time, "kind": kind, "actor": actor})
}

fn spans(report: &Agreement) -> Vec<String> {
    let name = |name: &Option<Name>| name.as_deref().unwrap_or("nobody").to_owned();
    let spans = report.disagreements.iter();
    spans
        .map(|span| {
            format!("{}-{} {} for {}", span.from, span.to, name(&span.game_target), name(&span.aggro_target))
        })
        .collect()
}

/// Guard's estimated table, highest first.
fn table(lines: &[Value], seconds: u32) -> Vec<String> {
    let mut timeline = estimated(&imported(lines), |_| ControlFlow::Continue(())).unwrap();
    let world = timeline.world_at(Tick(seconds * timeline.tick_rate().per_second())).unwrap();
    let mut entries: Vec<_> = world.table(world.named("Guard").unwrap()).entries().collect();
    entries.sort_by_key(|entry| -entry.threat());
    entries.iter().map(|entry| format!("{} {}", world.actor(entry.source()).name(), entry.threat())).collect()
}

#[test]
fn a_switch_without_a_margin_disagrees_until_the_margin_is_set_to_match() {
    let lines = [
        hit(0, "Tank", 100),
        switch(0, "Tank"),
        hit(1, "Rogue", 110),
        switch(1, "Rogue"),
        hit(4, "Rogue", 50),
    ];
    let report = run(&lines, &[]);
    assert_eq!(spans(&report), ["1-4 Rogue for Tank"]);
    let threats = (report.disagreements[0].game_threat, report.disagreements[0].aggro_threat);
    assert_eq!(threats, (Some(Milli::whole(110)), Some(Milli::whole(96))));
    assert_eq!(
        report.headline(),
        "the targets agree 25.9% of the time (1.05s of 4.05s), and at 1 of the game's 2 switches"
    );
    assert!(run(&lines, &[("switch_threshold", "0")]).is_total());
}

#[test]
fn a_taunt_with_no_duration_of_its_own_follows_the_setting() {
    let taunt = json!({"time": 1, "kind": "taunt", "source": "Tank", "target": "Guard"});
    let lines = [hit(0, "Rogue", 500), switch(0, "Rogue"), taunt, switch(1, "Tank"), switch(6, "Rogue")];
    assert_eq!(spans(&run(&lines, &[])), ["4-6 Tank for Rogue"]);
    assert!(run(&lines, &[("taunt_duration", "5")]).is_total());
}

#[test]
fn an_owner_that_has_gone_silent_is_not_compared() {
    let report = run(&[hit(0, "Tank", 100), switch(0, "Tank"), about(100, "death", "Bystander")], &[]);
    assert_eq!((report.compared_time.to_string(), report.share), ("10".to_owned(), Some(Milli::ONE)));
}

#[test]
fn a_trace_with_no_switch_has_no_share_but_has_tables() {
    let heal = json!({"time": 1, "kind": "heal", "source": "Priest", "target": "Tank", "amount": 300});
    let lines = [hit(0, "Tank", 100), heal, about(2, "death", "Bystander")];
    assert_eq!(run(&lines, &[]).share, None);
    assert_eq!(table(&lines, 2), ["Priest 146", "Tank 92"]);
}

#[test]
fn distance_counts_only_if_everyone_is_placed() {
    let place = |actor, x| json!({"time": 0, "kind": "place", "actor": actor, "position": [x, 0]});
    let lines = [
        place("Guard", 100),
        place("Rogue", 0),
        place("Tank", 101),
        hit(0, "Rogue", 90),
        hit(0, "Tank", 10),
        switch(0, "Tank"),
    ];
    assert_eq!(table(&lines, 0), ["Tank 10"]);
    assert_eq!(table(&lines[1..], 0), ["Rogue 90", "Tank 10"]);
}

#[test]
fn the_dead_gain_nothing_until_a_new_life_however_late() {
    for kind in ["spawn", "revive"] {
        let lines = [
            hit(0, "Tank", 900),
            about(1, "death", "Tank"),
            hit(2, "Tank", 50),
            about(30, kind, "Tank"),
            hit(31, "Tank", 70),
        ];
        assert_eq!((table(&lines, 2), table(&lines, 31)), (vec![], vec!["Tank 70".to_owned()]));
    }
}

#[test]
fn a_reset_and_the_end_of_a_fight_empty_the_tables() {
    let flow = |time, state| json!({"time": time, "kind": "flow", "state": state});
    let lines = [
        hit(0, "Tank", 900),
        about(1, "reset", "Guard"),
        hit(2, "Rogue", 40),
        flow(3, "unloading"),
        about(4, "spawn", "Bard"),
        flow(5, "battle"),
        hit(5, "Bard", 7),
    ];
    assert_eq!(
        (table(&lines, 2), table(&lines, 5)),
        (vec!["Rogue 40".to_owned()], vec!["Bard 7".to_owned()])
    );
}

#[test]
fn the_run_is_recorded_as_an_estimate_which_is_no_trace() {
    let (trace, memory) = (imported(&[hit(0, "Tank", 100), hit(2, "Tank", 1)]), Memory::default());
    let settings = &trace.setup().rules.threat;
    agreement(&trace, settings, Some(memory.output())).unwrap();
    let saved = Timeline::from_bytes(memory.bytes()).unwrap();
    assert_eq!((saved.last_tick(), saved.header().tags["estimate"].as_str()), (Tick(40), "true"));
    assert!(matches!(agreement(&saved, settings, None), Err(EstimateError::NotATrace)));
}

#[test]
fn a_long_run_can_be_stopped_and_too_long_a_one_is_refused() {
    let until = |seconds| imported(&[hit(0, "Tank", 1), hit(seconds, "Tank", 1)]);
    let watch = |tick| if tick < Tick(500) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    assert!(matches!(estimated(&until(86_400), watch), Err(EstimateError::Cancelled)));
    assert!(matches!(estimated(&until(86_401), |_| ControlFlow::Continue(())), Err(EstimateError::TooLong)));
}

#[test]
fn a_spawn_can_give_the_tank_its_stance() {
    let stance = json!({"time": 0, "kind": "spawn", "actor": "Tank", "threat_factor": 3});
    assert_eq!(table(&[stance, hit(0, "Tank", 10), hit(0, "Rogue", 20)], 0), ["Tank 30", "Rogue 20"]);
}

#[test]
fn an_estimate_follows_the_rules_that_the_game_declares() {
    let lines = [
        json!({"time": 0, "kind": "rules", "decay_per_second": 0, "taunt_forces": false}),
        json!({"time": 0, "kind": "rules", "actor": "Tank", "threat_factor": 2}),
        hit(0, "Tank", 100),
        switch(0, "Tank"),
        json!({"time": 1, "kind": "taunt", "source": "Rogue", "target": "Guard"}),
        json!({"time": 1, "kind": "threat", "owner": "Guard", "source": "Rogue", "after": 70, "reason": "taunt"}),
        hit(2, "Rogue", 5),
    ];
    assert_eq!(table(&lines, 2), ["Tank 200", "Rogue 75"]);
}

#[test]
fn an_estimate_follows_redirects_of_different_shares() {
    let redirect = |time, share| json!({"time": time, "kind": "transfer", "source": "Rogue", "target": "Tank", "share": share, "duration": 0.5});
    let no_decay = json!({"time": 0, "kind": "rules", "decay_per_second": 0});
    let lines = [
        no_decay,
        switch(0, "Tank"),
        redirect(1, 1.0),
        hit(1, "Rogue", 100),
        redirect(2, 0.25),
        hit(2, "Rogue", 40),
    ];
    assert_eq!(table(&lines, 2), ["Tank 110", "Rogue 30"]);
}
