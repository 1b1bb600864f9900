//! What really happened in a fight, to hold its recording against.

use aggro_core::{Command, Fight, Step, Tick, World};
use aggro_recorder::format::{Integrity, Item, Memory, Options, Output, ReadError, Reader};
use aggro_recorder::session::Session;

use crate::fights;

/// One tick of the live fight.
pub(crate) struct Live {
    pub(crate) step: Step,
    pub(crate) world: World,
    pub(crate) hash: u64,
    pub(crate) private_state: Vec<u8>,
}

impl Live {
    pub(crate) fn of(fight: &Fight) -> Self {
        let (step, world) = (fight.last_step().clone(), fight.world().clone());
        Self { step, world, hash: fight.state_hash(), private_state: fight.private_state() }
    }
}

/// Every tick of the live fight, from tick 0.
pub(crate) struct Truth(pub(crate) Vec<Live>);

impl Truth {
    pub(crate) fn record_to(
        fight: Fight,
        output: Output,
        options: &Options,
        ticks: u32,
        script: impl Fn(Tick) -> Vec<Command>,
    ) -> Self {
        let mut session = Session::new(fight, output, options).unwrap();
        let run = |tick| {
            session.step(&script(Tick(tick))).unwrap();
            Live::of(session.fight())
        };
        let truth = Self((0..ticks).map(run).collect());
        session.finish().unwrap();
        truth
    }

    pub(crate) fn record(ticks: u32, script: impl Fn(Tick) -> Vec<Command>) -> (Self, Vec<u8>) {
        let memory = Memory::default();
        (
            Self::record_to(fights::fight(), memory.output(), &Options::default(), ticks, script),
            memory.bytes(),
        )
    }

    pub(crate) fn at(&self, tick: Tick) -> &Live {
        &self.0[tick.0 as usize]
    }

    /// Reads all of a recording. Whatever it shows must be true, and whatever it leaves out must be
    /// a reported gap or a tick on which nothing happened.
    pub(crate) fn check(&self, reader: &Reader) -> Result<Integrity, ReadError> {
        let mut cursor = reader.cursor(..)?;
        let mut next = reader.first_tick();
        let mut pass = |first: Tick, after: Tick| {
            for idle in (next.0..first.0).map(Tick) {
                assert_eq!(self.at(idle).step.events, [], "tick {idle} is missing");
                assert_eq!(self.at(idle).hash, self.at(Tick(idle.0 - 1)).hash, "tick {idle} is missing");
            }
            assert!(first >= next, "tick {first} comes twice");
            next = after;
        };
        while let Some(item) = cursor.next()? {
            match item {
                Item::Step(step) => {
                    let live = self.at(step.tick);
                    assert_eq!((step.events, step.decided), (&*live.step.events, live.step.decided));
                    assert_eq!((step.world, step.hash), (&live.world, Some(live.hash)));
                    pass(step.tick, step.tick.after(1));
                }
                Item::Keyframe(keyframe) => {
                    let (snapshot, live) = (keyframe.load()?, self.at(keyframe.tick()));
                    assert_eq!((&snapshot.world, snapshot.hash), (&live.world, Some(live.hash)));
                    assert!(snapshot.private_state.is_none_or(|state| state == live.private_state));
                }
                Item::Gap(gap) => pass(gap.first, gap.last.after(1)),
            }
        }
        if let Some(last) = reader.last_tick() {
            pass(last.after(1), last.after(1));
        }
        assert_eq!(*cursor.integrity(), reader.verify()?);
        Ok(cursor.integrity().clone())
    }
}
