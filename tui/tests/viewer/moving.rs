//! Moving in time. The fight has 20 ticks a second.

use std::time::Duration;

use aggro_core::Tick;
use aggro_tui::{Headless, Viewer};

use crate::{FIGHT, assert_lacks, assert_shows, fight, imported, open, place_of, recorded};

fn ticks(viewer: &mut Headless, key: &str, presses: usize) -> Vec<u32> {
    (0..presses).map(|_| viewer.press(key).cursor().0).collect()
}

#[test]
fn it_opens_on_the_most_interesting_enemy_at_its_first_contest() {
    let viewer = fight();
    assert_eq!(viewer.cursor(), Tick(120));
    assert_shows(&viewer, "► Guard switched from Tank to Rogue");
    assert_shows(&viewer, "replay matches");
    let asked = open(Viewer::new(recorded(FIGHT, &[])).watching("Rat"));
    assert_shows(&asked, "► Rat targeted Healer");
}

#[test]
fn at_a_given_time_it_opens_on_an_enemy_that_is_fighting_then() {
    let trace = imported(
        r#"{"time": 0, "kind": "switch", "owner": "Early", "to": "Ann"}
           {"time": 100, "kind": "switch", "owner": "Late", "to": "Ann"}
           {"time": 110, "kind": "switch", "owner": "Late", "to": "Bo"}"#,
    );
    assert_shows(&open(Viewer::new(trace.clone()).at(Tick(90_000))), "Early's target is Ann");
    assert_shows(&open(Viewer::new(trace).at(Tick(105_000))), "Late's target is Ann");
}

#[test]
fn steps_go_both_ways_and_stop_at_the_ends() {
    let mut viewer = fight();
    assert_eq!(ticks(&mut viewer, "PgDn", 4), [180, 240, 320, 320]);
    assert_shows(&viewer, "There is no later switch by Guard.");
    assert_eq!(ticks(&mut viewer, "PgUp", 5), [240, 180, 120, 20, 20]);
    assert_eq!(ticks(&mut viewer, "Shift+Left", 2), [0, 0]);
    assert_eq!(viewer.press("Right Right Left L").cursor(), Tick(21));
    assert_eq!(viewer.press("End Right").cursor(), Tick(400));
    assert_eq!(viewer.press("Home >").cursor(), Tick(20));
    assert_eq!(viewer.press(">").cursor(), Tick(24), "the flinch ends");
    assert_shows(viewer.press("Home }"), "► Rat targeted Healer");
}

#[test]
fn playback_follows_its_speed_and_direction() {
    let (mut viewer, frame) = (fight(), Duration::from_millis(250));
    assert_eq!(viewer.pass(frame).cursor(), Tick(120));
    assert_eq!(viewer.press("Space").pass(frame).cursor(), Tick(125));
    assert_eq!(viewer.press("+ + + +").pass(frame).cursor(), Tick(165));
    viewer.press("r - - - - - -");
    assert_shows(&viewer, "◄ 0.25x");
    assert_eq!(viewer.pass(frame).pass(frame).pass(frame).pass(frame).cursor(), Tick(160));
    assert_eq!(viewer.press("Space").pass(frame).cursor(), Tick(160));
    assert_shows(viewer.press("End Left Space").pass(frame), "PAUSED");
}

#[test]
fn go_to_takes_a_time_or_a_tick() {
    let mut viewer = fight();
    assert_eq!(viewer.answer("g", "12.4s").cursor(), Tick(248));
    assert_eq!(viewer.answer("g", "#7").cursor(), Tick(7));
    assert_shows(viewer.answer("g", "soon"), "Expected a time");
    assert_shows(viewer.answer("g", "1:00"), "runs from 0.00s to 20.00s");
    assert_eq!(ticks(&mut viewer, "Backspace", 4), [7, 248, 120, 120]);
}

#[test]
fn enter_goes_to_the_cause_and_backspace_returns() {
    let mut viewer = fight();
    assert_eq!(viewer.answer("g", "8").press("Enter").cursor(), Tick(120));
    assert_shows(&viewer, "Cause: Rogue's threat on Guard +400");
    assert_shows(&viewer, "► 6.00s Rogue hits Guard for 400");
    assert_eq!(viewer.press("Backspace").cursor(), Tick(160));
    assert_shows(viewer.press("End Enter"), "Cause: Rogue dies");
}

#[test]
fn enter_goes_to_the_last_change_of_a_key_a_node_or_an_entry() {
    let mut viewer = fight();
    let mut last_change = |row: &str| {
        let (x, y) = place_of(viewer.answer("g", "8.9"), row);
        let tick = viewer.click(x, y).press("Enter").cursor().0;
        (tick, viewer.screen())
    };
    let (tick, screen) = last_change("alarm");
    assert_eq!(tick, 145);
    assert!(screen.contains("* alarm"));
    assert_eq!(last_change("is_hit").0, 164, "a flinch ends with no event of its own");
    assert_eq!(last_change("InRange").0, 164);
    assert_eq!(last_change("  Tank  ").0, 160);
}

