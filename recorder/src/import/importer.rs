//! An import that is under way: lines go in, and ticks are written.

use aggro_core::{Authority, Declared, Name, Setup, Tick, TickRate};
use rustc_hash::FxHashMap;

use super::fold::Fold;
use super::lines::Line;
use super::order::{self, Sorter};
use super::outcome::Rejects;
use super::time::{self, Clock, Pace};
use super::transcript::Transcriber;
use super::{BadLine, ImportError, LENGTH_UNIT_TAG, Options, START_TAG, Summary, TIME_UNIT_TAG, TraceTime};
use crate::format::{self, Header, Output, Writer};

/// How many lines settle the tick rate.
const OPENING_LINES: usize = 1000;

pub(super) struct Importer<'a> {
    options: &'a Options,
    rejects: Rejects,
    sorter: Sorter,
    transcriber: Transcriber,
    /// The first lines, which wait until they show the trace's clock running.
    opening: Vec<Line>,
    opening_bytes: usize,
    /// It waits with them, and then goes to the recording.
    output: Option<Output>,
    recording: Option<Recording>,
}

struct Recording {
    writer: Writer,
    fold: Fold,
    clock: Clock,
    start: Option<TraceTime>,
    /// None if the unit of time is beyond doubt.
    pace: Option<Pace>,
    warnings: Vec<String>,
    last_written: Tick,
    taken: u64,
    /// The lines that came when their tick was written already.
    late: u64,
}

impl<'a> Importer<'a> {
    pub(super) fn new(output: Output, options: &'a Options) -> Self {
        Self {
            options,
            rejects: Rejects::new(options.on_bad_line),
            sorter: Sorter::default(),
            transcriber: Transcriber::default(),
            opening: Vec::new(),
            opening_bytes: 0,
            output: Some(output),
            recording: None,
        }
    }

    pub(super) fn push(&mut self, line: Result<Line, BadLine>) -> Result<(), ImportError> {
        let held = line.and_then(|line| {
            let number = line.number;
            self.sorter.hold(line).map(|()| number)
        });
        match held {
            Ok(number) => self.transcriber.expect(number),
            Err(bad) => self.rejects.add(bad)?,
        }
        self.release(0)
    }

    /// Puts the lines numbered up to `overdue` in the file now. Returns whether it has a tick.
    pub(super) fn catch_up(&mut self, overdue: u64) -> Result<bool, ImportError> {
        self.release(overdue)?;
        self.open()?;
        if self.rejects.are_fatal() {
            return Err(self.rejects.error());
        }
        let Some(recording) = &mut self.recording else { return Ok(false) };
        let tick = recording.fold.tick();
        let is_later = |line: &Line| recording.clock.tick_at(line.time).ok().is_none_or(|next| next > tick);
        if recording.fold.has_events() && self.sorter.first().is_none_or(is_later) {
            recording.write_tick(&mut self.transcriber)?;
            recording.fold.begin_tick(tick.after(1));
        }
        recording.writer.flush()?;
        Ok(recording.taken > 0 && recording.fold.tick() > recording.last_written)
    }

    /// `warnings` are those of the reading.
    pub(super) fn finish(mut self, warnings: Vec<String>) -> Result<Summary, ImportError> {
        self.release(u64::MAX)?;
        self.open()?;
        let is_sound = |recording: &Recording| recording.taken > 0 && !self.rejects.are_fatal();
        let Some(mut recording) = self.recording.filter(is_sound) else { return Err(self.rejects.error()) };
        recording.write_tick(&mut self.transcriber)?;
        recording.writer.finish()?;

        let late = (recording.late > 0).then(|| {
            format!(
                "{} of the lines came when their time was written already, and are shown later",
                recording.late
            )
        });
        let doubts = recording.pace.and_then(|pace| pace.warning()).into_iter().chain(late);
        recording.warnings.extend(warnings.into_iter().chain(doubts).chain(recording.fold.warnings()));
        let (skipped_lines, first_skipped) = self.rejects.into_skipped();
        Ok(Summary {
            lines: recording.taken,
            actors: recording.fold.actors_seen(),
            duration: recording.clock.rate.time_of(recording.last_written),
            tick_rate: recording.clock.rate,
            start: recording.start,
            skipped_lines,
            first_skipped,
            warnings: recording.warnings,
        })
    }

    fn release(&mut self, overdue: u64) -> Result<(), ImportError> {
        while let Some(line) = self.sorter.release(overdue) {
            self.take(line)?;
        }
        Ok(())
    }

