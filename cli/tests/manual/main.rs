//! The manual is true: each `$ aggro …` in a `console` block prints what the page says it prints.
//!
//! A page's commands run in order, in a scratch folder with a copy of `samples/`. A line `...`
//! stands for any lines, and `...` within a line for any text.

#![allow(clippy::unwrap_used, reason = "a test's helpers")]

#[path = "../common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use common::Folder;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn pages() -> Vec<PathBuf> {
    let files =
        [root().to_owned(), root().join("docs")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// Each command of a page, with the lines shown under it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut examples, mut in_console) = (Vec::<(_, Vec<_>)>::new(), false);
    for line in page.lines() {
        match line.strip_prefix("$ ") {
            _ if line.starts_with("```") => in_console = line == "```console",
            Some(command) if in_console => examples.push((command, Vec::new())),
            None if in_console => examples.last_mut().unwrap().1.push(line),
            _ => {}
        }
    }
    examples
}

/// What a command prints on both streams, as a terminal would show it.
fn run(command: &str, folder: &Folder) -> String {
    let Some(arguments) = command.strip_prefix("aggro ") else {
        panic!("only aggro runs in a console block: {command}")
    };
    let printed = tempfile::NamedTempFile::new().unwrap();
    let stream = || File::options().append(true).open(printed.path()).unwrap();
    folder.command(arguments).stdin(Stdio::null()).stdout(stream()).stderr(stream()).status().unwrap();
    fs::read_to_string(printed.path()).unwrap()
}

/// Whether `found` is the `pieces`, in order, with anything between one and the next.
fn fits(pieces: &[&str], found: &str) -> bool {
    let [first, middle @ .., last] = pieces else { return pieces == [found] };
    let rest = found.strip_prefix(first);
    let rest = middle.iter().fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

fn lines_fit(shown: &[&str], found: &[&str]) -> bool {
    match (shown, found) {
        ([line, rest @ ..], _) if line.trim() == "..." => {
            (0..=found.len()).any(|skipped| lines_fit(rest, &found[skipped..]))
        }
        ([line, shown @ ..], [printed, found @ ..]) => {
            fits(&line.trim_end().split("...").collect::<Vec<_>>(), printed.trim_end())
                && lines_fit(shown, found)
        }
        _ => shown.iter().chain(found).all(|line| line.trim().is_empty()),
    }
}

#[test]
fn every_command_prints_what_its_page_shows() {
    let (mut commands, mut faults) = (0, Vec::new());
    for path in pages() {
        let (page, scratch) = (fs::read_to_string(&path).unwrap(), Folder::with_samples_in("samples"));
        for (command, shown) in examples(&page) {
            let printed = run(command, &scratch);
            commands += 1;
            if !lines_fit(&shown, &printed.lines().collect::<Vec<_>>()) {
                faults.push(format!(
                    "{}: $ {command}\nshows:\n{}\nbut prints:\n{printed}",
                    path.display(),
                    shown.join("\n")
                ));
            }
        }
    }
    assert!(commands > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_link_leads_to_a_file() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn the_page_on_threat_lists_every_setting_with_its_default() {
    let page = fs::read_to_string(root().join("docs/threat.md")).unwrap();
    let (threat, ai) = (aggro_core::ThreatSettings::default(), aggro_core::AiSettings::default());
    for (key, default) in threat.entries().into_iter().chain(ai.entries()) {
        assert!(page.contains(&format!("| `{key}` | {default} |")), "{key} = {default}");
    }
}

#[test]
fn only_the_dots_stand_for_what_is_left_out() {
    assert!(lines_fit(&["a ... d", "...", "z"], &["a b c d", "x", "y", "z", ""]));
    assert!(!lines_fit(&["a"], &["a", "b"]));
    assert!(!lines_fit(&["a ... d"], &["a b c"]));
    assert!(!lines_fit(&["...", "z"], &["y"]));
}
