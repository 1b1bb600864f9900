//! A random seek and a frame of the viewer: in six minutes of a fight, in an hour of it, and in release 1.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use aggro_core::Tick;
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};
use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::crowd::Crowd;
use crate::measure::{time, timed};
use crate::process::{RECORD, recording_of, run};
use crate::report::Target;

const WHAT: &str = "A random seek and a frame of the viewer, in an hour of the crowd";

pub fn seek_and_draw(bench: &mut Bench) -> Result<()> {
    let record = |seconds| {
        let scenario =
            Crowd::new(bench.scaled(1000), bench.scaled(seconds)).write_in(bench.scratch.path())?;
        run(bench, RECORD, &scenario).map(|_| recording_of(&scenario))
    };
    let [short, long] = seek_in_turn(bench, &[record(360)?, record(3600)?])?;
    let against = format!("in six minutes: {}", time(short));
    bench.report.ratio(WHAT, &time(long), &against, long / short, Target::AtMost(1.5));
    if let Some(checkout) = &bench.args.release_1 {
        let old = seek_in_release_1(checkout)?;
        bench.report.ratio(
            WHAT,
            &time(long),
            &format!("release 1: {}", time(old)),
            long / old,
            Target::AtMost(0.2),
        );
    }
    Ok(())
}

/// The mean seconds of a seek and a frame, in each recording.
pub fn seek_in_turn(bench: &Bench, [one, other]: &[PathBuf; 2]) -> Result<[f64; 2]> {
    let open = |recording| {
        let timeline = Timeline::open(recording)?;
        let last_tick = timeline.last_tick();
        Ok::<_, anyhow::Error>((Headless::new(Viewer::new(timeline), 120, 36), last_tick, 0.0))
    };
    let mut fights = [open(one)?, open(other)?];
    let seeks = bench.scaled(100);
    for seek in 1..=seeks {
        // Multiples of the golden ratio spread evenly, and each lands far from the last.
        let share = (f64::from(seek) * 0.618_033_988_75).fract();
        for (viewer, last_tick, total) in &mut fights {
            let tick = Tick((share * f64::from(last_tick.0)) as u32);
            *total += timed(|| Ok(viewer.seek(tick).frame().area))?.0;
            ensure!(
                viewer.screen().contains(&format!("tick {tick}")),
                "the viewer does not show tick {tick}"
            );
            viewer.settle();
        }
    }
    Ok(fights.map(|(_, _, total)| total / f64::from(seeks)))
}

/// Release 1 has the same benchmark, on a recording of its own.
fn seek_in_release_1(checkout: &Path) -> Result<f64> {
    let output = Command::new(checkout.join("bench/run")).arg("viewer").stderr(Stdio::inherit()).output()?;
    let table = String::from_utf8(output.stdout)?;
    let figure = table.split_once(&format!("{WHAT} | ")).and_then(|(_, row)| row.split_once(" ms"));
    Ok(figure.context("release 1 gave no figure for the viewer")?.0.parse::<f64>()? / 1e3)
}
