//! One XML file's trees, as they are written.

use std::sync::Arc;

use aggro_core::Name;
use aggro_core::tree::{Category, NodeModel, NodeSpec, Tree};
use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::model::{Declaration, DeclaredPort, Owner};
use crate::source::file::{BACKSLASH, escape_letter};
use crate::source::limits::{MAX_ATTRIBUTES, MAX_NODES_IN_ALL, MAX_TEXT_BYTES};
use crate::source::report::{Fault, Opened, Report, Span};
use crate::source::spelling::same_spelling;

/// What editors note for themselves, and what asks for the shared blackboard that every subtree has.
const IGNORED_ATTRIBUTES: [&str; 6] =
    ["_description", "_uid", "_fullpath", "_fullPath", "_autoremap", "__shared_blackboard"];

#[derive(Debug, Default)]
pub(super) struct WrittenFile {
    pub(super) trees: Vec<WrittenTree>,
    /// What its `<TreeNodesModel>` says that each tag is.
    pub(super) declared: FxHashMap<Name, Arc<Declaration>>,
    pub(super) includes: Vec<(String, Span)>,
    pub(super) main: Option<(Name, Span)>,
}

#[derive(Clone, Debug)]
pub(super) struct WrittenTree {
    /// It is empty until the library names a tree that has no `ID`.
    pub(super) name: Name,
    pub(super) span: Span,
    /// Parents first.
    pub(super) nodes: Vec<WrittenNode>,
}

#[derive(Clone, Debug)]
pub(super) struct WrittenNode {
    pub(super) spec: NodeSpec,
    pub(super) span: Span,
    /// One for each of the spec's ports, if it is in a file.
    port_spans: Vec<Span>,
    /// What its own file's model says of its tag.
    pub(super) declaration: Option<Arc<Declaration>>,
    /// What the form `<Action ID="…"/>` says that it is.
    pub(super) long_form: Option<Category>,
    /// Whether no declaration can change whose node it is.
    pub(super) is_settled: bool,
}

impl WrittenNode {
    fn new(spec: NodeSpec, span: Span) -> Self {
        Self { spec, span, port_spans: Vec::new(), declaration: None, long_form: None, is_settled: false }
    }

    pub(super) fn span_of(&self, port: &str) -> Span {
        let index = self.spec.ports.iter().position(|(name, _)| name == port);
        index.and_then(|index| self.port_spans.get(index)).copied().unwrap_or(self.span)
    }
}

impl From<&Tree> for WrittenTree {
    fn from(tree: &Tree) -> Self {
        let span = Span::default();
        let settled =
            |spec: &NodeSpec| WrittenNode { is_settled: true, ..WrittenNode::new(spec.clone(), span) };
        let nodes = tree.nodes().iter().map(|node| settled(node.spec()));
        Self { name: tree.name().clone(), span, nodes: nodes.collect() }
    }
}

pub(super) fn parse(file: &Opened, report: &mut Report) -> Option<WrittenFile> {
    // XML allows nothing before its declaration, but a blank line there harms nobody.
    let text = file.text().trim_start();
    let span = file.span.part(file.text().len() - text.len()..file.text().len());
    if !text.starts_with('<') {
        let what = if text.is_empty() { "the file is empty" } else { "this is not XML" };
        return report
            .fail(Fault::new(span, what).help("`aggro tree guard --xml` prints a tree to start from"));
    }
    // The parser compares each attribute of an element with every other.
    let is_crowded = |tag: &str| tag.matches(['"', '\'']).nth(2 * MAX_ATTRIBUTES).is_some();
    let mut starts = text.match_indices('<').map(|(at, _)| at).zip(text.split('<').skip(1));
    if let Some((at, _)) = starts.find(|(_, tag)| is_crowded(tag)) {
        let message = format!("this element passes the limit of {MAX_ATTRIBUTES} attributes");
        return report.fail(Fault::new(span.part(at..at + 1), message));
    }
    // Comments and the space between tags count as nodes too.
    let options = ParsingOptions { nodes_limit: 4 * MAX_NODES_IN_ALL as u32, ..ParsingOptions::default() };
    match Document::parse_with_options(text, options) {
        Ok(document) => Parser { span, report, file: WrittenFile::default() }.root(document.root_element()),
        Err(error) => report.fail(syntax_error(text, span, &error)),
    }
}

