use std::ops::ControlFlow;

use aggro_core::{Action, Event, Extensions, Fight, Milli, Tick};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::import::import_in_memory;
use aggro_recorder::session::{Session, record};
use aggro_replayer::compare::{Filter, Report, Verdict, diff, record_replay, replay, replay_watched};
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;

use crate::common::{fights, seeded};
use crate::{FIGHT, bytes, forged, json, open, parting, recorded, scenario};

const ONE_HIT: &str = r#"
duration = 5
actors = [{ name = "Dummy", team = "keep", hp = 500, selector = "highest_threat" }, { name = "Tank", team = "party" }]
commands = [{ at = 0, actor = "Tank", do = "damage", target = "Dummy", amount = 100 }]
"#;

fn replayed(timeline: &Timeline) -> Report {
    replay(timeline, &Extensions::default())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn what_was_recorded_replays_twice(fight in fights()) {
        let timeline = open(fight.record());
        for _ in 0..2 {
            let report = replayed(&timeline);
            prop_assert_eq!(report.verdict(), Verdict::Same, "{}", report);
        }
    }

    #[test]
    fn a_recording_that_began_in_mid_fight_replays(fight in fights(), start in 1..39_usize) {
        let (mut running, memory) = (fight.start(), Memory::default());
        fight.ticks[..start].iter().for_each(|commands| _ = running.step(commands));
        let mut session = Session::new(running, memory.output(), &Options::default()).unwrap();
        fight.ticks[start..].iter().for_each(|commands| _ = session.step(commands).unwrap());
        session.finish().unwrap();
        let report = replayed(&open(memory.bytes()));
        prop_assert_eq!(report.verdict(), Verdict::Same, "{}", report);
    }
}

#[test]
fn a_changed_command_is_caught_at_its_tick() {
    let timeline = forged(
        &scenario(FIGHT, &[]),
        |_| {},
        |step| {
            if let (Tick(60), Some(Event::Command(command))) = (step.tick, step.events.first_mut()) {
                command.action = Action::damage(51);
            }
        },
    );
    assert_eq!(parting(&replayed(&timeline)), (60, vec!["amount", "hp"]));
}

#[test]
fn a_changed_event_is_caught_at_its_tick() {
    let timeline = forged(
        &scenario(FIGHT, &[]),
        |_| {},
        |step| {
            for event in &mut step.events {
                if let (Tick(80), Event::Switch(switch)) = (step.tick, event) {
                    switch.to = None;
                }
            }
        },
    );
    let report = replayed(&timeline);
    assert_eq!((report.verdict(), parting(&report)), (Verdict::Different, (80, vec!["to"])));
    assert!(report.to_string().contains("At 4s, Guard attacks Rogue, not nobody."), "{report}");
}

#[test]
fn a_changed_rule_is_caught_at_its_tick_with_what_came_of_it() {
    let timeline = forged(
        &scenario(FIGHT, &[]),
        |header| header.setup.rules.threat.switch_threshold = Milli::whole(9000),
        |_| {},
    );
    insta::assert_snapshot!(replayed(&timeline));
}

#[test]
fn a_field_that_json_leaves_out_is_still_named() {
    let timeline = forged(
        &scenario(FIGHT, &[]),
        |_| {},
        |step| {
            for event in &mut step.events {
                if let Event::Cast { leaf, .. } = event {
                    *leaf = None;
                }
            }
        },
    );
    assert_eq!(parting(&replayed(&timeline)).1, ["stored"]);
}

#[test]
fn other_dice_are_caught_before_any_roll() {
    let report = replayed(&forged(&scenario(FIGHT, &[]), |header| header.setup.seed += 1, |_| {}));
    assert_eq!(parting(&report), (0, vec!["hash"]));
}

#[test]
fn a_tick_that_decided_elsewhere_is_caught() {
    let timeline =
        forged(&scenario(FIGHT, &[]), |_| {}, |step| step.decided -= usize::from(step.tick == Tick(40)));
    assert_eq!(parting(&replayed(&timeline)), (40, vec!["decided"]));
}

#[test]
fn a_recording_that_left_out_a_whole_tick_is_caught_there() {
    let flinch_ends = Tick(24);
    let timeline = forged(
        &scenario(FIGHT, &[]),
        |_| {},
        |step| {
            if step.tick == flinch_ends {
                (step.events, step.decided) = (Vec::new(), 0);
            }
        },
    );
    let report = replayed(&timeline);
    assert_eq!(parting(&report), (flinch_ends.0, vec![]));
    assert!(json(&report)["difference"]["expected"].is_null());
}

