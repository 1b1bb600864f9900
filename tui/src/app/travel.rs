//! Jumps in time, and the way back from them.

use std::collections::VecDeque;

use aggro_core::{Event, Name, Seconds, Tick};
use aggro_replayer::describe::{EventView, parse_time};
use aggro_replayer::situation::{TippingEvent, tipping_event};

use super::App;
use super::playback::offset;
use crate::focus::{Panel, Pick};
use crate::keys::{Stride, Way, as_on_the_key};
use crate::scale::stamp;
use crate::scan::find::{Found, Goal, Probe, Sought, find};
use crate::work::{Fault, Job, Waker};

/// How many jumps can be returned from.
const TRAIL: usize = 200;

pub(super) struct Travel {
    pub(super) job: Job<(Goal, Found)>,
    trail: VecDeque<Place>,
}

struct Place {
    time: Seconds,
    watched: Option<Name>,
    focus: Panel,
    pick: Option<Pick>,
}

impl Travel {
    pub(super) fn new(waker: &Waker) -> Self {
        Self { job: Job::new(waker), trail: VecDeque::new() }
    }
}

impl App {
    pub(crate) fn is_searching(&self) -> bool {
        self.travel.job.is_running()
    }

    pub(super) fn stride(&mut self, stride: Stride, way: Way) -> Result<(), Fault> {
        let watched = || self.watched.clone().ok_or("No actor is watched.");
        let (sought, what) = match stride {
            Stride::Event => (Sought::Logged(self.filter()), "event in the log".to_owned()),
            Stride::Switch => (Sought::Switch(watched()?), format!("switch by {}", watched()?)),
            Stride::AnySwitch => (Sought::AnySwitch, "switch".to_owned()),
            Stride::Path => (Sought::Path(watched()?), format!("change of {}'s path", watched()?)),
            Stride::Match => {
                let search = self.search.clone().ok_or("There is no search yet. Press / to start one.")?;
                let what = format!("match of {}", search.text());
                (Sought::Match(search), what)
            }
            Stride::Finding => {
                let findings = &self.shown.findings;
                let stops = findings.iter().map(|finding| (finding.tick, Some(finding.actor.clone())));
                return self.jump_among(
                    stops.collect(),
                    way,
                    if self.shown.is_surveyed() { "finding" } else { "finding so far" },
                );
            }
            Stride::Bookmark => {
                let stops = self.bookmarks.iter(self.rate()).map(|(tick, actor)| (tick, actor.cloned()));
                return self.jump_among(stops.collect(), way, "bookmark");
            }
            Stride::Tick | Stride::Second | Stride::End => {
                match stride {
                    Stride::Tick => self.step(1, way),
                    Stride::Second => self.step(self.rate().per_second(), way),
                    _ => self.jump_to(offset(self.cursor, u32::MAX, way)),
                }
                return Ok(());
            }
        };
        self.seek(Goal::Event(sought), way, &what);
        Ok(())
    }

    /// Starts a search for `goal`, past the cursor. [`arrive`](Self::arrive) ends it.
    fn seek(&mut self, goal: Goal, way: Way, what: &str) {
        let (timeline, extent) = (self.shown.timeline.clone(), self.shown.extent());
        let nothing = nothing_further(way, what);
        let ticks = match way {
            Way::Back => self.cursor.0.checked_sub(1).map(|before| extent.first..=Tick(before)),
            Way::Forward => Some(self.cursor.after(1)..=extent.last),
        };
        self.playback.way = None;
        self.travel.job.start(move |stop| {
            let found = ticks.map(|ticks| find(timeline, &goal, ticks, way, stop)).transpose()?;
            Ok((goal, found.flatten().ok_or(nothing)?))
        });
    }

    pub(super) fn arrive(&mut self) -> Result<(), Fault> {
        let Some((goal, found)) = self.travel.job.take().transpose()? else { return Ok(()) };
        self.jump_to(found.tick);
        let (Goal::Event(sought), Some(event)) = (goal, found.event) else { return Ok(()) };
        if self.focus == Panel::Events || self.pick.is_none() || matches!(self.pick, Some(Pick::Event(..))) {
            self.pick = Some(Pick::Event(found.tick, event.place));
        }
        match sought {
            Sought::AnySwitch => self.watch_here(event.owner),
            Sought::Match(_) => {
                self.notice = Some(format!("Match: {}", event.text));
                self.watch_here(event.owner);
            }
            _ => {}
        }
        Ok(())
    }

    fn watch_here(&mut self, actor: Option<Name>) {
        if actor.is_some() && actor != self.watched {
            self.watched = actor;
            self.frame_engagement();
        }
    }

