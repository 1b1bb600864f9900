//! Names that are defined in one place and used in others.

use aggro_core::Name;
use rustc_hash::FxHashMap;

use crate::source::report::{Fault, Report, Span};
use crate::source::spelling::{Difference, look};

/// The names of one kind of thing. All uses of a name share one [`Name`].
#[derive(Debug)]
pub(super) struct Names {
    what: &'static str,
    known: FxHashMap<Box<str>, Known>,
    /// In order, so that a suggestion does not depend on hashing.
    defined: Vec<Name>,
    /// The uses that came before any definition.
    early: Vec<(Name, Span)>,
}

#[derive(Debug)]
struct Known {
    name: Name,
    is_defined: bool,
    is_used: bool,
    /// Whether it is a summons, of which there can be a `Wolf 2` and a `Wolf 3`.
    is_numbered: bool,
}

impl Names {
    pub(super) fn new(what: &'static str) -> Self {
        Self { what, known: FxHashMap::default(), defined: Vec::new(), early: Vec::new() }
    }

    fn known(&mut self, text: &str) -> &mut Known {
        let new = || Known { name: text.into(), is_defined: false, is_used: false, is_numbered: false };
        self.known.entry(text.into()).or_insert_with(new)
    }

    pub(super) fn define(&mut self, text: &str) -> Name {
        let known = self.known(text);
        let (name, was_defined) = (known.name.clone(), std::mem::replace(&mut known.is_defined, true));
        if !was_defined {
            self.defined.push(name.clone());
        }
        name
    }

    /// Lets a defined name also be used with a number after it.
    pub(super) fn allow_numbers(&mut self, text: &str) {
        self.known(text).is_numbered = true;
    }

    pub(super) fn mention(&mut self, text: &str, span: Span) -> Name {
        if let Some(known) = self.known.get(text).filter(|known| known.is_defined && known.is_used) {
            return known.name.clone();
        }
        self.known(text).is_used = true;
        self.require(text, span)
    }

    /// Asks that a name be defined, without using it: what is built in joins a fight only if it is used.
    pub(super) fn require(&mut self, text: &str, span: Span) -> Name {
        let known = self.known(text);
        let (name, is_defined) = (known.name.clone(), known.is_defined);
        if !is_defined {
            self.early.push((name.clone(), span));
        }
        name
    }

    pub(super) fn is_defined(&self, text: &str) -> bool {
        let unnumbered = || text.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        self.known.get(text).is_some_and(|known| known.is_defined)
            || unnumbered().and_then(|(name, _)| self.known.get(name)).is_some_and(|known| known.is_numbered)
    }

    pub(super) fn defined(&self) -> impl Iterator<Item = &str> {
        self.defined.iter().map(Name::as_str)
    }

    pub(super) fn is_used(&self, text: &str) -> bool {
        self.known.get(text).is_some_and(|known| known.is_used)
    }

    /// Reports the uses of names that were never defined. `others` are also worth suggesting.
    pub(super) fn check(&mut self, others: &[&str], report: &mut Report) {
        for (name, span) in std::mem::take(&mut self.early) {
            if !self.is_defined(&name) {
                let (stem, number) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
                let numbered = Some(format!("{stem} {number}")).filter(|spaced| self.is_defined(spaced));
                let known = self
                    .defined
                    .iter()
                    .map(Name::as_str)
                    .chain(others.iter().copied())
                    .chain(numbered.as_deref());
                let what = if self.what == "actor" && name.starts_with('@') { "pick" } else { self.what };
                report.unknown(span, what, &name, known);
            }
        }
    }
}

/// Finds names that a reader would take for one another.
#[derive(Debug, Default)]
pub(super) struct Lookalikes {
    /// The first spelling of each.
    seen: FxHashMap<String, Box<str>>,
}

impl Lookalikes {
    /// The fault of a name that looks like an earlier one.
    pub(super) fn note(&mut self, name: &str, span: Span) -> Option<(Fault, Difference)> {
        let first = self.seen.entry(look(name)).or_insert_with(|| name.into());
        let difference = (**first != *name).then(|| Difference::between(first, name))?;
        Some((
            Fault::new(span, format!("`{first}` and `{name}` differ only in {}", difference.as_str())),
            difference,
        ))
    }
}
