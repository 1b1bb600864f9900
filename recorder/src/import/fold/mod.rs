//! Turns lines into events, and folds those into the world that the next line meets.
//!
//! Each kind of line has a function. It reads all its fields, and only then brings in the actors
//! that the line mentions and emits, so a bad line leaves nothing behind.

mod bodies;
mod combat;
mod lives;
mod notes;
mod paths;
mod roster;
mod switches;
mod trees;

use std::collections::{BTreeMap, BTreeSet};

use aggro_core::{ActorId, BattleTick, Event, Name, Rules, Seconds, Span, Step, Tick, World};

use self::roster::Roster;
use self::trees::Trees;
use super::fields::{Fields, Read, shortened};
use super::limits::MAX_EVENTS_PER_TICK;
use crate::source::{did_you_mean, same_spelling};

/// How many doubts of one sort are told.
const MAX_DOUBTS: usize = 5;

type Reader = fn(&mut Fold, &Fields) -> Read<()>;

/// The kinds that games are asked to log. A line of one that does not fit is bad.
const KINDS: &[(&str, Reader)] = &[
    ("damage", Fold::damage),
    ("threat", Fold::threat),
    ("heal", Fold::heal),
    ("switch", Fold::switch),
    ("path", Fold::path),
    ("taunt", Fold::taunt),
    ("control", Fold::control),
    ("transfer", Fold::transfer),
    ("spawn", Fold::spawn),
    ("death", Fold::death),
    ("leave", Fold::leave),
    ("reset", Fold::reset),
    ("hide", Fold::hide),
    ("reveal", Fold::reveal),
    ("place", Fold::place),
    ("set", Fold::set),
    ("rejected", Fold::rejected),
    ("flow", Fold::flow),
    ("mark", Fold::mark),
];

/// The further kinds of aggro's export. A game may mean something else by these words, so a line
/// that does not fit is kept as one of an unknown kind.
const EXPORTED_KINDS: &[(&str, Reader)] = &[
    ("nodes", Fold::path),
    ("tree", Fold::tree),
    ("revive", Fold::revive),
    ("join", Fold::join),
    ("despawn", Fold::despawn),
    ("hp", Fold::hp),
    ("state", Fold::state),
    ("leash", Fold::leash),
    ("off_screen", Fold::off_screen),
    ("on_screen", Fold::on_screen),
    ("walk", Fold::walk),
    ("stop", Fold::stop),
    ("cast", Fold::cast),
    ("cast_landed", Fold::cast_ended),
    ("cast_interrupted", Fold::cast_interrupted),
    ("cast_failed", Fold::cast_failed),
];

pub(super) struct Fold {
    world: World,
    step: Step,
    roster: Roster,
    trees: Trees,
    /// Those who died or left on this tick.
    departed: Vec<ActorId>,
    /// The owners that lose their target at the end of this tick, unless the game logs a switch.
    reset: BTreeSet<ActorId>,
    rounded_amounts: u64,
    /// Unknown kinds that look like slips, each with the kind that may be meant.
    doubtful_kinds: BTreeMap<Name, &'static str>,
}

