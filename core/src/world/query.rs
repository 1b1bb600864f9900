//! Questions about a world that both the rules and those who explain them ask.

use std::cmp::Ordering;

use super::{Actor, ActorId, Blackboard, Cast, Schedule, Side, Table, World};
use crate::space::Squared;
use crate::{Authority, BattleTick, Flow, Milli, Name};

impl World {
    /// The threat table of `owner`.
    #[inline]
    pub fn table<'w>(&self, owner: &'w Actor) -> Table<'w> {
        Table { owner, decay_so_far: self.decay_so_far(owner) }
    }

    /// The cast that `actor` is in the middle of. A trace need not log its end, so there it ends with its time or its caster.
    #[doc(hidden)]
    pub fn cast_of<'w>(&self, actor: &'w Actor) -> Option<&'w Cast> {
        let goes_on = |cast: &Cast| {
            self.battle_tick() < cast.span.until && actor.is_active() && actor.life_changed() <= cast.began
        };
        actor.cast().filter(|cast| self.rules().authority != Authority::Trace || goes_on(cast))
    }

    /// The actor at which `cast` was aimed, unless another life has its slot by now.
    #[doc(hidden)]
    pub fn target_of(&self, cast: &Cast) -> Option<&Actor> {
        cast.target.map(|id| self.actor(id)).filter(|target| target.spawned() <= cast.began)
    }

    /// The blackboard of `actor`.
    pub fn blackboard<'w>(&'w self, actor: &'w Actor) -> Blackboard<'w> {
        Blackboard { world: self, actor }
    }

    /// Whether the tree of `actor` ticked on this tick, with an event or without.
    pub fn tree_ticked(&self, actor: &Actor) -> bool {
        let Some(tree) = actor.tree.as_ref().filter(|tree| tree.leaf.is_some()) else { return false };
        let scheduled = self.rules().authority != Authority::Trace && self.flow() == Flow::Battle;
        tree.recorded == self.tick() || (scheduled && self.is_due(actor))
    }

    /// When a temporary part next ends on the table of `owner`, or decay takes the last of an entry.
    pub(crate) fn next_ending_on_table(&self, owner: &Actor) -> Option<BattleTick> {
        let fades =
            owner.fades_at().and_then(|decay| self.tick_of_decay(decay, owner.settings().decay_per_second));
        self.table(owner).parts().iter().map(|part| part.until).chain(fades).min()
    }

    /// Whether the schedule of `actor` has its tree tick now.
    #[inline]
    pub(crate) fn is_due(&self, actor: &Actor) -> bool {
        let now = self.battle_tick().0;
        match actor.schedule() {
            Schedule::Near => self.index.near_interval == 1 || now.is_multiple_of(self.index.near_interval),
            Schedule::Far | Schedule::OffScreen => {
                (u64::from(now) + actor.id.index() as u64).is_multiple_of(self.index.far_interval.into())
            }
        }
    }

    /// The living actors of one side within `radius` of `me`, in no particular order.
    pub(crate) fn around<'w>(
        &'w self,
        me: &'w Actor,
        radius: Milli,
        side: Side,
    ) -> impl Iterator<Item = &'w Actor> {
        let centre = me.position.unwrap_or_default();
        let wanted = move |team: &Name| self.is_on_side(me, team, side);
        let from_grid = self.index.grid.around(centre, radius, self.actors().len() / 2, wanted);
        let everyone = if from_grid.is_some() { &[] } else { self.actors() };
        let on_side = move |actor: &&Actor| actor.is_active() && actor.team.as_ref().is_some_and(wanted);
        (from_grid.into_iter().flatten().map(|id| self.actor(id)))
            .chain(everyone.iter().filter(on_side))
            .filter(move |actor| actor.position.is_some_and(|there| centre.is_within(radius, there)))
    }

    pub(crate) fn has_enemy_within(&self, me: &Actor, radius: Milli) -> bool {
        self.around(me, radius, Side::Enemies).any(|_| true)
    }

    /// Ties go to the lowest id.
    pub(crate) fn nearest_enemy(&self, me: &Actor, radius: Milli) -> Option<ActorId> {
        let seen = self.around(me, radius, Side::Enemies).filter(|enemy| enemy.hidden_from(me).is_none());
        seen.map(|enemy| (me.squared_distance(enemy), enemy.id)).min().map(|(_, id)| id)
    }

    /// Ties go to the lowest id.
    pub(crate) fn weakest_ally(&self, me: &Actor, radius: Milli) -> Option<ActorId> {
        let weaker = |a: &&Actor, b: &&Actor| compare_health(a, b).then(a.id.cmp(&b.id));
        self.around(me, radius, Side::Allies).min_by(weaker).map(Actor::id)
    }
}

impl Actor {
    /// Zero where a position is unknown, so that no rule of distance applies.
    #[inline]
    pub(crate) fn squared_distance(&self, other: &Self) -> Squared {
        self.position
            .zip(other.position)
            .map_or_else(Squared::default, |(here, there)| here.squared_distance(there))
    }
}

/// By share of full hit points, exactly. Unknown hit points count as full.
fn compare_health(a: &Actor, b: &Actor) -> Ordering {
    let share = |actor: &Actor| {
        actor.hp().zip(actor.max_hp()).map_or((1, 1), |(hp, full)| (i128::from(hp), i128::from(full)))
    };
    let ((hp_a, full_a), (hp_b, full_b)) = (share(a), share(b));
    (hp_a * full_b).cmp(&(hp_b * full_a))
}
