//! The last seconds in memory, and dumps of them.

use std::time::Duration;

use super::*;

fn ring(seconds: u64) -> Game {
    let mut game = builder().record_last(Duration::from_secs(seconds)).start().unwrap();
    game.spawn(GUARD, "Guard", ORIGIN).and(game.spawn(TANK, "Tank", ORIGIN)).unwrap();
    game
}

#[test]
fn a_dump_holds_the_last_seconds_however_long_the_game_has_run() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), ring(20));
    let mut sizes = Vec::new();
    for minute in 1..=6 {
        for _ in 0..1200 {
            game.damage(TANK, GUARD, 3).unwrap();
            run(&mut game, 1);
        }
        let path = folder.path().join("最后.aggro");
        game.dump(&path).unwrap();
        // These are after the request, and so are not in the dump.
        game.mark("later").unwrap();
        game.wait_for_dump().unwrap();
        assert!(!game.is_dumping());

        let reader = Reader::open(&path).unwrap();
        assert!(reader.verify().unwrap().is_complete());
        assert_eq!(reader.last_tick(), Some(Tick(minute * 1200)));
        assert!(
            (400..500).contains(&(minute * 1200 + 1 - reader.first_tick().0)),
            "{:?}",
            reader.first_tick()
        );
        sizes.push(reader.size());
    }
    assert!(sizes[5] < sizes[0] * 5 / 4, "{sizes:?}");
}

#[test]
fn a_quiet_game_drops_its_old_seconds_too() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), ring(10));
    run(&mut game, 5000);
    game.dump(folder.path().join("quiet.aggro")).unwrap();
    game.finish().unwrap();
    assert!((4600..=4801).contains(&Reader::open(folder.path().join("quiet.aggro")).unwrap().first_tick().0));
}

#[test]
fn a_dump_that_fails_is_reported_and_the_ring_goes_on() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), ring(10));
    let (bad, good) = (folder.path().join("no folder/a.aggro"), folder.path().join("a.aggro"));
    assert!(game.dump(&good).unwrap_err().to_string().contains("advance it first"));
    run(&mut game, 5);
    game.dump(&bad).unwrap();
    assert!(game.wait_for_dump().unwrap_err().to_string().contains("no folder"));
    game.dump(&good).and(game.wait_for_dump()).unwrap();
    game.dump(&bad).unwrap();
    assert!(game.finish().is_err() && good.is_file());
}

#[test]
fn only_a_ring_can_be_dumped() {
    let (mut game, _) = fight("Guard");
    assert!(game.dump("unwritten.aggro").unwrap_err().to_string().contains("`record_last`"));
}
