//! The hand-over between the caller's thread and the writer's.
//!
//! The caller fills one batch while the writer empties the other, and the two are swapped, so no
//! memory is allocated. The writer can take a batch whenever it likes, however quiet the caller is.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use aggro_core::{Event, Step, Tick};

use crate::format::WriteError;

/// The most events that wait, unless one step alone has more.
const MAX_EVENTS: usize = 1 << 15;
const MAX_STEPS: usize = 1 << 12;
const MAX_LOGGED_BYTES: usize = 1 << 20;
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
    events: Vec<Event>,
    private_states: Vec<u8>,
    logged: Vec<u8>,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self {
            steps: Vec::with_capacity(MAX_STEPS),
            events: Vec::with_capacity(MAX_EVENTS),
            private_states: Vec::with_capacity(1 << 16),
            logged: Vec::new(),
        }
    }

    /// Hands each step to `write`, and is then empty.
    pub(super) fn drain<E>(
        &mut self,
        mut write: impl FnMut(QueuedStep<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        for Entry { tick, events, decided, hash, private_state, logged } in self.steps.drain(..) {
            let private_state = private_state.map(|bytes| &self.private_states[bytes]);
            let (events, logged) = (&mut self.events[events], &self.logged[logged]);
            write(QueuedStep { tick, events, decided, hash, private_state, logged })?;
        }
        Event::clear_all(&mut self.events);
        self.private_states.clear();
        self.logged.clear();
        Ok(())
    }

    fn has_room_for(&self, step: &Step) -> bool {
        self.steps.is_empty()
            || (self.steps.len() < MAX_STEPS
                && self.events.len() + step.events.len() <= MAX_EVENTS
                && self.logged.len() < MAX_LOGGED_BYTES)
    }

    fn is_worth_taking(&self) -> bool {
        self.steps.len() >= MAX_STEPS / WAKE_AT_ONE_IN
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
