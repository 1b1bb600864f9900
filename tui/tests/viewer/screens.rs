//! What is drawn. After a deliberate change, `INSTA_UPDATE=always cargo test -p aggro-tui` renews the snapshots.

use aggro_core::Tick;
use aggro_tui::{Headless, Viewer};
use insta::assert_snapshot;
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use crate::{FIGHT, assert_lacks, assert_shows, bytes, fight, imported, open, recorded};

#[test]
fn each_layout() {
    let mut viewer = fight();
    for (width, height) in [(120, 36), (120, 30), (80, 24), (50, 14)] {
        assert_snapshot!(format!("{width}x{height}"), viewer.resize(width, height).screen());
    }
    assert_shows(viewer.resize(39, 9), "too small");
}

#[test]
fn a_taunt_runs_off_the_scale() {
    assert_snapshot!(fight().resize(80, 24).press("PgDn 1").screen());
}

#[test]
fn help() {
    let mut viewer = fight();
    assert_snapshot!(viewer.press("?").screen());
    assert_lacks(viewer.resize(80, 24), "Ctrl+C");
    assert_shows(viewer.press("PgDn PgDn PgDn"), "Ctrl+C");
    assert_lacks(viewer.press("Esc"), "Help");
}

#[test]
fn chinese_names_line_up_and_ascii_leaves_only_them() {
    let names = [("Guard", "守卫"), ("Tank", "坦克"), ("Rogue", "盗贼"), ("Healer", "治疗者")];
    let fight = names.iter().fold(FIGHT.to_owned(), |fight, (name, chinese)| fight.replace(name, chinese));
    let mut viewer = open(Viewer::new(recorded(&fight, &[])).in_ascii());
    for line in viewer.screen().lines().skip(4).take(7) {
        assert!(line.match_indices('|').any(|(start, _)| line[..start].width() == 60), "{line}");
    }
    for keys in ["PgDn", "1", "2", "3", "4", "5", "6", "7", "8", "9", "?", "Esc Esc"] {
        let foreign = |c: &char| !c.is_ascii() && names.iter().all(|(_, name)| !name.contains(*c));
        assert_eq!(viewer.press(keys).screen().chars().find(foreign), None, "{viewer:?}");
    }
    assert_snapshot!(viewer.resize(80, 24).screen());
}

