//! The same scenario, as other players might play it on another day.

use aggro_core::{Action, Amount, Seconds};
use aggro_recorder::source::{Scenario, Scheduled};

use super::Dice;

/// It has other dice. Some of the players' deeds come early or late, are weaker or stronger, or are
/// missed. What the level does (spawns, flow, answers and so on) stays as it is.
pub(super) fn vary(scenario: &Scenario, dice: &mut Dice) -> Scenario {
    let mut varied = scenario.clone().with_seed(dice.seed());
    let (rarity, duration) = (dice.pick([2, 4, 10]), scenario.duration());
    let (deeds, rate) = (varied.commands_mut(), scenario.setup().rules.tick_rate);
    deeds.retain(|entry| !(is_deed(entry) && entry.every().is_none() && dice.one_in(4 * rarity)));
    for entry in deeds.iter_mut().filter(|entry| is_deed(entry)) {
        if dice.one_in(rarity) {
            let by = rate
                .time_of(rate.tick_at(Seconds::from_millis(dice.pick([1, 250, 500, 1000, 2000]))))
                .nanos();
            let moved = if dice.one_in(2) { u64::saturating_add } else { u64::saturating_sub };
            entry.retime(|time| Seconds::from_nanos(moved(time.nanos(), by)).min(duration));
        }
        if let Action::Damage { amount, .. } | Action::Heal { amount, .. } = &mut entry.command_mut().action
            && dice.one_in(rarity)
        {
            let percent = dice.pick([50, 80, 90, 110, 120, 200]);
            let scaled = |points: i64| points.saturating_mul(percent) / 100;
            *amount = Amount { low: scaled(amount.low), high: scaled(amount.high) };
        }
    }
    varied
}

fn is_deed(entry: &Scheduled) -> bool {
    let action = &entry.command().action;
    action.needs_target()
        || matches!(action, Action::Cast(_) | Action::Move(_) | Action::Hide | Action::Reveal)
}
