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

use aggro_core::Name;
use aggro_core::tree::Tree;

pub(super) use self::library::Library;
use self::lint::check_whom;
pub(super) use self::mentions::{Mention, WHOM_WORDS, actors_named_by};
pub use self::print::{editor_model, portable_xml, tree_to_xml};
pub use self::reuse::Reuse;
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
        for (mention, span) in built.iter().flat_map(|built| &built.mentions) {
            if let Mention::Actor(name) = mention {
                check_whom(name, *span, std::iter::empty(), &mut report);
            }
        }
        let trees = built.into_iter().filter_map(|built| built.tree).collect();
        let (trees, warnings) = report.finish(Some(trees))?;
        Ok(Self { trees, main, warnings })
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
