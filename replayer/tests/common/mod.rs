//! Random fights, for property tests: every command, every kind of node, skills, summons, auras and picks.

#![allow(dead_code, unreachable_pub, clippy::unwrap_used, reason = "shared by several test binaries")]

use std::sync::Arc;

use aggro_core::tree::{CATALOG, Category, NodeSpec, Status, Tree};
use aggro_core::{
    Action, ActorSpec, Amount, Aura, Authority, Command, Effect, Fight, Flow, Milli, Name, Pick, PickFrom,
    PickOrder, Position, Seconds, Setup, Skill, Targets, TickRate, Value,
};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const ROSTER: [&str; 6] = ["Guard", "Archer", "Hound", "Tank", "Rogue", "治疗者"];
const LATECOMERS: [&str; 2] = ["Wolf", "Bard"];
const SKILLS: [&str; 2] = ["smash", "hex"];
const VALUES: [&str; 4] = ["true", "false", "2.5", "angry"];
const AURAS: [&str; 7] = ["stance", "burn", "misdirection", "tricks", "hunt", "sheep", "charm"];
const PICKS: [&str; 2] = ["@victim", "@other"];
const TREES: [&str; 2] = ["first", "second"];

#[derive(Clone, Debug)]
pub struct RandomFight {
    pub setup: Setup,
    /// The commands of each tick, from tick 0.
    pub ticks: Vec<Vec<Command>>,
}

impl RandomFight {
    pub fn start(&self) -> Fight {
        Fight::new(self.setup.clone()).unwrap()
    }

    pub fn record(&self) -> Vec<u8> {
        let memory = Memory::default();
        let mut session = Session::new(self.start(), memory.output(), &Options::default()).unwrap();
        for commands in &self.ticks {
            session.step(commands).unwrap();
        }
        session.finish().unwrap();
        memory.bytes()
    }
}

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..ProptestConfig::default()
    }
}

pub fn fights() -> impl Strategy<Value = RandomFight> {
    let commands = prop_oneof![3 => Just(Vec::new()), 2 => vec(command(), 1..4)];
    let tuning = option::weighted(0.3, (setup().boxed(), 0..40_usize));
    (setup().boxed(), vec(commands, 40..120), tuning).prop_map(|(setup, mut ticks, tuning)| {
        if let Some((mut tuning, tick)) = tuning {
            (tuning.rules.tick_rate, tuning.rules.authority) = (setup.rules.tick_rate, setup.rules.authority);
            ticks[tick].push(Command::anonymous(Action::Tune(Arc::new(tuning))));
        }
        RandomFight { setup, ticks }
    })
}

fn setup() -> impl Strategy<Value = Setup> {
    // Boxed, the parts of a fight do not overflow the stack of a debug build.
    let (auras, picks) = (AURAS.map(|name| aura(name).boxed()), PICKS.map(|name| pick(name).boxed()));
    let flags = [0.3, 0.5, 0.1, 0.3].map(proptest::bool::weighted);
    (base_setup().boxed(), auras, picks, flags).prop_map(
        |(mut setup, auras, picks, [has_allies, independent_dice, end_on_defeat, chases])| {
            (setup.auras, setup.rules.picks) = (auras.into(), picks.into());
            (setup.independent_dice, setup.end_on_defeat) = (independent_dice, end_on_defeat);
            if has_allies {
                setup.rules.allies = vec![vec!["keep".into(), "wild".into()]];
            }
            if chases {
                (setup.rules.ai.chase_every_tick, setup.rules.ai.interval) =
                    (true, Seconds::from_millis(300));
            }
            setup
        },
    )
}

fn aura(name: &'static str) -> impl Strategy<Value = Arc<Aura>> {
    let team = select(&["keep", "party", "wild"][..]);
    (option::weighted(0.8, time()), [factor(), factor()], team, any::<bool>()).prop_map(
        move |(duration, [one, other], team, is_more)| {
            let mut aura = Aura::new(name);
            (aura.duration, aura.max_stacks) = (duration, 3);
            match name {
                "stance" => (aura.threat_factor, aura.damage_dealt) = (one, other),
                "burn" => (aura.threat_factor, aura.damage_taken) = (Milli::from_thousandths(1430), other),
                "misdirection" => aura.redirect = Milli::from_thousandths(700),
                "tricks" => aura.redirect = Milli::from_thousandths(333),
                "hunt" => (aura.fixate, aura.suppress) = (true, is_more),
                "sheep" => (aura.suppress, aura.stun) = (true, is_more),
                _ => aura.team = Some(team.into()),
            }
            Arc::new(aura)
        },
    )
}

