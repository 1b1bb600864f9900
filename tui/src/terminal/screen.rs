//! Taking the terminal over, and giving it back: on a return, an error, a signal, and a panic on any thread.

use std::io::{self, stdout};
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::style::Print;
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};

static TAKEN_OVER: AtomicBool = AtomicBool::new(false);

/// Runs `work` with the terminal taken over. A panic gives it back before its message is printed,
/// and then calls `on_panic`.
pub(super) fn borrow(
    on_panic: impl Fn() + Send + Sync + 'static,
    work: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // The panic is the error to report.
        drop(restore());
        report_panic(panic);
        on_panic();
    }));
    let outcome = take_over().and_then(|()| work());
    outcome.and(restore())
}

/// Runs `write`, unless a panic has given the terminal back. None can while it runs.
pub(super) fn write(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    // This lock is re-entrant, so a panic in `write` itself can still restore.
    let _turn = stdout().lock();
    if TAKEN_OVER.load(Ordering::SeqCst) { write() } else { Ok(()) }
}

/// Whether a line character moves the cursor by two cells, as in a console with a Chinese font.
///
/// Only Windows is asked, where that is one call. Elsewhere a terminal that does not answer would
/// cost two seconds.
pub(super) fn has_wide_lines() -> bool {
    let measure = || {
        execute!(stdout(), cursor::MoveTo(0, 0), Print("─"))?;
        let position = cursor::position();
        execute!(stdout(), Clear(ClearType::All))?;
        position
    };
    cfg!(windows) && measure().is_ok_and(|(column, _)| column > 1)
}

fn take_over() -> io::Result<()> {
    // Without escape sequences, crossterm would show one screen buffer and print to another.
    #[cfg(windows)]
    if !crossterm::ansi_support::supports_ansi() {
        return Err(io::Error::other(
            "this console takes no escape sequences; turn off \"Use legacy console\" in its properties, or use Windows Terminal",
        ));
    }
    enable_raw_mode()?;
    TAKEN_OVER.store(true, Ordering::SeqCst);
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

fn restore() -> io::Result<()> {
    let _turn = stdout().lock();
    if !TAKEN_OVER.swap(false, Ordering::SeqCst) {
        return Ok(());
    }
    // Each step is tried even if another fails. The mouse goes first, since on Windows releasing it
    // brings back the mode in which it was captured, which is raw.
    let mouse = execute!(stdout(), DisableMouseCapture);
    let screen = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    mouse.and(screen).and(disable_raw_mode())
}
