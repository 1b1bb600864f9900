//! `why`, `state`, `check` and the exports give the same target, forcing, validity and numbers.

use aggro_core::{Actor, Tick, World};
use aggro_replayer::describe::{Figure, StateView};
use aggro_replayer::diagnose::{Code, Explanation, Finding, Footing, Selection, explain};
use aggro_replayer::export::Format;
use aggro_replayer::situation::{Invalid, Situation};
use aggro_replayer::timeline::Timeline;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::common::{fights, seeded};
use super::export::exported;
use super::{findings, trace};

/// The lines of a game that may do anything. There are enough of them for several keyframes.
fn traces() -> impl Strategy<Value = String> {
    let who = || select(&["Tank", "Rogue", "Mage"][..]);
    let turn = select(&["hide", "reveal", "reveal", "death", "spawn", "spawn"][..]);
    let line = prop_oneof![
        12 => (who(), 0..900).prop_map(|(who, after)| vec![format!("threat {who} {after}")]),
        3 => who().prop_map(|who| vec![format!("switch {who}")]),
        1 => who().prop_map(|who| vec![format!("taunt {who}")]),
        2 => who().prop_map(|who| vec![format!("taunt {who} 2"), format!("switch {who}")]),
        2 => (turn, who()).prop_map(|(turn, who)| vec![format!("{turn} {who}")]),
        2 => (who(), 0..45).prop_map(|(who, x)| vec![format!("place {who} {x}")]),
    ];
    vec(line, 190).prop_map(|times| {
        let lines = times.iter().zip(1..).flat_map(|(lines, n)| lines.iter().map(move |line| (n, line)));
        lines.fold("0 place Guard 0;".to_owned(), |text, (n, line)| {
            format!("{text}{} {line};", f64::from(n) / 10.0)
        })
    })
}

/// Holds every face to the situation at every half second. The situation is of a world that was
/// read from the start, as `check` reads it, and the faces seek.
fn assert_faces_agree(timeline: &Timeline) {
    let curve = exported(timeline, Format::Csv { every: "0.5".parse().unwrap() }, &Selection::default());
    let (curve, findings, known) = (curve.unwrap(), findings(timeline), timeline.known_rules());
    let mut cursor = timeline.cursor(..).unwrap();
    let step = timeline.tick_rate().per_second() as usize / 2;
    for tick in (0..=timeline.last_tick().0).step_by(step).map(Tick) {
        let world: &World = cursor.run_to(tick).unwrap().unwrap().world;
        let mut seeker = timeline.clone();
        for owner in world.actors().iter().filter(|actor| actor.is_owner() && actor.is_active()) {
            let situation = Situation::of(world, owner, &known);
            let why = explain(&mut timeline.clone(), tick, owner.name(), None).unwrap();
            let sought = seeker.world_at(tick).unwrap();
            assert_why(&situation, &why);
            assert_state(&why, &situation, StateView::of(sought, sought.actor(owner.id())).under(&known));
            assert_curve(&why, &curve);
            assert_findings(&situation, &findings);
        }
    }
}

fn assert_why(situation: &Situation<'_>, why: &Explanation) {
    assert_eq!(why.target.as_ref(), situation.target().map(Actor::name));
    let forced = situation.forcing().map(|forcing| forcing.source.name());
    let holds = forced.is_some() && forced == why.target.as_ref() && situation.target().unwrap().is_active();
    assert_eq!(why.gist.contains("forces the target"), holds, "{why}");
    for standing in &why.contenders {
        let source = situation.world.named(&standing.source).unwrap();
        let status = match situation.invalid(source) {
            Some(Invalid::Gone) => Footing::Gone,
            Some(Invalid::Hidden(_)) => Footing::Hidden,
            Some(Invalid::Far { .. }) => Footing::OutOfReach,
            Some(Invalid::Allied) => Footing::Allied,
            None if why.target.as_ref() == Some(&standing.source) => Footing::Target,
            None if forced.is_some_and(|forced| *forced != standing.source) => Footing::LockedOut,
            None if forced.is_none() && situation.is_passed_over(source) => Footing::Suppressed,
            None => Footing::Challenger,
        };
        assert_eq!((standing.status, Some(standing.threat)), (status, situation.threat(&standing.source)));
        assert!(standing.mark.is_none() || status == Footing::Challenger, "{why}");
    }
}

fn assert_state(why: &Explanation, situation: &Situation<'_>, view: StateView<'_>) {
    let (state, text) = (&json!(view)["actors"][why.actor.as_str()], view.to_string());
    assert_eq!(state["target"], json!(why.target));
    let forced = if situation.fixate().is_some() { "fixated_on" } else { "taunted_by" };
    assert_eq!(state[forced], json!(situation.forcing().map(|forcing| forcing.source.name())));
    assert_eq!(state["threat"].as_object().map_or(0, serde_json::Map::len), why.contenders.len());
    for standing in &why.contenders {
        assert_eq!(state["threat"][standing.source.as_str()], json!(standing.threat));
        let row = text.lines().find(|line| line.starts_with(&format!("  {} ", standing.source))).unwrap();
        let mark = standing.mark.filter(|_| standing.score == standing.threat);
        assert_eq!(
            row.split_once("needs ").map(|(_, mark)| mark.to_owned()),
            mark.map(|mark| Figure(mark).to_string())
        );
        if !row.contains("target") {
            assert_eq!(row.ends_with("hidden"), standing.status == Footing::Hidden, "{text}");
            assert_eq!(row.ends_with("out of reach"), standing.status == Footing::OutOfReach, "{text}");
        }
    }
}

fn assert_curve(why: &Explanation, curve: &str) {
    for standing in &why.contenders {
        let is_target = why.target.as_ref() == Some(&standing.source);
        let row =
            format!("\n{},{},{},{},{is_target}\n", why.time, why.actor, standing.source, standing.threat);
        assert!(curve.contains(&row), "{row}");
    }
}

/// A finding that happened once lasts from its first tick to its last.
fn assert_findings(situation: &Situation<'_>, findings: &[Finding]) {
    let is_open = |finding: &&Finding| {
        let now = situation.world.tick();
        finding.actor == *situation.owner.name()
            && finding.times == 1
            && finding.tick < now
            && now < finding.end_tick
    };
    for finding in findings.iter().filter(is_open) {
        match finding.code {
            Code::InvalidTarget => {
                assert!(situation.invalid(situation.target().unwrap()).is_some(), "{finding}");
            }
            Code::TauntIgnored if finding.variety.is_empty() => {
                assert!(situation.taunt().is_some() && situation.forcing().is_none(), "{finding}");
            }
            Code::MissedSwitch => assert!(situation.forcing().is_none(), "{finding}"),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_face_agrees_on_a_fight(random in fights()) {
        assert_faces_agree(&Timeline::from_bytes(random.record()).unwrap());
    }

    #[test]
    fn every_face_agrees_on_a_trace(lines in traces()) {
        assert_faces_agree(&trace(&lines));
    }
}

#[test]
fn a_taunt_in_a_trace_holds_on_every_face() {
    let mut timeline =
        trace("0 threat Rogue 500; 0 threat Tank 100; 0 switch Rogue; 1 taunt Tank 3; 1 switch Tank");
    let world = timeline.world_at(Tick(2000)).unwrap();
    let why = Explanation::of(world, world.named("Guard").unwrap());
    assert!(why.gist.starts_with("Tank's taunt forces the target until 4s"), "{why}");
    assert_eq!(json!(StateView::new(world))["actors"]["Guard"]["taunted_by"], "Tank");
}
