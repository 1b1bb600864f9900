//! Golden recordings: comparing with one, and replacing it on request.

use std::path::Path;
use std::{env, fs, io};

use super::{Assert, Subject, Unasserted, same};
use crate::compare::{Verdict, diff};
use crate::timeline::Timeline;

const ACCEPT: &str = "AGGRO_ACCEPT";

pub(super) fn check(subject: &Subject, golden: &Path, assert: &Assert) -> Result<(), Unasserted> {
    let bytes = subject.bytes(&assert.opener)?;
    let found = Timeline::from_bytes(&bytes[..]).map_err(|error| subject.unusable(&error))?;
    let (shown, new) = (golden.display(), golden.with_extension("new.aggro"));
    let cannot_write = |error: io::Error| format!("cannot write beside {shown}: {error}");

    let complaint = if golden.try_exists().is_ok_and(|exists| !exists) {
        // What could never match must not become a golden: a cut recording, or a filter with a slip in it.
        same(&diff(&found, &found, &assert.filter), &format!("{subject} cannot be a golden"))?;
        format!("there is no golden recording {shown} yet\n")
    } else {
        let expected =
            Timeline::open(golden).map_err(|error| format!("cannot use the golden {shown}: {error}"))?;
        let report = diff(&expected, &found, &assert.filter).with_paths(Some(golden), Some(&new));
        match report.verdict() {
            Verdict::Same => return Ok(remove_stale(&new).map_err(cannot_write)?),
            Verdict::Unknown => {
                return Err(format!("cannot compare {subject} with its golden: {report}").into());
            }
            Verdict::Different => format!("{subject} does not match its golden: {report}"),
        }
    };

    golden
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&new, bytes))
        .map_err(cannot_write)?;
    let way_out = match (is_set(ACCEPT), is_set("CI")) {
        (true, false) => return Ok(fs::rename(&new, golden).map_err(cannot_write)?),
        (true, true) => {
            format!("{ACCEPT} is ignored under CI: accept it on your own machine, and commit the golden.")
        }
        (false, _) => format!("If it is right, run the test again with {ACCEPT}=1."),
    };
    Err(Unasserted::Untrue(format!("{complaint}\nThe new recording is {}.\n{way_out}", new.display())))
}

/// Removes what an earlier failure left.
fn remove_stale(new: &Path) -> io::Result<()> {
    if new.exists() { fs::remove_file(new) } else { Ok(()) }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable)
        .is_some_and(|value| !["", "0", "false", "no"].iter().any(|off| value.eq_ignore_ascii_case(off)))
}
