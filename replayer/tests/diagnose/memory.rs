//! What the reading commands keep in memory while actors come and go.

use std::io::sink;

use aggro_core::{Action, ActorSpec, Command, Fight, Setup};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use aggro_replayer::compare::WhatIf;
use aggro_replayer::diagnose::{Limits, Selection, brief_stats, check};
use aggro_replayer::export::{Format, export};
use aggro_replayer::timeline::Timeline;
use allocation_counter::measure;

/// On each tick a wolf with a new name spawns and is hit, and the one before it is despawned.
fn churn(wolves: u64) -> Timeline {
    let (mut setup, memory) = (Setup::default(), Memory::default());
    setup.actors = vec![ActorSpec::new("Tank", "party")];
    let mut session = Session::new(Fight::new(setup).unwrap(), memory.output(), &Options::default()).unwrap();
    for number in 1..=wolves {
        let mut wolf = ActorSpec::new(format!("Wolf{number}"), "keep");
        wolf.selector = Some("highest_threat".into());
        let commands = [
            Command::new(&wolf.name, Action::Spawn(wolf.clone().into())),
            Command::new("Tank", Action::damage(10)).on(&wolf.name),
            Command::new(format!("Wolf{}", number - 1), Action::Despawn),
        ];
        session.step(&commands).unwrap();
    }
    session.finish().unwrap();
    Timeline::from_bytes(memory.bytes()).unwrap()
}

#[test]
fn an_actor_that_has_gone_is_forgotten_unless_it_is_to_be_printed() {
    // Both have more names than a report keeps before it drops any.
    const WOLVES: [u64; 2] = [2100, 6100];
    let fights = WOLVES.map(churn);
    let bytes_per_name = |read: &dyn Fn(&Timeline)| {
        let [short, long] = fights.each_ref().map(|timeline| measure(|| read(timeline)).bytes_max);
        long.saturating_sub(short) / (WOLVES[1] - WOLVES[0])
    };
    let all = Selection::default();
    let exporting = |format| bytes_per_name(&|fight| drop(export(fight, format, &all, sink(), ()).unwrap()));

    let forgetting = [
        ("stats", bytes_per_name(&|fight| drop(brief_stats(fight, &all, ()).unwrap()))),
        ("check", bytes_per_name(&|fight| drop(check(fight, &Limits::default(), ()).unwrap()))),
        ("whatif", bytes_per_name(&|fight| drop(WhatIf::new(fight).unwrap()))),
        ("svg", exporting(Format::Svg)),
    ];
    assert!(forgetting.iter().all(|&(_, bytes)| bytes < 20), "{forgetting:?}");

    // These print every name, and keep each one compressed.
    let printing = [
        ("csv", exporting(Format::Csv { every: "10".parse().unwrap() })),
        ("scenario", exporting(Format::Scenario)),
    ];
    assert!(printing.iter().all(|(_, bytes)| (1..50).contains(bytes)), "{printing:?}");
}
