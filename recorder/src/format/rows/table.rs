//! Every kind of row. Tags and the order of fields are the format: add to them, and change none.
//!
//! Older readers pass over new rows and fields, so those must leave the context alone: they hold no
//! `Subject`, `Source`, position or interned name. `docs/format.md` lists each row.

use aggro_core::event::{Ledger, Logged, Switch, ThreatChange, ThreatOp, ThreatReason, TreeTick};
use aggro_core::{Action, Command, Event, Feature, Milli, UsesFeatures};

use super::field::{Plain, Slot, Source, Subject, Text, unstorable};
use super::record::{RecordIn, RecordOut};
use super::trace::{Trace, put_trace, take_trace};
use super::{Put, RowKind, Take};
use crate::format::error::Fault;
use crate::format::pack::{expected, out_of_range};

const TREE_TICKED: u8 = 0;
const THREAT_OF_DAMAGE: u8 = 1;
/// Tags from here on are commands.
const FIRST_COMMAND: u32 = 64;

rows! {
    mod events for Event {
        2 "damage" (target: Subject, source: Source, amount: Plain, flinch: Plain, label: Plain) [hp]
            => { Event::Damage { source, target, amount, flinch, label, hp } }
        3 "heal" (target: Subject, source: Source, amount: Plain, label: Plain) [hp]
            => { Event::Heal { source, target, amount, label, hp } }
        4 "threat_add" (owner: Subject, source: Source, reason: Plain, amount: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::Add(amount), label, ledger }) }
        5 "threat_set" (owner: Subject, source: Source, reason: Plain, amount: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::Set(amount), label, ledger }) }
        6 "threat_temporary"
            (owner: Subject, source: Source, reason: Plain, amount: Plain, until: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange {
                owner, source, reason, op: ThreatOp::Temporary { amount, until }, label, ledger
            }) }
        7 "threat_taunt"
            (owner: Subject, source: Source, reason: Plain, bonus: Plain, until: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange {
                owner, source, reason, op: ThreatOp::Taunt { bonus, until }, label, ledger
            }) }
        8 "threat_end_temporary" (owner: Subject, source: Source, reason: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::EndTemporary, label, ledger }) }
        9 "threat_end_taunt" (owner: Subject, source: Source, reason: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::EndTaunt, label, ledger }) }
        10 "threat_remove" (owner: Subject, source: Source, reason: Plain, label: Plain) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::Remove, label, ledger }) }
        11 "switch"
            (owner: Subject, from: Source, to: Source, cause: Plain, inferred: Plain, comparison: Plain, tip: Plain)
            => { Event::Switch(Switch { owner, from, to, cause, inferred, comparison, tip }) }
        12 "rejected" (actor: Source, target: Subject, verb: Plain, reason: Plain)
            => { Event::Rejected { actor, verb, target, reason } }
        13 "tree_defined" (id: Plain, tree: Plain) => { Event::TreeDefined { id, tree } }
        14 "spawn" (actor: Subject, spec: Plain) => { Event::Spawn { actor, spec } }
        15 "life" (actor: Subject, change: Plain) => { Event::Life { actor, change } }
        16 "hp" (actor: Subject, hp: Plain) => { Event::Hp { actor, hp } }
        17 "control" (target: Subject, source: Source, span: Plain) => { Event::Control { source, target, span } }
        18 "taunt" (target: Subject, source: Source, until: Plain, ignored: Plain)
            => { Event::Taunt { source, target, until, ignored } }
        19 "transfer" (target: Subject, source: Source, share: Plain) => { Event::Transfer { source, target, share } }
        20 "state" (actor: Subject, state: Plain) => { Event::State { actor, state } }
        21 "leash" (actor: Subject, returning: Plain) => { Event::Leash { actor, returning } }
        22 "hidden" (actor: Subject, hidden: Plain, from: Source) => { Event::Hidden { actor, from, hidden } }
        23 "off_screen" (actor: Subject, off_screen: Plain) => { Event::OffScreen { actor, off_screen } }
        24 "place" (actor: Subject, position: Plain) => { Event::Place { actor, position } }
        25 "walk" (actor: Subject, leg: Plain) => { Event::Walk { actor, leg } }
        26 "stop" (actor: Subject) => { Event::Stop { actor } }
        27 "cast" (actor: Subject, target: Source, skill: Plain, lands: Plain, ready: Plain, leaf: Plain)
            => { Event::Cast { actor, skill, target, lands, ready, leaf } }
        28 "cast_ended" (actor: Subject, skill: Plain, interrupted: Plain)
            => { Event::CastEnded { actor, skill, interrupted } }
        29 "cast_failed" (actor: Subject, skill: Plain, reason: Plain) => { Event::CastFailed { actor, skill, reason } }
        30 "set" (actor: Subject, key: Plain, value: Plain) => { Event::Set { actor, key, value } }
        31 "flow" (state: Plain) => { Event::Flow(state) }
        32 "mark" (actor: Subject, label: Plain) => { Event::Mark { actor, label } }
        33 "foreign" (kind: Plain, fields: Text) => { Event::Foreign { kind, fields } }
        43 "max_hp" (actor: Slot, hp: Plain) => { Event::MaxHp { actor, hp } }
        44 "cooldown_reset" (actor: Slot, skill: Text) => { Event::CooldownReset { actor, skill } }
        45 "tuned" (setup: Plain) => { Event::Tuned(setup) }
        34 "aura" (holder: Slot, caster: Slot, aura: Plain, stacks: Plain, until: Plain)
            => { Event::Aura { holder, caster, aura, stacks, until } }
        35 "aura_ended" (holder: Slot, caster: Text, aura: Text, reason: Plain, by: Slot)
            => { Event::AuraEnded { holder, caster, aura, reason, by } }
        36 "threat_pin" (owner: Slot, source: Slot, reason: Plain, label: Text) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::Pin, label, ledger }) }
        37 "threat_unpin" (owner: Slot, source: Slot, reason: Plain, label: Text) [ledger]
            => { Event::Threat(ThreatChange { owner, source, reason, op: ThreatOp::Unpin, label, ledger }) }
        38 "gain" (owner: Slot, source: Slot, gain: Plain) => { Event::Gain { owner, source, gain } }
        39 "picked" (actor: Slot, picked: Plain, leaf: Plain) => { Event::Picked { actor, picked, leaf } }
        46 "node_note" (actor: Slot, tree: Plain, node: Plain, number: Plain, whom: Slot)
            => { Event::NodeNoted { actor, tree, node, number, whom } }
        52 "rules" (rules: Plain, actor: Slot) => { Event::Logged(Logged::Rules { actor, rules }) }
        53 "think" (dt: Plain, actor: Slot) => { Event::Logged(Logged::Think { actor, dt }) }
        54 "scores" (actor: Slot, of: Text, scores: Plain) => { Event::Logged(Logged::Scores { actor, of, scores }) }
        55 "own_state" (actor: Slot, state: Text) => { Event::Logged(Logged::State { actor, state }) }
        56 "own_cause" (owner: Slot, words: Text) => { Event::Logged(Logged::Cause { owner, words }) }
        57 "own_reason" (owner: Slot, source: Slot, words: Text)
            => { Event::Logged(Logged::Reason { owner, source, words }) }
        58 "periodic" () => { Event::Logged(Logged::Periodic) }
        59 "duration_assumed" (target: Slot, source: Slot)
            => { Event::Logged(Logged::DurationAssumed { source, target }) }
        60 "out_of_range" (owner: Slot, source: Slot, value: Text)
            => { Event::Logged(Logged::OutOfRange { owner, source, value }) }
        61 "reset" (actor: Slot) => { Event::Logged(Logged::Reset { actor }) }
        62 "threat_kept" (owner: Slot, source: Slot, threat: Plain)
            => { Event::Logged(Logged::Kept { owner, source, threat }) }
        63 "restored" (actor: Slot, former: Plain) => { Event::Logged(Logged::Restored { actor, former }) }
    }
}

