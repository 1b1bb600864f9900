//! Which events a search or a filter means.

use aggro_core::event::ThreatChange;
use aggro_core::{Actor, Event, Name, World};
use aggro_replayer::describe::EventView;

/// Kinds that repeat what other rows or panels show, or that come on every tick.
const ROUTINE: &[&str] = &[
    "command",
    "path",
    "nodes",
    "walk",
    "stop",
    "place",
    "state",
    "tree",
    "hp",
    "node_note",
    "think",
    "score",
    "rules",
    "gain",
];

/// Terms that must all hold, such as `actor:Guard kind:taunt,switch -Rogue "out of range"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Query {
    text: String,
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    field: Field,
    /// In lower case. One of them must match.
    choices: Vec<String>,
    negated: bool,
}

/// In the order of what they cost to test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Kind,
    Actor,
    Anything,
}

impl Query {
    /// The query that `text` spells, unless it is blank. `*` has no terms, and so matches all.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut quoted = false;
        let words = text.split(|c: char| {
            quoted ^= c == '"';
            c.is_whitespace() && !quoted
        });
        let mut terms: Vec<_> = words.filter(|word| !["", "*"].contains(word)).map(Term::parse).collect();
        terms.sort_by_key(|term| term.field);
        Some(Self { text: text.trim().to_owned(), terms }).filter(|query| !query.text.is_empty())
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn matches(&self, event: &EventView<'_>) -> bool {
        self.terms.iter().all(|term| term.holds(event) != term.negated)
    }
}

impl Term {
    fn parse(word: &str) -> Self {
        let rest = word.strip_prefix('-').filter(|rest| !rest.is_empty());
        let text = rest.unwrap_or(word).replace('"', "").to_lowercase();
        let list = |values: &str| values.split([',', '，']).map(str::to_owned).collect();
        let (field, choices) = match text.split_once([':', '：']) {
            Some(("kind", values)) => (Field::Kind, list(values)),
            Some(("actor", values)) => (Field::Actor, list(values)),
            _ => (Field::Anything, vec![text]),
        };
        Self { field, choices, negated: rest.is_some() }
    }

    fn holds(&self, event: &EventView<'_>) -> bool {
        let is_chosen = |text: &str| {
            self.choices.iter().any(|choice| text.chars().flat_map(char::to_lowercase).eq(choice.chars()))
        };
        match self.field {
            Field::Kind => is_chosen(event.kind()),
            Field::Actor => event.actors().any(|name| is_chosen(name)),
            Field::Anything if is_chosen(event.kind()) => true,
            Field::Anything => {
                let line = event.to_string().to_lowercase();
                self.choices.iter().any(|choice| line.contains(choice))
            }
        }
    }
}

/// What the log lets through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    /// The story of one actor, or else of all: what concerns it, what happens to those on its
    /// table, and what concerns nobody.
    Around(Option<Name>),
    Matching(Query),
}

impl Filter {
    pub(crate) fn admits(&self, event: &EventView<'_>, world: &World) -> bool {
        let name = match self {
            Self::Matching(query) => return query.matches(event),
            Self::Around(_) if ROUTINE.contains(&event.kind()) => return false,
            Self::Around(_) if repeats_a_target(event) => return false,
            Self::Around(None) => return true,
            Self::Around(Some(name)) => name,
        };
        let is_rival = |id| {
            world.named(name).is_some_and(|owner| {
                let table = world.table(owner);
                owner.target() == Some(id)
                    || owner.last_switch().is_some_and(|last| last.switch.from == Some(id))
                    || table.entry(id).is_some()
                    || table.departures().iter().any(|gone| gone.source == *world.actor(id).name())
            })
        };
        let has_just_died = |actor: &Actor| actor.is_dead() && actor.life_changed() == world.tick();
        match *event.event() {
            Event::Threat(ThreatChange { owner, .. }) => world.actor(owner).name() == name,
            // What an instant cast does has a row of its own.
            Event::Cast { lands, .. } if lands <= world.battle_tick() => false,
            // A rival's killing blow is shown, whoever dealt it.
            Event::Damage { target, .. } if has_just_died(world.actor(target)) && is_rival(target) => true,
            Event::Life { actor, .. }
            | Event::Hidden { actor, .. }
            | Event::Heal { target: actor, .. }
            | Event::Transfer { source: actor, .. } => event.concerns(name) || is_rival(actor),
            _ => event.concerns(name) || event.actors().next().is_none(),
        }
    }
}

/// Some games log their target on every frame. The importer keeps those lines, but they are no switches.
fn repeats_a_target(event: &EventView<'_>) -> bool {
    matches!(event.event(), Event::Foreign { .. }) && event.kind() == "switch"
}
