//! A switch names the event that really tipped it.

use aggro_core::{Event, Fight};
use aggro_recorder::source::Scenario;
use aggro_replayer::describe::SwitchSentence;

/// The reason for the Ogre's last switch. Ann, 5 m away, has had its target since 0 s, with 100.
#[expect(clippy::unwrap_used, reason = "a test's helper")]
fn last_reason(ogre: &str, commands: &str) -> String {
    let scenario = Scenario::parse(&format!(
        r#"duration = 6
        actors = [
          {{ name = "Ogre", team = "wild", hp = 9000, {ogre} }},
          {{ name = "Imp", team = "wild" }},
          {{ name = "Ann", team = "party", position = [5, 0] }},
          {{ name = "Bo", team = "party", position = [3, 0] }},
        ]
        commands = [{{ at = 0, actor = "Ann", do = "damage", target = "Ogre", amount = 100 }}, {commands}]"#
    ))
    .unwrap();
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    let mut reason = String::new();
    while fight.next_tick() <= scenario.last_tick() {
        fight.step(script.due(fight.next_tick()));
        for event in &fight.last_step().events {
            if let Event::Switch(switch) = event {
                reason = SwitchSentence::new(switch, fight.world()).reason();
            }
        }
    }
    reason.split(';').next().unwrap().to_owned()
}

const BY_THREAT: &str = r#"selector = "highest_threat""#;
const BIG_HIT: &str = r#"{ at = 1, actor = "Bo", do = "damage", target = "Ogre", amount = 900 }"#;

#[test]
fn a_small_change_does_not_hide_a_large_one() {
    for amount in [1, -1] {
        let commands = format!(
            r#"{BIG_HIT}, {{ at = 1, actor = "Bo", do = "threat", target = "Ogre", amount = {amount} }}"#
        );
        assert_eq!(last_reason(BY_THREAT, &commands), "Bo's damage added 900");
    }
}

#[test]
fn a_reveal_counts_only_for_the_owner_that_it_was_hidden_from() {
    let hiding = |from, until| {
        format!(
            r#"{{ at = 0, actor = "Bo", do = "hide", target = "{from}" }}, {BIG_HIT},
               {{ at = {until}, actor = "Bo", do = "reveal", target = "{from}" }}"#
        )
    };
    assert_eq!(last_reason(BY_THREAT, &hiding("Ogre", 2)), "Bo came out of hiding");
    assert_eq!(last_reason(BY_THREAT, &hiding("Imp", 1)), "Bo's damage added 900");
}

#[test]
fn decay_and_a_step_into_melee_are_told_apart() {
    let ratios = format!(
        "{BY_THREAT}, threat = {{ switch_threshold = 0, switch_ratio_far = 1.5, decay_per_second = 10 }}"
    );
    let hit = r#"{ at = 1, actor = "Bo", do = "damage", target = "Ogre", amount = 120 }"#;
    assert_eq!(last_reason(&ratios, hit), "decay lowered the mark");
    let step = format!(r#"{hit}, {{ at = 2, actor = "Bo", do = "place", position = [2, 0] }}"#);
    assert_eq!(last_reason(&ratios, &step), "Bo was now 2 m away");
}

#[test]
fn the_nearest_takes_over_by_joining_the_table() {
    assert_eq!(last_reason(r#"selector = "nearest""#, BIG_HIT), "Bo's damage added 900");
}
