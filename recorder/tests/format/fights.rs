//! The fights that the tests record.

use std::sync::Arc;

use aggro_core::tree::{NodeSpec, Status, Tree};
use aggro_core::{
    Action, ActorSpec, Amount, Aura, Command, Effect, Fight, Flow, Milli, Pick, Position, Seconds, Setup,
    Skill, Targets, Tick, Value,
};

/// The ticks of [`every_command`]'s fight.
pub(crate) const TICKS: u32 = 160;

fn at(x: i64, y: i64, height: i64) -> Position {
    Position::new(Milli::whole(x), Milli::whole(y), Milli::whole(height)).unwrap()
}

fn tree() -> Arc<Tree> {
    let node = |tag, depth, ports: &[(&str, &str)]| {
        let mut node = NodeSpec::new(tag, depth);
        node.ports = ports.iter().map(|&(port, text)| (port.into(), text.into())).collect();
        node
    };
    let nodes = vec![
        node("ReactiveFallback", 0, &[]),
        node("IsDead", 1, &[]),
        node("ReactiveSequence", 1, &[]),
        node("HasTarget", 2, &[]),
        node("ReactiveFallback", 2, &[]),
        node("Cast", 3, &[("skill", "bolt")]),
        node("Chase", 3, &[]),
        node("Patrol", 1, &[]),
    ];
    Arc::new(Tree::new("caster", nodes).unwrap())
}

pub(crate) fn fight() -> Fight {
    let mut bolt = Skill::new("bolt");
    (bolt.range, bolt.cooldown) = (Milli::whole(6), Seconds::from_millis(900));
    (bolt.cast_time, bolt.effects) = (Seconds::from_millis(300), vec![Effect::new(Action::damage(7))]);

    let mut guard = ActorSpec::new("守卫", "keep");
    (guard.hp, guard.tree, guard.skills) = (Some(90_000), Some("caster".into()), vec!["bolt".into()]);
    (guard.patrol, guard.leash) = (vec![at(2, 0, 0), at(0, 2, 1)], Some(Milli::whole(4)));
    guard.flinch = Seconds::from_millis(50);
    let mut tank = ActorSpec::new("Tank", "party");
    (tank.hp, tank.threat_factor, tank.skills) =
        (Some(900), Milli::from_thousandths(1500), vec!["bolt".into()]);

    let mut setup = Setup::default();
    (setup.name, setup.seed) = ("Every command".to_owned(), 7);
    (setup.trees, setup.skills) = (vec![tree()], vec![bolt]);
    setup.actors = vec![guard, tank, ActorSpec::new("Rogue", "party")];
    let (mut rage, mut hunt) = (Aura::new("rage"), Aura::new("hunt"));
    (rage.threat_factor, rage.redirect) = (Milli::whole(2), Action::DEFAULT_SHARE);
    (hunt.fixate, hunt.duration) = (true, Some(Seconds::from_millis(100)));
    (setup.auras, setup.rules.picks) = (vec![rage.into(), hunt.into()], vec![Pick::new("top")]);
    Fight::new(setup).unwrap()
}

/// The least that has a threat table, for tests that read a recording once for each of its bytes.
pub(crate) fn duel() -> Fight {
    let mut setup = Setup::default();
    setup.actors = vec![ActorSpec::new("守卫", "keep"), ActorSpec::new("Tank", "party")];
    (setup.actors[0].hp, setup.actors[0].selector) = (Some(90_000), Some("highest_threat".into()));
    Fight::new(setup).unwrap()
}

/// A steady trade of rolled blows, for as long as it is asked for.
pub(crate) fn blows(tick: Tick) -> Vec<Command> {
    let roll = |high, label: Option<&str>| Action::Damage {
        amount: Amount { low: 5, high },
        threat_factor: Milli::ONE,
        label: label.map(Into::into),
    };
    match tick.0 % 12 {
        3 => vec![Command::new("Tank", roll(40, None)).on("守卫")],
        8 => vec![Command::new("Rogue", roll(300, Some("stab"))).on("守卫")],
        _ => Vec::new(),
    }
}

