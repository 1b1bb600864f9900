//! Writing the lines of a trace.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

/// Lines wait in memory until there are this many bytes, or this much of the game's time has passed.
const FLUSH_BYTES: usize = 16 << 10;
const FLUSH_SECONDS: f64 = 0.25;

/// Logs a game's own AI as JSON Lines, for any `aggro` command to read.
///
/// An actor is a name or a number. Numbers keep every digit, so that the AI can be run again on them.
/// Logging never fails: a failed write stops the log, and [`flush`](Self::flush) reports it.
///
/// ```
/// use aggro_recorder::trace::TraceWriter;
///
/// // `TraceWriter::create("game.jsonl")?` logs to a file.
/// let mut trace = TraceWriter::new(std::io::stdout());
/// trace.set_time(1.5);
/// trace.spawn(17).with("name", "Guard").with("hp", 500);
/// trace.damage("Tank", 17, 40);
/// trace.think(0.016);
/// trace.threat(17, "Tank", 40.0);
/// trace.switch(17, Some("Tank")).with("cause", "first blood");
/// trace.flush()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct TraceWriter {
    output: Option<Box<dyn Write + Send>>,
    failure: Option<io::Error>,
    unsent: Vec<u8>,
    /// The JSON of the time of the lines that follow.
    time: String,
    flushed_at: f64,
}

/// A line that is being logged. It ends when it is dropped.
#[derive(Debug)]
pub struct Line<'a>(&'a mut TraceWriter);

impl TraceWriter {
    /// Creates the file at `path`, or empties the one that is there.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        File::create(path).map(Self::new)
    }

    /// Logs to any output. It needs no buffer of its own.
    pub fn new(output: impl Write + Send + 'static) -> Self {
        let mut writer = Self::unsent();
        writer.output = Some(Box::new(output));
        writer
    }

    /// Keeps its lines for [`send_to`](Self::send_to).
    pub(super) fn unsent() -> Self {
        Self { output: None, failure: None, unsent: Vec::new(), time: "0".to_owned(), flushed_at: 0.0 }
    }

    pub(super) fn send_to(&mut self, output: &mut impl Write) -> io::Result<()> {
        let sent = output.write_all(&self.unsent);
        self.unsent.clear();
        sent
    }

    pub(super) fn set_logged_time(&mut self, json: &str) {
        json.clone_into(&mut self.time);
    }

    /// Sets the time of the lines that follow, in seconds. Call it once a frame.
    pub fn set_time(&mut self, seconds: f64) {
        if !seconds.is_finite() {
            self.line("mark").with("label", "the time is not a finite number");
            return;
        }
        self.time = seconds.to_string();
        if (seconds - self.flushed_at).abs() >= FLUSH_SECONDS {
            self.flushed_at = seconds;
            self.write_out();
        }
    }

    /// Starts a line of any kind, such as `hide` or one of the game's own.
    pub fn line(&mut self, kind: &str) -> Line<'_> {
        self.unsent.extend([b"{\"time\":", self.time.as_bytes()].into_iter().flatten());
        Line(self).with("kind", kind)
    }

    /// Logs that an actor appears, or begins a new life.
    pub fn spawn(&mut self, actor: impl Serialize) -> Line<'_> {
        self.line("spawn").with("actor", actor)
    }

    /// Logs that an actor died.
    pub fn death(&mut self, actor: impl Serialize) -> Line<'_> {
        self.line("death").with("actor", actor)
    }

    /// Logs where an actor is: two coordinates on the ground, and then its height if it has one.
    pub fn place(&mut self, actor: impl Serialize, position: &[impl Serialize]) -> Line<'_> {
        self.line("place").with("actor", actor).with("position", position)
    }

    /// Logs the damage that `source` dealt to `target`.
    pub fn damage(
        &mut self,
        source: impl Serialize,
        target: impl Serialize,
        amount: impl Serialize,
    ) -> Line<'_> {
        self.line("damage").with("source", source).with("target", target).with("amount", amount)
    }

    /// Logs the hit points that a heal restored.
    pub fn heal(
        &mut self,
        source: impl Serialize,
        target: impl Serialize,
        amount: impl Serialize,
    ) -> Line<'_> {
        self.line("heal").with("source", source).with("target", target).with("amount", amount)
    }

    /// Logs a taunt that is meant to last `seconds`.
    pub fn taunt(
        &mut self,
        source: impl Serialize,
        target: impl Serialize,
        seconds: impl Serialize,
    ) -> Line<'_> {
        self.line("taunt").with("source", source).with("target", target).with("duration", seconds)
    }

    /// Logs that the AI runs now, `dt` seconds after it last did, on the facts logged so far.
    pub fn think(&mut self, dt: impl Serialize) -> Line<'_> {
        self.line("think").with("dt", dt)
    }

    /// Logs a decision: the threat of `source` on the table of `owner` is now `after`.
    pub fn threat(
        &mut self,
        owner: impl Serialize,
        source: impl Serialize,
        after: impl Serialize,
    ) -> Line<'_> {
        self.line("threat").with("owner", owner).with("source", source).with("after", after)
    }

    /// Logs a decision: `owner` has a new target, or none.
    pub fn switch(&mut self, owner: impl Serialize, to: Option<impl Serialize>) -> Line<'_> {
        self.line("switch").with("owner", owner).with("to", to)
    }

    /// Logs a decision: the actor's tree ran these nodes, from its root down.
    pub fn path(&mut self, actor: impl Serialize, nodes: &[impl Serialize]) -> Line<'_> {
        self.line("path").with("actor", actor).with("path", nodes)
    }

    /// Logs a decision: the actor compared these options. `scores` is a map from each to its score.
    pub fn score(&mut self, actor: impl Serialize, scores: impl Serialize) -> Line<'_> {
        self.line("score").with("actor", actor).with("scores", scores)
    }

    /// Logs a decision: the actor dropped its table and its target.
    pub fn reset(&mut self, actor: impl Serialize) -> Line<'_> {
        self.line("reset").with("actor", actor)
    }

    /// Writes out every line so far. The error may be that of an earlier write.
    pub fn flush(&mut self) -> io::Result<()> {
        self.write_out();
        self.failure.as_ref().map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }

    fn write_out(&mut self) {
        let Some(output) = &mut self.output else { return };
        if self.failure.is_none() {
            self.failure = output.write_all(&self.unsent).and_then(|()| output.flush()).err();
        }
        self.unsent.clear();
    }
}

impl Line<'_> {
    /// Adds a field. A value that JSON cannot hold, such as NaN, is logged as `null`.
    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        self.push(b',', key).push(b':', value)
    }

    fn push(self, separator: u8, value: impl Serialize) -> Self {
        let unsent = &mut self.0.unsent;
        unsent.push(separator);
        let start = unsent.len();
        if serde_json::to_writer(&mut *unsent, &value).is_err() {
            unsent.splice(start.., *b"null");
        }
        self
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        self.0.unsent.extend(b"}\n");
        if self.0.unsent.len() >= FLUSH_BYTES {
            self.0.write_out();
        }
    }
}

impl Drop for TraceWriter {
    fn drop(&mut self) {
        self.write_out();
    }
}

impl fmt::Debug for TraceWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TraceWriter").field("time", &self.time).finish_non_exhaustive()
    }
}
