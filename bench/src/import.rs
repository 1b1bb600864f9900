//! `aggro import`, beside parsing the same lines and doing nothing with them.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::Bench;
use crate::measure::{medians, timed};
use crate::process::{RECORD, run, trace_of};
use crate::report::Target;
use crate::workload::{Workload, write_trace_of_the_dead};

pub fn against_parsing(bench: &mut Bench) -> Result<()> {
    let moving = Workload::Moving { guards: bench.scaled(400) }.write_in(bench.scratch.path())?;
    run(bench, RECORD, &moving)?;
    run(bench, "export RECORDING --format jsonl -o TRACE --force", &moving)?;
    let dead = write_trace_of_the_dead(bench.scratch.path(), bench.scaled(50_000))?;

    for (what, trace) in [("the export of `moving`", trace_of(&moving)), ("a trace whose dead stay", dead)] {
        let lines = parse(&trace)?;
        let [import, parse] = medians(bench.rounds(), || {
            Ok([run(bench, "import INPUT -o COPY --force", &trace)?.seconds, timed(|| parse(&trace))?.0])
        })?;
        let speed = |seconds: f64| format!("{:.2} M lines/s", f64::from(lines) / seconds / 1e6);
        let against = format!("serde_json: {}", speed(parse));
        bench.report.ratio(
            &format!("The time to `import` {what}"),
            &speed(import),
            &against,
            import / parse,
            Target::AtMost(2.0),
        );
    }
    Ok(())
}

/// Returns the number of lines.
fn parse(trace: &Path) -> Result<u32> {
    let (mut file, mut line, mut lines) = (BufReader::new(File::open(trace)?), String::new(), 0);
    while file.read_line(&mut line)? > 0 {
        let value: Value = black_box(serde_json::from_str(&line)?);
        ensure!(value.is_object(), "a line is no object");
        line.clear();
        lines += 1;
    }
    Ok(lines)
}
