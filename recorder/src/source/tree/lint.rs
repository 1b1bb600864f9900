//! Trees that run, but probably not as they were meant to.

use aggro_core::tree::{Condition, NodeKind, Tree};
use aggro_core::{Milli, Setup};
use rustc_hash::FxHashMap;

use super::xml::WrittenNode;
use super::{Mention, WHOM_WORDS};
use crate::source::report::{Fault, Report, Span};
use crate::source::spelling::{slip_for, suggestion};

/// Warns of the doubtful nodes of `tree`, which was compiled from `written`.
pub(super) fn check(tree: &Tree, written: &[WrittenNode], report: &mut Report) {
    let mut flags = FxHashMap::default();
    for (node, written) in tree.nodes().iter().zip(written) {
        match node.kind() {
            NodeKind::Condition(Condition::HpBelow { percent, .. }) => {
                check_percent(*percent, written, report);
            }
            NodeKind::Condition(Condition::IsTargeting { .. }) => check_picks(written, report),
            NodeKind::Condition(Condition::ThreatAbove { percent, .. }) => {
                check_percent(*percent, written, report);
                check_picks(written, report);
            }
            NodeKind::Condition(Condition::Flag(key)) => {
                let mut ports: Vec<_> = node.spec().ports.iter().collect();
                ports.sort();
                if *flags.entry(key).or_insert_with(|| ports.clone()) != ports {
                    let message =
                        format!("two conditions with different attributes read the one key `{key}`");
                    let help = "give each a `name`: a condition of your game's reads the key of its name";
                    report.warn(Fault::new(written.span, message).help(help));
                }
            }
            _ => {}
        }
    }
}

fn check_picks(written: &WrittenNode, report: &mut Report) {
    let pick =
        |port| written.spec.port(port)?.trim().strip_prefix('@').map(|it| it.trim_end_matches(".target"));
    if pick("who").zip(pick("whom")).is_some_and(|(one, other)| one != other) {
        let fault = Fault::new(written.span_of("whom"), "a leaf asks only one pick, so this one is nobody");
        report.warn(fault.help("name one of the two actors in another way"));
    }
}

fn check_percent(percent: Milli, written: &WrittenNode, report: &mut Report) {
    if Milli::ZERO < percent && percent < Milli::ONE {
        let meant = Milli::from_thousandths(percent.thousandths() * 100);
        let fault =
            Fault::new(written.span_of("percent"), format!("`percent` is {percent}, which is less than 1%"));
        report.warn(fault.help(format!("it counts from 0 to 100; for {meant}% write {meant}")));
    }
}

/// Warns of a name in a game's tree that is probably a slip. It is no error, since any actor might spawn later.
/// With no `setup`, it is only compared with the words of our own.
pub(in crate::source) fn check_in_game(
    mention: &Mention,
    span: Span,
    setup: Option<&Setup>,
    report: &mut Report,
) {
    let kinds = setup.into_iter().flat_map(|setup| &setup.actors).map(|kind| kind.name.as_str());
    match (mention, setup) {
        (Mention::Actor(name), _) if kinds.clone().any(|kind| name == kind) => {}
        (Mention::Actor(name), Some(setup)) if name.starts_with('@') && setup.rules.pick(name).is_none() => {
            let picks = setup.rules.picks.iter().map(|pick| pick.name.as_str());
            report
                .warn(Fault::new(span, format!("unknown pick `{name}`")).help(suggestion(&name[1..], picks)));
        }
        (Mention::Actor(name), _) if name != "master" => {
            if let Some(meant) = slip_for(name, WHOM_WORDS.into_iter().chain(["master"]).chain(kinds)) {
                let fault = Fault::new(span, format!("`{name}` is taken for an actor's name"));
                report.warn(fault.help(format!("did you mean `{meant}`?")));
            }
        }
        (Mention::Aura(name), Some(setup)) if setup.auras.iter().all(|aura| aura.name != *name) => {
            let auras = setup.auras.iter().map(|aura| aura.name.as_str());
            report.warn(Fault::new(span, format!("unknown aura `{name}`")).help(suggestion(name, auras)));
        }
        _ => {}
    }
}
