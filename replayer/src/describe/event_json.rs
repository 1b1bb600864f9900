//! The JSON of each event. Its keys are promised: add to them, and change none.

use aggro_core::event::{FactorOf, Switch, ThreatChange, ThreatOp, TreeTick, Trigger};
use aggro_core::tree::NodeResult;
use aggro_core::world::Schedule;
use aggro_core::{ActorId, ActorSpec, Event, Milli, Name};
use aggro_recorder::source::command_fields;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::EventView;

/// Writes `key => value` entries. One written `key =>? value` is left out when it is `None`.
macro_rules! entries {
    ($map:ident $(,)?) => { Ok(()) };
    ($map:ident, $key:literal =>? $value:expr $(, $($rest:tt)*)?) => {{
        if let Some(value) = &$value {
            $map.serialize_entry($key, value)?;
        }
        entries!($map $(, $($rest)*)?)
    }};
    ($map:ident, $key:literal => $value:expr $(, $($rest:tt)*)?) => {{
        $map.serialize_entry($key, &$value)?;
        entries!($map $(, $($rest)*)?)
    }};
}

impl Serialize for EventView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        entries!(map, "tick" => self.world.tick(), "time" => self.time(), "kind" => self.kind())?;
        self.fields(&mut map)?;
        if let Some(extra) = self.extra {
            // A game's own field must not repeat a key of ours.
            let ours =
                serde_json::to_value(Self { extra: None, ..*self }).map_err(serde::ser::Error::custom)?;
            all_of(&mut map, foreign_fields(extra).iter().filter(|(key, _)| ours.get(key).is_none()))?;
        }
        map.end()
    }
}

