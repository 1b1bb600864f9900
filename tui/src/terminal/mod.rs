//! The real terminal and the real clock.
//!
//! One channel brings input, finished jobs and signals, so a paused viewer sleeps on it. The
//! terminal is restored on a return, an error, a signal and a panic on any thread.

use std::io::{self, BufWriter, Stdout, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers,
    MouseButton, MouseEventKind,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Position;

use crate::Viewer;
use crate::app::{App, Input, Pointer, Request};
use crate::keys::Way;
use crate::work::Waker;

const FRAME: Duration = Duration::from_millis(33);
/// How often followed and tuned files are looked at.
const LOOK: Duration = Duration::from_millis(100);
/// How long input waits for a jump to end, so that keys typed ahead apply in order. It is also how
/// long one batch of input may take before the repeats of a held key in it are dropped.
const PATIENCE: Duration = Duration::from_millis(250);
/// How long a frame waits for the log and the chart, so that they do not flicker.
const GLANCE: Duration = Duration::from_millis(15);

static TAKEN_OVER: AtomicBool = AtomicBool::new(false);

enum Signal {
    Input(Input),
    Redraw,
    Quit,
    Failed(io::Error),
}

struct Session {
    app: App,
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    signals: Receiver<Signal>,
    /// Apart from `signals`, so that waiting for a job takes no input out of its turn.
    jobs: Receiver<()>,
}

pub(crate) fn run(viewer: Viewer) -> io::Result<()> {
    let (sender, signals) = mpsc::channel();
    let (on_signal, on_job) = (sender.clone(), sender.clone());
    let (job_done, jobs) = mpsc::sync_channel(1);
    // A send fails only once the viewer has closed, or when a wake is already waiting.
    ctrlc::set_handler(move || drop(on_signal.send(Signal::Quit))).map_err(io::Error::other)?;
    let waker: Waker = Arc::new(move || drop((job_done.try_send(()), on_job.send(Signal::Redraw))));
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // The panic is the error to report.
        drop(restore());
        report_panic(panic);
    }));
    let outcome = take_over().and_then(|()| {
        thread::spawn(move || read_input(&sender));
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?;
        Session { app: App::new(viewer, terminal.size()?, &waker), terminal, signals, jobs }.run()
    });
    let restored = restore();
    outcome.and(restored)
}

