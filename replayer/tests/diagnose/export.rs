use aggro_core::Tick;
use aggro_replayer::describe::StateView;
use aggro_replayer::diagnose::{ScanError, Selection, stats};
use aggro_replayer::export::{Format, Report, export};
use aggro_replayer::timeline::Timeline;

use super::summary::two_pulls;
use super::{fight, findings, script, trace};

pub(super) fn exported(
    timeline: &Timeline,
    format: Format,
    selection: &Selection,
) -> Result<String, ScanError> {
    let mut out = Vec::new();
    export(timeline, format, selection, &mut out, ())?;
    Ok(String::from_utf8(out).unwrap())
}

fn whole(timeline: &Timeline, format: Format) -> String {
    exported(timeline, format, &Selection::default()).unwrap()
}

fn csv(every: &str) -> Format {
    Format::Csv { every: every.parse().unwrap() }
}

fn column(csv: &str, index: usize) -> Vec<&str> {
    csv.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

#[test]
fn the_curve_has_every_sample_on_quiet_ticks_too() {
    let timeline = fight(&script("3 Tank damage Guard amount=30"), &["duration=30"]);
    let curve = whole(&timeline, csv("1"));
    assert_eq!(column(&curve, 0), (0..=30).map(|second| second.to_string()).collect::<Vec<_>>());
    assert_eq!(column(&curve, 3)[2..=11], ["0", "30", "26", "22", "18", "14", "10", "6", "2", "0"]);
    assert!(
        curve.starts_with("time,owner,source,threat,is_target\n0,Guard,Tank,0,false\n")
            && curve.contains("\n3,Guard,Tank,30,true\n")
    );
}

#[test]
fn samples_between_ticks_do_not_drift() {
    let timeline = fight(&script("0 Tank damage Guard amount=300"), &[]);
    let mut selection = Selection::default();
    selection.ticks = Some(Tick(20)..=Tick(30));
    let times = |every| column(&exported(&timeline, csv(every), &selection).unwrap(), 0).join(" ");
    assert_eq!(times("0.125"), "1 1.15 1.25 1.4 1.5");
    assert_eq!(times("0.001").split(' ').count(), 11);
}

#[test]
fn a_traces_unknown_threat_is_an_empty_cell() {
    let curve = whole(&trace("0 damage Rogue Guard 5; 9 switch Tank"), csv("10"));
    assert_eq!(curve, "time,owner,source,threat,is_target\n10,Guard,Tank,,true\n20,Guard,Tank,,true\n");
}

#[test]
fn names_stay_text() {
    let name = r#""=1+1,<b>&\u001b[2J治疗""#;
    let commands = format!(
        r#"commands = [{{ at = 0, actor = {name}, do = "spawn", team = "party" }}, {{ at = 0, actor = {name}, do = "damage", target = "Guard", amount = 99 }}]"#
    );
    let timeline = fight(&commands, &["actors.Guard.skills=[]"]);
    let [curve, chart, log, report] =
        [csv("1"), Format::Svg, Format::Text, Format::Html].map(|format| whole(&timeline, format));
    assert!(curve.contains(r#"0,Guard,"'=1+1,<b>&\u{1b}[2J治疗",99,true"#), "{curve}");
    assert!(chart.contains("=1+1,&lt;b&gt;&amp;") && !chart.contains("<b>"));
    assert!(report.contains("=1+1,&lt;b&gt;&amp;") && !report.contains("<b>"));
    assert!([curve, chart, log, report].iter().all(|text| text.contains("治疗") && !text.contains('\x1b')));
}

#[test]
fn the_chart_marks_each_switch_and_keeps_a_taunt_from_setting_the_scale() {
    let chart =
        whole(&fight(&script("0 Tank damage Guard amount=300; 5 Rogue taunt Guard"), &[]), Format::Svg);
    for text in
        [">acquired<", ">taunted<", ">taunt_ended<", "<title>Tank</title>", "<title>Rogue</title>", ">300<"]
    {
        assert!(chart.contains(text), "{text}");
    }
    assert!(!chart.contains(">10,000<"));
}

#[test]
fn the_chart_does_not_grow_with_the_fight() {
    let size = |duration| {
        whole(&fight(&script("0 Tank damage Guard amount=30 every=1"), &[duration]), Format::Svg).len()
    };
    assert!(size("duration=1350") < size("duration=450") * 11 / 10);
}

#[test]
fn an_actor_is_found_after_its_slot_is_used_again() {
    let lines = r#"1 Wolf spawn team="keep"; 2 Wolf despawn; 3 Bear spawn team="keep""#;
    let (timeline, mut selection) = (fight(&script(lines), &[]), Selection::default());
    selection.actor = Some("Wolf".into());
    let log = exported(&timeline, Format::Text, &selection).unwrap();
    assert!(log.contains("Wolf despawns") && !log.contains("Bear"), "{log}");
    selection.actor = Some("Rouge".into());
    assert!(
        exported(&timeline, Format::Text, &selection)
            .unwrap_err()
            .to_string()
            .contains("did you mean `Rogue`")
    );
}

#[test]
fn an_owner_that_comes_back_has_its_sources_in_both_lives() {
    let wolf = r#"Wolf spawn team="keep" selector="highest_threat""#;
    let lines = format!(
        r#"1 {wolf}; 1 Tank damage Wolf amount=5; 2 Wolf despawn; 3 Bear spawn team="keep"; 5 {wolf}; 5 Rogue damage Wolf amount=7"#
    );
    let timeline = fight(&script(&lines), &["duration=5"]);
    let curve = whole(&timeline, csv("1"));
    assert_eq!(
        curve.lines().filter(|row| row.contains("Wolf")).collect::<Vec<_>>(),
        ["1,Wolf,Tank,5,true", "1,Wolf,Rogue,0,false", "5,Wolf,Tank,0,false", "5,Wolf,Rogue,7,true"]
    );
}

#[test]
fn a_scenario_does_not_call_a_despawned_actor_absent() {
    let lines = r#"1 Wolf spawn team="keep"; 2 Wolf despawn; 3 Tank damage Wolf amount=5"#;
    let scenario = whole(&fight(&script(lines), &[]), Format::Scenario);
    assert!(scenario.contains("despawn") && !scenario.contains("absent"), "{scenario}");
}

#[test]
fn a_trace_is_no_scenario() {
    let refusal = exported(&trace("0 switch Tank"), Format::Scenario, &Selection::default());
    assert!(matches!(refusal, Err(ScanError::Unanswerable(_))));
}

#[test]
fn the_log_says_how_threat_ended_or_stood_still() {
    let cases = [
        ("", "Tank's threat on Guard has decayed to nothing"),
        ("; 1 Tank kill", "Tank drops off Guard's table with 26 threat: it died"),
        ("; 1 Tank place position=[50,0]", "with 26 threat: it is beyond the forget_distance"),
        ("; 1 Guard wipe", "with 26 threat: the table was wiped"),
    ];
    for (then, line) in cases {
        let log = whole(&fight(&script(&format!("0 Tank damage Guard amount=30{then}")), &[]), Format::Text);
        assert!(log.contains(line) && !log.contains("+0"), "{log}");
    }
    let log = whole(&trace("0 threat Tank 50; 1 threat Tank 50"), Format::Text);
    assert!(log.contains("Tank's threat on Guard stays at 50 (logged)"), "{log}");
}

#[test]
fn a_period_that_the_recording_lacks_is_an_error() {
    let timeline = fight(&script("0 Tank damage Guard amount=500"), &[]);
    for ticks in [Tick(900)..=Tick(999), Tick(200)..=Tick(100)] {
        let mut selection = Selection::default();
        selection.ticks = Some(ticks);
        let errors =
            [exported(&timeline, Format::Svg, &selection).err(), stats(&timeline, &selection, ()).err()];
        for error in errors {
            assert!(error.unwrap().to_string().ends_with("it has ticks 0 to 400"));
        }
    }
}

#[test]
fn the_chart_is_of_the_main_enemies_and_does_not_grow_with_their_sources() {
    let crowd = |count| {
        let source =
            |n| format!(r#"0 P{n} spawn team="party" hp=9000; 0 P{n} damage Guard amount=[5,50] every=1"#);
        let bomb =
            r#"1 Bomb spawn team="keep" selector="nearest"; 1 Tank damage Bomb amount=1; 1.1 Bomb kill"#;
        let lines: Vec<_> = (0..count).map(source).chain([bomb.to_owned()]).collect();
        whole(&fight(&script(&lines.join(";")), &["duration=5"]), Format::Svg)
    };
    let (few, many) = (crowd(20), crowd(200));
    assert!(many.len() < 2 * few.len() && many.contains("192 not drawn"), "{many}");
    assert!(!few.contains("Bomb:") && few.contains("Not shown: 1 other owner"));

    let swings = whole(&trace("0 damage Rogue Guard 50; 1 switch Tank; 2 damage Tank Guard 5"), Format::Svg);
    assert!(swings.contains("Damage dealt to it") && swings.contains("<title>Rogue</title>"));
}

#[test]
fn an_actor_has_one_colour_in_every_panel() {
    let lines = r#"0 Wolf spawn team="keep" hp=9000 selector="highest_threat"; 1 Tank damage Guard amount=900;
        2 Rogue damage Guard amount=90; 1 Rogue damage Wolf amount=800; 2 Tank damage Wolf amount=80"#;
    let chart = whole(&fight(&script(lines), &[]), Format::Svg);
    let colours = |name: &str| -> Vec<_> {
        let lines = chart.lines().filter(|line| line.contains(&format!("<title>{name}</title>")));
        lines.map(|line| &line.split_once("stroke=").unwrap().1[..9]).collect()
    };
    let (tank, rogue) = (colours("Tank"), colours("Rogue"));
    assert!(tank.len() >= 4 && tank[0] != rogue[0]);
    assert!([tank, rogue].iter().all(|lines| lines.iter().all(|colour| *colour == lines[0])));
}

#[test]
fn a_report_has_each_recording_with_links_to_its_own_charts() {
    let mut report = Report::new("Playtests");
    report.note("2 <recordings>");
    for heading in ["first", "second"] {
        let timeline = two_pulls();
        report.add(heading, &timeline, findings(&timeline)).unwrap();
    }
    let mut page = Vec::new();
    report.write(&mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    let (first, second) = page.split_once("<b>second</b>").unwrap();
    assert!(first.contains("2 &lt;recordings&gt;") && first.contains("#chart=0&amp;at=5\""));
    assert!(second.contains("#chart=1&amp;at=5\"") && second.contains("wipe: both in party died"));
}

#[test]
fn a_traces_line_that_changes_nothing_is_a_sentence_too() {
    let timeline = trace("0 switch Tank; 1 switch Tank frame=7; 2 switch null; 3 switch null; 4 reset Guard");
    let mut selection = Selection::default();
    let log = exported(&timeline, Format::Text, &selection).unwrap();
    for line in [r#"Guard still targets Tank {"frame":7}"#, "Guard still has no target\n"] {
        assert!(log.contains(line), "{log}");
    }
    selection.actor = Some("Guard".into());
    assert!(exported(&timeline, Format::Text, &selection).unwrap().contains("Guard is reset\n"));
}

#[test]
fn the_chart_shortens_large_numbers_and_tells_a_death_from_a_reset() {
    let chart = whole(&trace("0 threat Tank 2400000; 0 switch Tank; 5 death Guard"), Format::Svg);
    assert!(chart.contains(">2.5M<") && chart.contains(">died (inferred)<"), "{chart}");
    assert!(whole(&trace("0 threat Tank 24"), Format::Svg).contains(">none recorded<"));
}

#[test]
fn the_state_lists_auras() {
    let mut timeline = trace("1 aura Tank Guard aura=sunder duration=12");
    let state = StateView::new(timeline.world_at(Tick(3000)).unwrap()).to_string();
    assert!(state.contains("\nGuard\n  auras: sunder 10s\n"), "{state}");
}
