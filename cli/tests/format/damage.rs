use serde_json::json;

use crate::{Folder, SCENARIO, assert_has};

fn recorded() -> (Folder, Vec<u8>) {
    let folder = Folder::with("fight.toml", SCENARIO);
    folder.json("record fight.toml -o whole.aggro --set duration=120");
    let bytes = folder.read("whole.aggro");
    (folder, bytes)
}

#[test]
fn a_cut_file_is_read_with_a_warning_and_recovers_to_a_complete_one() {
    let (folder, bytes) = recorded();
    folder.write("cut.aggro", &bytes[..bytes.len() * 2 / 3]);
    let info = folder.run("info cut.aggro");
    assert!(info.status == Some(0) && info.stderr.contains("cut.aggro is cut"), "{info:?}");

    let report = folder.json("recover cut.aggro -o sound.aggro");
    assert_has(&report, &json!({ "closed": false, "gaps": [] }));
    let expected = json!({ "complete": true, "recovered": true, "last_tick": report["last_tick"] });
    assert_has(&folder.json("info sound.aggro"), &expected);
    let at_the_cut = folder.json(&format!("state whole.aggro --tick {}", report["last_tick"]));
    assert_eq!(folder.json("state sound.aggro"), at_the_cut);
    assert_has(&folder.json("replay sound.aggro"), &json!({ "verdict": "same" }));
}

#[test]
fn a_gap_is_named_and_stays_a_gap_after_recovery() {
    let (folder, mut bytes) = recorded();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 4;
    folder.write("damaged.aggro", bytes);
    let info = folder.json("info damaged.aggro");
    assert_has(&info, &json!({ "complete": false, "damaged": true, "last_tick": 2400 }));

    let gap = &info["gaps"][0];
    let report = folder.run("recover damaged.aggro -o sound.aggro").stdout;
    assert!(report.contains(&format!("(ticks {} to {})", gap["first_tick"], gap["last_tick"])), "{report}");
    assert_has(
        &folder.json("info sound.aggro"),
        &json!({ "complete": false, "damaged": false, "gaps": [gap] }),
    );
    for file in ["damaged.aggro", "sound.aggro"] {
        folder.refuses(&format!("state {file} --tick {}", gap["first_tick"]), "gap");
        assert_eq!(folder.json(&format!("state {file} --at 119")), folder.json("state whole.aggro --at 119"));
    }
    assert!(folder.expect(2, "replay damaged.aggro").stdout.contains("is damaged, and has lost"));
    assert!(folder.expect(2, "replay sound.aggro").stdout.contains("was recovered, and has lost"));
}

#[test]
fn a_file_that_is_no_recording_is_called_that() {
    let (folder, bytes) = recorded();
    folder.write("stub.aggro", &bytes[..100]);
    folder.write("text.aggro", folder.read("fight.toml"));
    folder.refuses("info text.aggro", "text.aggro: not an aggro recording");
    folder.refuses("info missing.aggro", "missing.aggro");
    folder.refuses("recover text.aggro -o new.aggro", "not an aggro recording");
    folder.refuses("recover stub.aggro -o new.aggro", "within its header");
    folder.refuses("recover whole.aggro -o whole.aggro --force", "also the input");
    assert!(!folder.path("new.aggro").exists());
}
