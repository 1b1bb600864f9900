//! Each event as a line of a log.

use std::fmt;

use aggro_core::event::{AuraEnd, FactorOf, Gain, LifeChange, Refusal, ThreatChange, ThreatReason, TreeTick};
use aggro_core::tree::{NodeId, TreeId};
use aggro_core::{ActorId, BattleTick, Command, Event, Milli, Name};
use aggro_recorder::source::command_fields;
use serde_json::{Map, Value};

use super::event_json::foreign_fields;
use super::words::place;
use super::{
    Clock, EventView, Figure, Plain, SwitchSentence, clause, counted, path_text, refusal_phrase,
    threat_phrase,
};

impl fmt::Display for EventView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut extra = self.extra.map(foreign_fields).unwrap_or_default();
        // The sentence has the game's own words.
        extra.retain(|key, _| {
            self.own_words().is_none() || !["logged_cause", "logged_reason"].contains(&key.as_str())
        });
        let extra = clause(" ", (!extra.is_empty()).then_some(Value::Object(extra)));
        write!(f, "{}{}", Plain(&self.sentence()), Plain(&extra))
    }
}

impl EventView<'_> {
    /// A node's name, and what it remembers from now on.
    fn note(&self, tree: TreeId, id: NodeId, number: Option<i64>, whom: Option<ActorId>) -> String {
        let tree = self.world.tree(tree);
        let Some(node) = tree.nodes().get(id.index()) else { return "tree has a note".to_owned() };
        let child =
            || tree.children(id).nth(number.unwrap_or(0) as usize).map(|child| tree.node(child).name());
        let note = match (node.spec().tag.as_str(), number, whom) {
            (_, _, Some(whom)) => format!("picks {}", self.name(whom)),
            ("SequenceWithMemory", ..) => format!("will go on{}", clause(" at ", child())),
            ("RandomBranch", ..) => format!("draws{}", clause(" ", child())),
            ("Chance", Some(roll), _) => format!("rolls {}", aggro_core::Milli::from_thousandths(roll)),
            ("RunOnce", ..) => "has had its one run".to_owned(),
            ("Cooldown", Some(ready), _) => {
                format!("is ready again in {}", Clock(self.time_until(BattleTick(ready as u32))))
            }
            (_, Some(number), _) => format!("notes {number}"),
            (_, None, None) => "picks nobody".to_owned(),
        };
        format!("{} {note}", node.name())
    }

    #[expect(clippy::too_many_lines, reason = "it is a table, with one arm for each kind of event")]
    fn sentence(&self) -> String {
        let name = |id: &ActorId| self.name(*id);
        let someone = |id: &Option<ActorId>| id.as_ref().map_or("Something", |id| name(id));
        let because = |reason: &Option<Refusal>| clause(": ", reason.map(refusal_phrase));
        let lasting =
            |end: &BattleTick| Some(self.time_until(*end)).filter(|time| time.nanos() > 0).map(Clock);
        let outcome = |label: &Option<Name>, hp: &Option<i64>| {
            // A game reports hit points by themselves, so those at a hit may be from before it.
            let hp = hp.filter(|_| self.world.rules().authority != aggro_core::Authority::Game);
            format!("{}{}", clause(" with ", label.as_ref()), clause(", hp ", hp.map(Figure::whole)))
        };
        match self.event {
            Event::Command(command) => command_line(command),
            Event::Rejected { actor, verb, target, reason } => {
                let actor = actor.as_deref().unwrap_or("Nobody");
                format!("{actor}'s {verb}{} is rejected{}", clause(" on ", target.as_ref()), because(reason))
            }
            Event::TreeDefined { tree, .. } => {
                format!("Tree {} has {}", tree.name(), counted(tree.nodes().len() as u64, "node"))
            }
            Event::Spawn { spec, .. } => {
                let (team, hp) =
                    (clause(" for ", spec.team.as_ref()), clause(", hp ", spec.hp.map(Figure::whole)));
                format!("{} spawns{team}{}{hp}", spec.name, clause(" at ", spec.position.map(place)))
            }
            Event::Life { actor, change } => format!("{} {}", name(actor), life_verb(*change)),
            Event::Hp { actor, hp } => format!("{}'s hp is {}", name(actor), Figure::whole(*hp)),
            Event::MaxHp { actor, hp } => format!("{}'s max hp is {}", name(actor), Figure::whole(*hp)),
            Event::CooldownReset { actor, skill } => {
                format!(
                    "{}'s cooldown of {} is reset",
                    name(actor),
                    skill.as_deref().unwrap_or("every skill")
                )
            }
            Event::Tuned(setup) => {
                format!("The fight is tuned, and {} changed", counted(setup.actors.len() as u64, "actor"))
            }
            Event::Damage { source, target, amount, label, hp, .. } => {
                format!(
                    "{} hits {} for {}{}",
                    someone(source),
                    name(target),
                    Figure::whole(*amount),
                    outcome(label, hp)
                )
            }
            Event::Heal { source, target, amount, label, hp } => {
                format!(
                    "{} heals {} for {}{}",
                    someone(source),
                    name(target),
                    Figure::whole(*amount),
                    outcome(label, hp)
                )
            }
            Event::Control { source, target, span } => {
                let lasts = (span.ticks() > 0).then(|| Clock(self.duration(span.ticks())));
                format!("{} controls {}{}", name(source), name(target), clause(" for ", lasts))
            }
            Event::Taunt { source, target, until, ignored: None } => {
                let lasts = lasting(until).filter(|_| !self.is_duration_assumed());
                format!("{} taunts {}{}", name(source), name(target), clause(" for ", lasts))
            }
            Event::Taunt { source, target, ignored, .. } => {
                format!("{} taunts {} in vain{}", name(source), name(target), because(ignored))
            }
            Event::Transfer { source, target, share } => {
                let percent = share.times(Milli::whole(100));
                format!("{} hands {percent}% of its threat to {}", name(source), name(target))
            }
            Event::Threat(change) => self.threat_line(change),
            Event::Switch(switch) => {
                SwitchSentence::new(switch, self.world).with_own_cause(self.own_words()).to_string()
            }
            Event::State { actor, state } => format!("{}'s state is {state}", name(actor)),
            Event::Leash { actor, returning: true } => {
                format!("{} passes its leash, and heads home", name(actor))
            }
            Event::Leash { actor, returning: false } => format!("{} is home", name(actor)),
            Event::Hidden { actor, from, hidden: true } => {
                format!("{} hides{}", name(actor), clause(" from ", from.as_ref().map(name)))
            }
            Event::Hidden { actor, from, .. } => {
                format!("{} is revealed{}", name(actor), clause(" to ", from.as_ref().map(name)))
            }
            Event::OffScreen { actor, off_screen: true } => format!("{} goes off screen", name(actor)),
            Event::OffScreen { actor, .. } => format!("{} comes on screen", name(actor)),
            Event::Place { actor, position } => format!("{} is at {}", name(actor), place(*position)),
            Event::Walk { actor, leg } => format!("{} walks to {}", name(actor), place(leg.to)),
            Event::Stop { actor } => format!("{} stops", name(actor)),
            Event::Cast { actor, skill, target, lands, .. } => {
                let on = clause(" on ", target.as_ref().map(name));
                format!("{} casts {skill}{on}{}", name(actor), clause(", to land in ", lasting(lands)))
            }
            Event::CastEnded { actor, skill, interrupted: None } => {
                format!("{}'s {skill} lands", name(actor))
            }
            Event::CastEnded { actor, skill, interrupted } => {
                format!("{}'s {skill} is interrupted{}", name(actor), because(interrupted))
            }
            Event::CastFailed { actor, skill, reason } => {
                format!("{} cannot cast {skill}: {}", name(actor), refusal_phrase(*reason))
            }
            Event::TreeTicked(tick) => self.tree_line(tick),
            Event::NodeNoted { actor, tree, node, number, whom } => {
                format!("{}'s {}", name(actor), self.note(*tree, *node, *number, *whom))
            }
            Event::Set { actor, key, value: Some(value) } => format!("{}'s {key} is {value}", name(actor)),
            Event::Set { actor, key, value: None } => format!("{}'s {key} is cleared", name(actor)),
            Event::Flow(flow) => format!("The flow is {flow}"),
            Event::Mark { actor, label } => {
                format!("Mark{}: {label}", clause(" on ", actor.as_ref().map(name)))
            }
            Event::Aura { holder, caster, aura, stacks, until } => format!(
                "{} gains {}{}{}{}",
                name(holder),
                aura.name,
                clause(" from ", (caster != holder).then(|| name(caster))),
                clause(" for ", until.as_ref().and_then(lasting)),
                clause(", at ", (*stacks > 1).then(|| counted((*stacks).into(), "stack"))),
            ),
            Event::Gain { owner, gain, .. } => {
                let shares = gain
                    .redirects
                    .iter()
                    .map(|it| format!("; {} goes to {} by {}", Figure(it.amount), it.to, it.aura));
                format!(
                    "{}'s threat on {}: {}{}",
                    gain.source,
                    name(owner),
                    arithmetic(gain),
                    shares.collect::<String>()
                )
            }
            Event::Picked { actor, picked, .. } => {
                let names: Vec<_> = picked.names().map(Name::as_str).collect();
                let whom = if names.is_empty() { "nobody".to_owned() } else { names.join(", ") };
                let weighed =
                    counted(picked.candidates.len() as u64 + u64::from(picked.omitted), "candidate");
                format!("{}'s @{} picks {whom}, of {weighed}", name(actor), picked.pick)
            }
            Event::AuraEnded { holder, caster, aura, reason, by } => {
                let why = match reason {
                    AuraEnd::Expired => "it ran out".to_owned(),
                    AuraEnd::Dispelled => format!("{} dispelled it", someone(by)),
                    AuraEnd::HolderGone => format!("{} is out of the fight", name(holder)),
                    AuraEnd::CasterGone => format!("{caster} is out of the fight"),
                    AuraEnd::Forgotten => format!("{caster} has forgotten {}", name(holder)),
                    AuraEnd::FightOver => "the fight is over".to_owned(),
                    other => other.to_string(),
                };
                let from = clause(" from ", Some(caster).filter(|&caster| caster != name(holder)));
                format!("{} loses {aura}{from}: {why}", name(holder))
            }
            Event::Logged(logged) => self.logged_line(logged),
            Event::Foreign { kind, fields } => {
                let kind = kind.as_deref().unwrap_or("and");
                kept_line(kind, foreign_fields(fields)).unwrap_or_else(|| format!("{kind} {fields}"))
            }
            _ => "An event of a later release".to_owned(),
        }
    }

    fn threat_line(&self, change: &ThreatChange) -> String {
        let (source, owner) = (self.name(change.source), self.name(change.owner));
        let (ledger, reason) = (change.ledger, change.reason);
        if ledger.after == Milli::ZERO && reason == ThreatReason::Decay {
            return format!("{source}'s threat on {owner} has decayed to nothing");
        }
        if let Some(why) = departure_phrase(reason, owner).filter(|_| ledger.after == Milli::ZERO) {
            return format!(
                "{source} drops off {owner}'s table with {} threat: {why}",
                Figure(ledger.before)
            );
        }
        let moves = match ledger.delta() {
            Milli::ZERO => "stays at".to_owned(),
            delta => format!("{:+} to", Figure(delta)),
        };
        let (after, label) = (Figure(ledger.after), clause(": ", change.label.as_ref()));
        let own_words = self.own_words().filter(|_| reason == ThreatReason::Logged);
        let why = own_words.map_or(threat_phrase(reason), Name::as_str);
        format!("{source}'s threat on {owner} {moves} {after} ({why}{label})")
    }

    fn tree_line(&self, tick: &TreeTick) -> String {
        let ((path, status), actor) = (self.path(tick), self.name(tick.actor));
        if path.is_empty() {
            return format!("{actor}'s tree is halted");
        }
        let halted = clause(", halting ", self.halted(tick).last());
        format!("{actor}: {} ({status}){halted}", path_text(path))
    }
}

