//! The simpler forms of one command, and of one actor.

use std::sync::Arc;

use aggro_core::{Action, ActorSpec, Amount, Measure, Milli, Seconds, Targets};
use aggro_recorder::source::Scheduled;

use super::round;

/// Copies of a value, each with one change.
struct Forms<'a, T> {
    original: &'a T,
    all: Vec<T>,
}

impl<'a, T: Clone + PartialEq> Forms<'a, T> {
    fn of(original: &'a T) -> Self {
        Self { original, all: Vec::new() }
    }

    fn with(&mut self, change: impl FnOnce(&mut T)) {
        let mut form = self.original.clone();
        change(&mut form);
        if form != *self.original {
            self.all.push(form);
        }
    }

    fn with_each<V>(&mut self, values: impl IntoIterator<Item = V>, change: impl Fn(&mut T, V)) {
        values.into_iter().for_each(|value| self.with(|form| change(form, value)));
    }
}

pub(super) fn commands(entry: &Scheduled) -> Vec<Scheduled> {
    let mut forms = Forms::of(entry);
    forms.with(Scheduled::stop_rolling);
    forms.with(|form| form.set_repeat(None, None));
    forms.with(|form| form.set_repeat(entry.every(), None));
    let everies = entry.every().into_iter().flat_map(round::times).filter(|&every| every > Seconds::ZERO);
    forms.with_each(everies, |form, every| form.set_repeat(Some(every), entry.until()));
    if let Targets::Many(names) = &entry.command().targets {
        forms.with_each(names.iter().cloned(), |form, name| form.command_mut().targets = Targets::One(name));
    }
    forms.with_each(actions(&entry.command().action), |form, action| form.command_mut().action = action);
    forms.all
}

fn actions(action: &Action) -> Vec<Action> {
    match action {
        Action::Damage { amount, threat_factor, label } => blows(*amount, *threat_factor, label.is_some())
            .map(|(amount, threat_factor)| Action::Damage { amount, threat_factor, label: None })
            .collect(),
        Action::Heal { amount, threat_factor, label } => blows(*amount, *threat_factor, label.is_some())
            .map(|(amount, threat_factor)| Action::Heal { amount, threat_factor, label: None })
            .collect(),
        Action::Control { duration } => {
            round::times(*duration).into_iter().map(|duration| Action::Control { duration }).collect()
        }
        Action::Taunt { duration: Some(duration) } => {
            let durations =
                round::times(*duration).into_iter().filter(|&time| time > Seconds::ZERO).map(Some);
            [None].into_iter().chain(durations).map(|duration| Action::Taunt { duration }).collect()
        }
        Action::Transfer { share } if *share != Action::DEFAULT_SHARE => {
            vec![Action::Transfer { share: Action::DEFAULT_SHARE }]
        }
        Action::Threat { amount, duration } => {
            let lasting = duration.map(|_| Action::Threat { amount: *amount, duration: None });
            let rounder = round::amounts(*amount).into_iter();
            lasting
                .into_iter()
                .chain(rounder.map(|amount| Action::Threat { amount, duration: *duration }))
                .collect()
        }
        Action::Place(position) => round::positions(*position).into_iter().map(Action::Place).collect(),
        Action::Move(position) => {
            let nearer = round::positions(*position).into_iter().map(Action::Move);
            [Action::Place(*position)].into_iter().chain(nearer).collect()
        }
        Action::SetHp(points) if *points > 0 => round::hit_points(*points).map(Action::SetHp).collect(),
        Action::Spawn(spec) => actors(spec).into_iter().map(Arc::new).map(Action::Spawn).collect(),
        _ => Vec::new(),
    }
}

/// The simpler amounts and factors of damage or a heal. A label goes with any of them.
fn blows(amount: Amount, factor: Milli, has_label: bool) -> impl Iterator<Item = (Amount, Milli)> {
    let unrolled = [amount.low, amount.high].into_iter().filter(move |_| amount.low < amount.high);
    let amounts =
        round::hit_points(amount.high).chain(unrolled).map(move |points| (Amount::exactly(points), factor));
    let plain = (factor != Milli::ONE).then_some((amount, Milli::ONE));
    plain.into_iter().chain(amounts).chain(has_label.then_some((amount, factor)))
}

/// An actor's own settings and factor stay. They are rules of the game, and under others a sound AI
/// would be at fault.
pub(super) fn actors(spec: &ActorSpec) -> Vec<ActorSpec> {
    let mut forms = Forms::of(spec);
    let usual = ActorSpec::new(&spec.name, "");
    if spec.tree.is_some() {
        forms.with(|form| {
            (form.tree, form.off_screen_tree) = (None, None);
            form.selector.get_or_insert_with(|| Measure::Threat.as_str().into());
        });
    }
    forms.with(|form| form.skills.clear());
    forms.with(|form| form.patrol.clear());
    forms.with(|form| form.off_screen_tree = None);
    forms.with(|form| form.leash = None);
    forms.with(|form| form.sight = None);
    forms.with(|form| form.master = None);
    forms.with(|form| form.game_id = None);
    forms.with(|form| form.speed = usual.speed);
    forms.with(|form| (form.flinch, form.flinch_cooldown) = (usual.flinch, usual.flinch_cooldown));
    forms
        .with_each(spec.position.into_iter().flat_map(round::positions), |form, at| form.position = Some(at));
    forms.with_each(spec.hp.into_iter().flat_map(round::hit_points), |form, hp| form.hp = Some(hp));
    forms.all
}
