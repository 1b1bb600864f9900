use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use aggro_core::tree::{CATALOG, NodeId, NodeModel, Tree};
use aggro_recorder::source::{Reuse, TreeFile, builtin, editor_model, portable_xml, suggestion};
use aggro_replayer::describe::{Plain, counted};
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::args::{OptionalDestination, Reporting, Text};
use crate::{Answer, output};

/// Print a behaviour tree, or compare two
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aggro tree guard
  aggro tree guard mage
  aggro tree party.xml#healer
  aggro tree mage --xml -o my-mage.xml
  aggro tree --model -o aggro-nodes.xml")]
pub(crate) struct Args {
    /// guard, mage, an XML file, or FILE#ID for one tree of a file
    #[arg(required_unless_present_any = ["model", "nodes"])]
    tree: Option<String>,
    /// A tree to compare it with: which nodes they share, and how much of this one is reused
    other: Option<String>,
    /// Print the tree as XML, to start your own from
    #[arg(long, conflicts_with_all = ["other", "json"])]
    xml: bool,
    /// Print the file from which the Groot2 editor learns aggro's nodes
    #[arg(long, conflicts_with_all = ["tree", "xml", "nodes", "json"])]
    model: bool,
    /// List the nodes that a tree can use
    #[arg(long, conflicts_with_all = ["tree", "xml"])]
    nodes: bool,
    #[command(flatten)]
    text: Text,
    #[command(flatten)]
    destination: OptionalDestination,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    let [tree, other] =
        [&args.tree, &args.other].map(|name| name.as_deref().map(|name| find(name, args.text)).transpose());
    let (text, json) = match (tree?, other?) {
        (Some(first), Some(second)) => comparison(&first, &second),
        (Some(tree), None) if args.xml => (portable_xml(&tree), Value::Null),
        (Some(tree), None) => outline(&tree),
        (None, _) if args.model => (editor_model(), Value::Null),
        (None, _) => catalog(),
    };
    let inputs: Vec<_> =
        [&args.tree, &args.other].into_iter().flatten().map(|name| Path::new(split(name).0)).collect();
    output::document(
        if args.reporting.json { json.to_string() } else { text },
        args.destination.create(&inputs)?,
    )?;
    Ok(Answer::Yes)
}

/// The path and the id of `FILE#ID`.
fn split(argument: &str) -> (&str, Option<&str>) {
    let with_id = argument.rsplit_once('#').filter(|_| !Path::new(argument).exists());
    with_id.map_or((argument, None), |(path, id)| (path, Some(id)))
}

/// The tree that an argument means. A built-in name wins, so that a stray file cannot change it.
fn find(argument: &str, text: Text) -> Result<Arc<Tree>> {
    if let Some(tree) = builtin::trees().iter().find(|tree| tree.name() == argument) {
        return Ok(Arc::clone(tree));
    }
    let (path, id) = split(argument);
    ensure!(
        Path::new(path).exists() || Path::new(path).extension().is_some(),
        "`{path}` is neither a file nor a built-in tree; {}",
        way_out(path, builtin::trees()),
    );
    let file = TreeFile::load_in(path.as_ref(), text.encoding)?;
    file.warnings().iter().for_each(output::warn);
    let main = file.main().with_context(|| format!("{path} holds no <BehaviorTree>"))?;
    let Some(id) = id else {
        if file.trees().len() > 1 {
            output::note(format_args!("{path} holds {}; choose one with FILE#ID", names(file.trees())));
        }
        return Ok(Arc::clone(main));
    };
    match file.trees().iter().find(|tree| tree.name() == id) {
        Some(tree) => Ok(Arc::clone(tree)),
        None => bail!("{path} has no tree `{id}`; {}", way_out(id, file.trees())),
    }
}

fn names(trees: &[Arc<Tree>]) -> String {
    trees.iter().map(|tree| tree.name().as_str()).collect::<Vec<_>>().join(", ")
}

fn way_out(name: &str, trees: &[Arc<Tree>]) -> String {
    suggestion(name, trees.iter().map(|tree| tree.name().as_str()))
}

