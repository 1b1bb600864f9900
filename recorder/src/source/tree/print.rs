//! Trees, and the model of our nodes, as XML.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aggro_core::Name;
use aggro_core::tree::{CATALOG, Category, NodeId, NodeModel, NodeSpec, Tree};

use super::expand::subtree_id;
use super::xml::is_xml_name;

/// A file that holds `tree`, its subtrees and a model of its nodes, as BehaviorTree.CPP loads it.
pub fn portable_xml(tree: &Tree) -> String {
    Printer::new(tree, None).file()
}

/// A file from which aggro reads exactly `tree` again. A subtree that is among `others` is called, and
/// any other is written out in place.
pub fn tree_to_xml(tree: &Tree, others: &[Arc<Tree>]) -> String {
    Printer::new(tree, Some(others)).file()
}

struct Printer<'t> {
    tree: &'t Tree,
    /// With none, the file is for BehaviorTree.CPP too.
    others: Option<&'t [Arc<Tree>]>,
    /// The ID and the root of each `<BehaviorTree>` of the file.
    parts: Vec<(Name, NodeId)>,
    /// The category and the attributes of each leaf of the game's.
    declared: BTreeMap<&'t Name, (Category, BTreeSet<&'t Name>)>,
    lines: Vec<String>,
}

impl<'t> Printer<'t> {
    fn new(tree: &'t Tree, others: Option<&'t [Arc<Tree>]>) -> Self {
        let mut declared = BTreeMap::new();
        for spec in tree.nodes().iter().map(aggro_core::tree::Node::spec) {
            if let Some(category) = spec.declared.filter(|_| spec.model().is_none()) {
                let (_, ports) = declared.entry(&spec.tag).or_insert((category, BTreeSet::new()));
                ports.extend(spec.ports.iter().map(|(port, _)| port));
            }
        }
        Self { tree, others, parts: vec![(tree.name().clone(), NodeId::ROOT)], declared, lines: Vec::new() }
    }

