//! The real terminal and the real clock.
//!
//! One channel brings input, finished jobs and signals, so a paused viewer sleeps on it.

mod events;
mod screen;

use std::io::{self, BufWriter, Stdout, stdout};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{Command, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use crate::Viewer;
use crate::app::{App, Input, Request};
use crate::work::Waker;

const FRAME: Duration = Duration::from_millis(33);
/// How often followed and tuned files are looked at.
const LOOK: Duration = Duration::from_millis(100);
/// How long input waits for a jump to end, so that keys typed ahead apply in order. It is also how
/// long one batch of input may take before the repeats of a held key in it are dropped.
const PATIENCE: Duration = Duration::from_millis(250);
/// How long a frame waits for the log and the chart, so that they do not flicker.
const GLANCE: Duration = Duration::from_millis(15);

enum Signal {
    Input(Input),
    Redraw,
    Quit,
    Failed(io::Error),
    /// Another thread has panicked, and its message is printed.
    Panicked,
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
    let (on_signal, on_job, on_panic) = (sender.clone(), sender.clone(), sender.clone());
    let (job_done, jobs) = mpsc::sync_channel(1);
    // A send fails only once the viewer has closed, or when a wake is already waiting.
    ctrlc::set_handler(move || drop(on_signal.send(Signal::Quit))).map_err(io::Error::other)?;
    let waker: Waker = Arc::new(move || drop((job_done.try_send(()), on_job.send(Signal::Redraw))));
    let show = || {
        let viewer = if screen::has_wide_lines() { viewer.in_ascii() } else { viewer };
        thread::spawn(move || events::forward(&sender));
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?;
        let mut app = App::new(viewer, terminal.size()?, &waker);
        app.colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Session { app, terminal, signals, jobs }.run()
    };
    screen::borrow(move || drop(on_panic.send(Signal::Panicked)), show)
}

fn send(command: impl Command) -> io::Result<()> {
    screen::write(|| execute!(stdout(), command))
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
            // Windows promises to tell of a new size only while the mouse is captured.
            let must_measure = cfg!(windows) && !self.app.has_mouse;
            let first = match frame.or((must_measure || self.app.is_watching_files()).then_some(LOOK)) {
                Some(timeout) => self.signals.recv_timeout(timeout).ok(),
                None => Some(self.signals.recv().unwrap_or(Signal::Quit)),
            };
            changed = playing || first.is_some() || (must_measure && self.terminal.size()? != self.app.size);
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
                Signal::Panicked => panic::resume_unwind(Box::new("a thread of the viewer panicked")),
            };
            if previous.as_ref() == Some(&input) && began.elapsed() >= PATIENCE && self.app.prompt.is_none() {
                continue;
            }
            match self.app.take(&input) {
                Some(Request::Quit) => return Ok(false),
                Some(Request::Copy(text)) => send(CopyToClipboard::to_clipboard_from(text))?,
                Some(Request::CaptureMouse) => send(EnableMouseCapture)?,
                Some(Request::ReleaseMouse) => send(DisableMouseCapture)?,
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
        let draw = |frame: &mut Frame<'_>| {
            self.app.draw(frame.buffer_mut());
            if let Some(caret) = self.app.caret() {
                frame.set_cursor_position(caret);
            }
        };
        screen::write(|| self.terminal.draw(draw).map(drop))
    }
}