#[test]
fn search_finds_and_is_a_breakpoint() {
    let mut viewer = fight();
    assert_eq!(viewer.answer("/", "kind:heal actor:healer").cursor(), Tick(185));
    assert_eq!((viewer.press("n").cursor(), viewer.press("N N").cursor()), (Tick(285), Tick(85)));
    assert_shows(viewer.answer("/", "dragon"), "There is no later match of dragon.");

    viewer.answer("/", "\"rogue dies\"").press("Home s + + + Space");
    for _ in 0..10 {
        viewer.pass(Duration::from_millis(330));
    }
    assert_eq!(viewer.cursor(), Tick(320));
    assert_shows(&viewer, "Stopped: Rogue dies");
}

#[test]
fn a_filter_decides_the_log_and_its_steps() {
    let mut viewer = fight();
    viewer.answer("f", "kind:taunt,death -Rat").press("Home 8");
    assert_shows(&viewer, "Tank taunts Guard");
    assert_lacks(&viewer, "hits");
    assert_eq!(ticks(&mut viewer, ".", 3), [180, 320, 320]);
    assert_shows(viewer.press("Esc Esc"), "Events around Guard");
}

#[test]
fn the_log_can_be_walked_from_end_to_end_without_a_row_lost() {
    let hit = |number| format!(r#"{{"time": {}, "kind": "mark", "label": "note {number}."}}"#, number / 3);
    let mut viewer =
        Headless::new(Viewer::new(imported(&(0..240).map(hit).collect::<Vec<_>>().join("\n"))), 60, 12);
    viewer.press("8 Up Up Up");
    for (key, numbers) in [("Down", (0..240).collect::<Vec<_>>()), ("Up", (0..240).rev().collect())] {
        for number in numbers {
            let (_, row) = place_of(&viewer, &format!("note {number}."));
            assert_eq!(place_of(&viewer, "►").1, row, "{viewer:?}");
            viewer.press(key);
        }
    }
}

#[test]
fn the_mouse_scrubs_and_selects() {
    let mut viewer = fight();
    let (_, lane) = place_of(&viewer, "[Rogue");
    assert_eq!(viewer.click(8, lane).cursor(), Tick(0));
    assert_eq!(viewer.drag(63, 2).cursor(), Tick(200));
    assert_eq!(viewer.press("z").drag(119, 2).cursor(), Tick(400), "a drag keeps its scale");
    assert_eq!(viewer.click(8, lane).cursor(), Tick(200), "zoomed in on the second half");
    let (x, y) = place_of(&viewer, "Rat ");
    assert_shows(viewer.click(x, y), "Threat on Rat");
    assert_shows(viewer.scroll(x, y), "Threat on Guard");
}

#[test]
fn an_actor_is_watched_by_name() {
    let mut viewer = fight();
    assert_shows(viewer.answer("a", "tank"), "Tank has no threat table. It is on that of Guard.");
    assert_shows(viewer.answer("a", "Gaurd"), "did you mean `Guard`?");
}

#[test]
fn findings_are_marked_and_stepped_to() {
    let scenario = r#"
        duration = 20
        threat = { switch_threshold = 0, decay_per_second = 0 }
        actors = [{ name = "Guard", team = "a", hp = 9000, selector = "highest_threat" }, { name = "A", team = "b" }, { name = "B", team = "b" }]
        commands = [
          { at = 0, actor = "A", do = "damage", target = "Guard", amount = 10 },
          { at = 10, every = 0.5, actor = "B", do = "damage", target = "Guard", amount = 20 },
          { at = 10.25, every = 0.5, actor = "A", do = "damage", target = "Guard", amount = 20 },
        ]"#;
    let mut viewer = open(Viewer::new(recorded(scenario, &[])));
    assert_shows(viewer.press("Home"), "! 1 finding");
    assert_lacks(&viewer, "flapping");
    assert_shows(viewer.press(")"), "! flapping: ");
}

#[test]
fn punctuation_from_an_input_method_works_as_its_key_does() {
    for (typed, plain) in [
        ("】", "]"),
        ("【", "["),
        ("。", "."),
        ("，", ","),
        ("》", ">"),
        ("？", "?"),
        ("、", "/"),
        ("４", "4"),
    ] {
        let screen = fight().press(typed).screen();
        assert_eq!(screen, fight().press(plain).screen(), "{typed}");
        assert_ne!(screen, fight().screen(), "{typed}");
    }
    assert_eq!(fight().answer("：", "0：12。4").cursor(), Tick(248));
    assert_shows(fight().answer("f", "火球（大）"), "Events: 火球（大）");
}

#[test]
fn threat_per_second_is_read_after_the_first_frame_and_is_never_that_of_a_far_tick() {
    let scenario = r#"
        duration = 40
        actors = [{ name = "Guard", team = "keep", hp = 9000, tree = "guard" }, { name = "Tank", team = "party", hp = 9000 }]
        commands = [
          { at = 0, every = 1, until = 20, actor = "Tank", do = "damage", target = "Guard", amount = 24 },
        ]"#;
    let mut viewer = open(Viewer::new(recorded(scenario, &[])).at(Tick(200)));
    assert_shows(&viewer, "+20/s");

    viewer.seek(Tick(201)).frame();
    assert_shows(&viewer, "+20/s");
    viewer.settle().seek(Tick(700)).frame();
    assert_lacks(&viewer, "/s");
    assert_shows(viewer.settle(), "-4/s");
}
