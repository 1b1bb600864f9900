//! A fight that a game drives. The game moves actors and applies damage. aggro picks targets and
//! runs behaviour trees.
//!
//! Each frame the game reports **facts**, [advances](Game::advance) by the frame's time, and reads
//! back each enemy's target, its standing [`Intent`], and the [`Cue`]s of the ticks that ran.
//!
//! - Facts join the next tick, in the order given. One that repeats what is known is dropped, so
//!   positions, hit points and keys can be reported on every frame.
//! - Whoever was reported dead or gone is nobody's target from that moment, before any tick.
//! - A call that is refused changes nothing. A steady frame allocates nothing.
//! - Every fact that reaches the fight is recorded, so the recording replays without the game.

mod actors;
mod answers;
mod auras;
mod builder;
mod clock;
mod cue;
mod dump;
mod error;
mod facts;
mod inbox;
mod input;
mod intent;
mod roster;
mod save;
mod tuning;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Duration;

use aggro_core::{Action, ActorSpec, Name, Tick, World};
use serde::{Deserialize, Serialize};

pub use self::actors::Spawn;
pub use self::answers::Standing;
use self::auras::Defined;
pub use self::builder::Builder;
use self::clock::Clock;
pub use self::cue::{Cue, CueKind};
pub use self::error::GameError;
use self::inbox::Inbox;
use self::input::Interner;
pub use self::input::{Hit, KeyValue};
pub use self::intent::Intent;
use self::roster::{Generation, Roster};
use crate::format::Dump;
use crate::session::Session;
use crate::source::Problem;

/// The AI of a game's enemies, and its recording.
///
/// Actors go by the game's own ids. A position is two coordinates on the ground and then the
/// height, in metres; a time is in seconds.
///
/// ```
/// use aggro_recorder::game::{Game, Intent};
///
/// let config = r#"actors = [
///     { name = "Guard", team = "keep", tree = "guard" },
///     { name = "Player", team = "party" },
/// ]"#;
/// // Add `.record("fight.aggro")` to record.
/// let mut game = Game::builder().config_text(config).start()?;
/// let (guard, player) = (1, 2);
/// game.spawn(guard, "Guard", [0.0, 0.0, 0.0])?;
/// game.spawn(player, "Player", [8.0, 0.0, 0.0])?;
///
/// game.damage(player, guard, 40)?;
/// game.advance(0.25)?;
/// assert_eq!(game.intent(guard), Intent::Chase { target: player });
///
/// game.kill(player)?;
/// assert_eq!(game.target(guard), None);
/// game.finish()?;
/// # Ok::<(), aggro_recorder::game::GameError>(())
/// ```
#[derive(Debug)]
pub struct Game {
    session: Session,
    path: Option<PathBuf>,
    dumps: Vec<(PathBuf, Dump)>,
    warnings: Vec<Problem>,
    max_catch_up: Duration,
    interner: Interner,
    state: State,
}

/// What a save holds beside the fight.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    kinds: Kinds,
    defined: Defined,
    clock: Clock,
    roster: Roster,
    inbox: Inbox,
    cues: VecDeque<Cue>,
    /// When the cues were gathered.
    cue_generation: Generation,
}

/// The `actors` of the config, by name.
type Kinds = BTreeMap<String, ActorSpec>;

impl Game {
    /// Gathers the config, the trees and where to record.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Lets a frame's time pass, and runs the ticks that fall in it. The first call runs tick 0.
    ///
    /// What is left over is carried to the next frame. A frame counts for no more than
    /// [`Builder::max_catch_up`]. Cues that were not read are dropped.
    ///
    /// # Errors
    /// For a time that is negative or not finite. Also once, when recording fails: the frame has
    /// run all the same, and the fight goes on unrecorded.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<(), GameError> {
        let frame = input::frame_time(seconds.into())?;
        self.state.cues.clear();
        self.state.cue_generation = self.state.roster.generation();
        let mut outcome = Ok(());
        let rate = self.world().rules().tick_rate;
        for _ in 0..self.state.clock.ticks_due(frame, rate, self.max_catch_up) {
            outcome = outcome.and(self.tick());
        }
        outcome
    }

    fn tick(&mut self) -> Result<(), GameError> {
        let commands = self.state.inbox.take_commands(&mut self.state.roster, self.session.fight().world());
        let is_tuned = commands.iter().any(|command| matches!(command.action, Action::Tune(_)));
        let trees = if is_tuned { self.session.fight().world().trees().to_vec() } else { Vec::new() };
        let recorded = self.session.step(commands).map(drop);
        cue::gather(self.session.fight(), trees, &mut self.state.roster, &mut self.state.cues);
        if !self.state.inbox.is_holding() {
            self.state.roster.clear_pending();
        }
        recorded.map_err(GameError::recording(self.path.as_deref()))
    }

    /// Returns the actor that `owner` attacks. It is `None` for an id that is not spawned.
    pub fn target(&self, owner: u64) -> Option<u64> {
        let target = self.state.roster.current(owner, self.world())?.target()?;
        self.state.roster.id_if_active(self.world().actor(target))
    }

    /// The threat of `source` on the table of `owner` as of the last tick; 0 if it is not there.
    pub fn threat(&self, owner: u64, source: u64) -> f64 {
        let (world, roster) = (self.world(), &self.state.roster);
        let entry = || world.table(roster.current(owner, world)?).entry(roster.current(source, world)?.id());
        entry().map_or(0.0, |entry| entry.threat().to_f64())
    }

    /// What an actor is called in the [`world`](Self::world) and in the recording.
    pub fn name(&self, id: u64) -> Option<&Name> {
        self.state.roster.get(id).ok().map(|member| &member.name)
    }

    /// All that can be seen of the fight, after its last tick.
    pub fn world(&self) -> &World {
        self.session.fight().world()
    }

    /// What is probably a mistake in the config or the trees, but does not stop them from running.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The absolute path of the file that it records to, if it does.
    pub fn recording_path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns once every tick so far is in the recording. Call it when the app is paused.
    pub fn flush(&mut self) -> Result<(), GameError> {
        self.session.flush().map_err(GameError::recording(self.path.as_deref()))
    }

    /// Closes the recording, after one more tick if facts are waiting for it, and waits for any dump.
    ///
    /// A game that is only dropped leaves a recording that opens, but reads as cut short.
    pub fn finish(mut self) -> Result<(), GameError> {
        if self.state.inbox.has_facts(&self.state.roster) || self.session.fight().next_tick() == Tick(0) {
            self.tick()?;
        }
        let dumped = self.wait_for_dump();
        self.session.finish().map_err(GameError::recording(self.path.as_deref())).and(dumped)
    }
}
