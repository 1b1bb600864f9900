//! Where each panel goes, for the window's size and what the recording holds.

use aggro_core::Actor;
use ratatui::layout::{self, Constraint, Rect, Size};

use super::Panel::{self, Actors, Arena, Blackboard, Chart, Events, Threat, Timeline, Tree, Why};
use super::timeline;
use crate::paint::Sheet;
use crate::paint::theme::FAINT;
use crate::view::View;

pub(super) const SMALLEST: Size = Size::new(40, 10);

/// Panels side by side: their share of the height, and each one's of the width.
type Band = (u16, &'static [(Panel, u16)]);

/// From the largest down, each with the least size that it needs.
const PLANS: [(Size, &[Band]); 3] = [
    (
        Size::new(110, 34),
        &[
            (8, &[(Threat, 60), (Why, 60)]),
            (11, &[(Chart, 60), (Tree, 36), (Blackboard, 24)]),
            (8, &[(Actors, 38), (Arena, 22), (Events, 60)]),
        ],
    ),
    (
        Size::new(72, 22),
        &[(5, &[(Threat, 1), (Why, 1)]), (6, &[(Chart, 1), (Tree, 1)]), (4, &[(Events, 7), (Blackboard, 3)])],
    ),
    (SMALLEST, &[(1, &[(Threat, 1)])]),
];

/// A **tile** is a panel with the rule above it and, unless it is leftmost, the one to its left.
#[derive(Default)]
pub(crate) struct Layout {
    pub(super) headline: Rect,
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
        let headline = Rect::new(0, 1, width, 2);
        let health = (plan == 1 && !view.enlarged).then(|| Rect::new(0, headline.bottom(), width, 1));
        let top = health.unwrap_or(headline).bottom();
        if view.enlarged && view.focus == Timeline {
            return Self {
                headline,
                health,
                tiles: vec![(Timeline, Rect::new(0, top, width, height - 1 - top))],
            };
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
            let bands = PLANS[plan].1;
            let areas =
                layout::Layout::vertical(bands.iter().map(|&(share, _)| Constraint::Fill(share))).split(body);
            for ((_, band), &area) in bands.iter().zip(areas.iter()) {
                tiles.extend(divide(view, band, area));
            }
        }
        tiles.push((Timeline, strip));
        Self { headline, health, tiles }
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

/// A panel that the recording gives nothing for leaves its room to the one before it.
fn divide(view: &View, band: &[(Panel, u16)], area: Rect) -> Vec<(Panel, Rect)> {
    let total: u32 = band.iter().map(|&(_, share)| u32::from(share)).sum();
    let (mut tiles, mut taken): (Vec<(Panel, Rect)>, u32) = (Vec::new(), 0);
    let edge = |taken: u32| (u32::from(area.width) * taken / total) as u16;
    for &(panel, share) in band {
        let (left, right) = (edge(taken), edge(taken + u32::from(share)));
        taken += u32::from(share);
        match tiles.last_mut() {
            Some((_, before)) if is_untold(view, panel) => before.width += right - left,
            _ => tiles.push((panel, Rect::new(left, area.y, right - left, area.height))),
        }
    }
    tiles
}

fn is_untold(view: &View, panel: Panel) -> bool {
    let Ok(scene) = view.scene else { return false };
    let nobody = |has: fn(&Actor) -> bool| !scene.world.actors().iter().any(has);
    match panel {
        Tree => scene.world.trees().is_empty(),
        Blackboard => nobody(|actor| !actor.keys().is_empty() || actor.spec().tree.is_some()),
        Arena => nobody(|actor| actor.position().is_some()),
        _ => false,
    }
}
