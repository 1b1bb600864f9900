//! Which modules of the viewer may use which.

use std::fs;
use std::path::Path;

/// A module may use only those before it. So the panels know nothing of the app, and there is no circle.
const LAYERS: &str = "work scale focus keys query bookmarks tuning paint scan recording scene view panels app \
    headless terminal";

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.expect("it is listed").path())).collect(),
        Err(_) => fs::read_to_string(path).expect("it is text"),
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let layers: Vec<_> = LAYERS.split_whitespace().collect();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let level = layers.iter().position(|layer| *layer == module).expect("a new module has its layer");
        let text = source(&path);
        assert!(!text.contains("super::super") && !text.contains("crate::{"), "{module} hides what it uses");
        for above in &layers[level + 1..] {
            assert!(!text.contains(&format!("crate::{above}")), "{module} uses {above}");
        }
    }
}
