//! The ways to make a fight smaller. Each offers smaller fights, and goes on from any that is kept.

use std::collections::BTreeSet;
use std::ops::Range;

use aggro_core::{Action, Amount, Authority, Name, Seconds, Targets, Tick, TickRate};
use aggro_recorder::source::{Scenario, Scheduled};

use super::{Shrinker, Step, round, simpler};

/// Those that remove the most come first, so that the others have little left to work on.
pub(super) const PASSES: [fn(&mut Shrinker<'_>) -> Step; 9] = [
    cut_the_end,
    remove_actors,
    remove_commands,
    merge_commands,
    remove_pairs,
    merge_actors,
    close_gaps,
    simplify_commands,
    simplify_setup,
];

/// Up to this many commands or actors, every pair of them is tried.
const FEW: usize = 8;

fn cut_the_end(shrinker: &mut Shrinker<'_>) -> Step {
    let (began, duration) = (shrinker.fault().time.nanos(), shrinker.scenario().duration());
    let after =
        [1, 4, 16, 64].map(|seconds| Seconds::from_millis((began.div_ceil(1_000_000_000) + seconds) * 1000));
    shrinker.first(after.into_iter().filter(|&end| end < duration), |scenario, end| {
        retime(scenario, |time| time.min(end), |entry| entry.at() <= end);
    })?;
    Ok(())
}

/// Removes runs of items: the whole, then halves, and so on down to each alone.
fn remove_runs(
    shrinker: &mut Shrinker<'_>,
    count: impl Fn(&Scenario) -> usize,
    remove: impl Fn(&mut Scenario, Range<usize>),
) -> Step {
    let mut length = count(shrinker.scenario());
    while length > 0 {
        // From the end, because an early command is more often what a later one needs.
        let mut end = count(shrinker.scenario());
        while end > 0 {
            let start = end.saturating_sub(length);
            shrinker.offer(|scenario| remove(scenario, start..end))?;
            end = start.min(count(shrinker.scenario()));
        }
        length /= 2;
    }
    Ok(())
}

fn remove_commands(shrinker: &mut Shrinker<'_>) -> Step {
    remove_runs(
        shrinker,
        |scenario| scenario.commands().len(),
        |scenario, run| drop(scenario.commands_mut().drain(run)),
    )
}

/// A `hide` and its `reveal`, or two equal blows, may only go together.
fn remove_pairs(shrinker: &mut Shrinker<'_>) -> Step {
    let count = shrinker.scenario().commands().len();
    let pairs = (0..count).flat_map(|later| (0..later).map(move |earlier| [later, earlier]));
    shrinker.first(pairs.take_while(|_| (4..=FEW).contains(&count)), |scenario, pair| {
        pair.into_iter().for_each(|place| drop(scenario.commands_mut().remove(place)));
    })?;
    Ok(())
}

/// Those that are there from the start, and then those that spawn.
pub(super) fn actor_names(scenario: &Scenario) -> Vec<Name> {
    let spawned = scenario.commands().iter().filter_map(|entry| match &entry.command().action {
        Action::Spawn(spec) => Some(&**spec),
        _ => None,
    });
    let mut seen = BTreeSet::new();
    let names = scenario.setup().actors.iter().chain(spawned).map(|spec| &spec.name);
    names.filter(|&name| seen.insert(name)).cloned().collect()
}

fn remove_actors(shrinker: &mut Shrinker<'_>) -> Step {
    remove_runs(
        shrinker,
        |scenario| actor_names(scenario).len(),
        |scenario, run| {
            let gone: BTreeSet<_> = actor_names(scenario).drain(run).collect();
            rename(scenario, |name| Some(name).filter(|name| !gone.contains(name)).cloned());
        },
    )
}

/// Has one actor do what another did, and removes that other.
fn merge_actors(shrinker: &mut Shrinker<'_>) -> Step {
    let actors = shrinker.scenario().setup().actors.clone();
    let pairs = actors
        .iter()
        .enumerate()
        .flat_map(|(place, gone)| actors[..place].iter().map(move |kept| (gone, kept)));
    let allies = pairs.take_while(|_| actors.len() <= FEW).filter(|(gone, kept)| gone.team == kept.team);
    shrinker.first(allies, |scenario, (gone, kept)| {
        rename(scenario, |name| Some(if *name == gone.name { &kept.name } else { name }).cloned());
    })?;
    Ok(())
}

/// Removes each actor that has a new name or none. Its commands go to the new name, or go with it.
fn rename(scenario: &mut Scenario, new_name: impl Fn(&Name) -> Option<Name>) {
    let stays = |name: &Name| new_name(name).as_ref() == Some(name);
    scenario.setup_mut().actors.retain(|spec| stays(&spec.name));
    let renamed = |entry: &mut Scheduled| {
        let command = entry.command_mut();
        if let Some(actor) = &mut command.actor {
            let spawns_again = matches!(command.action, Action::Spawn(_)) && !stays(actor);
            *actor = new_name(actor).filter(|_| !spawns_again)?;
        }
        match &mut command.targets {
            Targets::One(name) => *name = new_name(name)?,
            Targets::Many(names) => {
                *names = names.iter().filter_map(&new_name).collect();
                names.first()?;
            }
            _ => {}
        }
        Some(())
    };
    scenario.commands_mut().retain_mut(|entry| renamed(entry).is_some());
}

/// Makes one command of all those in which an actor does one thing to one target.
fn merge_commands(shrinker: &mut Shrinker<'_>) -> Step {
    let mut place = 0;
    while let Some(first) = shrinker.scenario().commands().get(place).cloned() {
        let is_alike = |entry: &Scheduled| {
            let (a, b) = (entry.command(), first.command());
            entry.every().is_none()
                && (&a.actor, &a.targets, a.action.verb()) == (&b.actor, &b.targets, b.action.verb())
        };
        let (before, after) = shrinker.scenario().commands().split_at(place);
        let alike: Vec<_> = after.iter().filter(|entry| is_alike(entry)).cloned().collect();
        if is_alike(&first) && !before.iter().any(is_alike) {
            shrinker.first(merged(&alike), |scenario, merged| {
                scenario.commands_mut().retain(|entry| !is_alike(entry));
                scenario.commands_mut().insert(place, merged);
            })?;
        }
        place += 1;
    }
    Ok(())
}

/// Their sum as one blow at the time of the first or of the last, and one of them repeated.
fn merged(alike: &[Scheduled]) -> Vec<Scheduled> {
    let [first, .., last] = alike else { return Vec::new() };
    let points = |entry: &Scheduled| match entry.command().action {
        Action::Damage { amount, .. } | Action::Heal { amount, .. } => amount.high,
        _ => 0,
    };
    let sum = alike.iter().map(points).fold(0, i64::saturating_add);
    let summed = [first, last].into_iter().filter(|_| sum > 0).cloned().map(|mut entry| {
        if let Action::Damage { amount, .. } | Action::Heal { amount, .. } = &mut entry.command_mut().action {
            *amount = Amount::exactly(sum);
        }
        entry
    });
    let span_millis = last.at().nanos().saturating_sub(first.at().nanos()) / 1_000_000;
    let every = Seconds::from_millis(span_millis / (alike.len() as u64 - 1));
    let repeated = [first, last].map(|like| {
        let mut entry = Scheduled::new(first.at(), like.command().clone());
        entry.set_repeat(Some(every), Some(last.at()));
        entry
    });
    summed.chain(repeated).collect()
}

/// Every time at which something is given, is expected or ends, in order.
fn moments(scenario: &Scenario) -> Vec<Seconds> {
    let rate = scenario.setup().rules.tick_rate;
    let given = scenario.commands().iter().flat_map(|entry| [entry.at()].into_iter().chain(entry.until()));
    let expected = scenario.expectations().iter().map(|entry| rate.time_of(entry.from));
    let all: BTreeSet<_> = given.chain(expected).chain([Seconds::ZERO, scenario.duration()]).collect();
    all.into_iter().collect()
}

/// Makes the time between each two moments shorter or rounder, and moves all that follows.
fn close_gaps(shrinker: &mut Shrinker<'_>) -> Step {
    let mut place = moments(shrinker.scenario()).len();
    while place > 1 {
        place -= 1;
        let [before, moment] = [place - 1, place].map(|place| moments(shrinker.scenario())[place].nanos());
        shrinker.first(round::times(Seconds::from_nanos(moment - before)), |scenario, gap| {
            let moved = |time: u64| (before + gap.nanos()).saturating_add(time.saturating_sub(moment));
            let moved = |time: Seconds| {
                if time.nanos() > before { Seconds::from_nanos(moved(time.nanos())) } else { time }
            };
            retime(scenario, moved, |_| true);
        })?;
        place = place.min(moments(shrinker.scenario()).len());
    }
    Ok(())
}

/// Moves every time of the scenario, after dropping the commands that are not `kept`.
fn retime(scenario: &mut Scenario, moved: impl Fn(Seconds) -> Seconds, kept: impl Fn(&Scheduled) -> bool) {
    let rate = scenario.setup().rules.tick_rate;
    let moved_tick = |tick: Tick| rate.tick_at(moved(rate.time_of(tick)));
    scenario.commands_mut().retain(kept);
    scenario.commands_mut().iter_mut().for_each(|entry| entry.retime(&moved));
    for entry in scenario.expectations_mut() {
        (entry.from, entry.to) = (moved_tick(entry.from), moved_tick(entry.to));
    }
    scenario.set_duration(moved(scenario.duration()));
}

fn simplify_commands(shrinker: &mut Shrinker<'_>) -> Step {
    let mut place = 0;
    while let Some(entry) = shrinker.scenario().commands().get(place).cloned() {
        let is_listed =
            |name: &Name| shrinker.scenario().setup().actors.iter().any(|spec| spec.name == *name);
        let has_changed = match &entry.command().action {
            // An actor that is there from the start needs no command.
            Action::Spawn(spec) if !is_listed(&spec.name) => shrinker.offer(|scenario| {
                scenario.commands_mut().remove(place);
                scenario.setup_mut().actors.push((**spec).clone());
            })?,
            _ => false,
        } || shrinker
            .first(simpler::commands(&entry), |scenario, form| scenario.commands_mut()[place] = form)?;
        place += usize::from(!has_changed);
    }
    Ok(())
}

fn simplify_setup(shrinker: &mut Shrinker<'_>) -> Step {
    shrinker.offer(|scenario| scenario.setup_mut().seed = 0)?;
    shrinker.offer(|scenario| scenario.setup_mut().rules.authority = Authority::Aggro)?;
    if shrinker.scenario().expectations().is_empty() {
        shrinker.offer(|scenario| scenario.setup_mut().rules.tick_rate = TickRate::default())?;
    }
    let mut place = 0;
    while let Some(spec) = shrinker.scenario().setup().actors.get(place) {
        let forms = simpler::actors(spec);
        place +=
            usize::from(!shrinker.first(forms, |scenario, form| scenario.setup_mut().actors[place] = form)?);
    }
    Ok(())
}
