//! What happened on any tick of a recording, from its keyframes and events.
//!
//! Nothing is re-executed, so a recording shows what happened even if it no longer replays.
//! A [`Timeline`] answers for single ticks. A [`Cursor`] walks a range of them.
//!
//! ```
//! use aggro_core::{Action, ActorSpec, Command, Fight, Setup, Tick};
//! use aggro_recorder::format::{Memory, Options};
//! use aggro_recorder::session::Session;
//! use aggro_replayer::timeline::{Item, Timeline};
//!
//! let mut setup = Setup::default();
//! setup.actors = vec![ActorSpec::new("Guard", "keep"), ActorSpec::new("Tank", "party")];
//! let memory = Memory::default();
//! let mut session = Session::new(Fight::new(setup)?, memory.output(), &Options::default())?;
//! for _ in 0..5 {
//!     session.step(&[Command::new("Tank", Action::damage(10)).on("Guard")])?;
//! }
//! session.finish()?;
//!
//! let mut timeline = Timeline::from_bytes(memory.bytes())?;
//! let guard = timeline.world_at(Tick(2))?.named("Guard");
//! assert_eq!(guard.and_then(|guard| guard.hp()), Some(70));
//!
//! let mut cursor = timeline.cursor(Tick(3)..)?;
//! while let Some(item) = cursor.next()? {
//!     if let Item::Step(step) = item {
//!         println!("tick {}: {} events", step.tick, step.events.len());
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clip;
mod obstacle;
mod retired;

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use aggro_core::{Event, Setup, Tick, TickRate, World};
use aggro_recorder::format::Reader;
pub use aggro_recorder::format::{Cursor, Gap, Header, Integrity, Item, Keyframe, ReadError, StoredStep};

pub use self::clip::ClipError;
pub use self::obstacle::Obstacle;
use crate::rules::KnownRules;

/// A recording that has at least one tick. A clone is cheap, and seeks on its own.
#[derive(Debug)]
pub struct Timeline {
    reader: Reader,
    last_tick: Tick,
    file: Option<OpenedFile>,
    place: Option<Place>,
    /// Shared with its clones, so that a trace is read for its rules only once.
    rules: Arc<OnceLock<Arc<KnownRules>>>,
}

#[derive(Clone, Debug)]
struct OpenedFile {
    path: PathBuf,
    /// Its length and the time of its last change, just before it was opened. A scenario or a trace has none.
    stamp: Option<(u64, Option<SystemTime>)>,
    flags: String,
    /// The recording, if `path` is a trace that is being imported into it.
    growing: Option<PathBuf>,
}

/// Where the last seek ended, so that the next can go on from there.
#[derive(Debug)]
struct Place {
    cursor: Cursor,
    /// The first tick whose events the cursor can give.
    start: Tick,
}

/// One tick of a recording.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The tick.
    pub tick: Tick,
    /// The world after it.
    pub world: &'a World,
    /// What happened on it.
    pub events: &'a [Event],
    /// How many of the events came before intents were carried out.
    #[doc(hidden)]
    pub decided: usize,
}

/// Why a tick cannot be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SeekError {
    /// It is lost.
    #[error("that moment is in a gap: ticks {} to {} of the recording are lost", .0.first, .0.last)]
    Gap(Gap),
    /// The recording starts after it, or ends before it.
    #[error("tick {tick} is outside the recording, which has ticks {first} to {last}")]
    OutOfRange {
        /// The tick asked for.
        tick: Tick,
        /// The recording's first.
        first: Tick,
        /// The recording's last.
        last: Tick,
    },
    /// The recording cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
}

/// What [`Timeline::refresh`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Refresh {
    /// Nothing new.
    Unchanged,
    /// The same recording has more ticks, or has been closed. Under a size cap it may have lost its oldest.
    Grown,
    /// Another recording is in its place.
    Replaced,
}

