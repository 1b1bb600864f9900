//! The `aggro` binary, as whole processes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::{medians, megabytes, time, timed};
use crate::report::Target;

/// Each is run on a fight and on one ten times as long. A word in capitals stands for a file.
const EVERY_COMMAND: &[&str] = &[
    "record SCENARIO -o RECORDING --force",
    "test SCENARIO",
    "replay RECORDING",
    "diff RECORDING RECORDING",
    "whatif RECORDING --set threat.switch_threshold=50",
    "state RECORDING",
    "why RECORDING --actor Guard0",
    "check RECORDING",
    "stats RECORDING",
    "summary RECORDING",
    "info RECORDING",
    "recover RECORDING -o COPY --force",
    "export RECORDING --format csv",
    "export RECORDING --format svg --actor Guard0",
    "export RECORDING --format html",
    "export RECORDING --format text",
    "export RECORDING --format scenario",
    "export RECORDING --format jsonl -o TRACE --force",
    "import TRACE -o COPY --force",
];

pub struct Usage {
    pub seconds: f64,
    peak_bytes: u64,
}

/// Runs aggro. Its answer must be yes; of `check` and `whatif`, no will do.
fn run(bench: &Bench, args: &[&OsStr]) -> Result<Usage> {
    let mut command = Command::new(&bench.args.aggro);
    command.args(args).stdout(Stdio::null()).stderr(Stdio::null());
    let (seconds, usage) = timed(|| Ok(command.spawn()?.wait4()?))?;
    let may_say_no = args[0] == "check" || args[0] == "whatif";
    ensure!(
        usage.status.success() || (may_say_no && usage.status.code() == Some(1)),
        "{command:?}: {}",
        usage.status
    );
    Ok(Usage { seconds, peak_bytes: usage.rusage.maxrss })
}

pub fn record(bench: &Bench, scenario: &Path) -> Result<(Usage, PathBuf)> {
    let recording = scenario.with_extension("aggro");
    let usage = run(
        bench,
        &["record".as_ref(), scenario.as_ref(), "--force".as_ref(), "-o".as_ref(), recording.as_ref()],
    )?;
    Ok((usage, recording))
}

pub fn speed_and_size(bench: &mut Bench) -> Result<()> {
    let (guards, seconds) = (bench.scaled(1000), bench.scaled(600));
    let [full, fewer, shorter] =
        [Crowd::new(guards, seconds), Crowd::new(guards / 10, seconds), Crowd::new(guards, seconds / 10)]
            .map(|crowd| crowd.write_in(bench.scratch.path()));
    let (full, fewer, shorter) = (full?, fewer?, shorter?);
    let on = |command: &str, scenario: &Path| {
        Ok::<_, anyhow::Error>(
            run(bench, &[command.as_ref(), scenario.with_extension("aggro").as_ref()])?.seconds,
        )
    };
    let [record_full, record_fewer, record_shorter, replay] = medians(bench.rounds(), || {
        Ok([
            record(bench, &full)?.0.seconds,
            record(bench, &fewer)?.0.seconds,
            record(bench, &shorter)?.0.seconds,
            on("replay", &full)?,
        ])
    })?;
    let [state_full, state_shorter] =
        medians(bench.rounds() * 5, || Ok([on("state", &full)?, on("state", &shorter)?]))?;

    let rows = [
        ("`aggro replay`", replay, "`aggro record`", record_full, 1.0),
        ("`aggro state` at the last tick", state_full, "a file a tenth as long", state_shorter, 1.5),
        ("Recording 10 times the enemies", record_full, "a tenth of them", record_fewer, 15.0),
        ("Recording 10 times the length", record_full, "a tenth of it", record_shorter, 11.0),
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

    let recording = full.with_extension("aggro");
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

pub fn peak_memory(bench: &mut Bench) -> Result<()> {
    let scenario = |seconds| {
        let crowd = Crowd::new(bench.scaled(200), bench.scaled(seconds));
        let (path, mut json) = (crowd.write_in(bench.scratch.path())?, crowd.json());
        json["expect"] = serde_json::json!([{ "at": 1, "actor": "Guard0", "state": "attack" }]);
        std::fs::write(&path, json.to_string()).map(|()| path).context("cannot write a scenario")
    };
    let (short, long) = (scenario(120)?, scenario(1200)?);
    let peak = |line: &str, scenario: &Path, runs: u32| {
        let word = |word| match word {
            "SCENARIO" => scenario.to_owned(),
            "RECORDING" | "COPY" | "TRACE" => scenario.with_extension(word.to_lowercase()),
            _ => word.into(),
        };
        let words: Vec<_> = line.split(' ').map(word).collect();
        let args: Vec<_> = words.iter().map(|word| word.as_os_str()).collect();
        (0..runs).try_fold(0, |peak, _| run(bench, &args).map(|usage| usage.peak_bytes.max(peak)))
    };

    let mut peaks = Vec::new();
    for line in EVERY_COMMAND {
        // A queue between two threads fills only when one of them stalls, so each side gets as many ticks to do so.
        let (short, long) = (peak(line, &short, bench.scaled(10))?, peak(line, &long, 1)?);
        eprintln!("{:>8} {:>8}  {line}", megabytes(short), megabytes(long));
        peaks.push((long as f64 / short as f64, line.split(' ').next().unwrap_or(line), short, long));
    }
    let (ratio, name, short, long) =
        peaks.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("no command ran")?;
    let what = format!("Peak memory at 10 times the length, in the command where it grows most (`{name}`)");
    bench.report.ratio(
        &what,
        &megabytes(long),
        &format!("a tenth of it: {}", megabytes(short)),
        ratio,
        Target::AtMost(1.1),
    );
    Ok(())
}
