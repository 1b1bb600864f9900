//! A user's AI in Rust, on the facts of a trace and of a scenario.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use aggro_recorder::import::import_in_memory;
use aggro_recorder::source::{Overrides, Scenario};
use aggro_recorder::trace::{Ai, Fact, TraceWriter};
use aggro_replayer::compare::{Assert, Filter, Rates, Report, Trial, Verdict, meets_expectations, replay_by};
use aggro_replayer::decider::{Decider, HarnessFault, RunError};
use aggro_replayer::diagnose::{Code, Limits, check};
use aggro_replayer::{assert_ai_replays, assert_meets_expectations, assert_no_findings};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{FIGHT, complaint, open, scenario};

/// Threat in floats that decay by the frame, so that any rounding of a fact shows in its decisions.
#[derive(Default)]
struct Guard {
    threat: BTreeMap<String, f32>,
    target: Option<String>,
    /// The planted change: this hit, counted from 1, gives so much more threat.
    planted: Option<(usize, f32)>,
    hits: usize,
}

impl Guard {
    fn hit(&mut self, source: &str, amount: f32, log: &mut TraceWriter) {
        self.hits += 1;
        let more = self.planted.filter(|&(hit, _)| hit == self.hits).map_or(0.0, |(_, more)| more);
        let threat = self.threat.entry(source.to_owned()).or_default();
        *threat += amount * 1000.0 + more;
        log.threat("Guard", source, *threat);
    }

    fn think(&mut self, dt: f32, log: &mut TraceWriter) {
        self.threat.values_mut().for_each(|threat| *threat *= 1.0 - dt);
        let best = self
            .threat
            .iter()
            .max_by(|one, other| one.1.total_cmp(other.1))
            .map(|(source, _)| source.clone());
        if best != self.target {
            log.switch("Guard", best.as_ref());
            self.target = best;
        }
    }
}

impl Ai for Guard {
    fn fact(&mut self, fact: &Fact<'_>, log: &mut TraceWriter) {
        match fact.kind() {
            "damage" if fact.text("target").unwrap() == "Guard" => {
                self.hit(&fact.text("source").unwrap(), fact.get("amount").unwrap(), log);
            }
            "death" => drop(self.threat.remove(&fact.text("actor").unwrap())),
            "think" => self.think(fact.get("dt").unwrap_or(0.0), log),
            _ => {}
        }
    }
}

/// A frame's length; who hits in it, and for how much; and whether that one dies after the AI has run.
type Frame = (f32, Option<(u8, f32)>, bool);

/// The trace that a game would log, and the time of each hit.
fn session(start: f32, frames: &[Frame]) -> (String, Vec<f32>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut log, mut guard) = (TraceWriter::create(file.path()).unwrap(), Guard::default());
    let (mut now, mut hits) = (start, Vec::new());
    for &(dt, hit, dies) in frames {
        now += dt;
        log.set_time(now.into());
        if let Some((source, amount)) = hit {
            log.damage(source, "Guard", amount);
            guard.hit(&source.to_string(), amount, &mut log);
            hits.push(now);
        }
        log.think(dt);
        guard.think(dt, &mut log);
        if let Some((source, _)) = hit.filter(|_| dies) {
            log.death(source);
            guard.threat.remove(&source.to_string());
            log.spawn(source);
        }
    }
    log.flush().unwrap();
    (std::fs::read_to_string(file.path()).unwrap(), hits)
}

fn replayed<A: Ai>(trace: &str, filter: &Filter, new: impl Fn() -> A + Send + Sync + 'static) -> Report {
    let timeline = open(import_in_memory(trace).unwrap());
    replay_by(&timeline, &Decider::own(new), filter, |_| ControlFlow::Continue(()))
}

fn planted(hit: usize, more: f32) -> impl Fn() -> Guard + Send + Sync + 'static {
    move || Guard { planted: Some((hit, more)), ..Guard::default() }
}

