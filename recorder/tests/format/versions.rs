//! What this reader makes of a newer writer's recording.

use aggro_core::{Action, Command, Event, Flow, Tick};
use aggro_recorder::format::{Item, ReadError, Reader, recover};
use serde_json::json;

use crate::forge::{Forged, STEPS, events, pack, recording};

fn mark(label: &str) -> Event {
    Event::Mark { actor: None, label: label.into() }
}

#[test]
fn unknown_rows_fields_and_frames_are_passed_over() {
    let header = Forged::header(|header| {
        header["format_version"] = json!(2);
        header["weather"] = json!({ "rain": [1.5, null] });
        header["setup"]["rules"]["threat"]["spite"] = json!("3");
    });
    let rows = json!([[32, null, "first", "extra"], [51, "new", { "kind": [1] }], [32, null, "second"], [32, null, 1]]);
    let steps = Forged::new(STEPS, [0, 1], pack(&json!([0, null, 1, rows, "extra"])));
    let bytes = recording(&header, &[Forged::new(9, [0, 0], b"new".to_vec()), steps]);

    let reader = Reader::from_bytes(bytes).unwrap();
    assert_eq!(reader.header().format_version, 2);
    assert_eq!(reader.header().unknown_setup.as_deref(), Some("it uses `rules.threat.spite`"));
    assert!(reader.verify().unwrap().is_complete());
    let mut cursor = reader.cursor(..).unwrap();
    let Some(Item::Step(step)) = cursor.next().unwrap() else { panic!("no step") };
    assert_eq!(step.events, [mark("first"), mark("second"), mark("second")]);
    assert_eq!((step.decided, step.unknown_command), (2, None));
}

#[test]
fn an_unknown_command_is_named_and_the_rest_of_its_tick_is_read() {
    let header = Forged::header(|header| {
        header["kinds"].as_array_mut().unwrap().push(json!({ "tag": 200, "name": "teleport", "fields": [] }));
    });
    let known = Event::Command(Command::new("Tank", Action::Kill));
    for (row, name) in
        [(json!([200, "Tank", null, 5]), "teleport"), (json!([75, "Tank", null, "slowly"]), "hide")]
    {
        let bytes = recording(&header, &[Forged::rows(&json!([row, [79, "Tank"], [31, 1]]))]);
        let mut cursor = Reader::from_bytes(bytes).unwrap().cursor(..).unwrap();
        let Some(Item::Step(step)) = cursor.next().unwrap() else { panic!("no step") };
        assert_eq!(step.unknown_command, Some(name));
        assert_eq!(step.events, [known.clone(), Event::Flow(Flow::Paused)]);
    }
}

#[test]
fn a_setup_that_cannot_be_understood_still_lets_the_events_be_read() {
    let header = Forged::header(|header| {
        header["setup"]["name"] = json!("Crypt");
        header["setup"]["skills"] = json!([{ "name": "rift", "effects": [{ "action": { "teleport": 1 } }] }]);
    });
    let bytes = recording(&header, &[Forged::rows(&json!([[32, null, "seen"]]))]);
    let reader = Reader::from_bytes(bytes.clone()).unwrap();
    assert_eq!(reader.header().setup.name, "Crypt");
    assert!(reader.header().unknown_setup.as_ref().unwrap().contains("teleport"));
    assert_eq!(events(bytes).unwrap(), [mark("seen")]);

    let mut recovered = Vec::new();
    recover(&reader, &mut recovered).unwrap();
    assert_eq!(Reader::from_bytes(recovered).unwrap().header().unknown_setup, reader.header().unknown_setup);
}

#[test]
fn a_header_names_what_only_a_newer_build_knows() {
    let unknown = |change: fn(&mut serde_json::Value)| {
        Reader::from_bytes(recording(&Forged::header(change), &[])).unwrap().header().unknown_setup.clone()
    };
    assert_eq!(unknown(|header| header["weather"] = json!(1)), None);
    assert_eq!(unknown(|header| header["needs"] = json!(["tree_nodes"])), None);
    assert_eq!(unknown(|header| header["needs"] = json!(["tides"])).unwrap(), "it uses `tides`");
    assert_eq!(unknown(|header| header["setup"]["tides"] = json!([])).unwrap(), "it uses `tides`");
}

#[test]
fn a_spawn_with_an_unknown_key_or_need_is_an_unknown_command() {
    let spec = rmp_serde::to_vec_named(&aggro_core::ActorSpec::new("Wolf", "wild")).unwrap();
    let spec: serde_json::Value = rmp_serde::from_slice(&spec).unwrap();
    let mut spiteful = spec.clone();
    spiteful["threat"]["spite"] = json!("3");
    for (row, unknown) in [
        (json!([77, "Wolf", null, spec]), None),
        (json!([77, "Wolf", null, spec, ["tree_nodes"]]), None),
        (json!([77, "Wolf", null, spec, ["tides"]]), Some("spawn")),
        (json!([77, "Wolf", null, spiteful]), Some("spawn")),
    ] {
        let bytes = recording(&Forged::header(|_| {}), &[Forged::rows(&json!([row]))]);
        let mut cursor = Reader::from_bytes(bytes).unwrap().cursor(..).unwrap();
        let Some(Item::Step(step)) = cursor.next().unwrap() else { panic!("no step") };
        assert_eq!(step.unknown_command, unknown, "{row}");
    }
}

#[test]
fn a_recording_that_needs_a_newer_reader_says_so_whatever_else_has_changed() {
    let header = Forged::header(|header| *header = json!({ "oldest_reader": 2, "setup": 5 }));
    assert!(matches!(events(recording(&header, &[])), Err(ReadError::TooNew { oldest_reader: 2 })));
}

#[test]
fn a_recording_of_no_ticks_opens() {
    let reader = Reader::from_bytes(recording(&Forged::header(|_| {}), &[])).unwrap();
    assert_eq!((reader.first_tick(), reader.last_tick()), (Tick(0), None));
    assert!(reader.cursor(..).unwrap().next().unwrap().is_none());
}
