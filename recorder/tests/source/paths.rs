//! Windows paths in double quotes, where `\` starts an escape.

use aggro_recorder::source::{Overrides, Scenario, TreeFile};

use crate::assert_refused;

const WAY_OUT: &str = "path with `/`";

#[test]
fn every_key_that_takes_a_path_names_the_escape() {
    let scenarios = [
        r#"trees = ["PATH"]"#,
        r#"config = "PATH""#,
        r#"actors = [{ name = "A", team = "a", tree = "PATH" }]"#,
        r#"actors = [{ name = "A", team = "a", tree = "guard", off_screen_tree = "PATH#idle" }]"#,
        r#"commands = [{ actor = "A", do = "spawn", team = "a", tree = "PATH" }]"#,
        r#"trees = ["<root><include path='PATH'/></root>"]"#,
    ];
    let toml = scenarios.map(|text| format!("{text}\nduration = 1"));
    let json = [r#"{"duration": 1, "trees": ["PATH"]}"#, r#"{"duration": 1, "config": "PATH"}"#];
    for text in toml.iter().map(String::as_str).chain(json) {
        for name in ["new", "troll", "boss", "final", "enemy", "guard", "user", "xeno", "守卫"] {
            let text = text.replace("PATH", &format!(r"trees\{name}.xml"));
            assert_refused(Scenario::parse(&text), 1, WAY_OUT);
        }
    }
}

#[test]
fn the_path_is_shown_as_it_was_typed() {
    let error = Scenario::parse(r#"{"duration": 1, "trees": ["trees\new\boss.xml"]}"#).unwrap_err();
    assert_eq!(
        error.problems()[0].message(),
        r"cannot read trees\new\boss.xml: its `\n` has become a control character"
    );
}

#[test]
fn a_path_from_code_gets_the_same_help() {
    let errors = [
        TreeFile::load("Assets\trees.xml").unwrap_err(),
        Scenario::parse_with("duration = 1", &Overrides::default().config_file("Assets\threat.json"))
            .unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains(WAY_OUT), "{error}");
    }
}
