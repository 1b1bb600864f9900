use std::path::Path;

use aggro_core::{Action, ActorSpec, Authority, Command, Fight, RULES_VERSION, Setup, Step, Tick};
use aggro_recorder::format::{Header, Memory, Options, Output, Writer};
use aggro_recorder::session::Session;
use aggro_replayer::timeline::{Obstacle, ReadError, Refresh, SeekError, Timeline};

const FULL_HP: i64 = 1_000_000;

fn start(path: &Path, options: &Options) -> Session {
    let mut setup = Setup::default();
    setup.actors = vec![ActorSpec::new("Dummy", "keep")];
    setup.actors[0].hp = Some(FULL_HP);
    Session::new(Fight::new(setup).unwrap(), Output::create(path).unwrap(), options).unwrap()
}

/// Takes a hit point on each of `ticks` ticks.
fn wound(session: &mut Session, ticks: u32) {
    for _ in 0..ticks {
        session.step(&[Command::anonymous(Action::damage(1)).on("Dummy")]).unwrap();
    }
    session.flush().unwrap();
}

fn wounds_at(timeline: &mut Timeline, tick: Tick) -> Result<i64, SeekError> {
    Ok(FULL_HP - timeline.at(tick)?.world.actors()[0].hp().unwrap())
}

#[test]
fn a_file_is_followed_as_it_grows_and_when_it_is_replaced() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut session = start(&path, &Options::default());
    assert!(matches!(Timeline::open(&path), Err(ReadError::Empty)));

    wound(&mut session, 10);
    let mut timeline = Timeline::open(&path).unwrap();
    assert_eq!(wounds_at(&mut timeline, Tick(9)).unwrap(), 10);
    assert_eq!(timeline.refresh().unwrap(), Refresh::Unchanged);

    wound(&mut session, 10);
    assert!(matches!(wounds_at(&mut timeline, Tick(10)), Err(SeekError::OutOfRange { .. })));
    assert_eq!(timeline.refresh().unwrap(), Refresh::Grown);
    assert_eq!((wounds_at(&mut timeline, Tick(19)).unwrap(), timeline.is_closed()), (20, false));

    session.finish().unwrap();
    assert_eq!((timeline.refresh().unwrap(), timeline.is_closed()), (Refresh::Grown, true));

    wound(&mut start(&path, &Options::default()), 30);
    assert_eq!((timeline.refresh().unwrap(), timeline.last_tick()), (Refresh::Replaced, Tick(29)));
}

#[test]
fn a_capped_file_is_followed_as_it_loses_its_start() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut options = Options::default();
    options.max_size = Some(16_000);
    let mut session = start(&path, &options);
    wound(&mut session, 10);
    let mut timeline = Timeline::open(&path).unwrap();
    let mut earlier = timeline.clone();

    wound(&mut session, 10_000);
    assert_eq!(timeline.refresh().unwrap(), Refresh::Grown);
    let first = timeline.first_tick();
    assert!(matches!(wounds_at(&mut timeline, Tick(5)), Err(SeekError::OutOfRange { .. })));
    assert_eq!(wounds_at(&mut timeline, first).unwrap(), i64::from(first.0) + 1);
    assert_eq!(wounds_at(&mut earlier, Tick(5)).unwrap(), 6);
}

#[test]
fn a_seek_reads_no_steps_before_its_keyframe() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    wound(&mut start(&path, &Options::default()), 20_000);
    let timeline = Timeline::open(&path).unwrap();
    let mut cursor = timeline.cursor(Tick(15_000)..=Tick(15_000)).unwrap();
    while cursor.next().unwrap().is_some() {}
    assert!(cursor.integrity().events < 1000 && timeline.verify().unwrap().events > 40_000);
}

#[test]
fn a_recording_that_cannot_be_re_executed_says_why_and_still_opens() {
    let obstacle = |change: fn(&mut Header)| {
        let (memory, mut header) = (Memory::default(), Header::new(Setup::default()));
        change(&mut header);
        let mut writer = Writer::new(memory.output(), header, &Options::default()).unwrap();
        writer.write(&Step::default(), None).unwrap();
        writer.finish().unwrap();
        let mut timeline = Timeline::from_bytes(memory.bytes()).unwrap();
        timeline.at(Tick(0)).unwrap();
        timeline.obstacle()
    };
    assert_eq!(obstacle(|_| {}), None);
    assert_eq!(obstacle(|header| header.setup.rules.authority = Authority::Trace), Some(Obstacle::Trace));
    let other_rules = Obstacle::OtherRules { recorded: 99, ours: RULES_VERSION };
    assert_eq!(obstacle(|header| header.rules_version = 99), Some(other_rules));
}
