//! A fight as it runs: a [`World`], and what is private to the rules.
//!
//! A tick has five steps, each in its own file:
//!
//! 1. `clock`: time passes.
//! 2. `commands`: the tick's commands apply, in the order given.
//! 3. `targeting`: every owner chooses its target.
//! 4. `thinking`: every tree that is due ticks. Leaves only state intents.
//! 5. `acting`: the intents are carried out, in actor order.
//!
//! No step visits the `corpses` that are at rest. None of them changes the world but through [`Fight::emit`].

mod acting;
mod assists;
mod auras;
mod bodies;
mod casting;
mod checkpoint;
mod clock;
mod commands;
mod corpses;
mod dice;
mod gains;
mod mind;
mod overload;
mod private;
mod profile;
mod settled;
mod skills;
mod switching;
mod targeting;
mod thinking;
mod threat;
mod tuning;

use std::sync::Arc;

pub use checkpoint::Checkpoint;
pub use dice::OwnDice;
pub(crate) use mind::{Memory, Mind, Roller};
pub use private::RestoreError;
pub use profile::SetupError;
pub(crate) use skills::{SkillBook, SkillId};

use self::corpses::Corpses;
use self::private::Private;
use self::profile::Profile;
use crate::tree::run::Intent;
use crate::tree::{NodeResults, TreeId};
use crate::{ActorId, Authority, Candidate, Command, Event, Extensions, Flow, Setup, Tick, World};

/// What happened on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The tick.
    pub tick: Tick,
    /// Its events, in order.
    pub events: Vec<Event>,
    /// How many of them came before the intents were carried out. The world after that many is the
    /// one that the trees saw.
    pub decided: usize,
    /// Whether some of its commands or effects were rejected for the sake of [`MAX_EVENTS`](Self::MAX_EVENTS).
    /// Such a tick cannot be recorded.
    pub is_cut_short: bool,
}

impl Step {
    /// A step that no fight has made.
    #[doc(hidden)]
    pub fn new(tick: Tick, events: Vec<Event>, decided: usize) -> Self {
        Self { tick, events, decided, is_cut_short: false }
    }
}

/// A fight: a pure function of its [`Setup`] and the commands of each tick.
#[derive(Debug)]
pub struct Fight {
    setup: Arc<Setup>,
    extensions: Extensions,
    skills: SkillBook,
    world: World,
    private: Private,
    /// One for each actor.
    profiles: Vec<Profile>,
    step: Step,
    next_tick: Tick,
    /// Whether step 5 is under way. What it causes is seen by the next tick.
    acting: bool,
    /// Whether any actor has had a master. If not, no gain of threat needs to look for one.
    has_pets: bool,
    /// Whether aggro makes the decisions. If not, steps 3 to 5 are left out.
    decides: bool,
    corpses: Corpses,
    scratch: Scratch,
}

/// Buffers that are kept from tick to tick, so that a steady tick allocates nothing.
#[derive(Debug, Default)]
struct Scratch {
    candidates: Vec<Candidate>,
    intents: Vec<Intent>,
    /// What happens as soon as one tree has ticked.
    tree_events: Vec<Event>,
    /// For a tree of more than 64 nodes.
    spare_results: NodeResults,
    spare_lists: Vec<Vec<ActorId>>,
    /// How deep in effects that cast skills this moment is, and how many such casts the tick has had.
    cast_depth: u32,
    chained_casts: u32,
    /// How many effects the tick has had.
    effects_run: u32,
}

impl Fight {
    /// A fight before its first tick.
    pub fn new(setup: Setup) -> Result<Self, SetupError> {
        Self::with_extensions(setup, Extensions::default())
    }

    /// The same, with selectors and leaves of your own.
    pub fn with_extensions(setup: Setup, extensions: Extensions) -> Result<Self, SetupError> {
        if let Some(start) = &setup.start {
            return Self::start_from(start, &setup, extensions);
        }
        let fight = Self {
            skills: SkillBook::new(&setup)?,
            world: World::new(setup.rules.clone()),
            private: Private::new(setup.seed),
            setup: Arc::new(setup),
            extensions,
            profiles: Vec::new(),
            step: Step::default(),
            next_tick: Tick(0),
            acting: false,
            has_pets: false,
            decides: true,
            corpses: Corpses::default(),
            scratch: Scratch::default(),
        };
        fight.check_setup()?;
        Ok(fight)
    }

