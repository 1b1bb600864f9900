//! The viewer without a terminal, for aggro's own tests, benchmarks and pictures. It is not API.

use std::fmt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use aggro_core::Tick;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::Viewer;
use crate::app::{App, Input, Pointer, Request};
use crate::keys::{self, Way};
use crate::paint::measure;
use crate::work::Waker;

/// A viewer that draws into memory. Nothing but [`seek`](Self::seek) and
/// [`frame`](Self::frame) returns before every job is done, so what it shows depends on no timing.
pub struct Headless {
    app: App,
    buffer: Buffer,
    jobs: Receiver<()>,
    clipboard: Option<String>,
}

impl Headless {
    /// Opens `viewer` in a window of that many columns and rows.
    pub fn new(viewer: Viewer, width: u16, height: u16) -> Self {
        let mut headless = Self::unsettled(viewer, width, height);
        headless.settle();
        headless
    }

    /// The same, with no job waited for: its next [`frame`](Self::frame) is a terminal's first.
    pub fn unsettled(viewer: Viewer, width: u16, height: u16) -> Self {
        let (sender, jobs) = mpsc::sync_channel(1);
        // A send fails only when a wake is already waiting, or nobody is left to wake.
        let waker: Waker = Arc::new(move || _ = sender.try_send(()));
        let app = App::new(viewer, Size::new(width, height), &waker);
        Self { app, buffer: Buffer::empty(Rect::new(0, 0, width, height)), jobs, clipboard: None }
    }

    /// The name of every key that does something.
    pub fn keys() -> Vec<&'static str> {
        keys::names().collect()
    }

    /// The table of keys, in Markdown.
    pub fn manual() -> String {
        keys::manual()
    }

    /// Presses the keys whose names are given, apart by spaces: `PgDn Shift+Left q`.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        keys.split(' ').for_each(|key| self.take(&Input::Key(key.to_owned())));
        self
    }

    /// Presses `key`, types `text` at its prompt, and presses Enter.
    pub fn answer(&mut self, key: &str, text: &str) -> &mut Self {
        self.press(key);
        for typed in text.chars() {
            self.app.take(&Input::Key(typed.to_string()));
        }
        self.press("Enter")
    }

    /// Presses the mouse's button.
    pub fn click(&mut self, x: u16, y: u16) -> &mut Self {
        self.point(Pointer::Press, x, y)
    }

    /// Moves the mouse with its button down.
    pub fn drag(&mut self, x: u16, y: u16) -> &mut Self {
        self.point(Pointer::Drag, x, y)
    }

    /// Turns the wheel down.
    pub fn scroll(&mut self, x: u16, y: u16) -> &mut Self {
        self.point(Pointer::Wheel(Way::Forward), x, y)
    }

    /// As under `NO_COLOR`.
    pub fn drop_colour(&mut self) -> &mut Self {
        self.app.colour = false;
        self
    }

    /// Changes the window's size.
    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.settle()
    }

    /// Lets time pass for one frame of playback, and looks at any files that are followed or tuned.
    pub fn pass(&mut self, time: Duration) -> &mut Self {
        self.app.advance(time);
        if self.app.is_watching_files() {
            self.app.look();
        }
        self.settle()
    }

    /// Moves the cursor, and waits for nothing.
    pub fn seek(&mut self, tick: Tick) -> &mut Self {
        self.app.move_to(tick);
        self
    }

    /// Draws at once, with the log and the chart as far as they have been read.
    pub fn frame(&mut self) -> &Buffer {
        self.app.update();
        self.buffer.reset();
        self.app.draw(&mut self.buffer);
        &self.buffer
    }

    /// Waits for every job, and draws.
    pub fn settle(&mut self) -> &mut Self {
        self.app.update();
        while self.app.is_busy() && self.jobs.recv().is_ok() {
            self.app.update();
        }
        self.frame();
        self
    }

    /// The tick under the cursor.
    pub fn cursor(&self) -> Tick {
        self.app.cursor
    }

    /// What was last copied.
    pub fn clipboard(&self) -> Option<&str> {
        self.clipboard.as_deref()
    }

    /// The last frame, as lines of text.
    pub fn screen(&self) -> String {
        let mut screen = String::new();
        for row in self.buffer.content.chunks(self.buffer.area.width.max(1).into()) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += measure(cell.symbol()).max(1);
            }
            screen += line.trim_end();
            screen.push('\n');
        }
        screen
    }

    fn point(&mut self, pointer: Pointer, x: u16, y: u16) -> &mut Self {
        self.take(&Input::Mouse(pointer, Position::new(x, y)));
        self
    }

    fn take(&mut self, input: &Input) {
        if let Some(Request::Copy(text)) = self.app.take(input) {
            self.clipboard = Some(text);
        }
        self.settle();
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.screen())
    }
}