fn syntax_error(text: &str, span: Span, error: &roxmltree::Error) -> Fault {
    let position = error.pos();
    let line_start: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(position.col as usize - 1).map_or(0, |(at, _)| at);
    let (at, message) = match error {
        roxmltree::Error::NodesLimitReached => {
            (0, format!("it has more than the limit of {MAX_NODES_IN_ALL} nodes"))
        }
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            (text.len(), error.to_string())
        }
        _ => (line_start + column, error.to_string().replace(&format!(" at {position}"), "")),
    };
    let fault = Fault::new(span.part(at..at + 1), format!("cannot read this XML: {message}"));
    match error {
        roxmltree::Error::NonXmlChar(c, _) if escape_letter(*c).is_some() => fault.help(BACKSLASH),
        _ => fault,
    }
}

/// Whether XML allows it as a tag, or as the name of an attribute.
pub(super) fn is_xml_name(name: &str) -> bool {
    let is_letter = |c: char| c == '_' || (c.is_alphabetic() && !('\u{80}'..'\u{c0}').contains(&c));
    name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || matches!(c, '0'..='9' | '-' | '.'))
}

fn is_port_name(name: &str) -> bool {
    is_xml_name(name) && !name.starts_with('_') && !["name", "ID"].contains(&name)
}

fn too_long(attribute: &str, span: Span) -> Fault {
    Fault::new(span, format!("`{attribute}` is longer than the limit of {MAX_TEXT_BYTES} bytes"))
}

struct Parser<'r> {
    span: Span,
    report: &'r mut Report,
    file: WrittenFile,
}

