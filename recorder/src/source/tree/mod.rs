//! Behaviour trees in the XML of BehaviorTree.CPP 4, as its editor Groot2 saves them.
//!
//! `xml` reads the nodes as they are written, `library` gathers them across files, `model` tells a game's
//! leaves from ours, `expand` puts subtrees in and has the core compile the result, `lint` warns of what is
//! doubtful, and `print` writes XML again.

mod expand;
mod library;
mod lint;
mod mentions;
mod model;
mod print;
mod reuse;
mod xml;

use std::path::Path;
use std::sync::Arc;

use aggro_core::tree::Tree;
use aggro_core::{Name, Setup};

pub(super) use self::library::Library;
pub(super) use self::lint::check_in_game;
pub(super) use self::mentions::{Mention, WHOM_WORDS, named_by_trees};
pub use self::print::{editor_model, portable_xml, tree_to_xml};
pub use self::reuse::Reuse;
use super::read::Keys;
use super::report::{Report, Source, Span};
use super::{Encoding, Problem, SourceError};

/// The trees of one XML file and of the files that it includes, with subtrees expanded.
///
/// ```
/// use aggro_recorder::source::TreeFile;
///
/// let file = TreeFile::parse(
///     r#"<root BTCPP_format="4">
///          <BehaviorTree ID="turret"><ReactiveSequence><InRange/><Attack/></ReactiveSequence></BehaviorTree>
///        </root>"#,
/// )?;
/// assert_eq!(file.trees()[0].nodes().len(), 3);
/// # Ok::<(), aggro_recorder::source::SourceError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeFile {
    trees: Vec<Arc<Tree>>,
    main: Option<Name>,
    warnings: Vec<Problem>,
    /// The names in its trees, and the texts that their places refer to.
    mentions: Vec<(Mention, Span)>,
    texts: Arc<Report>,
}

impl TreeFile {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        Self::load_in(path.as_ref(), None)
    }

    /// Reads a file, which is in `encoding` unless it is UTF-8 or UTF-16.
    #[doc(hidden)]
    pub fn load_in(path: &Path, encoding: Option<Encoding>) -> Result<Self, SourceError> {
        let (mut library, mut report) = (Library::default(), Report::default());
        report.encoding = encoding;
        let main = library.add_file(path, Span::default(), &mut report);
        Self::build(&mut library, main, report)
    }

    /// Reads a file's text.
    pub fn parse(xml: &str) -> Result<Self, SourceError> {
        let (mut library, mut report) = (Library::default(), Report::default());
        let file = report.decode(Source::new("tree", ""), xml.as_bytes());
        let main = file.and_then(|file| library.add_xml(&file, &mut report));
        Self::build(&mut library, main, report)
    }

    fn build(library: &mut Library, main: Option<Name>, mut report: Report) -> Result<Self, SourceError> {
        let built = library.build_own(&mut report);
        let mentions: Vec<_> = built.iter().flat_map(|built| built.mentions.iter().cloned()).collect();
        let mut keys = Keys::default();
        for (mention, span) in &mentions {
            check_in_game(mention, *span, None, &mut report);
            keys.note(mention, *span);
        }
        keys.check(&mut report);
        let trees = built.into_iter().filter_map(|built| built.tree).collect();
        let (trees, warnings) = report.finish(Some(trees))?;
        Ok(Self { trees, main, warnings, mentions, texts: Arc::new(report) })
    }

    /// Its [`warnings`](Self::warnings), and those about names that a game with this setup does not have.
    pub(crate) fn warnings_in(&self, setup: &Setup) -> Vec<Problem> {
        let mut report = self.texts.with_same_texts();
        self.mentions
            .iter()
            .for_each(|(mention, span)| check_in_game(mention, *span, Some(setup), &mut report));
        let more = report.finish(Some(())).map(|((), more)| more).unwrap_or_default();
        self.warnings
            .iter()
            .cloned()
            .chain(more.into_iter().filter(|it| !self.warnings.contains(it)))
            .collect()
    }

    /// Every tree, in the order written. A file that holds only a model has none.
    pub fn trees(&self) -> &[Arc<Tree>] {
        &self.trees
    }

    /// The tree that `main_tree_to_execute` names, or else the first that is no other's subtree.
    pub fn main(&self) -> Option<&Arc<Tree>> {
        self.trees.iter().find(|tree| Some(tree.name()) == self.main.as_ref()).or(self.trees.first())
    }

    /// What is probably a mistake, but does not stop a tree from running.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
