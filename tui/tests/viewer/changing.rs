//! Two recordings, a file that grows, and a scenario that is edited.

use std::fs;
use std::time::Duration;

use aggro_core::{Fight, Tick};
use aggro_recorder::format::{Options, Output};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};

use crate::{FIGHT, assert_lacks, assert_shows, bytes, open, recorded};

/// A saved file is run once two looks agree on it.
fn look(viewer: &mut Headless) -> &mut Headless {
    viewer.pass(Duration::ZERO).pass(Duration::ZERO)
}

#[test]
fn two_recordings_open_at_their_first_difference() {
    let other = recorded(FIGHT, &["threat.switch_threshold=300"]);
    let mut viewer = open(Viewer::new(recorded(FIGHT, &[])).against(other));
    assert_eq!(viewer.cursor(), Tick(120));
    assert_shows(&viewer, "threat.switch_threshold is 300");
    insta::assert_snapshot!(viewer.screen());
    assert_shows(viewer.press("x"), "Guard's target is Tank");
    assert_eq!(viewer.press("End d").cursor(), Tick(120));
}

#[test]
fn one_cursor_keeps_its_time_across_tick_rates() {
    let mut viewer =
        open(Viewer::new(recorded(FIGHT, &[])).against(recorded(FIGHT, &["tick_rate=100", "duration=10"])));
    assert_eq!(viewer.answer("g", "7").press("x").cursor(), Tick(700));
    assert_shows(viewer.press("x End 2"), "has no 20s.");
}

#[test]
fn equal_recordings_say_so() {
    let viewer = open(Viewer::new(recorded(FIGHT, &[])).against(recorded(FIGHT, &[])));
    assert_shows(&viewer, "no difference");
    assert_lacks(&viewer, "≠");
}

#[test]
fn following_keeps_to_the_live_edge_until_the_user_leaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, scenario) = (folder.path().join("live.aggro"), Scenario::parse(FIGHT).unwrap());
    let fight = Fight::new(scenario.setup().clone()).unwrap();
    let mut session = Session::new(fight, Output::create(&path).unwrap(), &Options::default()).unwrap();
    let mut script = scenario.script();
    let mut run = |ticks: std::ops::RangeInclusive<u32>| {
        ticks.for_each(|tick| _ = session.step(script.due(Tick(tick))).unwrap());
        session.flush().unwrap();
    };
    run(0..=5);
    let mut viewer = open(Viewer::new(Timeline::open(&path).unwrap()).following().watching("Guard"));
    assert_shows(&viewer, "LIVE");
    run(6..=130);
    assert_eq!(look(&mut viewer).cursor(), Tick(130));
    assert_eq!(viewer.press("PgUp").cursor(), Tick(120));
    run(131..=190);
    assert_eq!(look(&mut viewer).cursor(), Tick(120));
    assert_shows(&viewer, "switch 2 of 3");
    viewer.press("End");
    run(191..=200);
    session.finish().unwrap();
    assert_eq!(look(&mut viewer).cursor(), Tick(200));
    assert_shows(&viewer, "replay matches");

    fs::remove_file(&path).unwrap();
    assert_eq!(look(&mut viewer).cursor(), Tick(200));
    fs::write(&path, bytes(FIGHT, &["duration=2"])).unwrap();
    assert_eq!(look(&mut viewer).cursor(), Tick(40));
    assert_shows(&viewer, "switch 1 of 1");
}

#[test]
fn a_saved_scenario_runs_again_and_a_broken_one_keeps_the_last_good_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fight.toml");
    fs::write(&path, FIGHT).unwrap();
    let mut viewer = open(Viewer::of_scenario(&path, Overrides::default()).unwrap());
    viewer.answer("g", "7");

    fs::write(&path, format!("{FIGHT}[threat]\nswitch_treshold = 300\n")).unwrap();
    for text in ["does not run", "switch_threshold", "last good run", "Guard's target is Rogue"] {
        assert_shows(look(&mut viewer), text);
    }
    fs::write(&path, format!("{FIGHT}[threat]\nswitch_threshold = 400\n")).unwrap();
    for text in ["Guard's target is Tank", "≠ from 6s", "vs the run before"] {
        assert_shows(look(&mut viewer), text);
    }
    assert_lacks(&viewer, "does not run");
    assert_eq!(viewer.cursor(), Tick(140));
}

#[test]
fn a_saved_tree_runs_its_scenario_again() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, tree) = (folder.path().join("fight.toml"), folder.path().join("tree.xml"));
    let save = |leaf| {
        fs::write(
            &tree,
            format!(
                "<root BTCPP_format='4'><BehaviorTree ID='t'><Patrol name='{leaf}'/></BehaviorTree></root>"
            ),
        )
    };
    fs::write(
        &scenario,
        "duration = 1\ntrees = ['tree.xml']\nactors = [{ name = 'A', team = 'a', tree = 't' }]",
    )
    .unwrap();
    save("amble").unwrap();
    let mut viewer = open(Viewer::of_scenario(&scenario, Overrides::default()).unwrap());
    assert_shows(&viewer, "► amble");
    save("saunter").unwrap();
    assert_shows(look(&mut viewer), "► saunter");
}

#[test]
fn a_selection_is_saved_as_a_clip_that_replays_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fight.aggro");
    fs::write(&path, bytes(FIGHT, &[])).unwrap();
    let mut viewer = open(Viewer::new(Timeline::open(&path).unwrap()));
    assert_shows(viewer.press("w"), "Press v at one end");
    assert_shows(viewer.answer("g", "12").press("v").answer("g", "5"), "save the selection");
    assert_shows(viewer.press("w"), "Saved 5.00s to 12.00s as fight-clip.aggro.");
    assert_shows(viewer.press("z w"), "as fight-clip-2.aggro.");

    let clip = Timeline::open(folder.path().join("fight-clip.aggro")).unwrap();
    assert_eq!((clip.first_tick(), clip.last_tick()), (Tick(100), Tick(240)));
    assert_shows(&open(Viewer::new(clip)), "replay matches");
}