impl Parser<'_> {
    fn root(mut self, root: Node<'_, '_>) -> Option<WrittenFile> {
        if root.tag_name().name() != "root" {
            let fault = Fault::new(self.tag_span(root), "a tree's file starts with <root>");
            return self
                .report
                .fail(fault.help(r#"write <root BTCPP_format="4"><BehaviorTree ID="name"> around it"#));
        }
        if let Some(format) =
            root.attribute_node("BTCPP_format").filter(|format| format.value().trim() != "4")
        {
            let fault =
                Fault::new(self.span.part(format.range()), "only format 4 of BehaviorTree.CPP can be read");
            return self.report.fail(fault.help("open the file in Groot2, and save it again"));
        }
        let main = root.attribute_node("main_tree_to_execute").filter(|main| !main.value().is_empty());
        self.file.main = main.map(|main| (main.value().into(), self.span.part(main.range())));
        for element in root.children().filter(Node::is_element) {
            match element.tag_name().name() {
                "BehaviorTree" => self.tree(element),
                "TreeNodesModel" => self.model(element),
                "include" => self.include(element),
                tag => {
                    let known = ["BehaviorTree", "TreeNodesModel", "include"];
                    self.report.unknown(self.tag_span(element), "element", tag, known);
                }
            }
        }
        for node in self.file.trees.iter_mut().flat_map(|tree| &mut tree.nodes) {
            node.declaration = self.file.declared.get(&node.spec.tag).cloned();
        }
        Some(self.file)
    }

    fn include(&mut self, element: Node<'_, '_>) {
        let Some(path) = self.required(element, "path") else { return };
        // XML within a scenario's double quotes can have `\n` of a path turned into a line break. The
        // parser makes a space of that, which would hide the cause.
        let written =
            element.attribute_node("path").map(|it| &element.document().input_text()[it.range_value()]);
        let path = written.filter(|written| written.contains(char::is_control)).unwrap_or(path);
        self.file.includes.push((path.to_owned(), self.span.part(element.range())));
    }

    fn model(&mut self, model: Node<'_, '_>) {
        for element in model.children().filter(Node::is_element) {
            let category =
                Category::from_word(element.tag_name().name()).filter(|&it| it != Category::SubTree);
            let Some((category, tag)) = category.and_then(|it| Some((it, self.required(element, "ID")?)))
            else {
                continue;
            };
            let ports = element.children().filter(|port| port.tag_name().name().ends_with("_port"));
            let declaration = Declaration {
                category,
                ports: ports.take(MAX_ATTRIBUTES).filter_map(|port| self.port(port)).collect(),
                owner: match element.attribute("owner") {
                    Some("aggro") => Some(Owner::Aggro),
                    Some("game") => Some(Owner::Game),
                    _ => None,
                },
                is_editable: element.attribute("editable") == Some("true"),
                span: self.span.part(element.range()),
            };
            self.file.declared.insert(tag.into(), Arc::new(declaration));
        }
    }

    fn port(&mut self, port: Node<'_, '_>) -> Option<DeclaredPort> {
        let name = port.attribute("name").filter(|name| is_port_name(name))?;
        let is_input = port.tag_name().name() != "output_port";
        let default = port.attribute("default").filter(|default| is_input && !default.is_empty());
        if default.is_some_and(|default| default.len() > MAX_TEXT_BYTES) {
            return self.report.fail(too_long("default", self.tag_span(port)));
        }
        let help = port.text().unwrap_or_default().trim().to_owned();
        Some(DeclaredPort { name: name.into(), default: default.map(Name::from), help })
    }

    fn tree(&mut self, element: Node<'_, '_>) {
        let has_id = element.attributes().any(|attribute| same_spelling(attribute.name(), "ID"));
        let Some(name) = (if has_id { self.required(element, "ID") } else { Some("") }) else { return };
        let mut tree = WrittenTree { name: name.into(), span: self.tag_span(element), nodes: Vec::new() };
        self.children(element, 0, &mut tree.nodes);
        self.file.trees.push(tree);
    }

    fn children(&mut self, parent: Node<'_, '_>, depth: u16, nodes: &mut Vec<WrittenNode>) {
        for child in parent.children() {
            if child.is_element() {
                nodes.push(self.node(child, depth));
                // One level past the limit is enough for the tree to be refused.
                if depth <= Tree::MAX_DEPTH {
                    self.children(child, depth + 1, nodes);
                }
            } else if let Some(text) = child.text().filter(|text| child.is_text() && !text.trim().is_empty())
            {
                let start = child.range().start + text.len() - text.trim_start().len();
                let fault =
                    Fault::new(self.span.part(start..child.range().end), "a tree holds nodes, not text");
                self.report.error(fault.help("a comment goes between <!-- and -->"));
            }
        }
    }

    fn node(&mut self, element: Node<'_, '_>, depth: u16) -> WrittenNode {
        let written = element.tag_name().name();
        let long_form = Category::from_word(written).filter(|&category| category != Category::SubTree);
        let id = element.attribute("ID").filter(|id| long_form.is_some() && !id.is_empty());
        let tag = id.unwrap_or(written);
        let mut node = WrittenNode::new(NodeSpec::new(tag, depth), self.tag_span(element));
        node.long_form = id.and(long_form);
        let model = NodeModel::find(tag);
        for attribute in element.attributes() {
            let (name, value, span) =
                (attribute.name(), attribute.value(), self.span.part(attribute.range()));
            let has_default = || model.and_then(|model| model.port(name)?.default).is_some();
            match name {
                _ if IGNORED_ATTRIBUTES.contains(&name) || (long_form.is_some() && name == "ID") => {}
                "_owner" if value == "aggro" => node.is_settled = true,
                // Groot2 saves a field that was left blank as an empty attribute.
                _ if value.is_empty()
                    && name != "value"
                    && (name == "name" || name.starts_with('_') || has_default()) => {}
                _ if value.len() > MAX_TEXT_BYTES => self.report.error(too_long(name, span)),
                "name" => node.spec.name = Some(value.into()),
                _ if name.starts_with('_') => {
                    let fault =
                        Fault::new(span, format!("unsupported attribute `{name}`: aggro runs no scripts"));
                    self.report.error(fault.help("say it with nodes, such as KeyEquals and SetKey"));
                }
                _ => {
                    node.spec.ports.push((name.into(), value.into()));
                    node.port_spans.push(span);
                }
            }
        }
        node
    }

    fn required<'x>(&mut self, element: Node<'x, '_>, attribute: &str) -> Option<&'x str> {
        let span = self.tag_span(element);
        match element.attribute(attribute).unwrap_or_default() {
            "" => {
                let tag = element.tag_name().name();
                let fault = Fault::new(span, format!("<{tag}> needs the attribute `{attribute}`"));
                let mut written = element.attributes().map(|written| written.name());
                self.report.fail(match written.find(|&it| it != attribute && same_spelling(it, attribute)) {
                    Some(written) => fault.help(format!("XML minds letter case, so rename `{written}`")),
                    None => fault,
                })
            }
            value if value.len() > MAX_TEXT_BYTES => self.report.fail(too_long(attribute, span)),
            value => Some(value),
        }
    }

    fn tag_span(&self, element: Node<'_, '_>) -> Span {
        let start = element.range().start + 1;
        self.span.part(start..start + element.tag_name().name().len())
    }
}
