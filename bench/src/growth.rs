//! How the time of a command grows when a fight is ten times as large, or as long.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::{medians, time};
use crate::process::{RECORD, name_of, recording_of, run};
use crate::report::Target;
use crate::viewer::seek_in_turn;
use crate::workload::Workload;

/// The first makes the recording that the others read.
const COMMANDS: [&str; 4] = [RECORD, "replay RECORDING", "stats RECORDING", "check RECORDING"];

pub fn at_ten_times_the_size(bench: &mut Bench) -> Result<()> {
    let folder = bench.scratch.path().to_owned();
    let crowd = |guards, seconds| Crowd::new(bench.scaled(guards), bench.scaled(seconds)).write_in(&folder);
    let crowds = [
        ("from 100 to 1,000 enemies", [crowd(100, 600)?, crowd(1000, 600)?], 15.0),
        ("from 1,000 to 10,000 enemies", [crowd(1000, 60)?, crowd(10_000, 60)?], 13.0),
        ("from 60 to 600 s", [crowd(1000, 60)?, crowd(1000, 600)?], 11.0),
    ];
    for (growth, inputs, most) in crowds {
        let seconds = time_both(bench, RECORD, &inputs)?;
        report(bench, &format!("`record` of the crowd, {growth}"), seconds, most);
    }

    let bosses = write_both(bench, 600, |sources| Workload::Boss { sources })?;
    for line in COMMANDS {
        let seconds = time_both(bench, line, &bosses)?;
        report(bench, &format!("`{}` of `boss`, from 600 to 6,000 sources", name_of(line)), seconds, 15.0);
    }
    let seconds = seek_in_turn(bench, &bosses.map(|scenario| recording_of(&scenario)))?;
    report(bench, "A seek and a frame of the viewer in `boss`, from 600 to 6,000 sources", seconds, 15.0);

    let long_fights = [
        (
            "`corpses`, from 3,000 to 30,000",
            write_both(bench, 3000, |seconds| Workload::Corpses { seconds })?,
        ),
        ("`keys`, from 20,000 to 200,000", write_both(bench, 20_000, |keys| Workload::Keys { keys })?),
    ];
    for (fight, inputs) in long_fights {
        let times = COMMANDS.iter().map(|line| Ok((name_of(line), time_both(bench, line, &inputs)?)));
        let growth = |(_, [small, large]): &(&str, [f64; 2])| large / small;
        let worst =
            times.collect::<Result<Vec<_>>>()?.into_iter().max_by(|a, b| growth(a).total_cmp(&growth(b)));
        let (command, seconds) = worst.context("no command ran")?;
        report(bench, &format!("{fight}, in the command where it grows most (`{command}`)"), seconds, 13.0);
    }
    Ok(())
}

fn write_both(bench: &Bench, size: u32, workload: fn(u32) -> Workload) -> Result<[PathBuf; 2]> {
    let write = |times| workload(bench.scaled(size) * times).write_in(bench.scratch.path());
    Ok([write(1)?, write(10)?])
}

fn time_both(bench: &Bench, line: &str, [small, large]: &[PathBuf; 2]) -> Result<[f64; 2]> {
    medians(bench.rounds(), || Ok([run(bench, line, small)?.seconds, run(bench, line, large)?.seconds]))
}

fn report(bench: &mut Bench, what: &str, [small, large]: [f64; 2], most: f64) {
    let against = format!("a tenth of it: {}", time(small));
    bench.report.ratio(what, &time(large), &against, large / small, Target::AtMost(most));
}
