use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use aggro_core::Extensions;
use aggro_recorder::format::Output;
use aggro_replayer::compare::{Report, Verdict, record_replay, replay_watched};
use anyhow::{Context, Result, bail};

use crate::Answer;
use crate::args::Reporting;
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Status};
use crate::input::Input;
use crate::output::NewFile;

const EXAMPLES: &str = "\
Examples:
  aggro replay fight.aggro
  aggro replay recordings --junit replay.xml --shard 2/8

Exit status:
  0  all are the same
  1  one is different
  2  one is cut or damaged, or cannot be re-executed";

const RECORDINGS: Corpus = Corpus {
    command: "replay",
    files: FileKind::RECORDING,
    words: ["same", "different", "unknown", "skipped"],
};

/// Run a recording's commands again, and compare every event and every tick's state
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Recordings, scenarios or traces, or folders to search for them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    batch: Batch,
    /// Also save what the commands do now, to view beside the recording
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let files = args.batch.find(&RECORDINGS, &args.paths)?;
    if let Some(output) = &args.output {
        let [file] = &files[..] else { bail!("-o saves the replay of one recording; name just one") };
        save_replay(args, file, output)?;
    }
    let settings = || args.input.settings.files();
    args.batch.run(&RECORDINGS, &files, settings, args.reporting, |path, progress| {
        replay_file(args, path, progress)
    })
}

fn replay_file(args: &Args, path: &Path, progress: &mut Progress<'_>) -> Result<Case> {
    let timeline = match args.input.open(path) {
        Ok(timeline) => timeline,
        Err(error) => {
            let report = Report::unopened(path, None, error.root_cause().to_string());
            return Case::unusable(&error, &report);
        }
    };
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    let report = replay_watched(&timeline, &Extensions::default(), |tick| {
        progress.reached(tick.since(first), last.since(first));
        ControlFlow::Continue(())
    });
    let status = match report.verdict() {
        Verdict::Same => Status::Passed,
        Verdict::Different => Status::Failed,
        Verdict::Unknown => Status::Unknown,
    };
    Case::new(status, report.summary(), &report)
}

fn save_replay(args: &Args, path: &Path, output: &Path) -> Result<()> {
    let opened = args.input.load(path)?;
    let inputs = args.input.files(&opened);
    let file = NewFile::create(
        output,
        args.batch.replace,
        &inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
    )?;
    record_replay(&opened.timeline, &Extensions::default(), Output::stream(file.handle()?))
        .with_context(|| format!("cannot save the replay of {}", path.display()))?;
    file.commit()
}
