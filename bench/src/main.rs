//! Prints aggro's speed and size as ratios to its peers, each pair measured in this one run.
//!
//! Every row checks that both sides did the same work, and fails the run if not. A missed target
//! does not: it is reported as missed.

mod baseline;
mod commands;
mod crowd;
mod encoding;
mod game;
mod growth;
mod hunt;
mod import;
mod measure;
mod memory;
mod pacing;
mod process;
mod report;
mod simulation;
mod trees;
mod viewer;
mod workload;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::report::Report;

#[derive(Parser)]
struct Args {
    /// The aggro binary to measure
    #[arg(long)]
    aggro: PathBuf,
    /// The C# baseline's seed.dll, to be run with `dotnet`. Without it, its rows have no ratio
    #[arg(long)]
    baseline: Option<PathBuf>,
    /// A checkout of release 1, whose viewer is then measured too
    #[arg(long = "release-1")]
    release_1: Option<PathBuf>,
    /// Run tiny fights, for the result checks alone
    #[arg(long)]
    quick: bool,
    /// Run only these groups
    #[arg(value_enum)]
    groups: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    // First, because a child's peak memory counts this process's as it was when the child started.
    Memory,
    Core,
    Commands,
    Growth,
    Import,
    Trees,
    Encoding,
    Pacing,
    Frames,
    Game,
    Viewer,
    Hunt,
}

/// What every group needs.
struct Bench {
    args: Args,
    scratch: tempfile::TempDir,
    report: Report,
}

impl Bench {
    /// `full`, or under `--quick` a twentieth of it.
    fn scaled(&self, full: u32) -> u32 {
        if self.args.quick { full.div_ceil(20) } else { full }
    }

    fn rounds(&self) -> usize {
        if self.args.quick { 1 } else { 5 }
    }
}

fn main() -> Result<()> {
    let mut bench = Bench { args: Args::parse(), scratch: tempfile::tempdir()?, report: Report::default() };
    for group in Group::value_variants() {
        if !bench.args.groups.is_empty() && !bench.args.groups.contains(group) {
            continue;
        }
        match group {
            Group::Memory => memory::at_ten_times_the_length(&mut bench),
            Group::Core => baseline::against_baseline(&mut bench),
            Group::Commands => commands::speed_and_size(&mut bench),
            Group::Growth => growth::at_ten_times_the_size(&mut bench),
            Group::Import => import::against_parsing(&mut bench),
            Group::Trees => trees::against_peers(&mut bench),
            Group::Encoding => encoding::against_peers(&mut bench),
            Group::Pacing => pacing::slowest_ticks(&mut bench),
            Group::Frames => simulation::frames(&mut bench),
            Group::Game => game::from_csharp(&mut bench),
            Group::Viewer => viewer::seek_and_draw(&mut bench),
            Group::Hunt => hunt::fights_per_second(&mut bench),
        }?;
    }
    println!("{}", bench.report);
    Ok(())
}
