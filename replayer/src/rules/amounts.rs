//! Learning decay and the factors from readings.
//!
//! A reading says `after = before + rate × amount − decay × elapsed`. One with no deed gives the decay
//! alone, and two of one source and skill give it together. With the decay, each gives a **rate**:
//! the threat for a point of damage or healing. A rate is a factor of the fight's times the source's own.

use std::collections::BTreeMap;

use aggro_core::{Declared, Milli, Name, ThreatSettings};

use super::Basis;
use super::accounts::{Deed, Reading};
use super::consensus::{Consensus, Range, Sample, Tally, milli};
use super::sheet::Sheet;

/// Sources after this many teach nothing new of the fight's factors.
const MAX_SOURCES: usize = 512;

/// How far a logged threat and a logged time may be off. The first that gives a consensus is taken:
/// exact numbers, short decimals, whole numbers, decay that comes a frame earlier or later, and several roundings.
const ERRORS: [(f64, f64); 5] = [(0.0025, 0.0), (0.06, 0.001), (1.0, 0.001), (1.0, 0.05), (5.0, 0.05)];

#[derive(Clone, Debug)]
struct Change {
    before: f64,
    delta: f64,
    elapsed: f64,
    /// The damage or the healing.
    amount: f64,
    /// The amount, if heals are shared among the tables that they reach.
    shared: f64,
    label: Option<Name>,
}

impl Change {
    /// The decay that this change and another of the same rate allow. Equal ones allow any.
    fn decay_with(&self, other: &Self, (error, drift): (f64, f64)) -> Option<Range> {
        let span = other.amount * self.elapsed - self.amount * other.elapsed;
        let (weight, loss) =
            (self.amount + other.amount, self.amount * other.delta - other.amount * self.delta);
        let decay = loss / span;
        (span.abs() > weight * 0.02)
            .then(|| Range::around(decay, weight * (error + decay.abs() * drift) / span))
    }

    /// None if the entry may have decayed to nothing first.
    fn rate(&self, amount: f64, decay: f64, (error, drift): (f64, f64)) -> Option<Range> {
        let lost = decay * self.elapsed;
        (lost < self.before || self.before == 0.0)
            .then(|| Range::around((self.delta + lost) / amount, (error + decay * drift) / amount))
    }
}

/// The changes of threat that have one plain cause, or none.
#[derive(Clone, Debug, Default)]
pub(super) struct Amounts {
    idle: Sample<Change, 1024>,
    by_source: BTreeMap<(Name, Deed), Sample<Change, 96>>,
    /// The fastest that an entry fell by itself, over half a second or more.
    pub(super) steepest_fall: f64,
    /// Whether any threat was logged with a fraction.
    has_fractions: bool,
}

/// The threat that a point of each source's damage or healing earns as a habit, and of each of its skills.
#[derive(Clone, Debug, Default)]
pub(super) struct Rates(BTreeMap<(Name, Deed, Option<Name>), f64>);

impl Rates {
    pub(super) fn of(&self, source: &Name, deed: Deed, label: Option<&Name>) -> Option<f64> {
        self.0.get(&(source.clone(), deed, label.cloned())).copied()
    }
}

/// The first consensus, from the most exact, that is a habit and pins its value down.
///
/// Wide ranges overlap by chance, so for them it takes `fewest_rough` votes.
fn settle<I: Iterator<Item = Range>>(
    floor: f64,
    fewest_rough: usize,
    ranges: impl Fn((f64, f64)) -> I,
) -> Option<Consensus> {
    ERRORS.into_iter().find_map(|errors| {
        let fewest = if errors.0 < 1.0 { Tally::HABIT } else { fewest_rough };
        Consensus::of(ranges(errors))
            .filter(|found| found.tally.carries(fewest) && found.range.is_narrow(floor))
    })
}

fn rate_of<'a>(
    changes: &(impl Iterator<Item = &'a Change> + Clone),
    decay: f64,
    is_shared: bool,
) -> Option<(Milli, Tally)> {
    let amount = move |change: &Change| if is_shared { change.shared } else { change.amount };
    let ranges =
        |errors| changes.clone().filter_map(move |change| change.rate(amount(change), decay, errors));
    settle(0.05, Tally::HABIT, ranges).map(|found| (found.range.roundest(), found.tally))
}

/// The pairs among one source's changes that say something of decay.
///
/// A change is paired with its neighbour, so that an odd one casts few votes. Steady blows say nothing that
/// way, and are paired with the first gain, unless that may hold a bonus for the pull.
fn pairs(deed: Deed, changes: &[Change]) -> Vec<(&Change, &Change)> {
    let guess = deed.factor(&ThreatSettings::default()).to_f64();
    let (mut latest, mut pairs) = (BTreeMap::new(), Vec::new());
    for change in changes {
        let is_first = change.before == 0.0;
        let has_no_bonus = |first: &&Change| {
            first.rate(first.amount, 0.0, ERRORS[1]).is_some_and(|rate| rate.contains(guess))
                || change.decay_with(first, ERRORS[1]).is_some_and(|decay| decay.contains(0.0))
        };
        let neighbour = latest.insert((&change.label, is_first), change);
        let first = latest.get(&(&change.label, true)).copied().filter(has_no_bonus);
        let tells = |earlier: &&Change| !is_first && change.decay_with(earlier, ERRORS[0]).is_some();
        pairs.extend(neighbour.into_iter().chain(first).find(tells).map(|earlier| (change, earlier)));
    }
    pairs
}

