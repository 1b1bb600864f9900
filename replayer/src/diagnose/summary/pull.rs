//! Who fought in a pull, and how it ended.

use std::fmt;

use aggro_core::{Name, Seconds, Tick, TickRate};
use serde::{Serialize, Serializer};

use crate::describe::{Figure, Plain, clause};
use crate::survey::{End, Fate, Fighter, Fighting};

/// One stretch of fighting.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pull {
    /// The time of its first hostile act.
    pub from: Seconds,
    /// The time of its last act or death.
    pub to: Seconds,
    /// The tick of `from`.
    pub tick: Tick,
    /// The tick of `to`.
    pub end_tick: Tick,
    /// Everyone who fought or healed a fighter, in order of appearance.
    pub actors: Vec<Name>,
    /// The enemy that took most damage.
    pub enemy: Name,
    /// How many enemies fought.
    pub enemy_count: u64,
    /// The damage that the enemies took.
    pub damage: i64,
    /// It ended in this way.
    pub outcome: Outcome,
    /// How many of each side died, as a clause.
    pub message: String,
    /// When the main enemy joined it.
    #[serde(skip)]
    pub(super) enemy_tick: Tick,
}

/// How a pull ended, for those who fought the enemy. It displays and serializes as its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outcome {
    /// The main enemy died, and the fighting stopped.
    Victory,
    /// Everyone who fought the enemy died.
    Wipe,
    /// One side was left, in a fight where no side is plainly the enemy, such as a deathmatch.
    Decided,
    /// The main enemy was reset, or went home on its leash.
    Reset,
    /// The fighting stopped with both sides alive.
    Disengaged,
    /// The game ended the fight with both sides alive.
    Ended,
    /// The recording ends, or has a gap, while both sides are fighting.
    Unfinished,
}

impl Outcome {
    /// Its word, such as `wipe`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Victory => "victory",
            Self::Wipe => "wipe",
            Self::Decided => "decided",
            Self::Reset => "reset",
            Self::Disengaged => "disengaged",
            Self::Ended => "ended",
            Self::Unfinished => "unfinished",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Pull {
    pub(super) fn of(fighting: &Fighting, enemy_team: Option<&Name>, rate: TickRate) -> Option<Self> {
        let fighters = || fighting.fighters.iter();
        let is_of_team = |it: &Fighter| enemy_team.is_some() && it.team.as_ref() == enemy_team;
        let main = fighters()
            .rev()
            .max_by_key(|it| (is_of_team(it) || it.is_owner, is_of_team(it), it.damage_taken))?;
        let (enemies, party): (Vec<_>, Vec<_>) = fighters().partition(|it| it.side() == main.side());
        let any = |side: &[&Fighter], fate| side.iter().any(|it| it.fate == fate);
        let is_wiped =
            any(&party, Fate::Died) && party.iter().all(|it| matches!(it.fate, Fate::Died | Fate::Left));
        let is_out = |side: &[&Fighter]| !side.is_empty() && !any(side, Fate::Fighting);
        let has_stopped = fighting.end != End::Recording || is_out(&enemies) || is_out(&party);
        // With no team to go by, the owners are the enemy, if they are all on one side.
        let is_even = enemy_team.is_none()
            && (!main.is_owner || party.is_empty() || party.iter().any(|it| it.is_owner));
        let outcome = match (main.fate, fighting.end) {
            _ if is_even && has_stopped && (is_wiped || main.fate == Fate::Died) => Outcome::Decided,
            (Fate::Died, _) if has_stopped && !(is_wiped && any(&enemies, Fate::Fighting)) => {
                Outcome::Victory
            }
            _ if is_wiped => Outcome::Wipe,
            (Fate::Reset, _) if has_stopped => Outcome::Reset,
            (_, End::Flow) => Outcome::Ended,
            _ if has_stopped => Outcome::Disengaged,
            _ => Outcome::Unfinished,
        };
        let losses: Vec<_> =
            [losses(&party, "others"), losses(&enemies, if is_even { "actors" } else { "enemies" })]
                .into_iter()
                .flatten()
                .collect();
        let (tick, end_tick) = fighting.ticks.clone().into_inner();
        Some(Self {
            from: rate.time_of(tick),
            to: rate.time_of(end_tick),
            tick,
            end_tick,
            actors: fighters().map(|it| it.name.clone()).collect(),
            enemy: main.name.clone(),
            enemy_count: enemies.len() as u64,
            damage: enemies.iter().fold(0, |sum, it| it.damage_taken.saturating_add(sum)),
            outcome,
            enemy_tick: main.joined,
            message: if losses.is_empty() { "nobody died".to_owned() } else { losses.join("; ") },
        })
    }

    /// How long it lasted.
    pub fn length(&self) -> Seconds {
        Seconds::from_nanos(self.to.nanos() - self.from.nanos())
    }

    /// Who fought: `Ogre +2 against 4`.
    pub(super) fn sides(&self) -> String {
        let more = (self.enemy_count > 1).then(|| Figure::count(self.enemy_count - 1));
        let others =
            Some(self.actors.len() as u64 - self.enemy_count).filter(|&count| count > 0).map(Figure::count);
        format!("{}{}{}", Plain(&self.enemy), clause(" +", more), clause(" against ", others))
    }
}

/// `Healer died`, or `3 of 4 in party died`. A side of several teams, or none, is called `unnamed`.
fn losses(side: &[&Fighter], unnamed: &str) -> Option<String> {
    let dead: Vec<_> = side.iter().filter(|it| it.deaths > 0).collect();
    let team =
        dead.first()?.team.as_ref().filter(|&team| side.iter().all(|it| it.team.as_ref() == Some(team)));
    let whose = team.map_or_else(|| unnamed.to_owned(), |team| format!("in {}", Plain(team)));
    Some(match dead[..] {
        [only] => format!("{} died", Plain(&only.name)),
        [_, _] if side.len() == 2 => format!("both {whose} died"),
        _ if dead.len() == side.len() => format!("all {} {whose} died", Figure::count(side.len())),
        _ => format!("{} of {} {whose} died", Figure::count(dead.len()), Figure::count(side.len())),
    })
}
