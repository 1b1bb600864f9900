//! An AI in Rust, run on the caller's thread.

use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{any, fmt};

use aggro_recorder::trace::{Ai, serve};

use super::{Decisions, Harness, HarnessError, HarnessFault};

/// A function that makes an AI.
pub(super) struct InProcess<F>(pub(super) F);

impl<A: Ai, F: Fn() -> A + Send + Sync> Harness for InProcess<F> {
    fn run(
        &self,
        facts: Box<dyn Read + Send>,
        decisions: &mut Decisions<'_>,
    ) -> Result<String, HarnessError> {
        let crashed = |deed| HarnessError::new(HarnessFault::Crashed, deed);
        // After a panic the AI is dropped, and the decisions hold only whole lines.
        match catch_unwind(AssertUnwindSafe(|| serve(self.0(), BufReader::new(facts), Sink(decisions)))) {
            Ok(served) => served.map(|()| String::new()).map_err(|error| {
                error.downcast().unwrap_or_else(|error| crashed(format!("failed: {error}")))
            }),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                Err(crashed(format!(
                    "panicked: {}",
                    message.or(panic.downcast_ref().copied()).unwrap_or("no message")
                )))
            }
        }
    }
}

impl<F> fmt::Debug for InProcess<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(any::type_name::<F>())
    }
}

struct Sink<'a, 'f>(&'a mut Decisions<'f>);

impl Write for Sink<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.feed(bytes).map(|_| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
