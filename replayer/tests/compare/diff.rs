use aggro_core::Milli;
use aggro_recorder::import::import_in_memory;
use aggro_replayer::compare::{Filter, Report, Verdict, actor_changes, diff};
use aggro_replayer::timeline::Timeline;

use crate::{FIGHT, bytes, forged, json, open, parting, recorded, scenario};

fn against(assignments: &[&str], filter: &Filter) -> Report {
    diff(&recorded(FIGHT, &[]), &recorded(FIGHT, assignments), filter)
}

fn switches() -> Filter {
    Filter::default().only(["switch"])
}

fn trace(lines: &str) -> Timeline {
    open(import_in_memory(lines).unwrap())
}

#[test]
fn the_report_names_the_setting_the_event_and_what_came_of_it() {
    let report = against(&["threat.switch_threshold=9000"], &Filter::default());
    insta::assert_snapshot!(report);
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn when_and_how_a_file_was_written_does_not_count() {
    let other = forged(
        &scenario(FIGHT, &["name=Another title"]),
        |header| (header.build, header.recorded_at) = ("another build".to_owned(), Default::default()),
        |_| {},
    );
    let report = diff(&recorded(FIGHT, &[]), &other, &Filter::default());
    assert_eq!((report.verdict(), report.settings()), (Verdict::Same, &[][..]));
}

#[test]
fn a_setting_that_changed_nothing_is_only_noted() {
    let report = against(&["threat.heal_factor=2", "seed=9"], &Filter::default());
    let fields: Vec<_> = report.settings().iter().map(|change| change.field.as_str()).collect();
    assert_eq!((report.verdict(), fields), (Verdict::Same, vec!["threat.heal_factor", "seed"]));
}

#[test]
fn actors_are_matched_by_name() {
    let mut lines: Vec<_> = FIGHT.lines().collect();
    lines[2..5].reverse();
    let report = diff(&recorded(FIGHT, &[]), &recorded(&lines.join("\n"), &[]), &Filter::default());
    assert_eq!(report.verdict(), Verdict::Same, "{report}");
    assert_eq!(report.settings()[0].field, "actors");

    // The same ids and numbers under other names are another fight.
    let renamed = recorded(&FIGHT.replace("Rogue", "Thief"), &[]);
    assert_eq!(parting(&diff(&recorded(FIGHT, &[]), &renamed, &switches())), (80, vec!["to"]));
}

#[test]
fn decay_is_caught_on_its_first_tick_though_it_has_no_event() {
    let report = against(&["threat.decay_per_second=5"], &Filter::default());
    assert_eq!(parting(&report), (21, vec!["threat.Tank"]));
}

#[test]
fn a_faster_walk_is_caught_though_it_ends_in_the_same_place() {
    let walk = r#"
        duration = 9
        actors = [{ name = "Tank", team = "party" }]
        commands = [{ at = 1, actor = "Tank", do = "move", position = [3, 0] }]"#;
    let report = diff(&recorded(walk, &[]), &recorded(walk, &["actors.Tank.speed=4"]), &Filter::default());
    assert_eq!(parting(&report), (20, vec!["speed"]));
}

#[test]
fn a_longer_fight_differs_unless_what_is_kept_does_not() {
    let report = against(&["duration=10.5"], &Filter::default());
    assert_eq!((parting(&report).0, &json(&report)["difference"]["what"]), (201, &"length".into()));
    assert_eq!(against(&["duration=12"], &switches()).verdict(), Verdict::Same);
    assert_eq!(parting(&against(&["duration=12"], &Filter::default().only(["command"]))).0, 220);
}

#[test]
fn filters_narrow_the_comparison() {
    let louder = ["actors.Tank.threat_factor=1.01"];
    assert_eq!(parting(&against(&louder, &Filter::default())).0, 20);
    assert_eq!(against(&louder, &Filter::default().only(["switch", "damage"])).verdict(), Verdict::Same);
    assert_eq!(parting(&against(&louder, &Filter::default().only(["threat"]))).0, 20);
    assert_eq!(against(&["actors.Tank.hp=600"], &Filter::default().actor("rogue")).verdict(), Verdict::Same);
    assert_eq!(parting(&against(&["actors.Tank.hp=600"], &Filter::default().actor("Tank"))), (0, vec!["hp"]));
}

#[test]
fn a_slip_in_a_filter_cannot_pass() {
    for (filter, hint) in
        [(Filter::default().only(["swich"]), "`switch`"), (Filter::default().actor("Gaurd"), "`Guard`")]
    {
        let report = against(&[], &filter);
        assert_eq!(report.verdict(), Verdict::Unknown);
        assert!(report.reason().unwrap().contains(hint), "{report}");
    }
}

#[test]
fn a_tolerance_forgives_a_games_floats() {
    let logged = |first: &str, second: &str| {
        let line = |time, after| {
            format!(
                r#"{{"time": {time}, "kind": "threat", "owner": "Guard", "source": "Tank", "after": {after}}}"#
            )
        };
        trace(&[line(0, first), line(1, second)].join("\n"))
    };
    let (one, other) = (logged("10", "20"), logged("10.01", "19.99"));
    let within =
        |thousandths| diff(&one, &other, &Filter::default().tolerance(Milli::from_thousandths(thousandths)));
    assert_eq!([9, 10].map(|tolerance| within(tolerance).verdict()), [Verdict::Different, Verdict::Same]);
    assert!(json(&within(0))["inputs"].is_null());
}

#[test]
fn a_trace_lines_up_with_a_recording_by_time() {
    let logged = |time: &str| {
        trace(&format!(
            "{}\n{{\"time\": {time}, \"kind\": \"switch\", \"owner\": \"Guard\", \"to\": \"Rogue\"}}",
            r#"{"time": 1, "kind": "switch", "owner": "Guard", "to": "Tank"}"#
        ))
    };
    let fight = recorded(FIGHT, &["duration=4.5"]);
    let report = diff(&fight, &logged("4"), &switches());
    assert_eq!(report.verdict(), Verdict::Same, "{report}");
    assert_eq!(report.settings(), []);
    assert_eq!(parting(&diff(&fight, &logged("3.99"), &switches())).0, 80);
}

#[test]
fn another_tick_rate_is_no_difference_in_a_switch_or_what_tipped_it() {
    let at = |rate| recorded(FIGHT, &["duration=4.5", rate]);
    let report =
        diff(&at("tick_rate=20"), &at("tick_rate=40"), &Filter::default().only(["switch", "threat"]));
    assert_eq!(report.verdict(), Verdict::Same, "{report}");
}

#[test]
fn what_survives_of_a_cut_file_still_shows_its_difference() {
    let mut cut = bytes(FIGHT, &["threat.switch_threshold=9000"]);
    cut.pop();
    let report = diff(&recorded(FIGHT, &[]), &open(cut), &Filter::default());
    assert_eq!((report.verdict(), parting(&report).0), (Verdict::Unknown, 80));
    assert!(json(&report).get("tick").is_none());
}

#[test]
fn two_worlds_are_compared_actor_by_actor() {
    let (mut one, mut other) = (recorded(FIGHT, &[]), recorded(FIGHT, &["threat.switch_threshold=9000"]));
    let (one, other) =
        (one.world_at(aggro_core::Tick(80)).unwrap(), other.world_at(aggro_core::Tick(80)).unwrap());
    assert_eq!(actor_changes(one, other, &"Guard".into())[0].to_string(), "target is Tank, not Rogue");
    assert_eq!(actor_changes(one, other, &"Rogue".into()), []);
}

#[test]
fn a_corpse_that_only_one_trace_has_retired_is_no_difference() {
    let crow_at = |time| {
        let deaths = (0..300).map(|n| format!(r#"{{"time": 1, "kind": "death", "actor": "Rat{n}"}}"#));
        let crow = format!(r#"{{"time": {time}, "kind": "spawn", "actor": "Crow"}}"#);
        let end = r#"{"time": 60, "kind": "mark", "label": "end"}"#.to_owned();
        trace(&deaths.chain([crow, end]).collect::<Vec<_>>().join("\n"))
    };
    assert_eq!(diff(&crow_at(2), &crow_at(50), &Filter::default().actor("Rat0")).verdict(), Verdict::Same);
}
