//! A game of 40 moving enemies, driven from C# under Mono.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Bench;
use crate::measure::time;
use crate::report::Target;

const FRAME: f64 = 1.0 / 60.0;

/// It takes the native library from beside the `aggro` binary. `bindings/check` has the quick run.
pub fn from_csharp(bench: &mut Bench) -> Result<()> {
    if bench.args.quick {
        return Ok(());
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../bindings/benchmark");
    let library = bench.args.aggro.parent().context("the binary is in no folder")?;
    let output = Command::new(script).arg(library).output().context("cannot run bindings/benchmark")?;
    ensure!(
        output.status.success(),
        "bindings/benchmark needs Mono: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let figures: Value = serde_json::from_slice(&output.stdout)?;
    let figure = |key: &str| figures[key].as_f64().with_context(|| format!("the benchmark gave no `{key}`"));
    let seconds = |key| figure(key).map(|microseconds| microseconds / 1e6);
    let report = &mut bench.report;

    let (mean, slow) = (time(seconds("mean_frame_us")?), time(seconds("p99_frame_us")?));
    let (moving, garbage) = (100.0 * figure("moving_share")?, figure("garbage_bytes_per_frame")?);
    report.figure(
        &format!("A frame of 40 enemies driven from C# under Mono, {moving:.0}% of them moving, recorded"),
        &format!("{mean}, and {slow} at the 99th percentile; {garbage} bytes of garbage"),
    );
    report.figure(
        "That game's recording",
        &format!("{:.0} KB a minute", figure("recorded_bytes_per_minute")? / 1e3),
    );
    report.figure("Asking that game for a dump", &time(seconds("dump_call_us")?));

    let (ring, plain) = (seconds("ring_frame_us")?, seconds("unrecorded_frame_us")?);
    let against = format!("unrecorded: {}", time(plain));
    report.ratio(
        "A frame of 40 enemies from C#, with the ring",
        &time(ring),
        &against,
        ring / plain,
        Target::AtMost(1.3),
    );

    let (early, late, minutes) =
        (figure("early_memory_bytes")?, figure("late_memory_bytes")?, figure("ring_minutes")?);
    report.ratio(
        &format!("Its process's memory after {minutes} minutes of fight"),
        &format!("{:.1} MB", late / 1e6),
        &format!("after {:.0} minutes: {:.1} MB", minutes / 6.0, early / 1e6),
        late / early,
        Target::AtMost(1.05),
    );

    let save = seconds("save_and_restore_us")?;
    let what = format!("A save of it, of {:.0} KB, with a restore", figure("save_bytes")? / 1e3);
    report.ratio(&what, &time(save), "a 60 Hz frame", save / FRAME, Target::AtMost(0.1));
    Ok(())
}
