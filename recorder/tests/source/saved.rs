//! However a file was saved, it gives the clean file's result or a refusal; never garbled text.

use std::io::{BufReader, Read};

use aggro_core::Setup;
use aggro_recorder::source::{LiveCommands, Overrides, Scenario, SourceError};
use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1252};

use crate::{assert_refused, commands};

const CLEAN: &str = "name = '攻城'\nduration = 1\n\nactors = [{ name = '守卫', team = 'keep', hp = 50 }]\n";

fn load(bytes: &[u8]) -> Result<Scenario, SourceError> {
    load_with(bytes, &Overrides::default())
}

fn load_with(bytes: &[u8], overrides: &Overrides) -> Result<Scenario, SourceError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("我的 战斗.toml");
    std::fs::write(&path, bytes).unwrap();
    Scenario::load(path, overrides)
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into()
}

fn every_form(text: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for text in ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)) {
        forms.push(encoded(&text, GBK));
        for text in [format!("\u{feff}{text}"), text] {
            forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            forms.push(text.into_bytes());
        }
    }
    forms
}

#[test]
fn every_encoding_and_line_end_reads_the_same() {
    let clean = Scenario::parse(CLEAN).unwrap();
    for bytes in every_form(CLEAN) {
        assert_eq!(load(&bytes).unwrap().setup(), clean.setup());
    }
    for bytes in every_form(&CLEAN.replace("50", "-5")) {
        assert_refused(load(&bytes), 4, "negative");
    }
}

#[test]
fn a_markdown_fence_is_left_out() {
    let fenced = |text: &str| Scenario::parse(&format!("\n```toml\n{text}```\n"));
    assert_eq!(fenced(CLEAN).unwrap().setup(), Scenario::parse(CLEAN).unwrap().setup());
    assert_refused(fenced(&CLEAN.replace("50", "-5")), 6, "negative");
}

#[test]
fn a_stream_reads_the_same_wherever_it_is_split() {
    let text = "{\"do\": \"mark\", \"label\": \"plain\"}\n\n{\"do\": \"mark\", \"label\": \"第二阶段\"}\n";
    let read = |input: &mut dyn Read, capacity| {
        let mut lines =
            LiveCommands::new(BufReader::with_capacity(capacity, input), "input", &Setup::default(), None);
        std::iter::from_fn(|| Some((lines.next()?.unwrap(), lines.line()))).collect::<Vec<_>>()
    };
    let clean = read(&mut text.as_bytes(), 4096);
    assert_eq!(clean.iter().map(|(_, line)| *line).collect::<Vec<_>>(), [1, 3]);
    for bytes in every_form(text) {
        (1..8).for_each(|capacity| assert_eq!(read(&mut &bytes[..], capacity), clean));
    }
}

#[test]
fn gbk_is_read_with_a_warning() {
    // The bytes of the second name are valid UTF-8, but the rest of its file is not.
    for name in ["守卫", "小偷", "牧师與法师和战士"] {
        let scenario = load(&encoded(&format!("name = '{name}'\nduration = 1\n# 守卫"), GBK)).unwrap();
        assert_eq!(scenario.setup().name, name);
        assert!(scenario.warnings()[0].message().contains("GBK"));
    }
}

#[test]
fn utf8_in_any_alphabet_is_not_taken_for_gbk() {
    for name in ["Café", "Çà", "Страж", "Φύλακας", "Łódź", "e\u{301}", "μ°", "😀", "βé", "Камʼяний"]
    {
        let scenario = load(format!("name = '{name}'\nduration = 1").as_bytes()).unwrap();
        assert_eq!((scenario.setup().name.as_str(), scenario.warnings().len()), (name, 0));
    }
}

#[test]
fn a_named_encoding_settles_only_what_is_not_unicode() {
    for (name, label) in [("Gérard", "latin1"), ("衛兵です", "shift_jis"), ("守衛", "Big5"), ("守卫", "gbk")]
    {
        let (text, named) =
            (format!("duration = 1\nname = '{name}'"), Overrides::default().encoding(label.parse().unwrap()));
        let legacy = encoded(&text, Encoding::for_label(label.as_bytes()).unwrap());
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [legacy, utf16, text.into_bytes()] {
            let scenario = load_with(&bytes, &named).unwrap();
            assert_eq!((scenario.setup().name.as_str(), scenario.warnings().len()), (name, 0));
        }
    }
    let marked = ["\u{feff}duration = 1\n# ".as_bytes(), &encoded("守卫 ", GBK)].concat();
    assert_refused(load(&marked), 2, "--encoding");
}

#[test]
fn other_code_pages_and_damage_are_refused() {
    for (name, encoding) in [("Gérard", WINDOWS_1252), ("Café", WINDOWS_1252), ("衛兵です", SHIFT_JIS)]
    {
        assert_refused(
            load(&encoded(&format!("duration = 1\nname = '{name}'"), encoding)),
            2,
            "save the file as UTF-8",
        );
    }
    assert_refused(load(&[CLEAN.as_bytes(), b"# \xB0\xA1"].concat()), 5, "save the file as UTF-8");
    assert!(load(b"\x9b\xc4\x04\0\0\0binary").unwrap_err().to_string().contains("is not a text file"));
}

#[test]
fn loose_json_reads_as_strict_toml_does() {
    let json = r#"// Saved by a tool, then edited.
    {
        "Duration": "1.0", /* seconds */
        "TickRate": 100,
        "_comment": "anything",
        "Actors": [{"Name": "Tank", "Team": 1, "HP": 5e1, "Tree": null, "threat-factor": " 1.5 ",},],
        "Commands": {"At": 0.07, "Actor": "Tank", "Do": "SetHp", "Amount": 10.0},
        "Threat": {"SplitHealThreat": "True", "decayPerSecond": 0.1},
    }"#;
    let toml = "duration = 1\ntick_rate = 100
        actors = [{ name = 'Tank', team = '1', hp = 50, threat_factor = 1.5 }]
        commands = [{ at = 0.07, actor = 'Tank', do = 'set_hp', amount = 0xA }]
        threat = { split_heal_threat = true, decay_per_second = 0.1 }";
    let [json, toml] = [json, toml].map(|text| Scenario::parse(text).unwrap());
    assert_eq!((json.setup(), commands(&json)), (toml.setup(), commands(&toml)));
    assert_eq!(commands(&json)[0].0, 7);
}
