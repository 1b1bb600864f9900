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
fn each_of_two_joined_recordings_is_saved_and_stray_bytes_are_owned_up_to() {
    let (folder, bytes) = recorded();
    folder.json("record fight.toml -o short.aggro");
    folder.write("joined.aggro", [folder.read("short.aggro"), bytes.clone()].concat());
    let report = folder.json("recover joined.aggro -o part.aggro");
    assert_has(
        &report,
        &json!({ "last_tick": 200, "others": [{ "file": "part-2.aggro", "last_tick": 2400 }] }),
    );
    folder.expect(0, "diff part.aggro short.aggro");
    folder.expect(0, "diff part-2.aggro whole.aggro");

    folder.write("trailing.aggro", [bytes, vec![0; 5000]].concat());
    let report = folder.expect(0, "recover trailing.aggro -o sound.aggro").stdout;
    assert!(report.contains("Lost 5,000 bytes") && !report.contains("no tick was lost"), "{report}");
}

#[test]
fn a_recording_that_has_lost_every_header_is_shown_and_never_judged() {
    let (folder, mut bytes) = recorded();
    bytes[..4096].fill(0);
    folder.write("one-block.aggro", &bytes);
    assert!(folder.expect(0, "recover one-block.aggro -o sound.aggro").stdout.contains("no tick was lost"));
    folder.expect(0, "replay sound.aggro");

    let spare = 4096 + bytes[4096..].windows(5).position(|five| five == b"aggro").unwrap();
    bytes[spare] = 0;
    folder.write("headless.aggro", &bytes);
    folder.refuses("info headless.aggro", "aggro recover");
    assert_has(&folder.json("recover headless.aggro -o shown.aggro"), &json!({ "lost_header": true }));
    assert_eq!(folder.json("state shown.aggro --at 60"), folder.json("state whole.aggro --at 60"));
    assert_eq!(folder.expect(2, "replay shown.aggro --json").json()["verdict"], "unknown");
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
