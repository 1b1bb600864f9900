//! The ground from above, around the watched actor and those it fights.

use aggro_core::Actor;

use super::Pick;
use super::actors::FEW;
use crate::paint::theme::{self, FAINT, INVERSE, PLAIN, STRONG};
use crate::paint::{Sheet, Spot, cells, initial};
use crate::scale::round_up;
use crate::scene::Scene;

pub(super) const ABOUT: &str = "The ground from above, with y upwards. The watched actor is inverted, and a dotted line joins it to its target. \
    The hidden are faint, and × is a corpse. Click an actor to watch it.";

/// The closest that it zooms.
const LEAST_METRES_PER_ROW: f64 = 0.5;
/// From this width, actors have their names and not only their initials.
const WIDE: usize = 40;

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

pub(super) fn draw(scene: &Scene, sheet: &mut Sheet) {
    let (party, watched) = (scene.party(), scene.actor());
    let present = || scene.world.actors().iter().filter(|actor| actor.is_present());
    let framed = if scene.world.actors().len() <= FEW || party.len() < 2 {
        present().collect()
    } else {
        party.clone()
    };
    let points: Vec<_> = framed.into_iter().filter_map(ground).collect();
    if points.is_empty() {
        return sheet.explain("No position is known.");
    }
    let map = Map::fitting(&points, [sheet.width().saturating_sub(1), sheet.height()]);
    let ruler = format!("└{:─^7}┘", format!("{:.0}m", map.metres_per_row * 4.0));
    sheet.put_before(map.size[0], map.size[1].saturating_sub(1), &ruler, FAINT);
    if let Some((from, to)) = watched.and_then(|actor| ground(actor).zip(ground(scene.target_of(actor)?))) {
        let steps = sheet.width().max(1);
        let between = (0..steps)
            .map(|step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps as f64));
        for (x, y) in between.filter_map(|point| map.cell(point)) {
            sheet.put(x, y, "·", PLAIN);
        }
    }
    let is_in_party = |actor: &Actor| party.iter().any(|member| member.id() == actor.id());
    let everyone = party
        .iter()
        .copied()
        .filter(|actor| actor.is_present())
        .chain(present().filter(|actor| !is_in_party(actor)));
    let mut placed: Vec<_> = everyone.filter_map(|actor| Some((actor, map.cell(ground(actor)?)?))).collect();
    let mut taken = vec![false; map.size[0] * map.size[1]];
    let mut claim = |x: usize, y: usize, width: usize| {
        let cells = taken[y * map.size[0]..][..map.size[0]].get_mut(x..x + width);
        cells.filter(|cells| !cells.contains(&true)).map(|cells| cells.fill(true)).is_some()
    };
    let brief = |actor: &Actor| if actor.is_dead() { "×".to_owned() } else { initial(actor.name()) };
    // Those who share a cell stand side by side, while there is room.
    placed.retain_mut(|(actor, (x, y))| {
        (*x..*x + 3).find(|&x| claim(x, *y, cells(&brief(actor)))).map(|free| *x = free).is_some()
    });
    for (actor, (x, y)) in placed {
        let mut label = brief(actor);
        let rest = cells(actor.name()).saturating_sub(cells(&label));
        if sheet.width() >= WIDE && !actor.is_dead() && claim(x + cells(&label), y, rest + 1) {
            label = actor.name().to_string();
        }
        let weight = if actor.is_dead() || actor.hidden_since().is_some() { FAINT } else { STRONG };
        let mark = if watched.is_some_and(|watched| watched.id() == actor.id()) { INVERSE } else { PLAIN };
        sheet.put(x, y, &label, theme::actor(actor.id()).patch(weight).patch(mark));
        sheet.part(x, y, cells(&label), 1).offer(Spot::Row(Pick::Actor(actor.name().clone())));
    }
}