    fn file(mut self) -> String {
        let main = attribute("main_tree_to_execute", self.tree.name());
        self.lines.push(format!(r#"<root BTCPP_format="4"{main}>"#));
        let mut printed = 0;
        while let Some((name, root)) = self.parts.get(printed).cloned() {
            self.lines.push(format!("  <BehaviorTree{}>", attribute("ID", &name)));
            self.node(root, 2);
            self.lines.push("  </BehaviorTree>".to_owned());
            printed += 1;
        }
        let is_used = |model: &&NodeModel| {
            let is_it = |spec: &NodeSpec| spec.tag == model.tag && !self.declared.contains_key(&spec.tag);
            self.others.is_none()
                && model.tag != "Selector"
                && self.tree.nodes().iter().any(|node| is_it(node.spec()))
        };
        let mut model: Vec<_> = ours().filter(is_used).flat_map(our_model).collect();
        for (tag, (category, ports)) in &self.declared {
            let owner =
                if NodeModel::find(tag).is_some() { attribute("owner", "game") } else { String::new() };
            let ports = ports.iter().map(|port| format!("<input_port{}/>", attribute("name", port)));
            model.extend(model_entry(*category, &(attribute("ID", tag) + &owner), ports.collect()));
        }
        if !model.is_empty() {
            self.lines.push(format!("  <TreeNodesModel>\n{}\n  </TreeNodesModel>", model.join("\n")));
        }
        self.lines.join("\n") + "\n</root>\n"
    }

    fn node(&mut self, id: NodeId, level: usize) {
        let (spec, indent) = (self.tree.node(id).spec(), "  ".repeat(level));
        let child = self.tree.children(id).next();
        let (tag, mut attributes) = self.opening(spec);
        let is_call = match (subtree_id(spec).zip(child), self.others) {
            (Some((name, root)), None) => {
                // Here a subtree shares the blackboard. There it must ask to.
                attributes += &(attribute("ID", &self.part(name, root)) + &attribute("_autoremap", "true"));
                return self.lines.push(format!("{indent}<{tag}{attributes}/>"));
            }
            (Some((name, root)), Some(others)) => others
                .iter()
                .any(|other| other.name() == name && specs(self.tree, root).eq(specs(other, NodeId::ROOT))),
            (None, _) => false,
        };
        attributes.extend(spec.ports.iter().map(|(port, text)| attribute(port, text)));
        if child.is_none() || is_call {
            self.lines.push(format!("{indent}<{tag}{attributes}/>"));
        } else {
            self.lines.push(format!("{indent}<{tag}{attributes}>"));
            self.tree.children(id).for_each(|child| self.node(child, level + 1));
            self.lines.push(format!("{indent}</{tag}>"));
        }
    }

    /// A node's tag, and the attributes that say which node it is.
    fn opening(&self, spec: &'t NodeSpec) -> (&'t str, String) {
        let name = spec.name.as_ref().map(|name| attribute("name", name));
        let is_shadowed = spec.model().is_some() && self.declared.contains_key(&spec.tag);
        // BehaviorTree.CPP refuses the long form under a reactive node, so that is only for a tag that XML forbids.
        let needs_long_form = !is_xml_name(&spec.tag) || Category::from_word(&spec.tag).is_some();
        match spec.declared {
            _ if is_shadowed => (&spec.tag, name.unwrap_or_default() + &attribute("_owner", "aggro")),
            Some(category) if needs_long_form => {
                (category.as_str(), attribute("ID", &spec.tag) + &name.unwrap_or_default())
            }
            None if spec.tag == "Selector" && self.others.is_none() => {
                ("ReactiveFallback", name.unwrap_or_else(|| attribute("name", "Selector")))
            }
            _ => (&spec.tag, name.unwrap_or_default()),
        }
    }

    /// The ID of the part that holds the nodes from `root`. It has a number if other nodes have taken `name`.
    fn part(&mut self, name: &Name, root: NodeId) -> Name {
        let mut id = name.clone();
        for number in 2.. {
            match self.parts.iter().find(|(taken, _)| *taken == id) {
                Some(&(_, other)) if specs(self.tree, other).eq(specs(self.tree, root)) => return id,
                Some(_) => id = format!("{name}_{number}").into(),
                None => break,
            }
        }
        self.parts.push((id.clone(), root));
        id
    }
}

/// The nodes from `root` down, as those of a tree of their own.
fn specs(tree: &Tree, root: NodeId) -> impl Iterator<Item = NodeSpec> {
    tree.subtree(root).map(move |id| {
        let mut spec = tree.node(id).spec().clone();
        spec.depth -= tree.node(root).spec().depth;
        spec
    })
}

/// The file from which Groot2 learns aggro's own nodes.
pub fn editor_model() -> String {
    let entries: Vec<_> = ours().flat_map(our_model).collect();
    let lines = [
        r#"<?xml version="1.0" encoding="UTF-8"?>"#,
        "<!-- The nodes that aggro adds to BehaviorTree.CPP's. Import this file as models in Groot2. -->",
        r#"<root BTCPP_format="4">"#,
        "  <TreeNodesModel>",
        &entries.join("\n"),
        "  </TreeNodesModel>\n</root>\n",
    ];
    lines.join("\n")
}

fn ours() -> impl Iterator<Item = &'static NodeModel> {
    CATALOG.iter().filter(|model| !model.standard)
}

fn our_model(model: &NodeModel) -> Vec<String> {
    let ports = model.ports.iter().map(|port| {
        let default = port.default.map(|default| attribute("default", default)).unwrap_or_default();
        format!("<input_port{}{default}>{}</input_port>", attribute("name", port.name), port.help)
    });
    let attributes = attribute("ID", model.tag) + &attribute("owner", "aggro");
    [vec![format!("    <!-- {} -->", model.help)], model_entry(model.category, &attributes, ports.collect())]
        .concat()
}

fn model_entry(category: Category, attributes: &str, ports: Vec<String>) -> Vec<String> {
    if ports.is_empty() {
        return vec![format!("    <{category}{attributes}/>")];
    }
    let ports = ports.into_iter().map(|port| format!("      {port}"));
    [format!("    <{category}{attributes}>")]
        .into_iter()
        .chain(ports)
        .chain([format!("    </{category}>")])
        .collect()
}

/// An attribute, after a space. It holds no `'`, so it is safe in a TOML literal string too.
fn attribute(name: &str, value: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", c as u32),
        c if c.is_control() => format!("&#{};", c as u32),
        c => c.to_string(),
    };
    format!(" {name}=\"{}\"", value.chars().map(escaped).collect::<String>())
}
