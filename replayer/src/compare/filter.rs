//! Narrowing a comparison.

use aggro_core::{Action, Authority, Command, Event, Milli, Name};
use aggro_recorder::import::is_decision;
use aggro_recorder::source::suggestion;
use serde_json::Value;

use super::change::{Change, changes, json_of};
use super::setups::imply_selector;
use super::stream::Side;
use crate::describe::{EventView, Plain};
use crate::diagnose::resolve_actor;
use crate::timeline::{Item, ReadError, Timeline};

/// Chooses what [`diff`](super::diff) compares. By default it compares everything, exactly.
///
/// A kind or an actor that neither recording knows makes the verdict `Unknown`, so that a slip of
/// the pen cannot pass for a match.
///
/// ```
/// use aggro_replayer::compare::Filter;
///
/// let guards_choices = Filter::default().only(["switch", "path"]).actor("Guard");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Filter {
    kinds: Vec<String>,
    actors: Vec<Name>,
    pub(super) tolerance: Milli,
    /// Whether a switch counts as the same whatever numbers it compared.
    pub(super) ignores_margins: bool,
    /// Whether just one side is a trace, so that what a trace cannot tell does not count.
    pub(super) is_against_trace: bool,
    /// The kinds of decision to compare, if two runs of a user's AI are compared and nothing else counts.
    decisions: Option<Vec<&'static str>>,
}

impl Filter {
    /// Compares only events of these kinds, as `aggro export --format jsonl` names them.
    ///
    /// Unless `threat` is among them, the numbers that a switch compared are left out too.
    #[must_use]
    pub fn only(mut self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.kinds.extend(kinds.into_iter().map(Into::into));
        self.ignores_margins = !self.keeps_kind("threat");
        self
    }

    /// Compares only what concerns this actor. Call it again to add another.
    #[must_use]
    pub fn actor(mut self, name: impl Into<Name>) -> Self {
        self.actors.push(name.into());
        self
    }

    /// Lets numbers differ by this much, as those of a game that uses floats do. Times must still match.
    #[must_use]
    pub fn tolerance(self, tolerance: Milli) -> Self {
        Self { tolerance, ..self }
    }

    /// The same, for the decisions of these kinds that a user's AI logged and those that it makes now.
    pub(super) fn of_decisions(self, kinds: Vec<&'static str>) -> Self {
        Self { decisions: Some(kinds), ignores_margins: true, ..self }
    }

    /// Whether the kinds that were asked for leave out every decision, so that nothing could differ.
    pub(super) fn keeps_no_decision(&self) -> bool {
        !self.decisions.iter().flatten().any(|kind| self.keeps_kind(kind))
    }

    pub(super) fn keeps_all_kinds(&self) -> bool {
        self.kinds.is_empty() && self.decisions.is_none()
    }

    pub(super) fn keeps_all_events(&self) -> bool {
        self.keeps_all_kinds() && self.actors.is_empty()
    }

    pub(super) fn keeps_actor(&self, name: &Name) -> bool {
        self.actors.is_empty() || self.actors.contains(name)
    }

    fn keeps_kind(&self, kind: &str) -> bool {
        // A tree's definition is a setting, and is compared with those.
        self.kinds.iter().any(|kept| kept == kind) || (self.kinds.is_empty() && kind != "tree")
    }

    pub(super) fn keeps(&self, view: &EventView<'_>) -> bool {
        self.keeps_kind(view.kind())
            && self.decisions.as_ref().is_none_or(|kinds| kinds.contains(&view.kind()) && !is_repeated(view))
            && (self.actors.is_empty() || view.actors().any(|name| self.keeps_actor(name)))
    }

    /// How many of a tick's events it keeps. If all, they are counted as they are stored, like `aggro info`.
    pub(super) fn count(&self, side: Side<'_>) -> u64 {
        let kept = || side.views().filter(|view| self.keeps(view)).count();
        (if self.keeps_all_events() { side.events.len() } else { kept() }) as u64
    }

