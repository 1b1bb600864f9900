//! What holds whatever the user does.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_core::{Milli, Tick};
use aggro_replayer::describe::StateView;
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{FIGHT, bytes, imported, recorded};

#[derive(Clone, Debug)]
enum Deed {
    Key(&'static str),
    Answer(&'static str, &'static str),
    Click(u16, u16),
    Drag(u16, u16),
    Scroll(u16, u16),
    Resize(u16, u16),
    Wait(u64),
}

fn deed() -> impl Strategy<Value = Deed> {
    use prop::sample::select;
    let place = || (0..130_u16, 0..40_u16);
    // `w` would write a clip into the current folder.
    let keys: Vec<_> = Headless::keys().into_iter().filter(|&key| key != "w").collect();
    let answers = ["0", "99:00", "#4294967295", "Tank", "盗贼", "kind:", "*", "\"", "-", "hits"];
    prop_oneof![
        14 => select(keys).prop_map(Deed::Key),
        2 => (select(vec!["g", "a", "/", "f"]), select(answers.to_vec())).prop_map(|(key, text)| Deed::Answer(key, text)),
        2 => place().prop_map(|(x, y)| Deed::Click(x, y)),
        1 => place().prop_map(|(x, y)| Deed::Drag(x, y)),
        1 => place().prop_map(|(x, y)| Deed::Scroll(x, y)),
        2 => (0..130_u16, 0..42_u16).prop_map(|(width, height)| Deed::Resize(width, height)),
        2 => (0..600_u64).prop_map(Deed::Wait),
    ]
}

/// An ordinary fight, one of a single tick, one that is damaged and cut, and a trace of extremes.
fn subjects() -> [Timeline; 4] {
    let mut damaged = bytes(&FIGHT.replace("Rogue", "盗贼"), &["duration=90", "tick_rate=7"]);
    let middle = damaged.len() / 2;
    damaged[middle..middle + 400].fill(0);
    damaged.truncate(damaged.len() - 50);
    let trace = r#"
        {"time": 0, "kind": "threat", "owner": "An owner with a name that is longer than any panel is wide", "source": "坦克", "after": 9e12}
        {"time": 0, "kind": "switch", "owner": "An owner with a name that is longer than any panel is wide", "to": "\u200b"}
        {"time": 0.1, "kind": "place", "actor": "坦克", "position": [999999, -999999]}
        {"time": 0.1, "kind": "place", "actor": "\u200b", "position": [0, 0]}
        {"time": 0.2, "kind": "path", "actor": "坦克", "path": ["a", "b", "c"]}
        {"time": 0.3, "kind": "path", "actor": "坦克", "path": ["z"]}
        {"time": 0.5, "kind": "flow", "state": "paused"}
        {"time": 2, "kind": "death", "actor": "坦克"}"#;
    [
        recorded(FIGHT, &[]),
        imported(r#"{"time": 0, "kind": "mark", "label": "only"}"#),
        Timeline::from_bytes(damaged).expect("it opens"),
        imported(trace),
    ]
}

#[test]
fn no_input_at_any_size_panics_or_leaves_the_recording() {
    let subjects = subjects();
    let config = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(subject in 0..4_usize, other in prop::option::of(0..4_usize), deeds in prop::collection::vec(deed(), 40))| {
        let viewer = other.into_iter().fold(Viewer::new(subjects[subject].clone()), |viewer, other| viewer.against(subjects[other].clone()));
        let mut viewer = Headless::new(viewer, 110, 34);
        let last = other.into_iter().chain([subject]).map(|shown| subjects[shown].last_tick()).max();
        for deed in deeds {
            match deed {
                Deed::Key(key) => viewer.press(key),
                Deed::Answer(key, text) => viewer.answer(key, text),
                Deed::Click(x, y) => viewer.click(x, y),
                Deed::Drag(x, y) => viewer.drag(x, y),
                Deed::Scroll(x, y) => viewer.scroll(x, y),
                Deed::Resize(width, height) => viewer.resize(width, height),
                Deed::Wait(millis) => viewer.pass(Duration::from_millis(millis)),
            };
            prop_assert!(Some(viewer.cursor()) <= last);
        }
    });
}

#[test]
fn every_panel_draws_at_the_edges_of_every_layout() {
    let [fight, _, _, trace] = subjects();
    let mut viewer = Headless::new(Viewer::new(fight).against(trace), 0, 0);
    for keys in ["Esc", "0", "a", "Esc", "1", "2", "3", "4", "5", "6", "7", "8", "9", "x End Esc", "?"] {
        viewer.press(keys);
        for (width, height) in [(0, 0), (1, 1), (40, 10), (40, 11), (72, 22), (110, 34), (250, 10), (40, 70)]
        {
            assert_eq!(viewer.resize(width, height).screen().lines().count(), usize::from(height));
        }
    }
}

#[test]
fn the_bars_show_what_state_says() {
    let mut timeline = recorded(FIGHT, &["threat.decay_per_second=3.33"]);
    let mut viewer = Headless::new(Viewer::new(timeline.clone()), 60, 12);
    let mut rows = 0;
    for tick in (0..=400).rev().step_by(3).map(Tick) {
        let state = serde_json::to_value(StateView::new(timeline.world_at(tick).unwrap())).unwrap();
        let guard = &state["actors"]["Guard"];
        let expected: BTreeMap<String, Milli> = serde_json::from_value(guard["threat"].clone()).unwrap();

        viewer.seek(tick).frame();
        let (screen, mut shown, mut target) = (viewer.screen(), BTreeMap::new(), None);
        for line in screen.lines().skip(4).take(3).filter(|line| line.contains(['█', '▒'])) {
            let words: Vec<_> = line.trim_start_matches([' ', '►']).split_whitespace().collect();
            shown.insert(words[0].to_owned(), words[1].replace(',', "").parse().unwrap());
            target = target.or(line.contains('►').then_some(words[0]));
        }
        assert_eq!((&shown, target), (&expected, guard["target"].as_str()), "{screen}");
        rows += shown.len();
    }
    assert!(rows > 250);
}
