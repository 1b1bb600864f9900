//! The one test of what a file is.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use aggro_recorder::format::{ReadError, Reader};

/// The three kinds of file that hold a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// What aggro writes.
    Recording,
    /// What a designer writes, in TOML or JSON.
    Scenario,
    /// What a game with its own AI logs, in JSON Lines.
    Trace,
}

impl Kind {
    /// A recording is known by its bytes, whatever its name. Text is known by its file's ending, and
    /// where that leaves a doubt, by its lines.
    pub fn of(path: &Path) -> Self {
        if !matches!(Reader::open(path), Err(ReadError::NotARecording | ReadError::Io(_))) {
            return Self::Recording;
        }
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("aggro") => Self::Recording,
            Some("toml") => Self::Scenario,
            Some("jsonl" | "ndjson" | "log") => Self::Trace,
            Some("json") if !(path.is_file() && starts_with_a_trace_line(path)) => Self::Scenario,
            // Opening it as a recording says why it cannot be read.
            _ if !path.is_file() => Self::Recording,
            _ if !starts_with_a_trace_line(path) && has_scenario_keys(path) => Self::Scenario,
            _ => Self::Trace,
        }
    }
}

/// Tells a scenario from a config or a manifest. It does not parse, so that a scenario with a slip
/// in it is reported and not passed over. For the same reason, a file that cannot be read counts.
pub fn has_scenario_keys(path: &Path) -> bool {
    ascii_lines(path).is_none_or(|mut lines| lines.any(|line| has_scenario_key(&line)))
}

fn starts_with_a_trace_line(path: &Path) -> bool {
    let first = ascii_lines(path).and_then(|mut lines| lines.find(|line| !line.is_empty()));
    first.is_some_and(|line| line.starts_with('{') && line.ends_with('}') && !has_scenario_key(&line))
}

fn has_scenario_key(line: &str) -> bool {
    ["actors", "commands", "expect"].iter().flat_map(|key| line.match_indices(key)).any(|(at, key)| {
        let before = line[..at].trim_end_matches(['"', '\'', ' ', '\t']);
        let after = line[at + key.len()..].trim_start_matches(['"', '\'', ' ', '\t']);
        (before.is_empty() || before.ends_with(['[', '{', ','])) && after.starts_with(['=', ':', ']', '.'])
    })
}

/// Keys and brackets are ASCII, so these lines show them in UTF-16 and GBK too.
fn ascii_lines(path: &Path) -> Option<impl Iterator<Item = String>> {
    let lines = BufReader::new(File::open(path).ok()?).split(b'\n').map_while(Result::ok);
    Some(lines.flat_map(|mut line| {
        line.retain(|&byte| byte != 0 && byte.is_ascii());
        // Old Macs end a line with `\r` alone.
        let lines = line.split(|&byte| byte == b'\r');
        lines.map(|line| String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase()).collect::<Vec<_>>()
    }))
}