// Each has its command's `actor` and `targets` before these fields.
rows! {
    mod actions for Action {
        64 "damage" (amount: Plain, threat_factor: Plain, label: Plain)
            => { Action::Damage { amount, threat_factor, label } }
        65 "heal" (amount: Plain, threat_factor: Plain, label: Plain)
            => { Action::Heal { amount, threat_factor, label } }
        66 "control" (duration: Plain) => { Action::Control { duration } }
        67 "taunt" (duration: Plain) => { Action::Taunt { duration } }
        68 "transfer" (share: Plain) => { Action::Transfer { share } }
        69 "threat" (amount: Plain, duration: Plain) => { Action::Threat { amount, duration } }
        70 "scale_threat" (factor: Plain) => { Action::ScaleThreat { factor } }
        71 "cast" (skill: Plain) => { Action::Cast(skill) }
        72 "place" (position: Plain) => { Action::Place(position) }
        73 "move" (position: Plain) => { Action::Move(position) }
        74 "blink" (distance: Plain) => { Action::Blink { distance } }
        75 "hide" () => { Action::Hide }
        76 "reveal" () => { Action::Reveal }
        77 "spawn" (spec: Plain) => { Action::Spawn(spec) }
        78 "set_hp" (amount: Plain) => { Action::SetHp(amount) }
        79 "kill" () => { Action::Kill }
        80 "revive" () => { Action::Revive }
        81 "leave" () => { Action::Leave }
        82 "join" () => { Action::Join }
        83 "despawn" () => { Action::Despawn }
        84 "wipe" () => { Action::Wipe }
        85 "off_screen" () => { Action::OffScreen }
        86 "on_screen" () => { Action::OnScreen }
        87 "set" (key: Plain, value: Plain) => { Action::Set { key, value } }
        88 "answer" (leaf: Plain, status: Plain) => { Action::Answer { leaf, status } }
        89 "flow" (state: Plain) => { Action::Flow(state) }
        90 "mark" (label: Plain) => { Action::Mark(label) }
        96 "set_max_hp" (amount: Plain) => { Action::SetMaxHp(amount) }
        97 "begin_cast" (skill: Text, duration: Plain) => { Action::BeginCast { skill, duration } }
        98 "stop_cast" () => { Action::StopCast }
        99 "reset_cooldown" (skill: Text) => { Action::ResetCooldown(skill) }
        100 "tune" (setup: Plain) => { Action::Tune(setup) }
        101 "order_attack" (duration: Plain) => { Action::OrderAttack { duration } }
        102 "pick" () => { Action::Pick }
        91 "aura" (aura: Text, duration: Plain) => { Action::Aura { aura, duration } }
        92 "dispel" (aura: Text) => { Action::Dispel { aura } }
    }
}

