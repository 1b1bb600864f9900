//! Traces as games, crashes and editors leave them.

use aggro_core::{Event, Tick};
use aggro_recorder::import::{ImportError, OnBadLine, Options, limits};
use aggro_recorder::source::Overrides;

use crate::{Imported, imported, refusal, trace, try_import};

const CLEAN: &str = r#"{"time": 0.3, "kind": "damage", "source": "坦克", "target": 7, "amount": 40}
{"time": 1.5, "kind": "switch", "owner": 7, "to": "坦克"}
"#;

fn marks(times: &[&str]) -> String {
    trace(
        &times
            .iter()
            .enumerate()
            .map(|(label, time)| format!("{time} mark label={label}\n"))
            .collect::<String>(),
    )
}

/// The tick of each mark, with its place in the file.
fn ticks(imported: &Imported) -> Vec<(u32, usize)> {
    imported.pick(|tick, event| match event {
        Event::Mark { label, .. } => Some((tick.0, label.parse().unwrap())),
        _ => None,
    })
}

fn skipping() -> Options {
    let mut options = Options::default();
    options.on_bad_line = OnBadLine::Skip;
    options
}

#[test]
fn every_way_of_saving_gives_the_same_events() {
    let utf16 = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.replace('\n', "\n\u{feff}"),
        CLEAN.trim_end().to_owned(),
        format!("```json\n{CLEAN}```"),
        format!("// from level 2\n{CLEAN}\0\0\0"),
        CLEAN.replace('}', ", }, // a note"),
        CLEAN.replace("40", "\"40\"").replace("1.5", "\"1.5\"").replace(": 7,", ": \"7\","),
        CLEAN.replace("0.3", "0.30000001192092896").replace("1.5", "1.4999999").replace("40", "39.9999999"),
        CLEAN.replacen(": 7,", ": 7.0,", 1),
        CLEAN.replace("time", "Time").replace("amount", "AMOUNT").replace("switch", "Switch"),
    ];
    let gbk = encoding_rs::GBK.encode(CLEAN).0.into_owned();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, gbk]) {
        assert_eq!(imported(&bytes).events, imported(CLEAN).events, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_last_line_may_be_cut_at_any_byte() {
    let (first, second) = CLEAN.split_once('\n').unwrap();
    for length in 1..second.trim_end().len() {
        let cut = imported(&CLEAN.as_bytes()[..first.len() + 1 + length]);
        assert_eq!(cut.events, imported(first).events);
        assert_eq!(cut.summary.warnings, ["line 2, the last, is cut short and was left out"]);
    }
    assert!(refusal(format!("{}\n{second}", &first[..20])).starts_with("line 1: the JSON stops short"));
}

#[test]
fn lines_slightly_out_of_order_are_sorted_and_ties_keep_their_order() {
    assert_eq!(
        ticks(&imported(marks(&["2", "1", "2", "9", "4"]))),
        [(1000, 1), (2000, 0), (2000, 2), (4000, 4), (9000, 3)]
    );
}

#[test]
fn a_clock_that_starts_again_is_refused() {
    assert!(
        refusal(marks(&["0", "20", "1"])).starts_with("line 3: `time` goes back to 1, from 20 on line 2")
    );
    assert!(
        refusal(marks(&["10", "16", "12", "8"]))
            .starts_with("line 4: `time` goes back to 8, from 10 on line 1")
    );
}

#[test]
fn one_wild_time_does_not_cost_the_rest_of_the_trace() {
    let skipped = try_import(marks(&["1", "900000000", "2", "3", "4"]), &skipping()).unwrap();
    assert_eq!((ticks(&skipped), skipped.summary.skipped_lines), (vec![(1000, 0), (3000, 3), (4000, 4)], 2));
}

#[test]
fn a_clock_far_from_zero_starts_at_its_earliest_line() {
    let cases = [
        (["1714564800.35", "1714564800.1"], "1714564800.1"),
        (["-2.75", "-3"], "-3"),
        (["20:00:00.25", "20:00:00"], "72000"),
        (["2024-05-01T20:00:00.25+08:00", "2024-05-01T12:00:00Z"], "2024-05-01T12:00:00Z"),
        (["2024/05/02T00:00:00.15", "2024-05-01T23:59:59.9000000"], "2024-05-01T23:59:59.900Z"),
    ];
    for (times, start) in cases {
        let far = imported(marks(&times));
        assert_eq!(
            (ticks(&far), far.summary.start.unwrap().to_string()),
            (vec![(0, 1), (250, 0)], start.to_owned())
        );
    }
    let mut options = Options::default();
    options.start = "0".parse().ok();
    assert_eq!(ticks(&try_import(marks(&["3600"]), &options).unwrap()), [(3_600_000, 0)]);
}

#[test]
fn ticks_are_kept_only_if_they_all_fit_their_times() {
    let steady = imported(trace("100 mark label=0 tick=6000\n100.016666666 mark label=1 tick=6001"));
    assert_eq!((steady.summary.tick_rate.per_second(), ticks(&steady)), (60, vec![(6000, 0), (6001, 1)]));

    let frames = imported(trace("0.02 mark label=0 tick=1\n0.1 mark label=1 tick=6"));
    assert_eq!(ticks(&frames), [(20, 0), (100, 1)]);
    assert_eq!(
        frames.events[1],
        (Tick(20), Event::Foreign { kind: None, fields: r#"{"logged_tick":1}"#.into() })
    );
}

#[test]
fn a_time_between_two_ticks_rounds_up_but_noise_does_not() {
    let mut options = Options::default();
    options.overrides = Overrides::default().set("tick_rate=10");
    assert_eq!(ticks(&try_import(marks(&["0.30000001", "0.31"]), &options).unwrap()), [(3, 0), (4, 1)]);
}

#[test]
fn each_bad_line_is_named_and_skipping_it_leaves_no_trace() {
    let hit = |rest: &str| {
        format!(r#"{{"time": 1, "kind": "damage", "source": "New", "target": "Newer", {rest}}}"#)
    };
    let cases = [
        ("hello".to_owned(), "not a JSON object"),
        ("[1]".to_owned(), "a JSON array"),
        (r#"{"kind": "mark"}"#.to_owned(), "`time` is missing"),
        (
            r#"{"time": "01/02/2024 10:00:00", "kind": "x"}"#.to_owned(),
            "expected seconds, such as 12.5, or a date",
        ),
        (r#"{"time": "2024-01-02 10:00:00", "kind": "x"}"#.to_owned(), "use dates or seconds throughout"),
        (r#"{"time": 1714564800000, "kind": "x"}"#.to_owned(), "divide milliseconds by 1000"),
        (r#"{"time": "1,5", "kind": "x"}"#.to_owned(), "with a point"),
        (hit(r#""ammount": 1"#), "`amount` is missing; if it is `ammount`, rename that"),
        (hit(r#""amount": -1"#), "not negative"),
        (hit(r#""amount": "1,5""#), "with a point"),
        (hit(r#""amount": 1,5"#), "with a point"),
        (hit(r#""amount": NaN"#), "`amount` is \"NaN\""),
        (hit(r#""amount": 1e30"#), "up to 9000000000000000"),
        (hit(r#""amount": 1, "amount": 2"#), "given twice"),
        (hit(r#""amount": 1, "hp": "full""#), "`hp` is \"full\""),
        (
            hit(&format!(r#""amount": 1, "note": "{}""#, "x".repeat(1 << 20))),
            "longer than the limit of 1 MiB",
        ),
        (trace("1 switch owner=New to=\"\""), "nobody is null"),
        (trace("1 transfer source=New target=Newer share=30"), "from 0 to 1"),
        (trace("1 place actor=New position=[1]"), "expected [x, y]"),
        (trace("1 flow state=won"), "battle, paused, result, unloading"),
    ];
    for (line, expected) in cases {
        let text = CLEAN.replacen('\n', &format!("\n{}\n", line.trim_end()), 1);
        let message = refusal(&text);
        assert!(message.starts_with("line 2: ") && message.contains(expected), "{expected}: {message}");
        let skipped = try_import(&text, &skipping()).unwrap();
        assert_eq!(
            (skipped.events, skipped.summary.skipped_lines),
            (imported(CLEAN).events, 1),
            "{expected}"
        );
    }
}

#[test]
fn bad_lines_are_listed_together_up_to_a_limit() {
    let Err(ImportError::BadLines(lines)) =
        try_import(trace("1 death\n") + &"junk\n".repeat(3), &Options::default())
    else {
        panic!()
    };
    assert_eq!(lines.iter().map(|bad| bad.line).collect::<Vec<_>>(), [1, 2, 3, 4]);

    let text = "junk\n".repeat(100) + CLEAN;
    assert_eq!(refusal(&text).lines().count(), limits::MAX_BAD_LINES);
    let summary = try_import(&text, &skipping()).unwrap().summary;
    assert_eq!((summary.skipped_lines, summary.first_skipped.len()), (100, limits::MAX_BAD_LINES));
}

#[test]
fn a_trace_with_no_good_line_is_refused_even_when_skipping() {
    assert!(matches!(try_import("\n", &skipping()), Err(ImportError::Empty)));
    assert!(matches!(try_import(trace("1 death"), &skipping()), Err(ImportError::BadLines(_))));
}
