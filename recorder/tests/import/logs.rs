//! Logs as they are: other units, a logger's prefix and other names; their transcripts; and live ones.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;

use aggro_core::Tick;
use aggro_recorder::format::{Memory, Reader};
use aggro_recorder::import::{OnBadLine, Options, Transcript, import_live};

use crate::{Imported, imported, refusal, trace, try_import};

const CLEAN: &str = r#"{"time": 0.5, "kind": "place", "actor": "Tank", "position": [1.5, -2]}
{"time": 12, "kind": "taunt", "source": "Tank", "target": "Guard", "duration": 3}
"#;

fn with(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn mapped(mappings: &str) -> Options {
    with(|options| options.mappings = mappings.split(' ').map(|text| text.parse().unwrap()).collect())
}

fn transcript(fight: &Imported) -> Vec<String> {
    Transcript::new(fight.reader.cursor(..).unwrap()).map(|line| line.unwrap().text).collect()
}

#[test]
fn other_units_give_the_same_events_and_keep_their_digits() {
    let log =
        trace("500 place actor=Tank position=[150,-200]\n12000 taunt source=Tank target=Guard duration=3000");
    let options =
        with(|options| (options.time_unit, options.length_unit) = ("ms".parse().ok(), "cm".parse().ok()));
    let fight = try_import(&log, &options).unwrap();
    assert_eq!((&fight.events, fight.summary.warnings.len()), (&imported(CLEAN).events, 0));
    assert_eq!(transcript(&fight), log.lines().collect::<Vec<_>>());
    assert_eq!(try_import(&log, &Options::like(fight.reader.header())).unwrap().events, fight.events);
}

#[test]
fn times_that_look_like_milliseconds_are_warned_of() {
    let warns = |step: f64, lines: u32| {
        let log: String =
            (0..lines).map(|line| format!("{} mark label=x\n", f64::from(line) * step)).collect();
        imported(trace(&log)).summary.warnings.iter().any(|warning| warning.contains("--time-unit ms"))
    };
    assert!(warns(4000.0, 4) && warns(16.5, 100) && warns(5.0, 3000));
    assert!(!warns(0.016, 1000) && !warns(1.0, 3600) && !warns(30.0, 5));
}

#[test]
fn a_loggers_prefix_and_its_other_lines_are_passed_over() {
    let prefixed = |prefix: &str| CLEAN.replace("{\"time", &format!("{prefix}{{\"time"));
    let unreal = prefixed("[2024.05.01-20.00.00:123][ 42]LogAI: ");
    assert_eq!(imported(&unreal).events, imported(CLEAN).events);

    let other_lines = "\nUnityEngine.Debug:Log (object)\n(Filename: Ai.cs Line: 35)\n{\"shop\": 1}\n";
    for prefix in ["[AI] ", ""] {
        let unity = prefixed(prefix).replace('\n', other_lines);
        assert!(refusal(&unity).contains("--prefix"));
        let options = with(|options| options.prefix = Some(format!("{prefix}{{\"time\"")));
        assert_eq!(try_import(&unity, &options).unwrap().events, imported(CLEAN).events);
    }
}

#[test]
fn fields_under_other_names_or_nested_are_mapped() {
    let serilog = r#"{"@t":0.5,"Event":"Moved","Who":{"Name":"Tank"},"Position":[1.5,-2]}
{"@t":3,"@mt":"Saved the game"}
{"@t":12,"Event":"Taunt","By":"Tank","Target":"Guard","Duration":3}"#;
    let fight =
        try_import(serilog, &mapped("time=@t kind=Event kind:place=Moved actor=Who.Name source=By")).unwrap();
    let mut events = fight.events.clone();
    events.retain(|(_, event)| !matches!(event, aggro_core::Event::Foreign { .. }));
    assert_eq!(events, imported(CLEAN).events);
    assert_eq!(fight.summary.warnings, ["--map found no `kind` in 1 of the lines, which were left out"]);

    let tracing = r#"{"timestamp":0.50,"level":"INFO","fields":{"message":"place","actor":"Tank","position":[1.5,-2]},"target":"game::ai"}
{"timestamp":12,"fields":{"message":"taunt","source":"Tank","target":"Guard","duration":3},"target":"game::ai"}"#;
    let fight = try_import(tracing, &mapped("*=fields time=timestamp kind=fields.message")).unwrap();
    assert_eq!(fight.events, imported(CLEAN).events);
    assert_eq!(transcript(&fight)[0], r#"{"actor":"Tank","kind":"place","position":[1.5,-2],"time":0.50}"#);
}

#[test]
fn a_word_that_is_mapped_can_still_be_one_of_ours() {
    let fight =
        try_import(trace("0 spawn actor=A\n1 taunt actor=A target=B"), &mapped("source=actor")).unwrap();
    assert_eq!(fight.names(), ["A", "B"]);
}

#[test]
fn the_transcript_has_each_good_line_in_the_order_of_the_file() {
    let lines = [
        r#"{"time": 0.016666668, "kind": "damage", "source": 1, "target": 2, "amount": 12.300000190734863}"#,
        r#"{"time": 9.00001, "kind": "think", "dt": 1E-05}"#,
        r#"{"time": 7, "kind": "Switch", "owner": 2, "to": 1}"#,
        r#"{"time": 8, "kind": "death"}"#,
        r#"{"time": 30, "kind": "emote"}"#,
    ];
    let fight = try_import(lines.join("\n"), &with(|options| options.on_bad_line = OnBadLine::Skip)).unwrap();
    assert_eq!(transcript(&fight), [lines[0], lines[1], lines[2], lines[4]]);
    let decision = Transcript::new(fight.reader.cursor(..).unwrap())
        .flatten()
        .find(aggro_recorder::import::LoggedLine::is_decision);
    assert_eq!(decision.unwrap().time, "7");
}

#[test]
fn a_live_trace_is_written_while_its_pipe_is_open() {
    let (memory, (reader, mut pipe), (opened, has_opened)) =
        (Memory::default(), io::pipe().unwrap(), mpsc::channel());
    let output = memory.output();
    let import = std::thread::spawn(move || {
        import_live(reader, output, &Options::default(), || {
            opened.send(()).map(ControlFlow::Continue).map_err(io::Error::other)
        })
    });
    pipe.write_all(trace("1 mark label=b\n0.5 mark label=a").as_bytes()).unwrap();
    has_opened.recv().unwrap();
    while Reader::from_bytes(memory.bytes()).ok().and_then(|reader| reader.last_tick()) != Some(Tick(1000)) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }

    pipe.write_all(trace("0.9 mark label=late").as_bytes()).unwrap();
    drop(pipe);
    let summary = import.join().unwrap().unwrap();
    assert_eq!((summary.lines, summary.duration.to_string()), (3, "1.001".to_owned()));
    assert!(
        summary.warnings[0].contains("came when their time was written already"),
        "{:?}",
        summary.warnings
    );
}