impl Amounts {
    pub(super) fn note(&mut self, source: &Name, reading: &Reading) {
        let Reading { before, after: Some(after), elapsed, ref deeds, .. } = *reading else { return };
        let is_plain = !deeds.is_unclear && deeds.redirect.is_none() && reading.gains.0 <= deeds.count;
        if !is_plain || after <= 0.0 || reading.ended.is_some() {
            return;
        }
        self.has_fractions |= after.fract() != 0.0;
        let (amount, shared) = (deeds.damage + deeds.healing, deeds.damage + deeds.shared_healing);
        let change =
            Change { before, delta: after - before, elapsed, amount, shared, label: deeds.label.clone() };
        if let Some(key) = deeds.kind().map(|deed| (source.clone(), deed)) {
            if self.by_source.len() < MAX_SOURCES || self.by_source.contains_key(&key) {
                self.by_source.entry(key).or_default().offer(change);
            }
        } else if deeds.count == 0 && elapsed > 0.0 {
            if elapsed >= 0.5 {
                self.steepest_fall = self.steepest_fall.max(-change.delta / elapsed);
            }
            self.idle.offer(change);
        }
    }

    /// Fills in what the readings show and `fight` does not declare. `actors` are the sources' own rules.
    pub(super) fn fit(&self, fight: &mut Sheet, actors: &mut BTreeMap<Name, Sheet>) -> Rates {
        if let Some((decay, tally)) = self.decay() {
            fight.show("decay_per_second", decay, tally.of("changes of threat agree"));
        }
        // With no known decay, only changes that took no time say anything of a rate.
        let decay = fight.rules.threat.decay_per_second.map(Milli::to_f64);
        let usable = |change: &&Change| decay.is_some() || change.elapsed == 0.0;
        let decay = decay.unwrap_or_default();
        let doubts_heals = self.fit_sharing(fight, decay);
        let is_shared = fight.rules.threat.split_heal_threat == Some(true);

        let (mut rates, mut shown) = (Rates::default(), BTreeMap::new());
        for ((source, deed), changes) in &self.by_source {
            if doubts_heals && *deed == Deed::Heal {
                continue;
            }
            let changes = changes.iter().filter(usable);
            let mut labels: Vec<_> = changes.clone().filter_map(|change| change.label.as_ref()).collect();
            labels.sort_unstable();
            labels.dedup();
            for label in labels {
                let of_skill = changes.clone().filter(|change| change.label.as_ref() == Some(label));
                let key = (source.clone(), *deed, Some(label.clone()));
                rates.0.extend(rate_of(&of_skill, decay, is_shared).map(|(rate, _)| (key, rate.to_f64())));
            }
            let habit = rate_of(&changes, decay, is_shared);
            shown.extend(habit.map(|habit| ((*deed, source), habit)));
            // A default is a first guess, which is worth holding a source to once it has kept to it.
            let guess = deed.factor(&ThreatSettings::default()).to_f64();
            let mut ranges = changes.filter_map(|change| change.rate(change.amount, decay, (0.06, 0.001)));
            let rate = habit
                .map(|(rate, _)| rate.to_f64())
                .or(ranges.any(|range| range.contains(guess)).then_some(guess));
            rates.0.extend(rate.map(|rate| ((source.clone(), *deed, None), rate)));
        }
        for deed in [Deed::Damage, Deed::Heal] {
            let of_deed: Vec<_> = shown
                .iter()
                .filter(|((of, _), _)| *of == deed)
                .map(|(&(_, source), &habit)| (source, habit))
                .collect();
            split(deed, &of_deed, fight, actors);
        }
        for ((source, _), changes) in self.by_source.iter().filter(|_| fight.rules.threat_factor.is_none()) {
            let evidence = format!("{} of its changes of threat show no steady rate", changes.len());
            actors.entry(source.clone()).or_default().hint("threat_factor", evidence);
        }
        rates
    }

    fn decay(&self) -> Option<(Milli, Tally)> {
        let pairs: Vec<_> =
            self.by_source.iter().flat_map(|((_, deed), changes)| pairs(*deed, changes)).collect();
        let idle = |(error, drift): (f64, f64)| {
            self.idle.iter().map(move |&Change { delta, elapsed, .. }| {
                Range::around(-delta / elapsed, (error + (delta / elapsed).abs() * drift) / elapsed)
            })
        };
        // An idle reading needs no steady rate, so it is the better witness.
        let Consensus { range, tally } = settle(0.5, Tally::HABIT, idle).or_else(|| {
            settle(0.5, 8, |errors| {
                idle(errors).chain(pairs.iter().filter_map(move |(a, b)| a.decay_with(b, errors)))
            })
        })?;
        if self.loses_by_share(range.low) {
            return None;
        }
        // Whole numbers at even intervals are all rounded alike, and so agree more closely than they should.
        let rounding = if self.has_fractions { 0.0 } else { 0.02 };
        Some((
            Range { low: range.low * (1.0 - rounding), high: range.high * (1.0 + rounding) }.roundest(),
            tally,
        ))
    }

