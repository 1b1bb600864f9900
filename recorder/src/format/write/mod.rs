//! Writing. The caller's thread only copies events into a bounded queue. The writer's own thread
//! folds them into a world, and encodes, compresses and writes them.

mod framer;
mod log;
mod output;
mod queue;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use aggro_core::{Fight, Step, Tick};

use self::framer::Framer;
pub use self::output::{Memory, Output};
use self::queue::{Batch, Job, Order, Queue, Request};
use super::error::Fault;
use super::rows::check_count;
use super::{Cursor, Header, ReadError, Snapshot, WriteError};

/// These options say how a fight is recorded.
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
    /// How many ticks a ring keeps.
    pub(crate) ring: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tags: BTreeMap::new(),
            flush_interval: Duration::from_millis(250),
            sync: false,
            max_size: None,
            ring: None,
        }
    }
}

/// The outcome of a dump, once the writer's thread has it.
pub(crate) type Dump = Arc<OnceLock<Result<(), WriteError>>>;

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
    can_roll_back: bool,
    is_ring: bool,
}

impl Writer {
    /// Starts a recording from tick 0, and writes its header.
    pub fn new(output: Output, header: Header, options: &Options) -> Result<Self, WriteError> {
        Self::start(output, header, None, options)
    }

    /// Starts a recording of `fight` from its next tick, and writes its header.
    pub fn for_fight(output: Output, fight: &Fight, options: &Options) -> Result<Self, WriteError> {
        let mut header = Header::new(fight.setup().clone());
        let extensions = fight.extensions();
        header.extensions = extensions.selector_names().chain(extensions.leaf_tags()).cloned().collect();
        Self::start(output, header, Snapshot::of(fight), options)
    }

    /// Writes a whole recording of the ticks that `cursor` has, which come after `start` and before `end`.
    pub fn copy<E: From<ReadError> + From<WriteError>>(
        output: Output,
        header: Header,
        start: Option<Snapshot>,
        cursor: Cursor,
        end: Tick,
    ) -> Result<(), E> {
        let mut framer = Framer::new(output, header, start, &Options::default())?;
        framer.copy::<E>(cursor, end)?;
        Ok(framer.finish()?)
    }

    fn start(
        output: Output,
        header: Header,
        start: Option<Snapshot>,
        options: &Options,
    ) -> Result<Self, WriteError> {
        let (can_roll_back, is_ring) = (output.can_be_cut(), options.ring.is_some());
        let framer = Framer::new(output, header, start, options)?;
        let (queue, next_tick) = (Arc::new(Queue::new()), framer.next_tick());
        let interval = options.flush_interval.clamp(Duration::from_millis(1), Duration::from_secs(86_400));
        let thread = thread::Builder::new().name("aggro recorder".to_owned()).spawn({
            let queue = Arc::clone(&queue);
            move || queue.serve_with(|| serve(&queue, framer, interval))
        })?;
        Ok(Self {
            queue,
            thread: Some(thread),
            next_tick,
            since_private_state: 0,
            private_state: Vec::new(),
            can_roll_back,
            is_ring,
        })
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
        let is_in_order = (self.next_tick..Tick(u32::MAX)).contains(&step.tick);
        let disorder =
            (!is_in_order).then(|| Fault::new("it is out of order, or past the last possible tick"));
        // The count is checked here too, so that a tick that is too large is never copied.
        let excess = || check_count(if step.is_cut_short { usize::MAX } else { step.events.len() }).err();
        if let Some(fault) = disorder.or_else(excess) {
            return self.flush().and(Err(self.queue.fail(fault.on(step.tick))));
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

    /// Whether [`roll_back`](Self::roll_back) can work. It cannot for a stream.
    pub(crate) fn can_roll_back(&self) -> bool {
        self.can_roll_back
    }

    /// Has the recording go on from `fight`, which has taken the place of the one that was recorded.
    pub(crate) fn roll_back(&mut self, fight: &Fight) {
        self.next_tick = fight.next_tick();
        let (setup, snapshot) = (fight.setup().clone(), Snapshot::of(fight));
        self.queue.order(Order::RollBack { next_tick: self.next_tick, setup, snapshot });
    }

    /// Has the writer's thread write the ring to a file, after the steps so far.
    pub(crate) fn dump(&mut self, path: &Path) -> Result<Dump, WriteError> {
        if !self.is_ring || self.next_tick == Tick(0) {
            return Err(WriteError::NothingToDump);
        }
        // A game may change its working directory before the file is written.
        let (path, outcome) = (std::path::absolute(path)?, Dump::default());
        self.queue.order(Order::Dump { path, outcome: Arc::clone(&outcome) });
        Ok(outcome)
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
        batch.drain(|job| match job {
            Job::Step(step) => framer.step(step),
            Job::Order(Order::RollBack { setup, snapshot, .. }) => framer.roll_back(setup, snapshot),
            // A dump that fails does not stop the ring.
            Job::Order(Order::Dump { path, outcome }) => {
                framer.end_frame().map(|()| _ = outcome.set(framer.dump(&path)))
            }
        })?;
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
