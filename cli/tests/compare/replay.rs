use aggro_core::{Fight, Milli, Tick};
use aggro_recorder::format::{Header, Memory, Options, Writer};
use aggro_recorder::source::Scenario;

use crate::{FIGHT, Folder};

/// The fight, in a file that claims a threshold under which Rogue would not have overtaken.
fn diverging() -> Vec<u8> {
    let (scenario, memory) = (Scenario::parse(FIGHT).unwrap(), Memory::default());
    let mut header = Header::new(scenario.setup().clone());
    header.setup.rules.threat.switch_threshold = Milli::whole(9000);
    let mut writer = Writer::new(memory.output(), header, &Options::default()).unwrap();
    let (mut fight, mut script) = (Fight::new(scenario.setup().clone()).unwrap(), scenario.script());
    for tick in 0..=scenario.last_tick().0 {
        fight.step(script.due(Tick(tick)));
        writer.write(fight.last_step(), Some(&fight)).unwrap();
    }
    writer.finish().unwrap();
    memory.bytes()
}

fn corpus() -> Folder {
    let folder = Folder::recorded(FIGHT);
    let whole = folder.read("fight.aggro");
    folder.write("all/a.aggro", &whole);
    folder.write("all/b & 乙.aggro", diverging());
    folder.write("all/deep/c.aggro", &whole[..whole.len() - 1]);
    folder.write("all/deep/d.AGGRO", "no recording");
    folder.write("all/notes.txt", "");
    folder.write("all/.hidden/e.aggro", "");
    folder
}

#[test]
fn a_divergence_comes_with_commands_that_work() {
    let folder = Folder::recorded(FIGHT);
    assert!(folder.expect(0, "replay fight.aggro").stdout.starts_with("fight.aggro: same: 201 ticks"));
    folder.write("old.aggro", diverging());
    let run = folder.expect(1, "replay old.aggro --json");
    assert_eq!((run.each("/verdict"), run.each("/tick")), (vec!["different".into()], vec![80.into()]));
    assert_eq!(run.each("/view/0"), ["aggro replay old.aggro -o old.new.aggro"]);
    assert_eq!(run.each("/view/1"), ["aggro view old.aggro old.new.aggro --tick 80"]);

    folder.expect(1, "replay old.aggro -o old.new.aggro");
    let run = folder.expect(1, "diff old.aggro old.new.aggro");
    assert!(
        run.stdout.contains("(tick 80)") && run.stdout.contains("Same inputs, different results."),
        "{}",
        run.stdout
    );
}

#[test]
fn a_corpus_is_reported_in_order_and_summed_up() {
    let folder = corpus();
    let run = folder.expect(2, "replay all all/a.aggro --json --junit report.xml");
    assert_eq!(run.each("/verdict"), ["same", "different", "unknown", "unknown"]);
    assert!(run.stderr.ends_with("4 recordings: 1 same, 1 different, 2 unknown\n"), "{}", run.stderr);

    let report = String::from_utf8(folder.read("report.xml")).unwrap();
    assert!(report.contains(r#"tests="4" failures="1" errors="2""#), "{report}");
    assert!(
        report.contains("b &amp; 乙.aggro") && report.contains(r#"<failure message="different at 4s"#),
        "{report}"
    );
    assert!(folder.expect(2, "replay all/a.aggro --junit report.xml").stderr.contains("--force"));
    folder.expect(0, "replay all/a.aggro --junit report.xml --force");
    assert!(
        folder.expect(2, "replay all/a.aggro --junit all/a.aggro --force").stderr.contains("also the input")
    );
}

#[test]
fn shards_hold_each_file_once() {
    let folder = corpus();
    let shards = [(2, "1/3"), (1, "2/3"), (2, "3/3")];
    let files = shards.map(|(status, shard)| {
        folder.expect(status, &format!("replay all --json --shard {shard}")).each("/file")
    });
    let mut files = files.concat();
    files.sort_by_key(ToString::to_string);
    assert_eq!(files, folder.expect(2, "replay all --json -j 1").each("/file"));
    for shard in ["0/3", "4/3", "3", "5/9"] {
        assert!(folder.expect(2, &format!("replay all --shard {shard}")).stderr.contains(shard));
    }
}

#[test]
fn nothing_to_replay_is_no_success() {
    let folder = Folder::recorded(FIGHT);
    folder.write("empty/notes.txt", "");
    assert!(folder.expect(2, "replay empty").stderr.contains("no recording"));
    assert!(folder.expect(2, "replay missing.aggro").stderr.contains("missing.aggro"));
}