/// A line of a trace that has a known kind but no event: a reset, or a switch to the target that the owner has.
fn kept_line(kind: &str, mut fields: Map<String, Value>) -> Option<String> {
    let mut take = |key| match fields.remove(key)? {
        Value::Null => None,
        Value::String(name) => Some(name),
        id => Some(id.to_string()),
    };
    let sentence = match kind {
        "reset" => format!("{} is reset", take("actor")?),
        "switch" => match (take("owner")?, take("to")) {
            (owner, Some(target)) => format!("{owner} still targets {target}"),
            (owner, None) => format!("{owner} still has no target"),
        },
        _ => return None,
    };
    Some(sentence + &clause(" ", (!fields.is_empty()).then_some(Value::Object(fields))))
}

/// How a gain comes to its total: `Sword 100 × stance 1.43 × salvation 0.7 = 100.1`. Names are not escaped.
pub(crate) fn arithmetic(gain: &Gain) -> String {
    let mut text =
        format!("{} {}", gain.label.as_deref().unwrap_or(threat_phrase(gain.reason)), Figure(gain.base));
    for factor in &gain.factors {
        let name = match &factor.of {
            FactorOf::Setting => format!("{}_factor", gain.reason),
            FactorOf::Actor => "own threat_factor".to_owned(),
            FactorOf::Skill => "skill's threat_factor".to_owned(),
            FactorOf::Aura(aura, 1) => aura.to_string(),
            FactorOf::Aura(aura, stacks) => format!("{aura} ({stacks} stacks)"),
            _ => "threat_factor".to_owned(),
        };
        text += &format!(" × {name} {}", factor.value);
    }
    let split = clause(" ÷ ", (gain.tables > 1).then(|| counted(gain.tables.into(), "table")));
    format!("{text}{split} = {}", Figure(gain.total))
}

