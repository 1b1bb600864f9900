//! The actors and the settings of an invented fight.

use std::sync::Arc;

use aggro_core::{ActorSpec, Aura, Measure, Milli, Position, Seconds, Setup, ThreatSettings};
use aggro_recorder::source::{Scenario, builtin};

use super::{Dice, Fact};

const OWNERS: [&str; 2] = ["Guard", "Warden"];
const PLAYERS: [&str; 4] = ["Tank", "Rogue", "Healer", "Mage"];
/// Enough that nobody dies of an invented blow, because a game may not know of deaths.
const HIT_POINTS: i64 = 1_000_000;

/// A fight with no commands yet. A game's own AI gets only what a `spawn` line tells it.
pub(super) fn set(settings: Option<&Scenario>, facts: &[Fact], is_own: bool, dice: &mut Dice) -> Scenario {
    let mut setup = settings.map_or_else(Setup::default, |scenario| scenario.setup().clone());
    setup.name = "Hunt".to_owned();
    if settings.is_none() && !is_own {
        roll_settings(&mut setup.rules.threat, dice);
    }
    if facts.contains(&Fact::Aura) && setup.auras.is_empty() {
        setup.auras = auras();
    }
    let (owners, players) = (dice.pick([1, 1, 2]), dice.pick([2, 3, 3, 4]));
    let actor = |name: &str, team: &str, x: usize| {
        let mut spec = ActorSpec::new(name, team);
        (spec.hp, spec.position) =
            (Some(HIT_POINTS), Position::new(Milli::whole(x as i64), Milli::ZERO, Milli::ZERO));
        spec
    };
    setup.actors = OWNERS[..owners].iter().map(|name| actor(name, "keep", 0)).collect();
    setup.actors.iter_mut().for_each(|owner| owner.selector = Some(Measure::Threat.as_str().into()));
    setup
        .actors
        .extend(PLAYERS[..players].iter().map(|name| actor(name, "party", dice.pick([1, 1, 2, 3, 10]))));
    if !is_own {
        let (owners, players) = setup.actors.split_at_mut(owners);
        owners.iter_mut().for_each(|owner| roll_mind(owner, dice));
        players[0].threat_factor = Milli::from_thousandths(dice.pick([1000, 1000, 1500, 333]));
        if owners.iter().any(|owner| owner.tree.is_some()) {
            setup.trees = builtin::trees().iter().filter(|tree| tree.name() == "guard").cloned().collect();
        }
    }
    Scenario::of(setup, Seconds::ZERO)
}

/// One for each thing that an aura can do to the choice of a target.
fn auras() -> Vec<Arc<Aura>> {
    let aura = |name: &str, change: fn(&mut Aura)| {
        let mut aura = Aura::new(name);
        aura.duration = Some(Seconds::from_millis(4000));
        change(&mut aura);
        Arc::new(aura)
    };
    vec![
        aura("stance", |aura| (aura.threat_factor, aura.max_stacks) = (Milli::whole(2), 2)),
        aura("misdirection", |aura| aura.redirect = Milli::from_thousandths(700)),
        aura("fixate", |aura| aura.fixate = true),
        aura("sleep", |aura| (aura.suppress, aura.stun) = (true, true)),
        aura("charm", |aura| aura.team = Some("keep".into())),
    ]
}

fn roll_settings(threat: &mut ThreatSettings, dice: &mut Dice) {
    let mut number = |thousandths: [i64; 4]| Milli::from_thousandths(dice.pick(thousandths));
    threat.decay_per_second = number([4000, 4000, 0, 33_333]);
    threat.switch_threshold = number([25_000, 25_000, 0, 100_000]);
    threat.switch_ratio = number([1000, 1000, 1100, 1300]);
    threat.damage_factor = number([1000, 1000, 1000, 700]);
    threat.heal_factor = number([500, 500, 0, 2000]);
    threat.forget_distance = number([35_000, 35_000, 12_000, 100_000]);
    threat.switch_ratio_far = dice.one_in(4).then_some(Milli::from_thousandths(1300));
    threat.reach = dice.one_in(5).then_some(Milli::whole(8));
    threat.split_heal_threat = dice.one_in(3);
    threat.taunt_matches_top = dice.one_in(3);
}

fn roll_mind(owner: &mut ActorSpec, dice: &mut Dice) {
    let measure =
        dice.pick([Measure::Threat, Measure::Threat, Measure::Threat, Measure::Distance, Measure::Hp]);
    owner.selector = Some(measure.as_str().into());
    owner.tree = dice.one_in(2).then(|| "guard".into());
    owner.leash = dice.one_in(4).then_some(Milli::whole(6));
    owner.sight = dice.one_in(4).then_some(Milli::whole(5));
}
