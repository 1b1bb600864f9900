//! A recording as a scenario, which is what can be shrunk.

use std::ops::ControlFlow;

use aggro_core::Authority;
use aggro_recorder::source::{Overrides, Scenario};

use super::HuntError;
use crate::decider::Decider;
use crate::diagnose::Selection;
use crate::estimate::estimated;
use crate::export::{Format, export};
use crate::timeline::Timeline;

/// The commands of a recording, or the facts of a trace under the rules that are known of it.
pub fn scenario_of(recording: &Timeline, decider: &Decider) -> Result<Scenario, HuntError> {
    let mut text = Vec::new();
    if recording.setup().rules.authority == Authority::Trace {
        let mut scenario = scenario_of(&estimated(recording, |_| ControlFlow::Continue(()))?, decider)?;
        scenario.setup_mut().name.clone_from(&recording.setup().name);
        return Ok(scenario);
    }
    export(recording, Format::Scenario, &Selection::default(), &mut text, ())?;
    Ok(Scenario::parse_with(&String::from_utf8_lossy(&text), &decider.admitted_by(Overrides::default()))?)
}
