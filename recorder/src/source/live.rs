//! Commands that come as JSON Lines while the fight runs.

use std::fmt;
use std::io::{self, Read};

use aggro_core::Setup;

use super::limits::MAX_LINE_BYTES;
use super::read::Reader;
use super::report::{Fault, Source, Span};
use super::text::{TextReader, UNDECODABLE, line_too_long};
use super::{Encoding, Scheduled, SourceError, document};

/// Reads a scenario's commands from JSON Lines, each as soon as its line ends.
///
/// A bad line is an error of its own, and reading can go on after it. Actors are not checked: the
/// fight rejects a command for one that it does not know, and records that.
///
/// ```
/// use aggro_core::Setup;
/// use aggro_recorder::source::LiveCommands;
///
/// let input = r#"{"at": 1.5, "actor": "Tank", "do": "taunt", "target": "Guard"}"#;
/// for entry in LiveCommands::new(input.as_bytes(), "standard input", &Setup::default(), None) {
///     assert_eq!(entry?.at().to_string(), "1.5");
/// }
/// # Ok::<(), aggro_recorder::source::SourceError>(())
/// ```
pub struct LiveCommands<R> {
    input: Option<TextReader<R>>,
    name: String,
    line: usize,
    reader: Reader,
}

impl<R: Read> LiveCommands<R> {
    /// Reads commands for a fight with this `setup` from `input`, which messages call `name`.
    pub fn new(input: R, name: impl Into<String>, setup: &Setup, encoding: Option<Encoding>) -> Self {
        Self {
            input: Some(TextReader::new(input, encoding)),
            name: name.into(),
            line: 0,
            reader: Reader::live(setup),
        }
    }

    /// The number of the last line read, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The next line that is neither blank nor a comment, cut one byte past the limit.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(input) = &mut self.input else { return Ok(None) };
        let mut line = Vec::new();
        while input.read_limited_line(&mut line)? {
            self.line += 1;
            if !matches!(line.trim_ascii(), [] | [b'#', ..] | [b'/', b'/', ..]) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn entry(&mut self, line: &[u8]) -> Option<Scheduled> {
        let report = &mut self.reader.report;
        let text = String::from_utf8_lossy(line);
        let source = Source::new(&self.name, text).starting_at_line(self.line);
        let opened = report.add(source);
        if line.len() > MAX_LINE_BYTES {
            return report.fail(Fault::new(opened.span, line_too_long()));
        }
        if std::str::from_utf8(line).is_err() {
            return report.fail(Fault::new(opened.span, UNDECODABLE));
        }
        let node = document::parse_json(&opened, report)?;
        self.reader.live_command(&node)
    }
}

impl<R: Read> Iterator for LiveCommands<R> {
    type Item = Result<Scheduled, SourceError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.report.forget_sources();
        let entry = match self.next_line() {
            Ok(line) => self.entry(&line?),
            Err(error) => {
                self.input = None;
                self.reader
                    .report
                    .fail(Fault::new(Span::default(), format!("cannot read {}: {error}", self.name)))
            }
        };
        Some(self.reader.report.finish(entry).map(|(entry, _)| entry))
    }
}

impl<R> fmt::Debug for LiveCommands<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveCommands")
            .field("name", &self.name)
            .field("line", &self.line)
            .finish_non_exhaustive()
    }
}
