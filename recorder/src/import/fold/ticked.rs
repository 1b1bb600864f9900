//! The `nodes` of a `path` line: the result of each node that was ticked.

use aggro_core::Name;
use aggro_core::tree::{NodeId, NodeResult, NodeResults, Tree};

use super::paths::Path;
use super::trees::ends_of;
use crate::import::fields::Read;
use crate::import::json::Json;
use crate::import::limits::MAX_PATH_NODES;
use crate::import::values::FromField;

/// The nodes in the order in which they were ticked, each with its result.
pub(super) struct Ticked(Vec<(Node, NodeResult)>);

/// How a line says which node it means.
enum Node {
    /// By the names from the root, of which there is at least one.
    Path(Vec<Name>),
    Name(Name),
    /// By its place in the `tree` line.
    Place(usize),
}

impl Ticked {
    /// The paths that it shows.
    pub(super) fn paths(&self) -> impl Iterator<Item = &[Name]> {
        self.0.iter().filter_map(|(node, _)| if let Node::Path(path) = node { Some(&path[..]) } else { None })
    }

    /// Which of the `ends` of `path` is its leaf. Of twins, each that is listed before the last was tried first.
    pub(super) fn leaf<'e>(&self, path: &[Name], ends: &'e [NodeId]) -> Option<&'e NodeId> {
        let is_listed = |end: &&NodeId| matches!(self.0.get(end.index()), Some((Node::Place(_), result)) if *result != NodeResult::Idle);
        let is_end = |(node, _): &&(Node, NodeResult)| match node {
            Node::Path(listed) => listed == path,
            Node::Name(name) => path.last() == Some(name),
            Node::Place(_) => false,
        };
        let tried = self.0.iter().filter(is_end).count();
        ends.iter().rfind(is_listed).or(ends.get(tried.saturating_sub(1))).or(ends.last())
    }

    /// Gives each node its result. Returns whether `tree` has them all.
    pub(super) fn mark(&self, tree: &Tree, leaf: Option<NodeId>, results: &mut NodeResults) -> bool {
        // Nodes may share a name. A tick goes through the tree in order, so each is the last before the next.
        let (mut next, mut has_all) = (leaf.map_or(usize::MAX, |leaf| leaf.index() + 1), true);
        for (node, result) in self.0.iter().rev() {
            let ids = tree.iter().map(|(id, _)| id);
            let candidates = match node {
                Node::Path(path) if path[0] == *tree.node(NodeId::ROOT).name() => ends_of(tree, path),
                Node::Path(_) => Vec::new(),
                Node::Name(name) => ids.filter(|&id| tree.node(id).name() == name).collect(),
                Node::Place(place) => ids.skip(*place).take(1).collect(),
            };
            let before_next = candidates.iter().rfind(|id| id.index() < next);
            let on_path = || candidates.iter().find(|&&id| tree.subtree(id).any(|below| Some(below) == leaf));
            match before_next.or_else(on_path).or(candidates.first()) {
                Some(&id) => {
                    results.set(id, *result);
                    next = id.index();
                }
                None => has_all = false,
            }
        }
        has_all
    }
}

/// An object from nodes to results; or a list of results in the order of the tree; or a list of objects,
/// each with a `status`, and a `name` with or without a `depth`, or a `path`.
impl FromField for Ticked {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let mut nodes = Vec::new();
        for (key, result) in value.entries().into_iter().flatten() {
            nodes.push((Node::from_field(key)?, result));
        }
        let mut ancestors = Vec::new();
        for (place, item) in value.items().into_iter().flatten().enumerate() {
            let (is_object, members) = (item.entries().is_some(), item.members());
            let node = match (is_object, members.depth(), members.get("path")) {
                (false, ..) => Node::Place(place),
                (true, _, Some(path)) => Node::from_field(path)?,
                (true, None, None) => Node::Name(members.need("name")?),
                (true, Some(depth), None)
                    if usize::from(depth) <= ancestors.len() && depth <= Tree::MAX_DEPTH =>
                {
                    ancestors.truncate(depth.into());
                    ancestors.push(members.need("name")?);
                    Node::Path(ancestors.clone())
                }
                _ => return Err("expected parents first".to_owned()),
            };
            nodes.push((node, members.get("status").or(members.get("result")).unwrap_or(item)));
        }
        if !(1..=MAX_PATH_NODES).contains(&nodes.len()) {
            return Err(format!("expected 1 to {MAX_PATH_NODES} nodes"));
        }
        let with_result = |(node, result): (Node, Json<'_>)| match result.as_bool() {
            Some(true) => Ok((node, NodeResult::Success)),
            Some(false) => Ok((node, NodeResult::Failure)),
            None if result.is_null() => Ok((node, NodeResult::Idle)),
            None => Ok((node, NodeResult::from_field(result)?)),
        };
        nodes.into_iter().map(with_result).collect::<Read<_>>().map(Self)
    }
}

impl FromField for Node {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let Path(mut path) = Path::from_field(value)?;
        match path.len() {
            0 => Err("expected a node's name".to_owned()),
            1 => Ok(Self::Name(path.remove(0))),
            _ => Ok(Self::Path(path)),
        }
    }
}
