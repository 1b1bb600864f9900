//! The viewer in a terminal.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use aggro_replayer::timeline::Timeline;
use aggro_tui::Viewer;
use anyhow::{Context, Result};

use crate::terminal::Terminal;
use crate::{FIGHT, Folder};

#[test]
fn the_demo_opens_and_plays() -> Result<()> {
    let folder = Folder::empty();
    let mut terminal = Terminal::run(folder.root(), &["demo"], &[])?;
    terminal.expect("Guard switched from Tank to Rogue")?.expect("replay matches")?;
    terminal.send("+++ ")?.expect("PAUSED 8x  30.00s")?.send("q")?;
    assert_eq!(terminal.finish()?, 0);
    Ok(())
}

#[test]
fn keys_the_mouse_and_resizing() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let mut terminal =
        Terminal::run(folder.root(), &["view", "fight.aggro", "--at", "2", "--actor", "guard"], &[])?;
    terminal.expect("tick 40")?.send("\x1b[6~")?.expect("Guard switched from Tank to Rogue")?;
    terminal.send("\x1b[1;2C\x1b[D")?.expect("tick 99")?;
    terminal.send("g#33\r")?.expect("tick 33")?.send("\x7f")?.expect("tick 99")?;
    terminal
        .send("\x1b[<0;9;33M")?
        .expect("tick 0 ")?
        .send("\x1b[<32;64;33M\x1b[<0;64;33m")?
        .expect("tick 100")?;
    terminal.send("\x1bOP")?.expect("Help: ")?.send("?\x1bOQ")?.expect("The terminal has the mouse.")?;
    assert_eq!(terminal.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    terminal.send("\x1bOQc")?.expect("clipboard")?;
    assert!(String::from_utf8_lossy(&terminal.written).contains("\x1b]52;c;"));
    terminal.resize(80, 24)?.expect("Health")?.resize(30, 5)?.expect("too small")?.send("\x03")?;
    assert_eq!(terminal.finish()?, 0);
    Ok(())
}

#[test]
fn a_signal_restores_the_terminal() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    for signal in ["TERM", "INT", "HUP"] {
        let mut terminal = Terminal::run(folder.root(), &["view", "fight.aggro"], &[])?;
        let process = terminal.expect("Timeline")?.process_id().context("it runs")?;
        assert!(terminal.parser.screen().alternate_screen());
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {process}")]).status()?.success());
        terminal.finish()?;
    }
    Ok(())
}

/// Nothing makes `aggro` panic, so this test runs itself in the terminal, as a program that does.
#[test]
fn a_panic_restores_the_terminal_before_its_message_and_ends_the_viewer() -> Result<()> {
    const IN_TERMINAL: &str = "AGGRO_TEST_IN_TERMINAL";
    if env::var_os(IN_TERMINAL).is_some() {
        thread::spawn(|| {
            // Opening a named pipe waits for its writer.
            drop(fs::read("cue"));
            panic!("a planted fault");
        });
        return Ok(Viewer::new(Timeline::open("fight.aggro")?).run()?);
    }
    let folder = Folder::recorded(FIGHT);
    assert!(Command::new("mkfifo").arg(folder.path("cue")).status()?.success());
    let args = ["a_panic_restores_the_terminal", "--nocapture"];
    let environment = [(IN_TERMINAL, "1"), ("RUST_BACKTRACE", "0")];
    let mut terminal = Terminal::run_program(&env::current_exe()?, folder.root(), &args, &environment)?;
    assert!(terminal.expect("replay matches")?.parser.screen().alternate_screen());
    fs::write(folder.path("cue"), "")?;
    assert_eq!(terminal.finish()?, 101);
    assert!(terminal.parser.screen().contents().contains("\na planted fault\n"));
    Ok(())
}

#[test]
fn keys_come_from_the_terminal_when_standard_input_is_redirected() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let args = ["-c", "exec \"$0\" view fight.aggro < fight.toml", env!("CARGO_BIN_EXE_aggro")];
    let mut terminal = Terminal::run_program(Path::new("sh"), folder.root(), &args, &[])?;
    terminal.expect("tick 80")?.send("l")?.expect("tick 81")?;
    assert_eq!(terminal.send("q")?.finish()?, 0);
    Ok(())
}