    /// The fields of an event that count.
    pub(super) fn fields(&self, view: &EventView<'_>) -> Value {
        let mut json = json_of(view);
        if matches!(
            view.event(),
            Event::Spawn { .. } | Event::Command(Command { action: Action::Spawn(_), .. })
        ) {
            imply_selector(&mut json);
        }
        if let Some(fields) = json.as_object_mut() {
            let is_switch = matches!(view.event(), Event::Switch(_));
            fields.retain(|key, _| match key.as_str() {
                "tick" | "time" => false,
                "inferred" => !is_switch,
                // aggro's guess at a cause is not the AI's decision.
                "cause" if self.decisions.is_some() => {
                    !matches!(view.event(), Event::Switch(switch) if switch.inferred)
                }
                "assumed" => !matches!(view.event(), Event::Taunt { .. }),
                // These are settings. If they matter, a later event shows it.
                "speed" | "threat_factor" => !matches!(view.event(), Event::Spawn { .. }),
                // A game hands out its ids anew in each run.
                "game_id" => !matches!(view.event(), Event::Spawn { .. }),
                "compared" | "tipped_by" => !(is_switch && self.ignores_margins),
                // It follows from `before` and `after`, and so can be off by twice the tolerance.
                "delta" => self.tolerance <= Milli::ZERO || !matches!(view.event(), Event::Threat(_)),
                _ => true,
            });
            // A tip comes on its switch's tick or the one before, which is another time at another tick rate.
            if let Some(Value::Object(tip)) = fields.get_mut("tipped_by").filter(|_| is_switch) {
                tip.retain(|key, _| !matches!(key.as_str(), "tick" | "time"));
            }
        }
        json
    }

    /// How the [`fields`](Self::fields) of two events differ.
    pub(super) fn changes(&self, expected: &Value, found: &Value) -> Vec<Change> {
        let mut changed = changes(expected, found, self.tolerance);
        if self.is_against_trace {
            changed.retain(|Change { field, expected, found }| match field.as_str() {
                "before" | "delta" | "decayed" | "regular" | "results" | "speed" => false,
                "reason" if expected == "logged" || found == "logged" => false,
                "to" | "source" | "value" => true,
                _ if field.starts_with("scores.") => true,
                _ => !expected.is_null() && !found.is_null(),
            });
        }
        changed
    }

    /// The same for these two recordings, with each name as they spell it; or why one is in neither.
    #[doc(hidden)]
    pub fn checked(&self, timelines: [&Timeline; 2]) -> Result<Self, String> {
        let occurs = |wanted: &dyn Fn(&EventView<'_>) -> bool| {
            // A recording that cannot be read is reported by the comparison itself.
            timelines.iter().any(|timeline| has_event(timeline, wanted).unwrap_or(true))
        };
        let is_known = |kind: &str| {
            EventView::KINDS.contains(&kind) || is_decision(kind) || occurs(&|view| view.kind() == kind)
        };
        if let Some(kind) = self.kinds.iter().find(|kind| !is_known(kind)) {
            let way_out = suggestion(kind, EventView::KINDS.iter().copied());
            return Err(format!("no kind of event is called `{}`; {way_out}", Plain(kind)));
        }

        let [ours, theirs] = timelines.map(|timeline| timeline.setup().rules.authority == Authority::Trace);
        let mut checked =
            Self { is_against_trace: ours != theirs || self.decisions.is_some(), ..self.clone() };
        for name in &mut checked.actors {
            let [ours, theirs] = timelines;
            *name = resolve_actor(ours, name)
                .or_else(|error| resolve_actor(theirs, name).map_err(|_| error.to_string()))?;
        }
        Ok(checked)
    }
}

/// Whether a line only says again what held already. One logger may write those, and another not.
fn is_repeated(view: &EventView<'_>) -> bool {
    match view.event() {
        Event::Threat(change) => change.ledger.delta() == Milli::ZERO,
        Event::Foreign { .. } => view.kind() != "reset",
        _ => false,
    }
}

fn has_event(timeline: &Timeline, wanted: &dyn Fn(&EventView<'_>) -> bool) -> Result<bool, ReadError> {
    let mut cursor = timeline.cursor(..)?;
    while let Some(item) = cursor.next()? {
        if let Item::Step(step) = item
            && EventView::all(step.events, step.world).any(|view| wanted(&view))
        {
            return Ok(true);
        }
    }
    Ok(false)
}
