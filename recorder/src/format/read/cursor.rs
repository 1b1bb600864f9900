use std::ops::Range;

use aggro_core::{Event, Tick, World};

use super::frames::{Frame, Frames, Source};
use super::{Chain, Gap, Integrity, Link, Reader};
use crate::format::error::Fault;
use crate::format::frame::Opener;
use crate::format::pack::Unpacker;
use crate::format::rows::Decoder;
use crate::format::{ReadError, Snapshot, keyframe};

/// The next thing in a recording.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A tick on which something happened. Any other had no events, and the hash of the tick before.
    Step(StoredStep<'a>),
    /// The whole state after a tick. It follows that tick's step, or the gap that it ends.
    Keyframe(Keyframe<'a>),
    /// Ticks that are lost. It may reach outside the cursor's range.
    Gap(Gap),
}

/// One tick of a recording.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StoredStep<'a> {
    /// The tick.
    pub tick: Tick,
    /// What happened, with the derived fields filled in.
    pub events: &'a [Event],
    /// How many of the events came before intents were carried out.
    pub decided: usize,
    /// The hash of the fight's private state afterwards. A trace has none.
    pub hash: Option<u64>,
    /// The world afterwards.
    pub world: &'a World,
    /// A command that only a newer build knows, and that `events` therefore lacks.
    pub unknown_command: Option<&'a str>,
    /// The lines of a trace that are stored with it, each with its line end.
    pub(crate) logged: &'a [u8],
}

/// A keyframe, which is decoded only on request.
#[derive(Clone, Copy, Debug)]
pub struct Keyframe<'a> {
    source: &'a Source,
    frame: Frame,
    /// What the cursor's world is there.
    folded: Option<&'a World>,
}

impl Keyframe<'_> {
    /// The tick after which it was taken.
    pub fn tick(&self) -> Tick {
        Tick(self.frame.head.end.0 - 1)
    }

    /// Decodes it.
    #[doc(hidden)]
    pub fn load(&self) -> Result<Snapshot, ReadError> {
        let raw = Frames::new(self.source.clone()).raw(&self.frame)?;
        keyframe::decode(&raw, self.frame.head.end, self.folded)
            .map_err(|fault| fault.in_frame_at(self.frame.offset))
    }
}

/// An [`Item`], without what it borrows.
#[derive(Clone, Copy, Debug)]
enum Reached {
    Step(Tick),
    Keyframe(Frame),
    Gap(Gap),
}

/// The steps frame that is being read.
#[derive(Debug, Default)]
struct Body {
    raw: Vec<u8>,
    /// How much of `raw` has been read.
    read: usize,
    /// The ticks that its unread steps can have.
    ticks: Range<Tick>,
    offset: u64,
}

/// Walks forward through a range of ticks, folding their events into a [`World`].
///
/// It holds one frame and one world, and shares nothing that changes with other cursors.
#[derive(Debug)]
pub struct Cursor {
    reader: Reader,
    chain: Chain,
    opener: Opener,
    body: Body,
    decoder: Decoder,
    world: World,
    /// The tick after the range's last.
    end: Tick,
    /// Whether to read on to the end of the file, after the last tick.
    to_the_end: bool,
    /// Whether nobody sees the world before the range ends.
    is_seeking: bool,
    /// The tick whose events the decoder holds.
    step_tick: Option<Tick>,
    /// What was reached on the way to the range, and bears on it.
    held: Option<Reached>,
}

impl Cursor {
    /// A cursor over `ticks`, on a chain that starts no later than they do.
    pub(super) fn new(reader: &Reader, chain: Chain, ticks: Range<Tick>) -> Result<Self, ReadError> {
        let mut cursor = Self {
            reader: reader.clone(),
            chain,
            opener: Opener::default(),
            body: Body::default(),
            decoder: Decoder::default(),
            world: World::new(reader.header().setup.rules.clone()),
            end: ticks.start,
            to_the_end: false,
            is_seeking: true,
            step_tick: None,
            held: None,
        };
        let mut last = None;
        if !cursor.chain.unbroken
            && let Some(link) = cursor.chain.next()?
        {
            last = cursor.enter(link)?;
        }
        while let Some(reached) = cursor.advance(|_| {})? {
            last = Some(reached);
        }
        cursor.held = last.filter(|reached| match reached {
            Reached::Step(_) => false,
            Reached::Keyframe(frame) => frame.head.end == ticks.start,
            Reached::Gap(gap) => gap.last >= ticks.start,
        });
        (cursor.end, cursor.to_the_end, cursor.is_seeking) = (ticks.end, ticks.end == reader.end(), false);
        Ok(cursor)
    }

