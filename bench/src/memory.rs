//! The peak memory of each command, on a fight and on one ten times as long.

use std::path::PathBuf;

use anyhow::Result;

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::megabytes;
use crate::process::{RECORD, run};
use crate::report::Target;
use crate::workload::{Workload, write_trace_of_the_dead};

/// The commands that take any fight.
const READERS: &[&str] = &[
    "stats INPUT",
    "export INPUT --format csv",
    "export INPUT --format svg",
    "export INPUT --format html",
    "export INPUT --format text",
    "export INPUT --format jsonl",
    "whatif INPUT --set threat.switch_threshold=50",
    "diff INPUT INPUT",
    "state INPUT",
    "check INPUT",
    "summary INPUT",
    "info INPUT",
];

pub fn at_ten_times_the_length(bench: &mut Bench) -> Result<()> {
    let folder = bench.scratch.path().to_owned();
    let on_a_recording = READERS.iter().chain(&["export INPUT --format scenario"]);
    let on_a_recording = on_a_recording.map(|line| line.replace("INPUT", "RECORDING"));

    let crowds = both(bench.scaled(120), |seconds| {
        let crowd = Crowd::new(bench.scaled(200), seconds);
        let (path, mut json) = (crowd.write_in(&folder)?, crowd.json());
        json["expect"] = serde_json::json!([{ "at": 1, "actor": "Guard0", "state": "attack" }]);
        Ok(std::fs::write(&path, json.to_string()).map(|()| path)?)
    })?;
    let others = [
        RECORD,
        "test INPUT",
        "replay RECORDING",
        "why RECORDING --actor Guard0",
        "recover RECORDING -o COPY --force",
        "export RECORDING --format jsonl -o TRACE --force",
        "import TRACE -o COPY --force",
    ];
    let lines = others.map(String::from).into_iter().chain(on_a_recording.clone());
    report_worst(bench, "the crowd", &crowds, lines, 1.1)?;

    let churns = both(bench.scaled(20_000), |names| Workload::Churn { names }.write_in(&folder))?;
    churns.iter().try_for_each(|scenario| run(bench, RECORD, scenario).map(drop))?;
    report_worst(bench, "`churn`", &churns, on_a_recording, 1.5)?;

    let traces = both(bench.scaled(8000), |seconds| write_trace_of_the_dead(&folder, seconds))?;
    let others = ["import INPUT -o COPY --force", "fit INPUT", "why INPUT --actor Wolf0 --at 0.5"];
    let lines = READERS.iter().chain(&others).map(|&line| line.to_owned());
    report_worst(bench, "a trace whose dead stay", &traces, lines, 1.5)
}

fn both(size: u32, write: impl Fn(u32) -> Result<PathBuf>) -> Result<[PathBuf; 2]> {
    Ok([write(size)?, write(size * 10)?])
}

/// A row for each command that misses the target, and one for the worst of the others.
fn report_worst(
    bench: &mut Bench,
    fight: &str,
    [short, long]: &[PathBuf; 2],
    lines: impl Iterator<Item = String>,
    most: f64,
) -> Result<()> {
    let mut peaks = Vec::new();
    for line in lines {
        let peak = |input, runs| {
            (0..runs).try_fold(0, |peak, _| run(bench, &line, input).map(|usage| usage.peak_bytes.max(peak)))
        };
        // A queue between two threads fills only when one of them stalls, which a short run may not see.
        let (short, long) = (peak(short, bench.rounds())?, peak(long, 1)?);
        eprintln!("{:>8} {:>8}  {line}", megabytes(short), megabytes(long));
        peaks.push((long as f64 / short as f64, line, short, long));
    }
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let missed = peaks.partition_point(|&(ratio, ..)| ratio > most);
    for (place, (ratio, line, short, long)) in peaks.into_iter().take(missed + 1).enumerate() {
        let command = line.replace(" INPUT", "").replace(" RECORDING", "");
        let which = if place < missed { "" } else { "the worst that meets the target, " };
        bench.report.ratio(
            &format!("Peak memory on {fight} at 10 times the length: {which}`{command}`"),
            &megabytes(long),
            &format!("a tenth of it: {}", megabytes(short)),
            ratio,
            Target::AtMost(most),
        );
    }
    Ok(())
}