/// [`blows`], and every other kind of command, target and value.
pub(crate) fn every_command(tick: Tick) -> Vec<Command> {
    let tank = |action| Command::new("Tank", action);
    let rogue = |action| Command::new("Rogue", action);
    let guard = |action| Command::new("守卫", action);
    let set = |value| guard(Action::Set { key: "mood".into(), value });
    let aimed = |mut command: Command, targets| {
        command.targets = targets;
        command
    };
    let (amount, time) = (Milli::from_thousandths(-1250), Seconds::from_millis(250));
    let special = match tick.0 {
        4 => guard(Action::Aura { aura: "hunt".into(), duration: None }).on("@top"),
        5 => rogue(Action::Aura { aura: "rage".into(), duration: Some(time) }).on("Tank"),
        9 => guard(Action::Dispel { aura: "rage".into() }).on("Tank"),
        10 => tank(Action::heal(5)).on("Tank"),
        11 => tank(Action::Control { duration: time }).on("守卫"),
        12 => tank(Action::Taunt { duration: Some(time) }).on("守卫"),
        21 => rogue(Action::Transfer { share: Action::DEFAULT_SHARE }).on("Tank"),
        22 => rogue(Action::Threat { amount, duration: Some(time) }).on("守卫"),
        23 => rogue(Action::ScaleThreat { factor: Milli::from_thousandths(333) }).on("守卫"),
        24 => tank(Action::Cast("bolt".into())).on("守卫"),
        34 => rogue(Action::Hide),
        35 => rogue(Action::Taunt { duration: None }).on("守卫"),
        37 => rogue(Action::Reveal),
        38 => rogue(Action::Hide).on("守卫"),
        39 => rogue(Action::Blink { distance: Milli::ONE }).on("守卫"),
        40 => Command::spawn(ActorSpec::new("Imp", "keep")),
        41 => aimed(
            tank(Action::damage(1)),
            Targets::Many(["Imp".into(), "Nobody".into(), "守卫".into()].into()),
        ),
        42 => aimed(tank(Action::damage(2)), Targets::Radius(Milli::whole(9))),
        43 => Command::anonymous(Action::damage(3)).on("Imp"),
        44 => Command::new("Imp", Action::Despawn),
        48 => Command::spawn(ActorSpec::new("Wisp", "keep")),
        49 => Command::new("Imp", Action::Kill),
        50 => tank(Action::SetHp(5_000_000_000)),
        51 => rogue(Action::Kill),
        52 => rogue(Action::Revive),
        53 => rogue(Action::Leave),
        54 => rogue(Action::Join),
        55 => guard(Action::Wipe),
        57 => guard(Action::OffScreen),
        58 => guard(Action::OnScreen),
        60 => set(Some(Value::Bool(false))),
        61 => set(Some(Value::Number(amount))),
        62 => set(Some(Value::Text("生气".into()))),
        63 => set(None),
        64 => guard(Action::Answer { leaf: "Roar".into(), status: Status::Running }),
        65 => Command::anonymous(Action::Flow(Flow::Paused)),
        70 => Command::anonymous(Action::Flow(Flow::Battle)),
        71 => Command::anonymous(Action::Mark("phase two".into())),
        72 => rogue(Action::Move(at(-20, 3, 0))),
        73 => tank(Action::Place(at(20, 0, 2))),
        74 => tank(Action::Taunt { duration: None }).on("守卫"),
        130 => tank(Action::SetMaxHp(400)),
        131 => rogue(Action::BeginCast { skill: "hex".into(), duration: time }).on("守卫"),
        132 => rogue(Action::StopCast),
        133 => guard(Action::ResetCooldown(Some("bolt".into()))),
        134 => guard(Action::OrderAttack { duration: Some(time) }).on("Tank"),
        135 => guard(Action::Pick).on("Tank"),
        136 => {
            let mut setup = fight().setup().clone();
            (setup.rules.threat.decay_per_second, setup.actors[0].speed) = (Milli::ONE, Milli::ONE);
            Command::anonymous(Action::Tune(Arc::new(setup)))
        }
        _ => return blows(tick),
    };
    blows(tick).into_iter().chain([special]).collect()
}
