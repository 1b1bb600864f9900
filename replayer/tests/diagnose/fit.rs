//! Learning a game's rules from its trace.

use aggro_recorder::format::Memory;
use aggro_recorder::import::{Options, import};
use aggro_recorder::source::Overrides;
use aggro_replayer::diagnose::Selection;
use aggro_replayer::export::Format;
use aggro_replayer::rules::Fit;
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::common::{fights, seeded};
use super::export::exported;
use super::{fight, game, imported, jsonl, repeat, script};

fn fitted(timeline: &Timeline) -> Value {
    serde_json::to_value(Fit::of(timeline)).unwrap()["settings"].take()
}

/// The value of a rule that is shown. One that is unknown has none.
#[track_caller]
fn shown(settings: &Value, key: &str) -> Option<f64> {
    let rule = &settings[key];
    assert_eq!(rule["basis"], if rule["value"].is_null() { "unknown" } else { "shown" }, "{key}: {rule}");
    rule["value"].as_f64()
}

/// What a game would log of a fight of ours: its facts, threat and switches, with no reason, cause or setting.
fn bare_trace(fight: &Timeline) -> Timeline {
    let kinds = [
        "damage", "heal", "taunt", "control", "transfer", "threat", "switch", "death", "revive", "hide",
        "reveal", "flow",
    ];
    let keys = ["time", "kind", "actor", "owner", "source", "target", "to", "amount", "after", "state"];
    let bare = |line: &str| {
        let mut line: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        line.retain(|key, _| keys.contains(&key.as_str()));
        kinds.iter().any(|kind| line["kind"] == *kind).then(|| format!("{}\n", json!(line)))
    };
    imported(
        &exported(fight, Format::Jsonl, &Selection::default())
            .unwrap()
            .lines()
            .filter_map(bare)
            .collect::<String>(),
        [],
    )
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_settings_of_a_long_fight_are_recovered(
        seed in 0..1000_u32,
        (decay, damage_factor, heal_factor) in (select(&[0.0, 1.5, 4.0, 12.0][..]), select(&[1.0, 2.0][..]), select(&[0.25, 0.5, 1.2][..])),
        (threshold, ratio) in select(&[(0.0, 1.0), (25.0, 1.0), (80.0, 1.0), (0.0, 1.1)][..]),
        (tank_factor, taunt_duration) in (select(&[1.0, 1.5, 3.0][..]), select(&[2.0, 3.0, 4.5][..])),
    ) {
        // Each tank's turn of bursts outgrows the other's, so that the target changes often.
        let bursts = |name, start, scale: f64| {
            let (low, high) = (10.0 / scale, 50.0 / scale);
            repeat(start, 12_000, 20, |n| format!("{name} damage Guard amount=[{low:.0},{high:.0}] every=0.25 until={}", (start + n * 12_000) / 1000 + 6))
        };
        let commands = script(&format!(
            "{}{} 1 Rogue damage Guard amount=360; 0 Guard damage Tank amount=40 every=1; 3 Rogue heal Tank amount=[20,35] every=7.1; 9.1 Rogue taunt Guard every=12 until=50",
            bursts("Tank", 0, tank_factor),
            bursts("Rogue", 6000, 1.0),
        ));
        let truth = [
            ("decay_per_second", decay), ("damage_factor", damage_factor), ("heal_factor", heal_factor),
            ("switch_threshold", threshold), ("switch_ratio", ratio), ("taunt_duration", taunt_duration),
        ];
        let mut sets = truth.map(|(key, value)| format!("threat.{key}={value}")).to_vec();
        sets.extend(["duration=240".into(), format!("seed={seed}"), format!("actors.Tank.threat_factor={tank_factor}"), "actors.Tank.hp=99999".into()]);
        let ours = fight(&commands, &sets.iter().map(String::as_str).collect::<Vec<_>>());

        let whole = fitted(&imported(&exported(&ours, Format::Jsonl, &Selection::default()).unwrap(), []));
        let bare = fitted(&bare_trace(&ours));
        prop_assert_eq!(shown(&bare, "actors.Tank.threat_factor"), Some(tank_factor));
        for (key, value) in truth {
            if key.starts_with("switch") {
                // Switches give only bounds, unless the game logs its marks.
                let error = if key == "switch_ratio" { 0.0 } else { value * 0.2 };
                prop_assert!(shown(&bare, key).is_none_or(|found| (found - value).abs() <= error), "{key}: {}", bare[key]);
                prop_assert!(ratio > 1.0 || shown(&whole, key).is_some(), "{key}: {}", whole[key]);
                prop_assert!(shown(&whole, key).is_none_or(|found| found == value), "{key}: {}", whole[key]);
            } else {
                prop_assert_eq!([shown(&whole, key), shown(&bare, key)], [Some(value); 2], "{}", key);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_short_wild_fight_shows_its_true_decay_and_margin_or_none(random in fights()) {
        let text = exported(&Timeline::from_bytes(random.record()).unwrap(), Format::Jsonl, &Selection::default()).unwrap();
        let (settings, truth) = (fitted(&imported(&text, [])), &random.setup.rules.threat);
        for (key, value) in [("decay_per_second", truth.decay_per_second), ("switch_threshold", truth.switch_threshold)] {
            prop_assert!(shown(&settings, key).is_none_or(|found| (found - value.to_f64()).abs() < 0.05), "{key}: {}", settings[key]);
        }
    }
}

#[test]
fn what_a_trace_cannot_tell_is_unknown() {
    let settings = fitted(&game("0 damage Tank Guard 30; 0 threat Tank 30; 0 switch Tank; 2 threat Tank 22"));
    for (key, rule) in settings.as_object().unwrap() {
        assert_eq!((&rule["basis"], &rule["value"]), (&json!("unknown"), &Value::Null), "{key}");
    }
    assert!(settings.get("actors.Tank.threat_factor").is_some());
}

#[test]
fn whole_numbers_and_uneven_frames_still_show_the_decay() {
    let line = |n: u32| {
        let time = f64::from(n) * 1.013;
        format!("{time:.3} threat Tank {:.0};", 900.0 - 7.0 * (time - f64::from(n % 3) * 0.008))
    };
    assert_eq!(shown(&fitted(&game(&(0..15).map(line).collect::<String>())), "decay_per_second"), Some(7.0));
}

#[test]
fn late_switches_on_a_grid_show_the_think_interval() {
    let switch = |n: u32| {
        let (time, name) = (1.13 + f64::from(n) * 1.9, ["Rogue", "Tank"][n as usize % 2]);
        format!("{time:.2} threat {name} {}; {:.1} switch {name};", 200 + n * 100, (time / 0.6).ceil() * 0.6)
    };
    let lines = "0 threat Tank 100; 0 switch Tank;".to_owned() + &(0..9).map(switch).collect::<String>();
    assert_eq!(shown(&fitted(&game(&lines)), "think_interval"), Some(0.6));
}

#[test]
fn a_lead_that_waits_for_the_next_think_is_no_margin() {
    let turn = |n: u32| {
        let (time, name, threat) = (1 + n * 2, ["Rogue", "Tank"][n as usize % 2], 200 + n * 100);
        format!("{time} threat {name} {threat}; {time}.4 threat {name} {threat}; {time}.4 switch {name};")
    };
    let lines = "0 rules decay_per_second=0; 0 threat Tank 100; 0 switch Tank;".to_owned()
        + &(0..9).map(turn).collect::<String>();
    assert_eq!(shown(&fitted(&game(&lines)), "switch_threshold"), None);
}

#[test]
fn a_log_of_swings_shows_a_tanks_factor() {
    let each_second = |line: &str| repeat(0, 1000, 20, |_| line.into());
    let lines =
        ["damage Tank Guard 30", "damage Rogue Guard 100", "damage Guard Tank 5"].map(each_second).concat();
    assert_eq!(
        shown(&fitted(&game(&format!("0 switch Tank; {lines}"))), "actors.Tank.threat_factor"),
        Some(4.0)
    );
}

#[test]
fn a_config_declares_what_was_known() {
    let hits = repeat(0, 1000, 5, |n| format!("damage 坦\"克 Guard {}", 10 + n))
        + &repeat(0, 1000, 5, |n| format!("threat 坦\"克 {}", (n + 1) * (20 + n) * 3 / 2));
    let lines =
        format!("0 rules damage_factor=1 selector=other reach=null; 0 rules Guard forget_distance=9; {hits}");
    let (first, memory, mut options) = (game(&lines), Memory::default(), Options::default());
    options.overrides = Overrides::default().config_text(Fit::of(&first).config());
    import(jsonl(&hits).as_bytes(), memory.output(), &options).unwrap();
    let (first, again) = (fitted(&first), fitted(&Timeline::from_bytes(memory.bytes()).unwrap()));
    assert_eq!(first["actors.坦\"克.threat_factor"]["value"], 3);
    for (key, rule) in first.as_object().unwrap().iter().filter(|(_, rule)| rule["basis"] != "unknown") {
        assert_eq!(
            (&again[key]["value"], &again[key]["basis"]),
            (&rule["value"], &json!("declared")),
            "{key}"
        );
    }
}

#[test]
fn our_own_recording_has_every_rule_declared() {
    let settings = fitted(&fight("", &["threat.switch_threshold=7", "actors.Tank.threat_factor=2"]));
    assert!(settings.as_object().unwrap().values().all(|rule| rule["basis"] == "declared"));
    assert_eq!(
        [&settings["switch_threshold"]["value"], &settings["actors.Tank.threat_factor"]["value"]],
        [7, 2]
    );
}

#[test]
fn amounts_with_fractions_show_the_same_rules_as_whole_ones() {
    let amount = |n: u32| 0.3 + f64::from(n * 7919 % 20_000) / 1000.0;
    let sum = |last: u32| (0..=last).map(amount).sum::<f64>();
    let lines = [
        repeat(0, 700, 24, |n| format!("damage Tank Guard {}", amount(n))),
        repeat(0, 700, 24, |n| format!("threat Tank {}", sum(n))),
        repeat(300, 700, 24, |n| format!("heal Healer Tank {}", amount(n))),
        repeat(300, 700, 24, |n| format!("threat Healer {}", sum(n) / 2.0)),
    ];
    let settings = fitted(&game(&lines.concat()));
    assert_eq!(
        ["decay_per_second", "damage_factor", "heal_factor"].map(|key| shown(&settings, key)),
        [0.0, 1.0, 0.5].map(Some)
    );
}

#[test]
fn a_bonus_for_the_pull_is_no_decay() {
    let steady = |source: &str| {
        repeat(0, 2000, 10, |_| format!("damage {source} Guard 50"))
            + &repeat(0, 2000, 10, |n| format!("threat {source} {}", 150 + 50 * n))
    };
    let trace = game(&format!("0 switch Tank; {}", ["Tank", "Rogue", "Bard"].map(steady).concat()));
    assert_eq!(shown(&fitted(&trace), "decay_per_second"), None);
    assert_eq!(super::found(&trace), super::NOTHING);
}

#[test]
fn a_decay_by_percentage_is_no_flat_rate() {
    let lines = repeat(0, 1000, 20, |n| format!("threat Tank {:.1}", 250.0 * 0.97_f64.powi(n as i32)))
        + &repeat(0, 1000, 20, |n| format!("threat Rogue {:.1}", 40.0 * 0.97_f64.powi(n as i32)))
        + &repeat(0, 1000, 20, |n| format!("threat Bard {:.1}", 330.0 * 0.97_f64.powi(n as i32)));
    assert_eq!(shown(&fitted(&game(&lines)), "decay_per_second"), None);
}

#[test]
fn heals_that_may_be_shared_show_no_factor_and_no_fault() {
    let lines = "0 damage Tank Guard 50; 0 threat Tank 50; 0 switch Tank; 0 rules decay_per_second=0;
        1 heal Bard Tank 100; 1 threat Bard 50; 2 heal Bard Tank 100; 2 threat Bard 100;
        3 damage Tank Imp 50; 3 threat Tank 50 owner=Imp;"
        .to_owned()
        + &repeat(4000, 1000, 8, |_| "heal Bard Tank 100".into())
        + &repeat(4000, 1000, 8, |n| format!("threat Bard {}", 125 + 25 * n))
        + &repeat(4000, 1000, 8, |n| format!("threat Bard {} owner=Imp", 25 + 25 * n));
    let trace = game(&lines);
    assert_eq!(shown(&fitted(&trace), "heal_factor"), None);
    assert!(!super::found(&trace).iter().any(|finding| finding.starts_with("excess_threat")));
}

#[test]
fn prompt_switches_at_even_intervals_show_no_think_interval() {
    let name = |n: u32| ["Tank", "Rogue"][n as usize % 2];
    let lines = repeat(1700, 10_020, 6, |n| format!("threat {} {}", name(n), 100 * (n + 1)))
        + &repeat(2000, 10_000, 6, |n| format!("switch {}", name(n)));
    assert_eq!(shown(&fitted(&game(&lines)), "think_interval"), None);
}
