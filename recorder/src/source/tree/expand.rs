//! From a tree as it is written to one that runs: subtrees are put in, and faults given their lines.

use std::sync::Arc;

use aggro_core::Name;
use aggro_core::tree::{CATALOG, Category, NodeSpec, Tree, TreeError};

use super::model::is_unsupported;
use super::xml::{WrittenNode, WrittenTree};
use super::{Library, lint};
use crate::source::builtin;
use crate::source::document::{DECIMAL_COMMA, is_number_with_comma};
use crate::source::report::{Fault, Report};
use crate::source::spelling::{did_you_mean, suggestion};

impl Library {
    /// The nodes of `tree` and its subtrees, as far as any fault let them be found.
    pub(super) fn expand(
        &self,
        tree: &WrittenTree,
        report: &mut Report,
    ) -> (Vec<WrittenNode>, Result<(), Fault>) {
        let mut expansion = Expansion { library: self, report, nodes: Vec::new(), callers: Vec::new() };
        let outcome = expansion.add(tree, 0);
        (expansion.nodes, outcome)
    }

    pub(super) fn compile(
        &self,
        tree: &WrittenTree,
        nodes: &[WrittenNode],
        report: &mut Report,
    ) -> Option<Arc<Tree>> {
        let errors = match Tree::new(&tree.name, nodes.iter().map(|node| node.spec.clone()).collect()) {
            Ok(tree) => {
                lint::check(&tree, nodes, report);
                return Some(Arc::new(tree));
            }
            Err(errors) => errors,
        };
        for error in errors {
            if !report.is_full() {
                report.error(match nodes.get(error.node) {
                    Some(node) => self.explain(node, error),
                    None => Fault::new(tree.span, error.message),
                });
            }
        }
        None
    }

    fn explain(&self, node: &WrittenNode, error: TreeError) -> Fault {
        let tag = &node.spec.tag;
        if is_unsupported(tag) {
            let fault = Fault::new(
                node.span,
                format!("unsupported node `{tag}`: aggro does not run this one of BehaviorTree.CPP"),
            );
            return fault.help(match tag.as_str() {
                "SequenceStar" => "that is its name in version 3; write `SequenceWithMemory`",
                _ => "`aggro tree --nodes` lists the nodes that it runs",
            });
        }
        if Category::from_word(tag).is_some_and(|category| category != Category::SubTree) {
            return Fault::new(node.span, format!("<{tag}> needs the attribute `ID`"));
        }
        let value = error.port.as_ref().and_then(|port| node.spec.port(port));
        let nearest = match (node.spec.model(), &error.port) {
            (Some(model), Some(port)) if model.port(port).is_none() => {
                did_you_mean(port, model.ports.iter().map(|port| port.name).chain(["name"]))
            }
            (None, _) if node.spec.declared.is_none() => {
                let mut declared: Vec<_> = self.declared.keys().map(Name::as_str).collect();
                declared.sort_unstable();
                did_you_mean(tag, CATALOG.iter().map(|model| model.tag).chain(declared))
            }
            _ => None,
        };
        let fault = Fault::new(error.port.map_or(node.span, |port| node.span_of(&port)), error.message);
        match nearest {
            Some(nearest) => fault.help(format!("did you mean `{nearest}`?")),
            None if value.is_some_and(|value| is_number_with_comma(value)) => fault.help(DECIMAL_COMMA),
            None => fault,
        }
    }
}

/// A tree's nodes, as its subtrees are put in. It stops at a limit, however they multiply.
struct Expansion<'l> {
    library: &'l Library,
    report: &'l mut Report,
    nodes: Vec<WrittenNode>,
    callers: Vec<Name>,
}

impl Expansion<'_> {
    fn add(&mut self, tree: &WrittenTree, depth: u16) -> Result<(), Fault> {
        self.callers.push(tree.name.clone());
        for (index, written) in tree.nodes.iter().enumerate() {
            let mut node = written.clone();
            node.spec.depth += depth;
            let declaration =
                written.declaration.as_ref().or_else(|| self.library.declared.get(&node.spec.tag));
            if let Some(doubt) = node.settle_owner(declaration.map(Arc::as_ref)) {
                self.report.warn(doubt);
            }
            let (depth, root) = (node.spec.depth, &self.callers[0]);
            if depth > Tree::MAX_DEPTH {
                let message = format!(
                    "`{root}` is deeper than the limit of {} nodes, subtrees included",
                    Tree::MAX_DEPTH
                );
                return Err(Fault::new(node.span, message));
            }
            if self.nodes.len() == Tree::MAX_NODES {
                let message =
                    format!("`{root}` passes the limit of {} nodes, subtrees included", Tree::MAX_NODES);
                return Err(Fault::new(node.span, message));
            }
            self.nodes.push(node);
            let is_expanded =
                tree.nodes.get(index + 1).is_some_and(|next| next.spec.depth > written.spec.depth);
            if written.spec.tag == "SubTree" && !is_expanded {
                self.call(written, depth + 1)?;
            }
        }
        self.callers.pop();
        Ok(())
    }

    fn call(&mut self, caller: &WrittenNode, depth: u16) -> Result<(), Fault> {
        let span = caller.span_of("ID");
        let id =
            subtree_id(&caller.spec).ok_or_else(|| Fault::new(span, "`SubTree` needs the attribute `ID`"))?;
        if let Some(start) = self.callers.iter().position(|name| name == id) {
            let cycle: Vec<_> = self.callers[start..].iter().chain([id]).map(Name::as_str).collect();
            return Err(Fault::new(span, format!("subtree cycle: {}", cycle.join(" -> ")))
                .help("a tree cannot contain itself"));
        }
        if let Some(tree) = self.library.own(id) {
            return self.add(tree, depth);
        }
        let others = self.library.inherited.iter().chain(builtin::trees());
        if let Some(tree) = others.clone().find(|tree| tree.name() == id) {
            return self.add(&WrittenTree::from(&**tree), depth);
        }
        let known = self
            .library
            .own
            .iter()
            .map(|tree| tree.name.as_str())
            .chain(others.map(|tree| tree.name().as_str()));
        Err(Fault::new(span, format!("unknown subtree `{id}`")).help(suggestion(id, known)))
    }
}

pub(super) fn subtree_id(spec: &NodeSpec) -> Option<&Name> {
    spec.port("ID").filter(|_| spec.tag == "SubTree")
}
