//! `aggro view` and `aggro demo`.

#[cfg(unix)]
mod interactive;
#[cfg(unix)]
mod terminal;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use anyhow::Result;
use tempfile::TempDir;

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

fn aggro(folder: &Path, args: &[&str]) -> Result<Output> {
    Ok(Command::new(env!("CARGO_BIN_EXE_aggro")).current_dir(folder).args(args).output()?)
}

/// A folder with `fight.toml` and `fight.aggro`.
fn folder() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("fight.toml"), FIGHT)?;
    assert!(aggro(folder.path(), &["record", "fight.toml", "-o", "fight.aggro"])?.status.success());
    Ok(folder)
}

#[test]
fn with_no_terminal_the_demo_prints_its_switches_and_writes_nothing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let output = aggro(folder.path(), &["demo"])?;
    let text = String::from_utf8(output.stdout)?;
    for word in ["acquired", "overtaken", "taunted", "taunt_ended", "target_hidden", "Replay: same"] {
        assert!(text.contains(word), "{text}");
    }
    assert!(output.status.success());
    assert_eq!(fs::read_dir(folder.path())?.count(), 0);
    Ok(())
}

#[test]
fn what_cannot_be_viewed_is_refused_with_the_way_out() -> Result<()> {
    let folder = folder()?;
    fs::write(folder.path().join("typo.toml"), FIGHT.replace("duration", "duraton"))?;
    fs::write(folder.path().join("text.aggro"), "hello")?;
    let cases: [(&[&str], &str); 9] = [
        (&["fight.aggro"], "needs a terminal; for text, use `aggro why` or `aggro export`"),
        (&["later.aggro", "--follow"], "needs a terminal"),
        (&["fight.aggro", "missing.aggro"], "missing.aggro"),
        (&["text.aggro"], "text.aggro"),
        (&["typo.toml"], "typo.toml:2"),
        (&["fight.aggro", "--actor", "Gaurd"], "did you mean `Guard`?"),
        (&["fight.aggro", "--at", "11"], "runs from 0s to 10s"),
        (&["fight.aggro", "--set", "seed=1"], "aggro whatif"),
        (&["fight.toml", "--follow"], "--follow is for a recording"),
    ];
    for (args, message) in cases {
        let output = aggro(folder.path(), &[&["view"], args].concat())?;
        let error = String::from_utf8(output.stderr)?;
        assert!(error.contains(message), "{args:?}: {error}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    }
    Ok(())
}
