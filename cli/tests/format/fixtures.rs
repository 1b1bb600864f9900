//! Recordings of each release, beside what was read of them then.
//!
//! If one of these fails, fix the reader: users have such files. `fixtures/make` made those of release 1,
//! which are in `format-1`. In `release-2`, each recording is of the scenario or the trace of its name, but for
//! `clip`, which is a part of `auras`, and for `tuning` and `ring`, which are of the game in `play`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use aggro_core::{Event, Feature, UsesFeatures};
use aggro_recorder::format::{Item, Reader};
use aggro_recorder::game::{Builder, Game, GameError};
use serde_json::{Value, json};

use crate::{Folder, SCENARIO, assert_has};

const RELEASE_2: &str = "release-2";

fn path_of(release: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format/fixtures").join(release).join(name)
}

fn fixture(release: &str, name: &str) -> Vec<u8> {
    fs::read(path_of(release, name)).unwrap()
}

fn lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

#[test]
fn format_1_is_read_as_it_always_was() {
    for (release, name) in [("format-1", "fight"), ("format-1", "trace"), (RELEASE_2, "trace")] {
        let folder = Folder::with("fight.toml", SCENARIO);
        folder.write("old.aggro", fixture(release, &format!("{name}.aggro")));
        assert_has(&folder.json("info old.aggro"), &json!({ "complete": true, "format_version": 1 }));

        let events = lines(folder.run("export old.aggro --format jsonl").stdout.as_bytes());
        let expected = lines(&fixture(release, &format!("{name}.events.jsonl")));
        assert_eq!(events.len(), expected.len());
        events.iter().zip(&expected).for_each(|(event, expected)| assert_has(event, expected));

        for expected in lines(&fixture(release, &format!("{name}.states.jsonl"))) {
            assert_has(&folder.json(&format!("state old.aggro --tick {}", expected["tick"])), &expected);
        }
    }
}

#[test]
fn format_1_replays_the_same() {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.write("old.aggro", fixture("format-1", "fight.aggro"));
    assert_has(&folder.json("replay old.aggro"), &json!({ "verdict": "same" }));
}

#[test]
fn the_scenario_of_format_1_gives_the_same_commands() {
    let folder = Folder::with("fight.toml", fixture("format-1", "fight.toml"));
    folder.write("old.aggro", fixture("format-1", "fight.aggro"));
    folder.expect(0, "record fight.toml -o new.aggro");
    folder.expect(0, "diff old.aggro new.aggro --only command");
}

#[test]
fn the_fixture_has_every_event_and_command_of_format_1() {
    let events = lines(&fixture("format-1", "fight.events.jsonl"));
    let distinct = |key| events.iter().filter_map(|event| event[key].as_str()).collect::<BTreeSet<_>>().len();
    assert_eq!((distinct("kind"), distinct("do")), (35, 27));
}

/// The features that a recording's setup and commands use.
fn features_in(path: &Path) -> BTreeSet<Feature> {
    let reader = Reader::open(path).unwrap();
    let (mut features, mut cursor) = (reader.header().setup.features(), reader.cursor(..).unwrap());
    while let Some(item) = cursor.next().unwrap() {
        let Item::Step(step) = item else { continue };
        for event in step.events {
            if let Event::Command(command) = event {
                command.action.add_features(&mut features);
            }
        }
    }
    features
}

#[test]
fn every_feature_has_a_recording_that_uses_it() {
    for feature in Feature::ALL {
        assert!(features_in(&path_of(RELEASE_2, &format!("{feature}.aggro"))).contains(feature), "{feature}");
    }
}

#[test]
fn the_recordings_of_release_2_are_whole_and_replay_the_same() {
    for name in Feature::ALL.iter().map(|feature| feature.as_str()).chain(["clip", "ring"]) {
        let folder = Folder::with("old.aggro", fixture(RELEASE_2, &format!("{name}.aggro")));
        let info = folder.json("info old.aggro");
        assert_has(&info, &json!({ "complete": true }));
        assert_eq!(info["first_tick"] != 0, matches!(name, "clip" | "ring"), "{name}");
        assert_has(&folder.json("replay old.aggro"), &json!({ "verdict": "same" }));
    }
}

#[test]
fn the_scenarios_and_the_game_of_release_2_record_the_same_fights() {
    for &feature in Feature::ALL {
        let folder = Folder::with("old.aggro", fixture(RELEASE_2, &format!("{feature}.aggro")));
        if feature == Feature::Tuning {
            play(config().record(folder.path("new.aggro"))).unwrap().finish().unwrap();
        } else {
            folder.write("fight.toml", fixture(RELEASE_2, &format!("{feature}.toml")));
            folder.expect(0, "record fight.toml -o new.aggro");
        }
        folder.expect(0, "diff old.aggro new.aggro");
    }
}

fn config() -> Builder {
    let actors = r#"actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Player", team = "party" }]"#;
    Game::builder().config_text(actors)
}

/// Two players hit a guard in turn for 20 seconds. Halfway, the game is tuned so that it switches between them.
fn play(builder: Builder) -> Result<Game, GameError> {
    let mut game = builder.start()?;
    for (id, kind) in [(0, "Guard"), (1, "Player"), (2, "Player")] {
        game.spawn(id, kind, [id as f64, 0.0, 0.0])?;
    }
    for frame in 0..80 {
        if frame == 40 {
            game.tune(&config().set("threat.switch_threshold=1").set("threat.decay_per_second=1"))?;
        }
        if frame % 4 == 0 {
            game.damage(1 + frame / 4 % 2, 0, 20)?;
        }
        game.advance(0.25)?;
    }
    Ok(game)
}
