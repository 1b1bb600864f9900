//! Unity cannot write into a package, and leaves out whatever has no `.meta` file beside it.

use std::collections::BTreeSet;

use walkdir::{DirEntry, WalkDir};

use super::{in_bindings, read};

#[test]
fn every_asset_has_a_meta_file_with_a_guid_of_its_own() {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_seen = |entry: &DirEntry| !name(entry).ends_with('~') || name(entry) == "Samples~";
    let entries = WalkDir::new(in_bindings("unity")).min_depth(1).into_iter().filter_entry(is_seen);
    let (metas, assets): (Vec<_>, Vec<_>) = (entries.map(Result::unwrap))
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
fn the_manifest_has_this_version_and_names_samples_that_exist() {
    let manifest: serde_json::Value =
        serde_json::from_str(&read(&in_bindings("unity/package.json"))).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    for sample in manifest["samples"].as_array().unwrap() {
        assert!(in_bindings("unity").join(sample["path"].as_str().unwrap()).is_dir(), "{sample}");
    }
}
