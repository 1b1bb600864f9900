//! Decodes a recording on a thread of its own, so that a replay's thread only runs the fight.

use std::ops::{ControlFlow, Range};
use std::sync::mpsc;
use std::thread;

use aggro_core::{Command, Event, Tick};
use aggro_recorder::format::Snapshot;

use super::RerunError;
use super::report::Stop;
use super::stream::commands;
use crate::timeline::{Item, Timeline};

/// A batch is handed over at this many events and ticks, and this many batches may wait.
const BATCH_SIZE: usize = 4096;
const BATCHES_WAITING: usize = 8;

/// What a recording says of one tick.
#[derive(Clone, Copy)]
pub(super) struct RecordedTick<'a> {
    pub(super) tick: Tick,
    pub(super) commands: &'a [Command],
    pub(super) events: &'a [Event],
    pub(super) decided: usize,
    pub(super) hash: Option<u64>,
    /// The whole state afterwards, if there is a keyframe here.
    pub(super) keyframe: Option<&'a Snapshot>,
}

#[derive(Default)]
struct Batch {
    steps: Vec<Step>,
    commands: Vec<Command>,
    events: Vec<Event>,
    /// It ends the batch, so that few are in memory at once.
    keyframe: Option<Snapshot>,
}

struct Step {
    tick: Tick,
    commands: Range<usize>,
    events: Range<usize>,
    decided: usize,
    hash: Option<u64>,
}

/// Shows `visit` every tick from the recording's first to `last`, those with no events too.
pub(super) fn for_each_tick<B>(
    timeline: &Timeline,
    last: Tick,
    mut visit: impl FnMut(RecordedTick<'_>) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, Stop> {
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(BATCHES_WAITING);
        let (give_back, spares) = mpsc::channel();
        let timeline_there = timeline.clone();
        let reader = thread::Builder::new().name("aggro-read-ahead".to_owned());
        let reader = reader.spawn_scoped(scope, move || read(&timeline_there, last, &sender, &spares))?;

        let mut next = timeline.first_tick();
        let mut hash = None;
        for batch in batches {
            for step in &batch.steps {
                let idle =
                    RecordedTick { tick: next, commands: &[], events: &[], decided: 0, hash, keyframe: None };
                let stored = RecordedTick {
                    tick: step.tick,
                    commands: &batch.commands[step.commands.clone()],
                    events: &batch.events[step.events.clone()],
                    decided: step.decided,
                    hash: step.hash,
                    keyframe: batch.keyframe.as_ref().filter(|keyframe| keyframe.world.tick() == step.tick),
                };
                let ticks = (next.0..step.tick.0).map(|tick| RecordedTick { tick: Tick(tick), ..idle });
                let flow = ticks.chain((step.tick >= next).then_some(stored)).try_for_each(&mut visit);
                if flow.is_break() {
                    return Ok(flow);
                }
                (next, hash) = (step.tick.after(1), step.hash);
            }
            // Emptied by the thread that filled it, it costs less, and keeps its memory.
            drop(give_back.send(batch));
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(ControlFlow::Continue(()))
    })
}

/// Every keyframe, and the last tick, gets a step. It ends early once nobody listens.
fn read(
    timeline: &Timeline,
    last: Tick,
    sender: &mpsc::SyncSender<Batch>,
    spares: &mpsc::Receiver<Batch>,
) -> Result<(), Stop> {
    let mut cursor = timeline.cursor(..=last)?;
    let mut batch = Batch::default();
    let mut hash = None;
    while let Some(item) = cursor.next()? {
        // Only a new step ends a batch, so that a keyframe always finds the step of its tick.
        let tick = match item {
            Item::Step(step) => step.tick,
            Item::Keyframe(keyframe) => keyframe.tick(),
            Item::Gap(_) => break,
        };
        let is_full = batch.keyframe.is_some() || batch.events.len() + batch.steps.len() >= BATCH_SIZE;
        if is_full && !batch.reaches(tick) {
            if sender.send(batch).is_err() {
                return Ok(());
            }
            batch = spares.try_recv().map(Batch::emptied).unwrap_or_default();
        }
        match item {
            Item::Step(step) => {
                RerunError::check_step(&step)?;
                let decided = step.decided;
                hash = step.hash;
                batch.push(tick, decided, hash, |events| cursor.move_events(events));
            }
            Item::Keyframe(keyframe) => {
                let snapshot = keyframe.load()?;
                if tick < timeline.first_tick() {
                    hash = snapshot.hash;
                }
                batch.reach(tick, hash);
                batch.keyframe = Some(snapshot);
            }
            Item::Gap(_) => {}
        }
    }
    batch.reach(last, hash);
    // Nobody listens only if the replay is over already.
    let _ = sender.send(batch);
    Ok(())
}

impl Batch {
    fn emptied(mut self) -> Self {
        self.steps.clear();
        self.commands.clear();
        Event::clear_all(&mut self.events);
        Self { keyframe: None, ..self }
    }

    fn reaches(&self, tick: Tick) -> bool {
        self.steps.last().is_some_and(|step| step.tick >= tick)
    }

    fn reach(&mut self, tick: Tick, hash: Option<u64>) {
        if !self.reaches(tick) {
            self.push(tick, 0, hash, |_| {});
        }
    }

    fn push(
        &mut self,
        tick: Tick,
        decided: usize,
        hash: Option<u64>,
        add_events: impl FnOnce(&mut Vec<Event>),
    ) {
        let starts = (self.commands.len(), self.events.len());
        add_events(&mut self.events);
        self.commands.extend(commands(&self.events[starts.1..]).cloned());
        let (commands, events) = (starts.0..self.commands.len(), starts.1..self.events.len());
        self.steps.push(Step { tick, commands, events, decided, hash });
    }
}
