//! Where each panel goes, for the window's size and what the recording holds.

use aggro_core::Actor;
use ratatui::layout::{self, Constraint, Rect, Size};

use super::Panel::{self, Actors, Arena, Blackboard, Chart, Events, Overview, Threat, Timeline, Tree, Why};
use super::timeline;
use crate::paint::Sheet;
use crate::paint::theme::FAINT;
use crate::view::View;

pub(super) const SMALLEST: Size = Size::new(40, 10);

/// Panels side by side: their share of the height, and each one's of the width.
type Band = (u16, &'static [(Panel, u16)]);

/// From the largest down, each with the least size that it needs.
const PLANS: [(Size, &[Band]); 4] = [
    (
        Size::new(110, 34),
        &[
            (8, &[(Threat, 60), (Why, 60)]),
            (11, &[(Chart, 60), (Tree, 36), (Blackboard, 24)]),
            (8, &[(Actors, 40), (Arena, 20), (Events, 60)]),
        ],
    ),
    (
        Size::new(100, 28),
        &[(7, &[(Threat, 1), (Why, 1)]), (9, &[(Chart, 1), (Tree, 1)]), (6, &[(Actors, 2), (Events, 3)])],
    ),
    (Size::new(72, 22), &[(5, &[(Threat, 1), (Why, 1)]), (6, &[(Chart, 1), (Tree, 1)]), (4, &[(Events, 1)])]),
    (SMALLEST, &[(1, &[(Threat, 1)])]),
];
/// The plan that has a line of health in place of the panel of actors.
const WITH_HEALTH_LINE: usize = 2;

/// A **tile** is a panel with the rule above it and, unless it is leftmost, the one to its left.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) headline: Rect,
    /// The line that says what the rules were taken to be.
    pub(super) rules: Rect,
    /// The line that stands in for the panel of actors.
    pub(super) health: Option<Rect>,
    /// Empty if the window is too small.
    pub(super) tiles: Vec<(Panel, Rect)>,
}

impl Layout {
    pub(crate) fn of(view: &View) -> Self {
        let Size { width, height } = view.size;
        let Some(plan) = PLANS.iter().position(|(least, _)| width >= least.width && height >= least.height)
        else {
            return Self::default();
        };
        if view.focus == Overview {
            return Self { tiles: vec![(Overview, Rect::new(0, 1, width, height - 2))], ..Self::default() };
        }
        let headline = Rect::new(0, 1, width, 2);
        let tells_rules = plan <= WITH_HEALTH_LINE && !view.shown.overview.rules.are_all_declared();
        let rules = Rect::new(0, headline.bottom(), width, tells_rules.into());
        let health =
            (plan == WITH_HEALTH_LINE && !view.enlarged).then(|| Rect::new(0, rules.bottom(), width, 1));
        let top = health.unwrap_or(rules).bottom();
        if view.enlarged && view.focus == Timeline {
            let tiles = vec![(Timeline, Rect::new(0, top, width, height - 1 - top))];
            return Self { headline, rules, health, tiles };
        }
        let lines = 1
            + timeline::LINES
            + u16::from(plan == 0)
            + u16::from(view.other.is_some() && height > SMALLEST.height);
        let strip = Rect::new(0, height - 1 - lines, width, lines);
        let body = Rect::new(0, top, width, strip.y - top);
        let mut tiles = Vec::new();
        if view.enlarged {
            tiles.push((view.focus, body));
        } else {
            let has_any = |(_, band): &Band| band.iter().any(|&(panel, _)| !is_untold(view, panel));
            let mut bands: Vec<Band> = PLANS[plan].1.iter().copied().filter(has_any).collect();
            // With no bars beside it, the explanation is wide and needs few lines.
            if is_untold(view, Threat) {
                bands.iter_mut().take(1).for_each(|(share, _)| *share = share.div_ceil(2));
            }
            if bands.is_empty() {
                bands.push((1, &[(Why, 1)]));
            }
            let areas =
                layout::Layout::vertical(bands.iter().map(|&(share, _)| Constraint::Fill(share))).split(body);
            for ((_, band), &area) in bands.iter().zip(areas.iter()) {
                tiles.extend(divide(view, band, area));
            }
        }
        tiles.push((Timeline, strip));
        Self { headline, rules, health, tiles }
    }

    pub(crate) fn panels(&self) -> Vec<Panel> {
        self.tiles.iter().map(|&(panel, _)| panel).collect()
    }

    /// Where `panel` draws: nowhere, if it does not show.
    pub(super) fn inside(&self, panel: Panel) -> Rect {
        let Some(&(_, tile)) = self.tiles.iter().find(|&&(shown, _)| shown == panel) else {
            return Rect::ZERO;
        };
        let margin = 1 + u16::from(tile.x > 0);
        Rect::new(
            tile.x + margin,
            tile.y + 1,
            tile.width.saturating_sub(margin),
            tile.height.saturating_sub(1),
        )
    }

    pub(super) fn draw_rules(&self, screen: &mut Sheet) {
        for (_, tile) in &self.tiles {
            screen.run(tile.x.into(), tile.y.into(), tile.width.into(), "─", FAINT);
        }
        let divided = || self.tiles.iter().map(|&(_, tile)| tile).filter(|tile| tile.x > 0);
        for tile in divided() {
            let below = |above: Rect| above.x == tile.x && above.bottom() == tile.y;
            let x = tile.x.into();
            screen.put(x, tile.y.into(), if divided().any(below) { "┼" } else { "┬" }, FAINT);
            for y in tile.y + 1..tile.bottom() {
                screen.put(x, y.into(), "│", FAINT);
            }
            screen.put(x, tile.bottom().into(), "┴", FAINT);
        }
    }
}

/// A panel that the recording gives nothing for leaves its room to its neighbour.
fn divide(view: &View, band: &[(Panel, u16)], area: Rect) -> Vec<(Panel, Rect)> {
    let total: u32 = band.iter().map(|&(_, share)| u32::from(share)).sum();
    let (mut tiles, mut taken): (Vec<(Panel, Rect)>, u32) = (Vec::new(), 0);
    let edge = |taken: u32| (u32::from(area.width) * taken / total) as u16;
    for &(panel, share) in band {
        let right = edge(taken + u32::from(share));
        let left = tiles.last().map_or(0, |(_, before)| before.right());
        taken += u32::from(share);
        match tiles.last_mut() {
            Some((_, before)) if is_untold(view, panel) && panel != Arena => before.width += right - left,
            _ if is_untold(view, panel) => {}
            _ => tiles.push((panel, Rect::new(left, area.y, right - left, area.height))),
        }
    }
    tiles
}

fn is_untold(view: &View, panel: Panel) -> bool {
    let Ok(scene) = view.scene else { return false };
    let nobody = |has: fn(&Actor) -> bool| !scene.world.actors().iter().any(has);
    match panel {
        Threat => !view.has_threat() && nobody(|actor| !actor.scores().is_empty()),
        Chart => is_untold(view, Threat) && nobody(|actor| actor.max_hp().is_some()),
        Tree => scene.world.trees().is_empty(),
        Blackboard => nobody(|actor| !actor.keys().is_empty() || actor.spec().tree.is_some()),
        Arena => nobody(|actor| actor.position().is_some()),
        _ => false,
    }
}
