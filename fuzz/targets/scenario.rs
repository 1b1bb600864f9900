//! Scenarios, in TOML and JSON.

#![no_main]

use aggro_recorder::source::Scenario;

libfuzzer_sys::fuzz_target!(|text: &str| aggro_fuzz::run(Scenario::parse(text)));
