use std::cmp::Reverse;
use std::fmt;

use aggro_core::tree::NodeResult;
use aggro_core::world::{Presence, Schedule, Scores};
use aggro_core::{Actor, Flow, Measure, Milli, Name, Position, Seconds, Tick, Value, World};
use serde::{Serialize, Serializer};

use super::words::place;
use super::{Clock, Figure, Plain, Table, clause, path_text};
use crate::rules::KnownRules;
use crate::situation::{Invalid, Situation};

/// The world at one moment, as `aggro state` shows it. What a trace does not tell is `null`.
#[derive(Clone, Copy, Debug)]
pub struct StateView<'a> {
    world: &'a World,
    only: Option<&'a Actor>,
    known: Option<&'a KnownRules>,
}

impl<'a> StateView<'a> {
    /// Shows every actor that has not despawned.
    pub fn new(world: &'a World) -> Self {
        Self { world, only: None, known: None }
    }

    /// Shows one actor.
    pub fn of(world: &'a World, actor: &'a Actor) -> Self {
        Self { world, only: Some(actor), known: None }
    }

    /// The same under the rules that a trace shows, beside those that it declares.
    #[doc(hidden)]
    #[must_use]
    pub fn under(self, known: &'a KnownRules) -> Self {
        Self { known: Some(known), ..self }
    }

    fn actors(&self) -> impl Iterator<Item = &'a Actor> {
        let all = self.only.map_or(self.world.actors(), std::slice::from_ref);
        all.iter().filter(|actor| self.only.is_some() || actor.presence() != Presence::Despawned)
    }

    fn situation(&self, actor: &'a Actor) -> Situation<'a> {
        Situation::of(self.world, actor, self.known.unwrap_or(&KnownRules::default()))
    }

    fn time(&self) -> Seconds {
        self.world.rules().tick_rate.time_of(self.world.tick())
    }

    fn path(&self, actor: &Actor) -> Vec<&'a Name> {
        let Some((tree, Some(leaf))) = actor.tree().map(|state| (self.world.tree(state.tree), state.leaf))
        else {
            return Vec::new();
        };
        tree.path_to(leaf).into_iter().map(|id| tree.node(id).name()).collect()
    }

    fn json(&self, actor: &'a Actor) -> ActorJson<'a> {
        let (world, table, situation) = (self.world, self.world.table(actor), self.situation(actor));
        let name = |id| world.actor(id).name();
        let threat = table.entries().map(|entry| (name(entry.source()).as_str(), entry.threat()));
        let nodes = actor.tree().into_iter().flat_map(|state| {
            let nodes = world.tree(state.tree).iter();
            nodes.map(|(id, node)| NodeJson {
                name: node.name(),
                status: state.results.get(id),
                depth: node.spec().depth,
            })
        });
        let cast = world.cast_of(actor).map(|cast| CastJson {
            skill: &cast.skill,
            target: world.target_of(cast).map(Actor::name),
            remaining: world.rules().tick_rate.duration_of(cast.span.until.since(world.battle_tick())),
        });
        let auras = actor.strongest_auras();
        let forced_by = |is_fixate| {
            let forcing = situation.forcing().filter(|forcing| forcing.fixate.is_some() == is_fixate);
            forcing.map(|forcing| forcing.source.name())
        };
        ActorJson {
            team: actor.team(),
            hp: actor.hp(),
            max_hp: actor.max_hp(),
            position: actor.position(),
            state: situation.state(),
            present: actor.is_present(),
            hidden: actor.hidden_since().is_some(),
            target: actor.target().map(name),
            taunted_by: forced_by(false),
            fixated_on: forced_by(true),
            threat: situation.knows_threat().then(|| Object(threat.collect())),
            scores: Object(
                actor.scores().iter().map(|logged| (logged.of.as_str(), options(logged))).collect(),
            ),
            auras: Object(auras.into_iter().map(|held| (held.aura.name.as_str(), held.stacks)).collect()),
            cast,
            tree: actor.tree().map(|state| world.tree(state.tree).name()),
            schedule: actor.tree().filter(|_| situation.is_complete()).map(|_| actor.schedule()),
            path: self.path(actor),
            nodes: nodes.collect(),
            blackboard: Object(situation.blackboard().collect()),
        }
    }

    fn write_details(&self, f: &mut fmt::Formatter<'_>, owner: &'a Actor) -> fmt::Result {
        let situation = self.situation(owner);
        let mut contenders = situation.contenders();
        contenders.sort_by_key(|contender| Reverse(contender.entry.threat()));
        let path = path_text(self.path(owner));
        let auras = situation.auras_in_brief();
        let has_values = !owner.keys().is_empty() || !owner.scores().is_empty();
        if contenders.is_empty() && path.is_empty() && auras.is_empty() && !has_values {
            return Ok(());
        }
        writeln!(
            f,
            "\n{}{}",
            Plain(owner.name()),
            clause(": ", Some(Plain(&path)).filter(|_| !path.is_empty()))
        )?;
        let forced = situation.forcing().map(|forcing| forcing.source.id());
        let force = if situation.fixate().is_some() { "fixate" } else { "taunt" };
        let by_threat = situation.rules.measure() == Some(Measure::Threat);
        let mut table = Table::new("<>");
        for contender in contenders {
            let id = Some(contender.source.id());
            let note = match situation.invalid(contender.source) {
                _ if id == forced && id == owner.target() => format!("target, by {force}"),
                _ if id == owner.target() => "target".to_owned(),
                Some(Invalid::Allied) => "allied".to_owned(),
                None if contender.is_passed_over => "suppressed".to_owned(),
                None => clause("needs ", contender.mark.filter(|_| by_threat).map(Figure)),
                Some(Invalid::Gone) => "gone".to_owned(),
                Some(Invalid::Hidden(_)) => "hidden".to_owned(),
                Some(Invalid::Far { .. }) => "out of reach".to_owned(),
            };
            table.row([
                contender.source.name().as_str(),
                &Figure(contender.entry.threat()).to_string(),
                &note,
            ]);
        }
        write!(f, "{table:2}")?;
        if !auras.is_empty() {
            writeln!(f, "  auras: {}", Plain(&auras))?;
        }
        for logged in owner.scores() {
            let options: Vec<_> =
                logged.scores.iter().map(|(option, score)| format!("{option} {score}")).collect();
            writeln!(f, "  scores for its {}: {}", Plain(&logged.of), Plain(&options.join(", ")))?;
        }
        owner
            .keys()
            .iter()
            .try_for_each(|(key, value)| writeln!(f, "  {} = {}", Plain(key), Plain(&value.to_string())))
    }
}

