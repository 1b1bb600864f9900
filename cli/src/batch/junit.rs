//! The XML that CI systems show as a list of tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_replayer::describe::Plain;

use super::{Case, Corpus, Status};

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"aggro\"";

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
