//! All the trees that a scenario can name, from any number of files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aggro_core::Name;
use aggro_core::tree::{NodeModel, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expand::subtree_id;
use super::mentions::{Mention, mentions};
use super::model::Declaration;
use super::xml::{self, WrittenTree};
use crate::source::builtin;
use crate::source::limits::{MAX_INCLUDE_DEPTH, MAX_NODES_IN_ALL, MAX_TREES};
use crate::source::report::{Fault, Opened, Report, Source, Span};

/// Trees as they are written. A file's own tree comes before an inherited or built-in one of its name.
#[derive(Debug, Default)]
pub(in crate::source) struct Library {
    pub(super) own: Vec<WrittenTree>,
    pub(super) inherited: Vec<Arc<Tree>>,
    pub(super) declared: FxHashMap<Name, Arc<Declaration>>,
    /// The files that have been read, and the main tree of each.
    files: FxHashMap<PathBuf, Option<Name>>,
    /// While the file of a `--set` is read: its trees replace those of their names in `trees`.
    is_replacing: bool,
    /// How many of `own`, from the first, are from `trees`.
    listed: usize,
    include_depth: usize,
    has_gaps: bool,
    is_closed: bool,
}

/// A tree with its subtrees expanded.
pub(in crate::source) struct Built {
    pub(in crate::source) name: Name,
    /// None if it has a fault.
    pub(in crate::source) tree: Option<Arc<Tree>>,
    pub(in crate::source) mentions: Vec<(Mention, Span)>,
}

impl Library {
    /// A library that takes no files.
    pub(in crate::source) fn closed() -> Self {
        Self { is_closed: true, ..Self::default() }
    }

    /// Keeps the trees of an existing setup, in their places.
    pub(in crate::source) fn inherit(&mut self, trees: &[Arc<Tree>]) {
        self.inherited = trees.to_vec();
    }

    /// Whether a file defines this tree.
    pub(in crate::source) fn defines(&self, name: &str) -> bool {
        self.own(name).is_some()
    }

    /// Whether everything that was asked for could be read.
    pub(in crate::source) fn is_whole(&self) -> bool {
        !self.has_gaps
    }

    pub(super) fn own(&self, name: &str) -> Option<&WrittenTree> {
        self.own.iter().find(|tree| tree.name == name)
    }

    /// Adds the entry of `trees` that is written at `span`: a path, or XML.
    pub(in crate::source) fn add(&mut self, text: &str, span: Span, report: &mut Report) {
        self.add_listed(text, span, report);
        self.listed = self.own.len();
    }

    fn add_listed(&mut self, text: &str, span: Span, report: &mut Report) {
        let Some(holder) = report.at(span).filter(|_| text.trim_start().starts_with('<')) else {
            self.add_file(&report.path_at(text, span), span, report);
            return;
        };
        // XML that needed no escapes is read in place, so that its lines are the scenario's.
        let in_place = holder.text().find(text).and_then(|at| report.at(span.part(at..at + text.len())));
        let xml = in_place.unwrap_or_else(|| {
            let name = format!("the tree on line {} of {}", report.line(span), holder.source().name);
            report.add(Source::new(name, text).in_folder(&holder.source().folder))
        });
        self.add_xml(&xml, report);
    }

    /// Adds the file whose path is written at `span`, and gives its main tree.
    pub(in crate::source) fn add_main_of(
        &mut self,
        path: &str,
        span: Span,
        report: &mut Report,
    ) -> Option<Name> {
        if self.is_closed {
            let fault = Fault::new(span, "a fight that has begun takes no new tree");
            return report
                .fail(fault.help("list the file in the scenario's `trees`, and name the tree here"));
        }
        self.is_replacing = report.at(span).is_some_and(|holder| holder.source().is_assignment);
        let main = self.add_file(&report.path_at(path, span), span, report);
        self.is_replacing = false;
        if main.is_none() && self.is_whole() {
            report.error(Fault::new(span, format!("{path} holds no <BehaviorTree>")));
        }
        main
    }

    pub(super) fn add_file(&mut self, path: &Path, named_at: Span, report: &mut Report) -> Option<Name> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(main) = self.files.get(&identity) {
            return main.clone();
        }
        if self.files.len() == MAX_TREES || self.include_depth > MAX_INCLUDE_DEPTH {
            self.has_gaps = true;
            let limits = format!("the limit is {MAX_TREES} files, included {MAX_INCLUDE_DEPTH} deep");
            return report.fail(Fault::new(named_at, format!("too many tree files: {limits}")));
        }
        self.files.insert(identity.clone(), None);
        let file = report.open(path, named_at);
        self.has_gaps |= file.is_none();
        let main = self.add_xml(&file?, report);
        self.files.insert(identity, main.clone());
        main
    }

    /// Adds a file's trees, and gives the main one.
    pub(super) fn add_xml(&mut self, xml: &Opened, report: &mut Report) -> Option<Name> {
        let file = xml::parse(xml, report);
        self.has_gaps |= file.is_none();
        let file = file?;
        if self.is_replacing {
            let is_replaced = |old: &mut WrittenTree| file.trees.iter().any(|new| new.name == old.name);
            self.listed -= self.own.extract_if(..self.listed, is_replaced).count();
        }
        let first = self.own.len();
        let is_games = |(tag, declaration): &(Name, Arc<Declaration>)| {
            NodeModel::find(tag).is_none_or(|model| !declaration.is_copy_of(model))
        };
        self.declared.extend(file.declared.into_iter().filter(is_games));
        for mut tree in file.trees {
            if tree.name.is_empty() {
                tree.name = self.free_name();
            }
            if self.own.len() == MAX_TREES {
                self.has_gaps = true;
                return report
                    .fail(Fault::new(tree.span, format!("this passes the limit of {MAX_TREES} trees")));
            } else if let Some(other) = self.own(&tree.name) {
                let fault = Fault::new(tree.span, format!("duplicate tree ID `{}`", tree.name));
                let place = report.at(other.span).map_or_else(String::new, |it| {
                    format!(", on line {} of {}", report.line(other.span), it.source().name)
                });
                report.error(fault.help(format!("rename it, or the other{place}")));
            } else {
                self.own.push(tree);
            }
        }
        self.include_depth += 1;
        for (path, span) in &file.includes {
            self.add_file(&report.path_at(path, *span), *span, report);
        }
        self.include_depth -= 1;

        if let Some((main, span)) = file.main {
            if self.defines(&main) {
                return Some(main);
            }
            report.warn(Fault::new(span, format!("the main tree `{main}` is not in this file")));
        }
        let added = self.own.get(first..).unwrap_or_default();
        let called: FxHashSet<_> =
            added.iter().flat_map(|tree| &tree.nodes).filter_map(|node| subtree_id(&node.spec)).collect();
        added.iter().find(|tree| !called.contains(&tree.name)).or(added.first()).map(|tree| tree.name.clone())
    }

    /// The name that BehaviorTree.CPP gives to a tree with no `ID`.
    fn free_name(&self) -> Name {
        let taken =
            self.own.iter().map(|tree| &tree.name).chain(self.inherited.iter().map(|tree| tree.name()));
        let taken: FxHashSet<_> = taken.collect();
        let mut names = (0..).map(|number| Name::from(format!("BehaviorTree_{number}")));
        names.find(|name| !taken.contains(name)).expect("there are more numbers than trees")
    }

    /// The inherited trees, those of the files, and the built-in ones that are `wanted`.
    pub(in crate::source) fn build(
        &mut self,
        wanted: impl Fn(&Name) -> bool,
        report: &mut Report,
    ) -> Vec<Built> {
        let mut own = self.build_own(report);
        let kept = |tree: &Arc<Tree>| {
            let mentions = tree.nodes().iter().flat_map(|node| mentions(node.spec(), |_| Span::default()));
            Built { name: tree.name().clone(), tree: Some(Arc::clone(tree)), mentions: mentions.collect() }
        };
        let mut all = Vec::new();
        for tree in &self.inherited {
            let replacement = own.iter().position(|built| built.name == *tree.name());
            all.push(replacement.map_or_else(|| kept(tree), |index| own.remove(index)));
        }
        all.append(&mut own);
        for tree in builtin::trees().iter().filter(|tree| wanted(tree.name())) {
            if all.iter().all(|built| built.name != *tree.name()) {
                all.push(kept(tree));
            }
        }
        all
    }

    pub(super) fn build_own(&mut self, report: &mut Report) -> Vec<Built> {
        let mut all = Vec::new();
        let mut total = 0;
        for tree in &self.own {
            let (nodes, expanded) = self.expand(tree, report);
            total += nodes.len();
            if total > MAX_NODES_IN_ALL {
                let message =
                    format!("with this one, the trees pass the limit of {MAX_NODES_IN_ALL} nodes in all");
                report.error(Fault::new(tree.span, message));
                break;
            }
            let compiled = expanded
                .map_err(|fault| report.error(fault))
                .ok()
                .and_then(|()| self.compile(tree, &nodes, report));
            let mentions =
                nodes.iter().flat_map(|node| mentions(&node.spec, |port| node.span_of(port))).collect();
            all.push(Built { name: tree.name.clone(), tree: compiled, mentions });
        }
        self.has_gaps |= all.len() < self.own.len() || all.iter().any(|built| built.tree.is_none());
        all
    }
}