fn pick(name: &'static str) -> impl Strategy<Value = Pick> {
    let aura = || option::weighted(0.15, select(&AURAS[..]).prop_map(Name::from));
    let filters =
        (option::weighted(0.3, metres()), option::weighted(0.1, metres()), aura(), aura(), any::<bool>());
    let order = || select(PickOrder::ALL);
    let steps = (order(), 0..2_u32, option::of(1..3_u32), option::of(order()), 1..3_u32);
    (select(PickFrom::ALL), filters, steps).prop_map(move |(from, filters, steps)| {
        let mut pick = Pick::new(&name[1..]);
        pick.from = from;
        (pick.within, pick.beyond, pick.has_aura, pick.lacks_aura, pick.not_target) = filters;
        (pick.order, pick.skip, pick.first, pick.choose, pick.count) = steps;
        pick
    })
}

fn base_setup() -> impl Strategy<Value = Setup> {
    let setting = select(
        &[
            ("decay_per_second", "0"),
            ("decay_per_second", "33.333"),
            ("switch_threshold", "0"),
            ("switch_ratio", "1.1"),
            ("switch_ratio_far", "1.3"),
            ("split_heal_threat", "true"),
            ("taunt_matches_top", "true"),
            ("taunt_duration", "0.5"),
            ("forget_distance", "12"),
            ("reach", "6"),
        ][..],
    );
    let authority = prop_oneof![5 => Just(Authority::Aggro), 1 => Just(Authority::Game)];
    let rules = (select(&[10, 20, 20, 60][..]), authority, vec(setting, 0..4));
    (
        0..1000_u64,
        rules,
        TREES.map(tree),
        SKILLS.map(|name| skill(name).boxed()),
        ROSTER.map(|name| actor(name).boxed()),
    )
        .prop_map(|(seed, (rate, authority, settings), trees, skills, actors)| {
            let mut setup = Setup::default();
            (setup.seed, setup.trees, setup.skills, setup.actors) =
                (seed, trees.into(), skills.into(), actors.into());
            (setup.rules.tick_rate, setup.rules.authority) = (TickRate::new(rate).unwrap(), authority);
            setup.rules.ai.far_distance = Milli::whole(6);
            for (key, text) in settings {
                setup.rules.threat.set(key, text).unwrap();
            }
            setup
        })
}

fn actor(name: &'static str) -> impl Strategy<Value = ActorSpec> {
    let is_enemy = ROSTER[..3].contains(&name) || name == "Wolf";
    let selector = select(&["highest_threat", "highest_threat", "nearest", "lowest_hp"][..]);
    let mind = (
        option::weighted(if is_enemy { 0.99 } else { 0.2 }, selector),
        option::of(select(&TREES[..])),
        any::<bool>(),
    );
    let habits = (option::weighted(0.2, metres()), option::weighted(0.2, metres()), vec(position(), 0..3));
    let ties = (any::<bool>(), option::weighted(0.3, metres()), any::<bool>());
    (100..900_i64, position(), factor(), mind, habits, ties).prop_map(
        move |(
            hp,
            position,
            threat_factor,
            (selector, tree, lighter),
            (leash, sight, patrol),
            (is_pet, help, grounded),
        )| {
            let mut spec = ActorSpec::new(
                name,
                if name == "Hound" {
                    "wild"
                } else if is_enemy {
                    "keep"
                } else {
                    "party"
                },
            );
            let master = [("Rogue", "Tank"), ("Bard", "Rogue"), ("Hound", "Guard")]
                .iter()
                .find(|(pet, _)| *pet == name);
            spec.master = master.filter(|_| is_pet).map(|&(_, master)| master.into());
            (spec.help_radius, spec.grounded) = (help, grounded);
            (spec.hp, spec.position, spec.threat_factor) = (Some(hp), Some(position), threat_factor);
            (spec.selector, spec.tree) = (selector.map(Name::from), tree.map(Name::from));
            spec.off_screen_tree = tree.filter(|_| lighter).map(|_| TREES[1].into());
            (spec.leash, spec.sight, spec.patrol) = (leash, sight, patrol);
            spec.skills = SKILLS.map(Name::from).into();
            spec
        },
    )
}

