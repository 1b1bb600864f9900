//! Learning the selector and its margin from switches, and from leads that brought none.
//!
//! A switch says that the mark is at most the challenger's threat. A lead that the target outlasted says
//! that it is more. So a trace gives bounds, and a value only where they meet.

use std::collections::BTreeMap;

use aggro_core::{Measure, Milli, Name, ThreatSettings};

use super::consensus::{Consensus, Range, Sample, Tally, milli, usual_most};
use super::sheet::Sheet;

/// A logged threat, and the seconds since its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aged(pub(super) f64, pub(super) f64);

/// The target and a challenger, at one moment.
#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub(super) owner: Name,
    pub(super) held: Aged,
    pub(super) challenger: Aged,
    /// Whether the challenger is known to be beyond `melee_range`.
    pub(super) is_far: bool,
    pub(super) outcome: Outcome,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    /// The target changed to the challenger, whose lead had waited for these seconds.
    Switched(f64),
    /// The target changed, and the game logged this mark.
    Marked(f64),
    /// The target stayed for these seconds. The number tells one spell as the target from another.
    Stayed(f64, u64),
}

/// What a mark is made of: `held × ratio + threshold`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Margin {
    pub(super) ratio: Milli,
    pub(super) threshold: Milli,
}

/// A contest with its decay taken off. The mark is from `low` to `high`.
#[derive(Clone, Copy)]
struct Vote {
    held: f64,
    mark: Range,
    is_far: bool,
}

#[derive(Clone, Copy)]
struct Fit {
    ratio: Range,
    threshold: Range,
    tally: Tally,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Margins {
    contests: Sample<Contest, 4096>,
    /// How often the target was about the highest on a table of several.
    pub(super) on_top: Tally,
}

impl Contest {
    fn threats(&self, decay: f64) -> (f64, f64) {
        let now = |Aged(threat, age): Aged| (threat - decay * age).max(0.0);
        (now(self.held), now(self.challenger))
    }

    /// The seconds by which its switch came after its threat.
    fn lag(&self) -> Option<f64> {
        let waited = if let Outcome::Switched(waited) = self.outcome { waited } else { 0.0 };
        self.is_switch().then(|| self.held.1.min(self.challenger.1).max(waited))
    }

    fn is_switch(&self) -> bool {
        !matches!(self.outcome, Outcome::Stayed(..))
    }
}

impl Margins {
    pub(super) fn note(&mut self, contest: Contest) {
        self.contests.offer(contest);
    }

    /// How long after the threat that caused it a switch comes, at most and as a habit.
    pub(super) fn usual_lag(&self) -> Option<f64> {
        usual_most(self.contests.iter().filter_map(Contest::lag))
    }

    pub(super) fn has_waited(&self) -> bool {
        self.contests
            .iter()
            .any(|contest| matches!(contest.outcome, Outcome::Switched(waited) if waited > 0.0))
    }

