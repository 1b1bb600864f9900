//! The hand-over between the caller's thread and the writer's.
//!
//! The caller fills one batch while the writer empties the other, and the two are swapped, so no
//! memory is allocated. The writer can take a batch whenever it likes, however quiet the caller is.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use aggro_core::{Event, Setup, Step, Tick};

use super::Dump;
use crate::format::{Snapshot, WriteError};

/// The most events that wait, unless one step alone has more.
const MAX_EVENTS: usize = 1 << 15;
const MAX_STEPS: usize = 1 << 12;
const MAX_LOGGED_BYTES: usize = 1 << 17;
/// Each rollback holds a whole world.
const MAX_ORDERS: usize = 64;
/// The writer is woken when a batch is this fraction of full.
const WAKE_AT_ONE_IN: usize = 4;

/// A step, as the writer's thread gets it.
pub(super) struct QueuedStep<'a> {
    pub(super) tick: Tick,
    pub(super) events: &'a mut [Event],
    pub(super) decided: usize,
    pub(super) hash: Option<u64>,
    pub(super) private_state: Option<&'a [u8]>,
    pub(super) logged: &'a [u8],
}

/// Something that the writer is to do between two steps.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "few wait at once, and nearly all are rollbacks")]
pub(super) enum Order {
    RollBack { next_tick: Tick, setup: Setup, snapshot: Option<Snapshot> },
    Dump { path: PathBuf, outcome: Dump },
}

/// The next thing in a batch.
#[expect(clippy::large_enum_variant, reason = "it is only passed to a call")]
pub(super) enum Job<'a> {
    Step(QueuedStep<'a>),
    Order(Order),
}

#[derive(Debug)]
struct Entry {
    tick: Tick,
    events: Range<usize>,
    decided: usize,
    hash: Option<u64>,
    private_state: Option<Range<usize>>,
    logged: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Batch {
    steps: Vec<Entry>,
    /// Each with the number of steps that come before it.
    orders: Vec<(usize, Order)>,
    events: Vec<Event>,
    private_states: Vec<u8>,
    logged: Vec<u8>,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self {
            steps: Vec::with_capacity(MAX_STEPS),
            orders: Vec::new(),
            events: Vec::with_capacity(MAX_EVENTS),
            private_states: Vec::with_capacity(1 << 16),
            logged: Vec::new(),
        }
    }

    /// Hands each step and order to `write`, and is then empty.
    pub(super) fn drain<E>(&mut self, mut write: impl FnMut(Job<'_>) -> Result<(), E>) -> Result<(), E> {
        let mut orders = self.orders.drain(..).peekable();
        for (place, Entry { tick, events, decided, hash, private_state, logged }) in
            self.steps.drain(..).enumerate()
        {
            while let Some((_, order)) = orders.next_if(|&(steps_before, _)| steps_before == place) {
                write(Job::Order(order))?;
            }
            let private_state = private_state.map(|bytes| &self.private_states[bytes]);
            let (events, logged) = (&mut self.events[events], &self.logged[logged]);
            write(Job::Step(QueuedStep { tick, events, decided, hash, private_state, logged }))?;
        }
        orders.try_for_each(|(_, order)| write(Job::Order(order)))?;
        Event::clear_all(&mut self.events);
        self.private_states.clear();
        self.logged.clear();
        Ok(())
    }

    /// Drops what a rollback to `next_tick` would take out again. Most rollbacks are short, and so
    /// never touch the file.
    fn undo_from(&mut self, next_tick: Tick) {
        loop {
            let kept = self.orders.last().map_or(0, |&(steps_before, _)| steps_before);
            let still_true = self.steps[kept..].partition_point(|step| step.tick < next_tick);
            self.steps.truncate(kept + still_true);
            match self.orders.last() {
                Some((_, Order::RollBack { next_tick: earlier, .. })) if *earlier >= next_tick => {
                    self.orders.pop()
                }
                _ => return,
            };
        }
    }

    fn has_room_for(&self, step: &Step) -> bool {
        self.steps.is_empty()
            || (self.steps.len() < MAX_STEPS
                && self.orders.len() < MAX_ORDERS
                && self.events.len() + step.events.len() <= MAX_EVENTS
                && self.logged.len() < MAX_LOGGED_BYTES)
    }

    fn is_worth_taking(&self) -> bool {
        self.steps.len() >= MAX_STEPS / WAKE_AT_ONE_IN
            || self.orders.len() >= MAX_ORDERS / WAKE_AT_ONE_IN
            || self.events.len() >= MAX_EVENTS / WAKE_AT_ONE_IN
            || self.logged.len() >= MAX_LOGGED_BYTES / WAKE_AT_ONE_IN
    }
}

/// What the writer is to do after the steps that wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Flush,
    Finish,
    /// Flush, and stop without closing the recording.
    Abandon,
}

