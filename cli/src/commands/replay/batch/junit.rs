//! The XML that CI systems show as a list of tests.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_replayer::describe::Plain;
use anyhow::{Result, ensure};

use super::{Case, Corpus, Status};
use crate::args::Replace;
use crate::output::NewFile;

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"aggro\"";

/// A CI job runs again in the same folder, so a report of ours is replaced. Any other file is not.
pub(super) fn create(path: &Path, inputs: &[PathBuf]) -> Result<NewFile> {
    if path.is_file() {
        let mut start = Vec::new();
        let is_read =
            File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start)).is_ok();
        let is_ours = is_read && START.as_bytes().starts_with(&start);
        ensure!(
            is_ours,
            "{} exists, and is not a report of aggro's; remove it or name another file",
            path.display()
        );
    }
    NewFile::create(path, Replace { force: true }, &inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>())
}

pub(super) fn report(corpus: &Corpus, files: &[PathBuf], cases: &[Case]) -> String {
    let count = |status| cases.iter().filter(|case| case.status == status).count();
    let totals = format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        cases.len(),
        count(Status::Failed),
        count(Status::Unknown),
        count(Status::Skipped),
        cases.iter().map(|case| case.took).sum::<Duration>().as_secs_f64(),
    );
    let suite = format!("aggro.{}", corpus.command);
    let cases: String = files.iter().zip(cases).map(|(file, case)| test_case(&suite, file, case)).collect();
    format!(
        "{START} {totals}>\n  <testsuite name=\"{suite}\" {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(suite: &str, file: &Path, case: &Case) -> String {
    let (name, time) = (escaped(&file.display().to_string()), case.took.as_secs_f64());
    let opening =
        format!(r#"    <testcase classname="{suite}" name="{name}" file="{name}" time="{time:.3}""#);
    let tag = match case.status {
        Status::Passed => return format!("{opening}/>\n"),
        Status::Failed => "failure",
        Status::Unknown => "error",
        Status::Skipped => "skipped",
    };
    let text = case.text.lines().map(escaped).collect::<Vec<_>>().join("\n");
    format!(
        "{opening}>\n      <{tag} message=\"{}\">{text}</{tag}>\n    </testcase>\n",
        escaped(&case.summary)
    )
}

/// One line, fit for an attribute or for text. XML has no way to write most control characters.
fn escaped(line: &str) -> String {
    let line = Plain(line).to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
