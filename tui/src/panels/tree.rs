//! The watched actor's behaviour tree, as of its latest tick.

use aggro_core::tree::{NodeId, NodeKind, NodeResult, Status, Tree, TreeId};
use aggro_core::world::{Cast, TreeState};
use aggro_replayer::describe::Clock;
use aggro_replayer::diagnose::node_note;
use ratatui::style::Style;

use super::{List, Panel, Pick, absence, with_other};
use crate::paint::theme::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, STRONG};
use crate::paint::{Sheet, cells, share};
use crate::scene::Scene;
use crate::view::View;

pub(super) const ABOUT: &str = "Each node's result on the tree's latest tick; ► is the active path. A halted node was running, \
    and its parent passed it over. When the tree does not fit, the branches off the path fold (+3). Enter goes to where the selected node's result last changed.";

/// Any wider, and the eye loses the row between a node and its result.
const WIDEST: usize = 96;

struct Outline<'a> {
    view: &'a View<'a>,
    scene: &'a Scene,
    tree: &'a Tree,
    state: &'a TreeState,
    path: Vec<NodeId>,
    /// The nodes above the user's pick.
    above_pick: Vec<NodeId>,
    detail: Detail,
}

/// Which branches are unfolded, unless the user says otherwise: as many as fit.
#[derive(Clone, Copy)]
enum Detail {
    All,
    Ticked,
    Path,
}

impl<'a> Outline<'a> {
    /// For a panel of this `height`.
    fn new(view: &'a View<'a>, scene: &'a Scene, height: usize) -> Option<Self> {
        let state = scene.actor()?.tree()?;
        let tree = scene.world.tree(state.tree);
        let path_to = |id: Option<NodeId>| {
            id.filter(|id| id.index() < tree.nodes().len()).map_or_else(Vec::new, |id| tree.path_to(id))
        };
        let mut above_pick = path_to(if let Some(&Pick::Node(node)) = view.pick { Some(node) } else { None });
        above_pick.pop();
        let was_ticked = |parent| state.results.get(parent) != NodeResult::Idle;
        let detail = if tree.nodes().len() <= height {
            Detail::All
        } else if tree.nodes().iter().filter(|node| node.parent().is_none_or(was_ticked)).count() <= height {
            Detail::Ticked
        } else {
            Detail::Path
        };
        Some(Self { view, scene, tree, state, path: path_to(state.leaf), above_pick, detail })
    }

    fn descendants(&self, id: NodeId) -> usize {
        self.tree.subtree(id).count() - 1
    }

    fn is_folded(&self, id: NodeId) -> bool {
        let has_room = match self.detail {
            Detail::All => true,
            Detail::Ticked => self.state.results.get(id) != NodeResult::Idle,
            Detail::Path => false,
        };
        let is_needed =
            has_room || id == NodeId::ROOT || self.path.contains(&id) || self.above_pick.contains(&id);
        self.tree.children(id).next().is_some()
            && self.view.folds.get(&(self.state.tree, id)).copied().unwrap_or(!is_needed)
    }

    fn list(&self) -> List {
        let (mut shown, mut next) = (Vec::new(), 0);
        for (id, _) in self.tree.iter() {
            if id.index() >= next {
                shown.push(id);
                next = id.index() + 1 + if self.is_folded(id) { self.descendants(id) } else { 0 };
            }
        }
        let active = shown.iter().rposition(|id| self.path.contains(id)).unwrap_or(0);
        List::new(self.view, shown.into_iter().map(Pick::Node).collect(), active)
    }

    fn draw_row(&self, id: NodeId, row: &mut Sheet) {
        let (is_active, result) = (self.path.contains(&id), self.state.results.get(id));
        let mut row = with_other(
            row,
            self.other_result(id).filter(|&other| other != result).map(|other| word(other).0),
        );
        let (word, style) = word(result);
        let end = row.put_before(row.width(), 0, word, style).saturating_sub(1);
        let mut row = row.cut(0, end);
        row.put(0, 0, if is_active { "►" } else { "" }, ACCENT.patch(STRONG));
        let x = row.put(2, 0, &self.guides(id, row.width() / 4), FAINT);
        let style = if is_active {
            STRONG
        } else if result == NodeResult::Idle {
            FAINT
        } else {
            PLAIN
        };
        let mut x = row.put(x, 0, self.tree.node(id).name(), style);
        if self.is_folded(id) {
            x = row.put(x, 0, &format!(" +{}", self.descendants(id)), FAINT);
        }
        if let Some(note) =
            self.notes(id).into_iter().flatten().find(|note| x + 2 + cells(note) <= row.width())
        {
            row.put(x + 2, 0, &note, FAINT);
        }
    }

    /// The lines that tie a node to its ancestors, the nearest `levels` of them.
    fn guides(&self, id: NodeId, levels: usize) -> String {
        let path = self.tree.path_to(id);
        let guide =
            |pair: &[NodeId]| match (pair[1] == id, self.tree.children(pair[0]).last() == Some(pair[1])) {
                (true, true) => "└ ",
                (true, false) => "├ ",
                (false, true) => "  ",
                (false, false) => "│ ",
            };
        path[path.len().saturating_sub(levels + 1)..].windows(2).map(guide).collect()
    }