    /// Fills in what is shown, and returns the largest margin that agrees with it.
    ///
    /// A lead counts once it has lasted longer than `patience`.
    pub(super) fn fit(
        &self,
        patience: f64,
        fight: &mut Sheet,
        actors: &mut BTreeMap<Name, Sheet>,
    ) -> Option<Margin> {
        let decay = fight.rules.threat.decay_per_second.map(Milli::to_f64);
        self.fit_selector(decay.unwrap_or_default(), fight, actors);
        if fight.rules.selector.as_deref() != Some(Measure::Threat.as_str()) {
            return None;
        }
        let votes = self.votes(decay, patience, actors);
        let (near, far): (Vec<_>, Vec<_>) = votes.iter().copied().partition(|vote| !vote.is_far);
        let declared = fight.rules.threat.clone();
        let fit = |votes: &[Vote]| best_fit(votes, declared.switch_ratio, declared.switch_threshold);
        let is_exact = |fit: &Fit| fit.tally.agreeing == fit.tally.votes;
        let together = fit(&votes).filter(|_| declared.switch_ratio_far.is_none());
        let apart = || {
            let near = fit(&near).filter(is_exact)?;
            let threshold = near.threshold.is_narrow(2.0).then(|| near.threshold.roundest())?;
            Some((near, Some(best_fit(&far, None, Some(threshold)).filter(is_exact)?)))
        };
        let (near, far) = (together.filter(is_exact).map(|fit| (fit, None)))
            .or_else(apart)
            .or(together.map(|fit| (fit, None)))?;

        let evidence = near.tally.of("switches and leads agree");
        show_range("switch_threshold", near.threshold, &evidence, fight);
        show_range("switch_ratio", near.ratio, &evidence, fight);
        if let Some(far) = far {
            show_range("switch_ratio_far", far.ratio, &far.tally.of("switches and leads agree"), fight);
        }
        let ratio = far.map_or(near.ratio, |far| far.ratio.hull(near.ratio)).high;
        Some(Margin { ratio: milli(ratio), threshold: milli(near.threshold.high) })
    }

    fn fit_selector(&self, decay: f64, fight: &mut Sheet, actors: &mut BTreeMap<Name, Sheet>) {
        let (mut upward, mut by_owner) = (Tally::default(), BTreeMap::<&Name, Tally>::new());
        for contest in self.contests.iter().filter(|contest| contest.is_switch()) {
            let is_upward = [0.0, decay]
                .map(|decay| contest.threats(decay))
                .iter()
                .any(|(held, rival)| rival + 1.0 >= *held);
            [&mut upward, by_owner.entry(&contest.owner).or_default()]
                .into_iter()
                .for_each(|tally| tally.add(is_upward));
        }
        let (threat, rules) = (Measure::Threat.as_str(), &fight.rules.threat);
        if rules.switch_threshold.is_some() || rules.switch_ratio.is_some() {
            fight.show("selector", threat, "a margin of threat is declared");
        } else if upward.carries(2) {
            fight.show("selector", threat, upward.of("switches go to more threat"));
        } else if upward.against().agreeing == 0 && self.on_top.carries(Tally::HABIT) {
            fight.show("selector", threat, self.on_top.of("tables have the target at the top"));
        } else if upward.against().agreeing >= Tally::HABIT {
            fight.show("selector", "other", upward.against().of("switches go to less threat"));
        }
        if fight.evidence("selector").is_some() && fight.rules.selector.as_deref() == Some(threat) {
            let has_own_way = |tally: &Tally| tally.against().agreeing >= Tally::HABIT.max(tally.votes / 3);
            for (owner, tally) in by_owner.into_iter().filter(|(_, tally)| has_own_way(tally)) {
                actors.entry(owner.clone()).or_default().show(
                    "selector",
                    "other",
                    tally.against().of("switches go to less threat"),
                );
            }
        }
    }

