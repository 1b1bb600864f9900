//! Who is near a place, without a look at everyone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drift::Drift;
use super::{Actor, ActorId};
use crate::{Milli, Name, Position};

/// Cells are 2^16 mm, about 66 m, across: the usual query of 30 m touches four at most.
const CELL_BITS: u32 = 16;

pub(super) type Cell = (i32, i32);

/// The living actors that are in the fight, by cell and team. Height plays no part.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    cells: FxHashMap<Cell, Vec<Team>>,
    /// The teams that have gained or lost a member on this tick.
    pub(super) changed_teams: FxHashSet<Name>,
}

#[derive(Clone, Debug)]
struct Team {
    name: Name,
    members: Vec<ActorId>,
}

impl Grid {
    /// The cell that `actor` belongs in, if any.
    #[inline]
    pub(super) fn cell_of(actor: &Actor) -> Option<Cell> {
        actor.position.filter(|_| actor.is_active()).map(cell_with)
    }

    /// Puts `actor` there, and returns the millimetres that it has gone, at most.
    #[inline(always)]
    pub(super) fn move_body(&mut self, actor: &mut Actor, to: Position) -> u64 {
        let from = actor.position.replace(to);
        if from.is_none_or(|from| cell_with(from) != cell_with(to)) {
            self.follow(actor, from);
        }
        from.map_or(Drift::OUT_OF_SIGHT, |from| from.steps_to(to))
    }

    /// Files `actor` where it is now, and no longer at `from`.
    #[cold]
    fn follow(&mut self, actor: &Actor, from: Option<Position>) {
        if actor.is_active() {
            self.relocate(actor, from.map(cell_with), Self::cell_of(actor));
        }
    }

    pub(super) fn relocate(&mut self, actor: &Actor, from: Option<Cell>, to: Option<Cell>) {
        let Some(team) = &actor.team else { return };
        if from.is_some() != to.is_some() {
            self.changed_teams.insert(team.clone());
        }
        if let Some(cell) = from {
            self.members(cell, team).retain(|&member| member != actor.id);
        }
        if let Some(cell) = to {
            self.members(cell, team).push(actor.id);
        }
    }

    /// Files `actor` under its team, in place of `former`.
    pub(super) fn change_team(&mut self, actor: &Actor, former: Option<&Name>) {
        let cell = Self::cell_of(actor);
        if let Some((cell, former)) = cell.zip(former) {
            self.members(cell, former).retain(|&member| member != actor.id);
            self.changed_teams.insert(former.clone());
        }
        self.relocate(actor, None, cell);
    }

    fn members(&mut self, cell: Cell, name: &Name) -> &mut Vec<ActorId> {
        let teams = self.cells.entry(cell).or_default();
        let place = teams.iter().position(|team| team.name == *name).unwrap_or_else(|| {
            teams.push(Team { name: name.clone(), members: Vec::new() });
            teams.len() - 1
        });
        &mut teams[place].members
    }

    /// The members of the wanted teams in the cells that a circle touches, in no particular order.
    ///
    /// None if there are more such cells than `budget`, so that a look at everyone is cheaper.
    pub(super) fn around(
        &self,
        centre: Position,
        radius: Milli,
        budget: usize,
        wanted: impl Fn(&Name) -> bool,
    ) -> Option<impl Iterator<Item = ActorId>> {
        let [x, y, _] = centre.millimetres();
        let radius = radius.thousandths().clamp(0, u32::MAX.into());
        let (columns, rows) =
            (cell_at(x - radius)..cell_at(x + radius) + 1, cell_at(y - radius)..cell_at(y + radius) + 1);
        (columns.len().saturating_mul(rows.len()) <= budget).then(|| {
            let cells = columns.flat_map(move |column| rows.clone().map(move |row| (column, row)));
            let teams = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
            teams.filter(move |team| wanted(&team.name)).flat_map(|team| team.members.iter().copied())
        })
    }
}

#[inline]
fn cell_with(position: Position) -> Cell {
    let [x, y, _] = position.millimetres();
    (cell_at(x), cell_at(y))
}

#[inline]
fn cell_at(millimetres: i64) -> i32 {
    (millimetres >> CELL_BITS) as i32
}
