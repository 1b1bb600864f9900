//! A trace that its game is still writing.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::importer::Importer;
use super::lines::Lines;
use super::{ImportError, Options, Summary};
use crate::format::Output;

/// A line waits to be sorted for one or two of these. Only time spent waiting for input counts, so a
/// trace that is all there is sorted as a file is.
const WAIT: Duration = Duration::from_millis(150);
const QUEUED_LINES: usize = 1024;

/// As [`import`](super::import), for a trace that arrives slowly: each line is in `output` within half a second.
///
/// `on_written` is called several times a second while it waits for input, once `output` can be opened. It
/// can end the import early. `trace` is read on a thread of its own, which then ends with the next line.
pub fn import_live(
    trace: impl Read + Send + 'static,
    output: Output,
    options: &Options,
    mut on_written: impl FnMut() -> io::Result<ControlFlow<()>>,
) -> Result<Summary, ImportError> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_LINES);
    let reader = thread::Builder::new().name("aggro trace reader".to_owned()).spawn({
        let options = options.clone();
        move || {
            let mut lines = Lines::new(trace, &options);
            while lines.next_alone()?.is_some_and(|batch| sender.send(batch).is_ok()) {}
            io::Result::Ok(lines.warnings())
        }
    })?;

    let mut importer = Importer::new(output, options);
    let (mut latest, mut overdue, mut waited) = (0, 0, Duration::ZERO);
    loop {
        let since = Instant::now();
        let received = receiver.recv_timeout(WAIT.saturating_sub(waited));
        waited += since.elapsed();
        match received {
            Ok(batch) => {
                for line in batch.into_lines() {
                    latest = line.as_ref().map_or(latest, |line| line.number);
                    importer.push(line)?;
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if waited >= WAIT {
            if importer.catch_up(overdue)? && on_written()?.is_break() {
                return importer.finish(Vec::new());
            }
            (overdue, waited) = (latest, Duration::ZERO);
        }
    }
    importer.finish(reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
}