fn skill(name: &'static str) -> impl Strategy<Value = Skill> {
    let summons = Just(Action::Spawn(Arc::new({
        let mut imp = ActorSpec::unknown("Imp");
        (imp.hp, imp.selector, imp.master) = (Some(20), Some("nearest".into()), Some("self".into()));
        imp
    })));
    let action = prop_oneof![8 => aimed_action(), 1 => summons, 1 => metres().prop_map(|distance| Action::Blink { distance })];
    let flags = [0.2; 3].map(proptest::bool::weighted);
    let effect =
        (action, option::of((time(), time(), 1..4_u32)), flags).prop_map(|(action, repeats, flags)| {
            let [by_target, may_miss, is_rolled] = flags;
            let mut effect = Effect::new(action);
            if let Some(repeats) = repeats {
                (effect.after, effect.every, effect.times) = repeats;
                let later = |time: Seconds| is_rolled.then(|| Seconds::from_nanos(time.nanos() * 2));
                (effect.after_up_to, effect.every_up_to) = (later(effect.after), later(effect.every));
            }
            effect.by_target = by_target;
            effect.chance = if may_miss { Milli::from_thousandths(500) } else { Milli::ONE };
            effect
        });
    (metres(), time(), option::of(time()), vec(effect, 1..3)).prop_map(
        move |(range, cooldown, cast_time, effects)| {
            let mut skill = Skill::new(name);
            (skill.range, skill.cooldown, skill.cast_time, skill.effects) =
                (range, cooldown, cast_time.unwrap_or_default(), effects);
            skill.interruptible = name == SKILLS[0];
            skill
        },
    )
}

fn tree(name: &'static str) -> impl Strategy<Value = Arc<Tree>> {
    let leaf =
        prop_oneof![1 => node(Category::Condition), 2 => node(Category::Action)].prop_map(|leaf| vec![leaf]);
    let nodes = leaf.prop_recursive(4, 24, 4, |below| {
        let control = (node(Category::Control), vec(below.clone(), 2..5));
        prop_oneof![3 => control, 1 => (node(Category::Decorator), vec(below, 1))].prop_map(
            |(parent, children)| {
                let allowed = &parent.model().unwrap().children;
                let count = (children.len() as u16).clamp(*allowed.start(), *allowed.end());
                let children = children.into_iter().cycle().take(count.into());
                let mut nodes: Vec<_> = [vec![parent]].into_iter().chain(children).flatten().collect();
                nodes[1..].iter_mut().for_each(|node| node.depth += 1);
                nodes
            },
        )
    });
    nodes.prop_map(move |nodes| Arc::new(Tree::new(name, nodes).unwrap()))
}

/// Any node of the catalog, so that a new kind is tested as soon as it is listed.
fn node(category: Category) -> impl Strategy<Value = NodeSpec> {
    let models: Vec<_> = CATALOG.iter().filter(|model| model.category == category).collect();
    (select(models), 0..60_usize).prop_map(|(model, pick)| {
        let mut node = NodeSpec::new(model.tag, 0);
        for port in model.ports {
            let values: &[&str] = match port.name {
                "who" | "whom" => {
                    &["self", "target", "weakest_ally", "nearest_enemy", "Guard.target", PICKS[0]]
                }
                "aura" => &AURAS,
                "stacks" => &["1", "2"],
                "probability" => &["0.3", "0.9"],
                "retry_after" => &["0", "0.4"],
                "weights" => &["1"],
                "skill" => &SKILLS,
                "key" | "output_key" => &["alarm"],
                "value" if matches!(model.tag, "KeyAbove" | "KeyBelow") => &["1", "3"],
                "value" | "case_1" | "case_2" => &VALUES,
                "variable" => &["{alarm}"],
                "then_skip" => &["true", "false"],
                "msec" | "delay_msec" => &["100", "350"],
                "seconds" => &["0.2", "0.2", "{alarm}"],
                "percent" => &["50", "90"],
                "distance" => &["3", "8", "3", "8", "{alarm}"],
                _ => &["1", "2", "-1"],
            };
            node.ports.push((port.name.into(), values[pick % values.len()].into()));
        }
        node
    })
}

