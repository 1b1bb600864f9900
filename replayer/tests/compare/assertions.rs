use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use aggro_replayer::compare::{Assert, Filter, assert_equivalent, assert_matches_golden, assert_replays};

use crate::{FIGHT, bytes, complaint, scenario};

const CHANGE: &str = "threat.switch_threshold=9000";

/// The line of the assertion in [`a_users_golden_test`].
const CALLERS_LINE: u32 = line!() + 6;

/// The tests below run this in a process of its own, to choose its environment.
#[test]
#[ignore = "other tests run it"]
fn a_users_golden_test() {
    assert_matches_golden(scenario(FIGHT, &[CHANGE]), env::var("GOLDEN").unwrap());
}

fn run_users_test(golden: &Path, variables: &[&str]) -> (bool, String) {
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--ignored", "a_users_golden_test"])
        .env("GOLDEN", golden)
        .env_remove("CI")
        .env_remove("AGGRO_ACCEPT");
    let Output { status, stdout, .. } =
        test.envs(variables.iter().map(|variable| (variable, "1"))).output().unwrap();
    (status.success(), String::from_utf8(stdout).unwrap())
}

fn golden_in(folder: &Path) -> (PathBuf, PathBuf) {
    (folder.join("goldens/boss.aggro"), folder.join("goldens/boss.new.aggro"))
}

#[test]
fn a_mismatch_names_the_setting_first_and_points_at_the_caller() {
    let folder = tempfile::tempdir().unwrap();
    let ((golden, new), old) = (golden_in(folder.path()), bytes(FIGHT, &[]));
    fs::create_dir(golden.parent().unwrap()).unwrap();
    fs::write(&golden, &old).unwrap();

    let (passed, text) = run_users_test(&golden, &[]);
    assert!(!passed && text.contains(&format!("assertions.rs:{CALLERS_LINE}:")), "{text}");
    assert!(text.find("threat.switch_threshold").unwrap() < text.find("The first difference").unwrap());
    assert!(text.contains("boss.new.aggro --tick 80") && text.contains("AGGRO_ACCEPT=1"), "{text}");
    assert_equivalent(&new, scenario(FIGHT, &[CHANGE]));

    let (passed, text) = run_users_test(&golden, &["AGGRO_ACCEPT", "CI"]);
    assert!(!passed && text.contains("ignored under CI"), "{text}");
    assert_eq!(fs::read(&golden).unwrap(), old);

    assert!(run_users_test(&golden, &["AGGRO_ACCEPT"]).0);
    assert_equivalent(&golden, scenario(FIGHT, &[CHANGE]));
    assert!(!new.exists());
}

#[test]
fn a_first_golden_must_be_accepted_and_a_matching_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (golden, new) = golden_in(folder.path());
    assert!(!run_users_test(&golden, &[]).0 && new.exists() && !golden.exists());
    assert!(run_users_test(&golden, &["AGGRO_ACCEPT"]).0);

    let same_events = bytes(FIGHT, &[CHANGE, "threat.heal_factor=3"]);
    fs::write(&golden, &same_events).unwrap();
    fs::write(&new, "from an earlier failure").unwrap();
    assert!(run_users_test(&golden, &["AGGRO_ACCEPT"]).0);
    assert_eq!((fs::read(&golden).unwrap(), new.exists()), (same_events, false));
}

#[test]
fn unknown_fails_and_is_never_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let (golden, mut cut) = (folder.path().join("cut.aggro"), bytes(FIGHT, &[]));
    cut.pop();
    fs::write(&golden, &cut).unwrap();
    assert!(complaint(|| assert_replays(&golden)).contains("unknown: it"));
    assert!(complaint(|| assert_equivalent(&cut, &cut)).contains("unknown"));
    assert!(!run_users_test(&golden, &["AGGRO_ACCEPT"]).0);
    assert_eq!(fs::read(&golden).unwrap(), cut);
    assert!(
        complaint(|| assert_matches_golden(&cut, folder.path().join("none.aggro")))
            .contains("cannot be a golden")
    );
    assert!(complaint(|| assert_replays("missing.aggro")).starts_with("cannot use missing.aggro"));
}

#[test]
fn a_filter_applies_to_goldens_and_to_equivalence() {
    let folder = tempfile::tempdir().unwrap();
    let (golden, louder) = (folder.path().join("boss.aggro"), folder.path().join("louder.toml"));
    fs::write(&golden, bytes(FIGHT, &[])).unwrap();
    fs::write(&louder, format!("{FIGHT}\n[threat]\ndamage_factor = 2")).unwrap();
    let switches = Assert::new().filter(Filter::default().only(["switch"]));
    switches.matches_golden(&louder, &golden);
    switches.equivalent(&golden, &louder);
    assert!(complaint(|| assert_equivalent(&golden, &louder)).contains("threat.damage_factor"));
}
