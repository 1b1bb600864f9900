//! Replaying and reading the crowd's recording, and its size.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::{medians, megabytes, time};
use crate::process::{RECORD, recording_of, run};
use crate::report::Target;

pub fn speed_and_size(bench: &mut Bench) -> Result<()> {
    let crowd =
        |seconds| Crowd::new(bench.scaled(1000), bench.scaled(seconds)).write_in(bench.scratch.path());
    let (full, shorter) = (crowd(600)?, crowd(60)?);
    let seconds = |line, scenario| run(bench, line, scenario).map(|usage| usage.seconds);
    let [record, replay] =
        medians(bench.rounds(), || Ok([seconds(RECORD, &full)?, seconds("replay RECORDING", &full)?]))?;
    run(bench, RECORD, &shorter)?;
    let [state_full, state_shorter] = medians(bench.rounds() * 5, || {
        Ok([seconds("state RECORDING", &full)?, seconds("state RECORDING", &shorter)?])
    })?;

    let rows = [
        ("`aggro replay`", replay, "`aggro record`", record, 1.0),
        ("`aggro state` at the last tick", state_full, "a file a tenth as long", state_shorter, 1.5),
    ];
    for (what, ours, other, theirs, most) in rows {
        bench.report.ratio(
            what,
            &time(ours),
            &format!("{other}: {}", time(theirs)),
            ours / theirs,
            Target::AtMost(most),
        );
    }

    let recording = recording_of(&full);
    let (size, export) = (recording.metadata()?.len(), compressed_export(bench, &recording)?);
    let against = format!("its JSON Lines after zstd: {}", megabytes(export));
    bench.report.ratio(
        "File size, with keyframes and hashes",
        &megabytes(size),
        &against,
        size as f64 / export as f64,
        Target::AtMost(0.333),
    );
    Ok(())
}

fn compressed_export(bench: &Bench, recording: &Path) -> Result<u64> {
    let mut command = Command::new(&bench.args.aggro);
    let mut export =
        command.arg("export").arg(recording).args(["--format", "jsonl"]).stdout(Stdio::piped()).spawn()?;
    let compressed =
        zstd::encode_all(export.stdout.take().context("no pipe")?, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    ensure!(export.wait()?.success(), "the export failed");
    Ok(compressed.len() as u64)
}