impl fmt::Display for StateView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, tick {}, {}\n", Clock(self.time()), self.world.tick(), self.world.flow())?;
        let known = |text: Option<String>| text.unwrap_or_else(|| "?".to_owned());
        let mut table = Table::new("<<>");
        table.row(["actor", "team", "hp", "position", "doing", "target"]);
        for actor in self.actors() {
            let situation = self.situation(actor);
            let activity =
                situation.activity().or_else(|| if actor.is_owner() { situation.state() } else { Some("") });
            table.row([
                actor.name().to_string(),
                known(actor.team().map(Name::to_string)),
                known(actor.hp().map(|hp| Figure::whole(hp).to_string())),
                known(actor.position().map(place)),
                known(activity.map(str::to_owned)),
                clause("", actor.target().map(|id| self.world.actor(id).name())),
            ]);
        }
        write!(f, "{table}")?;
        self.actors().try_for_each(|actor| self.write_details(f, actor))
    }
}

impl Serialize for StateView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let actors = Object(self.actors().map(|actor| (actor.name().as_str(), self.json(actor))).collect());
        StateJson { tick: self.world.tick(), time: self.time(), flow: self.world.flow(), actors }
            .serialize(serializer)
    }
}

#[derive(Serialize)]
struct StateJson<'a> {
    tick: Tick,
    time: Seconds,
    flow: Flow,
    actors: Object<'a, ActorJson<'a>>,
}

#[derive(Serialize)]
struct ActorJson<'a> {
    team: Option<&'a Name>,
    hp: Option<i64>,
    max_hp: Option<i64>,
    position: Option<Position>,
    state: Option<&'a str>,
    present: bool,
    hidden: bool,
    target: Option<&'a Name>,
    taunted_by: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixated_on: Option<&'a Name>,
    threat: Option<Object<'a, Milli>>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    scores: Object<'a, Object<'a, Milli>>,
    auras: Object<'a, u32>,
    cast: Option<CastJson<'a>>,
    tree: Option<&'a Name>,
    schedule: Option<Schedule>,
    path: Vec<&'a Name>,
    nodes: Vec<NodeJson<'a>>,
    blackboard: Object<'a, Option<Value>>,
}

#[derive(Serialize)]
struct CastJson<'a> {
    skill: &'a Name,
    target: Option<&'a Name>,
    remaining: Seconds,
}

#[derive(Serialize)]
struct NodeJson<'a> {
    name: &'a Name,
    status: NodeResult,
    depth: u16,
}

/// A JSON object that keeps its order.
struct Object<'a, V>(Vec<(&'a str, V)>);

impl<V> Object<'_, V> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn options(logged: &Scores) -> Object<'_, Milli> {
    Object(logged.scores.iter().map(|(option, score)| (option.as_str(), *score)).collect())
}

impl<V: Serialize> Serialize for Object<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