#[test]
fn no_cut_or_flipped_bit_passes_for_the_same() {
    let whole = bytes(ONE_HIT, &[]);
    let sound = open(whole.clone());
    let cuts = (0..whole.len()).step_by(23).map(|length| whole[..length].to_vec());
    let flips = (0..whole.len()).step_by(23).map(|place| {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x10;
        flipped
    });
    let opened: Vec<_> = cuts.chain(flips).filter_map(|bytes| Timeline::from_bytes(bytes).ok()).collect();
    assert!(opened.len() > 20);
    for timeline in opened {
        assert_eq!(replayed(&timeline).verdict(), Verdict::Unknown);
        assert_eq!(diff(&sound, &timeline, &Filter::default()).verdict(), Verdict::Unknown);
        assert_eq!(diff(&timeline, &timeline, &Filter::default()).verdict(), Verdict::Unknown);
    }
}

#[test]
fn a_capped_recording_replays_from_its_first_keyframe() {
    let text = FIGHT.replace("every = 1,", "every = 0.05,").replace("amount = 50 ", "amount = [1, 900] ");
    let long = scenario(&text, &["duration=400", "actors.Guard.hp=90000000", "actors.Tank.hp=90000"]);
    let (memory, mut options) = (Memory::default(), Options::default());
    options.max_size = Some(30_000);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capped.aggro");
    record(&long, aggro_recorder::format::Output::create(&path).unwrap(), &options).unwrap();
    let capped = Timeline::open(path).unwrap();
    assert!(capped.first_tick() > Tick(0));
    assert_eq!(replayed(&capped).verdict(), Verdict::Same);

    record_replay(&capped, &Extensions::default(), memory.output()).unwrap();
    let whole = open(aggro_recorder::session::record_in_memory(&long).unwrap());
    for other in [open(memory.bytes()), whole] {
        let report = diff(&other, &capped, &Filter::default());
        assert_eq!(report.verdict(), Verdict::Same, "{report}");
        assert_eq!(json(&report)["compared"]["first_tick"], capped.first_tick().0);
    }
}

#[test]
fn what_cannot_be_run_again_is_unknown() {
    let other_rules = forged(&scenario(FIGHT, &[]), |header| header.rules_version += 1, |_| {});
    let trace =
        open(import_in_memory(r#"{"time": 0, "kind": "switch", "owner": "Guard", "to": "Tank"}"#).unwrap());
    for (timeline, reason) in [(other_rules, "rules version"), (trace, "imported from a trace")] {
        let report = replayed(&timeline);
        assert_eq!(report.verdict(), Verdict::Unknown);
        assert!(report.into_result().unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn a_recording_that_needs_a_newer_build_is_neither_the_same_nor_different() {
    let newer = forged(
        &scenario(FIGHT, &["seed=9"]),
        |header| (header.rules_version, header.needs) = (2, vec!["tides".into()]),
        |_| {},
    );
    for report in [replayed(&newer), diff(&recorded(FIGHT, &[]), &newer, &Filter::default())] {
        assert_eq!(report.verdict(), Verdict::Unknown);
        assert!(report.to_string().contains("it uses `tides`"), "{report}");
    }
}

#[test]
fn a_replay_can_be_cancelled() {
    let mut seen = Vec::new();
    let report = replay_watched(&recorded(FIGHT, &[]), &Extensions::default(), |tick| {
        seen.push(tick.0);
        if tick < Tick(3) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((report.verdict(), seen), (Verdict::Unknown, vec![0, 1, 2, 3]));
}

#[test]
fn commands_keep_their_times_under_another_tick_rate() {
    let mut hits = Vec::new();
    let fight = Fight::new(scenario(FIGHT, &["tick_rate=7"]).setup().clone()).unwrap();
    aggro_replayer::compare::rerun(&recorded(FIGHT, &["duration=3"]), fight, |fight| {
        let step = fight.last_step();
        hits.extend(
            step.events.iter().filter(|event| matches!(event, Event::Command(_))).map(|_| step.tick.0),
        );
        ControlFlow::Continue(())
    })
    .unwrap();
    assert_eq!(hits, [7, 14, 21]);
}
