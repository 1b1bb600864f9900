use std::collections::BTreeMap;

use aggro_core::tree::NodeResult;
use aggro_core::{Milli, Tick};
use aggro_recorder::session::record_in_memory;
use aggro_recorder::source::Scenario;
use aggro_replayer::diagnose::{Code, Explanation, Finding, Selection, explain, stats};
use aggro_replayer::export::Format;
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;

use super::common::{fights, seeded};
use super::export::exported;
use super::{findings, imported};

/// Whether a finding is one that a random tree or script can bring about, with no fault in the core.
fn is_not_the_cores(finding: &Finding) -> bool {
    finding.code.is_provokable()
        || [Code::PriorityInverted, Code::FriendlyTarget].contains(&finding.code)
        || finding.variety == "aim"
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_breakdown_sums_to_the_tables_value(random in fights()) {
        let mut fight = random.start();
        for commands in &random.ticks {
            fight.step(commands);
            let world = fight.world();
            for owner in world.actors() {
                let explanation = Explanation::of(world, owner);
                prop_assert_eq!(explanation.contenders.len(), world.table(owner).entries().len());
                for standing in &explanation.contenders {
                    let entry = world.table(owner).entry(world.id_of(&standing.source).unwrap()).unwrap();
                    prop_assert_eq!(standing.breakdown.iter().map(|share| share.amount).sum::<Milli>(), entry.threat());
                }
            }
        }
    }

    #[test]
    fn anyone_can_be_explained_against_anyone(random in fights(), tick in 0..40_u32) {
        let mut timeline = Timeline::from_bytes(random.record()).unwrap();
        for (actor, other) in random.setup.actors.iter().zip(random.setup.actors.iter().rev()) {
            if let Ok(explanation) = explain(&mut timeline, Tick(tick), &actor.name, Some(&other.name)) {
                let is_target = explanation.target.as_ref() == Some(&other.name);
                prop_assert_eq!(explanation.why_not.as_ref().unwrap().code == "is_target", is_target);
                prop_assert!(explanation.to_string().contains(&explanation.gist));
            } else {
                let world = timeline.world_at(Tick(tick)).unwrap();
                prop_assert!(world.named(&actor.name).is_none() || world.named(&other.name).is_none());
            }
        }
    }

    #[test]
    fn aggros_own_choices_of_target_are_never_faulted(random in fights()) {
                for finding in findings(&Timeline::from_bytes(random.record()).unwrap()) {
            prop_assert!(is_not_the_cores(&finding), "{finding}");
        }
    }

    #[test]
    fn the_trace_of_a_fight_of_aggros_breaks_no_rule_be_it_declared_or_not(random in fights()) {
        let text = exported(&Timeline::from_bytes(random.record()).unwrap(), Format::Jsonl, &Selection::default()).unwrap();
        let declared: Vec<_> = random.setup.rules.threat.entries().iter().map(|(key, text)| format!("threat.{key}={text}")).collect();
        // After a tune, the first settings no longer hold.
        let is_tuned = text.contains(r#""kind":"tuned""#);
        for sets in [Vec::new()].into_iter().chain((!is_tuned).then_some(declared)) {
            for finding in findings(&imported(&text, sets)) {
                prop_assert!(is_not_the_cores(&finding), "{finding}");
            }
        }
    }

    #[test]
    fn node_counts_are_those_of_visiting_every_tick(random in fights(), from in 0..20_u32) {
        let mut timeline = Timeline::from_bytes(random.record()).unwrap();
        let mut selection = Selection::default();
        selection.ticks = Some(Tick(from)..=timeline.last_tick());
        let mut counted = BTreeMap::<_, [u64; 3]>::new();
        for tree in stats(&timeline, &selection, ()).unwrap().trees {
            // A tuned tree is listed once for each of its versions.
            for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| node.ticks > 0) {
                let sum = counted.entry((tree.tree.clone(), index)).or_default();
                *sum = [sum[0] + node.success, sum[1] + node.failure, sum[2] + node.running];
            }
        }

        let mut visited = BTreeMap::<_, [u64; 3]>::new();
        for tick in (from..=timeline.last_tick().0).map(Tick) {
            let world = timeline.decided_at(tick).unwrap();
            for state in world.actors().iter().filter(|actor| world.tree_ticked(actor)).filter_map(|actor| actor.tree()) {
                let tree = world.tree(state.tree);
                for (id, result) in tree.iter().map(|(id, _)| (id, state.results.get(id))).filter(|(_, result)| *result <= NodeResult::Running) {
                    visited.entry((tree.name().clone(), id.index())).or_default()[usize::from(result.code())] += 1;
                }
            }
        }
        prop_assert_eq!(counted, visited);
    }

    #[test]
    fn an_exported_scenario_records_to_the_same_events(random in fights()) {
        let original = Timeline::from_bytes(random.record()).unwrap();
        let text = exported(&original, Format::Scenario, &Selection::default()).unwrap();
        let scenario = Scenario::parse(&text).map_err(|error| TestCaseError::fail(error.to_string()))?;
        let again = Timeline::from_bytes(record_in_memory(&scenario).unwrap()).unwrap();
        let events = |timeline| exported(timeline, Format::Jsonl, &Selection::default()).unwrap();
        prop_assert_eq!(events(&again), events(&original));
    }
}
