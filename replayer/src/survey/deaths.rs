//! Death recaps: the last blows and heals, the killer, and why the killer was on its victim.

use std::collections::VecDeque;
use std::fmt;

use aggro_core::event::LifeChange;
use aggro_core::{Actor, ActorId, Authority, Event, Name, Seconds, Tick, World};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::describe::{Clock, Figure, Plain, SwitchSentence, Table, clause};
use crate::diagnose::ScanError;
use crate::diagnose::follow::{Observer, follow};
use crate::timeline::Timeline;

/// A recap goes back this far, and has at most [`RECAP_BLOWS`] rows.
const RECAP_TIME: Seconds = Seconds::from_millis(10_000);
const RECAP_BLOWS: usize = 20;
/// A game may report a death this long after the killing blow.
const LATEST_REPORT: Seconds = Seconds::from_millis(2000);

/// A death, with what led to it. It displays as its recap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Death {
    /// Who died.
    pub actor: Name,
    /// Its team, if that is known.
    pub team: Option<Name>,
    /// The tick of the death.
    pub tick: Tick,
    /// The time of that tick.
    pub time: Seconds,
    /// Who dealt the killing blow. None if no blow killed, or the blow had no source.
    pub killer: Option<Name>,
    /// Who died, when and of what, as a sentence.
    pub message: String,
    /// Why the killer was attacking this actor, if the killer's target is known.
    pub reason: Option<String>,
    /// The damage and the heals that it took in its last 10 seconds, oldest first; 20 at most.
    pub recap: Vec<RecapRow>,
    /// What it died of, as the end of a sentence.
    #[serde(skip)]
    cause: String,
}

/// Damage or a heal, in a recap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecapRow {
    /// When it landed.
    pub time: Seconds,
    /// `damage` or `heal`.
    pub kind: &'static str,
    /// Who dealt it, if anyone.
    pub source: Option<Name>,
    /// Its skill or label.
    pub label: Option<Name>,
    /// The damage in full, or the hit points restored.
    pub amount: i64,
    /// The hit points that it left, if they are known.
    pub hp: Option<i64>,
    /// Whether the victim was the source's target then.
    #[serde(skip)]
    on_target: bool,
}

/// The latest blows on each actor.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentBlows(FxHashMap<ActorId, VecDeque<RecapRow>>);

impl RecentBlows {
    /// Takes an event that is about to happen to `world`. If it is a death, returns the recap.
    pub(super) fn event(&mut self, event: &Event, world: &World) -> Option<Death> {
        match *event {
            Event::Damage { source, target, amount, ref label, hp, .. }
            | Event::Heal { source, target, amount, ref label, hp } => {
                let (source, blows) = (source.map(|id| world.actor(id)), self.0.entry(target).or_default());
                if blows.len() == RECAP_BLOWS {
                    blows.pop_front();
                }
                blows.push_back(RecapRow {
                    time: world.rules().tick_rate.time_of(world.tick()),
                    kind: if matches!(event, Event::Heal { .. }) { "heal" } else { "damage" },
                    source: source.map(|source| source.name().clone()),
                    label: label.clone(),
                    amount,
                    // A game that is in charge sets the hit points later, if at all.
                    hp: hp.filter(|_| world.rules().authority != Authority::Game),
                    on_target: source.is_some_and(|source| source.target() == Some(target)),
                });
            }
            Event::Life { actor, change: LifeChange::Death } if !world.actor(actor).is_dead() => {
                return Some(Death::of(world, world.actor(actor), self.0.remove(&actor).unwrap_or_default()));
            }
            Event::Spawn { actor, .. } | Event::Life { actor, change: LifeChange::Revive } => {
                self.0.remove(&actor);
            }
            _ => {}
        }
        None
    }
}