fn take_over() -> io::Result<()> {
    enable_raw_mode()?;
    TAKEN_OVER.store(true, Ordering::SeqCst);
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

fn restore() -> io::Result<()> {
    if !TAKEN_OVER.swap(false, Ordering::SeqCst) {
        return Ok(());
    }
    let screen = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    screen.and(disable_raw_mode())
}

impl Session {
    fn run(mut self) -> io::Result<()> {
        self.app.update();
        self.draw()?;
        self.wait_while(App::is_moving, PATIENCE);
        let (mut played, mut looked) = (Instant::now(), Instant::now());
        let mut changed = true;
        loop {
            if changed {
                self.app.update();
                self.wait_while(App::is_reading, GLANCE);
                self.draw()?;
            }
            let playing = self.app.playback.way.is_some();
            let frame = playing.then(|| FRAME.saturating_sub(played.elapsed()));
            let first = match frame.or(self.app.is_watching_files().then_some(LOOK)) {
                Some(timeout) => self.signals.recv_timeout(timeout).ok(),
                None => Some(self.signals.recv().unwrap_or(Signal::Quit)),
            };
            changed = playing || first.is_some();
            self.app.advance(std::mem::replace(&mut played, Instant::now()).elapsed());
            if !self.take_batch(first)? {
                return Ok(());
            }
            if self.app.is_watching_files() && looked.elapsed() >= LOOK {
                looked = Instant::now();
                changed |= self.app.look();
            }
        }
    }

    /// Takes all the input that is waiting. Tells whether to go on.
    fn take_batch(&mut self, first: Option<Signal>) -> io::Result<bool> {
        let (began, mut previous) = (Instant::now(), None);
        let batch: Vec<_> = first.into_iter().chain(self.signals.try_iter()).collect();
        for signal in batch {
            let input = match signal {
                Signal::Input(input) => input,
                Signal::Redraw => continue,
                Signal::Quit => return Ok(false),
                Signal::Failed(error) => return Err(error),
            };
            if previous.as_ref() == Some(&input) && began.elapsed() >= PATIENCE && self.app.prompt.is_none() {
                continue;
            }
            match self.app.take(&input) {
                Some(Request::Quit) => return Ok(false),
                Some(Request::Copy(text)) => {
                    // A legacy Windows console has no way to.
                    if let Err(error) = execute!(stdout(), CopyToClipboard::to_clipboard_from(text)) {
                        self.app.notice = Some(format!("Cannot copy: {error}"));
                    }
                }
                Some(Request::CaptureMouse) => execute!(stdout(), EnableMouseCapture)?,
                Some(Request::ReleaseMouse) => execute!(stdout(), DisableMouseCapture)?,
                None => {}
            }
            self.wait_while(App::is_moving, PATIENCE);
            previous = Some(input);
        }
        Ok(true)
    }

    fn wait_while(&mut self, busy: fn(&App) -> bool, longest: Duration) {
        let deadline = Instant::now() + longest;
        while busy(&self.app)
            && self.jobs.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok()
        {
            self.app.update();
            if Instant::now() >= deadline {
                break;
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        // After a job's panic, the screen shows its message. The next update ends the viewer.
        if TAKEN_OVER.load(Ordering::SeqCst) {
            self.terminal.draw(|frame| self.app.draw(frame.buffer_mut()))?;
        }
        Ok(())
    }
}

fn read_input(sender: &Sender<Signal>) {
    loop {
        let signal = match event::read() {
            Ok(Event::Resize(..)) => Some(Signal::Redraw),
            Ok(Event::Key(key)) => key_name(key).map(Input::Key).map(Signal::Input),
            Ok(Event::Mouse(mouse)) => pointer(mouse.kind)
                .map(|pointer| Signal::Input(Input::Mouse(pointer, Position::new(mouse.column, mouse.row)))),
            Ok(_) => None,
            Err(error) => return drop(sender.send(Signal::Failed(error))),
        };
        if signal.is_some_and(|signal| sender.send(signal).is_err()) {
            return;
        }
    }
}

fn pointer(kind: MouseEventKind) -> Option<Pointer> {
    match kind {
        MouseEventKind::Down(MouseButton::Left) => Some(Pointer::Press),
        MouseEventKind::Drag(MouseButton::Left) => Some(Pointer::Drag),
        MouseEventKind::ScrollUp => Some(Pointer::Wheel(Way::Back)),
        MouseEventKind::ScrollDown => Some(Pointer::Wheel(Way::Forward)),
        _ => None,
    }
}

/// Its name in the table of keys. Windows reports releases too, which have none.
fn key_name(key: KeyEvent) -> Option<String> {
    // Windows reports AltGr, with which many keyboards type brackets, as Ctrl and Alt.
    let control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let name = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('h') if control => return Some("Backspace".to_owned()),
        KeyCode::Char('j') if control => return Some("Enter".to_owned()),
        KeyCode::Char(letter) if control => return Some(format!("Ctrl+{}", letter.to_ascii_uppercase())),
        KeyCode::Char(' ') => return Some("Space".to_owned()),
        KeyCode::Char(typed) => return Some(typed.to_string()),
        KeyCode::BackTab => return Some("Shift+Tab".to_owned()),
        KeyCode::F(number) => &format!("F{number}"),
        KeyCode::Left => "Left",
        KeyCode::Right => "Right",
        KeyCode::Up => "Up",
        KeyCode::Down => "Down",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Tab => "Tab",
        KeyCode::Enter => "Enter",
        KeyCode::Backspace => "Backspace",
        KeyCode::Esc => "Esc",
        _ => return None,
    };
    let shift = if key.modifiers.contains(KeyModifiers::SHIFT) { "Shift+" } else { "" };
    Some(format!("{}{name}", if control { "Ctrl+" } else { shift }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_as_windows_reports_them() {
        let release = KeyEvent::new_with_kind(KeyCode::Right, KeyModifiers::NONE, KeyEventKind::Release);
        assert_eq!(key_name(release), None);
        let alt_gr = KeyEvent::new(KeyCode::Char('['), KeyModifiers::CONTROL | KeyModifiers::ALT);
        assert_eq!(key_name(alt_gr).as_deref(), Some("["));
        assert_eq!(key_name(KeyEvent::new(KeyCode::Char('N'), KeyModifiers::SHIFT)).as_deref(), Some("N"));
    }
}
