//! The viewer gives the same target, forcing, validity and numbers as `aggro why`, on random traces.

use std::collections::BTreeMap;

use aggro_core::{Milli, Tick};
use aggro_replayer::diagnose::{Footing, Standing, explain};
use aggro_tui::{Headless, Viewer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::imported;

/// The lines of one moment of a game that may do anything, without their time.
fn moment() -> impl Strategy<Value = Vec<String>> {
    let who = || select(&["Tank", "Rogue", "Mage"][..]);
    let switch = |who| format!(r#""kind": "switch", "owner": "Guard", "to": "{who}""#);
    let taunt = |who| format!(r#""kind": "taunt", "source": "{who}", "target": "Guard", "duration": 1"#);
    prop_oneof![
        6 => (who(), 300..900).prop_map(|(who, after)| {
            vec![format!(r#""kind": "threat", "owner": "Guard", "source": "{who}", "after": {after}"#)]
        }),
        1 => who().prop_map(move |who| vec![switch(who)]),
        2 => who().prop_map(move |who| vec![taunt(who), switch(who)]),
        2 => (select(&["hide", "reveal", "reveal"][..]), who())
            .prop_map(|(kind, who)| vec![format!(r#""kind": "{kind}", "actor": "{who}""#)]),
    ]
}

/// Each bar's source, its threat, and the word that says why it is no challenger.
fn bars(screen: &str) -> BTreeMap<String, (Milli, Option<&'static str>)> {
    let bar = |line: &str| {
        let words: Vec<_> = line.trim_start_matches([' ', '►']).split_whitespace().collect();
        let status = ["TARGET", "locked", "hidden"].into_iter().find(|word| words.contains(word));
        (words[0].to_owned(), (words[1].parse().expect("a figure"), status))
    };
    screen.lines().skip(4).take(12).filter(|line| line.contains(['█', '░'])).map(bar).collect()
}

#[test]
fn the_bars_of_a_trace_show_what_why_says() {
    let rng_seed = RngSeed::Fixed(7);
    let config =
        ProptestConfig { cases: 6, rng_seed, failure_persistence: None, ..ProptestConfig::default() };
    proptest!(config, |(moments in prop::collection::vec(moment(), 40))| {
        let opening = r#""kind": "threat", "owner": "Guard", "source": "Tank", "after": 500"#.to_owned();
        let lines = moments.iter().zip(1..).flat_map(|(lines, n)| lines.iter().map(move |line| (n, line)));
        let lines = [(0, &opening)].into_iter().chain(lines);
        let trace: String = lines.map(|(n, line)| format!("{{\"time\": {}, {line}}}\n", f64::from(n) / 4.0)).collect();
        let mut timeline = imported(&trace);
        let mut viewer = Headless::new(Viewer::new(timeline.clone()), 80, 24);
        viewer.press("1");
        for tick in (0..=timeline.last_tick().0).step_by(500).map(Tick) {
            let why = explain(&mut timeline, tick, "Guard", None).expect("Guard is there");
            let bar = |standing: &Standing| {
                let status = match standing.status {
                    _ if why.target.as_ref() == Some(&standing.source) => Some("TARGET"),
                    Footing::LockedOut => Some("locked"),
                    Footing::Hidden => Some("hidden"),
                    _ => None,
                };
                (standing.source.to_string(), (standing.threat, status))
            };
            viewer.seek(tick).frame();
            let screen = viewer.screen();
            prop_assert_eq!(bars(&screen), why.contenders.iter().map(bar).collect(), "{}", screen);
        }
    });
}
