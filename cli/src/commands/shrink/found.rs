//! A shrunk fault: its commented scenario, its recording, and what is said of them.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use aggro_replayer::describe::{Clock, Plain, counted};
use aggro_replayer::hunt::{Fault, FaultCode, Shrunk};
use aggro_replayer::shell::argument;
use anyhow::{Context, Result};
use serde::Serialize;

use crate::args::Replace;
use crate::harness::With;
use crate::output::NewFile;

/// Where a shrunk fault is to be saved.
pub(in crate::commands) struct Files {
    pub(in crate::commands) scenario: PathBuf,
    pub(in crate::commands) recording: Option<PathBuf>,
}

#[derive(Serialize)]
pub(in crate::commands) struct Found {
    #[serde(flatten)]
    fault: Fault,
    commands: usize,
    /// False if shrinking was interrupted, or the fault did not come again.
    minimal: bool,
    scenario: Option<String>,
    recording: Option<String>,
    /// The scenario's text.
    text: String,
    #[serde(skip)]
    size: String,
    #[serde(skip)]
    view: Option<String>,
}

impl Found {
    /// With no `files`, nothing is written, and the report shows the scenario.
    pub(in crate::commands) fn save(
        shrunk: &Shrunk,
        files: Option<&Files>,
        replace: Replace,
        inputs: &[PathBuf],
        with: &With,
    ) -> Result<Self> {
        let Shrunk { fault, scenario, .. } = shrunk;
        let flags: String = with.flags().collect();
        let path = files.map(|files| files.scenario.as_path());
        let shown = |path: &Path| path.to_string_lossy().into_owned();
        let text =
            comment(shrunk, &path.map_or_else(|| "FILE".to_owned(), shown), &flags)? + &scenario.to_toml();
        if let Some(path) = path {
            NewFile::create(path, replace, inputs)?.write(&text)?;
        }
        let recording = files.and_then(|files| files.recording.as_deref()).zip(shrunk.recording.as_ref());
        if let Some((path, timeline)) = recording {
            let bytes =
                timeline.reader().bytes().with_context(|| format!("cannot write {}", path.display()))?;
            NewFile::create(path, replace, inputs)?.write(bytes)?;
        }

        let view = match (recording, path) {
            (Some((path, _)), _) => Some(argument(&shown(path)).to_string()),
            (None, path) => path.map(|path| format!("{}{flags}", argument(&shown(path)))),
        };
        let actor =
            fault.actor.iter().map(|actor| format!(" --actor={}", argument(actor))).collect::<String>();
        let commands = scenario.commands().len();
        let actors = counted(scenario.setup().actors.len() as u64, "actor");
        Ok(Self {
            fault: fault.clone(),
            commands,
            minimal: shrunk.is_minimal,
            scenario: path.map(shown),
            recording: recording.map(|(path, _)| shown(path)),
            text,
            size: format!(
                "{actors}, {}, {}",
                counted(commands as u64, "command"),
                Clock(scenario.duration())
            ),
            view: view.map(|file| format!("aggro view {file}{actor} --at {}", Clock(fault.time))),
        })
    }

    pub(in crate::commands) fn is_saved_as(&self, path: &Path) -> bool {
        self.scenario.as_deref() == Some(&path.to_string_lossy())
    }
}

/// What the scenario at `path` shows, and what to do with it.
fn comment(shrunk: &Shrunk, path: &str, flags: &str) -> Result<String, fmt::Error> {
    let (Fault { code, message, stderr, .. }, mut text) = (&shrunk.fault, String::new());
    writeln!(text, "# {code}: {}", Plain(message))?;
    stderr
        .iter()
        .flat_map(|text| text.lines())
        .try_for_each(|line| writeln!(text, "#   {}", Plain(line.trim())))?;
    if shrunk.is_minimal && !shrunk.scenario.commands().is_empty() {
        writeln!(text, "# The fault needs every one of these commands.")?;
    }
    let test = format!("aggro test {}{flags}", argument(path));
    let until = if *code == FaultCode::Expectation { "its expectation holds" } else { "the fault is fixed" };
    writeln!(text, "# This fails until {until}: {}\n", Plain(&test))?;
    Ok(text)
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(path), Some(view)) = (&self.scenario, &self.view) else {
            return f.write_str(self.text.trim_end());
        };
        let Fault { code, message, stderr, .. } = &self.fault;
        writeln!(f, "{code}: {}", Plain(message))?;
        stderr
            .iter()
            .flat_map(|text| text.lines())
            .try_for_each(|line| writeln!(f, "  | {}", Plain(line.trim())))?;
        let shrunk = if self.minimal { "shrunk" } else { "not fully shrunk" };
        write!(f, "  {shrunk}: {} ({})\n  see: {}", Plain(path), self.size, Plain(view))
    }
}
