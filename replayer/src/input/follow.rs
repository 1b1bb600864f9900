//! A trace that a game is still writing, as a recording that grows with it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use aggro_recorder::format::{Draft, Output};
use aggro_recorder::import::{self, ImportError, OnBadLine, Summary};
use tempfile::TempDir;

use super::{OpenError, Opener};
use crate::decider::RunError;
use crate::timeline::Timeline;

/// How often a trace is looked at for new lines.
const LOOK: Duration = Duration::from_millis(40);
/// A trace with no good line in this much of its start is refused, instead of being waited for.
const SAMPLE_BYTES: u64 = 1 << 20;

/// Imports a trace into a temporary file as it grows, and again whenever its game starts it anew.
///
/// Bad lines are skipped, because one of them should not end the watching.
#[derive(Debug)]
pub struct Follower {
    trace: PathBuf,
    flags: String,
    recording: PathBuf,
    is_done: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<Option<Summary>, ImportError>>>,
    _folder: TempDir,
}

impl Opener {
    /// Starts to follow the trace at `path`, which need not exist yet.
    pub fn follow(&self, path: &Path) -> Result<Follower, OpenError> {
        let mut options = self.import_options(path);
        options.on_bad_line = OnBadLine::Skip;
        if let Ok(file) = File::open(path) {
            match import::import(file.take(SAMPLE_BYTES), Output::stream(io::sink()), &options) {
                Ok(_) | Err(ImportError::Empty) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let folder = TempDir::new().map_err(RunError::Temporary)?;
        let (recording, is_done) = (folder.path().join("trace.aggro"), Arc::default());
        let tail = Tail { path: path.to_owned(), file: None, read: 0, is_done: Arc::clone(&is_done) };
        let thread = thread::Builder::new().name("aggro follower".to_owned()).spawn({
            let recording = recording.clone();
            move || import_each_session(&tail, &recording, &options)
        });
        let thread = Some(thread.map_err(ImportError::Read)?);
        Ok(Follower {
            trace: path.to_owned(),
            flags: self.flags.clone(),
            recording,
            is_done,
            thread,
            _folder: folder,
        })
    }
}

impl Follower {
    /// The recording so far, which can be [refreshed](Timeline::refresh). None until the trace has a good line.
    pub fn timeline(&mut self) -> Result<Option<Timeline>, OpenError> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish()?;
        }
        let timeline = self.recording.exists().then(|| Timeline::open(&self.recording)).transpose()?;
        Ok(timeline.map(|timeline| timeline.growing_from(&self.trace, &self.flags)))
    }

    /// Stops, and tells what was imported of the latest session.
    pub fn finish(&mut self) -> Result<Option<Summary>, ImportError> {
        self.is_done.store(true, Ordering::Relaxed);
        let joined = self.thread.take().map_or(Ok(Ok(None)), JoinHandle::join);
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.is_done.store(true, Ordering::Relaxed);
    }
}

fn import_each_session(
    tail: &Tail,
    recording: &Path,
    options: &import::Options,
) -> Result<Option<Summary>, ImportError> {
    let mut latest = None;
    while !tail.is_done.load(Ordering::Relaxed) {
        let draft = Draft::of(recording)?;
        let (output, mut draft) = (Output::file(draft.file().try_clone()?, recording), Some(draft));
        let show = || draft.take().map_or(Ok(()), |draft| draft.commit(true)).map(ControlFlow::Continue);
        match import::import_live(tail.rewound(), output, options, show) {
            Ok(summary) => latest = Some(summary),
            Err(ImportError::Empty | ImportError::BadLines(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(latest)
}

/// Reads a file, and waits at its end for more. It ends when a shorter file is at its path.
struct Tail {
    path: PathBuf,
    file: Option<File>,
    read: u64,
    is_done: Arc<AtomicBool>,
}

impl Tail {
    fn rewound(&self) -> Self {
        Self { path: self.path.clone(), file: None, read: 0, is_done: Arc::clone(&self.is_done) }
    }
}

impl Read for Tail {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.is_done.load(Ordering::Relaxed) {
            match fs::metadata(&self.path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                Ok(now) if now.len() < self.read => break,
                Ok(_) if self.file.is_none() => self.file = Some(File::open(&self.path)?),
                _ => {}
            }
            let length = self.file.as_mut().map_or(Ok(0), |file| file.read(buffer))?;
            if length > 0 {
                self.read += length as u64;
                return Ok(length);
            }
            thread::sleep(LOOK);
        }
        Ok(0)
    }
}