/// Every kind of row, for the header.
pub(in crate::format) fn kinds() -> impl Iterator<Item = RowKind> {
    const BY_HAND: &[(u8, &str, &[&str])] = &[
        (TREE_TICKED, "tree_ticked", &["actor", "trace"]),
        (THREAT_OF_DAMAGE, "threat_of_damage", &["factor"]),
    ];
    [BY_HAND, events::KINDS, actions::KINDS].into_iter().flatten().map(|&(tag, name, fields)| {
        let first: &[&str] = if u32::from(tag) >= FIRST_COMMAND { &["actor", "targets"] } else { &[] };
        let fields = first.iter().chain(fields).map(|&field| field.to_owned()).collect();
        RowKind { tag: tag.into(), name: name.to_owned(), fields }
    })
}

/// Writes the row of `event`, which comes after `previous` in its step.
#[inline]
pub(super) fn put_row(put: &mut Put<'_>, event: &Event, previous: Option<&Event>) -> Result<(), Fault> {
    let record = match event {
        Event::Command(command) => {
            let mut record = actions::put(put, &command.action, |record, put| {
                record.put::<Source, _>(put, &command.actor)?;
                record.put::<Subject, _>(put, &command.targets)
            })?;
            // A reader passes over unknown keys of a spec, but re-executes no command with an unknown field.
            if let Action::Spawn(spec) = &command.action
                && let Some(needs) = Some(spec.features()).filter(|needs| !needs.is_empty())
            {
                record.put_with(put, |put| put.out.named(&needs))?;
            }
            record
        }
        Event::TreeTicked(tick) => {
            let mut record = RecordOut::tagged(put, TREE_TICKED);
            record.put::<Subject, _>(put, &tick.actor)?;
            record.put_with(put, |put| put_trace(put, tick))?;
            record
        }
        _ => {
            let last_factor = put.context.threat_factor;
            let Some(factor) = previous.and_then(|previous| threat_factor(previous, event, last_factor))
            else {
                return events::put(put, event, |_, _| Ok(())).map(|record| record.close(put));
            };
            put.context.threat_factor = factor;
            let mut record = RecordOut::tagged(put, THREAT_OF_DAMAGE);
            record.put::<Plain, _>(put, &(factor != last_factor).then_some(factor))?;
            record
        }
    };
    record.close(put);
    Ok(())
}