fn three_hits() -> String {
    session(
        0.0,
        &[(0.5, Some((1, 1.0)), false), (0.25, Some((2, 0.1)), false), (0.25, Some((2, 3.0)), false)],
    )
    .0
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_unchanged_ai_is_the_same_and_a_planted_change_is_found_at_its_time(
        start in 0.0_f32..50.0,
        first in 1.0_f32..99.0,
        mut frames in prop::collection::vec((0.0002_f32..0.05, prop::option::of((1_u8..4, 1.0_f32..99.0)), prop::bool::weighted(0.1)), 1..80),
        which in any::<prop::sample::Index>(),
    ) {
        frames[0].1 = Some((1, first));
        let (trace, hits) = session(start, &frames);
        let same = replayed(&trace, &Filter::default(), Guard::default);
        prop_assert_eq!(same.verdict(), Verdict::Same, "{}", same);

        let hit = which.index(hits.len());
        let report = replayed(&trace, &Filter::default(), planted(hit + 1, 5.0));
        prop_assert_eq!(report.verdict(), Verdict::Different, "{}", report);
        let found = report.difference().unwrap().time().nanos() as f64 / 1e9;
        prop_assert!((found - f64::from(hits[hit])).abs() <= 0.000_501, "{} for {}", found, hits[hit]);
    }
}

#[test]
fn a_filter_and_a_tolerance_narrow_the_decisions() {
    let trace = three_hits();
    let verdict = |filter: Filter, more| replayed(&trace, &filter, planted(2, more)).verdict();
    assert_eq!(verdict(Filter::default(), 0.5), Verdict::Different);
    assert_eq!(verdict(Filter::default().tolerance("0.6".parse().unwrap()), 0.5), Verdict::Same);
    assert_eq!(verdict(Filter::default().only(["switch"]), 0.5), Verdict::Same);
    assert_eq!(verdict(Filter::default().only(["switch"]), 5000.0), Verdict::Different);
    assert_eq!(verdict(Filter::default().actor("1").only(["threat"]), 0.5), Verdict::Same);
    // Facts cannot differ, so comparing only those proves nothing.
    assert_eq!(verdict(Filter::default().only(["damage"]), 5000.0), Verdict::Unknown);

    let without_threat: Vec<_> = trace.lines().filter(|line| !line.contains("threat")).collect();
    assert_eq!(
        replayed(&without_threat.join("\n"), &Filter::default(), planted(2, 0.5)).verdict(),
        Verdict::Same
    );
}

#[test]
fn the_report_says_what_came_of_it_and_nothing_of_deaths() {
    let text = replayed(&three_hits(), &Filter::default(), planted(2, 5000.0)).to_string();
    for words in ["different at 0.75s", "At 0.75s, Guard attacks 2, not 1.", "still those of the old run"] {
        assert!(text.contains(words), "{text}");
    }
    assert!(!text.contains("No death"), "{text}");
}

#[test]
fn an_ai_that_is_not_deterministic_is_told_from_one_that_changed() {
    let runs = AtomicU32::new(1);
    let unsteady = move || planted(2, runs.fetch_add(1, Ordering::Relaxed) as f32)();
    let report = replayed(&three_hits(), &Filter::default(), unsteady);
    assert!(report.reason().unwrap().contains("not deterministic"), "{report}");
    assert_eq!(crate::json(&report)["deterministic"], false);
    assert_eq!(
        crate::json(&replayed(&three_hits(), &Filter::default(), planted(2, 1.0)))["deterministic"],
        true
    );
}

/// Keeps what it is given, and decides nothing.
struct Listener(Arc<Mutex<Vec<Value>>>);

impl Ai for Listener {
    fn fact(&mut self, fact: &Fact<'_>, _: &mut TraceWriter) {
        let keys = [
            "actor",
            "source",
            "target",
            "amount",
            "duration",
            "factor",
            "hp",
            "owner",
            "position",
            "dt",
            "switch_threshold",
        ];
        let fields = keys.into_iter().filter_map(|key| Some((key, fact.get::<Value>(key)?)));
        let fact = json!([fact.time(), fact.kind(), fields.collect::<Value>()]);
        self.0.lock().unwrap().push(fact);
    }
}

fn heard(listen: impl FnOnce(Decider)) -> Vec<Value> {
    let facts = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&facts);
    listen(Decider::own(move || Listener(Arc::clone(&kept))));
    facts.lock().unwrap().clone()
}

#[test]
fn a_trace_with_no_think_gets_one_after_each_time() {
    let trace = r#"
        {"time": 0.10000001, "kind": "damage", "source": 1, "target": 2, "amount": 0.123456789}
        {"time": 0.10000001, "kind": "switch", "owner": 2, "to": 1}
        {"time": 0.10000001, "kind": "own_kind"}
        {"time": 0.05, "kind": "hide", "actor": 1}"#;
    let timeline = open(import_in_memory(trace).unwrap());
    let facts = heard(|decider| {
        drop(replay_by(&timeline, &decider, &Filter::default(), |_| ControlFlow::Continue(())));
    });
    let expected = json!([
        [0.100_000_01, "damage", {"source": 1, "target": 2, "amount": 0.123_456_789}],
        [0.100_000_01, "own_kind", {}],
        [0.100_000_01, "think", {}],
        [0.05, "hide", {"actor": 1}],
        [0.05, "think", {}],
    ]);
    assert_eq!(json!(facts[..5]), expected);
}