    /// What could be said beside a node, the best first.
    fn notes(&self, id: NodeId) -> [Option<String>; 3] {
        let explained = self.scene.explanation.as_ref().and_then(|explanation| explanation.tree.as_ref());
        let shows_here = |leaf: NodeId| {
            leaf == id || (self.is_folded(id) && self.tree.subtree(id).any(|below| below == leaf))
        };
        let refusal =
            explained.and_then(|tree| tree.turned_away.iter().find(|branch| shows_here(branch.node)));
        let node = self.tree.node(id);
        let kind = match node.kind() {
            NodeKind::Series { goes_on: Status::Success, .. } => Some("in order".to_owned()),
            NodeKind::Series { .. } => Some("first of".to_owned()),
            NodeKind::Opaque => None,
            _ => {
                let tag = node
                    .spec()
                    .name
                    .as_ref()
                    .filter(|name| **name != node.spec().tag)
                    .map(|_| node.spec().tag.to_string());
                let ports = node.spec().ports.iter().map(|(port, text)| format!("{port}={text}"));
                Some(tag.into_iter().chain(ports).collect::<Vec<_>>().join(" "))
            }
        };
        let leaf = refusal.filter(|branch| branch.node != id).map(|branch| branch.leaf.to_string());
        let read = self
            .scene
            .actor()
            .and_then(|actor| node_note(&self.scene.world, actor, refusal.map_or(id, |branch| branch.node)));
        [read, leaf, kind.filter(|_| !self.is_folded(id))]
    }

    /// Only a tree of the same shape can be compared node by node.
    fn other_result(&self, id: NodeId) -> Option<NodeResult> {
        let other = self.view.other_scene?;
        let state = other.actor()?.tree()?;
        let nodes = other.world.tree(state.tree).nodes();
        (nodes.len() == self.tree.nodes().len() && nodes[id.index()].name() == self.tree.node(id).name())
            .then(|| state.results.get(id))
    }
}

fn word(result: NodeResult) -> (&'static str, Style) {
    match result {
        NodeResult::Success => ("ok", GOOD),
        NodeResult::Failure => ("failed", BAD),
        NodeResult::Running => ("RUNNING", ACCENT.patch(STRONG)),
        NodeResult::Halted => ("HALTED", NOTICE.patch(STRONG)),
        NodeResult::Idle => ("-", FAINT),
    }
}

pub(super) fn list(view: &View, scene: &Scene, height: usize) -> List {
    Outline::new(view, scene, height).map(|outline| outline.list()).unwrap_or_default()
}

/// The node that folding `id` acts on (itself, or a leaf's parent), and whether it is folded.
pub(crate) fn fold_of(view: &View, id: NodeId) -> Option<((TreeId, NodeId), bool)> {
    let height = super::Layout::of(view).inside(Panel::Tree).height;
    let outline = Outline::new(view, view.scene.as_ref().ok()?, height.into())?;
    let id = if outline.descendants(id) > 0 { id } else { outline.tree.node(id).parent()? };
    Some(((outline.state.tree, id), outline.is_folded(id)))
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let Some(actor) = scene.actor() else { return sheet.explain(&absence(view)) };
    let mut sheet = sheet.part(0, 0, WIDEST, usize::MAX);
    let (height, cast) = (sheet.height(), scene.world.cast_of(actor));
    if let Some(cast) = cast {
        draw_cast(
            scene,
            cast,
            &mut sheet.part(0, height.saturating_sub(1), sheet.width().saturating_sub(1), 1),
        );
    }
    let mut sheet = sheet.part(0, 0, usize::MAX, height.saturating_sub(cast.is_some().into()));
    let Some(outline) = Outline::new(view, scene, height) else {
        let none = if scene.situation(actor).is_complete() { "has no tree" } else { "has logged no path" };
        return sheet.explain(&format!("{} {none}.", actor.name()));
    };
    let list = outline.list();
    list.draw(view, Some(Panel::Tree), &mut sheet, 1, |index, row| {
        if let Pick::Node(id) = list.picks[index] {
            outline.draw_row(id, row);
        }
    });
}

fn draw_cast(scene: &Scene, cast: &Cast, row: &mut Sheet) {
    let left = cast.span.until.since(scene.world.battle_tick());
    let time = format!(" {:>5}", Clock(scene.world.rules().tick_rate.duration_of(left)));
    let end = row.put_before(row.width(), 0, &time, PLAIN);
    let start = row.cut(0, end / 2).put(0, 0, &cast.skill, NOTICE.patch(STRONG)).min(end / 2) + 1;
    let (room, whole) = (end.saturating_sub(start), cast.span.ticks());
    row.run(start, 0, room, "░", FAINT);
    row.run(start, 0, share(whole.saturating_sub(left).into(), whole.into(), room), "█", NOTICE);
}