/// The factor from which [`add_threat_of_damage`] gives exactly `event`, if any. It is most often `guess`.
#[inline]
fn threat_factor(damage: &Event, event: &Event, guess: Milli) -> Option<Milli> {
    let Event::Threat(change @ ThreatChange { reason: ThreatReason::Damage, op: ThreatOp::Add(added), .. }) =
        event
    else {
        return None;
    };
    let Event::Damage { source, target, amount, label, .. } = damage else { return None };
    if (*target, *source, label) != (change.owner, Some(change.source), &change.label) {
        return None;
    }
    let fits = |factor: &Milli| factor.thousandths().checked_mul(*amount) == Some(added.thousandths());
    let quotient = || added.thousandths().checked_div(*amount).map(Milli::from_thousandths).filter(fits);
    Some(guess).filter(fits).or_else(quotient)
}

/// Adds the threat that the source of the last event's damage gains, at `factor` for each point.
#[inline]
fn add_threat_of_damage(events: &mut Vec<Event>, factor: Milli) -> Result<(), Fault> {
    let Some(&Event::Damage { source: Some(source), target: owner, amount, ref label, .. }) = events.last()
    else {
        return Err(expected("damage before its threat"));
    };
    let added =
        factor.thousandths().checked_mul(amount).map(Milli::from_thousandths).ok_or_else(out_of_range)?;
    let (reason, label) = (ThreatReason::Damage, label.clone());
    add(events, || {
        Event::Threat(ThreatChange {
            owner,
            source,
            reason,
            op: ThreatOp::Add(added),
            label,
            ledger: Ledger::default(),
        })
    });
    Ok(())
}

/// What came of reading a row.
pub(super) enum Row {
    Added,
    UnknownEvent,
    /// A command of this tag is unknown, or has more fields than are known.
    UnknownCommand(u32),
}

/// Reads a row, and adds its event to those of its step.
#[inline]
pub(super) fn take_row(take: &mut Take<'_, '_>, events: &mut Vec<Event>) -> Result<Row, Fault> {
    let mut record = RecordIn::open(take)?;
    let tag: u32 = record.take::<Plain, _>(take)?;
    let row = if tag == u32::from(TREE_TICKED) {
        let actor = record.take::<Subject, _>(take)?;
        let &Trace { tree, leaf, far, ref results } = take_trace(take, &mut record)?;
        add(events, || {
            Event::TreeTicked(TreeTick { actor, tree, leaf, far, results: results.clone(), new_path: false })
        });
        Row::Added
    } else if tag == u32::from(THREAT_OF_DAMAGE) {
        let factor: Option<Milli> = record.take::<Plain, _>(take)?;
        take.context.threat_factor = factor.unwrap_or(take.context.threat_factor);
        add_threat_of_damage(events, take.context.threat_factor)?;
        Row::Added
    } else if tag < FIRST_COMMAND {
        let is_known = events::take(take, &mut record, tag, events, |event| event)?;
        if is_known { Row::Added } else { Row::UnknownEvent }
    } else {
        take_command(take, &mut record, tag, events)?
    };
    record.close(take).map(|()| row)
}

#[inline(never)]
fn take_command(
    take: &mut Take<'_, '_>,
    record: &mut RecordIn,
    tag: u32,
    events: &mut Vec<Event>,
) -> Result<Row, Fault> {
    let (actor, targets) = (record.take::<Source, _>(take)?, record.take::<Subject, _>(take)?);
    let before = events.len();
    let mut is_known = actions::take(take, record, tag, events, |action| {
        let mut command = Command::anonymous(action);
        (command.actor, command.targets) = (actor, targets);
        Event::Command(command)
    })?;
    if let [Event::Command(Command { action: Action::Spawn(_) | Action::Tune(_), .. })] = &events[before..] {
        is_known = !take.context.has_unknown_key && knows_needs(take, record)?;
    }
    if is_known && record.left == 0 {
        return Ok(Row::Added);
    }
    events.truncate(before);
    Ok(Row::UnknownCommand(tag))
}

/// Reads the features that a spawn needs, if it lists any, and says whether this build has them.
fn knows_needs(take: &mut Take<'_, '_>, record: &mut RecordIn) -> Result<bool, Fault> {
    let Some(left) = record.left.checked_sub(1) else { return Ok(true) };
    let mut needs = *take.values;
    record.left = left;
    take.values.skip(1)?;
    Ok(needs.named::<Vec<Feature>>().is_ok())
}

/// Makes an event in its place. `push` would make it elsewhere, and copying what was just written
/// field by field stalls the processor.
#[inline(always)]
fn add(events: &mut Vec<Event>, make: impl FnOnce() -> Event) {
    events.extend(std::iter::once_with(make));
}
