//! Whom a user means by a name.

use aggro_core::event::State;
use aggro_core::{Action, ActorSpec, Command, Fight, Setup, Tick};
use aggro_recorder::format::{Memory, Options};
use aggro_recorder::session::Session;
use aggro_recorder::source::{Check, Expectation};
use aggro_replayer::compare::unmet_in;
use aggro_replayer::describe::find_actor;
use aggro_replayer::diagnose::{Selection, explain, resolve_actor};
use aggro_replayer::export::{Format, export};
use aggro_replayer::timeline::Timeline;

use super::{fight, script};

fn spawn(name: &str, game_id: &str) -> Command {
    let mut spec = ActorSpec::new(name, "wild");
    spec.game_id = Some(game_id.into());
    Command::spawn(spec)
}

#[test]
fn a_games_id_means_its_living_holder_or_else_its_latest() {
    let ticks = [
        vec![spawn("Wolf", "7"), spawn("Bat", "8"), spawn("9", "1")],
        vec![Command::new("Wolf", Action::Kill), Command::new("Bat", Action::Despawn)],
        vec![spawn("Bear", "7"), spawn("Boar", "9")],
        vec![Command::new("Bear", Action::Kill)],
    ];
    let memory = Memory::default();
    let mut session =
        Session::new(Fight::new(Setup::default()).unwrap(), memory.output(), &Options::default()).unwrap();
    for commands in &ticks {
        session.step(commands).unwrap();
    }
    session.finish().unwrap();
    let mut timeline = Timeline::from_bytes(memory.bytes()).unwrap();

    let holder = |tick| find_actor(timeline.world_at(Tick(tick)).unwrap(), "7").unwrap().name().clone();
    assert_eq!([1, 2, 3].map(holder), ["Wolf", "Bear", "Bear"]);
    assert_eq!(["8", "9"].map(|asked| resolve_actor(&timeline, asked).unwrap()), ["Bat", "9"]);
}

#[test]
fn an_actor_whose_slot_is_used_again_is_still_found() {
    let summons = r#"0 Bat spawn team="keep"; 1 Bat despawn; 2 Bear spawn team="keep""#;
    let mut timeline = fight(&script(summons), &[]);
    assert_eq!(resolve_actor(&timeline, " bat").unwrap(), "Bat");
    assert_eq!(timeline.look_up("BEAR", Tick(0)).unwrap(), ("Bear".into(), Tick(40)));

    let mut refusal = |tick, name| explain(&mut timeline, Tick(tick), name, None).unwrap_err().to_string();
    assert_eq!(refusal(100, "bat"), "`bat` has despawned; it was in the fight from 0s");
    assert_eq!(refusal(0, "bear"), "`bear` is not in the fight yet; it spawns at 2s");
}

#[test]
fn an_actor_that_gave_up_its_slot_is_the_same_corpse_in_every_answer() {
    let wolves = |count| super::repeat(1000, 100, count, |n| format!("death Wolf{n}"));
    let answers = |count| {
        let lines =
            format!("0 death Tank; {} 90 threat Tank 5; 90 switch Tank; 95 switch null", wolves(count));
        let timeline = super::game(&lines);
        let (mut log, selection) = (Vec::new(), Selection::default());
        export(&timeline, Format::Text, &selection, &mut log, ()).unwrap();
        let log = String::from_utf8(log).unwrap();
        let findings = super::findings(&timeline).into_iter().map(|finding| finding.message);
        let of_tank = log.lines().filter(|line| line.contains("Tank")).map(String::from);
        (of_tank.chain(findings).collect::<Vec<_>>(), timeline)
    };
    let ((kept, mut few), (retired, mut timeline)) = (answers(1), answers(600));
    assert!(kept.iter().any(|answer| answer.contains("died at 0s")), "{kept:?}");
    assert_eq!(retired, kept);

    assert!(timeline.world_at(Tick(80_000)).unwrap().named("Tank").is_none());
    for (actor, not) in [("tank", None), ("Wolf0", Some("Tank"))] {
        let [kept, retired] =
            [&mut few, &mut timeline].map(|it| explain(it, Tick(80_000), actor, not).unwrap().to_string());
        assert_eq!(retired, kept);
    }

    let dead = Expectation::new("Tank".into(), Tick(1000)..=Tick(95_000), Check::State(State::Dead));
    let late = Expectation::new("Tank".into(), Tick(80_000)..=Tick(80_000), Check::State(State::Dead));
    assert_eq!(unmet_in(&[dead, late], &timeline).unwrap().len(), 0);
}