impl Fold {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            world: World::new(rules),
            step: Step::default(),
            roster: Roster::default(),
            trees: Trees::default(),
            departed: Vec::new(),
            reset: BTreeSet::new(),
            rounded_amounts: 0,
            doubtful_kinds: BTreeMap::new(),
        }
    }

    pub(super) fn tick(&self) -> Tick {
        self.step.tick
    }

    pub(super) fn begin_tick(&mut self, tick: Tick) {
        self.world.advance_to(tick);
        self.step.tick = tick;
        self.step.events.clear();
    }

    pub(super) fn end_tick(&mut self) -> &Step {
        self.settle_departures();
        self.step.decided = self.step.events.len();
        &self.step
    }

    pub(super) fn take(&mut self, kind: &Name, fields: &Fields) -> Read<()> {
        if self.step.events.len() >= MAX_EVENTS_PER_TICK {
            return Err(format!(
                "one tick has over {MAX_EVENTS_PER_TICK} events; check that `time` moves on"
            ));
        }
        let exactly =
            |kinds: &[(&str, Reader)]| kinds.iter().find(|(word, _)| kind == word).map(|&(_, reader)| reader);
        let find = |kinds: &[(&str, Reader)]| {
            exactly(kinds).or_else(|| Some(kinds.iter().find(|(word, _)| same_spelling(word, kind))?.1))
        };
        self.discard_heading(fields);
        if let Some(read) = find(KINDS) {
            return read(self, fields);
        }
        match find(EXPORTED_KINDS) {
            Some(read) if read(self, fields).is_ok() => return Ok(()),
            Some(_) => {}
            None => self.doubt_kind(kind),
        }
        self.keep_whole(kind.clone(), fields);
        Ok(())
    }

    /// Notes an unknown kind if it is a letter off a known one, or that one in a Chinese keyboard's wide letters.
    fn doubt_kind(&mut self, kind: &Name) {
        const WIDE_TO_ASCII: u32 = 'ａ' as u32 - 'a' as u32;
        if self.doubtful_kinds.len() >= MAX_DOUBTS || self.doubtful_kinds.contains_key(kind) {
            return;
        }
        let narrow = |c: char| u32::from(c).checked_sub(WIDE_TO_ASCII).and_then(char::from_u32).unwrap_or(c);
        let typed: String = kind.chars().map(narrow).collect();
        let as_long =
            KINDS.iter().map(|&(word, _)| word).filter(|word| word.len().abs_diff(typed.len()) <= 1);
        self.doubtful_kinds.extend(did_you_mean(&typed, as_long).map(|meant| (kind.clone(), meant)));
    }

    pub(super) fn actors_seen(&self) -> u64 {
        self.roster.seen()
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let rounded = (self.rounded_amounts > 0).then(|| {
            format!(
                "hit points are whole, so fractions were rounded in {} of the amounts",
                self.rounded_amounts
            )
        });
        let kinds = self.doubtful_kinds.iter().map(|(kind, meant)| {
            format!(
                "the kind `{}` is unknown, so its lines are only shown; did you mean `{meant}`?",
                shortened(kind)
            )
        });
        self.roster.warnings().chain(kinds).chain(rounded)
    }

    /// Drops what the event's tick and kind say.
    fn discard_heading(&self, fields: &Fields) {
        fields.discard(&["time", "kind"]);
        match fields.peek("tick") {
            Some(tick) if *tick == self.tick().0 => fields.discard(&["tick"]),
            Some(_) => fields.set_aside("tick"),
            None => {}
        }
    }

    /// Keeps a line as it was written.
    fn keep_whole(&mut self, kind: Name, fields: &Fields) {
        fields.rewind();
        self.discard_heading(fields);
        self.emit(Event::Foreign {
            kind: Some(kind),
            fields: fields.unread().unwrap_or_else(|| "{}".into()),
        });
    }

    /// Emits a line's own event, and after it the fields that were not read.
    fn emit_line(&mut self, event: Event, fields: &Fields) {
        self.emit(event);
        if let Some(fields) = fields.unread() {
            self.emit(Event::Foreign { kind: None, fields });
        }
    }

    fn emit(&mut self, mut event: Event) {
        let applied = self.world.apply(&mut event);
        assert_eq!(applied, Ok(()), "the importer's events name only what its world has");
        self.step.events.push(event);
    }

    /// When something that starts now is over.
    fn end_of(&self, duration: Seconds) -> BattleTick {
        // Durations are read to the millisecond, which may have put one just past its tick.
        let nanos = duration.nanos().saturating_sub(500_000);
        self.world.battle_tick().after(self.world.rules().tick_rate.ticks_in(Seconds::from_nanos(nanos)))
    }

    fn span_of(&self, duration: Seconds) -> Span {
        Span { from: self.world.battle_tick(), until: self.end_of(duration) }
    }
}
