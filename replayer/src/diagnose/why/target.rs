//! The sentences about an actor's target: who it is, why it is kept, and what else the actor is acting on.

use aggro_core::world::LastSwitch;
use aggro_core::{Actor, Flow, Measure, World};

use super::not::{departed, no_switch_yet, out_of_the_fight};
use super::{Explanation, Footing, Standing, auras};
use crate::describe::{Plain, SwitchSentence, score};
use crate::diagnose::words::{Words, how_gone, name};
use crate::situation::Situation;

/// The target and since when; or that the actor is dead or has left.
pub(super) fn headline(situation: &Situation<'_>) -> String {
    let (world, owner, who) = (situation.world, situation.owner, name(situation.owner));
    let since =
        owner.last_switch().map_or_else(String::new, |last| format!(", since {}", world.clock(last.tick)));
    match situation.target() {
        _ if !owner.is_active() => format!("{who} {}.", how_gone(world, owner)),
        Some(target) => format!("{who}'s target is {}{since}.", name(target)),
        None if situation.knows_target() => format!("{who} has no target{since}."),
        None => format!("The trace has not told {who}'s target."),
    }
}

/// Why the target is kept and who is closest, or why there is no target.
pub(super) fn gist(explanation: &Explanation, situation: &Situation<'_>) -> String {
    match situation.target() {
        Some(target) if !situation.owner.is_active() => format!("Its last target was {}.", name(target)),
        None if !situation.owner.is_active() => "It has no target.".to_owned(),
        Some(target) => why_kept(explanation, situation, target),
        None => why_none(explanation, situation),
    }
}

/// The last switch, the gist, and whatever else bears on the target.
pub(super) fn reasons(situation: &Situation<'_>, gist: &str) -> Vec<String> {
    let (world, owner) = (situation.world, situation.owner);
    let switch = owner.last_switch().map(|last| switch(world, last));
    let state = owner.own_state().map(|state| format!("The game gives its state as {}.", Plain(state)));
    let paused = (world.flow() == Flow::Paused)
        .then(|| "The fight is paused: nothing decays, expires or acts.".to_owned());
    let choice = [switch, Some(gist.to_owned()), elsewhere(situation)].into_iter().flatten();
    choice.chain(auras::on_the_owner(situation)).chain(state).chain(paused).collect()
}

pub(super) fn switch(world: &World, last: &LastSwitch) -> String {
    format!("At {} {}", world.clock(last.tick), SwitchSentence::of_last(last, world))
}

/// Says so if the actor is acting on an enemy that is not its target.
fn elsewhere(situation: &Situation<'_>) -> Option<String> {
    let (world, owner, victim) = (situation.world, situation.owner, name(situation.acting_on()?));
    Some(if let Some(cast) = world.cast_of(owner) {
        let (began, lands) = (world.clock(cast.began), world.clock(world.tick_when(cast.span.until)));
        format!("Its {}, begun at {began}, still lands on {victim} at {lands}.", Plain(&cast.skill))
    } else {
        let state = owner.tree()?;
        let leaf = Plain(world.tree(state.tree).node(state.leaf?).name());
        format!("But {} is really acting on {victim}: its leaf {leaf} does not use the target.", name(owner))
    })
}

fn why_kept(explanation: &Explanation, situation: &Situation<'_>, target: &Actor) -> String {
    let (world, held) = (situation.world, name(target));
    if !target.is_active() {
        let is_later = |last: &LastSwitch| last.tick > target.life_changed();
        let switch = match situation.owner.last_switch().filter(|last| is_later(last)) {
            Some(_) => "it was chosen after that",
            None => no_switch_yet(situation).1,
        };
        return format!("{held} {}; {switch}.", how_gone(world, target));
    }
    let Some(forcing) = situation.forcing() else {
        return by_the_game(explanation, situation)
            .unwrap_or_else(|| by_the_table(explanation, situation, target));
    };
    let force = match forcing.fixate {
        Some(held) => format!("Its fixate on {} ({})", name(forcing.source), Plain(&held.aura.name)),
        None => format!("{}'s taunt", name(forcing.source)),
    };
    let until = auras::until(world, forcing.until);
    if forcing.source.id() != target.id() {
        format!("{force} is to take the target; {}.", no_switch_yet(situation).1)
    } else if forcing.fixate.is_none() && situation.rules.taunt_forces().is_none() {
        format!("{force} lasts {until}; the trace does not show whether a taunt forces the target.")
    } else {
        format!("{force} forces the target {until}, whatever anyone's threat.")
    }
}

