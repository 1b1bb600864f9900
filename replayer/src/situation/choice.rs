//! The core's choice of target, under the rules that are known and with a trace's taunts.

use aggro_core::world::{Contender, HeldAura, Part, Validity};
use aggro_core::{Actor, ActorId, BattleTick, Choice, Force, Measure, Milli, ThreatSettings, Tick};

use super::Situation;

/// Why a source cannot be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    /// It is dead or has left.
    Gone,
    /// It has been hidden from the owner since this tick.
    Hidden(Tick),
    /// It is beyond a limit of range.
    Far {
        /// How far it is from the owner.
        distance: Milli,
        /// The key of the limit: `forget_distance` or `reach`.
        setting: &'static str,
        /// The limit.
        limit: Milli,
    },
    /// It has stopped being hostile to the owner.
    Allied,
}

/// What forces an owner's target, whatever anyone's threat.
#[derive(Clone, Copy, Debug)]
pub struct Forcing<'w> {
    /// The actor that must be the target.
    pub source: &'w Actor,
    /// When that ends. A fixate may have no end.
    pub until: Option<BattleTick>,
    /// The fixate that does it. With none, it is a taunt.
    pub fixate: Option<&'w HeldAura>,
}

impl<'w> Situation<'w> {
    fn choice(&self) -> Choice<'w, '_> {
        Choice::new(self.world, self.owner).under(self.rules.settings())
    }

    /// Why the owner cannot choose `source`, if so. A limit that is unknown excludes nobody.
    pub fn invalid(&self, source: &Actor) -> Option<Invalid> {
        let (choice, settings) = (self.choice(), self.rules.settings());
        let far = |setting, limit| {
            Some(Invalid::Far {
                distance: self.owner.position()?.distance(source.position()?),
                setting,
                limit,
            })
        };
        match choice.validity(source) {
            _ if !source.is_active() => Some(Invalid::Gone),
            _ if choice.forgets(source) => far("forget_distance", settings.forget_distance),
            Validity::OutOfReach => far("reach", settings.reach?),
            Validity::Hidden(since) => Some(Invalid::Hidden(since)),
            Validity::Allied => Some(Invalid::Allied),
            _ => None,
        }
    }

    /// Whether `source` is passed over, because it is suppressed and another valid source is not.
    /// Such a challenger cannot take the target, and such a target has no margin.
    pub fn is_passed_over(&self, source: &Actor) -> bool {
        source.is_suppressed() && self.choice().passes_over_suppressed()
    }

    /// The latest taunt of each source on the owner, oldest first. In a trace their time may be up.
    pub fn taunts(&self) -> impl DoubleEndedIterator<Item = Part> {
        let (rate, default) = (self.world.rules().tick_rate, self.owner.settings().taunt_duration);
        self.world.taunts(self.owner).copied().map(move |mut taunt| {
            // The importer gave it aggro's default length, and the whole trace has shown the game's.
            if let Some(shown) =
                self.rules.taunt_duration().filter(|_| self.world.is_assumed(self.owner, &taunt))
            {
                let began = BattleTick(taunt.until.0.saturating_sub(rate.ticks_in(default)));
                taunt.until = began.after(rate.ticks_in(shown));
            }
            taunt
        })
    }

    /// Whether the end of one of the [`taunts`](Self::taunts) is known. If not, it is aggro's default.
    pub fn knows_end(&self, taunt: &Part) -> bool {
        !self.world.is_assumed(self.owner, taunt) || self.rules.taunt_duration().is_some()
    }

    /// The latest taunt of `source` on the owner.
    pub fn taunt_by(&self, source: ActorId) -> Option<Part> {
        self.taunts().find(|taunt| taunt.source == source)
    }

    /// The owner's fixates with their holders, oldest first. One whose holder cannot be chosen waits.
    pub fn fixates(&self) -> impl DoubleEndedIterator<Item = (&'w Actor, &'w HeldAura)> {
        self.choice().fixates()
    }

    /// The fixate that should force the target. A game's own AI may be ignoring it.
    pub fn fixate(&self) -> Option<Forcing<'w>> {
        let Force::Fixate(source, held) = self.choice().force()? else { return None };
        Some(Forcing { source, until: held.until, fixate: Some(held) })
    }

    /// The taunt that should force the target. A game's own AI may be ignoring it.
    pub fn taunt(&self) -> Option<Part> {
        let can_force = |taunt: &Part| {
            self.world.battle_tick() < taunt.until
                && self.rules.taunt_forces() != Some(false)
                && !self.rules.settings().taunt_immune
                && self.invalid(self.world.actor(taunt.source)).is_none()
        };
        self.taunts().rfind(can_force).filter(|_| self.fixate().is_none())
    }

    /// What forces the target. In a trace, that is only what the game obeys, and only a taunt whose end is known.
    pub fn forcing(&self) -> Option<Forcing<'w>> {
        let by_taunt = || {
            let ours = self.world.table(self.owner).forcing_taunt().copied();
            let taunt = ours.or_else(|| self.taunt().filter(|taunt| self.knows_end(taunt)))?;
            Some(Forcing { source: self.world.actor(taunt.source), until: Some(taunt.until), fixate: None })
        };
        let is_obeyed =
            |forcing: &Forcing<'_>| self.is_complete() || self.owner.target() == Some(forcing.source.id());
        self.fixate().or_else(by_taunt).filter(is_obeyed)
    }

    /// The lowest and the highest threat that `challenger` may need against `held`, under `settings`.
    /// They differ if the ratio depends on a distance that is unknown.
    pub fn marks(&self, held: Milli, challenger: &Actor, settings: &ThreatSettings) -> [Milli; 2] {
        let mark = |settings| self.choice().under(settings).mark(Measure::Threat, held, challenger);
        let is_placed = self.owner.position().and(challenger.position()).is_some();
        let Some(far_ratio) = settings.switch_ratio_far.filter(|_| !is_placed) else {
            return [mark(settings); 2];
        };
        let mut from_afar = settings.clone();
        from_afar.switch_ratio = far_ratio;
        let (near, far) = (mark(settings), mark(&from_afar));
        [near.min(far), near.max(far)]
    }

    /// What the selector compares, unless a trace lacks that for a source on the table.
    pub(crate) fn measure(&self) -> Option<Measure> {
        let is_known = |measure, source: &Actor| match measure {
            Measure::Distance => self.owner.position().and(source.position()).is_some(),
            Measure::Hp => source.hp().is_some(),
            _ => true,
        };
        let mut sources = self.world.table(self.owner).entries().map(|it| self.world.actor(it.source()));
        self.rules.measure().filter(|&measure| self.is_complete() || sources.all(|it| is_known(measure, it)))
    }

    /// The sources on the owner's table, longest there first. Only a challenger has a mark, and only
    /// while that is known and nothing forces the target.
    pub fn contenders(&self) -> Vec<Contender<'w>> {
        let is_contested = self.rules.has_margin()
            && self.forcing().is_none()
            && self.target().is_some_and(|target| self.invalid(target).is_none());
        let mut contenders = self.choice().contenders(self.measure());
        for it in &mut contenders {
            let is_known = it.distance.is_some() || !self.mark_needs_distance();
            it.mark = it.mark.filter(|_| {
                is_contested && is_known && !it.is_passed_over && self.invalid(it.source).is_none()
            });
        }
        contenders
    }

    fn mark_needs_distance(&self) -> bool {
        let ThreatSettings { switch_ratio, switch_ratio_far, .. } = *self.rules.settings();
        self.rules.measure() == Some(Measure::Distance)
            || switch_ratio_far.is_some_and(|far| far != switch_ratio)
    }
}
