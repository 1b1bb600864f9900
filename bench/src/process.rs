//! Runs the `aggro` binary, and measures the whole process.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::Bench;
use crate::measure::timed;

pub const RECORD: &str = "record INPUT -o RECORDING --force";

pub struct Usage {
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// Runs a command line. `INPUT` stands for `input`, and another word in capitals for a file beside it.
///
/// The answer must be yes. Of `check` and `whatif`, no will do.
pub fn run(bench: &Bench, line: &str, input: &Path) -> Result<Usage> {
    let mut command = Command::new(&bench.args.aggro);
    command.stdout(Stdio::null()).stderr(Stdio::null()).args(line.split(' ').map(|word| match word {
        "INPUT" => input.to_owned(),
        "RECORDING" => recording_of(input),
        "COPY" => input.with_extension("copy.aggro"),
        "TRACE" => trace_of(input),
        _ => word.into(),
    }));
    let (seconds, usage) = timed(|| Ok(command.spawn()?.wait4()?))?;
    let says_no = matches!(name_of(line), "check" | "whatif") && usage.status.code() == Some(1);
    ensure!(usage.status.success() || says_no, "{command:?}: {}", usage.status);
    Ok(Usage { seconds, peak_bytes: usage.rusage.maxrss })
}

pub fn name_of(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}

pub fn recording_of(input: &Path) -> PathBuf {
    input.with_extension("aggro")
}

pub fn trace_of(input: &Path) -> PathBuf {
    input.with_extension("jsonl")
}
