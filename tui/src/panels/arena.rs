//! The ground from above, around the watched actor and those it fights.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use aggro_core::Actor;

use super::Pick;
use super::actors::FEW;
use crate::paint::theme::{FAINT, INVERSE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, initial};
use crate::scale::round_up;
use crate::scene::Scene;
use crate::view::View;

pub(super) const ABOUT: &str = "The ground from above, with y upwards. The watched actor is inverted, and a dotted line joins it to its target. \
    The hidden are faint, and × is a corpse. Those who stand close are drawn a little apart, and +3 counts any with no room. Click an actor to watch it.";

/// The closest that it zooms.
const LEAST_METRES_PER_ROW: f64 = 0.5;
/// From this width, actors have their names and not only their initials.
const WIDE: usize = 40;

/// How far from its place a label may go to find room, in columns and in rows. On a large floor it may go further.
const NUDGE: (usize, usize) = (5, 1);

/// A cell is about twice as tall as it is wide.
struct Map {
    centre: [f64; 2],
    metres_per_row: f64,
    size: [usize; 2],
}

fn ground(actor: &Actor) -> Option<[f64; 2]> {
    let [x, y, _] = actor.position()?.coordinates();
    Some([x.to_f64(), y.to_f64()])
}

impl Map {
    fn fitting(points: &[[f64; 2]], size: [usize; 2]) -> Self {
        let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
            points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| {
                (low.min(point[axis]), high.max(point[axis]))
            })
        });
        let [columns, rows] = size.map(|cells| cells.saturating_sub(2).max(1) as f64);
        let metres_per_row =
            round_up((2.0 * (right - left) / columns).max((top - bottom) / rows).max(LEAST_METRES_PER_ROW));
        // On whole cells, so that one who stands still does not shake as others walk.
        let centre = [f64::midpoint(left, right), f64::midpoint(bottom, top)]
            .map(|middle| (middle / metres_per_row).round() * metres_per_row);
        Self { centre, metres_per_row, size }
    }

    fn cell(&self, [x, y]: [f64; 2]) -> Option<(usize, usize)> {
        let offsets = [2.0 * (x - self.centre[0]), self.centre[1] - y];
        let [column, row] = [0, 1].map(|axis| {
            let place = (offsets[axis] / self.metres_per_row).round() + (self.size[axis] / 2) as f64;
            (0.0..self.size[axis] as f64).contains(&place).then_some(place as usize)
        });
        column.zip(row)
    }
}

/// The cells that labels have taken.
struct Floor {
    taken: Vec<Vec<bool>>,
    /// The nearest first.
    nudges: Vec<(isize, isize)>,
}

impl Floor {
    fn new([columns, rows]: [usize; 2]) -> Self {
        let [across, down] = [NUDGE.0.max(columns / 8), NUDGE.1.max(rows / 6)].map(|reach| reach as isize);
        let mut nudges: Vec<_> =
            (-down..=down).flat_map(|y| (-across..=across).map(move |x| (x, y))).collect();
        nudges.sort_by_key(|&(x, y)| (x * x + 4 * y * y, y.abs(), -x));
        Self { taken: vec![vec![false; columns]; rows], nudges }
    }

    /// Whether `cells` of row `y` are on the floor and free, as is the cell after them.
    fn has_room(&self, cells: Range<usize>, y: usize) -> bool {
        let row = self.taken.get(y).filter(|row| cells.end <= row.len());
        row.is_some_and(|row| !row[cells.start..row.len().min(cells.end + 1)].contains(&true))
    }

    fn take(&mut self, cells: Range<usize>, y: usize) {
        self.taken.get_mut(y).and_then(|row| row.get_mut(cells)).unwrap_or_default().fill(true);
    }

    /// Takes the nearest place for a label that has a free cell on each side.
    fn place(&mut self, (x, y): (usize, usize), width: usize) -> Option<(usize, usize)> {
        let nudged = |&(right, down)| x.checked_add_signed(right).zip(y.checked_add_signed(down));
        let mut places = self.nudges.iter().filter_map(nudged);
        let (x, y) = places.find(|&(x, y)| self.has_room(x.saturating_sub(1)..x + width, y))?;
        self.take(x..x + width, y);
        Some((x, y))
    }
}

pub(super) fn draw(view: &View, scene: &Scene, sheet: &mut Sheet) {
    let (party, watched) = (scene.party(), scene.actor());
    let present = || scene.world.actors().iter().filter(|actor| actor.is_present());
    let framed = if scene.world.actors().len() <= FEW || party.len() < 2 {
        present().collect()
    } else if view.enlarged {
        // Healers are on no table while they heal nobody who is, but they belong to the fight.
        let teams: HashMap<_, _> = party.iter().skip(1).map(|member| (member.team(), member)).collect();
        let is_with_them = |actor: &&Actor| teams.values().any(|member| member.is_friendly_to(actor));
        party.iter().copied().chain(present().filter(is_with_them)).collect()
    } else {
        party.clone()
    };
    let points: Vec<_> = framed.into_iter().filter_map(ground).collect();
    if points.is_empty() {
        return sheet.explain("No position is known.");
    }
    let map = Map::fitting(&points, [sheet.width().saturating_sub(1), sheet.height()]);
    let ruler = format!("└{:─^7}┘", format!("{:.0}m", map.metres_per_row * 4.0));
    let (mut floor, bottom) = (Floor::new(map.size), map.size[1].saturating_sub(1));
    let ruler_start = sheet.put_before(map.size[0], bottom, &ruler, FAINT);
    floor.take(ruler_start.saturating_sub(cells("+999 "))..map.size[0], bottom);
    if let Some((from, to)) =
        watched.and_then(|actor| ground(actor).zip(ground(scene.situation(actor).target()?)))
    {
        let steps = sheet.width().max(1);
        let between = (0..steps)
            .map(|step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps as f64));
        for (x, y) in between.filter_map(|point| map.cell(point)) {
            sheet.put(x, y, "·", PLAIN);
        }
    }
    let members: HashSet<_> = party.iter().map(|member| member.id()).collect();
    let everyone = party
        .iter()
        .copied()
        .filter(|actor| actor.is_present())
        .chain(present().filter(|actor| !members.contains(&actor.id())));
    let in_view: Vec<_> = everyone.filter_map(|actor| Some((actor, map.cell(ground(actor)?)?))).collect();
    let brief = |actor: &Actor| if actor.is_dead() { "×".to_owned() } else { initial(actor.name()) };
    let place = |&(actor, cell)| Some((actor, floor.place(cell, cells(&brief(actor)))?));
    let placed: Vec<_> = in_view.iter().filter_map(place).collect();
    if placed.len() < in_view.len() {
        sheet.put_before(ruler_start, bottom, &format!("+{} ", in_view.len() - placed.len()), FAINT);
    }
    for (actor, (x, y)) in placed {
        let mut label = brief(actor);
        let rest = x + cells(&label)..x + cells(actor.name());
        if sheet.width() >= WIDE && !actor.is_dead() && floor.has_room(rest.clone(), y) {
            floor.take(rest, y);
            label = actor.name().to_string();
        }
        let weight = if actor.is_dead() || actor.hidden_since().is_some() { FAINT } else { STRONG };
        let mark = if watched.is_some_and(|watched| watched.id() == actor.id()) { INVERSE } else { PLAIN };
        sheet.put(x, y, &label, view.colour(actor.id()).patch(weight).patch(mark));
        sheet.part(x, y, cells(&label), 1).offer(Spot::Row(Pick::Actor(actor.name().clone())));
    }
}
