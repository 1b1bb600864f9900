//! `aggro view` and `aggro demo`.

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod interactive;
#[cfg(unix)]
mod terminal;

use common::Folder;

const FIGHT: &str = r#"
duration = 10
actors = [
  { name = "Guard", team = "keep", hp = 900, tree = "guard" },
  { name = "Tank", team = "party" },
  { name = "Rogue", team = "party" },
]
commands = [
  { at = 1, actor = "Tank", do = "damage", target = "Guard", amount = 100 },
  { at = 4, actor = "Rogue", do = "damage", target = "Guard", amount = 200 },
  { at = 6, actor = "Tank", do = "taunt", target = "Guard" },
]
"#;

#[test]
fn with_no_terminal_the_demo_prints_its_switches_and_writes_nothing() {
    let folder = Folder::empty();
    let text = folder.expect(0, "demo").stdout;
    for word in ["acquired", "overtaken", "taunted", "taunt_ended", "target_hidden", "Replay: same"] {
        assert!(text.contains(word), "{text}");
    }
    assert_eq!(folder.file_count(), 0);
}

#[test]
fn what_cannot_be_viewed_is_refused_with_the_way_out() {
    let folder = Folder::recorded(FIGHT);
    folder.write("typo.toml", FIGHT.replace("duration", "duraton"));
    folder.write("text.aggro", "hello");
    let cases = [
        ("fight.aggro", "needs a terminal; for text, use `aggro why` or `aggro export`"),
        ("later.aggro --follow", "needs a terminal"),
        ("fight.aggro missing.aggro", "missing.aggro"),
        ("text.aggro", "text.aggro"),
        ("typo.toml", "typo.toml:2"),
        ("fight.aggro --actor Gaurd", "did you mean `Guard`?"),
        ("fight.aggro --at 11", "runs from 0s to 10s"),
        ("fight.aggro --set seed=1", "aggro whatif"),
        ("fight.aggro --seed 1", "aggro whatif"),
        ("fight.toml --follow", "--follow is for a recording"),
    ];
    for (args, message) in cases {
        assert_eq!(folder.refuses(&format!("view {args}"), message).stdout, "");
    }
}
