//! What one tree has in common with another.

use std::collections::BTreeMap;

use aggro_core::tree::{Node, NodeId, NodeKind, Task, Tree};

/// How much of a second tree is also in a first.
///
/// Two nodes are the same if they have the same tag and attributes, whatever they are named and
/// wherever they are. Each node of the first tree is matched once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reuse {
    /// The nodes of both, as they would be written, and how often each is in both.
    pub shared: BTreeMap<String, usize>,
    /// The first tree's other nodes.
    pub only_in_first: BTreeMap<String, usize>,
    /// The second tree's other nodes.
    pub only_in_second: BTreeMap<String, usize>,
    /// The largest branches of the second tree that the first has whole.
    pub branches: Vec<NodeId>,
}

impl Reuse {
    /// Compares two trees.
    pub fn of(first: &Tree, second: &Tree) -> Self {
        let [ours, theirs] =
            [first, second].map(|tree| tree.nodes().iter().map(signature).collect::<Vec<_>>());
        let mut only_in_first = BTreeMap::new();
        for node in &ours {
            *only_in_first.entry(node.clone()).or_default() += 1;
        }
        let (mut shared, mut only_in_second) = (BTreeMap::new(), BTreeMap::new());
        for node in &theirs {
            let unmatched = only_in_first.get_mut(node).filter(|count| **count > 0).map(|count| *count -= 1);
            let side = if unmatched.is_some() { &mut shared } else { &mut only_in_second };
            *side.entry(node.clone()).or_default() += 1;
        }
        only_in_first.retain(|_, count| *count > 0);

        let mut forms = BTreeMap::new();
        number_forms(first, &ours, &mut forms);
        let forms_of_first = forms.len();
        let numbers = number_forms(second, &theirs, &mut forms);
        let is_shared = |id: NodeId| numbers[id.index()] < forms_of_first;
        let largest =
            second.iter().filter(|&(id, node)| is_shared(id) && !node.parent().is_some_and(is_shared));
        let branches = largest.map(|(id, _)| id).filter(|&id| second.children(id).next().is_some()).collect();
        Self { shared, only_in_first, only_in_second, branches }
    }

    /// How many nodes are shared.
    pub fn count(&self) -> usize {
        self.shared.values().sum()
    }

    /// The share of the second tree's nodes that are the first's, from 0 to 1.
    pub fn rate(&self) -> f64 {
        self.count() as f64 / (self.count() + self.only_in_second.values().sum::<usize>()) as f64
    }
}

/// Numbers each node so that equal branches get equal numbers, going on from the `forms` seen so far.
fn number_forms<'s>(
    tree: &Tree,
    signatures: &'s [String],
    forms: &mut BTreeMap<(&'s str, Vec<usize>), usize>,
) -> Vec<usize> {
    let mut numbers = vec![0; signatures.len()];
    for (index, signature) in signatures.iter().enumerate().rev() {
        let children = tree.children(NodeId(index as u16)).map(|child| numbers[child.index()]).collect();
        let next = forms.len();
        numbers[index] = *forms.entry((signature, children)).or_insert(next);
    }
    numbers
}

/// A node's tag, and its attributes that are not at their defaults.
fn signature(node: &Node) -> String {
    let spec = node.spec();
    let ports = spec.model().map_or(&[][..], |model| model.ports);
    let is_default =
        |name: &str, text| ports.iter().any(|port| port.name == name && port.default == Some(text));
    let given = spec.ports.iter().filter(|(name, text)| !is_default(name, text.trim()));
    let mut words: Vec<_> = given.map(|(name, text)| format!("{name}={}", text.trim())).collect();
    words.sort();
    // A game tells its Host leaves apart by name.
    if let (NodeKind::Task(Task::Host(name)), "Host") = (node.kind(), spec.tag.as_str()) {
        words.push(format!("name={name}"));
    }
    words.insert(0, if spec.tag == "Selector" { "ReactiveFallback" } else { &spec.tag }.to_owned());
    words.join(" ")
}