    /// Stops that share a tick are visited in the order of their actors' names.
    fn jump_among(
        &mut self,
        mut stops: Vec<(Tick, Option<Name>)>,
        way: Way,
        what: &str,
    ) -> Result<(), Fault> {
        stops.retain(|&(tick, _)| self.shown.extent().contains(tick));
        stops.sort();
        let here = (self.cursor, self.watched.clone());
        let is_here = stops.contains(&here);
        let mut others = stops.into_iter().filter(|stop| is_here || stop.0 != here.0);
        let stop = match way {
            Way::Back => others.rfind(|stop| *stop < here),
            Way::Forward => others.find(|stop| *stop > here),
        };
        let (tick, actor) = stop.ok_or_else(|| nothing_further(way, what))?;
        self.jump_to(tick);
        self.watch_here(actor);
        Ok(())
    }

    pub(super) fn jump_to(&mut self, tick: Tick) {
        let time = self.rate().time_of(self.cursor);
        let trail = &mut self.travel.trail;
        trail.drain(..trail.len().saturating_sub(TRAIL - 1));
        trail.push_back(Place {
            time,
            watched: self.watched.clone(),
            focus: self.focus,
            pick: self.pick.clone(),
        });
        self.playback.way = None;
        self.move_to(tick);
    }

    pub(super) fn go_back(&mut self) -> Result<(), Fault> {
        let place = self.travel.trail.pop_back().ok_or("There is no jump to return from.")?;
        self.playback.way = None;
        self.move_to(self.rate().tick_at(place.time));
        (self.watched, self.focus, self.pick) = (place.watched, place.focus, place.pick);
        self.enlarged |= self.focus == Panel::Overview;
        Ok(())
    }

    /// A time as `--at` takes it, or a tick after `#` or `t`.
    pub(super) fn go_to(&mut self, text: &str) -> Result<(), Fault> {
        let text: String = text.chars().map(as_on_the_key).collect();
        let tick = match text.trim().strip_prefix(['#', 't']) {
            Some(tick) => tick.trim_start_matches("ick").trim().parse().ok().map(Tick),
            None => parse_time(&text).ok().map(|time| self.rate().tick_at(time)),
        };
        let tick = tick.ok_or("Expected a time such as 12.4 or 1:02.5, or a tick such as #248.")?;
        self.jump_to(tick);
        if self.cursor != tick {
            let [first, last] =
                [self.shown.extent().first, self.shown.extent().last].map(|tick| stamp(self.rate(), tick));
            self.notice = Some(format!("The recording runs from {first} to {last}."));
        }
        Ok(())
    }

    pub(super) fn go_to_difference(&mut self) -> Result<(), Fault> {
        let report = if self.other.is_some() { &self.comparison } else { &self.shown.replay };
        let nothing = match (&report.result, self.shown.timeline.obstacle()) {
            (Some(report), _) => format!("No difference is known. Verdict {}", report.summary()),
            (None, Some(obstacle)) if self.other.is_none() => format!("It cannot be replayed: {obstacle}."),
            (None, _) => "There is no verdict yet.".to_owned(),
        };
        let (tick, _) = self.difference().ok_or(nothing)?;
        self.jump_to(tick);
        Ok(())
    }

    /// From the selected row to its last change, or else from the watched actor's switch to what tipped it.
    pub(super) fn go_to_cause(&mut self) -> Result<(), Fault> {
        let pick = self.selection();
        let scene = self.scene.as_ref().map_err(ToString::to_string)?;
        let mut actor = scene.actor().ok_or("No actor is watched at this time.")?;
        let name = actor.name().clone();
        match pick {
            Some(Pick::Node(node)) => {
                self.seek(Goal::Change(name, Probe::Node(node)), Way::Back, "change of that node");
            }
            Some(Pick::Key(key)) => {
                self.seek(Goal::Change(name, Probe::Key(key)), Way::Back, "change of that key");
            }
            Some(Pick::Source(source)) => {
                let entry = scene.world.id_of(&source).and_then(|id| scene.world.table(actor).entry(id));
                let tick = entry.ok_or("An estimate has no events to go to.")?.last_change().tick;
                self.jump_to(tick);
            }
            _ => {
                if let Some(Pick::Event(tick, place)) = pick
                    && tick == self.cursor
                    && let Some(Event::Switch(switch)) =
                        EventView::all(&scene.events, &scene.world).nth(place).map(|view| view.event())
                {
                    actor = scene.world.actor(switch.owner);
                }
                let last =
                    actor.last_switch().ok_or_else(|| format!("{name} has not chosen a target yet."))?;
                let TippingEvent { tick, place, text } = match tipping_event(&mut self.shown.timeline, last)?
                {
                    Some(event) => event,
                    None => {
                        self.jump_to(last.tick);
                        return Err("No single event tipped this switch.".into());
                    }
                };
                self.jump_to(tick);
                self.pick = Some(Pick::Event(tick, place));
                self.notice = Some(format!("Cause: {text}"));
            }
        }
        Ok(())
    }
}

fn nothing_further(way: Way, what: &str) -> String {
    format!("There is no {} {what}.", if way == Way::Back { "earlier" } else { "later" })
}