    /// The same fight for an AI of the user's own: no target is chosen, and no tree runs.
    ///
    /// Its only [`Event::Command`]s are those for that AI to carry out: each `threat`, `scale_threat` and
    /// `wipe` that is not rejected, from a command or from a skill, with one target at a time.
    #[doc(hidden)]
    #[must_use]
    pub fn without_decisions(self) -> Self {
        Self { decides: false, ..self }
    }

    /// Runs the next tick, which at first is tick 0.
    pub fn step(&mut self, commands: &[Command]) -> &Step {
        (self.step.tick, self.step.is_cut_short) = (self.next_tick, false);
        Event::clear_all(&mut self.step.events);
        (self.scratch.chained_casts, self.scratch.effects_run) = (0, 0);
        if self.next_tick == Tick(0) {
            self.begin();
        } else {
            self.pass_time();
        }
        self.next_tick = self.next_tick.after(1);

        self.foresee_overload(commands);
        commands.iter().for_each(|command| self.apply_command(command));
        if self.setup.end_on_defeat && self.world.flow() == Flow::Battle && self.world.is_a_side_dead() {
            self.change_flow(Flow::Result);
        }
        self.wake_corpses(0);
        let seen = self.step.events.len();
        if self.decides {
            self.choose_targets();
            if self.world.flow() == Flow::Battle {
                self.tick_trees();
            }
        }
        self.step.decided = self.step.events.len();
        self.carry_out_intents();
        self.wake_corpses(seen);
        self.put_corpses_to_rest();
        &self.step
    }

    /// All that can be seen of the fight, after its last tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What happened on the last tick.
    pub fn last_step(&self) -> &Step {
        &self.step
    }

    /// The tick that [`step`](Self::step) runs next.
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    /// Whether it has ended by itself, as [`Setup::end_on_defeat`] asks. There is no need to run it further.
    pub fn has_ended(&self) -> bool {
        self.setup.end_on_defeat && self.world.flow().is_over() && self.world.is_a_side_dead()
    }

    /// What it started from, with any tuning since.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The user's own selectors and leaves that it runs with.
    pub fn extensions(&self) -> &Extensions {
        &self.extensions
    }

    fn begin(&mut self) {
        self.private.begun = true;
        let setup = Arc::clone(&self.setup);
        for (id, tree) in (0..=u16::MAX).map(TreeId).zip(&setup.trees) {
            self.emit(Event::TreeDefined { id, tree: Arc::clone(tree) });
        }
        for spec in &setup.actors {
            let spawned = self.spawn(&Arc::new(spec.clone()));
            assert!(spawned.is_ok(), "the setup's actors were checked");
        }
    }

    /// Makes an event happen, and adds it to the tick's.
    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.world.reduce_and_push(event, &mut self.step.events);
    }

    fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        ActorId::all(self.world.actors().len())
    }

    /// Lists some actors, then visits each. A visit may change what the list was made from.
    fn for_each(
        &mut self,
        list: impl FnOnce(&World, &mut Vec<ActorId>),
        mut visit: impl FnMut(&mut Self, ActorId),
    ) {
        let mut ids = self.scratch.spare_lists.pop().unwrap_or_default();
        list(&self.world, &mut ids);
        ids.drain(..).for_each(|id| visit(self, id));
        self.scratch.spare_lists.push(ids);
    }

    /// Whether aggro, not a game, moves, wounds and kills.
    fn owns_bodies(&self) -> bool {
        self.world.rules().authority == Authority::Aggro
    }

    fn mind(&mut self, id: ActorId) -> &mut Mind {
        &mut self.private.minds[id]
    }

    fn own_dice(&mut self, id: ActorId, roller: Roller) -> OwnDice<'_> {
        self.wake_corpse(id);
        self.private.minds[id].dice(self.setup.seed, self.world.actor(id), roller)
    }

    /// Makes an actor's tree due at once.
    #[inline]
    fn wake(&mut self, id: ActorId) {
        self.mind(id).woken = self.profiles[id.index()].tree.is_some();
    }
}