#[test]
fn a_prompt_has_the_cursor_where_an_input_method_should_open() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let mut terminal = Terminal::run(folder.root(), &["view", "fight.aggro"], &[])?;
    terminal.expect("replay matches")?.send("、坦克")?.expect("Search: 坦克")?;
    let caret = (35, " Search: ".len() as u16 + 4);
    terminal.wait_for("the caret", |screen| !screen.hide_cursor() && screen.cursor_position() == caret)?;
    terminal.send("\r")?.wait_for("a hidden cursor", vt100::Screen::hide_cursor)?;
    assert_eq!(terminal.send("q")?.finish()?, 0);
    Ok(())
}

#[test]
fn no_color_and_ascii_reach_the_terminal() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let mut terminal =
        Terminal::run(folder.root(), &["view", "fight.aggro", "--ascii"], &[("NO_COLOR", "1")])?;
    terminal.expect("> Guard switched from Tank to Rogue")?;
    assert!(terminal.parser.screen().cell(1, 5).is_some_and(vt100::Cell::inverse));
    terminal.send("q")?.finish()?;
    assert!(terminal.written.is_ascii() && !String::from_utf8_lossy(&terminal.written).contains("38;5;"));
    Ok(())
}

#[test]
fn two_files_open_at_their_difference() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    folder.expect(0, "record fight.toml --set threat.taunt_duration=1 -o brief.aggro");
    let mut terminal = Terminal::run(folder.root(), &["view", "fight.aggro", "brief.aggro"], &[])?;
    terminal
        .expect("fight.aggro vs brief.aggro")?
        .expect("tick 120")?
        .expect("first difference is on this tick")?;
    assert_eq!(terminal.send("q")?.finish()?, 0);
    Ok(())
}

#[test]
fn it_follows_a_recorder_that_starts_later() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let mut terminal = Terminal::run(folder.root(), &["view", "live.aggro", "--follow"], &[])?;
    terminal.expect("Waiting for a game to write live.aggro")?;
    let mut recorder = Command::new(env!("CARGO_BIN_EXE_aggro"))
        .args(["record", "fight.toml", "--commands", "-", "-o", "live.aggro"])
        .current_dir(folder.root())
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut commands = recorder.stdin.take().context("it is piped")?;
    writeln!(commands, r#"{{"at": 2, "do": "mark", "label": "pull"}}"#)?;
    terminal.expect("LIVE")?.expect("Guard's target is Tank")?;
    writeln!(commands, r#"{{"at": 5, "do": "mark", "label": "burst"}}"#)?;
    terminal
        .expect("Guard's target is Rogue")?
        .send("[")?
        .expect("PAUSED")?
        .send("\x1b[F")?
        .expect("LIVE")?;
    drop(commands);
    assert!(recorder.wait()?.success());
    assert_eq!(terminal.expect("replay matches")?.send("q")?.finish()?, 0);
    Ok(())
}

#[test]
fn it_follows_a_trace_through_a_bad_line_and_a_new_session() -> Result<()> {
    let folder = Folder::empty();
    let mut terminal = Terminal::run(folder.root(), &["view", "game.jsonl", "--follow"], &[])?;
    terminal.expect("Waiting for a game to write game.jsonl")?;
    let switch = |time, to| format!(r#"{{"time": {time}, "kind": "switch", "owner": "Ogre", "to": "{to}"}}"#);
    let mut trace = std::fs::File::create(folder.path("game.jsonl"))?;
    writeln!(trace, "{}", switch(1, "Tank"))?;
    terminal.expect("LIVE")?.expect("→ Tank")?;
    writeln!(trace, "junk\n{}", switch(2, "Rogue"))?;
    terminal.expect("→ Rogue")?;
    folder.write("game.jsonl", switch(0, "Mage") + "\n");
    assert_eq!(terminal.expect("→ Mage")?.send("q")?.finish()?, 0);
    Ok(())
}

#[test]
fn it_runs_a_scenario_again_when_that_is_saved() -> Result<()> {
    let folder = Folder::recorded(FIGHT);
    let scenario = folder.path("fight.toml");
    let mut terminal = Terminal::run(folder.root(), &["view", "fight.toml", "--at", "5"], &[])?;
    terminal.expect("Guard's target is Rogue")?;
    fs::write(&scenario, FIGHT.replace("amount = 200", "amont = 20"))?;
    terminal.expect("The scenario does not run")?.expect("fight.toml:10")?;
    fs::write(&scenario, FIGHT.replace("amount = 200", "amount = 20"))?;
    terminal.expect("Guard's target is Tank")?.expect("≠ from 4s")?.expect("tick 100")?;
    assert_eq!(terminal.send("q")?.finish()?, 0);
    Ok(())
}
