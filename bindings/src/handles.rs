//! Handles: numbers that are never given out twice, so that a stale one is always caught.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::boundary::{AggroResult, Failure};

/// Shared by all tables, so that a handle of one kind is never valid as another.
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(1);

/// Empty once it is closed, which a thread that was waiting for its turn may find.
type Slot<T> = Arc<Mutex<Option<T>>>;

pub(crate) struct Handles<T> {
    noun: &'static str,
    slots: Mutex<BTreeMap<u64, Slot<T>>>,
}

impl<T> Handles<T> {
    pub(crate) const fn new(noun: &'static str) -> Self {
        Self { noun, slots: Mutex::new(BTreeMap::new()) }
    }

    pub(crate) fn open(&self, value: T) -> u64 {
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        self.slots().insert(handle, Arc::new(Mutex::new(Some(value))));
        handle
    }

    /// Calls on other handles do not wait for this one.
    pub(crate) fn with(
        &self,
        handle: u64,
        call: impl FnOnce(&mut T) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let slot = self.slots().get(&handle).cloned().ok_or_else(|| self.stale(handle))?;
        let mut value = slot.lock().map_err(|_| self.poisoned())?;
        call(value.as_mut().ok_or_else(|| self.stale(handle))?)
    }

    pub(crate) fn close(&self, handle: u64) -> Result<T, Failure> {
        let slot = self.slots().remove(&handle).ok_or_else(|| self.stale(handle))?;
        let mut value = slot.lock().map_err(|_| self.poisoned())?;
        value.take().ok_or_else(|| self.stale(handle))
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<u64, Slot<T>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stale(&self, handle: u64) -> Failure {
        AggroResult::AggroBadHandle.because(format!("{handle} is not the handle of an open {}", self.noun))
    }

    fn poisoned(&self) -> Failure {
        AggroResult::AggroInternalError.because(format!("a bug in aggro stopped this {} earlier", self.noun))
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::boundary::{aggro_last_error, guard};

    #[test]
    fn a_panic_becomes_a_code_and_stops_only_its_own_handle() {
        let table = Handles::new("game");
        let (broken, sound) = (table.open(()), table.open(()));
        assert_eq!(guard(|| table.with(broken, |()| panic!("planted"))), AggroResult::AggroInternalError);
        // SAFETY: the message is valid until this thread's next failure.
        assert_eq!(unsafe { CStr::from_ptr(aggro_last_error()) }, c"a bug in aggro: planted");

        assert_eq!(guard(|| table.with(broken, |()| Ok(()))), AggroResult::AggroInternalError);
        assert_eq!(guard(|| table.with(sound, |()| Ok(()))), AggroResult::AggroOk);
        assert_eq!(guard(|| table.close(broken)), AggroResult::AggroInternalError);
        assert_eq!(guard(|| table.close(broken)), AggroResult::AggroBadHandle);
    }
}
