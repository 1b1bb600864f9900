//! `aggro hunt` on aggro's own rules, on one core and on two.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::measure::{medians, timed};
use crate::report::Target;

pub fn fights_per_second(bench: &mut Bench) -> Result<()> {
    let runs = bench.scaled(5000);
    let rate = |jobs: &str| {
        let mut command = Command::new(&bench.args.aggro);
        command.args(["hunt", "--json", "--jobs", jobs, "--runs", &runs.to_string()]);
        let (seconds, output) = timed(|| Ok(command.output()?))?;
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        ensure!(output.status.success() && report["runs"] == runs, "{command:?}: {report}");
        Ok(f64::from(runs) / seconds)
    };
    let [one, two] = medians(bench.rounds(), || Ok([rate("1")?, rate("2")?]))?;
    let (ours, against) = (format!("{two:.0} fights/s"), format!("`--jobs 1`: {one:.0} fights/s"));
    bench.report.ratio("`aggro hunt --jobs 2`", &ours, &against, two / one, Target::AtLeast(1.7));
    Ok(())
}
