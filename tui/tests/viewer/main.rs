//! The viewer, driven without a terminal.

mod bookmarks;
mod changing;
mod faces;
mod layers;
mod moving;
mod overview;
mod properties;
mod screens;

use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};

const FIGHT: &str = include_str!("fight.toml");

fn bytes(scenario: &str, settings: &[&str]) -> Vec<u8> {
    let overrides = settings.iter().copied().fold(Overrides::default(), Overrides::set);
    record_in_memory(&Scenario::parse_with(scenario, &overrides).expect("a sound scenario"))
        .expect("it records")
}

fn recorded(scenario: &str, settings: &[&str]) -> Timeline {
    Timeline::from_bytes(bytes(scenario, settings)).expect("it opens")
}

fn imported(trace: &str) -> Timeline {
    Timeline::from_bytes(aggro_recorder::import::import_in_memory(trace).expect("a sound trace"))
        .expect("it opens")
}

fn open(viewer: Viewer) -> Headless {
    Headless::new(viewer, 120, 36)
}

fn fight() -> Headless {
    open(Viewer::new(recorded(FIGHT, &[])))
}

#[track_caller]
fn assert_shows(viewer: &Headless, text: &str) {
    assert!(viewer.screen().contains(text), "no `{text}` in\n{viewer:?}");
}

#[track_caller]
fn assert_lacks(viewer: &Headless, text: &str) {
    assert!(!viewer.screen().contains(text), "`{text}` in\n{viewer:?}");
}

/// The column and the row of the first `text` on a screen that has no wide characters.
#[track_caller]
fn place_of(viewer: &Headless, text: &str) -> (u16, u16) {
    let screen = viewer.screen();
    let column = |line: &str| line.find(text).map(|start| line[..start].chars().count() as u16);
    screen
        .lines()
        .zip(0..)
        .find_map(|(line, row)| Some((column(line)?, row)))
        .unwrap_or_else(|| panic!("no `{text}` in\n{screen}"))
}

#[test]
fn the_manual_has_the_table_of_keys() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/viewer.md")).unwrap();
    let table = Headless::manual();
    assert!(
        manual.replace('\r', "").contains(&format!("\n{table}\n")),
        "docs/viewer.md needs this table:\n{table}"
    );
}