fn outline(tree: &Tree) -> (String, Value) {
    let mut lines = vec![format!("{}: {}", Plain(tree.name()), counted(tree.nodes().len() as u64, "node"))];
    draw(tree, NodeId::ROOT, ["", ""], &mut lines);
    let nodes = tree.nodes().iter().map(|node| {
        let spec = node.spec();
        let attributes: BTreeMap<_, _> = spec.ports.iter().cloned().collect();
        json!({ "name": node.name(), "tag": spec.tag, "depth": spec.depth, "attributes": attributes })
    });
    (lines.join("\n"), json!({ "name": tree.name(), "nodes": nodes.collect::<Vec<_>>() }))
}

/// Draws a node after the first prefix, and all that is below it after the second.
fn draw(tree: &Tree, id: NodeId, [prefix, below]: [&str; 2], lines: &mut Vec<String>) {
    let spec = tree.node(id).spec();
    let ports = spec.ports.iter().map(|(name, text)| format!(" {name}={text}"));
    let written = format!("{}{}", spec.tag, ports.collect::<String>());
    let label = spec.name.as_ref().map_or_else(|| written.clone(), |name| format!("{name} ({written})"));
    lines.push(format!("{prefix}{}", Plain(&label)));
    let mut children = tree.children(id).peekable();
    while let Some(child) = children.next() {
        let [branch, trunk] =
            if children.peek().is_some() { ["├─ ", "│  "] } else { ["└─ ", "   "] };
        draw(tree, child, [&format!("{below}{branch}"), &format!("{below}{trunk}")], lines);
    }
}

fn comparison(first: &Tree, second: &Tree) -> (String, Value) {
    let reuse = Reuse::of(first, second);
    let branches: Vec<_> = reuse.branches.iter().map(|&id| second.node(id).name().as_str()).collect();
    let listed = |nodes: &BTreeMap<String, usize>| {
        let each = nodes
            .iter()
            .map(|(node, &count)| if count > 1 { format!("{node} x{count}") } else { node.clone() });
        each.collect::<Vec<_>>().join(", ")
    };
    let [(one, one_size), (other, other_size)] =
        [first, second].map(|tree| (tree.name(), tree.nodes().len()));
    let (count, rate) = (reuse.count(), reuse.rate());
    let rows = [
        ("Reuse rate".to_owned(), format!("{:.0}% of {other} comes from {one}", rate * 100.0)),
        ("Nodes".to_owned(), format!("{one_size} in {one}, {other_size} in {other}, {count} in both")),
        ("Shared branches".to_owned(), branches.join(", ")),
        ("Shared nodes".to_owned(), listed(&reuse.shared)),
        (format!("Only in {one}"), listed(&reuse.only_in_first)),
        (format!("Only in {other}"), listed(&reuse.only_in_second)),
    ];
    let lines = rows.map(|(title, row)| {
        format!("{}: {}", Plain(&title), Plain(if row.is_empty() { "none" } else { &row }))
    });
    let json = json!({
        "first": { "name": one, "node_count": one_size, "only": reuse.only_in_first },
        "second": { "name": other, "node_count": other_size, "only": reuse.only_in_second },
        "shared": count,
        "shared_nodes": reuse.shared,
        "shared_branches": branches,
        "reuse_rate": (rate * 1000.0).round() / 1000.0,
    });
    (lines.join("\n"), json)
}

fn catalog() -> (String, Value) {
    let line = |model: &NodeModel| {
        let ports = model.ports.iter().map(|port| match port.default {
            Some("") => format!(" [{}]", port.name),
            Some(default) => format!(" [{}={default}]", port.name),
            None => format!(" {}", port.name),
        });
        format!("{:<10} {}{}\n{:<13}{}", model.category, model.tag, ports.collect::<String>(), "", model.help)
    };
    let entry = |model: &NodeModel| {
        let ports = model
            .ports
            .iter()
            .map(|port| json!({ "name": port.name, "default": port.default, "help": port.help }));
        json!({ "tag": model.tag, "category": model.category, "help": model.help, "attributes": ports.collect::<Vec<_>>() })
    };
    let text = CATALOG.iter().map(line).collect::<Vec<_>>().join("\n");
    (text, json!({ "nodes": CATALOG.iter().map(entry).collect::<Vec<_>>() }))
}