    /// The next item of the range. After an error there are no more.
    #[expect(clippy::should_implement_trait, reason = "an `Iterator` cannot lend its items")]
    pub fn next(&mut self) -> Result<Option<Item<'_>>, ReadError> {
        self.next_watching(|_| {})
    }

    /// [`next`](Self::next). If that is a step, `watch` first sees the world as the trees saw it.
    #[doc(hidden)]
    pub fn next_watching(&mut self, watch: impl FnOnce(&World)) -> Result<Option<Item<'_>>, ReadError> {
        let reached = match self.held.take() {
            Some(reached) => Some(reached),
            None => self.advance(watch).inspect_err(|_| {
                (self.body, self.end, self.to_the_end) = (Body::default(), Tick(0), false);
            })?,
        };
        Ok(reached.map(|reached| match reached {
            Reached::Step(tick) => Item::Step(self.stored_step(tick)),
            Reached::Keyframe(frame) => Item::Keyframe(Keyframe {
                source: self.chain.frames.source(),
                frame,
                folded: Some(&self.world),
            }),
            Reached::Gap(gap) => Item::Gap(gap),
        }))
    }

    /// Moves the events of the last step to the end of `events`, which costs less than a copy.
    #[doc(hidden)]
    pub fn move_events(&mut self, events: &mut Vec<Event>) {
        events.append(&mut self.decoder.events);
        self.step_tick = None;
    }

    /// The world as of the last item. Before the first it is the world before the range, and after
    /// the last that of the range's last tick. In a gap it is out of date.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How many of the recording's bytes are behind it.
    pub fn position(&self) -> u64 {
        self.chain.offset
    }

    /// The integrity of what it has passed: of the whole recording, once it has passed every tick.
    pub fn integrity(&self) -> &Integrity {
        &self.chain.integrity
    }

    /// Moves on to `tick`, which no item so far is later than, and makes that the range's last.
    ///
    /// Returns its step, which may have no events, or the gap that it is in.
    #[doc(hidden)]
    pub fn run_to(&mut self, tick: Tick) -> Result<Result<StoredStep<'_>, Gap>, ReadError> {
        (self.end, self.to_the_end, self.is_seeking) = (tick.after(1), false, true);
        while self.next()?.is_some() {}
        self.is_seeking = false;
        Ok(self.gap_at(tick).map_or_else(|| Ok(self.stored_step(tick)), Err))
    }

    /// Whether going on to `tick` takes less than starting again from a keyframe would.
    #[doc(hidden)]
    pub fn is_near(&self, tick: Tick) -> Result<bool, ReadError> {
        if tick.after(1) < self.end || tick <= self.chain.next_tick {
            return Ok(tick.after(1) >= self.end);
        }
        // A keyframe takes about as long to decode as steps of its size do.
        let is_close = |keyframe: Frame| keyframe.offset <= self.chain.offset + keyframe.head.frame_len();
        Ok(self.reader.keyframe_before(tick)?.is_none_or(is_close))
    }

    fn gap_at(&self, tick: Tick) -> Option<Gap> {
        self.chain.integrity.gaps.last().copied().filter(|gap| gap.contains(tick))
    }

    fn stored_step(&self, tick: Tick) -> StoredStep<'_> {
        let Self { decoder, world, .. } = self;
        let idle = StoredStep {
            tick,
            events: &[],
            decided: 0,
            hash: decoder.hash,
            world,
            unknown_command: None,
            logged: &[],
        };
        if self.step_tick != Some(tick) {
            return idle;
        }
        let name = |tag| self.reader.header().row_name(tag).unwrap_or("unnamed");
        let unknown_command = decoder.unknown_command.map(name);
        StoredStep {
            events: &decoder.events,
            decided: decoder.decided,
            unknown_command,
            logged: &decoder.logged,
            ..idle
        }
    }

    fn advance(&mut self, watch: impl FnOnce(&World)) -> Result<Option<Reached>, ReadError> {
        loop {
            if self.body.read < self.body.raw.len() {
                let offset = self.body.offset;
                match self.step(watch).map_err(|fault| fault.in_frame_at(offset))? {
                    Some(tick) => return Ok(Some(Reached::Step(tick))),
                    None => break,
                }
            }
            if self.chain.next_tick > self.end || (self.chain.next_tick == self.end && !self.to_the_end) {
                break;
            }
            let Some(link) = self.chain.next()? else { break };
            if let Some(reached) = self.enter(link)? {
                return Ok(Some(reached));
            }
        }
        if self.to_the_end {
            self.chain.drain()?;
        }
        let last = Tick(self.end.0.saturating_sub(1));
        self.world.advance_to(if self.gap_at(last).is_none() { last } else { self.world.tick() });
        Ok(None)
    }

    /// Reads the frame's next step, unless that is past the range.
    fn step(&mut self, watch: impl FnOnce(&World)) -> Result<Option<Tick>, Fault> {
        let mut values = Unpacker(&self.body.raw[self.body.read..]);
        let tick = Decoder::tick_of(values, self.body.ticks.start)?;
        if tick >= self.body.ticks.end {
            return Err(Fault::new("a step is outside the frame's ticks"));
        }
        if tick >= self.end {
            return Ok(None);
        }
        if self.is_seeking {
            self.world.skip_to(tick);
        } else {
            self.world.advance_to(tick);
        }
        self.decoder.step(&mut values, &mut self.world, watch)?;
        self.body.read = self.body.raw.len() - values.0.len();
        self.body.ticks.start = tick.after(1);
        self.step_tick = Some(tick);
        Ok(Some(tick))
    }

    fn enter(&mut self, link: Link) -> Result<Option<Reached>, ReadError> {
        let frame = match link {
            Link::Steps(frame) => {
                let body = &mut self.body;
                self.chain.frames.open(&frame, &mut self.opener, &mut body.raw)?;
                (body.read, body.ticks, body.offset) = (0, frame.head.start..frame.head.end, frame.offset);
                return Ok(None);
            }
            Link::Gap(gap) => return Ok(Some(Reached::Gap(gap))),
            Link::Keyframe(frame) => {
                self.world.advance_to(Tick(frame.head.end.0 - 1));
                frame
            }
            Link::Resume(frame) => {
                let snapshot = Keyframe { source: self.chain.frames.source(), frame, folded: None }.load()?;
                (self.world, self.decoder.hash) = (snapshot.world, snapshot.hash);
                frame
            }
        };
        self.decoder.reset();
        Ok(Some(Reached::Keyframe(frame)))
    }
}
