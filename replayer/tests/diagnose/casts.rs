//! Casts that are lost, as `check` and `why` tell of them.

use aggro_recorder::import::import_in_memory;
use aggro_replayer::diagnose::{Limits, Selection, check, explain};
use aggro_replayer::export::Format;
use aggro_replayer::timeline::Timeline;

use super::export::exported;
use super::{NOTHING, fight, findings, found, script};

const BOLT: &str = r#"
[skills.bolt]
range = 20
cooldown = 4
cast_time = 1.5
effects = [{ do = "damage", amount = 5 }]
"#;
const FLINCH: &str = "<ReactiveSequence><IsHit/><Flinch/></ReactiveSequence>";
const CAST: &str = r#"<Cast skill="bolt"/>"#;
const PULL: &str = "0 Tank threat Guard amount=500";

/// Guard, who casts bolt every 4 s if these branches let it.
fn caster(branches: &[&str], lines: &str) -> Timeline {
    let nodes = format!(r#"<ReactiveFallback name="own">{}<Patrol/></ReactiveFallback>"#, branches.concat());
    let tree =
        format!(r#"trees = ['<root BTCPP_format="4"><BehaviorTree ID="own">{nodes}</BehaviorTree></root>']"#);
    let sets = ["actors.Guard.tree=own", r#"actors.Guard.skills=["bolt"]"#];
    fight(&format!("{tree}\n{}{BOLT}", script(&format!("{PULL}{lines}"))), &sets)
}

/// One whose casts are hit from `first` to `last`, counted from 0. There are five in all.
fn hit(first: u32, last: u32) -> Timeline {
    let (at, until) = (first * 4 + 1, last * 4 + 1);
    caster(
        &[FLINCH, CAST],
        &format!(r#"; {at} Tank damage Guard amount=5 label="Kick" every=4 until={until}"#),
    )
}

fn lost_at(mut timeline: Timeline, at: &str) -> Option<String> {
    let tick = timeline.tick_rate().tick_at(at.parse().unwrap());
    explain(&mut timeline, tick, "Guard", None).unwrap().lost_cast.map(|lost| lost.message)
}

#[test]
fn a_cast_that_is_hit_every_time_never_lands() {
    assert_eq!(found(&hit(0, 4)), ["cast_never_lands 0-17"]);
    assert_eq!(
        findings(&hit(0, 4))[0].message,
        "Guard lost 5 casts of bolt in a row, and landed none. The last was at 17s: Guard was hit by Tank's Kick."
    );
    assert_eq!(found(&hit(1, 4)), ["cast_never_lands 4-17"]);
}

#[test]
fn a_cast_that_lands_in_the_end_or_mostly_is_no_fault() {
    assert_eq!(found(&hit(0, 3)), NOTHING);
    assert_eq!(found(&hit(2, 4)), NOTHING);
    let mut strict = Limits::default();
    strict.lost_casts = 2;
    assert_eq!([2, 3].map(|first| check(&hit(first, 4), &strict, ()).unwrap().findings.len()), [1, 0]);
}

#[test]
fn a_cast_that_a_command_began_is_explained_but_is_no_fault_of_the_ai() {
    let ordered = "0 Guard cast Tank skill=\"bolt\" every=4; 1 Tank control Guard duration=0.5 every=4";
    let sets = [r#"actors.Guard.skills=["attack","bolt"]"#, "skills.bolt.interruptible=true"];
    let ordered = fight(&(script(ordered) + BOLT), &sets);
    assert_eq!(found(&ordered), NOTHING);
    assert!(lost_at(ordered, "2").unwrap().ends_with("Guard was hit by Tank's control."));
}

#[test]
fn a_condition_that_the_cast_itself_turns_is_named() {
    let under = |tag| caster(&[&format!(r#"<{tag}><SkillReady skill="bolt"/>{CAST}</{tag}>"#)], "");
    let finding = findings(&under("ReactiveSequence")).remove(0);
    assert!(
        finding.message.ends_with("the tree halted it when SkillReady failed (bolt is ready at 20s)."),
        "{finding}"
    );
    assert_eq!(found(&under("Sequence")), NOTHING);
}

#[test]
fn a_trace_shows_the_fault_and_need_not_say_that_a_cast_landed() {
    let log = exported(&hit(0, 4), Format::Jsonl, &Selection::default()).unwrap();
    let found_in = |log: &str| found(&Timeline::from_bytes(import_in_memory(log).unwrap()).unwrap());
    assert_eq!(found_in(&log), ["cast_never_lands 0-17"]);

    let log = exported(&hit(0, 3), Format::Jsonl, &Selection::default()).unwrap();
    let silent: Vec<_> = log.lines().filter(|line| !line.contains("cast_landed")).collect();
    assert_eq!(found_in(&silent.join("\n")), NOTHING);
}

#[test]
fn why_tells_of_a_lost_cast_until_the_skill_lands() {
    assert_eq!(lost_at(hit(0, 1), "0.5"), None);
    assert_eq!(
        lost_at(hit(0, 1), "9").unwrap(),
        "Guard's bolt on Tank, begun at 4s, was lost at 5s: Guard was hit by Tank's Kick. That makes 2 in a row."
    );
    assert_eq!(lost_at(hit(0, 1), "9.5"), None);
}

#[test]
fn why_names_what_a_cast_was_lost_to() {
    let flee = r#"<ReactiveSequence name="flee"><KeyEquals key="afraid" value="true"/><Wait seconds="9"/></ReactiveSequence>"#;
    let hurried = format!(r#"<Timeout msec="1000">{CAST}</Timeout>"#);
    let cases: [(&[&str], &str, &str); 4] = [
        (
            &[flee, CAST],
            r#"; 1 Guard set key="afraid" value=true"#,
            "the tree halted it for own > flee > Wait.",
        ),
        (&[&hurried], "", "the tree halted it when Timeout failed (its 1s ran out)."),
        (&[CAST], "; 1 Tank kill", "the target was gone."),
        (&[CAST], "; 1 Guard kill", "Guard died."),
    ];
    for (branches, lines, cause) in cases {
        let message = lost_at(caster(branches, lines), "2").unwrap();
        assert!(message.ends_with(cause), "{message}");
    }
}