/// What is known of a choice that the threat table does not explain.
fn by_the_game(explanation: &Explanation, situation: &Situation<'_>) -> Option<String> {
    if let Some(scores) = explanation.target_scores() {
        return Some(scores.message.clone());
    }
    Some(match (explanation.measure, situation.rules.selector()) {
        (None, Some(selector)) if situation.is_complete() => {
            format!("The game's own selector, {}, chooses among the valid sources.", Plain(selector))
        }
        (None, Some(_)) => {
            "The game does not choose by threat, and the trace does not log what it compares.".to_owned()
        }
        _ if situation.knows_threat() => return None,
        (Some(Measure::Distance), _) => {
            "The game chooses the nearest; whom it can choose from is unknown.".to_owned()
        }
        (Some(Measure::Hp), _) => {
            "The game chooses the lowest hp; whom it can choose from is unknown.".to_owned()
        }
        _ => format!(
            "The trace does not log what {} compares, so how the others stand is unknown.",
            name(situation.owner)
        ),
    })
}

fn by_the_table(explanation: &Explanation, situation: &Situation<'_>, target: &Actor) -> String {
    let (held, contenders) = (name(target), &explanation.contenders);
    let holds = match contenders.iter().find(|standing| standing.source == *target.name()) {
        Some(standing) if standing.status != Footing::Target => format!("{held} is {}", standing.note),
        Some(_) if target.is_suppressed() => {
            format!("{held} is {}", auras::suppressed(situation.world, target).unwrap_or_default())
        }
        Some(standing) if explanation.measure.is_some() => {
            format!("{held} holds it at {}", score(explanation.measure, standing.score))
        }
        Some(standing) => format!("{held} has {} threat", score(None, standing.threat)),
        None if situation.threat(target.name()).is_some() => format!("{held} is not on the table"),
        None => format!("The trace logs no threat for {held}"),
    };
    // The table is sorted, so with no marks the first challenger is the best.
    let challengers = contenders.iter().filter(|standing| standing.status == Footing::Challenger);
    match challengers.min_by_key(|standing| standing.short_by) {
        Some(closest) if closest.mark.is_some() => {
            format!("{holds}; closest is {}, {}.", Plain(&closest.source), closest.note)
        }
        Some(best) => format!(
            "{holds}; the best of the others is {}, at {}.",
            Plain(&best.source),
            score(explanation.measure, best.score)
        ),
        None if situation.is_complete() => format!("{holds}, and nobody else can be chosen."),
        None => format!("{holds}, and nobody else with logged threat can be chosen."),
    }
}

fn why_none(explanation: &Explanation, situation: &Situation<'_>) -> String {
    let can_be_chosen =
        |standing: &&Standing| matches!(standing.status, Footing::Challenger | Footing::LockedOut);
    let departure = situation.world.table(situation.owner).departures().last();
    if let Some((_, reason)) = out_of_the_fight(situation) {
        return format!("{reason}.");
    }
    match (explanation.target_scores(), explanation.contenders.iter().find(can_be_chosen), departure) {
        (Some(scores), ..) => scores.message.clone(),
        (_, Some(best), _) if !situation.is_complete() => {
            format!(
                "{} has {} threat; {}.",
                Plain(&best.source),
                score(None, best.threat),
                no_switch_yet(situation).1
            )
        }
        (_, Some(_), _) if explanation.measure.is_none() => {
            "The game's own selector chose nobody.".to_owned()
        }
        (_, Some(best), _) => {
            format!("{} can be chosen; {}.", Plain(&best.source), no_switch_yet(situation).1)
        }
        _ if !explanation.contenders.is_empty() => "Nobody on its table can be chosen.".to_owned(),
        (.., Some(departure)) => format!("Its table is empty: {}.", departed(situation, departure).1),
        _ if situation.knows_threat() => "Its table is empty: nobody has gained threat on it.".to_owned(),
        _ if !situation.knows_target() => format!(
            "It has logged no switch since it appeared at {}.",
            situation.world.clock(situation.owner.spawned())
        ),
        _ => format!("The trace does not log what {} compares.", name(situation.owner)),
    }
}
