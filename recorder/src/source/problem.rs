//! What is wrong with a file, and how that is shown.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::limits::MAX_PROBLEMS;

/// Why a scenario, a config or a tree cannot be used: every fault that was found in it.
///
/// It displays as a compiler's report, less the first `error: `.
#[derive(Clone, Debug)]
pub struct SourceError {
    pub(super) problems: Vec<Problem>,
    pub(super) files: Vec<PathBuf>,
}

impl SourceError {
    /// The faults, in the order of their lines. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The files that were read, or tried. Saving one of them may mend the fault.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems.iter().enumerate() {
            write!(f, "{}{problem}", if index == 0 { "" } else { "\n\nerror: " })?;
        }
        if self.problems.len() == MAX_PROBLEMS {
            write!(f, "\n\nnote: only the first {MAX_PROBLEMS} errors are shown")?;
        }
        Ok(())
    }
}

impl std::error::Error for SourceError {}

/// One error or warning. It displays as its message, the line that it points at and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(super) message: String,
    pub(super) help: Option<String>,
    pub(super) place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) column: usize,
    /// The line, or as much of a long one as fits a terminal.
    pub(super) excerpt: String,
    pub(super) marked: Range<usize>,
}

impl Problem {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The way out, where the message does not give it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file that it is in, or the flag.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(&self.message));
        if let Some(place) = &self.place {
            let mark = AnnotationKind::Primary.span(place.marked.clone());
            group = group
                .element(Origin::path(&place.file).line(place.line).char_column(place.column))
                .element(Snippet::source(&place.excerpt).line_start(place.line).annotation(mark));
        }
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().term_width(usize::from(u8::MAX)).render(&[group]);
        // The origin is given apart, since an excerpt has other columns. That leaves the snippet an empty one.
        f.write_str(&rendered.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n"))
    }
}
