//! Verdicts on recordings, for a game's tests. A scenario or a trace can stand in for a recording.

use std::ffi::c_char;
use std::path::Path;

use aggro_core::{Extensions, Milli};
use aggro_replayer::compare::{Assert, Claim, Filter, Report, Unasserted, Verdict, diff, replay};
use aggro_replayer::diagnose::Limits;
use aggro_replayer::input::Opener;
use aggro_replayer::timeline::Timeline;

use crate::boundary::{AggroResult, Failure, guard, optional_text, text};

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

/// Compares a part of two recordings. The results are those of `aggro_replay`.
///
/// `only` has kinds of event and `actors` has names, one on each line; NULL keeps all. Numbers may
/// differ by `tolerance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_assert_equivalent(
    expected: *const c_char,
    found: *const c_char,
    only: *const c_char,
    actors: *const c_char,
    tolerance: f64,
) -> AggroResult {
    guard(|| {
        let (expected, found) = unsafe { (text(expected, "expected")?, text(found, "found")?) };
        verify(&unsafe { narrowed(only, actors, tolerance) }?, found, &Claim::Equivalent(expected.into()))
    })
}

/// Compares a fight with its golden recording, as `aggro_assert_equivalent` does.
///
/// If they differ, or there is no golden yet, the fight is saved beside it as `NAME.new.aggro`. With the
/// environment variable `AGGRO_ACCEPT=1`, and no `CI`, it becomes the golden instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_assert_golden(
    path: *const c_char,
    golden: *const c_char,
    only: *const c_char,
    actors: *const c_char,
    tolerance: f64,
) -> AggroResult {
    guard(|| {
        let (path, golden) = unsafe { (text(path, "path")?, text(golden, "golden")?) };
        verify(&unsafe { narrowed(only, actors, tolerance) }?, path, &Claim::MatchesGolden(Path::new(golden)))
    })
}

/// Checks the `expect` entries of the file `expectations` against a fight, or with NULL a scenario's own.
/// One that fails gives `AGGRO_DIFFERENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_assert_expectations(
    path: *const c_char,
    expectations: *const c_char,
) -> AggroResult {
    guard(|| {
        let (path, file) = unsafe { (text(path, "path")?, optional_text(expectations, "expectations")?) };
        verify(&Assert::new(), path, &Claim::MeetsExpectations(file.map(Path::new)))
    })
}

/// Looks for faults as `aggro check` does. A finding gives `AGGRO_DIFFERENT`.
///
/// Each line of `allow` is a `CODE` or a `CODE:ACTOR` to leave out, and each line of `limits` is a
/// `KEY=VALUE`. Either may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_assert_no_findings(
    path: *const c_char,
    allow: *const c_char,
    limits: *const c_char,
) -> AggroResult {
    guard(|| {
        let (path, allow, changes) =
            unsafe { (text(path, "path")?, lines(allow, "allow")?, lines(limits, "limits")?) };
        let (mut limits, bad) =
            (Limits::default(), |error| AggroResult::AggroBadArgument.because(format!("{error}")));
        for line in allow {
            let (code, actor) =
                line.split_once(':').map_or((line, None), |(code, actor)| (code, Some(actor)));
            limits.allow(code.parse().map_err(bad)?, actor);
        }
        for line in changes {
            let (key, value) = line.split_once('=').unwrap_or((line, ""));
            limits.set(key.trim(), value.trim()).map_err(bad)?;
        }
        verify(&Assert::new().limits(limits), path, &Claim::NoFindings)
    })
}

/// # Safety
/// As for [`optional_text`].
unsafe fn lines<'a>(
    pointer: *const c_char,
    parameter: &str,
) -> Result<impl Iterator<Item = &'a str>, Failure> {
    let text = unsafe { optional_text(pointer, parameter) }?.unwrap_or_default();
    Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()))
}

/// # Safety
/// As for [`optional_text`].
unsafe fn narrowed(only: *const c_char, actors: *const c_char, tolerance: f64) -> Result<Assert, Failure> {
    let (only, actors) = unsafe { (lines(only, "only")?, lines(actors, "actors")?) };
    let tolerance = tolerance.to_string().parse().ok().filter(|tolerance| *tolerance >= Milli::ZERO);
    let tolerance = tolerance
        .ok_or_else(|| AggroResult::AggroBadArgument.because("`tolerance` must be a number, 0 or more"))?;
    Ok(Assert::new().filter(actors.fold(Filter::default().only(only), Filter::actor).tolerance(tolerance)))
}

fn verify(assert: &Assert, path: &str, claim: &Claim<'_>) -> Result<(), Failure> {
    assert.verify(&path.into(), claim).map_err(|unasserted| match unasserted {
        Unasserted::Untrue(report) => AggroResult::AggroDifferent.because(report),
        Unasserted::Unknown(report) => AggroResult::AggroCannotTell.because(report),
    })
}

fn open(path: &str) -> Result<Timeline, Failure> {
    let opened = Opener::default().open(Path::new(path));
    opened
        .map(|opened| opened.timeline)
        .map_err(|error| AggroResult::AggroCannotTell.because(format!("{path}: {error}")))
}

fn judge(subject: &str, report: &Report) -> Result<(), Failure> {
    let code = match report.verdict() {
        Verdict::Same => return Ok(()),
        Verdict::Different => AggroResult::AggroDifferent,
        Verdict::Unknown => AggroResult::AggroCannotTell,
    };
    Err(code.because(format!("{subject}: {report}")))
}