/// The `key` of each fact of these kinds that an AI gets from a scenario.
fn told(text: &str, overrides: Overrides, kinds: &'static [&str], key: &'static str) -> Value {
    struct Reader(Arc<Mutex<Vec<Value>>>, &'static [&'static str], &'static str);
    impl Ai for Reader {
        fn fact(&mut self, fact: &Fact<'_>, _: &mut TraceWriter) {
            let value = self.1.contains(&fact.kind()).then(|| fact.get(self.2).unwrap_or_default());
            self.0.lock().unwrap().extend(value);
        }
    }
    let values = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&values);
    let decider = Decider::own(move || Reader(Arc::clone(&kept), kinds, key));
    let scenario = Scenario::parse_with(text, &decider.admitted_by(overrides)).unwrap();
    // As a hunt saves it.
    let saved =
        Scenario::parse_with(&scenario.to_toml(), &decider.admitted_by(Overrides::default())).unwrap();
    decider.run(&saved).unwrap();
    json!(*values.lock().unwrap())
}

const WITH_FACTORS: &str = r#"
    duration = 1
    actors = [{ name = "Guard", team = "keep", tree = "guard" }, { name = "Tank", team = "party", skills = ["slam"] }]
    commands = [
      { at = 0, actor = "Tank", do = "damage", target = "Guard", amount = 1 },
      { at = 0, actor = "Tank", do = "damage", target = "Guard", amount = 1, threat_factor = 4 },
      { at = 0, actor = "Tank", do = "heal", target = "Tank", amount = 1, threat_factor = 0 },
      { at = 0, actor = "Tank", do = "cast", skill = "slam", target = "Guard" },
    ]
    [skills.slam]
    threat_factor = 3
    effects = [{ do = "control" }, { do = "damage", amount = 1, threat_factor = 0.5, after = 0.5 }]"#;

#[test]
fn an_ai_is_told_the_threat_factor_of_a_command_and_of_a_skill() {
    let factors = told(WITH_FACTORS, Overrides::default(), &["damage", "heal", "control"], "threat_factor");
    assert_eq!(factors, json!([null, 4, 0, 3, 1.5]));
}

#[test]
fn an_ai_is_told_the_rules_of_a_config_that_was_learned_from_a_trace() {
    let config = "selector = 'other'\ntaunt_forces = false\nthink_interval = 0.4\n\
        [threat]\ndecay_per_second = 7\n[actors.Tank]\nthreat_factor = 2\n[actors.Knight]\nthreat_factor = 3";
    let told = |kinds, key| told(WITH_FACTORS, Overrides::default().config_text(config), kinds, key);
    assert_eq!(told(&["rules"], "taunt_forces"), json!([false, false]));
    assert_eq!(told(&["rules"], "think_interval"), json!([0.4, 0.4]));
    assert_eq!(told(&["rules"], "decay_per_second"), json!([7, 7]));
    assert_eq!(told(&["spawn"], "selector"), json!(["other", null]));
    assert_eq!(told(&["spawn"], "threat_factor"), json!([null, 2]));

    let typo = Overrides::default().set("actors.Tnak.threat_factor=2").own_ai();
    assert!(Scenario::parse_with(WITH_FACTORS, &typo).unwrap_err().to_string().contains("`Tank`"));
}

#[test]
fn a_fight_runs_once_for_all_its_expectations() {
    let text =
        format!("expect = [{{ actor = 'Guard', no_finding = 'flapping', switches = 0 }}]\n{WITH_FACTORS}");
    let facts = heard(|decider| {
        let trial = Trial::Scenario(Box::new(scenario(&text, &[])), decider);
        assert_eq!(Rates::of_run(&trial, 0).unwrap().passed().count, 1);
    });
    assert_eq!(facts.iter().filter(|fact| fact[1] == "rules").count(), 1);
}

