mod readings;

use std::collections::BTreeSet;

use aggro_core::event::Cause;
use aggro_replayer::diagnose::{Explanation, explain};
use aggro_replayer::timeline::Timeline;

use super::{fight, script, trace};

const OPENING: &str = "0 Tank damage Guard amount=400; 0 Rogue damage Guard amount=100";
const SKILLS: &str = r#"
[skills.bolt]
range = 20
cast_time = 3
effects = [{ do = "damage", amount = 5 }]
[skills.growl]
range = 5
cooldown = 8
cast_time = 0.5
interruptible = true
effects = [{ do = "taunt" }]
"#;

#[track_caller]
fn why(mut timeline: Timeline, at: &str, not: Option<&str>) -> Explanation {
    let tick = timeline.tick_rate().tick_at(at.parse().unwrap());
    explain(&mut timeline, tick, "Guard", not).unwrap()
}

fn after_opening(lines: &str, sets: &[&str]) -> Timeline {
    fight(&(script(&format!("{OPENING}; {lines}")) + SKILLS), sets)
}

#[test]
fn every_cause_is_explained() {
    let mut seen = BTreeSet::new();
    for (lines, at) in [
        (r#"1 - mark label="nothing""#, "2"),
        ("1 Guard kill", "2"),
        ("1 Rogue taunt Guard", "2"),
        ("1 Tank kill", "2"),
        ("1 Tank leave", "2"),
        ("1 Tank place position=[41,0]", "2"),
        ("1 Tank hide", "2"),
        ("1 Rogue taunt Guard", "4.5"),
        ("1 Tank scale_threat Guard factor=0", "2"),
        (r#"1 Rogue damage Guard amount=325 label="Backstab""#, "1"),
    ] {
        let explanation = why(after_opening(lines, &[]), at, Some("Tank"));
        let cause = explanation.cause.unwrap();
        insta::assert_snapshot!(cause.as_str(), explanation, lines);
        seen.insert(cause);
    }
    assert_eq!(seen, Cause::ALL.iter().copied().filter(|&cause| cause <= Cause::Overtaken).collect());
}

#[test]
fn why_not_gives_the_first_obstacle_with_its_numbers() {
    let cases: [(&str, &[&str], &str, &str); 10] = [
        (
            "1 Rogue damage Guard amount=313",
            &[],
            "short",
            "12 short of its mark of 417: Tank's 392 plus the switch_threshold of 25",
        ),
        (
            "1 Rogue place position=[9,0]",
            &["threat.switch_ratio_far=1.3"],
            "short",
            "392 times the switch_ratio_far of 1.3, plus",
        ),
        (
            "1 Rogue place position=[1.5,0]",
            &["actors.Guard.selector=nearest"],
            "short",
            "1.5 m short of its mark of 0 m",
        ),
        ("1 Rogue hide", &[], "hidden", "hidden since 1s"),
        ("1 Rogue place position=[41,0]", &[], "forgotten", "at 1s, 41 m away"),
        (
            "1 Rogue place position=[9,0]",
            &["threat.reach=5"],
            "out_of_reach",
            "9 m away, beyond the reach of 5 m",
        ),
        ("1.4 Tank taunt Guard", &[], "locked_out", "until 4.4s"),
        ("1 Rogue kill", &[], "dead", "died at 1s"),
        ("1 Guard wipe", &[], "no_threat", "when the table was wiped"),
        (r#"1 - flow state="result""#, &[], "fight_over", "over"),
    ];
    for (lines, sets, code, words) in cases {
        let not = why(after_opening(lines, sets), "2", Some("rogue")).why_not.unwrap();
        assert!(not.code == code && not.message.contains(words), "{lines}: {not:?}");
    }
}

#[test]
fn each_taunt_is_listed_with_what_became_of_it() {
    let growls = r#"actors.Rogue.skills=["growl"]"#;
    let cases: [(&str, &[&str], &str, &str); 11] = [
        ("1 Rogue hide; 2 Rogue taunt Guard", &[], "rejected", "Rogue is hidden"),
        (
            r#"1 Rogue place position=[9,0]; 2 Rogue cast Guard skill="growl""#,
            &[growls],
            "rejected",
            "out of range",
        ),
        (
            r#"2 Rogue cast Guard skill="growl"; 2.2 Guard control Rogue duration=1"#,
            &[growls],
            "interrupted",
            "Rogue was hit",
        ),
        ("2 Rogue taunt Guard", &["threat.taunt_immune=true"], "immune", "Guard is immune"),
        ("2 Rogue taunt Guard; 3 Tank taunt Guard", &[], "overridden", "at 3s by Tank's"),
        ("2 Rogue taunt Guard; 3 Rogue taunt Guard", &[], "renewed", "at 3s"),
        ("2 Rogue taunt Guard; 3 Rogue hide", &[], "cut_short", "at 3s: Rogue hid"),
        ("2 Rogue place position=[50,0]; 2 Rogue taunt Guard", &[], "cut_short", "forget_distance"),
        ("4 Rogue taunt Guard", &[], "running", "until 7s"),
        (
            r#"1 Rogue taunt Guard; 2 - flow state="paused"; 3 - flow state="battle""#,
            &[],
            "ended",
            "ran out at 5s",
        ),
        (
            "2 Rogue taunt Guard",
            &[r#"actors.Guard.skills=["bolt"]"#],
            "ended",
            "during a cast of bolt on Tank",
        ),
    ];
    for (lines, sets, outcome, words) in cases {
        let fate = why(after_opening(lines, sets), "6", None).taunts.remove(0);
        assert!(fate.outcome == outcome && fate.message.contains(words), "{lines}: {fate:?}");
    }
}

#[test]
fn a_branch_is_turned_away_by_what_its_condition_read_when_the_tree_ticked() {
    let tree = r#"trees = ['''<root BTCPP_format="4"><BehaviorTree ID="own"><ReactiveFallback>
        <Sequence name="finish"><HpBelow who="Tank" percent="20"/><Wait seconds="9"/></Sequence>
        <Sequence name="calm"><Inverter><HasTarget/></Inverter><Patrol/></Sequence>
        <Attack/>
    </ReactiveFallback></BehaviorTree></root>''']
    "#;
    let explanation =
        why(fight(&(tree.to_owned() + &script(OPENING)), &["actors.Guard.tree=own"]), "0", None);
    let lines: Vec<_> = explanation.tree.unwrap().turned_away.iter().map(ToString::to_string).collect();
    // The attack of this very tick has left Tank with 4,990.
    let hp = "finish: HpBelow failed: Tank has 5,000 of 5,000 hp, 100%; it asks for under 20%";
    assert_eq!(lines, [hp, "calm: HasTarget succeeded: Guard targets Tank"]);
}

#[test]
fn what_a_trace_does_not_tell_is_unknown() {
    let swings = why(trace("0 damage Rogue Guard 50; 1 switch Tank"), "2", Some("Rogue"));
    assert!(swings.contenders.is_empty() && swings.inferred && swings.gist.contains("unknown"));
    assert_eq!(swings.why_not.unwrap().code, "unknown");
}

#[test]
fn a_traces_taunt_locks_others_out_only_if_it_was_obeyed() {
    let taunted = |then| {
        why(
            trace(&format!("0 threat Tank 50; 0 threat Rogue 90; 0 switch Rogue; 1 taunt Tank; {then}")),
            "2",
            Some("Rogue"),
        )
    };
    assert_eq!(taunted("1 switch Tank").why_not.unwrap().code, "locked_out");
    assert_eq!(taunted("").taunts[0].outcome, "not_obeyed");
}

#[test]
fn the_dead_get_their_recap_and_their_tree_is_told_as_the_past() {
    let frail =
        ["actors.Guard.hp=420", "actors.Guard.flinch=0", "actors.Tank.tree=guard", "actors.Tank.sight=5"];
    let dead = why(fight(&script("1 Rogue damage Guard amount=400"), &frail), "1.5", None);
    let text = dead.to_string();
    assert!(dead.message.starts_with("Guard died at 1.5s, killed by Tank's attack"), "{text}");
    assert_eq!(dead.death.unwrap().recap.len(), 3);
    assert!(text.contains("Guard's tree last ran guard > attack > Attack"), "{text}");
    assert!(!text.contains("is alive") && !text.contains("target is"), "{text}");
}

#[test]
fn a_leaf_or_a_blow_that_is_aimed_past_the_target_is_told() {
    let tree = r#"trees = ['<root BTCPP_format="4"><BehaviorTree ID="own"><Chase who="Rogue"/></BehaviorTree></root>']
    "#;
    let chasing =
        why(fight(&(tree.to_owned() + &script("1 Tank taunt Guard")), &["actors.Guard.tree=own"]), "2", None);
    assert_eq!([chasing.target.unwrap(), chasing.acting_on.unwrap()], ["Tank", "Rogue"]);
    assert!(chasing.reasons[2].contains("really acting on Rogue"));

    let acting_on = |blows| why(trace(&format!("0 switch Tank; {blows}")), "3", None).acting_on;
    assert_eq!(acting_on("1 damage Guard Rogue 5").unwrap(), "Rogue");
    assert_eq!(acting_on("1 damage Guard Rogue 5; 1 damage Guard Tank 5"), None);
    assert_eq!(acting_on("1 damage Guard Rogue 5; 2 switch Mage"), None);
}