#[derive(Debug)]
struct State {
    batch: Batch,
    /// Whether the writer has been woken to take the batch.
    ready: bool,
    /// It stays until it has been carried out.
    request: Option<Request>,
    error: Option<WriteError>,
}

#[derive(Debug)]
pub(super) struct Queue {
    state: Mutex<State>,
    wake_writer: Condvar,
    wake_caller: Condvar,
}

/// The caller's side.
impl Queue {
    pub(super) fn new() -> Self {
        let state = State { batch: Batch::new(), ready: false, request: None, error: None };
        Self { state: Mutex::new(state), wake_writer: Condvar::new(), wake_caller: Condvar::new() }
    }

    pub(super) fn push(
        &self,
        step: &Step,
        hash: Option<u64>,
        private_state: Option<&[u8]>,
        logged: &[u8],
    ) -> Result<(), WriteError> {
        let mut state = self.lock();
        while state.error.is_none() && !state.batch.has_room_for(step) {
            state.ready = true;
            self.wake_writer.notify_one();
            state = self.wake_caller.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.error.clone().map_or(Ok(()), Err)?;

        let batch = &mut state.batch;
        let events = append(&mut batch.events, &step.events);
        let private_state = private_state.map(|bytes| append(&mut batch.private_states, bytes));
        let logged = append(&mut batch.logged, logged);
        batch.steps.push(Entry {
            tick: step.tick,
            events,
            decided: step.decided,
            hash,
            private_state,
            logged,
        });
        if batch.is_worth_taking() && !std::mem::replace(&mut state.ready, true) {
            drop(state);
            self.wake_writer.notify_one();
        }
        Ok(())
    }

    /// Never waits. If the writer has failed, the next step or request says so.
    pub(super) fn order(&self, order: Order) {
        let mut state = self.lock();
        match order {
            Order::RollBack { next_tick, .. } => state.batch.undo_from(next_tick),
            Order::Dump { .. } => {
                state.ready = true;
                self.wake_writer.notify_one();
            }
        }
        let steps_before = state.batch.steps.len();
        state.batch.orders.push((steps_before, order));
    }

    pub(super) fn tell(&self, request: Request) {
        self.lock().request = Some(request);
        self.wake_writer.notify_one();
    }

    /// Returns once `request` is carried out.
    pub(super) fn ask(&self, request: Request) -> Result<(), WriteError> {
        self.lock().error.clone().map_or(Ok(()), Err)?;
        self.tell(request);
        let waiting = |state: &mut State| state.request.is_some() && state.error.is_none();
        let state = self.wake_caller.wait_while(self.lock(), waiting).unwrap_or_else(PoisonError::into_inner);
        state.error.clone().map_or(Ok(()), Err)
    }

    /// Refuses all further steps. Returns the first error that there was.
    pub(super) fn fail(&self, error: WriteError) -> WriteError {
        let error = self.lock().error.get_or_insert(error).clone();
        self.wake_caller.notify_one();
        error
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The writer's side.
impl Queue {
    /// Runs the writer, and tells the caller how it ended, so that the caller never waits in vain.
    pub(super) fn serve_with(&self, serve: impl FnOnce() -> Result<(), WriteError>) {
        match catch_unwind(AssertUnwindSafe(serve)).unwrap_or(Err(WriteError::Panicked)) {
            Ok(()) => self.answer(),
            Err(error) => drop(self.fail(error)),
        }
    }

    /// Waits for work, or until `deadline`, and swaps the steps that wait for the `empty` batch.
    pub(super) fn take(&self, empty: &mut Batch, deadline: Instant) -> Option<Request> {
        let timeout = deadline.saturating_duration_since(Instant::now());
        let idle = |state: &mut State| !state.ready && state.request.is_none();
        let waited = self.wake_writer.wait_timeout_while(self.lock(), timeout, idle);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        std::mem::swap(&mut state.batch, empty);
        state.ready = false;
        let request = state.request;
        drop(state);
        self.wake_caller.notify_one();
        request
    }

    /// Says that the request is carried out.
    pub(super) fn answer(&self) {
        self.lock().request = None;
        self.wake_caller.notify_one();
    }
}

/// Returns where in `all` they went.
fn append<T: Clone>(all: &mut Vec<T>, more: &[T]) -> Range<usize> {
    all.extend_from_slice(more);
    all.len() - more.len()..all.len()
}
