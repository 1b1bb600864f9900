use aggro_core::event::{AuraEnd, Logged, TreeTick};
use aggro_core::tree::NodeResult;
use aggro_core::{ActorId, Authority, BattleTick, Event, Name, Seconds, World};

/// An event, with the world that gives its actors their names.
///
/// It serializes as a line of `aggro export --format jsonl`, and displays as a line of a log,
/// without the time.
#[derive(Clone, Copy, Debug)]
pub struct EventView<'a> {
    pub(super) event: &'a Event,
    pub(super) world: &'a World,
    /// Further fields from a trace, as the text of a JSON object.
    pub(super) extra: Option<&'a Name>,
    /// The events that hold its details from a trace.
    pub(super) details: &'a [Event],
}

impl<'a> EventView<'a> {
    /// Every [`kind`](Self::kind) of aggro's own.
    pub const KINDS: &'static [&'static str] = &[
        "command",
        "rejected",
        "tree",
        "spawn",
        "death",
        "revive",
        "leave",
        "join",
        "despawn",
        "hp",
        "max_hp",
        "cooldown_reset",
        "tuned",
        "damage",
        "heal",
        "control",
        "taunt",
        "transfer",
        "threat",
        "switch",
        "state",
        "leash",
        "hide",
        "reveal",
        "off_screen",
        "on_screen",
        "place",
        "walk",
        "stop",
        "cast",
        "cast_landed",
        "cast_interrupted",
        "cast_failed",
        "path",
        "nodes",
        "node_note",
        "set",
        "flow",
        "mark",
        "aura",
        "dispel",
        "aura_ended",
        "gain",
        "pick",
        "rules",
        "think",
        "score",
    ];

    /// `world` is the world after the event's tick.
    pub fn new(event: &'a Event, world: &'a World) -> Self {
        Self { event, world, extra: None, details: &[] }
    }

    /// A view of each event of a tick. What one line of a trace told, such as a hit's unknown fields
    /// or the hit points that it left, is one view again.
    pub fn all(events: &'a [Event], world: &'a World) -> impl DoubleEndedIterator<Item = Self> {
        let extra = |event: &'a Event| match event {
            Event::Foreign { kind: None, fields } => Some(fields),
            _ => None,
        };
        let is_trace = world.rules().authority == Authority::Trace;
        // Tuning halts a tree, and then replaces it. `world` has only the new tree to name nodes by.
        let places = events.iter().enumerate().filter(|_| world.tuning().is_some());
        let replaced: Vec<_> = places
            .filter_map(
                |(place, event)| {
                    if let Event::TreeDefined { id, .. } = event { Some((place, *id)) } else { None }
                },
            )
            .collect();
        let told_by_another = move |place: usize| match (&events[place], events.get(place + 1)) {
            (Event::Hp { actor, .. }, Some(Event::Damage { target, .. } | Event::Heal { target, .. })) => {
                is_trace && actor == target
            }
            (Event::TreeTicked(tick), _) => {
                replaced.iter().any(|&(later, id)| later > place && id == tick.tree)
            }
            (Event::Spawn { .. }, _) => Logged::restores(events, place),
            (Event::Logged(logged), _) => super::logged::kind(logged).is_none(),
            _ => false,
        };
        let own = events
            .iter()
            .enumerate()
            .filter(move |&(place, event)| extra(event).is_none() && !told_by_another(place));
        own.map(move |(place, event)| {
            let (details, rest) = events[place + 1..].split_at(Logged::details(events, place).count());
            Self { event, world, extra: rest.first().and_then(extra), details }
        })
    }

    /// What else its line of a trace said.
    #[doc(hidden)]
    pub fn details(&self) -> impl Iterator<Item = &'a Logged> + use<'a> {
        self.details
            .iter()
            .filter_map(|event| if let Event::Logged(detail) = event { Some(detail) } else { None })
    }

    /// The game's own words for the cause of a switch, or for the reason of a change of threat.
    pub fn own_words(&self) -> Option<&'a Name> {
        self.details().find_map(|detail| match detail {
            Logged::Cause { words, .. } | Logged::Reason { words, .. } => Some(words),
            _ => None,
        })
    }

    pub(super) fn is_duration_assumed(&self) -> bool {
        self.details().any(|detail| matches!(detail, Logged::DurationAssumed { .. }))
    }

    /// The event.
    pub fn event(&self) -> &'a Event {
        self.event
    }

    /// Returns the time at which it happened.
    pub fn time(&self) -> Seconds {
        self.world.rules().tick_rate.time_of(self.world.tick())
    }

    /// Its `kind` in JSON. A tree's tick is a `path` if the path changed, and else `nodes`.
    pub fn kind(&self) -> &'a str {
        match self.event {
            Event::Command(_) => "command",
            Event::Rejected { .. } => "rejected",
            Event::TreeDefined { .. } => "tree",
            Event::Spawn { .. } => "spawn",
            Event::Life { change, .. } => change.as_str(),
            Event::Hp { .. } => "hp",
            Event::MaxHp { .. } => "max_hp",
            Event::CooldownReset { .. } => "cooldown_reset",
            Event::Tuned(_) => "tuned",
            Event::Damage { .. } => "damage",
            Event::Heal { .. } => "heal",
            Event::Control { .. } => "control",
            Event::Taunt { .. } => "taunt",
            Event::Transfer { .. } => "transfer",
            Event::Threat(_) => "threat",
            Event::Switch(_) => "switch",
            Event::State { .. } => "state",
            Event::Leash { .. } => "leash",
            Event::Hidden { hidden: true, .. } => "hide",
            Event::Hidden { hidden: false, .. } => "reveal",
            Event::OffScreen { off_screen: true, .. } => "off_screen",
            Event::OffScreen { off_screen: false, .. } => "on_screen",
            Event::Place { .. } => "place",
            Event::Walk { .. } => "walk",
            Event::Stop { .. } => "stop",
            Event::Cast { .. } => "cast",
            Event::CastEnded { interrupted: None, .. } => "cast_landed",
            Event::CastEnded { interrupted: Some(_), .. } => "cast_interrupted",
            Event::CastFailed { .. } => "cast_failed",
            Event::TreeTicked(TreeTick { new_path: true, .. }) => "path",
            Event::TreeTicked(_) => "nodes",
            Event::NodeNoted { .. } => "node_note",
            Event::Set { .. } => "set",
            Event::Flow(_) => "flow",
            Event::Mark { .. } => "mark",
            Event::Gain { .. } => "gain",
            Event::Picked { .. } => "pick",
            Event::Aura { .. } => "aura",
            Event::AuraEnded { reason: AuraEnd::Dispelled, .. } => "dispel",
            Event::AuraEnded { .. } => "aura_ended",
            Event::Logged(logged) => super::logged::kind(logged).unwrap_or("detail"),
            Event::Foreign { kind: Some(kind), .. } => kind,
            _ => "unknown",
        }
    }

    /// The names of the actors that it concerns, the one that it is about first.
    pub fn actors(&self) -> impl Iterator<Item = &'a Name> + use<'a> {
        let (actor, targets) = match self.event {
            Event::Command(command) => (command.actor.as_ref(), command.targets.names()),
            Event::Rejected { actor, target, .. } => (actor.as_ref(), target.as_slice()),
            _ => (None, &[][..]),
        };
        let caster = if let Event::AuraEnded { caster, .. } = self.event { Some(caster) } else { None };
        let world = self.world;
        let reset = self
            .details()
            .filter_map(|detail| if let Logged::Reset { actor } = *detail { Some(actor) } else { None });
        let by_slot = self.event.actor_ids().chain(reset).map(move |id| world.actor(id).name());
        actor.into_iter().chain(targets).chain(by_slot).chain(caster)
    }

    /// Whether it concerns the actor of this name.
    pub fn concerns(&self, name: &Name) -> bool {
        self.actors().any(|actor| actor == name)
    }

    pub(super) fn name(&self, id: ActorId) -> &'a Name {
        self.world.actor(id).name()
    }

    pub(super) fn duration(&self, ticks: u32) -> Seconds {
        self.world.rules().tick_rate.duration_of(ticks)
    }

    pub(super) fn time_until(&self, end: BattleTick) -> Seconds {
        self.duration(end.since(self.world.battle_tick()))
    }

    /// The names on a tick's path, and the result of its leaf.
    pub(super) fn path(&self, tick: &TreeTick) -> (Vec<&'a Name>, NodeResult) {
        let tree = self.world.tree(tick.tree);
        // A trace can define a tree again within the tick, so the leaf may be no node of this one.
        match tick.leaf.filter(|leaf| leaf.index() < tree.nodes().len()) {
            Some(leaf) => (
                tree.path_to(leaf).into_iter().map(|id| tree.node(id).name()).collect(),
                tick.results.get(leaf),
            ),
            None => (Vec::new(), NodeResult::Halted),
        }
    }

    /// The names of the nodes that a tick halted.
    pub(super) fn halted(&self, tick: &TreeTick) -> Vec<&'a Name> {
        let nodes = self.world.tree(tick.tree).iter();
        nodes
            .filter(|&(id, _)| tick.results.get(id) == NodeResult::Halted)
            .map(|(_, node)| node.name())
            .collect()
    }
}