#[test]
fn a_scenario_passes_on_only_what_took_effect() {
    let text = r#"
        duration = 4
        tick_rate = 1
        actors = [
          { name = "Guard", team = "keep", hp = 500, tree = "guard", threat = { switch_threshold = 7 } },
          { name = "Tank", team = "party", position = [1, 0], speed = 1, skills = ["fade"] },
        ]
        commands = [
          { at = 0, actor = "Guard", do = "damage", target = "Tank", amount = 10 },
          { at = 0, actor = "Tank", do = "heal", target = "Tank", amount = 99 },
          { at = 0, actor = "Tank", do = "taunt", target = "Guard" },
          { at = 0, actor = "Tank", do = "cast", skill = "fade", target = "Guard" },
          { at = 0, actor = "Tank", do = "move", position = [3, 0] },
          { at = 3, actor = "Tank", do = "kill" },
          { at = 3, actor = "Tank", do = "threat", target = "Guard", amount = 1 },
          { at = 3, actor = "Tank", do = "revive" },
          { at = 4, actor = "Tank", do = "threat", target = "Guard", amount = -5, duration = 2 },
          { at = 4, actor = "Guard", do = "wipe" },
        ]
        expect = [{ actor = "Tank", rejected = 1 }]
        [skills.fade]
        effects = [{ do = "scale_threat", factor = 0.5 }]"#;
    let facts = heard(|decider| assert!(meets_expectations(&scenario(text, &[]), &decider).unwrap()));
    let expected = json!([
        [0.0, "rules", {"switch_threshold": 25}],
        [0.0, "spawn", {"actor": "Guard", "hp": 500, "owner": true, "position": [0, 0]}],
        [0.0, "rules", {"actor": "Guard", "switch_threshold": 7}],
        [0.0, "spawn", {"actor": "Tank", "hp": 100, "position": [1, 0]}],
        [0.0, "damage", {"source": "Guard", "target": "Tank", "amount": 10, "hp": 90}],
        [0.0, "heal", {"source": "Tank", "target": "Tank", "amount": 10, "hp": 100}],
        [0.0, "taunt", {"source": "Tank", "target": "Guard", "duration": 3}],
        [0.0, "cast", {"actor": "Tank", "target": "Guard"}],
        [0.0, "scale_threat", {"source": "Tank", "target": "Guard", "factor": 0.5}],
        [0.0, "think", {"dt": 1}],
        [1.0, "place", {"actor": "Tank", "position": [2, 0]}],
        [1.0, "think", {"dt": 1}],
        [2.0, "place", {"actor": "Tank", "position": [3, 0]}],
        [2.0, "think", {"dt": 1}],
        [3.0, "death", {"actor": "Tank"}],
        [3.0, "spawn", {"actor": "Tank", "hp": 100, "position": [3, 0]}],
        [3.0, "think", {"dt": 1}],
        [4.0, "add_threat", {"source": "Tank", "target": "Guard", "amount": -5, "duration": 2}],
        [4.0, "wipe", {"actor": "Guard"}],
        [4.0, "think", {"dt": 1}],
    ]);
    assert_eq!(json!(facts), expected);
}

/// Switches when a source passes its target by the margin: that of the `rules` line, if it follows that.
#[derive(Default)]
struct Fickle {
    follows_rules: bool,
    margin: f64,
    threat: BTreeMap<String, f64>,
    target: String,
}

impl Ai for Fickle {
    fn fact(&mut self, fact: &Fact<'_>, log: &mut TraceWriter) {
        if let Some(margin) = fact.number("switch_threshold").filter(|_| self.follows_rules) {
            self.margin = margin;
        }
        let Some((source, amount)) = fact.text("source").zip(fact.number("amount")) else { return };
        *self.threat.entry(source.clone()).or_default() += amount;
        log.threat("Guard", &source, self.threat[&source]);
        if self.threat.get(&self.target).is_none_or(|held| self.threat[&source] > held + self.margin) {
            log.switch("Guard", Some(&source));
            self.target = source;
        }
    }
}