impl Death {
    /// The recap of the death of `actor`, which is dead in a world of `timeline`.
    ///
    /// There is none if the recording does not have the tick of the death.
    #[doc(hidden)]
    pub fn recap_of(timeline: &Timeline, actor: &Actor) -> Result<Option<Self>, ScanError> {
        struct Search<'a>(&'a Name, RecentBlows, Option<Death>);
        impl Observer for Search<'_> {
            fn event(&mut self, event: &Event, world: &World) {
                let death = self.1.event(event, world).filter(|death| death.actor == *self.0);
                self.2 = death.or(self.2.take());
            }
        }
        let died = actor.life_changed();
        let first = Tick(died.0.saturating_sub(timeline.tick_rate().ticks_in(RECAP_TIME)));
        if !actor.is_dead() || died < timeline.first_tick() {
            return Ok(None);
        }
        let search = Search(actor.name(), RecentBlows::default(), None);
        Ok(follow(timeline, first.max(timeline.first_tick())..=died, &mut (), search)?.0.2)
    }

    /// `world` is the one in which `victim` is about to die.
    fn of(world: &World, victim: &Actor, blows: VecDeque<RecapRow>) -> Self {
        let time = world.rules().tick_rate.time_of(world.tick());
        let is_within = |blow: &RecapRow, span: Seconds| time.nanos() - blow.time.nanos() <= span.nanos();
        let recap: Vec<_> = blows.into_iter().filter(|blow| is_within(blow, RECAP_TIME)).collect();
        // Hit points that are left show that the last blow did not kill.
        let fatal = (recap.iter().rfind(|blow| blow.kind == "damage"))
            .filter(|blow| is_within(blow, LATEST_REPORT) && blow.hp.is_none_or(|hp| hp == 0));
        let cause = fatal.map_or_else(
            || ", with no killing blow recorded".to_owned(),
            |blow| format!(", killed by {} for {}", blow.what(), Figure::whole(blow.amount)),
        );
        Self {
            actor: victim.name().clone(),
            team: victim.team().cloned(),
            tick: world.tick(),
            time,
            killer: fatal.and_then(|blow| blow.source.clone()),
            message: format!("{} died at {}{cause}.", Plain(victim.name()), Clock(time)),
            reason: fatal.and_then(|blow| reason(world, victim, blow)),
            recap,
            cause,
        }
    }

    /// The last `count` rows of the recap, as lines.
    #[doc(hidden)]
    pub fn last_blows(&self, count: usize) -> Vec<String> {
        let mut table = Table::new(">><<");
        self.recap[self.recap.len().saturating_sub(count)..].iter().for_each(|blow| table.row(blow.cells()));
        table.to_string().lines().map(str::to_owned).collect()
    }

    /// The message without its time.
    pub(crate) fn clause(&self) -> String {
        format!("{} died{}.", Plain(&self.actor), self.cause)
    }
}

/// Why the source of `blow` was attacking `victim`.
fn reason(world: &World, victim: &Actor, blow: &RecapRow) -> Option<String> {
    let killer = world.named(blow.source.as_ref()?)?;
    let (last, rate) = (killer.last_switch()?, world.rules().tick_rate);
    let (who, whom, since) = (Plain(killer.name()), Plain(victim.name()), rate.time_of(last.tick));
    Some(match killer.target().map(|id| world.actor(id)) {
        Some(target) if target.id() == victim.id() => {
            format!("At {} {}", Clock(since), SwitchSentence::of_last(last, world))
        }
        _ if blow.on_target => format!("{whom} was {who}'s target."),
        _ if since >= blow.time || !killer.is_active() => return None,
        Some(target) => format!("{whom} was not {who}'s target: {} was.", Plain(target.name())),
        None => format!("{who} had no target."),
    })
}

impl RecapRow {
    /// `Ogre's smash`, or as much of that as is known.
    pub(crate) fn what(&self) -> String {
        let what = Plain(self.label.as_deref().unwrap_or(if self.kind == "heal" { "heal" } else { "hit" }));
        match &self.source {
            Some(source) => format!("{}'s {what}", Plain(source)),
            None if self.label.is_some() => what.to_string(),
            None => format!("a {what} with no source"),
        }
    }

    /// Its time, its signed amount, what it was, and the hit points that it left.
    pub(crate) fn cells(&self) -> [String; 4] {
        let change = if self.kind == "heal" { self.amount } else { self.amount.saturating_neg() };
        let hp = clause("hp ", self.hp.map(Figure::whole));
        [Clock(self.time).to_string(), format!("{:+}", Figure::whole(change)), self.what(), hp]
    }
}

/// Several lines, each with its newline.
impl fmt::Display for Death {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.message)?;
        let mut lines = self.reason.iter().cloned().chain(self.last_blows(RECAP_BLOWS));
        lines.try_for_each(|line| writeln!(f, "  {line}"))
    }
}
