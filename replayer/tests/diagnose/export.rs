use aggro_core::Tick;
use aggro_replayer::diagnose::{ScanError, Selection, stats};
use aggro_replayer::export::{Format, export};
use aggro_replayer::timeline::Timeline;

use super::{fight, script, trace};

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
    let [curve, chart, log] = [csv("1"), Format::Svg, Format::Text].map(|format| whole(&timeline, format));
    assert!(curve.contains(r#"0,Guard,"'=1+1,<b>&\u{1b}[2J治疗",99,true"#), "{curve}");
    assert!(chart.contains("=1+1,&lt;b&gt;&amp;") && !chart.contains("<b>"));
    assert!([curve, chart, log].iter().all(|text| text.contains("治疗") && !text.contains('\x1b')));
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
    assert!(size("duration=450") < size("duration=45") * 11 / 10);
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