#[test]
fn a_cure_is_sought_on_an_ai_that_follows_its_rules() {
    let text = r#"
        duration = 6
        tick_rate = 4
        threat = { switch_threshold = 0, decay_per_second = 0 }
        actors = [
          { name = "Guard", team = "keep", hp = 9000, selector = "highest_threat" },
          { name = "A", team = "party" },
          { name = "B", team = "party" },
        ]
        commands = [
          { at = 0, actor = "A", do = "damage", target = "Guard", amount = 5 },
          { at = 0.25, every = 0.5, actor = "B", do = "damage", target = "Guard", amount = 10 },
          { at = 0.5, every = 0.5, actor = "A", do = "damage", target = "Guard", amount = 10 },
        ]"#;
    let cure = |follows_rules| {
        let (decider, limits) =
            (Decider::own(move || Fickle { follows_rules, ..Fickle::default() }), Limits::default());
        let timeline = decider.run(&scenario(text, &[])).unwrap();
        let mut report = check(&timeline, &limits, ()).unwrap();
        report.find_cures_by(&timeline, &limits, &decider);
        let flapping = report.findings.into_iter().find(|finding| finding.code == Code::Flapping).unwrap();
        flapping.cure.map(|cure| format!("{}={}", cure.setting, cure.value))
    };
    assert_eq!([cure(true), cure(false)], [Some("threat.switch_threshold=5".to_owned()), None]);
}

/// Does what its function does with each fact.
struct Scripted(fn(&Fact<'_>, &mut TraceWriter));

impl Ai for Scripted {
    fn fact(&mut self, fact: &Fact<'_>, log: &mut TraceWriter) {
        self.0(fact, log);
    }
}

#[test]
fn a_failure_has_its_kind_and_the_recording_so_far() {
    let failure = |ai| match Decider::own(move || Scripted(ai)).run(&scenario(FIGHT, &[])) {
        Err(RunError::Harness(error)) => error,
        other => panic!("{other:?}"),
    };
    let crashed = failure(|fact, log| {
        assert!(fact.time() < 1.0, "no table");
        log.switch("Guard", Some("Tank"));
    });
    assert_eq!(
        (crashed.kind, &crashed.message[..]),
        (HarnessFault::Crashed, "the harness panicked: no table")
    );
    let mut recording = crashed.recording.unwrap();
    assert!(recording.world_at(aggro_core::Tick(0)).unwrap().named("Guard").unwrap().target().is_some());

    let lacking = failure(|_, log| drop(log.line("switch").with("owner", "Guard")));
    assert!(lacking.kind == HarnessFault::BadLine && lacking.message.contains("`to`"), "{lacking}");
    let late = failure(|_, log| {
        log.set_time(9999.0);
        log.reset("Guard");
    });
    assert!(late.kind == HarnessFault::BadLine && late.message.contains("`time` is outside"), "{late}");
}

#[test]
fn the_assertions_take_an_ai_expectations_and_findings() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let trace = write("game.jsonl", &three_hits());
    assert_ai_replays(&trace, Guard::default);
    assert!(
        complaint(|| assert_ai_replays(&trace, planted(1, 1.0)))
            .contains("does not replay: different at 0.5s")
    );

    let expected = write(
        "expected.toml",
        r#"expect = [{ at = 0.8, actor = "Guard", target = "2" }, { actor = "Guard", switches = 2 }]"#,
    );
    assert!(complaint(|| Assert::new().meets(&trace, &expected)).contains("expected 2, found 1"));
    Assert::new().ai(planted(2, 5000.0)).meets(&trace, &expected);
    let slip = write("slip.toml", r#"expect = [{ actor = "Guard", not_target = "Gaurd" }]"#);
    assert!(complaint(|| Assert::new().meets(&trace, &slip)).contains("did you mean `Guard`?"));

    let fight =
        |target| scenario(FIGHT, &[&format!("expect=[{{ at = 5, actor = 'Guard', target = '{target}' }}]")]);
    assert_meets_expectations(fight("Rogue"));
    assert!(complaint(|| assert_meets_expectations(fight("Tank"))).contains("expected Tank, found Rogue"));
    assert!(complaint(|| assert_meets_expectations(scenario(FIGHT, &[]))).contains("no `expect` entries"));
    let idle = Assert::new().ai(|| Scripted(|_, _| {}));
    assert!(complaint(|| idle.meets_expectations(fight("Rogue"))).contains("expected Rogue, found none"));

    let steady = Assert::new().ai(Guard::default);
    steady.deterministic(&trace);
    steady.replays(fight("Rogue"));
    assert_no_findings(fight("Rogue"));
    let corpse = r#"
        {"time": 1, "kind": "switch", "owner": "Guard", "to": "Tank"}
        {"time": 2, "kind": "death", "actor": "Tank"}
        {"time": 3, "kind": "think"}
        {"time": 5, "kind": "damage", "source": "Guard", "target": "Tank", "amount": 5}
        {"time": 9, "kind": "switch", "owner": "Guard", "to": null}"#;
    assert!(complaint(|| assert_no_findings(write("corpse.jsonl", corpse))).contains("invalid_target"));
}
