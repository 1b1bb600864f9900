//! A recording as a scenario, which is what can be shrunk.

use aggro_core::Authority;
use aggro_recorder::format::Memory;
use aggro_recorder::source::{Overrides, Scenario};

use super::HuntError;
use crate::decider::Decider;
use crate::diagnose::Selection;
use crate::estimate::agreement;
use crate::export::{Format, export};
use crate::timeline::Timeline;

/// The commands of a recording, or the facts of a trace under the rules that are known of it.
pub fn scenario_of(recording: &Timeline, decider: &Decider) -> Result<Scenario, HuntError> {
    let mut text = Vec::new();
    if recording.setup().rules.authority == Authority::Trace {
        let memory = Memory::default();
        agreement(
            recording,
            &recording.known_rules().over(&recording.setup().rules.threat),
            Some(memory.output()),
        )?;
        return scenario_of(&Timeline::from_bytes(memory.bytes())?, decider);
    }
    export(recording, Format::Scenario, &Selection::default(), &mut text, ())?;
    Ok(Scenario::parse_with(&String::from_utf8_lossy(&text), &decider.admitted_by(Overrides::default()))?)
}
