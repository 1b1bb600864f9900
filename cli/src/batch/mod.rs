//! Running a command over many files: in parallel, reported in order, with a summary.

mod find;
mod junit;
mod totals;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use aggro_replayer::describe::{Plain, counted};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::find::{FileKind, Shard};
pub(crate) use self::totals::Recordings;
use crate::args::{Replace, Reporting};
use crate::output::NewFile;
use crate::{Answer, output};

/// The steps of the progress bar that each file is worth.
const STEPS: u64 = 100;

/// What a command runs over, and its words for it.
pub(crate) struct Corpus {
    pub(crate) command: &'static str,
    pub(crate) files: FileKind,
    /// What the summary calls each [`Status`], in order.
    pub(crate) words: [&'static str; 4],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Passed,
    Failed,
    #[default]
    Unknown,
    /// There was nothing in it to check.
    Skipped,
}

/// How a case is printed. An error and a warning always are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Showing {
    AfterItsPath,
    /// Its text names the file itself.
    Alone,
    /// The command prints totals instead.
    Nothing,
}

/// How one file went.
pub(crate) struct Case {
    status: Status,
    summary: String,
    text: String,
    json: serde_json::Value,
    /// Whether the text is an error about the file, and no result.
    is_error: bool,
    pub(crate) warnings: Vec<String>,
    took: Duration,
    showing: Showing,
}

impl Case {
    pub(crate) fn new(status: Status, summary: String, report: &(impl Serialize + Display)) -> Result<Self> {
        let (text, json) = (report.to_string(), serde_json::to_value(report)?);
        Ok(Self {
            status,
            summary,
            text,
            json,
            is_error: false,
            warnings: Vec::new(),
            took: Duration::ZERO,
            showing: Showing::AfterItsPath,
        })
    }

    /// A file that cannot be used at all. `report` stands for it in JSON.
    pub(crate) fn unusable(error: &anyhow::Error, report: &(impl Serialize + Display)) -> Result<Self> {
        let text = format!("{error:#}");
        let summary = text.lines().next().unwrap_or_default().to_owned();
        Ok(Self { text, is_error: true, ..Self::new(Status::Unknown, summary, report)? })
    }

    pub(crate) fn shown(self, showing: Showing) -> Self {
        Self { showing, ..self }
    }

    fn print(&self, path: &Path, reporting: Reporting) -> Result<()> {
        let escaped = |message: &String| output::escape_name(message.clone(), path);
        self.warnings.iter().map(escaped).for_each(output::warn);
        if self.is_error {
            output::error(&anyhow::Error::msg(escaped(&self.text)));
        }
        match self.showing {
            Showing::Nothing => Ok(()),
            _ if reporting.json => output::json(&self.json),
            _ if self.is_error => Ok(()),
            Showing::Alone => output::text(escaped(&self.text)),
            Showing::AfterItsPath => {
                output::text(format_args!("{}: {}", Plain(&path.display().to_string()), escaped(&self.text)))
            }
        }
    }
}

/// One file's share of the progress bar.
pub(crate) struct Progress<'a> {
    bar: &'a ProgressBar,
    shown: u64,
}

impl Progress<'_> {
    pub(crate) fn reached(&mut self, done: u32, total: u32) {
        let steps = (u64::from(done) * STEPS / u64::from(total.max(1))).min(STEPS);
        if steps > self.shown {
            self.bar.inc(steps - self.shown);
            self.shown = steps;
        }
    }
}

/// With no number of `jobs`, it has a thread for each core.
pub(crate) fn thread_pool(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, |jobs| jobs.get().min(1024))).build()?)
}

/// `--junit`, `--shard` and `--jobs`.
#[derive(clap::Args)]
pub(crate) struct Batch {
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) replace: Replace,
    /// Run only one share of the files, such as the second of eight: 2/8
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Batch {
    /// The files that `paths` name or hold, less those of other shards. It is an error if there are none.
    pub(crate) fn find(&self, corpus: &Corpus, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let files = corpus.files.find(paths)?;
        let Some(shard) = self.shard else { return Ok(files) };
        let all = counted(files.len() as u64, corpus.files.noun);
        let share = shard.of(files);
        ensure!(!share.is_empty(), "shard {shard} of {all} is empty; use fewer shards");
        Ok(share)
    }

    pub(crate) fn run(
        &self,
        corpus: &Corpus,
        files: &[PathBuf],
        other_inputs: impl FnOnce() -> Vec<PathBuf>,
        reporting: Reporting,
        run_one: impl Fn(&Path, &mut Progress<'_>) -> Result<Case> + Sync,
    ) -> Result<Answer> {
        // Finding them may mean reading every file, which only a report that would replace one is worth.
        let others = self.junit.as_deref().is_some_and(Path::exists).then(other_inputs).unwrap_or_default();
        let inputs: Vec<_> = files.iter().chain(&others).map(PathBuf::as_path).collect();
        let junit =
            self.junit.as_deref().map(|path| NewFile::create(path, self.replace, &inputs)).transpose()?;
        let cases = self.run_in_order(files, &run_one, |path, case| case.print(path, reporting))?;

        let count = |status| cases.iter().filter(|case| case.status == status).count();
        let counts = [Status::Passed, Status::Failed, Status::Unknown, Status::Skipped].map(count);
        if let Some(file) = junit {
            file.write(junit::report(corpus, files, &cases))?;
        }
        if files.len() > 1 {
            let parts = counts.iter().zip(corpus.words).filter(|(count, _)| **count > 0);
            let parts: Vec<_> = parts.map(|(count, word)| format!("{count} {word}")).collect();
            let summary = format!("{}: {}", counted(files.len() as u64, corpus.files.noun), parts.join(", "));
            if reporting.json { output::note(summary) } else { output::text(format_args!("\n{summary}"))? }
        }
        Ok(match counts {
            [0, 0, 0, _] => anyhow::bail!("no {} has anything to check", corpus.files.noun),
            [_, 0, 0, _] => Answer::Yes,
            [_, _, 0, _] => Answer::No,
            _ => Answer::CannotTell,
        })
    }

    /// Shows each case as soon as those before it are done, so that the output is the same on every run.
    fn run_in_order(
        &self,
        files: &[PathBuf],
        run_one: &(impl Fn(&Path, &mut Progress<'_>) -> Result<Case> + Sync),
        mut show: impl FnMut(&Path, &Case) -> Result<()>,
    ) -> Result<Vec<Case>> {
        let pool = thread_pool(self.jobs)?;
        let bar = &output::progress(files.len() as u64 * STEPS);
        let timed = |path: &Path| {
            let (began, mut progress) = (Instant::now(), Progress { bar, shown: 0 });
            let case = run_one(path, &mut progress).map(|case| Case { took: began.elapsed(), ..case });
            progress.reached(1, 1);
            case
        };
        thread::scope(|scope| {
            let (sender, done) = mpsc::channel();
            // Once nobody listens, sending fails and no further file is started.
            let send = move |(place, path): (usize, &PathBuf)| sender.send((place, timed(path))).ok();
            scope.spawn(move || pool.install(|| files.iter().enumerate().par_bridge().try_for_each(send)));

            let (mut cases, mut early) = (Vec::new(), BTreeMap::new());
            for (place, case) in done {
                early.insert(place, case?);
                while let Some(case) = early.remove(&cases.len()) {
                    bar.suspend(|| show(&files[cases.len()], &case))?;
                    cases.push(case);
                    bar.set_message(format!("{} of {}", cases.len(), files.len()));
                }
            }
            bar.finish_and_clear();
            Ok(cases)
        })
    }
}
