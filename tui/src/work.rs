//! Work that is too long for a frame.
//!
//! A [`Job`] runs one piece of work at a time on a thread of its own, and wakes the viewer when that
//! is done. Starting another piece, or dropping the job, asks the first to stop and discards it.

use std::error::Error;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// Why a piece of work has no result.
pub(crate) type Fault = Box<dyn Error + Send + Sync>;

/// Tells the viewer that a job has a result.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// Whether a piece of work is still wanted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop(Arc<AtomicBool>);

impl Stop {
    /// An error once the work is unwanted. Nobody reads it.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        if self.0.load(Ordering::Relaxed) { Err("stopped".into()) } else { Ok(()) }
    }

    /// A progress callback that breaks once the work is unwanted.
    pub(crate) fn progress<T>(&self) -> impl FnMut(T) -> ControlFlow<()> {
        |_| if self.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

pub(crate) struct Job<T> {
    waker: Waker,
    running: Option<Running<T>>,
}

struct Running<T> {
    outcome: Receiver<thread::Result<Result<T, Fault>>>,
    stop: Stop,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.stop.0.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn new(waker: &Waker) -> Self {
        Self { waker: waker.clone(), running: None }
    }

    pub(crate) fn start(&mut self, work: impl FnOnce(&Stop) -> Result<T, Fault> + Send + 'static) {
        let (sender, outcome) = mpsc::channel();
        let (stop, waker) = (Stop::default(), self.waker.clone());
        self.running = Some(Running { outcome, stop: stop.clone() });
        thread::spawn(move || {
            if sender.send(catch_unwind(AssertUnwindSafe(|| work(&stop)))).is_ok() {
                waker();
            }
        });
    }

    pub(crate) fn cancel(&mut self) {
        self.running = None;
    }

    /// Whether it has work whose result has not been taken.
    pub(crate) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The result, once. A panic in the work goes on here.
    pub(crate) fn take(&mut self) -> Option<Result<T, Fault>> {
        let outcome = self.running.as_ref()?.outcome.try_recv().ok()?;
        self.running = None;
        Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