fn command() -> impl Strategy<Value = Command> {
    let radius = metres().prop_map(Targets::Radius);
    let several = vec(name(), 2..4).prop_map(|names| Targets::Many(names.into()));
    let picked = select(&PICKS[..]).prop_map(|pick| Targets::One(pick.into()));
    let targets = prop_oneof![8 => name().prop_map(Targets::One), 1 => picked, 1 => radius, 1 => several];
    let cast = select(&SKILLS[..]).prop_map(|skill| Action::Cast(skill.into()));
    let aimed =
        prop_oneof![20 => aimed_action(), 3 => cast, 1 => Just(Action::Hide), 1 => Just(Action::Reveal)];
    let flow =
        select(&[Flow::Battle, Flow::Battle, Flow::Battle, Flow::Battle, Flow::Paused, Flow::Result][..]);
    prop_oneof![
        30 => (name(), aimed, targets).prop_map(|(actor, action, targets)| {
            let mut command = Command::new(actor, action);
            command.targets = targets;
            command
        }),
        10 => (name(), own_action()).prop_map(|(actor, action)| Command::new(actor, action)),
        1 => select(&LATECOMERS[..]).prop_flat_map(actor).prop_map(Command::spawn),
        1 => flow.prop_map(|flow| Command::anonymous(Action::Flow(flow))),
    ]
}

fn aimed_action() -> impl Strategy<Value = Action> {
    let amount = || {
        (0..90_i64, option::of(1..40_i64))
            .prop_map(|(low, spread)| Amount { low, high: low + spread.unwrap_or(0) })
    };
    let label = || option::weighted(0.3, Just(Name::from("Strike")));
    prop_oneof![
        12 => (amount(), factor(), label()).prop_map(|(amount, threat_factor, label)| Action::Damage { amount, threat_factor, label }),
        3 => (amount(), factor(), label()).prop_map(|(amount, threat_factor, label)| Action::Heal { amount, threat_factor, label }),
        1 => time().prop_map(|duration| Action::Control { duration }),
        2 => option::of(time()).prop_map(|duration| Action::Taunt { duration }),
        1 => prop_oneof![option::of(time()).prop_map(|duration| Action::OrderAttack { duration }), Just(Action::Pick)],
        1 => Just(Action::Transfer { share: Action::DEFAULT_SHARE }),
        2 => (-90_000..90_000_i64, option::of(time())).prop_map(|(amount, duration)| {
            Action::Threat { amount: Milli::from_thousandths(amount), duration }
        }),
        1 => factor().prop_map(|factor| Action::ScaleThreat { factor }),
        8 => (select(&AURAS[..]), option::weighted(0.2, time())).prop_map(|(aura, duration)| Action::Aura { aura: aura.into(), duration }),
        1 => select(&AURAS[..]).prop_map(|aura| Action::Dispel { aura: aura.into() }),
    ]
}

fn own_action() -> impl Strategy<Value = Action> {
    use Action::{Despawn, Hide, Join, Kill, Leave, OffScreen, OnScreen, Reveal, Revive, Wipe};
    prop_oneof![
        6 => select(vec![Hide, Reveal, Reveal, Kill, Revive, Revive, Leave, Join, Join, Despawn, Wipe, OffScreen, OnScreen]),
        3 => position().prop_map(Action::Place),
        2 => position().prop_map(Action::Move),
        1 => (0..500_i64).prop_map(Action::SetHp),
        1 => prop_oneof![
            (1..500_i64).prop_map(Action::SetMaxHp),
            time().prop_map(|duration| Action::BeginCast { skill: SKILLS[0].into(), duration }),
            Just(Action::StopCast),
            option::of(select(&SKILLS[..])).prop_map(|skill| Action::ResetCooldown(skill.map(Name::from))),
        ],
        1 => option::of(select(&VALUES[..])).prop_map(|text| Action::Set { key: "alarm".into(), value: text.map(Value::from_attribute) }),
        1 => select(Status::ALL).prop_map(|status| Action::Answer { leaf: "Host".into(), status }),
        1 => Just(Action::Mark("note".into())),
    ]
}

fn name() -> impl Strategy<Value = Name> {
    prop_oneof![12 => select(&ROSTER[..]), 1 => select(&LATECOMERS[..])].prop_map(Name::from)
}

fn position() -> impl Strategy<Value = Position> {
    let coordinate = || prop_oneof![-2000..2000_i64, -12_000..12_000_i64].prop_map(Milli::from_thousandths);
    (coordinate(), coordinate()).prop_map(|(x, y)| Position::new(x, y, Milli::ZERO).unwrap())
}

fn metres() -> impl Strategy<Value = Milli> {
    (1000..12_000_i64).prop_map(Milli::from_thousandths)
}

fn factor() -> impl Strategy<Value = Milli> {
    select(&[1000, 1000, 1000, 0, 710, 1500][..]).prop_map(Milli::from_thousandths)
}

fn time() -> impl Strategy<Value = Seconds> {
    (10..1500_u64).prop_map(Seconds::from_millis)
}
