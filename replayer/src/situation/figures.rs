//! The figures of a situation that charts and lists show.

use aggro_core::world::Scores;
use aggro_core::{BattleTick, Milli, Name, Seconds};

use super::Situation;
use crate::describe::Clock;

impl<'w> Situation<'w> {
    /// The actor's hit points as a percentage of its full ones, if both are known. Only the dead have 0.
    pub fn health(&self) -> Option<Milli> {
        let (hp, full) = (self.owner.hp()?, self.owner.max_hp().filter(|&full| full > 0)?);
        let thousandths = i128::from(hp.clamp(0, full)) * 100_000 / i128::from(full);
        Some(Milli::from_thousandths((thousandths as i64).max((hp > 0).into())))
    }

    /// The scores that stand in for threat in a game that logs none: those of targets, or else the first sort.
    pub fn main_scores(&self) -> Option<&'w Scores> {
        let scores = self.owner.scores();
        let main = scores.iter().find(|scores| scores.of == Scores::OF_TARGET).or(scores.first());
        main.filter(|_| !self.knows_threat())
    }

    /// What a chart draws: each source's regular threat, which no taunt's bonus flattens, or else the main scores.
    pub fn curve_values(&self) -> impl Iterator<Item = (&'w Name, Milli)> + use<'w> {
        let world = self.world;
        let threat =
            world.table(self.owner).entries().map(move |it| (world.actor(it.source()).name(), it.regular()));
        let scores = self.main_scores().into_iter().flat_map(|scores| scores.scores.iter());
        threat.chain(scores.map(|(option, score)| (option, *score)))
    }

    /// The actor's auras with their stacks and time left: `sunder ×3 12s, stance`.
    pub fn auras_in_brief(&self) -> String {
        let (now, rate) = (self.world.battle_tick(), self.world.rules().tick_rate);
        let auras = self.owner.strongest_auras().into_iter().map(|held| {
            let stacks = (held.stacks > 1).then(|| format!(" ×{}", held.stacks));
            let tenths = |until: BattleTick| rate.duration_of(until.since(now)).nanos().div_ceil(100_000_000);
            let left =
                held.until.map(|until| format!(" {}", Clock(Seconds::from_millis(tenths(until) * 100))));
            format!("{}{}{}", held.aura.name, stacks.unwrap_or_default(), left.unwrap_or_default())
        });
        auras.collect::<Vec<_>>().join(", ")
    }
}