    fn take(&mut self, line: Line) -> Result<(), ImportError> {
        let Some(recording) = &mut self.recording else {
            let has_moved = self.opening.first().is_some_and(|first| first.time < line.time);
            self.opening_bytes += line.object.len();
            self.opening.push(line);
            let lines = self.opening.len();
            let is_enough =
                (has_moved && lines >= OPENING_LINES) || order::is_full(lines, self.opening_bytes);
            return if is_enough { self.open() } else { Ok(()) };
        };
        let tick = recording.clock.tick_at(line.time);
        if let Ok(tick) = tick {
            recording.move_to(tick, &mut self.transcriber)?;
        }
        match tick.and_then(|_| recording.fold.take(line.kind, &line.object.fields(&self.options.units()))) {
            Ok(()) => {
                recording.taken += 1;
                recording.pace.iter_mut().for_each(|pace| pace.note(line.time));
                self.transcriber.settle(line.number, Some(line.object.text()));
                Ok(())
            }
            Err(message) => {
                self.transcriber.settle(line.number, None);
                self.rejects.add(BadLine { line: line.number, message })
            }
        }
    }

    /// Starts the recording by the opening lines, if there are any, and takes those.
    fn open(&mut self) -> Result<(), ImportError> {
        let Some(output) = self.output.take_if(|_| !self.opening.is_empty()) else { return Ok(()) };
        self.recording = Some(Recording::new(output, &self.opening, self.options)?);
        std::mem::take(&mut self.opening).into_iter().try_for_each(|line| self.take(line))
    }
}

impl Recording {
    fn new(output: Output, opening: &[Line], options: &Options) -> Result<Self, ImportError> {
        let own_rate = time::own_tick_rate(opening);
        let (setup, given_by_name, warnings) = setup(options, own_rate)?;
        let start = options.start.or_else(|| opening.first()?.time.as_start().filter(|_| own_rate.is_none()));
        let tags = [
            (START_TAG, start.map(|start| start.to_string())),
            (TIME_UNIT_TAG, options.time_unit.map(|unit| unit.to_string())),
            (LENGTH_UNIT_TAG, options.length_unit.map(|unit| unit.to_string())),
        ];
        let mut format = format::Options { tags: options.tags.clone(), ..format::Options::default() };
        format.tags.extend(tags.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?))));
        Ok(Self {
            fold: Fold::new(setup.rules.clone(), given_by_name, own_rate.is_some()),
            clock: Clock { start: start.unwrap_or_default(), rate: setup.rules.tick_rate },
            writer: Writer::new(output, Header::new(setup), &format)?,
            start,
            pace: (options.time_unit.is_none() && own_rate.is_none()).then(Pace::default),
            warnings,
            last_written: Tick(0),
            taken: 0,
            late: 0,
        })
    }

    fn move_to(&mut self, tick: Tick, transcriber: &mut Transcriber) -> Result<(), ImportError> {
        self.late += u64::from(tick < self.fold.tick());
        while tick > self.fold.tick() {
            self.write_tick(transcriber)?;
            self.fold.begin_tick(self.fold.next_aura_end().map_or(tick, |end| end.min(tick)));
        }
        Ok(())
    }

    fn write_tick(&mut self, transcriber: &mut Transcriber) -> Result<(), ImportError> {
        let lines = transcriber.ready();
        let step = self.fold.end_tick();
        if !step.events.is_empty() || !lines.is_empty() {
            self.last_written = step.tick;
            self.writer.write_logged(step, None, lines)?;
            lines.clear();
        }
        Ok(())
    }
}

type RulesByActor = FxHashMap<Name, Declared>;

/// The setup of the recording, the rules that were given for single actors, and any warnings about them.
fn setup(
    options: &Options,
    own_rate: Option<TickRate>,
) -> Result<(Setup, RulesByActor, Vec<String>), ImportError> {
    let mut changed = Setup::default();
    changed.name.clone_from(&options.name);
    changed.rules.tick_rate = own_rate.unwrap_or(TickRate::MAX);
    changed.rules = options.rules.clone().unwrap_or(changed.rules);
    let earlier = changed.rules.declared.clone().unwrap_or_default();
    changed.rules.authority = Authority::default();

    let (given, warnings) = options.overrides.declare(&mut changed)?;
    let mut warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    if !changed.actors.is_empty() {
        warnings.push("the actors among the settings are not used; a trace brings its own".to_owned());
    }
    let mut setup = Setup::default();
    (setup.name, setup.rules) = (changed.name, changed.rules);
    (setup.rules.authority, setup.rules.declared) =
        (Authority::Trace, Some(given.for_all.over(&earlier).into()));
    Ok((setup, given.by_name, warnings))
}