impl EventView<'_> {
    #[expect(clippy::too_many_lines, reason = "it is a table, with one arm for each kind of event")]
    fn fields<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let name = |id: &ActorId| self.name(*id);
        let maybe = |id: &Option<ActorId>| id.as_ref().map(name);
        match self.event {
            Event::Command(command) => all_of(map, command_fields(command).iter()),
            Event::Rejected { actor, verb, target, reason } => {
                entries!(map, "actor" => actor, "do" => verb, "target" =>? target, "reason" => reason)
            }
            Event::TreeDefined { tree, .. } => {
                let nodes = tree
                    .nodes()
                    .iter()
                    .map(|node| json!({ "name": node.name(), "depth": node.spec().depth }));
                entries!(map, "name" => tree.name(), "nodes" => nodes.collect::<Vec<_>>())
            }
            Event::Spawn { spec, .. } => entries!(
                map, "actor" => spec.name, "team" => spec.team, "hp" => spec.hp, "position" => spec.position,
                "game_id" =>? spec.game_id, "selector" =>? spec.selector, "tree" =>? spec.tree,
                "speed" =>? Some(spec.speed).filter(|&speed| speed != ActorSpec::DEFAULT_SPEED),
                "threat_factor" =>? Some(spec.threat_factor).filter(|&factor| factor != Milli::ONE),
                "master" =>? spec.master, "leash" =>? spec.leash.filter(|_| self.world.rules().declared.is_some()),
            ),
            Event::Life { actor, .. } | Event::OffScreen { actor, .. } | Event::Stop { actor } => {
                entries!(map, "actor" => name(actor))
            }
            Event::Hp { actor, hp } | Event::MaxHp { actor, hp } => {
                entries!(map, "actor" => name(actor), "hp" => hp)
            }
            Event::CooldownReset { actor, skill } => entries!(map, "actor" => name(actor), "skill" => skill),
            Event::Tuned(setup) => {
                entries!(map, "actors" => setup.actors.iter().map(|actor| &actor.name).collect::<Vec<_>>())
            }
            Event::Damage { source, target, amount, flinch, label, hp } => entries!(
                map, "source" => maybe(source), "target" => name(target), "amount" => amount, "hp" => hp,
                "label" =>? label, "flinch" =>? flinch.map(|span| self.duration(span.ticks())),
            ),
            Event::Heal { source, target, amount, label, hp } => entries!(
                map, "source" => maybe(source), "target" => name(target), "amount" => amount, "hp" => hp,
                "label" =>? label,
            ),
            Event::Control { source, target, span } => {
                entries!(map, "source" => name(source), "target" => name(target), "duration" => self.duration(span.ticks()))
            }
            Event::Taunt { source, target, until, ignored } => entries!(
                map, "source" => name(source), "target" => name(target), "duration" => self.time_until(*until),
                "ignored" =>? ignored, "assumed" =>? self.is_duration_assumed().then_some(true),
            ),
            Event::Transfer { source, target, share } => {
                entries!(map, "source" => name(source), "target" => name(target), "share" => share)
            }
            Event::Threat(change) => self.threat_fields(map, change),
            Event::Switch(switch) => self.switch_fields(map, switch),
            Event::State { actor, state } => entries!(map, "actor" => name(actor), "state" => state),
            Event::Leash { actor, returning } => {
                entries!(map, "actor" => name(actor), "returning" => returning)
            }
            Event::Hidden { actor, from, .. } => {
                entries!(map, "actor" => name(actor), "target" =>? maybe(from))
            }
            Event::Place { actor, position } => entries!(map, "actor" => name(actor), "position" => position),
            Event::Walk { actor, leg } => entries!(map, "actor" => name(actor), "to" => leg.to),
            Event::Cast { actor, skill, target, lands, ready, .. } => entries!(
                map, "actor" => name(actor), "skill" => skill, "target" => maybe(target),
                "cast_time" => self.time_until(*lands), "cooldown" => self.time_until(*ready),
            ),
            Event::CastEnded { actor, skill, interrupted } => {
                entries!(map, "actor" => name(actor), "skill" => skill, "reason" =>? interrupted)
            }
            Event::CastFailed { actor, skill, reason } => {
                entries!(map, "actor" => name(actor), "skill" => skill, "reason" => reason)
            }
            Event::TreeTicked(tick) => self.tree_fields(map, tick),
            Event::NodeNoted { actor, tree, node, number, whom } => {
                let tree = self.world.tree(*tree);
                entries!(
                    map, "actor" => name(actor), "tree" => tree.name(),
                    "node" =>? tree.nodes().get(node.index()).map(aggro_core::tree::Node::name), "node_index" => node,
                    "number" =>? *number, "target" =>? maybe(whom),
                )
            }
            Event::Set { actor, key, value } => {
                entries!(map, "actor" => name(actor), "key" => key, "value" => value)
            }
            Event::Flow(flow) => entries!(map, "state" => flow),
            Event::Mark { actor, label } => entries!(map, "actor" => maybe(actor), "label" => label),
            Event::Aura { holder, caster, aura, stacks, until } => {
                entries!(
                    map, "source" => name(caster), "target" => name(holder), "aura" => aura.name, "stacks" => stacks,
                    "duration" =>? until.map(|until| self.time_until(until)),
                )?;
                let keys = serde_json::to_value(aura).map_err(serde::ser::Error::custom)?;
                let keys = keys.as_object().into_iter().flatten();
                all_of(map, keys.filter(|(key, _)| !["name", "duration"].contains(&key.as_str())))
            }
            Event::Gain { owner, gain, .. } => {
                let factors = gain.factors.iter().map(|factor| match &factor.of {
                    FactorOf::Aura(aura, stacks) => {
                        json!({ "of": "aura", "aura": aura, "stacks": stacks, "value": factor.value })
                    }
                    of => json!({ "of": of, "value": factor.value }),
                });
                entries!(
                    map, "owner" => name(owner), "source" => gain.source, "reason" => gain.reason, "base" => gain.base,
                    "factors" => factors.collect::<Vec<_>>(), "tables" => gain.tables, "total" => gain.total,
                    "redirects" => gain.redirects, "kept" => gain.kept(), "label" =>? gain.label,
                )
            }
            Event::Picked { actor, picked, .. } => entries!(
                map, "actor" => name(actor), "pick" => picked.pick, "picked" => picked.names().collect::<Vec<_>>(),
                "candidates" => picked.candidates, "omitted" => picked.omitted,
            ),
            Event::AuraEnded { holder, caster, aura, reason, by } => entries!(
                map, "source" =>? maybe(by), "target" => name(holder), "aura" => aura, "caster" => caster,
                "reason" => reason,
            ),
            Event::Logged(logged) => all_of(map, self.logged_fields(logged).iter()),
            Event::Foreign { fields, .. } => {
                let is_free = |key: &str| !["tick", "time", "kind"].contains(&key);
                all_of(map, foreign_fields(fields).iter().filter(|(key, _)| is_free(key)))
            }
            _ => Ok(()),
        }
    }

    fn threat_fields<M: SerializeMap>(&self, map: &mut M, change: &ThreatChange) -> Result<(), M::Error> {
        let ledger = change.ledger;
        let lasts = match change.op {
            ThreatOp::Temporary { until, .. } | ThreatOp::Taunt { until, .. } => Some(self.time_until(until)),
            _ => None,
        };
        entries!(
            map, "owner" => self.name(change.owner), "source" => self.name(change.source), "reason" => change.reason,
            "decayed" => ledger.decayed, "before" => ledger.before, "delta" => ledger.delta(), "after" => ledger.after,
            "regular" => ledger.regular, "duration" =>? lasts, "label" =>? change.label,
        )
    }

    fn switch_fields<M: SerializeMap>(&self, map: &mut M, switch: &Switch) -> Result<(), M::Error> {
        let compared = switch.comparison.map(|compared| {
            json!({ "selector": compared.measure, "from": compared.held, "to": compared.challenger, "mark": compared.mark })
        });
        let tipped_by = switch.tip.as_ref().map(|tip| {
            let what = match tip.trigger {
                Trigger::Threat(reason) => reason.as_str(),
                Trigger::Hid => "hide",
                Trigger::Revealed => "reveal",
                Trigger::Moved => "move",
                Trigger::Hp => "hp",
                _ => "unknown",
            };
            json!({
                "tick": tip.tick, "time": self.world.rules().tick_rate.time_of(tip.tick),
                "actor": self.name(tip.actor), "what": what, "amount": tip.amount, "label": tip.label,
            })
        });
        entries!(
            map, "owner" => self.name(switch.owner), "from" => switch.from.map(|id| self.name(id)),
            "to" => switch.to.map(|id| self.name(id)), "cause" => switch.cause,
            "inferred" =>? switch.inferred.then_some(true), "compared" =>? compared, "tipped_by" =>? tipped_by,
        )
    }

    fn tree_fields<M: SerializeMap>(&self, map: &mut M, tick: &TreeTick) -> Result<(), M::Error> {
        let ((path, status), tree) = (self.path(tick), self.world.tree(tick.tree));
        let initial = |result| match result {
            NodeResult::Idle => '.',
            _ => char::from(NodeResult::as_str(result).as_bytes()[0]),
        };
        let results: String = tree.iter().map(|(id, _)| initial(tick.results.get(id))).collect();
        let halted = Some(self.halted(tick)).filter(|halted| !halted.is_empty());
        let schedule =
            Some(self.world.actor(tick.actor).schedule()).filter(|&schedule| schedule != Schedule::Near);
        entries!(
            map, "actor" => self.name(tick.actor), "path" => path, "status" => status, "tree" => tree.name(), "results" => results,
            "halted" =>? halted, "schedule" =>? schedule,
        )
    }
}

fn all_of<'a, M: SerializeMap>(
    map: &mut M,
    mut fields: impl Iterator<Item = (&'a String, &'a Value)>,
) -> Result<(), M::Error> {
    fields.try_for_each(|(key, value)| map.serialize_entry(key, value))
}

pub(super) fn foreign_fields(text: &Name) -> Map<String, Value> {
    serde_json::from_str(text)
        .unwrap_or_else(|_| Map::from_iter([("fields".to_owned(), text.as_str().into())]))
}
