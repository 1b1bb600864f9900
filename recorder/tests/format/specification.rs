//! `docs/format.md` says what the code does.

use aggro_core::event::{AuraEnd, Cause, LifeChange, Refusal, State, ThreatReason};
use aggro_core::tree::Status;
use aggro_core::{Flow, Measure};
use serde_json::Value;

use crate::fights::{self, TICKS, every_command};
use crate::forge::Forged;
use crate::truth::Truth;

fn page() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/format.md")).unwrap()
}

#[test]
fn every_row_is_listed_with_its_fields_in_order() {
    let (page, mut kinds) = (page(), Value::Null);
    Forged::header(|header| kinds = header["kinds"].take());
    for kind in kinds.as_array().unwrap() {
        let start = format!("| {} | `{}` |", kind["tag"], kind["name"].as_str().unwrap());
        let line =
            page.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_else(|| panic!("{start}"));
        let listed: Vec<_> =
            line.split('`').skip(1).step_by(2).filter(|code| !code.starts_with('[')).collect();
        let shared_by_commands = if kind["tag"].as_u64() >= Some(64) { 2 } else { 0 };
        assert_eq!(kind["fields"].as_array().unwrap()[shared_by_commands..], listed, "{start}");
    }
}

#[test]
fn every_word_is_listed_in_the_order_of_its_code() {
    let page = page();
    macro_rules! check {
        ($($type:ty),+) => {$(
            let words: Vec<_> = (0..).map_while(<$type>::from_code).map(|word| format!("`{word}`")).collect();
            assert_eq!(words.len(), <$type>::ALL.len());
            assert!(page.contains(&format!("| {} |", words.join(", "))), "{words:?}");
        )+};
    }
    check!(AuraEnd, Cause, Flow, LifeChange, Measure, Refusal, State, Status, ThreatReason);
}

#[test]
fn every_feature_is_listed() {
    let page = page();
    let (_, list) = page.split_once("The features are").unwrap();
    for feature in aggro_core::Feature::ALL {
        assert!(list.contains(&format!("`{feature}`")), "{feature}");
    }
}

#[test]
fn every_key_of_a_setup_and_a_world_is_named() {
    fn check(value: &Value, page: &str) {
        for (key, value) in value.as_object().into_iter().flatten() {
            let is_named = page.split('`').skip(1).step_by(2).any(|code| {
                code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == key)
            });
            assert!(is_named, "`{key}` is stored, but not specified");
            // The keys of settings have a page of their own.
            if key != "threat" && key != "ai" {
                check(value, page);
            }
        }
        value.as_array().into_iter().flatten().for_each(|value| check(value, page));
    }
    let page = page();
    check(&serde_json::to_value(fights::fight().setup()).unwrap(), &page);
    for live in Truth::record(TICKS, every_command).0.0.iter().step_by(7) {
        check(&serde_json::to_value(&live.world).unwrap(), &page);
    }
}