    /// Each spell as the target votes with its largest lead only, or one long fault would outvote a habit.
    fn votes(&self, decay: Option<f64>, patience: f64, actors: &BTreeMap<Name, Sheet>) -> Vec<Vote> {
        let (mut votes, mut leads) = (Vec::new(), BTreeMap::<(u64, bool), Vote>::new());
        let follows_fight = |contest: &&Contest| {
            actors.get(&contest.owner).is_none_or(|own| own.rules.selector.as_deref() != Some("other"))
        };
        for contest in self.contests.iter().filter(follows_fight) {
            let (held, challenger) = contest.threats(decay.unwrap_or_default());
            // Without the decay, an old line may be too high by any amount.
            let is_sure = decay.is_some() || contest.held.1.max(contest.challenger.1) <= 0.25;
            let vote = |low, high| Vote { held, mark: Range { low, high }, is_far: contest.is_far };
            match contest.outcome {
                Outcome::Marked(mark) => votes.push(vote(mark - 0.003, mark + 0.003)),
                _ if !is_sure || held <= 0.0 => {}
                Outcome::Switched(_) => votes.push(vote(f64::NEG_INFINITY, challenger + 0.01)),
                Outcome::Stayed(time, spell) if time > patience && challenger > held => {
                    let vote = vote(challenger - 0.01, f64::INFINITY);
                    let largest = leads.entry((spell, vote.is_far)).or_insert(vote);
                    if challenger - held > largest.mark.low - largest.held {
                        *largest = vote;
                    }
                }
                Outcome::Stayed(..) => {}
            }
        }
        votes.extend(leads.into_values());
        votes
    }
}

/// The margins that most votes agree with, if that is a habit. Round ratios are tried before the rest.
fn best_fit(votes: &[Vote], ratio: Option<Milli>, threshold: Option<Milli>) -> Option<Fit> {
    let under = |ratio: f64| {
        let ranges = votes.iter().map(|vote| Range {
            low: vote.mark.low - vote.held * ratio,
            high: vote.mark.high - vote.held * ratio,
        });
        let Consensus { range, tally } = match threshold.map(Milli::to_f64) {
            Some(threshold) => {
                let tally = Tally {
                    agreeing: ranges.filter(|range| range.contains(threshold)).count(),
                    votes: votes.len(),
                };
                Consensus { range: Range::around(threshold, 0.0), tally }
            }
            None => Consensus::of(ranges)?,
        };
        Some(Fit { ratio: Range::around(ratio, 0.0), threshold: range, tally })
    };
    let better = |a: Fit, b: Fit| match a.tally.agreeing.cmp(&b.tally.agreeing) {
        std::cmp::Ordering::Less => b,
        std::cmp::Ordering::Equal => {
            Fit { ratio: a.ratio.hull(b.ratio), threshold: a.threshold.hull(b.threshold), ..a }
        }
        std::cmp::Ordering::Greater => a,
    };
    let by_steps = |step| {
        (100..=300).step_by(step).filter_map(|percent| under(f64::from(percent) / 100.0)).reduce(better)
    };
    let switches = votes.iter().filter(|vote| vote.mark.high.is_finite()).count();
    let is_habit = |fit: &Fit| {
        fit.tally.carries(Tally::HABIT.max(votes.len() * 9 / 10))
            && switches >= Tally::HABIT
            && fit.threshold.high.is_finite()
    };
    // A margin is no habit if only a lead or two, which a late AI would explain too, speak for it.
    let has_leads = |fit: &Fit| {
        let is_none = fit.threshold.low < 1.0 && fit.ratio.low == 1.0;
        is_none
            || ratio.or(threshold).is_some()
            || votes.iter().filter(|vote| vote.mark.low.is_finite()).count() >= Tally::HABIT
    };
    let is_habit = |fit: &Fit| is_habit(fit) && has_leads(fit);
    match ratio {
        Some(ratio) => under(ratio.to_f64()).filter(is_habit),
        None => by_steps(5).filter(is_habit).or_else(|| by_steps(1).filter(is_habit)),
    }
}

/// Takes a narrow range for a value, and tells a wide one as a hint.
fn show_range(key: &'static str, range: Range, evidence: &str, fight: &mut Sheet) {
    let (low, high) = (milli(range.low), milli(range.high));
    let evidence = if range.high - range.low < 0.05 {
        evidence.to_owned()
    } else {
        format!("from {low} to {high}: {evidence}")
    };
    let default = ThreatSettings::default().switch_threshold;
    match key {
        "switch_threshold" if range.is_narrow(if range.low == 0.0 { 5.0 } else { 2.0 }) => {
            let value = [Milli::ZERO, default].into_iter().find(|value| range.contains(value.to_f64()));
            fight.show(key, value.unwrap_or_else(|| range.roundest()), evidence);
        }
        _ if range.high - range.low <= 0.03 => fight.show(key, range.roundest(), evidence),
        _ => fight.hint(key, evidence),
    }
}
