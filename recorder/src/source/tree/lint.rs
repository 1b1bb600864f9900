//! Trees that run, but probably not as they were meant to.

use aggro_core::tree::{Condition, NodeKind, Tree};
use aggro_core::{Milli, Name};
use rustc_hash::FxHashMap;

use super::WHOM_WORDS;
use super::xml::WrittenNode;
use crate::source::report::{Fault, Report, Span};
use crate::source::spelling::slip_for;

/// Warns of the doubtful nodes of `tree`, which was compiled from `written`.
pub(super) fn check(tree: &Tree, written: &[WrittenNode], report: &mut Report) {
    let mut flags = FxHashMap::default();
    for (node, written) in tree.nodes().iter().zip(written) {
        match node.kind() {
            NodeKind::Condition(Condition::HpBelow { percent, .. }) => {
                check_percent(*percent, written, report)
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

fn check_percent(percent: Milli, written: &WrittenNode, report: &mut Report) {
    if Milli::ZERO < percent && percent < Milli::ONE {
        let meant = Milli::from_thousandths(percent.thousandths() * 100);
        let fault =
            Fault::new(written.span_of("percent"), format!("`percent` is {percent}, which is less than 1%"));
        report.warn(fault.help(format!("it counts from 0 to 100; for {meant}% write {meant}")));
    }
}

/// Warns of a `who` that is nearly a word of ours, or one of `actors`. In a game, any name might spawn later.
pub(in crate::source) fn check_whom<'a>(
    name: &Name,
    span: Span,
    actors: impl Iterator<Item = &'a str>,
    report: &mut Report,
) {
    let words = WHOM_WORDS.iter().map(|word| -> &'a str { word });
    if let Some(meant) = slip_for(name, words.chain(actors)) {
        let fault = Fault::new(span, format!("`{name}` is taken for an actor's name"));
        report.warn(fault.help(format!("did you mean `{meant}`?")));
    }
}
