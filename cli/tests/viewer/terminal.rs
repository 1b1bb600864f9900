//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub(crate) parser: vt100::Parser,
    /// Every byte that the program has written.
    pub(crate) written: Vec<u8>,
    /// The terminal's settings before the program started.
    settings: String,
}

impl Terminal {
    pub(crate) fn run(folder: &Path, args: &[&str], environment: &[(&str, &str)]) -> Result<Self> {
        Self::run_program(Path::new(env!("CARGO_BIN_EXE_aggro")), folder, args, environment)
    }

    pub(crate) fn run_program(
        program: &Path,
        folder: &Path,
        args: &[&str],
        environment: &[(&str, &str)],
    ) -> Result<Self> {
        let pair = native_pty_system().openpty(PtySize { cols: 120, rows: 36, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.cwd(folder);
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let settings = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command)?;
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader()?, mpsc::channel());
        thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        let (keyboard, parser) = (pair.master.take_writer()?, vt100::Parser::new(36, 120, 0));
        Ok(Self { master: pair.master, child, keyboard, output, parser, written: Vec::new(), settings })
    }

    pub(crate) fn send(&mut self, input: &str) -> Result<&mut Self> {
        self.keyboard.write_all(input.as_bytes())?;
        Ok(self)
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) -> Result<&mut Self> {
        self.parser.screen_mut().set_size(rows, cols);
        self.master.resize(PtySize { cols, rows, ..PtySize::default() })?;
        Ok(self)
    }

    /// Waits until the screen has `text`.
    pub(crate) fn expect(&mut self, text: &str) -> Result<&mut Self> {
        self.wait_for(&format!("`{text}`"), |screen| screen.contents().contains(text))
    }

    pub(crate) fn wait_for(
        &mut self,
        what: &str,
        holds: impl Fn(&vt100::Screen) -> bool,
    ) -> Result<&mut Self> {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.parser.screen()) {
            if !self.read(deadline) {
                bail!("waited for {what} in\n{}", self.parser.screen().contents());
            }
        }
        Ok(self)
    }

    pub(crate) fn process_id(&self) -> Option<u32> {
        self.child.process_id()
    }

    /// Waits for the program to end, checks that it left the terminal as it was, and gives its exit status.
    pub(crate) fn finish(&mut self) -> Result<u32> {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline) {}
        let screen = self.parser.screen();
        assert!(Instant::now() < deadline, "it is still running:\n{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
        Ok(self.child.wait()?.exit_code())
    }

    fn read(&mut self, deadline: Instant) -> bool {
        let chunk = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        chunk.inspect(|chunk| self.parser.process(chunk)).map(|chunk| self.written.extend(chunk)).is_ok()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.child.kill().expect("a failed test's viewer can be ended");
        }
    }
}