impl Timeline {
    /// Opens a file, which may be cut, damaged or still being written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let file = OpenedFile {
            path: path.as_ref().to_owned(),
            stamp: Some(stamp(path.as_ref())?),
            flags: String::new(),
            growing: None,
        };
        Self::new(Reader::open(path)?, Some(file))
    }

    /// Opens a recording that is in memory.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, ReadError> {
        Self::new(Reader::from_bytes(bytes)?, None)
    }

    fn new(reader: Reader, file: Option<OpenedFile>) -> Result<Self, ReadError> {
        let last_tick = reader.last_tick().ok_or(ReadError::Empty)?;
        Ok(Self { last_tick, reader, file, place: None, rules: Arc::default() })
    }

    /// Names the scenario or the trace that it was made of, and the flags that make it again.
    pub(crate) fn made_of(self, path: &Path, flags: &str) -> Self {
        Self {
            file: Some(OpenedFile {
                path: path.to_owned(),
                stamp: None,
                flags: flags.to_owned(),
                growing: None,
            }),
            ..self
        }
    }

    /// The same for a trace that is still being imported into this file.
    pub(crate) fn growing_from(mut self, path: &Path, flags: &str) -> Self {
        if let Some(file) = &mut self.file {
            file.growing = Some(std::mem::replace(&mut file.path, path.to_owned()));
            flags.clone_into(&mut file.flags);
        }
        self
    }

    /// What a suggested command needs beside its [`path`](Self::path): flags, each after a space.
    #[doc(hidden)]
    pub fn flags(&self) -> &str {
        self.file.as_ref().map_or("", |file| &file.flags)
    }

    /// The reader of its bytes.
    #[doc(hidden)]
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// What the recording says of itself.
    pub fn header(&self) -> &Header {
        self.reader.header()
    }

    /// What the fight started from.
    pub fn setup(&self) -> &Setup {
        &self.header().setup
    }

    /// What is known of its rules. The first call reads the whole of a trace, to learn its habits.
    #[doc(hidden)]
    pub fn known_rules(&self) -> Arc<KnownRules> {
        Arc::clone(self.rules.get_or_init(|| Arc::new(KnownRules::learn(self))))
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> TickRate {
        self.setup().rules.tick_rate
    }

    /// The file, unless it is in memory.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.reader.size()
    }

    /// The tick that it starts with: 0, unless a size cap dropped the start or it began mid-fight.
    pub fn first_tick(&self) -> Tick {
        self.reader.first_tick()
    }

    /// The tick that it ends with.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Whether its writer closed it. Only [`verify`](Self::verify) tells whether all of it is there.
    pub fn is_closed(&self) -> bool {
        self.reader.is_closed()
    }

    /// Checks every frame against its checksums and its neighbours. It decodes none.
    pub fn verify(&self) -> Result<Integrity, ReadError> {
        self.reader.verify()
    }

    /// Why it cannot be re-executed, if so.
    pub fn obstacle(&self) -> Option<Obstacle> {
        Obstacle::of(self.header())
    }

    /// A cursor over those of `ticks` that the recording has.
    pub fn cursor(&self, ticks: impl RangeBounds<Tick>) -> Result<Cursor, ReadError> {
        self.reader.cursor(ticks)
    }

    /// The events of `tick`, and the world after them.
    ///
    /// A step forward reads only that step. Any other seek starts from the keyframe before.
    pub fn at(&mut self, tick: Tick) -> Result<Moment<'_>, SeekError> {
        self.check(tick)?;
        let place = self.place_near(tick)?.filter(|place| place.start <= tick);
        let place = place.map_or_else(|| self.place_at(tick), Ok)?;
        let StoredStep { world, events, decided, .. } = self.settle(place, tick)?;
        Ok(Moment { tick, world, events, decided })
    }

    /// The world after `tick`. Without the events, a keyframe of that very tick will do.
    pub fn world_at(&mut self, tick: Tick) -> Result<&World, SeekError> {
        self.check(tick)?;
        if let Some(mut place) = self.place_near(tick)?
            && place.cursor.run_to(tick)?.is_ok()
        {
            return Ok(self.place.insert(place).cursor.world());
        }
        let place = self.place_at(tick.after(1))?;
        self.settle(place, tick).map(|step| step.world)
    }

    /// The world as the trees saw it on `tick`: after targets were chosen, before intents were carried out.
    #[doc(hidden)]
    pub fn decided_at(&mut self, tick: Tick) -> Result<World, SeekError> {
        self.check(tick)?;
        let mut place = self.place_at(tick)?;
        let mut decided = None;
        while place.cursor.next_watching(|world| decided = Some(world.clone()))?.is_some() {}
        let after = self.settle(place, tick)?.world;
        Ok(decided.unwrap_or_else(|| after.clone()))
    }

    /// Takes in what has been written to the file since it was opened. Cursors stay as they are.
    #[doc(hidden)]
    pub fn refresh(&mut self) -> Result<Refresh, ReadError> {
        let Some(OpenedFile { path, stamp: Some(seen), flags, growing }) = self.file.clone() else {
            return Ok(Refresh::Unchanged);
        };
        let recording = growing.as_ref().unwrap_or(&path);
        if stamp(recording)? == seen {
            return Ok(Refresh::Unchanged);
        }
        let new = Self::open(recording)?;
        let old =
            std::mem::replace(self, if growing.is_some() { new.growing_from(&path, &flags) } else { new });
        let extent = |timeline: &Self| (timeline.first_tick(), timeline.last_tick, timeline.is_closed());
        Ok(if !self.reader.is_same_recording(&old.reader) || self.last_tick < old.last_tick {
            Refresh::Replaced
        } else {
            if old.rules.get().is_some_and(|known| known.still_serve(self)) {
                self.rules = Arc::clone(&old.rules);
            }
            if extent(self) == extent(&old) { Refresh::Unchanged } else { Refresh::Grown }
        })
    }

    fn check(&self, tick: Tick) -> Result<(), SeekError> {
        let (first, last) = (self.first_tick(), self.last_tick);
        if (first..=last).contains(&tick) { Ok(()) } else { Err(SeekError::OutOfRange { tick, first, last }) }
    }

    /// The place of the last seek, if it is the quickest way to `tick`.
    fn place_near(&mut self, tick: Tick) -> Result<Option<Place>, ReadError> {
        let Some(place) = self.place.take() else { return Ok(None) };
        Ok(place.cursor.is_near(tick)?.then_some(place))
    }

    /// The place just before `start`.
    fn place_at(&self, start: Tick) -> Result<Place, ReadError> {
        Ok(Place { cursor: self.reader.cursor(start..=start)?, start })
    }

    /// Moves `place` on to `tick`, and keeps it unless it meets a fault.
    fn settle(&mut self, mut place: Place, tick: Tick) -> Result<StoredStep<'_>, SeekError> {
        let _ = place.cursor.run_to(tick)?;
        self.place.insert(place).cursor.run_to(tick)?.map_err(SeekError::Gap)
    }
}

impl Clone for Timeline {
    fn clone(&self) -> Self {
        let (reader, file, rules) = (self.reader.clone(), self.file.clone(), Arc::clone(&self.rules));
        Self { reader, last_tick: self.last_tick, file, place: None, rules }
    }
}

fn stamp(path: &Path) -> std::io::Result<(u64, Option<SystemTime>)> {
    path.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
