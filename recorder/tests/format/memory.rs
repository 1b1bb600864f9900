//! What recording costs the game's thread, and reading costs in memory.

use aggro_core::Tick;
use aggro_recorder::format::{Options, Output, Reader};
use aggro_recorder::session::Session;
use allocation_counter::measure;

use crate::fights::{self, blows};

#[test]
fn recording_adds_no_allocation_to_a_steady_tick() {
    let commands: Vec<_> = (0..12).map(Tick).map(blows).collect();
    let allocations = |mut session: Session| {
        let mut run =
            |ticks| commands.iter().cycle().take(ticks).for_each(|due| assert!(session.step(due).is_ok()));
        run(1200);
        measure(|| run(12_000)).count_total
    };
    let recorded =
        Session::new(fights::fight(), Output::stream(std::io::sink()), &Options::default()).unwrap();
    assert_eq!(allocations(recorded), allocations(Session::unrecorded(fights::fight())));
}

#[test]
fn reading_ten_times_the_length_takes_no_more_memory() {
    let peak = |ticks| {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut session =
            Session::new(fights::fight(), Output::create(&file).unwrap(), &Options::default()).unwrap();
        let commands = blows(Tick(3));
        (0..ticks).for_each(|_| assert!(session.step(&commands).is_ok()));
        session.finish().unwrap();
        let scan = || {
            let mut cursor = Reader::open(&file).unwrap().cursor(..).unwrap();
            while cursor.next().unwrap().is_some() {}
        };
        measure(scan).bytes_max
    };
    let (short, long) = (peak(8_000), peak(80_000));
    assert!(long < short + short / 4, "{long} bytes against {short}");
}
