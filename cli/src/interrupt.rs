//! Ctrl+C, a request to terminate, and the closing of a console on Windows.
//!
//! A command that has something to save asks to hear of them, and then ends in good order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static WAKE: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// From now on an interrupt does not end the process. It sets [`has_come`], and calls `wake` so that
/// the command stops waiting.
pub(crate) fn catch(wake: impl Fn() + Send + Sync + 'static) -> Result<()> {
    WAKE.get_or_init(|| Box::new(wake));
    ctrlc::set_handler(interrupt)?;
    #[cfg(windows)]
    console::catch_closing()?;
    Ok(())
}

pub(crate) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

fn interrupt() {
    HAS_COME.store(true, Ordering::Relaxed);
    WAKE.get().inspect(|wake| wake());
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "ctrlc's handler returns at once, and has no way to wait")]
mod console {
    use std::{io, thread};

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    /// Windows calls the newest handler first, so this one comes before ctrlc's.
    pub(super) fn catch_closing() -> io::Result<()> {
        // SAFETY: `on_event` has the signature of a handler, and lives as long as the process.
        if unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    }

    /// When a console closes, Windows ends the process as soon as its handler returns, or after five
    /// seconds. So this handler waits for the main thread to end the process.
    extern "system" fn on_event(event: u32) -> i32 {
        if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            return 0;
        }
        super::interrupt();
        loop {
            thread::park();
        }
    }
}
