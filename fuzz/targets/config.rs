//! Configs and `--set`, over a scenario and over a trace.

#![no_main]

use aggro_recorder::format::Output;
use aggro_recorder::import::{Options, import};
use aggro_recorder::source::{Overrides, Scenario};

const SCENARIO: &str = r#"
    duration = 1
    actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party" }]
    commands = [{ at = 0, actor = "Tank", do = "cast", skill = "hex", target = "Guard" }]
    skills.hex.effects = [{ do = "damage", amount = 5 }, { do = "aura", aura = "mark" }]
    auras.mark.duration = 1
"#;
const TRACE: &str = r#"{"time": 0, "kind": "taunt", "source": "Tank", "target": "Guard"}"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let last_line = text.lines().next_back().unwrap_or_default();
    aggro_fuzz::run(Scenario::parse_with(SCENARIO, &Overrides::default().set(last_line)));

    let mut options = Options::default();
    options.overrides = Overrides::default().config_text(text);
    aggro_fuzz::run(Scenario::parse_with(SCENARIO, &options.overrides));
    drop(
        import(TRACE.as_bytes(), Output::stream(std::io::sink()), &options)
            .map_err(|error| error.to_string()),
    );
});
