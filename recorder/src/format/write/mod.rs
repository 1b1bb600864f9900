//! Writing. The caller's thread only copies events into a bounded queue. The writer's own thread
//! folds them into a world, and encodes, compresses and writes them.

mod framer;
mod log;
mod output;
mod queue;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use aggro_core::{Fight, Step, Tick};

use self::framer::Framer;
pub use self::output::{Memory, Output};
use self::queue::{Batch, Queue, Request};
use super::error::Fault;
use super::{Header, WriteError};

/// How to record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Your own notes for the header, such as a level or a commit.
    pub tags: BTreeMap<String, String>,
    /// The longest that a tick waits to be written, and so the most that a crash loses. 250 ms by
    /// default, and at least 1 ms.
    pub flush_interval: Duration,
    /// Whether each flush also waits for the disk, so that a power cut loses no more than a crash.
    pub sync: bool,
    /// The most bytes that the file may take. When it would pass this, its older half is dropped.
    pub max_size: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tags: BTreeMap::new(),
            flush_interval: Duration::from_millis(250),
            sync: false,
            max_size: None,
        }
    }
}

/// Writes steps to a recording.
///
/// After an error it writes nothing more, and every call returns that error. Dropped without
/// [`finish`](Self::finish), as in a panic, it writes what it has and leaves the recording unclosed.
#[derive(Debug)]
pub struct Writer {
    queue: Arc<Queue>,
    thread: Option<JoinHandle<()>>,
    /// The earliest tick that the next step can have.
    next_tick: Tick,
    /// Ticks and events since the fight's private state last went with a step.
    since_private_state: usize,
    private_state: Vec<u8>,
}

impl Writer {
    /// Starts a recording from tick 0, and writes its header.
    pub fn new(output: Output, mut header: Header, options: &Options) -> Result<Self, WriteError> {
        header.first_tick = Tick(0);
        Self::start(Framer::new(output, header, options)?, options)
    }

    /// Starts a recording of `fight` from its next tick, and writes its header.
    pub fn for_fight(output: Output, fight: &Fight, options: &Options) -> Result<Self, WriteError> {
        let mut header = Header::new(fight.setup().clone());
        let extensions = fight.extensions();
        header.extensions = extensions.selector_names().chain(extensions.leaf_tags()).cloned().collect();
        header.first_tick = fight.next_tick();
        let mut framer = Framer::new(output, header, options)?;
        if fight.next_tick() > Tick(0) {
            framer.join(fight)?;
        }
        Self::start(framer, options)
    }

    fn start(framer: Framer, options: &Options) -> Result<Self, WriteError> {
        let (queue, next_tick) = (Arc::new(Queue::new()), framer.next_tick());
        let interval = options.flush_interval.clamp(Duration::from_millis(1), Duration::from_secs(86_400));
        let thread = thread::Builder::new().name("aggro recorder".to_owned()).spawn({
            let queue = Arc::clone(&queue);
            move || queue.serve_with(|| serve(&queue, framer, interval))
        })?;
        Ok(Self { queue, thread: Some(thread), next_tick, since_private_state: 0, private_state: Vec::new() })
    }

    /// Adds a step, later than all before it. Ticks that are left out had no events.
    ///
    /// `fight`, as the step left it, gives the state hash and the private state; a trace has none.
    /// It waits only when the queue is full. An error may be that of an earlier step.
    pub fn write(&mut self, step: &Step, fight: Option<&Fight>) -> Result<(), WriteError> {
        self.write_logged(step, fight, &[])
    }

    /// The same, with the lines of a trace to store beside the events.
    pub(crate) fn write_logged(
        &mut self,
        step: &Step,
        fight: Option<&Fight>,
        logged: &[u8],
    ) -> Result<(), WriteError> {
        if !(self.next_tick..Tick(u32::MAX)).contains(&step.tick) {
            let error = Fault::new("it is out of order, or past the last possible tick").on(step.tick);
            return self.flush().and(Err(self.queue.fail(error)));
        }
        self.next_tick = step.tick.after(1);

        // A keyframe needs the private state, which costs too much to take on every tick.
        self.since_private_state += 1 + step.events.len();
        let due = fight.filter(|fight| self.since_private_state >= 64 + 4 * fight.world().actors().len());
        let private_state = due.map(|fight| {
            self.since_private_state = 0;
            self.private_state.clear();
            fight.write_private_state(&mut self.private_state);
            self.private_state.as_slice()
        });
        self.queue.push(step, fight.map(Fight::state_hash), private_state, logged)
    }

    /// Returns once every step so far is written.
    pub fn flush(&mut self) -> Result<(), WriteError> {
        self.queue.ask(Request::Flush)
    }

    /// Writes every step so far, and closes the recording.
    pub fn finish(self) -> Result<(), WriteError> {
        self.queue.ask(Request::Finish)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Nobody is left to hear of an error. The recording shows it, by not being closed.
        self.queue.tell(Request::Abandon);
        self.thread.take().map(JoinHandle::join);
    }
}

/// The writer's thread.
fn serve(queue: &Queue, mut framer: Framer, flush_interval: Duration) -> Result<(), WriteError> {
    let mut batch = Batch::new();
    let mut flush_at = Instant::now() + flush_interval;
    loop {
        let request = queue.take(&mut batch, flush_at);
        let taken_at = Instant::now();
        batch.drain(|step| framer.step(step))?;
        if request == Some(Request::Finish) {
            return framer.finish();
        }
        if request.is_some() || taken_at >= flush_at {
            framer.flush()?;
            flush_at = taken_at + flush_interval;
        }
        match request {
            Some(Request::Abandon) => return Ok(()),
            Some(_) => queue.answer(),
            None => {}
        }
    }
}
