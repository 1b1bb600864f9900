//! `--allow`, over any number of recordings.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use aggro_replayer::describe::UnknownActor;
use aggro_replayer::diagnose::{Code, Limits, ScanError, resolve_actor};
use aggro_replayer::timeline::Timeline;
use anyhow::{Context, Result};

use crate::output;

/// One `--allow`.
pub(super) struct Allowance {
    codes: Vec<Code>,
    actor: Option<String>,
    /// Whether any recording so far has had the actor.
    is_met: AtomicBool,
    /// What the most helpful of the others had to say.
    miss: Mutex<Option<UnknownActor>>,
}

impl Allowance {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (codes, actor) =
            text.split_once([':', '：']).map_or((text, None), |(codes, actor)| (codes, Some(actor)));
        let codes =
            codes.split([',', '，']).map(|code| Code::matching(code.trim())).collect::<Result<Vec<_>, _>>();
        let (codes, actor) = (codes.context("--allow")?.concat(), actor.map(str::to_owned));
        Ok(Self { codes, actor, is_met: false.into(), miss: Mutex::default() })
    }

    /// Adds it to the limits for one recording, with the actor as that spells it.
    pub(super) fn grant(&self, timeline: &Timeline, limits: &mut Limits) {
        let spelled = |asked: &str| {
            if asked.contains(['*', '?']) { Ok(asked.into()) } else { resolve_actor(timeline, asked) }
        };
        match self.actor.as_deref().map(spelled).transpose() {
            Ok(actor) => {
                self.is_met.store(true, Ordering::Relaxed);
                self.codes.iter().for_each(|&code| limits.allow(code, actor.as_deref()));
            }
            Err(ScanError::UnknownActor(miss)) => {
                let mut kept = self.miss.lock().unwrap_or_else(PoisonError::into_inner);
                *kept = kept.take().filter(|earlier| earlier.nearest().is_some()).or(Some(miss));
            }
            // The check itself says why the recording cannot be read.
            Err(_) => {}
        }
    }

    /// It is no error: it hid no finding, and another day's recordings may well have the actor.
    pub(super) fn warn_if_unused(self) {
        if let (false, Ok(Some(miss))) = (self.is_met.into_inner(), self.miss.into_inner()) {
            output::warn(format!("an --allow applied to no recording: {miss}"));
        }
    }
}
