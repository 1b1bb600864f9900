//! Which files a batch runs over.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use aggro_replayer::input::has_scenario_keys;
use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::args::has_ending;

/// The files of a folder that a command takes: those with one of these endings, of which
/// `is_member` is true.
pub(crate) struct FileKind {
    pub(crate) noun: &'static str,
    pub(crate) endings: &'static [&'static str],
    pub(crate) is_member: fn(&Path) -> bool,
    /// What it takes from a folder that has none of these.
    pub(crate) otherwise: Option<&'static Self>,
}

impl FileKind {
    pub(crate) const RECORDING: Self =
        Self { noun: "recording", endings: &["aggro"], is_member: |_| true, otherwise: Some(&Self::TRACE) };
    pub(crate) const TRACE: Self = Self {
        noun: "trace",
        endings: &["jsonl", "ndjson"],
        is_member: |_| true,
        otherwise: Some(&Self::SCENARIO),
    };
    pub(crate) const SCENARIO: Self =
        Self { noun: "scenario", endings: &["toml", "json"], is_member: is_scenario, otherwise: None };

    /// Each file once: those named in the order given, and those of a folder by name.
    pub(crate) fn find(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in paths {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let (found, endings) = (self.search(path)?, self.endings.join(" or ."));
            ensure!(!found.is_empty(), "there is no {} (.{endings}) in {}", self.noun, path.display());
            files.extend(found);
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        Ok(files)
    }

    fn search(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (mut files, entries) = (Vec::new(), WalkDir::new(folder).sort_by_file_name().into_iter());
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
            let file = entry.with_context(|| format!("cannot search {}", folder.display()))?.into_path();
            if self.endings.iter().any(|ending| has_ending(&file, ending))
                && file.is_file()
                && (self.is_member)(&file)
            {
                files.push(file);
            }
        }
        self.otherwise.filter(|_| files.is_empty()).map_or(Ok(files), |other| other.search(folder))
    }
}

/// `NAME.expect.toml` holds only expectations, about a recording or a trace.
fn is_scenario(path: &Path) -> bool {
    !has_ending(&path.with_extension(""), "expect") && has_scenario_keys(path)
}

/// Hidden files and folders, and folders of build output such as Cargo's `target`.
fn is_passed_over(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
        || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()
}

/// One of several shares of the files, from 1. Together they hold each file once.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn share<I: Iterator>(self, all: I) -> impl Iterator<Item = I::Item> {
        all.skip(self.index - 1).step_by(self.count)
    }

    /// Sorted first, so that the order of the arguments cannot put a file in two shards.
    pub(super) fn of(self, mut files: Vec<PathBuf>) -> Vec<PathBuf> {
        files.sort();
        self.share(files.into_iter()).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&index).then_some(Self { index, count })
        };
        read().ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
