//! The texts being read, places in them, and the problems found so far.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::limits::MAX_PROBLEMS;
use super::problem::{Place, Problem, SourceError};
use super::spelling::suggestion;
use super::text::Encoding;

/// A decoded file, or other text that is read like one.
#[derive(Debug)]
pub(super) struct Source {
    /// What messages call it.
    pub(super) name: String,
    /// Where the paths in it start from.
    pub(super) folder: PathBuf,
    /// Whether it is a `--set`.
    pub(super) is_assignment: bool,
    text: String,
    first_line: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(super) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, text) = (name.into(), text.into());
        Self {
            name,
            folder: PathBuf::new(),
            is_assignment: false,
            text,
            first_line: 1,
            line_starts: OnceLock::new(),
        }
    }

    pub(super) fn assignment(text: &str) -> Self {
        Self { is_assignment: true, ..Self::new("--set", text) }
    }

    pub(super) fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    pub(super) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    pub(super) fn starting_at_line(self, first_line: usize) -> Self {
        Self { first_line, ..self }
    }

    /// The number of the line that holds the byte at `offset`, and where that line starts.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)).collect()
        });
        let index = starts.partition_point(|&start| start <= offset) - 1;
        (self.first_line + index, starts[index])
    }

    fn place(&self, range: Range<usize>) -> Place {
        /// The characters shown before a mark, of it, and after it, when a line is too long.
        const SHOWN: usize = 60;

        let boundary = |at: usize| (0..=at.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at));
        let start = boundary(range.start.min(self.text.trim_end().len())).unwrap_or_default();
        let (line, line_start) = self.line_at(start);
        let rest = self.text[start..].lines().next().unwrap_or_default();
        let end = boundary(range.end.clamp(start, start + rest.len())).unwrap_or(start);
        let (before, marked, after) =
            (&self.text[line_start..start], &self.text[start..end], &rest[end - start..]);

        let column = before.chars().count() + 1;
        let shown = if column + rest.len() > 3 * SHOWN { SHOWN } else { usize::MAX };
        let head = |text: &str| match text.char_indices().nth(shown) {
            Some((cut, _)) => format!("{}...", &text[..cut]),
            None => text.to_owned(),
        };
        let before = match before.char_indices().nth_back(shown) {
            Some((cut, _)) => format!("...{}", &before[cut..]),
            None => before.to_owned(),
        };
        let [before, marked, after] = [before, head(marked), head(after)].map(|part| printable(&part));
        let excerpt = format!("{before}{marked}{after}");
        Place {
            file: printable(&self.name),
            line,
            column,
            excerpt,
            marked: before.len()..before.len() + marked.len(),
        }
    }
}

/// Users' text with nothing in it that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

/// A stretch of one of a [`Report`]'s sources. The default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    /// Counted from 1.
    source: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The part of it that `range` counts from its start.
    pub(super) fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start as u32, end: self.start + range.end as u32, ..self }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A source, as a [`Report`] knows it.
#[derive(Clone, Debug)]
pub(super) struct Opened {
    source: Arc<Source>,
    pub(super) span: Span,
}

impl Opened {
    pub(super) fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }
}

/// A problem, before its line is looked up.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fault {
    span: Span,
    message: String,
    help: Option<String>,
}

impl Fault {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Collects the faults of everything that is read for one result.
#[derive(Debug, Default)]
pub(super) struct Report {
    sources: Vec<Arc<Source>>,
    pub(super) files: Vec<PathBuf>,
    /// That of the files that are not UTF-8 or UTF-16, if the user named it.
    pub(super) encoding: Option<Encoding>,
    errors: Vec<Fault>,
    warnings: Vec<Fault>,
}

impl Report {
    pub(super) fn add(&mut self, source: Source) -> Opened {
        let span = Span { source: self.sources.len() as u32 + 1, start: 0, end: source.text.len() as u32 };
        let source = Arc::new(source);
        self.sources.push(Arc::clone(&source));
        Opened { source, span }
    }

    /// A report with no faults, in which the spans of this one mean the same.
    pub(super) fn with_same_texts(&self) -> Self {
        Self { sources: self.sources.clone(), ..Self::default() }
    }

    /// The text at `span`, unless that is nowhere.
    pub(super) fn at(&self, span: Span) -> Option<Opened> {
        let source = self.sources.get((span.source as usize).checked_sub(1)?)?;
        Some(Opened { source: Arc::clone(source), span })
    }

    pub(super) fn line(&self, span: Span) -> usize {
        self.at(span).map_or(0, |opened| opened.source.line_at(span.range().start).0)
    }

    pub(super) fn error(&mut self, fault: Fault) {
        note(&mut self.errors, fault);
    }

    /// Notes an error, for a reader that has no value to give because of it.
    pub(super) fn fail<T>(&mut self, fault: Fault) -> Option<T> {
        self.error(fault);
        None
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        note(&mut self.warnings, fault);
    }

    /// Notes that `word` is no known `what`, and suggests one that is.
    pub(super) fn unknown<'c>(
        &mut self,
        span: Span,
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = &'c str> + Clone,
    ) {
        if !self.is_full() {
            self.error(Fault::new(span, format!("unknown {what} `{word}`")).help(suggestion(word, known)));
        }
    }

    /// Whether more errors would go unseen.
    pub(super) fn is_full(&self) -> bool {
        self.errors.len() >= MAX_PROBLEMS
    }

    /// What was read and the warnings about it, unless there was an error.
    pub(super) fn finish<T>(&mut self, read: Option<T>) -> Result<(T, Vec<Problem>), SourceError> {
        let (errors, warnings) = (std::mem::take(&mut self.errors), std::mem::take(&mut self.warnings));
        match read {
            Some(read) if errors.is_empty() => Ok((read, self.placed(warnings))),
            _ => Err(SourceError { problems: self.placed(errors), files: self.files.clone() }),
        }
    }

    /// Lets go of the sources, once no span into them is left.
    pub(super) fn forget_sources(&mut self) {
        self.sources.clear();
    }

    fn placed(&self, mut faults: Vec<Fault>) -> Vec<Problem> {
        faults.sort_by_key(|fault| fault.span);
        let problem = |Fault { span, message, help }| Problem {
            message: abridged(&message),
            help: help.as_deref().map(abridged),
            place: self.at(span).map(|opened| Box::new(opened.source.place(span.range()))),
        };
        faults.into_iter().map(problem).collect()
    }
}

fn note(faults: &mut Vec<Fault>, fault: Fault) {
    // A subtree's fault is found again in each tree that uses it.
    if faults.len() < MAX_PROBLEMS && !faults.contains(&fault) {
        faults.push(fault);
    }
}

/// A message without the middle of a huge value that it quotes.
fn abridged(message: &str) -> String {
    const KEPT: usize = 300;

    match (message.char_indices().nth(KEPT), message.char_indices().nth_back(KEPT)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            printable(&format!("{}...{}", &message[..head], &message[tail..]))
        }
        _ => printable(message),
    }
}
