//! Bookmarks, which are the user's own data.

use std::fs;
use std::path::PathBuf;

use aggro_core::Tick;
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{FIGHT, assert_shows, bytes, open};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().expect("a scratch folder");
        fs::write(folder.path().join("fight.aggro"), bytes(FIGHT, &[])).expect("it is writable");
        Self(folder)
    }

    fn view(&self) -> Headless {
        open(Viewer::new(Timeline::open(self.0.path().join("fight.aggro")).expect("it opens")))
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("fight.aggro.bookmarks.json")
    }

    fn stored(&self) -> Value {
        serde_json::from_slice(&fs::read(self.file()).expect("it is there")).expect("it is JSON")
    }
}

#[test]
fn they_outlast_the_viewer_and_two_viewers_keep_each_others() {
    let folder = Folder::new();
    let (mut one, mut other) = (folder.view(), folder.view());
    assert!(!folder.file().exists());
    one.answer("g", "12.4").press("m");
    other.answer("a", "Rat").answer("g", "3").press("m Right m m");
    let marks = json!([{"time": 3, "actor": "Rat"}, {"time": 12.4, "actor": "Guard"}]);
    assert_eq!(folder.stored(), json!({"version": 1, "bookmarks": marks}));
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2, "no draft is left");

    let mut later = folder.view();
    assert_eq!(later.press("b").cursor(), Tick(248));
    assert_eq!(later.press("B").cursor(), Tick(60));
    assert_shows(&later, "Threat on Rat");
}

#[test]
fn fields_of_a_later_build_are_kept() {
    let folder = Folder::new();
    fs::write(
        folder.file(),
        "\u{feff}{\"version\": 1, \"by\": \"me\", \"bookmarks\": [{\"time\": 0.05, \"note\": \"odd\"}]}",
    )
    .unwrap();
    folder.view().press("m");
    let marks = json!([{"time": 0.05, "note": "odd"}, {"time": 6, "actor": "Guard"}]);
    assert_eq!(folder.stored(), json!({"version": 1, "bookmarks": marks, "by": "me"}));
}

#[test]
fn a_file_that_cannot_be_understood_is_never_written() {
    for text in ["{\"version\": 1, \"bookm", "{\"version\": 2, \"bookmarks\": []}", "[]"] {
        let folder = Folder::new();
        let mut opened_before = folder.view();
        fs::write(folder.file(), text).unwrap();
        assert_shows(opened_before.press("m"), "Bookmarks will not be saved. fight.aggro.bookmarks.json: ");

        let mut viewer = folder.view();
        assert_shows(&viewer, "Bookmarks will not be saved.");
        assert_shows(viewer.press("m"), "until the viewer closes");
        assert_eq!(viewer.press("Home b").cursor(), Tick(120));
        assert_eq!(fs::read_to_string(folder.file()).unwrap(), text);
    }
}

/// The fixture is never made again: every later release has to open it.
#[test]
fn a_file_of_version_1_opens_and_keeps_what_it_held() {
    const VERSION_1: &str = include_str!("fixtures/version-1.bookmarks.json");
    let folder = Folder::new();
    fs::write(folder.file(), VERSION_1).unwrap();
    let mut viewer = folder.view();
    viewer.press("Home");
    for (tick, watched) in [(1, "Guard"), (60, "Rat"), (248, "Guard")] {
        assert_eq!(viewer.press("b").cursor(), Tick(tick));
        assert_shows(&viewer, &format!("Threat on {watched}"));
    }
    viewer.press("End m m");
    assert_eq!(folder.stored()["bookmarks"], VERSION_1.parse::<Value>().unwrap()["bookmarks"]);
}
