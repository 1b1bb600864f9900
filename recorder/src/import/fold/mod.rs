//! Turns lines into events, and folds those into the world that the next line meets.
//!
//! Each kind of line has a function. It reads all its fields, and only then brings in the actors
//! that the line mentions and emits, so a bad line leaves nothing behind.

mod auras;
mod bodies;
mod combat;
mod kinds;
mod lives;
mod notes;
mod paths;
mod roster;
mod rules;
mod slots;
mod switches;
mod ticked;
mod trees;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aggro_core::event::Logged;
use aggro_core::{ActorId, Aura, BattleTick, Declared, Event, Name, Rules, Seconds, Span, Step, Tick, World};
use rustc_hash::{FxHashMap, FxHashSet};

use self::kinds::KINDS;
pub(super) use self::kinds::Kind;
use self::roster::Roster;
use self::slots::Slots;
use self::trees::Trees;
use super::fields::{Fields, Read, shortened};
use super::limits::MAX_EVENTS_PER_TICK;
use crate::source::did_you_mean;
use crate::source::spelling::plainly_typed;

/// How many doubts of one sort are told.
const MAX_DOUBTS: usize = 5;
/// How many unknown kinds are searched for a slip.
const MAX_UNKNOWN_KINDS: usize = 1000;

pub(super) struct Fold {
    world: World,
    step: Step,
    roster: Roster,
    slots: Slots,
    trees: Trees,
    /// Each aura, as its latest line defined it.
    auras: FxHashMap<Name, Arc<Aura>>,
    /// Those who died or left on this tick.
    departed: Vec<ActorId>,
    /// The owners that lose their target at the end of this tick, unless the game logs a switch.
    reset: BTreeSet<ActorId>,
    /// Whether the game logs its own ticks, as aggro's export does.
    has_own_ticks: bool,
    /// The owners that died or left on the last tick, and whose switch the game may log on this one.
    lingering: Vec<ActorId>,
    /// The rules that the user gave, for all and for single actors.
    given: Declared,
    given_by_name: FxHashMap<Name, Declared>,
    rounded_amounts: u64,
    /// A warning for each word that may not mean what the game meant.
    doubts: BTreeMap<Name, String>,
    unknown_kinds: FxHashSet<Name>,
}

impl Fold {
    pub(super) fn new(rules: Rules, given_by_name: FxHashMap<Name, Declared>, has_own_ticks: bool) -> Self {
        Self {
            given: rules.declared.as_deref().cloned().unwrap_or_default(),
            given_by_name,
            has_own_ticks,
            lingering: Vec::new(),
            world: World::new(rules),
            step: Step::default(),
            roster: Roster::default(),
            slots: Slots::default(),
            trees: Trees::default(),
            auras: FxHashMap::default(),
            departed: Vec::new(),
            reset: BTreeSet::new(),
            rounded_amounts: 0,
            doubts: BTreeMap::new(),
            unknown_kinds: FxHashSet::default(),
        }
    }

    pub(super) fn tick(&self) -> Tick {
        self.step.tick
    }

    pub(super) fn has_events(&self) -> bool {
        !self.step.events.is_empty()
    }

    pub(super) fn begin_tick(&mut self, tick: Tick) {
        self.world.advance_to(tick);
        self.step.tick = tick;
        self.step.events.clear();
    }

    pub(super) fn end_tick(&mut self) -> &Step {
        self.settle_departures();
        self.emit_all(self.world.auras_run_out());
        self.step.decided = self.step.events.len();
        &self.step
    }

    pub(super) fn take(&mut self, kind: Kind, fields: &Fields) -> Read<()> {
        if self.step.events.len() >= MAX_EVENTS_PER_TICK {
            return Err(format!(
                "one tick has over {MAX_EVENTS_PER_TICK} events; check that `time` moves on"
            ));
        }
        self.discard_heading(fields);
        let misfit = match kind {
            Kind::Asked(read) => return read(self, fields),
            Kind::Further(read) => match read(self, fields) {
                Ok(()) => return Ok(()),
                Err(misfit) => Some(misfit),
            },
            Kind::Unknown => None,
        };
        let kind: Name = fields.need("kind")?;
        if let Some(misfit) = misfit {
            self.doubt(&kind, || {
                format!("a `{}` line does not fit, and such lines are only shown: {misfit}", shortened(&kind))
            });
        } else if self.unknown_kinds.len() < MAX_UNKNOWN_KINDS && self.unknown_kinds.insert(kind.clone()) {
            self.doubt_kind(&kind);
        }
        self.keep_whole(kind, fields);
        Ok(())
    }

    /// Notes an unknown kind if it is a letter off a known one, or that one in a Chinese keyboard's wide letters.
    fn doubt_kind(&mut self, kind: &Name) {
        let typed = plainly_typed(kind);
        let as_long =
            KINDS.iter().map(|&(word, _)| word).filter(|word| word.len().abs_diff(typed.len()) <= 1);
        if let Some(meant) = did_you_mean(&typed, as_long) {
            self.doubt(kind, || {
                let kind = shortened(kind);
                format!("the kind `{kind}` is unknown, so its lines are only shown; did you mean `{meant}`?")
            });
        }
    }

    /// Notes the first doubt about `word`.
    fn doubt(&mut self, word: &Name, warning: impl FnOnce() -> String) {
        if self.doubts.len() < MAX_DOUBTS {
            self.doubts.entry(word.clone()).or_insert_with(warning);
        }
    }

    pub(super) fn actors_seen(&self) -> u64 {
        self.roster.seen()
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let rounded = (self.rounded_amounts > 0).then(|| {
            format!("hit points are whole, so {} of the amounts were rounded to 0", self.rounded_amounts)
        });
        self.roster.warnings().chain(self.doubts.values().cloned()).chain(rounded)
    }

    /// Drops `time`, `kind`, and a `tick` that is the event's own.
    fn discard_heading(&self, fields: &Fields) {
        fields.discard(&["time", "kind"]);
        match fields.peek("tick") {
            Some(tick) if tick.as_u64() == Some(self.tick().0.into()) => fields.discard(&["tick"]),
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

    fn emit_line(&mut self, event: Event, fields: &Fields) {
        self.emit_detailed(event, [], fields);
    }

    /// Emits a line's own event, and after it its details and the fields that were not read.
    fn emit_detailed(&mut self, event: Event, details: impl IntoIterator<Item = Logged>, fields: &Fields) {
        self.emit(event);
        self.emit_all(details.into_iter().map(Event::Logged));
        if let Some(fields) = fields.unread() {
            self.emit(Event::Foreign { kind: None, fields });
        }
    }

    fn emit_all(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.emit(event));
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
