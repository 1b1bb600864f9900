//! Ticks of behaviour trees. A line tells of the nodes on its path and those that it lists; the rest are idle.

use aggro_core::event::TreeTick;
use aggro_core::tree::{NodeId, NodeResult, NodeResults, Tree};
use aggro_core::{Event, Name};

use super::ticked::Ticked;
use super::{Fold, trees};
use crate::import::fields::{Fields, Read};
use crate::import::json::Json;
use crate::import::values::{FromField, Mention, limited};

impl Fold {
    pub(super) fn path(&mut self, fields: &Fields) -> Read<()> {
        let (mention, Path(path)) = (fields.need::<Mention>("actor")?, fields.need("path")?);
        let (status, named) = (fields.get_if_ours("status"), fields.get_if_ours::<Name>("tree"));
        let known = self.find(&mention).map(|actor| self.world.actor(actor));
        let ticked = fields.get_if_ours::<Ticked>("nodes");
        let id = match (path.first(), known.and_then(|actor| actor.tree())) {
            (Some(root), current) => {
                let name = named.or_else(|| known?.spec().tree.clone());
                let name = name.unwrap_or_else(|| self.tree_name_for(&path, current.map(|state| state.tree)));
                let listed = ticked.iter().flat_map(Ticked::paths).filter(|listed| listed[0] == *root);
                self.tree_with(&name, root, listed.chain([&path[..]]))?
            }
            (None, Some(state)) => state.tree,
            (None, None) => {
                self.keep_whole("path".into(), fields);
                return Ok(());
            }
        };

        let tree = self.world.tree(id);
        let ends = if path.is_empty() { Vec::new() } else { trees::ends_of(tree, &path) };
        let (leaf, results) = match logged_results(tree, fields) {
            Some(results) => {
                let was_ticked =
                    |&end: &NodeId| !matches!(results.get(end), NodeResult::Idle | NodeResult::Halted);
                (ends.iter().copied().rfind(was_ticked).or(ends.first().copied()), results)
            }
            None => {
                let leaf = ticked.as_ref().map_or(ends.first(), |ticked| ticked.leaf(&path, &ends)).copied();
                let mut results = NodeResults::idle(tree.nodes().len());
                for node in leaf.into_iter().flat_map(|leaf| tree.path_to(leaf)) {
                    results.set(node, status.unwrap_or(NodeResult::Running));
                }
                if ticked.is_some_and(|ticked| !ticked.mark(tree, leaf, &mut results)) {
                    fields.set_aside("nodes");
                }
                (leaf, results)
            }
        };
        let far = fields.peek("schedule").is_some_and(|schedule| schedule.0 == "\"far\"");
        self.about_actor(fields, |actor| {
            Event::TreeTicked(TreeTick { actor, tree: id, leaf, far, results, new_path: false })
        })
    }
}

/// The `results` of aggro's export: the initial of each node's result, or a dot.
fn logged_results(tree: &Tree, fields: &Fields) -> Option<NodeResults> {
    let logged = fields.peek("results")?.as_str().filter(|logged| logged.len() == tree.nodes().len());
    let results = logged.and_then(|logged| {
        let mut results = NodeResults::idle(logged.len());
        for ((node, _), initial) in tree.iter().zip(logged.bytes()).filter(|&(_, initial)| initial != b'.') {
            results
                .set(node, *NodeResult::ALL.iter().find(|result| result.as_str().as_bytes()[0] == initial)?);
        }
        Some(results)
    });
    match results {
        Some(_) => fields.discard(&["results", "halted"]),
        None => fields.set_aside("results"),
    }
    results
}

/// The names from a root down: a list, or one text with `/` or `>` between them.
pub(super) struct Path(pub(super) Vec<Name>);

impl FromField for Path {
    fn from_field(value: Json<'_>) -> Read<Self> {
        let names = match value.as_str() {
            Some(text) => {
                let names = text.split(['/', '>']).map(str::trim).filter(|name| !name.is_empty());
                names.map(|name| Ok(Name::from(&*limited(name.into())?))).collect::<Read<_>>()?
            }
            None => {
                Vec::from_field(value).map_err(|_| "expected a list of the nodes' names, from the root")?
            }
        };
        if names.len() > Tree::MAX_DEPTH.into() {
            return Err(format!("expected at most {} nodes", Tree::MAX_DEPTH));
        }
        Ok(Path(names))
    }
}
