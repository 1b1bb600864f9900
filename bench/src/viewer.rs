//! A random seek and a frame of the viewer, in six minutes of a fight and in an hour of it.

use aggro_core::Tick;
use aggro_replayer::timeline::Timeline;
use aggro_tui::{Headless, Viewer};
use anyhow::{Result, ensure};

use crate::crowd::{Crowd, TICK_RATE};
use crate::measure::{time, timed};
use crate::report::Target;
use crate::{Bench, commands};

pub fn seek_and_draw(bench: &mut Bench) -> Result<()> {
    let open = |seconds| {
        let crowd = Crowd::new(bench.scaled(1000), bench.scaled(seconds));
        let (_, recording) = commands::record(bench, &crowd.write_in(bench.scratch.path())?)?;
        let viewer = Headless::new(Viewer::new(Timeline::open(recording)?), 120, 36);
        Ok::<_, anyhow::Error>((viewer, crowd.seconds * TICK_RATE, 0.0))
    };
    let mut fights = [open(360)?, open(3600)?];
    let seeks = bench.scaled(100);
    for seek in 1..=seeks {
        // Multiples of the golden ratio spread evenly, and each lands far from the last.
        let share = (f64::from(seek) * 0.618_033_988_75).fract();
        for (viewer, ticks, total) in &mut fights {
            let tick = Tick((share * f64::from(*ticks)) as u32);
            *total += timed(|| Ok(viewer.seek(tick).frame().area))?.0;
            ensure!(
                viewer.screen().contains(&format!("tick {tick}")),
                "the viewer does not show tick {tick}"
            );
            viewer.settle();
        }
    }
    let [short, long] = fights.map(|(_, _, total)| total / f64::from(seeks));
    let what = "A random seek and a frame of the viewer, in an hour of the crowd";
    bench.report.ratio(
        what,
        &time(long),
        &format!("in six minutes: {}", time(short)),
        long / short,
        Target::AtMost(1.5),
    );
    Ok(())
}
