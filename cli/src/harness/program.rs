//! One run of a harness's process.
//!
//! A thread serves each of its three pipes, so that it can buffer as it likes and never blocks on a
//! full one. The caller's thread takes its decisions, and watches that it makes progress.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use aggro_replayer::decider::{Decisions, Harness, HarnessError, HarnessFault};

use super::group::Group;

const CHUNK_BYTES: usize = 8 << 10;
const STDERR_BYTES: usize = 4000;
const STDERR_LINES: usize = 20;
/// The shortest and the longest wait between two looks at whether the process has ended.
const LOOKS: [Duration; 2] = [Duration::from_micros(100), Duration::from_millis(20)];
/// How long its pipes may stay open once it is stopped. Only a process that left its group can hold them.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Program {
    pub(super) words: Vec<String>,
    pub(super) timeout: Duration,
}

enum News {
    /// Some more facts went into its pipe.
    Fed,
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// Its standard output or its standard error has ended.
    Closed,
}

impl Harness for Program {
    fn run(
        &self,
        facts: Box<dyn Read + Send>,
        decisions: &mut Decisions<'_>,
    ) -> Result<String, HarnessError> {
        let (group, mut unread, news) = self.start(facts).map_err(|error| self.missing(&error))?;
        let mut run =
            Run { news, decisions: Some(decisions), failure: None, stderr: Vec::new(), open_pipes: 2 };
        let status = run.watch(group, self.timeout);
        run.drain();
        let Run { news, decisions, failure, stderr, .. } = run;
        drop(news);

        let crashed = |deed: String| Err(HarnessError::new(HarnessFault::Crashed, deed));
        let outcome = match (failure, status) {
            (Some(failure), _) => Err(failure),
            (None, Err(error)) => crashed(format!("cannot be watched: {error}")),
            (None, Ok(Some(status))) if !status.success() => crashed(format!("failed ({status})")),
            (None, Ok(_)) if unread.read(&mut [0]).is_ok_and(|count| count > 0) => crashed(
                "ended before it had read all its facts; it must read until its input ends".to_owned(),
            ),
            (None, Ok(_)) => decisions.map_or(Ok(()), Decisions::end_line),
        };
        match outcome {
            Ok(()) => Ok(last_lines(&stderr)),
            Err(error) => Err(HarnessError { stderr: last_lines(&stderr), ..error }),
        }
    }
}

impl Program {
    /// Gives the process, a second reader of its input, which shows what it left unread, and the news.
    fn start(&self, facts: Box<dyn Read + Send>) -> io::Result<(Group, PipeReader, Receiver<News>)> {
        let [(stdin, feed), (stdout, its_stdout), (stderr, its_stderr)] =
            [io::pipe()?, io::pipe()?, io::pipe()?];
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(stdin.try_clone()?).stdout(its_stdout).stderr(its_stderr);
        let group = Group::spawn(command)?;

        let (sender, news) = mpsc::sync_channel(64);
        for (pipe, label) in [(stdout, News::Stdout as fn(_) -> _), (stderr, News::Stderr)] {
            let sender = sender.clone();
            thread::Builder::new().spawn(move || {
                chunks(pipe).try_for_each(|chunk| sender.send(label(chunk)))?;
                sender.send(News::Closed)
            })?;
        }
        thread::Builder::new().spawn(move || give(facts, feed, &sender))?;
        Ok((group, stdin, news))
    }

    fn missing(&self, error: &io::Error) -> HarnessError {
        let program = &self.words[0];
        let way_out = match error.kind() {
            io::ErrorKind::NotFound if !program.contains(['/', '\\']) && Path::new(program).is_file() => {
                format!("; write ./{program}, or name the program that runs it first")
            }
            io::ErrorKind::NotFound if self.words.len() > 1 => {
                "; put quotes round a path that has spaces".to_owned()
            }
            io::ErrorKind::NotFound => String::new(),
            _ => "; a script needs its interpreter first, as in \"python my_ai.py\"".to_owned(),
        };
        HarnessError::new(
            HarnessFault::Missing,
            format_args!("`{program}` cannot be started: {error}{way_out}"),
        )
    }
}

struct Run<'a, 'f> {
    news: Receiver<News>,
    /// None after a failure: nothing that follows it is taken.
    decisions: Option<&'a mut Decisions<'f>>,
    failure: Option<HarnessError>,
    stderr: Vec<u8>,
    open_pipes: u8,
}

impl Run<'_, '_> {
    /// Waits until the process ends or fails, and then stops whatever is left of its group.
    fn watch(&mut self, mut group: Group, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        let (mut moved, mut wait) = (Instant::now(), LOOKS[0]);
        while self.failure.is_none() {
            if let Some(status) = group.status()? {
                return Ok(Some(status));
            }
            match self.news.recv_timeout(wait) {
                Ok(news) => {
                    wait = LOOKS[0];
                    moved = if self.take(news) { Instant::now() } else { moved };
                }
                Err(error) => {
                    if error == mpsc::RecvTimeoutError::Disconnected {
                        thread::sleep(wait);
                    }
                    wait = (wait * 2).min(LOOKS[1]);
                }
            }
            if moved.elapsed() > timeout {
                let seconds = timeout.as_secs_f64();
                let deed = format!(
                    "hung: it made no progress for {seconds}s, and was stopped; if it is only slow, raise --timeout"
                );
                self.fail(HarnessError::new(HarnessFault::Hung, deed));
            }
        }
        Ok(None)
    }

    /// Takes what the stopped process left in its pipes.
    fn drain(&mut self) {
        let mut deadline = Instant::now() + GRACE;
        while self.open_pipes > 0
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(news) = self.news.recv_timeout(left)
        {
            deadline = if self.take(news) { Instant::now() + GRACE } else { deadline };
        }
    }

    /// Tells whether the news is of progress.
    fn take(&mut self, news: News) -> bool {
        match news {
            News::Fed => return true,
            News::Stdout(bytes) => match self.decisions.as_mut().map(|decisions| decisions.feed(&bytes)) {
                Some(Ok(has_moved)) => return has_moved,
                Some(Err(error)) => self.fail(error),
                None => {}
            },
            News::Stderr(bytes) => {
                self.stderr.extend(bytes);
                self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES));
            }
            News::Closed => self.open_pipes -= 1,
        }
        false
    }

    fn fail(&mut self, error: HarnessError) {
        self.decisions = None;
        self.failure.get_or_insert(error);
    }
}

/// It stops when the pipe breaks or nobody listens, and either way closes the pipe.
fn give(facts: impl Read, mut pipe: PipeWriter, news: &SyncSender<News>) -> Option<()> {
    chunks(facts).try_for_each(|chunk| pipe.write_all(&chunk).ok().and_then(|()| news.send(News::Fed).ok()))
}

fn chunks(mut input: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = [0; CHUNK_BYTES];
    std::iter::from_fn(move || {
        input.read(&mut buffer).ok().filter(|&count| count > 0).map(|count| buffer[..count].to_vec())
    })
}

fn last_lines(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n")
}
