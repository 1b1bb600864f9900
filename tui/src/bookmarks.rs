//! Bookmarks, kept in a small JSON file beside the recording.
//!
//! The file is read again before each change, so that two viewers keep each other's bookmarks, and
//! is replaced in one step. One that cannot be understood is never written, and fields that this
//! build does not know are kept.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use aggro_core::{Name, Seconds, Tick, TickRate};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::work::Fault;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    bookmarks: Vec<Bookmark>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Default for Stored {
    fn default() -> Self {
        Self { version: VERSION, bookmarks: Vec::new(), unknown: Map::new() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Bookmark {
    /// A time and not a tick, so that it outlasts a change of a scenario's tick rate.
    time: Seconds,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    actor: Option<Name>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Default)]
pub(crate) struct Bookmarks {
    /// With none, they last as long as the viewer.
    file: Option<PathBuf>,
    stored: Stored,
}

impl Bookmarks {
    /// Those of the recording or scenario at `path`, not yet [loaded](Self::load).
    pub(crate) fn beside(path: Option<&Path>) -> Self {
        let file = path.map(|path| {
            let mut name = path.as_os_str().to_owned();
            name.push(".bookmarks.json");
            PathBuf::from(name)
        });
        Self { file, stored: Stored::default() }
    }

    pub(crate) fn load(&mut self) -> Result<(), Fault> {
        let Some(file) = &self.file else { return Ok(()) };
        match read(file) {
            Ok(stored) => self.stored = stored,
            Err(fault) => return Err(self.give_up(&fault)),
        }
        Ok(())
    }

    /// Each one's tick, and who was watched.
    pub(crate) fn iter(&self, rate: TickRate) -> impl Iterator<Item = (Tick, Option<&Name>)> {
        self.stored
            .bookmarks
            .iter()
            .map(move |bookmark| (rate.tick_at(bookmark.time), bookmark.actor.as_ref()))
    }

    /// Sets a bookmark at `tick`, or clears the one that shows there. On an error it has still
    /// changed, for as long as the viewer runs.
    pub(crate) fn toggle(&mut self, tick: Tick, rate: TickRate, actor: Option<&Name>) -> Result<(), Fault> {
        let was_set = self.iter(rate).any(|(at, _)| at == tick);
        let loaded = self.load();
        let bookmarks = &mut self.stored.bookmarks;
        bookmarks.retain(|bookmark| rate.tick_at(bookmark.time) != tick);
        if !was_set {
            bookmarks.push(Bookmark { time: rate.time_of(tick), actor: actor.cloned(), unknown: Map::new() });
            bookmarks.sort_by_key(|bookmark| bookmark.time);
        }
        loaded?;
        let written = self.file.as_ref().map_or(Ok(()), |file| write(file, &self.stored));
        written.map_err(|fault| self.give_up(&fault))
    }

    pub(crate) fn are_saved(&self) -> bool {
        self.file.is_some()
    }

    fn give_up(&mut self, fault: &Fault) -> Fault {
        let file = self.file.take().unwrap_or_default();
        let name = file.file_name().unwrap_or_default().display();
        format!("Bookmarks will not be saved. {name}: {fault}").into()
    }
}

fn read(file: &Path) -> Result<Stored, Fault> {
    let text = match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Stored::default()),
        text => text?,
    };
    let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
        return Err("it needs a newer aggro".into());
    }
    Ok(serde_json::from_value(json)?)
}

fn write(file: &Path, stored: &Stored) -> Result<(), Fault> {
    let folder = file.parent().unwrap_or(Path::new(""));
    // Created as any file is, since a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    writeln!(draft, "{}", serde_json::to_string_pretty(stored)?)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}
