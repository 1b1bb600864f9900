use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use aggro_core::{Name, Tick};
use aggro_replayer::describe::find_actor;
use aggro_replayer::diagnose::resolve_actor;
use aggro_replayer::input::Kind;
use aggro_replayer::timeline::{ReadError, Timeline};
use aggro_tui::Viewer;
use anyhow::{Context, Result, anyhow, ensure};

use crate::args::When;
use crate::input::{self, Input};
use crate::{Answer, output};

const EXAMPLES: &str = "\
Examples:
  aggro view fight.aggro --actor Guard --at 12.4
  aggro view before.aggro after.aggro
  aggro view game.aggro --follow
  aggro view game.jsonl --follow
  aggro view fight.toml
  aggro view fight.toml fight.toml --set threat.switch_threshold=40
  aggro view game.jsonl --with ./my-ai

--config, --set and --seed change only the first file that is not a recording. With --with, a trace is
compared with what your AI decides now. In the viewer, ? shows the keys and q quits.";

/// Explore a fight in the terminal, or compare two
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The recording or trace; or a scenario, which runs again whenever it is saved
    file: PathBuf,
    /// A second recording, scenario or trace, to compare with
    other: Option<PathBuf>,
    #[command(flatten)]
    when: When,
    /// Watch this actor [default: the most interesting enemy]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Keep up with a file that a game is still writing
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    glyphs: Glyphs,
    #[command(flatten)]
    input: Input,
}

/// `--ascii`.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Glyphs {
    /// Draw with ASCII only, for consoles whose line characters are two cells wide
    #[arg(long)]
    ascii: bool,
}

pub(crate) fn run(args: &Args) -> Result<Answer> {
    if args.follow && Kind::of(&args.file) != Kind::Scenario && is_yet_to_come(&args.file) {
        ensure_terminal()?;
        wait_for(&args.file, || Ok((!is_yet_to_come(&args.file)).then_some(())))?;
    }
    // With `--with`, `open` says why a file cannot be followed.
    if !args.follow || Kind::of(&args.file) != Kind::Trace || args.input.with.is_given() {
        return explore(open(args)?, args);
    }
    let (name, input) = (args.file.display().to_string(), &args.input);
    let mut follower = input.opener().follow(&args.file).map_err(|error| input.refusal(&name, error))?;
    ensure_terminal()?;
    let timeline = wait_for(&args.file, || follower.timeline().map_err(|error| input.refusal(&name, error)))?;
    let answer = explore(Viewer::new(timeline), args)?;
    let imported = follower.finish().map_err(|error| input.refusal(&name, error.into()))?;
    imported.iter().for_each(|summary| input::warn_of_import(&name, summary));
    Ok(answer)
}

fn explore(mut viewer: Viewer, args: &Args) -> Result<Answer> {
    if let Some(other) = &args.other {
        viewer = viewer.against(args.input_of(other).load_as_logged(other)?.timeline);
    }
    let mut timeline = viewer.timeline().clone();
    let tick = args.when.tick(&timeline);
    if let Some(tick) = tick {
        viewer = viewer.at(if args.follow { tick } else { args.when.tick_or_last(&timeline)? });
    }
    if let Some(actor) = &args.actor {
        let found = resolve(&mut timeline, tick, actor).with_context(|| args.file.display().to_string());
        // In a fight that is under way, the actor may be yet to spawn.
        viewer = viewer.watching(if args.follow {
            found.unwrap_or_else(|_| actor.as_str().into())
        } else {
            found?
        });
    }
    ensure_terminal()?;
    show(if args.follow { viewer.following() } else { viewer }, args.glyphs)
}

pub(super) fn has_terminal() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub(super) fn show(viewer: Viewer, glyphs: Glyphs) -> Result<Answer> {
    if glyphs.ascii { viewer.in_ascii() } else { viewer }.run().context("cannot use the terminal")?;
    Ok(Answer::Yes)
}

fn ensure_terminal() -> Result<()> {
    ensure!(has_terminal(), "the viewer needs a terminal; for text, use `aggro why` or `aggro export`");
    Ok(())
}

fn open(args: &Args) -> Result<Viewer> {
    if Kind::of(&args.file) == Kind::Scenario {
        ensure!(
            !args.follow,
            "--follow is for a recording or a trace; a scenario runs again whenever it is saved"
        );
        return Viewer::of_scenario(&args.file, args.input.opener()).map_err(|error| anyhow!(error));
    }
    let opened = args.input_of(&args.file).load_as_logged(&args.file)?;
    let viewer = Viewer::new(opened.timeline.clone());
    if !args.input.with.is_given()
        || args.other.as_ref().is_some_and(|other| Kind::of(other) == Kind::Scenario)
    {
        return Ok(viewer);
    }
    ensure!(
        args.other.is_none() && !args.follow,
        "--with compares one finished trace with your AI, or runs a scenario"
    );
    let decided = args.input.opener().decided(opened).with_context(|| args.file.display().to_string())?;
    Ok(viewer.against(decided.timeline))
}

impl Args {
    /// The settings are for the first file. If that is a recording, they are for the second.
    fn input_of(&self, path: &PathBuf) -> Input {
        let changed =
            self.other.as_ref().filter(|_| Kind::of(&self.file) == Kind::Recording).unwrap_or(&self.file);
        if std::ptr::eq(path, changed) { self.input.clone() } else { self.input.unchanged() }
    }
}

/// Asks until there is an answer, and says what it waits for if that takes a while.
fn wait_for<T>(path: &Path, mut answer: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let mut asked = 0_u64;
    loop {
        if let Some(answer) = answer()? {
            return Ok(answer);
        }
        asked += 1;
        if asked == 15 {
            output::note(format!("Waiting for a game to write {}. Ctrl+C gives up.", path.display()));
        }
        thread::sleep(Duration::from_millis(50));
    }
}

fn is_yet_to_come(path: &Path) -> bool {
    match path.metadata() {
        Ok(file) => {
            file.len() == 0 || matches!(Timeline::open(path), Err(ReadError::Empty | ReadError::NoHeader))
        }
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

/// The name of the actor that `asked` means, whenever it is in the fight.
fn resolve(timeline: &mut Timeline, tick: Option<Tick>, asked: &str) -> Result<Name> {
    // Whoever is there at that tick is found with no scan.
    let present =
        tick.and_then(|tick| Some(find_actor(timeline.world_at(tick).ok()?, asked).ok()?.name().clone()));
    Ok(present.map_or_else(|| resolve_actor(timeline, asked), Ok)?)
}
