//! Commands that come while the fight is being recorded.
//!
//! A line runs the fight up to its tick. That tick stays open for more lines, until one comes for a
//! later tick or the flush interval has passed: a command must not wait longer than that to be safe.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use aggro_core::{Seconds, Setup, Tick};
use aggro_recorder::format::WriteError;
use aggro_recorder::source::limits::MAX_DURATION;
use aggro_recorder::source::{LiveCommands, Scheduled, SourceError};
use aggro_replayer::describe::{Clock, counted};
use anyhow::{Context, Result, bail, ensure};

use super::run::Run;
use crate::args::Text;
use crate::{interrupt, output};

const LINES_READ_AHEAD: usize = 1024;
const LATE_LINES_LISTED: u64 = 10;

enum Message {
    Line(usize, Result<Scheduled, SourceError>),
    /// The input has ended, or the user has pressed Ctrl+C.
    End,
}

/// Lines that a thread of their own reads, so that waiting for one can time out or be interrupted.
pub(super) struct LiveInput {
    pub(super) name: String,
    sender: SyncSender<Message>,
    messages: Receiver<Message>,
    late_lines: u64,
    /// Whether the last line with a time was too far ahead of the fight.
    was_ahead: bool,
}

impl LiveInput {
    pub(super) fn open(path: &Path, setup: &Setup, text: Text) -> Result<Self> {
        let (name, input): (_, Box<dyn Read + Send>) = if path == Path::new("-") {
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            ensure!(!path.is_dir(), "{name} is a folder; --commands takes a file, or - for standard input");
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            (name, Box::new(file))
        };
        let (sender, messages) = mpsc::sync_channel(LINES_READ_AHEAD);
        let live =
            Self { name: name.clone(), sender: sender.clone(), messages, late_lines: 0, was_ahead: false };
        let setup = setup.clone();
        thread::Builder::new().spawn(move || {
            let mut lines = LiveCommands::new(input, name, &setup, text.encoding);
            while let Some(entry) = lines.next() {
                sender.send(Message::Line(lines.line(), entry)).ok()?;
            }
            sender.send(Message::End).ok()
        })?;
        Ok(live)
    }

    /// A function that makes [`feed`](Self::feed) stop waiting.
    pub(super) fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let sender = self.sender.clone();
        // It can fail only when nothing waits: the queue is full, or the feed has ended.
        move || drop(sender.try_send(Message::End))
    }

    /// Runs the fight until the input ends. Returns the number of lines that were skipped.
    pub(super) fn feed(mut self, run: &mut Run, flush_interval: Duration) -> Result<u64> {
        let mut skipped = 0;
        // When the first command came that has not run, and the first that may not be written.
        let (mut opened, mut unwritten): (Option<Instant>, Option<Instant>) = (None, None);
        while !interrupt::has_come() {
            let patience =
                unwritten.map_or(Duration::MAX, |came| flush_interval.saturating_sub(came.elapsed()));
            match self.messages.recv_timeout(patience) {
                Ok(Message::Line(line, Ok(entry))) if !self.is_in_reach(run, line, entry.at())? => {
                    skipped += 1;
                }
                Ok(Message::Line(line, Ok(entry))) => {
                    let open_tick = run.next_tick();
                    self.add(run, line, entry)?;
                    opened = opened.filter(|_| run.next_tick() == open_tick).or_else(|| Some(Instant::now()));
                    unwritten = unwritten.or(opened);
                }
                Ok(Message::Line(_, Err(error))) => {
                    error
                        .problems()
                        .iter()
                        .for_each(|problem| output::warn(format!("line skipped: {problem}")));
                    skipped += 1;
                }
                Err(RecvTimeoutError::Timeout) => {
                    if opened.take_if(|came| came.elapsed() >= flush_interval).is_some() {
                        run.step()?;
                    }
                    run.session.flush()?;
                    unwritten = opened;
                }
                Ok(Message::End) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        if opened.is_some() {
            run.step()?;
        }
        if self.late_lines > LATE_LINES_LISTED {
            output::warn(format!("{}: {} came late in all", self.name, counted(self.late_lines, "line")));
        }
        Ok(skipped)
    }

    /// Whether the fight can run up to `at`. One time far ahead is a slip, and its line is skipped. A
    /// second shows that the sender's clock is there, and then no later line could be recorded.
    fn is_in_reach(&mut self, run: &mut Run, line: usize, at: Seconds) -> Result<bool> {
        let rate = run.session.fight().setup().rules.tick_rate;
        let now = rate.time_of(run.next_tick());
        let fault = if at.nanos().saturating_sub(now.nanos()) > MAX_DURATION.nanos() {
            format!(
                "`at` is {at}, more than a week after the fight's time of {now}; count seconds from the fight's start"
            )
        } else if rate.tick_at(at) == Tick(u32::MAX) {
            format!("`at` is {at}, past the last tick that a recording can hold; start a new one")
        } else {
            self.was_ahead &= at == Seconds::ZERO;
            return Ok(true);
        };
        if self.was_ahead {
            // The open tick may hold commands.
            run.step()?;
            bail!("{}:{line}: {fault}", self.name);
        }
        output::warn(format!("line skipped: {}:{line}: {fault}", self.name));
        self.was_ahead = true;
        Ok(false)
    }

    fn add(&mut self, run: &mut Run, line: usize, entry: Scheduled) -> Result<(), WriteError> {
        let rate = run.session.fight().setup().rules.tick_rate;
        let tick = rate.tick_at(entry.at());
        // A line with no time means "now".
        if tick < run.next_tick() && entry.at() > Seconds::ZERO {
            self.late_lines += 1;
            if self.late_lines <= LATE_LINES_LISTED {
                let (at, now) = (Clock(entry.at()), Clock(rate.time_of(run.next_tick())));
                output::warn(format!(
                    "{}:{line}: the fight is past {at}, so this command applies at {now}",
                    self.name
                ));
            }
        }
        run.run_until(tick)?;
        if let Some(strangers) = &mut run.strangers {
            strangers.note(entry.command(), line);
        }
        run.script.add(entry);
        Ok(())
    }
}
