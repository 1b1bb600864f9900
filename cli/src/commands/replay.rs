use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use aggro_recorder::format::Output;
use aggro_recorder::import::Transcript;
use aggro_replayer::compare::{Report, Verdict, replay_by};
use aggro_replayer::decider::Decider;
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result, bail, ensure};

use super::diff::Compared;
use crate::Answer;
use crate::args::{Reporting, has_ending};
use crate::batch::{Batch, Case, Corpus, FileKind, Progress, Status};
use crate::input::Input;
use crate::output::NewFile;

const EXAMPLES: &str = "\
Examples:
  aggro replay fight.aggro
  aggro replay recordings --junit replay.xml --shard 2/8
  aggro replay game.jsonl --with ./my-ai --only switch

Exit status:
  0  all are the same
  1  one is different
  2  one is cut or damaged, or cannot be re-executed; or the harness misbehaved";

const RECORDINGS: Corpus = Corpus {
    command: "replay",
    files: FileKind::RECORDING,
    words: ["same", "different", "unknown", "skipped"],
};

/// What the user's own AI can be run on. A folder may have both.
const TRACES: Corpus = Corpus {
    files: FileKind { noun: "trace", endings: &["jsonl", "ndjson", "aggro"], ..FileKind::TRACE },
    ..RECORDINGS
};

/// Run a recording or a trace again, and compare the results
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Recordings, scenarios or traces, or folders to search for them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    compared: Compared,
    #[command(flatten)]
    batch: Batch,
    /// Also save what happens now, as a recording; with --with, a .jsonl file gets a trace
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let decider = args.input.with.decider();
    ensure!(
        decider.is_own() || args.compared.is_everything(),
        "--only, --actor and --tolerance need --with: aggro's own rules must give everything again"
    );
    let corpus = if decider.is_own() { &TRACES } else { &RECORDINGS };
    let files = args.batch.find(corpus, &args.paths)?;
    if let Some(output) = &args.output {
        let [file] = &files[..] else { bail!("-o saves the replay of one recording; name just one") };
        save_replay(args, &decider, file, output)?;
    }
    let settings = || args.input.settings.files();
    args.batch.run(corpus, &files, settings, args.reporting, |path, progress| {
        replay_file(args, &decider, path, progress)
    })
}

fn replay_file(args: &Args, decider: &Decider, path: &Path, progress: &mut Progress<'_>) -> Result<Case> {
    let timeline = match args.input.load_as_logged(path) {
        Ok(opened) => opened.timeline,
        Err(error) => {
            let report = Report::unopened(path, None, error.root_cause().to_string());
            return Case::unusable(&error, &report);
        }
    };
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    let report = replay_by(&timeline, decider, &args.compared.filter(), |tick| {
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

fn save_replay(args: &Args, decider: &Decider, path: &Path, output: &Path) -> Result<()> {
    let opened = args.input.load_as_logged(path)?;
    let file = NewFile::create(output, args.batch.replace, &args.input.files(&opened))?;
    let redecide = |output| decider.redecide(&opened.timeline, output);
    let cannot_save = || format!("cannot save the replay of {}", path.display());
    if decider.is_own() && FileKind::TRACE.endings.iter().any(|ending| has_ending(output, ending)) {
        let decided = Timeline::temporary(redecide).with_context(cannot_save)?;
        let mut trace = BufWriter::new(file.handle()?);
        for line in Transcript::new(decided.cursor(..)?) {
            writeln!(trace, "{}", line?.text).with_context(cannot_save)?;
        }
        trace.flush().with_context(cannot_save)?;
    } else {
        redecide(Output::stream(file.handle()?)).with_context(cannot_save)?;
    }
    file.commit()
}
