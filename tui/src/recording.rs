//! A recording, with what has been learned of the whole of it so far.

use std::path::Path;

use aggro_core::{Extensions, Tick};
use aggro_replayer::compare::{Report, replay_watched};
use aggro_replayer::diagnose::Finding;
use aggro_replayer::estimate::estimated;
use aggro_replayer::survey::Survey;
use aggro_replayer::timeline::{Gap, Obstacle, Refresh, Timeline};

use crate::scale::Extent;
use crate::scan::overview::Overview;
use crate::scan::rates::Earlier;
use crate::scan::survey::{self, Part, Readers};
use crate::work::{Fault, Job, Stop, Waker};

pub(crate) struct Recording {
    pub(crate) title: String,
    pub(crate) timeline: Timeline,
    pub(crate) earlier: Earlier,
    pub(crate) overview: Overview,
    pub(crate) survey: Survey,
    /// In order of time.
    pub(crate) findings: Vec<Finding>,
    pub(crate) gaps: Vec<Gap>,
    /// The last tick that the survey, the findings and the gaps cover.
    pub(crate) surveyed_to: Option<Tick>,
    readers: Option<Readers>,
    surveying: Job<(Part, Overview)>,
    /// After a read error nothing more is scanned.
    unreadable: bool,
    pub(crate) replay: Study<Report>,
    pub(crate) estimate: Study<Estimated>,
    pub(crate) estimate_chosen: Option<bool>,
    waker: Waker,
}

/// Our rules' run of a trace that logs no threat.
pub(crate) struct Estimated {
    pub(crate) timeline: Timeline,
    pub(crate) earlier: Timeline,
}

/// A result that takes a reading of a whole recording.
///
/// While the file grows it is worked out again each time that is an eighth longer, so that the
/// total cost stays linear, and once more when the file is closed.
pub(crate) struct Study<T> {
    pub(crate) result: Option<T>,
    job: Job<T>,
    /// The last tick, and whether the file was closed, when it was last started.
    basis: Option<(Tick, bool)>,
}

impl<T: Send + 'static> Study<T> {
    pub(crate) fn new(waker: &Waker) -> Self {
        Self { result: None, job: Job::new(waker), basis: None }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.job.is_running()
    }

    /// Takes in a result, and starts `work` if one is due. Tells whether there is a new result.
    pub(crate) fn update(
        &mut self,
        timeline: &Timeline,
        work: impl FnOnce(&Timeline, &Stop) -> Result<T, Fault> + Send + 'static,
    ) -> Result<bool, Fault> {
        let taken = self.job.take().transpose()?.map(|result| self.result = Some(result));
        let (last, closed) = (timeline.last_tick(), timeline.is_closed());
        let has_grown = |then: Tick| last.since(then) > then.since(timeline.first_tick()) / 8;
        if !self.is_running()
            && self.basis.is_none_or(|(then, was_closed)| has_grown(then) || closed != was_closed)
        {
            self.basis = Some((last, closed));
            let timeline = timeline.clone();
            self.job.start(move |stop| work(&timeline, stop));
        }
        Ok(taken.is_some())
    }
}

impl Recording {
    pub(crate) fn new(timeline: Timeline, path: Option<&Path>, waker: &Waker) -> Self {
        let file = path.and_then(Path::file_name).map(|name| name.display().to_string());
        Self::titled(file.unwrap_or_else(|| timeline.setup().name.clone()), timeline, waker)
    }

    pub(crate) fn titled(title: String, timeline: Timeline, waker: &Waker) -> Self {
        Self {
            title,
            earlier: Earlier::new(&timeline),
            timeline,
            overview: Overview::default(),
            survey: Survey::default(),
            findings: Vec::new(),
            gaps: Vec::new(),
            surveyed_to: None,
            readers: None,
            surveying: Job::new(waker),
            unreadable: false,
            replay: Study::new(waker),
            estimate: Study::new(waker),
            estimate_chosen: None,
            waker: waker.clone(),
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { first: self.timeline.first_tick(), last: self.timeline.last_tick() }
    }

    pub(crate) fn is_trace(&self) -> bool {
        self.timeline.obstacle() == Some(Obstacle::Trace)
    }

    pub(crate) fn logs_no_threat(&self) -> bool {
        self.is_trace() && self.surveyed_to.is_some() && !self.survey.has_threat
    }

    /// Whether threat is estimated if none is logged. The user's choice comes before the game's.
    pub(crate) fn wants_estimate(&self) -> bool {
        self.estimate_chosen.unwrap_or(self.overview.chooses_by_threat)
    }

    pub(crate) fn is_surveyed(&self) -> bool {
        self.unreadable || self.surveyed_to >= Some(self.timeline.last_tick())
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.surveying.is_running() || self.replay.is_running() || self.estimate.is_running()
    }

    /// Takes in what has been written to the file.
    pub(crate) fn refresh(&mut self) -> Result<Refresh, Fault> {
        let refresh = self.timeline.refresh()?;
        match refresh {
            Refresh::Unchanged => {}
            Refresh::Grown => self.earlier = Earlier::new(&self.timeline),
            Refresh::Replaced => *self = Self::titled(self.title.clone(), self.timeline.clone(), &self.waker),
        }
        Ok(refresh)
    }

    /// Takes in results and starts what is due, the survey first. Tells whether the estimate has changed.
    pub(crate) fn update(&mut self) -> Result<bool, Fault> {
        if let Some(part) = self.surveying.take() {
            let (part, overview) = part.inspect_err(|_| self.unreadable = true)?;
            (self.overview, self.survey, self.findings) = (overview, part.survey, part.findings);
            (self.surveyed_to, self.readers) = (Some(part.last), Some(part.readers));
            self.gaps.extend(part.gaps);
        }
        if !self.is_surveyed() && !self.surveying.is_running() {
            let mut timeline = self.timeline.clone();
            let from = self.surveyed_to.map_or(Tick(0), |tick| tick.after(1)).max(timeline.first_tick());
            let readers = self.readers.take();
            self.surveying.start(move |stop| {
                let part = survey::read_part(&timeline, from, readers, stop)?;
                let overview = Overview::of(&mut timeline, &part);
                Ok((part, overview))
            });
        }
        if !self.is_surveyed() && !self.estimate.is_running() {
            return Ok(false);
        }
        if self.timeline.is_closed() && self.timeline.obstacle().is_none() {
            self.replay.update(&self.timeline, |timeline, stop| {
                Ok(replay_watched(timeline, &Extensions::default(), stop.progress()))
            })?;
        }
        if !self.logs_no_threat() || !self.wants_estimate() {
            return Ok(std::mem::replace(&mut self.estimate, Study::new(&self.waker)).result.is_some());
        }
        self.estimate.update(&self.timeline, |trace, stop| {
            let timeline = estimated(trace, stop.progress())?;
            Ok(Estimated { earlier: timeline.clone(), timeline })
        })
    }
}
