//! Results go to standard output; progress, warnings and errors to standard error.

mod new_file;
mod page;

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use aggro_replayer::describe::Plain;
use aggro_replayer::diagnose::Progress;
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub(crate) use self::new_file::{NO_INPUTS, NewFile};
pub(crate) use self::page::{Html, Page};
use crate::args::Reporting;

/// A file is long enough for a progress bar from this many bytes.
const LONG_FILE: u64 = 2 << 20;

/// Set when a [`NewFile`] is standard output itself, as in `-o /dev/stdout`. A report would spoil it.
static HOLDS_A_FILE: AtomicBool = AtomicBool::new(false);

/// Prints a report as one line of JSON, or as its text.
pub(crate) fn report(report: &(impl Serialize + Display), reporting: Reporting) -> Result<()> {
    if reporting.json { json(report) } else { text(report) }
}

pub(crate) fn json(value: &impl Serialize) -> Result<()> {
    print_line(io::stdout().lock(), serde_json::to_string(value)?.as_str())
}

/// Prints text with one newline at its end. Its colours are dropped unless a terminal wants them.
pub(crate) fn text(text: impl Display) -> Result<()> {
    print_line(anstream::stdout().lock(), escape_arguments(text.to_string()).trim_end_matches('\n'))
}

/// Escapes any newline in the name of `file`, wherever `message` has that name. A message has lines
/// of its own, so its newlines cannot all be escaped.
pub(crate) fn escape_name(message: String, file: &Path) -> String {
    // Without its ending, it is also the start of the names that are made from it.
    let names = [file, &file.with_extension("")].map(|name| name.display().to_string());
    let broken = names.iter().filter(|name| name.contains('\n') && !name.trim().is_empty());
    broken.fold(message, |message, name| message.replace(name, &Plain(name).to_string()))
}

/// [`escape_name`] for every file that the command line can have named.
fn escape_arguments(message: String) -> String {
    std::env::args_os().fold(message, |message, argument| {
        let argument = argument.to_string_lossy();
        let value = argument.split_once('=').filter(|(flag, _)| flag.starts_with('-'));
        escape_name(message, Path::new(value.map_or(&*argument, |(_, value)| value)))
    })
}

/// Writes the text of a file to `file`, or else prints it. Windows PowerShell would turn what is
/// printed into UTF-16, so every command that prints a file takes `-o`.
pub(crate) fn document(contents: impl Display, file: Option<NewFile>) -> Result<()> {
    match file {
        Some(file) => file.write(format!("{}\n", contents.to_string().trim_end_matches('\n'))),
        None => text(contents),
    }
}

/// A closed pipe is no error: the command goes on, so that its exit status is still its answer.
fn print_line(mut out: impl Write, line: &str) -> Result<()> {
    if HOLDS_A_FILE.load(Ordering::Relaxed) {
        return Ok(());
    }
    match out.write_all(format!("{line}\n").as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Says what a command did, when that is not its result.
pub(crate) fn note(message: impl Display) {
    tell("", Style::new(), &message.to_string());
}

pub(crate) fn warn(message: impl Display) {
    tell("warning: ", AnsiColor::Yellow.on_default().bold(), &message.to_string());
}

pub(crate) fn error(error: &anyhow::Error) {
    tell("error: ", AnsiColor::Red.on_default().bold(), &format!("{error:#}"));
}

/// A message that was rendered with labels of its own, as a scenario's errors are, keeps them.
fn tell(label: &str, style: Style, message: &str) {
    let mut lines = String::new();
    for (number, line) in escape_arguments(message.to_owned()).trim_end().lines().enumerate() {
        let rest = line.strip_prefix(label).filter(|_| !label.is_empty());
        lines += &match rest.or((number == 0).then_some(line)) {
            Some(rest) => format!("{style}{label}{style:#}{}\n", Plain(rest)),
            None => format!("{}\n", Plain(line)),
        };
    }
    // There is nowhere left to report a failure to write to standard error.
    let _ = anstream::stderr().write_all(lines.as_bytes());
}

/// A bar over `total` steps. It shows only on a terminal, and clears itself when dropped.
pub(crate) fn progress(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}% {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
}

/// A message that moves while work of unknown length goes on. It shows only on a terminal.
pub(crate) fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    spinner
}

/// A bar over the bytes of a file, if that is long.
pub(crate) fn file_progress(bytes: u64) -> ProgressBar {
    if bytes >= LONG_FILE { progress(bytes) } else { ProgressBar::hidden() }
}

/// The same bar, for a scan to move.
pub(crate) fn scan_progress(bytes: u64) -> impl Progress {
    let bar = file_progress(bytes);
    move |position| {
        bar.set_position(position);
        ControlFlow::Continue(())
    }
}
