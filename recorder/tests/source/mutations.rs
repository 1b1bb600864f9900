//! Damaged files are refused with a reason, or else run. Nothing panics.
//!
//! `PROPTEST_CASES=200000 cargo test -p aggro-recorder --test source mutations` makes a longer run.

use aggro_core::{Fight, Setup, Tick};
use aggro_recorder::source::{LiveCommands, Overrides, Scenario, SourceError, TreeFile, tree_to_xml};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::seeded;
use crate::{ROSTER, sample};

const TOML: &str = r#"name = "守卫"
duration = 2
trees = ['''<root><BehaviorTree ID="t"><Sequence><SubTree ID="guard"/><Cast skill="hex" who="Tank"/></Sequence></BehaviorTree></root>''']
actors = [
  { name = "Guard", team = "keep", hp = 50, tree = "t", patrol = [[1, 2], [3, 4]], speed = 2, threat = { reach = 3 } },
  { name = "Tank", team = "party", position = [1, 0, 0.5], skills = ["hex"] },
]
commands = [
  { at = 0, every = 0.5, until = 1, actor = "Tank", do = "damage", targets = ["Guard"], amount = [1, 9] },
  { at = 0.1, actor = "Tank", do = "cast", skill = "hex", target = "Guard" },
  { at = 0.2, actor = "Wolf", do = "spawn", team = "keep", tree = "mage", sight = 9 },
]
expect = [{ from = 0, to = 1, actor = "Guard", threat = { Tank = { min = 1 } }, nodes = { Cast = "idle" }, casts_landed = { hex = 0 } }]
[skills.hex]
effects = [{ do = "threat", amount = -5, duration = 1, every = 0.1, times = 3 }, { do = "spawn", actor = "Imp" }]
"#;
const JSON: &str = r#"{"Duration": 2, /* 注 */ "actors": [{"name": "A\u00e9", "team": 1, "tree": "guard"}], // note
"commands": [{"at": 0.5, "actor": "Aé", "do": "set", "key": "k", "value": null},], "Threat": {"DecayPerSecond": 4.0}}"#;
const CONFIG: &str = r#"decay_per_second = 1
actors = { Guard = { leash = 9, threat.reach = 1 }, Wolf.hp = 5, Imp.speed = 1 }
skills = { attack.effects.0.amount = 1, hex.range = 9, roar.id = 1 }
"#;
const LINE: &str =
    r#"{"at": 1, "every": 1, "actor": "Tank", "do": "spawn", "team": "a", "tree": "guard", "hp": 5}"#;

const TOKENS: &[&str] = &[
    "",
    "0",
    "-1",
    "1000000000",
    "9000000000000000",
    "1e999",
    "0.0001",
    "nan",
    "null",
    "true",
    "{}",
    "[]",
    "\"\"",
    "\"?\"",
    "\"",
    "'",
    "\\",
    ",",
    "=",
    ".",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "/*",
    "#",
    "\n",
    "\r",
    "\0",
    "卫",
    "\u{feff}",
    "&#10;",
    "self",
    "SubTree",
    "Action",
    "spawn",
    "absent",
    "skills",
    "actors",
    "1979-05-27",
];

/// Puts tokens, or other words of the text, in place of words or into the middle of them.
fn mutated(text: &str) -> impl Strategy<Value = String> + use<> {
    let text = text.to_owned();
    vec((any::<Index>(), any::<Index>(), select(TOKENS), 0..4), 1..4).prop_map(move |edits| {
        let mut text = text.clone();
        for (place, other, token, how) in edits {
            let words: Vec<_> =
                text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
            let Some((word, other)) =
                (!words.is_empty()).then(|| (*place.get(&words), other.get(&words).to_string()))
            else {
                break;
            };
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let (at, c) = *place.get(&text.char_indices().collect::<Vec<_>>());
            match (how, start..start + word.len()) {
                (0 | 1, word) => text.replace_range(word, token),
                (2, word) => text.replace_range(word, &other),
                _ => text.replace_range(at..at + c.len_utf8(), token),
            }
        }
        text
    })
}

fn accepted<T>(result: Result<T, SourceError>) -> Option<T> {
    result.map_err(|error| assert!(!error.problems().is_empty() && !error.to_string().is_empty())).ok()
}

fn run(result: Result<Scenario, SourceError>) {
    let Some(scenario) = accepted(result) else { return };
    assert!(scenario.warnings().iter().all(|warning| !warning.to_string().is_empty()));
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    for tick in 0..=scenario.last_tick().0.min(10) {
        fight.step(script.due(Tick(tick)));
    }
}

fn over_config(config: &str) -> Result<Scenario, SourceError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, config).unwrap();
    Scenario::parse_with(TOML, &Overrides::default().set(format!("config={}", file.path().display())))
}

fn trees() -> String {
    let read = |name| std::fs::read_to_string(sample(name)).unwrap();
    let common = read("trees/common.xml");
    let subtrees = &common[common.find("<BehaviorTree").unwrap()..common.rfind("</root>").unwrap()];
    read("trees/boss.xml").replace(r#"<include path="common.xml"/>"#, subtrees)
}

#[test]
fn what_is_mutated_starts_sound() {
    assert!(
        Scenario::parse(TOML).is_ok() && Scenario::parse(JSON).is_ok() && TreeFile::parse(&trees()).is_ok()
    );
    over_config(CONFIG).unwrap();
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn of_a_scenario(text in prop_oneof![3 => mutated(TOML), 1 => mutated(JSON)]) {
        run(Scenario::parse(&text));
    }

    #[test]
    fn of_overrides(set in mutated("actors.Guard.patrol.0 = [1, 2]"), config in mutated(JSON)) {
        run(Scenario::parse_with(TOML, &Overrides::default().set(set)));
        accepted(Overrides::default().config_text(config).apply(&mut Setup::default()));
    }

    #[test]
    fn of_a_named_config(config in mutated(CONFIG)) {
        run(over_config(&config));
    }

    #[test]
    fn of_a_tree(xml in mutated(&trees())) {
        for tree in accepted(TreeFile::parse(&xml)).iter().flat_map(TreeFile::trees) {
            let copy = TreeFile::parse(&tree_to_xml(tree, &[])).unwrap();
            prop_assert_eq!(copy.main(), Some(tree));
        }
    }

    #[test]
    fn of_live_lines(line in mutated(LINE), noise: Vec<u8>) {
        let scenario = Scenario::parse(ROSTER).unwrap();
        for input in [[line.as_bytes(), &noise].join(&b'\n'), [&noise, line.as_bytes()].concat()] {
            LiveCommands::new(&input[..], "input", scenario.setup(), None).for_each(|line| drop(accepted(line)));
        }
    }
}