    /// Whether large entries lose clearly more than small ones, as under a decay by percentage.
    /// The roughest of the [`ERRORS`] would take that for a flat `decay`.
    fn loses_by_share(&self, decay: f64) -> bool {
        let (error, _) = ERRORS[ERRORS.len() - 1];
        let agrees = |change: &&Change| (change.delta + decay * change.elapsed).abs() <= error;
        let mut changes: Vec<_> = self.idle.iter().filter(agrees).collect();
        changes.sort_by(|a, b| a.before.total_cmp(&b.before));
        let rate = |half: &[&Change]| {
            let sum = |of: fn(&Change) -> f64| half.iter().copied().map(of).sum::<f64>();
            let (lost, elapsed) = (sum(|change| -change.delta), sum(|change| change.elapsed));
            Range::around(lost / elapsed, (half.len() as f64).sqrt() / elapsed)
        };
        let (small, large) = changes.split_at(changes.len() / 2);
        small.len() >= Tally::HABIT && rate(large).low > rate(small).high * 1.25
    }

    /// Whether heals are shared shows only where they reach now one table, and now several.
    ///
    /// Returns whether that is in doubt: sharing explains more of them, but too few more to be shown.
    fn fit_sharing(&self, fight: &mut Sheet, decay: f64) -> bool {
        let mut agreeing = [0; 2];
        for (_, changes) in self.by_source.iter().filter(|((_, deed), _)| *deed == Deed::Heal) {
            for (count, is_shared) in agreeing.iter_mut().zip([false, true]) {
                *count += rate_of(&changes.iter(), decay, is_shared).map_or(0, |(_, tally)| tally.agreeing);
            }
        }
        let [whole, shared] = agreeing;
        if whole.abs_diff(shared) >= Tally::HABIT {
            fight.show("split_heal_threat", shared > whole, format!("{} heals agree", whole.max(shared)));
        }
        shared > whole && fight.rules.threat.split_heal_threat.is_none()
    }
}

impl Deed {
    pub(crate) fn factor(self, settings: &ThreatSettings) -> Milli {
        if self == Self::Damage { settings.damage_factor } else { settings.heal_factor }
    }

    pub(super) fn known_factor(self, rules: &Declared) -> Option<Milli> {
        if self == Self::Damage { rules.threat.damage_factor } else { rules.threat.heal_factor }
    }

    fn key(self) -> &'static str {
        if self == Self::Damage { "damage_factor" } else { "heal_factor" }
    }
}

/// Splits each source's rate into the fight's factor and its own.
///
/// Only the product shows. So the fight's is the one that most sources share: the default if that ties, or else the lowest.
fn split(
    deed: Deed,
    rates: &[(&Name, (Milli, Tally))],
    fight: &mut Sheet,
    actors: &mut BTreeMap<Name, Sheet>,
) {
    let own = |source: &Name| {
        actors.get(source).and_then(|sheet| sheet.rules.threat_factor).or(fight.rules.threat_factor)
    };
    let mut factors = BTreeMap::<Milli, (bool, usize, Tally)>::new();
    for &(source, (rate, tally)) in rates.iter().filter(|(source, _)| own(source) != Some(Milli::ZERO)) {
        let (is_sure, sources, sum) =
            factors.entry(milli(rate.to_f64() / own(source).map_or(1.0, Milli::to_f64))).or_default();
        (*is_sure, *sources) = (*is_sure || own(source).is_some(), *sources + 1);
        (sum.agreeing, sum.votes) = (sum.agreeing + tally.agreeing, sum.votes + tally.votes);
    }
    let (default, noun) =
        (deed.factor(&ThreatSettings::default()), if deed == Deed::Damage { "hits" } else { "heals" });
    let best = factors.iter().rev().max_by_key(|&(&factor, &(is_sure, sources, _))| {
        (is_sure, factor > Milli::ZERO, sources, factor == default)
    });
    if let Some((factor, (.., tally))) = best {
        fight.show(deed.key(), factor, tally.of(&format!("{noun} agree")));
    }
    let common = deed.known_factor(&fight.rules);
    // If all break a declared factor alike, that is a fault and no factor of their own. One tank may have a stance.
    let is_alike = factors.len() == 1 && (rates.len() > 1 || deed == Deed::Heal);
    if is_alike
        && fight.basis(deed.key()) == Basis::Declared
        && !common.is_some_and(|common| factors.contains_key(&common))
    {
        return;
    }
    let Some(common) = common.filter(|&common| common > Milli::ZERO && fight.rules.threat_factor.is_none())
    else {
        return;
    };
    for &(source, (rate, tally)) in rates {
        let evidence = tally.of(&format!("{noun} earn {rate} a point"));
        actors.entry(source.clone()).or_default().show(
            "threat_factor",
            milli(rate.to_f64() / common.to_f64()),
            evidence,
        );
    }
}