#[test]
fn without_colour_the_same_text_shows() {
    let mut plain = fight();
    plain.drop_colour();
    assert!(plain.frame().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    assert!(fight().frame().content.iter().any(|cell| cell.fg != Color::Reset));
    assert_eq!(plain.screen(), fight().screen());
}

#[test]
fn names_cannot_steer_the_terminal() {
    let mut viewer = open(Viewer::new(imported(
        r#"{"time": 0, "kind": "threat", "owner": "O\u001b[2J", "source": "S\n\u202e", "after": 5}
           {"time": 0, "kind": "switch", "owner": "O\u001b[2J", "to": "S\n\u202e"}"#,
    )));
    assert_shows(&viewer, r"O\u{1b}[2J targeted S\n\u{202e}");
    assert!(viewer.frame().content.iter().all(|cell| !cell.symbol().contains(['\x1b', '\n', '\u{202e}'])));
    assert!(!viewer.press("c").clipboard().unwrap().contains('\x1b'));
}

#[test]
fn a_trace_with_no_threat_shows_estimates_and_unknowns() {
    let trace = r#"
        {"time": 0, "kind": "spawn", "actor": "Ogre", "team": "wild"}
        {"time": 0, "kind": "spawn", "actor": "Ann", "team": "party"}
        {"time": 0, "kind": "spawn", "actor": "Bo", "team": "party"}
        {"time": 100, "kind": "damage", "source": "Ann", "target": "Ogre", "amount": 300}
        {"time": 101, "kind": "switch", "owner": "Ogre", "to": "Ann"}
        {"time": 104, "kind": "damage", "source": "Bo", "target": "Ogre", "amount": 120}
        {"time": 106, "kind": "switch", "owner": "Ogre", "to": "Bo"}
        {"time": 110, "kind": "death", "actor": "Ogre"}
        {"time": 600, "kind": "mark", "label": "end"}"#;
    let mut viewer = open(Viewer::new(imported(trace)));
    assert_lacks(&viewer, "hreat on Ogre");
    assert_snapshot!("no_threat", viewer.screen());
    let declared = format!(r#"{{"time": 0, "kind": "rules", "selector": "highest_threat"}}{trace}"#);
    assert_shows(&open(Viewer::new(imported(&declared))), "Estimated threat on Ogre");
    viewer.press("e");
    for text in ["Estimated threat on Ogre", "the estimate expects Ann", "hp ?", "zoomed"] {
        assert_shows(&viewer, text);
    }
    assert_snapshot!(viewer.screen());
}

#[test]
fn a_large_tree_folds_around_its_path_and_unfolds_by_hand() {
    let branch = |number| {
        format!("<Sequence name='plan{number}'><AlwaysFailure name='test{number}'/><Patrol/></Sequence>")
    };
    let branches: String = (0..300).map(branch).collect();
    let tree = format!(
        "<root BTCPP_format='4'><BehaviorTree ID='big'><ReactiveFallback>{branches}<Patrol name='stroll'/></ReactiveFallback></BehaviorTree></root>"
    );
    let scenario = format!(
        "duration = 1\ntrees = [\"{tree}\"]\nactors = [{{ name = 'Boss', team = 'a', tree = 'big' }}]"
    );
    let mut viewer = open(Viewer::new(recorded(&scenario, &[])));
    assert_shows(viewer.press("4"), "► └ stroll");
    assert_shows(&viewer, "├ plan299 +2");
    assert_shows(viewer.press("Up o"), "│ ├ test299");
    assert_lacks(viewer.press("Down o"), "│ ├ test299");
}

#[test]
fn a_cast_has_a_bar() {
    let scenario = r#"
        duration = 3
        actors = [{ name = "Mage", team = "a", tree = "guard", skills = ["bolt"], flinch = 0 }, { name = "Tank", team = "b" }]
        commands = [{ at = 0, actor = "Tank", do = "damage", target = "Mage", amount = 50 }]
        skills.bolt = { cast_time = 2, cooldown = 9, effects = [{ do = "damage", amount = 1 }] }"#;
    let viewer = open(Viewer::new(recorded(scenario, &[])).at(Tick(20)));
    assert_shows(&viewer, "bolt ███████████░░░░░░░░░░░    1s");
}

#[test]
fn a_gap_is_shown_as_unknown_and_can_be_crossed() {
    let mut bytes = bytes(FIGHT, &["duration=150", "actors.Guard.hp=90000", "actors.Tank.hp=90000"]);
    let middle = bytes.len() / 2;
    bytes[middle..middle + 600].fill(0);
    let timeline = aggro_replayer::timeline::Timeline::from_bytes(bytes).unwrap();
    let gap = timeline.verify().unwrap().gaps[0];
    let mut viewer = open(Viewer::new(timeline).at(gap.first));
    for text in ["Nothing is known of this moment", "damaged", "? lost"] {
        assert_shows(&viewer, text);
    }
    assert!(viewer.press(".").cursor() > gap.last);
    assert!(viewer.press(",").cursor() < gap.first);
}

#[test]
fn the_first_frame_needs_no_scan() {
    let mut viewer =
        Headless::unsettled(Viewer::new(recorded(FIGHT, &[])).at(Tick(120)).watching("Guard"), 120, 36);
    viewer.frame();
    assert_shows(&viewer, "Guard switched from Tank to Rogue");
    assert_shows(&viewer, "reading… 0%");
}

/// From 10 s to 20 s the target changes ten times a second.
const FLAPPING: &str = r#"
    duration = 40
    actors = [
      { name = "Guard", team = "a", hp = 90000, selector = "highest_threat" },
      { name = "Tank", team = "b" },
      { name = "Rogue", team = "b" },
    ]
    commands = [
      { at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 100 },
      { at = 10, every = 0.2, until = 19.9, actor = "Rogue", do = "damage", target = "Guard", amount = 200 },
      { at = 10.1, every = 0.2, until = 19.9, actor = "Tank", do = "damage", target = "Guard", amount = 200 },
    ]"#;

#[test]
fn switching_too_quick_to_show_is_one_stretch_that_says_among_whom() {
    let mut viewer = open(Viewer::new(recorded(FLAPPING, &[])));
    assert_shows(&viewer, "▓ Rogue/Tank ×100 ▓");
    // At a width of 110 each column spans eight ticks, and so ends on the same target as the one before.
    for width in [40, 72, 80, 110, 250] {
        let screen = viewer.resize(width, 24).screen();
        // The last switch may have a column to itself, and so begin the spell that follows.
        assert!(screen.contains("×100") || screen.contains("×99"), "{screen}");
        assert_lacks(&viewer, "[[");
    }
    viewer.resize(120, 36).answer("g", "15").press("z z z z z z");
    assert_shows(&viewer, "[Rogue");
    assert_lacks(&viewer, "▓");
}

#[test]
fn neighbours_in_the_arena_stay_apart_and_none_goes_uncounted() {
    let arena = |wolves| {
        let wolf = |number| format!("{{ name = 'Wolf {number}', team = 'a', position = [0.0{number}, 0] }}");
        let actors: Vec<_> = (1..=wolves).map(wolf).collect();
        let scenario = format!("duration = 1\nactors = [{}]", actors.join(", "));
        let screen = open(Viewer::new(recorded(&scenario, &[]))).press("7").screen();
        let words = screen.lines().skip(4).take(26).flat_map(str::split_whitespace);
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    for wolves in [4, 40] {
        let words = arena(wolves);
        let labels: Vec<_> = words.iter().filter(|word| word.contains('W')).collect();
        assert!(labels.len() >= 4 && labels.iter().all(|label| label.matches('W').count() == 1), "{words:?}");
        let unplaced = words.iter().find_map(|word| word.strip_prefix('+')?.parse().ok()).unwrap_or(0);
        assert_eq!(labels.len() + unplaced, wolves, "{words:?}");
    }
}
