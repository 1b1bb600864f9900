//! Threat gained, time as the target, and switches, for each owner and source.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aggro_core::{Authority, Milli, Name, Rules, Seconds};
use serde::Serialize;

use crate::survey::{History, Source};

/// One owner's figures, over all its lives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OwnerStats {
    /// These figures are about this owner.
    pub owner: Name,
    /// For how long it had a source or a target.
    pub engaged_time: Seconds,
    /// How often its target changed.
    pub switches: u64,
    /// This counts the switches by cause. A switch of a trace counts as `unknown` if it has no cause, and as
    /// `own` if the cause is in the game's words.
    pub switches_by_cause: BTreeMap<&'static str, u64>,
    /// Those whose cause is `own`, by the game's own words for it. It has the first 32 different ones.
    pub switches_by_own_cause: BTreeMap<Name, u64>,
    /// How many of those causes are guesses.
    pub inferred_switches: u64,
    /// Whoever wounded it, was on its table or was its target; most threat first.
    pub sources: Vec<SourceStats>,
}

/// One source's figures on one owner.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceStats {
    /// These figures are about this source.
    pub source: Name,
    /// The damage that it dealt to the owner.
    pub damage: i64,
    /// The regular threat that it gained. Losses and temporary parts do not count. In a trace it is
    /// the rises between lines, and None if there are no lines.
    pub threat: Option<Milli>,
    /// That, over the time for which the owner was engaged.
    pub threat_per_second: Option<Milli>,
    /// The threat by reason, which sums to it.
    pub by_reason: BTreeMap<&'static str, Milli>,
    /// The threat that came with a skill or a label, by that.
    pub by_skill: BTreeMap<Name, Milli>,
    /// It was the target for this long. This is `None` if a trace logs no target for the owner.
    pub time_as_target: Option<Seconds>,
}

impl OwnerStats {
    /// With `only` another actor, it has only that actor's row.
    pub(crate) fn of(owner: &History, rules: &Rules, only: Option<&Name>) -> Self {
        let (rate, is_told) = (rules.tick_rate, rules.authority != Authority::Trace);
        let describe = |(name, source): (&Name, &Source)| {
            let threat = (is_told || source.has_threat).then(|| source.gained());
            SourceStats {
                source: name.clone(),
                damage: source.damage,
                threat,
                threat_per_second: None,
                by_reason: source
                    .gains_by_reason
                    .iter()
                    .map(|(reason, gain)| (reason.as_str(), *gain))
                    .collect(),
                by_skill: source.gains_by_skill.clone(),
                time_as_target: (is_told || owner.has_target)
                    .then(|| rate.duration_of(source.ticks_as_target)),
            }
        };
        let is_shown = |(name, _): &(&Name, _)| only.is_none_or(|only| *only == owner.name || only == *name);
        let mut stats = Self {
            owner: owner.name.clone(),
            engaged_time: rate.duration_of(owner.engaged),
            switches: owner.switch_count(),
            switches_by_cause: owner.switches.clone(),
            switches_by_own_cause: owner.own_causes.clone(),
            inferred_switches: owner.inferred_switches,
            sources: owner.sources.iter().filter(is_shown).map(describe).collect(),
        };
        stats.rate_and_rank_sources();
        stats
    }

    pub(super) fn rate_and_rank_sources(&mut self) {
        for source in &mut self.sources {
            source.threat_per_second = source.threat.and_then(|threat| per_second(threat, self.engaged_time));
        }
        self.sources
            .sort_by_key(|it| (Reverse((it.threat, it.time_as_target, it.damage)), it.source.clone()));
    }
}

fn per_second(amount: Milli, time: Seconds) -> Option<Milli> {
    let thousandths = (i128::from(amount.thousandths()) * 1_000_000_000).checked_div(time.nanos().into())?;
    Some(Milli::from_thousandths(thousandths.try_into().unwrap_or(i64::MAX)))
}
