//! Trees, and the model of our nodes, as XML.

use std::collections::BTreeMap;
use std::sync::Arc;

use aggro_core::tree::{CATALOG, NodeId, Tree};

use super::expand::subtree_id;

/// A file that holds `tree`. A subtree that is among `others` is called, and any other is written out in place.
pub fn tree_to_xml(tree: &Tree, others: &[Arc<Tree>]) -> String {
    let mut lines = vec![r#"<root BTCPP_format="4">"#.to_owned()];
    lines.push(format!("  <BehaviorTree{}>", attribute("ID", tree.name())));
    push_node(tree, NodeId::ROOT, others, &mut lines);
    lines.push("  </BehaviorTree>".to_owned());

    let specs = tree.nodes().iter().map(aggro_core::tree::Node::spec);
    let declared: BTreeMap<_, _> = specs.filter_map(|spec| Some((&spec.tag, spec.declared?))).collect();
    if !declared.is_empty() {
        lines.push("  <TreeNodesModel>".to_owned());
        lines.extend(
            declared.iter().map(|(tag, category)| format!("    <{category}{}/>", attribute("ID", tag))),
        );
        lines.push("  </TreeNodesModel>".to_owned());
    }
    lines.push("</root>\n".to_owned());
    lines.join("\n")
}

fn push_node(tree: &Tree, id: NodeId, others: &[Arc<Tree>], lines: &mut Vec<String>) {
    let spec = tree.node(id).spec();
    let indent = "  ".repeat(usize::from(spec.depth) + 2);
    // A tag of the game's may hold what XML allows only in a value.
    let (tag, mut attributes) = match spec.declared {
        Some(category) if spec.port("ID").is_none() => (category.as_str(), attribute("ID", &spec.tag)),
        _ => (spec.tag.as_str(), String::new()),
    };
    attributes.extend(spec.name.iter().map(|name| attribute("name", name)));
    attributes.extend(spec.ports.iter().map(|(port, text)| attribute(port, text)));

    let called = subtree_id(spec).and_then(|name| others.iter().find(|other| other.name() == name));
    if tree.children(id).next().is_none() || called.is_some_and(|called| is_below(tree, id, called)) {
        lines.push(format!("{indent}<{tag}{attributes}/>"));
    } else {
        lines.push(format!("{indent}<{tag}{attributes}>"));
        tree.children(id).for_each(|child| push_node(tree, child, others, lines));
        lines.push(format!("{indent}</{tag}>"));
    }
}

/// Whether the nodes below `caller` are those of `called`.
fn is_below(tree: &Tree, caller: NodeId, called: &Tree) -> bool {
    let depth = tree.node(caller).spec().depth + 1;
    let below = tree.subtree(caller).skip(1).map(|id| {
        let mut spec = tree.node(id).spec().clone();
        spec.depth -= depth;
        spec
    });
    below.eq(called.nodes().iter().map(|node| node.spec().clone()))
}

/// The file from which Groot2 learns aggro's own nodes.
pub fn editor_model() -> String {
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        "<!-- The nodes that aggro adds to BehaviorTree.CPP's. Import this file as models in Groot2. -->"
            .to_owned(),
        r#"<root BTCPP_format="4">"#.to_owned(),
        "  <TreeNodesModel>".to_owned(),
    ];
    for model in CATALOG.iter().filter(|model| !model.standard) {
        lines.push(format!("    <!-- {} -->", model.help));
        let open = format!("    <{}{}", model.category, attribute("ID", model.tag));
        if model.ports.is_empty() {
            lines.push(format!("{open}/>"));
            continue;
        }
        lines.push(format!("{open}>"));
        for port in model.ports {
            let default = port.default.map(|default| attribute("default", default)).unwrap_or_default();
            lines.push(format!(
                "      <input_port{}{default}>{}</input_port>",
                attribute("name", port.name),
                port.help
            ));
        }
        lines.push(format!("    </{}>", model.category));
    }
    lines.push("  </TreeNodesModel>\n</root>\n".to_owned());
    lines.join("\n")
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
