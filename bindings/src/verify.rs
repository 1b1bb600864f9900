//! Verdicts on recordings, for a game's tests.

use std::ffi::c_char;

use aggro_core::Extensions;
use aggro_replayer::compare::{Filter, Report, Verdict, diff, replay};
use aggro_replayer::timeline::Timeline;

use crate::boundary::{AggroResult, Failure, guard, text};

/// Re-executes a recording's commands, and compares every event and every tick's state.
///
/// After `AGGRO_DIFFERENT` or `AGGRO_CANNOT_TELL`, `aggro_last_error` has the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_replay(path: *const c_char) -> AggroResult {
    guard(|| {
        let path = unsafe { text(path, "path") }?;
        judge(path, &replay(&open(path)?, &Extensions::default()))
    })
}

/// Compares two recordings, such as yesterday's and today's. The results are those of `aggro_replay`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_diff(expected: *const c_char, found: *const c_char) -> AggroResult {
    guard(|| {
        let (expected, found) = unsafe { (text(expected, "expected")?, text(found, "found")?) };
        judge(&format!("{expected} and {found}"), &diff(&open(expected)?, &open(found)?, &Filter::default()))
    })
}

fn open(path: &str) -> Result<Timeline, Failure> {
    Timeline::open(path).map_err(|error| AggroResult::AggroCannotTell.because(format!("{path}: {error}")))
}

fn judge(subject: &str, report: &Report) -> Result<(), Failure> {
    let code = match report.verdict() {
        Verdict::Same => return Ok(()),
        Verdict::Different => AggroResult::AggroDifferent,
        Verdict::Unknown => AggroResult::AggroCannotTell,
    };
    Err(code.because(format!("{subject}: {report}")))
}
