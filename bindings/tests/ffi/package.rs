//! Unity cannot write into a package, and leaves out whatever has no `.meta` file beside it.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::{in_bindings, read};

fn assert_every_asset_has_a_guid_of_its_own(package: &Path) {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_seen = |entry: &DirEntry| !name(entry).ends_with('~') || name(entry) == "Samples~";
    let entries = WalkDir::new(package).min_depth(1).into_iter().filter_entry(is_seen);
    let (metas, assets): (Vec<_>, Vec<_>) = (entries.map(|entry| entry.expect("the package can be listed")))
        .filter(|entry| name(entry) != "Samples~")
        .map(|entry| entry.path().display().to_string())
        .partition(|path| path.ends_with(".meta"));

    let wanted: BTreeSet<_> = assets.iter().map(|asset| format!("{asset}.meta")).collect();
    assert_eq!(metas.iter().cloned().collect::<BTreeSet<_>>(), wanted);
    let guid = |meta: &String| {
        Some(read(meta.as_ref()).lines().find_map(|line| line.strip_prefix("guid: "))?.to_owned())
    };
    let guids: BTreeSet<_> = metas.iter().filter_map(guid).filter(|guid| guid.len() == 32).collect();
    assert_eq!(guids.len(), metas.len());
}

#[test]
fn every_asset_has_a_meta_file() {
    assert_every_asset_has_a_guid_of_its_own(&in_bindings("unity"));
}

#[test]
#[cfg(unix)]
fn each_added_library_is_for_its_own_platform_alone() {
    let (package, library) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    for file in ["package.json", "package.json.meta"] {
        std::fs::copy(in_bindings("unity").join(file), package.path().join(file)).unwrap();
    }
    let enabled_for = |target: &str| {
        let mut script = std::process::Command::new(in_bindings("../scripts/add-unity-plugin"));
        assert!(script.arg(package.path()).arg(target).arg(library.path()).status().unwrap().success());
        let name = library.path().file_name().unwrap().display();
        let meta = read(&package.path().join(format!("Plugins/{target}/{name}.meta")));
        let enabled = meta.split("- first:").filter(|platform| platform.contains("enabled: 1"));
        enabled.map(|platform| platform.trim().lines().next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(enabled_for("x86_64-pc-windows-msvc"), ["Editor: Editor", "Standalone: Win64"]);
    assert_eq!(enabled_for("aarch64-linux-android"), ["Android: Android"]);
    assert_every_asset_has_a_guid_of_its_own(package.path());
}

#[test]
fn the_manifest_has_this_version_and_names_samples_that_exist() {
    let manifest: serde_json::Value =
        serde_json::from_str(&read(&in_bindings("unity/package.json"))).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    // Up to 2020.1, Unity's manual allows no other start.
    assert!(manifest["name"].as_str().unwrap().starts_with("com."));
    for sample in manifest["samples"].as_array().unwrap() {
        assert!(in_bindings("unity").join(sample["path"].as_str().unwrap()).is_dir(), "{sample}");
    }
}
