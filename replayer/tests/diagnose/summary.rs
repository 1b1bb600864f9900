use aggro_core::{Seconds, Tick};
use aggro_replayer::diagnose::{Death, Selection, StatsTotals, Summary, SummaryTotals, stats, summary};
use aggro_replayer::timeline::Timeline;
use proptest::prelude::*;
use serde_json::json;

use super::common::{fights, seeded};
use super::{fight, script, trace};

fn story(timeline: &Timeline) -> Summary {
    summary(timeline, &Selection::default(), ()).unwrap()
}

/// Each pull as `from-to outcome`.
fn pulls(timeline: &Timeline) -> Vec<String> {
    story(timeline).pulls.iter().map(|pull| format!("{}-{} {}", pull.from, pull.to, pull.outcome)).collect()
}

/// A wipe, and then a victory.
pub(super) fn two_pulls() -> Timeline {
    let lines = r#"1 Tank damage Guard amount=300; 2 Rogue damage Guard amount=900 label="Backstab";
        3 Guard set key="phase" value=2; 3.5 Tank heal Rogue amount=5; 4 Guard damage Tank amount=6000 label="Cleave";
        5 Guard damage Rogue amount=6000 label="Smash"; 20 Tank revive; 20 Rogue revive; 20 - mark label="again";
        30 Tank damage Guard amount=500; 35 Tank damage Guard amount=100000"#;
    fight(&script(lines), &["duration=40"])
}

#[test]
fn a_session_is_told_as_pulls_phases_enemies_and_deaths() {
    assert_eq!(pulls(&two_pulls()), ["1-5 wipe", "30-35 victory"]);
    insta::assert_snapshot!(story(&two_pulls()).to_string());
}

#[test]
fn a_pull_says_only_as_much_of_its_end_as_is_known() {
    let hit = "1 Tank damage Guard amount=300";
    for (lines, expected) in [
        (hit.to_owned(), "1-20 unfinished"),
        (format!("{hit}; 5 Tank leave"), "1-5 disengaged"),
        (format!(r#"{hit}; 5 - flow state="result""#), "1-5 ended"),
        (format!("{hit}; 2 Rogue damage Guard amount=5; 5 Tank kill"), "1-20 unfinished"),
        (
            format!(r#"{hit}; 5 Guard kill; 7 Wolf spawn team="keep"; 8 Tank damage Wolf amount=100"#),
            "1-8 victory",
        ),
    ] {
        assert_eq!(pulls(&fight(&script(&lines), &[])), [expected], "{lines}");
    }
    let leashed = fight(&script(&format!("{hit}; 2 Tank place position=[20,0]")), &["actors.Guard.leash=5"]);
    assert_eq!(story(&leashed).pulls[0].outcome.as_str(), "reset");
    assert_eq!(
        pulls(&trace("0 switch Tank; 1 damage Guard Tank 9; 1 death Tank; 3 damage Tank Guard 1")),
        ["0-1 wipe"]
    );
    // Nothing says which of these two is the enemy.
    assert_eq!(pulls(&trace("0 damage Guard Tank 9; 1 death Tank")), ["0-1 decided"]);
    assert!(pulls(&trace("0 heal Rogue Tank 5")).is_empty());
}

#[test]
fn a_recap_has_the_blows_the_killer_and_why_it_was_on_its_victim() {
    let mut timeline = two_pulls();
    let deaths = story(&timeline).deaths;
    assert_eq!(deaths[0].reason.as_deref(), Some("Tank was not Guard's target: Rogue was."));
    assert!(
        deaths[1]
            .reason
            .as_ref()
            .unwrap()
            .starts_with("At 2s Guard switched from Tank to Rogue: Rogue's Backstab")
    );
    let blow =
        json!({ "time": 5, "kind": "damage", "source": "Guard", "label": "Smash", "amount": 6000, "hp": 0 });
    assert_eq!(json!(deaths[1].recap.last()), blow);
    assert!(deaths[1].recap.iter().any(|blow| blow.kind == "heal"));

    let rogue = timeline.world_at(Tick(300)).unwrap().named("Rogue").unwrap().clone();
    assert_eq!(json!(Death::recap_of(&timeline, &rogue).unwrap()), json!(deaths[1]));
}

#[test]
fn a_blow_that_did_not_kill_names_no_killer() {
    let killed = fight(&script("1 Guard damage Tank amount=5; 1 Tank kill"), &[]);
    let late = trace("0 damage Guard Tank 5; 9 death Tank");
    for death in [killed, late].map(|timeline| story(&timeline).deaths.remove(0)) {
        assert_eq!((death.killer, death.reason, death.recap.len()), (None, None, 1));
    }
}

#[test]
fn many_recordings_add_up() {
    let (wiped, calm) = (two_pulls(), fight(&script("1 Tank damage Guard amount=300"), &[]));
    let (mut stories, mut figures) = (SummaryTotals::default(), StatsTotals::default());
    let count = |timeline| stats(timeline, &Selection::default(), ()).unwrap();
    for (timeline, file) in [(&wiped, "a"), (&calm, "b"), (&wiped, "c")] {
        let mut story = story(timeline);
        story.file = Some(file.to_owned());
        stories.add(&story);
        figures.add(file.to_owned(), count(timeline));
    }
    let (stories, figures) = (json!(stories), json!(figures));
    assert_eq!(stories["outcomes"], json!({ "victory": 2, "wipe": 2, "unfinished": 1 }));
    assert_eq!(stories["deaths"]["Rogue"]["files"], json!(["a", "c"]));
    assert_eq!(figures["switches"], 2 * count(&wiped).switches + count(&calm).switches);
    assert_eq!(figures["owners"][0]["sources"][0]["damage"], 2 * 100_800 + 300);
    assert_eq!(figures["trees"][0]["never_reached"], json!(count(&wiped).trees[0].never_reached));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_summarys_figures_are_those_of_stats(random in fights(), from in 0..20_u32) {
        let timeline = Timeline::from_bytes(random.record()).unwrap();
        let mut selection = Selection::default();
        selection.ticks = Some(Tick(from)..=timeline.last_tick());
        let (story, figures) = (summary(&timeline, &selection, ()).unwrap(), stats(&timeline, &selection, ()).unwrap());
        for key in ["from", "to", "hits", "damage", "healing", "switches"] {
            prop_assert_eq!(&json!(story)[key], &json!(figures)[key]);
        }
        prop_assert!(!story.enemies.is_empty() || figures.owners.is_empty());
        for enemy in story.enemies.iter().filter(|enemy| enemy.engaged_time > Seconds::ZERO) {
            let owner = figures.owners.iter().find(|owner| owner.owner == enemy.actor).unwrap();
            prop_assert_eq!((enemy.switches, enemy.engaged_time), (owner.switches, owner.engaged_time));
            for source in &owner.sources {
                let holder = enemy.held_by.iter().find(|holder| holder.source == source.source);
                prop_assert_eq!(Some(holder.map_or(Seconds::ZERO, |it| it.time_as_target)), source.time_as_target);
            }
        }
        prop_assert!(story.pulls.windows(2).all(|pair| pair[0].to <= pair[1].from));
    }
}