fn command_line(command: &Command) -> String {
    let mut line = format!(
        "{}{}",
        clause("", command.actor.as_ref().map(|actor| format!("{actor}: "))),
        command.action.verb()
    );
    for (key, value) in
        command_fields(command).iter().filter(|(key, _)| !["actor", "do", "setup"].contains(&key.as_str()))
    {
        line += &value.as_str().map_or_else(|| format!(" {key}={value}"), |text| format!(" {key}={text}"));
    }
    line
}

/// Why a source left the table of `owner`, if `reason` takes whole entries.
fn departure_phrase(reason: ThreatReason, owner: &Name) -> Option<String> {
    Some(match reason {
        ThreatReason::Died => "it died".to_owned(),
        ThreatReason::Left => "it left".to_owned(),
        ThreatReason::Forgotten => "it is beyond the forget_distance".to_owned(),
        ThreatReason::Wipe => "the table was wiped".to_owned(),
        ThreatReason::Reset => format!("{owner} is out of the fight"),
        _ => return None,
    })
}

fn life_verb(change: LifeChange) -> &'static str {
    match change {
        LifeChange::Death => "dies",
        LifeChange::Revive => "revives",
        LifeChange::Leave => "leaves",
        LifeChange::Join => "joins",
        LifeChange::Despawn => "despawns",
        other => other.as_str(),
    }
}
