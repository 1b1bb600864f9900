//! What auras do to a choice of target, and to the threat behind it.

use aggro_core::world::{Entry, HeldAura};
use aggro_core::{Actor, Aura, BattleTick, Milli, World};

use crate::describe::{Figure, Plain, arithmetic};
use crate::diagnose::words::{Words, name};
use crate::situation::Situation;

/// `until 12s`, or `with no end`.
pub(super) fn until(world: &World, end: Option<BattleTick>) -> String {
    end.map_or_else(|| "with no end".to_owned(), |end| format!("until {}", world.clock(world.tick_when(end))))
}

/// `by Mage's sheep until 12s`, for the longest-lasting aura on `holder` that `does` something.
fn by_aura(world: &World, holder: &Actor, does: impl Fn(&Aura) -> bool) -> Option<String> {
    let auras = holder.auras().iter().filter(|held| does(&held.aura));
    auras.max_by_key(|held| (held.until.is_none(), held.until)).map(|held| by(world, held))
}

fn by(world: &World, held: &HeldAura) -> String {
    format!("by {}'s {} {}", Plain(&held.caster), Plain(&held.aura.name), until(world, held.until))
}

/// The aura whose team `actor` fights for: the newest that has one.
fn team_aura(actor: &Actor) -> Option<&HeldAura> {
    actor.auras().iter().rfind(|held| held.aura.team.is_some())
}

/// `allied by Priest's charm until 9s`, for a source that has stopped being hostile.
pub(super) fn allied(situation: &Situation<'_>, source: &Actor) -> String {
    let held = team_aura(source).or_else(|| team_aura(situation.owner));
    held.map_or_else(|| "an ally".to_owned(), |held| format!("allied {}", by(situation.world, held)))
}

/// `suppressed by Mage's sheep until 12s`, if `source` is.
pub(super) fn suppressed(world: &World, source: &Actor) -> Option<String> {
    by_aura(world, source, |aura| aura.suppress).map(|by| format!("suppressed {by}"))
}

/// Sentences on the auras that change what the owner can do, and on its fixates and taunts that wait.
pub(super) fn on_the_owner(situation: &Situation<'_>) -> Vec<String> {
    let (world, owner, who) = (situation.world, situation.owner, name(situation.owner));
    let stun = by_aura(world, owner, |aura| aura.stun).map(|by| format!("{who} is stunned {by}."));
    let team = team_aura(owner)
        .zip(owner.team())
        .map(|(held, team)| format!("{who} fights for {}, {}.", Plain(team), by(world, held)));
    let forced = situation.forcing().map(|forcing| forcing.source.id());
    let fixates =
        situation.fixates().filter(|(holder, _)| Some(holder.id()) != forced).map(|(holder, held)| {
            let why = match (situation.invalid(holder), forced) {
                (Some(_), _) => &format!("waits, because {} cannot be chosen", name(holder)),
                (None, Some(_)) => "waits behind a newer one",
                (None, None) => "is not what the trace has logged as its target",
            };
            format!("Its fixate on {}, {}, {why}.", name(holder), until(world, held.until))
        });
    let is_fixated = situation.forcing().is_some_and(|forcing| forcing.fixate.is_some());
    let taunt = situation.taunts().rfind(|taunt| is_fixated && world.battle_tick() < taunt.until);
    let taunt = taunt.filter(|taunt| Some(taunt.source) != forced && situation.knows_end(taunt));
    let taunt = taunt.map(|taunt| {
        format!("{}'s taunt does not count: a fixate comes before a taunt.", world.name(taunt.source))
    });
    stun.into_iter().chain(team).chain(fixates).chain(taunt).collect()
}

/// Sentences on how auras have changed the threat of `entry`: its latest arithmetic, and its redirects.
pub(super) fn on_threat(situation: &Situation<'_>, entry: Entry<'_>) -> Vec<String> {
    let (world, source) = (situation.world, situation.world.actor(entry.source()));
    let gain =
        entry.last_gain().filter(|(_, gain)| gain.source == *source.name() && !gain.factors.is_empty());
    let gain = gain.map(|(tick, gain)| format!("At {}: {}.", world.clock(tick), Plain(&arithmetic(gain))));
    let is_cut = |&(word, amount): &(&str, Milli)| amount < Milli::ZERO && word != "decay";
    let was_cut = entry.gains_by_word().iter().any(is_cut);
    let received = entry.redirected().iter().map(|sum| {
        // A cut takes its share of what was redirected, and decay may take more than all the rest.
        let is_whole = !was_cut && sum.amount <= entry.regular();
        let how = if is_whole { "of it came" } else { "came to it, before its losses," };
        format!("{} {how} by {}'s {}.", Figure(sum.amount).rounded(), Plain(&sum.from), Plain(&sum.aura))
    });
    let redirects = world
        .bonds(source)
        .filter(|(holder, held)| held.aura.redirect > Milli::ZERO && holder.is_hostile_to(situation.owner));
    // A game's own AI may fail to carry out a redirect that it logged.
    let goes = if situation.is_complete() { "goes" } else { "should go" };
    let mut left = Milli::ONE;
    let given = redirects.map(|(holder, held)| {
        let share = held.aura.redirect.min(left);
        left = left - share;
        let (percent, aura) = (share.times(Milli::whole(100)), Plain(&held.aura.name));
        format!(
            "{percent}% of its new threat {goes} to {} by {aura} {}.",
            name(holder),
            until(world, held.until)
        )
    });
    gain.into_iter().chain(received).chain(given).collect()
}
